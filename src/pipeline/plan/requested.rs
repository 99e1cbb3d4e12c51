//! The key and the rule as the options ask for them, checked as far as they can be without the input.

use crate::engine::key::Order;
use crate::engine::{Rule, Score};
use crate::error::{Code, Error, Result};
use crate::options::{DecimalMark, LineRange, MarkRange, SectionCount, Settings};
use crate::remedy::Remedy;
use crate::rows::Cell;
use crate::rows::number::{self, Form};
use crate::summary::{Key, ScorePart, TieBreak};
use crate::text::{fold, quoted, quoted_list, trim};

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
        return Err(bad_rule("--lottery settles ties, so it can't go with --ties").with_remedy("leave one of them out"));
    }
    if rule.lottery.as_deref().is_some_and(|seed| trim(seed).is_empty()) {
        return Err(
            bad_rule("--lottery has an empty seed").with_remedy("give it a text that nobody could know beforehand")
        );
    }
    if rule.sizes_from.is_some() && settings.by.is_empty() {
        return Err(bad_rule("--sizes-from gives sizes to groups, and there are none")
            .with_remedy(Remedy::new("name their column").ask("by", "COL")));
    }
    rule.check(score_order)?;
    Ok(rule)
}

/// For each class, how many sections it is dealt into, or 0.
pub(super) fn sections(settings: &Settings, classes: &[String]) -> Result<Vec<u8>> {
    let mut counts = vec![0; classes.len()];
    for wanted in &settings.sections {
        // The builder takes any number, so it is checked as its text would be.
        let SectionCount { class, count } = wanted.to_string().parse()?;
        let Some(index) = classes.iter().position(|own| fold(own) == fold(&class)) else {
            return Err(bad_rule(format!("--sections names {}, which is no class", quoted(&class)))
                .with_remedy(format!("give one of {}", quoted_list(classes))));
        };
        if std::mem::replace(&mut counts[index], count as u8) != 0 {
            return Err(bad_rule(format!("--sections names {} twice", quoted(&class))).with_remedy("name it once"));
        }
    }
    if settings.balance.is_some() && settings.sections.is_empty() {
        return Err(bad_rule("--balance spreads students over sections, and there are none")
            .with_remedy(Remedy::new("make some").ask("sections", "CLASS=N")));
    }
    Ok(counts)
}

pub(super) fn check_conditions(key: &Key) -> Result<()> {
    if key.conditions().count() > MAX_CONDITIONS {
        return Err(bad_rule(format!("there are more than {MAX_CONDITIONS} conditions"))
            .with_remedy("give --where and --require fewer times"));
    }
    key.conditions().try_for_each(|condition| condition.bound(&key.points).map(drop))
}

fn bad_rule(cause: impl Into<String>) -> Error {
    Error::new(Code::BadRule, cause)
}

pub(super) fn check_ranges(settings: &Settings) -> Result<()> {
    // The builder takes any two numbers, so they are checked as their text would be.
    settings.range.iter().try_for_each(|range| range.to_string().parse::<MarkRange>().map(drop))?;
    settings.rows.iter().try_for_each(|rows| rows.to_string().parse::<LineRange>().map(drop))
}

pub(super) fn key(settings: &Settings) -> Result<Key> {
    if settings.tie_break.len() > MAX_TIE_BREAKS {
        return Err(Error::new(Code::BadRule, format!("there are more than {MAX_TIE_BREAKS} tie-breaks"))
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
    })
}

/// The column of `COL[:asc]`, and its order if one is given.
pub(super) fn parse_tie_break(text: &str) -> (&str, Option<Order>) {
    let ordered = text
        .rsplit_once(':')
        .and_then(|(column, order)| Some((column, Some(order.to_ascii_lowercase().parse().ok()?))));
    ordered.unwrap_or((text, None))
}
