//! Weighing the signs that a row is no student's. `docs/input.md` has the same rules in words.
//!
//! Each sign is worth some points, and no weak one reaches a verdict alone.

use super::statistics::{Match, Statistic, Sums};
use super::survey::{Candidate, LAST_ROWS, Label, Mark, Survey};
use crate::engine::Score;
use crate::options::LineRange;
use crate::text::joined;

const SET_ASIDE: i32 = 4;
const STOP: i32 = 3;
const WARN: i32 = 2;
/// A longer run of odd rows with scores is a list of students of another kind, such as guests.
const MAX_FOOTER: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    /// It stays, though it is odd enough to be left out of a suggested `--rows`.
    Odd,
    Warn,
    Stop,
    SetAside,
    /// The parser sets it aside by itself.
    Settled,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    index: u64,
    pub line: u64,
    /// The row's first cells.
    pub text: String,
    pub verdict: Verdict,
    pub why: String,
    /// The parser rejects it, unless it is set aside.
    pub is_bad: bool,
    /// Its score is text, and it is the first row: it may be the header's second.
    pub may_be_header: bool,
    /// It has an ID, but without a digit.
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
    /// The lines of all other rows.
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

impl Candidate {
    fn score(&self) -> Option<Score> {
        if let Mark::Number(score) = self.mark { Some(score) } else { None }
    }

    fn is_settled(&self) -> bool {
        self.label == Label::Settled || self.repeats_header
    }
}

fn is_certain(row: &Candidate, found: Option<Match>) -> bool {
    row.is_settled() || row.has_formula || matches!(found, Some(Match::Certain(_)))
}

/// Whether it looks like the others, and has a score that is no statistic.
fn is_plain_student(row: &Candidate, found: Option<Match>) -> bool {
    !row.is_odd() && row.score().is_some() && found.is_none()
}

/// Candidates that follow one another.
struct Run<'a> {
    survey: &'a Survey<'a>,
    rows: &'a [&'a Candidate],
    /// The statistic that each row holds.
    matches: Vec<Option<Match>>,
    /// Whether the rows hold different statistics, as a footer does.
    is_block: bool,
}

