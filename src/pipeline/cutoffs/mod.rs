//! Drawing every group's cutoffs from its counts.

pub(super) mod lottery;
mod similar_groups;
mod sizes;
mod source;

use std::collections::BTreeMap;

pub(crate) use self::sizes::GroupSizes;
pub(crate) use self::source::divide;
use super::count::{Counts, Totals};
use super::{Plan, Reading};
use crate::engine::key::Orders;
use crate::engine::{
    Assigner, Cutoff, Division, Draws, Entrants, KeyCounts, RankTable, RankedKey, Reason, Rule, Size, Thresholds,
};
use crate::error::{Code, Error, Result};
use crate::note::{NoteCode, Notes};
use crate::parallel;
use crate::remedy::Remedy;

use crate::summary::wording;
use crate::summary::{Admits, Class, Group, GroupStatus, Input, InputFormat, Key, Standing};
use crate::text::{counted, joined, printable, quoted, shortened, thousands};

/// Groups are drawn this many at a time, so that only so many are held twice.
const GROUPS_AT_ONCE: usize = 4096;

pub(super) struct Cutoffs {
    /// The groups, in order of their values.
    pub groups: Vec<Group>,
    /// Each group's index in the counts.
    pub numbers: Vec<usize>,
    pub assigner: Assigner,
    pub draws: foldhash::HashMap<usize, Draws>,
    pub notes: Notes,
}

/// `groups` has the values and number of each, in order. A lottery needs the `reading`.
pub(super) fn draw(
    plan: &Plan<'_>,
    key: &Key,
    groups: Vec<(Vec<String>, usize)>,
    counts: &Counts,
    sizes: Option<GroupSizes>,
    reading: Option<&Reading<'_>>,
    ranks: bool,
) -> Result<Cutoffs> {
    let mut divider = Divider { plan, sizes, orders: key.orders(), counts, ranks, draws: Default::default() };
    if let Some(reading) = reading.filter(|_| plan.rule.lottery.is_some()) {
        divider.draws = lottery::hold(reading, divider.ties_on_lines(&groups))?;
    }
    let mut drawn = Cutoffs {
        groups: Vec::with_capacity(groups.len()),
        numbers: groups.iter().map(|&(_, number)| number).collect(),
        assigner: Assigner::new(groups.len(), plan.rule.classes.len(), 1 + key.tie_break.len()),
        draws: Default::default(),
        notes: Notes::default(),
    };
    // A cohort of one batch is drawn sooner than a thread starts.
    let threads = plan.threads.min(counts.students_before.len());
    let mut groups = groups.into_iter();
    while groups.len() > 0 {
        let some = groups.by_ref().take(GROUPS_AT_ONCE).collect();
        for one in parallel::map(threads, some, |(values, number)| {
            plan.control.check().map(|()| divider.draw(values, number))
        })? {
            note_group(&one, &mut drawn.notes);
            drawn.assigner.set(one.number, one.thresholds, one.ranks);
            drawn.groups.push(one.group);
        }
    }
    similar_groups::note(&drawn.groups, &mut drawn.notes)?;
    note_exclusions(key, &counts.totals.exclusions, &mut drawn.notes);
    note_if_none_eligible(key, &drawn.groups, &counts.totals.caught, &mut drawn.notes);
    if let Some(sizes) = &divider.sizes {
        sizes.add_notes(drawn.groups.iter().map(|group| &group.values), &mut drawn.notes);
    }
    Ok(Cutoffs { draws: divider.draws, ..drawn })
}

