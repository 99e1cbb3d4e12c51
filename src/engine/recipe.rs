//! How a student's marks become one score: scaled, chosen, weighted, summed exactly and rounded once.

use std::cmp::Reverse;

use super::key::{ABSENT, Order};
use super::{Fraction, Reason, Rounding, Score};
use crate::error::{Error, Result};

/// One column of a score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RecipePart {
    pub weight: Fraction,
    /// The full marks, if the part counts as a percentage of them.
    pub maximum: Option<Score>,
    /// Whether it always counts among the best.
    pub is_core: bool,
}

/// The steps that apply to all parts together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Steps {
    /// How many parts count, if not all do.
    pub best: Option<usize>,
    /// Which end of a part is the better.
    pub order: Order,
    pub is_mean: bool,
    /// Whether fewer parts than are wanted still give a score.
    pub is_partial: bool,
    pub rounding: Option<Rounding>,
}

/// A part's numbers, as numerators over denominators that all parts share.
#[derive(Clone, Copy, Debug)]
struct Factors {
    scale: i128,
    weight: i128,
    /// `scale` times `weight`. The sizes of all parts' products add up to at most `u64::MAX`, so no sum overflows.
    product: i128,
    is_core: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    parts: Vec<Factors>,
    scale_divisor: i128,
    weight_divisor: i128,
    steps: Steps,
}

/// Why marks give no score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoScore {
    Unplaced(Reason),
    OutOfRange,
}

/// The marks that compete for the best few, each with its part, better ones greater.
pub(crate) type Candidates = Vec<(i128, Reverse<usize>)>;

impl Recipe {
    pub(crate) fn new(parts: &[RecipePart], steps: Steps) -> Result<Self> {
        Self::exact(parts, steps).ok_or_else(|| {
            Error::bad_rule("the weights and maxima have too many digits between them to be summed exactly")
                .with_remedy("write them with smaller denominators")
        })
    }

    /// The sum of so many parts, of those that are present.
    pub(crate) fn sum(parts: usize) -> Self {
        let factors = Factors { scale: 1, weight: 1, product: 1, is_core: false };
        let steps = Steps { is_partial: true, ..Steps::default() };
        Self { parts: vec![factors; parts], scale_divisor: 1, weight_divisor: 1, steps }
    }

    /// `None` if a step could overflow.
    fn exact(parts: &[RecipePart], steps: Steps) -> Option<Self> {
        let scale = |part: &RecipePart| part.maximum.map_or(1.into(), |maximum| Fraction::new(100.into(), maximum));
        let (scales, scale_divisor) = Fraction::over_common_denominator(&Vec::from_iter(parts.iter().map(scale)))?;
        let weights = Vec::from_iter(parts.iter().map(|part| part.weight));
        let (weights, weight_divisor) = Fraction::over_common_denominator(&weights)?;
        let size = |values: &[i128]| {
            values.iter().try_fold(0_u64, |sum, value| sum.checked_add(value.unsigned_abs().try_into().ok()?))
        };
        let products = scales.iter().zip(&weights).map(|(scale, weight)| scale.checked_mul(*weight));
        let products: Vec<_> = products.collect::<Option<_>>()?;
        size(&products).and(size(&scales))?;
        let largest_divisor = weight_divisor.max(size(&weights)?.into()).checked_mul(scale_divisor)?;
        largest_divisor.checked_mul(steps.rounding.map_or(1, Rounding::unit) * 2)?;

        let factors = |(index, part): (usize, &RecipePart)| Factors {
            scale: scales[index],
            weight: weights[index],
            product: products[index],
            is_core: part.is_core,
        };
        Some(Self { parts: parts.iter().enumerate().map(factors).collect(), scale_divisor, weight_divisor, steps })
    }

    /// Whether the score is one column as it stands.
    pub(crate) fn is_identity(&self) -> bool {
        matches!(self.parts[..], [Factors { product: 1, .. }])
            && self.scale_divisor * self.weight_divisor == 1
            && self.steps.rounding.is_none()
    }

    /// Whether a student needn't have a mark in every part.
    pub(crate) fn allows_gaps(&self) -> bool {
        self.steps.is_partial || self.drops_parts()
    }

    /// Whether all parts are just weighted and added up.
    pub(crate) fn is_weighted_sum(&self) -> bool {
        let is_scaled = self.parts.iter().any(|part| part.scale != self.scale_divisor);
        !is_scaled && !self.steps.is_mean && !self.drops_parts()
    }

    /// Roughly what one mark in each part adds to the score, or takes from it, if all parts count.
    pub(crate) fn worth_of_one_mark(&self) -> impl Iterator<Item = f64> {
        let weights = self.parts.iter().map(|part| part.weight).sum();
        let divisor = self.scale_divisor * if self.steps.is_mean { weights } else { self.weight_divisor };
        self.parts.iter().map(move |part| (part.product as f64 / divisor as f64).abs())
    }

