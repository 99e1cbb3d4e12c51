//! Drawing the cutoffs of one group, and telling which side of them a key falls on.

use super::{KeyCounts, RankedKey, Rule, Score, Shares, Ties, key};

/// Whom a class admits, of the students that better classes left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Cutoff {
    Nobody,
    /// Those who reach this key. A fixed cutoff has a score only, and so ignores tie-breaks.
    From(Vec<i64>),
    Rest,
}

/// A cutoff and the students on either side of it.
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
    pub highest: Option<Score>,
    pub lowest: Option<Score>,
}

/// A group divided into classes: a boundary below each, the last below everyone.
#[derive(Clone, Debug)]
pub(crate) struct Division {
    best: Option<RankedKey>,
    boundaries: Vec<Boundary>,
}

/// A wanted number of students, as an exact fraction.
#[derive(Clone, Copy)]
struct Target {
    numerator: u128,
    denominator: u128,
}

impl Division {
    /// Draws the rule's cutoffs. `None` if nobody has a score, or equal shares are asked of equal keys.
    pub(crate) fn draw(counts: &KeyCounts<'_>, rule: &Rule) -> Option<Self> {
        let finder = CutoffFinder::new(counts);
        let (best, worst) = finder.extremes.as_ref()?;
        if rule.shares() == Shares::Equal && best == worst {
            return None;
        }
        let mut boundaries: Vec<Boundary> = Vec::with_capacity(rule.classes.len());
        for class in 0..rule.classes.len() - 1 {
            let admitted = boundaries.last().map_or(0, Boundary::admitted);
            let sized =
                target(rule, class, counts.students(), admitted).map(|target| finder.boundary_near(target, rule.ties));
            let fixed =
                rule.cutoffs.as_ref().map(|cutoffs| finder.boundary(Cutoff::From(vec![cutoffs[class].billionths()])));
            boundaries.push(match (sized, fixed) {
                (Some(sized), Some(fixed)) => stricter(sized, fixed),
                (sized, fixed) => sized.or(fixed).unwrap_or_else(|| finder.boundary(Cutoff::Rest)),
            });
        }
        boundaries.push(finder.boundary(Cutoff::Rest));
        Some(finder.divide(boundaries))
    }

    /// Divides a group by cutoffs drawn earlier, one for each class.
    pub(crate) fn apply(counts: &KeyCounts<'_>, cutoffs: &[Cutoff]) -> Self {
        let finder = CutoffFinder::new(counts);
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
                highest: first.map(|first| key::score(&first.key)),
                lowest: first.and(boundary.last_in.as_ref()).map(|last| key::score(&last.key)),
            }
        })
    }

    pub(crate) fn thresholds(&self, width: usize) -> Thresholds {
        let mut keys = Vec::new();
        let mut easiest = vec![i64::MAX];
        for boundary in &self.boundaries[..self.boundaries.len() - 1] {
            match &boundary.cutoff {
                Cutoff::Nobody => {}
                Cutoff::From(key) => easiest = easiest.min(key.clone()),
                Cutoff::Rest => easiest.clear(),
            }
            keys.extend(easiest.iter().copied().chain(std::iter::repeat(key::ABSENT)).take(width));
        }
        Thresholds(keys)
    }
}

/// The cutoffs as full keys that never rise, so that a class is just a count of the cutoffs missed.
#[derive(Clone, Debug)]
pub(crate) struct Thresholds(Vec<i64>);

impl Thresholds {
    pub(crate) fn keys(&self) -> &[i64] {
        &self.0
    }

    #[inline(always)]
    pub(crate) fn class_of(&self, key: &[i64]) -> usize {
        Self::class_among(&self.0, key)
    }

    /// [`class_of`](Self::class_of), by a copy of the [`keys`](Self::keys).
    #[inline(always)]
    pub(crate) fn class_among(keys: &[i64], key: &[i64]) -> usize {
        match (key, keys) {
            ([score], [cutoff]) => usize::from(score < cutoff),
            ([score], cutoffs) => cutoffs.iter().filter(|&cutoff| score < cutoff).count(),
            (_, cutoffs) => cutoffs.chunks_exact(key.len()).filter(|&cutoff| key < cutoff).count(),
        }
    }
}

/// How many students the cutoff below `class` aims to have above it. `None` if its size sets no cutoff.
fn target(rule: &Rule, class: usize, students: u64, admitted: u64) -> Option<Target> {
    let students = u128::from(students);
    let (numerator, denominator) = match rule.shares() {
        Shares::Unsized => return None,
        Shares::Equal => (students * (class as u128 + 1), rule.classes.len() as u128),
        Shares::Seats(seats) => (u128::from(admitted) + u128::from(seats[class]), 1),
        Shares::Percent(shares) => {
            let share: i64 = shares[..=class].iter().map(|share| share.billionths()).sum();
            (students * share as u128, 100 * Score::UNIT as u128)
        }
    };
    (numerator <= students * denominator).then_some(Target { numerator, denominator })
}

fn stricter(sized: Boundary, fixed: Boundary) -> Boundary {
    match (&sized.cutoff, &fixed.cutoff) {
        (Cutoff::From(by_size), Cutoff::From(minimum)) if minimum > by_size => fixed,
        _ => Boundary { held_back_by_tie: sized.held_back_by_tie && fixed.admitted() > sized.admitted(), ..sized },
    }
}

/// Finds what lies on either side of a cutoff in one group.
struct CutoffFinder<'a> {
    counts: &'a KeyCounts<'a>,
    extremes: Option<(RankedKey, RankedKey)>,
}

impl<'a> CutoffFinder<'a> {
    fn new(counts: &'a KeyCounts<'a>) -> Self {
        Self { counts, extremes: counts.extremes() }
    }

    fn boundary(&self, cutoff: Cutoff) -> Boundary {
        let (last_in, first_out) = match &cutoff {
            Cutoff::Nobody => (None, self.extremes.as_ref().map(|(best, _)| best.clone())),
            Cutoff::From(key) => self.counts.around(key),
            Cutoff::Rest => (self.extremes.as_ref().map(|(_, worst)| worst.clone()), None),
        };
        Boundary { cutoff, last_in, first_out, held_back_by_tie: false }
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

    fn divide(self, boundaries: Vec<Boundary>) -> Division {
        Division { best: self.extremes.map(|(best, _)| best), boundaries }
    }
}
