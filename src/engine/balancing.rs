//! Dealing students who are held in memory: around those who have a section already, and evenly in several columns.
//!
//! Each goes to a smallest section. Pairs are then swapped, which keeps the sizes: first to even out each column in
//! turn, and then the means. No swap makes an earlier column less even.

use std::cmp::Ordering;

/// Stands for a blank cell in a column after the first, which is nothing to spread.
pub(crate) const NO_VALUE: u32 = u32::MAX;
/// Of a larger section, only about this many students are tried for one swap.
const MAX_TRIED: usize = 128;
/// How many swaps may be weighed for each student, which keeps the time in step with their number.
const TRIES_PER_STUDENT: usize = 4_000;
/// Means that differ by less than this share of the scores' range are even.
const EVEN_MEANS: f64 = 1e-4;

/// One student of the class.
pub(crate) struct Member {
    /// `None` counts as the mean.
    pub score: Option<i64>,
    /// The number of their value in each balanced column. No two columns share a number.
    pub values: Vec<u32>,
    /// From 0. It is set beforehand for a student who must stay in it.
    pub section: Option<usize>,
}

/// Gives each of the `members`, who come best first, one of so many `sections`. Their values are below `values`.
pub(crate) fn deal(members: &mut [Member], sections: usize, values: usize) {
    let scores = || members.iter().filter_map(|member| member.score).map(|score| score as f64);
    let mean = scores().sum::<f64>() / scores().count().max(1) as f64;
    let range = scores().fold(mean, f64::max) - scores().fold(mean, f64::min);
    let mut balancer = Balancer {
        strengths: members.iter().map(|member| member.score.map_or(0.0, |score| score as f64 - mean)).collect(),
        sections: (0..sections).map(|_| Section::default()).collect(),
        counts: vec![0; values * sections],
        tries_left: TRIES_PER_STUDENT * members.len().clamp(1_000, 50_000),
        members,
    };
    balancer.seat_everyone();
    balancer.even_out_columns();
    balancer.even_out_means(range * EVEN_MEANS);
    for (index, section) in balancer.sections.iter().enumerate() {
        section.movable.iter().for_each(|&member| members[member].section = Some(index));
    }
}

#[derive(Default)]
struct Section {
    size: usize,
    /// The sum of its members' strengths.
    strength: f64,
    movable: Vec<usize>,
}

impl Section {
    fn mean_with(&self, more: f64) -> f64 {
        (self.strength + more) / self.size.max(1) as f64
    }
}

struct Balancer<'a> {
    members: &'a [Member],
    /// How far each member's score is above the mean.
    strengths: Vec<f64>,
    sections: Vec<Section>,
    /// For each value, how many have it in each section.
    counts: Vec<i32>,
    tries_left: usize,
}

/// Two students' sections, and their positions among those who can move there.
type Swap = [(usize, usize); 2];

