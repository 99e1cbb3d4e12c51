//! The columns of the annotated table, whatever its format.

use super::{Outcome, Placed};
use crate::input::{Batch, Cohort, HeaderRow};
use crate::named::Named;
use crate::placement::{Score, UNPLACED, key};
use crate::rows::{Cell, Criteria, Reason, number};

/// A column that placement adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Added {
    Score,
    Rank,
    Class,
    Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Input(usize),
    Added(Added),
}

impl Field {
    pub(crate) fn input(self) -> Option<usize> {
        if let Self::Input(column) = self { Some(column) } else { None }
    }
}

/// A cell of an added column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Value {
    None,
    Score(Score),
    Rank(u64),
    /// An index into the column's [`labels`](Added::labels).
    Label(usize),
}

impl Value {
    pub(super) fn to_f64(self) -> Option<f64> {
        if let Self::Score(score) = self { Some(score.to_f64()) } else { None }
    }

    pub(super) fn to_i64(self) -> Option<i64> {
        if let Self::Rank(rank) = self { Some(rank as i64) } else { None }
    }

    pub(super) fn to_label(self) -> Option<usize> {
        if let Self::Label(label) = self { Some(label) } else { None }
    }
}

impl Added {
    pub(crate) fn name(self, prefix: &str) -> String {
        let suffix = match self {
            Self::Score => "score",
            Self::Rank => "rank",
            Self::Class => "class",
            Self::Reason => "reason",
        };
        format!("{prefix}{suffix}")
    }

    /// Every text that the column can hold.
    pub(super) fn labels(self, classes: &[String]) -> Vec<&str> {
        match self {
            Self::Class => classes.iter().map(String::as_str).chain([UNPLACED]).collect(),
            Self::Reason => Reason::ALL.iter().map(|reason| reason.name()).collect(),
            Self::Score | Self::Rank => Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn label(self, outcome: Outcome, classes: usize) -> Option<usize> {
        match (self, outcome) {
            (Self::Class, Outcome::Placed(class)) => Some(class.into()),
            (Self::Class, Outcome::Unplaced(_)) => Some(classes),
            (Self::Reason, Outcome::Unplaced(reason)) => Some(reason as usize),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn value(self, placed: &Placed, row: usize, classes: usize) -> Value {
        match (self, placed.outcomes[row]) {
            (Self::Score, Outcome::Placed(_) | Outcome::Unplaced(_)) if placed.verdicts.key(row)[0] != key::ABSENT => {
                Value::Score(key::score(placed.verdicts.key(row)))
            }
            (Self::Rank, Outcome::Placed(_)) => Value::Rank(placed.ranks[row]),
            (_, outcome) => self.label(outcome, classes).map_or(Value::None, Value::Label),
        }
    }
}

pub(crate) struct Layout<'a> {
    pub cohort: &'a Cohort,
    pub criteria: &'a Criteria,
    pub classes: &'a [String],
    pub prefix: &'a str,
    /// The input's columns, less the unnamed ones at the end that hold nothing.
    pub columns: Vec<usize>,
    pub added: Vec<Added>,
}

impl Layout<'_> {
    pub(crate) fn fields(&self) -> Vec<Field> {
        self.columns.iter().copied().map(Field::Input).chain(self.added.iter().copied().map(Field::Added)).collect()
    }

    pub(crate) fn name(&self, field: Field) -> String {
        match field {
            Field::Input(column) => self.cohort.names[column].clone(),
            Field::Added(added) => added.name(self.prefix),
        }
    }

    pub(super) fn has_header(&self) -> bool {
        self.cohort.parts[0].header.row != Some(HeaderRow::None)
    }

    /// The place of a score or tie-break column among the numeric ones.
    pub(super) fn numeric_index(&self, column: usize) -> Option<usize> {
        let tie_breaks = self.criteria.tie_breaks.iter().map(|(column, _)| column);
        self.criteria.scores.iter().chain(tie_breaks).position(|&numeric| numeric == column)
    }

    /// The number in a score or tie-break cell. `None` for an absence, or a summary row's words.
    pub(super) fn number(&self, batch: &Batch<'_>, numeric_index: usize, cell: Cell<'_>) -> Option<f64> {
        let score = number::read(cell, batch.part.marks[numeric_index]).ok()?.value.score;
        (!self.criteria.absent.has_value(score)).then(|| score.to_f64())
    }
}
