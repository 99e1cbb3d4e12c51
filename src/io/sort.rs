//! Sorting more records than memory holds. They are dealt into buckets of neighbouring keys, and each bucket is then
//! sorted in memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Extent, TempFile};
use crate::error::Result;

/// Records that are sorted together. Each is a tag and a length in four bytes each, a key, and a row.
#[derive(Default)]
pub(crate) struct SortBucket {
    file: Arc<TempFile>,
    /// The earlier records, in `file`.
    spilled: Vec<Extent>,
    /// The later records.
    waiting: Vec<u8>,
}

/// The records of one bucket. It can be reused for the next.
#[derive(Default)]
pub(crate) struct SortedRecords {
    pub bytes: Vec<u8>,
    /// The tag of each record, and the place of its row in `bytes`.
    pub rows: Vec<(usize, Range<usize>)>,
}

impl SortBucket {
    pub(crate) fn new(file: &Arc<TempFile>) -> Self {
        Self { file: Arc::clone(file), ..Self::default() }
    }

    /// Keeps up to `max_waiting` bytes in memory.
    #[inline(always)]
    pub(crate) fn add(&mut self, tag: usize, key: &[i64], row: &[u8], max_waiting: usize) -> Result<()> {
        self.waiting.extend_from_slice(&((tag as u64) << 32 | row.len() as u64).to_ne_bytes());
        // As bytes, these sort highest first.
        key.iter().for_each(|&value| self.waiting.extend_from_slice(&i64::MAX.abs_diff(value).to_be_bytes()));
        self.waiting.extend_from_slice(row);
        if self.waiting.len() >= max_waiting {
            self.spilled.push(self.file.append(&self.waiting)?);
            self.waiting.clear();
        }
        Ok(())
    }

    pub(crate) fn has_spilled(&self) -> bool {
        !self.spilled.is_empty()
    }

    /// Cuts a bucket that is in order already into pieces of about a mebibyte.
    pub(crate) fn into_pieces(mut self) -> Vec<Self> {
        const PIECE_SIZE: usize = 1 << 20;
        let spilled = std::mem::take(&mut self.spilled);
        let mut size = 0;
        let pieces = spilled.split_inclusive(|extent| {
            size = if size >= PIECE_SIZE { 0 } else { size } + extent.len;
            size >= PIECE_SIZE
        });
        let mut pieces = Vec::from_iter(pieces.map(|piece| Self { spilled: piece.to_vec(), ..Self::new(&self.file) }));
        pieces.push(self);
        pieces
    }

    /// Sorts by tag, and then highest key first. Equal keys stay in the order in which they came.
    pub(crate) fn sort(mut self, key_width: usize, SortedRecords { bytes, rows }: &mut SortedRecords) -> Result<()> {
        bytes.clear();
        self.spilled.iter().try_for_each(|&extent| self.file.read(extent, bytes))?;
        bytes.append(&mut self.waiting);

        let key_size = 8 * key_width;
        let mut start = 0;
        rows.clear();
        while let Some(header) = bytes[start..].first_chunk().copied().map(u64::from_ne_bytes) {
            let row_start = start + 8 + key_size;
            start = row_start + header as u32 as usize;
            rows.push(((header >> 32) as usize, row_start..start));
        }
        if key_size > 0 {
            rows.sort_by_cached_key(|(_, row)| {
                let key = &bytes[row.start - key_size..row.start];
                let (first, rest) = key.split_first_chunk().unwrap_or((&[0; 8], &[]));
                (u64::from_be_bytes(*first), rest)
            });
        }
        rows.sort_by_key(|&(tag, _)| tag);
        Ok(())
    }
}

/// Sorts keys of two integers that are spread evenly, so that their high bits can choose the bucket.
#[derive(Default)]
pub(crate) struct Sorter {
    /// The bits of a key's last integer that may differ within a bucket.
    low_bits: u32,
    file: Arc<TempFile>,
    /// Each bucket, by its tag and its keys' high bits.
    buckets: BTreeMap<(usize, Reverse<[i64; 2]>), SortBucket>,
}

impl Sorter {
    pub(crate) fn new(low_bits: u32) -> Self {
        Self { low_bits, ..Self::default() }
    }

    pub(crate) fn add(&mut self, tag: usize, key: [i64; 2], row: &[u8]) -> Result<()> {
        const MAX_WAITING: usize = 7 << 10;
        let high_bits = [key[0], key[1] >> self.low_bits];
        let bucket = self.buckets.entry((tag, Reverse(high_bits))).or_insert_with(|| SortBucket::new(&self.file));
        bucket.add(tag, &key, row, MAX_WAITING)
    }

    /// Gives each row with its tag, in the order of [`SortBucket::sort`].
    pub(crate) fn finish(self, mut emit: impl FnMut(usize, &[u8]) -> Result<()>) -> Result<()> {
        let mut sorted = SortedRecords::default();
        self.buckets.into_values().try_for_each(|bucket| {
            bucket.sort(2, &mut sorted)?;
            sorted.rows.iter().try_for_each(|(tag, row)| emit(*tag, &sorted.bytes[row.clone()]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_stable_sort_in_memory_and_on_disk() {
        let mut rng = fastrand::Rng::with_seed(6);
        for count in [400, 20_000] {
            let mut sorter = Sorter::new(3);
            let mut expected = Vec::new();
            for row in 0..count {
                let tag = rng.usize(..3);
                let key = [(); 2].map(|()| [i64::MIN, -1, 0, 7][rng.usize(..4)]);
                sorter.add(tag, key, row.to_string().as_bytes()).unwrap();
                expected.push((tag, Reverse(key), row));
            }
            assert_eq!(sorter.buckets.values().any(SortBucket::has_spilled), count > 400);
            expected.sort();
            let mut expected = expected.into_iter().map(|(tag, _, row)| (tag, row.to_string().into_bytes()));
            let check = |tag, row: &[u8]| {
                assert_eq!(Some((tag, row.to_vec())), expected.next());
                Ok(())
            };
            sorter.finish(check).unwrap();
            assert_eq!(expected.next(), None);
        }
    }
}
