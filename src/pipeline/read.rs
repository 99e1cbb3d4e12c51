//! The step that reads a table: it finds the encoding, the students, each column's notation and the repeats.
//!
//! Each of those is guessed first and checked during the caller's first pass, so the usual file costs no pass of its
//! own. A wrong guess is corrected, and the pass runs again.

use super::fingerprints::Fingerprints;
use super::{Plan, Reading, duplicates, remedies, students};
use crate::error::{Code, Error, ErrorKind, Result};
use crate::input::{Batch, Cohort};
use crate::rows::{BatchMemo, Cells, ColumnRoles, Evidence, IdWork, Notations, ParsedRows, Role};

/// What a first pass saw, by which the guesses are checked. A pass fills in what its table needs.
#[derive(Default)]
pub(crate) struct Observed {
    pub(super) notations: Notations,
    pub(super) memos: Vec<BatchMemo>,
    pub(super) fingerprints: Option<Fingerprints>,
}

/// Returns the reading, which nothing later changes, and what `pass` found with it.
///
/// `choose` gives the columns their roles. Both it and `pass` may be called more than once.
pub(crate) fn read<'a, T>(
    plan: &'a Plan<'a>,
    cohort: Cohort,
    mut choose: impl FnMut(&mut Cohort) -> Result<ColumnRoles>,
    mut pass: impl FnMut(&Reading<'_>, &mut Observed) -> Result<T>,
) -> Result<(Reading<'a>, T)> {
    let mut reading = Reading::new(plan, cohort, ColumnRoles::default());
    let mut attempt = |reading: &mut Reading<'_>| {
        reading.roles = choose(&mut reading.cohort)?;
        let (found, observed) = with_true_formats(reading, &mut pass)?;
        without_repeats(reading, found, observed, &mut pass)
    };
    let found = match attempt(&mut reading) {
        Err(error) if error.is(Code::BadEncoding) && reading.cohort.guess_encodings_again()? => attempt(&mut reading),
        outcome => outcome,
    };
    plan.observer.map_or(Ok(()), |observer| observer.read(&reading))?;
    Ok((reading, found?))
}

/// The columns whose notation is being checked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// These come first, since they decide which rows give evidence of the other columns.
    Filters,
    All,
}

impl Scope {
    fn has(self, roles: &ColumnRoles, column: usize) -> bool {
        self == Self::All
            || roles.numeric.iter().any(|numeric| (numeric.column, numeric.role) == (column, Role::Filter))
    }

    /// Whether a wrong guess about these columns could have caused the `error`.
    fn may_explain(self, roles: &ColumnRoles, error: &Error) -> bool {
        match self {
            Self::Filters => error.kind() == ErrorKind::Data && roles.numeric_columns().any(|own| self.has(roles, own)),
            // A count of `1.200`, or a mark of `1,200`, may be bad only by the decimal mark that was assumed.
            Self::All => error.is(Code::BadCount) || error.is(Code::OutOfRange),
        }
    }
}

/// Runs the `pass` with the usual decimal marks and formats of dates, and again if the columns prove others.
fn with_true_formats<T>(
    reading: &mut Reading<'_>,
    pass: &mut impl FnMut(&Reading<'_>, &mut Observed) -> Result<T>,
) -> Result<(T, Observed)> {
    reading.formats = reading.usual_formats();
    let mut outcome = run(reading, pass);
    for scope in [Scope::Filters, Scope::All] {
        let notations = match &outcome {
            Ok((_, observed)) => Ok(observed.notations.only(|column| scope.has(&reading.roles, column))),
            Err(error) if scope.may_explain(&reading.roles, error) => notations_past_bad_rows(reading, scope),
            Err(_) => continue,
        };
        match notations.and_then(|notations| reading.true_formats(&notations)) {
            Ok((formats, true)) => {
                reading.formats = formats;
                drop(outcome);
                outcome = run(reading, pass);
            }
            Ok((formats, false)) if scope == Scope::All => reading.formats = formats,
            Err(error) if scope == Scope::All && outcome.is_ok() => return Err(error),
            _ => {}
        }
    }
    outcome
}

fn run<T>(
    reading: &mut Reading<'_>,
    pass: &mut impl FnMut(&Reading<'_>, &mut Observed) -> Result<T>,
) -> Result<(T, Observed)> {
    // Other formats may filter out other rows, and so all of a group.
    reading.forget_rows();
    reading.students = students::survey(reading)?;
    let mut observed = Observed::default();
    Ok((pass(reading, &mut observed)?, observed))
}

fn notations_past_bad_rows(reading: &Reading<'_>, scope: Scope) -> Result<Notations> {
    let mut observed = Observed::default();
    reading.each_batch(IdWork::Check, |batch, parsed| {
        observed.add(reading, batch, parsed, |_, column, _| scope.has(&reading.roles, column))
    })?;
    Ok(observed.notations)
}

/// Runs the `pass` again if any rows lose to another with the same ID.
fn without_repeats<T>(
    reading: &mut Reading<'_>,
    found: T,
    observed: Observed,
    pass: &mut impl FnMut(&Reading<'_>, &mut Observed) -> Result<T>,
) -> Result<T> {
    reading.roles.graded = observed.notations.graded_columns();
    (reading.notations, reading.memos) = (observed.notations, observed.memos);
    let Some(fingerprints) = observed.fingerprints else { return Ok(found) };
    reading.repeats = duplicates::find(reading, fingerprints).map_err(|error| remedies::improve(reading, error))?;
    if reading.repeats.superseded.is_empty() {
        return Ok(found);
    }
    drop(found);
    reading.memos.clear();
    let mut observed = Observed::default();
    let found = pass(reading, &mut observed)?;
    reading.memos = observed.memos;
    Ok(found)
}

impl Observed {
    /// Takes a batch's evidence of notation, as far as `is_wanted` by its row, column and kind. Fails on a value that
    /// contradicts an earlier one.
    pub(super) fn add(
        &mut self,
        reading: &Reading<'_>,
        batch: &Batch<'_>,
        parsed: &ParsedRows,
        is_wanted: impl Fn(usize, usize, Evidence) -> bool,
    ) -> Result<()> {
        for &(row, column, evidence) in &parsed.evidence {
            // A joined file has found its own decimal mark.
            let is_known = column >= batch.width() && matches!(evidence, Evidence::Clue(_));
            if !is_known && is_wanted(row, column, evidence) {
                let location = || batch.cell_location(row, column).in_column(&reading.cohort.names[column]);
                let example = || (location(), batch.string(row, column));
                self.notations.observe((batch.part_index, column), evidence, example)?;
            }
        }
        Ok(())
    }
}
