//! Warning of a workbook's percentages where they meet another scale. A workbook stores 85% as 0.85.

use super::Reading;
use crate::engine::{Cutoff, GroupCounts, Score, Status};
use crate::error::Result;
use crate::input::Batch;
use crate::note::{Example, NoteCode, Notes};
use crate::remedy::Remedy;
use crate::rows::{Cells, IdWork, Test};
use crate::text::quoted;

/// Bonus marks can pass 100%, so only a number this many times full marks is plainly on another scale.
const HEADROOM: f64 = 2.0;
/// A higher number in the format of a percentage is a plain mark, as 85 is when it shows as 8500%.
const HIGHEST_FRACTION: f64 = 10.0;
/// A weight this many times another's shows that the user knows the percentages to be fractions.
const RAISED_WEIGHT: f64 = 5.0;
/// Percentages with a raised weight may be worth as little as one part in this many, as homework is.
const SMALLEST_SHARE: f64 = 20.0;

pub(super) fn notes(reading: &Reading<'_>, counts: &GroupCounts) -> Result<Notes> {
    let mut notes = Notes::default();
    let Reading { plan, cohort, roles, .. } = reading;
    let tested = roles.tests.iter().map(|test| tested_column(reading, test));
    let mut used: Vec<_> = roles.numeric_columns().chain(tested).collect();
    used.sort_unstable();
    used.dedup();
    if used.iter().all(|&column| cohort.percentages_in(column) == 0) {
        return Ok(notes);
    }
    let scales = survey(reading, &used)?;
    let scale_of = |column: usize| &scales[used.partition_point(|&other| other < column)];

    for scale in &scales {
        if let Some(cell) = scale.odd_one_out() {
            notes.add(NoteCode::MixedPercentages, || cell);
        }
    }
    let parts = Vec::from_iter(roles.score_columns().map(scale_of).zip(roles.recipe.worth_of_one_mark()));
    let mut clashes = Vec::from_iter(in_total(reading, &parts));
    if clashes.is_empty() {
        clashes.extend(with_cutoffs(reading, counts, &parts));
    }
    for (condition, test) in plan.key.conditions().zip(&roles.tests) {
        let scale = scale_of(tested_column(reading, test));
        if let Ok(bound) = condition.value.parse::<Score>()
            && let Some(cell) = scale.first_fraction()
            && bound.to_f64() > HEADROOM * scale.full_marks()
        {
            let remedy = Remedy::new(format!("write {bound} as {} in the condition", hundredth(bound)));
            clashes.push((cell.then(format!(", and the condition is {}", quoted(&condition.to_string()))), remedy));
        }
    }
    for (example, _) in &clashes {
        notes.add(NoteCode::ScaleClash, || example.clone());
    }
    notes.set_remedies(NoteCode::ScaleClash, clashes.into_iter().map(|(_, remedy)| remedy));
    Ok(notes)
}

/// The students' numbers in one column. Zeros are left out, since they are the same on any scale.
struct Scale {
    column: usize,
    /// The numbers shown as percentages, of up to [`HIGHEST_FRACTION`].
    fractions: Numbers,
    /// The numbers above 1 that are not among the `fractions`.
    marks: Numbers,
}

#[derive(Default)]
struct Numbers {
    count: u64,
    highest: f64,
    /// The first one's place and value.
    first: Option<Example>,
}

impl Scale {
    fn add(&mut self, reading: &Reading<'_>, batch: &Batch<'_>, row: usize) {
        let column = self.column;
        let Some(score) = reading.value(batch, row, column).score() else { return };
        let numbers = match score.to_f64().abs() {
            0.0 => return,
            ..=HIGHEST_FRACTION if batch.shows_percentage(row, column) => &mut self.fractions,
            ..=1.0 => return,
            _ => &mut self.marks,
        };
        numbers.count += 1;
        numbers.highest = numbers.highest.max(score.to_f64().abs());
        numbers.first.get_or_insert_with(|| {
            let location = batch.cell_location(row, column).in_column(&reading.cohort.names[column]);
            reading.example_at(batch, row, location).then(format!(" has {score}"))
        });
    }

    fn first_fraction(&self) -> Option<Example> {
        self.fractions.first.clone()
    }

    fn full_marks(&self) -> f64 {
        self.fractions.highest.max(self.marks.highest).max(1.0)
    }

    /// If the column has both scales, the first cell on the rarer one.
    fn odd_one_out(&self) -> Option<Example> {
        let rarer = if self.marks.count < self.fractions.count { &self.marks } else { &self.fractions };
        rarer.first.clone().filter(|_| self.marks.highest > HEADROOM)
    }
}

