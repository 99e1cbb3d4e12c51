//! The second pass: reading the rows again, and handing them with their classes to the sinks.

use super::decision::Decision;
use super::placer::Placer;
use super::plan::Plan;
use super::survey::Survey;
use crate::control::Stage;
use crate::error::Result;
use crate::input::{Batch, Cohort};
use crate::note::{NoteCode, Notes};
use crate::output::{FormulaFinder, Outcome, Piece, Placed, Sink};
use crate::rows::{Cells, Judge, Purpose, Verdicts};

/// Judges a batch as the census did.
pub(super) fn judge_again(
    judge: &mut Judge<'_>,
    survey: &Survey,
    batch: &Batch<'_>,
    verdicts: &mut Verdicts,
) -> Result<()> {
    let known = &survey.census.known[batch.index];
    if known.rows != batch.len() {
        return Err(crate::input::changed(&batch.part.name));
    }
    judge.judge(batch, &batch.part.marks, Some(known), verdicts)
}

/// Returns the notes that writing gave rise to.
pub(super) fn place(
    plan: &Plan<'_>,
    cohort: &Cohort,
    survey: &Survey,
    decision: &Decision,
    formulas: &FormulaFinder,
    sinks: &[&dyn Sink],
) -> Result<Notes> {
    let mut notes = Notes::default();
    let placer = &Placer::new(&decision.groups);
    let new_worker = || {
        let mut judge = Judge::new(&survey.criteria, Purpose::Place);
        move |batch: &Batch<'_>, (placed, pieces): &mut (Placed, Vec<Piece>)| {
            judge_again(&mut judge, survey, batch, &mut placed.verdicts)?;
            if !placer.knows_groups_of(placed) {
                return Err(crate::input::changed(&batch.part.name));
            }
            placer.place(placed);
            formulas.find(batch, &mut placed.formula_rows);
            pieces.resize_with(sinks.len(), Piece::default);
            sinks.iter().zip(pieces).try_for_each(|(sink, piece)| {
                piece.bytes.clear();
                piece.marks.clear();
                sink.prepare(batch, placed, piece)
            })
        }
    };
    cohort.scan(plan.pass(Stage::Writing), new_worker, |batch, (placed, pieces)| {
        for &row in placed.formula_rows.iter().filter(|&&row| placed.outcomes[row] != Outcome::Rejected) {
            notes.add(NoteCode::Formula, || batch.place(row));
        }
        sinks.iter().zip(pieces).try_for_each(|(sink, piece)| sink.commit(batch, placed, piece))
    })?;
    sinks.iter().try_for_each(|sink| sink.finish())?;
    Ok(notes)
}
