//! The table of how many students have each key.

use super::csv::RecordWriter;
use crate::engine::{Outcome, Placement, RankTable, UNPLACED, key};
use crate::error::Result;
use crate::input::ORIGIN_COLUMNS;
use crate::summary::{Group, Key};
use crate::text::fold_name;

pub(crate) fn write_frequencies(
    writer: &mut RecordWriter<'_>,
    key: &Key,
    groups: &[Group],
    placement: &Placement,
    prefix: &str,
) -> Result<()> {
    let orders = key.orders();
    let tie_breaks: Vec<_> = key.tie_break.iter().map(|tie_break| tie_break.column.clone()).collect();
    // `--by class` is common, and the table must still be readable by its columns' names.
    let own = |name: &str| {
        let is_taken = key.by.iter().chain(&tie_breaks).any(|taken| fold_name(taken) == name);
        if is_taken { format!("{prefix}{name}") } else { name.to_owned() }
    };
    let shown = |name: &String| {
        if ORIGIN_COLUMNS.contains(&name.as_str()) { name.replacen('@', prefix, 1) } else { name.clone() }
    };
    let by: Vec<_> = key.by.iter().map(shown).collect();
    writer.push([&by[..], &[own("score")], &tie_breaks, &["count", "cumulative", "class"].map(own)].concat())?;

    for (group, &number) in groups.iter().zip(&placement.groups) {
        let mut sorted = None;
        let ranks = placement.assigner.ranks_of(number);
        let ranks = ranks.unwrap_or_else(|| sorted.insert(RankTable::new(&placement.counts.of(number))));
        for (parts, count, cumulative) in ranks.entries() {
            let class = match placement.assigner.outcome(number, parts) {
                Outcome::Placed(class) => &group.classes[usize::from(class)].name,
                _ => UNPLACED,
            };
            let numbers = [Some(key::score(parts))].into_iter().chain(key::tie_breaks(parts, &orders));
            let numbers = numbers.map(|number| number.map_or_else(String::new, |number| number.to_string()));
            let totals = [count.to_string(), cumulative.to_string(), class.to_owned()];
            writer.push(group.values.iter().cloned().chain(numbers).chain(totals))?;
        }
    }
    Ok(())
}
