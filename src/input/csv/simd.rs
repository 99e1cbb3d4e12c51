//! The SIMD scanner: 64 bytes at a time, telling what is quoted by the parity of the quotes before it.
//!
//! Parity is right only while every quote opens a field, closes one or is doubled. That is checked
//! as it goes, and a buffer with any other quote is left to the scalar scanner.

use super::scan::{Index, Rest, Scan, count_lines, line_end_length};
use super::window::{self, Level, Visitor, Window, after};

pub(super) fn scan(level: Level, bytes: &[u8], delimiter: u8, index: &mut Index) -> Option<Scan> {
    index.reset(bytes.len());
    let scanner = Scanner {
        delimiter,
        ends: &mut index.ends,
        fields: 0,
        records: &mut index.records,
        record_count: 0,
        base: 0,
        was_separator: 1,
        was_return: 0,
        quotes: Quotes::default(),
    };
    let Scanner { fields, record_count, quotes, .. } = window::visit_up_to(level, bytes, scanner);
    (index.fields, index.record_count, index.has_escapes) = (fields, record_count, quotes.escapes != 0);

    let last_end = index.records().last().map(|&fields| index.ends[fields as usize - 1] as usize);
    let end = last_end.map_or(0, |at| at + line_end_length(bytes, at));
    let lines = if quotes.line_ends == 0 { record_count as u64 } else { count_lines(&bytes[..end]) };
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
    records: &'a mut [u32],
    record_count: usize,
    base: u32,
    /// What the last byte of the last window was, each in its lowest bit.
    was_separator: u64,
    was_return: u64,
    quotes: Quotes,
}

#[derive(Default)]
struct Quotes {
    /// All ones if the last window ended inside quotes.
    open: u64,
    was_closing: u64,
    /// These three are not 0 once one has been seen.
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

        let state = &mut self.quotes;
        if quotes | state.open | state.was_closing != 0 {
            // Prefix XOR: set from each opening quote up to, but not including, its closing one.
            let quoted =
                [1, 2, 4, 8, 16, 32].iter().fold(quotes, |parity, shift| parity ^ parity << shift) ^ state.open;
            state.open = (quoted as i64 >> 63) as u64;
            let after_closing = after(quotes & !quoted, &mut state.was_closing);
            state.irregular |= quotes & quoted & !(after_separator | after_closing);
            state.irregular |= after_closing & !(separators | quotes) & live;
            state.escapes |= after_closing & quotes;
            state.line_ends |= record_ends & quoted;
            (record_ends, field_ends) = (record_ends & !quoted, field_ends & !quoted);
        }

        let (Some(ends), Some(records)) =
            (self.ends[self.fields..].first_chunk_mut(), self.records[self.record_count..].first_chunk_mut::<64>())
        else {
            // The index always has room for one more window. Without it, the scalar scanner would take over.
            return state.irregular = 1;
        };
        window.list(field_ends, self.base, ends);
        let count = record_ends.count_ones() as usize;
        // In pairs, for the reason that `list` gives.
        for (pair, slots) in records.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            if pair > 0 && 2 * pair >= count {
                break;
            }
            for slot in slots {
                *slot = self.fields as u32 + (field_ends & (record_ends ^ record_ends.wrapping_sub(1))).count_ones();
                record_ends &= record_ends.wrapping_sub(1);
            }
        }
        self.fields += field_ends.count_ones() as usize;
        self.record_count += count;
        self.base += 64;
    }
}
