//! Weighing the signs that a row is no student's. `docs/input.md` has the same rules in words.

use std::collections::BTreeSet;
use std::iter::zip;

use super::statistics::{Match, Statistic};
use super::survey::{Candidate, LAST_ROWS, Label, ScoreCell, Survey};
use crate::engine::Score;
use crate::options::LineRange;
use crate::text::joined;

const SET_ASIDE: i32 = 4;
const STOP: i32 = 3;
const WARN: i32 = 2;
/// A longer run of odd rows with scores is a list of students of another kind, such as guests.
const MAX_FOOTER: usize = 12;

type Points = fn(&Suspect<'_>) -> i32;

/// Each sign in the words of a message, with its points. No weak sign reaches a verdict alone.
const SIGNS: [(&str, Points); 10] = [
    ("it has no ID or name like the students'", |it| it.odd_identity() * i32::from(it.row.identity.oddness == 3)),
    ("its ID or name is not like the students'", |it| it.odd_identity() * i32::from(it.row.identity.oddness < 3)),
    ("its formula reaches over other rows", |it| SET_ASIDE * i32::from(it.row.has_formula)),
    ("it has a summary's label", |it| it.row.label.min(Label::Whole) as i32),
    ("it has no score", |it| it.no_score()),
    ("it holds {statistic}", |it| it.statistic()),
    ("it stands apart", |it| it.apart()),
    ("most of its cells are blank", |it| i32::from(it.row.is_sparse && it.row.identity.oddness < 3)),
    ("its score is above all others", |it| it.above_all()),
    ("its name is one word, and it breaks the order of the scores", |it| it.breaks_order()),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    /// The row stays, though it is odd enough to be left out of a suggested `--rows`.
    Odd,
    Warn,
    Stop,
    SetAside,
    /// The parser sets the row aside by itself.
    LeftToParser,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    index: u64,
    pub line: u64,
    /// The text of the row's first cells.
    pub text: String,
    pub verdict: Verdict,
    pub why: String,
    /// The parser rejects the row, unless it is set aside.
    pub is_bad: bool,
    /// The row is the first and has text for a score, so it may be the second row of the header.
    pub may_be_header: bool,
    /// The row has an ID, but without a digit.
    pub has_odd_id: bool,
}

/// The rows of one table that are unlike a student's, in order.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub rows: Vec<Finding>,
    row_count: u64,
    lines: (u64, u64),
}

impl Findings {
    /// The lines of the rows that have no finding.
    pub(crate) fn student_lines(&self) -> Vec<LineRange> {
        let (mut ranges, mut next_index, mut first) = (Vec::new(), 0, self.lines.0);
        let ends = self.rows.iter().map(|row| (row.index, row.line)).chain([(self.row_count, self.lines.1 + 1)]);
        for (index, line) in ends {
            if index > next_index {
                ranges.push(LineRange { first, last: line - 1 });
            }
            (next_index, first) = (index + 1, line + 1);
        }
        ranges
    }

    pub(crate) fn all_lines(&self) -> LineRange {
        LineRange { first: self.lines.0, last: self.lines.1 }
    }
}

pub(crate) fn judge(mut survey: Survey<'_>) -> Findings {
    survey.scores.sort_unstable();
    // Some exports put a blank line after every row.
    if survey.gaps.len() > 2 && 4 * survey.gaps.len() as u64 > survey.rows {
        survey.gaps.clear();
    }
    let is_judged = |row: &&Candidate| row.is_odd() || row.index == 0 || row.index + LAST_ROWS as u64 >= survey.rows;
    let candidates: Vec<_> = survey.candidates.iter().filter(is_judged).collect();
    let runs: Vec<_> =
        candidates.chunk_by(|one, next| one.index + 1 == next.index).map(|rows| Run::new(&survey, rows)).collect();
    // Odd rows among the students show that a student may be that odd.
    let unexplained = runs.iter().filter(|run| !run.is_apart(0)).flat_map(|run| run.rows.iter().zip(&run.matches));
    let peers = unexplained.filter(|(row, found)| row.score().is_some() && !is_certain(row, **found));
    let usual_oddness = peers.map(|(row, _)| row.identity.oddness).max().unwrap_or(0);
    let rows = runs.iter().flat_map(|run| run.judge(usual_oddness)).collect();
    Findings { rows, row_count: survey.rows, lines: survey.lines }
}

fn is_certain(row: &Candidate, found: Option<Match>) -> bool {
    row.label == Label::Decisive || row.repeats_header || row.has_formula || matches!(found, Some(Match::Certain(_)))
}

