//! Drawing the cutoffs of one group.

use super::key::Order;
use super::{Draws, KeyCounts, RankedKey, Rule, Shares, Thresholds, Ticket, Ties};

/// Whom a class admits, of the eligible students that better classes left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cutoff {
    Nobody,
    /// Those who reach this key. A fixed cutoff has a score only, and so ignores tie-breaks.
    From(Vec<i64>),
    /// Those above this key, and those who hold it with a ticket up to this one.
    Drawn(Vec<i64>, Ticket),
    Rest,
    /// All who have the class as a choice before this one, from 0, and those whom the cutoff admits at this very choice.
    AtChoice(usize, Box<Cutoff>),
}

impl Cutoff {
    /// The cutoff without its choice.
    pub(crate) fn on_keys(&self) -> &Self {
        if let Self::AtChoice(_, cutoff) = self { cutoff } else { self }
    }

    /// Whether it admits a student who has the class as this `choice`.
    #[inline(always)]
    pub(super) fn admits(&self, key: &[i64], choice: usize, ticket: impl Fn() -> Ticket) -> bool {
        // The score nearly always decides.
        if let Self::From(cutoff) = self
            && key[0] != cutoff[0]
        {
            return key[0] > cutoff[0];
        }

        match (self, self.on_keys()) {
            (Self::AtChoice(closing, _), _) if choice != *closing => choice < *closing,
            (_, Self::From(cutoff)) => key >= &cutoff[..],
            (_, Self::Drawn(cutoff, last)) => key > &cutoff[..] || (key == &cutoff[..] && ticket() <= *last),
            (_, other) => *other == Self::Rest,
        }
    }

    pub(crate) fn key(&self) -> Option<&[i64]> {
        match self.on_keys() {
            Self::From(key) | Self::Drawn(key, _) => Some(key),
            _ => None,
        }
    }
}

/// A cutoff and the students on either side of it. A draw parts one tie into the last in and the first out.
#[derive(Clone, Debug)]
pub(crate) struct Boundary {
    pub cutoff: Cutoff,
    pub last_in: Option<RankedKey>,
    pub first_out: Option<RankedKey>,
    /// Whether a tie, and no fixed cutoff, kept the class below its wanted size.
    pub held_back_by_tie: bool,
}

impl Boundary {
    /// With nothing known of the students on either side.
    pub(super) fn bare(cutoff: Cutoff) -> Self {
        Self { cutoff, last_in: None, first_out: None, held_back_by_tie: false }
    }

    /// The students in this class and all better ones.
    pub(crate) fn admitted(&self) -> u64 {
        self.last_in.as_ref().map_or(0, RankedKey::through)
    }
}

/// One class of a [`Division`].
pub(crate) struct Class<'a> {
    pub boundary: &'a Boundary,
    pub size: u64,
    /// Its best key and its worst.
    pub extremes: Option<[&'a [i64]; 2]>,
}

/// A group's eligible students, divided into classes: a boundary below each, the last below everyone.
#[derive(Clone, Debug)]
pub(crate) struct Division {
    best: Option<RankedKey>,
    boundaries: Vec<Boundary>,
}

/// The students of one group who will get a class.
#[derive(Clone, Copy)]
pub(crate) struct Entrants<'a> {
    pub eligible: &'a KeyCounts<'a>,
    pub ineligible: u64,
    /// How many are fixed or kept in each class. Empty if none are.
    pub given: &'a [u64],
    pub score_order: Order,
    /// Without them, the ties that need a draw are still found, but their tickets mean nothing.
    pub draws: Option<&'a Draws>,
}

impl<'a> Entrants<'a> {
    /// All eligible, with higher scores better and no draws.
    pub(crate) fn new(counts: &'a KeyCounts<'a>) -> Self {
        Self { eligible: counts, ineligible: 0, given: &[], score_order: Order::Descending, draws: None }
    }

    pub(super) fn given_to(&self, class: usize) -> u64 {
        self.given.get(class).copied().unwrap_or(0)
    }

    /// Not if nobody has a score, or equal shares are asked of students whom nothing parts.
    pub(crate) fn can_be_split(&self, rule: &Rule) -> bool {
        let needs_no_parting = rule.shares() != Shares::Equal || rule.lottery.is_some() || rule.classes.len() == 1;
        self.ineligible > 0
            || !self.given.is_empty()
            || self.eligible.extremes().is_some_and(|(best, worst)| best != worst || needs_no_parting)
    }

