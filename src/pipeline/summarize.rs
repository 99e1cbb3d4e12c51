//! The last step: putting the summary together.

use super::Plan;
use super::count::Totals;
use crate::note::Notes;
use crate::summary::{Group, Input, Key, Rows, Summary};

pub(super) fn summarize(
    plan: &Plan<'_>,
    mut key: Key,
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
        filtered: totals.filtered,
    };
    key.conditions_mut().zip(&totals.caught).for_each(|(condition, &caught)| condition.caught = caught);
    Summary {
        version: Summary::version_for(&key, &plan.rule),
        cutline_version: env!("CARGO_PKG_VERSION").into(),
        options: plan.settings.used(),
        inputs,
        joined: Vec::new(),
        outputs,
        key,
        rule: plan.rule.clone(),
        cutoffs_from: plan.saved.as_ref().and_then(|saved| saved.source.clone()),
        rows,
        groups,
        notes: notes.to_vec(&plan.settings.used()),
        explanation: None,
    }
}
