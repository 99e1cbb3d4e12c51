//! The pipeline in two halves, for an engine that moves the data itself, as Spark does.
//!
//! Its executors turn rows into keys with [`read_keys`]. It counts equal keys, its driver passes the
//! counts to [`decide`], and it joins the result back on. What is left to it needs a shuffle: finding
//! repeated IDs, keeping the best of each, and naming the top students.

use std::collections::{BTreeMap, BTreeSet};

use polars::prelude::{Column, DataFrame};
use serde::Deserialize;

use super::census::{Census, note_for};
use super::decision::Decision;
use super::placer::Placer;
use super::plan::Plan;
use super::{columns, repeats, survey};
use crate::control::Stage;
use crate::error::{Place, Result};
use crate::input::{Batch, Cohort};
use crate::note::{NoteCode, Notes};
use crate::options::Options;
use crate::output::{AddedColumns, Placed, frame_error};
use crate::placement::key;
use crate::rows::{
    Cells, ColumnSpelling, DecimalMark, Groups, Judge, Purpose, Status, Trait, Verdicts, is_ruined, number,
};
use crate::summary::{Key, Summary};
use crate::text::normalize;

const SCORED: &str = "scored";
const NOT_STUDENT: &str = "not_student";
/// Joins the parts of an ID, which `/` couldn't without confusing `a/b`, `c` with `a`, `b/c`.
const JOINER: &str = "\u{1f}";

/// A value that shows how its column spells numbers: the column's place among the numeric ones, and the text.
pub type Witness = (usize, String);

/// What the executors found beside the keys.
#[derive(Deserialize)]
pub struct Findings {
    /// The rows with a rounded number.
    rounded: u64,
    /// The students whose ID has no digit.
    odd_ids: u64,
    /// How many rows each excluded ID matched.
    exclusions: BTreeMap<String, u64>,
}

/// The key that `options` mean in a frame of this schema, and the positions of the columns that it uses.
/// Only the frame's names are looked at.
pub fn choose_key(schema: &DataFrame, options: &Options) -> Result<(Key, Vec<usize>)> {
    let (plan, cohort) = (Plan::new(options)?, Cohort::of_frame(schema)?);
    let (criteria, key) = columns::choose(&plan, &cohort, &mut Notes::default())?;
    plan.check_clashes(plan.added(&key), &cohort)?;
    Ok((key, [&criteria.id, criteria.groups.columns(), &criteria.numeric_columns()].concat()))
}

