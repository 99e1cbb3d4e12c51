//! Where each group's cutoffs come from: a saved summary, its own sizes, or the common rule.

use super::sizes::GroupSizes;
use crate::engine::{Applicants, Division, Entrants, Reason};
use crate::pipeline::Plan;

/// A group's cutoffs, or why it has none. `sizes` are those of `--sizes-from`.
///
/// Where students try different classes, `applicants` has them, with the group's index.
pub(crate) fn divide(
    plan: &Plan<'_>,
    sizes: Option<&GroupSizes>,
    values: &[String],
    entrants: Entrants<'_>,
    applicants: Option<(&Applicants, usize)>,
) -> Result<Division, Reason> {
    if let Some(saved) = &plan.saved {
        let cutoffs = saved.of(values)?;
        return Ok(if applicants.is_some() {
            Division::of_cutoffs(cutoffs)
        } else {
            Division::apply(entrants, cutoffs)
        });
    }
    let own_rule = sizes.and_then(|sizes| sizes.of(values)).map(|sizes| plan.rule.with_sizes(sizes));
    if sizes.is_some() && own_rule.is_none() && plan.settings.sizes.is_empty() {
        return Err(Reason::NoSeats);
    }
    let rule = own_rule.as_ref().unwrap_or(&plan.rule);
    match applicants {
        Some((applicants, group)) if entrants.can_be_split(rule) => Ok(applicants.divide(group, entrants, rule)),
        _ => Division::draw(entrants, rule).ok_or(Reason::NoSplit),
    }
}
