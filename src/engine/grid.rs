//! Numbering keys by arithmetic. Marks are nearly always whole numbers, halves or hundredths within a range.

use super::key::ABSENT;
use super::{RowKeys, common_divisor};

/// A count for each point must fit a core's cache.
const MAX_POINTS: usize = 1 << 18;
/// So that a small cohort doesn't pay for a large grid.
const MAX_POINTS_PER_KEY: usize = 32;
const SAMPLE_SIZE: usize = 8192;
pub(super) const OFF_GRID: u32 = u32::MAX;

/// Evenly spaced values for each integer of a key. Its points are numbered with the last integer changing fastest.
#[derive(Default)]
pub(super) struct Grid {
    axes: Vec<Axis>,
    len: usize,
}

#[derive(Clone, Copy)]
struct Axis {
    lowest: i64,
    step: u64,
    len: u64,
    /// The inverse of the step's odd factor, modulo 2^64.
    inverse: u64,
}

impl Axis {
    /// Reaches a quarter of their span beyond the `values` at each end.
    fn around(values: &[i64]) -> Option<Self> {
        let (&least, &most) = values.iter().min().zip(values.iter().max())?;
        let step = values.iter().fold(0, |step, value| common_divisor(value.abs_diff(least), step)).max(1);
        let steps = Some(most.abs_diff(least) / step).filter(|&steps| steps < MAX_POINTS as u64)?;
        let margin = steps / 4;
        most.checked_add_unsigned(margin * step)?;
        let lowest = least.checked_sub_unsigned(margin * step)?;
        // Newton's method doubles the correct bits each time.
        let odd = step >> step.trailing_zeros();
        let inverse = (0..5).fold(odd, |near, _| near.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(near))));
        Some(Self { lowest, step, len: steps + 1 + 2 * margin, inverse })
    }

    /// A value's position, or at least `len` if it is off the axis. This is exact division by a modular inverse (Granlund and Montgomery).
    #[inline(always)]
    fn position(self, value: i64) -> u64 {
        (value.wrapping_sub(self.lowest) as u64).wrapping_mul(self.inverse).rotate_right(self.step.trailing_zeros())
    }
}

impl Grid {
    /// A grid that fits the first of the `rows`, or an empty one if that would be too large.
    pub(super) fn fit(rows: &RowKeys) -> Self {
        let mut sample = vec![Vec::new(); rows.width];
        rows.each_scored(|row, _, key| {
            let present = sample.iter_mut().zip(key).filter(|&(_, &value)| row < SAMPLE_SIZE && value != ABSENT);
            present.for_each(|(values, &value)| values.push(value));
        });
        let limit = MAX_POINTS.min(MAX_POINTS_PER_KEY * rows.len());
        let fitted = || {
            let axes: Vec<_> = sample.iter().map(|values| Axis::around(values)).collect::<Option<_>>()?;
            let len = axes.iter().try_fold(1, |len: usize, axis| len.checked_mul(axis.len as usize))?;
            (len <= limit).then_some(Self { axes, len })
        };
        fitted().unwrap_or_default()
    }

    /// The key of each point, end to end.
    pub(super) fn keys(&self) -> Vec<i64> {
        let mut keys = vec![0; self.len * self.axes.len()];
        for (point, key) in keys.chunks_exact_mut(self.axes.len().max(1)).enumerate() {
            let mut rest = point as u64;
            for (value, axis) in key.iter_mut().zip(&self.axes).rev() {
                *value = axis.lowest.wrapping_add_unsigned((rest % axis.len).wrapping_mul(axis.step));
                rest /= axis.len;
            }
        }
        keys
    }

    /// Gives each row's point, or [`OFF_GRID`].
    pub(super) fn locate(&self, rows: &RowKeys, points: &mut Vec<u32>) {
        points.clear();
        points.resize(rows.len(), if self.len == 0 { OFF_GRID } else { 0 });
        for (index, &axis) in self.axes.iter().enumerate() {
            for (point, key) in points.iter_mut().zip(rows.parts.chunks_exact(rows.width)) {
                let position = axis.position(key[index]);
                let next = point.wrapping_mul(axis.len as u32).wrapping_add(position as u32);
                *point = if position < axis.len && *point != OFF_GRID { next } else { OFF_GRID };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::engine::Status;

    fn rows(keys: &[[i64; 2]]) -> RowKeys {
        RowKeys { status: vec![Status::Scored; keys.len()], width: 2, parts: keys.concat(), ..RowKeys::default() }
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_key_is_located_just_where_a_search_finds_it(
            step in prop::sample::select(vec![1, 3, 10_000_000, 250_000_000, 1 << 40, 400_000_000_000_000_001_i64]),
            marks in vec((-14..14_i64, -3..3_i64, 0..8), 60),
        ) {
            let key = |&(score, tie_break, kind): &(i64, i64, i32)| match kind {
                0 => [score * step + 1, tie_break],
                1 => [score * step, ABSENT],
                _ => [score * step, tie_break],
            };
            let sample = Vec::from_iter(marks[..30].iter().map(|&(score, tie_break, _)| [score / 2 * step, tie_break]));
            let (grid, all) = (Grid::fit(&rows(&sample)), Vec::from_iter(marks.iter().map(key)));
            let (keys, mut points) = (grid.keys(), Vec::new());
            assert!(sample.iter().all(|key| keys.as_chunks().0.contains(key)));
            grid.locate(&rows(&all), &mut points);
            let search = |key| keys.as_chunks::<2>().0.iter().position(|point| point == key).map_or(OFF_GRID, |at| at as u32);
            assert_eq!(points, Vec::from_iter(all.iter().map(search)));
        }
    }
}
