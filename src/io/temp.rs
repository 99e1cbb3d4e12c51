//! Temporary storage that many threads can write to and read from.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use super::StoreReader;
use crate::error::{Error, Result};
use crate::parallel::lock;

/// An unnamed file, made on the first write. The system removes it however the process ends.
#[derive(Default)]
pub(crate) struct TempFile(Mutex<(Option<Arc<File>>, u64)>);

/// Where some bytes lie in a [`TempFile`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    start: u64,
    pub len: usize,
}

impl TempFile {
    /// The file and its length.
    pub(super) fn open(&self) -> Result<(Arc<File>, u64)> {
        let (file, len) = &mut *lock(&self.0);
        Ok((Arc::clone(made(file)?), *len))
    }

    pub(crate) fn append(&self, bytes: &[u8]) -> Result<Extent> {
        let (file, len) = &mut *lock(&self.0);
        let file = made(file)?;
        file.seek(SeekFrom::Start(*len)).and_then(|_| file.write_all(bytes)).map_err(Error::in_temporary_file)?;
        let extent = Extent { start: *len, len: bytes.len() };
        *len += bytes.len() as u64;
        Ok(extent)
    }

    /// Adds the bytes of `extent` to the end of `out`. On Windows it must not run during an `append`.
    pub(crate) fn read(&self, extent: Extent, out: &mut Vec<u8>) -> Result<()> {
        let start = out.len();
        out.resize(start + extent.len, 0);
        let mut reader = StoreReader::new(self.open()?.0, extent.start, extent.len as u64);
        reader.read_exact(&mut out[start..]).map_err(Error::in_temporary_file)
    }
}

fn made(file: &mut Option<Arc<File>>) -> Result<&mut Arc<File>> {
    match file {
        Some(file) => Ok(file),
        None => Ok(file.insert(Arc::new(tempfile::tempfile().map_err(Error::in_temporary_file)?))),
    }
}
