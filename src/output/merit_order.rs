//! Putting roster rows in order of merit by an external sample sort.
//!
//! The counts give keys that part the cohort into small ranges. Rows are distributed among those as they come, and
//! each range is then sorted in memory. The rows that hold one of the parting keys are in order already, however many
//! they are, so with few different scores hardly anything is compared.

use std::sync::Arc;

use crate::engine::{GroupCounts, RankTable};
use crate::error::Result;
use crate::io::{Extent, TempFile};
use crate::parallel;

const ROWS_PER_RANGE: u64 = 8192;
const MAX_RANGES: u64 = 1024;
/// Each bucket keeps its share of this in memory, and the rest goes to a temporary file.
const MAX_WAITING: usize = 24 << 20;
/// The buckets share this many temporary files. Each is removed once it is read, which leaves its room to the rosters.
const TEMP_FILES: usize = 8;

/// Tells which bucket a key belongs in. An even one is a range of keys, and an odd one a single parting key.
pub(crate) struct MeritOrder {
    parting_keys: RankTable,
    width: usize,
    threads: usize,
}

impl MeritOrder {
    /// For so many `rows`, to be sorted on so many `threads`.
    pub(crate) fn new(counts: &GroupCounts, rows: u64, width: usize, threads: usize) -> Self {
        Self {
            parting_keys: counts.quantiles(rows.div_ceil(ROWS_PER_RANGE).clamp(1, MAX_RANGES) as usize),
            width,
            threads,
        }
    }

    pub(super) fn buckets(&self) -> usize {
        2 * self.parting_keys.entries().len() + 1
    }

    #[inline(always)]
    pub(super) fn bucket_of(&self, key: &[i64]) -> usize {
        let (better, is_parting) = self.parting_keys.find(key);
        2 * better + usize::from(is_parting)
    }

    /// Whether their buckets alone show that two rows have one key.
    #[inline(always)]
    pub(super) fn are_tied(bucket: u32, other: u32) -> bool {
        bucket == other && !is_range(bucket as usize)
    }
}

/// Each record is a file's number and a length in four bytes each, a key unless the bucket tells that, and the rows.
pub(super) struct MeritSorter {
    waiting: Vec<Vec<u8>>,
    /// For each bucket.
    max_waiting: usize,
    spilled: Vec<Vec<Extent>>,
    /// For each bucket.
    files: Vec<Arc<TempFile>>,
    width: usize,
    max_threads: usize,
}

/// Some records of one bucket: all of them, if they must be sorted.
#[derive(Default)]
struct Task {
    bucket: usize,
    file: Arc<TempFile>,
    extents: Vec<Extent>,
    /// Those that never left memory, and so follow the others.
    tail: Vec<u8>,
    records: Vec<u8>,
    /// The file of each record, and the place of its rows in `records`.
    rows: Vec<(usize, std::ops::Range<usize>)>,
    /// The rows in order, those of each file together.
    gathered: Vec<u8>,
    /// Each file, and where its rows end in `gathered`.
    pieces: Vec<(usize, usize)>,
}

impl MeritSorter {
    pub(super) fn new(order: &MeritOrder) -> Self {
        let count = order.buckets();
        let (waiting, spilled) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        let files: [Arc<TempFile>; TEMP_FILES] = Default::default();
        let files = (0..count).map(|bucket| Arc::clone(&files[bucket * TEMP_FILES / count])).collect();
        Self {
            waiting,
            max_waiting: MAX_WAITING / count,
            spilled,
            files,
            width: order.width,
            max_threads: order.threads,
        }
    }

    /// How many are worth starting to [`finish`](Self::finish).
    pub(super) fn threads(&self) -> usize {
        if self.spilled.iter().all(Vec::is_empty) { 1 } else { self.max_threads }
    }

