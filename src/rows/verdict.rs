//! What was decided about each row of a batch.

use super::number::Unreadable;
use super::{Cells, DecimalMark, Misshapen, Trait};
use crate::error::{Code, Error, Place};
use crate::named::named_enum;
use crate::text::{counted, quoted, shell_word, shortened};

named_enum! {
    /// Why a student has no class.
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
    }
}

/// What a row is, before any line is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Scored,
    Unplaced(Reason),
    NotStudent,
    Rejected,
}

impl Status {
    pub(crate) fn is_student(self) -> bool {
        matches!(self, Self::Scored | Self::Unplaced(_))
    }
}

/// What makes a row bad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Shape(Misshapen),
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
    TotalOutOfRange,
}

impl Fault {
    pub(crate) fn to_error(self, cells: &impl Cells, row: usize, place: Place, names: &[String]) -> Error {
        const SET_ASIDE: &str = "correct it, or set bad rows aside with --rejects FILE";
        const RANGE: &str = "is outside the range of scores, -9000000000 to 9000000000";
        let in_cell = |code, column: usize, statement: &str| {
            let value = cells.string(row, column);
            Error::new(code, format!("{} {statement}", quoted(&value)))
                .at(place.clone().in_column(&names[column]))
                .with_value(&value)
        };
        let error = match self {
            Self::Shape(Misshapen { fields, expected, .. }) => {
                let cause = format!("the row has {}, but the header has {expected}", counted(fields as u64, "field"));
                Error::new(Code::FieldCount, cause).at(place)
            }
            Self::NoId { column } => {
                Error::new(Code::MissingId, "the row has a score but no ID").at(place.in_column(&names[column]))
            }
            Self::TotalOutOfRange => Error::new(Code::OutOfRange, format!("the total {RANGE}")).at(place),
            Self::Count { column } => {
                in_cell(Code::BadCount, column, "is not a whole number of students from 0 to 9000000000")
            }
            Self::WrongMark { column, expected } => {
                in_cell(Code::NotANumber, column, &format!("is not a number with --decimal {expected}"))
            }
            Self::Number { column, why: Unreadable::OutOfRange } => in_cell(Code::OutOfRange, column, RANGE),
            Self::Number { column, why: Unreadable::NotANumber } => {
                let value = cells.string(row, column);
                let error = in_cell(Code::NotANumber, column, "is not a number");
                return error.with_hint(match value.as_bytes() {
                    [b'=', ..] => {
                        "this formula has no stored result: open the file in a spreadsheet and save it again".into()
                    }
                    _ if value == names[column] => {
                        "the header repeats here: delete this row, or give the parts as separate files".into()
                    }
                    // A date, or digits of another script: taking it for an absence would unplace a student who has a mark.
                    _ if value.chars().all(|c| c.is_numeric() || "/:.,- ".contains(c))
                        && value.contains(char::is_numeric) =>
                    {
                        SET_ASIDE.into()
                    }
                    [b'-', ..] => {
                        format!("if it marks an absence, add --absent={}", shell_word(&shortened(&value, 60)))
                    }
                    _ => format!("if it marks an absence, add --absent {}", shell_word(&shortened(&value, 60))),
                });
            }
        };
        error.with_hint(SET_ASIDE)
    }
}

/// The verdicts on a batch, a column at a time. Reused from batch to batch.
#[derive(Debug, Default)]
pub(crate) struct Verdicts {
    pub status: Vec<Status>,
    pub key_width: usize,
    /// `key_width` parts for each row. Meaningful where the row has a score.
    pub keys: Vec<i64>,
    /// Each student's group. Empty if there are no groups.
    pub groups: Vec<u32>,
    /// Each student's roster folder. Empty unless those differ from the groups.
    pub folders: Vec<u32>,
    /// The students that each row stands for. Empty unless the input is a frequency table.
    pub counts: Vec<u64>,
    /// A hash of each row's ID, or 0 for none. Empty unless repeats are being looked for.
    pub id_hashes: Vec<u64>,
    /// The rejected rows, in order.
    pub faults: Vec<(usize, Fault)>,
    /// The first row to show each trait, and the index of its column among the numeric ones.
    pub traits: Vec<(usize, usize, Trait)>,
    /// The row and column of each number that lost places.
    pub rounded: Vec<(usize, usize)>,
    /// The students whose ID has no digit.
    pub odd_ids: Vec<usize>,
    /// Whether any row's ID, or its lack, bears on its status. If not, later passes needn't read IDs.
    pub ids_matter: bool,
}

impl Verdicts {
    #[inline(always)]
    pub(crate) fn key(&self, row: usize) -> &[i64] {
        &self.keys[row * self.key_width..][..self.key_width]
    }

    #[inline(always)]
    pub(crate) fn group(&self, row: usize) -> usize {
        self.groups.get(row).map_or(0, |&group| group as usize)
    }

    #[inline(always)]
    pub(crate) fn count(&self, row: usize) -> u64 {
        self.counts.get(row).copied().unwrap_or(1)
    }

    pub(super) fn reset(&mut self, rows: usize, key_width: usize) {
        self.status.clear();
        self.status.resize(rows, Status::Scored);
        self.key_width = key_width;
        self.keys.resize(rows * key_width, 0);
        self.counts.clear();
        self.id_hashes.clear();
        self.faults.clear();
        self.traits.clear();
        self.rounded.clear();
        self.odd_ids.clear();
        self.ids_matter = false;
    }

    #[cold]
    pub(super) fn reject(&mut self, row: usize, fault: Fault) {
        self.status[row] = Status::Rejected;
        self.faults.push((row, fault));
    }
}
