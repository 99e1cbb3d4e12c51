//! A short field of CSV, formatted into a fixed size.
//!
//! A slot is copied whole, and the next overwrites its surplus. That is a few instructions, where a copy of the
//! true size is a call with branches that can't be predicted.

use super::dialect::must_be_quoted;

const SIZE: usize = 32;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The last byte is the field's length.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slot([u8; SIZE]);

impl Slot {
    pub(super) const SIZE: usize = SIZE;
    pub(super) const EMPTY: Self = Self([0; SIZE]);
    /// Stands for a field that is long, or needs care.
    pub(super) const UNFIT: Self = Self([u8::MAX; SIZE]);

    /// Holds a field that is quoted and encoded already.
    pub(super) fn of_field(field: &[u8]) -> Self {
        let mut slot = Self::EMPTY;
        slot.set(|bytes| bytes.get_mut(..field.len()).map(|place| place.copy_from_slice(field)).map(|()| field.len()));
        slot
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8; SIZE] {
        &self.0
    }

    /// `None` if the field didn't fit.
    #[inline(always)]
    pub(super) fn len(&self) -> Option<usize> {
        Some(self.0[SIZE - 1].into()).filter(|&len| len < SIZE)
    }

    #[inline(always)]
    fn set(&mut self, format: impl FnOnce(&mut [u8; SIZE]) -> Option<usize>) {
        self.0[SIZE - 1] = format(&mut self.0).map_or(u8::MAX, |len| len as u8);
    }

    #[inline(always)]
    pub(super) fn set_integer(&mut self, value: i64) {
        self.set(
            #[inline(always)]
            |bytes| format_integer(value, bytes),
        );
    }

    /// Empties the slot if `condition` holds, without a branch.
    #[inline(always)]
    pub(super) fn clear_if(&mut self, condition: bool) {
        self.0[SIZE - 1] *= u8::from(!condition);
    }

    /// Holds the first `len` bytes of `from_start`. It is faster if more follow, since it then takes no branch on `len`.
    #[inline(always)]
    pub(super) fn set_text(&mut self, from_start: &[u8], len: usize, delimiter: u8) {
        match from_start.first_chunk() {
            _ if len >= SIZE => *self = Self::UNFIT,
            Some(&chunk) => self.set_chunk(chunk, &from_start[..len], delimiter),
            None => {
                self.0[..len].copy_from_slice(&from_start[..len]);
                self.set_chunk(self.0, &from_start[..len], delimiter);
            }
        }
    }

    /// The `chunk` starts with the `text`.
    #[inline(always)]
    fn set_chunk(&mut self, chunk: [u8; SIZE], text: &[u8], delimiter: u8) {
        const ONES_THEN_ZEROS: [[u8; SIZE]; 2] = [[1; SIZE], [0; SIZE]];
        let bytes = chunk.iter().zip(&ONES_THEN_ZEROS.as_flattened()[SIZE - text.len()..][..SIZE]);
        let needs_quotes =
            bytes.fold(false, |found, (&byte, &is_text)| found | (must_be_quoted(byte, delimiter) & (is_text != 0)));
        self.0 = chunk;
        if needs_quotes {
            self.quote(text);
        } else {
            self.0[SIZE - 1] = text.len() as u8;
        }
    }

    /// A text that holds a quote doesn't fit.
    #[inline(never)]
    fn quote(&mut self, text: &[u8]) {
        self.set(|bytes| {
            let [first, inner @ .., last] = bytes.get_mut(..text.len() + 2)? else { return None };
            (*first, *last) = (b'"', b'"');
            inner.copy_from_slice(text);
            (!text.contains(&b'"')).then_some(text.len() + 2)
        });
    }
}

/// The digits of each number below 1000, the first lowest, and in the top byte how many they are. Nearly every mark is
/// one of these.
static SMALL_NUMBERS: [u32; 1000] = {
    let (mut table, mut number) = ([0; 1000], 0);
    while number < 1000 {
        let count = 1 + (number >= 10) as u32 + (number >= 100) as u32;
        let digits = (number / 100) | (number / 10 % 10) << 8 | (number % 10) << 16 | 0x30_3030;
        table[number as usize] = digits >> (8 * (3 - count)) | count << 24;
        number += 1;
    }
    table
};

/// Formats a number from 0 to below 10^16, and returns its length.
#[inline(always)]
fn format_integer(value: i64, slot: &mut [u8; SIZE]) -> Option<usize> {
    const EIGHT_DIGITS: u64 = 100_000_000;
    let value = value as u64;
    if value < EIGHT_DIGITS {
        return format_short(value, slot);
    }
    let length = format_short(Some(value / EIGHT_DIGITS).filter(|&head| head < EIGHT_DIGITS)?, slot)?;
    *slot[length..].first_chunk_mut()? = (eight_digits(value % EIGHT_DIGITS) | ZEROS).to_le_bytes();
    Some(length + 8)
}

/// Formats a number of up to eight digits, and returns its length.
#[inline(always)]
fn format_short(value: u64, slot: &mut [u8; SIZE]) -> Option<usize> {
    if let Some(&entry) = SMALL_NUMBERS.get(value as usize) {
        *slot.first_chunk_mut()? = entry.to_le_bytes();
        return Some(entry as usize >> 24);
    }
    let digits = eight_digits(value);
    let leading_zeros = digits.trailing_zeros() / 8;
    *slot.first_chunk_mut()? = ((digits | ZEROS) >> (8 * leading_zeros)).to_le_bytes();
    Some(8 - leading_zeros as usize)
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

    fn field(set: impl FnOnce(&mut Slot)) -> Option<String> {
        let mut slot = Slot::UNFIT;
        set(&mut slot);
        Some(String::from_utf8(slot.bytes()[..slot.len()?].to_vec()).unwrap())
    }

    #[test]
    fn integers_are_formatted_as_the_standard_library_does() {
        let check = |value: i64| {
            let expected = (0..10_i64.pow(16)).contains(&value).then(|| value.to_string());
            assert_eq!(field(|slot| slot.set_integer(value)), expected);
        };
        (-1..20_001).for_each(check);
        proptest::proptest!(crate::seeded(20_000), |(value in proptest::num::i64::ANY, shift in 0..64)| check(value >> shift));
    }

    #[test]
    fn short_text_is_quoted_where_it_must_be() {
        let texts = ("[a-zé ]{0,20}[;\"\r\n]?[a-z,]{0,20}", "[a;]{0,40}");
        proptest::proptest!(crate::seeded(5000), |((text, following) in texts)| {
            let expected = if text.contains([';', '\r', '\n']) { format!("\"{text}\"") } else { text.clone() };
            let fits = expected.len() < SIZE && !text.contains('"');
            let found = field(|slot| slot.set_text((text.clone() + &following).as_bytes(), text.len(), b';'));
            assert_eq!(found, fits.then_some(expected));
        });
    }
}
