//! The notes on groups, classes, exclusions and requirements.

use std::collections::BTreeSet;

use super::group_name;
use crate::engine::{Reason, Size};
use crate::note::{NoteCode, Notes};
use crate::pipeline::Plan;
use crate::pipeline::count::Totals;
use crate::summary::{Class, Group, Key, Listing};
use crate::text::{counted, printable, quoted, shortened, thousands};

/// `unsplit` is why the group has no cutoffs, if it has none.
pub(super) fn on_group(group: &Group, zeros: u64, unsplit: Option<Reason>, notes: &mut Notes) {
    if zeros * 2 > group.scored {
        notes.add(NoteCode::ManyZeros, || group_name(group));
    }
    match unsplit {
        None => {}
        Some(Reason::UnknownGroup) => notes.add(NoteCode::UnknownGroup, || group_name(group)),
        Some(Reason::NoSeats) => notes.add(NoteCode::NoSeats, || group_name(group)),
        Some(_) => notes.add(NoteCode::NoSplit, || group_name(group)),
    }
}

/// On the classes whose sizes are not as wanted. `held_back` has the position and class of each that a tie kept small.
pub(in crate::pipeline) fn on_classes(
    plan: &Plan<'_>,
    groups: &[Group],
    held_back: &BTreeSet<(usize, usize)>,
) -> Notes {
    let mut notes = Notes::default();
    let has_kept = |classes: &[Class]| classes.iter().any(|class| class.kept().is_some());
    for (position, group) in groups.iter().enumerate() {
        for (index, class) in group.classes.iter().enumerate() {
            let name = || {
                let name = printable(&shortened(&class.name, 60));
                if group.values.is_empty() { name } else { format!("{name} in {}", group_name(group)) }
            };
            if class.size == 0 {
                notes.add(NoteCode::EmptyClass, name);
            }
            let Some(seats) = seats(plan, group, index) else { continue };
            let example = |students| format!("{} has {} for {}", name(), thousands(students), counted(seats, "seat"));
            let fixed = Listing::count(class.fixed());
            if fixed > seats {
                notes.add(NoteCode::TooManyFixed, || example(fixed));
            } else if class.size > seats && class.kept().is_some() {
                notes.add(NoteCode::KeptOverSeats, || example(class.size));
            } else if class.size > seats {
                notes.add(NoteCode::OverSeats, || example(class.size));
            } else if held_back.contains(&(position, index)) {
                notes.add(NoteCode::UnfilledSeats, || example(class.size));
            } else if class.size < seats && plan.settings.margin.is_some() && has_kept(&group.classes[index + 1..]) {
                notes.add(NoteCode::KeptUnderSeats, || example(class.size));
            }
        }
    }
    notes
}

/// The seats that this run gave a class.
pub(super) fn seats(plan: &Plan<'_>, group: &Group, class: usize) -> Option<u64> {
    let size = match group.sizes.get(class) {
        Some(size) => size.parse().ok()?,
        None => *plan.settings.sizes.get(class)?,
    };
    if let Size::Seats(seats) = size { Some(seats) } else { None }
}

pub(super) fn on_exclusions(key: &Key, totals: &Totals, notes: &mut Notes) {
    for id in &key.exclude {
        let rows = totals.exclusions.get(id).copied().unwrap_or(0);
        if rows != 1 {
            notes.add(NoteCode::ExcludeMismatch, || format!("{} matches {}", quoted(id), counted(rows, "row")));
        }
    }
}

/// A requirement that every student fails is most likely mistyped, or on another scale than its column.
pub(super) fn on_requirements(key: &Key, groups: &[Group], totals: &Totals, notes: &mut Notes) {
    let scored: u64 = groups.iter().map(|group| group.scored).sum();
    // A few newcomers among kept students may well all fail.
    for (condition, &caught) in key.require.iter().zip(totals.caught.iter().skip(key.filter.len())) {
        let given = totals.census.given_with_score();
        if caught == scored - given && caught > given {
            notes.add(NoteCode::NoneEligible, || quoted(&condition.to_string()));
        }
    }
}
