//! `--join`: a hash join in which the joined files are held in memory, and the cohort streams.
//!
//! It has two steps, since choosing the columns may take a look at joined cells, and judging a joined file's rows
//! takes the chosen columns.

pub(super) mod coverage;
mod load;
mod matching;
mod names;
mod students;

use std::path::PathBuf;

use super::{Plan, no_students};
use crate::error::{Code, Error, Result};
use crate::input::{Cohort, InputFile, discover};
use crate::note::{NoteCode, Notes};
use crate::rows::ColumnRoles;
use crate::summary::Input;
use crate::table::find_id_columns;

/// What there is to tell of the joined files.
#[derive(Default)]
pub(super) struct Settled {
    pub inputs: Vec<Input>,
    pub notes: Notes,
}

/// Gives the cohort the columns of the joined files. Until [`settle`], every row of theirs counts.
pub(super) fn attach(plan: &Plan<'_>, cohort: &mut Cohort) -> Result<()> {
    if plan.settings.join.is_empty() {
        return Ok(());
    }
    if plan.settings.count.is_some() {
        return Err(no_students("--join"));
    }
    // A second attempt keeps the files, since one may be a pipe.
    if cohort.joined.files.is_empty() {
        let first = &cohort.parts[0];
        let id = find_id_columns(&cohort.names, &plan.key.id)
            .map_err(|error| error.in_file(&first.name).in_sheet(first.sheet.clone()))?;
        let id_names: Vec<_> = id.iter().map(|&column| cohort.names[column].clone()).collect();
        let files = load::all(plan, &id_names)?;
        for (name, file, column) in names::of_columns(&cohort.names, &files)? {
            cohort.add_joined_column(name, file, column);
        }
        (cohort.joined.id, cohort.joined.files) = (id, files);
    }
    let matches = matching::find(plan, cohort)?;
    cohort.joined.files.iter_mut().zip(matches).for_each(|(file, matches)| file.matches = matches);
    Ok(())
}

/// Leaves only the students' rows in the join, and finds each column's decimal mark and type.
pub(super) fn settle(plan: &Plan<'_>, cohort: &mut Cohort, roles: &ColumnRoles) -> Result<Settled> {
    let mut settled = Settled::default();
    for index in 0..cohort.joined.files.len() {
        let found = students::find(plan, cohort, index, roles)?;
        let file = &mut cohort.joined.files[index];
        file.row_of_id = found.row_of_id;
        for column in cohort.joined.columns.iter_mut().filter(|column| column.file == index) {
            column.stored_as = students::stored_as(file, column.column);
            if found.roles.numeric_columns().any(|numeric| numeric == column.column) {
                column.marks = (0..file.table.parts.len()).map(|part| found.formats.of(part, column.column)).collect();
            }
        }
        let gives_score =
            roles.score_columns().any(|score| cohort.joined_column(score).is_some_and(|own| own.file == index));
        let file = &cohort.joined.files[index];
        if gives_score && !roles.partial_totals {
            matching::require_a_match(file)?;
        }
        settled.inputs.extend(file.table.describe(&found.formats));
        settled.notes = Notes::merged([&settled.notes, &file.notes, &found.notes, &matching::notes(file)]);
    }
    settled.notes.remark_on(NoteCode::GuessedEncoding, " (that option is not for a joined file: save it as UTF-8)");
    Ok(settled)
}

/// The files that the joined `paths` stand for. What is wrong with one is reported when it is opened.
pub(super) fn files(paths: &[PathBuf]) -> Vec<InputFile> {
    paths.chunks(1).filter_map(|path| discover(path).ok()).flat_map(|(files, _)| files).collect()
}

/// The options about reading are the cohort's, so a hint that names one would not work for a joined file.
fn with_own_hint(error: Error) -> Error {
    const OPTIONS: [&str; 6] = ["--delimiter", "--encoding", "--header-row", "--sheet", "--all-sheets", "--rows"];
    if error.is(Code::PartsDiffer) {
        error.with_hint(
            "give all sheets or parts of a joined file the same columns; save a sheet of another subject as its own file, and join that too",
        )
    } else if error.hint().is_some_and(|hint| OPTIONS.iter().any(|option| hint.contains(option))) {
        error.with_hint("save the joined table alone as UTF-8 CSV, with a header of one row on its first line")
    } else {
        error
    }
}
