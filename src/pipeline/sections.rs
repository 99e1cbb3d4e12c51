//! Dealing classes into sections.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::{Reading, ticket};
use crate::control::Stage;
use crate::engine::sections::{Deal, Dealer, Share, deal};
use crate::engine::{Assigned, Counter, GroupCounts, KeyCounts, Outcome, Placement, RowKeys, Status};
use crate::error::Result;
use crate::input::Batch;
use crate::parallel::lock;
use crate::rows::{IdWork, ParsedRows};
use crate::summary::{Group, Section};

/// How every student of a class with sections finds theirs.
pub(crate) struct Sections {
    /// For each class, its position among those that have sections, if it has any.
    positions: Vec<Option<usize>>,
    /// How many classes have sections. Each of them has a stratum for each group and balanced value.
    dealt_classes: usize,
    dealer: Dealer,
}

/// Returns the `groups` with their sections described. Balanced sections take a pass.
pub(super) fn plan(
    reading: &Reading<'_>,
    placement: &Placement,
    mut groups: Vec<Group>,
) -> Result<(Sections, Vec<Group>)> {
    let (counts, width) = (&reading.plan.sections, reading.roles.key_width());
    let dealt: Vec<_> = (0..counts.len()).filter(|&class| counts[class] > 0).collect();
    let positions = (0..counts.len()).map(|class| dealt.iter().position(|&own| own == class)).collect();
    let mut sections = Sections { positions, dealt_classes: dealt.len(), dealer: Dealer::default() };

    let is_balanced = reading.plan.settings.balance.is_some();
    let balanced = is_balanced.then(|| sections.count_strata(reading, placement)).transpose()?;
    let mut values_of = BTreeMap::<_, Vec<_>>::new();
    for (mut values, stratum) in reading.groupings.strata.sorted() {
        values.pop();
        values_of.entry(values).or_default().push(stratum);
    }
    for (group, &number) in groups.iter_mut().zip(&placement.groups) {
        reading.plan.control.check()?;
        let is_split = placement.assigner.is_split(number);
        for (position, &class) in dealt.iter().enumerate().filter(|_| is_split) {
            let values =
                if is_balanced { values_of.get(&group.values).cloned().unwrap_or_default() } else { vec![number] };
            let numbers = values.iter().map(|value| value * dealt.len() + position);
            let keys: Vec<_> = match &balanced {
                Some(counts) => numbers.clone().map(|stratum| counts.of(stratum)).collect(),
                None => vec![whole_class(placement, number, class, width)],
            };
            let (strata, shares) = deal(&keys, counts[class]);
            numbers.zip(strata).for_each(|(number, stratum)| sections.dealer.add(number, stratum));
            let mean = |share: Share| share.mean().map(|mean| placement.score_order.score(&[mean.billionths()]));
            group.classes[class].sections = (1..)
                .zip(shares)
                .map(|(number, share)| Section { number, size: share.size, mean: mean(share) })
                .collect();
        }
    }
    Ok((sections, groups))
}

fn whole_class(placement: &Placement, group: usize, class: usize, width: usize) -> KeyCounts<'_> {
    let mut keys = KeyCounts::empty(width);
    placement.each_placed(group, |key, own, count| keys.push(key, count * u64::from(usize::from(own) == class)));
    keys
}

impl Sections {
    #[inline(always)]
    fn stratum_of(&self, parsed: &ParsedRows, row: usize, outcome: Outcome) -> Option<usize> {
        let Outcome::Placed(class) = outcome else { return None };
        let value = parsed.strata.get(row).map_or(parsed.keys.group(row), |&value| value as usize);
        Some(value * self.dealt_classes + self.positions[usize::from(class)]?)
    }

    /// The keys of each stratum, as if that were a group.
    fn count_strata(&self, reading: &Reading<'_>, placement: &Placement) -> Result<GroupCounts> {
        let width = reading.roles.key_width();
        let counters = reading.scan(
            (Stage::Checking, IdWork::Skip),
            || Counter::new(width, false),
            |counter, batch, parsed, assigned: &mut Assigned| {
                placement.assigner.assign(&parsed.keys, |row| ticket(reading, batch, row), assigned);
                let strata = (0..parsed.keys.len()).map(|row| self.stratum_of(parsed, row, assigned.outcomes[row]));
                let (status, groups) = strata
                    .map(|stratum| stratum.map_or((Status::Filtered, 0), |stratum| (Status::Scored, stratum as u32)))
                    .unzip();
                counter.add(&RowKeys { status, groups, width, parts: parsed.keys.parts.clone(), ..RowKeys::default() });
                Ok(())
            },
            |_, _, _| Ok(()),
        )?;
        Ok(GroupCounts::new(width, counters))
    }

    pub(super) fn start(&self) -> Deal {
        self.dealer.start()
    }

    /// Gives a batch its sections. Batches take the `deal` in input order, in one `lane`.
    pub(super) fn assign(
        &self,
        batch: &Batch<'_>,
        parsed: &ParsedRows,
        assigned: &mut Assigned,
        (deal, lane): (&Mutex<Deal>, usize),
    ) -> Result<()> {
        // The rows to deal are listed without a branch, since the processor could not predict one on the class.
        let (mut rows, mut dealt) = (vec![0; parsed.keys.len()], 0);
        for (row, outcome) in assigned.outcomes.iter().enumerate() {
            rows[dealt] = row;
            dealt += usize::from(self.positions.get(outcome.index(self.positions.len())).is_some_and(Option::is_some));
        }
        let mut turns = Vec::with_capacity(dealt);
        for &row in &rows[..dealt] {
            if let Some(stratum) = self.stratum_of(parsed, row, assigned.outcomes[row])
                && let Some(turn) = self.dealer.turn(stratum, parsed.keys.key(row))
            {
                turns.push((row, turn));
            }
        }
        assigned.sections.clear();
        assigned.sections.resize(parsed.keys.len(), 0);
        batch.in_turn(lane, || {
            let deal = &mut *lock(deal);
            turns.iter().for_each(|&(row, turn)| assigned.sections[row] = deal.section(turn));
            Ok(())
        })
    }
}
