//! One thread's memory of how groups are spelled, which spares it a lock and Unicode normalizing on every row.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::Cells;

pub(super) const UNKNOWN: u32 = u32::MAX;
const FREE: u32 = u32::MAX;

/// A spelling of up to 16 bytes, whole: its first and last bytes, and its length.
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
    /// The spellings of the batch in hand.
    wanted: Vec<Short>,
}

impl Default for GroupCache {
    fn default() -> Self {
        let seed = foldhash::quality::RandomState::default().hash_one(0);
        Self { slots: vec![FREE; 16], shorts: Vec::new(), seed, long: HashMap::default(), wanted: Vec::new() }
    }
}

impl GroupCache {
    /// Gives the group of each row whose spelling is short and known, and [`UNKNOWN`] for the others.
    ///
    /// The first try has short loops without branches, so that the processor can wait for many cache misses at once.
    pub(super) fn find_most(&mut self, cells: &impl Cells, column: usize, groups: &mut Vec<u32>) {
        const TOO_LONG: Short = Short { first: 0, last: 0, size: u32::MAX, group: UNKNOWN };
        let (mut wanted, mut spare) = (std::mem::take(&mut self.wanted), Vec::new());
        wanted.resize(cells.len(), TOO_LONG);
        cells.each_cell(
            column,
            #[inline(always)]
            |row, cell| wanted[row] = Short::new(cell.text(&mut spare), 0).unwrap_or(TOO_LONG),
        );
        groups.extend(wanted.iter().map(|short| self.slots[self.home(short)]));
        for (group, short) in groups.iter_mut().zip(&wanted) {
            let held = self.shorts.get(*group as usize).unwrap_or(&TOO_LONG);
            *group = std::hint::select_unpredictable(held.is_spelled_as(short), held.group, UNKNOWN);
        }
        for (group, short) in groups.iter_mut().zip(&wanted).filter(|(group, _)| **group == UNKNOWN) {
            *group = self.search(*short).unwrap_or(UNKNOWN);
        }
        self.wanted = wanted;
    }

    #[inline(always)]
    pub(super) fn find(&self, spelling: &[u8]) -> Option<u32> {
        let Some(short) = Short::new(spelling, 0) else { return self.long.get(spelling).copied() };
        self.search(short).ok()
    }

    pub(super) fn insert(&mut self, spelling: &[u8], group: u32) {
        let Some(short) = Short::new(spelling, group) else {
            self.long.insert(spelling.into(), group);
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

    /// The spelling's group, or else the free slot where it belongs.
    #[inline(always)]
    fn search(&self, wanted: Short) -> Result<u32, usize> {
        let mut index = self.home(&wanted);
        loop {
            let Some(held) = self.shorts.get(self.slots[index] as usize) else { return Err(index) };
            if held.is_spelled_as(&wanted) {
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
    fn is_spelled_as(&self, other: &Self) -> bool {
        (self.first == other.first) & (self.last == other.last) & (self.size == other.size)
    }

    #[inline(always)]
    fn new(spelling: &[u8], group: u32) -> Option<Self> {
        let (first, last) = if let (Some(first), Some(last)) = (spelling.first_chunk(), spelling.last_chunk()) {
            (u64::from_le_bytes(*first), u64::from_le_bytes(*last))
        } else if let (Some(first), Some(last)) = (spelling.first_chunk(), spelling.last_chunk()) {
            (u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into())
        } else {
            (spelling.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte)), 0)
        };
        (spelling.len() <= 16).then_some(Self { first, last, size: spelling.len() as u32, group })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_plain_map() {
        let (mut cache, mut plain) = (GroupCache::default(), HashMap::default());
        let mut rng = fastrand::Rng::with_seed(7);
        for group in 0..20_000 {
            let spelling: Vec<_> = (0..rng.usize(..20)).map(|_| u8::from(rng.u8(..8) == 0)).collect();
            assert_eq!(cache.find(&spelling), plain.get(&spelling).copied());
            plain.entry(spelling).or_insert_with_key(|spelling| {
                cache.insert(spelling, group);
                group
            });
        }
    }
}
