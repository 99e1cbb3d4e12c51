//! Numbering distinct texts, such as IDs, in little more memory than their bytes.

use std::hash::BuildHasher;

use hashbrown::HashTable;

use crate::error::{Code, Error, Result};

#[derive(Debug, Default)]
pub(crate) struct Interner {
    /// All the texts, end to end.
    bytes: Vec<u8>,
    ends: Vec<u32>,
    indexes: HashTable<u32>,
    hasher: foldhash::fast::RandomState,
}

impl Interner {
    pub(crate) fn with_capacity(texts: usize) -> Self {
        Self { indexes: HashTable::with_capacity(texts), ..Self::default() }
    }

    #[inline]
    pub(crate) fn get(&self, text: &[u8]) -> Option<usize> {
        let is_text = |&index: &u32| text_at(&self.bytes, &self.ends, index) == text;
        self.indexes.find(self.hasher.hash_one(text), is_text).map(|&index| index as usize)
    }

    #[inline]
    pub(crate) fn text(&self, number: usize) -> &[u8] {
        text_at(&self.bytes, &self.ends, number as u32)
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The texts, in order of their numbers.
    pub(crate) fn texts(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.ends.len() as u32).map(|index| text_at(&self.bytes, &self.ends, index))
    }

    /// The text's number, from 0 in order of first appearance.
    #[inline]
    pub(crate) fn intern(&mut self, text: &[u8]) -> Result<usize> {
        if let Some(index) = self.get(text) {
            return Ok(index);
        }
        if self.indexes.len() == self.indexes.capacity() {
            self.grow();
        }

        let end = u32::try_from(self.bytes.len() + text.len()).map_err(|_| {
            Error::new(Code::PastLimit, "the IDs or group names that must be held in memory take more than 4 GiB")
                .with_remedy("remove repeated rows beforehand, or work on a part of the cohort at a time")
        })?;
        self.bytes.extend_from_slice(text);
        self.ends.push(end);
        let hash_at = |&index: &u32| self.hasher.hash_one(text_at(&self.bytes, &self.ends, index));
        self.indexes.insert_unique(self.hasher.hash_one(text), self.ends.len() as u32 - 1, hash_at);
        Ok(self.ends.len() - 1)
    }

    /// The table would grow by itself, but would visit the texts in random order, with a cache miss for each.
    #[cold]
    fn grow(&mut self) {
        let hash_at = |&index: &u32| self.hasher.hash_one(text_at(&self.bytes, &self.ends, index));
        self.indexes = HashTable::with_capacity(2 * self.ends.len().max(4));
        for index in 0..self.ends.len() as u32 {
            self.indexes.insert_unique(hash_at(&index), index, hash_at);
        }
    }
}

fn text_at<'a>(bytes: &'a [u8], ends: &[u32], index: u32) -> &'a [u8] {
    let start = index.checked_sub(1).map_or(0, |previous| ends[previous as usize]);
    &bytes[start as usize..ends[index as usize] as usize]
}
