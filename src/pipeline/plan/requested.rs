//! The key and the rule as the options ask for them, checked as far as they can be without the input.

use std::collections::HashSet;

use crate::engine::key::Order;
use crate::engine::{ChoiceOrder, Classes, Rule, Score, SectionNames, Ties, UNPLACED};
use crate::error::{Code, Error, Result};
use crate::options::{DecimalMark, LineRange, MarkRange, Settings};
use crate::remedy::Remedy;
use crate::rows::Cell;
use crate::rows::number::{self, Form};
use crate::summary::{Key, ScorePart, TieBreak};
use crate::text::{fold, fold_spacing, quoted, quoted_list, trim};

const MAX_CHOICES: usize = 100;
/// A column of labels numbers them in a byte.
const MAX_WITH_NAMES: usize = 250;
const MAX_TIE_BREAKS: usize = 8;
/// Each has a bit in a row's mask.
const MAX_CONDITIONS: usize = 32;

pub(super) fn rule(settings: &Settings, score_order: Order) -> Result<Rule> {
    let mut rule = Rule::default().with_sizes(&settings.sizes);
    if !settings.classes.is_empty() {
        rule.classes = settings.classes.iter().map(|name| name.trim().to_owned()).collect();
    }
    rule.cutoffs = (!settings.cutoffs.is_empty()).then(|| settings.cutoffs.clone());
    rule.ties = settings.ties.first().copied().unwrap_or_default();
    rule.ties_by_line = (settings.ties.len() > 1).then(|| settings.ties.clone());
    rule.lottery.clone_from(&settings.lottery);
    rule.sizes_from = settings.sizes_from.as_ref().map(|path| path.display().to_string());
    if rule.lottery.is_some() && !settings.ties.is_empty() {
        return Err(
            Error::bad_rule("--lottery settles ties, so it can't go with --ties").with_remedy("leave one of them out")
        );
    }
    if rule.lottery.as_deref().is_some_and(|seed| trim(seed).is_empty()) {
        return Err(Error::bad_rule("--lottery has an empty seed")
            .with_remedy("give it a text that nobody could know beforehand"));
    }
    if rule.sizes_from.is_some() && settings.by.is_empty() {
        return Err(Error::bad_rule("--sizes-from gives sizes to groups, and there are none")
            .with_remedy(Remedy::new("name their column").ask("by", "COL")));
    }
    if !settings.choice.is_empty() {
        rule.choices =
            Some(if settings.choices_first { ChoiceOrder::FirstChoicesFirst } else { ChoiceOrder::BestFirst });
        (rule.ties, rule.ties_by_line) = (Ties::Include, None);
        check_choices(settings)?;
    } else if settings.choices_first {
        return Err(Error::bad_rule("--choices-first orders choices, and there are none")
            .with_remedy(Remedy::new("name their columns").ask("choice", "COL")));
    }
    if rule.classes.len() == 1
        && (settings.sections.is_empty() || rule.sizes_from.is_some() || !settings.require.is_empty())
    {
        return Err(Error::bad_rule(
            "--classes has one name, and a single class has only sections, with no sizes or conditions",
        )
        .with_remedy(Remedy::new("list the classes best first").ask("classes", "A,B,C"))
        .or_remedy(Remedy::new("or deal the one class").ask("sections", "CLASS=N")));
    }
    rule.check(score_order)?;
    Ok(rule)
}

fn check_choices(settings: &Settings) -> Result<()> {
    if settings.choice.len() > MAX_CHOICES {
        return Err(Error::bad_rule(format!("there are more than {MAX_CHOICES} choices"))
            .with_remedy("give --choice fewer times"));
    }
    if settings.ties.iter().any(|&ties| ties != Ties::Include) {
        return Err(Error::bad_rule(
            "with --choice, equal students at a last seat all get in, so it can't go with other --ties",
        )
        .with_remedy(Remedy::new("admit them all").set("ties", "include"))
        .or_remedy(Remedy::new("or leave it out, and draw lots").ask("lottery", "SEED")));
    }
    if settings.sizes.is_empty() && settings.sizes_from.is_none() && settings.cutoffs.is_empty() {
        return Err(Error::bad_rule("--choice fills seats, and no class has any")
            .with_remedy(Remedy::new("give each class but the last its seats").ask("sizes", "N,N")));
    }
    Ok(())
}

pub(super) fn check_draft(settings: &Settings) -> Result<()> {
    if settings.draft && (settings.keep.is_none() || settings.cutoffs_from.is_none()) {
        let remedy = Remedy::new("name them").ask("keep", "TABLE").ask("cutoffs_from", "SUMMARY");
        return Err(Error::bad_rule("--draft needs the draft's table and its summary").with_remedy(remedy));
    }
    Ok(())
}

pub(super) fn check_margin(settings: &Settings) -> Result<()> {
    match settings.margin {
        Some(_) if settings.keep.is_none() => {
            Err(Error::bad_rule("--margin is about an earlier placement, and there is none")
                .with_remedy(Remedy::new("name its table").ask("keep", "TABLE")))
        }
        Some(margin) if margin < Score::default() => {
            Err(Error::bad_rule("--margin is below 0").with_remedy("give it 0 or more"))
        }
        _ => Ok(()),
    }
}

