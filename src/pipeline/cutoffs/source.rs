//! Where each group's cutoffs come from: a saved summary, its own sizes, or the common rule.

use super::sizes::GroupSizes;
use crate::engine::{Division, Entrants, Reason};
use crate::pipeline::Plan;

/// A group's cutoffs, or why it has none. `sizes` are those of `--sizes-from`.
pub(crate) fn divide(
    plan: &Plan<'_>,
    sizes: Option<&GroupSizes>,
    values: &[String],
    entrants: Entrants<'_>,
) -> Result<Division, Reason> {
    if let Some(saved) = &plan.saved {
        return saved.of(values).map(|cutoffs| Division::apply(entrants, cutoffs));
    }
    let own_rule = sizes.and_then(|sizes| sizes.of(values)).map(|sizes| plan.rule.with_sizes(sizes));
    if sizes.is_some() && own_rule.is_none() && plan.settings.sizes.is_empty() {
        return Err(Reason::NoSeats);
    }
    Division::draw(entrants, own_rule.as_ref().unwrap_or(&plan.rule)).ok_or(Reason::NoSplit)
}
