//! Numbering the distinct keys, so that counting one is an increment in an array.

use std::hash::BuildHasher;

/// With this many distinct keys, scores hardly repeat, and keeping them is cheaper than looking them up.
const MAX_KEYS: usize = 1 << 18;
/// Slots for each key. In a table this empty the first probe nearly always hits, so the branch predicts well.
const SLOTS_PER_KEY: usize = 8;
const FREE: u32 = u32::MAX;

/// A hash table with linear probing, from keys to their indexes. The first indexes may be set apart for a grid.
pub(super) struct Dictionary {
    width: usize,
    /// `width` parts for each index.
    keys: Vec<i64>,
    len: usize,
    /// How many of the first keys are not in the table.
    unhashed: usize,
    /// An index in each slot. The length is a power of two.
    slots: Vec<u32>,
    /// Random, so that no input can be made to collide.
    multiplier: u64,
}

impl Dictionary {
    /// The `unhashed` keys, laid end to end, get the first indexes. They must never be looked up.
    pub(super) fn new(width: usize, unhashed: Vec<i64>) -> Self {
        let multiplier = foldhash::quality::RandomState::default().hash_one(width) | 1;
        let len = unhashed.len() / width;
        Self { width, keys: unhashed, len, unhashed: len, slots: vec![FREE; 256], multiplier }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn is_full(&self) -> bool {
        self.len - self.unhashed >= MAX_KEYS
    }

    #[inline(always)]
    pub(super) fn key(&self, index: usize) -> &[i64] {
        &self.keys[index * self.width..][..self.width]
    }

    /// The key's index, which is a new one if the key is.
    #[inline(always)]
    pub(super) fn index_of(&mut self, key: &[i64]) -> usize {
        self.search(key).unwrap_or_else(|slot| self.insert(key, slot))
    }

    /// The key's index, or else the free slot where it belongs.
    #[inline(always)]
    fn search(&self, key: &[i64]) -> Result<usize, usize> {
        let mix = |hash: u64, &part: &i64| {
            let product = u128::from(hash ^ part as u64) * u128::from(self.multiplier);
            product as u64 ^ (product >> 64) as u64
        };
        let mut slot = (key.iter().fold(0, mix).wrapping_mul(self.multiplier) >> 32) as usize;
        loop {
            slot &= self.slots.len() - 1;
            let index = self.slots[slot];
            if index == FREE {
                return Err(slot);
            }
            if self.keys[index as usize * key.len()..][..key.len()].iter().zip(key).all(|(held, part)| held == part) {
                return Ok(index as usize);
            }
            slot += 1;
        }
    }

    #[cold]
    fn insert(&mut self, key: &[i64], slot: usize) -> usize {
        self.slots[slot] = self.len as u32;
        self.keys.extend_from_slice(key);
        self.len += 1;
        let hashed = self.len - self.unhashed;
        // A large table is allowed to be fuller, since cache misses then cost more than a second probe.
        if self.slots.len() < (SLOTS_PER_KEY * hashed).min(MAX_KEYS).max(2 * hashed) {
            self.slots = vec![FREE; 2 * self.slots.len()];
            for index in self.unhashed..self.len {
                if let Err(slot) = self.search(self.key(index)) {
                    self.slots[slot] = index as u32;
                }
            }
        }
        self.len - 1
    }
}
