//! Taking a file that a person gives: a safe name for it, a check that it can be read, and a guess at what it is for.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::job::{FileRole, Job, JobFile};
use super::{archive, moves, rule};
use crate::control::Control;
use crate::error::{Code, Error, Result};
use crate::input::{self, Hints, InputFile, discover};
use crate::io::{STANDARD_STREAM, extension, file_names};
use crate::options::Config;
use crate::options::language::Language;
use crate::output::Added;
use crate::pipeline::DEFAULT_PREFIX;
use crate::rows::words::is_name_heading;
use crate::summary::Summary;
use crate::text::{fold, fold_name};

pub(super) const MAX_BYTES: u64 = 100 << 20;
/// So that [`file_names`] cuts no name, even with a number and an extension added.
const MAX_NAME_BYTES: usize = 100;
/// A file waits here while it is checked, so that a bad one replaces nothing.
const INCOMING: &str = "incoming";
const RESERVED_NAMES: [&str; 9] = [
    INCOMING,
    STANDARD_STREAM,
    moves::FILE,
    rule::FILE,
    rule::DRAFT_FILE,
    rule::DRAFT_TABLE,
    rule::DRAFT_SUMMARY,
    rule::DRAFT_REPORT,
    rule::RESULTS,
];

pub(super) fn too_large(name: &str) -> Error {
    Error::new(Code::PastLimit, format!("the page takes files of up to {} MiB", MAX_BYTES >> 20))
        .in_file(name)
        .with_remedy("use `cutline split`, which has no such limit")
}

/// The name and the bytes of each file among the `paths`, or in a folder among them. Rule files come first.
pub(super) fn read_all(paths: &[PathBuf]) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = if paths.is_empty() { Vec::new() } else { discover(paths)?.0 };
    files.sort_by_key(|file| extension(&file.path) != "toml");
    let paths = Vec::from_iter(files.iter().map(|file| file.path.to_string_lossy()));
    let read = |(file, name): (&InputFile, String)| match fs::metadata(&file.path) {
        Ok(metadata) if metadata.len() > MAX_BYTES => Err(too_large(&name)),
        _ => Ok((name, super::read(&file.path)?)),
    };
    files.iter().zip(safe_names(&paths)).map(read).collect()
}

/// The last part of each path, as a name of its own that stays in the private folder.
pub(super) fn safe_names(paths: &[impl AsRef<str>]) -> Vec<String> {
    let last_part = |path: &str| path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default().to_owned();
    let names = Vec::from_iter(paths.iter().map(|path| shortened(last_part(path.as_ref()))));
    // A name that has to give way gets a number at its end, and needs its extension after that.
    let with_extension = |(safe, name): (String, &String)| match Path::new(name).extension() {
        Some(wanted) if Path::new(&safe).extension() != Some(wanted) => {
            file_names(&[format!("{safe}.{}", wanted.to_string_lossy())], &RESERVED_NAMES).concat()
        }
        _ => safe,
    };
    file_names(&names, &RESERVED_NAMES).into_iter().zip(&names).map(with_extension).collect()
}

/// A long name loses its middle, for which a hash stands. Names of one kind often differ only at their ends.
fn shortened(name: String) -> String {
    const KEPT_AT_EACH_END: usize = 45;
    if name.len() <= MAX_NAME_BYTES {
        return name;
    }
    let start = &name[..name.floor_char_boundary(KEPT_AT_EACH_END)];
    let end = &name[name.ceil_char_boundary(name.len() - KEPT_AT_EACH_END)..];
    let hash = String::from_iter(Sha256::digest(&name)[..4].iter().map(|byte| format!("{byte:02x}")));
    format!("{start}~{hash}~{end}")
}

/// Files that have been written for checking, and are not yet in use.
pub(super) struct Incoming(Vec<String>);

impl Incoming {
    fn new() -> Result<Self> {
        fs::create_dir_all(INCOMING).map_err(|error| Error::writing(INCOMING, &error))?;
        Ok(Self(Vec::new()))
    }

    /// Writes a file under a safe `name`, and lets `check` read it. An error names the file as the person knows it.
    pub(super) fn check<T>(&self, name: &str, bytes: &[u8], check: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let path = format!("{INCOMING}/{name}");
        super::write(&path, bytes)?;
        check(Path::new(&path)).map_err(|error| error.in_file(name))
    }

    /// Marks a checked file for use.
    pub(super) fn accept(&mut self, name: &str) {
        self.0.push(name.into());
    }

    /// Puts the accepted files in use. Returns whether any took the place of another.
    fn finish(self) -> Result<bool> {
        let mut has_replaced = false;
        for name in &self.0 {
            let path = Path::new(INCOMING).join(name);
            has_replaced |= fs::read(name).is_ok_and(|old| fs::read(&path).is_ok_and(|new| new != old));
            fs::rename(path, name).map_err(|error| Error::writing(name, &error))?;
        }
        Ok(has_replaced)
    }
}

