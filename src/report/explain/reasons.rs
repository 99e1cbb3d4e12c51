//! Why a student has their class, and no better one.
//!
//! Of a cutoff, only its score is told. Its tie-break values and its ticket are another student's. The distance to it is
//! not told either, since a drawn cutoff would have moved with a better score.

use std::cmp::Ordering;

use super::found::{Found, Tested};
use super::standings::GroupStandings;
use crate::engine::key::ABSENT;
use crate::engine::{Score, Ticket};
use crate::options::language::say;
use crate::report::Wording;
use crate::report::cutoffs::{Admission, cutoff_key, minimum, spare_seats};
use crate::report::wording::Paragraph;
use crate::summary::{Condition, Listing, Operator};

/// How many of the better classes are told of, so that the letter stays on one page.
const MAX_MISSED: usize = 3;

/// For a student whom the rule placed, and who met the conditions that hold for all classes.
pub(super) struct Reasons<'a> {
    pub words: Wording<'a>,
    pub student: &'a Found,
    pub standings: &'a GroupStandings<'a>,
    /// The student's class.
    pub placed_in: usize,
}

impl Reasons<'_> {
    /// The classes that are told of, in the order in which the student tried them, each with its number as a choice.
    pub(super) fn tried(&self) -> Vec<(usize, Option<u64>)> {
        if self.student.choices.is_empty() {
            let is_told = |&class: &usize| class + MAX_MISSED >= self.placed_in || !self.barring(class).is_empty();
            return (0..=self.placed_in).filter(is_told).map(|class| (class, None)).collect();
        }
        let choices = (1..).zip(&self.student.choices).filter_map(|(choice, class)| Some(((*class)?, Some(choice))));
        let mut tried = Vec::from_iter(choices);
        match tried.iter().position(|&(class, _)| class == self.placed_in) {
            Some(granted) => tried.truncate(granted + 1),
            None => tried.push((self.placed_in, None)),
        }
        tried
    }

    pub(super) fn paragraphs(&self) -> Vec<Paragraph> {
        let language = self.words.language;
        let tried = self.tried();
        let mut paragraphs = Vec::from_iter(tried.iter().map(|&(class, choice)| {
            let opening = choice.map(|choice| say!(language, "why-choice", choice = choice, class = self.name(class)));
            opening.into_iter().chain(self.on_class(class, choice)).collect::<Paragraph>()
        }));
        let fell_short = |&(class, choice): &(usize, Option<u64>)| {
            let Admission::Drawn(cutoff) = self.standings.admissions[class] else { return false };
            self.is_short_of(cutoff) && self.decided_before_cutoff(class, choice).is_none()
        };
        if let Some(last) = tried.iter().rposition(fell_short).filter(|_| !self.is_saved()) {
            paragraphs[last].push(self.words.text("why-lines-move"));
        }
        paragraphs
    }

    fn name(&self, class: usize) -> &str {
        &self.standings.group.classes[class].name
    }

    fn is_saved(&self) -> bool {
        self.words.summary.cutoffs_from.is_some()
    }

    fn is_short_of(&self, cutoff: Score) -> bool {
        self.student.key[0] < self.words.summary.key.score_order().encode(Some(cutoff))
    }

    /// A sentence that has only the class's name.
    fn about(&self, id: &str, class: usize) -> Paragraph {
        vec![say!(self.words.language, id, class = self.name(class))]
    }

    fn on_class(&self, class: usize, choice: Option<u64>) -> Paragraph {
        if let Some(paragraph) = self.decided_before_cutoff(class, choice) {
            return paragraph;
        }
        match self.standings.admissions[class] {
            Admission::Everyone if choice.is_some() || class + 1 < self.standings.admissions.len() => {
                self.about("why-seat-left", class)
            }
            Admission::Everyone if class == 0 => self.about("rule-one-class", class),
            Admission::Everyone if self.student.choices.is_empty() => self.about("why-rest", class),
            Admission::Everyone => self.about("why-no-choice", class),
            Admission::Nobody => self.about(self.why_nobody(class), class),
            Admission::Set(minimum) => self.against("why-minimum", class, minimum),
            Admission::Drawn(cutoff) => {
                let classes = &self.standings.group.classes;
                // The student whose score drew the line may be one whom the margin kept elsewhere.
                let id = if self.has_margin() && !self.is_saved() && classes.iter().any(|class| class.kept().is_some())
                {
                    "why-line-before-margin"
                } else if classes[class].closing_choice().is_some() {
                    "why-line-at-choice"
                } else {
                    "why-line"
                };
                let mut paragraph = self.against(id, class, cutoff);
                paragraph.extend(self.on_the_cutoff(class));
                paragraph
            }
        }
    }

    /// What made a class's cutoff beside the point: a condition, the minimum, or the choice at which it filled.
    fn decided_before_cutoff(&self, class: usize, choice: Option<u64>) -> Option<Paragraph> {
        let barring = self.barring(class);
        if !barring.is_empty() {
            return Some(barring);
        }
        if let Some(minimum) = minimum(self.words.summary, class).filter(|&minimum| self.is_short_of(minimum)) {
            return Some(self.against("why-minimum", class, minimum));
        }
        match self.standings.group.classes[class].closing_choice()?.cmp(&choice?) {
            Ordering::Less => Some(self.about("why-filled-earlier", class)),
            Ordering::Equal => None,
            Ordering::Greater => Some(self.about("why-seat-left", class)),
        }
    }

    /// The conditions of one class that the student fails.
    fn barring(&self, class: usize) -> Paragraph {
        let conditions = self.words.summary.key.conditions().zip(&self.student.conditions);
        let failed = conditions.filter(|(_, tested)| tested.is_failed && tested.class == Some(class));
        failed
            .map(|(condition, tested)| failure(self.words, "why-class-require", self.name(class), condition, tested))
            .collect()
    }

    /// Tells a cutoff, and on which side of it the student's score is.
    fn against(&self, id: &str, class: usize, cutoff: Score) -> Paragraph {
        let words = self.words;
        let score = words.summary.key.score_order().score(&self.student.key);
        let side = match score.cmp(&cutoff) {
            Ordering::Less => "below",
            Ordering::Equal => "on",
            Ordering::Greater => "above",
        };
        vec![
            say!(words.language, id, best = words.best(), class = self.name(class), line = words.score(cutoff)),
            say!(words.language, "why-score", side = side, score = words.score(score)),
        ]
    }

    fn spare_seats(&self, class: usize) -> i128 {
        spare_seats(&self.standings.rule, &self.standings.group.classes, class)
    }

    fn has_margin(&self) -> bool {
        self.words.summary.options.contains_key("margin")
    }

    fn why_nobody(&self, class: usize) -> &'static str {
        let described = &self.standings.group.classes[class];
        // Those whom a margin keeps had no seat when the cutoffs were drawn.
        let spared = if self.has_margin() { Listing::count(described.kept()) } else { 0 };
        if self.words.summary.amends_draft() && !self.is_saved() {
            let is_full_of_kept = self.spare_seats(class) + i128::from(Listing::count(described.fixed())) <= 0;
            let were_kept_first = described.kept().is_some() && !self.has_margin();
            if is_full_of_kept && were_kept_first { "why-seats-taken" } else { "why-nobody-saved" }
        } else if self.is_saved() {
            "why-nobody-saved"
        } else if self.spare_seats(class) + i128::from(spared) > 0 && self.standings.rule.lottery.is_none() {
            "why-nobody-tie"
        } else if described.given() > spared {
            "why-seats-taken"
        } else {
            "why-no-seat"
        }
    }

    /// The draw, the tie-break or the policy for ties, if one of them decided.
    fn on_the_cutoff(&self, class: usize) -> Option<String> {
        let (summary, key) = (self.words.summary, &self.student.key);
        let described = &self.standings.group.classes[class];
        let cutoff = cutoff_key(described, &summary.key)?;
        let is_admitted = class == self.placed_in;
        let last_ticket = described.last_ticket.as_deref().and_then(Ticket::parse);
        if let Some(last) = last_ticket.filter(|_| *key == cutoff) {
            return Some(self.draw(last, is_admitted));
        }
        let first_out = self.standings.first_out(summary, class);
        let is_sized_by_rule = !self.is_saved() && !self.has_margin() && !summary.amends_draft();
        let follows_policy = is_sized_by_rule && summary.rule.lottery.is_none();
        if follows_policy && *key == cutoff && described.on_line > Some(1) && self.spare_seats(class) < 0 {
            return Some(self.words.text("why-tie-in"));
        }
        if follows_policy && first_out.is_some_and(|tie| tie.key == *key && tie.tied > 1) && self.spare_seats(class) > 0
        {
            return Some(self.words.text("why-tie-out"));
        }
        // One who is out lost to the cutoff. One who is in beat those who drew lots on it, or else the best who is out.
        self.tie_break(if !is_admitted || last_ticket.is_some() { &cutoff } else { &first_out?.key })
    }

    /// Says which tie-break parts the student from a `rival` key, if their scores are equal.
    fn tie_break(&self, rival: &[i64]) -> Option<String> {
        let key = &self.student.key;
        let part = key.iter().zip(rival).position(|(value, other)| value != other)?;
        let tie_break = self.words.summary.key.tie_break.get(part.checked_sub(1)?)?;
        let verdict = match key[part] {
            ABSENT => "missing",
            value if value > rival[part] => "won",
            _ => "lost",
        };
        Some(say!(self.words.language, "why-tie-break", verdict = verdict, column = &tie_break.column))
    }

    fn draw(&self, last: Ticket, has_won: bool) -> String {
        let verdict = if has_won { "won" } else { "lost" };
        let lots = self.standings.draws.and_then(|draws| draws.get(&self.student.key));
        let summary = self.words.summary;
        match lots.filter(|_| !self.is_saved() && !summary.amends_draft() && !summary.key.differs_by_student()) {
            Some(lots) => say!(
                self.words.language,
                "why-draw",
                verdict = verdict,
                count = lots.len(),
                winners = lots.partition_point(|lot| lot.ticket <= last),
                position = lots.partition_point(|lot| Some(lot.ticket) < self.student.ticket) + 1,
            ),
            None => say!(self.words.language, "why-draw-line", verdict = verdict),
        }
    }
}

/// Tells a condition that the student fails, in the message with this `id`.
pub(super) fn failure(words: Wording<'_>, id: &str, class: &str, condition: &Condition, tested: &Tested) -> String {
    let condition = if tested.is_personal && condition.operator != Operator::NotEqual {
        say!(words.language, "condition-withheld", column = &condition.column)
    } else {
        words.condition(condition)
    };
    say!(words.language, id, class = class, condition = condition, value = super::account::cell(words, &tested.cell))
}
