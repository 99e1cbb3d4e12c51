//! Drawing every group's cutoffs from its counts.

use std::collections::{BTreeMap, HashMap};

use super::Plan;
use super::count::{Counts, TopStudent};
use crate::engine::key::{self, Order};
use crate::engine::{
    Assigner, Cutoff, Division, KeyCounts, MAX_NAMED, RankTable, RankedKey, Reason, Rule, Shares, Thresholds,
};
use crate::error::{Code, Error, Result};
use crate::note::{NoteCode, Notes};
use crate::parallel;
use crate::report::wording;
use crate::summary::{Admits, Class, Group, GroupStatus, Input, InputFormat, Key, Standing, Student};
use crate::text::{counted, fold, printable, quoted, shortened, thousands};

/// Groups are drawn this many at a time, so that only so many are held twice.
const GROUPS_AT_ONCE: usize = 4096;

pub(super) struct Drawn {
    /// In order of their values.
    pub groups: Vec<Group>,
    /// The number of each.
    pub numbers: Vec<usize>,
    pub assigner: Assigner,
    pub notes: Notes,
}

/// `groups` has the values and number of each, in order.
pub(super) fn draw(
    plan: &Plan<'_>,
    key: &Key,
    groups: Vec<(Vec<String>, usize)>,
    counts: &Counts,
    ranks: bool,
) -> Result<Drawn> {
    let mut top_students: Vec<_> = counts.top_students.iter().flat_map(|worker| worker.students()).collect();
    top_students.sort_unstable_by_key(|&(group, _, student)| (group, student.batch, student.number));
    let drawer = Drawer { plan, has_ids: !key.id.is_empty(), orders: key.orders(), counts, top_students, ranks };
    let mut drawn = Drawn {
        groups: Vec::with_capacity(groups.len()),
        numbers: groups.iter().map(|&(_, number)| number).collect(),
        assigner: Assigner::new(groups.len(), plan.rule.classes.len(), 1 + key.tie_break.len()),
        notes: Notes::default(),
    };
    // A cohort of one batch is drawn sooner than a thread starts.
    let threads = plan.threads.min(counts.students_before.len());
    let mut groups = groups.into_iter();
    while groups.len() > 0 {
        let some = groups.by_ref().take(GROUPS_AT_ONCE).collect();
        for one in
            parallel::map(threads, some, |(values, number)| plan.control.check().map(|()| drawer.draw(values, number)))?
        {
            note_group(plan, &one, &mut drawn.notes);
            drawn.assigner.set(one.number, one.thresholds, one.ranks);
            drawn.groups.push(one.group);
        }
    }
    note_case_variants(&drawn.groups, &mut drawn.notes);
    note_exclusions(key, &counts.totals.exclusions, &mut drawn.notes);
    Ok(drawn)
}

/// Fails if cutoffs were to be drawn and no group has any.
pub(super) fn require_a_split(plan: &Plan<'_>, groups: &[Group], inputs: &[Input]) -> Result<()> {
    if plan.saved.is_some() || groups.iter().any(|group| group.status == GroupStatus::Split) {
        return Ok(());
    }
    let error = if groups.iter().all(|group| group.scored == 0) {
        Error::new(Code::NoSplit, "no student has a score").with_hint("check that --score names the right column")
    } else {
        let everywhere = if groups.len() > 1 { "in every group, " } else { "" };
        Error::new(Code::NoSplit, format!("{everywhere}all who have a score are tied, so no line can part them"))
            .with_hint("order them with --tie-break, or set a fixed line with --cutoffs")
    };
    Err(match inputs {
        [only] if only.format != InputFormat::Frame => error.in_file(&only.path),
        _ => error,
    })
}

struct Drawer<'a> {
    plan: &'a Plan<'a>,
    has_ids: bool,
    orders: Vec<Order>,
    counts: &'a Counts,
    /// Each with their group and key, in order of group and then of input.
    top_students: Vec<(usize, &'a [i64], &'a TopStudent)>,
    ranks: bool,
}

struct DrawnGroup {
    number: usize,
    group: Group,
    thresholds: Result<Thresholds, Reason>,
    ranks: Option<RankTable>,
    zeros: u64,
    /// For each class, whether a tie kept it below its wanted size.
    held_back_by_tie: Vec<bool>,
}

