//! Finding cutoffs where students try different classes: by their choices, or past a class whose conditions they fail.
//!
//! Keys alone can't tell who is left for each class, so each student becomes a record that says which classes they try.
//! The result is still a cutoff for each class. Under a lottery the ticket follows the key, and makes every record different.

use super::cutoffs::{Boundary, CutoffFinder};
use super::ranks::RankBucket;
use super::{
    Access, ChoiceOrder, Counter, Cutoff, Division, Entrants, GroupCounts, NO_CHOICE, RankedKey, RowKeys, Rule, Status,
    Ticket,
};

const CHOICES_PER_WORD: usize = 8;

/// How a student is held: their key and any ticket, and then their choices, or else their failed conditions.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    access: Access,
    key_width: usize,
    /// The width of the key with the ticket.
    order_width: usize,
    choices: usize,
}

/// The students who compete for seats.
pub(crate) struct Applicants {
    record: Record,
    /// With choices, each group's records end to end.
    groups: Vec<Vec<i64>>,
    /// Without choices, the records are counted as keys are, since many are equal.
    counts: GroupCounts,
}

impl Record {
    pub(crate) fn new(access: Access, key_width: usize, choices: usize, has_lottery: bool) -> Self {
        Self { access, key_width, order_width: key_width + if has_lottery { Ticket::PARTS } else { 0 }, choices }
    }

    pub(crate) fn len(&self) -> usize {
        self.order_width + self.choices.div_ceil(CHOICES_PER_WORD).max(1)
    }

    /// The `rows` that compete, with their records for keys.
    pub(crate) fn of_rows(&self, rows: &RowKeys, ticket: impl Fn(usize) -> Ticket) -> RowKeys {
        let (width, mut groups, mut counts) = (self.len(), Vec::new(), Vec::new());
        let mut parts = Vec::with_capacity(rows.len() * width);
        rows.each_scored(
            #[inline(always)]
            |row, _, key| {
                if rows.is_counted_apart(row) {
                    return;
                }
                groups.extend(rows.groups.get(row));
                counts.extend(rows.counts.get(row));
                parts.extend(key.iter().copied());
                if self.order_width > self.key_width {
                    parts.extend(ticket(row).to_key_parts());
                }
                if self.choices == 0 {
                    return parts.push(rows.failed(row).into());
                }
                let start = parts.len();
                parts.resize(start + width - self.order_width, 0);
                for (choice, class) in self.access.open_choices(rows, row, key[0]).enumerate() {
                    parts[start + choice / CHOICES_PER_WORD] |= i64::from(class) << (choice % CHOICES_PER_WORD * 8);
                }
            },
        );
        RowKeys {
            status: vec![Status::Scored; parts.len() / width],
            width,
            parts,
            groups,
            counts,
            ..RowKeys::default()
        }
    }

    fn failed(&self, record: &[i64]) -> u32 {
        record[self.order_width] as u32
    }

    fn choice(&self, record: &[i64], choice: usize) -> u8 {
        (record[self.order_width + choice / CHOICES_PER_WORD] >> (choice % CHOICES_PER_WORD * 8)) as u8
    }

    /// The cutoff for a class whose last student has this key and ticket. `is_contested` if a rival lost only by ticket.
    fn cutoff(&self, last: &[i64], is_contested: bool) -> Cutoff {
        match last.split_at_checked(self.key_width) {
            Some((key, ticket @ [_, ..])) if is_contested => {
                Cutoff::Drawn(key.to_vec(), Ticket::from_key_parts(ticket))
            }
            Some((key, _)) => Cutoff::From(key.to_vec()),
            None => Cutoff::From(last.to_vec()),
        }
    }
}

impl Applicants {
    pub(crate) fn new(record: Record) -> Self {
        Self { counts: GroupCounts::new(record.len(), Vec::new()), record, groups: vec![Vec::new()] }
    }

    /// Takes the records of students who choose.
    pub(crate) fn hold(&mut self, records: &RowKeys) {
        if records.groups.is_empty() {
            return self.groups[0].extend_from_slice(&records.parts);
        }
        self.groups.resize_with(self.groups.len().max(records.group_limit()), Vec::new);
        records.each_scored(|_, group, record| self.groups[group].extend_from_slice(record));
    }

