//! How many students hold each key.

use std::hash::BuildHasher;

use hashbrown::HashTable;

/// With this many different keys, scores hardly repeat, and keeping them is cheaper than counting.
const MOST_COUNTED: usize = 1 << 18;
/// Bounds on the keys that wait to be counted: few, so that thousands of groups stay small, and
/// enough that a large group seldom rebuilds its table.
const WAITING: (u64, u64) = (512, 32_768);

/// The keys of one group, in no order.
///
/// New keys are only appended, which stays fast when rows jump between thousands of groups. Now and
/// then they are folded into counts, so that memory follows the distinct keys and not the students.
#[derive(Clone, Debug)]
pub(crate) struct KeyCounts {
    width: usize,
    students: u64,
    /// `width` parts for each entry of `counts`. A key may have several entries.
    counted: Vec<i64>,
    counts: Vec<u64>,
    /// `width` parts for each student not yet folded in.
    singles: Vec<i64>,
    /// How many more entries may come before the next fold.
    room: usize,
}

impl KeyCounts {
    pub(crate) fn new(width: usize) -> Self {
        Self {
            width,
            students: 0,
            counted: Vec::new(),
            counts: Vec::new(),
            singles: Vec::new(),
            room: WAITING.0 as usize,
        }
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn students(&self) -> u64 {
        self.students
    }

    /// The students whose score is 0.
    pub(crate) fn zeros(&self) -> u64 {
        let mut zeros = 0;
        self.each(|key, count| zeros += count * u64::from(key[0] == 0));
        zeros
    }

    pub(crate) fn entries(&self) -> usize {
        self.counts.len() + self.singles.len() / self.width
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, key: &[i64], count: u64) {
        match (key, count) {
            (_, 0) => return,
            (&[score], 1) => self.singles.push(score),
            (_, 1) => self.singles.extend_from_slice(key),
            _ => {
                self.counted.extend_from_slice(key);
                self.counts.push(count);
            }
        }
        self.students += count;
        self.room -= 1;
        if self.room == 0 {
            self.fold();
        }
    }

    /// Visits every entry. A key may come more than once.
    #[inline(always)]
    pub(crate) fn each(&self, mut visit: impl FnMut(&[i64], u64)) {
        // A constant width lets the compiler turn slice comparisons into plain ones.
        if self.width == 1 { self.each_of_width(1, &mut visit) } else { self.each_of_width(self.width, &mut visit) }
    }

    #[inline(always)]
    fn each_of_width(&self, width: usize, visit: &mut impl FnMut(&[i64], u64)) {
        for (key, &count) in self.counted.chunks_exact(width).zip(&self.counts) {
            visit(key, count);
        }
        for key in self.singles.chunks_exact(width) {
            visit(key, 1);
        }
    }

    #[inline(never)]
    fn fold(&mut self) {
        (self.counted, self.counts) = if self.width == 1 { self.distinct(1) } else { self.distinct(self.width) };
        self.singles.clear();
        self.room = match self.counts.len() {
            MOST_COUNTED.. => usize::MAX,
            distinct => distinct.max((self.students / 8).clamp(WAITING.0, WAITING.1) as usize),
        };
    }

    #[inline(always)]
    fn distinct(&self, width: usize) -> (Vec<i64>, Vec<u64>) {
        let hasher = foldhash::fast::RandomState::default();
        let hash =
            |key: &[i64]| key[1..].iter().fold(hasher.hash_one(key[0]), |hash, part| hasher.hash_one((hash, part)));
        let (mut keys, mut counts) = (Vec::with_capacity(self.entries() * width), Vec::with_capacity(self.entries()));
        let mut table: HashTable<u32> = HashTable::with_capacity(self.entries());
        self.each_of_width(width, &mut |key, count| {
            let key_at = |&index: &u32| &keys[index as usize * width..][..width];
            match table.find(hash(key), |index| key_at(index) == key) {
                Some(&index) => counts[index as usize] += count,
                None => {
                    table.insert_unique(hash(key), counts.len() as u32, |index| hash(key_at(index)));
                    keys.extend_from_slice(key);
                    counts.push(count);
                }
            }
        });
        // Copies of the exact size: thousands of groups can't each afford the slack.
        (keys.clone(), counts.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_follows_distinct_keys() {
        let mut counts = KeyCounts::new(2);
        (0..300_000).for_each(|student| counts.add(&[student % 50, student % 2], 1));
        let mut with_seven = 0;
        counts.each(|key, count| with_seven += if key == [7, 1] { count } else { 0 });
        assert_eq!((counts.students(), with_seven), (300_000, 6000));
        assert!(counts.entries() <= 50 + WAITING.1 as usize);
    }
}
