//! Finding the right remedy for a bad row or a repeated ID, which takes a look at more than that row.

use super::Reading;
use crate::error::{Code, Error};
use crate::input::Batch;
use crate::remedy::Remedy;
use crate::rows::{Cells, ColumnContents, Role, Value};
use crate::table::{COLUMNS_PROFILED, Shape, repeats};
use crate::text::quoted;

/// The error, with better remedies if the rest of the input gives any.
pub(super) fn improve(reading: &Reading<'_>, error: Error) -> Error {
    let remedies = if error.is(Code::DuplicateId) {
        for_repeat(reading, &error)
    } else if error.is(Code::UnknownClass) {
        reading.students.remedies_for(&reading.cohort, &error).or_else(|| for_unknown_class(reading, &error))
    } else if [Code::NotANumber, Code::MissingId, Code::FieldCount, Code::OutOfRange]
        .into_iter()
        .any(|code| error.is(code))
    {
        reading.students.remedies_for(&reading.cohort, &error).or_else(|| for_non_number(reading, &error))
    } else {
        None
    };
    match remedies {
        Some(remedies) => error.with_remedies(remedies),
        None => error,
    }
}

/// Visits the students' rows, as far as they can be read.
fn each_row(reading: &Reading<'_>, mut visit: impl FnMut(&Batch<'_>, usize)) {
    let _ = (0..reading.cohort.parts.len()).try_for_each(|part| {
        reading.cohort.visit_part(part, &reading.plan.control, |batch| {
            let others = reading.students.others(batch);
            let rows = (0..batch.len())
                .filter(|&row| others.binary_search(&row).is_err() && !batch.has_wrong_field_count(row));
            rows.for_each(|row| visit(batch, row));
        })
    });
}

fn for_unknown_class(reading: &Reading<'_>, error: &Error) -> Option<Vec<Remedy>> {
    let (roles, value) = (&reading.roles, error.value()?);
    let is_fixed = roles.fixed.iter().any(|&column| error.column() == Some(&roles.names[column]));
    let names = if is_fixed { &roles.place_names } else { &roles.class_names };
    let absent = Remedy::new("if it stands for no class, say so").add("absent", [value]);
    Some(vec![names.correction(value).into(), absent])
}

fn for_non_number(reading: &Reading<'_>, error: &Error) -> Option<Vec<Remedy>> {
    let (roles, value) = (&reading.roles, error.value().filter(|_| error.is(Code::NotANumber))?);
    let failed = roles.numeric.iter().find(|numeric| Some(roles.names[numeric.column].as_str()) == error.column())?;
    if roles.names[failed.column] == value || roles.vocabulary.has_grades() {
        return None;
    }
    let mut contents = ColumnContents::default();
    each_row(reading, |batch, row| {
        // One list of absence words serves all score columns.
        for numeric in roles.numeric.iter().filter(|numeric| numeric.role == failed.role) {
            match reading.value(batch, row, numeric.column) {
                Value::Number(_) => contents.numbers += u64::from(numeric.column == failed.column),
                Value::Invalid(_)
                    if !crate::rows::has_summary_label(batch, row, roles)
                        && !crate::rows::repeats_header(batch, row, roles) =>
                {
                    contents.add_non_number(batch.string(row, numeric.column));
                }
                Value::Invalid(_) | Value::Absent => {}
            }
        }
    });
    let option = match failed.role {
        Role::Score => ("score", "COL"),
        Role::TieBreak(_) => ("tie_break", "COL"),
        Role::Count => ("count", "COL"),
        Role::Filter => ("where", "COND"),
        Role::Requirement => ("require", "COND"),
    };
    contents.remedies(value, option)
}

/// Rows of one ID that differ in more than numbers are no resit: keeping the best would drop a subject, or a student.
fn for_repeat(reading: &Reading<'_>, error: &Error) -> Option<Vec<Remedy>> {
    let (roles, id) = (
        &reading.roles,
        error.value().filter(|_| error.remedies().iter().any(|remedy| remedy.options.contains_key("duplicates")))?,
    );
    let columns: Vec<_> = (0..roles.names.len().min(COLUMNS_PROFILED)).collect();
    let mut rows = Vec::new();
    each_row(reading, |batch, row| {
        if rows.len() < 1000 && batch.id(row, &roles.id).as_deref() == Some(id) {
            let group: Vec<_> = roles.by.iter().map(|&column| batch.string(row, column)).collect();
            rows.push((error.is_at(&batch.location(row)), group, batch.sample_row(row, &columns)));
        }
    });
    let (_, group, second) = rows.iter().find(|row| row.0)?;
    let (.., first) = rows.iter().find(|row| row.1 == *group)?;
    let is_text = |text: &str| !Shape::of(text).is_numeric() && !roles.vocabulary.has_word(text.as_bytes());
    let differs = |&column: &usize| {
        let (one, other) = (first.cell(column), second.cell(column));
        is_text(one) && is_text(other) && crate::text::fold(one) != crate::text::fold(other)
    };
    let column = columns.iter().copied().find(differs)?;
    let (name, one) = (&roles.names[column], first.cell(column));
    let difference =
        format!("the two rows differ in {} ({}, {})", quoted(name), quoted(one), quoted(second.cell(column)));
    let two_students =
        Remedy::new(format!("{difference}: if they are two students, correct the ID or give it a second column"));
    let score = roles.score_columns().next().map_or("", |column| &roles.names[column]);
    Some([vec![two_students.ask("id", "COL")], repeats::for_subjects(name, one, score)].concat())
}