/// Fails if cutoffs were to be drawn and no group has any.
pub(super) fn require_a_split(plan: &Plan<'_>, groups: &[Group], totals: &Totals, inputs: &[Input]) -> Result<()> {
    let is_all_filtered = totals.filtered > 0 && groups.iter().all(|group| group.scored + group.all_unplaced() == 0);
    if (plan.saved.is_some() && !is_all_filtered) || groups.iter().any(|group| group.status == GroupStatus::Split) {
        return Ok(());
    }
    let error = if is_all_filtered {
        let conditions = plan.key.filter.iter().zip(&totals.caught).filter(|&(_, &caught)| caught > 0);
        let conditions = joined(conditions.map(|(condition, _)| quoted(&condition.to_string())), " and ");
        Error::new(Code::NoSplit, format!("no row meets --where {conditions}"))
            .with_remedy("text must match whole, letter case too, and every --where must hold")
    } else if let Some(group) = groups.iter().find(|group| group.unplaced.contains_key(&Reason::NoSeats.to_string())) {
        Error::new(
            Code::NoSplit,
            format!("--sizes-from has sizes for no group that has scores, such as {}", group_name(group)),
        )
        .with_remedy("write each group there as it is written here")
    } else if groups.iter().all(|group| group.scored == 0) {
        Error::new(Code::NoSplit, "no student has a score").with_remedy(match plan.settings.join.len() {
            0 | 1 => "check that --score names the right column",
            _ => "check --score; if the joined files hold one subject for different students, join a folder that has them",
        })
    } else {
        let everywhere = if groups.len() > 1 { "in every group, " } else { "" };
        Error::new(Code::NoSplit, format!("{everywhere}all who have a score are tied, so no line can part them"))
            .with_remedy(Remedy::new("order them").ask("tie_break", "COL"))
            .or_remedy(Remedy::new("or set a fixed line").ask("cutoffs", "N"))
    };
    Err(match inputs {
        [only] if only.format != InputFormat::Frame => error.in_file(&only.path),
        _ => error,
    })
}

struct Divider<'a> {
    plan: &'a Plan<'a>,
    sizes: Option<GroupSizes>,
    draws: foldhash::HashMap<usize, Draws>,
    orders: Orders,
    counts: &'a Counts,
    ranks: bool,
}

struct DividedGroup {
    number: usize,
    group: Group,
    thresholds: Result<Thresholds, Reason>,
    ranks: Option<RankTable>,
    zeros: u64,
    /// The sizes that it wanted.
    sizes: Vec<Size>,
    /// For each class, whether a tie kept it below its wanted size.
    held_back_by_tie: Vec<bool>,
}

impl Divider<'_> {
    fn divide(
        &self,
        values: &[String],
        number: usize,
        eligible: &KeyCounts<'_>,
        ineligible: u64,
    ) -> Result<Division, Reason> {
        let entrants =
            Entrants { eligible, ineligible, score_order: self.orders.score, draws: self.draws.get(&number) };
        divide(self.plan, self.sizes.as_ref(), values, entrants)
    }

    /// The draws that must be held, as yet without lots.
    fn ties_on_lines(&self, groups: &[(Vec<String>, usize)]) -> foldhash::HashMap<usize, Draws> {
        let ties = groups.iter().filter_map(|&(ref values, number)| {
            let keys = &self.counts.keys;
            let division =
                self.divide(values, number, &keys.eligible(number), keys.ineligible(number).students()).ok()?;
            Some((number, Draws::from_iter(division.drawn_keys().map(|key| (key.clone(), Vec::new())))))
        });
        ties.filter(|(_, draws)| !draws.is_empty()).collect()
    }

    fn draw(&self, values: Vec<String>, number: usize) -> DividedGroup {
        let (keys, ineligible) = (self.counts.keys.of(number), self.counts.keys.ineligible(number));
        let eligible = (ineligible.students() > 0).then(|| self.counts.keys.eligible(number));
        let division = self.divide(&values, number, eligible.as_ref().unwrap_or(&keys), ineligible.students());
        let own_sizes = self.sizes.as_ref().and_then(|sizes| sizes.of(&values));
        let [top, runner_up] = keys.top_two().map(|ranked| Some(self.standing(ranked?)));
        let group = Group {
            values,
            status: if division.is_ok() { GroupStatus::Split } else { GroupStatus::NoSplit },
            scored: keys.students(),
            unplaced: self.unplaced(number, &keys, division.as_ref().err().copied()),
            classes: division
                .as_ref()
                .map_or(Vec::new(), |division| describe_classes(division, &ineligible, &self.plan.rule, &self.orders)),
            top,
            runner_up,
            ineligible: ineligible.students(),
            sizes: own_sizes.into_iter().flatten().map(Size::to_string).collect(),
        };
        DividedGroup {
            number,
            group,
            ranks: (self.ranks && division.is_ok()).then(|| self.rank_table(&keys)),
            zeros: keys.zeros(),
            sizes: own_sizes.unwrap_or(&self.plan.settings.sizes).to_vec(),
            held_back_by_tie: division
                .iter()
                .flat_map(Division::classes)
                .map(|class| class.boundary.held_back_by_tie)
                .collect(),
            thresholds: division.map(|division| division.thresholds(keys.width())),
        }
    }

    fn rank_table(&self, keys: &KeyCounts<'_>) -> RankTable {
        let is_large = keys.entries() >= self.plan.limits.keys_for_threads;
        RankTable::sorted_by(keys, |buckets| {
            parallel::each(if is_large { self.plan.threads } else { 1 }, buckets, |bucket| bucket.sort());
        })
    }

    /// `unsplit` is why the group has no cutoffs, if it has none.
    fn unplaced(&self, number: usize, keys: &KeyCounts<'_>, unsplit: Option<Reason>) -> BTreeMap<String, u64> {
        let from_group_on = self.counts.totals.unplaced.range((number, Reason::Absent)..);
        let unscored =
            from_group_on.take_while(|((group, _), _)| *group == number).map(|(&(_, reason), &count)| (reason, count));
        let all = unscored.chain(unsplit.map(|reason| (reason, keys.students())));
        all.filter(|&(_, count)| count > 0).map(|(reason, count)| (reason.to_string(), count)).collect()
    }

    /// Its students are named by a later step.
    fn standing(&self, ranked: RankedKey) -> Standing {
        Standing {
            score: self.orders.score(&ranked.key),
            tie_break: self.orders.tie_breaks(&ranked.key),
            count: ranked.tied,
            students: Vec::new(),
        }
    }
}

