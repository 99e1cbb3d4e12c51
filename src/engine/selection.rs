//! Finding the key at a given position in the order of merit, in O(N) and without sorting.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::KeyCounts;

/// A key and its position in the order of merit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RankedKey {
    pub key: Vec<i64>,
    /// Students with a better key.
    pub above: u64,
    /// Students with this key.
    pub tied: u64,
}

impl RankedKey {
    /// Students with this key or a better one.
    pub(crate) fn through(&self) -> u64 {
        self.above + self.tied
    }
}

/// What is asked of every group's keys, and so is found in one pass.
#[derive(Clone, Debug)]
pub(super) struct Overview {
    top_two: [Option<RankedKey>; 2],
    worst: Option<RankedKey>,
    zeros: u64,
}

/// The students whose value at one position of the key lies in a range.
#[derive(Clone, Copy)]
struct ValueRange {
    lowest: i64,
    highest: i64,
    students: u64,
}

impl ValueRange {
    const EMPTY: Self = Self { lowest: i64::MAX, highest: i64::MIN, students: 0 };

    #[inline(always)]
    fn add(&mut self, value: i64, count: u64) {
        *self =
            Self { lowest: self.lowest.min(value), highest: self.highest.max(value), students: self.students + count };
    }
}

impl KeyCounts<'_> {
    /// The key of the student who has `position` students before them. `position` must be below `students()`.
    ///
    /// Radix selection: count the keys into buckets, keep the bucket that holds the position, and
    /// repeat. Each round fixes at least 4 of an integer's 64 bits, whatever the data.
    pub(crate) fn key_at(&self, position: u64) -> RankedKey {
        let bits = self.entries().max(1).ilog2().saturating_sub(3).clamp(4, 11);
        let mut buckets = vec![ValueRange::EMPTY; 1 << bits];
        let mut ranked = RankedKey { key: Vec::with_capacity(self.width()), above: 0, tied: 0 };
        // The keys that may still hold the position. They are copied once they are few.
        let mut left = Cow::Borrowed(self);
        while ranked.key.len() < self.width() {
            let mut range = ValueRange::EMPTY;
            match self.extremes().filter(|_| ranked.key.is_empty()) {
                Some((best, worst)) => {
                    range = ValueRange { lowest: worst.key[0], highest: best.key[0], students: self.students() }
                }
                None => left.each_after(&ranked.key, |value, count| range.add(value, count)),
            }
            while range.lowest < range.highest {
                let span = range.highest.abs_diff(range.lowest);
                let shift = (span.ilog2() + 1).saturating_sub(bits);
                buckets.fill(ValueRange::EMPTY);
                left.each_after(&ranked.key, |value, count| {
                    let distance = range.highest.wrapping_sub(value) as u64;
                    if distance <= span {
                        buckets[(distance >> shift) as usize].add(value, count);
                    }
                });
                for bucket in &buckets {
                    range = *bucket;
                    if ranked.above + bucket.students > position {
                        break;
                    }
                    ranked.above += bucket.students;
                }
                let is_found = range.lowest == range.highest && ranked.key.len() + 1 == self.width();
                if !is_found && range.students < left.entries() as u64 / 8 {
                    let (prefix, span) = (&ranked.key, range.highest.abs_diff(range.lowest));
                    // Comparing with each end in turn would take a branch that can't be predicted.
                    let is_in_range = |value: i64| range.highest.wrapping_sub(value) as u64 <= span;
                    let is_left = |key: &[i64]| is_in_range(key[prefix.len()]) && key[..prefix.len()].iter().eq(prefix);
                    left = Cow::Owned(left.filtered(self.width(), is_left));
                }
            }
            ranked.key.push(range.highest);
            ranked.tied = range.students;
        }
        ranked
    }

    /// Visits every key that starts with `prefix`, with its next integer and its count.
    #[inline(always)]
    fn each_after(&self, prefix: &[i64], mut visit: impl FnMut(i64, u64)) {
        self.each(
            #[inline(always)]
            |key, count| match prefix {
                [] => visit(key[0], count),
                // `starts_with` would call `memcmp`.
                _ if prefix.iter().zip(key).all(|(wanted, value)| wanted == value) => visit(key[prefix.len()], count),
                _ => {}
            },
        );
    }

    fn overview(&self) -> &Overview {
        self.overview.get_or_init(|| {
            let [mut best, mut next] = [(); 2].map(|()| Extreme::new(Ordering::Greater));
            let (mut worst, mut zeros) = (Extreme::new(Ordering::Less), 0);
            // A score between these is at neither end.
            let (mut floor, mut ceiling) = (i64::MAX, i64::MIN);
            self.each(
                #[inline(always)]
                |key, count| {
                    zeros += count * u64::from(key[0] == 0);
                    if floor < key[0] && key[0] < ceiling {
                        return;
                    }
                    if key > &best.key[..] {
                        next = std::mem::replace(&mut best, Extreme::new(Ordering::Greater));
                    }
                    if key < &best.key[..] { &mut next } else { &mut best }.offer(key, count);
                    worst.offer(key, count);
                    (floor, ceiling) = (worst.key[0], next.key.first().copied().unwrap_or(i64::MIN));
                },
            );
            let next = next.starting_at(best.tied);
            Overview { top_two: [best.starting_at(0), next], worst: worst.ending_at(self.students()), zeros }
        })
    }

    /// The best key and the worst.
    pub(crate) fn extremes(&self) -> Option<(RankedKey, RankedKey)> {
        self.overview().top_two[0].clone().zip(self.overview().worst.clone())
    }

    /// The best key and the next.
    pub(crate) fn top_two(&self) -> [Option<RankedKey>; 2] {
        self.overview().top_two.clone()
    }

    /// The students whose score is 0.
    pub(crate) fn zeros(&self) -> u64 {
        self.overview().zeros
    }

    pub(crate) fn next_above(&self, ranked: &RankedKey) -> Option<RankedKey> {
        self.either_side(&ranked.key, |key| key > &ranked.key[..]).0
    }

    /// The keys on either side of a cutoff: the last that reaches it and the first that doesn't.
    ///
    /// A cutoff may be shorter than the keys; it then ignores the tie-breaks that it lacks.
    pub(crate) fn around(&self, cutoff: &[i64]) -> (Option<RankedKey>, Option<RankedKey>) {
        self.either_side(cutoff, |key| key >= cutoff)
    }

    fn either_side(&self, cutoff: &[i64], is_in: impl Fn(&[i64]) -> bool) -> (Option<RankedKey>, Option<RankedKey>) {
        let (mut last_in, mut first_out) = (Extreme::new(Ordering::Less), Extreme::new(Ordering::Greater));
        let mut admitted = 0;
        // The scores between which a key could still be the nearest. Testing that first is a branch
        // that predicts well, which the side of the cutoff is not.
        let (mut floor, mut ceiling) = (i64::MIN, i64::MAX);
        self.each(
            #[inline(always)]
            |key, count| {
                admitted += count * u64::from(key[0] > cutoff[0]);
                if key[0].wrapping_sub(floor) as u64 > ceiling.abs_diff(floor) {
                    return;
                }
                if is_in(key) {
                    admitted += count * u64::from(key[0] == cutoff[0]);
                    last_in.offer(key, count);
                    ceiling = key[0];
                } else {
                    first_out.offer(key, count);
                    floor = key[0];
                }
            },
        );
        (last_in.ending_at(admitted), first_out.starting_at(admitted))
    }
}

