//! Counting the scores of thousands of groups at once.

use foldhash::HashMap;

const MOST_BYTES: usize = 24 << 20;
/// An exam with more scores than this is of the kind whose scores seldom repeat.
const MOST_SCORES: usize = 4096;

/// Added to each row, since rows a power of two apart would all compete for the same few places in the cache.
const CACHE_LINE: usize = 64;

/// For each score, a byte for every group.
///
/// When rows jump between groups, adding to each group's own keys waits on memory several times a
/// row. Here a row is one increment, and a batch's increments are made together, so their waits overlap.
#[derive(Default)]
pub(crate) struct Grid {
    /// Where each score's bytes start, and for how many groups.
    rows: HashMap<i64, (u32, u32)>,
    cells: Vec<u8>,
    /// The cell, the group and the score of each student not yet counted.
    offered: Vec<(u32, u32, i64)>,
}

impl Grid {
    /// Returns whether the grid takes the student. `groups` is how many there are so far.
    #[inline(always)]
    pub(crate) fn offer(&mut self, score: i64, group: usize, groups: usize) -> bool {
        match self.rows.get(&score) {
            Some(&(start, length)) if (group as u32) < length => {
                self.offered.push((start + group as u32, group as u32, score));
                true
            }
            // The score has no room yet. Its next student will find some.
            _ => {
                self.make_room(score, groups);
                false
            }
        }
    }

    #[cold]
    fn make_room(&mut self, score: i64, groups: usize) {
        let (start, length) = (self.cells.len(), groups.next_power_of_two() + CACHE_LINE);
        if start + length > MOST_BYTES || self.rows.len() == MOST_SCORES {
            return;
        }
        if let Some((old, old_length)) = self.rows.insert(score, (start as u32, length as u32)) {
            self.cells.extend_from_within(old as usize..(old + old_length) as usize);
            for (cell, ..) in self.offered.iter_mut().filter(|(.., offered)| *offered == score) {
                *cell += start as u32 - old;
            }
        }
        self.cells.resize(start + length, 0);
    }

    /// Counts the students offered. `overflow` takes a score, a group and the students that a byte can't hold.
    pub(crate) fn count_offered(&mut self, mut overflow: impl FnMut(i64, usize, u64)) {
        for &(cell, group, score) in &self.offered {
            let count = &mut self.cells[cell as usize];
            *count = count.wrapping_add(1);
            if *count == 0 {
                overflow(score, group as usize, 256);
            }
        }
        self.offered.clear();
    }

    /// Gives each group in turn its scores and their counts.
    pub(crate) fn each_group(&self, groups: usize, mut visit: impl FnMut(usize, &[(i64, u8)])) {
        let rows: Vec<_> = self
            .rows
            .iter()
            .map(|(&score, &(start, length))| (score, &self.cells[start as usize..][..length as usize]))
            .collect();
        let mut held = vec![(0, 0); rows.len()];
        for group in 0..groups {
            let mut length = 0;
            for &(score, counts) in &rows {
                held[length] = (score, counts.get(group).copied().unwrap_or(0));
                length += usize::from(held[length].1 > 0);
            }
            visit(group, &held[..length]);
        }
    }
}
