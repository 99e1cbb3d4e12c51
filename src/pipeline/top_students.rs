//! Naming each group's top students and runners-up.

use std::collections::BTreeMap;

use super::Reading;
use crate::engine::{MAX_NAMED, TopTwo};
use crate::error::Result;
use crate::input::Batch;
use crate::rows::{Cells, IdWork, ParsedRows, RowParser};
use crate::summary::wording::Labels;
use crate::summary::{Group, Key, Student};

/// A student who was top or runner-up, as far as one worker knew.
pub(crate) struct TopStudent {
    batch: u32,
    /// Their position among the batch's student rows, from 1.
    number: u32,
    who: Who,
}

enum Who {
    Named(Names),
    InRow(usize),
}

struct Names {
    /// Their ID or, if there is no ID column, how to find them again.
    label: Box<str>,
    name: Option<Box<str>>,
}

impl TopStudent {
    /// Naming a student may decode a column that the pass has no other use for, so it waits until it is known who
    /// stays on top. With groups it doesn't wait, since some would be in every batch.
    pub(super) fn new(reading: &Reading<'_>, batch: &Batch<'_>, row: usize, number: usize) -> Self {
        let who =
            if reading.roles.by.is_empty() { Who::InRow(row) } else { Who::Named(Names::of(reading, batch, row)) };
        Self { batch: batch.index as u32, number: number as u32, who }
    }
}

impl Names {
    fn of(reading: &Reading<'_>, batch: &Batch<'_>, row: usize) -> Self {
        let name = batch.name(row, &reading.roles.student_name);
        Self { label: reading.label(batch, row).into(), name: name.map(Into::into) }
    }

    fn give_to(self, student: &mut Student, key: &Key, labels: &mut Labels) {
        student.name = self.name.map(String::from);
        match student.number.filter(|_| key.id.is_empty()) {
            Some(number) => _ = labels.insert(number, self.label.into()),
            None => student.id = Some(self.label.into()),
        }
    }
}

/// The `groups`, whose `numbers` are given, with their students named. Without IDs, the labels say how to find them again.
///
/// It takes the workers' `candidates` by value, so that no name is held twice.
pub(super) fn name(
    key: &Key,
    mut groups: Vec<Group>,
    numbers: &[usize],
    candidates: Vec<TopTwo<TopStudent>>,
    students_before: &[u64],
    reading: Option<&Reading<'_>>,
) -> Result<(Vec<Group>, Labels)> {
    let mut positions = vec![0; numbers.len()];
    numbers.iter().enumerate().for_each(|(position, &number)| positions[number] = position as u32);
    let (orders, mut labels) = (key.orders(), Labels::new());
    // The batch and row of each student who has no names yet, by their number.
    let mut unnamed = BTreeMap::new();
    for worker in candidates {
        worker.take_students(|group, held, TopStudent { batch, number, who }| {
            let Group { top, runner_up, .. } = &mut groups[positions[group] as usize];
            let (score, tie_break) = (orders.score(held), orders.tie_breaks(held));
            let mut standings = [top, runner_up].into_iter().flatten();
            let Some(standing) = standings.find(|own| own.score == score && own.tie_break == tie_break) else { return };

            let number = Some(students_before[batch as usize] + u64::from(number));
            let mut student = Student { id: None, number, name: None };
            match who {
                Who::Named(names) => names.give_to(&mut student, key, &mut labels),
                Who::InRow(row) => _ = unnamed.insert(number, (batch as usize, row)),
            }
            let students = &mut standing.students;
            students.reserve_exact(1);
            students.insert(students.partition_point(|earlier| earlier.number < number), student);
            students.truncate(MAX_NAMED);
        });
    }

    let Some(reading) = reading.filter(|_| !unnamed.is_empty()) else { return Ok((groups, labels)) };
    let mut by_batch = BTreeMap::<_, Vec<_>>::new();
    let standings = groups.iter_mut().flat_map(|group| [&mut group.top, &mut group.runner_up]).flatten();
    for student in standings.flat_map(|standing| &mut standing.students) {
        if let Some(&(batch, row)) = unnamed.get(&student.number) {
            by_batch.entry(batch).or_default().push((row, student));
        }
    }
    let mut parser = RowParser::new(&reading.roles, &reading.groupings, IdWork::Skip);
    reading.cohort.visit_batches(&Vec::from_iter(by_batch.keys().copied()), &reading.plan.control, |batch| {
        // It fails if the rows are no longer those that were counted.
        reading.parse(&mut parser, batch, &mut ParsedRows::default())?;
        for (row, student) in by_batch.remove(&batch.index).unwrap_or_default() {
            Names::of(reading, batch, row).give_to(student, key, &mut labels);
        }
        batch.check()
    })?;
    Ok((groups, labels))
}
