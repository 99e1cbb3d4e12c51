//! Gathering the tickets of the students who are tied on a line.

use foldhash::HashMap;

use crate::control::Stage;
use crate::engine::{Assigned, Assigner, Draws, Lot, Ticket};
use crate::error::{Code, Error, Result};
use crate::input::Batch;
use crate::pipeline::Reading;
use crate::rows::{Cells, IdWork};
use crate::text::quoted;

/// Fills the `draws`, which have a key for each tie and no lots yet. That takes a pass, if there are any.
/// With an `assigner`, the cutoffs are known already, and each lot gets its class.
pub(super) fn hold(
    reading: &Reading<'_>,
    mut draws: HashMap<usize, Draws>,
    assigner: Option<&Assigner>,
) -> Result<HashMap<usize, Draws>> {
    if draws.is_empty() {
        return Ok(draws);
    }
    let ties = draws.clone();
    reading.scan(
        (Stage::Checking, IdWork::Skip),
        Assigned::default,
        |assigned, batch, parsed, lots: &mut Vec<(usize, Lot)>| {
            if let Some(assigner) = assigner {
                assigner.assign_classes(&parsed.keys, |row| ticket(reading, batch, row), assigned);
            }
            parsed.keys.each_scored(|row, group, key| {
                if ties.get(&group).is_some_and(|ties| ties.contains_key(key)) && !parsed.keys.is_counted_apart(row) {
                    let id = batch.id(row, &reading.roles.id).unwrap_or_default().into();
                    lots.push((row, Lot { ticket: ticket(reading, batch, row), id, class: assigned.class(row) }));
                }
            });
            Ok(())
        },
        |_, parsed, lots| {
            for (row, lot) in lots.drain(..) {
                let draw = draws.get_mut(&parsed.keys.group(row)).and_then(|draws| draws.get_mut(parsed.keys.key(row)));
                if let Some(draw) = draw {
                    draw.push(lot);
                }
            }
            Ok(())
        },
    )?;
    draws.values_mut().flat_map(Draws::values_mut).for_each(|lots| lots.sort_unstable());
    // The IDs `1/2`, `3` and `1`, `2/3` differ, but are written alike.
    let pairs = draws.values().flat_map(Draws::values).flat_map(|lots| lots.windows(2));
    if let Some(id) = pairs.filter(|pair| pair[0].ticket == pair[1].ticket).map(|pair| &pair[0].id).min() {
        let cause = format!("two students in one draw have the same ticket, since both IDs are written {}", quoted(id));
        return Err(Error::new(Code::DuplicateId, cause)
            .with_value(id)
            .with_remedy("write the parts of the IDs without /"));
    }
    Ok(draws)
}

pub(crate) fn ticket(reading: &Reading<'_>, batch: &Batch<'_>, row: usize) -> Ticket {
    let seed = reading.plan.rule.lottery.as_deref().unwrap_or_default();
    Ticket::new(seed, &batch.id(row, &reading.roles.id).unwrap_or_default())
}
