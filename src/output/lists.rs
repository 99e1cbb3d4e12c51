//! The CSV files that have columns of their own: rejects, frequencies and the batch index.

use std::io::Write;

use super::formulas::is_formula;
use super::target::Output;
use super::{Formulas, GroupLines, Outcome, Target};
use crate::error::Result;
use crate::placement::{Ladder, UNPLACED, key};
use crate::summary::Summary;
use crate::text::fold_name;

/// Always UTF-8, with commas and decimal points, so that a program can read it back.
pub(crate) struct List<'a> {
    target: &'a Target,
    writer: csv::Writer<Output>,
    escapes: bool,
    /// The rows with text that looks like a formula.
    formula_rows: u64,
}

impl<'a> List<'a> {
    pub(crate) fn new(target: &'a Target, has_bom: bool, formulas: Option<Formulas>) -> Result<Self> {
        let mut output = target.open()?;
        if has_bom {
            output.write_all("\u{feff}".as_bytes()).map_err(|error| target.failed(error))?;
        }
        Ok(Self {
            target,
            writer: csv::Writer::from_writer(output),
            escapes: formulas != Some(Formulas::Keep),
            formula_rows: 0,
        })
    }

    pub(crate) fn push(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) -> Result<()> {
        let mut has_formula = false;
        let cells = cells.into_iter().map(Into::into).map(|cell: String| {
            let is_formula = is_formula(cell.as_bytes());
            has_formula |= is_formula;
            if is_formula && self.escapes { format!("'{cell}") } else { cell }
        });
        self.writer.write_record(cells).map_err(|error| self.target.failed(error))?;
        self.formula_rows += u64::from(has_formula);
        Ok(())
    }

    /// Returns how many rows had text that looks like a formula.
    pub(crate) fn finish(mut self) -> Result<u64> {
        self.writer.flush().map_err(|error| self.target.failed(error))?;
        Ok(self.formula_rows)
    }
}

pub(crate) fn write_frequencies(
    list: &mut List<'_>,
    summary: &Summary,
    groups: &[GroupLines],
    prefix: &str,
) -> Result<()> {
    let tie_breaks = &summary.key.tie_break;
    let orders = summary.key.orders();
    let (by, tie_break_names) =
        (summary.key.by.clone(), Vec::from_iter(tie_breaks.iter().map(|tie_break| tie_break.column.clone())));
    // `--by class` is common, and the table must still be readable by its columns' names.
    let own = |name: &str| {
        if by.iter().chain(&tie_break_names).any(|taken| fold_name(taken) == name) {
            format!("{prefix}{name}")
        } else {
            name.to_owned()
        }
    };
    list.push([&by[..], &[own("score")], &tie_break_names, &["count", "cumulative", "class"].map(own)].concat())?;
    for group in groups {
        let mut sorted = None;
        for (key, count, cumulative) in
            group.ladder.as_ref().unwrap_or_else(|| sorted.insert(Ladder::new(&group.counts))).rungs()
        {
            let class = match group.outcome(key) {
                Outcome::Placed(class) => &summary.rule.classes[usize::from(class)],
                _ => UNPLACED,
            };
            let numbers = [Some(key::score(key))].into_iter().chain(key::tie_breaks(key, &orders));
            let numbers = numbers.map(|number| number.map_or_else(String::new, |number| number.to_string()));
            list.push(group.values.iter().cloned().chain(numbers).chain([
                count.to_string(),
                cumulative.to_string(),
                class.to_owned(),
            ]))?;
        }
    }
    Ok(())
}
