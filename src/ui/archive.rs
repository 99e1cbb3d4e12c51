//! The one download that holds a whole job, and opening it again.

use std::io::{Cursor, Read, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::job::{FileRole, Job};
use super::rule::Rule;
use super::run::Run;
use super::upload::{Incoming, MAX_BYTES, too_large};
use super::{moves, rule};
use crate::error::{Code, Error, Result};
use crate::io::entries;
use crate::options::Config;
use crate::text::joined;

/// The most that the files taken from one archive may unpack to.
const MAX_UNPACKED: u64 = 4 * MAX_BYTES;

/// The rule files, what they read, and what they have just written if the `run` has a result.
pub(super) fn of_job(job: &Job, run: &Run) -> Result<Vec<u8>> {
    let (mut paths, mut written) = (vec![rule::FILE], vec![rule::RESULTS]);
    if !job.moves.is_empty() {
        paths.extend([moves::FILE, rule::DRAFT_FILE]);
        written.extend([rule::DRAFT_TABLE, rule::DRAFT_SUMMARY, rule::DRAFT_REPORT]);
    }
    match run.result {
        Some(_) => paths.extend(written),
        None if job.moves.is_empty() => Rule::of(job).write(rule::FILE)?,
        None => run.amended_rule(job)?.write(rule::FILE)?,
    }
    paths.extend(job.files.iter().filter(|file| file.role != FileRole::Unused).map(|file| file.name.as_str()));
    pack(Path::new(""), &paths)
}

/// An archive of files and folders, whose `paths` are from the `root`.
pub(super) fn pack(root: &Path, paths: &[impl AsRef<Path>]) -> Result<Vec<u8>> {
    let failed = |error: &dyn std::fmt::Display| Error::writing("the archive", error);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut pending = Vec::from_iter(paths.iter().rev().map(|path| root.join(path)));
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(entries(&path));
            continue;
        }
        let name = joined(path.strip_prefix(root).unwrap_or(&path).iter().map(|part| part.to_string_lossy()), "/");
        archive.start_file(name, SimpleFileOptions::default()).map_err(|error| failed(&error))?;
        archive.write_all(&super::read(&path)?).map_err(|error| failed(&error))?;
    }
    archive.finish().map(Cursor::into_inner).map_err(|error| failed(&error))
}

struct Reader<'a> {
    name: &'a str,
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The folder in the archive that has the rule file. Unpacking and packing again adds one.
    folder: String,
    room: u64,
}

impl Reader<'_> {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(index) = self.archive.index_for_name(&format!("{}{name}", self.folder)) else { return Ok(None) };
        let damaged = |error: &dyn std::fmt::Display| Error::damaged(self.name, "archive", error);
        let (limit, mut bytes) = (self.room.min(MAX_BYTES), Vec::new());
        let entry = self.archive.by_index(index).map_err(|error| damaged(&error))?;
        if entry.size() > limit {
            return Err(too_large(name));
        }
        entry.take(limit + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(|| too_large(name))?;
        Ok(Some(bytes))
    }

    fn config(&mut self, name: &str, incoming: &Incoming) -> Result<Option<Config>> {
        self.read(name)?.map(|bytes| incoming.check(name, &bytes, Config::read)).transpose()
    }
}

/// The job that an archive holds. Only the files that its rule names are unpacked.
pub(super) fn open(name: &str, bytes: &[u8], incoming: &mut Incoming) -> Result<Job> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| Error::damaged(name, "archive", error))?;
    let names = Vec::from_iter(archive.file_names().flatten());
    let folders = names.iter().filter_map(|name| name.strip_suffix(rule::FILE));
    let folder = folders.filter(|folder| folder.is_empty() || folder.ends_with('/')).min_by_key(|folder| folder.len());
    let folder = folder.unwrap_or_default().to_owned();
    let mut reader = Reader { name, archive, folder, room: MAX_UNPACKED };
    let Some(config) = reader.config(rule::FILE, incoming)? else {
        let error = Error::new(Code::UnsupportedFormat, format!("this archive has no {}", rule::FILE));
        return Err(error.in_file(name).with_remedy("unpack it, and bring the files that it holds"));
    };

    let mut job = Job::default();
    match reader.config(rule::DRAFT_FILE, incoming)? {
        None => rule::take(&config, &mut job)?,
        Some(draft) => {
            rule::take(&draft, &mut job)?;
            (job.id_of_moves, job.moves) = moves::from_csv(&reader.read(moves::FILE)?.unwrap_or_default())?;
            let option = |key| config.options.get(key).cloned().unwrap_or_default();
            job.others_may_move = !option("keep").as_str().is_some_and(|path| path.ends_with(rule::DRAFT_TABLE));
            // The draft has these only for its own table.
            job.set_options(["output_encoding", "reason"].map(|key| (key.into(), option(key))).into_iter().collect())?;
        }
    }
    for file in &mut job.files {
        let lacking = || Error::damaged(name, "archive", format!("it lacks {}", file.name));
        incoming.check(&file.name, &reader.read(&file.name)?.ok_or_else(lacking)?, |_| Ok(()))?;
        incoming.accept(&file.name);
        file.is_awaited = false;
    }
    Ok(job)
}
