//! Temporary files and new folders beside the outputs, which are removed however their run ends.
//!
//! A run removes its own when it fails or is told to stop. For the case that it is killed, it holds a lock on a marker
//! file, `.cutline-TOKEN.run`, and names its files `.cutline-TOKEN-N.tmp`. A marker that nobody holds is a dead run's.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use super::entries;
use super::locks::{BATCH_LOCK, Busy, LockFile, open_existing};
use crate::parallel::lock;

const PREFIX: &str = ".cutline-";
const MARKER_EXTENSION: &str = "run";
/// How often to try again when another run clears away a folder or a marker just as it is made.
const RETRIES: usize = 5;

/// The temporary paths of every run in this process.
static ALL: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Until the guard is dropped, nothing is created, abandoned or published on another thread.
pub(super) fn freeze() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    lock(&ALL)
}

/// Removes all that is staged, for a process about to end. Until the guard is dropped, nothing more can be staged or published.
#[cfg(feature = "cli")]
pub(crate) fn abandon_all() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    let all = freeze();
    all.iter().rev().for_each(|path| remove(path));
    all
}

/// A folder is removed only if it is empty.
fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
}

pub(super) fn random() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

/// A folder with a marker, which stands for the temporary files in it and in its direct subfolders.
struct Root {
    folder: PathBuf,
    /// The marker's name without its extension.
    stem: String,
    _marker: File,
}

/// The temporary files, markers and new folders of one run.
#[derive(Default)]
pub(super) struct TempPaths {
    roots: Vec<Root>,
    created: Vec<PathBuf>,
    /// The folders among `created`.
    pub new_folders: Vec<PathBuf>,
    batch_lock: Option<LockFile>,
}

impl TempPaths {
    pub(super) fn roots(&self) -> BTreeSet<&Path> {
        self.roots.iter().map(|root| root.folder.as_path()).collect()
    }

    /// Makes an empty file in `folder`, which is `root` or lies directly in it.
    pub(super) fn new_file(&mut self, root: &Path, folder: &Path, is_private: bool) -> io::Result<PathBuf> {
        let stem = match self.roots.iter().find(|known| known.folder == root) {
            Some(known) => known.stem.clone(),
            None => self.add_root(root)?,
        };
        let path = folder.join(format!("{stem}-{}.tmp", self.created.len()));
        self.create_file(&path, is_private)?;
        Ok(path)
    }

    /// Keeps other batches out of `folder` for as long as this lives.
    pub(super) fn lock_for_batch(&mut self, folder: &Path) -> Result<(), Busy> {
        let mut all = freeze();
        self.batch_lock = LockFile::take(folder.join(BATCH_LOCK))?;
        if let Some(lock) = &self.batch_lock {
            all.insert(lock.path.clone());
        }
        Ok(())
    }

    /// Returns the marker's stem.
    fn add_root(&mut self, folder: &Path) -> io::Result<String> {
        clear_dead_runs(folder);
        for _ in 0..RETRIES {
            let stem = format!("{PREFIX}{:016x}", random());
            let path = folder.join(format!("{stem}.{MARKER_EXTENSION}"));
            let marker = self.create_file(&path, false)?;
            // Until it is locked, another run may take it for a dead one's.
            if !matches!(marker.try_lock(), Err(TryLockError::WouldBlock)) && path.exists() {
                self.roots.push(Root { folder: folder.to_owned(), stem: stem.clone(), _marker: marker });
                return Ok(stem);
            }
        }
        Err(io::Error::other("another program removes new files from its folder"))
    }

    fn create_file(&mut self, path: &Path, is_private: bool) -> io::Result<File> {
        let mut options = OpenOptions::new();
        options.write(true).create_new(true);
        if is_private {
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let mut retries = 0;
        loop {
            let folder = self.create_folder(path.parent().unwrap_or(path));
            match folder.and_then(|()| self.create(path, || options.open(path))) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && retries < RETRIES => retries += 1,
                outcome => return outcome,
            }
        }
    }

    fn create_folder(&mut self, folder: &Path) -> io::Result<()> {
        if folder.is_dir() {
            return Ok(());
        }
        if let Some(parent) = folder.parent() {
            self.create_folder(parent)?;
        }
        match self.create(folder, || fs::create_dir(folder)) {
            Ok(()) => self.new_folders.push(folder.to_owned()),
            Err(_) if folder.is_dir() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn create<T>(&mut self, path: &Path, create: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let mut all = freeze();
        let created = create()?;
        all.insert(path.to_owned());
        self.created.push(path.to_owned());
        Ok(created)
    }
}

impl Drop for TempPaths {
    /// After publishing, the temporary names are gone and the folders hold files, so this removes only the markers.
    fn drop(&mut self) {
        let mut all = freeze();
        if let Some(lock) = self.batch_lock.take() {
            all.remove(&lock.path);
        }
        // On Windows and NFS, a removed file stays in its folder until it is closed.
        self.roots.clear();
        for path in self.created.iter().rev() {
            remove(path);
            all.remove(path);
        }
    }
}

/// Whether `path` is the marker of some run.
pub(super) fn is_marker(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == MARKER_EXTENSION) && name_starts_with(path, PREFIX)
}

fn name_starts_with(path: &Path, start: &str) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(start.as_bytes()))
}

/// Removes what killed runs left in `root` and its direct subfolders. Where there are no locks, it removes nothing.
fn clear_dead_runs(root: &Path) {
    for path in entries(root).filter(|path| is_marker(path)) {
        let Some(_held) = open_existing(&path).filter(|marker| marker.try_lock_shared().is_ok()) else { continue };
        let start = format!("{}-", path.file_stem().unwrap_or_default().to_string_lossy());
        for folder in entries(root).filter(|path| path.is_dir()).chain([root.to_owned()]) {
            entries(&folder).filter(|file| name_starts_with(file, &start)).for_each(|file| remove(&file));
        }
        remove(&path);
    }
}
