//! Dealing a class into parallel sections of even strength.
//!
//! The students of a pile are dealt best first, in a snake: 1 to n, then n to 1. The counts give the position at
//! which each key's students start, so rows can be dealt as they come, in input order.

use super::{KeyCounts, RankTable, Score};

/// The students of one class and group who share a value of the balanced column, or all of them.
pub(crate) struct Pile {
    ranks: RankTable,
    /// The section, from 1, at each position of one snake there and back.
    snake: Vec<u8>,
}

/// What one section has been dealt.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hand {
    pub size: u64,
    /// Of the first parts of the keys.
    sum: i128,
}

impl Hand {
    /// The mean of the first parts of the keys.
    pub(crate) fn mean(self) -> Option<Score> {
        (self.size > 0).then(|| Score::from_quotient(self.sum, self.size.into())).flatten()
    }

    fn add(&mut self, other: Self) {
        self.size += other.size;
        self.sum += other.sum;
    }
}

/// Deals the piles of one class and group, and returns them with what each section gets.
pub(crate) fn deal(piles: &[KeyCounts<'_>], sections: u8) -> (Vec<Pile>, Vec<Hand>) {
    let ranks: Vec<_> = piles.iter().map(RankTable::new).collect();
    let hands: Vec<_> = ranks.iter().map(|ranks| snake_hands(ranks, sections.into())).collect();
    let mut all = Hand::default();
    hands.iter().flatten().for_each(|&hand| all.add(hand));
    let mean = all.mean().unwrap_or_default().billionths();

    let mut dealt = vec![Hand::default(); sections.into()];
    let mut seatings = vec![Vec::new(); piles.len()];
    let mut largest_first = Vec::from_iter(0..piles.len());
    largest_first.sort_by_key(|&pile| std::cmp::Reverse(piles[pile].students()));
    for pile in largest_first {
        seatings[pile] = match_hands(&hands[pile], &dealt, mean);
        hands[pile].iter().zip(&seatings[pile]).for_each(|(&hand, &section)| dealt[section].add(hand));
    }
    let pile = |(ranks, seating): (_, Vec<usize>)| Pile {
        ranks,
        snake: seating.iter().chain(seating.iter().rev()).map(|&section| section as u8 + 1).collect(),
    };
    (ranks.into_iter().zip(seatings).map(pile).collect(), dealt)
}

/// What each of the snake's `places` gets.
fn snake_hands(ranks: &RankTable, places: usize) -> Vec<Hand> {
    let (mut hands, round) = (vec![Hand::default(); places], 2 * places as u64);
    for (key, tied, through) in ranks.entries() {
        for offset in 0..tied.min(round) {
            let (position, size) = ((through - tied + offset) % round, (tied - offset).div_ceil(round));
            hands[position.min(round - 1 - position) as usize]
                .add(Hand { size, sum: i128::from(key[0]) * i128::from(size) });
        }
    }
    hands
}

/// The section for each of a pile's `hands`. The larger hands go to the smaller sections, which keeps all sizes within
/// one of each other, and otherwise the stronger go to the weaker.
fn match_hands(hands: &[Hand], dealt: &[Hand], mean: i64) -> Vec<usize> {
    let mut seating = Vec::from_iter(0..hands.len());
    if dealt.iter().all(|section| section.size == 0) {
        return seating;
    }
    let strength = |hand: Hand| hand.sum - i128::from(mean) * i128::from(hand.size);
    let smallest = hands.iter().map(|hand| hand.size).min().unwrap_or(0);
    let (mut large, mut small): (Vec<_>, Vec<_>) = (0..hands.len()).partition(|&hand| hands[hand].size > smallest);
    let average =
        |some: &[usize]| some.iter().map(|&hand| strength(hands[hand])).sum::<i128>() / some.len().max(1) as i128;
    let sign = if average(&large) >= average(&small) { 1 } else { -1 };

    let mut sections = Vec::from_iter(0..dealt.len());
    sections.sort_by_key(|&section| (dealt[section].size, sign * strength(dealt[section])));
    let (for_large, for_small) = sections.split_at_mut(large.len());
    for (own, sections) in [(&mut large, for_large), (&mut small, for_small)] {
        own.sort_by_key(|&hand| -strength(hands[hand]));
        sections.sort_by_key(|&section| strength(dealt[section]));
        own.iter().zip(&*sections).for_each(|(&hand, &section)| seating[hand] = section);
    }
    seating
}

/// Every pile of a cohort, by its number.
#[derive(Default)]
pub(crate) struct Dealer {
    /// Each with the index of its best key in `starts`.
    piles: Vec<Option<(Pile, usize)>>,
    /// For each key of each pile, where in the snake its first student is.
    starts: Vec<u8>,
}

/// A row's place in its pile.
#[derive(Clone, Copy)]
pub(crate) struct Card<'a> {
    snake: &'a [u8],
    key: usize,
}

/// The state of dealing rows in input order: for each key of each pile, where in the snake its next student is.
pub(crate) struct Deal(Vec<u8>);

impl Dealer {
    pub(crate) fn add(&mut self, number: usize, pile: Pile) {
        let (first, round) = (self.starts.len(), pile.snake.len() as u64);
        self.starts.extend(pile.ranks.entries().map(|(_, tied, through)| ((through - tied) % round) as u8));
        self.piles.resize_with(self.piles.len().max(number + 1), || None);
        self.piles[number] = Some((pile, first));
    }

    pub(crate) fn start(&self) -> Deal {
        Deal(self.starts.clone())
    }

    /// `None` if there is no such pile, or nobody with this key in it. This is the slow half of dealing, and needs no order.
    #[inline(always)]
    pub(crate) fn card(&self, pile: usize, key: &[i64]) -> Option<Card<'_>> {
        let (pile, first) = self.piles.get(pile)?.as_ref()?;
        let (index, is_held) = pile.ranks.find(key);
        is_held.then(|| Card { snake: &pile.snake, key: first + index })
    }
}

impl Deal {
    /// The section of the next student in input order.
    #[inline(always)]
    pub(crate) fn section(&mut self, Card { snake, key }: Card<'_>) -> u8 {
        let position = self.0[key];
        self.0[key] = if usize::from(position) + 1 == snake.len() { 0 } else { position + 1 };
        snake[usize::from(position)]
    }
}
