//! Drawing every group's lines from its counts, and summing up.

use std::collections::{BTreeMap, HashMap};

use super::census::Census;
use super::group_tallies::GroupTally;
use super::plan::Plan;
use crate::error::{Code, Error, Result};
use crate::note::{NoteCode, Notes};
use crate::output::{GroupLines, prose};
use crate::parallel;
use crate::placement::key::{self, Order};
use crate::placement::{Division, Ladder, Line, Rule, Shares, Step};
use crate::rows::{Groups, Reason};
use crate::summary::{self, Admits, Class, Group, GroupStatus, Input, Key, Rows, Standing, Student, Summary};
use crate::text::{counted, fold, printable, quoted, shortened, thousands};

/// Below this many students, starting threads takes longer than drawing the lines.
const WORTH_THREADS: u64 = 1 << 16;

pub(super) struct Decision {
    /// In the summary's order.
    pub groups: Vec<GroupLines>,
    /// Its outputs and notes are still to be filled in.
    pub summary: Summary,
    pub notes: Notes,
}

impl Decision {
    /// Takes the groups and the notes out of `census`.
    pub(super) fn reach(
        plan: &Plan<'_>,
        key: &Key,
        groups: &Groups,
        census: &mut Census,
        inputs: Vec<Input>,
        ranks: bool,
    ) -> Result<Self> {
        let (orders, mut notes) = (key.orders(), std::mem::take(&mut census.notes));
        let tallies = std::mem::take(&mut census.groups).finish();
        let students: u64 = tallies.iter().map(|group| group.counts.students()).sum();
        let mut counted: Vec<_> = tallies.into_iter().map(Some).collect();
        let mut take = |number: usize| {
            counted.get_mut(number).and_then(Option::take).unwrap_or_else(|| GroupTally::new(1 + orders.len()))
        };
        let sorted: Vec<_> =
            groups.sorted().into_iter().map(|(values, number)| (values, number, take(number))).collect();

        let threads = if students < WORTH_THREADS { 1 } else { plan.threads };
        let drawn = parallel::map(threads, sorted, |(values, number, GroupTally { counts, podium, mut unplaced })| {
            plan.control.check()?;
            let division = plan.divide(&values, &counts);
            unplaced.extend(division.as_ref().err().map(|&reason| (reason, counts.students())));
            let group = Group {
                values: values.clone(),
                status: if division.is_ok() { GroupStatus::Split } else { GroupStatus::NoSplit },
                scored: counts.students(),
                unplaced: unplaced
                    .into_iter()
                    .filter(|&(_, count)| count > 0)
                    .map(|(reason, count)| (reason.to_string(), count))
                    .collect(),
                classes: division
                    .as_ref()
                    .map_or_else(|_| Vec::new(), |division| classes(division, &plan.rule, &orders)),
                top: standing(podium.top, &orders),
                runner_up: standing(podium.runner_up, &orders),
            };
            let ladder = (ranks && division.is_ok()).then(|| Ladder::new(&counts));
            let lines = division.map(|division| {
                let thresholds = division.thresholds(counts.width());
                (division, thresholds)
            });
            Ok((GroupLines { number, values, counts, lines, ladder }, group))
        })?;
        let (lines, groups): (Vec<_>, Vec<Group>) = drawn.into_iter().unzip();

        lines.iter().for_each(|group| note_group(plan, group, &mut notes));
        note_case_variants(&lines, &mut notes);
        note_exclusions(key, &census.exclusions, &mut notes);
        let rows = Rows {
            placed: groups.iter().flat_map(|group| &group.classes).map(|class| class.size).sum(),
            unplaced: groups.iter().map(Group::all_unplaced).sum(),
            not_students: census.not_students,
            rejected: census.rejected,
        };
        let cutoffs_from = plan.settings.cutoffs_from.as_ref().map(|path| path.display().to_string());
        let (version, key, rule) = (summary::VERSION, key.clone(), plan.rule.clone());
        let summary =
            Summary { version, inputs, outputs: Vec::new(), key, rule, cutoffs_from, rows, groups, notes: Vec::new() };
        Ok(Self { groups: lines, summary, notes })
    }