/// The highest or lowest key offered so far.
struct Extreme {
    wins_if: Ordering,
    key: Vec<i64>,
    tied: u64,
}

impl Extreme {
    fn new(wins_if: Ordering) -> Self {
        Self { wins_if, key: Vec::new(), tied: 0 }
    }

    #[inline(always)]
    fn offer(&mut self, key: &[i64], count: u64) {
        if self.key.first().is_some_and(|score| score.cmp(&key[0]) == self.wins_if) {
            return;
        }
        match key.cmp(&self.key) {
            Ordering::Equal => self.tied += count,
            order if order == self.wins_if || self.tied == 0 => {
                key.clone_into(&mut self.key);
                self.tied = count;
            }
            _ => {}
        }
    }

    fn starting_at(self, above: u64) -> Option<RankedKey> {
        (self.tied > 0).then_some(RankedKey { key: self.key, above, tied: self.tied })
    }

    fn ending_at(self, through: u64) -> Option<RankedKey> {
        let above = through - self.tied;
        self.starting_at(above)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn selection_agrees_with_sorting(
            width in 1..=3_usize,
            narrowing in 0..63_u32,
            entries in vec((vec((any::<i64>(), 0..64_u32), 3), 1..3_usize), 1..600),
            position: prop::sample::Index,
        ) {
            let key = |parts: &[(i64, u32)]| Vec::from_iter(parts[..width].iter().map(|(part, shift)| part >> narrowing >> shift));
            let counts = KeyCounts::new(width, entries.iter().map(|(parts, count)| (key(parts), *count as u64)));
            let mut sorted: Vec<_> = entries.iter().flat_map(|(parts, count)| vec![key(parts); *count]).collect();
            sorted.sort_by(|a, b| b.cmp(a));
            let key_at = |position: usize| {
                let key = sorted.get(position)?.clone();
                let count = |wanted| sorted.iter().filter(|other| (*other).cmp(&key) == wanted).count() as u64;
                Some(RankedKey { above: count(Ordering::Greater), tied: count(Ordering::Equal), key })
            };
            let position = position.index(sorted.len());
            let ranked = counts.key_at(position as u64);
            assert_eq!(Some(&ranked), key_at(position).as_ref());
            assert_eq!(counts.around(&ranked.key), (key_at(position), key_at(ranked.through() as usize)));
            assert_eq!(counts.next_above(&ranked), (ranked.above as usize).checked_sub(1).and_then(key_at));
            assert_eq!(counts.extremes(), key_at(0).zip(key_at(sorted.len() - 1)));
            assert_eq!(counts.top_two(), [key_at(0), key_at(0).and_then(|best| key_at(best.tied as usize))]);
            assert_eq!(counts.zeros(), sorted.iter().filter(|key| key[0] == 0).count() as u64);
        }
    }
}