impl<'a> Run<'a> {
    fn new(survey: &'a Survey<'a>, rows: &'a [&'a Candidate]) -> Self {
        let mut matches = Vec::new();
        for position in 0..rows.len() {
            let above = rows.iter().zip(&matches).rev();
            let footer_rows = above.take_while(|(row, found)| !is_plain_student(row, **found)).count();
            // Among the many sums that are tried, one often fits by chance. So for a row like the others, only a
            // certain match may reach back past a student.
            let found = match explain(survey, &rows[..=position]) {
                Some(Match::Possible(_)) if !rows[position].is_odd() => {
                    explain(survey, &rows[position - footer_rows..=position])
                }
                found => found,
            };
            matches.push(found);
        }
        let has_odd_rows = rows.iter().any(|row| row.identity.oddness > 0);
        // Rows that look like the others form a footer only at the very end, and only with scores that few students have.
        let counted: Vec<_> = if has_odd_rows {
            let odd = rows.iter().zip(&matches).filter(|(row, _)| row.is_odd() && row.score().is_some());
            odd.map(|(_, found)| *found).collect()
        } else {
            let from_end = rows.iter().zip(&matches).rev();
            from_end.map_while(|(row, found)| found.filter(|_| is_rare(survey, row)).map(Some)).collect()
        };
        let mut statistics: Vec<_> = counted.iter().flatten().map(|found| found.statistic()).collect();
        statistics.sort_unstable();
        statistics.dedup();
        Self { survey, rows, matches, is_block: statistics.len() > 1 && 2 * statistics.len() >= counted.len() }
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
            let end = self.rows[position..].iter().take_while(|row| row.is_odd()).count().max(1) as u64;
            gaps.range(index + 1..=index + end).next().is_some()
        } else {
            gaps.range(self.rows[0].index..=index).next().is_some()
        }
    }

    fn is_above_students(&self, position: usize) -> bool {
        self.is_first() && self.rows[..position].iter().all(|row| row.is_odd())
    }

    /// Whether the row at `position` looks like the others, and has students both above it and below.
    fn is_between_students(&self, position: usize) -> bool {
        let mut below = self.rows.iter().zip(&self.matches).skip(position + 1);
        !self.rows[position].is_odd()
            && !self.is_above_students(position)
            && !self.is_beyond_gap(position)
            && below.any(|(row, &found)| is_plain_student(row, found))
    }

    /// Whether the run stands apart from the students, and isn't just some odd ones among them.
    fn is_apart(&self, usual_oddness: u8) -> bool {
        let odd_with_scores = self.rows.iter().filter(|row| row.identity.oddness > 0 && row.score().is_some());
        let is_at_edge = (self.is_first() || self.is_last()) && odd_with_scores.count() <= MAX_FOOTER;
        let is_unusual = usual_oddness == 0 || self.rows.iter().any(|row| row.identity.oddness > usual_oddness);
        (is_at_edge && is_unusual)
            || self.is_beyond_gap(self.rows.len() - 1)
            || self
                .rows
                .iter()
                .zip(&self.matches)
                .any(|(row, &found)| row.identity.has_label_only || is_certain(row, found))
    }

    fn judge(&self, usual_oddness: u8) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut context = Context { is_apart: self.is_apart(usual_oddness), usual_oddness, follows_other: false };
        for (position, row) in self.rows.iter().enumerate() {
            let (points, why) = self.weigh(position, context);
            let why = if row.repeats_header { "it is the header again".into() } else { why };
            let is_scored = row.score().is_some();
            let verdict = match points {
                _ if row.label == Label::Settled => Verdict::Settled,
                _ if row.repeats_header || points >= SET_ASIDE => Verdict::SetAside,
                _ if row.is_filtered => continue,
                STOP if is_scored => Verdict::Stop,
                WARN if is_scored => Verdict::Warn,
                WARN | STOP if row.is_bad => Verdict::Odd,
                _ => continue,
            };
            context.follows_other |= verdict >= Verdict::SetAside;
            findings.push(Finding {
                index: row.index,
                line: row.line,
                text: row.text.clone(),
                verdict,
                why,
                is_bad: row.is_bad,
                may_be_header: row.index == 0 && row.mark == Mark::Text,
                has_odd_id: row.has_odd_id,
            });
        }
        findings
    }

    /// The points against one row, and why.
    fn weigh(&self, position: usize, context: Context) -> (i32, String) {
        let row = self.rows[position];
        let oddness = row.identity.oddness;
        let how_odd = if oddness == 3 {
            "it has no ID or name like the students'"
        } else {
            "its ID or name is not like the students'"
        };
        let mut signs = vec![
            (i32::from(oddness) - i32::from(!context.is_apart), how_odd),
            (SET_ASIDE * i32::from(row.has_formula), "its formula reaches over other rows"),
            (i32::from(row.label >= Label::Among) + i32::from(row.label >= Label::Whole), "it has a summary's label"),
        ];
        let is_above_students = self.is_above_students(position) || (self.is_first() && row.above.scored == 0);
        let gap = i32::from(self.is_beyond_gap(position));
        let neighbour = match context.follows_other {
            false => 0,
            // The first student follows the full marks, too. But a row without an ID between the two is seldom one.
            true if is_above_students || (self.is_first() && !self.is_last()) => {
                2 * i32::from(oddness >= 2 && oddness > context.usual_oddness)
            }
            true => 1 + i32::from(oddness == 0 && row.score().is_some()),
        };
        let Some(score) = row.score() else {
            signs.push((
                i32::from(row.mark != Mark::Absent) + i32::from(row.is_short && oddness > 1),
                "it has no score",
            ));
            signs.push((gap + neighbour, "it stands apart"));
            return total(&signs);
        };
        let statistic = self.statistic_sign(position, context.is_apart);
        // A late entry is often added at the very end, so standing there counts once unless the row holds a statistic.
        let apart = if statistic.0 == 0 { gap.max(neighbour) } else { gap + neighbour };
        signs.extend([
            statistic,
            (apart, "it stands apart"),
            (i32::from(row.is_sparse && oddness < 3), "most of its cells are blank"),
        ]);
        if statistic.0 == 0 && context.is_apart {
            let others = if row.index == 0 { &self.survey.after_first } else { &self.survey.all };
            let highest = if row.is_odd() || row.index == 0 { others.highest } else { row.above.highest };
            let is_round = (is_above_students || gap > 0) && score.to_whole().is_some_and(|whole| whole % 5 == 0);
            let is_above_all =
                others.scored > 1 && (score.billionths() / 2 > highest || (is_round && score.billionths() > highest));
            signs.push((i32::from(is_above_all && (oddness > 0 || gap > 0)), "its score is above all others"));
            let is_appended = oddness == 0 && row.identity.has_short_name && row.above.is_order_broken_by(score);
            signs.push((
                (WARN - apart).max(0) * i32::from(is_appended),
                "its name is one word, and it breaks the order of the scores",
            ));
        }
        let (points, why) = total(&signs);
        // Weak signs may meet in a student by chance, if nothing in the row's shape or position sets it apart.
        let is_like_others =
            oddness == 0 && apart == 0 && row.label < Label::Whole && !is_certain(row, self.matches[position]);
        (if is_like_others { points.min(WARN) } else { points }, why)
    }

    fn statistic_sign(&self, position: usize, is_apart: bool) -> (i32, &'static str) {
        let (row, Some(found)) = (self.rows[position], self.matches[position]) else { return (0, "") };
        let oddness = row.identity.oddness;
        // A statistic that many students share says little of a row that has a name.
        let is_telling =
            self.is_block || oddness == 3 || (found.statistic() != Statistic::Median && is_rare(self.survey, row));
        let is_finer = row.score().is_some_and(|score| row.above.are_coarser_than(score));
        let points = match found {
            Match::Certain(_) => SET_ASIDE,
            Match::Possible(Statistic::Sum) if oddness > 0 || self.is_beyond_gap(position) => 2,
            Match::Possible(Statistic::Mean) if is_finer && !self.is_between_students(position) => WARN,
            Match::Possible(_) if oddness == 0 && self.survey.all.scored < 10 && !self.is_beyond_gap(position) => 0,
            Match::Possible(_) if self.is_between_students(position) => 0,
            Match::Possible(_) if is_apart && is_telling => 1 + i32::from(self.is_block),
            Match::Possible(_) => 0,
        };
        (points, found.statistic().describe())
    }
}

#[derive(Clone, Copy)]
struct Context {
    /// See [`Run::is_apart`].
    is_apart: bool,
    /// The most that a row among the students has.
    usual_oddness: u8,
    /// Whether a row above this one in its run is no student.
    follows_other: bool,
}

/// The sum of the points, and the first two reasons that have any.
fn total(signs: &[(i32, &'static str)]) -> (i32, String) {
    let reasons = signs.iter().filter(|sign| sign.0 > 0).map(|sign| sign.1);
    (signs.iter().map(|sign| sign.0).sum(), joined(reasons.take(2), ", and "))
}

/// The statistic of the students that the last of the `rows` holds.
fn explain(survey: &Survey<'_>, rows: &[&Candidate]) -> Option<Match> {
    let row = rows.last()?;
    let score = row.score()?;
    // Rows above it that look like students may be a part of the footer, so the sums before each are tried too.
    let earlier = rows.iter().rev().take(LAST_ROWS).flat_map(|row| [&row.above, &row.section]);
    let whole: Option<&Sums> = match row.index {
        _ if row.is_odd() => Some(&survey.all),
        0 => Some(&survey.after_first),
        _ => None,
    };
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
