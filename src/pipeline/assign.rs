//! The second pass: reading the rows again, and handing them with their classes to the sinks.

use std::sync::Mutex;

use super::{Reading, Results, lottery};
use crate::control::Stage;
use crate::engine::{Assigned, Outcome};
use crate::error::Result;
use crate::note::{NoteCode, Notes};
use crate::output::csv::{find_formulas, formula_location};
use crate::output::{AnyPrepared, AnySink, PlacedRows};
use crate::parallel::lock;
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
    results: Results<'_>,
    columns_in_csv: &[usize],
    sinks: &[&dyn AnySink],
) -> Result<Notes> {
    let mut notes = Notes::default();
    if sinks.is_empty() {
        return Ok(notes);
    }
    let dealing = results.sections.map(|sections| (sections, Mutex::new(sections.start())));
    reading.scan(
        (Stage::Writing, IdWork::Skip),
        || (),
        |(), batch, parsed, Product { assigned, formula_rows, prepared }| {
            results.placement.assigner.assign(&parsed.keys, |row| lottery::ticket(reading, batch, row), assigned);
            if let Some((sections, deal)) = &dealing {
                sections.assign(parsed, assigned, |take| batch.in_turn(|| take(&mut lock(deal))));
            }
            *formula_rows = find_formulas(batch, columns_in_csv);
            prepared.resize_with(sinks.len(), AnyPrepared::default);
            let rows = PlacedRows { batch, parsed, assigned, formula_rows };
            sinks.iter().zip(prepared).try_for_each(|(sink, prepared)| sink.prepare_any(&rows, prepared))
        },
        |batch, parsed, Product { assigned, formula_rows, prepared }| {
            for &row in formula_rows.iter().filter(|&&row| assigned.outcomes[row] != Outcome::Rejected) {
                notes.add(NoteCode::Formula, || formula_location(batch, row, columns_in_csv));
            }
            let rows = PlacedRows { batch, parsed, assigned, formula_rows };
            sinks.iter().zip(prepared).try_for_each(|(sink, prepared)| sink.commit_any(&rows, prepared))
        },
    )?;
    sinks.iter().try_for_each(|sink| sink.finish_any())?;
    Ok(notes)
}
