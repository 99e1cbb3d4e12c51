//! A pass over the cohort, to find joined scores that reach too few students, or too many.

use std::collections::BTreeSet;

use super::wrong_names;
use crate::engine::Status;
use crate::error::Result;
use crate::input::{Batch, JoinedFile};
use crate::note::{NoteCode, Notes};
use crate::pipeline::Reading;
use crate::rows::{Cells, IdWork, ParsedRows, has_summary_label};
use crate::text::thousands;

/// A file may lack one student in this many, or two students, without a warning.
const USUAL_ABSENCE: u64 = 10;

/// Whom one joined file has reached so far.
struct Coverage<'a> {
    file: &'a JoinedFile,
    /// One of the scores that it gives.
    column: usize,
    students: u64,
    lacking: u64,
    /// For each of its rows, the group of the last student who took it.
    group_of_row: Vec<Option<u32>>,
}

/// The doubts about whom the joined rows have reached.
pub(in crate::pipeline) fn notes(reading: &Reading<'_>) -> Result<Notes> {
    let Reading { cohort, roles, .. } = reading;
    let mut notes = wrong_names::notes(reading)?;
    let coverage = |(index, file): (usize, _)| {
        let is_in_file = |&column: &usize| cohort.joined_column(column).is_some_and(|joined| joined.file == index);
        Some(Coverage::new(file, roles.score_columns().find(is_in_file)?))
    };
    let mut files = Vec::from_iter(cohort.joined.files.iter().enumerate().filter_map(coverage));
    if files.is_empty() {
        return Ok(notes);
    }
    let columns = Vec::from_iter(files.iter().map(|file| file.column));
    let find_joined_rows = |batch: &Batch<'_>, parsed: &ParsedRows| {
        let students = students(reading, batch, parsed);
        let join = |column| students.iter().map(move |&row| (row, batch.joined_row(row, column).map(|(_, at)| at)));
        Vec::from_iter(columns.iter().map(|&column| Vec::from_iter(join(column))))
    };
    reading.map_batches(IdWork::Skip, find_joined_rows, |batch, parsed, joined_rows| {
        let shared = files.iter_mut().zip(&joined_rows).flat_map(|(file, rows)| file.add(parsed, rows));
        for row in BTreeSet::from_iter(shared) {
            notes.add(NoteCode::SharedId, || reading.example(batch, row));
        }
        Ok(())
    })?;
    // With partial totals, a subject may be for only some.
    for Coverage { file, students, lacking, .. } in files.into_iter().filter(|_| !roles.recipe.allows_gaps()) {
        if lacking > (students / USUAL_ABSENCE).max(2) {
            notes.add(NoteCode::NotJoined, || {
                format!("{} lacks {} of {}", file.name, thousands(lacking), thousands(students))
            });
        }
    }
    Ok(notes)
}

/// The students' rows, with those who lack an ID. The parser takes them for no students, since no score can reach them.
pub(super) fn students(reading: &Reading<'_>, batch: &Batch<'_>, parsed: &ParsedRows) -> Vec<usize> {
    let others = reading.students.others(batch);
    let is_student = |row: &usize| match parsed.keys.status[*row] {
        Status::NotStudent => others.binary_search(row).is_err() && !has_summary_label(batch, *row, &reading.roles),
        status => status.is_student(),
    };
    (0..batch.len()).filter(is_student).collect()
}

impl<'a> Coverage<'a> {
    fn new(file: &'a JoinedFile, column: usize) -> Self {
        Self { file, column, students: 0, lacking: 0, group_of_row: vec![None; file.rows.len()] }
    }

    /// Takes students' rows, each with its joined row. Returns those whose joined row a student of another group has taken.
    fn add(&mut self, parsed: &ParsedRows, rows: &[(usize, Option<usize>)]) -> Vec<usize> {
        let mut shared = Vec::new();
        self.students += rows.len() as u64;
        for &(row, joined) in rows {
            let group = parsed.keys.group(row) as u32;
            match joined.map(|joined| self.group_of_row[joined].replace(group)) {
                None => self.lacking += 1,
                Some(Some(earlier)) if earlier != group => shared.push(row),
                Some(_) => {}
            }
        }
        shared
    }
}
