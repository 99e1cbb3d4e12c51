//! The signs that a row is no student's, and their points. `docs/input.md` has the same table in words.

use super::statistics::{Match, Statistic};
use super::students::{Run, is_certain, is_rare};
use super::survey::{Candidate, Label, ScoreCell};
use crate::engine::Score;
use crate::text::joined;

pub(super) const SET_ASIDE: i32 = 4;
pub(super) const STOP: i32 = 3;
pub(super) const WARN: i32 = 2;

type Points = fn(&Suspect<'_>) -> i32;

/// Each sign in the words of a message, with its points. No weak sign reaches a verdict alone.
const SIGNS: [(&str, Points); 11] = [
    ("it has no ID or name like the students'", |it| it.odd_identity() * i32::from(it.row.identity.oddness == 3)),
    ("its ID or name is not like the students'", |it| it.odd_identity() * i32::from(it.row.identity.oddness < 3)),
    ("its formula reaches over other rows", |it| SET_ASIDE * i32::from(it.row.has_formula)),
    ("it has a summary's label", |it| it.label()),
    ("it has no score", |it| it.no_score()),
    ("it holds {statistic}", |it| it.statistic()),
    ("it stands apart", |it| it.apart()),
    ("most of its cells are blank", |it| it.mostly_blank()),
    ("its score is above all others", |it| it.above_all()),
    ("its score looks like the full marks", |it| it.full_marks()),
    ("its name is one word, and it breaks the order of the scores", |it| it.breaks_order()),
];

/// A row that is being judged, with what is known of its surroundings.
pub(super) struct Suspect<'a> {
    pub run: &'a Run<'a>,
    pub position: usize,
    pub row: &'a Candidate,
    pub is_run_apart: bool,
    /// The highest oddness of any row among the students.
    pub usual_oddness: u8,
    /// Whether a row above this one in its run is no student.
    pub follows_other: bool,
}

