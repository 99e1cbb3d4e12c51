//! The order of students on rosters, lists and letters.

use std::cmp::Reverse;

use icu_collator::CollatorBorrowed;

use crate::engine::{Outcome, Reason, Ticket};
use crate::error::Result;
use crate::options::RosterOrder;
use crate::options::language::Language;
use crate::output::PlacedRows;
use crate::rows::{Cells, ColumnRoles, Groups};
use crate::text::natural_order;

/// Which list a student is on. The unplaced share the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Position {
    Placed { group: usize, class: u8, section: u8 },
    Unplaced,
}

/// Orders the students of one class. Equal ones stay in input order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SortKey {
    /// A name, in bytes that compare as the language sorts.
    Name(Vec<u8>),
    Merit(Reverse<Vec<i64>>, Option<Ticket>),
    None,
}

/// Orders all students: by list, and then within it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ListPlace {
    pub(super) list: Position,
    /// The group's position in [`ListOrder::groups`].
    pub(super) group: usize,
    key: SortKey,
}

pub(crate) struct ListOrder<'a> {
    order: RosterOrder,
    roles: &'a ColumnRoles,
    /// The lottery's seed.
    seed: &'a str,
    collator: CollatorBorrowed<'static>,
    /// The values of each group, in the order of their lists.
    pub(super) groups: Vec<Vec<String>>,
    /// Each group's position in that order, by its index in the counts.
    positions: Vec<usize>,
}

impl<'a> ListOrder<'a> {
    /// Each of the `groups` gets its own lists.
    pub(crate) fn new(
        order: RosterOrder,
        roles: &'a ColumnRoles,
        seed: &'a str,
        groups: &Groups,
        language: &Language,
    ) -> Result<Self> {
        let mut sorted = groups.sorted();
        sorted.sort_by(|(a, _), (b, _)| natural_order(a, b));
        let mut positions = vec![0; sorted.len()];
        for (position, &(_, number)) in sorted.iter().enumerate() {
            positions[number] = position;
        }
        let groups = sorted.into_iter().map(|(values, _)| values).collect();
        Ok(Self { order, roles, seed, collator: language.collator()?, groups, positions })
    }

    pub(crate) fn key(&self, rows: &PlacedRows<'_>, row: usize) -> SortKey {
        let is_placed = matches!(rows.assigned.outcomes[row], Outcome::Placed(_));
        match self.order {
            RosterOrder::Name => {
                let name = rows.batch.name(row, &self.roles.student_name).filter(|name| !name.is_empty());
                name.map_or(SortKey::None, |name| {
                    let mut key = Vec::new();
                    let Ok(()) = self.collator.write_sort_key_to(&name, &mut key);
                    SortKey::Name(key)
                })
            }
            RosterOrder::Rank | RosterOrder::Draw if is_placed => {
                let ticket = (self.order == RosterOrder::Draw)
                    .then(|| Ticket::new(self.seed, &rows.batch.id(row, &self.roles.id).unwrap_or_default()));
                SortKey::Merit(Reverse(rows.parsed.keys.key(row).to_vec()), ticket)
            }
            _ => SortKey::None,
        }
    }

    /// `None` for a row that is on no list.
    pub(crate) fn place(&self, rows: &PlacedRows<'_>, row: usize) -> Option<ListPlace> {
        let class = match rows.assigned.outcomes[row] {
            Outcome::Placed(class) => Some(class),
            Outcome::Unplaced(reason) if reason != Reason::Duplicate => None,
            _ => return None,
        };
        let number = rows.parsed.folders.get(row).map_or(rows.parsed.keys.group(row), |&folder| folder as usize);
        let group = self.positions[number];
        let section = rows.assigned.sections.get(row).copied().unwrap_or(0);
        let list = class.map_or(Position::Unplaced, |class| Position::Placed { group, class, section });
        Some(ListPlace { list, group, key: self.key(rows, row) })
    }
}
