//! One thread's map from a cell's raw text to a number, which saves normalizing, locking or comparing it on every row.

use foldhash::HashMap;

use super::Cells;

pub(super) const UNKNOWN: u32 = u32::MAX;
const MAX_SHORT: usize = 16;
/// [`TextCache::map_column`] remembers up to this many texts, of up to this many bytes each.
const MAX_REMEMBERED: usize = 1 << 14;
const MAX_REMEMBERED_BYTES: usize = 256;

/// Most texts that repeat are short names or codes, which are compared as integers, with no pointer to follow.
#[derive(Default)]
pub(super) struct TextCache {
    short: HashMap<(u64, u64, u32), u32>,
    long: HashMap<Box<[u8]>, u32>,
}

impl TextCache {
    /// Gives the number of each row whose text is short and known, and [`UNKNOWN`] for the others.
    pub(super) fn find_short(&mut self, cells: &impl Cells, column: usize, numbers: &mut Vec<u32>) {
        let (mut scratch, of_empty) = (Vec::new(), self.find(b"").unwrap_or(UNKNOWN));
        numbers.resize(cells.len(), UNKNOWN);
        let numbers = &mut numbers[..];
        cells.each_cell(
            column,
            #[inline(always)]
            |row, cell| {
                numbers[row] = match cell.text(&mut scratch) {
                    // A column of decisions is nearly all empty.
                    [] => of_empty,
                    text => self.short.get(&short_key(text)).copied().unwrap_or(UNKNOWN),
                }
            },
        );
    }

    /// Gives each row the number that `learn` gives its text.
    pub(super) fn map_column(
        &mut self,
        cells: &impl Cells,
        column: usize,
        numbers: &mut Vec<u32>,
        mut learn: impl FnMut(&[u8]) -> u32,
    ) {
        let (mut decoded, mut formatted) = (Vec::new(), Vec::new());
        self.find_short(cells, column, numbers);
        for (row, number) in numbers.iter_mut().enumerate().filter(|(_, number)| **number == UNKNOWN) {
            let text = cells.cell(row, column, &mut decoded).text(&mut formatted);
            *number = self.find(text).unwrap_or_else(|| {
                let number = learn(text);
                if self.short.len() + self.long.len() < MAX_REMEMBERED && text.len() <= MAX_REMEMBERED_BYTES {
                    self.insert(text, number);
                }
                number
            });
        }
    }

    #[inline(always)]
    pub(super) fn find(&self, text: &[u8]) -> Option<u32> {
        if text.len() > MAX_SHORT { self.long.get(text) } else { self.short.get(&short_key(text)) }.copied()
    }

    pub(super) fn insert(&mut self, text: &[u8], number: u32) {
        if text.len() > MAX_SHORT {
            self.long.insert(text.into(), number);
        } else {
            self.short.insert(short_key(text), number);
        }
    }
}

/// `a == b`, without a call for short texts.
#[inline(always)]
pub(crate) fn is_same(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && if a.len() > MAX_SHORT { a == b } else { short_key(a) == short_key(b) }
}

/// A text's first and last bytes, and its length. That is the whole of a text of up to `MAX_SHORT` bytes.
#[inline(always)]
fn short_key(text: &[u8]) -> (u64, u64, u32) {
    #[inline(always)]
    fn ends<const N: usize>(text: &[u8]) -> [u64; 2] {
        [0, text.len() - N].map(|start| {
            let mut word = [0; 8];
            word[..N].copy_from_slice(&text[start..start + N]);
            u64::from_le_bytes(word)
        })
    }
    let [first, last] = match text.len() {
        8.. => ends::<8>(text),
        4.. => ends::<4>(text),
        2.. => ends::<2>(text),
        1 => ends::<1>(text),
        0 => [0; 2],
    };
    (first, last, text.len().min(MAX_SHORT + 1) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_plain_map() {
        let text = proptest::collection::vec(proptest::bool::weighted(0.125), 0..20);
        proptest::proptest!(crate::seeded(10), |(texts in proptest::collection::vec(text, 0..3000))| {
            let (mut cache, mut plain) = (TextCache::default(), HashMap::default());
            for (number, bits) in (0..).zip(texts) {
                let text: Vec<_> = bits.into_iter().map(u8::from).collect();
                assert_eq!(cache.find(&text), plain.get(&text).copied());
                plain.entry(text).or_insert_with_key(|text| {
                    cache.insert(text, number);
                    number
                });
            }
        });
    }
}
