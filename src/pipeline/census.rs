//! Counting the classes by a pass over the rows, where the cutoffs and the counts of keys alone don't tell who is in them.

use foldhash::HashMap;

use super::{Reading, ticket};
use crate::control::Stage;
use crate::engine::{Assigned, GroupCounts, Outcome, Placement, Reason, Status};
use crate::error::Result;
use crate::input::Batch;
use crate::rows::{Cells, IdWork, ParsedRows};
use crate::summary::wording::Labels;
use crate::summary::{Group, Listing, Student};

/// How many fixed students the summary lists in all, and how many kept ones.
const MAX_LISTED: usize = 10_000;

/// What the keys of a class don't tell of its students.
#[derive(Default)]
struct Members {
    without_score: u64,
    fixed: Listing,
    kept: Listing,
    /// How many had it as each choice.
    by_choice: Vec<u64>,
}

struct Census<'a> {
    reading: &'a Reading<'a>,
    labels: &'a mut Labels,
    /// By the slot of the group and class.
    members: HashMap<usize, Members>,
    student_rows: u64,
    /// How many fixed and how many kept students are listed.
    listed: [usize; 2],
}

/// Fills in the sizes and members of the `groups`' classes, and returns the keys of each class.
pub(super) fn take(
    reading: &Reading<'_>,
    placement: &Placement,
    groups: &mut [Group],
    labels: &mut Labels,
) -> Result<GroupCounts> {
    let (width, classes) = (reading.roles.key_width(), reading.plan.classes.len());
    let mut census = Census { reading, labels, members: HashMap::default(), student_rows: 0, listed: [0; 2] };
    let counters = reading.scan(
        (Stage::Checking, IdWork::Skip),
        || placement.counts.new_counter(),
        |counter, batch, parsed, assigned: &mut Assigned| {
            placement.assigner.assign_classes(&parsed.keys, |row| ticket(reading, batch, row), assigned);
            counter.add(&parsed.keys.regrouped(|row| match assigned.outcomes[row] {
                Outcome::Placed(class) => Some(parsed.keys.group(row) * classes + usize::from(class)),
                _ => None,
            }));
            Ok(())
        },
        |batch, parsed, assigned| {
            census.add(batch, parsed, assigned);
            Ok(())
        },
    )?;

    let counts = GroupCounts::new(width, counters);
    for (group, &number) in groups.iter_mut().zip(&placement.groups) {
        for (index, class) in group.classes.iter_mut().enumerate() {
            let keys = counts.of(number * classes + index);
            let members = census.members.remove(&(number * classes + index)).unwrap_or_default();
            let scores = keys.extremes().into_iter().flat_map(|(best, worst)| [best, worst]);
            let scores = scores.map(|ranked| placement.score_order.score(&ranked.key));
            (class.highest, class.lowest) = (scores.clone().max(), scores.min());
            class.size = keys.students() + members.without_score;
            if class.intake.is_none() && members.fixed.count + members.kept.count == 0 {
                continue;
            }
            let intake = class.intake.get_or_insert_default();
            intake.empty_seats = intake.seats.map(|seats| seats.saturating_sub(class.size));
            intake.by_choice = members.by_choice;
            intake.by_choice.resize(reading.roles.choices.len(), 0);
            intake.fixed = Some(members.fixed).filter(|fixed| fixed.count > 0);
            intake.kept = Some(members.kept).filter(|kept| kept.count > 0);
        }
    }
    Ok(counts)
}

impl Census<'_> {
    fn add(&mut self, batch: &Batch<'_>, parsed: &ParsedRows, assigned: &Assigned) {
        let (keys, roles) = (&parsed.keys, &self.reading.roles);
        for (row, &outcome) in assigned.outcomes.iter().enumerate() {
            self.student_rows += u64::from(!matches!(outcome, Outcome::NotStudent | Outcome::Filtered));
            let Outcome::Placed(class) = outcome else { continue };
            let (choice, reason) = (keys.choice_of(row, class), assigned.reason_given(row));
            if choice.is_none() && reason.is_none() {
                continue;
            }
            let members =
                self.members.entry(keys.group(row) * self.reading.plan.classes.len() + usize::from(class)).or_default();
            if let Some(choice) = choice {
                members.by_choice.resize(keys.choice_count, 0);
                members.by_choice[choice] += 1;
            }
            let (listing, listed) = match reason {
                None => continue,
                Some(Reason::Fixed) => (&mut members.fixed, &mut self.listed[0]),
                Some(_) => (&mut members.kept, &mut self.listed[1]),
            };
            members.without_score += u64::from(keys.status[row] == Status::GivenWithoutScore);
            listing.count += 1;
            if *listed < MAX_LISTED {
                *listed += 1;
                let (id, name) = (batch.id(row, &roles.id), batch.name(row, &roles.student_name));
                if id.is_none() {
                    self.labels.insert(self.student_rows, self.reading.label(batch, row));
                }
                listing.students.push(Student { id, number: Some(self.student_rows), name });
            }
        }
    }
}