    /// Whether a missed paper adds nothing to a total, and so counts as 0.
    pub(crate) fn counts_absence_as_zero(&self) -> bool {
        self.steps.is_partial && !self.steps.is_mean
    }

    /// Whether only the best few parts count.
    pub(crate) fn drops_parts(&self) -> bool {
        self.steps.best.is_some_and(|best| best < self.parts.len())
    }

    /// Makes [`ABSENT`] those of one student's `marks` that are not among the best. Returns whether there were any marks.
    #[inline(always)]
    pub(crate) fn drop_worst(&self, marks: &mut [i64], candidates: &mut Candidates) -> bool {
        let (mut free_places, mut has_marks) = (self.steps.best.unwrap_or(self.parts.len()), false);
        candidates.clear();
        for (index, (&mark, part)) in marks.iter().zip(&self.parts).enumerate() {
            has_marks |= mark != ABSENT;
            if part.is_core {
                free_places -= 1;
            } else if mark != ABSENT {
                candidates.push((i128::from(self.steps.order.flip(mark)) * part.scale, Reverse(index)));
            }
        }
        let surplus = candidates.len().saturating_sub(free_places);
        if candidates.len() <= 8 {
            // Counting who is worse takes no branch, where sorting so few would mispredict most of them.
            for candidate in &*candidates {
                let is_worse =
                    |other: &&(i128, _)| (other.0 < candidate.0) | ((other.0 == candidate.0) & (other.1 < candidate.1));
                let (is_dropped, mark) =
                    (candidates.iter().filter(is_worse).count() < surplus, &mut marks[candidate.1.0]);
                *mark = std::hint::select_unpredictable(is_dropped, ABSENT, *mark);
            }
        } else if surplus > 0 {
            candidates.select_nth_unstable(surplus - 1);
            candidates[..surplus].iter().for_each(|&(_, Reverse(index))| marks[index] = ABSENT);
        }
        has_marks
    }

    /// The score of the `marks` that count, in billionths, and whether it lacks a part.
    #[inline(always)]
    pub(crate) fn score(&self, marks: impl Iterator<Item = i64>) -> Result<(Score, bool), NoScore> {
        let (mut sum, mut weights, mut counted) = (0, 0, 0);
        for (mark, part) in marks.zip(&self.parts) {
            let is_present = mark != ABSENT;
            counted += usize::from(is_present);
            sum += i128::from(if is_present { mark } else { 0 }) * part.product;
            weights += if is_present { part.weight } else { 0 };
        }
        let lacks_part = counted < self.steps.best.unwrap_or(self.parts.len());
        let divisor = self.scale_divisor * if self.steps.is_mean { weights } else { self.weight_divisor };
        if counted == 0 {
            return Err(NoScore::Unplaced(Reason::Absent));
        }
        if (lacks_part && !self.steps.is_partial) || divisor == 0 {
            return Err(NoScore::Unplaced(Reason::Incomplete));
        }
        let score = match self.steps.rounding {
            None => Score::from_quotient(sum, divisor),
            Some(rounding) => rounding.apply(sum, divisor),
        };
        score.map(|score| (score, lacks_part)).ok_or(NoScore::OutOfRange)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(weight: &str) -> RecipePart {
        RecipePart { weight: weight.parse().unwrap(), maximum: None, is_core: false }
    }

    #[test]
    fn a_total_is_rounded_once() {
        let total = |weights: &[&str], marks: &[&str]| {
            let recipe = Recipe::new(&Vec::from_iter(weights.iter().copied().map(part)), Steps::default()).unwrap();
            recipe.score(marks.iter().map(|mark| mark.parse::<Score>().unwrap().billionths())).unwrap().0.to_string()
        };
        assert_eq!(total(&["0.5", "50%"], &["1e-9", "1e-9"]), "0.000000001");
        assert_eq!(total(&["0.5", "0.5"], &["-1e-9", "0"]), "-0.000000001");
        assert_eq!(total(&["7/5", "300/65"], &["300", "65"]), "720");
        assert_eq!(total(&["1/3", "1/3", "1/3"], &["1", "1", "0"]), "0.666666667");
    }

    #[test]
    fn what_could_overflow_is_refused() {
        let weights = ["1/999999937", "1/999999929", "1/999999893"].map(part);
        assert!(Recipe::new(&weights, Steps::default()).is_err());
        let huge = Recipe::new(&[part("9000000000"); 2], Steps::default()).unwrap();
        assert_eq!(huge.score([i64::MAX / 2; 2].into_iter()), Err(NoScore::OutOfRange));
    }

    #[test]
    fn of_equal_marks_the_earlier_count_however_many_there_are() {
        for parts in [4, 12] {
            let recipe = Recipe::new(&vec![part("1"); parts], Steps { best: Some(2), ..Steps::default() }).unwrap();
            let mut marks = vec![5; parts];
            marks[parts - 1] = 6;
            recipe.drop_worst(&mut marks, &mut Vec::new());
            assert_eq!(Vec::from_iter((0..parts).filter(|&index| marks[index] != ABSENT)), [0, parts - 1]);
        }
    }
}
