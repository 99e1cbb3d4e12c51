//! Dealing rows into sections as they come, by the counts of their keys.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::describe;
use crate::engine::sections::{Deal, Dealer, Share, deal};
use crate::engine::{Assigned, KeyCounts, Place, Placement};
use crate::error::Result;
use crate::input::Batch;
use crate::parallel::lock;
use crate::pipeline::Reading;
use crate::pipeline::census::count_placed;
use crate::rows::ParsedRows;
use crate::summary::Group;

#[derive(Default)]
pub(super) struct Streamed {
    /// For each class, its position among those that have sections, if it has any.
    positions: Vec<Option<usize>>,
    /// How many classes have sections. Each of them has a stratum for each group and balanced value.
    dealt_classes: usize,
    dealer: Dealer,
    deal: Mutex<Deal>,
}

/// Describes the sections of the `groups` too. Balanced sections take a pass.
pub(super) fn plan(reading: &Reading<'_>, placement: &Placement, groups: &mut [Group]) -> Result<Streamed> {
    let (classes, width) = (&reading.plan.classes, reading.roles.key_width());
    let dealt: Vec<_> = (0..classes.len()).filter(|&class| classes.section_count(class) > 0).collect();
    let positions = (0..classes.len()).map(|class| dealt.iter().position(|&other| other == class)).collect();
    let mut streamed = Streamed { positions, dealt_classes: dealt.len(), ..Streamed::default() };

    let column = reading.roles.balance.first().map(|&column| &reading.roles.names[column]);
    let stratum_of = |parsed: &ParsedRows, row, class| streamed.stratum_of(parsed, row, class);
    let balanced = column.map(|_| count_placed(reading, placement, stratum_of, |_, _, _| ())).transpose()?;
    let mut values_of = BTreeMap::<_, Vec<_>>::new();
    for (mut values, index) in reading.groupings.strata.sorted() {
        let value = values.pop().unwrap_or_default();
        values_of.entry(values).or_default().push((value, index));
    }
    for (group, &number) in groups.iter_mut().zip(&placement.groups).filter(|(group, _)| !group.classes.is_empty()) {
        reading.plan.control.check()?;
        let values = match balanced {
            Some(_) => values_of.remove(&group.values).unwrap_or_default(),
            None => vec![(String::new(), number)],
        };
        for (position, &class) in dealt.iter().enumerate() {
            let numbers = values.iter().map(|(_, index)| index * dealt.len() + position);
            let keys: Vec<_> = match &balanced {
                Some(counts) => numbers.clone().map(|stratum| counts.of(stratum)).collect(),
                None => vec![whole_class(placement, number, class, width)],
            };
            let (strata, shares) = deal(&keys, classes.section_count(class));
            let section = |(section, share): (u8, Share)| {
                let mean = share.mean().map(|mean| placement.score_order.score(&[mean.billionths()]));
                let sizes = values
                    .iter()
                    .zip(&strata)
                    .map(|((value, _), stratum)| (value.clone(), stratum.sizes[usize::from(section) - 1]));
                let mut section = describe(classes, Place { class: class as u8, section }, share.size, mean);
                section
                    .balance
                    .extend(column.map(|column| (column.clone(), sizes.filter(|&(_, size)| size > 0).collect())));
                section
            };
            group.classes[class].sections = (1..).zip(shares).map(section).collect();
            numbers.zip(strata).for_each(|(number, stratum)| streamed.dealer.add(number, stratum));
        }
    }
    Ok(Streamed { deal: Mutex::new(streamed.dealer.start()), ..streamed })
}

fn whole_class(placement: &Placement, group: usize, class: usize, width: usize) -> KeyCounts<'_> {
    let mut keys = KeyCounts::empty(width);
    placement.each_placed(group, |key, own, count| keys.push(key, count * u64::from(usize::from(own) == class)));
    keys
}

impl Streamed {
    #[inline(always)]
    fn stratum_of(&self, parsed: &ParsedRows, row: usize, class: u8) -> Option<usize> {
        let value = parsed.strata.get(row).map_or(parsed.keys.group(row), |&value| value as usize);
        Some(value * self.dealt_classes + self.positions[usize::from(class)]?)
    }

    /// Gives a batch its sections. Batches are dealt in input order.
    pub(super) fn assign(&self, batch: &Batch<'_>, parsed: &ParsedRows, assigned: &mut Assigned) -> Result<()> {
        // The rows to deal are listed without a branch, since the processor could not predict one on the class.
        let (mut rows, mut dealt) = (vec![0; parsed.keys.len()], 0);
        for (row, outcome) in assigned.outcomes.iter().enumerate() {
            rows[dealt] = row;
            dealt += usize::from(self.positions.get(outcome.index(self.positions.len())).is_some_and(Option::is_some));
        }
        let mut turns = Vec::with_capacity(dealt);
        for &row in &rows[..dealt] {
            if let Some(stratum) = assigned.class(row).and_then(|class| self.stratum_of(parsed, row, class))
                && let Some(turn) = self.dealer.turn(stratum, parsed.keys.key(row))
            {
                turns.push((row, turn));
            }
        }
        assigned.sections.clear();
        assigned.sections.resize(parsed.keys.len(), 0);
        batch.in_turn(|| {
            let deal = &mut *lock(&self.deal);
            turns.iter().for_each(|&(row, turn)| assigned.sections[row] = deal.section(turn));
        })
    }
}
