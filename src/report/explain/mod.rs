//! One student's result, as text and as a letter. Neither shows anything of another student.

mod lines;
mod search;

use askama::Template;

use self::lines::Cutoffs;
pub(crate) use self::search::Search;
use self::search::{Found, Tested};
use super::{rules, wording};
use crate::engine::key::ABSENT;
use crate::engine::{Fraction, Outcome, Placement, Reason};
use crate::error::Result;
use crate::io::Target;
use crate::summary::{Condition, Grade, Key, Operator, Summary};
use crate::text::{counted, printable, shortened, thousands};

/// A letter of more characters than this is set in smaller type, to stay on one page.
const LONG_LETTER: usize = 1_500;

/// What is told of one row.
struct Account {
    id: String,
    name: Option<String>,
    /// `Placed in regular-3`
    verdict: String,
    /// Each has a label, and one or more lines.
    facts: Vec<(&'static str, Vec<String>)>,
    reasons: Vec<String>,
    rule: Vec<String>,
}

#[derive(Template)]
#[template(path = "letter.html")]
struct Letter<'a> {
    title: &'a str,
    account: &'a Account,
    is_long: bool,
}

/// Returns the text, and writes the `letter` if one is wanted.
pub(super) fn tell(
    search: Search,
    summary: &Summary,
    placement: &Placement,
    title: &str,
    letter: Option<&Target>,
) -> Result<String> {
    let accounts: Vec<_> =
        search.finish(letter.is_some())?.iter().map(|row| Account::new(row, summary, placement)).collect();
    if let (Some(target), [account]) = (letter, &accounts[..]) {
        let is_long = account.to_text().chars().count() > LONG_LETTER;
        target.append(Letter { title, account, is_long }.render().map_err(|error| target.failed(error))?.as_bytes())?;
    }
    Ok(accounts.iter().map(Account::to_text).collect::<Vec<_>>().join("\n"))
}

impl Account {
    fn new(student: &Found, summary: &Summary, placement: &Placement) -> Self {
        let key = &summary.key;
        let mut account = Self {
            id: shown(&student.id),
            name: student.name.as_deref().map(shown),
            verdict: "Not placed".into(),
            facts: facts(student, key),
            reasons: conditions(student, summary),
            rule: Vec::new(),
        };
        let group = summary.groups.iter().zip(&placement.groups).find(|(group, _)| group.values == student.group);
        match (student.outcome, group) {
            (Outcome::Placed(class), Some((group, &number))) => {
                let own = &group.classes[usize::from(class)];
                account.verdict = format!("Placed in {}", wording::section_name(own, student.section.into()));
                if let Some(rank) =
                    placement.counts.of(number).around(&student.key).0.filter(|_| student.key[0] != ABSENT)
                {
                    let shared =
                        if rank.tied > 1 { format!(", shared by {}", thousands(rank.tied)) } else { String::new() };
                    // They may be a few late sitters.
                    let among = if summary.cutoffs_from.is_some() { " placed by lines drawn earlier" } else { "" };
                    account.facts.push((
                        "Rank",
                        vec![format!("{} of {}{among}{shared}", thousands(rank.above + 1), thousands(group.scored))],
                    ));
                }
                if let Some(reason) = student.reason_given {
                    account.reasons = vec![match reason {
                        Reason::Fixed => "The school decided on this placement itself.".into(),
                        _ => "The student's earlier placement was kept.".into(),
                    }];
                    return account;
                }
                account.facts.extend(choices(student, summary));
                let (eligible, draws) = (placement.counts.eligible(number), placement.draws.get(&number));
                if let Some(ticket) = student
                    .ticket
                    .filter(|_| draws.is_some_and(|draws| draws.contains_key(&student.key)) && student.is_eligible())
                {
                    account.facts.push(("Ticket", vec![ticket.to_string()]));
                }
                let lines = Cutoffs { summary, student, classes: &group.classes, eligible, draws };
                account.reasons.extend(lines.paragraphs(class.into()));
                if student.section > 0 && summary.options.contains_key("keep") {
                    account.reasons.push(format!("No section of {} ranks above another.", own.name));
                } else if student.section > 0 {
                    let sections = counted(own.sections.len() as u64, "section");
                    account.reasons.push(format!(
                        "There are {sections} of {}, of even strength. None ranks above another.",
                        own.name
                    ));
                }
                account.rule = rules::for_one_student(summary, group);
            }
            (outcome, _) => account.reasons.extend(why_unplaced(outcome, student).map(str::to_owned)),
        }
        if student.supersedes {
            account.reasons.push("The student has more than one record, and this is the one that counts.".into());
        }
        if student.has_rejected_row {
            account
                .reasons
                .push("Another record of the student has a fault, and was set aside until it is corrected.".into());
        }
        account
    }

    fn to_text(&self) -> String {
        let student = wording::with_name(self.id.clone(), self.name.as_deref());
        let first = [("Student", vec![student]), ("Result", vec![self.verdict.clone()])];
        let last = [("Why", self.reasons.clone()), ("Rule", self.rule.clone())];
        let mut text = String::new();
        for (label, lines) in first.iter().chain(&self.facts).chain(&last) {
            for (index, line) in lines.iter().flat_map(|text| text.lines()).enumerate() {
                text += &format!("{:<11}{}\n", if index == 0 { label } else { "" }, printable(line));
            }
        }
        text
    }
}

