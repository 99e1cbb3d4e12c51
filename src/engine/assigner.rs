//! Telling which side of the cutoffs a key falls on, and so giving each row of a batch its class and rank.

use foldhash::HashMap;

use super::key::{ABSENT, with_width};
use super::{Access, Cutoff, Division, Outcome, RankTable, Reason, RowKeys, Ticket};
use crate::native::vectorized;

/// Rank tables with so many keys stay in a core's cache.
const MAX_CACHED_KEYS: usize = 1 << 14;

/// What became of each row of a batch.
#[derive(Default)]
pub(crate) struct Assigned {
    pub outcomes: Vec<Outcome>,
    /// Each row's rank. Empty unless ranks are wanted.
    pub ranks: Vec<u64>,
    /// Each row's section, from 1, or 0 for none. Empty unless a class has sections.
    pub sections: Vec<u8>,
    /// Each row's section among those of all classes, from 0. Empty unless any section has a name.
    pub section_labels: Vec<Option<u8>>,
    /// Whether each row is fixed or kept. Empty unless the rule has given places.
    reasons_given: Vec<Option<Reason>>,
}

impl Assigned {
    #[inline(always)]
    pub(crate) fn class(&self, row: usize) -> Option<u8> {
        if let Some(&Outcome::Placed(class)) = self.outcomes.get(row) { Some(class) } else { None }
    }

    #[inline(always)]
    pub(crate) fn reason_given(&self, row: usize) -> Option<Reason> {
        self.reasons_given.get(row).copied().flatten()
    }
}

/// One group's cutoffs as full keys that never rise, so that a class is just a count of the cutoffs missed.
#[derive(Clone, Debug)]
pub(crate) struct Thresholds {
    keys: Vec<i64>,
    /// For each cutoff, the last ticket that it admits of those who hold its very key, if they drew lots.
    tickets: Vec<Option<Ticket>>,
}

impl Thresholds {
    pub(super) fn new<'a>(cutoffs: impl Iterator<Item = &'a Cutoff>, width: usize) -> Self {
        let mut thresholds = Self { keys: Vec::new(), tickets: Vec::new() };
        // Holding a key is enough where no ticket is asked for, so `None` is the easiest.
        let mut easiest: (&[i64], _) = (&[i64::MAX], None);
        for cutoff in cutoffs {
            easiest = easiest.min(match cutoff {
                Cutoff::Nobody | Cutoff::AtChoice(..) => easiest,
                Cutoff::From(key) => (key, None),
                Cutoff::Drawn(key, last) => (key, Some(std::cmp::Reverse(*last))),
                Cutoff::Rest => (&[], None),
            });
            thresholds.keys.extend(easiest.0.iter().copied().chain(std::iter::repeat(ABSENT)).take(width));
            thresholds.tickets.push(easiest.1.map(|last| last.0));
        }
        thresholds
    }

    /// For a rule without a lottery.
    pub(crate) fn class_of(&self, key: &[i64]) -> usize {
        class_among(&self.keys, key).into()
    }
}

#[inline(always)]
fn class_among(thresholds: &[i64], key: &[i64]) -> u8 {
    match (key, thresholds) {
        ([score], [cutoff]) => u8::from(score < cutoff),
        ([score], cutoffs) => cutoffs.iter().filter(|&cutoff| score < cutoff).count() as u8,
        // Comparing these as one number takes no branch.
        (&[score, tie_break], cutoffs) => {
            let packed = |high: i64, low: i64| i128::from(high) << 64 | i128::from(low.abs_diff(i64::MIN));
            let is_missed = |cutoff: &&[i64; 2]| packed(score, tie_break) < packed(cutoff[0], cutoff[1]);
            cutoffs.as_chunks().0.iter().filter(is_missed).count() as u8
        }
        (_, cutoffs) => cutoffs.chunks_exact(key.len()).filter(|&cutoff| key < cutoff).count() as u8,
    }
}

/// The cutoffs of every group, by its number. They lie in one array, so that rows which jump between
/// thousands of groups still find them in the cache.
#[derive(Default)]
pub(crate) struct Assigner {
    /// Why each group has no cutoffs, if it has none.
    unsplit: Vec<Option<Reason>>,
    /// The keys of each group's cutoffs, in `stride` integers.
    thresholds: Vec<i64>,
    stride: usize,
    last_class: u8,
    /// For each group that drew lots, the last ticket that each cutoff admits.
    tickets: HashMap<usize, Vec<Option<Ticket>>>,
    /// Each group's keys in order. Empty unless ranks are wanted.
    ranks: Vec<RankTable>,
    /// How many keys the rank tables have together.
    ranked_keys: usize,
    /// Where students try different classes: which those are, and each group's cutoffs in place of its thresholds.
    access: Option<(Access, Vec<Vec<Cutoff>>)>,
    /// How far a score may be from its earlier class, in billionths.
    margin: i64,
}

