//! How often each index of a dictionary came, in little memory: there may be thousands of groups.

use crate::native::prefetch;

/// It starts as a list of the indexes, and becomes a table of counts once that is smaller.
#[derive(Clone, Default)]
pub(super) struct IndexCounts {
    /// The low byte of the count of each of the first indexes. Small tables stay in the processor's cache.
    dense: Box<[u8]>,
    /// What each count of `dense` has beyond its low byte. Empty while all fit a byte.
    carried: Box<[u64]>,
    /// The indexes past the end of `dense`, once for each student.
    sparse: Vec<u32>,
}

impl IndexCounts {
    /// Counts the index if the table has it, and says whether it did.
    #[inline(always)]
    pub(super) fn add_if_dense(&mut self, index: u32) -> bool {
        add_one(&mut self.dense, &mut self.carried, index)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, index: u32) {
        if let Some(count) = self.dense.get(index as usize) {
            prefetch(count);
        }
    }

    /// Counts the indexes if the table has them all, and says whether it did.
    pub(super) fn add_all_if_dense(&mut self, indexes: &[u32]) -> bool {
        let dense = &mut self.dense[..];
        let has_all = indexes.iter().fold(true, |all, &index| all & (index < dense.len() as u32));
        has_all && indexes.iter().all(|&index| add_one(dense, &mut self.carried, index))
    }

    /// Takes indexes that the table doesn't have. `limit` is above every index so far.
    pub(super) fn add_sparse(&mut self, indexes: &[u32], limit: usize) {
        let len = self.sparse.len() + indexes.len();
        if len * size_of::<u32>() >= limit - self.dense.len() && len > 0 {
            lengthen(&mut self.dense, limit);
            std::mem::take(&mut self.sparse).iter().chain(indexes).for_each(|&index| _ = self.add_if_dense(index));
            return;
        }
        if self.sparse.capacity() < len {
            // Doubling would leave a third of the memory of thousands of lists unused.
            self.sparse.reserve_exact(indexes.len() + self.sparse.len() / 4);
        }
        self.sparse.extend_from_slice(indexes);
    }

    /// Adds each index's count to its total.
    pub(super) fn add_to(&self, totals: &mut [u64]) {
        totals.iter_mut().zip(&self.dense).for_each(|(total, &count)| *total += u64::from(count));
        totals.iter_mut().zip(&self.carried).for_each(|(total, count)| *total += count);
        self.sparse.iter().for_each(|&index| totals[index as usize] += 1);
    }

    /// The most times that [`each`](Self::each) can call its visitor.
    pub(super) fn max_entries(&self) -> usize {
        self.dense.len() + self.carried.len() + self.sparse.len()
    }

    /// Visits indexes with a count that isn't 0. An index may come more than once.
    #[inline(always)]
    pub(super) fn each(&self, mut visit: impl FnMut(usize, u64)) {
        for (chunk, counts) in self.dense.chunks(64).enumerate() {
            // A branch on each count would be hard to predict.
            let mut in_use = counts.iter().rev().fold(0_u64, |bits, &count| bits << 1 | u64::from(count > 0));
            while in_use != 0 {
                let at = in_use.trailing_zeros() as usize;
                visit(64 * chunk + at, u64::from(counts[at]));
                in_use &= in_use - 1;
            }
        }
        self.carried
            .iter()
            .enumerate()
            .filter(|&(_, &count)| count > 0)
            .for_each(|(index, &count)| visit(index, count));
        self.sparse.iter().for_each(|&index| visit(index as usize, 1));
    }
}

#[inline(always)]
fn add_one(dense: &mut [u8], carried: &mut Box<[u64]>, index: u32) -> bool {
    let Some(count) = dense.get_mut(index as usize) else { return false };
    *count = count.wrapping_add(1);
    if *count == 0 {
        carry(carried, index as usize);
    }
    true
}

#[cold]
fn carry(carried: &mut Box<[u64]>, index: usize) {
    if index >= carried.len() {
        lengthen(carried, (index + 1).next_power_of_two());
    }
    carried[index] += 1 << u8::BITS;
}

/// Pads a table with zeros. The tables are no `Vec`s, whose capacities would add up over a million groups.
fn lengthen<T: Clone + Default>(table: &mut Box<[T]>, len: usize) {
    let mut longer = std::mem::take(table).into_vec();
    longer.reserve_exact(len.saturating_sub(longer.len()));
    longer.resize(len, T::default());
    *table = longer.into();
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;

    use super::*;

    #[test]
    fn agrees_with_a_plain_table_as_the_dictionary_grows_and_counts_pass_a_byte() {
        let index = proptest::prop_oneof![0..3_u32, 0..400_u32];
        proptest::proptest!(crate::seeded(50), |(batches in vec(vec(index, 0..90), 0..60))| {
            let (mut counts, mut plain) = (IndexCounts::default(), Vec::new());
            for (number, mut batch) in (1..).zip(batches) {
                plain.resize(plain.len().max((10 * number).min(400)), 0);
                batch.retain(|&index| (index as usize) < plain.len());
                batch.iter().for_each(|&index| plain[index as usize] += 1);
                if !counts.add_all_if_dense(&batch) {
                    batch.retain(|&index| !counts.add_if_dense(index));
                    counts.add_sparse(&batch, plain.len());
                }
            }
            let (mut totals, mut visited, mut visits) = (vec![0; plain.len()], vec![0; plain.len()], Vec::new());
            counts.add_to(&mut totals);
            counts.each(|index, count| visits.push((index, count)));
            visits.iter().for_each(|&(index, count)| visited[index] += count);
            assert_eq!((&totals, &visited), (&plain, &plain));
            assert!(visits.len() <= counts.max_entries() && visits.iter().all(|&(_, count)| count > 0));
        });
    }
}
