//! The students just above and just below each cutoff.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::engine::{KeyCounts, MAX_NAMED, Outcome, Placement, RankedKey};
use crate::error::Result;
use crate::output::{PlacedRows, Sink};
use crate::parallel::lock;
use crate::rows::Cells;
use crate::summary::{Group, Student};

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
}

pub(crate) struct Borderline {
    /// The ID's columns; `None` for a frequency table, which names nobody.
    id: Option<Vec<usize>>,
    /// By a group's number, the neighbours of each of its cutoffs.
    pub(super) neighbours: BTreeMap<usize, Vec<Neighbours>>,
    state: Mutex<State>,
}

struct State {
    students_seen: u64,
    /// By a group's number and each of those keys, the first students to hold it.
    named: BTreeMap<usize, BTreeMap<Vec<i64>, Vec<Student>>>,
}

impl Borderline {
    pub(crate) fn new(groups: &[Group], placement: &Placement, id: Option<Vec<usize>>) -> Self {
        let (mut neighbours, mut named) = (BTreeMap::new(), BTreeMap::new());
        let in_detail = if groups.len() <= MAX_IN_DETAIL { groups } else { &[] };
        for (group, &number) in in_detail.iter().zip(&placement.groups) {
            let Some((_, with_cutoffs)) = group.classes.split_last() else { continue };
            let counts = placement.counts.of(number);
            let mut admitted = 0;
            let mut near = Vec::new();
            for class in with_cutoffs {
                admitted += class.size;
                near.push(Neighbours::new(&counts, admitted));
            }
            let keys = near.iter().flat_map(|near| near.above.iter().chain(&near.below));
            named.insert(number, keys.map(|ranked| (ranked.key.clone(), Vec::new())).collect());
            neighbours.insert(number, near);
        }
        Self { id, neighbours, state: Mutex::new(State { students_seen: 0, named }) }
    }

    /// Whether it has anybody to name, and so needs the second pass.
    pub(crate) fn needs_rows(&self) -> bool {
        self.id.is_some() && !self.neighbours.is_empty()
    }

    pub(super) fn students(&self, group: usize, key: &[i64]) -> Vec<Student> {
        lock(&self.state).named[&group].get(key).cloned().unwrap_or_default()
    }
}

impl Sink for Borderline {
    type Prepared = ();

    fn commit(&self, rows: &PlacedRows<'_>, (): &mut ()) -> Result<()> {
        let (state, keys) = (&mut *lock(&self.state), &rows.parsed.keys);
        for (row, outcome) in rows.assigned.outcomes.iter().enumerate() {
            state.students_seen += u64::from(*outcome != Outcome::NotStudent);
            if let (Outcome::Placed(_), Some(id)) = (outcome, &self.id)
                && let Some(students) =
                    state.named.get_mut(&keys.group(row)).and_then(|named| named.get_mut(keys.key(row)))
                && students.len() < MAX_NAMED
            {
                students.push(Student { id: rows.batch.id(row, id), number: Some(state.students_seen) });
            }
        }
        Ok(())
    }
}
