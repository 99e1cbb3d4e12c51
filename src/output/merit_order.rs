//! Putting roster rows in order of merit by an external sample sort.
//!
//! The counts give keys that divide the cohort into small ranges. Rows are distributed among those as they come, and
//! each range is then sorted in memory. The rows that hold one of the dividing keys are in order already, however many
//! they are, so with few different scores hardly anything is compared.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::engine::{GroupCounts, RankTable};
use crate::error::Result;
use crate::io::{SortBucket, SortedRecords, TempFile};
use crate::parallel::{self, lock};

const ROWS_PER_RANGE: u64 = 8192;
const MAX_RANGES: u64 = 1024;
/// Each bucket keeps its share of this in memory, and the rest goes to a temporary file.
const MAX_WAITING: usize = 24 << 20;
/// The buckets share this many temporary files. Each is removed once it is read, which leaves its room to the rosters.
const TEMP_FILES: usize = 8;

/// Tells which bucket a key belongs in. An even one is a range of keys, and an odd one a single dividing key.
pub(crate) struct MeritOrder {
    dividing_keys: RankTable,
    width: usize,
    threads: usize,
}

impl MeritOrder {
    /// Chooses the buckets for so many `rows`, which will be sorted on so many `threads`.
    pub(crate) fn new(counts: &GroupCounts, rows: u64, width: usize, threads: usize) -> Self {
        Self {
            dividing_keys: counts.quantiles(rows.div_ceil(ROWS_PER_RANGE).clamp(1, MAX_RANGES) as usize),
            width,
            threads,
        }
    }

    pub(super) fn buckets(&self) -> usize {
        2 * self.dividing_keys.entries().len() + 1
    }

    #[inline(always)]
    pub(super) fn bucket_of(&self, key: &[i64]) -> usize {
        let (better, is_dividing) = self.dividing_keys.find(key);
        2 * better + usize::from(is_dividing)
    }

    /// Whether their buckets alone show that two rows have one key.
    #[inline(always)]
    pub(super) fn are_tied(bucket: u32, other: u32) -> bool {
        bucket == other && !is_range(bucket as usize)
    }
}

pub(super) struct MeritSorter {
    /// A record's tag is the number of its file. It has no key if its bucket tells that.
    buckets: Vec<SortBucket>,
    /// The bytes that one bucket may keep in memory.
    max_waiting: usize,
    width: usize,
    max_threads: usize,
}

/// A bucket or a piece of one, on its way to the files.
#[derive(Default)]
struct Task {
    bucket: SortBucket,
    key_width: usize,
    sorted: SortedRecords,
    /// The rows in order, those of each file together.
    gathered: Vec<u8>,
    /// Each file, and where its rows are in `gathered`.
    files: Vec<(usize, Range<usize>)>,
}

impl MeritSorter {
    pub(super) fn new(order: &MeritOrder) -> Self {
        let count = order.buckets();
        let files: [Arc<TempFile>; TEMP_FILES] = Default::default();
        let buckets = (0..count).map(|bucket| SortBucket::new(&files[bucket * TEMP_FILES / count])).collect();
        Self { buckets, max_waiting: MAX_WAITING / count, width: order.width, max_threads: order.threads }
    }

    /// How many threads are worth starting to [`finish`](Self::finish).
    pub(super) fn threads(&self) -> usize {
        if self.buckets.iter().any(SortBucket::has_spilled) { self.max_threads } else { 1 }
    }

    /// Takes `rows` that have one `key`. Those with the same key must come in input order.
    #[inline(always)]
    pub(super) fn add(&mut self, bucket: usize, file: usize, key: &[i64], rows: &[u8]) -> Result<()> {
        self.buckets[bucket].add(file, if is_range(bucket) { key } else { &[] }, rows, self.max_waiting)
    }

    /// Gives each file its rows, best first and several at a time. Equal keys stay in the order in which they came.
    pub(super) fn finish(self, emit: impl FnMut(usize, &[u8]) -> Result<()> + Send) -> Result<()> {
        let threads = self.threads();
        let mut tasks = self.buckets.into_iter().enumerate().flat_map(|(index, bucket)| {
            let (pieces, width) = if is_range(index) { (vec![bucket], self.width) } else { (bucket.into_pieces(), 0) };
            pieces.into_iter().map(move |piece| (piece, width))
        });
        let fetch = |task: &mut Task| Ok(tasks.next().map(|next| (task.bucket, task.key_width) = next).is_some());
        let emit = Mutex::new(emit);
        let commit = |_, task: &mut Task| {
            let mut emit = lock(&emit);
            task.files.iter().try_for_each(|(file, rows)| emit(*file, &task.gathered[rows.clone()]))
        };
        parallel::in_order((threads, 0), fetch, || (), |(), task| task.gather(), 1, commit).map(drop)
    }
}

fn is_range(bucket: usize) -> bool {
    bucket.is_multiple_of(2)
}

impl Task {
    fn gather(&mut self) -> Result<()> {
        // Removing a temporary file takes a while, and this leaves it to the last worker that reads the file.
        std::mem::take(&mut self.bucket).sort(self.key_width, &mut self.sorted)?;
        self.gathered.clear();
        self.files.clear();
        for rows in self.sorted.rows.chunk_by(|one, next| one.0 == next.0) {
            let start = self.gathered.len();
            rows.iter().for_each(|(_, row)| self.gathered.extend_from_slice(&self.sorted.bytes[row.clone()]));
            self.files.push((rows[0].0, start..self.gathered.len()));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::engine::{Counter, RowKeys, Status};

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn agrees_with_a_stable_sort(
            width in 1..=2_usize,
            rows in vec((0..3_usize, prop_oneof![Just(7), -40..40_i64], prop_oneof![Just(i64::MIN), 0..2_i64]), 1..400),
            ranges in 1..20_u64,
            max_waiting in prop_oneof![Just(1), Just(70), Just(MAX_WAITING)],
        ) {
            let key = |row: usize| [rows[row].1, rows[row].2][..width].to_vec();
            let mut counter = Counter::new(width);
            let parts = (0..rows.len()).flat_map(key).collect();
            counter.add(&RowKeys { status: vec![Status::Scored; rows.len()], width, parts, ..RowKeys::default() });
            let order = MeritOrder::new(&GroupCounts::new(width, vec![counter]), ranges * ROWS_PER_RANGE, width, 3);
            let mut sorter = MeritSorter { max_waiting, ..MeritSorter::new(&order) };
            for (row, &(file, ..)) in rows.iter().enumerate() {
                sorter.add(order.bucket_of(&key(row)), file, &key(row), format!("{row} ").as_bytes()).unwrap();
            }
            let mut found = [const { String::new() }; 3];
            sorter.finish(|file, rows| {
                found[file] += str::from_utf8(rows).unwrap();
                Ok(())
            }).unwrap();
            let mut expected = Vec::from_iter(0..rows.len());
            expected.sort_by_key(|&row| std::cmp::Reverse(key(row)));
            let of_file = |file| String::from_iter(expected.iter().filter(|&&row| rows[row].0 == file).map(|row| format!("{row} ")));
            assert_eq!(found, [0, 1, 2].map(of_file));
        }
    }
}
