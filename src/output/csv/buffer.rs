//! A byte buffer that is quick to append short values to.
//!
//! Each short value is copied at a fixed size, and the next overwrites the surplus. That is a few
//! instructions, where a copy of the true size is a call with branches that can't be predicted.

use std::ops::Deref;
use std::sync::LazyLock;

/// The room for one short value.
pub(super) const SLOT: usize = 32;

#[derive(Default)]
pub(crate) struct Buffer {
    /// The first `len` bytes are the content. The rest stays, so that it needn't be zeroed again.
    bytes: Vec<u8>,
    len: usize,
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl Buffer {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    /// The `N` bytes after the content.
    #[inline(always)]
    fn room<const N: usize>(&mut self) -> &mut [u8; N] {
        if self.bytes.len() < self.len + N {
            self.lend(|buffer| buffer.grow(N));
        }
        &mut self.bytes[self.len..self.len + N].as_chunks_mut().0[0]
    }

    /// Hands the buffer to a function that isn't inlined. Since only a copy's address gets out, the compiler can keep
    /// the length in a register in the loop around the call.
    #[inline(always)]
    pub(super) fn lend<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut lent = std::mem::take(self);
        let result = work(&mut lent);
        *self = lent;
        result
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        self.bytes.resize(self.len + more + (self.len / 8).max(4096), 0);
    }

    #[inline(always)]
    pub(super) fn push_byte(&mut self, byte: u8) {
        *self.room() = [byte];
        self.len += 1;
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        if self.bytes.len() < self.len + bytes.len() {
            self.grow(bytes.len());
        }
        self.bytes[self.len..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }

    /// Appends the first `len` of `bytes`: quickly, if those are at most `N` and `bytes` are at least `N`.
    #[inline(always)]
    pub(super) fn push_start_of<const N: usize>(&mut self, bytes: &[u8], len: usize) {
        match bytes.first_chunk::<N>() {
            Some(chunk) if len <= N => {
                *self.room() = *chunk;
                self.len += len;
            }
            _ => self.lend(|buffer| buffer.push(&bytes[..len])),
        }
    }

    #[inline(always)]
    pub(super) fn push_integer(&mut self, value: i64) {
        match format_integer(value, self.room()) {
            Some(len) => self.len += len,
            None => self.lend(|buffer| buffer.push(itoa::Buffer::new().format(value).as_bytes())),
        }
    }

    /// Appends text if it is short and surely needs no quotes. Returns whether it did.
    #[inline(always)]
    pub(super) fn push_unquoted(&mut self, text: &[u8], delimiter: u8) -> bool {
        let slot = self.room();
        let is_copied = match text.len() {
            8..=16 => copy_ends::<8>(text, delimiter, slot),
            4..8 => copy_ends::<4>(text, delimiter, slot),
            2..4 => copy_ends::<2>(text, delimiter, slot),
            1 => copy_ends::<1>(text, delimiter, slot),
            0 => Some(()),
            _ => copy_ends::<16>(text, delimiter, slot),
        };
        self.len += is_copied.map_or(0, |()| text.len());
        is_copied.is_some()
    }
}

/// Copies a text of `N` to `2 * N` bytes as its two ends, which overlap. `None` if it is longer, or may need quotes.
#[inline(always)]
fn copy_ends<const N: usize>(text: &[u8], delimiter: u8, slot: &mut [u8; SLOT]) -> Option<()> {
    let (first, last) = (*text.first_chunk::<N>()?, *text.last_chunk::<N>()?);
    *slot.first_chunk_mut()? = first;
    *slot.get_mut(..text.len())?.last_chunk_mut()? = last;
    let mut suspects = 0;
    for end in [first, last] {
        for part in end.chunks(8) {
            let mut word = [b'0'; 8];
            word[..part.len()].copy_from_slice(part);
            suspects |= may_need_quotes(u64::from_le_bytes(word), delimiter);
        }
    }
    (suspects == 0).then_some(())
}

/// Not 0 if one of eight bytes is the delimiter, a quote, or a control character up to CR (SWAR).
#[inline(always)]
fn may_need_quotes(word: u64, delimiter: u8) -> u64 {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let less_than = |word: u64, bound: u8| word.wrapping_sub(EACH * u64::from(bound));
    let equal_to = |byte: u8| less_than(word ^ (EACH * u64::from(byte)), 1);
    (equal_to(delimiter) | equal_to(b'"') | less_than(word, b'\r' + 1)) & !word & (EACH * 0x80)
}

/// The digits of each number below 1000, and then how many they are. Nearly every mark is one of these.
static SMALL_NUMBERS: LazyLock<[[u8; 4]; 1000]> = LazyLock::new(|| {
    std::array::from_fn(|number| {
        let mut entry = [0; 4];
        let digits = number.to_string();
        entry[..digits.len()].copy_from_slice(digits.as_bytes());
        entry[3] = digits.len() as u8;
        entry
    })
});

/// Formats a number from 0 to below 10^16, and returns its length.
#[inline(always)]
fn format_integer(value: i64, slot: &mut [u8; SLOT]) -> Option<usize> {
    const EIGHT_DIGITS: u64 = 100_000_000;
    const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
    let value = value as u64;
    if value < 1000 {
        let entry = SMALL_NUMBERS[value as usize];
        *slot.first_chunk_mut()? = entry;
        return Some(entry[3].into());
    }
    let head =
        if value < EIGHT_DIGITS { value } else { Some(value / EIGHT_DIGITS).filter(|&head| head < EIGHT_DIGITS)? };
    let digits = eight_digits(head);
    let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
    *slot.first_chunk_mut()? = ((digits | ZEROS) >> (8 * leading_zeros)).to_le_bytes();
    let length = 8 - leading_zeros as usize;
    if value < EIGHT_DIGITS {
        return Some(length);
    }
    *slot[length..].first_chunk_mut()? = (eight_digits(value % EIGHT_DIGITS) | ZEROS).to_le_bytes();
    Some(length + 8)
}

/// A byte for each digit, the first lowest. It halves the number three times, dividing all the parts at once (SWAR).
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    let fours = (value / 10_000) | (value % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let pairs = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (pairs - 10 * tens) << 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_formatted_as_the_standard_library_does() {
        let check = |value: i64| {
            let mut buffer = Buffer::default();
            buffer.push_integer(value);
            assert_eq!(&buffer[..], value.to_string().as_bytes());
        };
        (-1..20_001).for_each(check);
        proptest::proptest!(crate::seeded(20_000), |(value in proptest::num::i64::ANY, shift in 0..64)| check(value >> shift));
    }

    #[test]
    fn short_text_is_taken_only_if_it_needs_no_quotes() {
        proptest::proptest!(crate::seeded(5000), |(text in "[a-zé ]{0,20}[;\"\r\n]?[a-z,]{0,20}")| {
            let mut buffer = Buffer::default();
            let is_plain = text.len() <= SLOT && !text.contains([';', '"', '\r', '\n']);
            assert_eq!(buffer.push_unquoted(text.as_bytes(), b';'), is_plain);
            assert_eq!(&buffer[..], if is_plain { text.as_bytes() } else { b"" });
        });
    }
}
