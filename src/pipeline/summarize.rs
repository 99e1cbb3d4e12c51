//! The last step: putting the summary together.

use super::Plan;
use super::count::Totals;
use crate::note::Notes;
use crate::summary::{self, Group, Input, Key, Rows, Summary};

pub(super) fn summarize(
    plan: &Plan<'_>,
    key: Key,
    inputs: Vec<Input>,
    groups: Vec<Group>,
    totals: &Totals,
    notes: &Notes,
    outputs: Vec<String>,
) -> Summary {
    let rows = Rows {
        placed: groups.iter().flat_map(|group| &group.classes).map(|class| class.size).sum(),
        unplaced: groups.iter().map(Group::all_unplaced).sum(),
        not_students: totals.not_students,
        rejected: totals.rejected,
    };
    Summary {
        version: summary::VERSION,
        inputs,
        outputs,
        key,
        rule: plan.rule.clone(),
        cutoffs_from: plan.settings.cutoffs_from.as_ref().map(|path| path.display().to_string()),
        rows,
        groups,
        notes: notes.to_vec(),
    }
}
