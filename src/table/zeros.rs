//! Telling from the rest of a row whether its score of 0 stands for an absence.

use foldhash::HashMap;

use super::header::SampleRow;
use super::profile::COLUMNS_PROFILED;
use crate::engine::Score;
use crate::options::DecimalMark;
use crate::rows::{Cell, Cells, ColumnRoles, number, words};
use crate::text::trim_bytes;

/// A column with more values than this holds no status.
const MAX_STATUSES: usize = 24;
/// So many students above 0 show which columns are parts of the score.
const ROWS_FOR_PARTS: usize = 300;

/// What the students whose score isn't 0 have in the columns without a role.
pub(crate) struct Others {
    pub columns: Vec<usize>,
    students: u64,
    /// For each column that may hold a status, how many students have each value.
    statuses: Vec<(usize, HashMap<Vec<u8>, u64>)>,
    /// The first students' scores, and their numbers in each of the `columns`.
    first: Vec<(f64, Vec<Option<f64>>)>,
}

/// Why a score of 0 looks like an absence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clue {
    /// The row has no mark in this part of the score, nor in most others.
    NoMark { column: usize },
    /// Only students with 0 have the row's value in this column.
    Status { column: usize },
}

/// A column in which most students have a number.
struct ScorePart {
    column: usize,
    /// The numbers rise with the score. If not, they may be ages or ranks, and only a word for an absence counts.
    rises: bool,
    /// The column is the score on another scale, so its 0 says nothing more.
    is_rescaled: bool,
}

impl Others {
    pub(crate) fn new(roles: &ColumnRoles) -> Self {
        // In a wide table the parts stand just before their total, and a status just after.
        let is_near = |column: usize| roles.score_columns().any(|score| score.abs_diff(column) < COLUMNS_PROFILED);
        let is_free = |&column: &usize| {
            (column < COLUMNS_PROFILED || is_near(column))
                && ![&roles.id, &roles.student_name, &roles.by].iter().any(|used| used.contains(&column))
                && roles.score_columns().all(|score| score != column)
        };
        let columns = Vec::from_iter((0..roles.names.len()).filter(is_free));
        let statuses = columns.iter().map(|&column| (column, HashMap::default())).collect();
        Self { columns, students: 0, statuses, first: Vec::new() }
    }

    pub(crate) fn add(&mut self, cells: &impl Cells, row: usize, score: Score) {
        let (mut decoded, mut formatted) = (Vec::new(), Vec::new());
        self.students += 1;
        self.statuses.retain_mut(|(column, counts)| {
            let text = trim_bytes(cells.cell(row, *column, &mut decoded).text(&mut formatted));
            match counts.get_mut(text) {
                Some(count) => *count += 1,
                None => _ = counts.insert(text.to_vec(), 1),
            }
            counts.len() <= MAX_STATUSES
        });
        if self.first.len() < ROWS_FOR_PARTS {
            let numbers = self.columns.iter().map(|&column| value(cells.cell(row, column, &mut decoded))).collect();
            self.first.push((score.to_f64(), numbers));
        }
    }

    /// Whether any column could tell of an absence.
    pub(crate) fn could_tell(&self) -> bool {
        !self.statuses.is_empty() || self.score_parts().iter().any(|part| part.rises)
    }

    /// The clue against each of the students with 0, if there is one.
    pub(crate) fn clues(&self, zeros: &[SampleRow]) -> Vec<Option<Clue>> {
        let parts = self.score_parts();
        let mut clues = Vec::from_iter(zeros.iter().map(|row| missing_part(row, &parts)));
        for (column, counts) in &self.statuses {
            let statuses = self.statuses_of_zeros(zeros, *column, counts);
            for (row, clue) in zeros.iter().zip(&mut clues) {
                if clue.is_none() && statuses.contains_key(row.cell(*column)) {
                    *clue = Some(Clue::Status { column: *column });
                }
            }
        }
        clues
    }

