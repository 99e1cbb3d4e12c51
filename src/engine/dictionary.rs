//! Numbering the distinct keys, so that counting one is an increment in an array.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// With this many distinct keys, scores hardly repeat, and keeping them is cheaper than looking them up.
const MAX_KEYS: usize = 1 << 18;

/// Gives each key an index. The first indexes are those of a grid's points.
#[derive(Default)]
pub(super) struct Dictionary {
    width: usize,
    /// `width` integers for each index.
    keys: Vec<i64>,
    /// The indexes of the keys that are off the grid.
    indexes: HashTable<u32>,
    hasher: RandomState,
}

impl Dictionary {
    /// The `grid_keys`, laid end to end, get the first indexes. They must never be looked up.
    pub(super) fn new(width: usize, grid_keys: Vec<i64>) -> Self {
        Self { width, keys: grid_keys, indexes: HashTable::new(), hasher: RandomState::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len() / self.width
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn is_full(&self) -> bool {
        self.indexes.len() >= MAX_KEYS
    }

    #[inline(always)]
    pub(super) fn key(&self, index: usize) -> &[i64] {
        &self.keys[index * self.width..][..self.width]
    }

    /// The key's index, which is a new one if the key is.
    #[inline(always)]
    pub(super) fn index_of(&mut self, key: &[i64]) -> usize {
        let hash = |key: &[i64]| {
            let mut hasher = self.hasher.build_hasher();
            key.iter().for_each(|&value| hasher.write_i64(value));
            hasher.finish()
        };
        if let Some(&index) = self.indexes.find(hash(key), |&index| self.key(index as usize).iter().eq(key)) {
            return index as usize;
        }
        let index = self.len();
        let rehash = |&index: &u32| hash(&self.keys[index as usize * self.width..][..self.width]);
        self.indexes.insert_unique(hash(key), index as u32, rehash);
        self.keys.extend_from_slice(key);
        index
    }
}
