//! Rounding a score to the places that a school publishes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Score;
use crate::error::{Error, Result};
use crate::named::named_enum;

const MAX_PLACES: u32 = 9;

named_enum! {
    /// Where a score between two roundings goes.
    #[derive(Default)]
    pub(crate) enum RoundingMode {
        /// To the nearer, and a half away from zero.
        #[default]
        Nearest = "nearest",
        /// Toward zero.
        Down = "down",
        /// To the nearer, and a half to the even digit.
        Even = "even",
    }
}

/// How a score is rounded. It parses from `1`, `1:down` or `1:even`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rounding {
    places: u32,
    mode: RoundingMode,
}

impl Rounding {
    /// How many decimal places are kept, from 0 to 9.
    pub(crate) fn places(self) -> u32 {
        self.places
    }

    /// Where a score between two roundings goes.
    pub(crate) fn mode(self) -> RoundingMode {
        self.mode
    }

    /// The last place that is kept, in billionths.
    #[inline(always)]
    pub(super) fn unit(self) -> i128 {
        10_i64.pow(MAX_PLACES - self.places).into()
    }

    /// `billionths / divisor`, rounded. `None` if that is out of range.
    #[inline(always)]
    pub(super) fn apply(self, billionths: i128, divisor: i128) -> Option<Score> {
        let (size, step) = (billionths.unsigned_abs(), (divisor * self.unit()) as u128);
        // Dividing 64 bits is several times faster.
        let units = match (u64::try_from(size), u64::try_from(step)) {
            (Ok(size), Ok(step)) => (size / step).into(),
            _ => size / step,
        };
        let twice_rest = 2 * (size - units * step);
        let goes_up = match self.mode {
            RoundingMode::Nearest => twice_rest >= step,
            RoundingMode::Down => false,
            RoundingMode::Even => twice_rest + units % 2 > step,
        };
        Score::from_quotient(billionths.signum() * (units + u128::from(goes_up)) as i128 * self.unit(), 1)
    }
}

impl FromStr for Rounding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (places, mode) = text.split_once(':').unwrap_or((text, "nearest"));
        match (places.trim().parse(), mode.trim().to_lowercase().parse()) {
            (Ok(places @ 0..=MAX_PLACES), Ok(mode)) => Ok(Self { places, mode }),
            _ => Err(Error::is_not(text, &format!("from 0 to {MAX_PLACES} places, as in 1, 1:down or 1:even"))),
        }
    }
}

impl fmt::Display for Rounding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mode {
            RoundingMode::Nearest => write!(f, "{}", self.places),
            mode => write!(f, "{}:{mode}", self.places),
        }
    }
}

impl TryFrom<String> for Rounding {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Rounding> for String {
    fn from(rounding: Rounding) -> Self {
        rounding.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_go_where_the_mode_says() {
        for (rounding, expected) in
            [("1", "80 79.9 -0.3 0.2"), ("1:down", "79.9 79.8 -0.2 0.1"), ("1:even", "80 79.8 -0.2 0.2")]
        {
            let round = |text: &str| {
                rounding
                    .parse::<Rounding>()
                    .unwrap()
                    .apply(3 * i128::from(text.parse::<Score>().unwrap().billionths()), 3)
            };
            assert_eq!(
                crate::text::joined(["79.95", "79.85", "-0.25", "0.15"].into_iter().filter_map(round), " "),
                expected
            );
        }
        assert!(["10", "-1", "1:up", ""].iter().all(|text| text.parse::<Rounding>().is_err()));
    }
}
