//! `--join`: a hash join in which the joined files are held in memory, and the cohort streams.
//!
//! The files are loaded before the columns are chosen, since that may take a look at joined cells. Their students are
//! found afterwards, since judging a row takes the chosen columns.

pub(super) mod coverage;
mod id_column;
pub(super) mod kept;
mod load;
mod matching;
mod names;
mod open;
mod place_reader;
mod students;
pub(super) mod wrong_names;

pub(super) use self::load::{MAX_BYTES, too_large};
pub(super) use self::wrong_names::may_be_same_name;
use super::{Plan, pivot};
use crate::error::{Code, Error, Result};
use crate::input::{Cohort, Joined};
use crate::note::{NoteCode, Notes};
use crate::options::{Trait, traits_of};
use crate::rows::ColumnRoles;
use crate::summary::Input;
use crate::table::find_id_columns;
use crate::text::quoted;

/// What there is to tell of the joined files.
#[derive(Default)]
pub(super) struct Found {
    pub inputs: Vec<Input>,
    pub notes: Notes,
}

/// Gives the cohort the columns of the joined files. Until [`find_students`], every row of theirs counts.
pub(super) fn load(plan: &Plan<'_>, mut cohort: Cohort) -> Result<Cohort> {
    if plan.settings.join.is_empty() && plan.settings.keep.is_none() {
        return Ok(cohort);
    }
    let first = &cohort.parts[0];
    let id = find_id_columns(&cohort.names, &plan.key.id)
        .map_err(|error| error.in_file(&first.name).in_sheet(first.sheet.clone()))?;
    let mut files = load::all(plan, &cohort, &id)?;
    if plan.settings.keep.is_some() {
        cohort.joined.kept = files.pop().map(|file| kept::places(plan, file)).transpose()?.map(Box::new);
    }
    for (name, file, column) in names::of_columns(&cohort.names, &files)? {
        cohort.add_joined_column(name, file, column);
    }
    (cohort.joined.id, cohort.joined.files) = (id, files);
    pivot::require_one(plan, &cohort)?;
    Ok(cohort)
}

/// Finds which of the joined files' IDs the cohort has.
pub(super) fn match_ids(plan: &Plan<'_>, cohort: &mut Cohort) -> Result<()> {
    if cohort.joined.id.is_empty() {
        return Ok(());
    }
    let matches = matching::find(plan, cohort)?;
    let Joined { files, kept, .. } = &mut cohort.joined;
    for (file, matches) in files.iter_mut().chain(kept.iter_mut().map(|kept| &mut kept.file)).zip(matches) {
        file.matches = matches;
    }
    kept.as_deref().map_or(Ok(()), kept::require_a_match)
}

/// Leaves only the students' rows in the join, and finds each column's decimal mark and type.
pub(super) fn find_students(plan: &Plan<'_>, cohort: &mut Cohort, roles: &ColumnRoles) -> Result<Found> {
    let mut found = Found::default();
    for (index, file) in std::mem::take(&mut cohort.joined.files).into_iter().enumerate() {
        let used = roles.numeric_columns().chain(roles.category_columns()).chain(roles.student_name.iter().copied());
        let used = used.filter_map(|column| cohort.joined_column(column)).filter(|column| column.file == index);
        let used = Vec::from_iter(used.map(|joined| joined.column));
        file.table.require(used.iter().copied()).map_err(with_usable_remedies)?;
        for name in names::passed_over(cohort, roles, (index, &file), &used) {
            found.notes.add(NoteCode::UnusedJoin, || quoted(name));
        }
        let file_roles = students::roles_in(plan, cohort, (index, &file), roles)?;
        let numeric = Vec::from_iter(file_roles.numeric_columns());
        let (file, formats, notes) = students::find(plan, file, file_roles)?;
        for column in cohort.joined.columns.iter_mut().filter(|column| column.file == index) {
            column.stored_as = students::stored_as(&file, column.column);
            if numeric.contains(&column.column) {
                column.marks = (0..file.table.parts.len()).map(|part| formats.of(part, column.column)).collect();
            }
        }
        if coverage::gives_any(cohort, index, roles.score_columns()) && !roles.recipe.allows_gaps() {
            matching::require_a_match(&file)?;
        }
        found.inputs.extend(file.table.describe(&formats));
        found.notes = Notes::merged([&found.notes, &file.notes, &notes, &matching::notes(&file)]);
        cohort.joined.files.push(file);
    }
    found.notes.remark_on(NoteCode::GuessedEncoding, " (that option is not for a joined file: save it as UTF-8)");
    Ok(found)
}

/// The options about layout are the cohort's, so a remedy that sets one would not work for a joined file.
fn with_usable_remedies(error: Error) -> Error {
    if error.is(Code::PartsDiffer) {
        return error.with_remedy(
            "give each sheet or part of a joined table the columns that the run uses; save a sheet of another subject as its own file, and join that too",
        );
    }
    error.offering(
        |option| !traits_of(option).contains(&Trait::Layout),
        "save the joined table alone as UTF-8 CSV, with a header of one row on its first line",
    )
}
