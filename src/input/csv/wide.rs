//! The fast scanner: 64 bytes at a time, telling what is quoted by the parity of the quotes before it.
//!
//! Parity is right only while every quote opens a field, closes one or is doubled. That is checked
//! as it goes, and a buffer with any other quote is left to the plain scanner.

use super::scan::{Index, Rest, Scan, count_lines, line_end_length};
use super::simd::{self, Masks, Windows};

pub(super) fn scan(bytes: &[u8], delimiter: u8, index: Option<&mut Index>) -> Option<Scan> {
    match index {
        Some(index) => {
            let mut scanner = Scanner::new(Listing {
                ends: &mut index.ends,
                fields: 0,
                records: &mut index.records,
                record_count: 0,
            });
            simd::each_window(bytes, delimiter, &mut scanner);
            (index.fields, index.record_count) = (scanner.sink.fields, scanner.sink.record_count);
            index.has_escapes = scanner.escapes != 0;
            scanner.finish(bytes)
        }
        None => {
            let mut scanner = Scanner::new(());
            simd::each_window(bytes, delimiter, &mut scanner);
            scanner.finish(bytes)
        }
    }
}

/// Takes the ends of the fields and records in the window that starts at `base`.
trait Sink {
    fn add(&mut self, base: u32, field_ends: u64, record_ends: u64);
}

impl Sink for () {
    #[inline(always)]
    fn add(&mut self, _: u32, _: u64, _: u64) {}
}

struct Listing<'a> {
    ends: &'a mut [u32],
    fields: usize,
    records: &'a mut [u32],
    record_count: usize,
}

impl Sink for Listing<'_> {
    #[inline(always)]
    fn add(&mut self, base: u32, field_ends: u64, record_ends: u64) {
        let fields = self.fields as u32;
        let fields_through = |ends: u64| fields + (field_ends & (ends ^ ends.wrapping_sub(1))).count_ones();
        self.record_count += list::<2>(record_ends, &mut self.records[self.record_count..][..64], fields_through);
        self.fields += list::<4>(field_ends, &mut self.ends[self.fields..][..64], |ends| base + ends.trailing_zeros());
    }
}

/// Writes a value for each set bit, and returns their number.
///
/// It writes in steps, past the last bit if need be: a loop that ran for just the set bits would
/// end at a different count each time, and be mispredicted.
#[inline(always)]
fn list<const STEP: usize>(mut bits: u64, out: &mut [u32], value: impl Fn(u64) -> u32) -> usize {
    let count = bits.count_ones() as usize;
    let always = if STEP == 2 { 2 } else { 12 };
    let (first, rest) = out.split_at_mut(always);
    let mut fill = |slots: &mut [u32]| {
        for slot in slots {
            *slot = value(bits);
            bits &= bits.wrapping_sub(1);
        }
    };
    fill(first);
    if count > always {
        rest.as_chunks_mut::<STEP>().0.iter_mut().take((count - always).div_ceil(STEP)).for_each(|step| fill(step));
    }
    count
}

struct Scanner<S> {
    sink: S,
    base: u32,
    /// All ones if the last window ended inside quotes.
    quoted: u64,
    /// What the last byte of the last window was, each in its lowest bit.
    was_separator: u64,
    was_closing: u64,
    was_return: u64,
    irregular: u64,
    escapes: u64,
    lines: u64,
    /// The last window that ended a record, and its record ends.
    last: (u32, u64),
}

impl<S: Sink> Scanner<S> {
    fn new(sink: S) -> Self {
        Self {
            sink,
            base: 0,
            quoted: 0,
            was_separator: 1,
            was_closing: 0,
            was_return: 0,
            irregular: 0,
            escapes: 0,
            lines: 0,
            last: (0, 0),
        }
    }

    fn finish(self, bytes: &[u8]) -> Option<Scan> {
        let (base, record_ends) = self.last;
        let end = record_ends
            .checked_ilog2()
            .map(|bit| (base + bit) as usize)
            .map_or(0, |at| at + line_end_length(bytes, at));
        let rest = if self.quoted == 0 { Rest::Unfinished } else { Rest::OpenQuote };
        (self.irregular == 0).then(|| Scan { end, lines: self.lines - count_lines(&bytes[end..]), rest })
    }
}

impl<S: Sink> Windows for Scanner<S> {
    #[inline(always)]
    fn take(&mut self, Masks { delimiters, quotes, returns, feeds }: Masks, live: u64) {
        let after = |mask: u64, carry: &mut u64| mask << 1 | std::mem::replace(carry, mask >> 63);
        // Set from each opening quote up to, but not including, its closing one.
        let quoted = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |parity, shift| parity ^ parity << shift) ^ self.quoted;
        self.quoted = (quoted as i64 >> 63) as u64;

        let separators = delimiters | returns | feeds;
        let after_separator = after(separators, &mut self.was_separator);
        let after_closing = after(quotes & !quoted, &mut self.was_closing);
        self.irregular |= quotes & quoted & !(after_separator | after_closing);
        self.irregular |= after_closing & !(separators | quotes) & live;
        self.escapes |= after_closing & quotes;

        let line_ends = returns | feeds & !after(returns, &mut self.was_return);
        let record_ends = line_ends & !quoted;
        self.lines += u64::from(line_ends.count_ones());
        self.last = if record_ends == 0 { self.last } else { (self.base, record_ends) };
        self.sink.add(self.base, delimiters & !quoted | record_ends, record_ends);
        self.base += 64;
    }
}
