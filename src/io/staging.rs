//! No half-written results: files are written under temporary names, and renamed once all are complete.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, OpenOptions, Permissions};
use std::hash::BuildHasher;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use super::{FileId, STANDARD_STREAM, Target, is_standard_output};
use crate::error::{Code, Error, Result};
use crate::parallel::{self, lock};
use crate::text::{printable, quoted_list};

/// Syncing waits on the disk and not the processor, and the disk takes syncs that arrive together as one.
const SYNC_THREADS: usize = 16;

/// The temporary files and new folders of every run in this process.
static TEMP_PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Removes all that is staged, for a process about to end. Until the guard is dropped, nothing more can be staged or published.
pub(crate) fn abandon_all() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    let temp_paths = lock(&TEMP_PATHS);
    temp_paths.iter().rev().for_each(|path| remove(path));
    temp_paths
}

/// A folder is removed only if it is empty.
fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
}

/// The inputs, which no output may replace or lie among.
pub(crate) struct Protected {
    files: HashMap<FileId, PathBuf>,
    folders: Vec<PathBuf>,
}

impl Protected {
    /// `given` are the paths that the user gave, of which the folders count. `files` are all that will be read.
    pub(crate) fn new<'p>(given: &[PathBuf], files: impl Iterator<Item = &'p Path>) -> Self {
        Self {
            files: files.filter_map(|path| Some((FileId::of(path)?, path.to_owned()))).collect(),
            folders: given.iter().filter(|path| path.is_dir()).filter_map(|path| fs::canonicalize(path).ok()).collect(),
        }
    }

    fn check(&self, shown: &Path, real: &Path) -> Result<()> {
        if let Some(input) = FileId::of(real).and_then(|identity| self.files.get(&identity)) {
            return Err(refusal(
                shown,
                format!("this output would replace the input {}", printable(&input.display().to_string())),
            ));
        }
        if self.folders.iter().any(|folder| real.starts_with(folder)) {
            return Err(refusal(shown, "this output lies in an input folder, where the next run would read it"));
        }
        Ok(())
    }
}

struct StagedFile {
    shown: PathBuf,
    temporary: PathBuf,
    real: PathBuf,
    /// Those of the file that it replaces.
    permissions: Option<Permissions>,
}

/// The outputs of one run. Dropped unpublished, it leaves everything as it was.
pub(crate) struct Staging<'a> {
    protected: &'a Protected,
    /// Real paths.
    claimed: HashSet<PathBuf>,
    files: Vec<StagedFile>,
    created: Vec<PathBuf>,
    token: u64,
}

impl<'a> Staging<'a> {
    pub(crate) fn new(protected: &'a Protected) -> Self {
        let token = std::hash::RandomState::new().hash_one(std::process::id());
        Self { protected, claimed: HashSet::new(), files: Vec::new(), created: Vec::new(), token }
    }