impl Drawer<'_> {
    fn draw(&self, values: Vec<String>, number: usize) -> DrawnGroup {
        let keys = self.counts.keys.of(number);
        let division = self.plan.divide(&values, &keys);
        let [top, runner_up] = keys.top_two().map(|ranked| Some(self.standing(number, ranked?)));
        let group = Group {
            values,
            status: if division.is_ok() { GroupStatus::Split } else { GroupStatus::NoSplit },
            scored: keys.students(),
            unplaced: self.unplaced(number, &keys, division.as_ref().err().copied()),
            classes: division
                .as_ref()
                .map_or(Vec::new(), |division| describe_classes(division, &self.plan.rule, &self.orders)),
            top,
            runner_up,
        };
        DrawnGroup {
            number,
            group,
            ranks: (self.ranks && division.is_ok()).then(|| RankTable::new(&keys)),
            zeros: keys.zeros(),
            held_back_by_tie: division
                .iter()
                .flat_map(Division::classes)
                .map(|class| class.boundary.held_back_by_tie)
                .collect(),
            thresholds: division.map(|division| division.thresholds(keys.width())),
        }
    }

    /// `unsplit` is why the group has no cutoffs, if it has none.
    fn unplaced(&self, number: usize, keys: &KeyCounts<'_>, unsplit: Option<Reason>) -> BTreeMap<String, u64> {
        let from_group_on = self.counts.totals.unplaced.range((number, Reason::Absent)..);
        let unscored =
            from_group_on.take_while(|((group, _), _)| *group == number).map(|(&(_, reason), &count)| (reason, count));
        let all = unscored.chain(unsplit.map(|reason| (reason, keys.students())));
        all.filter(|&(_, count)| count > 0).map(|(reason, count)| (reason.to_string(), count)).collect()
    }

    fn standing(&self, number: usize, ranked: RankedKey) -> Standing {
        let first = self.top_students.partition_point(|&(group, ..)| group < number);
        let of_group = self.top_students[first..].iter().take_while(|&&(group, ..)| group == number);
        let mut students: Vec<_> = of_group
            .filter(|&&(_, key, _)| key == ranked.key)
            .take(MAX_NAMED)
            .map(|(.., student)| Student {
                id: self.has_ids.then(|| student.label.to_string()),
                number: Some(self.counts.number_of(student)),
                name: student.name.as_deref().map(str::to_owned),
            })
            .collect();
        students.shrink_to_fit();
        Standing {
            score: key::score(&ranked.key),
            tie_break: key::tie_breaks(&ranked.key, &self.orders),
            count: ranked.tied,
            students,
        }
    }
}

pub(crate) fn describe_classes(division: &Division, rule: &Rule, orders: &[Order]) -> Vec<Class> {
    let describe = |(name, class): (&String, crate::engine::Class<'_>)| {
        let boundary = class.boundary;
        let (admits, cutoff) = match &boundary.cutoff {
            Cutoff::From(cutoff) => (Admits::FromLine, Some(cutoff)),
            Cutoff::Rest => (Admits::Rest, None),
            Cutoff::Nobody => (Admits::Nobody, None),
        };
        Class {
            name: name.clone(),
            size: class.size,
            admits,
            cutoff: cutoff.map(|cutoff| key::score(cutoff)),
            tie_break: cutoff.map_or_else(Vec::new, |cutoff| key::tie_breaks(cutoff, orders)),
            on_line: cutoff.and(boundary.last_in.as_ref()).map(|ranked| ranked.tied),
            first_below: boundary.first_out.as_ref().map(|ranked| ranked.tied),
            highest: class.highest,
            lowest: class.lowest,
        }
    };
    rule.classes.iter().zip(division.classes()).map(describe).collect()
}

fn group_name(group: &Group) -> String {
    if group.values.is_empty() { String::new() } else { quoted(&wording::group_name(&group.values)) }
}

fn note_group(plan: &Plan<'_>, drawn: &DrawnGroup, notes: &mut Notes) {
    let group = &drawn.group;
    if drawn.zeros * 2 > group.scored {
        notes.add(NoteCode::ManyZeros, || group_name(group));
    }
    match drawn.thresholds {
        Ok(_) => {}
        Err(Reason::UnknownGroup) => notes.add(NoteCode::UnknownGroup, || group_name(group)),
        Err(_) => notes.add(NoteCode::NoSplit, || group_name(group)),
    }
    for (index, class) in group.classes.iter().enumerate() {
        let name = || {
            let name = printable(&shortened(&class.name, 60));
            if group.values.is_empty() { name } else { format!("{name} in {}", group_name(group)) }
        };
        if class.size == 0 {
            notes.add(NoteCode::EmptyClass, name);
        }
        let (Shares::Seats(seats), None) = (plan.rule.shares(), &plan.saved) else { continue };
        let Some(&seats) = seats.get(index) else { continue };
        let example = || format!("{} has {} for {}", name(), thousands(class.size), counted(seats, "seat"));
        if class.size > seats {
            notes.add(NoteCode::OverSeats, example);
        } else if drawn.held_back_by_tie[index] {
            notes.add(NoteCode::UnfilledSeats, example);
        }
    }
}

fn note_case_variants(groups: &[Group], notes: &mut Notes) {
    let mut first_variant = HashMap::new();
    for group in groups {
        let folded: Vec<_> = group.values.iter().map(|value| fold(value)).collect();
        let first = *first_variant.entry(folded).or_insert(group);
        if first.values != group.values {
            notes.add(NoteCode::CaseVariants, || format!("{} and {}", group_name(first), group_name(group)));
        }
    }
}

fn note_exclusions(key: &Key, matches: &BTreeMap<String, u64>, notes: &mut Notes) {
    for id in &key.exclude {
        let rows = matches.get(id).copied().unwrap_or(0);
        if rows != 1 {
            let is_list = rows == 0 && id.contains([',', ';']);
            let remedy = if is_list { " (repeat --exclude for each ID)" } else { "" };
            notes.add(NoteCode::ExcludeMismatch, || format!("{} matches {}{remedy}", quoted(id), counted(rows, "row")));
        }
    }
}