impl Assigner {
    pub(crate) fn new(groups: usize, classes: usize, key_width: usize, access: Option<Access>, margin: i64) -> Self {
        let stride = (classes - 1) * key_width;
        Self {
            unsplit: vec![None; groups],
            thresholds: vec![0; groups * stride],
            stride,
            last_class: classes as u8 - 1,
            access: access.map(|access| (access, vec![Vec::new(); groups])),
            margin,
            ..Self::default()
        }
    }

    pub(crate) fn set(
        &mut self,
        group: usize,
        division: &Result<Division, Reason>,
        width: usize,
        ranks: Option<RankTable>,
    ) {
        if let (Some((_, cutoffs)), Ok(division)) = (&mut self.access, division) {
            cutoffs[group] = division.cutoffs().cloned().collect();
        }
        let thresholds = division.as_ref().map(|division| division.thresholds(width));
        match thresholds {
            Ok(Thresholds { keys, tickets }) => {
                self.thresholds[group * self.stride..][..self.stride].copy_from_slice(&keys);
                if tickets.iter().any(Option::is_some) {
                    self.tickets.insert(group, tickets);
                }
            }
            Err(&reason) => self.unsplit[group] = Some(reason),
        }
        if let Some(ranks) = ranks {
            self.ranks.resize_with(self.unsplit.len(), RankTable::default);
            self.ranked_keys += ranks.entries().len();
            self.ranks[group] = ranks;
        }
    }

    pub(crate) fn is_split(&self, group: usize) -> bool {
        self.unsplit[group].is_none()
    }

    pub(super) fn last_class(&self) -> u8 {
        self.last_class
    }

    /// What becomes of an eligible student with this key, if they win any draw.
    #[inline(always)]
    pub(crate) fn outcome(&self, group: usize, key: &[i64]) -> Outcome {
        match self.unsplit[group] {
            Some(reason) => Outcome::Unplaced(reason),
            None => Outcome::Placed(class_among(self.thresholds_of(group), key)),
        }
    }

    /// The class of an eligible student whose key alone would give them `class`.
    pub(crate) fn after_draws(&self, group: usize, key: &[i64], class: u8, ticket: impl Fn() -> Ticket) -> u8 {
        let Some(tickets) = self.tickets.get(&group) else { return class };
        let cutoffs = self.thresholds[group * self.stride..].chunks_exact(key.len()).zip(tickets);
        let is_lost =
            |&(cutoff, last): &(&[i64], &Option<Ticket>)| last.is_some_and(|last| cutoff == key && ticket() > last);
        class + cutoffs.skip(class.into()).take_while(is_lost).count() as u8
    }

    /// `ticket` gives that of a row, and is called only for those in a draw.
    pub(crate) fn assign(&self, rows: &RowKeys, ticket: impl Fn(usize) -> Ticket, assigned: &mut Assigned) {
        self.assign_classes(rows, ticket, assigned);
        assigned.ranks.clear();
        if !self.ranks.is_empty() {
            with_width!(rows.width, |width| self.rank(rows, width, assigned));
        }
    }

    /// [`assign`](Self::assign), without the ranks.
    pub(crate) fn assign_classes(&self, rows: &RowKeys, ticket: impl Fn(usize) -> Ticket, assigned: &mut Assigned) {
        self.assign_scored(rows, &ticket, &mut assigned.outcomes);
        for row in rows.unscored_rows() {
            assigned.outcomes[row] = Outcome::of_unscored(rows.status[row]);
        }
        assigned.reasons_given.clear();
        assigned.reasons_given.resize(rows.given.len(), None);
        for (row, given) in rows.given_rows() {
            let (class, outcome) = (given.place.class, &mut assigned.outcomes[row]);
            let stays =
                || *outcome != Outcome::Placed(class) && self.is_within_margin(rows, row, class, || ticket(row));
            if let Some(reason) = given.reason().or_else(|| stays().then_some(Reason::Kept)) {
                *outcome = Outcome::Placed(class);
                assigned.reasons_given[row] = Some(reason);
            }
        }
    }

    /// A group's cutoffs, where students try different classes.
    pub(super) fn cutoffs_of(&self, group: usize) -> &[Cutoff] {
        self.access.as_ref().map_or(&[], |(_, cutoffs)| &cutoffs[group])
    }

    /// What the rule would make of a row if it had this `key`.
    #[inline(always)]
    fn outcome_of_row(&self, rows: &RowKeys, row: usize, key: &[i64], ticket: impl Fn() -> Ticket) -> Outcome {
        let group = rows.group(row);
        match (self.unsplit[group], &self.access) {
            (Some(reason), _) => Outcome::Unplaced(reason),
            (_, Some((access, cutoffs))) => Outcome::Placed(access.class_of(rows, row, key, &cutoffs[group], ticket)),
            _ if rows.is_ineligible(row) => Outcome::Placed(self.last_class),
            _ => Outcome::Placed(self.after_draws(group, key, class_among(self.thresholds_of(group), key), ticket)),
        }
    }

