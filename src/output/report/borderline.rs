//! The students just above and just below each line.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::error::Result;
use crate::input::Batch;
use crate::output::{GroupLines, Outcome, Piece, Placed, Sink};
use crate::parallel::lock;
use crate::placement::{Rung, Step};
use crate::rows::Cells;
use crate::summary::Student;

/// How many keys are shown on each side of a line.
const DEPTH: usize = 3;

/// The rungs near one line, best first.
pub(super) struct Neighbours {
    pub above: Vec<Rung>,
    pub below: Vec<Rung>,
}

pub(crate) struct Borderline<'a> {
    /// The ID's columns; `None` for a frequency table, which names nobody.
    id: Option<&'a [usize]>,
    /// By a group's number, the neighbours of each of its lines.
    pub(super) lines: BTreeMap<usize, Vec<Neighbours>>,
    state: Mutex<State>,
}

struct State {
    students_seen: u64,
    /// By a group's number, a step for each of those rungs, lowest first.
    steps: BTreeMap<usize, Vec<Step<Student>>>,
}

impl<'a> Borderline<'a> {
    pub(crate) fn new(groups: &[GroupLines], id: Option<&'a [usize]>) -> Self {
        let (mut lines, mut steps) = (BTreeMap::new(), BTreeMap::new());
        for group in super::in_detail(groups) {
            let Ok((division, _)) = &group.lines else { continue };
            let near_lines: Vec<_> = division
                .classes()
                .map(|class| {
                    let next_up = |rung: &Rung| group.counts.next_above(rung);
                    let next_down = |rung: &Rung| group.counts.around(&rung.key).1;
                    let mut above: Vec<_> =
                        std::iter::successors(class.boundary.last_in.clone(), next_up).take(DEPTH).collect();
                    above.reverse();
                    Neighbours {
                        above,
                        below: std::iter::successors(class.boundary.first_out.clone(), next_down).take(DEPTH).collect(),
                    }
                })
                .collect();
            let rungs = near_lines.iter().flat_map(|near| near.above.iter().chain(&near.below));
            let keys: BTreeMap<_, _> = rungs.map(|rung| (rung.key.clone(), rung.tied)).collect();
            steps.insert(group.number, keys.into_iter().map(|(key, tied)| Step::new(key, tied)).collect());
            lines.insert(group.number, near_lines);
        }
        Self { id, lines, state: Mutex::new(State { students_seen: 0, steps }) }
    }

    /// Whether it has anybody to name, and so needs the second pass.
    pub(crate) fn needs_rows(&self) -> bool {
        self.id.is_some() && !self.lines.is_empty()
    }

    pub(super) fn students(&self, group: usize, key: &[i64]) -> Vec<Student> {
        let state = lock(&self.state);
        state.steps[&group].iter().find(|step| step.key == key).map_or_else(Vec::new, |step| step.students.clone())
    }
}

impl Sink for Borderline<'_> {
    fn commit(&self, batch: &Batch<'_>, placed: &Placed, _: &Piece) -> Result<()> {
        let state = &mut *lock(&self.state);
        for (row, outcome) in placed.outcomes.iter().enumerate() {
            state.students_seen += u64::from(*outcome != Outcome::NotStudent);
            if let (Outcome::Placed(_), Some(id)) = (outcome, self.id)
                && let Some(steps) = state.steps.get_mut(&placed.verdicts.group(row))
                && let key = placed.verdicts.key(row)
                && let Ok(step) = steps.binary_search_by(|step| step.key[..].cmp(key))
            {
                steps[step].name(key, || Student { id: batch.id(row, id), number: Some(state.students_seen) });
            }
        }
        Ok(())
    }
}
