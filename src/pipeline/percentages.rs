//! Warning of a workbook's percentages where they meet another scale.

use super::Reading;
use crate::engine::GroupCounts;
use crate::error::Result;
use crate::note::{NoteCode, Notes};
use crate::text::quoted;

/// A workbook stores 85% as 0.85, which must not be ranked against a plain 85.
pub(super) fn notes(reading: &Reading<'_>, counts: &GroupCounts) -> Result<Notes> {
    let mut notes = Notes::default();
    // With partial totals, it isn't known how many students have a mark in each column.
    for column in reading.roles.score_columns().filter(|_| !reading.roles.recipe.allows_gaps()) {
        let (percentages, mut scored) = (reading.cohort.percentages_in(column), 0);
        if percentages > 0 {
            counts.each_key(|_, count| scored += count);
        }
        if percentages < scored && !reading.roles.is_frequency_table() {
            notes.add(NoteCode::MixedPercentages, || quoted(&reading.cohort.names[column]));
        }
    }
    Ok(notes)
}
