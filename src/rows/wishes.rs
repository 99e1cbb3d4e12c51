//! Parsing what people have said of a student's class: their own choices, and the school's decision.

use super::text_cache::TextCache;
use super::{Cells, ColumnRoles, Flaw, Named, ParsedRows};
use crate::engine::{Given, GivenBy, NO_CHOICE, Reason, Status};

/// One thread's parser of the columns of `--choice` and `--fixed`.
#[derive(Default)]
pub(super) struct WishParser {
    choices: TextCache,
    fixed: TextCache,
    codes: Vec<u32>,
}

impl WishParser {
    /// Rejects the rows that name no class. `earlier` has each row's place in the kept table, if there is one, and
    /// `known_choices` what an earlier pass read.
    pub(super) fn parse(
        &mut self,
        cells: &impl Cells,
        roles: &ColumnRoles,
        earlier: &[Option<Given>],
        known_choices: Option<&[u8]>,
        parsed: &mut ParsedRows,
    ) {
        let count = roles.choices.len();
        parsed.keys.choice_count = count;
        known_choices.unwrap_or_default().clone_into(&mut parsed.keys.choices);
        parsed.keys.choices.resize(cells.len() * count, NO_CHOICE);
        for (choice, &column) in roles.choices.iter().enumerate().filter(|_| known_choices.is_none()) {
            let named =
                roles.class_names.read((cells, column), &roles.vocabulary, (&mut self.choices, &mut self.codes));
            for (row, named) in named.enumerate() {
                let choices = &mut parsed.keys.choices[row * count..][..count];
                match named {
                    Named::Place(place) if choices[..choice].iter().all(|&earlier| earlier != place.class) => {
                        choices[choice] = place.class
                    }
                    Named::Unknown => reject(row, column, Flaw::Choice, parsed),
                    _ => {}
                }
            }
        }

        earlier.clone_into(&mut parsed.keys.given);
        for &column in &roles.fixed {
            self.parse_fixed(cells, column, roles, parsed);
        }
    }

    fn parse_fixed(&mut self, cells: &impl Cells, column: usize, roles: &ColumnRoles, parsed: &mut ParsedRows) {
        parsed.keys.given.resize(cells.len(), None);
        let named = roles.place_names.read((cells, column), &roles.vocabulary, (&mut self.fixed, &mut self.codes));
        for (row, named) in named.enumerate() {
            match named {
                Named::Place(place) => {
                    // Naming the class that a student is in already doesn't take their section away.
                    let same =
                        parsed.keys.given[row].filter(|old| old.place.class == place.class && place.section == 0);
                    parsed.keys.given[row] =
                        Some(Given { place: same.map_or(place, |old| old.place), by: GivenBy::Fixed });
                }
                Named::Unknown => reject(row, column, Flaw::Fixed, parsed),
                Named::Nothing => {}
            }
        }
    }
}

fn reject(row: usize, column: usize, flaw: Flaw, parsed: &mut ParsedRows) {
    if parsed.keys.status[row] == Status::Scored {
        parsed.reject_cell(row, column, flaw);
    }
}

/// Once it is known who has a score: a student with a given class needs none, and meets no requirement.
pub(super) fn apply_given(parsed: &mut ParsedRows) {
    let keys = &mut parsed.keys;
    for (row, slot) in keys.given.iter_mut().enumerate() {
        let Some(given) = slot else { continue };
        match keys.status[row] {
            Status::Scored if given.by == GivenBy::WithinMargin => {}
            Status::Scored => keys.failed.get_mut(row).map_or((), |failed| *failed = 0),
            Status::Unplaced(Reason::Absent | Reason::Incomplete) => {
                keys.status[row] = Status::GivenWithoutScore;
                // Without a score, nothing shows that the student should move.
                if given.by == GivenBy::WithinMargin {
                    given.by = GivenBy::Kept;
                }
            }
            _ => *slot = None,
        }
    }
}
