//! The distinct keys in order of merit. Ranks, sections and frequency tables need this sort; cutoffs don't.

use super::KeyCounts;
use super::key::with_width;
use crate::native::{prefetch, zeros_in_huge_pages};

/// Keys are first distributed into at most this many buckets, each of which is then sorted within a core's cache.
const MAX_BUCKETS: usize = 2048;
const KEYS_PER_BUCKET: usize = 1024;
/// Up to this many keys, the directory has several slots for each, so that a search seldom takes a step.
const SMALL_TABLE: usize = 1 << 15;

#[derive(Debug, Default)]
pub(crate) struct RankTable {
    width: usize,
    /// For each distinct key, best first, its integers and then the students above it. One cache miss fetches both.
    records: Vec<i64>,
    students: u64,
    /// For each of the `slots`, the first record in it or after it, and then the number of records.
    directory: Vec<usize>,
    slots: ScoreRanges,
}

/// Equal ranges of scores, numbered from the best.
#[derive(Clone, Copy, Debug, Default)]
struct ScoreRanges {
    highest: i64,
    shift: u32,
    last: usize,
}

impl ScoreRanges {
    fn new(lowest: i64, highest: i64, at_most: usize) -> Self {
        let span = highest.abs_diff(lowest);
        let shift = (u64::BITS - span.leading_zeros()).saturating_sub(at_most.max(2).ilog2());
        Self { highest, shift, last: (span >> shift) as usize }
    }

    #[inline(always)]
    fn of(self, score: i64) -> usize {
        ((self.highest.wrapping_sub(score.min(self.highest)) as u64 >> self.shift) as usize).min(self.last)
    }
}

/// Records whose scores lie in one range, to be sorted on any thread.
pub(crate) struct RankBucket<'a> {
    pub(super) records: &'a mut [i64],
    pub(super) stride: usize,
}

impl RankBucket<'_> {
    /// Two buckets that can be sorted side by side, the better scores first. They part at the median of a sample.
    pub(super) fn split(self) -> [Self; 2] {
        let Self { records, stride } = self;
        let mut better = 0;
        if stride == 2 {
            let records = records.as_chunks_mut::<2>().0;
            let mut sample = Vec::from_iter(records.iter().step_by(records.len() / 256 + 1).map(|&[score, _]| score));
            sample.sort_unstable();
            let median = sample.get(sample.len() / 2).copied().unwrap_or_default();
            for index in 0..records.len() {
                // A swap every time is quicker than a branch that can't be predicted.
                let is_better = records[index][0] > median;
                records.swap(better, index);
                better += usize::from(is_better);
            }
        }
        let (better, worse) = records.split_at_mut(better * stride);
        [better, worse].map(|records| Self { records, stride })
    }

    pub(crate) fn sort(self) {
        if self.stride == 2 {
            return self.records.as_chunks_mut::<2>().0.sort_unstable_by_key(|&[score, _]| !score);
        }
        let mut sorted: Vec<_> = self.records.chunks_exact(self.stride).collect();
        sorted.sort_unstable_by(|a, b| b.cmp(a));
        let sorted = sorted.concat();
        self.records.copy_from_slice(&sorted);
    }
}

impl RankTable {
    pub(crate) fn new(counts: &KeyCounts<'_>) -> Self {
        Self::sorted_by(counts, |buckets| buckets.into_iter().for_each(RankBucket::sort))
    }

