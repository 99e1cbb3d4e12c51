//! Remembering the first students who hold each group's best key, and its next.

use std::cmp::Ordering;

use super::RowKeys;
use super::key::ABSENT;
use crate::native::vectorized;

/// How many students of a tie are named.
pub(crate) const MAX_NAMED: usize = 10;

/// What one worker has seen. It is flat, since there may be a million groups.
pub(crate) struct TopTwo<T> {
    width: usize,
    /// For each group, its best key and then the next. A key that nobody holds is all [`ABSENT`].
    best: Vec<i64>,
    /// For each group, how many students are named for those two.
    named: Vec<[u8; 2]>,
    /// Each named student with their group. Those whose key has been overtaken are dropped now and then.
    students: Vec<(u32, T)>,
    /// The key of each of `students`.
    keys: Vec<i64>,
    /// The length of `students` at which to drop them next.
    prune_at: usize,
}

impl<T> TopTwo<T> {
    pub(crate) fn new(width: usize) -> Self {
        Self { width, best: Vec::new(), named: Vec::new(), students: Vec::new(), keys: Vec::new(), prune_at: 1024 }
    }

    /// Takes batches in input order. All keys of a batch are seen before anybody is named, so that
    /// input in rising order doesn't call `student` for every row.
    pub(crate) fn add(&mut self, rows: &RowKeys, mut student: impl FnMut(usize) -> T) {
        let groups = self.named.len().max(rows.group_limit());
        self.named.resize(groups, [0; 2]);
        self.best.resize(groups * 2 * self.width, ABSENT);

        let mut candidates = Vec::new();
        // With one group, nearly every batch has no score that could be among the best.
        if let [_, next] = self.best[..]
            && vectorized(
                #[inline(always)]
                || rows.parts.iter().fold(true, |all, &score| all & (score < next)),
            )
        {
            return;
        }
        rows.each_scored(
            #[inline(always)]
            |row, group, key| {
                if key[0] >= self.best[(2 * group + 1) * key.len()] {
                    self.offer(group, key);
                    candidates.push(row);
                }
            },
        );
        for row in candidates {
            let (group, key) = (rows.group(row), rows.key(row));
            if let Some(position) = self.position(group, key)
                && usize::from(self.named[group][position]) < MAX_NAMED
            {
                self.named[group][position] += 1;
                self.students.push((group as u32, student(row)));
                self.keys.extend_from_slice(key);
            }
        }
        if self.students.len() >= self.prune_at {
            self.prune();
        }
    }

    #[inline(never)]
    fn offer(&mut self, group: usize, key: &[i64]) {
        let (first, second) = self.best[2 * group * self.width..][..2 * self.width].split_at_mut(self.width);
        let named = &mut self.named[group];
        match key.cmp(first) {
            Ordering::Greater => {
                second.copy_from_slice(first);
                first.copy_from_slice(key);
                *named = [0, named[0]];
            }
            Ordering::Less if key > second => {
                second.copy_from_slice(key);
                named[1] = 0;
            }
            _ => {}
        }
    }

    /// 0 for the group's best key, and 1 for the next.
    fn position(&self, group: usize, key: &[i64]) -> Option<usize> {
        self.best[2 * group * self.width..].chunks_exact(self.width).take(2).position(|held| held == key)
    }

    fn prune(&mut self) {
        let mut kept = 0;
        for index in 0..self.students.len() {
            let key = index * self.width..(index + 1) * self.width;
            if self.position(self.students[index].0 as usize, &self.keys[key.clone()]).is_some() {
                self.students.swap(kept, index);
                self.keys.copy_within(key, kept * self.width);
                kept += 1;
            }
        }
        self.students.truncate(kept);
        self.keys.truncate(kept * self.width);
        self.prune_at = self.prune_at.max(2 * kept);
    }

    /// Hands over the group, key and student of everyone named, the last first. Some may have been overtaken.
    ///
    /// It gives its memory back as it goes, since with many groups this is when a run takes the most.
    pub(crate) fn take_students(self, mut take: impl FnMut(usize, &[i64], T)) {
        const STUDENTS_AT_ONCE: usize = 1 << 14;
        let Self { width, best, named, mut students, mut keys, .. } = self;
        drop((best, named));
        while let Some((group, student)) = students.pop() {
            take(group as usize, &keys[students.len() * width..], student);
            keys.truncate(students.len() * width);
            if students.len() % STUDENTS_AT_ONCE == 0 {
                students.shrink_to_fit();
                keys.shrink_to_fit();
            }
        }
    }
}
