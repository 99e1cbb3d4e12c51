//! A student's key: the score, then the tie-breaks, as a slice of integers in which higher is better.
//!
//! Slices compare in just the order that the rule asks for, and lie flat in memory, so that the
//! common key of one score costs eight bytes.

use super::Score;
use crate::named::named_enum;

/// Below every score, so that a missing tie-break loses whichever way it is ordered.
pub(crate) const ABSENT: i64 = i64::MIN;

named_enum! {
    /// Which end of a column wins.
    #[derive(Default)]
    pub enum Order {
        /// Higher wins.
        #[default]
        Descending = "desc",
        /// Lower wins.
        Ascending = "asc",
    }
}

impl Order {
    /// Turns billionths into a part of a key, or back.
    #[inline(always)]
    pub(crate) fn flip(self, value: i64) -> i64 {
        // `ABSENT` wraps to itself.
        if self == Self::Ascending { value.wrapping_neg() } else { value }
    }

    pub(crate) fn encode(self, value: Option<Score>) -> i64 {
        self.flip(value.map_or(ABSENT, Score::billionths))
    }

    /// The score of a key.
    #[inline(always)]
    pub(crate) fn score(self, key: &[i64]) -> Score {
        Score::from_billionths(self.flip(key[0]))
    }
}

/// Which end wins in each part of a key.
#[derive(Clone, Debug, Default)]
pub(crate) struct Orders {
    pub score: Order,
    pub tie_breaks: Vec<Order>,
}

impl Orders {
    pub(crate) fn score(&self, key: &[i64]) -> Score {
        self.score.score(key)
    }

    pub(crate) fn tie_breaks(&self, key: &[i64]) -> Vec<Option<Score>> {
        let decode = |(&part, order): (&i64, &Order)| (part != ABSENT).then(|| order.score(&[part]));
        key[1..].iter().zip(&self.tie_breaks).map(decode).collect()
    }

    pub(crate) fn encode(&self, score: Score, tie_breaks: &[Option<Score>]) -> Vec<i64> {
        let parts = tie_breaks.iter().zip(&self.tie_breaks).map(|(&value, order)| order.encode(value));
        std::iter::once(self.score.encode(Some(score))).chain(parts).collect()
    }
}

/// Evaluates `body` with the `width` of a key. The usual widths are constants there, so that operations on slices
/// compile to plain integer ones.
macro_rules! with_width {
    ($width:expr, |$name:ident| $body:expr) => {
        match $width {
            1 => {
                let $name = 1;
                $body
            }
            2 => {
                let $name = 2;
                $body
            }
            $name => $body,
        }
    };
}
pub(super) use with_width;
