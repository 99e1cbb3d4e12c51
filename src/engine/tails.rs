//! The ends of a distribution of scores, and what lies suspiciously far out in them.

use super::Score;

/// How many different scores are kept at each end.
const DEPTH: usize = 8;

/// The few highest and lowest scores, in billionths, each with its students and the farthest first.
#[derive(Default)]
pub(crate) struct Tails {
    high: Vec<(i64, u64)>,
    /// Negated.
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
        let lowest = -self.low.first()?.0;
        // A gap must be wider than all other scores span, and more so in a small class, where gaps come by chance.
        let factor = match self.students {
            0..5 => return None,
            5..10 => 4,
            10..20 => 2,
            _ => 1,
        };
        let is_outlier = |&(far, next): &(i64, i64)| {
            let span = i128::from(next) - i128::from(lowest);
            span > 0 && i128::from(far) - i128::from(next) > factor * span && far / 3 >= next / 2
        };
        self.gaps(&self.high).filter(is_outlier).last().map(|(far, _)| Score::from_billionths(far))
    }

    /// The highest of the lowest scores, if they look like a code such as -1, or a fraction among percentages.
    pub(crate) fn low_outliers(&self) -> Option<Score> {
        let highest = self.high.first().filter(|_| self.students >= 5)?.0;
        let gaps = self.gaps(&self.low).map(|(far, next)| (-far, -next));
        let mut outliers = gaps.enumerate().filter(|&(depth, (far, next))| {
            let is_apart = 4 * (i128::from(next) - i128::from(far)) > i128::from(highest) - i128::from(next);
            let is_code =
                depth == 0 && far < 0 && next >= 0 && self.high.len() >= DEPTH.min(self.students as usize / 2);
            is_apart && (is_code || (0 < far && far < Score::UNIT && next / 20 > far))
        });
        outliers.next().map(|(_, (far, _))| Score::from_billionths(far))
    }

    /// Each score with the next, for as long as the scores up to it are those of few students.
    fn gaps(&self, tail: &[(i64, u64)]) -> impl Iterator<Item = (i64, i64)> {
        let (limit, mut students) = ((self.students / 5).max(1), 0);
        tail.windows(2).map_while(move |pair| {
            students += pair[0].1;
            (students <= limit).then_some((pair[0].0, pair[1].0))
        })
    }

    /// How many students scored 0, and the top of the lowest quarter of the scale, if zeros could be a heap apart.
    pub(crate) fn zeros(&self) -> Option<(u64, i64)> {
        let (&(lowest, zeros), &(highest, _)) = self.low.first().zip(self.high.first())?;
        // On a scale of few steps, such as grades from 0 to 5, no score lies near 0.
        let steps = [&self.low, &self.high]
            .into_iter()
            .flat_map(|tail| tail.windows(2))
            .map(|pair| pair[0].0.abs_diff(pair[1].0));
        (lowest == 0 && zeros >= 3 && highest.unsigned_abs() / steps.min()? >= 8).then_some((zeros, highest / 4))
    }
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
