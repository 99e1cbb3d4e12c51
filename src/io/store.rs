//! Bytes that can be read more than once, at any offset: a file, or a private copy of a stream.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::{STANDARD_STREAM, Spool};
use crate::error::{Code, Error, Result};

pub(crate) const MAX_ROW_BYTES: usize = 8 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub name: String,
    pub len: u64,
    backing: Backing,
}

#[derive(Clone, Debug)]
enum Backing {
    /// Opened only while it is read, so that a cohort may have more files than a process may hold open.
    File {
        path: PathBuf,
        modified: Option<SystemTime>,
    },
    Spooled {
        file: Arc<File>,
        start: u64,
    },
}

impl Store {
    /// Opens a file or a stream, and unpacks it if it is gzip or zstd.
    pub(crate) fn open(path: &Path, spool: &mut Spool<'_>) -> Result<Self> {
        let failed = |error: io::Error| Error::reading(path, &error);
        let name = path.display().to_string();
        let store = if path == Path::new(STANDARD_STREAM) {
            spool.copy(&name, io::stdin().lock(), failed)?
        } else {
            let file = File::open(path).map_err(failed)?;
            match file.metadata().map_err(failed)? {
                metadata if metadata.is_file() => Self {
                    name,
                    len: metadata.len(),
                    backing: Backing::File { path: path.to_owned(), modified: metadata.modified().ok() },
                },
                _ => spool.copy(&name, file, failed)?,
            }
        };
        spool.unpack(store)
    }

    /// The `len` bytes from `start` in a spool's `file`.
    pub(super) fn spooled(name: &str, file: Arc<File>, start: u64, len: u64) -> Self {
        Self { name: name.to_owned(), len, backing: Backing::Spooled { file, start } }
    }

    pub(crate) fn reader(&self) -> Result<StoreReader> {
        let (file, start) = match &self.backing {
            Backing::Spooled { file, start } => (Arc::clone(file), *start),
            Backing::File { path, .. } => {
                let file = File::open(path).map_err(|error| self.failed(&error))?;
                self.check_against(file.metadata())?;
                (Arc::new(file), 0)
            }
        };
        Ok(StoreReader::new(file, start, self.len))
    }

    /// Fills `buffer` from `offset`.
    pub(crate) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.read_with(&mut self.reader()?, offset, buffer)
    }

    /// [`read_at`](Self::read_at), with a [`reader`](Self::reader) that is open already.
    pub(crate) fn read_with(&self, reader: &mut StoreReader, offset: u64, buffer: &mut [u8]) -> Result<()> {
        reader.position = offset;
        reader.read_exact(buffer).map_err(|error| self.failed(&error))
    }

    /// Up to `length` bytes from `offset`.
    pub(crate) fn slice(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.len.saturating_sub(offset).min(length as u64) as usize];
        self.read_at(offset, &mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn head(&self, length: usize) -> Result<Vec<u8>> {
        self.slice(0, length)
    }

    pub(crate) fn check_unchanged(&self) -> Result<()> {
        match &self.backing {
            Backing::File { path, .. } => self.check_against(fs::metadata(path)),
            Backing::Spooled { .. } => Ok(()),
        }
    }

    fn check_against(&self, now: io::Result<Metadata>) -> Result<()> {
        match (&self.backing, now) {
            (Backing::File { modified, .. }, Ok(now)) if now.len() == self.len && now.modified().ok() == *modified => {
                Ok(())
            }
            _ => Err(changed(&self.name)),
        }
    }

    fn failed(&self, error: &io::Error) -> Error {
        self.check_unchanged().err().unwrap_or_else(|| Error::reading(&self.name, error))
    }
}

pub(crate) fn row_too_long() -> Error {
    Error::new(Code::PastLimit, format!("a row is longer than the limit of {} MiB", MAX_ROW_BYTES >> 20))
        .with_remedy("check that this is a table of results")
}

pub(crate) fn changed(file: &str) -> Error {
    Error::new(Code::InputChanged, "the file changed during the run")
        .in_file(file)
        .with_remedy("run again when nothing is writing to it")
}

/// Reads a range of a file without moving the file's own position, so that threads can share it.
#[derive(Clone)]
pub(crate) struct StoreReader {
    file: Arc<File>,
    start: u64,
    len: u64,
    position: u64,
}

impl StoreReader {
    pub(crate) fn new(file: Arc<File>, start: u64, len: u64) -> Self {
        Self { file, start, len, position: 0 }
    }

    pub(crate) fn at(self, position: u64) -> Self {
        Self { position, ..self }
    }
}

impl Read for StoreReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let (buffer, offset) = (&mut buffer[..wanted], self.start + self.position.min(self.len));
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_at(&*self.file, buffer, offset)?;
        #[cfg(windows)]
        let read = std::os::windows::fs::FileExt::seek_read(&*self.file, buffer, offset)?;
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for StoreReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
