//! What the cutoffs alone don't tell of each class: its size, who is fixed or kept in it, and who chose it.

use std::collections::BTreeMap;

use super::count::Totals;
use super::{Plan, Reading, ticket};
use crate::control::Stage;
use crate::engine::{Assigned, GroupCounts, Placement, Reason, RowKeys, Status};
use crate::error::Result;
use crate::input::Batch;
use crate::rows::{Cells, IdWork, ParsedRows};
use crate::summary::wording::Labels;
use crate::summary::{Class, Group, Listing, Student};

/// How many fixed students the summary lists in all, and how many kept ones.
const MAX_LISTED: usize = 10_000;

/// The students of each class who are fixed, kept or chose it. The first pass fills it with the fixed and the kept.
#[derive(Default)]
pub(crate) struct Census {
    /// By the number of the group, and the class.
    members: BTreeMap<(usize, u8), Members>,
    /// How to find the listed students again, if they have no IDs.
    labels: Labels,
    student_rows: u64,
    /// How many fixed and how many kept students are listed.
    listed: [usize; 2],
}

/// What the keys of a class don't tell of its students.
#[derive(Default)]
struct Members {
    without_score: u64,
    fixed: Listing,
    kept: Listing,
    /// How many had it as each choice.
    by_choice: Vec<u64>,
}

/// Whether the counts of the first pass leave open who is in each class. They don't tell of choices, and saved lines
/// aren't worth a ticket for every student.
pub(super) fn needs_pass(reading: &Reading<'_>) -> bool {
    let Plan { rule, saved, .. } = reading.plan;
    rule.choices.is_some() || (saved.is_some() && rule.lottery.is_some() && reading.access().is_some())
}

/// Fills in the sizes and members of the `groups`' classes, where the cutoffs alone don't tell them.
pub(super) fn fill_in_classes(
    reading: &Reading<'_>,
    totals: &mut Totals,
    placement: &mut Placement,
    groups: &mut [Group],
    labels: &mut Labels,
) -> Result<()> {
    if !reading.plan.gives_places() && reading.access().is_none() {
        return Ok(());
    }
    let mut census = std::mem::take(&mut totals.census);
    if needs_pass(reading) || !totals.within_margin.is_empty() {
        placement.applicants = None;
        let (whole, keys) = Census::take(reading, placement)?;
        census = whole;
        placement.census = Some(keys);
    }
    census.describe(placement, reading.roles.choices.len(), groups, labels);
    Ok(())
}

impl Census {
    /// A pass that takes the whole census once the cutoffs are known, and counts the keys of each class.
    fn take(reading: &Reading<'_>, placement: &Placement) -> Result<(Self, GroupCounts)> {
        let (mut census, classes) = (Self::default(), reading.plan.classes.len());
        let keys = count_placed(
            reading,
            placement,
            |parsed, row, class| Some(parsed.keys.group(row) * classes + usize::from(class)),
            |batch, rows, assigned| {
                census.add(reading, batch, rows, |row| Some((assigned.class(row)?, assigned.reason_given(row))))
            },
        )?;
        Ok((census, keys))
    }

    /// Takes batches in order. `class_of` gives a row's class, if that is known, with the reason if it is fixed or kept.
    pub(super) fn add(
        &mut self,
        reading: &Reading<'_>,
        batch: &Batch<'_>,
        rows: &RowKeys,
        class_of: impl Fn(usize) -> Option<(u8, Option<Reason>)>,
    ) {
        for (row, &status) in rows.status.iter().enumerate() {
            self.student_rows += u64::from(!matches!(status, Status::NotStudent | Status::Filtered));
            let Some((class, reason)) = class_of(row) else { continue };
            let choice = rows.choice_of(row, class);
            if choice.is_none() && reason.is_none() {
                continue;
            }
            let members = self.members.entry((rows.group(row), class)).or_default();
            if let Some(choice) = choice {
                members.by_choice.resize(rows.choice_count, 0);
                members.by_choice[choice] += 1;
            }
            let (listing, listed) = match reason {
                None => continue,
                Some(Reason::Fixed) => (&mut members.fixed, &mut self.listed[0]),
                Some(_) => (&mut members.kept, &mut self.listed[1]),
            };
            members.without_score += u64::from(status == Status::GivenWithoutScore);
            listing.count += 1;
            if *listed < MAX_LISTED {
                *listed += 1;
                let (id, name) = (batch.id(row, &reading.roles.id), batch.name(row, &reading.roles.student_name));
                if id.is_none() {
                    self.labels.insert(self.student_rows, reading.label(batch, row));
                }
                listing.students.push(Student { id, number: Some(self.student_rows), name });
            }
        }
    }

