//! The two founding problems, on a slice.

use crate::engine::{Cutoff, Division, Entrants, KeyCounts, Rule};

/// The lowest score in the special class, when the students are split into two classes as near in
/// size as their ties allow. Of two equally near splits, it takes the smaller special class.
///
/// Returns `None` unless there are two different scores. Takes O(N) time.
///
/// ```
/// assert_eq!(cutline::cutoff(&[100, 75, 41, 75, 13, 89]), Some(89));
/// assert_eq!(cutline::cutoff(&[5, 5, 5]), None);
/// ```
pub fn cutoff<T: Copy + Into<i64>>(scores: &[T]) -> Option<T> {
    let counts = KeyCounts::new(1, scores.iter().map(|&score| ([score.into()], 1)));
    let division = Division::draw(Entrants::new(&counts), &Rule::default())?;
    let Cutoff::From(key) = &division.classes().next()?.boundary.cutoff else { return None };
    scores.iter().copied().find(|&score| score.into() == key[0])
}

/// The number, from 1, of the first entrant with the second-highest distinct score.
///
/// Returns `None` unless there are two different scores. Takes O(N) time.
///
/// ```
/// assert_eq!(cutline::runner_up(&[3, 1, 4, 15, 9]), Some(5));
/// assert_eq!(cutline::runner_up(&[9, 9, 5, 7, 7]), Some(4));
/// ```
pub fn runner_up<T: Copy + Into<i64>>(scores: &[T]) -> Option<usize> {
    let values = || scores.iter().map(|&score| score.into());
    let highest = values().max()?;
    let second = values().filter(|&score| score < highest).max()?;
    scores.iter().position(|&score| score.into() == second).map(|index| index + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cutoff_by_trying_every_line(scores: &[i64]) -> Option<i64> {
        let splits = scores.iter().map(|line| (scores.iter().filter(|&score| score >= line).count(), *line));
        let splits = splits.filter(|&(special, _)| special < scores.len());
        splits.min_by_key(|&(special, _)| ((2 * special).abs_diff(scores.len()), special)).map(|(_, line)| line)
    }

    fn runner_up_by_sorting(scores: &[i64]) -> Option<usize> {
        let distinct: std::collections::BTreeSet<_> = scores.iter().collect();
        let second = distinct.into_iter().nth_back(1)?;
        Some(scores.iter().position(|score| score == second)? + 1)
    }

    #[test]
    fn both_agree_with_brute_force() {
        let scores = (
            proptest::sample::select(vec![1, 3, 20, 1_000_000_000, i64::MAX]),
            prop_oneof![30 => Just(14), 1 => Just(600)],
        )
            .prop_flat_map(|(top, length)| proptest::collection::vec(-top - 1..=top, 0..length));
        proptest!(crate::seeded(3000), |(scores in scores)| {
            assert_eq!(cutoff(&scores), cutoff_by_trying_every_line(&scores));
            assert_eq!(runner_up(&scores), runner_up_by_sorting(&scores));
        });
    }

    #[test]
    fn keys_that_never_repeat_are_selected_from() {
        let scores: Vec<i64> = (0..600_001).map(|student| student * 7919 % 600_001).collect();
        assert_eq!(cutoff(&scores), Some(300_001));
    }
}
