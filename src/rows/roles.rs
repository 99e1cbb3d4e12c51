//! Which columns mean what.

use foldhash::HashSet;

use super::{PlaceNames, Test, Vocabulary};
use crate::engine::date::DateFormat;
use crate::engine::key::Order;
use crate::engine::{Recipe, Score};
use crate::options::{DecimalMark, LineRange, MarkRange};
use crate::remedy::Remedy;

/// What a column of numbers or dates is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Score,
    TieBreak(Order),
    Count,
    Filter,
    Requirement,
}

impl Role {
    pub(crate) fn is_condition(self) -> bool {
        matches!(self, Self::Filter | Self::Requirement)
    }
}

/// What a cell must be, unless it is absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holds {
    Numbers,
    Dates,
    /// Dates, of which only the day counts, as it is written in any zone.
    Days,
    /// Either, as long as the whole column agrees.
    NumbersOrDates,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct NumericColumn {
    pub column: usize,
    pub role: Role,
    pub holds: Holds,
    pub range: Option<MarkRange>,
    /// The full marks, above which a mark gets a warning.
    pub maximum: Option<Score>,
    /// The format of its dates, if saved lines give one.
    pub dates: Option<DateFormat>,
}

impl NumericColumn {
    pub(crate) fn new(column: usize, role: Role, holds: Holds) -> Self {
        Self { column, role, holds, range: None, maximum: None, dates: None }
    }

    /// Whether it is a tie-break or a requirement on the numbers of `score`, which then needn't be parsed again.
    pub(super) fn repeats(&self, score: &Self) -> bool {
        matches!((score.role, self.role), (Role::Score, Role::TieBreak(_) | Role::Requirement))
            && (self.column, self.holds, self.range) == (score.column, Holds::Numbers, None)
    }
}

/// The columns that the rule uses, and how to read them.
#[derive(Clone, Debug, Default)]
pub(crate) struct ColumnRoles {
    /// The name of every column, whether it has a role or not.
    pub names: Vec<String>,
    pub id: Vec<usize>,
    /// The parts of a student's name, which is only ever shown.
    pub student_name: Vec<usize>,
    /// The scores come first. A column comes once for each role that it has.
    pub numeric: Vec<NumericColumn>,
    pub recipe: Recipe,
    /// The columns in which the first pass found grades.
    pub graded: Vec<usize>,
    pub score_order: Order,
    /// The conditions: so many `filters`, and then the requirements.
    pub tests: Vec<Test>,
    pub filters: usize,
    /// The class that each condition holds for, if it holds for only one.
    pub class_of_condition: Vec<Option<usize>>,
    /// The columns of choices, first choice first, and what their cells may say.
    pub choices: Vec<usize>,
    pub class_names: PlaceNames,
    /// The columns of the school's decisions, of which a later one wins, and what their cells may say.
    pub fixed: Vec<usize>,
    pub place_names: PlaceNames,
    pub by: Vec<usize>,
    pub roster_by: Vec<usize>,
    pub balance: Vec<usize>,
    /// The lines that hold students, in order and with no overlap. If there are any, they alone decide.
    pub student_lines: Vec<LineRange>,
    pub vocabulary: Vocabulary,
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

    /// Whether `column` is a score or a tie-break, and has no grades that an output would have to keep.
    #[cfg(any(feature = "parquet", feature = "workbook"))]
    pub(crate) fn is_in_key(&self, column: usize) -> bool {
        !self.graded.contains(&column)
            && self
                .numeric
                .iter()
                .any(|numeric| numeric.column == column && matches!(numeric.role, Role::Score | Role::TieBreak(_)))
    }

    /// The columns whose text sorts rows in some way.
    pub(crate) fn category_columns(&self) -> Vec<usize> {
        let tested =
            self.tests.iter().filter_map(|test| if let Test::Text(test) = test { Some(test.column) } else { None });
        [&self.by, &self.roster_by, &self.balance, &self.choices, &self.fixed]
            .into_iter()
            .flatten()
            .copied()
            .chain(tested)
            .collect()
    }

    /// The bits that stand for the filters, in a mask of the conditions that a row fails.
    pub(super) fn filter_bits(&self) -> u32 {
        ((1_u64 << self.filters) - 1) as u32
    }

    /// The bits of the conditions that hold for one class alone.
    pub(crate) fn class_conditions(&self) -> u32 {
        self.class_of_condition.iter().enumerate().map(|(bit, class)| u32::from(class.is_some()) << bit).sum()
    }

    pub(crate) fn has_requirements(&self) -> bool {
        self.tests.len() > self.filters
    }

    /// Makes a `remedy` that changes the header whole. The columns will have new names, so it gives them by position.
    pub(crate) fn by_position(&self, mut remedy: Remedy) -> Remedy {
        let positions = |columns: &[usize]| Vec::from_iter(columns.iter().map(|column| format!("@{}", column + 1)));
        let tie_break = |numeric: &NumericColumn| match numeric.role {
            Role::TieBreak(order) => Some(format!("@{}:{order}", numeric.column + 1)),
            _ => None,
        };
        let options = [
            ("score", positions(&Vec::from_iter(self.score_columns()))),
            ("tie_break", self.numeric.iter().filter_map(tie_break).collect()),
            ("id", positions(&self.id)),
            ("name", positions(&self.student_name)),
            ("by", positions(&self.by)),
        ];
        for (option, columns) in options.into_iter().filter(|(_, columns)| !columns.is_empty()) {
            remedy = remedy.set(option, columns);
        }
        remedy
    }

    pub(crate) fn is_frequency_table(&self) -> bool {
        self.numeric.iter().any(|numeric| numeric.role == Role::Count)
    }
}
