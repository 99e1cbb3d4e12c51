//! Dealing classes into sections: as the rows come where the counts allow, and otherwise in memory.

mod held;
mod streamed;

use std::collections::{BTreeMap, BTreeSet};

use self::streamed::Streamed;
use super::Reading;
use crate::engine::{Assigned, Classes, Outcome, Place, Placement, Score};
use crate::error::Result;
use crate::input::Batch;
use crate::note::{NoteCode, Notes};
use crate::rows::{ParsedRows, loose};
use crate::summary::{Group, Section};
use crate::text::quoted;

/// How every student of a class with sections finds theirs.
pub(crate) struct Sections {
    method: Method,
    /// For each class, how many sections the classes before it have. Empty unless any section has a name.
    sections_before: Vec<u8>,
}

enum Method {
    Streamed(Streamed),
    /// The section of each row of each batch.
    Held(Vec<Vec<u8>>),
}

/// Describes the sections of the `groups` too. Balanced and held sections take a pass.
pub(super) fn plan(reading: &Reading<'_>, placement: &Placement, groups: &mut [Group]) -> Result<(Sections, Notes)> {
    let (classes, mut notes) = (&reading.plan.classes, Notes::default());
    let method = if reading.plan.holds_sections() {
        Method::Held(held::deal(reading, placement, groups, &mut notes)?)
    } else {
        Method::Streamed(streamed::plan(reading, placement, groups)?)
    };
    note_variants(groups, &mut notes);
    let before = |class| (0..class).map(|earlier| classes.section_count(earlier)).sum::<u8>();
    let sections_before = (0..classes.len()).filter(|_| classes.has_named_sections()).map(before).collect();
    Ok((Sections { method, sections_before }, notes))
}

/// Warns of balanced values that are nearly the same, such as `F` and `f`, since each is spread by itself.
fn note_variants(groups: &[Group], notes: &mut Notes) {
    let sections = groups.iter().flat_map(|group| &group.classes).flat_map(|class| &class.sections);
    let columns = sections.flat_map(|section| &section.balance);
    let values: BTreeSet<_> =
        columns.flat_map(|(name, counts)| counts.keys().map(move |value| (name, value))).collect();
    let mut spellings = BTreeMap::new();
    for (name, value) in values {
        if let Some(other) = spellings.insert((name, loose(value)), value) {
            notes
                .add(NoteCode::CaseVariants, || format!("{} and {} in {}", quoted(other), quoted(value), quoted(name)));
        }
    }
}

/// A section as the summary has it, with no counts of balanced values yet.
fn describe(classes: &Classes, place: Place, size: u64, mean: Option<Score>) -> Section {
    let name = classes.section_name(place).map(str::to_owned);
    Section { number: place.section.into(), name, size, mean, balance: BTreeMap::new() }
}

impl Sections {
    /// Gives a batch its sections. Batches take their turn, and there can be only one such pass.
    pub(super) fn assign(&self, batch: &Batch<'_>, parsed: &ParsedRows, assigned: &mut Assigned) -> Result<()> {
        match &self.method {
            Method::Streamed(streamed) => streamed.assign(batch, parsed, assigned)?,
            Method::Held(batches) => assigned.sections.clone_from(&batches[batch.index]),
        }
        if !self.sections_before.is_empty() {
            let label = |(outcome, &section): (&Outcome, &u8)| match *outcome {
                Outcome::Placed(class) if section > 0 => Some(self.sections_before[usize::from(class)] + section - 1),
                _ => None,
            };
            assigned.section_labels = assigned.outcomes.iter().zip(&assigned.sections).map(label).collect();
        }
        Ok(())
    }
}
