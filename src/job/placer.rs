//! Giving each row of a batch its class and rank.

use crate::output::{GroupLines, Outcome, Placed};
use crate::placement::Thresholds;
use crate::rows::Reason;

/// Every group's lines by its number, side by side, so that rows which jump between thousands of groups stay in the cache.
pub(super) struct Placer<'a> {
    groups: Vec<&'a GroupLines>,
    /// Why each group has no lines, if it has none.
    unsplit: Vec<Option<Reason>>,
    /// `stride` integers for each group.
    thresholds: Vec<i64>,
    stride: usize,
    has_ranks: bool,
}

impl<'a> Placer<'a> {
    pub(super) fn new(groups: &'a [GroupLines]) -> Self {
        let mut groups: Vec<_> = groups.iter().collect();
        groups.sort_unstable_by_key(|group| group.number);
        let keys = |group: &'a GroupLines| group.lines.as_ref().map_or(&[][..], |(_, thresholds)| thresholds.keys());
        let stride = groups.iter().map(|group| keys(group).len()).max().unwrap_or(0);
        Self {
            unsplit: groups.iter().map(|group| group.lines.as_ref().err().copied()).collect(),
            thresholds: groups
                .iter()
                .flat_map(|group| keys(group).iter().copied().chain(std::iter::repeat(0)).take(stride))
                .collect(),
            stride,
            has_ranks: groups.iter().any(|group| group.ladder.is_some()),
            groups,
        }
    }

    /// Whether every group in the verdicts has been counted.
    pub(super) fn knows_groups_of(&self, placed: &Placed) -> bool {
        placed.verdicts.groups.iter().max().is_none_or(|&last| (last as usize) < self.groups.len().max(1))
    }

    /// Fills in the outcomes and ranks from the verdicts.
    pub(super) fn place(&self, Placed { verdicts, outcomes, ranks, .. }: &mut Placed) {
        let (status, keys) = (verdicts.status.iter().copied(), &verdicts.keys);
        outcomes.clear();
        // The same thing three times: the more is constant, the less is left for each row.
        match (&self.unsplit[..], &self.thresholds[..], verdicts.key_width) {
            ([None], &[line], 1) => outcomes
                .extend(status.zip(keys).map(|(status, &score)| Outcome::of(status, || class(&[line], &[score])))),
            (.., 1) => outcomes.extend(
                status
                    .enumerate()
                    .map(|(row, status)| Outcome::of(status, || self.outcome(verdicts.group(row), &[keys[row]]))),
            ),
            _ => outcomes.extend(
                status
                    .enumerate()
                    .map(|(row, status)| Outcome::of(status, || self.outcome(verdicts.group(row), verdicts.key(row)))),
            ),
        }
        ranks.clear();
        if self.has_ranks {
            ranks.extend(outcomes.iter().enumerate().map(|(row, outcome)| match outcome {
                Outcome::Placed(_) => {
                    self.groups[verdicts.group(row)].ladder.as_ref().map_or(0, |ladder| ladder.rank(verdicts.key(row)))
                }
                _ => 0,
            }));
        }
    }

    #[inline(always)]
    fn outcome(&self, group: usize, key: &[i64]) -> Outcome {
        self.unsplit[group]
            .map_or_else(|| class(&self.thresholds[group * self.stride..][..self.stride], key), Outcome::Unplaced)
    }
}

#[inline(always)]
fn class(thresholds: &[i64], key: &[i64]) -> Outcome {
    Outcome::Placed(Thresholds::class_among(thresholds, key) as u8)
}
