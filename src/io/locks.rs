//! Locks on output folders, so that runs which write to the same place take turns.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub(super) const PUBLISH_LOCK: &str = ".cutline.lock";
pub(super) const BATCH_LOCK: &str = ".cutline-batch.lock";

/// A locked, empty file, which is removed when this is dropped. One that a killed run left is taken over.
///
/// The folder itself is not locked: Windows and NFS can't do that, and a scheduler's `flock FOLDER` would be in the way.
pub(super) struct LockFile {
    pub path: PathBuf,
    file: File,
}

/// Another run holds the lock file at this path.
pub(super) struct Busy(pub PathBuf);

impl LockFile {
    /// Never waits. Gives `None` if the file can't be made for a reason that writing the outputs will report.
    pub(super) fn take(path: PathBuf) -> Result<Option<Self>, Busy> {
        let file = match File::create_new(&path) {
            Ok(file) => file,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => match open_existing(&path) {
                Some(file) => file,
                None => return Err(Busy(path)),
            },
            // Windows says this of a file that is being removed.
            Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => return Err(Busy(path)),
            Err(_) => return Ok(None),
        };
        // Any other error means that the file system has no locks, and the run goes on without.
        let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        let is_removed = file.metadata().is_ok_and(|metadata| metadata.len() > 0);
        if is_held || is_removed { Err(Busy(path)) } else { Ok(Some(Self { path, file })) }
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        if fs::remove_file(&self.path).is_ok() {
            // Tells a run that opened it just before that its lock would exclude nobody.
            let _ = self.file.set_len(1);
        }
    }
}

/// Opens a plain file to lock it: for writing if it may, since NFS needs that.
pub(super) fn open_existing(path: &Path) -> Option<File> {
    if !fs::symlink_metadata(path).ok()?.is_file() {
        return None;
    }
    OpenOptions::new().read(true).write(true).open(path).or_else(|_| File::open(path)).ok()
}

/// Takes the publishing lock of all the `roots`, or of none, so that runs can't deadlock.
///
/// A run may also write one level below a root, in more `folders` than it could hold files open. So it looks for
/// others' locks there, and one level above its roots. Each run locks before it looks, so of two that overlap at least
/// one sees the other.
pub(super) fn lock_all(roots: &BTreeSet<&Path>, folders: &BTreeSet<&Path>) -> Result<Vec<LockFile>, Busy> {
    let mut locks = Vec::new();
    for root in roots {
        locks.extend(LockFile::take(root.join(PUBLISH_LOCK))?);
    }
    let above = roots.iter().filter_map(|root| root.parent());
    for folder in folders.iter().copied().chain(above).filter(|folder| !roots.contains(folder)) {
        let path = folder.join(PUBLISH_LOCK);
        if open_existing(&path).is_some_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))) {
            return Err(Busy(path));
        }
    }
    Ok(locks)
}
