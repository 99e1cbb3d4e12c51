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
}

impl Cutoff {
    pub(crate) fn key(&self) -> Option<&[i64]> {
        match self {
            Self::From(key) | Self::Drawn(key, _) => Some(key),
            Self::Nobody | Self::Rest => None,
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

/// The students of one group who have a score.
#[derive(Clone, Copy)]
pub(crate) struct Entrants<'a> {
    pub eligible: &'a KeyCounts<'a>,
    pub ineligible: u64,
    pub score_order: Order,
    /// Without them, the ties that need a draw are still found, but their tickets mean nothing.
    pub draws: Option<&'a Draws>,
}

impl<'a> Entrants<'a> {
    /// All eligible, with higher scores better and no draws.
    pub(crate) fn new(counts: &'a KeyCounts<'a>) -> Self {
        Self { eligible: counts, ineligible: 0, score_order: Order::Descending, draws: None }
    }
}

/// A wanted number of students, as an exact fraction.
#[derive(Clone, Copy)]
struct Target {
    numerator: u128,
    denominator: u128,
}

impl Division {
    /// Draws the rule's cutoffs. `None` if nobody has a score, or equal shares are asked of students whom nothing parts.
    pub(crate) fn draw(entrants: Entrants<'_>, rule: &Rule) -> Option<Self> {
        let (finder, shares) = (CutoffFinder::new(entrants), rule.shares());
        let can_part = |(best, worst): &(_, _)| best != worst || shares != Shares::Equal || rule.lottery.is_some();
        if entrants.ineligible == 0 && !finder.extremes.as_ref().is_some_and(can_part) {
            return None;
        }
        let mut boundaries: Vec<Boundary> = Vec::with_capacity(rule.classes.len());
        for class in 0..rule.classes.len() - 1 {
            let admitted = boundaries.last().map_or(0, Boundary::admitted);
            let sized =
                target(&shares, class, rule.classes.len(), entrants, admitted).map(|target| match rule.lottery {
                    Some(_) => finder.boundary_at(target),
                    None => finder.boundary_near(target, rule.ties_at(class)),
                });
            let minimum = rule.cutoffs.as_ref().map(|cutoffs| entrants.score_order.encode(Some(cutoffs[class])));
            let fixed = minimum.map(|minimum| finder.boundary(Cutoff::From(vec![minimum])));
            boundaries.push(match (sized, fixed) {
                (Some(sized), Some(fixed)) => stricter(sized, fixed),
                (sized, fixed) => sized.or(fixed).unwrap_or_else(|| finder.boundary(Cutoff::Rest)),
            });
        }
        boundaries.push(finder.boundary(Cutoff::Rest));
        Some(finder.divide(boundaries))
    }

    /// Divides a group by cutoffs drawn earlier, one for each class.
    pub(crate) fn apply(entrants: Entrants<'_>, cutoffs: &[Cutoff]) -> Self {
        let finder = CutoffFinder::new(entrants);
        let boundaries = cutoffs.iter().map(|cutoff| finder.boundary(cutoff.clone())).collect();
        finder.divide(boundaries)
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
        self.boundaries.iter().filter_map(|boundary| match &boundary.cutoff {
            Cutoff::Drawn(key, _) => Some(key),
            _ => None,
        })
    }

    pub(crate) fn thresholds(&self, width: usize) -> Thresholds {
        Thresholds::new(self.boundaries[..self.boundaries.len() - 1].iter().map(|boundary| &boundary.cutoff), width)
    }
}

/// How many students the cutoff below `class` aims to have above it. `None` if its size sets no cutoff.
fn target(shares: &Shares<'_>, class: usize, classes: usize, entrants: Entrants<'_>, admitted: u64) -> Option<Target> {
    let eligible = u128::from(entrants.eligible.students());
    let students = eligible + u128::from(entrants.ineligible);
    let (numerator, denominator) = match shares {
        Shares::Unsized => return None,
        Shares::Equal => (students * (class as u128 + 1), classes as u128),
        Shares::Seats(seats) => (u128::from(admitted) + u128::from(seats[class]), 1),
        Shares::Parts(parts, whole) => (students * parts[..=class].iter().sum::<i128>() as u128, *whole as u128),
    };
    (numerator <= eligible * denominator).then_some(Target { numerator, denominator })
}

fn stricter(sized: Boundary, fixed: Boundary) -> Boundary {
    match (sized.cutoff.key(), fixed.cutoff.key()) {
        (Some(by_size), Some(minimum)) if minimum > by_size => fixed,
        _ => Boundary { held_back_by_tie: sized.held_back_by_tie && fixed.admitted() > sized.admitted(), ..sized },
    }
}

/// Finds what lies on either side of a cutoff in one group.
struct CutoffFinder<'a> {
    counts: &'a KeyCounts<'a>,
    draws: Option<&'a Draws>,
    extremes: Option<(RankedKey, RankedKey)>,
}

impl<'a> CutoffFinder<'a> {
    fn new(Entrants { eligible, draws, .. }: Entrants<'a>) -> Self {
        Self { counts: eligible, draws, extremes: eligible.extremes() }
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
            Cutoff::Rest => (self.extremes.as_ref().map(|(_, worst)| worst.clone()), None),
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
