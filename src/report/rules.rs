//! A rule in plain words, for the terminal and the report alike.

use super::wording;
use crate::engine::{ChoiceOrder, Shares, Size, Ties};
use crate::summary::{Condition, Group, Key, Operator, Rule, Summary};
use crate::text::{counted, joined, thousands};

/// Who is in the cohort, how the lines were drawn, and who can't take a seat, as sentences.
pub(crate) fn sentences(summary: &Summary) -> Vec<String> {
    let (key, rule) = (&summary.key, &summary.rule);
    let last = rule.classes.last().map_or("", String::as_str);
    let filters = key.filter.iter().map(|own| {
        format!("Only rows where {} count; that leaves out {}.", condition(own), counted(own.caught, "row"))
    });
    let requirements = key.require.iter().map(|own| {
        if let Some(class) = &own.class {
            return format!(
                "{class} is only for a student whose {}; that bars {}.",
                condition(own),
                counted(own.caught, "student")
            );
        }
        format!(
            "Only a student whose {} takes a seat; that sends {} to {last}.",
            condition(own),
            counted(own.caught, "student")
        )
    });
    let lines = match &summary.cutoffs_from {
        Some(path) => format!("The lines are those saved in {path}; these students did not move them."),
        None => sizes(rule, key, None),
    };
    filters
        .chain([lines])
        .chain(ties(summary))
        .chain(requirements)
        .chain(given(summary))
        .chain(sections(summary))
        .collect()
}

/// Who has a place that the rule didn't give them.
fn given(summary: &Summary) -> impl Iterator<Item = String> {
    let option = |name: &str| summary.options.get(name).and_then(|value| value.as_str());
    let fixed = option("fixed")
        .map(|column| format!("The school placed those whom {column} names a class for, and they take seats."));
    let kept = option("keep").map(|table| match option("margin") {
        None => format!("Everyone placed in {table} stays, and the rule is for the others."),
        Some(margin) => {
            format!("A student placed in {table} stays if their score, give or take {margin}, is in their old class.")
        }
    });
    fixed.into_iter().chain(kept)
}

/// How students are ordered.
pub(super) fn order(key: &Key) -> String {
    let best = if key.lower_is_better { "lowest" } else { "highest" };
    let mut order = format!("Students are ordered by {}, {best} first.", wording::score(key));
    if !key.tie_break.is_empty() {
        order += &format!(" Between equal scores, {} wins.", wording::tie_breaks(key));
    }
    if !key.points.is_empty() {
        order += &format!(
            " Grades are worth: {}.",
            joined(key.points.iter().map(|grade| format!("{} {}", grade.name, grade.points)), ", ")
        );
    }
    order
}

/// What becomes of a missed paper.
pub(super) fn absences(key: &Key) -> String {
    let wanted = key.best.map_or("a mark in every part".into(), |best| counted(best as u64, "mark"));
    match (key.partial_totals && key.score.len() > 1, key.mean) {
        (true, true) => {
            "A missed paper is left out of the mean. A student with no mark at all is left unplaced.".into()
        }
        (true, false) => format!(
            "For a student without {wanted}, a missed paper counts as 0. One with no mark at all is left unplaced."
        ),
        (false, _) if key.best.is_some() => format!(
            "A student without {wanted}, or without a core mark, is left unplaced. An absence is never counted as 0."
        ),
        (false, _) => "A student without a score is left unplaced, and is never counted as 0.".into(),
    }
}

/// The rule for a student of this `group`. It names no file, and no condition, which might name another student.
pub(super) fn for_one_student(summary: &Summary, group: &Group) -> Vec<String> {
    let lines = match summary.cutoffs_from {
        Some(_) => "The lines were drawn earlier, and this result did not move them.".into(),
        None => sizes(&summary.rule, &summary.key, Some(&group.sizes)),
    };
    let lottery = summary.rule.lottery.as_ref().and_then(|_| ties(summary));
    [order(&summary.key), lines].into_iter().chain(lottery).collect()
}

/// `maths is at least 50`
pub(crate) fn condition(Condition { column, operator, value, dates, .. }: &Condition) -> String {
    let relation = match (operator, dates.is_some()) {
        (Operator::Equal, _) => "is",
        (Operator::NotEqual, _) => "is not",
        (Operator::Below, false) => "is below",
        (Operator::AtMost, false) => "is at most",
        (Operator::AtLeast, false) => "is at least",
        (Operator::Above, false) => "is above",
        (Operator::Below, true) => "is before",
        (Operator::AtMost, true) => "is no later than",
        (Operator::AtLeast, true) => "is no earlier than",
        (Operator::Above, true) => "is after",
    };
    format!("{column} {relation} {}", if value.is_empty() { "empty" } else { value })
}

