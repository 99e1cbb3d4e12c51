//! A sheet's header, with what its merged cells tell about it.

use std::collections::HashSet;

use super::grid::{Area, Grid};
use crate::error::Result;
use crate::input::Hints;
use crate::options::HeaderRow;
use crate::rows::number::is_number_text;
use crate::rows::words;
use crate::table::header::{self, Header, SampleRow, filled, no_rows, nothing_on_line};
use crate::text::fold_name;

/// `sample` has the first rows, from the header's line on if the user gave it.
pub(super) fn find(grid: &Grid, sample: &[SampleRow], hints: &Hints) -> Result<Header> {
    if let Some(row) = hints.header_row {
        return read(grid, sample, row);
    }
    let found = header::find(sample, &hints.column_names).0;
    let line = sample.get(found).ok_or_else(no_rows)?.line;
    if let Some(student_line) = header::student_above(sample, found) {
        return Err(header::unsure_of(line, student_line));
    }
    let one_row = read(grid, sample, HeaderRow::One(line))?;
    // The row that was found may be the upper or the lower of two.
    for upper in [found, found.saturating_sub(1)] {
        if let Some(pair) = TwoRows::at(grid, &sample[upper..])
            // With neither sign, the row above may be just a title.
            && (upper == found || pair.has_tall_name || pair.has_repeated_labels)
        {
            let two_rows = read(grid, sample, HeaderRow::Two(sample[upper].line))?;
            if pair.is_needed(&one_row, &two_rows, &hints.column_names) {
                return Ok(two_rows);
            }
        }
    }
    Ok(one_row)
}

fn read(grid: &Grid, sample: &[SampleRow], row: HeaderRow) -> Result<Header> {
    let on_line = |line: u64| sample.iter().find(|row| row.line == line).ok_or_else(|| nothing_on_line(line));
    let mut header = match row {
        HeaderRow::None => Header::numbered(grid.width)?,
        HeaderRow::One(line) => Header::new(on_line(line)?.cells.clone(), Some(row))?,
        HeaderRow::Two(line) => Header::of_two_rows(&on_line(line)?.cells, &on_line(line + 1)?.cells, row)?,
    };
    header.names.resize(grid.width, String::new());
    header.merged = columns_merged_across(grid, |area| area.covers_line(row.lines().1));
    Ok(header)
}

fn columns_merged_across(grid: &Grid, is_wanted: impl Fn(&Area) -> bool) -> Vec<usize> {
    let mut is_merged = vec![false; grid.width];
    for area in grid.merges.iter().filter(|area| area.left < area.right && is_wanted(area)) {
        is_merged.iter_mut().take(area.right.saturating_add(1)).skip(area.left).for_each(|flag| *flag = true);
    }
    (0..grid.width).filter(|&column| is_merged[column]).collect()
}

/// Two rows that have the shape of a header: names merged across columns, and only labels below them.
struct TwoRows<'a> {
    /// The columns under the merged names.
    grouped: Vec<usize>,
    /// Whether any name is merged down over both rows.
    has_tall_name: bool,
    /// Whether the lower row alone would give two of the grouped columns one name.
    has_repeated_labels: bool,
    body: &'a [SampleRow],
}

impl<'a> TwoRows<'a> {
    fn at(grid: &Grid, rows: &'a [SampleRow]) -> Option<Self> {
        let [upper, lower, body @ ..] = rows else { return None };
        let grouped = columns_merged_across(grid, |area| u64::from(area.bottom) == upper.line);
        let mut seen = HashSet::new();
        let mut grouped_labels = grouped.iter().map(|&column| lower.cell(column)).filter(|label| !label.is_empty());
        let pair = Self {
            has_repeated_labels: grouped_labels.any(|label| !seen.insert(label)),
            grouped,
            has_tall_name: grid.merges.iter().any(|area| {
                u64::from(area.top) == upper.line && area.covers_line(lower.line) && !upper.cell(area.left).is_empty()
            }),
            body,
        };
        let labels: Vec<_> = (0..lower.cells.len()).filter(|&column| !lower.cell(column).is_empty()).collect();
        // A student who has no marks would have an ID or a name below one of the single names.
        let is_in_place =
            |&column: &usize| pair.grouped.contains(&column) || ["", lower.cell(column)].contains(&upper.cell(column));
        let is_header = lower.line == upper.line + 1
            && filled(upper) > 1
            && labels.iter().filter(|column| pair.grouped.contains(column)).count() > 1
            && labels.iter().all(|column| is_in_place(column) && !is_number_text(lower.cell(*column)))
            && (pair.has_tall_name || labels.iter().any(|&column| pair.is_grouped_mark(column)));
        is_header.then_some(pair)
    }

    /// Joining the rows renames columns, so it is done only where one row doesn't serve.
    fn is_needed(&self, one_row: &Header, two_rows: &Header, wanted: &[String]) -> bool {
        let mut has_score = (0..one_row.names.len()).any(|column| {
            words::is_named(&one_row.names[column], words::SCORE_NAMES) && !one_row.merged.contains(&column)
        });
        for name in wanted {
            match column_called(one_row, name) {
                Some(column) if one_row.merged.contains(&column) && self.holds_numbers(column) => return true,
                Some(column) => has_score |= self.holds_numbers(column) && !words::is_named(name, words::ID_NAMES),
                None if two_rows.names.iter().any(|joined| may_mean(name, joined)) => return true,
                None => {}
            }
        }
        // A lone column of numbers is taken for the score, whatever its name.
        let is_id = |name: &String| words::is_named(name, words::ID_NAMES) || wanted.contains(name);
        let columns = (0..one_row.names.len()).filter(|&column| !is_id(&one_row.names[column]));
        let marks: Vec<_> = columns.filter(|&column| self.holds_numbers(column)).collect();
        has_score |= matches!(marks[..], [only] if !one_row.merged.contains(&only));
        !has_score && self.grouped.iter().any(|&column| self.holds_numbers(column))
    }

    fn is_grouped_mark(&self, column: usize) -> bool {
        self.grouped.contains(&column) && self.holds_numbers(column)
    }

    fn holds_numbers(&self, column: usize) -> bool {
        self.body.iter().any(|row| is_number_text(row.cell(column)))
    }
}

/// Whether the `wanted` name is part of a `joined` one, or is that after a file's name, as in `final/sum/mark`.
fn may_mean(wanted: &str, joined: &str) -> bool {
    let after_file = wanted.split_once('/').map(|(_, name)| fold_name(name));
    fold_name(joined).contains(&fold_name(wanted)) || (joined.contains('/') && after_file == Some(fold_name(joined)))
}

fn column_called(header: &Header, name: &str) -> Option<usize> {
    let by_position = || name.strip_prefix('@')?.parse::<usize>().ok()?.checked_sub(1);
    header.names.iter().position(|found| fold_name(found) == fold_name(name)).or_else(by_position)
}
