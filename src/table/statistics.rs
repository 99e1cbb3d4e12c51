//! Telling whether a number is a statistic of the scores around it.

use crate::engine::Score;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Statistic {
    Sum,
    Mean,
    Deviation,
    Highest,
    Lowest,
    Count,
    Median,
}

impl Statistic {
    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::Sum => "the sum of the scores",
            Self::Mean => "the mean score",
            Self::Deviation => "the standard deviation",
            Self::Highest => "the highest score",
            Self::Lowest => "the lowest score",
            Self::Count => "the number of students",
            Self::Median => "the median score",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    /// No student would have this score by chance.
    Certain(Statistic),
    Possible(Statistic),
}

impl Match {
    pub(super) fn statistic(self) -> Statistic {
        let (Self::Certain(statistic) | Self::Possible(statistic)) = self;
        statistic
    }
}

/// Running sums over some students' scores, in billionths.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sums {
    /// How many students there are, with or without a score.
    students: u64,
    pub scored: u64,
    sum: i128,
    squares: f64,
    lowest: i64,
    pub highest: i64,
    /// The largest power of ten, up to a whole mark, that divides every score.
    step: i64,
    /// Whether each score was at most the one before.
    is_falling: bool,
}

impl Default for Sums {
    fn default() -> Self {
        Self {
            students: 0,
            scored: 0,
            sum: 0,
            squares: 0.0,
            lowest: i64::MAX,
            highest: i64::MIN,
            step: Score::UNIT,
            is_falling: true,
        }
    }
}

impl Sums {
    pub(super) fn add(&mut self, score: Option<Score>) {
        self.students += 1;
        let Some(score) = score.map(Score::billionths) else { return };
        self.scored += 1;
        self.sum += i128::from(score);
        self.squares += (score as f64).powi(2);
        self.is_falling &= score <= self.lowest;
        self.lowest = self.lowest.min(score);
        self.highest = self.highest.max(score);
        self.step = step_of(score, self.step);
    }

    /// Whether these scores are in order of merit, and `next` is not.
    pub(super) fn is_order_broken_by(&self, next: Score) -> bool {
        self.is_falling && self.scored >= 8 && self.lowest < self.highest && next.billionths() > self.lowest
    }

    /// Whether `value` has more decimal places than any of these scores, and they are enough for that to be odd.
    pub(super) fn are_coarser_than(&self, value: Score) -> bool {
        self.scored >= 5 && value.billionths() % self.step != 0
    }

    /// The likeliest statistic of these scores that `value` is, as far as it has decimal places.
    pub(super) fn explain(&self, value: Score) -> Option<Match> {
        if self.scored < 2 {
            return None;
        }
        let (value, count) = (value.billionths(), self.scored as f64);
        let step = step_of(value, Score::UNIT);
        // Each score that went into a sum may have been rounded for display.
        let slack =
            if self.step < Score::UNIT { (f64::from(self.scored as u32).sqrt() * self.step as f64) as i128 } else { 0 };
        if value > self.highest && (i128::from(value) - self.sum).abs() <= slack {
            let is_far = self.scored >= 8 && value / 4 >= self.highest;
            return Some(if is_far { Match::Certain(Statistic::Sum) } else { Match::Possible(Statistic::Sum) });
        }
        let mean = self.sum as f64 / count;
        let spread = (self.squares - count * mean * mean).max(0.0);
        let averages = [
            (Statistic::Mean, mean),
            (Statistic::Mean, self.sum as f64 / self.students as f64),
            (Statistic::Deviation, (spread / (count - 1.0)).sqrt()),
            (Statistic::Deviation, (spread / count).sqrt()),
        ];
        let tolerance = (0.5 * step as f64).max(1000.0);
        let average = averages.into_iter().find(|(_, exact)| (exact - value as f64).abs() <= tolerance);
        let is_precise =
            self.lowest < self.highest && (step <= 1000 || (step < self.step && step <= Score::UNIT / 100));
        let is_count = [self.scored, self.students]
            .iter()
            .any(|&count| Score::from_whole(count as i64) == Some(Score::from_billionths(value)));
        Some(match average {
            Some((statistic, _)) if is_precise => Match::Certain(statistic),
            _ if value == self.highest => Match::Possible(Statistic::Highest),
            _ if value == self.lowest => Match::Possible(Statistic::Lowest),
            Some((statistic, _)) if statistic == Statistic::Mean || step < Score::UNIT => Match::Possible(statistic),
            _ if is_count => Match::Possible(Statistic::Count),
            _ => return None,
        })
    }
}

/// The largest power of ten, up to `step`, that divides `value`.
fn step_of(value: i64, mut step: i64) -> i64 {
    while value % step != 0 {
        step /= 10;
    }
    step
}

#[cfg(test)]
mod tests {
    use super::{Match::*, Statistic::*, *};

    #[test]
    fn only_what_no_student_could_score_is_certain() {
        let mut sums = Sums::default();
        [63, 91, 49, 84, 70, 42, 77, 56, 88].into_iter().for_each(|score| sums.add(Some(score.into())));
        let found = ["620", "68.89", "68.9", "69", "17.57", "91", "42", "9", "70"]
            .map(|text| sums.explain(text.parse().unwrap()));
        let expected = [
            Certain(Sum),
            Certain(Mean),
            Possible(Mean),
            Possible(Mean),
            Certain(Deviation),
            Possible(Highest),
            Possible(Lowest),
            Possible(Count),
        ];
        assert_eq!((&found[..8], found[8]), (&expected.map(Some)[..], None));
    }
}