/// For each row: `status`, `id`, `ruined`, `odd`, `rounded` and `witnesses`, then `group0…` and `key0…`.
///
/// `marks` has the decimal mark of each numeric column, or nothing to assume points.
pub fn read_keys(frame: &DataFrame, options: &Options, key: &Key, marks: &[DecimalMark]) -> Result<DataFrame> {
    let mut options = options.clone();
    options.settings.cutoffs_from = None;
    let plan = Plan { key: key.clone(), threads: 1, ..Plan::new(&options)? };
    let mut cohort = Cohort::of_frame(frame)?;
    let (criteria, _) = columns::choose(&plan, &cohort, &mut Notes::default())?;
    survey::prepare(&mut cohort, &criteria);
    cohort.parts[0].marks.iter_mut().zip(marks).for_each(|(assumed, &known)| *assumed = known);

    let (mut status, mut ids, mut witnesses) = (Vec::new(), Vec::new(), vec![None; frame.height()]);
    let (mut ruined, mut odd, mut rounded) = (Vec::new(), vec![false; frame.height()], vec![false; frame.height()]);
    let (mut groups, mut keys) = (vec![Vec::new(); key.by.len()], vec![Vec::new(); criteria.key_width()]);
    let new_worker = || {
        let mut judge = Judge::new(&criteria, Purpose::FindRepeats);
        move |batch: &Batch<'_>, verdicts: &mut Verdicts| judge.judge(batch, &batch.part.marks, None, verdicts)
    };
    cohort.scan(plan.pass(Stage::Counting), new_worker, |batch, verdicts| {
        if let Some(&(row, fault)) = verdicts.faults.first() {
            return Err(fault.to_error(batch, row, Place::default(), &cohort.names));
        }
        let (first, numeric) = (status.len(), criteria.numeric_columns());
        verdicts.odd_ids.iter().for_each(|&row| odd[first + row] = true);
        verdicts.rounded.iter().for_each(|&(row, _)| rounded[first + row] = true);
        let seen: Vec<Witness> =
            verdicts.traits.iter().map(|&(row, index, _)| (index, batch.string(row, numeric[index]))).collect();
        witnesses[first] = serde_json::to_string(&seen).ok();
        for (row, &verdict) in verdicts.status.iter().enumerate() {
            status.push(match verdict {
                Status::Scored => SCORED.to_owned(),
                Status::Unplaced(reason) => reason.to_string(),
                Status::NotStudent | Status::Rejected => NOT_STUDENT.to_owned(),
            });
            let id: Vec<_> = criteria.id.iter().map(|&column| batch.string(row, column)).collect();
            ruined.push(is_ruined(batch, row, &criteria));
            ids.push((!id.is_empty() && !id.contains(&String::new()) && verdict.is_student()).then(|| id.join(JOINER)));
            for (values, &column) in groups.iter_mut().zip(criteria.groups.columns()) {
                values.push(if verdict.is_student() { normalize(&batch.string(row, column)) } else { String::new() });
            }
            for (parts, &part) in keys.iter_mut().zip(verdicts.key(row)) {
                parts.push(if verdict == Status::Scored { part } else { key::ABSENT });
            }
        }
        Ok(())
    })?;
    let mut columns = vec![
        Column::new("status".into(), status),
        Column::new("id".into(), ids),
        Column::new("ruined".into(), ruined),
        Column::new("odd".into(), odd),
        Column::new("rounded".into(), rounded),
        Column::new("witnesses".into(), witnesses),
    ];
    columns.extend(
        groups.into_iter().enumerate().map(|(index, values)| Column::new(format!("group{index}").into(), values)),
    );
    columns.extend(keys.into_iter().enumerate().map(|(index, parts)| Column::new(format!("key{index}").into(), parts)));
    DataFrame::new(frame.height(), columns).map_err(frame_error)
}

/// The decimal mark of each numeric column, from the witnesses of the whole frame. It also fills in what
/// the key's marks are out of, and fails where one run would.
pub fn settle_marks(key: &mut Key, options: &Options, witnesses: &BTreeSet<Witness>) -> Result<Vec<DecimalMark>> {
    let names: Vec<_> = key
        .score
        .iter()
        .map(|part| &part.column)
        .chain(key.tie_break.iter().map(|tie_break| &tie_break.column))
        .cloned()
        .collect();
    let settle = |(index, name): (usize, &String)| {
        let mut spelling = ColumnSpelling::default();
        for (_, text) in witnesses.iter().filter(|(column, _)| *column == index) {
            let Ok(read) = number::read_any(text.as_bytes(), DecimalMark::Point) else { continue };
            for shows in [Trait::Form(read.form), Trait::Clue(read.clue)] {
                spelling.observe(shows, 0, || (Place::default().in_column(name), text.clone()))?;
            }
        }
        if let Some(part) = key.score.get_mut(index) {
            part.out_of = spelling.out_of(part.out_of)?;
        }
        options
            .settings
            .decimal
            .map_or_else(|| Ok(spelling.needed_mark(0, DecimalMark::Point)?.unwrap_or(DecimalMark::Point)), Ok)
    };
    names.iter().enumerate().map(settle).collect()
}

/// The error for an `id` that repeats.
pub fn repeated(id: &str, is_ruined: bool) -> crate::Error {
    repeats::repeated(&id.split(JOINER).map(str::to_owned).collect::<Vec<_>>(), is_ruined, None)
}

