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
        let (last, choices) = (self.classes.len() - 1, &self.student.choices);
        if choices.is_empty() {
            let told = class.saturating_sub(MAX_MISSED)..(class + 1).min(last);
            return told.map(|index| self.paragraph(index, index == class)).collect();
        }
        let granted = choices.iter().position(|&choice| choice == Some(class));
        let tried = choices.iter().enumerate().take(granted.map_or(choices.len(), |granted| granted + 1));
        let tried = tried
            .filter_map(|(choice, tried)| Some((choice as u64 + 1, (*tried)?)))
            .filter(|_| self.student.is_eligible());
        let mut paragraphs = Vec::from_iter(tried.map(|(choice, tried)| self.on_choice(choice, tried, tried == class)));
        paragraphs.extend(
            granted
                .is_none()
                .then(|| format!("{} takes everyone who got none of their choices.", self.classes[last].name)),
        );
        paragraphs
    }

    /// Why the student got their `choice`, from 1, or didn't.
    fn on_choice(&self, choice: u64, index: usize, is_own: bool) -> String {
        let (class, order) = (&self.classes[index], self.summary.key.score_order());
        let minimum = self.summary.rule.cutoffs.as_ref().and_then(|cutoffs| cutoffs.get(index).copied());
        let why = match (self.barring(index), minimum, class.closing_choice) {
            (Some(condition), ..) => condition,
            (_, Some(minimum), _) if self.student.key[0] < order.encode(Some(minimum)) => {
                format!("It needs a score of {minimum}, and {} doesn't reach that.", order.score(&self.student.key))
            }
            (.., Some(closing)) if closing < choice => {
                "It was filled by students who had it as an earlier choice.".into()
            }
            (.., Some(closing)) if closing > choice => "It still had a seat at this choice.".into(),
            _ if is_own && class.empty_seats.map_or(class.admits == Admits::Rest, |empty| empty > 0) => {
                "It had a seat left.".into()
            }
            _ => self.paragraph(index, is_own),
        };
        format!("Choice {choice} was {}. {why}", class.name)
    }

    /// The conditions of one class that the student fails.
    fn barring(&self, index: usize) -> Option<String> {
        let opening = format!("{} is only for students", self.classes[index].name);
        let conditions = self.summary.key.conditions().zip(&self.student.conditions);
        let failed = conditions.filter(|(_, tested)| tested.is_failed && tested.class == Some(index));
        failed
            .map(|(condition, tested)| super::failure(&opening, condition, tested))
            .reduce(|all, more| all + "\n" + &more)
    }

    fn paragraph(&self, index: usize, is_own: bool) -> String {
        if let Some(condition) = self.barring(index) {
            return condition;
        }
        let class = &self.classes[index];
        let (key, name) = (&self.summary.key, &class.name);
        let Some(cutoff) = class.cutoff else {
            return match class.admits {
                Admits::Rest => format!("There was a seat in {name} for every eligible student who was left."),
                _ if class.given() > 0 => {
                    format!("No seat was left in {name} beside those of the students who were placed there already.")
                }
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
        // The next student down may not have tried this class.
        let first_out = self.eligible.around(&line).1.map(|ranked| ranked.key).filter(|_| !key.differs_by_student());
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
        let is_policy = self.summary.cutoffs_from.is_none()
            && self.summary.rule.lottery.is_none()
            && !self.summary.key.differs_by_student();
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
        match lots.filter(|_| self.summary.cutoffs_from.is_none() && !self.summary.key.differs_by_student()) {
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
