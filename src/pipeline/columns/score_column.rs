//! Choosing the score column where the user named none.

use std::collections::BTreeSet;

use crate::control::Stage;
use crate::error::{Code, Error, Result};
use crate::input::{Batch, Cohort};
use crate::note::{NoteCode, Notes};
use crate::options::DecimalMark;
use crate::pipeline::Plan;
use crate::remedy::Remedy;
use crate::rows::{Cell, Cells, ColumnContents, Value, Vocabulary, number, words};
use crate::table::{ColumnShape, Columns, Shape, layout, listed};
use crate::text::quoted;

/// For a table in which no column has one of the first usual names. `free` are the columns with no other role.
pub(super) fn guess(
    plan: &Plan<'_>,
    cohort: &Cohort,
    columns: Columns<'_>,
    free: &[usize],
    has_id: bool,
    notes: &mut Notes,
) -> Result<usize> {
    let has_number = |column: usize| columns.sample.iter().any(|row| number::is_number_text(row.cell(column)));
    let is_alone = cohort.unnamed.start == 1 && cohort.joined.columns.is_empty();
    let is_row_number =
        |column: usize| !is_alone && ColumnShape::of(columns.sample, column).is_some_and(|shape| shape.is_serial);
    let is_named =
        |&column: &usize| words::is_named(&cohort.names[column], words::MORE_SCORE_NAMES) && has_number(column);
    let holds_marks = |column: usize| {
        let filled = columns.sample.iter().map(|row| row.cell(column)).filter(|text| !text.is_empty());
        has_number(column) && 2 * filled.clone().filter(|text| Shape::of(text).is_numeric()).count() >= filled.count()
    };
    let has_last_name =
        |&column: &usize| words::is_named(&cohort.names[column], words::LAST_SCORE_NAMES) && holds_marks(column);
    let mut named = Vec::from_iter(free.iter().copied().filter(is_named));
    if named.is_empty() {
        // Content could choose no other column than this, since this one holds numbers.
        named = free.iter().copied().filter(has_last_name).filter(|&column| !is_row_number(column)).collect();
    }
    if let [column] = named[..] {
        return Ok(column);
    }

    let may_be_id = |column: usize| {
        let name = &cohort.names[column];
        !has_id && !is_alone && (words::may_name_id(name) || words::is_rarer_id_name(name))
    };
    let candidates: Vec<_> =
        free.iter().copied().filter(|&column| !is_row_number(column) && !may_be_id(column)).collect();
    // Without a known ID, the only column of numbers could be the ID.
    let allowed = usize::from(has_id || is_alone || free.iter().copied().any(may_be_id));
    let mut numeric: BTreeSet<_> = candidates.iter().copied().filter(|&column| has_number(column)).collect();
    if numeric.len() <= allowed {
        numeric = columns_with_numbers(plan, cohort, &candidates)?;
    }
    match Vec::from_iter(numeric)[..] {
        [column] if allowed == 1 => {
            notes.add(NoteCode::GuessedScore, || quoted(&cohort.names[column]));
            let remedy = Remedy::new("if it is the score, say so").set("score", columns.name(column));
            notes.set_remedies(NoteCode::GuessedScore, [remedy]);
            Ok(column)
        }
        [] => Err(unsure(Code::MissingColumn, plan, cohort, columns, free)),
        ref several => Err(unsure(Code::AmbiguousColumn, plan, cohort, columns, several)),
    }
}

fn unsure(code: Code, plan: &Plan<'_>, cohort: &Cohort, columns: Columns<'_>, candidates: &[usize]) -> Error {
    let header_line = cohort.parts[0].header().row.map_or(0, |row| row.lines().0);
    if header_line > 0 && layout::header_is_like_student(columns.names, columns.sample) {
        let unnamed = Columns { names: &[], ..columns }.list(candidates);
        let cause =
            format!("the header on line {header_line} looks like a student; the columns with numbers are {unnamed}");
        let without_header = |column: usize| {
            Remedy::new("if there is no header, choose one")
                .set("header_row", 0)
                .set("score", format!("@{}", column + 1))
        };
        return Error::new(code, cause)
            .with_remedies(listed(candidates).map(without_header))
            .or_remedy(Remedy::new("otherwise give the header's line").ask("header_row", "N"));
    }
    let absent = Vocabulary::new(&plan.key.absent);
    let with_absences = |(remedy, column): (Remedy, usize)| match contents(columns, column, &absent).few_absences() {
        Some(words) => remedy.add("absent", words),
        None => remedy,
    };
    let finding = if code == Code::MissingColumn { ", or holds marks" } else { "; these hold numbers" };
    let error =
        Error::new(code, format!("no column has a usual name for a score{finding}: {}", columns.list(candidates)));
    if code == Code::MissingColumn {
        return error.with_remedies(columns.choices(&[], "score"));
    }
    // The words for an absence would be the next error.
    error.with_remedies(columns.choices(candidates, "score").into_iter().zip(listed(candidates)).map(with_absences))
}

/// What the first rows hold besides numbers, if the column is one of marks.
fn contents(columns: Columns<'_>, column: usize, vocabulary: &Vocabulary) -> ColumnContents {
    let mut contents = ColumnContents::default();
    if ColumnShape::of(columns.sample, column).is_some_and(|shape| shape.holds_marks()) {
        // The rest of a header, and a footer, have words in these columns too.
        for row in columns.sample.iter().skip(1).filter(|row| !row.cell(0).is_empty() && !row.cell(1).is_empty()) {
            let text = row.cell(column);
            if matches!(Value::of(Cell::Text(text.as_bytes()), DecimalMark::Point, vocabulary), Value::Invalid(_)) {
                contents.add_non_number(text.to_owned());
            }
        }
    }
    contents
}

/// The `candidates` that hold a number anywhere in the input.
fn columns_with_numbers(plan: &Plan<'_>, cohort: &Cohort, candidates: &[usize]) -> Result<BTreeSet<usize>> {
    let find = |found: &mut BTreeSet<usize>, batch: &Batch<'_>, (): &mut ()| {
        for &column in candidates {
            if !found.contains(&column) && holds_number(batch, column) {
                found.insert(column);
            }
        }
        Ok(())
    };
    Ok(cohort.scan(plan.pass(Stage::Checking), BTreeSet::new, find, |_, ()| Ok(()))?.into_iter().flatten().collect())
}

fn holds_number(batch: &Batch<'_>, column: usize) -> bool {
    batch.any_cell(column, |row, cell| number::is_number(cell) && !batch.has_wrong_field_count(row))
}
