//! The ends of a distribution of scores, and what lies suspiciously far out in them.

use super::Score;

/// How many different scores are kept at each end.
const DEPTH: usize = 8;

/// The few highest and lowest scores, in billionths, each with its students and the farthest first.
#[derive(Default)]
pub(crate) struct Tails {
    high: Vec<(i64, u64)>,
    /// The lowest scores, negated.
    low: Vec<(i64, u64)>,
    students: u64,
}

impl Tails {
    #[inline(always)]
    pub(crate) fn add(&mut self, score: i64, count: u64) {
        self.students += count;
        for (tail, value) in [(&mut self.high, score), (&mut self.low, -score)] {
            if tail.get(DEPTH - 1).is_none_or(|&(last, _)| value >= last) {
                offer(tail, value, count);
            }
        }
    }

    /// The lowest of the scores that lie far above all others.
    pub(crate) fn high_outliers(&self) -> Option<Score> {
        let &(lowest, at_lowest) = self.low.first()?;
        let lowest = -lowest;
        // Zeros may be absences. However many they are, they don't make the real marks few.
        let students = if lowest == 0 { self.students - at_lowest + 1 } else { self.students };
        // A gap must be wider than all other scores span, and more so in a small class, where gaps come by chance.
        let factor = match students {
            0..5 => return None,
            5..10 => 4,
            10..20 => 2,
            _ => 1,
        };
        let is_outlier = |&(far, next): &(i64, i64)| {
            let span = i128::from(next) - i128::from(lowest);
            span > 0 && i128::from(far) - i128::from(next) > factor * span && far / 3 >= next / 2
        };
        gaps(&self.high, students).filter(is_outlier).last().map(|(far, _)| Score::from_billionths(far))
    }

    /// The highest of the lowest scores, if they look like a code such as -1, or a fraction among percentages.
    pub(crate) fn low_outliers(&self) -> Option<Score> {
        let highest = self.high.first().filter(|_| self.students >= 5)?.0;
        let gaps = gaps(&self.low, self.students).map(|(far, next)| (-far, -next));
        let mut outliers = gaps.enumerate().filter(|&(depth, (far, next))| {
            let is_apart = 4 * (i128::from(next) - i128::from(far)) > i128::from(highest) - i128::from(next);
            let is_code =
                depth == 0 && far < 0 && next >= 0 && self.high.len() >= DEPTH.min(self.students as usize / 2);
            is_apart && (is_code || (0 < far && far < Score::UNIT && next / 20 > far))
        });
        outliers.next().map(|(_, (far, _))| Score::from_billionths(far))
    }

    /// How many students scored 0, and whether they are too many for the scores just above. `each_score` visits all.
    pub(crate) fn zeros(&self, each_score: impl FnOnce(&mut dyn FnMut(i64, u64))) -> (u64, bool) {
        let (Some(&(lowest, _)), Some(&(highest, _))) = (self.low.first(), self.high.first()) else {
            return (0, false);
        };
        let lowest = -lowest;
        if lowest > 0 {
            return (0, false);
        }
        let steps = [&self.low, &self.high].into_iter().flat_map(|tail| tail.windows(2));
        let step = steps.map(|pair| pair[0].0.saturating_sub(pair[1].0)).min().unwrap_or(i64::MAX);
        let (mut zeros, mut just_above, mut in_lowest_quarter) = (0, 0, 0);
        each_score(&mut |score, count| {
            zeros += count * u64::from(score == 0);
            just_above += count * u64::from(0 < score && score <= step.max(highest / 20));
            in_lowest_quarter += count * u64::from(score != 0 && score <= highest / 4);
        });
        let is_apart = lowest == 0 && zeros >= 3 && zeros > 2 * in_lowest_quarter;
        // On a hard paper the marks crowd at the bottom, and 0 holds all who would have scored less.
        let is_hard = 3 * in_lowest_quarter >= self.students - zeros;
        let is_beyond_chance = zeros as f64 - just_above as f64 >= 3.0 * ((zeros + just_above) as f64).sqrt();
        let towers = !is_hard && zeros > 0 && 2 * zeros >= 5 * just_above && is_beyond_chance;
        // On a scale of few steps, such as grades from 0 to 5, no score lies near 0.
        (zeros, highest / step >= 8 && (is_apart || towers))
    }
}

/// Each score with the next, for as long as the scores up to it are those of few of the `students`.
fn gaps(tail: &[(i64, u64)], students: u64) -> impl Iterator<Item = (i64, i64)> {
    let mut so_far = 0;
    tail.windows(2).map_while(move |pair| {
        so_far += pair[0].1;
        (so_far <= (students / 5).max(1)).then_some((pair[0].0, pair[1].0))
    })
}

#[inline(never)]
fn offer(tail: &mut Vec<(i64, u64)>, value: i64, count: u64) {
    match tail.binary_search_by(|&(held, _)| value.cmp(&held)) {
        Ok(index) => tail[index].1 += count,
        Err(index) => tail.insert(index, (value, count)),
    }
    tail.truncate(DEPTH);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outliers(more: &[&str]) -> (Option<String>, Option<String>) {
        let mut tails = Tails::default();
        let usual = ["63", "91", "49", "84", "70", "42", "77", "56", "88", "35", "66", "59"];
        usual.iter().chain(more).for_each(|score| tails.add(score.parse::<Score>().unwrap().billionths(), 1));
        (tails.high_outliers().map(|score| score.to_string()), tails.low_outliers().map(|score| score.to_string()))
    }

    #[test]
    fn typos_and_codes_are_outliers_and_weak_students_are_not() {
        assert_eq!(outliers(&["100", "2"]), (None, None));
        assert_eq!(outliers(&["850", "790"]), (Some("790".into()), None));
        assert_eq!(outliers(&["-1", "-1"]), (None, Some("-1".into())));
        assert_eq!(outliers(&["0.85"]), (None, Some("0.85".into())));
    }
}