impl Drop for Incoming {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(INCOMING);
    }
}

/// Changes the `job` for a file, and returns whether it took the place of another.
pub(super) fn add(job: &mut Job, name: &str, bytes: &[u8]) -> Result<bool> {
    let name = safe_names(&[name]).concat();
    // Some file systems take names that differ in case for one.
    let name =
        &job.files.iter().map(|file| &file.name).find(|known| fold(known) == fold(&name)).unwrap_or(&name).clone();
    let mut incoming = Incoming::new()?;
    let role = match extension(Path::new(name)).as_str() {
        "toml" => return incoming.check(name, bytes, |path| rule::take(&Config::read(path)?, job)).map(|()| false),
        "zip" => {
            *job = archive::open(name, bytes, &mut incoming)?;
            return incoming.finish();
        }
        "ftl" => incoming.check(name, bytes, |path| Language::new(&[path.into()])).map(|_| FileRole::Lang)?,
        "json" => incoming.check(name, bytes, |path| Summary::read(path)).map(|_| FileRole::CutoffsFrom)?,
        _ => {
            let columns = incoming.check(name, bytes, columns_of)?;
            let cohort = job.files.iter().find(|file| file.role == FileRole::Input && !file.is_awaited);
            let known = job.file(name).map(|file| file.role).filter(|&role| role != FileRole::Unused);
            let role = known.unwrap_or_else(|| role_for(&columns, cohort));
            if role == FileRole::Input && cohort.is_none() {
                choose_names(job, &columns);
            }
            role
        }
    };
    let was_given = job.file(name).is_some_and(|file| !file.is_awaited);
    job.put_file(JobFile { name: name.clone(), role, is_awaited: false });
    incoming.accept(name);
    let has_replaced = incoming.finish()?;
    // The lines of another version of the file would leave students out.
    if has_replaced && was_given && role == FileRole::Input {
        job.forget_corrections();
    }
    Ok(has_replaced)
}

/// A table's columns. It has none if an option is needed to find them, which the run will then offer.
fn columns_of(path: &Path) -> Result<Vec<String>> {
    let file = InputFile::new(path);
    match input::open_parts(&[file], &Hints { all_sheets: true, ..Hints::default() }, &Control::default()) {
        Ok(parts) => Ok(parts.first().map(|part| part.header().names.clone()).unwrap_or_default()),
        Err(error) if error.remedies().iter().any(|remedy| remedy.option_names().next().is_some()) => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// What a table with these `columns` is likely to be, beside the first file of the `cohort`.
fn role_for(columns: &[String], cohort: Option<&JobFile>) -> FileRole {
    let folded = |names: &[String]| BTreeSet::from_iter(names.iter().map(|name| fold_name(name)));
    let is_like =
        |file: &JobFile| columns_of(Path::new(&file.name)).is_ok_and(|first| folded(&first) == folded(columns));
    if folded(columns).contains(&fold_name(&Added::Class.name(DEFAULT_PREFIX))) {
        FileRole::Keep
    } else if cohort.is_none_or(is_like) {
        FileRole::Input
    } else {
        FileRole::Join
    }
}

/// The command shows names only when asked, but a page of bare IDs would be of little use.
fn choose_names(job: &mut Job, columns: &[String]) {
    let mut names = Vec::from_iter(columns.iter().filter(|column| is_name_heading(column)).cloned());
    names.retain(|name| columns.iter().filter(|other| *other == name).count() == 1);
    if !names.is_empty() {
        job.options.entry("name").or_insert(names.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_in_the_folder_and_clear_of_the_pages_own_files() {
        let paths = ["../../etc/passwd", r"C:\marks\7a.xlsx", "b/7a.xlsx", "Moves.csv", "rule.toml", "-", "..", "a/"];
        let names = ["passwd", "7a.xlsx", "7a.xlsx~2.xlsx", "Moves.csv~2.csv", "rule.toml~2.toml", "-~2", "_.._", "a"];
        assert_eq!(safe_names(&paths), names);
        assert_eq!(safe_names(&names), names);
    }

    #[test]
    fn long_names_stay_apart_and_keep_their_ends() {
        let long = "คะแนนสอบปลายภาค".repeat(4);
        let names = [(1, 1), (1, 2), (2, 1)].map(|(term, room)| format!("{long}{term}{long} ห้อง {room}.xlsx"));
        let safe = names.map(|name| safe_names(&[name]).concat());
        assert!(BTreeSet::from_iter(&safe).len() == 3 && safe[1].ends_with(" ห้อง 2.xlsx"), "{safe:?}");
        assert_eq!(safe_names(&safe), safe);
    }
}
