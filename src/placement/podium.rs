//! The best key and the next, with the first students to hold each.

use std::cmp::Ordering;

/// A key, how many hold it, and the first few of them.
#[derive(Clone, Debug)]
pub(crate) struct Step<T> {
    /// Empty, and so below every key, until somebody stands here.
    pub key: Vec<i64>,
    pub count: u64,
    pub students: Vec<T>,
}

impl<T> Step<T> {
    /// How many students of a tie are named.
    pub(crate) const NAMED: usize = 10;

    pub(crate) fn new(key: Vec<i64>, count: u64) -> Self {
        Self { key, count, students: Vec::new() }
    }

    /// Names the student if they hold this key and there is room.
    pub(crate) fn name(&mut self, key: &[i64], student: impl FnOnce() -> T) {
        if self.students.len() < Self::NAMED && self.key == key {
            self.students.push(student());
        }
    }

    fn replace(&mut self, key: &[i64], count: u64) {
        key.clone_into(&mut self.key);
        self.count = count;
        self.students.clear();
    }
}

/// Keys are offered first and students named afterwards, a batch at a time, so that input in rising
/// order doesn't copy an ID for every row.
#[derive(Clone, Debug)]
pub(crate) struct Podium<T> {
    pub top: Step<T>,
    pub runner_up: Step<T>,
}

impl<T> Default for Podium<T> {
    fn default() -> Self {
        Self { top: Step::new(Vec::new(), 0), runner_up: Step::new(Vec::new(), 0) }
    }
}

impl<T> Podium<T> {
    /// No lower score can reach the podium.
    pub(crate) fn floor(&self) -> i64 {
        self.runner_up.key.first().copied().unwrap_or(i64::MIN)
    }

    pub(crate) fn offer(&mut self, key: &[i64], count: u64) {
        match (key.cmp(&self.top.key), key.cmp(&self.runner_up.key)) {
            (Ordering::Greater, _) => {
                std::mem::swap(&mut self.top, &mut self.runner_up);
                self.top.replace(key, count);
            }
            (Ordering::Equal, _) => self.top.count += count,
            (_, Ordering::Greater) => self.runner_up.replace(key, count),
            (_, Ordering::Equal) => self.runner_up.count += count,
            (_, Ordering::Less) => {}
        }
    }

    pub(crate) fn name(&mut self, key: &[i64], student: impl FnOnce() -> T) {
        if key == self.top.key { self.top.name(key, student) } else { self.runner_up.name(key, student) }
    }
}
