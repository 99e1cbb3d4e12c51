//! Holding the students of classes with sections, to deal them around given places or by several columns.

use std::collections::BTreeMap;

use super::describe;
use crate::engine::balancing::{self, Member, NO_VALUE};
use crate::engine::key::ABSENT;
use crate::engine::{Assigned, GivenBy, Outcome, Place, Placement, Score};
use crate::error::{Code, Error, Result};
use crate::input::Batch;
use crate::note::{NoteCode, Notes};
use crate::pipeline::{Reading, ticket};
use crate::rows::{Cells, IdWork, ParsedRows};
use crate::summary::{Group, Section};
use crate::text::{normalize, quoted, shortened, thousands};

const MAX_STUDENTS: u64 = 500_000;
/// A longer cell is no category, and is held only so far.
const MAX_CHARACTERS: usize = 100;

struct Student {
    key: Vec<i64>,
    /// Their value in each balanced column.
    values: Vec<String>,
    id: String,
    /// From 1, or 0 until they are dealt.
    section: u8,
    /// Whether they stay where an earlier table has them.
    is_kept: bool,
    batch: usize,
    row: usize,
}

/// Returns the section of each row of each batch, and describes the sections of the `groups`.
pub(super) fn deal(
    reading: &Reading<'_>,
    placement: &Placement,
    groups: &mut [Group],
    notes: &mut Notes,
) -> Result<Vec<Vec<u8>>> {
    let classes = &reading.plan.classes;
    let dealt = groups
        .iter()
        .flat_map(|group| group.classes.iter().enumerate())
        .filter(|&(class, _)| classes.section_count(class) > 0);
    if dealt.map(|(_, class)| class.size).sum::<u64>() > MAX_STUDENTS {
        let cause = format!(
            "with --fixed, --keep or several --balance, at most {} students are dealt into sections",
            thousands(MAX_STUDENTS)
        );
        return Err(Error::new(Code::PastLimit, cause).with_remedy("deal a part of the cohort at a time"));
    }
    let (mut by_class, mut batches) = gather(reading, placement)?;
    for (group, &number) in groups.iter_mut().zip(&placement.groups) {
        for (index, class) in
            group.classes.iter_mut().enumerate().filter(|&(class, _)| classes.section_count(class) > 0)
        {
            reading.plan.control.check()?;
            let mut students = by_class.remove(&(number, index as u8)).unwrap_or_default();
            deal_class(&mut students, classes.section_count(index).into());
            students.iter().for_each(|student| batches[student.batch][student.row] = student.section);
            let places = (1..=classes.section_count(index)).map(|section| Place { class: index as u8, section });
            class.sections = places.map(|place| summarize(reading, place, &students)).collect();
            note_uneven(reading, index as u8, &students, notes);
        }
    }
    Ok(batches)
}

/// The students by their group's index and their class.
type ByClass = BTreeMap<(usize, u8), Vec<Student>>;

/// Also returns a 0 for each row of each batch.
fn gather(reading: &Reading<'_>, placement: &Placement) -> Result<(ByClass, Vec<Vec<u8>>)> {
    let (roles, mut by_class, mut batches) = (&reading.roles, ByClass::new(), Vec::new());
    let assign = |batch: &Batch<'_>, parsed: &ParsedRows| {
        let mut assigned = Assigned::default();
        placement.assigner.assign_classes(&parsed.keys, |row| ticket(reading, batch, row), &mut assigned);
        assigned.outcomes
    };
    reading.map_batches(IdWork::Skip, assign, |batch, parsed, outcomes| {
        batches.push(vec![0; batch.len()]);
        for (row, outcome) in outcomes.into_iter().enumerate() {
            let Outcome::Placed(class) = outcome else { continue };
            if reading.plan.classes.section_count(class.into()) == 0 {
                continue;
            }
            let given = parsed.keys.given(row).filter(|given| given.place.class == class && given.place.section > 0);
            let value = |&column: &usize| shortened(&normalize(&batch.string(row, column)), MAX_CHARACTERS);
            let id = batch.id(row, &roles.id).or_else(|| batch.name(row, &roles.student_name));
            by_class.entry((parsed.keys.group(row), class)).or_default().push(Student {
                key: parsed.keys.key(row).to_vec(),
                values: roles.balance.iter().map(value).collect(),
                id: shortened(&id.unwrap_or_default(), MAX_CHARACTERS),
                section: given.map_or(0, |given| given.place.section),
                is_kept: given.is_some_and(|given| given.by != GivenBy::Fixed),
                batch: batch.index,
                row,
            });
        }
        Ok(())
    })?;
    Ok((by_class, batches))
}

