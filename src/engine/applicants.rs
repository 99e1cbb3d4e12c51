//! Finding cutoffs where students try different classes: by their choices, or past a class whose conditions they fail.
//!
//! Counts of keys can't tell who is left for each class, so each student is held. The result is still a cutoff for each
//! class. Under a lottery the ticket is held as further parts of the key, which makes every key different.

use super::cutoffs::{Boundary, CutoffFinder};
use super::ranks::RankBucket;
use super::{Access, ChoiceOrder, Cutoff, Division, Entrants, KeyCounts, NO_CHOICE, RankedKey, RowKeys, Rule, Ticket};

const CHOICES_PER_WORD: usize = 8;

/// How a student is held: their key and any ticket, and then their choices, or else their failed conditions and count.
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
    /// Each group's records, end to end.
    groups: Vec<Vec<i64>>,
}

/// The records of one batch.
#[derive(Default)]
pub(crate) struct NewApplicants {
    records: Vec<i64>,
    /// The group of each record. Empty if there are no groups.
    groups: Vec<u32>,
}

impl Record {
    pub(crate) fn new(access: Access, key_width: usize, choices: usize, has_lottery: bool) -> Self {
        Self { access, key_width, order_width: key_width + if has_lottery { Ticket::PARTS } else { 0 }, choices }
    }

    fn len(&self) -> usize {
        self.order_width + if self.choices == 0 { 2 } else { self.choices.div_ceil(CHOICES_PER_WORD) }
    }

    /// Makes the records of the `rows` that compete.
    pub(crate) fn of_rows(&self, rows: &RowKeys, ticket: impl Fn(usize) -> Ticket) -> NewApplicants {
        let mut new = NewApplicants { records: Vec::with_capacity(rows.len() * self.len()), groups: Vec::new() };
        rows.each_scored(|row, _, key| {
            if rows.is_counted_apart(row) {
                return;
            }
            new.groups.extend(rows.groups.get(row));
            new.records.extend(key.iter().copied());
            if self.order_width > self.key_width {
                new.records.extend(ticket(row).to_key_parts());
            }
            if self.choices == 0 {
                return new.records.extend([rows.failed(row).into(), rows.count(row) as i64]);
            }
            let start = new.records.len();
            new.records.resize(start + self.len() - self.order_width, 0);
            for (choice, class) in self.access.open_choices(rows, row, key[0]).enumerate() {
                new.records[start + choice / CHOICES_PER_WORD] |= i64::from(class) << (choice % CHOICES_PER_WORD * 8);
            }
        });
        new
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
        Self { record, groups: vec![Vec::new()] }
    }

    pub(crate) fn add(&mut self, new: &NewApplicants) {
        if new.groups.is_empty() {
            return self.groups[0].extend_from_slice(&new.records);
        }
        for (&group, record) in new.groups.iter().zip(new.records.chunks_exact(self.record.len())) {
            self.groups.resize_with(self.groups.len().max(group as usize + 1), Vec::new);
            self.groups[group as usize].extend_from_slice(record);
        }
    }

    /// Puts each group in order of merit, which [`divide`](Self::divide) needs for choices.
    /// `sort_each` must sort every bucket.
    pub(crate) fn sort(&mut self, sort_each: impl FnOnce(Vec<RankBucket<'_>>)) {
        let groups = self.groups.iter_mut().filter(|_| self.record.choices > 0);
        sort_each(groups.flat_map(|records| RankBucket { records, stride: self.record.len() }.split()).collect());
    }

    /// One group's cutoffs. The sizes of its classes are left to be counted.
    pub(crate) fn divide(&self, group: usize, entrants: Entrants<'_>, rule: &Rule) -> Division {
        let records = self.groups.get(group).map_or(&[][..], Vec::as_slice);
        Division::of_boundaries(match rule.choices {
            Some(order) => self.by_choice(records, entrants, rule, order),
            None => self.by_class(records, entrants, rule),
        })
    }

    /// Fills each class in turn, from the students who are left and meet its conditions.
    fn by_class(&self, records: &[i64], entrants: Entrants<'_>, rule: &Rule) -> Vec<Boundary> {
        let Record { ref access, key_width, order_width, .. } = self.record;
        let mut left = Vec::from_iter(records.chunks_exact(self.record.len()));
        let (mut boundaries, mut admitted) = (Vec::new(), 0);
        for class in 0..rule.classes.len() - 1 {
            let is_open = |record: &[i64]| access.is_open(class, record[order_width] as u32, record[0]);
            let rivals = left.iter().filter(|record| is_open(record));
            let rivals = KeyCounts::new(
                order_width,
                rivals.map(|record| (&record[..order_width], record[order_width + 1] as u64)),
            );
            let target = entrants.target(rule, class, admitted).map(|target| target.less(admitted));
            let mut boundary =
                CutoffFinder::new(&rivals, None).boundary_below(class, target, rule, entrants.score_order);
            admitted += boundary.admitted();
            left.retain(|record| !(is_open(record) && boundary.cutoff.admits(record, 0, Ticket::default)));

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
