//! Judging which rows are no student's, by the signs against each and the run of odd rows in which it stands.

use std::collections::BTreeSet;
use std::iter::zip;

use super::signs::{SET_ASIDE, STOP, Suspect, WARN};
use super::statistics::{Match, Statistic};
use super::survey::{Candidate, LAST_ROWS, Label, ScoreCell, Survey};
use crate::options::LineRange;

/// A longer run of odd rows with scores is a list of students of another kind, such as guests.
const MAX_FOOTER: usize = 12;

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

pub(super) fn is_certain(row: &Candidate, found: Option<Match>) -> bool {
    row.label == Label::Decisive || row.repeats_header || row.has_formula || matches!(found, Some(Match::Certain(_)))
}

/// Whether the row looks like the others, and has a score that is no statistic.
fn is_plain_student(row: &Candidate, found: Option<Match>) -> bool {
    !row.is_odd() && row.score().is_some() && found.is_none()
}

/// Candidates on consecutive rows.
pub(super) struct Run<'a> {
    pub survey: &'a Survey<'a>,
    rows: &'a [&'a Candidate],
    /// The statistic that each row holds.
    pub matches: Vec<Option<Match>>,
    /// Whether the rows hold different statistics, as a footer does.
    pub is_block: bool,
    pub statistics_of_odd_rows: BTreeSet<Statistic>,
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
        let statistics_of_odd_rows = if has_odd_rows { statistics } else { BTreeSet::new() };
        Self { survey, rows, matches, is_block, statistics_of_odd_rows, leading_odd_rows, last_student }
    }

    pub(super) fn is_first(&self) -> bool {
        self.rows[0].index == 0
    }

    pub(super) fn is_last(&self) -> bool {
        self.rows[self.rows.len() - 1].index + 1 == self.survey.rows
    }

    /// Whether a blank row parts the row at `position` from the students.
    pub(super) fn is_beyond_gap(&self, position: usize) -> bool {
        let (gaps, index) = (&self.survey.gaps, self.rows[position].index);
        if self.is_above_students(position) {
            let end = (self.leading_odd_rows - position).max(1) as u64;
            gaps.range(index + 1..=index + end).next().is_some()
        } else {
            gaps.range(self.rows[0].index..=index).next().is_some()
        }
    }

    pub(super) fn is_above_students(&self, position: usize) -> bool {
        self.is_first() && position <= self.leading_odd_rows
    }

    /// Whether the row at `position` looks like the others, and has students both above it and below.
    pub(super) fn is_between_students(&self, position: usize) -> bool {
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
pub(super) fn is_rare(survey: &Survey<'_>, row: &Candidate) -> bool {
    let (scores, Some(score)) = (&survey.scores, row.score()) else { return false };
    let holders = scores.partition_point(|&other| other <= score) - scores.partition_point(|&other| other < score);
    holders.saturating_sub(usize::from(!row.is_odd())) <= (scores.len() / 10).max(1)
}