    /// How many students of a group are fixed or kept in each of so many `classes`. Empty if none are.
    pub(super) fn given_by_class(&self, group: usize, classes: usize) -> Vec<u64> {
        let mut given = Vec::new();
        for (&(_, class), members) in self.members.range((group, 0)..(group + 1, 0)) {
            given.resize(classes, 0);
            given[usize::from(class)] = members.given();
        }
        given
    }

    /// How many of all the fixed and the kept have a score.
    pub(super) fn given_with_score(&self) -> u64 {
        self.members.values().map(|members| members.given() - members.without_score).sum()
    }

    /// Students make so many `choices`.
    fn describe(mut self, placement: &Placement, choices: usize, groups: &mut [Group], labels: &mut Labels) {
        labels.extend(self.labels);
        for (group, &number) in groups.iter_mut().zip(&placement.groups) {
            for (index, class) in (0..).zip(&mut group.classes) {
                self.members.remove(&(number, index)).unwrap_or_default().describe(class, choices);
            }
            placement.each_placed(number, |key, class, count| {
                let (class, score) = (&mut group.classes[usize::from(class)], placement.score_order.score(key));
                class.size += count;
                class.highest = class.highest.max(Some(score));
                class.lowest = Some(class.lowest.map_or(score, |lowest| lowest.min(score)));
            });
            for class in &mut group.classes {
                if let Some(intake) = &mut class.intake {
                    intake.empty_seats = intake.seats.map(|seats| seats.saturating_sub(class.size));
                }
            }
        }
    }
}

impl Members {
    fn given(&self) -> u64 {
        self.fixed.count + self.kept.count
    }

    /// Leaves the `class` as if none of its students had a score.
    fn describe(mut self, class: &mut Class, choices: usize) {
        (class.size, class.highest, class.lowest) = (self.without_score, None, None);
        if class.intake.is_some() || self.given() > 0 {
            let intake = class.intake.get_or_insert_default();
            self.by_choice.resize(choices, 0);
            intake.by_choice = self.by_choice;
            intake.fixed = Some(self.fixed).filter(|fixed| fixed.count > 0);
            intake.kept = Some(self.kept).filter(|kept| kept.count > 0);
        }
    }
}

/// A pass that counts the keys of the placed students, in the groups that `regroup` gives each row and its class.
/// `visit` sees the batches in order.
pub(super) fn count_placed(
    reading: &Reading<'_>,
    placement: &Placement,
    regroup: impl Fn(&ParsedRows, usize, u8) -> Option<usize> + Sync,
    mut visit: impl FnMut(&Batch<'_>, &RowKeys, &Assigned) + Send,
) -> Result<GroupCounts> {
    let counters = reading.scan(
        (Stage::Checking, IdWork::Skip),
        || placement.counts.new_counter(),
        |counter, batch, parsed, assigned: &mut Assigned| {
            placement.assigner.assign_classes(&parsed.keys, |row| ticket(reading, batch, row), assigned);
            counter.add(&parsed.keys.regrouped(|row| regroup(parsed, row, assigned.class(row)?)));
            Ok(())
        },
        |batch, parsed, assigned| {
            visit(batch, &parsed.keys, assigned);
            Ok(())
        },
    )?;
    Ok(GroupCounts::new(reading.roles.key_width(), counters))
}