impl Suspect<'_> {
    /// The sum of the points, and the first two signs that give any.
    pub(super) fn weigh(&self) -> (i32, String) {
        let (row, found) = (self.row, self.run.matches[self.position]);
        let signs = SIGNS.map(|(words, points)| (words, points(self)));
        let points: i32 = signs.iter().map(|sign| sign.1).sum();
        let why = joined(signs.iter().filter(|sign| sign.1 > 0).map(|sign| sign.0).take(2), ", and ");
        // Weak signs may meet in a student by chance, if nothing in the row's shape or position sets it apart.
        let is_like_others = row.score().is_some() && !row.is_odd() && self.apart() == 0 && !is_certain(row, found);
        let statistic = found.map_or("", |found| found.statistic().describe());
        (if is_like_others { points.min(WARN) } else { points }, why.replace("{statistic}", statistic))
    }

    fn odd_identity(&self) -> i32 {
        i32::from(self.row.identity.oddness) - i32::from(!self.is_run_apart)
    }

    fn label(&self) -> i32 {
        i32::from(self.row.label >= Label::Among) + i32::from(self.row.label >= Label::Whole)
    }

    fn mostly_blank(&self) -> i32 {
        i32::from(self.row.is_sparse && self.row.identity.oddness < 3)
    }

    fn no_score(&self) -> i32 {
        let Candidate { score_cell, is_short, identity, .. } = *self.row;
        let points = i32::from(score_cell != ScoreCell::Absent) + i32::from(is_short && identity.oddness > 1);
        if self.row.score().is_none() { points } else { 0 }
    }

    fn statistic(&self) -> i32 {
        let Self { run, position, row, .. } = *self;
        let Some(found) = run.matches[position] else { return 0 };
        let oddness = row.identity.oddness;
        let is_in_block = run.is_block && (row.is_odd() || self.may_start_footer(found.statistic()));
        // A statistic that many students share says little of a row that has a name.
        let is_telling =
            is_in_block || oddness == 3 || (found.statistic() != Statistic::Median && is_rare(run.survey, row));
        let is_finer = row.score().is_some_and(|score| row.above.are_coarser_than(score));
        match found {
            Match::Certain(_) => SET_ASIDE,
            Match::Possible(Statistic::Sum) if oddness > 0 || run.is_beyond_gap(position) => 2,
            Match::Possible(_) if run.is_between_students(position) => 0,
            Match::Possible(Statistic::Mean) if is_finer => WARN,
            Match::Possible(_) if oddness == 0 && run.survey.all.scored < 10 && !run.is_beyond_gap(position) => 0,
            Match::Possible(_) if self.is_run_apart && is_telling => 1 + i32::from(is_in_block),
            Match::Possible(_) => 0,
        }
    }

    /// Whether a row that looks like the others may belong to the footer beside it, which holds each `statistic` once.
    fn may_start_footer(&self, statistic: Statistic) -> bool {
        let Self { run, row, .. } = *self;
        run.statistics_of_odd_rows.is_empty()
            || !(row.identity.has_running_number || run.statistics_of_odd_rows.contains(&statistic))
                && is_rare(run.survey, row)
    }

    fn apart(&self) -> i32 {
        let (oddness, is_scored) = (self.row.identity.oddness, self.row.score().is_some());
        let gap = i32::from(self.run.is_beyond_gap(self.position));
        let neighbour = match self.follows_other {
            false => 0,
            // The first student follows the full marks, too. But a row without an ID between the two is seldom one.
            true if self.is_at_top() || (self.run.is_first() && !self.run.is_last()) => {
                2 * i32::from(oddness >= 2 && oddness > self.usual_oddness)
            }
            true => 1 + i32::from(oddness == 0 && is_scored),
        };
        // A late entry is often added at the very end, so standing there counts once unless the row holds a statistic.
        if is_scored && self.statistic() == 0 { gap.max(neighbour) } else { gap + neighbour }
    }

    fn above_all(&self) -> i32 {
        let (Self { run, row, .. }, Some(score)) = (self, self.unexplained_score()) else { return 0 };
        let is_beyond_gap = run.is_beyond_gap(self.position);
        let others = if row.index == 0 { &run.survey.after_first } else { &run.survey.all };
        let highest = if row.is_odd() || row.index == 0 { others.highest } else { row.above.highest };
        let may_be_full_marks = (self.is_at_top() || is_beyond_gap) && is_round(score);
        let is_above = score.billionths() / 2 > highest || (may_be_full_marks && score.billionths() > highest);
        i32::from(others.scored > 1 && is_above && (row.identity.oddness > 0 || is_beyond_gap))
    }

    /// Among the students, this sign brings an odd row to a warning, and never further.
    fn full_marks(&self) -> i32 {
        let (Self { run, row, .. }, Some(score)) = (self, self.row.score()) else { return 0 };
        let highest = run.survey.all.highest;
        let is_top = score.billionths() > highest
            || (score.billionths() == highest && row.identity.oddness > 1 && is_rare(run.survey, row));
        let is_likely = !self.is_run_apart && row.identity.oddness > 0 && is_top && is_round(score);
        let other_points = self.odd_identity() + self.label() + self.statistic() + self.apart() + self.mostly_blank();
        if is_likely { (WARN - other_points).max(0) } else { 0 }
    }

    fn breaks_order(&self) -> i32 {
        let Candidate { identity, above, .. } = self.row;
        let is_broken = self.unexplained_score().is_some_and(|score| above.is_order_broken_by(score));
        if is_broken && identity.oddness == 0 && identity.has_short_name { (WARN - self.apart()).max(0) } else { 0 }
    }

    /// The score of a row that stands apart, if it counts as no statistic.
    fn unexplained_score(&self) -> Option<Score> {
        self.row.score().filter(|_| self.is_run_apart && self.statistic() == 0)
    }

    fn is_at_top(&self) -> bool {
        self.run.is_above_students(self.position) || (self.run.is_first() && self.row.above.scored == 0)
    }
}

fn is_round(score: Score) -> bool {
    score.to_whole().is_some_and(|whole| whole % 5 == 0)
}
