//! Reading what a letter needs from one row.

use crate::engine::key::ABSENT;
use crate::engine::{NO_CHOICE, Outcome, Reason, Score, Ticket};
use crate::output::PlacedRows;
use crate::pipeline::{Reading, ticket};
use crate::rows::{Cells, Test};
use crate::text::normalize;

/// What is known of one row.
pub(super) struct Found {
    pub id: String,
    pub name: Option<String>,
    /// Its value in each of the grouping columns.
    pub group: Vec<String>,
    /// Its group's index in the counts, if it is a student's row.
    pub group_number: usize,
    /// Its cell in each score column, as it is written.
    pub marks: Vec<String>,
    /// The number that each mark stands for, and whether it counts toward the score.
    pub working: Vec<(Option<Score>, bool)>,
    /// The filters, then the requirements.
    pub conditions: Vec<Tested>,
    pub outcome: Outcome,
    /// Whether the student is fixed or kept.
    pub reason_given: Option<Reason>,
    /// The class of each choice, if it names a new one.
    pub choices: Vec<Option<usize>>,
    pub key: Vec<i64>,
    /// From 1, or 0 for none.
    pub section: u8,
    pub ticket: Option<Ticket>,
    /// Whether another row with this ID lost to it.
    pub supersedes: bool,
    /// Whether another row with this ID was rejected.
    pub has_rejected_row: bool,
}

impl Found {
    pub(super) fn is_eligible(&self) -> bool {
        !self.conditions.iter().any(|condition| condition.is_failed && condition.class.is_none())
    }
}

/// How a row fared with one condition.
pub(super) struct Tested {
    pub cell: String,
    pub is_failed: bool,
    /// The one class that the condition holds for.
    pub class: Option<usize>,
    /// Whether the column is part of the ID or the name, so that the condition may name another student.
    pub is_personal: bool,
}

/// A row's ID, and its value in each of the grouping columns.
pub(super) fn identify(reading: &Reading<'_>, rows: &PlacedRows<'_>, row: usize) -> (String, Vec<String>) {
    let group = reading.roles.by.iter().map(|&column| normalize(&rows.batch.string(row, column)));
    (rows.batch.id(row, &reading.roles.id).unwrap_or_default(), group.collect())
}

pub(super) fn read(reading: &Reading<'_>, rows: &PlacedRows<'_>, row: usize) -> Found {
    let (id, group) = identify(reading, rows, row);
    let (roles, batch, keys) = (&reading.roles, rows.batch, &rows.parsed.keys);
    let tested = |(bit, test): (usize, &Test)| {
        let column = match test {
            Test::Text(test) => test.column,
            Test::Between(numeric, ..) => roles.numeric[*numeric].column,
        };
        Tested {
            cell: batch.string(row, column),
            class: roles.class_of_condition[bit],
            is_failed: keys.failed[row] >> bit & 1 == 1,
            is_personal: roles.id.contains(&column) || roles.student_name.contains(&column),
        }
    };
    let values = Vec::from_iter(roles.score_columns().map(|column| reading.value(batch, row, column).score()));
    let mut counted = Vec::from_iter(values.iter().map(|value| value.map_or(ABSENT, Score::billionths)));
    roles.recipe.drop_worst(&mut counted, &mut Vec::new());
    Found {
        working: values.into_iter().zip(counted).map(|(value, counted)| (value, counted != ABSENT)).collect(),
        name: batch.name(row, &roles.student_name).filter(|name| !name.is_empty()),
        group,
        group_number: keys.group(row),
        marks: roles.score_columns().map(|column| batch.string(row, column)).collect(),
        conditions: roles.tests.iter().enumerate().map(tested).collect(),
        outcome: rows.assigned.outcomes[row],
        reason_given: rows.assigned.reason_given(row),
        choices: keys.choices(row).iter().map(|&class| (class != NO_CHOICE).then_some(class.into())).collect(),
        key: keys.key(row).to_vec(),
        section: rows.assigned.sections.get(row).copied().unwrap_or(0),
        ticket: reading.plan.rule.lottery.as_ref().map(|_| ticket(reading, batch, row)),
        supersedes: false,
        has_rejected_row: false,
        id,
    }
}
