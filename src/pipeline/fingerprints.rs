//! Finding the IDs that may repeat, from a 64-bit fingerprint of each student's ID and group.
//!
//! IDs that are nearly the same have one fingerprint. A match is only a suspicion, to be confirmed against the real IDs.

use crate::control::Control;
use crate::error::Result;
use crate::io::{Extent, TempFile};
use crate::native::{prefetch, zeros_in_huge_pages};
use crate::parallel;
use crate::rows::ParsedRows;

/// Equal fingerprints share a bucket, so each is searched alone. With this many, one fits in a core's cache at ten million students.
const BUCKETS: usize = 256;
/// Buckets grow by pages of this many fingerprints, so that no memory is held in reserve or copied.
const PAGE: usize = 1024;
/// Below this many IDs, starting threads takes longer than the search.
const MIN_FOR_THREADS: usize = 1 << 16;

#[derive(Clone, Default)]
struct Bucket {
    /// Where each of its full pages starts.
    full: Vec<usize>,
    on_disk: Vec<Extent>,
}

/// One worker's fingerprints.
pub(super) struct FingerprintWriter {
    /// All the pages. They cost nothing until they are used.
    memory: Vec<u64>,
    /// Where each unused page starts, the lowest last.
    free: Vec<usize>,
    /// For each bucket, the next place in its open page.
    next: [usize; BUCKETS],
    buckets: Vec<Bucket>,
    len: usize,
}