    /// `sort_each` must sort every bucket.
    pub(crate) fn sorted_by(counts: &KeyCounts<'_>, sort_each: impl FnOnce(Vec<RankBucket<'_>>)) -> Self {
        let (width, stride) = (counts.width(), counts.width() + 1);
        let (mut lowest, mut highest) = (i64::MAX, i64::MIN);
        counts.each(|key, _| (lowest, highest) = (lowest.min(key[0]), highest.max(key[0])));
        let (mut records, ends) = distribute(
            counts,
            ScoreRanges::new(lowest, highest, (counts.entries() / KEYS_PER_BUCKET).min(MAX_BUCKETS)),
        );
        let (mut rest, mut start) = (&mut records[..], 0);
        let bucket = |&end: &usize| {
            Some(RankBucket { records: rest.split_off_mut(..end - std::mem::replace(&mut start, end))?, stride })
        };
        sort_each(ends.iter().filter_map(bucket).collect());

        let distinct = with_width!(width, |width| merge_ties(&mut records, width));
        records.truncate(distinct * stride);
        records.shrink_to_fit();
        let slots = ScoreRanges::new(lowest, highest, (4 * distinct).min(SMALL_TABLE).max(distinct / 8));
        let mut directory = zeros_in_huge_pages(slots.last + 2);
        records.chunks_exact(stride).for_each(|record| directory[slots.of(record[0]) + 1] += 1);
        (0..=slots.last).for_each(|slot| directory[slot + 1] += directory[slot]);
        Self { width, records, students: counts.students(), directory, slots }
    }

    /// The two entries of the directory between which a key must be sought. They are fetched meanwhile.
    #[inline(always)]
    pub(super) fn candidates(&self, key: &[i64]) -> &[usize] {
        let entries = &self.directory[self.slots.of(key[0])..][..2];
        prefetch(entries.as_ptr());
        entries
    }

    /// Starts to fetch the records of the first few candidates.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: &[i64], candidates: &[usize]) {
        const PER_CACHE_LINE: usize = 8;
        let [first, end] = [0, 1].map(|index| candidates[index] * (key.len() + 1));
        for cache_line in 0..5 {
            prefetch(self.records.as_ptr().wrapping_add(end.min(first + cache_line * PER_CACHE_LINE)));
        }
    }

    /// How many keys are better than this one.
    #[inline(always)]
    fn search(&self, key: &[i64], candidates: &[usize]) -> usize {
        let (mut low, mut high) = (candidates[0], candidates[1]);
        if let [score] = key {
            return low + self.records.as_chunks::<2>().0[low..high].partition_point(|[other, _]| other > score);
        }
        while low < high {
            let middle = low.midpoint(high);
            if &self.records[middle * (key.len() + 1)..][..key.len()] > key { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// One more than the students with a better key: 1, 2, 2, 4.
    #[inline(always)]
    pub(super) fn rank_among(&self, key: &[i64], candidates: &[usize]) -> u64 {
        self.above(self.search(key, candidates), key.len()) + 1
    }

    /// It is given the `width` since the caller may have it as a constant.
    #[inline(always)]
    fn above(&self, index: usize, width: usize) -> u64 {
        self.records.get(index * (width + 1) + width).map_or(self.students, |&above| above as u64)
    }

    /// How many different keys are better than this one, and whether it is in the table itself.
    #[inline(always)]
    pub(crate) fn find(&self, key: &[i64]) -> (usize, bool) {
        with_width!(key.len(), |width| {
            let key = &key[..width];
            let index = self.search(key, self.candidates(key));
            let held = self.records.get(index * (width + 1)..index * (width + 1) + width);
            (index, held.is_some_and(|held| held.iter().zip(key).all(|(held, wanted)| held == wanted)))
        })
    }

    /// Each key, best first, with the students who hold it and those who reach it.
    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = (&[i64], u64, u64)> {
        let records = self.records.chunks_exact(self.width + 1).enumerate();
        records.map(|(index, record)| {
            let [above, through] = [index, index + 1].map(|index| self.above(index, self.width));
            (&record[..self.width], through - above, through)
        })
    }
}

/// A counting sort by bucket, into records of a key and its count. Returns those, and where each bucket ends.
fn distribute(counts: &KeyCounts<'_>, buckets: ScoreRanges) -> (Vec<i64>, Vec<usize>) {
    let mut next = vec![0; buckets.last + 2];
    counts.each(|key, _| next[buckets.of(key[0]) + 1] += key.len() + 1);
    (0..=buckets.last).for_each(|bucket| next[bucket + 1] += next[bucket]);
    let mut records = zeros_in_huge_pages(next.pop().unwrap_or(0));
    counts.each(
        #[inline(always)]
        |key, count| {
            let at = &mut next[buckets.of(key[0])];
            records[*at..][..key.len()].copy_from_slice(key);
            records[*at + key.len()] = count as i64;
            *at += key.len() + 1;
        },
    );
    (records, next)
}

/// Keeps the first of each run of equal keys, with the students above it in place of its count. Returns how many are kept.
#[inline(always)]
fn merge_ties(records: &mut [i64], width: usize) -> usize {
    let (stride, mut kept, mut above) = (width + 1, 0, 0_u64);
    for start in (0..records.len()).step_by(stride) {
        let count = records[start + width] as u64;
        if kept == 0 || records[start..][..width] != records[(kept - 1) * stride..][..width] {
            records.copy_within(start..start + width, kept * stride);
            records[kept * stride + width] = above as i64;
            kept += 1;
        }
        above += count;
    }
    kept
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn ranks_agree_with_sorting(
            width in 1..=2_usize,
            narrowing in 0..64_u32,
            entries in prop_oneof![vec((any::<i64>(), 0..3_i64, 1..3_u64), 0..9), vec((any::<i64>(), 0..3_i64, 1..3_u64), 5000)],
        ) {
            let key = |&(score, tie_break, _): &(i64, i64, u64)| [score >> narrowing, tie_break][..width].to_vec();
            let table = RankTable::new(&KeyCounts::new(width, entries.iter().map(|entry| (key(entry), entry.2))));
            let mut sorted: Vec<_> = entries.iter().flat_map(|entry| vec![key(entry); entry.2 as usize]).collect();
            sorted.sort_by(|a, b| b.cmp(a));
            let others = [i64::MIN, 0, i64::MAX].map(|score| vec![score; width]);
            for key in entries.iter().map(key).chain(others) {
                let above = sorted.partition_point(|other| *other > key);
                assert_eq!(table.rank_among(&key, table.candidates(&key)), above as u64 + 1);
                assert_eq!(table.find(&key).1, sorted.get(above) == Some(&key));
            }
            let ties = sorted.chunk_by(|a, b| a == b).map(|tie| (&tie[0][..], tie.len() as u64));
            assert!(table.entries().map(|(key, tied, _)| (key, tied)).eq(ties));
        }
    }
}