/// Whether the row looks like the others, and has a score that is no statistic.
fn is_plain_student(row: &Candidate, found: Option<Match>) -> bool {
    !row.is_odd() && row.score().is_some() && found.is_none()
}

/// Candidates on consecutive rows.
struct Run<'a> {
    survey: &'a Survey<'a>,
    rows: &'a [&'a Candidate],
    /// The statistic that each row holds.
    matches: Vec<Option<Match>>,
    /// Whether the rows hold different statistics, as a footer does.
    is_block: bool,
    /// How many rows at the start of the run are odd.
    leading_odd_rows: usize,
    /// The position of the last row that [`is_plain_student`].
    last_student: Option<usize>,
}

impl<'a> Run<'a> {
    fn new(survey: &'a Survey<'a>, rows: &'a [&'a Candidate]) -> Self {
        let mut matches = Vec::new();
        let mut last_student = None;
        for position in 0..rows.len() {
            // Among the many sums that are tried, one often fits by chance. So for a row like the others, only a
            // certain match may reach back past a student.
            let found = match explain(survey, &rows[..=position]) {
                Some(Match::Possible(_)) if !rows[position].is_odd() => {
                    explain(survey, &rows[last_student.map_or(0, |last| last + 1)..=position])
                }
                found => found,
            };
            matches.push(found);
            if is_plain_student(rows[position], found) {
                last_student = Some(position);
            }
        }
        let has_odd_rows = rows.iter().any(|row| row.identity.oddness > 0);
        // Rows that look like the others form a footer only at the very end, and only with scores that few students have.
        let counted: Vec<_> = if has_odd_rows {
            let odd = rows.iter().zip(&matches).filter(|(row, _)| row.is_odd() && row.score().is_some());
            odd.map(|(_, found)| *found).collect()
        } else {
            zip(rows, &matches)
                .rev()
                .map_while(|(row, found)| found.filter(|_| is_rare(survey, row)).map(Some))
                .collect()
        };
        let statistics: BTreeSet<_> = counted.iter().flatten().map(|found| found.statistic()).collect();
        let is_block = statistics.len() > 1 && 2 * statistics.len() >= counted.len();
        let leading_odd_rows = rows.iter().take_while(|row| row.is_odd()).count();
        Self { survey, rows, matches, is_block, leading_odd_rows, last_student }
    }

    fn is_first(&self) -> bool {
        self.rows[0].index == 0
    }

    fn is_last(&self) -> bool {
        self.rows[self.rows.len() - 1].index + 1 == self.survey.rows
    }

    /// Whether a blank row parts the row at `position` from the students.
    fn is_beyond_gap(&self, position: usize) -> bool {
        let (gaps, index) = (&self.survey.gaps, self.rows[position].index);
        if self.is_above_students(position) {
            let end = (self.leading_odd_rows - position).max(1) as u64;
            gaps.range(index + 1..=index + end).next().is_some()
        } else {
            gaps.range(self.rows[0].index..=index).next().is_some()
        }
    }

    fn is_above_students(&self, position: usize) -> bool {
        self.is_first() && position <= self.leading_odd_rows
    }

    /// Whether the row at `position` looks like the others, and has students both above it and below.
    fn is_between_students(&self, position: usize) -> bool {
        !self.rows[position].is_odd()
            && !self.is_above_students(position)
            && !self.is_beyond_gap(position)
            && self.last_student > Some(position)
    }

    /// Whether the run stands apart from the students, and isn't just some odd ones among them.
    fn is_apart(&self, usual_oddness: u8) -> bool {
        let odd_with_scores = self.rows.iter().filter(|row| row.identity.oddness > 0 && row.score().is_some());
        let is_at_edge = (self.is_first() || self.is_last()) && odd_with_scores.count() <= MAX_FOOTER;
        let is_unusual = usual_oddness == 0 || self.rows.iter().any(|row| row.identity.oddness > usual_oddness);
        (is_at_edge && is_unusual)
            || self.is_beyond_gap(self.rows.len() - 1)
            || zip(self.rows, &self.matches).any(|(row, &found)| row.identity.has_label_only || is_certain(row, found))
    }

    fn judge(&self, usual_oddness: u8) -> Vec<Finding> {
        let mut findings = Vec::new();
        let is_run_apart = self.is_apart(usual_oddness);
        let mut follows_other = false;
        for (position, row) in self.rows.iter().enumerate() {
            let suspect = Suspect { run: self, position, row, is_run_apart, usual_oddness, follows_other };
            let (points, why) =
                if row.repeats_header { (SET_ASIDE, "it is the header again".into()) } else { suspect.weigh() };
            let is_scored = row.score().is_some();
            let verdict = match points {
                _ if row.label == Label::Decisive => Verdict::LeftToParser,
                SET_ASIDE.. => Verdict::SetAside,
                _ if row.is_filtered => continue,
                STOP if is_scored => Verdict::Stop,
                WARN if is_scored => Verdict::Warn,
                WARN | STOP if row.is_bad => Verdict::Odd,
                _ => continue,
            };
            follows_other |= verdict >= Verdict::SetAside;
            findings.push(Finding {
                index: row.index,
                line: row.line,
                text: row.text.clone(),
                verdict,
                why,
                is_bad: row.is_bad,
                may_be_header: row.index == 0 && row.score_cell == ScoreCell::Text,
                has_odd_id: row.has_odd_id,
            });
        }
        findings
    }
}

