//! Finding where fields and records end.

use super::window::{self, Level, Visitor, Window, after};
use super::{scalar, simd};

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

impl Scan {
    /// Where they end, or why there are none.
    pub(super) fn whole_records(self) -> Result<usize, Rest> {
        if self.end > 0 { Ok(self.end) } else { Err(self.rest) }
    }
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
    pub(super) fn reset(&mut self, bytes: usize) {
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

/// Scans a buffer that starts at a record.
///
/// A CR at the very end is taken for a whole line end, so the caller must not cut a CRLF in two.
pub(super) fn scan(bytes: &[u8], syntax: Syntax, index: &mut Index) -> Scan {
    let fast = syntax.is_lead_byte.is_none().then(|| simd::scan(Level::Avx512, bytes, syntax.delimiter, index));
    fast.flatten().unwrap_or_else(|| scalar::scan(bytes, syntax, index))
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
    #[derive(Default)]
    struct Counter {
        lines: u64,
        was_return: u64,
    }
    impl Visitor for Counter {
        #[inline(always)]
        fn take(&mut self, window: impl Window, _: u64) {
            let returns = window.find([b'\r']);
            self.lines +=
                u64::from((returns | window.find([b'\n']) & !after(returns, &mut self.was_return)).count_ones());
        }
    }
    window::visit(bytes, Counter::default()).lines
}

/// The positions at which a field's text starts with one of `signs`. Some inside quoted text may come too.
pub(super) fn fields_starting_with<const N: usize>(bytes: &[u8], delimiter: u8, signs: [u8; N]) -> Vec<usize> {
    struct Finder<const N: usize> {
        delimiter: u8,
        signs: [u8; N],
        base: usize,
        was_separator: u64,
        was_opening: u64,
        found: Vec<usize>,
    }
    impl<const N: usize> Visitor for Finder<N> {
        #[inline(always)]
        fn take(&mut self, window: impl Window, _: u64) {
            let separators = window.find([self.delimiter, b'\r', b'\n']);
            let starts = after(separators, &mut self.was_separator);
            let text_starts = starts & !separators | after(starts & window.find([b'"']), &mut self.was_opening);
            let mut found = text_starts & window.find(self.signs);
            while found != 0 {
                self.found.push(self.base + found.trailing_zeros() as usize);
                found &= found - 1;
            }
            self.base += 64;
        }
    }
    window::visit(bytes, Finder { delimiter, signs, base: 0, was_separator: 1, was_opening: 0, found: Vec::new() })
        .found
}
