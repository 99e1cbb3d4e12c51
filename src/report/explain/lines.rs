//! Where a placed student stands to each line, and what decided on it.
//!
//! Of a line, only its score is told. Its tie-break values and its ticket are another student's.

use super::search::Found;
use crate::engine::key::ABSENT;
use crate::engine::{Draws, KeyCounts, Score, Ticket};
use crate::summary::wording;
use crate::summary::{Admits, Class, Key, Summary};
use crate::text::{counted, thousands};

/// How many of the better classes are told of, so that the letter stays on one page.
const MAX_MISSED: usize = 3;

pub(super) struct Cutoffs<'a> {
    pub summary: &'a Summary,
    pub student: &'a Found,
    pub classes: &'a [Class],
    /// The keys of the group's eligible students.
    pub eligible: KeyCounts<'a>,
    pub draws: Option<&'a Draws>,
}

impl Cutoffs<'_> {
    /// A paragraph for each line that matters to a student in `class`. A line break marks where a terminal starts a new line.
    pub(super) fn paragraphs(&self, class: usize) -> Vec<String> {
        let told = class.saturating_sub(MAX_MISSED)..(class + 1).min(self.classes.len() - 1);
        told.map(|index| self.paragraph(&self.classes[index], index == class)).collect()
    }

    fn paragraph(&self, class: &Class, is_own: bool) -> String {
        let (key, name) = (&self.summary.key, &class.name);
        let Some(cutoff) = class.cutoff else {
            return match class.admits {
                Admits::Rest => format!("There was a seat in {name} for every eligible student who was left."),
                _ => format!(
                    "Nobody was admitted to {name}.{}",
                    self.unbroken_tie(self.eligible.extremes().map(|(best, _)| best.key))
                ),
            };
        };
        let (line, own) = (key.orders().encode(cutoff, &class.tie_break), &self.student.key);
        let (score, gap) = (key.score_order().score(own), distance(own[0], line[0]));
        let relation = match own[0].cmp(&line[0]) {
            std::cmp::Ordering::Less => format!("missed it by {gap}"),
            std::cmp::Ordering::Equal => "is on it".into(),
            std::cmp::Ordering::Greater => format!("cleared it by {gap}"),
        };
        let direction = if key.lower_is_better { ", and lower is better" } else { "" };
        let mut text = format!("The line for {name} was {cutoff}{direction}. The score of {score} {relation}.");
        if !self.student.is_eligible() {
            return text;
        }
        let last_ticket = class.last_ticket.as_deref().and_then(Ticket::parse);
        let first_out = self.eligible.around(&line).1.map(|ranked| ranked.key);
        if let Some(last) = last_ticket.filter(|_| *own == line) {
            return text + &self.draw(last, is_own);
        }
        // One who is out lost to the line. One who is in beat those who drew lots on it, or else the best who is out.
        let rival = if !is_own || last_ticket.is_some() { Some(&line) } else { first_out.as_ref() };
        text.extend(rival.and_then(|rival| tie_break(key, own, rival)));
        let is_fixed = self.summary.rule.cutoffs.as_ref().is_some_and(|cutoffs| cutoffs.contains(&cutoff));
        if !is_fixed {
            text += &self.unbroken_tie(if is_own { Some(line) } else { first_out });
        }
        text
    }

    /// Speaks of the student's tie, if it is the one `at_line`.
    fn unbroken_tie(&self, at_line: Option<Vec<i64>>) -> String {
        let is_at_line = at_line.as_ref() == Some(&self.student.key) && self.student.is_eligible();
        let is_policy = self.summary.cutoffs_from.is_none() && self.summary.rule.lottery.is_none();
        match self.eligible.around(&self.student.key).0 {
            Some(tie) if is_at_line && is_policy && tie.tied > 1 => {
                format!("\n{} have this very result, and a tie is never split.", counted(tie.tied, "student"))
            }
            _ => String::new(),
        }
    }

    fn draw(&self, last: Ticket, has_won: bool) -> String {
        let (verdict, own) = (if has_won { "won" } else { "lost" }, self.student.ticket.unwrap_or_default());
        let lots = self.draws.and_then(|draws| draws.get(&self.student.key));
        match lots.filter(|_| self.summary.cutoffs_from.is_none()) {
            Some(lots) => format!(
                "\nA draw decided among the {} with this result, of whom {} passed this line.\nThis ticket came {}, and {verdict}.",
                counted(lots.len() as u64, "student"),
                thousands(lots.partition_point(|lot| lot.ticket <= last) as u64),
                ordinal(lots.partition_point(|lot| lot.ticket < own) as u64 + 1),
            ),
            None => {
                format!("\nA draw decided on this line. Against the last ticket that it admitted, this one {verdict}.")
            }
        }
    }
}

/// Says which tie-break parts `own` from a `rival` key, if their scores are equal.
fn tie_break(key: &Key, own: &[i64], rival: &[i64]) -> Option<String> {
    let part = own.iter().zip(rival).position(|(own, rival)| own != rival)?;
    let tie_break = key.tie_break.get(part.checked_sub(1)?)?;
    let verdict = match own[part] {
        ABSENT => "The student has none on record, and so lost it",
        value if value > rival[part] => "It went in the student's favour",
        _ => "It went against the student",
    };
    Some(format!(
        "\nThe tie-break on {} decided, in which {} wins. {verdict}.",
        tie_break.column,
        wording::winning_end(tie_break)
    ))
}

/// Two scores may be further apart than a score can be large.
fn distance(a: i64, b: i64) -> String {
    let (gap, unit) = (a.abs_diff(b), Score::UNIT as u64);
    format!("{}.{:09}", gap / unit, gap % unit).trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn ordinal(number: u64) -> String {
    let ending = match (number % 10, number % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    thousands(number) + ending
}