    /// How many eligible students should be in `class` and the better ones, which have `admitted`. `None` if it has no size.
    pub(super) fn target(&self, rule: &Rule, class: usize, admitted: u64) -> Option<Target> {
        let students = u128::from(self.eligible.students())
            + u128::from(self.ineligible)
            + u128::from(self.given.iter().sum::<u64>());
        let (numerator, denominator) = match rule.shares() {
            Shares::Unsized => return None,
            Shares::Seats(seats) => {
                let free_seats = seats[class].saturating_sub(self.given_to(class));
                return Some(Target { numerator: u128::from(admitted) + u128::from(free_seats), denominator: 1 });
            }
            Shares::Equal => (students * (class as u128 + 1), rule.classes.len() as u128),
            Shares::Parts(parts, whole) => (students * parts[..=class].iter().sum::<i128>() as u128, whole as u128),
        };
        Some(Target { numerator, denominator }.less(self.given.iter().take(class + 1).sum()))
    }
}

/// A wanted number of students, as an exact fraction.
#[derive(Clone, Copy)]
pub(super) struct Target {
    numerator: u128,
    denominator: u128,
}

impl Target {
    pub(super) fn less(self, students: u64) -> Self {
        Self { numerator: self.numerator.saturating_sub(u128::from(students) * self.denominator), ..self }
    }
}

impl Division {
    /// Draws the rule's cutoffs, if the group [can be split](Entrants::can_be_split).
    pub(crate) fn draw(entrants: Entrants<'_>, rule: &Rule) -> Option<Self> {
        if !entrants.can_be_split(rule) {
            return None;
        }
        let finder = CutoffFinder::new(entrants.eligible, entrants.draws);
        let (mut boundaries, mut admitted) = (Vec::with_capacity(rule.classes.len()), 0);
        for class in 0..rule.classes.len() - 1 {
            let target = entrants.target(rule, class, admitted);
            let is_full =
                entrants.given_to(class) > 0 && target.is_some_and(|target| target.less(admitted).numerator == 0);
            if is_full {
                boundaries.push(Boundary::bare(Cutoff::Nobody));
                continue;
            }
            let boundary = finder.boundary_below(class, target, rule, entrants.score_order);
            admitted = boundary.admitted();
            boundaries.push(boundary);
        }
        boundaries.push(finder.boundary(Cutoff::Rest));
        Some(finder.divide(boundaries))
    }

    /// Divides a group by cutoffs drawn earlier, one for each class.
    pub(crate) fn apply(entrants: Entrants<'_>, cutoffs: &[Cutoff]) -> Self {
        let finder = CutoffFinder::new(entrants.eligible, entrants.draws);
        let boundaries = cutoffs.iter().map(|cutoff| finder.boundary(cutoff.clone())).collect();
        finder.divide(boundaries)
    }

    /// With a boundary for each class but the last. It doesn't know the sizes of the classes.
    pub(super) fn of_boundaries(mut boundaries: Vec<Boundary>) -> Self {
        boundaries.push(Boundary::bare(Cutoff::Rest));
        Self { best: None, boundaries }
    }

    /// With a cutoff for each class. It knows nothing of the students.
    pub(crate) fn of_cutoffs(cutoffs: &[Cutoff]) -> Self {
        Self { best: None, boundaries: cutoffs.iter().cloned().map(Boundary::bare).collect() }
    }

    pub(crate) fn cutoffs(&self) -> impl Iterator<Item = &Cutoff> {
        self.boundaries.iter().map(|boundary| &boundary.cutoff)
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = Class<'_>> {
        // The best student that no class has taken yet.
        let mut next = self.best.as_ref();
        self.boundaries.iter().map(move |boundary| {
            let first = next.filter(|first| first.above < boundary.admitted());
            if first.is_some() {
                next = boundary.first_out.as_ref();
            }
            Class {
                boundary,
                size: first.map_or(0, |first| boundary.admitted() - first.above),
                extremes: first.zip(boundary.last_in.as_ref()).map(|(first, last)| [&first.key[..], &last.key[..]]),
            }
        })
    }

    /// The keys on which lots are drawn.
    pub(crate) fn drawn_keys(&self) -> impl Iterator<Item = &Vec<i64>> {
        self.cutoffs().filter_map(|cutoff| match cutoff.on_keys() {
            Cutoff::Drawn(key, _) => Some(key),
            _ => None,
        })
    }

    pub(crate) fn thresholds(&self, width: usize) -> Thresholds {
        Thresholds::new(self.cutoffs().take(self.boundaries.len() - 1), width)
    }
}

fn stricter(sized: Boundary, fixed: Boundary) -> Boundary {
    match (sized.cutoff.key(), fixed.cutoff.key()) {
        (Some(by_size), Some(minimum)) if minimum > by_size => fixed,
        _ => Boundary { held_back_by_tie: sized.held_back_by_tie && fixed.admitted() > sized.admitted(), ..sized },
    }
}

