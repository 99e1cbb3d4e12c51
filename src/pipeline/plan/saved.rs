//! Cutoffs taken from an earlier summary.

use std::collections::HashMap;
use std::path::Path;

use super::requested::parse_tie_break;
use super::scoring;
use crate::engine::{Cutoff, Reason, Rule, Ticket};
use crate::error::{Error, Result};
use crate::note::NoteCode;
use crate::options::{Settings, Trait};
use crate::summary::{Admits, Class, Condition, Group, GroupStatus, Key, Summary};
use crate::text::counted;

pub(crate) struct SavedCutoffs {
    by_group: HashMap<Vec<String>, Option<Vec<Cutoff>>>,
    /// The names of the columns that the saved key has.
    columns: Vec<String>,
    /// Whether they were drawn for newcomers alone, around a kept table.
    pub are_for_seats_left: bool,
    /// The summary that they come from. A draft's come from wherever it took them, if it didn't draw them.
    pub source: Option<String>,
}

impl SavedCutoffs {
    /// Returns the saved rule too, and fills `key` with what the user didn't name anew.
    pub(crate) fn load(path: &Path, json: Option<&str>, settings: &Settings, key: &mut Key) -> Result<(Rule, Self)> {
        if let Some(flag) = settings.first_with(Trait::Rule) {
            return Err(conflict(&flag));
        }
        let summary = json.map_or_else(|| Summary::read(path), |json| Summary::from_json(json, path))?;
        let conditions =
            summary.key.require.iter().try_for_each(|condition| condition.bound(&summary.key.points).map(drop));
        let checked = conditions.and_then(|()| summary.rule.check(summary.key.score_order()));
        let names_class =
            |condition: &Condition| condition.class.as_ref().is_none_or(|class| summary.rule.classes.contains(class));
        if summary.key.choice.is_empty() != summary.rule.choices.is_none()
            || !summary.key.require.iter().all(names_class)
        {
            return Err(Summary::malformed(path, "its choices or conditions don't fit its classes"));
        }
        if summary.key.score.is_empty() {
            return Err(Summary::malformed(path, "it names no score column"));
        }
        checked.and_then(|()| scoring::check(&summary.key)).map_err(|error| Summary::malformed(path, error.cause()))?;
        let cutoffs = summary.groups.iter().map(|group| Some((group.values.clone(), cutoffs_of(group, &summary)?)));
        let cutoffs = cutoffs
            .collect::<Option<_>>()
            .ok_or_else(|| Summary::malformed(path, "a group's lines don't fit the classes and the key"))?;
        let rule = &summary.rule;
        let were_drawn_for_seats_left = summary.has_earlier_placement()
            && !summary.options.contains_key("margin")
            && summary.cutoffs_from.is_none()
            && (!rule.sizes().is_empty() || rule.sizes_from.is_some() || rule.cutoffs.is_none());
        // A run that takes such lines saves them again.
        let were_taken = summary.notes.iter().any(|note| note.code == NoteCode::KeptLines.to_string());
        let are_for_seats_left = were_drawn_for_seats_left || were_taken;
        let source = if settings.draft { summary.cutoffs_from } else { Some(path.display().to_string()) };
        let saved = Key { filter: Vec::new(), ..summary.key };
        let columns = saved.columns().cloned().collect();
        *key = merge(saved, key, settings)?;
        Ok((summary.rule, Self { by_group: cutoffs, columns, are_for_seats_left, source }))
    }

    pub(crate) fn has_column(&self, name: &str) -> bool {
        self.columns.iter().any(|own| own == name)
    }

    pub(crate) fn of(&self, values: &[String]) -> Result<&[Cutoff], Reason> {
        self.by_group.get(values).ok_or(Reason::UnknownGroup)?.as_deref().ok_or(Reason::NoSplit)
    }
}