/// The `ineligible` are added to the last class.
pub(crate) fn describe_classes(
    division: &Division,
    ineligible: &KeyCounts<'_>,
    rule: &Rule,
    orders: &Orders,
) -> Vec<Class> {
    let describe = |(index, class): (usize, crate::engine::Class<'_>)| {
        let (boundary, cutoff) = (class.boundary, class.boundary.cutoff.key());
        let others = (index + 1 == rule.classes.len()).then_some(ineligible);
        let their_extremes = others.and_then(KeyCounts::extremes);
        let their_extremes = their_extremes.iter().flat_map(|(best, worst)| [&best.key[..], &worst.key[..]]);
        let scores = class.extremes.into_iter().flatten().chain(their_extremes).map(|key| orders.score(key));
        Class {
            name: rule.classes[index].clone(),
            size: class.size + others.map_or(0, KeyCounts::students),
            admits: match boundary.cutoff {
                Cutoff::From(_) | Cutoff::Drawn(..) => Admits::FromLine,
                Cutoff::Rest => Admits::Rest,
                Cutoff::Nobody => Admits::Nobody,
            },
            cutoff: cutoff.map(|cutoff| orders.score(cutoff)),
            tie_break: cutoff.map_or_else(Vec::new, |cutoff| orders.tie_breaks(cutoff)),
            on_line: cutoff.and(boundary.last_in.as_ref()).map(|ranked| ranked.tied),
            first_below: boundary.first_out.as_ref().map(|ranked| ranked.tied),
            highest: scores.clone().max(),
            lowest: scores.min(),
            last_ticket: if let Cutoff::Drawn(_, ticket) = boundary.cutoff { Some(ticket.to_string()) } else { None },
            sections: Vec::new(),
        }
    };
    division.classes().enumerate().map(describe).collect()
}

fn group_name(group: &Group) -> String {
    if group.values.is_empty() { String::new() } else { quoted(&wording::group_name(&group.values)) }
}

fn note_group(divided: &DividedGroup, notes: &mut Notes) {
    let group = &divided.group;
    if divided.zeros * 2 > group.scored {
        notes.add(NoteCode::ManyZeros, || group_name(group));
    }
    match divided.thresholds {
        Ok(_) => {}
        Err(Reason::UnknownGroup) => notes.add(NoteCode::UnknownGroup, || group_name(group)),
        Err(Reason::NoSeats) => notes.add(NoteCode::NoSeats, || group_name(group)),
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
        let Some(&Size::Seats(seats)) = divided.sizes.get(index) else { continue };
        let example = || format!("{} has {} for {}", name(), thousands(class.size), counted(seats, "seat"));
        if class.size > seats {
            notes.add(NoteCode::OverSeats, example);
        } else if divided.held_back_by_tie[index] {
            notes.add(NoteCode::UnfilledSeats, example);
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

/// A requirement that every student fails is most likely mistyped, or on another scale than its column.
fn note_if_none_eligible(key: &Key, groups: &[Group], caught: &[u64], notes: &mut Notes) {
    let scored: u64 = groups.iter().map(|group| group.scored).sum();
    for (condition, &caught) in key.require.iter().zip(caught.iter().skip(key.filter.len())) {
        if caught == scored && scored > 0 {
            notes.add(NoteCode::NoneEligible, || quoted(&condition.to_string()));
        }
    }
}
