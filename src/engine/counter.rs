//! Counting keys by group: each worker on its own, and merged a group at a time afterwards.

use std::borrow::Cow;
use std::ops::Range;

use super::counts::KeyList;
use super::dictionary::Dictionary;
use super::grid::{Grid, OFF_GRID};
use super::index_counts::IndexCounts;
use super::key::with_width;
use super::{KeyCounts, RankTable, RowKeys, counting_sort};

const MAX_WAITING: usize = 1 << 16;
const ROWS_AHEAD: usize = 24;

/// A group's slots: for those who compete for seats, for the ineligible, and then for those who are given each class.
const ELIGIBLE: usize = 0;
const INELIGIBLE: usize = 1;
const GIVEN: usize = 2;

/// One worker's counts. Memory follows the distinct keys while they are few, and the students otherwise.
#[derive(Default)]
pub(crate) struct Counter {
    /// The grid that fits the first batch with a score.
    grid: Grid,
    dictionary: Dictionary,
    /// The point on the grid of each row of the current batch.
    points: Vec<u32>,
    /// The slot and the key's index of each scored row of the current batch.
    located: Vec<(u32, u32)>,
    /// How many of its slots each group needs.
    slots_per_group: usize,
    /// Each slot's counts, by the key's index.
    indexed: Vec<IndexCounts>,
    /// Located rows that are bound for a sparse list. Thousands of lists lie on too many pages of memory to visit one
    /// for each row, so rows wait here and are then sorted by slot.
    waiting: Vec<(u32, u32)>,
    /// Each slot's keys that came after the dictionary was full, or with counts of their own.
    listed: Vec<KeyList>,
    /// Whether keys are known to repeat so seldom that the dictionary would only fill up.
    skips_dictionary: bool,
}

impl Counter {
    /// For students who all compete for seats.
    pub(crate) fn new(width: usize) -> Self {
        Self::for_rule(width, false, 0)
    }

    /// `classes_given` is how many classes there are if students may be fixed or kept, and otherwise 0.
    pub(crate) fn for_rule(width: usize, has_requirements: bool, classes_given: usize) -> Self {
        let slots_per_group = if classes_given > 0 { GIVEN + classes_given } else { 1 + usize::from(has_requirements) };
        Self { dictionary: Dictionary::new(width, Vec::new()), slots_per_group, ..Self::default() }
    }

    /// Counts the rows that have a score.
    pub(crate) fn add(&mut self, rows: &RowKeys) {
        let slots_per_group = self.slots_per_group;
        let slots = rows.group_limit() * slots_per_group;
        let slot = |row, group| group * slots_per_group + slot_of(rows, row);
        if self.skips_dictionary || self.dictionary.is_full() || !rows.counts.is_empty() {
            self.listed.resize(self.listed.len().max(slots), KeyList::default());
            if slots == slots_per_group && rows.counts.is_empty() {
                self.listed.iter_mut().take(GIVEN).for_each(KeyList::reserve_many);
            }
            if slots == 1 && rows.counts.is_empty() && rows.is_all_scored() {
                return self.listed[0].push_singles(&rows.parts);
            }
            return rows.each_scored(
                #[inline(always)]
                |row, group, key| self.listed[slot(row, group)].push(key, rows.count(row)),
            );
        }
        self.indexed.resize(self.indexed.len().max(slots), IndexCounts::default());
        if self.dictionary.len() == 0 {
            self.grid = Grid::fit(rows);
            self.dictionary = Dictionary::new(rows.width, self.grid.keys());
        }
        self.grid.locate(rows, &mut self.points);
        if let [counts] = &mut self.indexed[..]
            && rows.is_all_scored()
            && counts.add_all_if_dense(&self.points)
        {
            return;
        }
        let Self { points, located, indexed, dictionary, waiting, .. } = self;
        let (points, indexed) = (&points[..], &mut indexed[..]);
        rows.each_scored(
            #[inline(always)]
            |row, group, key| {
                let index = if points[row] == OFF_GRID { dictionary.index_of(key) as u32 } else { points[row] };
                located.push((slot(row, group) as u32, index));
            },
        );
        // Thousands of tables don't stay in the cache, so each count is fetched some rows ahead.
        for (row, &(slot, index)) in located.iter().enumerate() {
            if let Some(&(slot, index)) = located.get(row + ROWS_AHEAD) {
                indexed[slot as usize].prefetch(index);
            }
            if !indexed[slot as usize].add_if_dense(index) {
                waiting.push((slot, index));
            }
        }
        located.clear();
        if self.waiting.len() >= MAX_WAITING.min(16 * self.indexed.len()) {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let (mut indexes, mut start) = (Vec::new(), 0);
        let ends = counting_sort(self.waiting.iter().copied(), self.indexed.len(), &mut indexes);
        for (counts, end) in self.indexed.iter_mut().zip(ends) {
            counts.add_sparse(&indexes[std::mem::replace(&mut start, end)..end], self.dictionary.len());
        }
        self.waiting.clear();
    }

    /// Adds the indexed keys of one slot to `list`.
    fn unpack(&self, counts: &IndexCounts, list: &mut KeyList) {
        list.reserve_counted(self.dictionary.width(), counts.max_entries());
        with_width!(self.dictionary.width(), |width| counts.each(
            #[inline(always)]
            |index, count| list.push_counted(&self.dictionary.key(index)[..width], count)
        ));
    }
}

#[inline(always)]
fn slot_of(rows: &RowKeys, row: usize) -> usize {
    match rows.given_class(row) {
        Some((class, _)) => GIVEN + usize::from(class),
        None => std::hint::select_unpredictable(rows.is_ineligible(row), INELIGIBLE, ELIGIBLE),
    }
}

/// The counts of all workers.
pub(crate) struct GroupCounts {
    width: usize,
    counters: Vec<Counter>,
}

impl GroupCounts {
    pub(crate) fn new(width: usize, mut counters: Vec<Counter>) -> Self {
        for counter in &mut counters {
            counter.flush();
            counter.waiting = Vec::new();
        }
        Self { width, counters }
    }

