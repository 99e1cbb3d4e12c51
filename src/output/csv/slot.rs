//! A short field of CSV, formatted into a fixed size.
//!
//! A slot is copied whole, and the next overwrites its surplus. That is a few instructions, where a copy of the
//! true size is a call with branches that can't be predicted.

use std::sync::LazyLock;

const SIZE: usize = 32;

/// The last byte is the field's length.
#[derive(Clone, Copy)]
pub(super) struct Slot([u8; SIZE]);

impl Slot {
    pub(super) const SIZE: usize = SIZE;
    pub(super) const EMPTY: Self = Self([0; SIZE]);
    /// Stands for a field that is long, or needs quotes or other care.
    pub(super) const UNFIT: Self = Self([u8::MAX; SIZE]);

    /// For a field that is quoted and encoded already.
    pub(super) fn of_field(field: &[u8]) -> Self {
        let mut slot = Self::EMPTY;
        slot.set(|bytes| bytes.get_mut(..field.len()).map(|own| own.copy_from_slice(field)).map(|()| field.len()));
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

    /// Takes no branch.
    #[inline(always)]
    pub(super) fn clear_if(&mut self, condition: bool) {
        self.0[SIZE - 1] *= u8::from(!condition);
    }

    /// It fits only if it surely needs no quotes.
    #[inline(always)]
    pub(super) fn set_text(&mut self, text: &[u8], delimiter: u8) {
        self.set(
            #[inline(always)]
            |bytes| {
                let copied = match text.len() {
                    8..=16 => copy_ends::<8>(text, delimiter, bytes),
                    4..8 => copy_ends::<4>(text, delimiter, bytes),
                    2..4 => copy_ends::<2>(text, delimiter, bytes),
                    1 => copy_ends::<1>(text, delimiter, bytes),
                    0 => Some(()),
                    _ => copy_ends::<16>(text, delimiter, bytes),
                };
                copied.map(|()| text.len())
            },
        );
    }
}

/// Copies a text of `N` to `2 * N` bytes as its two ends, which overlap. `None` if it is longer, or may need quotes.
#[inline(always)]
fn copy_ends<const N: usize>(text: &[u8], delimiter: u8, slot: &mut [u8; SIZE]) -> Option<()> {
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
fn format_integer(value: i64, slot: &mut [u8; SIZE]) -> Option<usize> {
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
    fn short_text_is_taken_only_if_it_needs_no_quotes() {
        proptest::proptest!(crate::seeded(5000), |(text in "[a-zé ]{0,20}[;\"\r\n]?[a-z,]{0,20}")| {
            let is_plain = text.len() < SIZE && !text.contains([';', '"', '\r', '\n']);
            assert_eq!(field(|slot| slot.set_text(text.as_bytes(), b';')), is_plain.then_some(text));
        });
    }
}
