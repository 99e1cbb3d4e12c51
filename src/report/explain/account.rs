//! All that one student is told, in one language.

use super::found::Found;
use super::reasons::{Reasons, failure};
use super::standings::{GroupStandings, Standings};
use crate::engine::key::ABSENT;
use crate::engine::{Outcome, Reason, Score};
use crate::options::language::{Language, rounded, say};
use crate::report::Wording;
use crate::report::rules::is_sized;
use crate::report::wording::{Paragraph, section_name};
use crate::summary::Grade;
use crate::summary::wording::{places, with_name};
use crate::text::{printable, shortened};

/// With more classes than this, a letter's rule has only those that the student tried.
const MAX_CLASSES_IN_RULE: usize = 6;

pub(super) struct Account<'a> {
    words: Wording<'a>,
    student: &'a Found,
    pub id: String,
    pub name: Option<String>,
    /// `Placed in regular-3`
    pub verdict: String,
    /// Each has a label, and one or more lines.
    pub facts: Vec<(String, Vec<String>)>,
    pub reasons: Vec<Paragraph>,
    pub rule: Vec<Paragraph>,
}

impl<'a> Account<'a> {
    pub(super) fn new(student: &'a Found, standings: &'a Standings<'a>, language: &'a Language) -> Self {
        let summary = standings.summary;
        let placed = standings.of(student);
        let score = summary.key.score_order().score(&student.key);
        let drawn = placed.iter().flat_map(|(_, group)| &group.admissions).filter_map(|admission| admission.cutoff());
        let cutoffs = drawn.chain(summary.rule.cutoffs.iter().flatten().copied());
        let places = places(&summary.key, &summary.rule, cutoffs.map(|cutoff| vec![score, cutoff]));
        let mut account = Self {
            words: Wording { language, summary, places },
            student,
            id: shown(&student.id),
            name: student.name.as_deref().map(shown),
            verdict: language.text("letter-unplaced"),
            facts: Vec::new(),
            reasons: Vec::new(),
            rule: Vec::new(),
        };
        if matches!(student.outcome, Outcome::Placed(_) | Outcome::Unplaced(_) | Outcome::Rejected) {
            account.add_marks();
        }
        match placed {
            Some((class, group)) => account.add_placement(class, group),
            None if student.outcome == Outcome::Filtered => account.add_failures("why-filter"),
            None => account.add_reason(why_unplaced(student.outcome)),
        }
        account.add_reason(student.supersedes.then_some("why-supersedes"));
        account.add_reason(student.has_rejected_row.then_some("why-other-rejected"));
        account
    }

    fn add_fact(&mut self, label: &str, lines: impl IntoIterator<Item = String>) {
        let lines = Vec::from_iter(lines);
        if !lines.is_empty() {
            self.facts.push((self.words.text(label), lines));
        }
    }

    fn add_reason(&mut self, id: Option<&str>) {
        self.reasons.extend(id.map(|id| vec![self.words.text(id)]));
    }

    fn has_score(&self) -> bool {
        self.student.key[0] != ABSENT && self.student.outcome != Outcome::Rejected
    }

    /// The student's group, marks, score and tie-breaks.
    fn add_marks(&mut self) {
        let Self { words, student, .. } = *self;
        let key = &words.summary.key;
        let group = key.by.iter().zip(&student.group);
        self.add_fact("label-group", group.map(|(column, value)| words.labelled(column, &cell(words, value))));
        let marks = Vec::from_iter((0..student.marks.len()).map(|part| self.mark(part)));
        self.add_fact("label-marks", marks);
        if !self.has_score() {
            return;
        }
        let orders = key.orders();
        let total = key.is_total().then(|| words.score(orders.score(&student.key)));
        self.add_fact(if key.mean { "label-mean" } else { "label-total" }, total);
        let tie_breaks = key.tie_break.iter().zip(orders.tie_breaks(&student.key)).map(|(tie_break, value)| {
            let value = value.map_or_else(|| words.text("none"), |value| words.language.decimal(tie_break.show(value)));
            words.labelled(&tie_break.column, &value)
        });
        self.add_fact("label-tie-break", tie_breaks);
    }

    /// One score part, and what it did for the score.
    fn mark(&self, index: usize) -> String {
        let Self { words, student, .. } = *self;
        let (language, key) = (words.language, &words.summary.key);
        let (part, written) = (&key.score[index], &student.marks[index]);
        let (value, counts) = student.working[index];
        // A lone mark is the score, and may be a spreadsheet's long quotient.
        let long = value.filter(|&value| !key.is_total() && rounded(value, words.places) != value);
        let mut notes = vec![long.map_or_else(|| cell(words, written), |value| words.score(value))];
        let number = |value: Score| language.decimal(value);
        notes.extend(
            Grade::find(&key.points, written).map(|points| say!(language, "mark-worth", points = number(points))),
        );
        if let Some(maximum) = part.maximum.filter(|_| value.is_some() && part.out_of.is_none()) {
            notes.push(say!(language, "mark-out-of", maximum = number(maximum)));
        }
        let counted = student.working.iter().filter(|&&(_, counts)| counts).count();
        let is_short = counted < key.best.unwrap_or(key.score.len());
        notes.extend(match value {
            _ if !self.has_score() => None,
            None if is_short && !key.mean => Some(words.text("mark-zero")),
            None => Some(words.text("mark-missed")),
            Some(_) if !counts => Some(words.text("mark-dropped")),
            Some(_) => words.weight(part).map(|weight| say!(language, "mark-weight", weight = weight)),
        });
        words.labelled(&part.column, &language.commas(notes))
    }

