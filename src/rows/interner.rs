//! Numbering distinct texts, such as IDs, in little more memory than their bytes.

use std::hash::BuildHasher;

use super::is_same;
use crate::error::{Code, Error, Result};
use crate::native::{prefetch, reserve_in_huge_pages, zeros_in_huge_pages};

/// How many lookups wait for memory together. What they fetch stays in a core's first cache.
const FETCHED_TOGETHER: usize = 128;

#[derive(Debug)]
pub(crate) struct Interner {
    /// All the texts, end to end.
    bytes: Vec<u8>,
    ends: Vec<u32>,
    /// A hash table with linear probing, whose length is a power of two. A free slot is 0. Any other has a text's number
    /// plus one in the bits of the [`mask`](Self::mask), and a part of its hash in the rest.
    slots: Vec<u32>,
    hasher: foldhash::quality::RandomState,
}

impl Default for Interner {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl Interner {
    pub(crate) fn with_capacity(texts: usize) -> Self {
        let slots = zeros_in_huge_pages(slots_for(texts).next_power_of_two());
        Self { bytes: Vec::new(), ends: Vec::new(), slots, hasher: Default::default() }
    }

    /// Makes room for so many `texts`, of so many `bytes` in all.
    pub(crate) fn reserve(&mut self, texts: usize, bytes: usize) {
        reserve_in_huge_pages(&mut self.ends, texts);
        reserve_in_huge_pages(&mut self.bytes, bytes);
    }

    #[inline(always)]
    pub(crate) fn get(&self, text: &[u8]) -> Option<usize> {
        self.find(self.hash(text), text).ok()
    }

    #[inline(always)]
    pub(crate) fn text(&self, number: usize) -> &[u8] {
        &self.bytes[self.start(number)..self.ends[number] as usize]
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The texts, in order of their numbers.
    pub(crate) fn texts(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.len()).map(|number| self.text(number))
    }

    /// The text's number, from 0 in order of first appearance.
    #[inline]
    pub(crate) fn intern(&mut self, text: &[u8]) -> Result<usize> {
        let hash = self.hash(text);
        let free = match self.find(hash, text) {
            Ok(number) => return Ok(number),
            Err(free) => free,
        };
        let end = u32::try_from(self.bytes.len() + text.len()).map_err(|_| {
            Error::new(Code::PastLimit, "the IDs or group names that must be held in memory take more than 4 GiB")
                .with_remedy("remove repeated rows beforehand, or work on a part of the cohort at a time")
        })?;
        let number = self.len();
        self.bytes.extend_from_slice(text);
        self.ends.push(end);
        self.fill(free, hash, number);
        if slots_for(self.len()) > self.slots.len() {
            self.grow();
        }
        Ok(number)
    }

    #[inline(always)]
    pub(crate) fn hash(&self, text: &[u8]) -> u64 {
        self.hasher.hash_one(text)
    }

    /// Speeds up a run of lookups. Call it before each, with the `hashes` of all the texts and the `position` of this one.
    ///
    /// A lookup in a large table misses the cache three times, each after the other. Here many wait at once.
    #[inline(always)]
    pub(crate) fn look_ahead(&self, hashes: &[u64], position: usize) {
        if position.is_multiple_of(FETCHED_TOGETHER) {
            self.fetch(&hashes[position..hashes.len().min(position + FETCHED_TOGETHER)]);
        }
    }

    fn fetch(&self, hashes: &[u64]) {
        self.fetch_slots(hashes);
        let mut likely = Vec::with_capacity(hashes.len());
        for number in hashes.iter().filter_map(|&hash| self.search(hash, |_| true).ok()) {
            prefetch(&self.ends[number]);
            likely.push(number);
        }
        // These are true reads, since a processor may drop prefetches that come so many at once.
        let read_ends = |text: &[u8]| text.first().zip(text.last()).map_or(0, |(first, last)| first ^ last);
        std::hint::black_box(likely.into_iter().fold(0, |all, number| all ^ read_ends(self.text(number))));
    }

    fn fetch_slots(&self, hashes: &[u64]) {
        hashes.iter().for_each(|&hash| prefetch(&self.slots[self.home(hash)]));
    }

    #[inline(always)]
    fn find(&self, hash: u64, text: &[u8]) -> Result<usize, usize> {
        self.search(
            hash,
            #[inline(always)]
            |number| is_same(self.text(number), text),
        )
    }

    /// The number of the first text that may have this hash and `is_wanted`, or else the free slot where the search ends.
    #[inline(always)]
    fn search(&self, hash: u64, is_wanted: impl Fn(usize) -> bool) -> Result<usize, usize> {
        let (mask, mut place) = (self.mask(), self.home(hash));
        loop {
            let slot = self.slots[place];
            let Some(number) = (slot & mask).checked_sub(1) else { return Err(place) };
            if (slot ^ hash as u32) & !mask == 0 && is_wanted(number as usize) {
                return Ok(number as usize);
            }
            place = (place + 1) & mask as usize;
        }
    }

    #[inline(always)]
    fn fill(&mut self, place: usize, hash: u64, number: usize) {
        self.slots[place] = (hash as u32 & !self.mask()) | (number as u32 + 1);
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = zeros_in_huge_pages(2 * self.slots.len());
        for first in (0..self.len()).step_by(FETCHED_TOGETHER) {
            let numbers = first..self.len().min(first + FETCHED_TOGETHER);
            let hashes = Vec::from_iter(numbers.clone().map(|number| self.hash(self.text(number))));
            self.fetch_slots(&hashes);
            for (number, hash) in numbers.zip(hashes) {
                if let Err(free) = self.search(hash, |_| false) {
                    self.fill(free, hash, number);
                }
            }
        }
    }

    #[inline(always)]
    fn mask(&self) -> u32 {
        (self.slots.len() - 1) as u32
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((hash >> 32) as u32 & self.mask()) as usize
    }

    #[inline(always)]
    fn start(&self, number: usize) -> usize {
        number.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize)
    }
}

/// A third stay free, so that searches are short.
fn slots_for(texts: usize) -> usize {
    texts + texts / 2 + 2
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn agrees_with_a_plain_map_as_it_grows() {
        let mut rng = fastrand::Rng::with_seed(28);
        let texts = Vec::from_iter((0..20_000).map(|_| rng.u32(..30_000).to_string()[1..].to_owned()));
        let (mut interner, mut plain) = (Interner::default(), HashMap::new());
        let hashes = Vec::from_iter(texts.iter().map(|text| interner.hash(text.as_bytes())));
        for (position, text) in texts.iter().map(String::as_bytes).enumerate() {
            interner.look_ahead(&hashes, position);
            assert_eq!(interner.get(text), plain.get(text).copied());
            let next = plain.len();
            assert_eq!(interner.intern(text).unwrap(), *plain.entry(text).or_insert(next));
        }
        assert!(interner.texts().map(|text| plain[text]).eq(0..plain.len()));
    }
}