/// The scale of each of the `columns`, which takes a pass.
fn survey(reading: &Reading<'_>, columns: &[usize]) -> Result<Vec<Scale>> {
    let new_scale = |&column: &usize| Scale { column, fractions: Numbers::default(), marks: Numbers::default() };
    let mut scales: Vec<_> = columns.iter().map(new_scale).collect();
    let filters = &reading.roles.tests[..reading.roles.filters];
    reading.each_batch(IdWork::Skip, |batch, parsed| {
        for scale in &mut scales {
            let column = scale.column;
            for row in 0..batch.len() {
                // A row that only this column's filter leaves out may be left out because of the clash.
                let fails_only_here = || {
                    let mut failed =
                        filters.iter().enumerate().filter(|(bit, _)| parsed.keys.failed[row] >> bit & 1 == 1);
                    failed.all(|(_, test)| tested_column(reading, test) == column)
                };
                let status = parsed.keys.status[row];
                if status == Status::Scored || (status == Status::Filtered && fails_only_here()) {
                    scale.add(reading, batch, row);
                }
            }
        }
        Ok(())
    })?;
    Ok(scales)
}

fn tested_column(reading: &Reading<'_>, test: &Test) -> usize {
    match test {
        Test::Text(test) => test.column,
        Test::Between(numeric, ..) => reading.roles.numeric[*numeric].column,
    }
}

/// Percentages that count for next to nothing beside another of the weighted `parts`.
fn in_total(reading: &Reading<'_>, parts: &[(&Scale, f64)]) -> Option<(Example, Remedy)> {
    let is_fractions = |scale: &Scale| scale.fractions.count > 0 && scale.full_marks() <= HEADROOM;
    let worth = |&(scale, weight): &(&Scale, f64)| scale.full_marks() * weight;
    let marks = parts.iter().filter(|(scale, _)| scale.full_marks() > HEADROOM);
    let largest = marks.max_by(|one, other| worth(one).total_cmp(&worth(other))).filter(|part| worth(part) > 1.0)?;
    let (dwarfed, _) = parts.iter().filter(|&&(scale, weight)| is_fractions(scale) && weight > 0.0).find(|part| {
        let is_raised = part.1 > 1.0 && part.1 >= RAISED_WEIGHT * largest.1;
        worth(largest) > worth(part) * if is_raised { SMALLEST_SHARE } else { HEADROOM }
    })?;
    let other = quoted(&reading.cohort.names[largest.0.column]);
    let example =
        dwarfed.first_fraction()?.then(format!(", and is added to {other}, which reaches {}", largest.0.full_marks()));
    // A weight would not rescale a part of a mean, or one that competes for the best few.
    if !reading.roles.recipe.is_weighted_sum() {
        let given = &reading.plan.settings.out_of;
        let maximum = |(part, &(scale, _)): (usize, &(&Scale, f64))| match given.get(part).or(given.first()) {
            _ if is_fractions(scale) => "1".to_owned(),
            given => given.map_or_else(|| "100".to_owned(), ToString::to_string),
        };
        let maxima = Vec::from_iter(parts.iter().enumerate().map(maximum));
        return Some((example, Remedy::new("say that the percentages are out of 1").set("out_of", maxima)));
    }
    let weigh = |&(scale, weight): &(&Scale, f64)| {
        let weight = if is_fractions(scale) { 100.0 * weight } else { weight };
        ((weight * 1e9).round() / 1e9).to_string()
    };
    let remedy = Remedy::new("if each percent is a mark, weight them so")
        .set("weights", Vec::from_iter(parts.iter().map(weigh)));
    Some((example, remedy))
}

/// A fixed or saved cutoff that a score made of percentages can't come near.
fn with_cutoffs(reading: &Reading<'_>, counts: &GroupCounts, parts: &[(&Scale, f64)]) -> Option<(Example, Remedy)> {
    let Reading { plan, roles, .. } = reading;
    let cell = parts.iter().find_map(|(scale, _)| scale.first_fraction())?;
    let mut cutoffs = plan.rule.cutoffs.clone().unwrap_or_default();
    if let Some(saved) = &plan.saved {
        let groups = reading.groupings.groups.sorted();
        let keys = groups.iter().filter_map(|(values, _)| saved.of(values).ok()).flatten().filter_map(Cutoff::key);
        cutoffs.extend(keys.map(|key| roles.score_order.score(key)));
    }
    let mut reach: f64 = parts.iter().map(|(scale, weight)| scale.full_marks() * weight).sum();
    counts.each_key(|key, _| reach = reach.max(roles.score_order.score(key).to_f64()));
    let beyond = cutoffs.iter().find(|cutoff| cutoff.to_f64() > HEADROOM * reach)?;
    let remedy = match plan.saved {
        Some(_) => Remedy::new("write the percentages as plain numbers"),
        None => Remedy::new("give the cutoffs as fractions")
            .set("cutoffs", Vec::from_iter(cutoffs.iter().copied().map(hundredth))),
    };
    Some((cell.then(format!(", and a cutoff is {beyond}")), remedy))
}

fn hundredth(number: Score) -> String {
    Score::from_billionths(number.billionths() / 100).to_string()
}
