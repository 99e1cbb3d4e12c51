//! The table of how many students have each key.

use super::csv::RecordWriter;
use crate::engine::{KeyCounts, Placement, RankTable, UNPLACED};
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
    let free_name = |name: &str| {
        let is_taken = key.by.iter().chain(&tie_breaks).any(|taken| fold_name(taken) == name);
        if is_taken { format!("{prefix}{name}") } else { name.to_owned() }
    };
    let shown = |name: &String| {
        if ORIGIN_COLUMNS.contains(&name.as_str()) { name.replacen('@', prefix, 1) } else { name.clone() }
    };
    let by: Vec<_> = key.by.iter().map(shown).collect();
    writer.push(
        [&by[..], &[free_name("score")], &tie_breaks, &["count", "cumulative", "class"].map(free_name)].concat(),
    )?;

    for (group, &number) in groups.iter().zip(&placement.groups) {
        let (mut cumulative, width) = (0, 1 + tie_breaks.len());
        let mut push = |integers: &[i64], count: u64, class: &str| {
            cumulative += count;
            let values = orders.tie_breaks(integers).into_iter().zip(&key.tie_break);
            let values = values.map(|(value, tie_break)| value.map_or_else(String::new, |value| tie_break.show(value)));
            let totals = [count.to_string(), cumulative.to_string(), class.to_owned()];
            writer.push(
                group.values.iter().cloned().chain([orders.score(integers).to_string()]).chain(values).chain(totals),
            )
        };
        if group.classes.is_empty() {
            RankTable::new(&placement.counts.of(number))
                .entries()
                .try_for_each(|(integers, count, _)| push(integers, count, UNPLACED))?;
            continue;
        }
        // A requirement or a draw may put one key in several classes, so the class is sorted as a last tie-break.
        let (mut with_classes, mut extended) = (KeyCounts::empty(width + 1), Vec::new());
        placement.each_placed(number, |integers, class, count| {
            integers.clone_into(&mut extended);
            extended.push(-i64::from(class));
            with_classes.push(&extended, count);
        });
        for (integers, count, _) in RankTable::new(&with_classes).entries() {
            push(&integers[..width], count, &group.classes[-integers[width] as usize].name)?;
        }
    }
    Ok(())
}
