//! How many students hold each key.

use std::hash::BuildHasher;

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
        self.used(1, count);
    }

    /// Visits every entry. A key may come more than once.
    #[inline(always)]
    pub(crate) fn each(&self, visit: impl FnMut(&[i64], u64)) {
        // A constant width lets the compiler turn slice comparisons into plain ones.
        if self.width == 1 { self.each_of_width(1, visit) } else { self.each_of_width(self.width, visit) }
    }

    #[inline(always)]
    fn each_of_width(&self, width: usize, mut visit: impl FnMut(&[i64], u64)) {
        for (key, &count) in self.counted.chunks_exact(width).zip(&self.counts) {
            visit(key, count);
        }
        for key in self.singles.chunks_exact(width) {
            visit(key, 1);
        }
    }

    /// Adds a student for each of `scores`, to keys of one part.
    pub(crate) fn add_scores(&mut self, mut scores: &[i64]) {
        while !scores.is_empty() {
            let (batch, rest) = scores.split_at(self.room.min(scores.len()));
            self.singles.extend_from_slice(batch);
            self.used(batch.len(), batch.len() as u64);
            scores = rest;
        }
    }

    /// Adds scores that are counted already, to keys of one part.
    pub(crate) fn add_counted(&mut self, scores: &[(i64, u8)]) {
        self.counted.extend(scores.iter().map(|&(score, _)| score));
        self.counts.extend(scores.iter().map(|&(_, count)| u64::from(count)));
        self.students += scores.iter().map(|&(_, count)| u64::from(count)).sum::<u64>();
    }

    #[inline(always)]
    fn used(&mut self, entries: usize, students: u64) {
        self.students += students;
        self.room -= entries;
        if self.room == 0 {
            self.fold();
        }
    }

    #[inline(never)]
    fn fold(&mut self) {
        (self.counted, self.counts) = if self.width == 1 { self.merged(1) } else { self.merged(self.width) };
        self.singles.clear();
        self.room = match self.counts.len() {
            MOST_COUNTED.. => usize::MAX,
            distinct => (distinct / 2).max((self.students / 8).clamp(WAITING.0, WAITING.1) as usize),
        };
    }

    /// The entries, with nearly all of those that share a key merged into one.
    ///
    /// A key that finds its few slots taken gets an entry of its own, so no input can make this slow.
    /// The next fold hashes differently, and merges what this one missed.
    #[inline(always)]
    fn merged(&self, width: usize) -> (Vec<i64>, Vec<u64>) {
        const PROBES: usize = 4;
        const FREE: u32 = u32::MAX;
        let bits = (4 * self.entries()).next_power_of_two().ilog2().min(if self.counts.len() < 4096 { 15 } else { 20 });
        let factor = foldhash::fast::RandomState::default().hash_one(self.students) | 1;
        let mut slots = vec![FREE; (1 << bits) + PROBES];
        let (mut keys, mut counts) =
            (Vec::<i64>::with_capacity(self.entries() * width), Vec::with_capacity(self.entries()));
        self.each_of_width(
            width,
            #[inline(always)]
            |key, count| {
                let mix = |hash: u64, &part: &i64| (hash.rotate_left(29) ^ part as u64).wrapping_mul(factor);
                let hash = key.iter().fold(0, mix);
                let home = ((hash ^ hash >> 32).wrapping_mul(factor) >> (64 - bits)) as usize;
                for slot in &mut slots[home..home + PROBES] {
                    if *slot == FREE {
                        *slot = counts.len() as u32;
                        break;
                    }
                    if keys[*slot as usize * width..][..width].iter().zip(key).all(|(held, part)| held == part) {
                        return counts[*slot as usize] += count;
                    }
                }
                keys.extend(key.iter().copied());
                counts.push(count);
            },
        );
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
        assert!(counts.entries() <= 2000 + WAITING.1 as usize);
    }
}
