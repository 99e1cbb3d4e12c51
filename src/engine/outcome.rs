//! What is known of a row before the cutoffs are drawn, and what becomes of it.

use std::hash::{BuildHasher, Hash, Hasher};

use super::key::{ABSENT, Order, with_width};
use super::{Place, Score};
use crate::named::named_enum;

named_enum! {
    /// Why a student has no class, or has one that their score didn't decide.
    pub enum Reason {
        /// They have no score.
        Absent = "absent",
        /// A part of their total is missing.
        Incomplete = "incomplete",
        /// Their ID was excluded.
        Excluded = "excluded",
        /// Another row with their ID counts instead.
        Duplicate = "duplicate",
        /// Their group can't be split.
        NoSplit = "no_split",
        /// The saved lines don't cover their group.
        UnknownGroup = "unknown_group",
        /// No sizes were given for their group.
        NoSeats = "no_seats",
        /// They fail a requirement, and so are in the last class whatever their score.
        Ineligible = "ineligible",
        /// The school gave them their class.
        Fixed = "fixed",
        /// They stay where an earlier table has them.
        Kept = "kept",
    }
}

/// A place that a student has by a decision, or had in an earlier table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Given {
    pub place: Place,
    pub by: GivenBy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GivenBy {
    Fixed,
    Kept,
    /// The student competes like any other, and keeps the place if their score is near enough to it.
    WithinMargin,
}

impl Given {
    /// Why the student has the place, if they have it whatever the cutoffs are.
    #[inline(always)]
    pub(crate) fn reason(self) -> Option<Reason> {
        match self.by {
            GivenBy::Fixed => Some(Reason::Fixed),
            GivenBy::Kept => Some(Reason::Kept),
            GivenBy::WithinMargin => None,
        }
    }
}

/// What a row is, before any cutoff is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Scored,
    /// The student has no score, but is fixed or kept.
    GivenWithoutScore,
    Unplaced(Reason),
    NotStudent,
    Filtered,
    Rejected,
}

impl Status {
    pub(crate) fn is_student(self) -> bool {
        matches!(self, Self::Scored | Self::GivenWithoutScore | Self::Unplaced(_))
    }
}

/// What became of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// In the class with this index.
    Placed(u8),
    Unplaced(Reason),
    NotStudent,
    Filtered,
    Rejected,
}

impl Outcome {
    /// What the rule alone makes of a row that has no score.
    pub(super) fn of_unscored(status: Status) -> Self {
        match status {
            Status::Scored | Status::GivenWithoutScore => Self::Unplaced(Reason::Absent),
            Status::Unplaced(reason) => Self::Unplaced(reason),
            Status::NotStudent => Self::NotStudent,
            Status::Filtered => Self::Filtered,
            Status::Rejected => Self::Rejected,
        }
    }

    /// The index of a row's class among `classes`, which are followed by the unplaced and then by all other rows.
    #[inline(always)]
    pub(crate) fn index(self, classes: usize) -> usize {
        match self {
            Self::Placed(class) => class.into(),
            Self::Unplaced(_) => classes,
            Self::NotStudent | Self::Filtered | Self::Rejected => classes + 1,
        }
    }
}

/// A batch of rows, reduced to what the engine needs.
#[derive(Debug, Default)]
pub(crate) struct RowKeys {
    pub status: Vec<Status>,
    /// The parts in each key.
    pub width: usize,
    /// `width` parts for each row. The first is [`ABSENT`] where the row has no score.
    pub parts: Vec<i64>,
    /// Each student's group. Empty if there are no groups.
    pub groups: Vec<u32>,
    /// The students that each row stands for. Empty unless the input is a frequency table.
    pub counts: Vec<u64>,
    /// The conditions that each row fails, a bit for each: the filters, then the requirements. Empty if there are none.
    pub failed: Vec<u32>,
    /// The bits of the conditions that hold for one class alone.
    pub class_conditions: u32,
    /// Each row's given place, if it has one. Empty unless the rule has any.
    pub given: Vec<Option<Given>>,
    /// Each row's `choice_count` choices of class, first choice first.
    pub choices: Vec<u8>,
    pub choice_count: usize,
    pub score_order: Order,
}

