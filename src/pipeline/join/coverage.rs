//! Finding joined scores that reach too few students, and joined scores or decisions that reach too many, while the cohort is counted.

use std::collections::BTreeSet;

use crate::engine::Status;
use crate::input::{Batch, Cohort, JoinedFile, NONE};
use crate::note::{NoteCode, Notes};
use crate::pipeline::Reading;
use crate::rows::{Cells, ParsedRows, has_summary_label};
use crate::text::thousands;

/// A file may lack one student in this many, or two students, without a warning.
const USUAL_ABSENCE: u64 = 10;

/// Whom the joined files that give a score or a decision have reached so far.
pub(in crate::pipeline) struct Coverage<'a> {
    reading: &'a Reading<'a>,
    files: Vec<FileCoverage<'a>>,
}

struct FileCoverage<'a> {
    file: &'a JoinedFile,
    gives_score: bool,
    students: u64,
    lacking: u64,
    /// For each of its rows, the group of the last student who took it. Empty if there are no groups.
    group_of_row: Vec<Option<u32>>,
}

/// For each of those files, the students' rows of one batch, each with its joined row.
pub(in crate::pipeline) type Reached = Vec<Vec<(usize, u32)>>;

pub(in crate::pipeline) fn reached(reading: &Reading<'_>, batch: &Batch<'_>, parsed: &ParsedRows) -> Reached {
    let in_file = |file| {
        let joined = &batch.rows_in(file).numbers;
        students(reading, batch, parsed).into_iter().map(|row| (row, joined[row])).collect()
    };
    watched_files(reading).map(in_file).collect()
}

fn watched_files(Reading { cohort, roles, .. }: &Reading<'_>) -> impl Iterator<Item = usize> {
    let columns = || roles.score_columns().chain(roles.fixed.iter().copied());
    (0..cohort.joined.files.len()).filter(move |&file| gives_any(cohort, file, columns()))
}

/// Whether any of the `columns` is from this joined `file`.
pub(super) fn gives_any(cohort: &Cohort, file: usize, mut columns: impl Iterator<Item = usize>) -> bool {
    columns.any(|column| cohort.joined_column(column).is_some_and(|joined| joined.file == file))
}

impl<'a> Coverage<'a> {
    pub(in crate::pipeline) fn new(reading: &'a Reading<'a>) -> Self {
        let of_file = |index: usize| {
            let file = &reading.cohort.joined.files[index];
            let rows = if reading.roles.by.is_empty() { 0 } else { file.rows.len() };
            let gives_score = gives_any(&reading.cohort, index, reading.roles.score_columns());
            FileCoverage { file, gives_score, students: 0, lacking: 0, group_of_row: vec![None; rows] }
        };
        Self { reading, files: watched_files(reading).map(of_file).collect() }
    }

    /// Takes the batches in order.
    pub(in crate::pipeline) fn add(
        &mut self,
        batch: &Batch<'_>,
        parsed: &ParsedRows,
        reached: &Reached,
        notes: &mut Notes,
    ) {
        let shared = self.files.iter_mut().zip(reached).flat_map(|(file, rows)| file.add(parsed, rows));
        for row in BTreeSet::from_iter(shared) {
            notes.add(NoteCode::SharedId, || self.reading.example(batch, row));
        }
    }

    pub(in crate::pipeline) fn finish(self, notes: &mut Notes) {
        let Self { reading: Reading { roles, .. }, files } = self;
        // With partial totals, a subject may be for only some.
        let needed_by_all = files.into_iter().filter(|file| file.gives_score && !roles.recipe.allows_gaps());
        for FileCoverage { file, students, lacking, .. } in needed_by_all {
            if lacking > (students / USUAL_ABSENCE).max(2) {
                notes.add(NoteCode::NotJoined, || {
                    format!("{} lacks {} of {}", file.name, thousands(lacking), thousands(students))
                });
            }
        }
    }
}

/// The students' rows, with those who lack an ID. The parser takes them for no students, since no score can reach them.
pub(super) fn students(reading: &Reading<'_>, batch: &Batch<'_>, parsed: &ParsedRows) -> Vec<usize> {
    let others = reading.students.others(batch);
    let is_student = |row: &usize| match parsed.keys.status[*row] {
        Status::NotStudent => others.binary_search(row).is_err() && !has_summary_label(batch, *row, &reading.roles),
        status => status.is_student(),
    };
    let mut rows = Vec::from_iter(0..batch.len());
    rows.retain(is_student);
    rows
}

impl FileCoverage<'_> {
    /// Takes students' rows, each with its joined row. Returns those whose joined row a student of another group has taken.
    fn add(&mut self, parsed: &ParsedRows, rows: &[(usize, u32)]) -> Vec<usize> {
        self.students += rows.len() as u64;
        self.lacking += rows.iter().filter(|&&(_, joined)| joined == NONE).count() as u64;
        let if_shared = |&(row, joined): &(usize, u32)| {
            let group = parsed.keys.group(row) as u32;
            (self.group_of_row.get_mut(joined as usize)?.replace(group)? != group).then_some(row)
        };
        rows.iter().filter_map(if_shared).collect()
    }
}