/// The values that are spread, each with its column. A blank is one only in the first column.
fn values(student: &Student) -> impl Iterator<Item = Option<(usize, &str)>> {
    student
        .values
        .iter()
        .enumerate()
        .map(|(column, value)| (column == 0 || !value.is_empty()).then_some((column, value.as_str())))
}

fn deal_class(students: &mut [Student], sections: usize) {
    // Nothing from here on depends on the order of the rows.
    students.sort_by(|a, b| b.key.cmp(&a.key).then_with(|| (&a.id, &a.values).cmp(&(&b.id, &b.values))));
    let mut numbers = foldhash::HashMap::default();
    let mut member = |student| Member {
        values: Vec::from_iter(values(student).map(|value| {
            let next = numbers.len() as u32;
            value.map_or(NO_VALUE, |value| *numbers.entry(value).or_insert(next))
        })),
        score: Some(student.key[0]).filter(|&score| score != ABSENT),
        section: student.section.checked_sub(1).map(usize::from),
    };
    let mut members = Vec::from_iter(students.iter().map(&mut member));
    balancing::deal(&mut members, sections, numbers.len());
    for (student, member) in students.iter_mut().zip(members) {
        student.section = member.section.map_or(0, |section| section as u8 + 1);
    }
}

fn summarize(reading: &Reading<'_>, place: Place, students: &[Student]) -> Section {
    let members = Vec::from_iter(students.iter().filter(|student| student.section == place.section));
    let scores = members
        .iter()
        .filter(|student| student.key[0] != ABSENT)
        .map(|student| reading.roles.score_order.score(&student.key));
    let (sum, scored) = scores.fold((0, 0), |(sum, scored), score| (sum + i128::from(score.billionths()), scored + 1));
    let mean = (scored > 0).then(|| Score::from_quotient(sum, scored)).flatten();
    let mut section = describe(&reading.plan.classes, place, members.len() as u64, mean);
    for (index, &column) in reading.roles.balance.iter().enumerate() {
        let mut counts = BTreeMap::new();
        members.iter().for_each(|student| *counts.entry(student.values[index].clone()).or_default() += 1);
        section.balance.insert(reading.roles.names[column].clone(), counts);
    }
    section
}

/// Warns of each value of which one section has at least two more than another.
fn note_uneven(reading: &Reading<'_>, class: u8, students: &[Student], notes: &mut Notes) {
    let classes = &reading.plan.classes;
    let mut holders = BTreeMap::<_, Vec<&Student>>::new();
    for student in students {
        values(student).flatten().for_each(|value| holders.entry(value).or_default().push(student));
    }
    let has_kept = students.iter().any(|student| student.is_kept);
    for ((column, value), holders) in holders.into_iter().filter(|(_, holders)| holders.len() > 1) {
        let mut counts = vec![0; classes.section_count(class.into()).into()];
        holders.iter().for_each(|student| counts[usize::from(student.section) - 1] += 1);
        let (most, fewest) = (counts.iter().max().copied().unwrap_or(0), counts.iter().min().copied().unwrap_or(0));
        // Published sections drift as students come and go. Only a newcomer who could have been kept apart matters then.
        let crowded =
            holders.iter().find(|student| counts[usize::from(student.section) - 1] == most && !student.is_kept);
        if let Some(student) = crowded.filter(|_| most > fewest + 1 && (fewest == 0 || !has_kept)) {
            notes.add(NoteCode::UnevenSections, || {
                let (column, section) =
                    (&reading.roles.names[reading.roles.balance[column]], Place { class, section: student.section });
                let who =
                    if student.id.is_empty() { String::new() } else { format!(", among them {}", quoted(&student.id)) };
                format!(
                    "{} has {most} with {} in {}{who}, and another section {fewest}",
                    classes.name_of(section),
                    quoted(value),
                    quoted(column)
                )
            });
        }
    }
}
