//! Which columns mean what.

use foldhash::HashSet;

use super::{AbsentMarkers, Groups};
use crate::engine::Weights;
use crate::engine::key::Order;
use crate::options::{DecimalMark, MarkRange};

/// What a column of numbers is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Score,
    TieBreak(Order),
    Count,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct NumericColumn {
    pub column: usize,
    pub role: Role,
    pub range: Option<MarkRange>,
}

/// The columns that the rule uses, and how to read them.
#[derive(Debug)]
pub(crate) struct ColumnRoles {
    /// Of all the columns.
    pub names: Vec<String>,
    pub id: Vec<usize>,
    /// The parts of a student's name, which is only ever shown.
    pub student_name: Vec<usize>,
    /// A column comes once for each role that it has.
    pub numeric: Vec<NumericColumn>,
    /// One for each score column, in their order.
    pub weights: Weights,
    pub partial_totals: bool,
    pub groups: Groups,
    /// The roster folders, if they differ from the groups.
    pub folders: Groups,
    pub absent: AbsentMarkers,
    pub excluded: HashSet<Vec<u8>>,
    /// Whether totals, repeated headers and the like are set aside.
    pub finds_summary_rows: bool,
    /// The decimal mark that the user set. A number with the other is then a bad one.
    pub decimal: Option<DecimalMark>,
}

impl ColumnRoles {
    pub(crate) fn key_width(&self) -> usize {
        1 + self.numeric.iter().filter(|numeric| matches!(numeric.role, Role::TieBreak(_))).count()
    }

    pub(crate) fn numeric_columns(&self) -> impl Iterator<Item = usize> + Clone {
        self.numeric.iter().map(|numeric| numeric.column)
    }

    pub(crate) fn score_columns(&self) -> impl Iterator<Item = usize> + Clone {
        self.numeric.iter().filter(|numeric| numeric.role == Role::Score).map(|numeric| numeric.column)
    }

    /// Whether `column` is a score or a tie-break.
    pub(crate) fn is_in_key(&self, column: usize) -> bool {
        self.numeric.iter().any(|numeric| numeric.column == column && numeric.role != Role::Count)
    }

    pub(crate) fn is_frequency_table(&self) -> bool {
        self.numeric.iter().any(|numeric| numeric.role == Role::Count)
    }
}