    fn add_placement(&mut self, class: usize, standings: &GroupStandings<'_>) {
        let Self { words, student, .. } = *self;
        let (language, summary, group) = (words.language, words.summary, standings.group);
        self.verdict =
            say!(language, "letter-placed", class = section_name(&group.classes[class], student.section.into()));
        if let Some(rank) = standings.rank(&student.key) {
            let id = if rank.tied > 1 { "letter-rank-shared" } else { "letter-rank" };
            let rank = say!(language, id, rank = rank.above + 1, count = group.scored, tied = rank.tied);
            // They may be a few late sitters.
            let among = summary.cutoffs_from.as_ref().map(|_| words.text("letter-rank-saved"));
            self.add_fact("label-rank", [rank].into_iter().chain(among));
        }
        if let Some(reason) = student.reason_given {
            return self.add_reason(Some(if reason == Reason::Fixed { "why-fixed" } else { "why-kept" }));
        }
        let choices = (1..).zip(&student.choices).map(|(number, class): (usize, _)| {
            let class = class.map_or_else(|| words.text("none"), |class| summary.rule.classes[class].clone());
            words.labelled(&number.to_string(), &class)
        });
        self.add_fact("label-choices", choices);

        let reasons = Reasons { words, student, standings, placed_in: class };
        if student.is_eligible() {
            let is_in_draw = standings.draws.is_some_and(|draws| draws.contains_key(&student.key));
            self.add_fact("label-ticket", student.ticket.filter(|_| is_in_draw).map(|ticket| ticket.to_string()));
            self.reasons = reasons.paragraphs();
        } else {
            self.add_failures("why-require");
        }
        self.reasons.extend(words.sections_of(&group.classes[class]).map(|sentence| vec![sentence]));

        let tried = reasons.tried();
        let is_short = group.classes.len() <= MAX_CLASSES_IN_RULE;
        self.add_rule(standings, |index| is_short || tried.iter().any(|&(class, _)| class == index));
    }

    /// It names no file, and no condition, which might name another student.
    fn add_rule(&mut self, GroupStandings { group, rule, .. }: &GroupStandings<'_>, is_told: impl Fn(usize) -> bool) {
        let words = self.words;
        let summary = words.summary;
        let mut merit = words.merit();
        merit.extend((summary.key.partial_totals && summary.key.score.len() > 1).then(|| words.absences()));
        let mut seats = vec![words.text("rule-saved")];
        if summary.cutoffs_from.is_none() {
            seats = words.sizes(rule, &is_told);
            let has_given = group.classes.iter().rev().skip(1).any(|class| class.given() > 0);
            seats.extend((has_given && is_sized(rule) && !summary.amends_draft()).then(|| words.text("rule-given")));
        }
        seats.extend(words.ties(rule, is_told));
        if let Some(margin) = summary.options.get("margin").and_then(|margin| margin.as_str()) {
            seats.push(say!(words.language, "rule-margin-of-earlier", margin = words.language.decimal(margin)));
        }
        if summary.amends_draft() {
            seats.extend(words.amendment());
        }
        self.rule = vec![merit, seats];
    }

    /// The conditions that the student fails. The others are not told, since one such as `id!=0042` names somebody else.
    fn add_failures(&mut self, id: &str) {
        let Self { words, student, .. } = *self;
        let key = &words.summary.key;
        let last = words.summary.rule.classes.last().map_or("", String::as_str);
        let count = if student.outcome == Outcome::Filtered { key.filter.len() } else { student.conditions.len() };
        let conditions = key.conditions().zip(&student.conditions).take(count);
        let failed = conditions.filter(|(_, tested)| tested.is_failed && tested.class.is_none());
        self.reasons.extend(failed.map(|(condition, tested)| vec![failure(words, id, last, condition, tested)]));
    }

    pub(super) fn to_text(&self) -> String {
        let label = |id| self.words.text(id);
        let first = [
            (label("label-student"), vec![with_name(self.id.clone(), self.name.as_deref())]),
            (label("label-result"), vec![self.verdict.clone()]),
        ];
        let last = [(label("label-why"), self.reasons.concat()), (label("label-rule"), self.rule.concat())];
        let mut text = String::new();
        for (label, lines) in first.iter().chain(&self.facts).chain(&last) {
            for (index, line) in lines.iter().enumerate() {
                text += &format!("{:<11}{}\n", if index == 0 { label } else { "" }, printable(line));
            }
        }
        text
    }
}

fn why_unplaced(outcome: Outcome) -> Option<&'static str> {
    Some(match outcome {
        Outcome::Unplaced(Reason::Absent) => "why-absent",
        Outcome::Unplaced(Reason::Incomplete) => "why-incomplete",
        Outcome::Unplaced(Reason::Excluded) => "why-excluded",
        Outcome::Unplaced(Reason::NoSplit) => "why-no-split",
        Outcome::Unplaced(Reason::UnknownGroup) => "why-unknown-group",
        Outcome::Unplaced(Reason::NoSeats) => "why-group-has-no-seats",
        Outcome::Rejected => "why-rejected",
        Outcome::NotStudent => "why-not-student",
        Outcome::Placed(_)
        | Outcome::Filtered
        | Outcome::Unplaced(Reason::Duplicate | Reason::Ineligible | Reason::Fixed | Reason::Kept) => return None,
    })
}

fn shown(text: &str) -> String {
    printable(&shortened(text, 120))
}

/// One of the student's cells.
pub(super) fn cell(words: Wording<'_>, text: &str) -> String {
    if text.is_empty() { words.text("blank") } else { shown(text) }
}
