//! One thread's map from a group's raw text to its number, which saves a lock and Unicode normalizing on every row.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::Cells;

pub(super) const UNKNOWN: u32 = u32::MAX;
const FREE: u32 = u32::MAX;

/// A text of up to 16 bytes, whole: its first and last bytes, and its length.
#[derive(Clone, Copy)]
struct Short {
    first: u64,
    last: u64,
    size: u32,
    group: u32,
}

/// Most groups have a short name or code, which can be compared in two steps and no pointer followed.
pub(super) struct GroupCache {
    /// Open addressing, with an index into `shorts` in each slot. The length is a power of two, and most slots are free.
    slots: Vec<u32>,
    shorts: Vec<Short>,
    seed: u64,
    long: HashMap<Box<[u8]>, u32>,
    /// The texts of the batch in hand.
    wanted: Vec<Short>,
}

impl Default for GroupCache {
    fn default() -> Self {
        let seed = foldhash::quality::RandomState::default().hash_one(0);
        Self { slots: vec![FREE; 16], shorts: Vec::new(), seed, long: HashMap::default(), wanted: Vec::new() }
    }
}

impl GroupCache {
    /// Gives the group of each row whose text is short and known, and [`UNKNOWN`] for the others.
    ///
    /// The first try has short loops without branches, so that the processor can wait for many cache misses at once.
    pub(super) fn find_short(&mut self, cells: &impl Cells, column: usize, groups: &mut Vec<u32>) {
        const TOO_LONG: Short = Short { first: 0, last: 0, size: u32::MAX, group: UNKNOWN };
        let (mut wanted, mut scratch) = (std::mem::take(&mut self.wanted), Vec::new());
        wanted.resize(cells.len(), TOO_LONG);
        cells.each_cell(
            column,
            #[inline(always)]
            |row, cell| wanted[row] = Short::new(cell.text(&mut scratch), 0).unwrap_or(TOO_LONG),
        );
        groups.extend(wanted.iter().map(|short| self.slots[self.home(short)]));
        for (group, short) in groups.iter_mut().zip(&wanted) {
            let held = self.shorts.get(*group as usize).unwrap_or(&TOO_LONG);
            *group = std::hint::select_unpredictable(held.has_text_of(short), held.group, UNKNOWN);
        }
        for (group, short) in groups.iter_mut().zip(&wanted).filter(|(group, _)| **group == UNKNOWN) {
            *group = self.search(*short).unwrap_or(UNKNOWN);
        }
        self.wanted = wanted;
    }

    #[inline(always)]
    pub(super) fn find(&self, text: &[u8]) -> Option<u32> {
        let Some(short) = Short::new(text, 0) else { return self.long.get(text).copied() };
        self.search(short).ok()
    }

    pub(super) fn insert(&mut self, text: &[u8], group: u32) {
        let Some(short) = Short::new(text, group) else {
            self.long.insert(text.into(), group);
            return;
        };
        self.shorts.push(short);
        let mut first_new = self.shorts.len() - 1;
        if 8 * self.shorts.len() > self.slots.len() {
            (self.slots, first_new) = (vec![FREE; 2 * self.slots.len()], 0);
        }
        for index in first_new..self.shorts.len() {
            if let Err(slot) = self.search(self.shorts[index]) {
                self.slots[slot] = index as u32;
            }
        }
    }

    /// The text's group, or else the free slot where it belongs.
    #[inline(always)]
    fn search(&self, wanted: Short) -> Result<u32, usize> {
        let mut index = self.home(&wanted);
        loop {
            let Some(held) = self.shorts.get(self.slots[index] as usize) else { return Err(index) };
            if held.has_text_of(&wanted) {
                return Ok(held.group);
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
    fn new(text: &[u8], group: u32) -> Option<Self> {
        let (first, last) = if let (Some(first), Some(last)) = (text.first_chunk(), text.last_chunk()) {
            (u64::from_le_bytes(*first), u64::from_le_bytes(*last))
        } else if let (Some(first), Some(last)) = (text.first_chunk(), text.last_chunk()) {
            (u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into())
        } else {
            (text.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte)), 0)
        };
        (text.len() <= 16).then_some(Self { first, last, size: text.len() as u32, group })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_plain_map() {
        let text = proptest::collection::vec(proptest::bool::weighted(0.125), 0..20);
        proptest::proptest!(crate::seeded(10), |(texts in proptest::collection::vec(text, 0..3000))| {
            let (mut cache, mut plain) = (GroupCache::default(), HashMap::default());
            for (group, bits) in (0..).zip(texts) {
                let text: Vec<_> = bits.into_iter().map(u8::from).collect();
                assert_eq!(cache.find(&text), plain.get(&text).copied());
                plain.entry(text).or_insert_with_key(|text| {
                    cache.insert(text, group);
                    group
                });
            }
        });
    }
}