    /// An empty counter for the same keys, in other groups.
    pub(crate) fn new_counter(&self) -> Counter {
        let skips_dictionary = self.counters.iter().any(|counter| counter.dictionary.is_full());
        Counter { skips_dictionary, ..Counter::new(self.width) }
    }

    /// Visits the keys of all groups, with a count. A key may come more than once.
    #[inline(always)]
    pub(crate) fn each_key(&self, mut visit: impl FnMut(&[i64], u64)) {
        for counter in &self.counters {
            let mut totals = vec![0; counter.dictionary.len()];
            counter.indexed.iter().for_each(|counts| counts.add_to(&mut totals));
            totals
                .into_iter()
                .enumerate()
                .filter(|&(_, count)| count > 0)
                .for_each(|(index, count)| visit(counter.dictionary.key(index), count));
            let listed = KeyCounts::of_lists(self.width, counter.listed.iter().map(Cow::Borrowed).collect());
            listed.each(&mut visit);
        }
    }

    /// The keys of all groups that part the students into at most so many `ranges` of about equal size, found from a sample.
    pub(crate) fn quantiles(&self, ranges: usize) -> RankTable {
        const SAMPLES_PER_RANGE: u64 = 16;
        let mut students = 0;
        self.each_key(|_, count| students += count);
        let step = (students / (ranges as u64 * SAMPLES_PER_RANGE)).max(1);
        let (mut sample, mut since_last) = (KeyCounts::empty(self.width), 0);
        self.each_key(|key, count| {
            since_last += count;
            if since_last >= step {
                sample.push(key, since_last / step);
                since_last %= step;
            }
        });
        let (per_range, sample) = (sample.students().div_ceil(ranges as u64), RankTable::new(&sample));
        let on_edges =
            sample.entries().filter(|&(_, tied, through)| (through - tied) / per_range < through / per_range);
        RankTable::new(&KeyCounts::new(self.width, on_edges.map(|(key, ..)| (key, 1))))
    }

    /// The keys of one group, merged anew on each call.
    pub(crate) fn of(&self, group: usize) -> KeyCounts<'_> {
        self.of_slots(group, 0..usize::MAX)
    }

    /// The keys of the students who compete for seats.
    pub(crate) fn eligible(&self, group: usize) -> KeyCounts<'_> {
        self.of_slots(group, ELIGIBLE..INELIGIBLE)
    }

    pub(crate) fn ineligible(&self, group: usize) -> KeyCounts<'_> {
        self.of_slots(group, INELIGIBLE..GIVEN)
    }

    /// The keys of those who are fixed or kept in a class.
    pub(super) fn given(&self, group: usize, class: usize) -> KeyCounts<'_> {
        self.of_slots(group, GIVEN + class..GIVEN + class + 1)
    }

    fn of_slots(&self, group: usize, wanted: Range<usize>) -> KeyCounts<'_> {
        let (mut unpacked, mut lists) = (KeyList::default(), Vec::new());
        for counter in &self.counters {
            for own in wanted.start..wanted.end.min(counter.slots_per_group) {
                let slot = group * counter.slots_per_group + own;
                if let Some(counts) = counter.indexed.get(slot) {
                    counter.unpack(counts, &mut unpacked);
                }
                lists.extend(counter.listed.get(slot).map(Cow::Borrowed));
            }
        }
        lists.push(Cow::Owned(unpacked));
        KeyCounts::of_lists(self.width, lists)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::engine::Status;

    fn count(students: i64, groups: i64, key: impl Fn(i64) -> [i64; 2]) -> GroupCounts {
        let mut counters = vec![Counter::new(2), Counter::new(2)];
        for (batch, students) in Vec::from_iter(0..students).chunks(999).enumerate() {
            counters[batch % 2].add(&RowKeys {
                status: vec![Status::Scored; students.len()],
                width: 2,
                parts: students.iter().flat_map(|&student| key(student)).collect(),
                groups: students.iter().map(|student| (student % groups) as u32).collect(),
                ..RowKeys::default()
            });
        }
        GroupCounts::new(2, counters)
    }

    #[test]
    fn agrees_with_a_plain_map_before_and_after_the_dictionary_fills() {
        let cases = [(5000, 3, 7), (5000, 3, 2000), (300_000, 99, 7), (700_000, 99, 600_000), (700_000, 1, 600_000)];
        for (students, groups, distinct) in cases {
            let key = |student: i64| [student * 7919 % distinct, student % 2];
            let mut found = BTreeMap::new();
            count(students, groups, key)
                .of(groups as usize - 1)
                .each(|key, count| *found.entry([key[0], key[1]]).or_insert(0) += count);
            let mut expected = BTreeMap::new();
            (groups - 1..students)
                .step_by(groups as usize)
                .for_each(|student| *expected.entry(key(student)).or_insert(0) += 1);
            assert!(found == expected, "{students} students, {distinct} scores");
        }
    }

    #[test]
    fn memory_follows_distinct_keys() {
        assert!(count(300_000, 3, |student| [student % 50, 0]).of(0).entries() <= 400);
    }
}
