//! The columns of the annotated table, whatever its format.

use crate::engine::{Assigned, Classes, Outcome, Reason, RowKeys, Score, Status, UNPLACED};
use crate::input::Cohort;
use crate::named::Named;
use crate::options::HeaderRow;
use crate::rows::{ColumnRoles, Formats};

/// A column that placement adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Added {
    Score,
    Rank,
    Class,
    Section,
    /// The section as a label, where any has a name.
    NamedSection,
    Choice,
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
pub(crate) enum AddedValue {
    None,
    Score(Score),
    /// A rank, a section or a choice.
    Integer(u64),
    /// An index into the column's [`labels`](Added::labels).
    Label(usize),
}

#[cfg(feature = "parquet")]
impl AddedValue {
    pub(crate) fn to_f64(self) -> Option<f64> {
        if let Self::Score(score) = self { Some(score.to_f64()) } else { None }
    }

    pub(crate) fn to_i64(self) -> Option<i64> {
        if let Self::Integer(integer) = self { Some(integer as i64) } else { None }
    }

    pub(crate) fn to_label(self) -> Option<usize> {
        if let Self::Label(label) = self { Some(label) } else { None }
    }
}

impl Added {
    pub(crate) fn name(self, prefix: &str) -> String {
        let suffix = match self {
            Self::Score => "score",
            Self::Rank => "rank",
            Self::Class => "class",
            Self::Section | Self::NamedSection => "section",
            Self::Choice => "choice",
            Self::Reason => "reason",
        };
        format!("{prefix}{suffix}")
    }

    /// Every text that the column can hold.
    pub(crate) fn labels(self, classes: &Classes) -> Vec<&str> {
        match self {
            Self::Class => classes.iter().map(String::as_str).chain([UNPLACED]).collect(),
            Self::Reason => Reason::ALL.iter().map(|reason| reason.name()).collect(),
            Self::NamedSection => classes.section_labels().collect(),
            Self::Score | Self::Rank | Self::Section | Self::Choice => Vec::new(),
        }
    }

    #[inline(always)]
    pub(crate) fn value(self, keys: &RowKeys, assigned: &Assigned, row: usize, classes: usize) -> AddedValue {
        match (self, assigned.outcomes[row]) {
            (Self::Score, Outcome::Placed(_) | Outcome::Unplaced(_)) => {
                keys.score(row).map_or(AddedValue::None, AddedValue::Score)
            }
            (Self::Rank, Outcome::Placed(_)) if keys.status[row] == Status::Scored => {
                AddedValue::Integer(assigned.ranks[row])
            }
            (Self::Class, Outcome::Placed(class)) => AddedValue::Label(class.into()),
            (Self::Class, Outcome::Unplaced(_)) => AddedValue::Label(classes),
            (Self::Section, _) if assigned.sections[row] > 0 => AddedValue::Integer(assigned.sections[row].into()),
            (Self::NamedSection, _) if let Some(label) = assigned.section_labels[row] => {
                AddedValue::Label(label.into())
            }
            (Self::Choice, Outcome::Placed(class)) if let Some(choice) = keys.choice_of(row, class) => {
                AddedValue::Integer(choice as u64 + 1)
            }
            (Self::Reason, _) if let Some(reason) = assigned.reason_given(row) => AddedValue::Label(reason as usize),
            (Self::Reason, Outcome::Unplaced(reason)) => AddedValue::Label(reason as usize),
            (Self::Reason, Outcome::Placed(_)) if keys.is_ineligible(row) => {
                AddedValue::Label(Reason::Ineligible as usize)
            }
            _ => AddedValue::None,
        }
    }
}

pub(crate) struct Layout<'a> {
    pub cohort: &'a Cohort,
    pub roles: &'a ColumnRoles,
    pub formats: &'a Formats,
    pub classes: &'a Classes,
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
            Field::Input(column) => self.cohort.output_name(column, self.prefix),
            Field::Added(added) => added.name(self.prefix),
        }
    }

    pub(crate) fn has_header(&self) -> bool {
        self.cohort.parts[0].header().row != Some(HeaderRow::None)
    }

    /// What a cell holds, if its column is a score or a tie-break of numbers.
    #[cfg(any(feature = "parquet", feature = "workbook"))]
    pub(super) fn value(&self, part: usize, column: usize, cell: crate::rows::Cell<'_>) -> Option<crate::rows::Value> {
        (self.roles.is_in_key(column) && self.formats.dates_of(column).is_none())
            .then(|| crate::rows::Value::of(cell, self.formats.of(part, column), &self.roles.vocabulary))
    }
}
