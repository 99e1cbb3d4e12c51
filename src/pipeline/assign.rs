//! The second pass: reading the rows again, and handing them with their classes to the sinks.

use super::Reading;
use crate::control::Stage;
use crate::engine::{Assigned, Assigner, Outcome};
use crate::error::Result;
use crate::note::{NoteCode, Notes};
use crate::output::csv::find_formulas;
use crate::output::{AnyPrepared, AnySink, PlacedRows};
use crate::rows::IdWork;

#[derive(Default)]
struct Product {
    assigned: Assigned,
    formula_rows: Vec<usize>,
    /// One for each sink.
    prepared: Vec<AnyPrepared>,
}

/// `columns_in_csv` are those in which text that looks like a formula matters. Returns the notes that writing gave rise to.
pub(crate) fn assign(
    reading: &Reading<'_>,
    assigner: &Assigner,
    columns_in_csv: &[usize],
    sinks: &[&dyn AnySink],
) -> Result<Notes> {
    let mut notes = Notes::default();
    if sinks.is_empty() {
        return Ok(notes);
    }
    reading.scan(
        (Stage::Writing, IdWork::Skip),
        || (),
        |(), batch, parsed, Product { assigned, formula_rows, prepared }| {
            assigner.assign(&parsed.keys, assigned);
            *formula_rows = find_formulas(batch, columns_in_csv);
            prepared.resize_with(sinks.len(), AnyPrepared::default);
            let rows = PlacedRows { batch, parsed, assigned, formula_rows };
            sinks.iter().zip(prepared).try_for_each(|(sink, prepared)| sink.prepare_any(&rows, prepared))
        },
        |batch, parsed, Product { assigned, formula_rows, prepared }| {
            for &row in formula_rows.iter().filter(|&&row| assigned.outcomes[row] != Outcome::Rejected) {
                notes.add(NoteCode::Formula, || batch.location(row));
            }
            let rows = PlacedRows { batch, parsed, assigned, formula_rows };
            sinks.iter().zip(prepared).try_for_each(|(sink, prepared)| sink.commit_any(&rows, prepared))
        },
    )?;
    sinks.iter().try_for_each(|sink| sink.finish_any())?;
    Ok(notes)
}
