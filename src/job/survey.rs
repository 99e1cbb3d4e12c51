//! Reading a cohort until its counts are certain.
//!
//! Nearly always that takes one pass. It is repeated if a guess from the start of a file proves wrong,
//! its encoding or its decimal mark, or if repeated IDs take rows out of the count.

use super::census::{Census, Counter};
use super::columns;
use super::plan::Plan;
use crate::error::{Code, Result};
use crate::input::Cohort;
use crate::note::{NoteCode, Notes};
use crate::rows::{Criteria, Duplicates, Purpose};
use crate::summary::Key;
use crate::text::printable;

pub(super) struct Survey {
    pub criteria: Criteria,
    pub key: Key,
    pub census: Census,
}

impl Survey {
    /// `sets_aside` says whether bad rows are set aside, rather than stopping the run. `check` may refuse the chosen columns before the rows are read.
    pub(super) fn take(
        plan: &Plan<'_>,
        cohort: &mut Cohort,
        sets_aside: bool,
        check: impl Fn(&Cohort, &Key) -> Result<()>,
    ) -> Result<Self> {
        cohort.block_size = plan.block_size.unwrap_or(cohort.block_size);
        match Self::attempt(plan, cohort, sets_aside, &check) {
            Err(error) if error.is(Code::BadEncoding) && cohort.reconsider_encodings()? => {
                Self::attempt(plan, cohort, sets_aside, &check)
            }
            outcome => outcome,
        }
    }

    fn attempt(
        plan: &Plan<'_>,
        cohort: &mut Cohort,
        sets_aside: bool,
        check: &impl Fn(&Cohort, &Key) -> Result<()>,
    ) -> Result<Self> {
        let mut notes = Notes::default();
        let (criteria, mut key) = columns::choose(plan, cohort, &mut notes)?;
        check(cohort, &key)?;
        prepare(cohort, &criteria);

        let checks_ids = !criteria.id.is_empty() && plan.settings.duplicates != Some(Duplicates::Allow);
        let purpose = if checks_ids { Purpose::FindRepeats } else { Purpose::Count };
        let count = |cohort: &Cohort| Counter { plan, cohort, criteria: &criteria, sets_aside }.count(purpose, &[]);
        let mut census = count(cohort)?;
        if criteria.decimal.is_none() && settle_marks(cohort, &census)? {
            drop(census);
            census = count(cohort)?;
        }
        let counter = Counter { plan, cohort, criteria: &criteria, sets_aside };
        if let Some(fingerprints) = census.fingerprints.take()
            && counter.settle_repeats(fingerprints, &mut census.known)?
        {
            let known = std::mem::take(&mut census).known;
            census = counter.count(Purpose::Count, &known)?;
        }
        for (part, spelling) in key.score.iter_mut().zip(&census.spellings) {
            part.out_of = spelling.out_of(part.out_of)?;
        }
        note_inputs(cohort, &criteria, &mut notes);
        census.notes.extend(notes);
        Ok(Self { criteria, key, census })
    }
}

/// Tells the parts what they need to know of the chosen columns.
pub(super) fn prepare(cohort: &mut Cohort, criteria: &Criteria) {
    for part in &mut cohort.parts {
        part.marks = vec![criteria.decimal.unwrap_or(part.usual_mark()); criteria.numeric_columns().len()];
        for &column in criteria.groups.columns().iter().chain(criteria.folders.columns()) {
            part.spread_merges(column);
        }
    }
}

/// Gives each column of each part its true decimal mark. Returns whether any value was read with a wrong one.
fn settle_marks(cohort: &mut Cohort, census: &Census) -> Result<bool> {
    let mut was_misread = false;
    for (index, part) in cohort.parts.iter_mut().enumerate() {
        let usual = part.usual_mark();
        // A column of whole numbers proves nothing, and is written as its neighbours are.
        let neighbours = census.spellings.iter().find_map(|spelling| spelling.proven_mark(index));
        for (mark, spelling) in part.marks.iter_mut().zip(&census.spellings) {
            let needed = spelling.needed_mark(index, usual)?;
            was_misread |= needed.is_some_and(|needed| needed != *mark);
            *mark = needed.or(spelling.proven_mark(index)).or(neighbours).unwrap_or(usual);
        }
    }
    Ok(was_misread)
}

fn note_inputs(cohort: &Cohort, criteria: &Criteria, notes: &mut Notes) {
    for part in &cohort.parts {
        if let Some(file) = part.csv().filter(|file| file.encoding.is_guessed) {
            notes.add(NoteCode::GuessedEncoding, || {
                format!("{} as {}", printable(&part.name), file.encoding.original.name())
            });
        }
        for (column, count, place, what) in part.disguised_cells(&criteria.numeric_columns(), &criteria.id) {
            notes.add_many(NoteCode::FormattedCell, count, || {
                format!("{} ({what})", place.in_column(&cohort.names[column]))
            });
        }
    }
}