/// A row that is being judged, with what is known of its surroundings.
struct Suspect<'a> {
    run: &'a Run<'a>,
    position: usize,
    row: &'a Candidate,
    is_run_apart: bool,
    /// The highest oddness of any row among the students.
    usual_oddness: u8,
    /// Whether a row above this one in its run is no student.
    follows_other: bool,
}

impl Suspect<'_> {
    /// The sum of the points, and the first two signs that give any.
    fn weigh(&self) -> (i32, String) {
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

    fn no_score(&self) -> i32 {
        let Candidate { score_cell, is_short, identity, .. } = *self.row;
        let points = i32::from(score_cell != ScoreCell::Absent) + i32::from(is_short && identity.oddness > 1);
        if self.row.score().is_none() { points } else { 0 }
    }

    fn statistic(&self) -> i32 {
        let Self { run, position, row, .. } = *self;
        let Some(found) = run.matches[position] else { return 0 };
        let oddness = row.identity.oddness;
        // A statistic that many students share says little of a row that has a name.
        let is_telling =
            run.is_block || oddness == 3 || (found.statistic() != Statistic::Median && is_rare(run.survey, row));
        let is_finer = row.score().is_some_and(|score| row.above.are_coarser_than(score));
        match found {
            Match::Certain(_) => SET_ASIDE,
            Match::Possible(Statistic::Sum) if oddness > 0 || run.is_beyond_gap(position) => 2,
            Match::Possible(_) if run.is_between_students(position) => 0,
            Match::Possible(Statistic::Mean) if is_finer => WARN,
            Match::Possible(_) if oddness == 0 && run.survey.all.scored < 10 && !run.is_beyond_gap(position) => 0,
            Match::Possible(_) if self.is_run_apart && is_telling => 1 + i32::from(run.is_block),
            Match::Possible(_) => 0,
        }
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
        let is_round = (self.is_at_top() || is_beyond_gap) && score.to_whole().is_some_and(|whole| whole % 5 == 0);
        let is_above = score.billionths() / 2 > highest || (is_round && score.billionths() > highest);
        i32::from(others.scored > 1 && is_above && (row.identity.oddness > 0 || is_beyond_gap))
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

/// The statistic of the students that the last of the `rows` holds.
fn explain(survey: &Survey<'_>, rows: &[&Candidate]) -> Option<Match> {
    let row = rows.last()?;
    let score = row.score()?;
    // Rows above it that look like students may be a part of the footer, so the sums before each are tried too.
    let earlier = rows.iter().rev().take(LAST_ROWS).flat_map(|row| [&row.above, &row.section]);
    let whole = if row.is_odd() { Some(&survey.all) } else { (row.index == 0).then_some(&survey.after_first) };
    let is_median = || {
        let scores = &survey.scores;
        let middle = |index: usize| scores.get(index).map_or(0, |score| i128::from(score.billionths()));
        !scores.is_empty()
            && middle(scores.len() / 2) + middle((scores.len() - 1) / 2) == 2 * i128::from(score.billionths())
    };
    let found = earlier.chain(whole).filter_map(|sums| sums.explain(score)).min();
    found.or_else(|| (row.is_odd() && is_median()).then_some(Match::Possible(Statistic::Median)))
}

/// Whether at most one other student, or one in ten, has the row's score.
fn is_rare(survey: &Survey<'_>, row: &Candidate) -> bool {
    let (scores, Some(score)) = (&survey.scores, row.score()) else { return false };
    let holders = scores.partition_point(|&other| other <= score) - scores.partition_point(|&other| other < score);
    holders.saturating_sub(usize::from(!row.is_odd())) <= (scores.len() / 10).max(1)
}