/// The `classes` with their sections.
pub(super) fn classes(settings: &Settings, classes: &[String]) -> Result<Classes> {
    let mut sections = vec![SectionNames::default(); classes.len()];
    for wanted in &settings.sections {
        wanted.check()?;
        let class = quoted(&wanted.class);
        let Some(index) = classes.iter().position(|name| fold(name) == fold(&wanted.class)) else {
            return Err(Error::bad_rule(format!("--sections names {class}, which is no class"))
                .with_remedy(format!("give one of {}", quoted_list(classes))));
        };
        if !sections[index].labels.is_empty() {
            return Err(Error::bad_rule(format!("--sections names {class} twice")).with_remedy("name it once"));
        }
        let label = |section: usize| {
            wanted.names.get(section).map_or_else(|| (section + 1).to_string(), |name| trim(name).into())
        };
        sections[index] =
            SectionNames { labels: (0..wanted.count).map(label).collect(), are_named: !wanted.names.is_empty() };
    }
    if !settings.balance.is_empty() && settings.sections.is_empty() {
        return Err(Error::bad_rule("--balance spreads students over sections, and there are none")
            .with_remedy(Remedy::new("make some").ask("sections", "CLASS=N")));
    }
    let classes = Classes::new(classes.to_vec(), sections);
    if classes.has_named_sections() {
        check_section_names(&classes)?;
    }
    Ok(classes)
}

/// A name must tell one room, on the wall and in a cell of `--fixed`.
fn check_section_names(classes: &Classes) -> Result<()> {
    if classes.section_labels().count() > MAX_WITH_NAMES {
        return Err(Error::bad_rule(format!("where sections have names, there are at most {MAX_WITH_NAMES} in all"))
            .with_remedy("number them instead"));
    }
    let mut names: HashSet<_> = classes.iter().map(String::as_str).chain([UNPLACED]).map(fold_spacing).collect();
    let sections = classes.rooms().filter(|place| place.section > 0).map(|place| classes.name_of(place));
    match { sections }.find(|name| !names.insert(fold_spacing(name))) {
        Some(name) => Err(Error::bad_rule(format!("the section name {} repeats another, or a class's", quoted(&name)))
            .with_remedy("give each section a name of its own")),
        None => Ok(()),
    }
}

pub(super) fn check_conditions(key: &Key) -> Result<()> {
    if key.conditions().count() > MAX_CONDITIONS {
        return Err(Error::bad_rule(format!("there are more than {MAX_CONDITIONS} conditions"))
            .with_remedy("give --where and --require fewer times"));
    }
    key.conditions().try_for_each(|condition| condition.bound(&key.points).map(drop))
}

pub(super) fn check_ranges(settings: &Settings) -> Result<()> {
    // The builder takes any two numbers, so they are checked as their text would be.
    settings.range.iter().try_for_each(|range| range.to_string().parse::<MarkRange>().map(drop))?;
    settings.rows.iter().try_for_each(|rows| rows.to_string().parse::<LineRange>().map(drop))
}

pub(super) fn key(settings: &Settings) -> Result<Key> {
    if settings.tie_break.len() > MAX_TIE_BREAKS {
        return Err(Error::bad_rule(format!("there are more than {MAX_TIE_BREAKS} tie-breaks"))
            .with_remedy("give --tie-break fewer times"));
    }
    let has_separators = |marker: &&String| {
        let read = number::parse(Cell::Text(marker.as_bytes()), DecimalMark::Point);
        read.is_ok_and(|number| number.form == Form::Plain) && marker.parse::<Score>().is_err()
    };
    if let Some(marker) = settings.absent.iter().find(has_separators) {
        return Err(Error::new(
            Code::BadOption,
            format!("--absent {} is a number, which is matched by its value", quoted(marker)),
        )
        .with_remedy("write it with a decimal point and no separators, whatever the file does"));
    }
    let tie_break = |text: &String| {
        let (column, order) = parse_tie_break(text);
        TieBreak { column: column.to_owned(), order: order.unwrap_or_default(), dates: None }
    };
    Ok(Key {
        id: settings.id.clone(),
        score: settings.score.iter().map(|column| ScorePart::new(column.clone(), 1.into())).collect(),
        partial_totals: settings.partial_totals,
        tie_break: settings.tie_break.iter().map(tie_break).collect(),
        by: settings.by.clone(),
        absent: settings.absent.clone(),
        exclude: settings.exclude.iter().map(|id| trim(id).to_owned()).collect(),
        lower_is_better: settings.lower_is_better,
        filter: settings.filter.clone(),
        require: settings.require.clone(),
        points: settings.points.clone(),
        best: settings.best,
        mean: settings.mean,
        round: settings.round,
        choice: settings.choice.clone(),
    })
}

/// The column of `COL[:asc]`, and its order if one is given.
pub(super) fn parse_tie_break(text: &str) -> (&str, Option<Order>) {
    let ordered = text
        .rsplit_once(':')
        .and_then(|(column, order)| Some((column, Some(order.to_ascii_lowercase().parse().ok()?))));
    ordered.unwrap_or((text, None))
}