    fn score_parts(&self) -> Vec<ScorePart> {
        let part = |(position, &column): (usize, &usize)| {
            let marks = self.first.iter().filter_map(|(score, numbers)| Some((*score, numbers[position]?)));
            let marks = Vec::from_iter(marks);
            let is_part = marks.len() >= 2 && 2 * marks.len() >= self.first.len();
            let scale = marks.iter().map(|pair| pair.1).sum::<f64>() / marks.iter().map(|pair| pair.0).sum::<f64>();
            let highest = marks.iter().map(|pair| pair.1).fold(0.0, f64::max);
            let is_rescaled = marks.iter().all(|(score, mark)| (mark - scale * score).abs() <= highest / 100.0);
            is_part.then_some(ScorePart { column, rises: correlation(&marks) > 0.2, is_rescaled })
        };
        self.columns.iter().enumerate().filter_map(part).collect()
    }

    /// The values of one column that only the `zeros` have, where that is no accident. `counts` are the others' values.
    fn statuses_of_zeros<'a>(
        &self,
        zeros: &'a [SampleRow],
        column: usize,
        counts: &HashMap<Vec<u8>, u64>,
    ) -> HashMap<&'a str, u64> {
        let mut found = HashMap::<&str, u64>::default();
        for text in zeros.iter().map(|row| row.cell(column)).filter(|text| !counts.contains_key(text.as_bytes())) {
            *found.entry(text).or_default() += 1;
        }
        let share_of_zeros = zeros.len() as f64 / (self.students as f64 + zeros.len() as f64);
        let mut sizes = Vec::from_iter(counts.values().chain(found.values()).copied());
        sizes.sort_unstable();
        // A column of marks has its 0 and its blanks, and is judged as a part. A flag has one value for all others.
        let has_numbers = counts.keys().any(|text| value(Cell::Text(text)).is_some());
        let holds_marks = has_numbers && counts.len() > 1;
        // A blank is only a missing value, unless all others have one word, such as `present`.
        found.retain(|text, _| !text.is_empty() || (counts.len() == 1 && !has_numbers));
        found.retain(|text, &mut holders| {
            // Any of the values that are as rare could have fallen to the zeros alone.
            let as_rare = sizes.partition_point(|&size| size <= holders);
            let chance = share_of_zeros.powf(holders as f64) * as_rare as f64;
            let is_unlikely = 8.0 * chance <= holders as f64 / zeros.len() as f64;
            let is_mark = value(Cell::Text(text.as_bytes())) == Some(0.0) || words::is_failing_grade(text);
            !holds_marks && (words::says_absent(text) || (is_unlikely && !is_mark))
        });
        found
    }
}

/// A part that the `row` lacks, if its other parts don't show that the student sat.
fn missing_part(row: &SampleRow, parts: &[ScorePart]) -> Option<Clue> {
    let mark = |part: &ScorePart| value(Cell::Text(row.cell(part.column).as_bytes()));
    let points = |part: &ScorePart| match mark(part) {
        _ if !part.rises => 2 * i32::from(words::says_absent(row.cell(part.column))),
        None if row.cell(part.column).is_empty() => 1,
        None => 2,
        Some(0.0) if part.is_rescaled => 0,
        Some(0.0) => -1,
        Some(_) => -2,
    };
    let column = parts.iter().find(|part| points(part) > 0)?.column;
    (parts.iter().map(points).sum::<i32>() > 0).then_some(Clue::NoMark { column })
}

fn value(cell: Cell<'_>) -> Option<f64> {
    Some(number::parse(cell, DecimalMark::Point).ok()?.value.score.to_f64())
}

/// Pearson's, or NaN if either side is constant.
fn correlation(pairs: &[(f64, f64)]) -> f64 {
    let mean = |of: &dyn Fn(f64, f64) -> f64| pairs.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / pairs.len() as f64;
    let mean_x = mean(&|x, _| x);
    let mean_y = mean(&|_, y| y);
    let spread = (mean(&|x, _| (x - mean_x).powi(2)) * mean(&|_, y| (y - mean_y).powi(2))).sqrt();
    mean(&|x, y| (x - mean_x) * (y - mean_y)) / spread
}
