//! Which classes a student may enter, and in which order they try them, where that differs between students.

use super::key::{ABSENT, Order};
use super::{Cutoff, RowKeys, Rule, Ticket};

/// Stands for a choice that is blank, repeated, or closed to its student.
pub(crate) const NO_CHOICE: u8 = u8::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Access {
    /// For each class, the conditions that bar it, as bits of [`RowKeys::failed`].
    barring: Vec<u32>,
    /// For each class that is chosen, the lowest score that it takes, as a key has it.
    minimums: Vec<i64>,
}

impl Access {
    /// `class_of_condition` has the class that each condition holds for, if it holds for only one.
    pub(crate) fn new(rule: &Rule, order: Order, class_of_condition: &[Option<usize>]) -> Self {
        let last = rule.classes.len() - 1;
        let barring = |class: usize| {
            let conditions = class_of_condition.iter().enumerate().filter(|_| class < last);
            conditions.filter(|(_, only)| only.is_none_or(|only| only == class)).map(|(bit, _)| 1 << bit).sum()
        };
        let minimum = |class: usize| match (&rule.cutoffs, rule.choices) {
            (Some(cutoffs), Some(_)) if class < last => order.encode(Some(cutoffs[class])),
            _ => ABSENT,
        };
        Self { barring: (0..=last).map(barring).collect(), minimums: (0..=last).map(minimum).collect() }
    }

    #[inline(always)]
    pub(super) fn is_open(&self, class: usize, failed: u32, score: i64) -> bool {
        (self.barring[class] & failed == 0) & (score >= self.minimums[class])
    }

    pub(super) fn minimum(&self, class: u8) -> i64 {
        self.minimums[usize::from(class)]
    }

    /// A row's choices, with [`NO_CHOICE`] for those that are closed to a student with this `score`.
    #[inline(always)]
    pub(super) fn open_choices(&self, rows: &RowKeys, row: usize, score: i64) -> impl Iterator<Item = u8> {
        let failed = rows.failed(row);
        let is_open = move |class: u8| class != NO_CHOICE && self.is_open(class.into(), failed, score);
        rows.choices(row).iter().map(move |&class| if is_open(class) { class } else { NO_CHOICE })
    }

    /// The first class that a row tries and whose cutoff its `key` reaches, or else the last class.
    #[inline(always)]
    pub(super) fn class_of(
        &self,
        rows: &RowKeys,
        row: usize,
        key: &[i64],
        cutoffs: &[Cutoff],
        ticket: impl Fn() -> Ticket,
    ) -> u8 {
        if rows.choice_count == 0 {
            return self.best_class(rows.failed(row), key, cutoffs, ticket);
        }
        let last = cutoffs.len() as u8 - 1;
        let admits = |class: u8, choice: usize| cutoffs[usize::from(class)].admits(key, choice, &ticket);
        let mut choices = self.open_choices(rows, row, key[0]).enumerate();
        choices.find(|&(choice, class)| class != NO_CHOICE && admits(class, choice)).map_or(last, |(_, class)| class)
    }

    /// [`class_of`](Self::class_of), for a student who makes no choices.
    #[inline(always)]
    pub(super) fn best_class(&self, failed: u32, key: &[i64], cutoffs: &[Cutoff], ticket: impl Fn() -> Ticket) -> u8 {
        let last = cutoffs.len() - 1;
        // Every class is tried, worst first, since the processor could not predict where to stop.
        let best = (0..last).rev().fold(last, |best, class| {
            let enters = self.is_open(class, failed, key[0]) & cutoffs[class].admits(key, 0, &ticket);
            std::hint::select_unpredictable(enters, class, best)
        });
        best as u8
    }
}
