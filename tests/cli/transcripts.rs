//! Runs every `console` block in the docs and in `tests/transcripts`, and holds the command to what they show.
//!
//! The blocks of one page share a folder, which has `data/`. After a deliberate change, run with
//! `UPDATE_TRANSCRIPTS=1`, which rewrites the pages and still fails if any differed, and read the diff.

use std::fs;
use std::path::Path;

use crate::scratch::{Scratch, project};

/// The page, with each command's output as it really is.
fn replayed(page: &str) -> String {
    let scratch = Scratch::new();
    scratch.ok(&format!("cp -R '{}' data", project("data").display()));
    let (mut lines, mut text, mut is_console) = (page.split_inclusive('\n'), String::new(), false);
    while let Some(line) = lines.next() {
        if line.starts_with("```") {
            is_console = line == "```console\n";
        } else if is_console {
            let Some(mut command) = line.strip_prefix("$ ").map(str::to_owned) else { continue };
            while command.ends_with("\\\n") {
                command += lines.next().unwrap();
            }
            let output = scratch.run(&format!("exec 2>&1 </dev/null\n{command}"));
            text += &format!(
                "$ {command}{}",
                String::from_utf8_lossy(&output.stdout).replace("\r\n", "\n").replace('\u{feff}', "")
            );
            text.extend(output.status.code().filter(|&code| code != 0).map(|code| format!("[exit {code}]\n")));
            continue;
        }
        text += line;
    }
    text
}

/// The first line that is not as the command prints it.
fn difference(path: &Path) -> Option<String> {
    let page = fs::read_to_string(path).unwrap();
    let actual = replayed(&page);
    if std::env::var_os("UPDATE_TRANSCRIPTS").is_some_and(|value| value == "1") {
        fs::write(path, &actual).unwrap();
    }
    let mut pairs = (1..).zip(page.lines().chain(["(end)"]).zip(actual.lines().chain(["(end)"])));
    let (number, (shown, real)) = pairs.find(|(_, (shown, real))| shown != real)?;
    Some(format!("{}, line {number}:\n  shown: {shown}\n  real:  {real}", path.display()))
}

fn check_folder(folder: &str) {
    let paths = fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect();
    assert!(!pages.is_empty());
    let differences: Vec<_> = pages.iter().filter_map(|page| difference(page)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn the_readme_is_true() {
    assert_eq!(difference(&project("README.md")), None);
}

#[test]
fn the_docs_are_true() {
    check_folder("docs");
}

#[test]
fn messages_are_as_recorded() {
    check_folder("tests/transcripts");
}
