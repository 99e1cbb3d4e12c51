//! Cutting a file into blocks of whole records.

use super::scan::{self, Rest};
use super::{Block, CsvFile};
use crate::error::{Code, Error, Place, Position, Result};
use crate::input::{Chunk, LONGEST_ROW};

/// Every cut is at a true record end, found by scanning from the one before. That scan only follows
/// the quotes, which is many times faster than the indexing that all cores then share.
pub(crate) struct Cutter<'a> {
    file: &'a CsvFile,
    offset: u64,
    line: u64,
}

impl<'a> Cutter<'a> {
    pub(crate) fn new(file: &'a CsvFile) -> Self {
        Self { file, offset: file.body_offset, line: file.body_line }
    }

    /// Reads the next block, of about `size` bytes. `None` at the end of the file.
    pub(crate) fn cut(&mut self, block: &mut Block, mut size: usize) -> Result<Option<Chunk>> {
        let left = self.file.store.len.saturating_sub(self.offset);
        if left == 0 {
            return Ok(None);
        }
        loop {
            let is_last = left <= size as u64;
            let length = left.min(size as u64) as usize;
            let mut bytes = block.read(self.file, self.offset, length)?;
            if !is_last {
                // It may be half of a CRLF.
                bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
            }
            let found = scan::scan(bytes, self.file.syntax, None);
            if found.end > 0 {
                block.truncate(found.end);
                let len = found.end.min(length);
                let chunk =
                    Chunk { start: self.offset, len, first_line: self.line, bytes: len as u64, ..Chunk::default() };
                self.offset += len as u64;
                self.line += found.lines;
                return Ok(Some(chunk));
            }
            let error = match found.rest {
                Rest::TextAfterQuote => {
                    bad_quote("a quoted field in this row has text after its closing quote, or was never closed")
                }
                _ if !is_last && size < LONGEST_ROW => {
                    size = (size * 4).min(LONGEST_ROW);
                    continue;
                }
                Rest::OpenQuote => bad_quote("a quote in this row is never closed"),
                Rest::Unfinished => row_too_long(),
            };
            let file = Some(self.file.store.name.clone());
            return Err(error.at(Place { file, position: Some(Position::Line(self.line)), column: None }));
        }
    }
}

fn bad_quote(cause: &str) -> Error {
    Error::new(Code::BadQuote, cause)
        .with_hint("close the quote, and write any quote inside the field twice: \"say \"\"hi\"\"\"")
}

pub(crate) fn row_too_long() -> Error {
    Error::new(Code::PastLimit, format!("a row is longer than the limit of {} MiB", LONGEST_ROW >> 20))
        .with_hint("check that this is a table of results")
}
