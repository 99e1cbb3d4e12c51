//! From the paths given to the files to read.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Code, Error, Result};
use crate::io::{FileId, STANDARD_STREAM};
use crate::note::Notes;

const DATA_EXTENSIONS: &[&str] = &["csv", "tsv", "parquet", "pq", "xlsx", "xlsm", "xls"];
const COMPRESSED_EXTENSIONS: &[&str] = &["gz", "zst", "zstd"];
const HIVE_NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// A file to read.
#[derive(Clone, Debug)]
pub(crate) struct InputFile {
    pub path: PathBuf,
    /// The `key=value` folders that lead to it.
    pub partitions: Vec<(String, String)>,
}

impl InputFile {
    fn is_standard_input(&self) -> bool {
        self.path == Path::new(STANDARD_STREAM)
    }

    /// The file's name, without `.csv` or `.csv.gz`.
    pub(crate) fn stem(&self) -> String {
        unpacked_name(&self.path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// The files among `paths`, and the data files in the folders among them, with notes on what else those folders hold.
pub(crate) fn discover(paths: &[PathBuf]) -> Result<(Vec<InputFile>, Notes)> {
    if paths.is_empty() {
        return Err(Error::new(Code::BadInputs, "no input was given"));
    }
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        let file = InputFile { path: path.clone(), partitions: Vec::new() };
        if file.is_standard_input() || !path.is_dir() {
            found.push(file);
            continue;
        }
        walk(&file, &mut Vec::new(), &mut found)?;
        if found.len() == before {
            return Err(Error::new(Code::BadInputs, "this folder holds no data files")
                .in_file(path)
                .with_hint(format!("name the files themselves, unless they end in .{}", DATA_EXTENSIONS.join(", ."))));
        }
    }
    let mut seen = HashMap::new();
    for file in &found {
        let identity = FileId::of(&file.path).ok_or(&file.path);
        if let Some(first) = seen.insert(identity, &file.path) {
            return Err(Error::new(
                Code::BadInputs,
                format!("this is the same file as {}, so its students would count twice", first.display()),
            )
            .in_file(&file.path)
            .with_hint("give it once"));
        }
    }
    Ok((found, Notes::default()))
}

fn walk(folder: &InputFile, ancestors: &mut Vec<Option<FileId>>, found: &mut Vec<InputFile>) -> Result<()> {
    let identity = FileId::of(&folder.path);
    if ancestors.contains(&identity) {
        return Ok(());
    }
    refuse_managed_table(&folder.path)?;
    let entries = fs::read_dir(&folder.path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(|error| Error::reading(&folder.path, &error))?;
    entries.sort();
    ancestors.push(identity);
    for path in entries {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if name.starts_with(['_', '.']) || name.starts_with("~$") {
            continue;
        }
        let mut entry = InputFile { path, partitions: folder.partitions.clone() };
        if entry.path.is_dir() {
            entry.partitions.extend(partition(&name));
            walk(&entry, ancestors, found)?;
        } else if has_extension(unpacked_name(&entry.path), DATA_EXTENSIONS) {
            found.push(entry);
        }
    }
    ancestors.pop();
    Ok(())
}

/// Such a table keeps the files of its older versions too, and only its log says which count.
fn refuse_managed_table(folder: &Path) -> Result<()> {
    let is_iceberg = || {
        let mut entries = fs::read_dir(folder.join("metadata")).into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().contains(".metadata.json"))
    };
    if folder.join("_delta_log").is_dir() || is_iceberg() {
        return Err(Error::new(
            Code::BadInputs,
            "this is a Delta or Iceberg table, whose folder also holds deleted rows",
        )
        .in_file(folder)
        .with_hint("export the table to plain Parquet, or read it into a data frame"));
    }
    Ok(())
}

fn partition(folder_name: &str) -> Option<(String, String)> {
    let decode = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (key, value) = folder_name.split_once('=').filter(|(key, _)| !key.is_empty())?;
    Some((decode(key), if value == HIVE_NULL { String::new() } else { decode(value) }))
}

fn unpacked_name(path: &Path) -> &Path {
    if has_extension(path, COMPRESSED_EXTENSIONS) { Path::new(path.file_stem().unwrap_or_default()) } else { path }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}