    /// Takes `rows` that have one `key`. Those with the same key must come in input order.
    #[inline(always)]
    pub(super) fn add(&mut self, bucket: usize, file: usize, key: &[i64], rows: &[u8]) -> Result<()> {
        let records = &mut self.waiting[bucket];
        records.extend_from_slice(&((file as u64) << 32 | rows.len() as u64).to_ne_bytes());
        if is_range(bucket) {
            // As bytes, these sort best first.
            key.iter().for_each(|&part| records.extend_from_slice(&i64::MAX.abs_diff(part).to_be_bytes()));
        }
        records.extend_from_slice(rows);
        if records.len() >= self.max_waiting {
            self.spilled[bucket].push(self.files[bucket].append(records)?);
            records.clear();
        }
        Ok(())
    }

    /// Gives each file its rows, best first and several at a time. Equal keys stay in the order in which they came.
    pub(super) fn finish(self, mut emit: impl FnMut(usize, &[u8]) -> Result<()> + Send) -> Result<()> {
        let (threads, width) = (self.threads(), self.width);
        let buckets = self.spilled.into_iter().zip(self.waiting).zip(self.files).enumerate();
        let mut tasks = buckets.flat_map(|(bucket, ((mut extents, tail), file))| {
            let apart = if is_range(bucket) { Vec::new() } else { std::mem::take(&mut extents) };
            let apart =
                Vec::from_iter(in_runs(&apart).map(|some| (bucket, Arc::clone(&file), some.to_vec(), Vec::new())));
            apart.into_iter().chain([(bucket, file, extents, tail)])
        });
        let fetch = |task: &mut Task| {
            Ok(tasks.next().map(|next| (task.bucket, task.file, task.extents, task.tail) = next).is_some())
        };
        let work = |(): &mut (), task: &mut Task| task.load(width);
        let commit = |task: &mut Task| {
            let mut start = 0;
            task.pieces
                .iter()
                .try_for_each(|&(file, end)| emit(file, &task.gathered[std::mem::replace(&mut start, end)..end]))
        };
        parallel::in_order(threads, fetch, || (), work, commit).map(drop)
    }
}

/// Runs of about a mebibyte, so that each is worth a write of its own.
fn in_runs(extents: &[Extent]) -> impl Iterator<Item = &[Extent]> {
    let mut size = 0;
    extents.split_inclusive(move |extent| {
        size = if size >= 1 << 20 { 0 } else { size } + extent.len;
        size >= 1 << 20
    })
}

fn is_range(bucket: usize) -> bool {
    bucket.is_multiple_of(2)
}

impl Task {
    fn load(&mut self, width: usize) -> Result<()> {
        self.records.clear();
        self.extents.iter().try_for_each(|&extent| self.file.read(extent, &mut self.records))?;
        // Removing a file takes a while, so the last worker to read it does that.
        self.file = Arc::default();
        self.records.append(&mut self.tail);

        let (key_size, mut start) = (if is_range(self.bucket) { 8 * width } else { 0 }, 0);
        self.rows.clear();
        while let Some(&header) = self.records[start..].first_chunk() {
            let (header, row_start) = (u64::from_ne_bytes(header), start + 8 + key_size);
            start = row_start + header as u32 as usize;
            self.rows.push(((header >> 32) as usize, row_start..start));
        }
        if key_size > 0 {
            let key = |row: &std::ops::Range<usize>| &self.records[row.start - key_size..row.start];
            self.rows.sort_by_cached_key(|(_, row)| {
                let (score, tie_breaks) = key(row).split_first_chunk().unwrap_or((&[0; 8], &[]));
                (u64::from_be_bytes(*score), tie_breaks)
            });
        }
        self.rows.sort_by_key(|&(file, _)| file);
        self.gathered.clear();
        self.pieces.clear();
        for rows in self.rows.chunk_by(|one, next| one.0 == next.0) {
            rows.iter().for_each(|(_, row)| self.gathered.extend_from_slice(&self.records[row.clone()]));
            self.pieces.push((rows[0].0, self.gathered.len()));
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
            let mut counter = Counter::new(width, false);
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
