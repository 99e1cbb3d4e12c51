//! The SIMD scanner: 64 bytes at a time, telling what is quoted by the parity of the quotes before it.
//!
//! Parity is right only while every quote opens a field, closes one or is doubled. That is checked
//! as it goes, and a buffer with any other quote is left to the scalar scanner.

use super::scan::{Index, Rest, Scan, count_lines, line_end_length};
use crate::native::Level;
use crate::native::window::{self, Visitor, Window, after};

pub(super) fn scan(level: Level, bytes: &[u8], delimiter: u8, index: &mut Index) -> Option<Scan> {
    index.reset(bytes.len());
    let mut quotes = Quotes::default();
    let scanner = Scanner {
        delimiter,
        ends: &mut index.ends,
        fields: 0,
        records: 0,
        base: 0,
        was_separator: 1,
        was_return: 0,
        was_quote: 0,
        quotes: &mut quotes,
    };
    let Scanner { fields, records, .. } = window::visit_up_to(level, bytes, scanner);
    (index.fields, index.records, index.has_escapes) = (fields, records, quotes.escapes != 0);

    let end = index.of_whole_records(bytes).last().map_or(0, |&at| at as usize + line_end_length(bytes, at as usize));
    let lines = if quotes.line_ends == 0 { records as u64 } else { count_lines(&bytes[..end]) };
    (quotes.irregular == 0).then_some(Scan {
        end,
        lines,
        rest: if quotes.open == 0 { Rest::Unfinished } else { Rest::OpenQuote },
    })
}

struct Scanner<'a> {
    delimiter: u8,
    ends: &'a mut [u32],
    fields: usize,
    records: usize,
    base: u32,
    /// What the last byte of the last window was, each in its lowest bit.
    was_separator: u64,
    was_return: u64,
    /// Not 0 if it was a quote, or inside quotes.
    was_quote: u64,
    /// Apart from the rest, which then fits the registers.
    quotes: &'a mut Quotes,
}

#[derive(Default)]
struct Quotes {
    /// All ones if the last window ended inside quotes.
    open: u64,
    was_closing: u64,
    /// Not 0 once the scan has seen a misplaced quote, a doubled quote, or a quoted line end, in that order.
    irregular: u64,
    escapes: u64,
    line_ends: u64,
}

impl Visitor for Scanner<'_> {
    #[inline(always)]
    fn take(&mut self, window: impl Window, live: u64) {
        let (delimiters, quotes) = (window.find([self.delimiter]), window.find([b'"']));
        let (returns, feeds) = (window.find([b'\r']), window.find([b'\n']));
        let separators = delimiters | returns | feeds;
        let after_separator = after(separators, &mut self.was_separator);
        let mut record_ends = returns | feeds & !after(returns, &mut self.was_return);
        let mut field_ends = delimiters | record_ends;

        if quotes | self.was_quote != 0 {
            let state = &mut *self.quotes;
            // Prefix XOR: set from each opening quote up to, but not including, its closing one.
            let quoted =
                [1, 2, 4, 8, 16, 32].iter().fold(quotes, |parity, shift| parity ^ parity << shift) ^ state.open;
            state.open = (quoted as i64 >> 63) as u64;
            let after_closing = after(quotes & !quoted, &mut state.was_closing);
            state.irregular |= quotes & quoted & !(after_separator | after_closing);
            state.irregular |= after_closing & !(separators | quotes) & live;
            state.escapes |= after_closing & quotes;
            state.line_ends |= record_ends & quoted;
            self.was_quote = state.open | state.was_closing;
            (record_ends, field_ends) = (record_ends & !quoted, field_ends & !quoted);
        }

        // This always matches: the index has room for one more window.
        if let Some(ends) = self.ends[self.fields..self.fields + 64].as_mut_array() {
            window.list(field_ends, self.base, ends);
        }
        self.fields += field_ends.count_ones() as usize;
        self.records += record_ends.count_ones() as usize;
        self.base += 64;
    }
}
