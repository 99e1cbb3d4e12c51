//! Going through one table, and keeping what is needed to judge the rows that may be no student's.

use std::collections::BTreeSet;

use super::profile::{Identity, Profile};
use super::statistics::Sums;
use crate::engine::Score;
use crate::options::DecimalMark;
use crate::rows::{Cells, ColumnRoles, Value, repeats_header, words};
use crate::text::{fold, joined, shortened};

/// How many rows at the end are judged even if they look like the others.
pub(crate) const LAST_ROWS: usize = 8;
/// Beyond this many, scores serve only through their sums, and odd rows are not kept.
const MAX_KEPT: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ScoreCell {
    Number(Score),
    /// A word for an absence, which only a student would have.
    Absent,
    Blank,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Label {
    None,
    /// A known label is one of a cell's words, as in `Grand total`.
    Among,
    /// A known label is a whole cell, but for a colon or the like.
    Whole,
    /// The parser sets the row aside by itself.
    Decisive,
}

/// What the reader knows of a row beside its cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct RowFacts {
    pub line: u64,
    pub follows_gap: bool,
    /// The row's score is a formula over other rows.
    pub has_formula: bool,
    pub is_near_end: bool,
    /// The row fails a filter, so no doubt about it matters.
    pub is_filtered: bool,
}

/// A row that may be no student's.
pub(super) struct Candidate {
    /// The row's position among the table's rows.
    pub index: u64,
    pub line: u64,
    pub text: String,
    pub identity: Identity,
    pub score_cell: ScoreCell,
    pub label: Label,
    pub has_formula: bool,
    /// The row has a score, but most of its other cells are blank.
    pub is_sparse: bool,
    pub is_filtered: bool,
    pub is_short: bool,
    /// The parser will reject the row, unless it is set aside.
    pub is_bad: bool,
    pub repeats_header: bool,
    /// The row has an ID, but without a digit.
    pub has_odd_id: bool,
    /// The sums over the students above the row: all of them, and those since the last odd row or gap.
    pub above: Sums,
    pub section: Sums,
}

impl Candidate {
    pub(super) fn score(&self) -> Option<Score> {
        if let ScoreCell::Number(score) = self.score_cell { Some(score) } else { None }
    }

    pub(super) fn is_odd(&self) -> bool {
        self.identity.oddness > 0 || self.has_formula || self.label >= Label::Whole || self.repeats_header
    }
}