    /// Fails if lines were to be drawn and no group has any.
    pub(super) fn require_a_split(&self) -> Result<()> {
        if self.summary.cutoffs_from.is_some() || self.groups.iter().any(|group| group.lines.is_ok()) {
            return Ok(());
        }
        let error = if self.groups.iter().all(|group| group.counts.students() == 0) {
            Error::new(Code::NoSplit, "no student has a score").with_hint("check that --score names the right column")
        } else {
            let place = if self.groups.len() > 1 { "in every group, " } else { "" };
            Error::new(Code::NoSplit, format!("{place}all who have a score are tied, so no line can part them"))
                .with_hint("order them with --tie-break, or set a fixed line with --cutoffs")
        };
        Err(match &self.summary.inputs[..] {
            [only] if only.format != summary::InputFormat::Frame => error.in_file(&only.path),
            _ => error,
        })
    }

    /// Fails on a note that the user won't have, and otherwise puts the notes into the summary.
    pub(super) fn close_notes(&mut self, plan: &Plan<'_>) -> Result<()> {
        self.summary.notes = self.notes.to_vec();
        self.notes.fail_on(&plan.settings.fail_on)
    }
}

pub(super) fn classes(division: &Division, rule: &Rule, orders: &[Order]) -> Vec<Class> {
    let describe = |(name, class): (&String, crate::placement::Class<'_>)| {
        let boundary = class.boundary;
        let (admits, line) = match &boundary.line {
            Line::From(line) => (Admits::FromLine, Some(line)),
            Line::Rest => (Admits::Rest, None),
            Line::Nobody => (Admits::Nobody, None),
        };
        Class {
            name: name.clone(),
            size: class.size,
            admits,
            cutoff: line.map(|line| key::score(line)),
            tie_break: line.map_or_else(Vec::new, |line| key::tie_breaks(line, orders)),
            on_line: line.and(boundary.last_in.as_ref()).map(|rung| rung.tied),
            first_below: boundary.first_out.as_ref().map(|rung| rung.tied),
            highest: class.highest,
            lowest: class.lowest,
        }
    };
    rule.classes.iter().zip(division.classes()).map(describe).collect()
}

fn standing(step: Step<Student>, orders: &[Order]) -> Option<Standing> {
    (step.count > 0).then(|| Standing {
        score: key::score(&step.key),
        tie_break: key::tie_breaks(&step.key, orders),
        count: step.count,
        students: step.students,
    })
}

fn group_name(group: &GroupLines) -> String {
    if group.values.is_empty() { String::new() } else { quoted(&prose::group_name(&group.values)) }
}

fn note_group(plan: &Plan<'_>, group: &GroupLines, notes: &mut Notes) {
    if group.counts.zeros() * 2 > group.counts.students() {
        notes.add(NoteCode::ManyZeros, || group_name(group));
    }
    let division = match &group.lines {
        Ok((division, _)) => division,
        Err(Reason::UnknownGroup) => return notes.add(NoteCode::UnknownGroup, || group_name(group)),
        Err(_) => return notes.add(NoteCode::NoSplit, || group_name(group)),
    };
    for (index, (name, class)) in plan.rule.classes.iter().zip(division.classes()).enumerate() {
        let place = || {
            let name = printable(&shortened(name, 60));
            if group.values.is_empty() { name } else { format!("{name} in {}", group_name(group)) }
        };
        if class.size == 0 {
            notes.add(NoteCode::EmptyClass, place);
        }
        let (Shares::Seats(seats), None) = (plan.rule.shares(), &plan.saved) else { continue };
        let Some(&seats) = seats.get(index) else { continue };
        let place = || format!("{} has {} for {}", place(), thousands(class.size), counted(seats, "seat"));
        if class.size > seats {
            notes.add(NoteCode::OverSeats, place);
        } else if class.boundary.held_back_by_tie {
            notes.add(NoteCode::UnfilledSeats, place);
        }
    }
}

fn note_case_variants(groups: &[GroupLines], notes: &mut Notes) {
    let mut first_spelling = HashMap::new();
    for group in groups {
        let first =
            *first_spelling.entry(group.values.iter().map(|value| fold(value)).collect::<Vec<_>>()).or_insert(group);
        if first.number != group.number {
            notes.add(NoteCode::CaseVariants, || format!("{} and {}", group_name(first), group_name(group)));
        }
    }
}

fn note_exclusions(key: &Key, matches: &BTreeMap<String, u64>, notes: &mut Notes) {
    for id in &key.exclude {
        let rows = matches.get(id).copied().unwrap_or(0);
        if rows != 1 {
            notes.add(NoteCode::ExcludeMismatch, || format!("{} matches {}", quoted(id), counted(rows, "row")));
        }
    }
}
