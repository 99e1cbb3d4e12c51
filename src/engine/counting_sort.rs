//! Sorting by small numbers, without comparing.

/// Puts `items` into `sorted` in the order of their numbers, and returns where each number's items end. It is stable,
/// and leaves out the items whose number is `limit`.
#[inline(always)]
pub(crate) fn counting_sort<T: Copy + Default>(
    items: impl Iterator<Item = (u32, T)> + Clone,
    limit: usize,
    sorted: &mut Vec<T>,
) -> Vec<usize> {
    let mut next = vec![0; limit + 2];
    items.clone().for_each(|(number, _)| next[number as usize + 1] += 1);
    (0..=limit).for_each(|number| next[number + 1] += next[number]);
    sorted.resize(next[limit + 1], T::default());
    let places = &mut sorted[..];
    for (number, item) in items {
        let at = &mut next[number as usize];
        places[*at] = item;
        *at += 1;
    }
    next.truncate(limit);
    sorted.truncate(next.last().copied().unwrap_or(0));
    next
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_stable_sort() {
        proptest::proptest!(crate::seeded(200), |(numbers in proptest::collection::vec(0..6_u32, 0..60))| {
            let mut sorted = vec![7; 30];
            let ends = counting_sort(numbers.iter().copied().zip(0..), 5, &mut sorted);
            let mut expected = Vec::from_iter((0..numbers.len()).filter(|&item| numbers[item] < 5));
            expected.sort_by_key(|&item| numbers[item]);
            assert_eq!(sorted, expected);
            assert_eq!(ends, Vec::from_iter((0..5).map(|number| numbers.iter().filter(|&&other| other <= number).count())));
        });
    }
}
