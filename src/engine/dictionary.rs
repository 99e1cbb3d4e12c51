//! Numbering the distinct keys, so that counting one is an increment in an array.

use std::hash::BuildHasher;

/// With this many distinct keys, scores hardly repeat, and keeping them is cheaper than looking them up.
const MAX_KEYS: usize = 1 << 18;
/// Slots for each key. In a table this empty the first probe nearly always hits, so the branch predicts well.
const SLOTS_PER_KEY: usize = 8;
/// From this many keys, the table is too large for a core's first cache.
const MIN_KEYS_TO_GUESS: usize = 1 << 11;
const FREE: u32 = u32::MAX;

/// A hash table with linear probing, from keys to their indexes.
pub(super) struct Dictionary {
    width: usize,
    /// `width` parts for each index.
    keys: Vec<i64>,
    len: usize,
    /// An index in each slot. The length is a power of two.
    slots: Vec<u32>,
    /// Random, so that no input can be made to collide.
    multiplier: u64,
}

impl Dictionary {
    pub(super) fn new(width: usize) -> Self {
        let multiplier = foldhash::quality::RandomState::default().hash_one(width) | 1;
        Self { width, keys: Vec::new(), len: 0, slots: vec![FREE; 256], multiplier }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_full(&self) -> bool {
        self.len >= MAX_KEYS
    }

    #[inline(always)]
    pub(super) fn key(&self, index: usize) -> &[i64] {
        &self.keys[index * self.width..][..self.width]
    }

    /// For keys laid end to end, the index of each that lies in its first slot. It gives none while the table is small.
    ///
    /// Each step is a loop without branches, so that the processor can wait for many cache misses at once.
    #[inline(always)]
    pub(super) fn guess(&self, keys: &[i64], width: usize, guesses: &mut Vec<u32>) {
        guesses.clear();
        if self.len < MIN_KEYS_TO_GUESS {
            return;
        }
        guesses.extend(keys.chunks_exact(width).map(|key| self.slots[self.home(key)]));
        for (guess, key) in guesses.iter_mut().zip(keys.chunks_exact(width)) {
            let held = &self.keys[(*guess as usize).min(self.len - 1) * width..][..width];
            let is_same = held.iter().zip(key).fold(true, |all, (held, part)| all & (held == part));
            *guess = std::hint::select_unpredictable(is_same, *guess, FREE);
        }
    }

    /// The key's index, which is a new one if the key is. `guess` is the key's own from [`guess`](Self::guess).
    #[inline(always)]
    pub(super) fn index_of(&mut self, key: &[i64], guess: Option<u32>) -> usize {
        match guess {
            Some(index) if index != FREE => index as usize,
            _ => self.search(key).unwrap_or_else(|slot| self.insert(key, slot)),
        }
    }

    #[inline(always)]
    fn home(&self, key: &[i64]) -> usize {
        let mix = |hash: u64, &part: &i64| {
            let product = u128::from(hash ^ part as u64) * u128::from(self.multiplier);
            product as u64 ^ (product >> 64) as u64
        };
        (key.iter().fold(0, mix).wrapping_mul(self.multiplier) >> 32) as usize & (self.slots.len() - 1)
    }

    /// The key's index, or else the free slot where it belongs.
    #[inline(always)]
    fn search(&self, key: &[i64]) -> Result<usize, usize> {
        let mut slot = self.home(key);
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
        // A large table is allowed to be fuller, since cache misses then cost more than a second probe.
        if self.slots.len() < (SLOTS_PER_KEY * self.len).min(MAX_KEYS).max(2 * self.len) {
            self.slots = vec![FREE; 2 * self.slots.len()];
            for index in 0..self.len {
                if let Err(slot) = self.search(self.key(index)) {
                    self.slots[slot] = index as u32;
                }
            }
        }
        self.len - 1
    }
}
