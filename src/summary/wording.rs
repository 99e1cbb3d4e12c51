//! How groups, students and scores are shown, in any language.

use crate::engine::Score;
use crate::options::language::rounded;
use crate::summary::{Class, Key, Rule};
use crate::text::{joined, shortened};

/// The decimal places that a score has.
pub(crate) const ALL_PLACES: u32 = 9;

/// How to find a student who has no ID again, by their number.
pub(crate) type Labels = std::collections::HashMap<u64, String>;

/// For an error or a note.
pub(crate) fn group_name(values: &[String]) -> String {
    joined(values.iter().map(|value| if value.is_empty() { "(blank)" } else { value }), " / ")
}

/// `0006 Mali`
pub(crate) fn with_name(label: String, name: Option<&str>) -> String {
    match name.filter(|&name| !name.is_empty() && name != label) {
        Some(name) => format!("{label} {}", shortened(name, 60)),
        None => label,
    }
}

/// The decimal places for a page: two, or as many as the school's own rounding and minimums have, or as many as it takes
/// to tell apart the scores within each of the `sets`.
pub(crate) fn places(key: &Key, rule: &Rule, sets: impl IntoIterator<Item = Vec<Score>>) -> u32 {
    let mut places = key.round.map_or(2, |rounding| rounding.places().clamp(2, ALL_PLACES));
    while rule.cutoffs.iter().flatten().any(|&minimum| rounded(minimum, places) != minimum) {
        places += 1;
    }
    let mut pairs = Vec::new();
    for mut scores in sets {
        scores.sort();
        scores.dedup();
        pairs.extend(scores.windows(2).map(|pair| (pair[0], pair[1])));
    }
    // Two scores that differ to two places may be alike to three, as 0.0049 and 0.0051 are.
    let parts_all = |&places: &u32| pairs.iter().all(|&(low, high)| rounded(low, places) != rounded(high, places));
    (places..ALL_PLACES).find(parts_all).unwrap_or(ALL_PLACES)
}

/// The cutoffs of a group's classes, and the scores at their ends.
pub(crate) fn edges(classes: &[Class]) -> Vec<Score> {
    classes.iter().flat_map(|class| [class.cutoff, class.lowest, class.highest]).flatten().collect()
}
