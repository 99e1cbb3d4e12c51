//! The second pass: reading the rows again, and handing them with their classes to the sinks.

use std::sync::Mutex;

use super::{Reading, Results, ticket};
use crate::control::Stage;
use crate::engine::{Assigned, Outcome};
use crate::error::Result;
use crate::note::{NoteCode, Notes};
use crate::output::csv::{find_formulas, formula_location};
use crate::output::{AnyPrepared, AnySink, PlacedRows};
use crate::parallel::{into_inner, lock};
use crate::rows::IdWork;

#[derive(Default)]
struct Product {
    assigned: Assigned,
    formula_rows: Vec<usize>,
    /// For each sink.
    prepared: Vec<AnyPrepared>,
}

/// `columns_in_csv` are those in which text that looks like a formula matters. Returns the notes that writing gave rise to.
pub(crate) fn assign(
    reading: &Reading<'_>,
    results: Results<'_>,
    columns_in_csv: &[usize],
    sinks: &[&dyn AnySink],
) -> Result<Notes> {
    if sinks.is_empty() {
        return Ok(Notes::default());
    }
    let notes = Mutex::new(Notes::default());
    reading.scan_in_lanes(
        (Stage::Writing, IdWork::Skip),
        || (),
        |(), batch, parsed, Product { assigned, formula_rows, prepared }| {
            results.placement.assigner.assign(&parsed.keys, |row| ticket(reading, batch, row), assigned);
            if let Some(sections) = results.sections {
                sections.assign(batch, parsed, assigned)?;
            }
            *formula_rows = find_formulas(batch, columns_in_csv);
            let mut rows = PlacedRows { batch, parsed, assigned, formula_rows, table: None };
            prepared.resize_with(sinks.len(), AnyPrepared::default);
            sinks.iter().zip(prepared).try_for_each(|(sink, prepared)| sink.prepare_any(&mut rows, prepared))
        },
        // Each sink has a lane, so that one file is written while another is.
        sinks.len(),
        |lane, batch, parsed, Product { assigned, formula_rows, prepared }| {
            let rows = PlacedRows { batch, parsed, assigned, formula_rows, table: None };
            if lane == 0 {
                for &row in formula_rows.iter().filter(|&&row| assigned.outcomes[row] != Outcome::Rejected) {
                    lock(&notes).add(NoteCode::Formula, || formula_location(batch, row, columns_in_csv));
                }
                reading.plan.observer.map_or(Ok(()), |observer| observer.placed(reading, &rows))?;
            }
            sinks[lane].commit_any(&rows, &mut prepared[lane])
        },
    )?;
    sinks.iter().try_for_each(|sink| sink.finish_any())?;
    Ok(into_inner(notes))
}
