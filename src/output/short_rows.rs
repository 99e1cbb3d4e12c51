//! The quick way to spell CSV rows from cells, for rows whose fields are all short and need no quotes.
//!
//! Every copy here has a fixed size, and the next overwrites its surplus. That is one instruction,
//! where a copy of the true size is a call with branches that can't be predicted.

use std::sync::LazyLock;

use super::{Dialect, Field};
use crate::error::Result;
use crate::input::{Batch, FullColumn};
use crate::rows::{Cell, Cells};

/// The room for one field and its delimiter, or for a row's ending.
const SLOT: usize = 32;
/// Rows are put together in this much memory, which stays in the cache.
const STAGE: usize = 16 << 10;

/// What follows a row's input fields.
pub(super) struct PaddedEnding {
    bytes: [u8; SLOT],
    len: usize,
}

impl PaddedEnding {
    /// `None` if it is too long.
    pub(super) fn new(ending: &[u8]) -> Option<Self> {
        let mut bytes = [0; SLOT];
        bytes.get_mut(..ending.len())?.copy_from_slice(ending);
        Some(Self { bytes, len: ending.len() })
    }

    #[inline(always)]
    pub(super) fn push(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.bytes);
        out.truncate(out.len() - SLOT + self.len);
    }
}

pub(super) struct ShortRows<'a> {
    batch: &'a Batch<'a>,
    dialect: &'a Dialect,
    columns: Vec<(usize, Option<FullColumn<'a>>)>,
}

impl<'a> ShortRows<'a> {
    /// The dialect's working encoding must be UTF-8, and no cell a formula to escape.
    pub(super) fn new(batch: &'a Batch<'a>, fields: &[Field], dialect: &'a Dialect) -> Self {
        let columns =
            fields.iter().filter_map(|field| field.input()).map(|column| (column, batch.full_column(column))).collect();
        Self { batch, dialect, columns }
    }

    /// Appends a row for each of `endings`. `push_any` appends one that isn't short.
    pub(super) fn push_all<'e>(
        &self,
        endings: impl Iterator<Item = &'e PaddedEnding>,
        out: &mut Vec<u8>,
        mut push_any: impl FnMut(usize, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let mut stage = vec![0; STAGE + (self.columns.len() + 2) * SLOT];
        let (mut end, mut spare, mut spelled) = (0, Vec::new(), Vec::new());
        for (row, ending) in endings.enumerate() {
            let length = self.spell(row, ending, &mut stage[end..], &mut spare, &mut spelled);
            end += length.unwrap_or(0);
            if length.is_none() || end >= STAGE {
                if out.capacity() - out.len() < end && out.len() >= STAGE {
                    // A row group's worth is megabytes, too much to double and copy.
                    out.reserve_exact((out.len() + end) / row.max(1) * (self.batch.len() - row) / 8 * 9);
                }
                out.extend_from_slice(&stage[..std::mem::take(&mut end)]);
            }
            if length.is_none() {
                push_any(row, out)?;
            }
        }
        out.extend_from_slice(&stage[..end]);
        Ok(())
    }

    /// Returns the row's length, if it is short.
    #[inline(always)]
    fn spell(
        &self,
        row: usize,
        ending: &PaddedEnding,
        room: &mut [u8],
        spare: &mut Vec<u8>,
        spelled: &mut Vec<u8>,
    ) -> Option<usize> {
        let mut end = 0;
        for &(column, values) in &self.columns {
            let slot = room[end..].first_chunk_mut()?;
            let length = match values {
                Some(FullColumn::Integers(values)) => spell_integer(values[row], slot)?,
                #[cfg(feature = "polars")]
                Some(FullColumn::Texts(texts)) => self.spell_text(texts.value(row).as_bytes(), slot)?,
                None => self.spell_any(self.batch.cell(row, column, spare), spelled, slot)?,
            };
            *slot.get_mut(length)? = self.dialect.delimiter;
            end += length + 1;
        }
        // The ending brings its own delimiter.
        end -= 1;
        *room[end..].first_chunk_mut()? = ending.bytes;
        end += ending.len;
        let line_end = self.dialect.line_end;
        *room[end..].first_chunk_mut()? = [line_end[0], b'\n'];
        Some(end + line_end.len())
    }

    #[inline(never)]
    fn spell_any(&self, cell: Cell<'_>, spelled: &mut Vec<u8>, slot: &mut [u8; SLOT]) -> Option<usize> {
        match cell {
            Cell::Integer(value) => spell_integer(value, slot),
            _ => self.spell_text(cell.text(spelled), slot),
        }
    }

    #[inline(always)]
    fn spell_text(&self, text: &[u8], slot: &mut [u8; SLOT]) -> Option<usize> {
        match text.len() {
            8..=16 => self.copy_ends::<8>(text, slot),
            4..8 => self.copy_ends::<4>(text, slot),
            0..4 => text
                .iter()
                .zip(slot)
                .all(|(&byte, copy)| {
                    *copy = byte;
                    !self.dialect.is_special(byte)
                })
                .then_some(text.len()),
            _ => self.copy_ends::<16>(text, slot),
        }
    }

    /// Tests and copies the two ends of a text, which overlap.
    #[inline(always)]
    fn copy_ends<const N: usize>(&self, text: &[u8], slot: &mut [u8; SLOT]) -> Option<usize> {
        let (first, last) = (*text.first_chunk::<N>()?, *text.last_chunk::<N>()?);
        *slot.first_chunk_mut()? = first;
        *slot.get_mut(..text.len())?.last_chunk_mut()? = last;
        let mut suspects = 0;
        for end in [first, last] {
            for part in end.chunks(8) {
                let mut word = [b'0'; 8];
                word[..part.len()].copy_from_slice(part);
                suspects |= self.may_need_quotes(u64::from_le_bytes(word));
            }
        }
        (suspects == 0).then_some(text.len())
    }

    /// Not 0 if one of eight bytes is the delimiter, a quote, or a control character up to CR.
    #[inline(always)]
    fn may_need_quotes(&self, word: u64) -> u64 {
        const EACH: u64 = u64::from_le_bytes([1; 8]);
        let less_than = |word: u64, bound: u8| word.wrapping_sub(EACH * u64::from(bound));
        let equal_to = |byte: u8| less_than(word ^ (EACH * u64::from(byte)), 1);
        (equal_to(self.dialect.delimiter) | equal_to(b'"') | less_than(word, b'\r' + 1)) & !word & (EACH * 0x80)
    }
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

/// Spells a number from 0 to below 10^16, and returns its length.
#[inline(always)]
fn spell_integer(value: i64, slot: &mut [u8; SLOT]) -> Option<usize> {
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

/// A byte for each digit, the first lowest. It halves the number three times, dividing all the parts at once.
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
    fn integers_are_spelled_as_the_standard_library_does() {
        let mut rng = fastrand::Rng::with_seed(8);
        for value in (-1..20_001).chain((0..50_000).map(|_| rng.i64(..) >> rng.u32(..64))) {
            let mut slot = [0; SLOT];
            let spelled = spell_integer(value, &mut slot).map(|length| &slot[..length]);
            assert_eq!(spelled, (0..10_i64.pow(16)).contains(&value).then_some(value.to_string().as_bytes()));
        }
    }
}
