//! The second pass: reading the rows again, and handing them with their classes to the sinks.

use super::{Reading, Results, ticket};
use crate::control::Stage;
use crate::engine::{Assigned, Outcome};
use crate::error::Result;
use crate::note::{NoteCode, Notes};
use crate::output::csv::{find_formulas, formula_location};
use crate::output::{AnyPrepared, AnySink, PlacedRows};
use crate::rows::IdWork;

#[derive(Default)]
struct Product {
    assigned: Assigned,
    formula_rows: Vec<usize>,
    /// For the first sink.
    prepared: AnyPrepared,
}

/// `columns_in_csv` are those in which text that looks like a formula matters. Returns the notes that writing gave rise to.
pub(crate) fn assign(
    reading: &Reading<'_>,
    results: Results<'_>,
    columns_in_csv: &[usize],
    sinks: &[&dyn AnySink],
) -> Result<Notes> {
    let mut notes = Notes::default();
    // The pass itself commits to the first sink, which keeps no thread waiting. Each other sink has a lane, so that
    // one file is written while another is.
    let Some((first, others)) = sinks.split_first() else { return Ok(notes) };

    reading.scan(
        (Stage::Writing, IdWork::Skip),
        || Vec::from_iter(others.iter().map(|_| AnyPrepared::default())),
        |for_others, batch, parsed, Product { assigned, formula_rows, prepared }| {
            results.placement.assigner.assign(&parsed.keys, |row| ticket(reading, batch, row), assigned);
            if let Some(sections) = results.sections {
                sections.assign(batch, parsed, assigned, others.len())?;
            }
            *formula_rows = find_formulas(batch, columns_in_csv);
            let rows = PlacedRows { batch, parsed, assigned, formula_rows };
            first.prepare_any(&rows, prepared)?;
            for (lane, (sink, prepared)) in others.iter().zip(for_others).enumerate() {
                sink.prepare_any(&rows, prepared)?;
                batch.in_turn(lane, || sink.commit_any(&rows, prepared))?;
            }
            Ok(())
        },
        |batch, parsed, Product { assigned, formula_rows, prepared }| {
            for &row in formula_rows.iter().filter(|&&row| assigned.outcomes[row] != Outcome::Rejected) {
                notes.add(NoteCode::Formula, || formula_location(batch, row, columns_in_csv));
            }
            let rows = PlacedRows { batch, parsed, assigned, formula_rows };
            reading.plan.observer.map_or(Ok(()), |observer| observer.placed(reading, &rows))?;
            first.commit_any(&rows, prepared)
        },
    )?;
    sinks.iter().try_for_each(|sink| sink.finish_any())?;
    Ok(notes)
}
