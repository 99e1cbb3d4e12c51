//! One thread's map from a cell's raw text to a number, which saves normalizing, locking or comparing it on every row.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::Cells;

pub(super) const UNKNOWN: u32 = u32::MAX;
const FREE: u32 = u32::MAX;
const MAX_SHORT: usize = 16;
/// [`TextCache::map_column`] remembers up to this many texts, of up to this many bytes each.
const MAX_REMEMBERED: usize = 1 << 14;
const MAX_REMEMBERED_BYTES: usize = 256;

/// A text's first and last bytes, and its length. That is the whole of one of up to `MAX_SHORT` bytes, and only those
/// are held.
#[derive(Clone, Copy)]
struct Short {
    first: u64,
    last: u64,
    size: u32,
    number: u32,
}

/// Most texts that repeat are short names or codes, which can be compared in two steps and no pointer followed.
pub(super) struct TextCache {
    /// Open addressing, with an index into `shorts` in each slot. The length is a power of two, and most slots are free.
    slots: Vec<u32>,
    shorts: Vec<Short>,
    seed: u64,
    long: HashMap<Box<[u8]>, u32>,
    /// The texts of the batch in hand.
    wanted: Vec<Short>,
}

impl Default for TextCache {
    fn default() -> Self {
        let seed = foldhash::quality::RandomState::default().hash_one(0);
        Self { slots: vec![FREE; 16], shorts: Vec::new(), seed, long: HashMap::default(), wanted: Vec::new() }
    }
}

impl TextCache {
    /// Gives the number of each row whose text is short and known, and [`UNKNOWN`] for the others.
    ///
    /// The first try has short loops without branches, so that the processor can wait for many cache misses at once.
    pub(super) fn find_short(&mut self, cells: &impl Cells, column: usize, numbers: &mut Vec<u32>) {
        const NONE: Short = Short { first: 0, last: 0, size: u32::MAX, number: UNKNOWN };
        let (mut wanted, mut scratch) = (std::mem::take(&mut self.wanted), Vec::new());
        wanted.resize(cells.len(), NONE);
        cells.each_cell(
            column,
            #[inline(always)]
            |row, cell| wanted[row] = Short::new(cell.text(&mut scratch), 0),
        );
        numbers.clear();
        numbers.extend(wanted.iter().map(|short| self.slots[self.home(short)]));
        let shorts = &self.shorts[..];
        for (number, short) in numbers.iter_mut().zip(&wanted) {
            let held = shorts.get(*number as usize).unwrap_or(&NONE);
            *number = std::hint::select_unpredictable(held.has_text_of(short), held.number, UNKNOWN);
        }
        for (number, short) in numbers.iter_mut().zip(&wanted).filter(|(number, _)| **number == UNKNOWN) {
            *number = self.search(*short).unwrap_or(UNKNOWN);
        }
        self.wanted = wanted;
    }

    /// Gives each row the number that `learn` gives its text.
    pub(super) fn map_column(
        &mut self,
        cells: &impl Cells,
        column: usize,
        numbers: &mut Vec<u32>,
        learn: impl Fn(&[u8]) -> u32,
    ) {
        let (mut decoded, mut formatted) = (Vec::new(), Vec::new());
        self.find_short(cells, column, numbers);
        for (row, number) in numbers.iter_mut().enumerate().filter(|(_, number)| **number == UNKNOWN) {
            let text = cells.cell(row, column, &mut decoded).text(&mut formatted);
            *number = self.find(text).unwrap_or_else(|| {
                let number = learn(text);
                if self.len() < MAX_REMEMBERED && text.len() <= MAX_REMEMBERED_BYTES {
                    self.insert(text, number);
                }
                number
            });
        }
    }

    pub(super) fn len(&self) -> usize {
        self.shorts.len() + self.long.len()
    }

    #[inline(always)]
    pub(super) fn find(&self, text: &[u8]) -> Option<u32> {
        if text.len() > MAX_SHORT { self.long.get(text).copied() } else { self.search(Short::new(text, 0)).ok() }
    }

    pub(super) fn insert(&mut self, text: &[u8], number: u32) {
        if text.len() > MAX_SHORT {
            self.long.insert(text.into(), number);
            return;
        }
        self.shorts.push(Short::new(text, number));
        let mut first_new = self.shorts.len() - 1;
        // A large table is allowed to be fuller, to save memory.
        if (8 * self.shorts.len()).min(1 << 17).max(2 * self.shorts.len()) > self.slots.len() {
            (self.slots, first_new) = (vec![FREE; 2 * self.slots.len()], 0);
        }
        for index in first_new..self.shorts.len() {
            if let Err(slot) = self.search(self.shorts[index]) {
                self.slots[slot] = index as u32;
            }
        }
    }

    /// The text's number, or else the free slot where it belongs.
    #[inline(always)]
    fn search(&self, wanted: Short) -> Result<u32, usize> {
        let mut index = self.home(&wanted);
        loop {
            let Some(held) = self.shorts.get(self.slots[index] as usize) else { return Err(index) };
            if held.has_text_of(&wanted) {
                return Ok(held.number);
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    #[inline(always)]
    fn home(&self, short: &Short) -> usize {
        let product = u128::from(short.first ^ self.seed) * u128::from(short.last ^ self.seed.rotate_left(32));
        (((product >> 64) as u64 ^ product as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize
            & (self.slots.len() - 1)
    }
}

impl Short {
    #[inline(always)]
    fn has_text_of(&self, other: &Self) -> bool {
        (self.first == other.first) & (self.last == other.last) & (self.size == other.size)
    }

    #[inline(always)]
    fn new(text: &[u8], number: u32) -> Self {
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
        Self { first, last, size: text.len().min(MAX_SHORT + 1) as u32, number }
    }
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
