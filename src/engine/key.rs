//! A student's key: the score, then the tie-breaks, as a slice of integers in which higher is better.
//!
//! Slices compare in just the order that the rule asks for, and lie flat in memory, so that the
//! common key of one score costs eight bytes.

use super::Score;
use crate::named::named_enum;

/// Below every score, so that a missing tie-break loses whichever way it is ordered.
pub(crate) const ABSENT: i64 = i64::MIN;

named_enum! {
    /// Which end of a tie-break column wins.
    pub enum Order {
        /// Higher wins.
        Descending = "desc",
        /// Lower wins.
        Ascending = "asc",
    }
}

impl Order {
    fn sign(self) -> i64 {
        if self == Self::Ascending { -1 } else { 1 }
    }

    pub(crate) fn encode(self, value: Option<Score>) -> i64 {
        value.map_or(ABSENT, |value| value.billionths() * self.sign())
    }

    fn decode(self, part: i64) -> Option<Score> {
        (part != ABSENT).then(|| Score::from_billionths(part * self.sign()))
    }
}

pub(crate) fn score(key: &[i64]) -> Score {
    Score::from_billionths(key[0])
}

pub(crate) fn tie_breaks(key: &[i64], orders: &[Order]) -> Vec<Option<Score>> {
    key[1..].iter().zip(orders).map(|(&part, order)| order.decode(part)).collect()
}

pub(crate) fn encode(score: Score, tie_breaks: &[Option<Score>], orders: &[Order]) -> Vec<i64> {
    let parts = tie_breaks.iter().zip(orders).map(|(&value, order)| order.encode(value));
    std::iter::once(score.billionths()).chain(parts).collect()
}
