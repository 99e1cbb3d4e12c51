//! Telling paths apart: the standard streams, open descriptors, and two names for one file.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

/// The path that stands for standard input or output.
pub(crate) const STANDARD_STREAM: &str = "-";

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Whether `path` names standard output.
#[cfg(feature = "cli")]
pub(crate) fn is_standard_output(path: &Path) -> bool {
    descriptor(path) == Some(1)
}

/// The number of this process's descriptor that the output `path` names, as `/dev/stderr` and `/dev/fd/3` do,
/// perhaps through links. Such a path must not be resolved: it may lead to a file that the shell appends to.
pub(crate) fn descriptor(path: &Path) -> Option<u32> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match path.to_str() {
            Some(STANDARD_STREAM | "/dev/stdout") => return Some(1),
            Some("/dev/stderr") => return Some(2),
            _ => path = std::path::absolute(path).ok()?,
        }
        let folder = path.parent()?;
        if let Ok(number) = path.file_name()?.to_string_lossy().parse()
            && lists_descriptors(folder)
        {
            return Some(number);
        }
        path = folder.join(fs::read_link(&path).ok()?);
    }
    None
}

fn lists_descriptors(folder: &Path) -> bool {
    let real = fs::canonicalize(folder).ok();
    ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"]
        .into_iter()
        .any(|known| folder == Path::new(known) || (real.is_some() && real == fs::canonicalize(known).ok()))
}

/// The absolute path with links followed, of something that may not exist yet.
///
/// Some Windows drives can't follow links at all, and there it is just the absolute path.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    if let Ok(real) = fs::canonicalize(&path) {
        return Ok(real);
    }
    let (Some(parent), Some(name)) = (path.parent(), path.components().next_back()) else { return Ok(path) };
    let mut real = real_path(parent)?;
    if name == Component::ParentDir {
        real.pop();
        return Ok(real);
    }
    real.push(name);
    Ok(fs::canonicalize(&real).unwrap_or(real))
}

/// What `folder` holds; nothing if it can't be listed.
pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The same for one file or folder by any path or link.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl FileId {
    #[cfg(unix)]
    pub(crate) fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        let path = if path == Path::new(STANDARD_STREAM) { Path::new("/dev/stdin") } else { path };
        fs::metadata(path).ok().map(|metadata| Self((metadata.dev(), metadata.ino())))
    }

    #[cfg(not(unix))]
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match fs::canonicalize(path) {
            Ok(real) => Some(Self(real)),
            // A drive that can't resolve paths doesn't give their true letter case either.
            Err(_) if path.exists() => Some(Self(real_path(path).ok()?.to_string_lossy().to_uppercase().into())),
            Err(_) => None,
        }
    }
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
