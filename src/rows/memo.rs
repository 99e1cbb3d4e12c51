//! What an earlier pass found out about a batch.

use crate::engine::{RowKeys, Status};

#[derive(Clone, Debug)]
pub(crate) struct BatchMemo {
    pub rows: usize,
    pub rejected: usize,
    /// How many of the unnamed columns at the end must be kept to lose nothing.
    pub unnamed_in_use: usize,
    pub ids_matter: bool,
    /// See [`RowKeys::digest`].
    pub digest: u64,
    pub failures: Option<Failures>,
    pub groups: Option<GroupNumbers>,
    /// See [`choices_of`].
    pub choices: Option<Vec<u8>>,
}

/// The rows' choices, so that later passes needn't look them up. `None` without choices, or if one may be a bad cell.
pub(crate) fn choices_of(rows: &RowKeys) -> Option<Vec<u8>> {
    (rows.choice_count > 0 && !has_odd_rows(rows)).then(|| rows.choices.clone())
}

/// Whether a row is rejected or set aside, which a later pass finds only by reading the same cells.
fn has_odd_rows(rows: &RowKeys) -> bool {
    rows.status.iter().fold(false, |found, status| found | matches!(status, Status::Rejected | Status::NotStudent))
}

/// Each row's group, so that later passes needn't look it up among thousands.
#[derive(Clone, Debug)]
pub(crate) struct GroupNumbers(Vec<u16>);

impl GroupNumbers {
    /// `None` without groups, or with too many.
    pub(crate) fn of(rows: &RowKeys) -> Option<Self> {
        let fits = !rows.groups.is_empty() && rows.group_limit() <= 1 << u16::BITS;
        fits.then(|| Self(rows.groups.iter().map(|&group| group as u16).collect()))
    }

    pub(super) fn restore(&self, groups: &mut Vec<u32>) {
        groups.clear();
        groups.extend(self.0.iter().map(|&group| u32::from(group)));
    }
}

/// The conditions that each row fails, so that later passes needn't read their columns. Each condition has a bit for
/// each row.
#[derive(Clone, Debug)]
pub(crate) struct Failures(Vec<u32>);

const BITS: usize = u32::BITS as usize;

impl Failures {
    /// `None` without `conditions`, or if a cell in one of their columns may have got a row rejected or set aside.
    pub(crate) fn of(rows: &RowKeys, conditions: usize) -> Option<Self> {
        if conditions == 0 || has_odd_rows(rows) {
            return None;
        }
        let pack = |condition: usize| {
            let word = move |rows: &[u32]| rows.iter().rfold(0, |word, failed| word << 1 | failed >> condition & 1);
            rows.failed.chunks(BITS).map(word)
        };
        Some(Self((0..conditions).flat_map(pack).collect()))
    }

    /// Sets the bits of [`RowKeys::failed`].
    pub(super) fn restore(&self, failed: &mut [u32]) {
        for (condition, words) in self.0.chunks(failed.len().div_ceil(BITS).max(1)).enumerate() {
            for (rows, word) in failed.chunks_mut(BITS).zip(words) {
                rows.iter_mut().enumerate().for_each(|(row, failed)| *failed |= (word >> row & 1) << condition);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_are_restored_as_they_were_or_not_kept() {
        let restored = |groups: &[u32]| {
            let mut restored = vec![9];
            GroupNumbers::of(&RowKeys { groups: groups.to_vec(), ..RowKeys::default() })?.restore(&mut restored);
            Some(restored)
        };
        assert_eq!(restored(&[3, 65_535, 0]), Some(vec![3, 65_535, 0]));
        assert_eq!(restored(&[3, 65_536]), None);
    }

    #[test]
    fn failures_are_restored_as_they_were() {
        proptest::proptest!(crate::seeded(200), |(failed in proptest::collection::vec(0..8_u32, 0..100))| {
            let rows = RowKeys { status: vec![Status::Scored; failed.len()], failed, ..RowKeys::default() };
            let mut restored = vec![0; rows.len()];
            Failures::of(&rows, 3).unwrap().restore(&mut restored);
            assert_eq!(restored, rows.failed);
        });
    }
}