    /// Checks that `path` may be written, and makes an empty stand-in for it. Files are published in this order.
    pub(crate) fn file(&mut self, path: &Path) -> Result<Target> {
        let shown = path.to_owned();
        if is_standard_output(path) {
            self.claim(path, Path::new(STANDARD_STREAM))?;
            return Ok(Target { shown: "standard output".into(), path: None });
        }
        let existing = fs::metadata(path).ok();
        match &existing {
            Some(metadata) if metadata.is_dir() => return Err(refusal(path, "this output is a folder")),
            Some(metadata) if !metadata.is_file() => return Ok(Target { path: Some(shown.clone()), shown }),
            _ => {}
        }
        let failed = |error: io::Error| Error::writing(path, &error);
        let real = real_path(path).map_err(failed)?;
        self.claim(path, &real)?;
        let temporary = real.with_file_name(format!(".cutline-{:016x}-{}.tmp", self.token, self.files.len()));
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        if existing.is_some() {
            // The file that it replaces may be private, so the stand-in is until it gets that file's permissions.
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        self.create_folder(temporary.parent().unwrap_or(&real)).map_err(failed)?;
        self.create(&temporary, |path| options.write(true).create_new(true).open(path).map(drop)).map_err(failed)?;
        let permissions = existing.map(|metadata| metadata.permissions());
        self.files.push(StagedFile { shown: shown.clone(), temporary: temporary.clone(), real, permissions });
        Ok(Target { shown, path: Some(temporary) })
    }

    /// Checks that files may be written into `path`.
    pub(crate) fn folder(&mut self, path: &Path) -> Result<()> {
        if path.exists() && !path.is_dir() {
            return Err(refusal(path, "this is a file, and a folder is needed"));
        }
        self.claim(path, &real_path(path).map_err(|error| Error::writing(path, &error))?)
    }

    pub(crate) fn is_claimed(&self, path: &Path) -> bool {
        real_path(path).is_ok_and(|real| self.claimed.contains(&real))
    }

    fn claim(&mut self, shown: &Path, real: &Path) -> Result<()> {
        if real != Path::new(STANDARD_STREAM) {
            self.protected.check(shown, real)?;
        }
        if self.claimed.insert(real.to_owned()) {
            Ok(())
        } else {
            Err(refusal(shown, "two outputs would be written here"))
        }
    }

    fn create_folder(&mut self, folder: &Path) -> io::Result<()> {
        if folder.is_dir() {
            return Ok(());
        }
        folder.parent().map_or(Ok(()), |parent| self.create_folder(parent))?;
        if self.claimed.contains(folder) && self.files.iter().any(|file| file.real == folder) {
            return Err(io::Error::other("its folder is another output"));
        }
        self.create(folder, |path| fs::create_dir(path))
            .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })
    }

    fn create(&mut self, path: &Path, create: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        let mut temp_paths = lock(&TEMP_PATHS);
        create(path)?;
        temp_paths.insert(path.to_owned());
        self.created.push(path.to_owned());
        Ok(())
    }

    /// Keeps only the output at `path`.
    pub(crate) fn retain(&mut self, path: Option<&Path>) {
        self.files.retain(|file| Some(file.shown.as_path()) == path);
    }

    /// Syncs every file and then renames them all, `last` at the end.
    pub(crate) fn publish(mut self, last: Option<&Path>) -> Result<()> {
        self.files.sort_by_key(|file| Some(file.shown.as_path()) == last);
        parallel::map(SYNC_THREADS, self.files.iter().collect(), |file| {
            let synced = OpenOptions::new().append(true).open(&file.temporary).and_then(|handle| {
                file.permissions.clone().map_or(Ok(()), |permissions| handle.set_permissions(permissions))?;
                handle.sync_all()
            });
            synced.map_err(|error| Error::writing(&file.shown, &error))
        })?;
        let _no_interruption = lock(&TEMP_PATHS);
        for (done, file) in self.files.iter().enumerate() {
            fs::rename(&file.temporary, &file.real).map_err(|error| {
                let replaced = quoted_list(self.files[..done].iter().map(|file| file.shown.to_string_lossy()));
                let state = if done == 0 {
                    "no output was replaced".into()
                } else {
                    format!("only these were replaced: {replaced}")
                };
                Error::writing(&file.shown, &format_args!("{error}; {state}"))
                    .with_hint("close any program that has it open, and run again")
            })?;
        }
        Ok(())
    }
}

impl Drop for Staging<'_> {
    /// After publishing, the temporary names are gone and the folders hold files, so this removes nothing.
    fn drop(&mut self) {
        let mut temp_paths = lock(&TEMP_PATHS);
        for path in self.created.iter().rev() {
            remove(path);
            temp_paths.remove(path);
        }
    }
}

fn refusal(path: &Path, cause: impl Into<String>) -> Error {
    Error::new(Code::BadOutput, cause).in_file(path).with_hint("choose another path for it")
}

/// The absolute path with links followed, of something that may not exist yet.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (fs::canonicalize(&path), path.parent(), path.components().next_back()) {
        (Ok(real), ..) => Ok(real),
        (Err(_), Some(parent), Some(Component::ParentDir)) => {
            real_path(parent).map(|real| real.parent().unwrap_or(&real).to_owned())
        }
        (Err(_), Some(parent), Some(name)) => {
            real_path(parent).map(|real| real.join(name)).map(|real| fs::canonicalize(&real).unwrap_or(real))
        }
        (Err(error), ..) => Err(error),
    }
}
