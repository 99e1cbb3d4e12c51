//! What a class's cutoff means, and what moving it would do.
//!
//! The summary gives a class that admits nobody the cutoff of a better class, since saved lines need one. People are
//! not told of such a borrowed cutoff.

use std::cmp::Reverse;

use crate::engine::{Score, Shares, Size};
use crate::summary::{Admits, Class, Group, Key, Rule, Summary};

/// Whom a class admits, of those who compete for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Admission {
    Everyone,
    Nobody,
    /// Those who reach a minimum that the school set.
    Set(Score),
    /// Those who reach the score of the last student admitted.
    Drawn(Score),
}

impl Admission {
    pub(crate) fn of(summary: &Summary, group: &Group, index: usize) -> Self {
        let class = &group.classes[index];
        let Some(cutoff) = class.cutoff else {
            return if class.admits == Admits::Rest { Self::Everyone } else { Self::Nobody };
        };
        // Of equal keys, a cutoff without a draw is the easiest, and then that with the highest ticket.
        let difficulty =
            |class: &Class| Some((cutoff_key(class, &summary.key)?, class.last_ticket.clone().map(Reverse)));
        let takes_them_first =
            |better: &Class| better.admits != Admits::Nobody && difficulty(better) <= difficulty(class);
        if !summary.key.differs_by_student() && group.classes[..index].iter().rev().any(takes_them_first) {
            Self::Nobody
        } else if minimum(summary, index) == Some(cutoff) && class.tie_break.is_empty() && class.last_ticket.is_none() {
            Self::Set(cutoff)
        } else {
            Self::Drawn(cutoff)
        }
    }

    pub(crate) fn cutoff(self) -> Option<Score> {
        if let Self::Set(cutoff) | Self::Drawn(cutoff) = self { Some(cutoff) } else { None }
    }
}

pub(super) fn cutoff_key(class: &Class, key: &Key) -> Option<Vec<i64>> {
    Some(key.orders().encode(class.cutoff?, &class.tie_break))
}

pub(super) fn minimum(summary: &Summary, class: usize) -> Option<Score> {
    summary.rule.cutoffs.as_ref()?.get(class).copied()
}

/// The rule, with the group's own sizes if a table gave it some.
pub(super) fn rule_of(summary: &Summary, group: &Group) -> Rule {
    let sizes: Vec<Size> = group.sizes.iter().filter_map(|size| size.parse().ok()).collect();
    if sizes.is_empty() { summary.rule.clone() } else { summary.rule.with_sizes(&sizes) }
}

/// The whole seats by which a class is under its wanted size, or over it if negative. A share counts with those of the
/// better classes, as it does when the cutoffs are drawn.
pub(super) fn spare_seats(rule: &Rule, classes: &[Class], index: usize) -> i128 {
    let students = |classes: &[Class]| classes.iter().map(|class| i128::from(class.size)).sum::<i128>();
    let (share, whole) = match rule.shares() {
        Shares::Unsized => return 0,
        Shares::Seats(seats) => {
            return seats.get(index).map_or(0, |&seats| i128::from(seats) - i128::from(classes[index].size));
        }
        Shares::Equal => (index as i128 + 1, classes.len() as i128),
        Shares::Parts(parts, whole) => (parts.iter().take(index + 1).sum(), whole),
    };
    (students(classes).saturating_mul(share) - students(&classes[..=index]).saturating_mul(whole)) / whole
}

/// Whether the students on either side of a class's cutoff, and so its next ones up and down, can be told.
pub(crate) fn has_neighbours(summary: &Summary, group: &Group, index: usize) -> bool {
    let classes = &group.classes[..=index];
    summary.has_lines_in_order()
        && match Admission::of(summary, group, index) {
            Admission::Everyone => false,
            Admission::Nobody => classes.iter().all(|class| class.size == 0 && class.admits == Admits::Nobody),
            Admission::Set(_) | Admission::Drawn(_) => true,
        }
}

/// The size of every class if the cutoff of one moved a key up, and a key down. `None` where it can't.
pub(crate) fn next_sizes(summary: &Summary, group: &Group, index: usize) -> [Option<Vec<u64>>; 2] {
    if !has_neighbours(summary, group, index) {
        return [None, None];
    }
    let classes = &group.classes;
    let by_rule = |class: usize| classes[class].size - classes[class].given();
    let sizes = || Vec::from_iter(classes.iter().map(|class| class.size));
    let up = |tied: u64| {
        let next = (index + 1..classes.len()).find(|&next| Admission::of(summary, group, next) != Admission::Nobody)?;
        let mut sizes = sizes();
        sizes[index] -= tied;
        sizes[next] += tied;
        Some(sizes)
    };
    let down = |mut tied: u64| {
        let mut sizes = sizes();
        sizes[index] += tied;
        for (next, size) in sizes.iter_mut().enumerate().skip(index + 1) {
            let moved = tied.min(by_rule(next));
            *size -= moved;
            tied -= moved;
        }
        sizes
    };
    // The last students above the cutoff of an empty class are in a better one.
    [classes[index].on_line.filter(|&tied| tied <= by_rule(index)).and_then(up), classes[index].first_below.map(down)]
}