/// Draws the lines from the `count` of each `status`, `group0…` and `key0…`.
///
/// Returns, for each of those rows, the placement columns and then `standing`: `top`, `runner_up` or null.
pub fn decide(counts: &DataFrame, options: &Options, key: &Key, findings: Findings) -> Result<(DataFrame, Summary)> {
    let plan = Plan::new(options)?;
    let registry = Groups::new((0..key.by.len()).collect());
    let verdicts = read_counts(counts, key, &registry)?;
    let mut census = take_census(&verdicts, key, findings);
    let mut decision =
        Decision::reach(&plan, key, &registry, &mut census, Cohort::of_frame(counts)?.describe(), plan.settings.rank)?;
    decision.require_a_split()?;
    decision.close_notes(&plan)?;

    let mut placed = Placed { verdicts, ..Placed::default() };
    Placer::new(&decision.groups).place(&mut placed);
    let mut added = AddedColumns::new(&plan.added(key), plan.prefix(), &plan.rule.classes);
    added.add(&placed)?;
    let (verdicts, orders) = (&placed.verdicts, key.orders());
    let by_number: BTreeMap<_, _> =
        decision.groups.iter().map(|group| group.number).zip(&decision.summary.groups).collect();
    let standing = |row: usize| {
        let group = (verdicts.status[row] == Status::Scored).then(|| by_number[&verdicts.group(row)])?;
        let holds = |standing: &crate::summary::Standing| {
            key::encode(standing.score, &standing.tie_break, &orders) == verdicts.key(row)
        };
        [("top", &group.top), ("runner_up", &group.runner_up)]
            .into_iter()
            .find(|(_, standing)| standing.as_ref().is_some_and(holds))
            .map(|(name, _)| name)
    };
    let mut columns = added.finish();
    columns.push(Column::new("standing".into(), (0..counts.height()).map(standing).collect::<Vec<_>>()));
    Ok((DataFrame::new(counts.height(), columns).map_err(frame_error)?, decision.summary))
}

fn read_counts(counts: &DataFrame, key: &Key, registry: &Groups) -> Result<Verdicts> {
    let texts = |name: String| {
        counts
            .column(&name)
            .and_then(|column| Ok(column.str()?.iter().map(Option::unwrap_or_default).collect::<Vec<_>>()))
            .map_err(frame_error)
    };
    let integers = |name: String| {
        counts
            .column(&name)
            .and_then(|column| Ok(column.i64()?.iter().map(Option::unwrap_or_default).collect::<Vec<_>>()))
            .map_err(frame_error)
    };
    let key_width = 1 + key.tie_break.len();
    let groups = (0..key.by.len()).map(|index| texts(format!("group{index}"))).collect::<Result<Vec<_>>>()?;
    let keys = (0..key_width).map(|index| integers(format!("key{index}"))).collect::<Result<Vec<_>>>()?;
    let mut verdicts = Verdicts {
        key_width,
        counts: integers("count".into())?.into_iter().map(i64::unsigned_abs).collect(),
        ..Verdicts::default()
    };
    for (row, status) in texts("status".into())?.into_iter().enumerate() {
        let status = match status {
            SCORED => Status::Scored,
            NOT_STUDENT => Status::NotStudent,
            reason => Status::Unplaced(reason.parse()?),
        };
        let values = groups.iter().map(|values| values[row].to_owned());
        verdicts.groups.push(if status.is_student() { registry.number(values.collect())? } else { 0 });
        verdicts.keys.extend(keys.iter().map(|parts| parts[row]));
        verdicts.status.push(status);
    }
    Ok(verdicts)
}

fn take_census(verdicts: &Verdicts, key: &Key, findings: Findings) -> Census {
    let mut census = Census::default();
    census.exclusions = findings.exclusions.into_iter().map(|(id, rows)| (id.replace(JOINER, "/"), rows)).collect();
    let mut noted = BTreeMap::from([(NoteCode::Rounded, findings.rounded), (NoteCode::NoId, key.id.is_empty().into())]);
    for row in census.groups.add(verdicts).1 {
        let (group, count) = (census.groups.get(verdicts.group(row)), verdicts.count(row));
        match verdicts.status[row] {
            Status::Unplaced(reason) => {
                *group.unplaced.entry(reason).or_default() += count;
                note_for(reason).into_iter().for_each(|code| *noted.entry(code).or_default() += count);
            }
            _ => census.not_students += count,
        }
    }
    noted.insert(NoteCode::NotStudent, census.not_students);
    if findings.odd_ids * 10 <= verdicts.counts.iter().sum::<u64>() - census.not_students {
        noted.insert(NoteCode::OddId, findings.odd_ids);
    }
    noted.into_iter().for_each(|(code, count)| census.notes.add_many(code, count, || ""));
    census
}