/// The row and fingerprint of each student who has an ID.
#[inline(always)]
pub(super) fn of_rows(parsed: &ParsedRows) -> impl Iterator<Item = (usize, u64)> {
    let hashes = parsed.id_hashes.iter().zip(&parsed.keys.status).enumerate();
    let with_ids = hashes.filter(|&(_, (&hash, status))| hash != 0 && status.is_student());
    with_ids.map(|(row, (&hash, _))| (row, hash ^ (parsed.keys.group(row) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}

impl FingerprintWriter {
    /// It keeps about so many `bytes` in memory.
    pub(super) fn new(bytes: usize) -> Self {
        let pages = (bytes / (PAGE * size_of::<u64>())).max(BUCKETS);
        Self {
            memory: zeros_in_huge_pages(pages * PAGE),
            free: (BUCKETS..pages).rev().map(|page| page * PAGE).collect(),
            next: std::array::from_fn(|bucket| bucket * PAGE),
            buckets: vec![Bucket::default(); BUCKETS],
            len: 0,
        }
    }

    #[inline(never)]
    pub(super) fn add(&mut self, parsed: &ParsedRows, overflow: &TempFile) -> Result<()> {
        const PER_CACHE_LINE: usize = 8;
        self.len += parsed.id_hashes.len();
        for (_, fingerprint) in of_rows(parsed) {
            let bucket = (fingerprint >> 56) as usize;
            let at = self.next[bucket];
            prefetch(self.memory.as_ptr().wrapping_add(at + PER_CACHE_LINE));
            (self.memory[at], self.next[bucket]) = (fingerprint, at + 1);
            if (at + 1).is_multiple_of(PAGE) {
                self.open_next_page(bucket, overflow)?;
            }
        }
        Ok(())
    }

    /// If no page is free, the bucket's full pages go to the `overflow` in one piece.
    #[cold]
    fn open_next_page(&mut self, bucket: usize, overflow: &TempFile) -> Result<()> {
        let (Bucket { full, on_disk }, next) = (&mut self.buckets[bucket], &mut self.next[bucket]);
        full.push(*next - PAGE);
        if self.free.is_empty() {
            let mut bytes = Vec::with_capacity(full.len() * PAGE);
            for &start in &*full {
                bytes.extend(self.memory[start..][..PAGE].iter().map(|fingerprint| fingerprint.to_ne_bytes()));
            }
            on_disk.push(overflow.append(bytes.as_flattened())?);
            self.free.append(full);
        }
        *next = self.free.pop().unwrap_or_default();
        Ok(())
    }

    /// The pages of a bucket that are in memory.
    fn pages(&self, bucket: usize) -> impl Iterator<Item = &[u64]> {
        let open = &self.memory[self.next[bucket] / PAGE * PAGE..self.next[bucket]];
        self.buckets[bucket].full.iter().map(|&start| &self.memory[start..][..PAGE]).chain([open])
    }
}

/// The fingerprints of all workers.
pub(super) struct Fingerprints {
    writers: Vec<FingerprintWriter>,
    overflow: TempFile,
}

impl Fingerprints {
    pub(super) fn new(writers: Vec<FingerprintWriter>, overflow: TempFile) -> Self {
        Self { writers, overflow }
    }

    /// The fingerprints that come more than once, in order.
    pub(super) fn repeated(self, threads: usize, control: &Control) -> Result<Vec<u64>> {
        let len: usize = self.writers.iter().map(|writer| writer.len).sum();
        let threads = if len < MIN_FOR_THREADS { 1 } else { threads };
        let found = parallel::map(threads, (0..BUCKETS).collect(), |bucket| {
            let mut bytes = Vec::new();
            for &extent in self.writers.iter().flat_map(|writer| &writer.buckets[bucket].on_disk) {
                self.overflow.read(extent, &mut bytes)?;
            }
            let read_back = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u64::from_ne_bytes));
            let in_memory = self.writers.iter().flat_map(|writer| writer.pages(bucket));
            control.check().map(|()| repeated_in(&Vec::from_iter(in_memory.chain([&read_back[..]]))))
        })?;
        drop(self);
        Ok(found.concat())
    }
}

/// Two sparse bit sets clear most fingerprints without a branch. Only those that share their bit with another are sorted.
fn repeated_in(pages: &[&[u64]]) -> Vec<u64> {
    let bits = (pages.iter().map(|page| page.len()).sum::<usize>() * 16).next_power_of_two().max(64);
    let locate = |fingerprint: u64| ((fingerprint as usize & (bits - 1)) / 64, 1_u64 << (fingerprint % 64));
    let fingerprints = || pages.iter().flat_map(|page| page.iter().copied());
    let mut words = vec![[0; 2]; bits / 64];
    fingerprints().map(locate).for_each(|(word, bit)| {
        let [once, twice] = &mut words[word];
        *twice |= *once & bit;
        *once |= bit;
    });
    let mut suspects = Vec::new();
    fingerprints().for_each(|fingerprint| {
        let (word, bit) = locate(fingerprint);
        if words[word][1] & bit != 0 {
            suspects.push(fingerprint);
        }
    });
    suspects.sort_unstable();
    suspects.chunk_by(|a, b| a == b).filter(|equal| equal.len() > 1).map(|equal| equal[0]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Status;

    #[test]
    fn only_repeats_are_found_whether_in_memory_or_on_disk() {
        let hash = |id: u64| id.wrapping_mul(0x2545_f491_4f6c_dd1d).rotate_left(7);
        for pages in [BUCKETS, BUCKETS + 9, 9 * BUCKETS] {
            let overflow = TempFile::default();
            let writers = [Vec::from_iter((1..400_000).chain([7])), vec![123_456, 500_000]].map(|ids| {
                let mut parsed = ParsedRows { id_hashes: ids.into_iter().map(hash).collect(), ..ParsedRows::default() };
                parsed.keys.status = vec![Status::Scored; parsed.id_hashes.len()];
                let mut writer = FingerprintWriter::new(pages * PAGE * size_of::<u64>());
                writer.add(&parsed, &overflow).unwrap();
                writer
            });
            assert_eq!(writers[0].buckets.iter().all(|bucket| bucket.on_disk.is_empty()), pages == 9 * BUCKETS);
            let mut expected = [hash(7), hash(123_456)];
            expected.sort_unstable();
            assert_eq!(Fingerprints::new(writers.into(), overflow).repeated(2, &Control::default()).unwrap(), expected);
        }
    }
}
