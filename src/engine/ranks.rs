//! The distinct keys in order of merit. Only ranks and frequency tables need this sort.

use super::KeyCounts;

#[derive(Debug, Default)]
pub(crate) struct RankTable {
    width: usize,
    /// `width` parts for each distinct key, best first.
    keys: Vec<i64>,
    /// The students above each distinct key, and then all of them.
    above: Vec<u64>,
}

impl RankTable {
    pub(crate) fn new(counts: &KeyCounts<'_>) -> Self {
        let width = counts.width();
        let mut tie_breaks = Vec::with_capacity(counts.entries() * (width - 1));
        let mut entries = Vec::with_capacity(counts.entries());
        counts.each(|key, count| {
            entries.push((key[0], tie_breaks.len(), count));
            tie_breaks.extend_from_slice(&key[1..]);
        });
        let rest = |start: usize| &tie_breaks[start..][..width - 1];
        entries.sort_unstable_by(|a, b| b.0.cmp(&a.0).then_with(|| rest(b.1).cmp(rest(a.1))));

        let mut table = Self { width, keys: Vec::new(), above: vec![0] };
        let mut students = 0;
        for tied in entries.chunk_by(|a, b| a.0 == b.0 && rest(a.1) == rest(b.1)) {
            students += tied.iter().map(|entry| entry.2).sum::<u64>();
            table.keys.push(tied[0].0);
            table.keys.extend_from_slice(rest(tied[0].1));
            table.above.push(students);
        }
        table
    }

    /// One more than the students with a better key: 1, 2, 2, 4.
    pub(crate) fn rank(&self, key: &[i64]) -> u64 {
        self.above[self.better_keys(key)] + 1
    }

    /// The position of a key among the [`entries`](Self::entries), unless it is below them all.
    pub(crate) fn index_of(&self, key: &[i64]) -> Option<usize> {
        Some(self.better_keys(key)).filter(|index| index + 1 < self.above.len())
    }

    fn better_keys(&self, key: &[i64]) -> usize {
        if let [score] = key {
            return self.keys.partition_point(|other| other > score);
        }
        let (mut low, mut high) = (0, self.above.len() - 1);
        while low < high {
            let middle = low.midpoint(high);
            if &self.keys[middle * self.width..][..self.width] > key { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// Each key, best first, with the students who hold it and those who reach it.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&[i64], u64, u64)> {
        self.keys.chunks_exact(self.width).zip(self.above.windows(2)).map(|(key, at)| (key, at[1] - at[0], at[1]))
    }
}
