//! Telling paths apart: the standard streams, and two names for one file.

use std::fs;
use std::path::Path;

/// The path that stands for standard input or output.
pub(crate) const STANDARD_STREAM: &str = "-";

/// Whether `path` names standard output. Such a path must not be resolved: it may lead to a file that the shell appends to.
pub(crate) fn is_standard_output(path: &Path) -> bool {
    [STANDARD_STREAM, "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == Path::new(name))
}

/// The same for one file or folder by any path or link.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] std::path::PathBuf);

impl FileId {
    #[cfg(unix)]
    pub(crate) fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        let path = if path == Path::new(STANDARD_STREAM) { Path::new("/dev/stdin") } else { path };
        fs::metadata(path).ok().map(|metadata| Self((metadata.dev(), metadata.ino())))
    }

    #[cfg(not(unix))]
    pub(crate) fn of(path: &Path) -> Option<Self> {
        fs::canonicalize(path).ok().map(Self)
    }
}
