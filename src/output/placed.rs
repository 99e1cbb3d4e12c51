//! What the writers are given.

use crate::error::Result;
use crate::input::Batch;
use crate::named::Named;
use crate::placement::{Division, Histogram, KeyCounts, Ladder, Thresholds};
use crate::rows::{Reason, Status, Verdicts};

/// One group, and the lines drawn in it.
pub(crate) struct GroupLines {
    /// The number by which verdicts know it.
    pub number: usize,
    pub values: Vec<String>,
    pub counts: KeyCounts,
    /// Its lines, or why it has none.
    pub lines: Result<(Division, Thresholds), Reason>,
    /// Present if ranks are wanted.
    pub ladder: Option<Ladder>,
}

impl GroupLines {
    /// The placed students of `groups` together. `None` if there are none.
    pub(crate) fn histogram(groups: &[Self], classes: usize, most_bins: usize) -> Option<Histogram> {
        let split: Vec<_> =
            groups.iter().filter_map(|group| Some((&group.counts, &group.lines.as_ref().ok()?.1))).collect();
        Histogram::new(&split, classes, most_bins)
    }

    #[inline(always)]
    pub(crate) fn outcome(&self, key: &[i64]) -> Outcome {
        match &self.lines {
            Ok((_, thresholds)) => Outcome::Placed(thresholds.class_of(key) as u8),
            Err(reason) => Outcome::Unplaced(*reason),
        }
    }
}

/// What became of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Placed(u8),
    Unplaced(Reason),
    NotStudent,
    Rejected,
}

impl Outcome {
    /// `place` is asked only about a row that has a score.
    #[inline(always)]
    pub(crate) fn of(status: Status, place: impl FnOnce() -> Self) -> Self {
        match status {
            Status::Scored => place(),
            Status::Unplaced(reason) => Self::Unplaced(reason),
            Status::NotStudent => Self::NotStudent,
            Status::Rejected => Self::Rejected,
        }
    }

    /// Every outcome that a written row can have, in order of [`index`](Self::index).
    pub(super) fn all(classes: usize) -> impl Iterator<Item = Self> {
        (0..classes as u8)
            .map(Self::Placed)
            .chain(Reason::ALL.iter().copied().map(Self::Unplaced))
            .chain([Self::NotStudent])
    }

    #[inline(always)]
    pub(super) fn index(self, classes: usize) -> usize {
        match self {
            Self::Placed(class) => class.into(),
            Self::Unplaced(reason) => classes + reason as usize,
            Self::NotStudent | Self::Rejected => classes + Reason::ALL.len(),
        }
    }
}

/// The rows of one batch, placed.
#[derive(Default)]
pub(crate) struct Placed {
    pub verdicts: Verdicts,
    pub outcomes: Vec<Outcome>,
    /// Empty unless ranks are wanted.
    pub ranks: Vec<u64>,
    /// The rows with text that looks like a formula, in order.
    pub formula_rows: Vec<usize>,
}

impl Placed {
    /// The rows that the annotated table has: all but the rejected ones.
    pub(crate) fn kept_rows(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.outcomes.len()).filter(|&row| self.outcomes[row] != Outcome::Rejected)
    }
}

/// What a sink made of one batch. Reused from batch to batch.
#[derive(Default)]
pub(crate) struct Piece {
    pub bytes: Vec<u8>,
    /// For a sink that divides `bytes` into stretches: a number of its own for each, and the stretch's end.
    pub marks: Vec<(usize, usize)>,
}

impl Piece {
    pub(super) fn mark(&mut self, tag: usize) {
        self.marks.push((tag, self.bytes.len()));
    }

    pub(super) fn stretches(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.marks.iter().scan(0, |start, &(tag, end)| Some((tag, &self.bytes[std::mem::replace(start, end)..end])))
    }
}

/// Something that takes every placed row.
pub(crate) trait Sink: Sync {
    /// Does the work that can go on beside other batches. `piece` is empty.
    fn prepare(&self, _: &Batch<'_>, _: &Placed, _piece: &mut Piece) -> Result<()> {
        Ok(())
    }

    /// Takes the batches one at a time, in input order.
    fn commit(&self, batch: &Batch<'_>, placed: &Placed, piece: &Piece) -> Result<()>;

    fn finish(&self) -> Result<()> {
        Ok(())
    }
}
