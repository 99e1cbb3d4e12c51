//! Finding the IDs that may repeat, from a 64-bit fingerprint of each student's ID and group.
//!
//! A match is only a suspicion, to be confirmed against the real IDs.

use crate::control::Control;
use crate::error::Result;
use crate::io::{Extent, TempFile};
use crate::parallel;
use crate::rows::ParsedRows;

/// Equal fingerprints share a bucket, so each is searched alone. With this many, one fits in a core's cache at ten million students.
const BUCKETS: usize = 256;
/// Buckets grow by pages of this many fingerprints, so that no memory is held in reserve or copied.
const PAGE: usize = 1024;
/// What all workers together keep in memory. The rest goes to a temporary file.
const MAX_BYTES: usize = 96 << 20;
/// Below this many IDs, starting threads takes longer than the search.
const MIN_FOR_THREADS: usize = 1 << 16;

type Page = Vec<[u8; 8]>;

#[derive(Clone, Default)]
struct Bucket {
    open: Page,
    full: Vec<Page>,
    on_disk: Vec<Extent>,
}

/// One worker's fingerprints.
pub(super) struct FingerprintWriter {
    buckets: Vec<Bucket>,
    len: usize,
    /// How many full pages a bucket may keep in memory.
    max_pages: usize,
}

/// The row and fingerprint of each student who has an ID.
#[inline(always)]
pub(super) fn of_rows(parsed: &ParsedRows) -> impl Iterator<Item = (usize, u64)> {
    let hashes = parsed.id_hashes.iter().zip(&parsed.keys.status).enumerate();
    let with_ids = hashes.filter(|&(_, (&hash, status))| hash != 0 && status.is_student());
    with_ids.map(|(row, (&hash, _))| (row, hash ^ (parsed.keys.group(row) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}

impl FingerprintWriter {
    pub(super) fn new(workers: usize) -> Self {
        Self {
            buckets: vec![Bucket::default(); BUCKETS],
            len: 0,
            max_pages: MAX_BYTES / (workers * BUCKETS * PAGE * 8),
        }
    }

    pub(super) fn add(&mut self, parsed: &ParsedRows, overflow: &TempFile) -> Result<()> {
        self.len += parsed.id_hashes.len();
        for (_, fingerprint) in of_rows(parsed) {
            let bucket = &mut self.buckets[(fingerprint >> 56) as usize];
            if bucket.open.len() == PAGE {
                bucket.turn_page(self.max_pages, overflow)?;
            }
            bucket.open.push(fingerprint.to_ne_bytes());
        }
        Ok(())
    }
}

impl Bucket {
    #[cold]
    fn turn_page(&mut self, max_pages: usize, overflow: &TempFile) -> Result<()> {
        if self.full.len() < max_pages {
            self.full.push(std::mem::replace(&mut self.open, Vec::with_capacity(PAGE)));
        } else {
            self.on_disk.push(overflow.append(self.open.as_flattened())?);
            self.open.clear();
        }
        Ok(())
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

    /// Those that come more than once, in order.
    pub(super) fn repeated(self, threads: usize, control: &Control) -> Result<Vec<u64>> {
        let len: usize = self.writers.iter().map(|writer| writer.len).sum();
        let threads = if len < MIN_FOR_THREADS { 1 } else { threads };
        let found = parallel::map(threads, (0..BUCKETS).collect(), |index| {
            let buckets = self.writers.iter().map(|writer| &writer.buckets[index]);
            let mut read_back = Vec::new();
            for &extent in buckets.clone().flat_map(|bucket| &bucket.on_disk) {
                self.overflow.read(extent, &mut read_back)?;
            }
            let in_memory = buckets.flat_map(|bucket| bucket.full.iter().chain([&bucket.open])).map(Vec::as_slice);
            control.check().map(|()| repeated_in(&Vec::from_iter(in_memory.chain([read_back.as_chunks().0]))))
        })?;
        drop(self);
        Ok(found.concat())
    }
}

/// Two sparse bit sets clear most fingerprints without a branch. Only those that share their bit with another are sorted.
fn repeated_in(pages: &[&[[u8; 8]]]) -> Vec<u64> {
    let bits = (pages.iter().map(|page| page.len()).sum::<usize>() * 16).next_power_of_two().max(64);
    let locate = |fingerprint: u64| ((fingerprint as usize & (bits - 1)) / 64, 1_u64 << (fingerprint % 64));
    let fingerprints = || pages.iter().flat_map(|page| page.iter().copied().map(u64::from_ne_bytes));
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
        for max_pages in [0, 9] {
            let overflow = TempFile::default();
            let writers = [Vec::from_iter((1..400_000).chain([7])), vec![123_456, 500_000]].map(|ids| {
                let mut parsed = ParsedRows { id_hashes: ids.into_iter().map(hash).collect(), ..ParsedRows::default() };
                parsed.keys.status = vec![Status::Scored; parsed.id_hashes.len()];
                let mut writer = FingerprintWriter { max_pages, ..FingerprintWriter::new(2) };
                writer.add(&parsed, &overflow).unwrap();
                writer
            });
            assert_eq!(writers[0].buckets[0].on_disk.is_empty(), max_pages > 0);
            let mut expected = [hash(7), hash(123_456)];
            expected.sort_unstable();
            assert_eq!(Fingerprints::new(writers.into(), overflow).repeated(2, &Control::default()).unwrap(), expected);
        }
    }
}
