//! Putting complete files in place, all in one turn, so that they outlast a power cut.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::locks::{Busy, lock_all};
use super::retry::retry_while_busy;
use super::temp_paths::{TempPaths, freeze, random};
use crate::error::{Error, Result};
use crate::parallel;
use crate::text::{printable, quoted_list};

/// Syncing waits on the disk and not the processor, and the disk takes syncs that arrive together as one.
/// Each thread holds a file open, so more would not fit `ulimit -n 32`.
const SYNC_THREADS: usize = 8;
/// Another run holds its locks only while it renames, so one that takes this long is stuck.
const MAX_WAIT: Duration = Duration::from_secs(60);
pub(super) const CLOSE_IT: &str = "close any program that has it open, and run again";

pub(super) struct StagedFile {
    /// The path as the user knows it.
    pub shown: PathBuf,
    pub temporary: PathBuf,
    pub real: PathBuf,
    /// The metadata of the file that it replaces.
    pub replaced: Option<Metadata>,
}

/// Syncs the `files`, renames them in this order, and syncs their folders.
///
/// Nothing can stop a kill between two renames. So the old `summary` is removed first, and its absence shows the mix.
pub(super) fn publish(files: &[StagedFile], summary: Option<&StagedFile>, temp_paths: &TempPaths) -> Result<()> {
    parallel::map(SYNC_THREADS, files.iter().collect(), |file| {
        file.sync().map_err(|error| Error::writing(&file.shown, &error))
    })?;
    let mut folders = files.iter().filter_map(|file| file.real.parent()).collect();
    rename_in_turn(files, summary, &temp_paths.roots(), &folders)?;
    folders.extend(temp_paths.new_folders.iter().filter_map(|folder| folder.parent()));
    parallel::map(SYNC_THREADS, folders.into_iter().collect(), |folder| {
        sync_folder(folder);
        Ok(())
    })?;
    Ok(())
}

fn rename_in_turn(
    files: &[StagedFile],
    summary: Option<&StagedFile>,
    roots: &BTreeSet<&Path>,
    folders: &BTreeSet<&Path>,
) -> Result<()> {
    let Some(first) = files.first() else { return Ok(()) };
    let start = Instant::now();
    loop {
        let no_interruption = freeze();
        match lock_all(roots, folders) {
            Ok(_locks) => return rename(files, summary),
            Err(Busy(lock)) if start.elapsed() > MAX_WAIT => {
                let lock = printable(&lock.to_string_lossy());
                return Err(Error::writing(
                    &first.shown,
                    &"another run keeps its folder locked; no output was replaced",
                )
                .with_remedy(format!("run again when that one has ended; if there is none, remove {lock}")));
            }
            Err(_) => drop(no_interruption),
        }
        // A random pause keeps two runs from giving way to each other for ever.
        std::thread::sleep(Duration::from_micros(1_000 + random() % 20_000));
    }
}

fn rename(files: &[StagedFile], summary: Option<&StagedFile>) -> Result<()> {
    #[cfg(windows)]
    files.iter().try_for_each(super::windows::check_replaceable)?;
    let is_removed = summary.map_or(Ok(false), StagedFile::remove_replaced)?;
    let removal = if is_removed { ", and the earlier summary was removed" } else { "" };
    for (done, file) in files.iter().enumerate() {
        retry_while_busy(|| fs::rename(&file.temporary, &file.real)).map_err(|error| {
            let replaced = quoted_list(files[..done].iter().map(|file| file.shown.to_string_lossy()));
            let state = if done == 0 {
                "no output was replaced".into()
            } else {
                format!("only these were replaced: {replaced}")
            };
            Error::writing(&file.shown, &format_args!("{error}; {state}{removal}")).with_remedy(CLOSE_IT)
        })?;
    }
    Ok(())
}

impl StagedFile {
    /// Removes the file that this one will replace. Returns whether there was one.
    pub(super) fn remove_replaced(&self) -> Result<bool> {
        #[cfg(windows)]
        super::windows::check_replaceable(self)?;
        match retry_while_busy(|| fs::remove_file(&self.real)) {
            Ok(()) => sync_folder(self.real.parent().unwrap_or(&self.real)),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            Err(error) => return Err(Error::writing(&self.shown, &error).with_remedy(CLOSE_IT)),
        }
        Ok(true)
    }

    fn sync(&self) -> io::Result<()> {
        let file = retry_while_busy(|| OpenOptions::new().write(true).open(&self.temporary))?;
        // On Windows the only permission is read-only, which would keep this file from being removed.
        #[cfg(unix)]
        if let Some(replaced) = &self.replaced {
            // Only a member of the group may give a file to it.
            let _ = std::os::unix::fs::fchown(&file, None, Some(std::os::unix::fs::MetadataExt::gid(replaced)));
            // A drive that gives all files the same permissions may refuse even to set those.
            if file.metadata()?.permissions() != replaced.permissions() {
                unless_unsupported(file.set_permissions(replaced.permissions()))?;
            }
        }
        unless_unsupported(file.sync_all())
    }
}

/// Many systems can't do this, and the outputs are in place either way, so a failure is no error.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Passes over a file system that lacks the operation, as network shares may. A disk that is full or failing is still an error.
fn unless_unsupported(outcome: io::Result<()>) -> io::Result<()> {
    // The standard library gives these no kind: ENOTTY and ENOTSUP, and ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    const CODES: &[i32] = if cfg!(target_vendor = "apple") {
        &[25, 45]
    } else if cfg!(windows) {
        &[1, 50]
    } else {
        &[]
    };
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => Ok(()),
        Err(error) if error.raw_os_error().is_some_and(|code| CODES.contains(&code)) => Ok(()),
        outcome => outcome,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_that_cannot_sync_is_no_error_but_a_full_disk_is() {
        assert!(unless_unsupported(Err(ErrorKind::Unsupported.into())).is_ok());
        assert!(unless_unsupported(Err(ErrorKind::StorageFull.into())).is_err());
    }
}
