//! Cutting a file into blocks of whole records, which all cores can then scan.

use super::scan::{self, Rest};
use super::{Block, CsvFile};
use crate::error::{Code, Error, Result};
use crate::input::{Chunk, LONGEST_ROW, Reader};

pub(crate) struct Cutter<'a> {
    file: &'a CsvFile,
    reader: Reader,
    offset: u64,
    line: u64,
}

impl<'a> Cutter<'a> {
    pub(crate) fn new(file: &'a CsvFile) -> Result<Self> {
        Ok(Self { file, reader: file.store.reader()?, offset: file.body_offset, line: file.body_line })
    }

    /// Reads the next block, of about `size` bytes. `None` at the end of the file.
    pub(crate) fn cut(&mut self, block: &mut Block, mut size: usize) -> Result<Option<Chunk>> {
        let (file, left) = (self.file, self.file.store.len.saturating_sub(self.offset));
        if left == 0 {
            return Ok(None);
        }
        loop {
            let is_last = left <= size as u64;
            let length = left.min(size as u64) as usize;
            let read = block.read(file, &mut self.reader, self.offset, length)?;
            if !is_last && read.ends_with(b"\r") {
                // It may be half of a CRLF.
                block.truncate(length - 1);
            }
            let end =
                quick_cut(block.bytes(), file.syntax.delimiter).map_or_else(|| block.scan(file).whole_records(), Ok);
            let error = match end {
                Ok(end) => {
                    block.truncate(end);
                    let len = end.min(length);
                    let chunk =
                        Chunk { start: self.offset, len, first_line: self.line, bytes: len as u64, ..Chunk::default() };
                    self.offset += len as u64;
                    self.line += scan::count_lines(block.bytes());
                    return Ok(Some(chunk));
                }
                Err(Rest::TextAfterQuote) => text_after_quote(),
                Err(_) if !is_last && size < LONGEST_ROW => {
                    size = (size * 4).min(LONGEST_ROW);
                    continue;
                }
                Err(Rest::OpenQuote) => bad_quote("a quote in this row is never closed"),
                Err(Rest::Unfinished) => row_too_long(),
            };
            return Err(error.at(file.place(self.line)));
        }
    }
}

/// Just past a line end that is sure to end a record, found without scanning from the start.
///
/// Take the last quote before a line end. If an ordinary character precedes it, it can't open a
/// field: it closes one, or is itself an ordinary character. Either way the line end is outside
/// quotes, unless the file has a fault before it, which the scan of the block then finds.
pub(super) fn quick_cut(bytes: &[u8], delimiter: u8) -> Option<usize> {
    const ATTEMPTS: usize = 16;
    let mut before = bytes.len();
    for _ in 0..ATTEMPTS {
        let line_end = memchr::memrchr2(b'\n', b'\r', &bytes[..before])?;
        let Some(quote) = memchr::memrchr(b'"', &bytes[..line_end]) else { return Some(line_end + 1) };
        if bytes[..quote].last().is_some_and(|previous| ![delimiter, b'"', b'\n', b'\r'].contains(previous)) {
            return Some(line_end + 1);
        }
        before = quote;
    }
    None
}

pub(super) fn text_after_quote() -> Error {
    bad_quote("a quoted field in this row has text after its closing quote, or was never closed")
}

fn bad_quote(cause: &str) -> Error {
    Error::new(Code::BadQuote, cause)
        .with_hint("close the quote, and write any quote inside the field twice: \"say \"\"hi\"\"\"")
}

pub(crate) fn row_too_long() -> Error {
    Error::new(Code::PastLimit, format!("a row is longer than the limit of {} MiB", LONGEST_ROW >> 20))
        .with_hint("check that this is a table of results")
}
