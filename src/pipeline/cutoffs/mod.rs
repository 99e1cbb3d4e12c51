//! Drawing every group's cutoffs from its counts.

pub(super) mod lottery;
pub(super) mod notes;
mod similar_groups;
mod sizes;
mod source;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use self::sizes::GroupSizes;
pub(crate) use self::source::divide;
use super::count::{Counts, Totals};
use super::{Plan, Reading};
use crate::engine::key::Orders;
use crate::engine::{Assigner, Cutoff, Division, Draws, Entrants, KeyCounts, RankTable, RankedKey, Reason, Rule, Size};
use crate::error::{Code, Error, Result};
use crate::note::Notes;
use crate::parallel;
use crate::remedy::Remedy;

use crate::summary::wording;
use crate::summary::{Admits, Class, Group, GroupStatus, Input, InputFormat, Intake, Key, Standing};
use crate::text::{joined, quoted};

/// Groups are drawn this many at a time, so that only so many are held twice.
const GROUPS_AT_ONCE: usize = 4096;

pub(super) struct Cutoffs {
    /// The groups, in order of their values.
    pub groups: Vec<Group>,
    /// Each group's index in the counts.
    pub numbers: Vec<usize>,
    pub assigner: Assigner,
    pub draws: foldhash::HashMap<usize, Draws>,
    /// The position of the group, and the class, wherever a tie kept a class below its wanted size.
    pub held_back: BTreeSet<(usize, usize)>,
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
    let lottery = reading.filter(|_| plan.rule.lottery.is_some());
    // Applicants are held with their tickets. Otherwise the tickets of those who are tied on a line are needed first.
    if let Some(reading) = lottery.filter(|_| counts.applicants.is_none()) {
        divider.draws = lottery::hold(reading, divider.ties_on_lines(&groups), None)?;
    }
    let (width, margin) = (1 + key.tie_break.len(), plan.settings.margin.unwrap_or_default().billionths());
    let mut drawn = Cutoffs {
        groups: Vec::with_capacity(groups.len()),
        numbers: groups.iter().map(|&(_, number)| number).collect(),
        assigner: Assigner::new(groups.len(), plan.classes.len(), width, reading.and_then(Reading::access), margin),
        draws: Default::default(),
        held_back: BTreeSet::new(),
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
            notes::on_group(&one.group, one.zeros, one.division.as_ref().err().copied(), &mut drawn.notes);
            let classes = one.division.iter().flat_map(Division::classes).enumerate();
            let held_back = classes.filter(|(_, class)| class.boundary.held_back_by_tie);
            drawn.held_back.extend(held_back.map(|(class, _)| (drawn.groups.len(), class)));
            drawn.draws.extend(one.division.iter().filter_map(|division| empty_draws(one.number, division)));
            drawn.assigner.set(one.number, &one.division, width, one.ranks);
            drawn.groups.push(one.group);
        }
    }
    similar_groups::note(&drawn.groups, &mut drawn.notes);
    notes::on_exclusions(key, &counts.totals, &mut drawn.notes);
    notes::on_requirements(key, &drawn.groups, &counts.totals, &mut drawn.notes);
    if let Some(sizes) = &divider.sizes {
        sizes.add_notes(drawn.groups.iter().map(|group| &group.values), &mut drawn.notes);
    }
    let draws = match lottery.filter(|_| counts.applicants.is_some()) {
        Some(reading) => lottery::hold(reading, drawn.draws, Some(&drawn.assigner))?,
        None => divider.draws,
    };
    Ok(Cutoffs { draws, ..drawn })
}

/// The draws that a group needs, as yet without lots.
fn empty_draws(group: usize, division: &Division) -> Option<(usize, Draws)> {
    let draws = Draws::from_iter(division.drawn_keys().map(|key| (key.clone(), Vec::new())));
    (!draws.is_empty()).then_some((group, draws))
}

