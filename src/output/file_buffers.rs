//! Writing to thousands of files by turns, in little memory and with few of them open.

use crate::error::Result;
use crate::io::{Output, Target};

/// Rows wait in memory until there are this many bytes for each file, within the bounds below.
const BUFFER_PER_FILE: usize = 16 << 10;
const BUFFER_BOUNDS: (usize, usize) = (256 << 10, 12 << 20);
/// So many of the files stay open. Any other is opened for each write.
const MAX_OPEN: usize = 4;

pub(super) struct FileBuffers {
    files: Vec<File>,
    waiting: Vec<Vec<u8>>,
    size: usize,
    limit: usize,
}

struct File {
    target: Target,
    output: Option<Output>,
    stays_open: bool,
}

impl File {
    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let mut output = self.output.take().map_or_else(|| self.target.open(), Ok)?;
        self.target.write(&mut output, bytes)?;
        self.output = self.stays_open.then_some(output);
        Ok(())
    }
}

impl FileBuffers {
    /// From each file and its header.
    pub(super) fn new(files: impl Iterator<Item = (Target, Vec<u8>)>) -> Self {
        let file = |(index, (target, header))| (File { target, output: None, stays_open: index < MAX_OPEN }, header);
        let (files, waiting): (Vec<_>, _) = files.enumerate().map(file).unzip();
        let limit = (files.len() * BUFFER_PER_FILE).clamp(BUFFER_BOUNDS.0, BUFFER_BOUNDS.1);
        Self { files, waiting, size: 0, limit }
    }

    #[inline]
    pub(super) fn add(&mut self, file: usize, bytes: &[u8]) -> Result<()> {
        if bytes.len() >= 4 * BUFFER_PER_FILE && self.waiting[file].is_empty() {
            return self.files[file].append(bytes);
        }
        self.waiting[file].extend_from_slice(bytes);
        self.size += bytes.len();
        if self.size >= self.limit { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.size = 0;
        let fair_share = 4 * self.limit / self.files.len().max(1);
        for (file, waiting) in self.files.iter_mut().zip(&mut self.waiting).filter(|(_, waiting)| !waiting.is_empty()) {
            file.append(waiting)?;
            waiting.clear();
            // Input that is sorted by group fills each buffer in turn.
            waiting.shrink_to(fair_share);
        }
        Ok(())
    }
}