/// The student's group, marks, score and tie-breaks.
fn facts(student: &Found, key: &Key) -> Vec<(&'static str, Vec<String>)> {
    if !matches!(student.outcome, Outcome::Placed(_) | Outcome::Unplaced(_) | Outcome::Rejected) {
        return Vec::new();
    }
    let group = key.by.iter().zip(&student.group).map(|(column, value)| format!("{column}: {}", or_blank(value)));
    let has_score = student.key[0] != ABSENT && student.outcome != Outcome::Rejected;
    let marks = key.score.iter().zip(&student.marks).zip(&student.working).map(|((part, mark), &(value, counts))| {
        let mut text = format!("{}: {}", part.column, or_blank(mark));
        if let Some(points) = Grade::find(&key.points, mark) {
            text += &format!(", worth {points}");
        }
        if let Some(maximum) = part.maximum.filter(|_| value.is_some() && part.out_of.is_none()) {
            text += &format!(" out of {maximum}");
        }
        match (value, counts) {
            (None, _) if has_score && key.partial_totals && !key.mean && key.best.is_none() => {
                text += ", missed and counted as 0"
            }
            (None, _) if has_score => text += ", missed and left out",
            (Some(_), false) if has_score => text += ", not among the best and left out",
            _ if part.exact_weight() != Fraction::from(1) => text += &format!(", weighted × {}", part.exact_weight()),
            _ => {}
        }
        text
    });
    let mut facts = vec![("Group", group.collect()), ("Marks", marks.collect::<Vec<_>>())];
    if has_score {
        let orders = key.orders();
        facts.extend(
            key.is_total()
                .then(|| (if key.mean { "Mean" } else { "Total" }, vec![orders.score(&student.key).to_string()])),
        );
        let tie_breaks = key.tie_break.iter().zip(orders.tie_breaks(&student.key)).map(|(tie_break, value)| {
            format!("{}: {}", tie_break.column, value.map_or_else(|| "none".into(), |value| tie_break.show(value)))
        });
        facts.push(("Tie-break", tie_breaks.collect()));
    }
    facts.retain(|(_, lines)| !lines.is_empty());
    facts
}

fn choices(student: &Found, summary: &Summary) -> Option<(&'static str, Vec<String>)> {
    let choice = |(number, class): (usize, &Option<usize>)| {
        format!("{number}: {}", class.map_or("none", |class| &summary.rule.classes[class]))
    };
    (!student.choices.is_empty()).then(|| ("Choices", (1..).zip(&student.choices).map(choice).collect()))
}

/// The conditions that the student fails. The others are not told, since one such as `id!=0042` names somebody else.
fn conditions(student: &Found, summary: &Summary) -> Vec<String> {
    let (key, last) = (&summary.key, summary.rule.classes.last().map_or("", String::as_str));
    let (filters, requirements) = student.conditions.split_at(key.filter.len());
    let (conditions, tested, opening) = match student.outcome {
        Outcome::Filtered => (&key.filter, filters, "This placement is only for students".to_owned()),
        Outcome::Placed(_) => {
            (&key.require, requirements, format!("Whatever the score, a class other than {last} is only for students"))
        }
        _ => return Vec::new(),
    };
    let failed = conditions.iter().zip(tested).filter(|(_, tested)| tested.is_failed && tested.class.is_none());
    failed.map(|(condition, tested)| failure(&opening, condition, tested)).collect()
}

/// Goes on from `opening`, which ends in "students".
fn failure(opening: &str, condition: &Condition, tested: &Tested) -> String {
    if tested.is_personal && condition.operator != Operator::NotEqual {
        format!("{opening} who meet a condition on {}, which this one doesn't.", condition.column)
    } else {
        format!("{opening} whose {}. Here it is {}.", rules::condition(condition), or_blank(&tested.cell))
    }
}

fn why_unplaced(outcome: Outcome, student: &Found) -> Option<&'static str> {
    Some(match outcome {
        Outcome::Unplaced(Reason::Absent) if student.marks.len() > 1 => {
            "There is no mark on record for any part. An absence is never counted as 0."
        }
        Outcome::Unplaced(Reason::Absent) => "There is no mark on record. An absence is never counted as 0.",
        Outcome::Unplaced(Reason::Incomplete) => {
            "A mark is missing, so there is no total. An absence is never counted as 0."
        }
        Outcome::Unplaced(Reason::Excluded) => "The student was left out of this placement by their ID.",
        Outcome::Unplaced(Reason::NoSplit) => {
            "No line could be drawn in this group, which has no two different results."
        }
        Outcome::Unplaced(Reason::UnknownGroup) => "The lines were drawn earlier, and there were none for this group.",
        Outcome::Unplaced(Reason::NoSeats) => "No seats were set for this group.",
        Outcome::Rejected => "The student's record has a fault, and was set aside until it is corrected.",
        Outcome::NotStudent => "This row was taken for something other than a student, such as a total.",
        Outcome::Placed(_)
        | Outcome::Filtered
        | Outcome::Unplaced(Reason::Duplicate | Reason::Ineligible | Reason::Fixed | Reason::Kept) => {
            return None;
        }
    })
}

fn shown(text: &str) -> String {
    printable(&shortened(text, 120))
}

fn or_blank(cell: &str) -> String {
    if cell.is_empty() { "blank".into() } else { shown(cell) }
}
