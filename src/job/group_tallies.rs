//! The running counts of every group. One thread at a time adds to them, so this must be quick.

use std::collections::BTreeMap;

use crate::placement::{Grid, KeyCounts, Podium};
use crate::rows::{Reason, Status, Verdicts};
use crate::summary::Student;

/// Rows that are checked together for being just scores below the podium.
const STRETCH: usize = 64;

pub(super) struct GroupTally {
    pub counts: KeyCounts,
    pub podium: Podium<Student>,
    pub unplaced: BTreeMap<Reason, u64>,
}

impl GroupTally {
    pub(super) fn new(key_width: usize) -> Self {
        Self { counts: KeyCounts::new(key_width), podium: Podium::default(), unplaced: BTreeMap::new() }
    }
}

#[derive(Default)]
pub(super) struct GroupTallies {
    /// By number.
    groups: Vec<GroupTally>,
    /// Each podium's floor, kept apart since every row is compared with one.
    floors: Vec<i64>,
    grid: Grid,
}

impl GroupTallies {
    /// Counts the rows that have a score. Returns those of them that may be on a podium, and the rows that have none.
    pub(super) fn add(&mut self, verdicts: &Verdicts) -> (Vec<usize>, Vec<usize>) {
        let groups = self.groups.len().max(verdicts.groups.iter().max().map_or(1, |&last| last as usize + 1));
        self.groups.resize_with(groups, || GroupTally::new(verdicts.key_width));
        self.floors.resize(groups, i64::MIN);

        let (mut contenders, mut others) = (Vec::new(), Vec::new());
        let is_plain = verdicts.key_width == 1 && verdicts.counts.is_empty();
        let uses_grid = is_plain && groups >= 100;
        for (start, status) in (0..).step_by(STRETCH).zip(verdicts.status.chunks(STRETCH)) {
            let rows = start..start + status.len();
            if is_plain
                && groups == 1
                && status.iter().fold(true, |all, status| all & matches!(status, Status::Scored))
                && verdicts.keys[rows.clone()].iter().all(|&score| score < self.floors[0])
            {
                self.groups[0].counts.add_scores(&verdicts.keys[rows]);
                continue;
            }
            for (row, status) in rows.zip(status) {
                let group = verdicts.group(row);
                match status {
                    Status::Scored
                        if uses_grid
                            && verdicts.keys[row] < self.floors[group]
                            && self.grid.offer(verdicts.keys[row], group, groups) => {}
                    Status::Scored => {
                        contenders.extend(self.add_key(group, verdicts.key(row), verdicts.count(row)).then_some(row))
                    }
                    _ => others.push(row),
                }
            }
        }

        self.grid.count_offered(|score, group, students| self.groups[group].counts.add(&[score], students));
        (contenders, others)
    }

    /// Returns whether the key may be on the podium.
    #[inline]
    fn add_key(&mut self, number: usize, key: &[i64], count: u64) -> bool {
        let group = &mut self.groups[number];
        group.counts.add(key, count);
        let is_contender = key[0] >= self.floors[number] && count > 0;
        if is_contender {
            group.podium.offer(key, count);
            self.floors[number] = group.podium.floor();
        }
        is_contender
    }

    /// A group that the last verdicts had. Its counts may lag.
    pub(super) fn get(&mut self, number: usize) -> &mut GroupTally {
        &mut self.groups[number]
    }

    /// The groups, by number.
    pub(super) fn finish(mut self) -> Vec<GroupTally> {
        self.grid.each_group(self.groups.len(), |group, scores| self.groups[group].counts.add_counted(scores));
        self.groups
    }
}
