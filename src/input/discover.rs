//! From the paths given to the files to read.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::managed_tables::{refuse_part_of_table, refuse_table};
use super::open::format_of;
use crate::error::{Code, Error, Result};
use crate::io::{FileId, STANDARD_STREAM, Store};
use crate::note::{NoteCode, Notes};
use crate::summary::InputFormat;
use crate::text::printable;

const DATA_EXTENSIONS: &[&str] = &["csv", "tsv", "parquet", "pq", "xlsx", "xlsm", "xls", "ods"];
const COMPRESSED_EXTENSIONS: &[&str] = &["gz", "zst", "zstd"];
/// Of backups and unfinished copies, whose students would count twice.
const COPY_EXTENSIONS: &[&str] =
    &["bak", "backup", "old", "orig", "tmp", "temp", "part", "partial", "inprogress", "crdownload", "_COPYING_"];
/// Hidden by an attribute and not by their names.
const WINDOWS_HIDDEN_FILES: &[&str] = &["desktop.ini", "thumbs.db"];
const HIVE_NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// A file to read.
#[derive(Clone, Debug)]
pub(crate) struct InputFile {
    pub path: PathBuf,
    /// The `key=value` folders that lead to it.
    pub partitions: Vec<(String, String)>,
    /// What a caller's reader gave. The `path` is then only a name.
    pub content: Option<Store>,
}

impl InputFile {
    pub(crate) fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), partitions: Vec::new(), content: None }
    }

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
        return Err(
            Error::new(Code::BadInputs, "no input was given").with_remedy("name a file, or set input in the rule file")
        );
    }
    let mut walk = Walk::default();
    for path in paths {
        let before = walk.found.len();
        let file = InputFile::new(path);
        if file.is_standard_input() || !path.is_dir() {
            walk.found.push(file);
            continue;
        }
        refuse_part_of_table(path)?;
        walk.enter(&file)?;
        if walk.found.len() == before {
            return Err(Error::new(Code::BadInputs, "this folder holds no data files").in_file(path).with_remedy(
                format!("name the files themselves, unless they end in .{}", DATA_EXTENSIONS.join(", .")),
            ));
        }
    }
    let mut seen = HashMap::new();
    for file in &walk.found {
        let identity = FileId::of(&file.path).ok_or(&file.path);
        if let Some(first) = seen.insert(identity, &file.path) {
            return Err(Error::new(
                Code::BadInputs,
                format!("this is the same file as {}, so its students would count twice", first.display()),
            )
            .in_file(&file.path)
            .with_remedy("give it once"));
        }
    }
    let is_read = |path: &Path| FileId::of(path).is_some_and(|identity| seen.contains_key(&Ok(identity)));
    let mut notes = Notes::default();
    for path in &walk.passed_over {
        if !is_read(path) && !paths.contains(path) {
            notes.add(NoteCode::PassedOver, || printable(&path.to_string_lossy()));
        }
    }
    Ok((walk.found, notes))
}

/// A walk through folders, in name order.
#[derive(Default)]
struct Walk {
    found: Vec<InputFile>,
    passed_over: Vec<PathBuf>,
    /// The folders now entered, so that a link back to one isn't followed.
    ancestors: Vec<Option<FileId>>,
}

impl Walk {
    fn enter(&mut self, folder: &InputFile) -> Result<()> {
        let identity = FileId::of(&folder.path);
        if identity.is_some() && self.ancestors.contains(&identity) {
            return Ok(());
        }
        refuse_table(&folder.path)?;
        let entries = fs::read_dir(&folder.path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut entries: Vec<PathBuf> = entries.map_err(|error| Error::reading(&folder.path, &error))?;
        entries.sort();
        self.ancestors.push(identity);
        for path in entries {
            self.visit(InputFile { path, ..folder.clone() })?;
        }
        self.ancestors.pop();
        Ok(())
    }

    fn visit(&mut self, mut entry: InputFile) -> Result<()> {
        let name = entry.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if is_hidden(&name) {
            return Ok(());
        }
        if name.starts_with('_') {
            // Markers such as `_SUCCESS` and `_temporary` hold no students, but `_late.csv` and `_year=2026` may.
            if has_data_extension(&entry.path) || partition(&name).is_some() {
                self.passed_over.push(entry.path);
            }
        } else if entry.path.is_dir() {
            if entry.path.is_symlink() {
                refuse_part_of_table(&entry.path)?;
            }
            entry.partitions.extend(partition(&name));
            self.enter(&entry)?;
        } else if is_data(&entry.path) {
            self.found.push(entry);
        } else {
            self.passed_over.push(entry.path);
        }
        Ok(())
    }
}

/// `~$` starts the file by which Excel marks a workbook as open.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || WINDOWS_HIDDEN_FILES.iter().any(|hidden| name.eq_ignore_ascii_case(hidden))
}

fn is_data(path: &Path) -> bool {
    match fs::metadata(path) {
        // Opening a FIFO would wait for a writer.
        Ok(metadata) if !metadata.is_file() => false,
        Ok(_) => has_data_extension(path) || (!is_copy(path) && starts_as_parquet(path)),
        // Reading it will say what is wrong.
        Err(_) => has_data_extension(path),
    }
}

fn is_copy(path: &Path) -> bool {
    has_extension(path, COPY_EXTENSIONS) || path.as_os_str().as_encoded_bytes().ends_with(b"~")
}

/// Hive and Trino give their files no extension.
fn starts_as_parquet(path: &Path) -> bool {
    let mut head = [0; 5];
    File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok() && format_of(&head) == InputFormat::Parquet
}

fn partition(folder_name: &str) -> Option<(String, String)> {
    let decode = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (key, value) = folder_name.split_once('=').filter(|(key, _)| !key.is_empty())?;
    Some((decode(key), if value == HIVE_NULL { String::new() } else { decode(value) }))
}

fn has_data_extension(path: &Path) -> bool {
    has_extension(unpacked_name(path), DATA_EXTENSIONS)
}

fn unpacked_name(path: &Path) -> &Path {
    if has_extension(path, COMPRESSED_EXTENSIONS) { Path::new(path.file_stem().unwrap_or_default()) } else { path }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}
