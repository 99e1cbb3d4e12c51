//! Dealing a class into parallel sections of even strength.
//!
//! The students of a stratum are dealt best first, in a snake: 1 to n, then n to 1. The counts give the position at
//! which each key's students start, so rows can be dealt as they come, in input order.

use super::{KeyCounts, RankTable, Score};

/// The students of one class and group who share a value of the balanced column, or all of them.
pub(crate) struct Stratum {
    ranks: RankTable,
    /// The section, from 1, at each position of one snake there and back.
    snake: Vec<u8>,
    /// How many of its students each section gets.
    pub sizes: Vec<u64>,
}

/// The students that one section has, or gets from one stratum.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Share {
    pub size: u64,
    /// The sum of the scores, as keys have them.
    sum: i128,
}

impl Share {
    /// The mean of the first parts of the keys.
    pub(crate) fn mean(self) -> Option<Score> {
        (self.size > 0).then(|| Score::from_quotient(self.sum, self.size.into())).flatten()
    }

    fn add(&mut self, other: Self) {
        self.size += other.size;
        self.sum += other.sum;
    }
}

/// Deals the strata of one class and group, and returns them with what each section gets.
pub(crate) fn deal(strata: &[KeyCounts<'_>], sections: u8) -> (Vec<Stratum>, Vec<Share>) {
    let ranks: Vec<_> = strata.iter().map(RankTable::new).collect();
    let shares: Vec<_> = ranks.iter().map(|ranks| snake_shares(ranks, sections.into())).collect();
    let mut all = Share::default();
    shares.iter().flatten().for_each(|&share| all.add(share));
    let mean = all.mean().unwrap_or_default().billionths();

    let mut dealt = vec![Share::default(); sections.into()];
    let mut seatings = vec![Vec::new(); strata.len()];
    let mut largest_first = Vec::from_iter(0..strata.len());
    largest_first.sort_by_key(|&stratum| std::cmp::Reverse(strata[stratum].students()));
    for stratum in largest_first {
        seatings[stratum] = match_shares(&shares[stratum], &dealt, mean);
        shares[stratum].iter().zip(&seatings[stratum]).for_each(|(&share, &section)| dealt[section].add(share));
    }
    let stratum = |((ranks, shares), seating): ((_, Vec<Share>), Vec<usize>)| Stratum {
        ranks,
        sizes: (0..seating.len())
            .filter_map(|section| Some(shares[seating.iter().position(|&seat| seat == section)?].size))
            .collect(),
        snake: seating.iter().chain(seating.iter().rev()).map(|&section| section as u8 + 1).collect(),
    };
    (ranks.into_iter().zip(shares).zip(seatings).map(stratum).collect(), dealt)
}

/// What each of the snake's `places` gets.
fn snake_shares(ranks: &RankTable, places: usize) -> Vec<Share> {
    let (mut shares, round) = (vec![Share::default(); places], 2 * places as u64);
    for (key, tied, through) in ranks.entries() {
        for offset in 0..tied.min(round) {
            let (position, size) = ((through - tied + offset) % round, (tied - offset).div_ceil(round));
            shares[position.min(round - 1 - position) as usize]
                .add(Share { size, sum: i128::from(key[0]) * i128::from(size) });
        }
    }
    shares
}

/// The section for each of a stratum's `shares`. The larger shares go to the smaller sections, which keeps all sizes within
/// one of each other, and otherwise the stronger go to the weaker.
fn match_shares(shares: &[Share], dealt: &[Share], mean: i64) -> Vec<usize> {
    let mut seating = Vec::from_iter(0..shares.len());
    if dealt.iter().all(|section| section.size == 0) {
        return seating;
    }
    let strength = |share: Share| share.sum - i128::from(mean) * i128::from(share.size);
    let smallest = shares.iter().map(|share| share.size).min().unwrap_or(0);
    let (mut large, mut small): (Vec<_>, Vec<_>) = (0..shares.len()).partition(|&share| shares[share].size > smallest);
    let average =
        |some: &[usize]| some.iter().map(|&share| strength(shares[share])).sum::<i128>() / some.len().max(1) as i128;
    let sign = if average(&large) >= average(&small) { 1 } else { -1 };

    let mut sections = Vec::from_iter(0..dealt.len());
    sections.sort_by_key(|&section| (dealt[section].size, sign * strength(dealt[section])));
    let (for_large, for_small) = sections.split_at_mut(large.len());
    for (own, sections) in [(&mut large, for_large), (&mut small, for_small)] {
        own.sort_by_key(|&share| -strength(shares[share]));
        sections.sort_by_key(|&section| strength(dealt[section]));
        own.iter().zip(&*sections).for_each(|(&share, &section)| seating[share] = section);
    }
    seating
}

/// Every stratum of a cohort, by its number.
#[derive(Default)]
pub(crate) struct Dealer {
    /// Each stratum, with the index of its best key in `starts`.
    strata: Vec<Option<(Stratum, usize)>>,
    /// For each key of each stratum, where in the snake its first student is.
    starts: Vec<u8>,
}

/// A row's key among those of its stratum.
#[derive(Clone, Copy)]
pub(crate) struct Turn<'a> {
    snake: &'a [u8],
    key: usize,
}

/// The state of dealing rows in input order: for each key of each stratum, where in the snake its next student is.
#[derive(Default)]
pub(crate) struct Deal(Vec<u8>);

impl Dealer {
    pub(crate) fn add(&mut self, number: usize, stratum: Stratum) {
        let (first, round) = (self.starts.len(), stratum.snake.len() as u64);
        self.starts.extend(stratum.ranks.entries().map(|(_, tied, through)| ((through - tied) % round) as u8));
        self.strata.resize_with(self.strata.len().max(number + 1), || None);
        self.strata[number] = Some((stratum, first));
    }

    pub(crate) fn start(&self) -> Deal {
        Deal(self.starts.clone())
    }

    /// `None` if there is no such stratum, or nobody with this key in it. This is the slow half of dealing, and needs no order.
    #[inline(always)]
    pub(crate) fn turn(&self, stratum: usize, key: &[i64]) -> Option<Turn<'_>> {
        let (stratum, first) = self.strata.get(stratum)?.as_ref()?;
        let (index, is_held) = stratum.ranks.find(key);
        is_held.then(|| Turn { snake: &stratum.snake, key: first + index })
    }
}

impl Deal {
    /// The section of the next student in input order.
    #[inline(always)]
    pub(crate) fn section(&mut self, Turn { snake, key }: Turn<'_>) -> u8 {
        let position = self.0[key];
        self.0[key] = if usize::from(position) + 1 == snake.len() { 0 } else { position + 1 };
        snake[usize::from(position)]
    }
}
