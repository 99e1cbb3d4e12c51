//! The second pass: reading the rows again, and handing them with their classes to the sinks.

use std::sync::Mutex;

use super::{Reading, Results, ticket};
use crate::control::Stage;
use crate::engine::{Assigned, Outcome};
use crate::error::Result;
use crate::note::{NoteCode, Notes};
use crate::output::csv::{find_formulas, formula_location};
use crate::output::{AnyPrepared, AnySink, PlacedRows};
use crate::rows::IdWork;

/// What one thread reuses from batch to batch.
#[derive(Default)]
struct Worker {
    assigned: Assigned,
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
        Worker::default,
        |Worker { assigned, prepared }, batch, parsed, to_note: &mut Vec<usize>| {
            results.placement.assigner.assign(&parsed.keys, |row| ticket(reading, batch, row), assigned);
            if let Some((sections, deal)) = &dealing {
                sections.assign(batch, parsed, assigned, (deal, sinks.len()))?;
            }
            let formula_rows = &find_formulas(batch, columns_in_csv);
            let rows = PlacedRows { batch, parsed, assigned, formula_rows };
            // Each sink has a lane, so one file is written while another is.
            prepared.resize_with(sinks.len(), AnyPrepared::default);
            for (lane, (sink, prepared)) in sinks.iter().zip(prepared).enumerate() {
                sink.take(&rows, prepared, lane)?;
            }
            to_note.clone_from(formula_rows);
            to_note.retain(|&row| assigned.outcomes[row] != Outcome::Rejected);
            Ok(())
        },
        |batch, _, to_note| {
            for &row in &*to_note {
                notes.add(NoteCode::Formula, || formula_location(batch, row, columns_in_csv));
            }
            Ok(())
        },
    )?;
    sinks.iter().try_for_each(|sink| sink.finish_any())?;
    Ok(notes)
}