/// Fails if cutoffs were to be drawn and no group has any.
pub(super) fn require_a_split(plan: &Plan<'_>, groups: &[Group], totals: &Totals, inputs: &[Input]) -> Result<()> {
    let is_all_filtered = totals.filtered > 0 && groups.iter().all(|group| group.scored + group.all_unplaced() == 0);
    if (plan.saved.is_some() && !is_all_filtered) || groups.iter().any(|group| !group.classes.is_empty()) {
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
    division: Result<Division, Reason>,
    ranks: Option<RankTable>,
    zeros: u64,
}

impl Divider<'_> {
    fn divide(
        &self,
        values: &[String],
        number: usize,
        eligible: &KeyCounts<'_>,
        ineligible: u64,
        given: &[u64],
    ) -> Result<Division, Reason> {
        let entrants =
            Entrants { eligible, ineligible, given, score_order: self.orders.score, draws: self.draws.get(&number) };
        let applicants = self.counts.applicants.as_ref().map(|applicants| (applicants, number));
        divide(self.plan, self.sizes.as_ref(), values, entrants, applicants)
    }

    /// The draws that must be held, as yet without lots.
    fn ties_on_lines(&self, groups: &[(Vec<String>, usize)]) -> foldhash::HashMap<usize, Draws> {
        let ties = groups.iter().filter_map(|&(ref values, number)| {
            let keys = &self.counts.keys;
            let given = self.counts.totals.census.given_by_class(number, self.plan.classes.len());
            let division =
                self.divide(values, number, &keys.eligible(number), keys.ineligible(number).students(), &given);
            empty_draws(number, &division.ok()?)
        });
        ties.collect()
    }

    fn draw(&self, values: Vec<String>, number: usize) -> DividedGroup {
        let Counts { keys: counts, totals, .. } = self.counts;
        let (keys, ineligible) = (counts.of(number), counts.ineligible(number));
        let given = totals.census.given_by_class(number, self.plan.classes.len());
        let eligible = (!given.is_empty() || ineligible.students() > 0).then(|| counts.eligible(number));
        let eligible = eligible.as_ref().unwrap_or(&keys);
        let division = self.divide(&values, number, eligible, ineligible.students(), &given);
        let describe = |division: &Division| describe_classes(division, &ineligible, &self.plan.rule, &self.orders);
        let [top, runner_up] = keys.top_two().map(|ranked| Some(self.standing(ranked?)));
        // A student who would have to move, and has no class to move to, stays.
        let staying = totals.within_margin.get(&number).copied().unwrap_or(0);
        let unsplit =
            division.as_ref().err().map(|&reason| (reason, eligible.students() + ineligible.students() - staying));
        let mut group = Group {
            status: if division.is_ok() { GroupStatus::Split } else { GroupStatus::NoSplit },
            scored: keys.students(),
            unplaced: self.unplaced(number, unsplit),
            classes: match &division {
                Ok(division) => describe(division),
                Err(_) if given.is_empty() && staying == 0 => Vec::new(),
                Err(_) => describe(&Division::of_cutoffs(&vec![Cutoff::Nobody; self.plan.classes.len()])),
            },
            top,
            runner_up,
            ineligible: ineligible.students(),
            sizes: self.sizes.iter().flat_map(|sizes| sizes.of(&values)).flatten().map(Size::to_string).collect(),
            values,
        };
        for class in (0..group.classes.len()).filter(|_| self.plan.rule.choices.is_some()) {
            let seats = notes::seats(self.plan, &group, class);
            group.classes[class].intake.get_or_insert_default().seats = seats;
        }
        let ranks = (self.ranks && !group.classes.is_empty()).then(|| self.rank_table(&keys));
        DividedGroup { number, group, division, ranks, zeros: keys.zeros() }
    }

    fn rank_table(&self, keys: &KeyCounts<'_>) -> RankTable {
        let is_large = keys.entries() >= self.plan.limits.keys_for_threads;
        RankTable::sorted_by(keys, |buckets| {
            parallel::each(if is_large { self.plan.threads } else { 1 }, buckets, |bucket| bucket.sort());
        })
    }

    /// `unsplit` is why the group has no cutoffs, if it has none, and how many that leaves without a class.
    fn unplaced(&self, number: usize, unsplit: Option<(Reason, u64)>) -> BTreeMap<String, u64> {
        let from_group_on = self.counts.totals.unplaced.range((number, Reason::Absent)..);
        let unscored =
            from_group_on.take_while(|((group, _), _)| *group == number).map(|(&(_, reason), &count)| (reason, count));
        let all = unscored.chain(unsplit);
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
            admits: match boundary.cutoff.on_keys() {
                Cutoff::From(_) | Cutoff::Drawn(..) | Cutoff::AtChoice(..) => Admits::FromLine,
                Cutoff::Rest => Admits::Rest,
                Cutoff::Nobody => Admits::Nobody,
            },
            cutoff: cutoff.map(|cutoff| orders.score(cutoff)),
            tie_break: cutoff.map_or_else(Vec::new, |cutoff| orders.tie_breaks(cutoff)),
            on_line: cutoff.and(boundary.last_in.as_ref()).map(|ranked| ranked.tied),
            first_below: boundary.first_out.as_ref().map(|ranked| ranked.tied),
            highest: scores.clone().max(),
            lowest: scores.min(),
            last_ticket: if let Cutoff::Drawn(_, ticket) = boundary.cutoff.on_keys() {
                Some(ticket.to_string())
            } else {
                None
            },
            sections: Vec::new(),
            intake: match boundary.cutoff {
                Cutoff::AtChoice(choice, _) => {
                    Some(Intake { closing_choice: Some(choice as u64 + 1), ..Intake::default() }.into())
                }
                _ => None,
            },
        }
    };
    division.classes().enumerate().map(describe).collect()
}

fn group_name(group: &Group) -> String {
    if group.values.is_empty() { String::new() } else { quoted(&wording::group_name(&group.values)) }
}
