//! Naming each group's top students and runners-up.

use super::count::TopStudent;
use crate::engine::{MAX_NAMED, TopTwo};
use crate::summary::wording::Labels;
use crate::summary::{Group, Key, Student};

/// The `groups`, whose `numbers` are given, with their students named. Without IDs, the labels say how to find them again.
///
/// It takes the workers' `candidates` by value, so that no name is held twice.
pub(super) fn name(
    key: &Key,
    mut groups: Vec<Group>,
    numbers: &[usize],
    candidates: Vec<TopTwo<TopStudent>>,
    students_before: &[u64],
) -> (Vec<Group>, Labels) {
    let mut positions = vec![0; numbers.len()];
    numbers.iter().enumerate().for_each(|(position, &number)| positions[number] = position as u32);
    let (orders, mut labels) = (key.orders(), Labels::new());
    for worker in candidates {
        worker.take_students(|group, held, student| {
            let Group { top, runner_up, .. } = &mut groups[positions[group] as usize];
            let (score, tie_break) = (orders.score(held), orders.tie_breaks(held));
            let mut standings = [top, runner_up].into_iter().flatten();
            let Some(standing) = standings.find(|own| own.score == score && own.tie_break == tie_break) else { return };

            let number = students_before[student.batch as usize] + u64::from(student.number);
            let id = if key.id.is_empty() {
                labels.insert(number, student.label.into());
                None
            } else {
                Some(student.label.into())
            };
            let students = &mut standing.students;
            let position = students.partition_point(|earlier| earlier.number < Some(number));
            students.reserve_exact(1);
            students.insert(position, Student { id, number: Some(number), name: student.name.map(String::from) });
            students.truncate(MAX_NAMED);
        });
    }
    (groups, labels)
}
