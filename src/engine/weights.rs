//! Weighted totals, summed exactly and rounded once.

use super::key::ABSENT;
use super::{Fraction, Score};
use crate::error::{Code, Error, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct Weights {
    /// Their sizes add up to at most `u64::MAX`, so no sum overflows 128 bits.
    factors: Vec<i128>,
    divisor: i128,
}

impl Weights {
    pub(crate) fn new(weights: &[Fraction]) -> Result<Self> {
        let fits = |factors: &[i128]| {
            factors.iter().try_fold(0, |sum: u64, factor| sum.checked_add(factor.unsigned_abs().try_into().ok()?))
        };
        match Fraction::over_common_denominator(weights) {
            Some((factors, divisor)) if fits(&factors).is_some() => Ok(Self { factors, divisor }),
            _ => Err(Error::new(Code::BadRule, "--weights have too many digits between them to be summed exactly")
                .with_remedy("write them with smaller denominators")),
        }
    }

    /// Whether the total is one column as it stands.
    pub(crate) fn is_identity(&self) -> bool {
        self.factors == [1] && self.divisor == 1
    }

    /// The total of one row's `parts` in billionths, or `None` if it is out of range, and how many of them are absent.
    #[inline(always)]
    pub(crate) fn total(&self, parts: impl Iterator<Item = i64>) -> (Option<Score>, usize) {
        let (mut sum, mut absent) = (0, 0);
        for (value, factor) in parts.zip(&self.factors) {
            absent += usize::from(value == ABSENT);
            sum += i128::from(if value == ABSENT { 0 } else { value }) * factor;
        }
        (Score::from_quotient(sum, self.divisor), absent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn total(weights: &[&str], parts: &[&str]) -> Option<String> {
        let weights = Weights::new(&Vec::from_iter(weights.iter().map(|weight| weight.parse().unwrap()))).unwrap();
        let (total, _) = weights.total(parts.iter().map(|part| part.parse::<Score>().unwrap().billionths()));
        total.map(|total| total.to_string())
    }

    #[test]
    fn a_total_is_rounded_once() {
        assert_eq!(total(&["0.5", "0.5"], &["1e-9", "1e-9"]).unwrap(), "0.000000001");
        assert_eq!(total(&["0.5", "0.5"], &["-1e-9", "0"]).unwrap(), "-0.000000001");
        assert_eq!(total(&["7/5", "300/65"], &["300", "65"]).unwrap(), "720");
        assert_eq!(total(&["1/3", "1/3", "1/3"], &["1", "1", "0"]).unwrap(), "0.666666667");
        assert_eq!(total(&["9e9"; 3], &["9e9"; 3]), None);
    }
}