    /// Takes the `counters` of all other records, and puts those who choose in order of merit. `sort_each` must sort every bucket.
    pub(crate) fn finish(&mut self, counters: Vec<Counter>, sort_each: impl FnOnce(Vec<RankBucket<'_>>)) {
        let stride = self.record.len();
        self.counts = GroupCounts::new(stride, counters);
        sort_each(self.groups.iter_mut().flat_map(|records| RankBucket { records, stride }.split()).collect());
    }

    /// Visits the keys of a group's students who make no choices, with a class and a count.
    pub(super) fn each_placed(&self, group: usize, cutoffs: &[Cutoff], mut visit: impl FnMut(&[i64], u8, u64)) {
        self.counts.of(group).each(|record, count| {
            let (key, rest) = record.split_at(self.record.key_width);
            let ticket = || Ticket::from_key_parts(rest);
            visit(key, self.record.access.best_class(self.record.failed(record), key, cutoffs, ticket), count);
        });
    }

    /// One group's cutoffs. The sizes of its classes are left to be counted.
    pub(crate) fn divide(&self, group: usize, entrants: Entrants<'_>, rule: &Rule) -> Division {
        Division::of_boundaries(match rule.choices {
            Some(order) => self.by_choice(self.groups.get(group).map_or(&[], Vec::as_slice), entrants, rule, order),
            None => self.by_class(group, entrants, rule),
        })
    }

    /// Fills each class in turn, from the students who are left and meet its conditions.
    fn by_class(&self, group: usize, entrants: Entrants<'_>, rule: &Rule) -> Vec<Boundary> {
        let Record { ref access, key_width, order_width, .. } = self.record;
        let mut left = self.counts.of(group);
        let (mut boundaries, mut admitted) = (Vec::new(), 0);
        for class in 0..rule.classes.len() - 1 {
            let is_open = |record: &[i64]| access.is_open(class, self.record.failed(record), record[0]);
            let rivals = left.filtered(order_width, is_open);
            let target = entrants.target(rule, class, admitted).map(|target| target.less(admitted));
            let mut boundary =
                CutoffFinder::new(&rivals, None).boundary_below(class, target, rule, entrants.score_order);
            admitted += boundary.admitted();
            let enters = |record: &[i64]| is_open(record) && boundary.cutoff.admits(record, 0, Ticket::default);
            left = left.filtered(left.width(), |record| !enters(record));

            if let Cutoff::From(last) = &boundary.cutoff {
                let is_contested =
                    boundary.first_out.as_ref().is_some_and(|next| next.key.get(..key_width) == last.get(..key_width));
                boundary.cutoff = self.record.cutoff(last, is_contested);
            }
            // Without their tickets, more students share the keys on either side.
            for (ranked, is_in) in [(&mut boundary.last_in, true), (&mut boundary.first_out, false)] {
                let Some(ranked) = ranked.as_mut().filter(|_| order_width > key_width) else { continue };
                ranked.tied = 0;
                rivals.each(|key, count| {
                    let is_on_side = if is_in { key >= &ranked.key[..] } else { key <= &ranked.key[..] };
                    ranked.tied += count * u64::from(is_on_side && key[..key_width] == ranked.key[..key_width]);
                });
            }
            boundaries.push(boundary);
        }
        boundaries
    }

    /// Gives each student, best first, their first choice that has a seat left. Equal students choose together.
    fn by_choice(&self, records: &[i64], entrants: Entrants<'_>, rule: &Rule, order: ChoiceOrder) -> Vec<Boundary> {
        let (record, last) = (&self.record, rule.classes.len() - 1);
        let students = records.len() / record.len();
        let at = |student: usize| &records[student * record.len()..][..record.len()];
        let is_tied = |a: usize, b: usize, width: usize| at(a).iter().zip(at(b)).take(width).all(|(a, b)| a == b);
        let seats = |class| {
            rule.seats
                .as_ref()
                .and_then(|seats| seats.get(class))
                .map(|seats: &u64| seats.saturating_sub(entrants.given_to(class)))
        };
        let mut seats_by_class = Vec::from_iter(
            (0..=last).map(|class| Seats { left: seats(class).unwrap_or(u64::MAX), ..Seats::default() }),
        );
        let mut is_placed = vec![false; students];
        let mut entering = Vec::new();
        let mut open_classes = seats_by_class[..last].iter().filter(|seats| seats.left > 0).count();

        let per_round = if order == ChoiceOrder::FirstChoicesFirst { 1 } else { record.choices };
        for round in (0..record.choices).step_by(per_round) {
            let wishes = |student: usize| {
                (round..round + per_round).map(move |choice| usize::from(record.choice(at(student), choice)))
            };
            let mut start = 0;
            while start < students && open_classes > 0 {
                let end =
                    (start + 1..students).find(|&next| !is_tied(start, next, record.order_width)).unwrap_or(students);
                for student in (start..end).filter(|&student| !is_placed[student]) {
                    let has_seat = |&class: &usize| class != usize::from(NO_CHOICE) && seats_by_class[class].left > 0;
                    entering.extend(wishes(student).find(has_seat).map(|class| (student, class)));
                }
                for (student, class) in entering.drain(..) {
                    is_placed[student] = true;
                    let seats = &mut seats_by_class[class];
                    let is_on_same_key = seats.last.is_some_and(|last| is_tied(last, student, record.key_width));
                    seats.tied = if is_on_same_key && seats.round == round { seats.tied + 1 } else { 1 };
                    open_classes -= usize::from(seats.left == 1);
                    (seats.last, seats.round, seats.left) = (Some(student), round, seats.left.saturating_sub(1));
                    if seats.left == 0 && record.order_width > record.key_width {
                        let mut tied = (start..students).take_while(|&other| is_tied(student, other, record.key_width));
                        let is_rival = |other: usize| other != student && (other < end || !is_placed[other]);
                        seats.is_contested =
                            tied.any(|other| is_rival(other) && wishes(other).any(|wish| wish == class));
                    }
                }
                start = end;
            }
        }

        let boundary = |(class, seats): (usize, &Seats)| {
            let (cutoff, last_in) = match (seats.left, seats.last) {
                (0, None) => (Cutoff::Nobody, None),
                (0, Some(last)) => {
                    let key = &at(last)[..record.order_width];
                    let mut cutoff = record.cutoff(key, seats.is_contested);
                    if order == ChoiceOrder::FirstChoicesFirst {
                        cutoff = Cutoff::AtChoice(seats.round, Box::new(cutoff));
                    }
                    (cutoff, Some(RankedKey { key: key.to_vec(), above: 0, tied: seats.tied }))
                }
                _ if rule.cutoffs.is_some() => (Cutoff::From(vec![record.access.minimum(class as u8)]), None),
                _ => (Cutoff::Rest, None),
            };
            Boundary { last_in, ..Boundary::bare(cutoff) }
        };
        seats_by_class[..last].iter().enumerate().map(boundary).collect()
    }
}

/// A class's seats while students choose.
#[derive(Default)]
struct Seats {
    left: u64,
    /// The student who entered last, the round in which they did, and how many entered with their key.
    last: Option<usize>,
    round: usize,
    tied: u64,
    /// Whether another student with that key wanted the last seat too.
    is_contested: bool,
}
