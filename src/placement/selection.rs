//! Finding the key at a given place in the order of merit, in O(N) and without sorting.

use std::cmp::Ordering;

use super::KeyCounts;

/// A key and its place in the order of merit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rung {
    pub key: Vec<i64>,
    /// Students with a better key.
    pub above: u64,
    /// Students with this key.
    pub tied: u64,
}

impl Rung {
    /// Students with this key or a better one.
    pub(crate) fn through(&self) -> u64 {
        self.above + self.tied
    }
}

/// The students whose value in one part of the key lies in a range.
#[derive(Clone, Copy)]
struct Bucket {
    lowest: i64,
    highest: i64,
    students: u64,
}

impl Bucket {
    const EMPTY: Self = Self { lowest: i64::MAX, highest: i64::MIN, students: 0 };

    #[inline(always)]
    fn add(&mut self, value: i64, count: u64) {
        *self =
            Self { lowest: self.lowest.min(value), highest: self.highest.max(value), students: self.students + count };
    }
}

impl KeyCounts {
    /// The rung of the student who has `position` students before them. `position` must be below `students()`.
    ///
    /// Radix selection: count the keys into buckets, keep the bucket that holds the position, and
    /// repeat. Each round settles at least 4 of a part's 64 bits, whatever the data.
    pub(crate) fn rung_at(&self, position: u64) -> Rung {
        let bits = self.entries().max(1).ilog2().saturating_sub(3).clamp(4, 11);
        let mut buckets = vec![Bucket::EMPTY; 1 << bits];
        let mut rung = Rung { key: Vec::with_capacity(self.width()), above: 0, tied: 0 };
        while rung.key.len() < self.width() {
            let mut range = Bucket::EMPTY;
            self.each_after(&rung.key, |value, count| range.add(value, count));
            while range.lowest < range.highest {
                let span = range.highest.abs_diff(range.lowest);
                let shift = (span.ilog2() + 1).saturating_sub(bits);
                buckets.fill(Bucket::EMPTY);
                self.each_after(&rung.key, |value, count| {
                    let distance = range.highest.wrapping_sub(value) as u64;
                    if distance <= span {
                        buckets[(distance >> shift) as usize].add(value, count);
                    }
                });
                for bucket in &buckets {
                    range = *bucket;
                    if rung.above + bucket.students > position {
                        break;
                    }
                    rung.above += bucket.students;
                }
            }
            rung.key.push(range.highest);
            rung.tied = range.students;
        }
        rung
    }

    /// Visits the next part of every key that starts with `prefix`.
    #[inline(always)]
    fn each_after(&self, prefix: &[i64], mut visit: impl FnMut(i64, u64)) {
        self.each(
            #[inline(always)]
            |key, count| match prefix {
                [] => visit(key[0], count),
                _ if key.starts_with(prefix) => visit(key[prefix.len()], count),
                _ => {}
            },
        );
    }

    /// The best key and the worst.
    pub(crate) fn extremes(&self) -> Option<(Rung, Rung)> {
        let (mut best, mut worst) = (Extreme::new(Ordering::Greater), Extreme::new(Ordering::Less));
        self.each(
            #[inline(always)]
            |key, count| {
                best.offer(key, count);
                worst.offer(key, count);
            },
        );
        Some((best.starting_at(0)?, worst.ending_at(self.students())?))
    }

    pub(crate) fn next_above(&self, rung: &Rung) -> Option<Rung> {
        self.either_side(&rung.key, |key| key > &rung.key[..]).0
    }

    /// The rungs on either side of a line: the last that reaches it and the first that doesn't.
    ///
    /// A line may be shorter than the keys; it then ignores the parts that it lacks.
    pub(crate) fn around(&self, line: &[i64]) -> (Option<Rung>, Option<Rung>) {
        self.either_side(line, |key| key >= line)
    }

    fn either_side(&self, line: &[i64], is_in: impl Fn(&[i64]) -> bool) -> (Option<Rung>, Option<Rung>) {
        let (mut last_in, mut first_out) = (Extreme::new(Ordering::Less), Extreme::new(Ordering::Greater));
        let mut admitted = 0;
        // The scores between which a key could still be the nearest. Testing that first is a branch
        // that predicts well, which the side of the line is not.
        let (mut floor, mut ceiling) = (i64::MIN, i64::MAX);
        self.each(
            #[inline(always)]
            |key, count| {
                admitted += count * u64::from(key[0] > line[0]);
                if key[0].wrapping_sub(floor) as u64 > ceiling.abs_diff(floor) {
                    return;
                }
                if is_in(key) {
                    admitted += count * u64::from(key[0] == line[0]);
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

    fn starting_at(self, above: u64) -> Option<Rung> {
        (self.tied > 0).then_some(Rung { key: self.key, above, tied: self.tied })
    }

    fn ending_at(self, through: u64) -> Option<Rung> {
        let above = through - self.tied;
        self.starting_at(above)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selection_agrees_with_sorting() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let (width, spread) = (rng.usize(1..=3), i64::MAX >> rng.u32(0..63));
            let mut counts = KeyCounts::new(width);
            let mut sorted = Vec::new();
            for _ in 0..rng.usize(1..900) {
                let key: Vec<_> = (0..width).map(|_| rng.i64(-spread - 1..=spread) >> rng.u32(0..64)).collect();
                let count = rng.usize(1..3);
                counts.add(&key, count as u64);
                sorted.extend(vec![key; count]);
            }
            sorted.sort_by(|a, b| b.cmp(a));
            let rung_at = |position: usize| {
                let key = sorted.get(position)?.clone();
                let count = |wanted| sorted.iter().filter(|other| (*other).cmp(&key) == wanted).count() as u64;
                Some(Rung { above: count(Ordering::Greater), tied: count(Ordering::Equal), key })
            };
            let position = rng.usize(..sorted.len());
            let rung = counts.rung_at(position as u64);
            assert_eq!(Some(&rung), rung_at(position).as_ref());
            assert_eq!(counts.around(&rung.key), (rung_at(position), rung_at(rung.through() as usize)));
            assert_eq!(counts.next_above(&rung), (rung.above as usize).checked_sub(1).and_then(rung_at));
            assert_eq!(counts.extremes(), rung_at(0).zip(rung_at(sorted.len() - 1)));
        }
    }
}