/// With `own`, it is for the one group that a table gave those sizes, or none.
fn sizes(rule: &Rule, key: &Key, own: Option<&[String]>) -> String {
    let Some((last, better)) = rule.classes.split_last() else { return String::new() };
    let which_group = if own.is_some() { "this" } else { "each" };
    let within = if key.by.is_empty() { String::new() } else { format!("In {which_group} {}: ", key.by.join(" and ")) };
    if better.is_empty() {
        return format!("{within}{last} takes everyone who has a score.");
    }
    if rule.shares() == Shares::Equal && rule.sizes_from.is_none() {
        return format!("{within}{} and {last} get equal shares, best first.", better.join(", "));
    }
    let sizes = rule.sizes();
    let share = |(class, name): (usize, &String)| {
        let which = if class == 0 || rule.choices.is_some() { "best" } else { "next" };
        let common = sizes
            .get(class)
            .map(|size| if let Size::Seats(seats) = size { thousands(*seats) } else { size.to_string() });
        let size = match (
            rule.sizes_from.as_ref().filter(|_| own.is_none()),
            own.and_then(|own| own.get(class)).cloned().or(common),
        ) {
            (Some(file), Some(common)) => format!("the {which}, as many as {file} says or else {common},"),
            (Some(file), None) => format!("the {which}, as many as {file} says,"),
            (None, Some(common)) => format!("the {which} {common}"),
            (None, None) => "those".into(),
        };
        let bound = if key.lower_is_better { "at most" } else { "at least" };
        match &rule.cutoffs {
            Some(cutoffs) => format!("{name} takes {size} with {bound} {}", cutoffs[class]),
            None => format!("{name} takes {}", size.trim_end_matches(',')),
        }
    };
    let choosing = match rule.choices {
        None => "",
        Some(ChoiceOrder::BestFirst) => {
            "Best first, each student gets their first choice that has a seat left. Of those who choose it, "
        }
        Some(ChoiceOrder::FirstChoicesFirst) => {
            "All first choices are settled before any second one, and so on. Of those who choose it, "
        }
    };
    format!("{within}{choosing}{}; {last} takes the rest.", joined(better.iter().enumerate().map(share), "; "))
}

fn ties(summary: &Summary) -> Option<String> {
    let rule = &summary.rule;
    if let Some(seed) = &rule.lottery {
        return Some(format!("A tie on a line is settled by lot: the lowest SHA-256 of \"{seed}:ID\" wins."));
    }
    let is_sized = rule.shares() != Shares::Unsized || rule.sizes_from.is_some();
    if summary.cutoffs_from.is_some() || !is_sized || !(rule.ties_by_line.is_some() || has_tie_at_a_line(summary)) {
        return None;
    }
    let policy = |ties| match ties {
        Ties::Nearest => "the line goes where the size comes nearest, the smaller on a draw",
        Ties::Include => "one that straddles a size is admitted whole",
        Ties::Exclude => "one that straddles a size is left out whole",
    };
    let policies = match &rule.ties_by_line {
        Some(lines) => {
            joined(rule.classes.iter().zip(lines).map(|(class, &ties)| format!("for {class}, {}", policy(ties))), "; ")
        }
        None => policy(rule.ties).into(),
    };
    Some(format!("A tie is never split: {policies}."))
}

/// Whether the students just above any line, or just below it, are tied.
fn has_tie_at_a_line(summary: &Summary) -> bool {
    let mut classes = summary.groups.iter().flat_map(|group| &group.classes);
    classes.any(|class| class.on_line.max(class.first_below) > Some(1))
}

fn sections(summary: &Summary) -> impl Iterator<Item = String> {
    let classes = summary.groups.iter().map(|group| &group.classes[..]).find(|classes| !classes.is_empty());
    let balance = match &wording::balanced_columns(summary)[..] {
        [] => String::new(),
        columns => format!(", with each {} spread evenly", joined(columns, " and ")),
    };
    let is_kept = summary.options.contains_key("keep");
    classes.into_iter().flatten().filter(|class| !class.sections.is_empty()).map(move |class| {
        if is_kept {
            return format!("Whoever comes to {} goes to its smallest section.", class.name);
        }
        format!(
            "{} is dealt into {} of even strength{balance}.",
            class.name,
            counted(class.sections.len() as u64, "section")
        )
    })
}