    /// Whether some score within the margin of a row's own would put it in `class`. So it is, if the group has no cutoffs.
    fn is_within_margin(&self, rows: &RowKeys, row: usize, class: u8, ticket: impl Fn() -> Ticket) -> bool {
        let (group, mut key) = (rows.group(row), rows.key(row).to_vec());
        let near = key[0].saturating_sub(self.margin).max(ABSENT + 1)..=key[0].saturating_add(self.margin);
        // The lowest score that reaches the class is the likeliest to reach no better one.
        let (cutoff, minimum) = match &self.access {
            _ if !self.is_split(group) => return true,
            Some((access, cutoffs)) => {
                (cutoffs[group][usize::from(class)].key().map(|key| key[0]), access.minimum(class))
            }
            None => (self.thresholds_of(group).get(usize::from(class) * rows.width).copied(), ABSENT),
        };
        let scores =
            cutoff.into_iter().flat_map(|cutoff| [cutoff, cutoff.saturating_add(1)]).chain([minimum, *near.start()]);
        scores.filter(|score| near.contains(score)).any(|score| {
            key[0] = score;
            self.outcome_of_row(rows, row, &key, &ticket) == Outcome::Placed(class)
        })
    }

    #[inline(always)]
    fn thresholds_of(&self, group: usize) -> &[i64] {
        &self.thresholds[group * self.stride..][..self.stride]
    }

    /// [`outcome_of_row`](Self::outcome_of_row) for each row that has a score, a step at a time. The others get any outcome.
    fn assign_scored(&self, rows: &RowKeys, ticket: impl Fn(usize) -> Ticket, outcomes: &mut Vec<Outcome>) {
        outcomes.resize(rows.len(), Outcome::Rejected);
        let outcomes = &mut outcomes[..];
        match (&self.access, &self.unsplit[..], &self.thresholds[..]) {
            (Some((access, cutoffs)), ..) => {
                return rows.each_scored(
                    #[inline(always)]
                    |row, group, key| {
                        outcomes[row] = match self.unsplit[group] {
                            Some(reason) => Outcome::Unplaced(reason),
                            None => Outcome::Placed(access.class_of(rows, row, key, &cutoffs[group], || ticket(row))),
                        };
                    },
                );
            }
            // The usual rule: one group, and two classes by one score.
            (None, [None], &[cutoff]) => vectorized(
                #[inline(always)]
                || {
                    for (outcome, &score) in outcomes.iter_mut().zip(&rows.parts) {
                        *outcome = Outcome::Placed(class_among(&[cutoff], &[score]));
                    }
                },
            ),
            _ => rows.each_scored(
                #[inline(always)]
                |row, group, key| outcomes[row] = self.outcome(group, key),
            ),
        }
        for (outcome, &failed) in outcomes.iter_mut().zip(&rows.failed) {
            if let Outcome::Placed(class) = outcome {
                *class = std::hint::select_unpredictable(failed != 0, self.last_class, *class);
            }
        }
        if !self.tickets.is_empty() {
            rows.each_scored(|row, group, key| {
                if let Outcome::Placed(class) = &mut outcomes[row] {
                    *class = self.after_draws(group, key, *class, || ticket(row));
                }
            });
        }
    }

    /// If the tables are large, a few rows take each step together, so that their cache misses overlap.
    #[inline(always)]
    fn rank(&self, rows: &RowKeys, width: usize, Assigned { outcomes, ranks, .. }: &mut Assigned) {
        const ROWS_AT_ONCE: usize = 64;
        ranks.resize(rows.len(), 0);
        let mut searches = Vec::with_capacity(ROWS_AT_ONCE);
        let mut keys = rows.parts.chunks_exact(width).zip(&*outcomes).zip(ranks).enumerate();
        while keys.len() > 0 {
            for (row, ((key, outcome), rank)) in keys.by_ref().take(ROWS_AT_ONCE) {
                if matches!(outcome, Outcome::Placed(_)) {
                    let table = &self.ranks[rows.group(row)];
                    match table.candidates(key) {
                        among if self.ranked_keys <= MAX_CACHED_KEYS => *rank = table.rank_among(key, among),
                        among => searches.push((key, table, among, rank)),
                    }
                }
            }
            searches.iter().for_each(|(key, table, among, _)| table.prefetch(&key[..width], among));
            searches.drain(..).for_each(|(key, table, among, rank)| *rank = table.rank_among(&key[..width], among));
        }
    }
}