pub(crate) struct Survey<'a> {
    profile: &'a Profile,
    roles: &'a ColumnRoles,
    decimal: DecimalMark,
    pub(super) rows: u64,
    pub(super) lines: (u64, u64),
    pub(super) candidates: Vec<Candidate>,
    /// The indexes of the rows that follow a blank one.
    pub(super) gaps: BTreeSet<u64>,
    pub(super) all: Sums,
    /// The sums over all students but the one in the first row.
    pub(super) after_first: Sums,
    section: Sums,
    is_section_over: bool,
    pub(super) scores: Vec<Score>,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(profile: &'a Profile, roles: &'a ColumnRoles, decimal: DecimalMark) -> Self {
        Self {
            profile,
            roles,
            decimal,
            rows: 0,
            lines: (0, 0),
            candidates: Vec::new(),
            gaps: BTreeSet::new(),
            all: Sums::default(),
            after_first: Sums::default(),
            section: Sums::default(),
            is_section_over: false,
            scores: Vec::new(),
        }
    }

    /// Takes the rows in order.
    pub(crate) fn add(&mut self, cells: &impl Cells, row: usize, facts: RowFacts) {
        let (identity, score_cell) = (self.profile.identity(cells, row), self.score_cell(cells, row));
        if facts.follows_gap && self.gaps.len() < MAX_KEPT {
            self.gaps.insert(self.rows);
        }
        let mut is_odd = false;
        if !identity.is_proven && !self.is_excluded(cells, row) {
            let label = self.label(cells, row);
            let is_notable =
                identity.oddness > 0 || label >= Label::Whole || facts.has_formula || score_cell == ScoreCell::Text;
            if (is_notable || facts.is_near_end || self.rows == 0) && self.candidates.len() < MAX_KEPT {
                let candidate = self.candidate(cells, row, facts);
                is_odd = candidate.is_odd();
                self.candidates.push(candidate);
            }
        }
        if is_odd {
            self.is_section_over = true;
        } else {
            self.add_student(score_cell, facts.follows_gap);
        }
        self.lines = (if self.rows == 0 { facts.line } else { self.lines.0 }, facts.line);
        self.rows += 1;
    }

    /// For a survey of only a table's edges: whether a row there could have a sign against it, were all rows known.
    /// The rows that the parser sets aside by itself don't count.
    pub(crate) fn calls_for_all_rows(&self) -> bool {
        let has_odd_score = |row: &Candidate| {
            let others = if row.index == 0 { &self.after_first } else { &row.above };
            row.score().is_some_and(|score| {
                others.are_coarser_than(score)
                    || (others.highest > 0 && score.billionths() / 2 > others.highest)
                    || (row.identity.has_short_name && others.is_order_broken_by(score))
            })
        };
        let has_sign = |row: &Candidate| {
            let is_outermost = row.index == 0 || row.index + LAST_ROWS as u64 >= self.rows;
            row.is_odd() || (is_outermost && (row.label == Label::Among || has_odd_score(row)))
        };
        // More gaps than these are the export's habit.
        (1..=2).contains(&self.gaps.len())
            || self.candidates.iter().any(|row| row.label != Label::Decisive && !row.repeats_header && has_sign(row))
    }

    /// Whether there were too many odd rows to keep them all.
    pub(crate) fn is_full(&self) -> bool {
        self.candidates.len() == MAX_KEPT
    }

    fn add_student(&mut self, score_cell: ScoreCell, follows_gap: bool) {
        let score = if let ScoreCell::Number(score) = score_cell { Some(score) } else { None };
        if std::mem::take(&mut self.is_section_over) || follows_gap {
            self.section = Sums::default();
        }
        self.all.add(score);
        self.section.add(score);
        if self.rows > 0 {
            self.after_first.add(score);
        }
        if self.scores.len() < MAX_KEPT {
            self.scores.extend(score);
        }
    }

    /// The first score column serves for the arithmetic, or the first that the row has filled. Joined scores serve only
    /// where the table has no score column, which its footer would be about.
    fn score_cell(&self, cells: &impl Cells, row: usize) -> ScoreCell {
        let mut scratch = Vec::new();
        let has_unjoined = self.roles.score_columns().any(|column| column < cells.width());
        let columns = self.roles.score_columns().filter(|&column| column < cells.width() || !has_unjoined);
        let mut found = columns.map(|column| match cells.cell(row, column, &mut scratch) {
            cell if cell.is_blank() => ScoreCell::Blank,
            cell => match Value::of(cell, self.decimal, &self.roles.vocabulary) {
                Value::Number(number) => ScoreCell::Number(number.value.score),
                Value::Absent => ScoreCell::Absent,
                Value::Invalid(_) => ScoreCell::Text,
            },
        });
        found.find(|&found| found != ScoreCell::Blank).unwrap_or(ScoreCell::Blank)
    }

    fn is_excluded(&self, cells: &impl Cells, row: usize) -> bool {
        let excluded = &self.roles.excluded;
        !excluded.is_empty() && cells.id(row, &self.roles.id).is_some_and(|id| excluded.contains(id.as_bytes()))
    }

    fn label(&self, cells: &impl Cells, row: usize) -> Label {
        if crate::rows::has_summary_label(cells, row, self.roles) {
            return Label::Decisive;
        }
        let label_in = |column: usize| {
            let text = fold(&cells.string(row, column));
            let is_label = |text: &str| words::is_summary_label(text.as_bytes());
            let is_sign = |c: char| c.is_whitespace() || c.is_ascii_punctuation() || c == '：';
            if is_label(text.trim_matches(is_sign)) {
                Label::Whole
            } else if text.split(is_sign).any(is_label) {
                Label::Among
            } else {
                Label::None
            }
        };
        self.profile.identifying_columns().map(label_in).max().unwrap_or(Label::None)
    }

    fn candidate(&self, cells: &impl Cells, row: usize, facts: RowFacts) -> Candidate {
        let score_cell = self.score_cell(cells, row);
        let has_score = matches!(score_cell, ScoreCell::Number(_));
        let field_count = cells.wrong_field_counts().iter().find(|count| count.row == row);
        let is_blank = |&column: &usize| cells.cell(row, column, &mut Vec::new()).is_blank();
        let lacks_id = self.roles.id.iter().any(is_blank);
        let is_long = field_count.is_some_and(|count| count.fields > count.expected);
        Candidate {
            index: self.rows,
            line: facts.line,
            text: first_words(cells, row),
            // Fields that have shifted say nothing of the row, and setting it aside would drop some.
            identity: if is_long { Identity::default() } else { self.profile.identity(cells, row) },
            score_cell,
            label: self.label(cells, row),
            has_formula: facts.has_formula,
            is_filtered: facts.is_filtered,
            is_sparse: has_score && self.profile.is_sparse(cells, row),
            is_short: field_count.is_some(),
            is_bad: field_count.is_some() || score_cell == ScoreCell::Text || (lacks_id && has_score),
            repeats_header: repeats_header(cells, row, self.roles),
            has_odd_id: !lacks_id && cells.id(row, &self.roles.id).is_some_and(|id| !id.contains(char::is_numeric)),
            above: self.all,
            section: self.section,
        }
    }
}

/// The first two cells that hold anything.
fn first_words(cells: &impl Cells, row: usize) -> String {
    let is_filled = |&column: &usize| !cells.cell(row, column, &mut Vec::new()).is_blank();
    joined((0..cells.width()).filter(is_filled).take(2).map(|column| shortened(&cells.string(row, column), 30)), ", ")
}
