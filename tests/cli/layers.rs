//! Imports point down the table of folders in `docs/architecture.md`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::scratch::project;

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn no_folder_uses_one_above_it() {
    let page = fs::read_to_string(project("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Folder")).take_while(|line| !line.is_empty());
    let folders: Vec<_> = table.filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/`")?.0)).collect();
    let on_disk = fs::read_dir(project("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.len(), on_disk.count());

    let mut upward = Vec::new();
    for (index, folder) in folders.iter().enumerate() {
        for file in files_in(&project("src").join(folder)) {
            let text = fs::read_to_string(&file).unwrap();
            let code = Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//"))).concat();
            let used = folders[..index].iter().filter(|above| code.contains(&format!("crate::{above}::")));
            upward.extend(used.map(|above| format!("{} uses {above}", file.display())));
        }
    }
    assert_eq!(upward, [""; 0]);
}