/// A group's cutoffs, if it has any; the outer `None` if they are malformed.
fn cutoffs_of(group: &Group, summary: &Summary) -> Option<Option<Vec<Cutoff>>> {
    if group.values.len() != summary.key.by.len() {
        return None;
    }
    if group.status == GroupStatus::NoSplit {
        return Some(None);
    }
    let orders = summary.key.orders();
    let cutoff = |class: &Class| match class.admits {
        Admits::Nobody => Some(Cutoff::Nobody),
        Admits::Rest => Some(Cutoff::Rest),
        Admits::FromLine if ![0, orders.tie_breaks.len()].contains(&class.tie_break.len()) => None,
        Admits::FromLine => {
            let key = orders.encode(class.cutoff?, &class.tie_break);
            let Some(ticket) = &class.last_ticket else { return Some(Cutoff::From(key)) };
            let is_drawn = summary.rule.lottery.is_some() && class.tie_break.len() == orders.tie_breaks.len();
            Some(Cutoff::Drawn(key, Ticket::parse(ticket).filter(|_| is_drawn)?))
        }
    };
    let at_choice = |class: &Class| match class.closing_choice() {
        None => cutoff(class),
        Some(choice) => Some(Cutoff::AtChoice(
            choice.checked_sub(1).filter(|_| summary.rule.choices.is_some())? as usize,
            cutoff(class)?.into(),
        )),
    };
    let cutoffs: Vec<_> = group.classes.iter().map(at_choice).collect::<Option<_>>()?;
    (group.classes.iter().map(|class| &class.name).eq(&summary.rule.classes) && cutoffs.last() == Some(&Cutoff::Rest))
        .then_some(Some(cutoffs))
}

fn merge(mut saved: Key, given: &Key, settings: &Settings) -> Result<Key> {
    if given.partial_totals && !saved.partial_totals {
        return Err(conflict("--partial-totals"));
    }
    if given.lower_is_better && !saved.lower_is_better {
        return Err(conflict("--lower-is-better"));
    }
    // The same requirements may name this year's columns.
    let is_alike =
        |(given, saved): (&Condition, &Condition)| (given.operator, &given.value) == (saved.operator, &saved.value);
    if !given.require.is_empty()
        && (given.require.len() != saved.require.len() || !given.require.iter().zip(&saved.require).all(is_alike))
    {
        return Err(conflict("another --require"));
    }
    saved.require.iter_mut().zip(&given.require).for_each(|(saved, given)| saved.column.clone_from(&given.column));
    saved.filter.clone_from(&given.filter);
    let given_orders = settings.tie_break.iter().map(|text| parse_tie_break(text).1);
    if given_orders.zip(&saved.tie_break).any(|(given, saved)| given.is_some_and(|order| order != saved.order)) {
        return Err(conflict("another order for --tie-break"));
    }
    rename(
        "--score",
        saved.score.iter_mut().map(|part| &mut part.column),
        given.score.iter().map(|part| &part.column),
    )?;
    rename(
        "--tie-break",
        saved.tie_break.iter_mut().map(|part| &mut part.column),
        given.tie_break.iter().map(|part| &part.column),
    )?;
    rename("--choice", saved.choice.iter_mut(), given.choice.iter())?;
    rename("--by", saved.by.iter_mut(), given.by.iter())?;
    if !given.id.is_empty() {
        saved.id.clone_from(&given.id);
    }
    for (list, more) in [(&mut saved.absent, &given.absent), (&mut saved.exclude, &given.exclude)] {
        let new: Vec<_> = more.iter().filter(|entry| !list.contains(entry)).cloned().collect();
        list.extend(new);
    }
    Ok(saved)
}

fn rename<'a>(
    option: &str,
    saved: impl ExactSizeIterator<Item = &'a mut String>,
    given: impl ExactSizeIterator<Item = &'a String>,
) -> Result<()> {
    if ![0, saved.len()].contains(&given.len()) {
        return Err(Error::bad_rule(format!(
            "{option} names {}, but the saved lines were drawn with {}",
            counted(given.len() as u64, "column"),
            saved.len()
        ))
        .with_remedy(format!("name as many, or leave {option} out")));
    }
    saved.zip(given).for_each(|(saved, given)| saved.clone_from(given));
    Ok(())
}

fn conflict(option: &str) -> Error {
    Error::bad_rule(format!("--cutoffs-from takes the rule from the summary, so it can't go with {option}"))
        .with_remedy("leave one of them out")
}
