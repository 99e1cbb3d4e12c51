//! Exact fractions, for weights and shares that no decimal can hold.

use std::fmt;
use std::str::FromStr;

use super::Score;
use crate::error::{Code, Error, Result};
use crate::text::quoted;

/// With a common denominator of at most this, a share of any number of students fits 128 bits.
const MAX_DENOMINATOR: i128 = 10_i128.pow(18);

/// A weight or a share, exact even where a decimal would not be. It parses from `300/65`, `40%`, `1.5` or `2`.
///
/// ```
/// use cutline::{Fraction, Options, Size};
///
/// let options = Options::new().weights([Fraction::from(1), "300/65".parse()?]).sizes([Size::Fraction("1/12".parse()?)]);
/// # Ok::<(), cutline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Eq)]
pub struct Fraction {
    numerator: Score,
    /// Above 0.
    denominator: Score,
}

impl Fraction {
    /// The `denominator` must be above 0.
    pub(super) fn new(numerator: Score, denominator: Score) -> Self {
        Self { numerator, denominator }
    }

    pub(super) fn of_percent(percent: Score) -> Self {
        Self::new(percent, 100.into())
    }

    pub(crate) fn is_negative(self) -> bool {
        self.numerator < Score::default()
    }

    pub(crate) fn is_zero(self) -> bool {
        self.numerator == Score::default()
    }

    /// The nearest score, and whether that is exact. `None` if it is out of range.
    pub(crate) fn to_score(self) -> Option<(Score, bool)> {
        let (numerator, denominator) = self.lowest_terms();
        let billionths = numerator * i128::from(Score::UNIT);
        Some((Score::from_quotient(billionths, denominator)?, billionths % denominator == 0))
    }

    fn lowest_terms(self) -> (i128, i128) {
        let (numerator, denominator) = (self.numerator.billionths(), self.denominator.billionths());
        let divisor = i128::from(common_divisor(numerator.unsigned_abs(), denominator.unsigned_abs()));
        (i128::from(numerator) / divisor, i128::from(denominator) / divisor)
    }

    /// The numerators over the least common denominator, and that. `None` if it is too large.
    pub(super) fn over_common_denominator(fractions: &[Self]) -> Option<(Vec<i128>, i128)> {
        let terms: Vec<_> = fractions.iter().map(|fraction| fraction.lowest_terms()).collect();
        let common = terms.iter().try_fold(1, |common: i128, &(_, own)| {
            let multiple = common / i128::from(common_divisor(common as u64, own as u64)) * own;
            (multiple <= MAX_DENOMINATOR).then_some(multiple)
        })?;
        Some((terms.iter().map(|(numerator, own)| numerator * (common / own)).collect(), common))
    }
}

pub(crate) fn common_divisor(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// By value, so `1/2` equals `0.5`.
impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.lowest_terms() == other.lowest_terms()
    }
}

impl<T: Into<Score>> From<T> for Fraction {
    fn from(number: T) -> Self {
        Self { numerator: number.into(), denominator: 1.into() }
    }
}

impl FromStr for Fraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(percent) = text.trim().strip_suffix('%') {
            return percent.parse().map(Self::of_percent);
        }
        let Some((numerator, denominator)) = text.split_once('/') else { return text.parse::<Score>().map(Self::from) };
        let fraction = Self { numerator: numerator.parse()?, denominator: denominator.parse()? };
        if fraction.denominator <= Score::default() || fraction.to_score().is_none() {
            let cause = format!("{} is not a fraction from -9000000000 to 9000000000, such as 300/65", quoted(text));
            return Err(Error::new(Code::NotANumber, cause));
        }
        Ok(fraction)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.numerator)?;
        if self.denominator == Score::from(1) { Ok(()) } else { write!(f, "/{}", self.denominator) }
    }
}

impl serde::Serialize for Fraction {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Fraction {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_back_as_it_is_written() {
        for text in ["300/65", "-1.5/7", "2"] {
            assert_eq!(text.parse::<Fraction>().unwrap().to_string(), text);
        }
        assert!(["1/0", "1/-2", "1/2/3", "/2", "9e9/0.1"].iter().all(|text| text.parse::<Fraction>().is_err()));
    }
}
