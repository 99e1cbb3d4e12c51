//! Counting shards anywhere, and drawing the lines once.

use serde::{Deserialize, Serialize};

use crate::engine::key::Order;
use crate::engine::{Entrants, KeyCounts, Score, Thresholds};
use crate::error::{Code, Error, Result};
use crate::options::{Options, Trait};
use crate::pipeline::{Plan, describe_classes, divide};
use crate::remedy::Remedy;
use crate::summary::Class;

/// How many students have each score, in one group.
///
/// Count each shard where it lies, send the tallies to one place (with `serde_json`, a tally is a
/// list of `[score, count]` pairs), merge them, and draw the lines. The result is that of one run over all the shards.
///
/// ```
/// use cutline::{Options, Tally};
///
/// let mut north = Tally::from_iter([100, 75, 41]);
/// let south = Tally::from_iter([75, 13, 89]);
/// north.merge(&south);
///
/// let lines = north.lines(&Options::new())?;
/// assert_eq!(lines.classes()[0].cutoff, Some(89.into()));
/// assert_eq!(lines.class_of(75).name, "regular");
/// # Ok::<(), cutline::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Tally {
    counts: foldhash::HashMap<Score, u64>,
    students: u64,
}

/// The lines drawn from a [`Tally`].
#[derive(Clone, Debug)]
pub struct Lines {
    classes: Vec<Class>,
    thresholds: Thresholds,
    score_order: Order,
}

impl Tally {
    /// A tally of nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts `students` more with this score.
    ///
    /// # Panics
    ///
    /// If the tally would then hold more than `u64::MAX` students. So does [`merge`](Self::merge).
    pub fn add(&mut self, score: impl Into<Score>, students: u64) {
        assert!(self.has_room_for(students), "too many students for one tally");
        if students > 0 {
            *self.counts.entry(score.into()).or_default() += students;
            self.students += students;
        }
    }

    /// Counts the students of another tally too.
    pub fn merge(&mut self, other: &Self) {
        other.counts.iter().for_each(|(&score, &count)| self.add(score, count));
    }

    fn has_room_for(&self, students: u64) -> bool {
        self.students().checked_add(students).is_some()
    }

    /// How many students it has counted.
    pub fn students(&self) -> u64 {
        self.students
    }

    /// Draws the lines, in O(N), by the classes, sizes, ties and cutoffs of `options`, or takes them from its saved summary.
    ///
    /// A tally has scores only, so tie-breaks, groups, conditions, lotteries and sections are errors. For those, give a table of counts to [`Options::count`].
    pub fn lines(&self, options: &Options) -> Result<Lines> {
        let plan = Plan::new(options)?;
        if let Some(flag) = plan.in_effect().first_with(Trait::NeedsRows) {
            return Err(Error::bad_rule(format!("a tally has only scores, and no rows for {flag}"))
                .with_remedy(Remedy::new("split the students' rows, or a table of counts").ask("count", "COL")));
        }
        let (orders, score_order) = (plan.key.orders(), plan.key.score_order());
        let counts =
            KeyCounts::new(1, self.counts.iter().map(|(&score, &count)| ([score_order.encode(Some(score))], count)));
        let division = divide(&plan, None, &[], Entrants { score_order, ..Entrants::new(&counts) }, None)
            .map_err(|_| Error::new(Code::NoSplit, "there are no two different scores to draw a line between"))?;
        let classes = describe_classes(&division, &KeyCounts::empty(1), &plan.rule, &orders);
        Ok(Lines { classes, thresholds: division.thresholds(1), score_order })
    }
}

impl Lines {
    /// The classes, best first, with their lines and sizes.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// The class that a score falls in.
    pub fn class_of(&self, score: impl Into<Score>) -> &Class {
        &self.classes[self.thresholds.class_of(&[self.score_order.encode(Some(score.into()))])]
    }
}

impl<S: Into<Score>> FromIterator<S> for Tally {
    fn from_iter<I: IntoIterator<Item = S>>(scores: I) -> Self {
        let mut tally = Self::new();
        scores.into_iter().for_each(|score| tally.add(score, 1));
        tally
    }
}

impl Serialize for Tally {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut counts: Vec<_> = self.counts.iter().collect();
        counts.sort_unstable_by(|a, b| b.cmp(a));
        serializer.collect_seq(counts)
    }
}

impl<'de> Deserialize<'de> for Tally {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut tally = Self::new();
        for (score, count) in Vec::<(Score, u64)>::deserialize(deserializer)? {
            if !tally.has_room_for(count) {
                return Err(serde::de::Error::custom("too many students for one tally"));
            }
            tally.add(score, count);
        }
        Ok(tally)
    }
}
