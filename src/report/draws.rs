//! The report's lists of the students who drew lots.

use super::Wording;
use crate::engine::{Lot, Outcome, Placement};
use crate::options::language::say;
use crate::summary::Group;
use crate::text::{printable, shortened};

/// Over all draws, so that the report doesn't grow with the cohort.
const MAX_LOTS: usize = 2_000;

pub(super) struct Draw {
    pub heading: String,
    /// Each lot's position, ID, ticket and class.
    pub lots: Vec<[String; 4]>,
    /// Says how many lots there was no room for, if any.
    pub unlisted: Option<String>,
}

/// The draws of the `groups`, each of which comes with its position in the summary.
pub(super) fn list(groups: &[(usize, &Group)], words: Wording<'_>, placement: &Placement) -> Vec<Draw> {
    let Wording { language, summary, .. } = words;
    let (mut draws, mut room) = (Vec::new(), MAX_LOTS);
    for &(index, group) in groups {
        let (number, orders) = (placement.groups[index], summary.key.orders());
        for (key, lots) in placement.draws.get(&number).into_iter().flatten().rev().filter(|(_, lots)| !lots.is_empty())
        {
            let Outcome::Placed(best) = placement.assigner.outcome(number, key) else { continue };
            let row = |(position, lot): (usize, &Lot)| {
                let class =
                    lot.class.unwrap_or_else(|| placement.assigner.after_draws(number, key, best, || lot.ticket));
                let id = printable(&shortened(&lot.id, 80));
                [position.to_string(), id, lot.ticket.to_string(), summary.rule.classes[usize::from(class)].clone()]
            };
            let listed = &lots[..lots.len().min(room)];
            room -= listed.len();
            let students = say!(language, "students", count = lots.len());
            let result = words.key(orders.score(key), &orders.tie_breaks(key));
            let tie = say!(language, "students-with", students = students, result = result);
            draws.push(Draw {
                heading: if group.values.is_empty() {
                    tie
                } else {
                    words.labelled(&words.group_name(&group.values), &tie)
                },
                lots: (1..).zip(listed).map(row).collect(),
                unlisted: (lots.len() > listed.len())
                    .then(|| say!(language, "report-more-tickets", count = lots.len() - listed.len())),
            });
        }
    }
    draws
}
