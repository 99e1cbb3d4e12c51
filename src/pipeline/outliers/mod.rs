//! Warning of values that are probably not what they seem: typos, codes, zeros for absences, and odd dates.

mod dates;
mod zeros;

use super::Reading;
use crate::engine::key::Order;
use crate::engine::{GroupCounts, Score, Tails};
use crate::error::Result;
use crate::input::Batch;
use crate::note::{Example, NoteCode, Notes};
use crate::options::Settings;
use crate::rows::{IdWork, ParsedRows, RowParser};

/// The scores of a whole cohort that call for a warning.
pub(crate) struct Outliers<'a> {
    counts: &'a GroupCounts,
    high: Option<Score>,
    low: Option<Score>,
    /// How many students scored 0.
    zeros: u64,
    has_heap_of_zeros: bool,
}

impl<'a> Outliers<'a> {
    pub(crate) fn find(settings: &Settings, counts: &'a GroupCounts, order: Order) -> Self {
        let mut tails = Tails::default();
        counts.each_key(|key, count| tails.add(order.flip(key[0]), count));
        let (zeros, has_heap_of_zeros) =
            tails.zeros(|visit| counts.each_key(|key, count| visit(order.flip(key[0]), count)));
        // Whoever gave the possible marks has said that all within them are.
        let is_open = settings.range.is_empty();
        Self {
            counts,
            high: tails.high_outliers().filter(|_| is_open),
            low: tails.low_outliers().filter(|_| is_open),
            zeros,
            has_heap_of_zeros,
        }
    }

    fn is_outlier(&self, score: Score) -> bool {
        self.high.is_some_and(|high| score >= high) || self.low.is_some_and(|low| score <= low)
    }

    /// The warnings, with the rows that they are about. That takes a pass, if there are any.
    pub(super) fn notes(&self, reading: &Reading<'_>) -> Result<Notes> {
        let mut notes = Notes::default();
        if self.high.is_some() || self.low.is_some() {
            each_batch(reading, |batch, parsed| {
                parsed.keys.each_scored(|row, _, key| {
                    let score = parsed.keys.score_order.score(key);
                    let count = parsed.keys.count(row) * u64::from(self.is_outlier(score));
                    notes.add_many(NoteCode::Outlier, count, || {
                        example(reading, batch, row).then(format!(" has {score}"))
                    });
                });
            })?;
        }
        let of_zeros = zeros::notes(reading, self.zeros, self.has_heap_of_zeros)?;
        Ok(Notes::merged([&notes, &of_zeros, &dates::notes(reading, self.counts)?]))
    }

    /// The warnings, where there are no rows to read again.
    #[cfg(feature = "parquet")]
    pub(crate) fn notes_without_rows(&self, counts: &GroupCounts, order: Order) -> Notes {
        let mut notes = Notes::default();
        counts.each_key(|key, count| {
            let score = order.score(key);
            notes.add_many(NoteCode::Outlier, count * u64::from(self.is_outlier(score)), || score.to_string());
        });
        notes.add_many(NoteCode::ManyZeros, self.has_heap_of_zeros.into(), String::new);
        notes
    }
}

/// A whole pass, which only a cohort with a doubt is worth.
fn each_batch(reading: &Reading<'_>, mut visit: impl FnMut(&Batch<'_>, &ParsedRows) + Send) -> Result<()> {
    reading.each_batch(IdWork::Skip, |batch, parsed| {
        visit(&batch.for_quoting(), parsed);
        Ok(())
    })
}

/// The batches that can be looked at without the cost of a pass. Returns whether they were all.
fn each_cheap_batch(reading: &Reading<'_>, mut visit: impl FnMut(&Batch<'_>, &ParsedRows)) -> Result<bool> {
    let Reading { plan, cohort, .. } = reading;
    let mut parser = RowParser::new(&reading.roles, &reading.groupings, IdWork::Skip);
    let mut parsed = ParsedRows::default();
    cohort.visit_counted(plan.limits.read_closely, &plan.control, |batch| {
        reading.parse(&mut parser, batch, &mut parsed)?;
        visit(batch, &parsed);
        Ok(())
    })
}

/// A row, named by where its score is written. For a total that is where its largest part is.
fn example(reading: &Reading<'_>, batch: &Batch<'_>, row: usize) -> Example {
    let size =
        |&column: &usize| reading.value(batch, row, column).score().map(|score| score.billionths().unsigned_abs());
    let largest = reading.roles.score_columns().max_by_key(size);
    reading.example_at(
        batch,
        row,
        largest.map_or_else(|| batch.location(row), |column| batch.cell_location(row, column)),
    )
}
