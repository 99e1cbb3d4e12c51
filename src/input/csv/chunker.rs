//! Cutting a file into blocks of whole records, which all cores can then scan.

use super::scan::{self, Rest};
use super::{Block, CsvFile};
use crate::error::{Code, Error, Result};
use crate::input::Chunk;
use crate::io::{MAX_ROW_BYTES, StoreReader, row_too_long};

/// Reads the chunk after `previous`, of about `size` bytes, into `block`. `None` at the end of the file.
pub(super) fn next_chunk(
    file: &CsvFile,
    handle: &mut StoreReader,
    previous: Option<&Chunk>,
    mut size: usize,
    block: &mut Block,
) -> Result<Option<Chunk>> {
    let (index, start, first_line) = match previous {
        Some(previous) => (previous.index + 1, previous.start + previous.bytes, previous.next_line),
        None => (0, file.body_offset, file.body_line),
    };
    let left = file.store.len.saturating_sub(start);
    if left == 0 {
        return Ok(None);
    }
    loop {
        let is_last = left <= size as u64;
        let length = left.min(size as u64) as usize;
        let read = block.read(file, handle, start, length)?;
        if !is_last && read.ends_with(b"\r") {
            // It may be half of a CRLF.
            block.truncate(length - 1);
        }
        let end = quick_cut(block.bytes(), file.syntax.delimiter).map_or_else(|| block.scan(file).whole_records(), Ok);
        let error = match end {
            Ok(end) => {
                block.truncate(end);
                let (len, next_line) = (end.min(length), first_line + scan::count_lines(block.bytes()));
                return Ok(Some(Chunk { index, row_group: 0, start, len, first_line, next_line, bytes: len as u64 }));
            }
            Err(Rest::TextAfterQuote) => text_after_quote(),
            Err(_) if !is_last && size < MAX_ROW_BYTES => {
                size = (size * 4).min(MAX_ROW_BYTES);
                continue;
            }
            Err(Rest::OpenQuote) => bad_quote("a quote in this row is never closed"),
            Err(Rest::Unfinished) => row_too_long(),
        };
        return Err(error.at(file.location(first_line)));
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
        .with_remedy("close the quote, and write any quote inside the field twice: \"say \"\"hi\"\"\"")
}