impl RowKeys {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.status.len()
    }

    #[inline(always)]
    pub(crate) fn key(&self, row: usize) -> &[i64] {
        &self.parts[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub(crate) fn group(&self, row: usize) -> usize {
        self.groups.get(row).map_or(0, |&group| group as usize)
    }

    #[inline(always)]
    pub(crate) fn count(&self, row: usize) -> u64 {
        self.counts.get(row).copied().unwrap_or(1)
    }

    pub(crate) fn score(&self, row: usize) -> Option<Score> {
        (self.key(row)[0] != ABSENT).then(|| self.score_order.score(self.key(row)))
    }

    #[inline(always)]
    pub(crate) fn failed(&self, row: usize) -> u32 {
        self.failed.get(row).copied().unwrap_or(0)
    }

    /// For a student's row, whether they fail a requirement that holds for all classes.
    #[inline(always)]
    pub(crate) fn is_ineligible(&self, row: usize) -> bool {
        self.failed(row) & !self.class_conditions != 0
    }

    #[inline(always)]
    pub(crate) fn given(&self, row: usize) -> Option<Given> {
        self.given.get(row).copied().flatten()
    }

    /// The rows that have a given place.
    #[inline(always)]
    pub(crate) fn given_rows(&self) -> impl Iterator<Item = (usize, Given)> {
        self.given.iter().enumerate().filter_map(|(row, &given)| Some((row, given?)))
    }

    /// The class that a row has whatever the cutoffs are, and why.
    #[inline(always)]
    pub(crate) fn given_class(&self, row: usize) -> Option<(u8, Reason)> {
        self.given(row).and_then(|given| Some((given.place.class, given.reason()?)))
    }

    /// For a student's row, whether they compete for no seat.
    #[inline(always)]
    pub(crate) fn is_counted_apart(&self, row: usize) -> bool {
        self.is_ineligible(row) || self.given_class(row).is_some()
    }

    #[inline(always)]
    pub(crate) fn choices(&self, row: usize) -> &[u8] {
        &self.choices[row * self.choice_count..][..self.choice_count]
    }

    /// Which of a row's choices a class is, from 0.
    #[inline(always)]
    pub(crate) fn choice_of(&self, row: usize, class: u8) -> Option<usize> {
        self.choices(row).iter().position(|&choice| choice == class)
    }

    /// The keys of the scored rows that `group_of` gives a new group, to be counted in those.
    pub(crate) fn regrouped(&self, group_of: impl Fn(usize) -> Option<usize>) -> Self {
        let regroup = |row| match group_of(row).filter(|_| self.status[row] == Status::Scored) {
            Some(group) => (Status::Scored, group as u32),
            None => (Status::Filtered, 0),
        };
        let (status, groups) = (0..self.len()).map(regroup).unzip();
        Self {
            status,
            groups,
            width: self.width,
            parts: self.parts.clone(),
            counts: self.counts.clone(),
            ..Self::default()
        }
    }

    /// A hash of all that decides the rows' classes, by which a later pass knows that it read what the first counted.
    pub(crate) fn digest(&self) -> u64 {
        // The group of a row that is no student's is left undefined.
        let groups = self.groups.iter().zip(&self.status).fold(0_u32, |sum, (&group, status)| {
            sum.wrapping_add(group.wrapping_mul(group ^ 0x9e37_79b9) * u32::from(status.is_student()))
        });
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        (&self.parts, &self.failed, &self.counts, &self.choices, groups).hash(&mut hasher);
        self.given_rows().for_each(|given| given.hash(&mut hasher));
        hasher.finish()
    }

    /// One more than the highest group number.
    pub(crate) fn group_limit(&self) -> usize {
        self.groups.iter().copied().fold(0, u32::max) as usize + 1
    }

    /// It has no branches, so it compiles to vector instructions.
    pub(super) fn is_all_scored(&self) -> bool {
        self.status.iter().fold(true, |all, status| all & matches!(status, Status::Scored))
    }

    pub(crate) fn unscored_rows(&self) -> Vec<usize> {
        if self.is_all_scored() {
            return Vec::new();
        }
        (0..self.len()).filter(|&row| self.status[row] != Status::Scored).collect()
    }

    /// Visits the row, group and key of each student who has a score.
    #[inline(always)]
    pub(crate) fn each_scored(&self, mut visit: impl FnMut(usize, usize, &[i64])) {
        with_width!(self.width, |width| {
            for (row, (status, key)) in self.status.iter().zip(self.parts.chunks_exact(width)).enumerate() {
                if matches!(status, Status::Scored) {
                    visit(row, self.group(row), key);
                }
            }
        });
    }
}
