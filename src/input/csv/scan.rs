//! Finding where fields and records end.

use super::{plain, wide};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Syntax {
    pub delimiter: u8,
    /// Tells the first byte of a two-byte character, where the second could pass for the delimiter.
    pub(super) is_lead_byte: Option<fn(u8) -> bool>,
}

/// How far the whole records of a buffer reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Scan {
    /// Just past the line end of the last whole record.
    pub end: usize,
    /// The physical lines up to there.
    pub lines: u64,
    pub rest: Rest,
}

/// What follows the last whole record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rest {
    /// Nothing, or the start of a record.
    Unfinished,
    /// A record that is still inside quotes.
    OpenQuote,
    /// A record with text after a closing quote.
    TextAfterQuote,
}

/// The fields of a buffer. The vectors are only ever longer than their counts, so that the scanners can write ahead.
#[derive(Debug, Default)]
pub(super) struct Index {
    /// The position of the delimiter or line end after each field.
    pub ends: Vec<u32>,
    pub fields: usize,
    /// For each record, the number of fields up to and including its own.
    pub records: Vec<u32>,
    pub record_count: usize,
    /// Whether any field has a doubled quote, or spaces after its closing one.
    pub has_escapes: bool,
}

impl Index {
    fn reset(&mut self, bytes: usize) {
        if self.ends.len() < bytes + 64 {
            // Fresh zeroed memory costs nothing until it is used, and most of this never is.
            (self.ends, self.records) = (vec![0; bytes + bytes / 8 + 64], vec![0; bytes + bytes / 8 + 64]);
        }
        (self.fields, self.record_count, self.has_escapes) = (0, 0, false);
    }

    pub(super) fn records(&self) -> &[u32] {
        &self.records[..self.record_count]
    }
}

/// Scans a buffer that starts at a record, filling `index` if there is one.
///
/// A CR at the very end is taken for a whole line end, so the caller must not cut a CRLF in two.
pub(super) fn scan(bytes: &[u8], syntax: Syntax, mut index: Option<&mut Index>) -> Scan {
    if syntax.is_lead_byte.is_none()
        && let Some(scan) = wide::scan(bytes, syntax.delimiter, fresh(&mut index, bytes))
    {
        return scan;
    }
    plain::scan(bytes, syntax, fresh(&mut index, bytes))
}

pub(super) fn fresh<'a>(index: &'a mut Option<&mut Index>, bytes: &[u8]) -> Option<&'a mut Index> {
    let index = index.as_deref_mut()?;
    index.reset(bytes.len());
    Some(index)
}

/// The length of the line end at `position`.
#[inline(always)]
pub(super) fn line_end_length(bytes: &[u8], position: usize) -> usize {
    1 + usize::from(bytes.get(position..position + 2) == Some(b"\r\n"))
}

/// Just past each LF, CRLF or CR.
pub(super) fn line_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| line_end_length(bytes, at) == 1).map(|at| at + 1)
}

pub(super) fn count_lines(bytes: &[u8]) -> u64 {
    line_starts(bytes).count() as u64
}
