//! The spread of scores, by class, in bins of a round width.

use super::{KeyCounts, Score, Thresholds};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Histogram {
    start: i128,
    width: i128,
    /// The scores all lie a whole number of these apart.
    grid: i128,
    /// For each bin, lowest first, the students of each class.
    pub bins: Vec<Vec<u64>>,
}

impl Histogram {
    /// `None` if the groups hold no students.
    pub(crate) fn new(groups: &[(&KeyCounts, &Thresholds)], classes: usize, most_bins: usize) -> Option<Self> {
        let (mut lowest, mut highest, mut grid) = (i64::MAX, i64::MIN, 0);
        for (counts, _) in groups {
            counts.each(
                #[inline(always)]
                |key, _| {
                    (lowest, highest) = (lowest.min(key[0]), highest.max(key[0]));
                    grid = common_divisor(key[0].unsigned_abs(), grid);
                },
            );
        }
        if lowest > highest {
            return None;
        }
        let (lowest, highest) = (i128::from(lowest), i128::from(highest));
        let grid = i128::from(if grid == 0 { Score::UNIT as u64 } else { grid });
        let round_widths = (0..20).flat_map(|power| [1, 2, 5].map(|digit| grid * digit * 10_i128.pow(power)));
        let bins_of = |width: i128| (highest.div_euclid(width) - lowest.div_euclid(width) + 1) as usize;
        let width = { round_widths }.find(|&width| bins_of(width) <= most_bins)?;
        let start = lowest.div_euclid(width) * width;

        let mut bins = vec![vec![0; classes]; bins_of(width)];
        for (counts, thresholds) in groups {
            counts.each(
                #[inline(always)]
                |key, count| bins[((i128::from(key[0]) - start) / width) as usize][thresholds.class_of(key)] += count,
            );
        }
        Some(Self { start, width, grid, bins })
    }

    /// The lowest and the highest score that a bin could hold.
    pub(crate) fn range(&self, bin: usize) -> (Score, Score) {
        let low = self.start + bin as i128 * self.width;
        (score(low), score(low + self.width - self.grid))
    }

    pub(crate) fn step(&self) -> Score {
        score(self.width)
    }

    /// Whether a bin starts at a multiple of `steps` steps.
    pub(crate) fn is_round(&self, bin: usize, steps: usize) -> bool {
        (self.start / self.width + bin as i128) % steps as i128 == 0
    }

    /// Where a line at `score` crosses the chart, in bins from its left edge.
    pub(crate) fn position(&self, score: Score) -> f64 {
        let steps = (i128::from(score.billionths()) - self.start + self.grid - 1).div_euclid(self.grid);
        ((steps * self.grid) as f64 / self.width as f64).clamp(0.0, self.bins.len() as f64)
    }
}

/// A round edge may lie outside the range of scores.
fn score(billionths: i128) -> Score {
    Score::from_billionths(billionths.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

fn common_divisor(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::placement::{Division, Rule};

    fn histogram(scores: &[i32], most_bins: usize) -> Histogram {
        let mut counts = KeyCounts::new(1);
        scores.iter().for_each(|&score| counts.add(&[Score::from(score).billionths()], 1));
        let thresholds = Division::draw(&counts, &Rule::default()).unwrap().thresholds(1);
        Histogram::new(&[(&counts, &thresholds)], 2, most_bins).unwrap()
    }

    #[test]
    fn few_scores_get_a_bin_each() {
        let histogram = histogram(&[2, 4, 4, 8], 10);
        assert_eq!(histogram.bins, [[0, 1], [0, 2], [0, 0], [1, 0]]);
        assert_eq!((histogram.range(1), histogram.position(8.into())), ((4.into(), 4.into()), 3.0));
    }

    #[test]
    fn many_scores_get_round_bins() {
        let histogram = histogram(&[-3, 13, 41, 75, 89], 12);
        assert_eq!((histogram.bins.len(), histogram.range(0)), (10, ((-10).into(), (-1).into())));
    }
}
