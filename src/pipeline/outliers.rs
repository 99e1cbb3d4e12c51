//! Warning of scores that are probably not marks: typos, codes, and zeros that stand for absences.

use super::Reading;
use crate::control::Stage;
use crate::engine::key::Order;
use crate::engine::{GroupCounts, Score, Tails};
use crate::error::Result;
use crate::input::Batch;
use crate::note::{NoteCode, Notes};
use crate::options::Settings;
use crate::rows::{Cells, IdWork, Value};

/// The scores of a whole cohort that call for a warning.
pub(crate) struct Outliers {
    high: Option<Score>,
    low: Option<Score>,
    has_heap_of_zeros: bool,
}

impl Outliers {
    pub(crate) fn find(settings: &Settings, counts: &GroupCounts, order: Order) -> Self {
        let mut tails = Tails::default();
        counts.each_key(|key, count| tails.add(order.flip(key[0]), count));
        let has_heap_of_zeros = tails.zeros().is_some_and(|(zeros, low_marks)| {
            let mut near_zero = 0;
            counts.each_key(|key, count| near_zero += count * u64::from((1..=low_marks).contains(&order.flip(key[0]))));
            zeros > 2 * near_zero
        });
        // Whoever gave the possible marks has said that all within them are.
        let is_open = settings.range.is_empty();
        Self {
            high: tails.high_outliers().filter(|_| is_open),
            low: tails.low_outliers().filter(|_| is_open),
            has_heap_of_zeros,
        }
    }

    fn is_outlier(&self, score: Score) -> bool {
        self.high.is_some_and(|high| score >= high) || self.low.is_some_and(|low| score <= low)
    }

    /// The warnings, with the rows that they are about. That takes a pass, if there are any.
    pub(super) fn notes(&self, reading: &Reading<'_>) -> Result<Notes> {
        let mut notes = Notes::default();
        if self.high.is_none() && self.low.is_none() && !self.has_heap_of_zeros {
            return Ok(notes);
        }
        let mut first_zero = None;
        reading.scan(
            (Stage::Checking, IdWork::Skip),
            || (),
            |(), _, _, ()| Ok(()),
            |batch, parsed, ()| {
                parsed.keys.each_scored(|row, _, key| {
                    let (score, count) = (parsed.keys.score_order.score(key), parsed.keys.count(row));
                    if self.is_outlier(score) {
                        notes.add_many(NoteCode::Outlier, count, || {
                            format!("{} has {score}", example(reading, batch, row))
                        });
                    } else if self.has_heap_of_zeros && key[0] == 0 {
                        first_zero.get_or_insert_with(|| (0, example(reading, batch, row))).0 += count;
                    }
                });
                Ok(())
            },
        )?;
        if let Some((zeros, first)) = first_zero {
            notes.add(NoteCode::ManyZeros, || format!("{zeros} lie apart from all other scores, the first at {first}"));
        }
        Ok(notes)
    }

    /// The warnings, where there are no rows to read again.
    #[cfg(feature = "parquet")]
    pub(crate) fn notes_without_rows(&self, counts: &GroupCounts, order: Order) -> Notes {
        let mut notes = Notes::default();
        counts.each_key(|key, count| {
            let score = order.score(key);
            notes.add_many(NoteCode::Outlier, count * u64::from(self.is_outlier(score)), || score);
        });
        notes.add_many(NoteCode::ManyZeros, self.has_heap_of_zeros.into(), String::new);
        notes
    }
}

/// A row, named by where its score is written. For a total that is where its largest part is.
fn example(reading: &Reading<'_>, batch: &Batch<'_>, row: usize) -> String {
    let size = |&column: &usize| {
        let mark = reading.formats.of(batch.part_index, column);
        let value = Value::of(batch.cell(row, column, &mut Vec::new()), mark, &reading.roles.absent);
        value.score().map(|score| score.billionths().unsigned_abs())
    };
    let largest = reading.roles.score_columns().max_by_key(size);
    reading.example_at(
        batch,
        row,
        largest.map_or_else(|| batch.location(row), |column| batch.cell_location(row, column)),
    )
}
