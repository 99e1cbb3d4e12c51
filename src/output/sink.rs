//! What a writer is given, and what it must do.

use std::any::Any;

use super::csv::TableLines;
use crate::engine::{Assigned, Outcome};
use crate::error::Result;
use crate::input::Batch;
use crate::rows::ParsedRows;

/// The rows of one batch, with what became of them.
#[derive(Clone, Copy)]
pub(crate) struct PlacedRows<'a> {
    pub batch: &'a Batch<'a>,
    pub parsed: &'a ParsedRows,
    pub assigned: &'a Assigned,
    /// The rows with text that looks like a formula, in order.
    pub formula_rows: &'a [usize],
    /// Their CSV, if an earlier sink has prepared it. Copying a row is faster than formatting it again.
    pub table: Option<TableLines<'a>>,
}

impl PlacedRows<'_> {
    /// The rows that the annotated table has: all but the rejected ones.
    pub(crate) fn kept(&self) -> impl Iterator<Item = usize> + Clone {
        let outcomes = self.assigned.outcomes.iter().enumerate();
        outcomes.filter(|(_, outcome)| !matches!(outcome, Outcome::Rejected)).map(|(row, _)| row)
    }
}

/// Something that takes every placed row.
pub(crate) trait Sink: Sync {
    /// What `prepare` hands to `commit`. It is reused, so it still holds an earlier batch's.
    type Prepared: Default + Send + 'static;

    /// Does the work that can go on beside other batches.
    fn prepare(&self, _: &PlacedRows<'_>, _: &mut Self::Prepared) -> Result<()> {
        Ok(())
    }

    /// What later sinks may use of that work.
    fn table_lines<'a>(&'a self, _: &PlacedRows<'_>, _: &'a Self::Prepared) -> Option<TableLines<'a>> {
        None
    }

    /// Takes the batches one at a time, in input order.
    fn commit(&self, rows: &PlacedRows<'_>, prepared: &mut Self::Prepared) -> Result<()>;

    fn finish(&self) -> Result<()> {
        Ok(())
    }
}

/// A [`Sink`] with its `Prepared` type erased, so that different ones can share a list.
pub(crate) trait AnySink: Sync {
    /// Gives the `rows` this sink's [`table_lines`](Sink::table_lines), if it has any.
    fn prepare_any<'a>(&'a self, rows: &mut PlacedRows<'a>, prepared: &'a mut AnyPrepared) -> Result<()>;
    fn commit_any(&self, rows: &PlacedRows<'_>, prepared: &mut AnyPrepared) -> Result<()>;
    fn finish_any(&self) -> Result<()>;
}

#[derive(Default)]
pub(crate) struct AnyPrepared(Option<Box<dyn Any + Send>>);

impl AnyPrepared {
    fn with<T: Default + Send + 'static>(&mut self, work: impl FnOnce(&mut T) -> Result<()>) -> Result<()> {
        let mut held: Box<T> = self.0.take().and_then(|held| held.downcast().ok()).unwrap_or_default();
        let outcome = work(&mut held);
        self.0 = Some(held);
        outcome
    }
}

impl<S: Sink> AnySink for S {
    fn prepare_any<'a>(&'a self, rows: &mut PlacedRows<'a>, prepared: &'a mut AnyPrepared) -> Result<()> {
        prepared.with(|prepared| self.prepare(rows, prepared))?;
        let lines = prepared.0.as_ref().and_then(|held| self.table_lines(rows, held.downcast_ref()?));
        rows.table = lines.or(rows.table);
        Ok(())
    }

    fn commit_any(&self, rows: &PlacedRows<'_>, prepared: &mut AnyPrepared) -> Result<()> {
        prepared.with(|prepared| self.commit(rows, prepared))
    }

    fn finish_any(&self) -> Result<()> {
        self.finish()
    }
}
