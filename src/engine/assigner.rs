//! Giving each row of a batch its class and rank.

use super::{GroupCounts, Outcome, RankTable, Reason, RowKeys, Thresholds};

/// What became of each row of a batch.
#[derive(Default)]
pub(crate) struct Assigned {
    pub outcomes: Vec<Outcome>,
    /// Empty unless ranks are wanted.
    pub ranks: Vec<u64>,
}

/// The result of drawing the cutoffs.
pub(crate) struct Placement {
    /// The number of each group, in the summary's order.
    pub groups: Vec<usize>,
    pub counts: GroupCounts,
    pub assigner: Assigner,
}

/// The cutoffs of every group, by its number. They lie in one array, so that rows which jump between
/// thousands of groups still find them in the cache.
pub(crate) struct Assigner {
    /// Why each group has no cutoffs, if it has none.
    unsplit: Vec<Option<Reason>>,
    /// `stride` integers for each group.
    thresholds: Vec<i64>,
    stride: usize,
    /// Empty unless ranks are wanted.
    ranks: Vec<RankTable>,
}

impl Assigner {
    pub(crate) fn new(groups: usize, classes: usize, key_width: usize) -> Self {
        let stride = (classes - 1) * key_width;
        Self { unsplit: vec![None; groups], thresholds: vec![0; groups * stride], stride, ranks: Vec::new() }
    }

    pub(crate) fn set(&mut self, group: usize, thresholds: Result<Thresholds, Reason>, ranks: Option<RankTable>) {
        match thresholds {
            Ok(own) => self.thresholds[group * self.stride..][..self.stride].copy_from_slice(own.keys()),
            Err(reason) => self.unsplit[group] = Some(reason),
        }
        if let Some(ranks) = ranks {
            self.ranks.resize_with(self.unsplit.len(), RankTable::default);
            self.ranks[group] = ranks;
        }
    }

    pub(crate) fn is_split(&self, group: usize) -> bool {
        self.unsplit[group].is_none()
    }

    /// The group's ranks, if they were wanted and it is split.
    pub(crate) fn ranks_of(&self, group: usize) -> Option<&RankTable> {
        self.ranks.get(group).filter(|_| self.is_split(group))
    }

    #[inline(always)]
    pub(crate) fn outcome(&self, group: usize, key: &[i64]) -> Outcome {
        match self.unsplit[group] {
            Some(reason) => Outcome::Unplaced(reason),
            None => class(&self.thresholds[group * self.stride..][..self.stride], key),
        }
    }

    pub(crate) fn assign(&self, rows: &RowKeys, Assigned { outcomes, ranks }: &mut Assigned) {
        let status = rows.status.iter().copied();
        outcomes.clear();
        // The first arm is the usual rule, which the compiler can vectorize.
        if let ([None], &[cutoff]) = (&self.unsplit[..], &self.thresholds[..]) {
            let assign = |(status, &score)| Outcome::of(status, || class(&[cutoff], &[score]));
            outcomes.extend(status.zip(&rows.parts).map(assign));
        } else {
            let assign = |(row, status)| Outcome::of(status, || self.outcome(rows.group(row), rows.key(row)));
            outcomes.extend(status.enumerate().map(assign));
        }
        ranks.clear();
        if !self.ranks.is_empty() {
            ranks.extend(outcomes.iter().enumerate().map(|(row, outcome)| match outcome {
                Outcome::Placed(_) => self.ranks[rows.group(row)].rank(rows.key(row)),
                _ => 0,
            }));
        }
    }
}

#[inline(always)]
fn class(thresholds: &[i64], key: &[i64]) -> Outcome {
    Outcome::Placed(Thresholds::class_among(thresholds, key) as u8)
}