/// Finds what lies on either side of a cutoff in one group.
pub(super) struct CutoffFinder<'a> {
    counts: &'a KeyCounts<'a>,
    draws: Option<&'a Draws>,
    extremes: Option<(RankedKey, RankedKey)>,
}

impl<'a> CutoffFinder<'a> {
    pub(super) fn new(counts: &'a KeyCounts<'a>, draws: Option<&'a Draws>) -> Self {
        Self { counts, draws, extremes: counts.extremes() }
    }

    /// The stricter of the boundary at the `target` and the class's fixed cutoff. A target past the last student sets none.
    pub(super) fn boundary_below(&self, class: usize, target: Option<Target>, rule: &Rule, order: Order) -> Boundary {
        let sized = target.filter(|target| target.less(self.counts.students()).numerator == 0).map(|target| match rule
            .lottery
        {
            Some(_) => self.boundary_at(target),
            None => self.boundary_near(target, rule.ties_at(class)),
        });
        let minimum = rule.cutoffs.as_ref().map(|cutoffs| order.encode(Some(cutoffs[class])));
        match (sized, minimum.map(|minimum| self.boundary(Cutoff::From(vec![minimum])))) {
            (Some(sized), Some(fixed)) => stricter(sized, fixed),
            (sized, fixed) => sized.or(fixed).unwrap_or_else(|| self.boundary(Cutoff::Rest)),
        }
    }

    fn boundary(&self, cutoff: Cutoff) -> Boundary {
        let (last_in, first_out) = match &cutoff {
            Cutoff::Nobody => (None, self.extremes.as_ref().map(|(best, _)| best.clone())),
            Cutoff::From(key) => self.counts.around(key),
            Cutoff::Drawn(key, last) => {
                let lots = self.draws.and_then(|draws| draws.get(key));
                let winners = lots.map_or(0, |lots| lots.partition_point(|lot| lot.ticket <= *last));
                self.around_draw(key, winners as u64)
            }
            Cutoff::Rest | Cutoff::AtChoice(..) => (self.extremes.as_ref().map(|(_, worst)| worst.clone()), None),
        };
        Boundary { cutoff, last_in, first_out, held_back_by_tie: false }
    }

    fn around_draw(&self, key: &[i64], winners: u64) -> (Option<RankedKey>, Option<RankedKey>) {
        match self.counts.around(key) {
            (Some(tie), _) if tie.key == key && winners < tie.tied => {
                let losers = RankedKey { key: tie.key.clone(), above: tie.above + winners, tied: tie.tied - winners };
                let last_in =
                    if winners == 0 { self.counts.next_above(&tie) } else { Some(RankedKey { tied: winners, ..tie }) };
                (last_in, Some(losers))
            }
            whole => whole,
        }
    }

    fn boundary_near(&self, target: Target, ties: Ties) -> Boundary {
        let Some(position) = target.numerator.div_ceil(target.denominator).checked_sub(1) else {
            return self.boundary(Cutoff::Nobody);
        };
        // The tie that holds the last wanted student goes in whole, or stays out whole.
        let tie = self.counts.key_at(position as u64);
        let short = target.numerator - u128::from(tie.above) * target.denominator;
        let over = u128::from(tie.through()) * target.denominator - target.numerator;
        let goes_in = match ties {
            Ties::Nearest => over < short,
            Ties::Include => true,
            Ties::Exclude => over == 0,
        };
        if goes_in {
            return self.boundary(Cutoff::From(tie.key));
        }
        let last_in = self.counts.next_above(&tie);
        let cutoff = last_in.as_ref().map_or(Cutoff::Nobody, |last| Cutoff::From(last.key.clone()));
        Boundary { cutoff, last_in, first_out: Some(tie), held_back_by_tie: true }
    }

    /// Admits the whole number nearest to the target, the smaller of two, by lot where that parts a tie.
    fn boundary_at(&self, Target { numerator, denominator }: Target) -> Boundary {
        let wanted = ((numerator + (denominator - 1) / 2) / denominator) as u64;
        let Some(position) = wanted.checked_sub(1) else { return self.boundary(Cutoff::Nobody) };
        let tie = self.counts.key_at(position);
        if tie.through() == wanted {
            return self.boundary(Cutoff::From(tie.key));
        }
        let last = self.draws.and_then(|draws| draws.get(&tie.key)?.get((position - tie.above) as usize));
        let (last_in, first_out) = self.around_draw(&tie.key, wanted - tie.above);
        let cutoff = Cutoff::Drawn(tie.key, last.map(|lot| lot.ticket).unwrap_or_default());
        Boundary { cutoff, last_in, first_out, held_back_by_tie: false }
    }

    fn divide(self, boundaries: Vec<Boundary>) -> Division {
        Division { best: self.extremes.map(|(best, _)| best), boundaries }
    }
}
