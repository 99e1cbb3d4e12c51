//! Finding where fields and records end.

use super::{scalar, simd};
use crate::native::Level;
use crate::native::window::{self, Visitor, Window, after};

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
    /// Where the whole records end, or why there are none.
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

/// The fields of a buffer.
#[derive(Debug, Default)]
pub(super) struct Index {
    /// The position of the delimiter or line end after each field. It is longer than `fields`, so that the scanners
    /// can write ahead.
    pub ends: Vec<u32>,
    pub fields: usize,
    pub records: usize,
    /// Whether any field has a doubled quote, or spaces after its closing one.
    pub has_escapes: bool,
}

impl Index {
    pub(super) fn reset(&mut self, bytes: usize) {
        if self.ends.len() < bytes + 64 {
            // Fresh zeroed memory costs nothing until it is used, and most of this never is.
            self.ends = vec![0; bytes + bytes / 8 + 64];
        }
        (self.fields, self.records, self.has_escapes) = (0, 0, false);
    }

    /// The ends of the fields of the whole records in `bytes`.
    pub(super) fn of_whole_records(&self, bytes: &[u8]) -> &[u32] {
        let last = self.ends[..self.fields].iter().rposition(|&end| is_line_end(bytes[end as usize]));
        &self.ends[..last.map_or(0, |last| last + 1)]
    }
}

/// Scans a buffer that starts at a record.
///
/// A CR at the very end is taken for a whole line end, so the caller must not cut a CRLF in two.
pub(super) fn scan(bytes: &[u8], syntax: Syntax, index: &mut Index) -> Scan {
    let fast = syntax.is_lead_byte.is_none().then(|| simd::scan(Level::Avx512, bytes, syntax.delimiter, index));
    fast.flatten().unwrap_or_else(|| scalar::scan(bytes, syntax, index))
}

#[inline(always)]
pub(super) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The length of the line end at `position`.
#[inline(always)]
pub(super) fn line_end_length(bytes: &[u8], position: usize) -> usize {
    if bytes[position] == b'\r' && bytes.get(position + 1) == Some(&b'\n') { 2 } else { 1 }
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

/// The positions at which a field's text starts with one of `signs`. Other places of those signs may come too.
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
            let signs = window.find(self.signs);
            if signs == 0 {
                // Unknown, and so taken to be true.
                (self.was_separator, self.was_opening) = (1, 1);
            } else {
                let separators = window.find([self.delimiter, b'\r', b'\n']);
                let starts = after(separators, &mut self.was_separator);
                let mut found =
                    signs & (starts & !separators | after(starts & window.find([b'"']), &mut self.was_opening));
                while found != 0 {
                    self.found.push(self.base + found.trailing_zeros() as usize);
                    found &= found - 1;
                }
            }
            self.base += 64;
        }
    }
    window::visit(bytes, Finder { delimiter, signs, base: 0, was_separator: 1, was_opening: 0, found: Vec::new() })
        .found
}
