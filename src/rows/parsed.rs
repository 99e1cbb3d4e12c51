//! What the parser makes of a batch, and what can be wrong with a row.

use super::non_numbers::{NonNumber, mark_absent};
use super::number::Unreadable;
use super::{Cells, ColumnRoles, Evidence, FieldCount};
use crate::engine::{RowKeys, Status};
use crate::error::{Code, Error, Location};
use crate::options::{DecimalMark, MarkRange};
use crate::remedy::Remedy;
use crate::text::{counted, quoted};

/// The remedies for any bad row.
pub(super) fn set_aside() -> Vec<Remedy> {
    vec!["correct it".into(), Remedy::new("or set bad rows aside").ask("rejects", "FILE")]
}

/// What makes a row bad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    FieldCount(FieldCount),
    NoId {
        column: usize,
    },
    Number {
        column: usize,
        why: Unreadable,
    },
    /// The number has the other mark than the user set.
    WrongMark {
        column: usize,
        expected: DecimalMark,
    },
    Count {
        column: usize,
    },
    /// It is no number, and none of the grades.
    Grade {
        column: usize,
    },
    /// It names no class.
    Choice {
        column: usize,
    },
    /// It names no class or section.
    Fixed {
        column: usize,
    },
    Date {
        column: usize,
    },
    OutsideRange {
        column: usize,
        range: MarkRange,
    },
    TotalOutOfRange,
}

impl Fault {
    /// The column at fault, if one is.
    pub(crate) fn column(self) -> Option<usize> {
        match self {
            Self::NoId { column }
            | Self::Number { column, .. }
            | Self::WrongMark { column, .. }
            | Self::Count { column }
            | Self::Grade { column }
            | Self::Choice { column }
            | Self::Fixed { column }
            | Self::Date { column }
            | Self::OutsideRange { column, .. } => Some(column),
            Self::FieldCount(_) | Self::TotalOutOfRange => None,
        }
    }

    pub(crate) fn to_error(self, cells: &impl Cells, row: usize, location: Location, names: &[String]) -> Error {
        const RANGE: &str = "is outside the range of scores, -9000000000 to 9000000000";
        let in_cell = |code, column: usize, statement: &str| {
            let value = cells.string(row, column);
            Error::new(code, format!("{} {statement}", quoted(&value)))
                .at(location.clone().in_column(&names[column]))
                .with_value(&value)
        };
        let error = match self {
            Self::FieldCount(FieldCount { fields, expected, .. }) => {
                let cause = format!("the row has {}, but the header has {expected}", counted(fields as u64, "field"));
                Error::new(Code::FieldCount, cause).at(location)
            }
            Self::NoId { column } => {
                Error::new(Code::MissingId, "the row has a score but no ID").at(location.in_column(&names[column]))
            }
            Self::TotalOutOfRange => Error::new(Code::OutOfRange, format!("the total {RANGE}")).at(location),
            Self::Count { column } => {
                in_cell(Code::BadCount, column, "is not a whole number of students from 0 to 9000000000")
            }
            Self::Date { column } => {
                return in_cell(Code::NotADate, column, "is not a date that can be read")
                    .with_remedy("write it as 2012-02-14, with four digits in the year")
                    .or_remedy(
                        Remedy::new("if it stands for no date, say so").add("absent", [cells.string(row, column)]),
                    );
            }
            Self::Choice { column } => in_cell(Code::UnknownClass, column, "is no class"),
            Self::Fixed { column } => in_cell(Code::UnknownClass, column, "is no class or section"),
            Self::Grade { column } => {
                let value = cells.string(row, column);
                return in_cell(Code::NotANumber, column, "is none of the grades of --points")
                    .with_remedy("correct it, or add it to the grades")
                    .or_remedy(mark_absent(&[value]));
            }
            Self::WrongMark { column, expected } => {
                in_cell(Code::NotANumber, column, &format!("is not a number with --decimal {expected}"))
            }
            Self::Number { column, why: Unreadable::OutOfRange } => in_cell(Code::OutOfRange, column, RANGE),
            Self::OutsideRange { column, range } => {
                in_cell(Code::OutOfRange, column, &format!("is outside --range {range}"))
            }
            Self::Number { column, why: Unreadable::NotANumber } => {
                let value = cells.string(row, column);
                let error = in_cell(Code::NotANumber, column, "is not a number");
                let remedy: Remedy = match NonNumber::of(&value) {
                    NonNumber::Formula => {
                        "this formula has no stored result: open the file in a spreadsheet and save it again".into()
                    }
                    _ if value == names[column] => {
                        "the header repeats here: delete this row, or give the parts as separate files".into()
                    }
                    NonNumber::Word => mark_absent(&[value]),
                    NonNumber::Garbled => return error.with_remedies(set_aside()),
                };
                return error.with_remedy(remedy);
            }
        };
        error.with_remedies(set_aside())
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
    pub(super) fn reject(&mut self, row: usize, fault: Fault) {
        self.keys.status[row] = Status::Rejected;
        self.faults.push((row, fault));
    }
}
