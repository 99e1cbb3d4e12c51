//! Finding the IDs that may repeat, in eight bytes a student.

use std::hash::{BuildHasher, Hasher};

use super::{Cell, Cells, Criteria, Verdicts};
use crate::named::named_enum;

/// Enough that a bucket's table fits in a core's cache at ten million students.
const BUCKETS: usize = 256;
/// Buckets grow by pages, so that no memory is held in reserve or copied.
const PAGE: usize = 1024;

named_enum! {
    /// What to do about an ID that repeats within a group.
    #[derive(Default)]
    pub enum Duplicates {
        /// Stop, and name both rows.
        #[default]
        Error = "error",
        /// Keep the first row.
        First = "first",
        /// Keep the last row.
        Last = "last",
        /// Keep the row with the highest key: the first of equals, and a score before none.
        Best = "best",
        /// Count every row, and skip the check.
        Allow = "allow",
    }
}

/// Never 0, which stands for no ID.
#[inline(always)]
pub(super) fn hash_id(id: &[u8]) -> u64 {
    let mut hasher = foldhash::quality::FixedState::with_seed(id.len() as u64).build_hasher();
    hasher.write(id);
    hasher.finish().max(1)
}

/// Whether different students may share this row's ID: a spreadsheet has rounded it, or it only marks a missing one.
pub(crate) fn is_ruined(cells: &impl Cells, row: usize, criteria: &Criteria) -> bool {
    criteria.id.iter().any(|&column| match cells.cell(row, column, &mut Vec::new()) {
        // A spreadsheet keeps 15 digits, and a 32-bit float 7.
        Cell::Double(id) if id.abs() >= 1e15 => true,
        Cell::Single(id) if id.abs() >= 1e7 => true,
        _ => {
            let id = cells.string(row, column);
            has_exponent(&id) || criteria.absent.has_word(id.as_bytes())
        }
    })
}

/// As `1.23457E+11` has.
fn has_exponent(id: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let Some((mantissa, exponent)) = id.split_once("E+").or_else(|| id.split_once("e+")) else { return false };
    is_digits(exponent) && mantissa.splitn(2, ['.', ',']).all(is_digits)
}

/// A 64-bit fingerprint of every student's ID and group. A match is only a suspicion, to be confirmed against the real IDs.
pub(crate) struct Fingerprints(Vec<Bucket>);

#[derive(Default)]
pub(crate) struct Bucket {
    full: Vec<Vec<u64>>,
    open: Vec<u64>,
}

impl Default for Fingerprints {
    fn default() -> Self {
        Self((0..BUCKETS).map(|_| Bucket::default()).collect())
    }
}

impl Fingerprints {
    /// The row and fingerprint of each student who has an ID.
    #[inline(always)]
    pub(crate) fn of(verdicts: &Verdicts) -> impl Iterator<Item = (usize, u64)> {
        let hashes = verdicts.id_hashes.iter().zip(&verdicts.status).enumerate();
        hashes.filter(|&(_, (&hash, status))| hash != 0 && status.is_student()).map(|(row, (&hash, _))| {
            (row, (hash ^ (verdicts.group(row) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)).max(1))
        })
    }

    pub(crate) fn add(&mut self, verdicts: &Verdicts) {
        for (_, fingerprint) in Self::of(verdicts) {
            let bucket = &mut self.0[(fingerprint >> 56) as usize];
            if bucket.open.len() == PAGE {
                bucket.full.push(std::mem::replace(&mut bucket.open, Vec::with_capacity(PAGE)));
            }
            bucket.open.push(fingerprint);
        }
    }

    /// Equal fingerprints share a bucket, so each can be searched alone.
    pub(crate) fn into_buckets(self) -> Vec<Bucket> {
        self.0
    }
}

impl Bucket {
    pub(crate) fn len(&self) -> usize {
        self.full.len() * PAGE + self.open.len()
    }

    /// Appends the fingerprints that come more than once. `seen` is scratch space.
    pub(crate) fn find_repeats(&self, seen: &mut Vec<u64>, repeats: &mut Vec<u64>) {
        // A sparse bit set clears most fingerprints without a hard-to-predict probe. Only those
        // that share their bit with another go on to be compared.
        let bits = (self.len() * 32).next_power_of_two().max(64);
        seen.clear();
        seen.resize(bits / 32, 0);
        let (once, twice) = seen.split_at_mut(bits / 64);
        let locate = |fingerprint: u64| ((fingerprint as usize & (bits - 1)) / 64, 1_u64 << (fingerprint % 64));
        let pages = || self.full.iter().chain([&self.open]);
        for page in pages() {
            for (word, bit) in page.iter().copied().map(locate) {
                twice[word] |= once[word] & bit;
                once[word] |= bit;
            }
        }
        let mut distinct = foldhash::HashSet::default();
        for page in pages() {
            for &fingerprint in page {
                let (word, bit) = locate(fingerprint);
                if twice[word] & bit != 0 && !distinct.insert(fingerprint) {
                    repeats.push(fingerprint);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rows::Status;

    #[test]
    fn only_the_repeated_id_is_suspected() {
        let ids = (0..400_000).chain([123_456]);
        let id_hashes: Vec<_> = ids.map(|id| hash_id(id.to_string().as_bytes())).collect();
        let mut fingerprints = Fingerprints::default();
        fingerprints.add(&Verdicts { status: vec![Status::Scored; id_hashes.len()], id_hashes, ..Verdicts::default() });
        let mut repeats = Vec::new();
        fingerprints.into_buckets().iter().for_each(|bucket| bucket.find_repeats(&mut Vec::new(), &mut repeats));
        assert_eq!(repeats, [hash_id(b"123456")]);
    }

    #[test]
    fn knows_a_ruined_id() {
        assert!(["1.23457E+11", "1,2E+15", "2E+11"].into_iter().all(has_exponent));
        assert!(!["12E11", "E+11", "ROOME+1"].into_iter().any(has_exponent));
    }
}
