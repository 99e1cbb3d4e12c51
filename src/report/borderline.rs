//! The students just above and just below each cutoff.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::engine::{KeyCounts, MAX_NAMED, Outcome, Placement, RankedKey};
use crate::output::PlacedRows;
use crate::parallel::lock;
use crate::summary::Group;

/// How many keys are shown on each side of a cutoff.
const DEPTH: usize = 3;
/// With more groups than this, the report only lists them.
pub(super) const MAX_IN_DETAIL: usize = 12;

/// The keys near one cutoff, best first.
pub(super) struct Neighbours {
    pub above: Vec<RankedKey>,
    pub below: Vec<RankedKey>,
}

impl Neighbours {
    /// `admitted` students are above the cutoff.
    fn new(counts: &KeyCounts<'_>, admitted: u64) -> Self {
        let last_in = admitted.checked_sub(1).map(|position| counts.key_at(position));
        let first_out = (admitted < counts.students()).then(|| counts.key_at(admitted));
        let mut above: Vec<_> =
            std::iter::successors(last_in, |ranked| counts.next_above(ranked)).take(DEPTH).collect();
        above.reverse();
        Self {
            above,
            below: std::iter::successors(first_out, |ranked| counts.around(&ranked.key).1).take(DEPTH).collect(),
        }
    }

    /// Whether another of these keys has the same score, so that only tie-breaks part them.
    pub(super) fn shares_score(&self, ranked: &RankedKey) -> bool {
        self.above.iter().chain(&self.below).any(|other| other.key[0] == ranked.key[0] && other.key != ranked.key)
    }
}

type NamesByKey = BTreeMap<Vec<i64>, Vec<String>>;

pub(crate) struct Borderline {
    /// The neighbours of each cutoff, by the group's index.
    pub(super) neighbours: BTreeMap<usize, Vec<Neighbours>>,
    /// The first students to hold each of those keys, by the group's index.
    named: Mutex<BTreeMap<usize, NamesByKey>>,
}

impl Borderline {
    /// It has nobody unless the lines `are_in_order`, since a key alone then doesn't tell a class.
    pub(crate) fn new(groups: &[Group], placement: &Placement, are_in_order: bool) -> Self {
        let (mut neighbours, mut named) = (BTreeMap::new(), BTreeMap::new());
        let in_detail = if groups.len() <= MAX_IN_DETAIL && are_in_order { groups } else { &[] };
        for (group, &number) in in_detail.iter().zip(&placement.groups) {
            let Some((_, with_cutoffs)) = group.classes.split_last().filter(|_| placement.assigner.is_split(number))
            else {
                continue;
            };
            let (counts, all) = (placement.counts.eligible(number), placement.counts.of(number));
            let mut admitted = 0;
            let mut near = Vec::new();
            for class in with_cutoffs {
                admitted += class.size - class.given();
                let mut neighbours = Neighbours::new(&counts, admitted);
                for side in [&mut neighbours.above, &mut neighbours.below] {
                    // Those who drew lots are listed with the draw, and ranks count the ineligible too.
                    side.retain(|ranked| {
                        placement.draws.get(&number).is_none_or(|draws| !draws.contains_key(&ranked.key))
                    });
                    side.iter_mut()
                        .for_each(|ranked| ranked.above = all.next_above(ranked).map_or(0, |next| next.through()));
                }
                near.push(neighbours);
            }
            let keys = near.iter().flat_map(|near| near.above.iter().chain(&near.below));
            named.insert(number, keys.map(|ranked| (ranked.key.clone(), Vec::new())).collect());
            neighbours.insert(number, near);
        }
        Self { neighbours, named: Mutex::new(named) }
    }

    /// Whether it has anybody to name, and so needs the second pass.
    pub(crate) fn needs_rows(&self) -> bool {
        !self.neighbours.is_empty()
    }

    pub(super) fn students(&self, group: usize, key: &[i64]) -> Vec<String> {
        lock(&self.named)[&group].get(key).cloned().unwrap_or_default()
    }

    /// Notes the students of a batch who hold one of the keys. `label` tells who a row is.
    pub(super) fn add(&self, rows: &PlacedRows<'_>, label: impl Fn(usize) -> String) {
        let (named, keys) = (&mut *lock(&self.named), &rows.parsed.keys);
        for (row, outcome) in rows.assigned.outcomes.iter().enumerate() {
            if let Outcome::Placed(_) = outcome
                && !keys.is_counted_apart(row)
                && let Some(students) = named.get_mut(&keys.group(row)).and_then(|named| named.get_mut(keys.key(row)))
                && students.len() < MAX_NAMED
            {
                students.push(label(row));
            }
        }
    }
}
