//! What the parser makes of a batch, and what can be wrong with a row.

use super::non_numbers::{NonNumber, mark_absent};
use super::number::Unreadable;
use super::{Cells, ColumnRoles, Evidence, FieldCount};
use crate::engine::{RowKeys, Status};
use crate::error::{Code, Error, Location};
use crate::options::{DecimalMark, MarkRange};
use crate::remedy::Remedy;
use crate::text::counted;

const PAST_ANY_SCORE: &str = "is outside the range of scores, -9000000000 to 9000000000";

/// The remedies for any bad row.
pub(super) fn set_aside() -> Vec<Remedy> {
    vec!["correct it".into(), Remedy::new("or set bad rows aside").ask("rejects", "FILE")]
}

/// What makes a row bad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    FieldCount(FieldCount),
    NoId { column: usize },
    Cell { column: usize, flaw: Flaw },
    TotalOutOfRange,
}

/// What is wrong with one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    Number(Unreadable),
    /// The number has another decimal mark than this one, which the user set.
    WrongMark(DecimalMark),
    Count,
    /// It is no number, and none of the grades.
    Grade,
    /// It names no class.
    Choice,
    /// It names no class or section.
    Fixed,
    Date,
    OutsideRange(MarkRange),
}

impl Fault {
    /// The column at fault, if one is.
    pub(crate) fn column(self) -> Option<usize> {
        match self {
            Self::NoId { column } | Self::Cell { column, .. } => Some(column),
            Self::FieldCount(_) | Self::TotalOutOfRange => None,
        }
    }

    pub(crate) fn to_error(self, cells: &impl Cells, row: usize, location: Location, names: &[String]) -> Error {
        let error = match self {
            Self::FieldCount(FieldCount { fields, expected, .. }) => {
                let cause = format!("the row has {}, but the header has {expected}", counted(fields as u64, "field"));
                Error::new(Code::FieldCount, cause).at(location)
            }
            Self::NoId { column } => {
                Error::new(Code::MissingId, "the row has a score but no ID").at(location.in_column(&names[column]))
            }
            Self::Cell { column, flaw } => return flaw.to_error(cells.string(row, column), location, &names[column]),
            Self::TotalOutOfRange => Error::new(Code::OutOfRange, format!("the total {PAST_ANY_SCORE}")).at(location),
        };
        error.with_remedies(set_aside())
    }
}

impl Flaw {
    fn to_error(self, value: String, location: Location, column: &str) -> Error {
        let (code, statement) = match self {
            Self::Number(Unreadable::NotANumber) => (Code::NotANumber, "is not a number"),
            Self::Number(Unreadable::OutOfRange) => (Code::OutOfRange, PAST_ANY_SCORE),
            Self::WrongMark(mark) => (Code::NotANumber, &*format!("is not a number with --decimal {mark}")),
            Self::Count => (Code::BadCount, "is not a whole number of students from 0 to 9000000000"),
            Self::Grade => (Code::NotANumber, "is none of the grades of --points"),
            Self::Choice => (Code::UnknownClass, "is no class"),
            Self::Fixed => (Code::UnknownClass, "is no class or section"),
            Self::Date => (Code::NotADate, "is not a date that can be read"),
            Self::OutsideRange(range) => (Code::OutOfRange, &*format!("is outside --range {range}")),
        };
        let error = Error::of_value(code, location.in_column(column), &value, statement);
        match self {
            Self::Date => error
                .with_remedy("write it as 2012-02-14, with four digits in the year")
                .or_remedy(Remedy::new("if it stands for no date, say so").add("absent", [value])),
            Self::Grade => error.with_remedy("correct it, or add it to the grades").or_remedy(mark_absent(&[value])),
            Self::Number(Unreadable::NotANumber) => match NonNumber::of(&value) {
                NonNumber::Formula => error
                    .with_remedy("this formula has no stored result: open the file in a spreadsheet and save it again"),
                _ if value == column => {
                    error.with_remedy("the header repeats here: delete this row, or give the parts as separate files")
                }
                NonNumber::Word => error.with_remedy(mark_absent(&[value])),
                NonNumber::Garbled => error.with_remedies(set_aside()),
            },
            _ => error.with_remedies(set_aside()),
        }
    }
}

/// A batch of rows, parsed a column at a time. Reused from batch to batch.
#[derive(Debug, Default)]
pub(crate) struct ParsedRows {
    pub keys: RowKeys,
    /// Each student's roster folder. Empty unless those differ from the groups.
    pub folders: Vec<u32>,
    /// Each student's stratum. Empty unless sections are balanced.
    pub strata: Vec<u32>,
    /// A hash of each row's ID, or 0 for none. Empty unless repeats are being looked for.
    pub id_hashes: Vec<u64>,
    /// The rejected rows, in order.
    pub faults: Vec<(usize, Fault)>,
    /// The row and column of the first number to give each kind of evidence, in order of the rows.
    pub evidence: Vec<(usize, usize, Evidence)>,
    /// The row and column of each number that lost places.
    pub rounded: Vec<(usize, usize)>,
    /// The row and column of each cell that is nearly the text of a condition.
    pub near_matches: Vec<(usize, usize)>,
    /// The row and column of each mark that is above its full marks.
    pub above_maximum: Vec<(usize, usize)>,
    /// The students in whose total a missed paper counts as 0.
    pub partial_totals: Vec<usize>,
    /// The students whose ID has no digit.
    pub odd_ids: Vec<usize>,
    /// Whether any row's ID, or its lack, bears on its status. If not, later passes needn't read IDs.
    pub ids_matter: bool,
    /// Whether any row was set aside for something other than its ID.
    pub has_rows_set_aside: bool,
}

impl ParsedRows {
    pub(super) fn reset(&mut self, rows: usize, roles: &ColumnRoles) {
        self.keys.status.clear();
        self.keys.status.resize(rows, Status::Scored);
        self.keys.width = roles.key_width();
        self.keys.class_conditions = roles.class_conditions();
        self.keys.score_order = roles.score_order;
        self.keys.parts.resize(rows * self.keys.width, 0);
        self.keys.failed.clear();
        self.keys.failed.resize(if roles.tests.is_empty() { 0 } else { rows }, 0);
        self.near_matches.clear();
        self.keys.counts.clear();
        self.id_hashes.clear();
        self.faults.clear();
        self.evidence.clear();
        self.rounded.clear();
        self.above_maximum.clear();
        self.partial_totals.clear();
        self.odd_ids.clear();
        self.ids_matter = false;
        self.has_rows_set_aside = false;
    }

    pub(super) fn drop_faults_of_rows_set_aside(&mut self) {
        self.has_rows_set_aside = true;
        self.faults.retain(|&(row, _)| self.keys.status[row] == Status::Rejected);
    }

    #[cold]
    pub(super) fn reject_cell(&mut self, row: usize, column: usize, flaw: Flaw) {
        self.reject(row, Fault::Cell { column, flaw });
    }

    #[cold]
    pub(super) fn reject(&mut self, row: usize, fault: Fault) {
        self.keys.status[row] = Status::Rejected;
        self.faults.push((row, fault));
    }
}
