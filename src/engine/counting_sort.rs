//! Sorting by small numbers, without comparing.

/// Up to this limit, each count would wait for the one before, and a pass for each number is faster.
const MAX_FILTERED: usize = 4;

/// Puts `items` into `sorted` in the order of their numbers, and returns where each number's items end. It is stable,
/// and leaves out the items whose number is `limit`.
#[inline(always)]
pub(crate) fn counting_sort<T: Copy + Default>(
    items: impl Iterator<Item = (u32, T)> + Clone,
    limit: usize,
    sorted: &mut Vec<T>,
) -> Vec<usize> {
    if limit <= MAX_FILTERED {
        return filter_each(items, limit, sorted);
    }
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

/// Every item is written, and only those of the wanted number stay, so that no branch can be mispredicted.
#[inline(always)]
fn filter_each<T: Copy + Default>(
    items: impl Iterator<Item = (u32, T)> + Clone,
    limit: usize,
    sorted: &mut Vec<T>,
) -> Vec<usize> {
    let count = items.clone().filter(|&(number, _)| (number as usize) < limit).count();
    sorted.resize(count + 1, T::default());
    let (places, mut len, mut ends) = (&mut sorted[..], 0, Vec::new());
    for wanted in 0..limit as u32 {
        if len < count {
            for (number, item) in items.clone() {
                places[len] = item;
                len += usize::from(number == wanted);
            }
        }
        ends.push(len);
    }
    sorted.truncate(count);
    ends
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_stable_sort() {
        proptest::proptest!(crate::seeded(400), |(limit in 0..2 * MAX_FILTERED, numbers in proptest::collection::vec(0..99_u32, 0..60))| {
            let numbers = Vec::from_iter(numbers.iter().map(|number| number % (limit as u32 + 1)));
            let mut sorted = vec![7; 30];
            let ends = counting_sort(numbers.iter().copied().zip(0..), limit, &mut sorted);
            let mut expected = Vec::from_iter((0..numbers.len()).filter(|&item| numbers[item] < limit as u32));
            expected.sort_by_key(|&item| numbers[item]);
            assert_eq!(sorted, expected);
            let through = |number| numbers.iter().filter(|&&other| other <= number).count();
            assert_eq!(ends, Vec::from_iter((0..limit as u32).map(through)));
        });
    }
}