impl Balancer<'_> {
    fn count(&self, value: u32, section: usize) -> i32 {
        if value == NO_VALUE { 0 } else { self.counts[value as usize * self.sections.len() + section] }
    }

    /// Counts a member into a section, or with a `sign` of -1 out of it.
    fn tally(&mut self, member: usize, section: usize, sign: i32) {
        for &value in self.members[member].values.iter().filter(|&&value| value != NO_VALUE) {
            self.counts[value as usize * self.sections.len() + section] += sign;
        }
        self.sections[section].size = self.sections[section].size.saturating_add_signed(sign as isize);
        self.sections[section].strength += f64::from(sign) * self.strengths[member];
    }

    /// Taking the values of the first column one after another keeps each within one, as the sizes are.
    fn seat_everyone(&mut self) {
        let mut order = Vec::from_iter(0..self.members.len());
        order.sort_by_key(|&member| (self.members[member].section.is_none(), self.members[member].values.first()));
        for member in order {
            let section = self.members[member].section.unwrap_or_else(|| self.best_section_for(member));
            self.tally(member, section, 1);
            if self.members[member].section.is_none() {
                self.sections[section].movable.push(member);
            }
        }
    }

    fn best_section_for(&self, member: usize) -> usize {
        let counts = |section| self.members[member].values.iter().map(move |&value| self.count(value, section));
        // A strong student goes to a weak section, and a weak one to a strong.
        let fit = |section: usize| self.sections[section].strength * self.strengths[member].signum();
        let order = |&a: &usize, &b: &usize| {
            let by_size = self.sections[a].size.cmp(&self.sections[b].size);
            by_size.then_with(|| counts(a).cmp(counts(b))).then_with(|| fit(a).total_cmp(&fit(b)))
        };
        (0..self.sections.len()).min_by(order).unwrap_or(0)
    }

    fn even_out_columns(&mut self) {
        let sections = self.sections.len();
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            for value in 0..(self.counts.len() / sections) as u32 {
                while let Some(swap) = self.swap_to_spread(value) {
                    self.apply(swap);
                    has_improved = true;
                }
            }
        }
    }

    /// A swap that takes a `value` from a section to one that has at least two fewer, and makes the columns more even.
    fn swap_to_spread(&mut self, value: u32) -> Option<Swap> {
        let mut order = Vec::from_iter(0..self.sections.len());
        order.sort_by_key(|&section| self.count(value, section));
        for &from in order.iter().rev() {
            for &to in &order {
                if self.count(value, from) < self.count(value, to) + 2 {
                    break;
                }
                if let Some((swap, _)) = self.best_swap(from, to, Some(value), Ordering::is_lt) {
                    return Some(swap);
                }
            }
        }
        None
    }

    fn even_out_means(&mut self, tolerance: f64) {
        loop {
            let mean = |section: usize| self.sections[section].mean_with(0.0);
            let mut order =
                Vec::from_iter((0..self.sections.len()).filter(|&section| !self.sections[section].movable.is_empty()));
            order.sort_by(|&a, &b| mean(a).total_cmp(&mean(b)));
            let (Some(&weakest), Some(&strongest)) = (order.first(), order.last()) else { return };
            let pairs =
                order.iter().map(|&other| (strongest, other)).chain(order.iter().rev().map(|&other| (other, weakest)));
            let pairs = Vec::from_iter(pairs.filter(|&(from, to)| mean(from) - mean(to) > tolerance));
            let helps = |(from, to)| {
                self.best_swap(from, to, None, Ordering::is_le)
                    .filter(|&(_, change)| change < -tolerance * tolerance / 4.0)
            };
            let Some((swap, _)) = pairs.into_iter().find_map(helps) else { return };
            self.apply(swap);
        }
    }

    /// Of the swaps whose effect on the columns `is_allowed`, the best for the means, and how it changes their squares.
    /// With a `value`, the student who leaves `from` must have it.
    fn best_swap(
        &mut self,
        from: usize,
        to: usize,
        value: Option<u32>,
        is_allowed: fn(Ordering) -> bool,
    ) -> Option<(Swap, f64)> {
        let tried = |section: usize, value: Option<u32>| {
            let movable = self.sections[section].movable.iter().copied().enumerate();
            let fitting = Vec::from_iter(
                movable.filter(|&(_, member)| value.is_none_or(|value| self.members[member].values.contains(&value))),
            );
            Vec::from_iter(fitting.iter().copied().step_by(fitting.len().div_ceil(MAX_TRIED).max(1)))
        };
        if self.tries_left == 0 {
            return None;
        }
        let (leaving, coming) = (tried(from, value), tried(to, None));
        let squares =
            |moved: f64| self.sections[from].mean_with(-moved).powi(2) + self.sections[to].mean_with(moved).powi(2);
        let mut best: Option<(Swap, f64)> = None;
        for &(position, member) in &leaving {
            for &(other_position, other) in &coming {
                let change = squares(self.strengths[member] - self.strengths[other]) - squares(0.0);
                if best.is_none_or(|(_, best)| change < best)
                    && is_allowed(self.effect_on_columns(member, from, other, to))
                {
                    best = Some(([(from, position), (to, other_position)], change));
                }
            }
        }
        let cost = leaving.len() * coming.len() + self.sections[from].size + self.sections[to].size;
        self.tries_left = self.tries_left.saturating_sub(cost);
        best
    }

    /// `Less` if the first column whose evenness a swap changes becomes more even, by the squares of its counts.
    fn effect_on_columns(&self, member: usize, from: usize, other: usize, to: usize) -> Ordering {
        let moving = |value: u32, from, to| {
            if value == NO_VALUE { 0 } else { self.count(value, to) - self.count(value, from) + 1 }
        };
        let differing = self.members[member].values.iter().zip(&self.members[other].values).filter(|(a, b)| a != b);
        let mut effects = differing.map(|(&a, &b)| (moving(a, from, to) + moving(b, to, from)).cmp(&0));
        effects.find(|effect| effect.is_ne()).unwrap_or(Ordering::Equal)
    }

    fn apply(&mut self, [(from, position), (to, other_position)]: Swap) {
        let member = self.sections[from].movable[position];
        let other = std::mem::replace(&mut self.sections[to].movable[other_position], member);
        self.sections[from].movable[position] = other;
        for (member, from, to) in [(member, from, to), (other, to, from)] {
            self.tally(member, from, -1);
            self.tally(member, to, 1);
        }
    }
}
