//! The spread of scores, by class, in bins of a round width.

use crate::engine::key::Order;
use crate::engine::{Placement, Score, common_divisor};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Histogram {
    start: i128,
    width: i128,
    /// The scores all lie a whole number of these apart.
    grid: i128,
    /// Whether a class takes the scores up to its line, and not those from it.
    pub lower_is_better: bool,
    /// For each bin, lowest first, the students of each class.
    pub bins: Vec<Vec<u64>>,
}

impl Histogram {
    /// The placed students of the `groups` with these numbers, together. `None` if there are none.
    pub(crate) fn new(placement: &Placement, groups: &[usize], classes: usize, max_bins: usize) -> Option<Self> {
        let (mut lowest, mut highest, mut grid) = (i64::MAX, i64::MIN, 0);
        let score = |key: &[i64]| placement.score_order.score(key).billionths();
        for &group in groups {
            placement.each_placed(
                group,
                #[inline(always)]
                |key, _, _| {
                    (lowest, highest) = (lowest.min(score(key)), highest.max(score(key)));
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
        let width = { round_widths }.find(|&width| bins_of(width) <= max_bins)?;
        let start = lowest.div_euclid(width) * width;

        let mut bins = vec![vec![0; classes]; bins_of(width)];
        for &group in groups {
            placement.each_placed(
                group,
                #[inline(always)]
                |key, class, count| {
                    bins[((i128::from(score(key)) - start) / width) as usize][usize::from(class)] += count
                },
            );
        }
        Some(Self { start, width, grid, lower_is_better: placement.score_order == Order::Ascending, bins })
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
        let steps = (i128::from(score.billionths()) - self.start + self.grid - i128::from(!self.lower_is_better))
            .div_euclid(self.grid);
        ((steps * self.grid) as f64 / self.width as f64).clamp(0.0, self.bins.len() as f64)
    }
}

/// A round edge may lie outside the range of scores.
fn score(billionths: i128) -> Score {
    Score::from_billionths(billionths.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Assigner, Counter, Division, Entrants, GroupCounts, RowKeys, Rule, Status};

    fn histogram(scores: &[i32], max_bins: usize) -> Histogram {
        let parts = scores.iter().map(|&score| Score::from(score).billionths()).collect();
        let mut counter = Counter::new(1);
        counter.add(&RowKeys { status: vec![Status::Scored; scores.len()], width: 1, parts, ..RowKeys::default() });
        let (counts, mut assigner) = (GroupCounts::new(1, vec![counter]), Assigner::new(1, 2, 1, None, 0));
        assigner.set(0, &Ok(Division::draw(Entrants::new(&counts.of(0)), &Rule::default()).unwrap()), 1, None);
        Histogram::new(
            &Placement {
                groups: vec![0],
                counts,
                applicants: None,
                census: None,
                assigner,
                score_order: Order::Descending,
                draws: Default::default(),
            },
            &[0],
            2,
            max_bins,
        )
        .unwrap()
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
