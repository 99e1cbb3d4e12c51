//! Opening one joined table. No option sets its layout, so the columns that the options name must show its header.

use std::path::Path;

use crate::error::Result;
use crate::input::{self, Cohort, Hints, InputFile};
use crate::options::HeaderRow;
use crate::pipeline::Plan;
use crate::text::fold_name;

/// `files` are those of the joined `path`, and `id_names` those of the cohort's ID columns.
pub(super) fn table(plan: &Plan<'_>, path: &Path, files: &[InputFile], id_names: &[String]) -> Result<Cohort> {
    let mut column_names = [&plan.hints.column_names[..], id_names].concat();
    column_names.extend(plan.hints.column_names.iter().filter_map(|name| after_stem(name, path)).map(str::to_owned));
    let known_words = [&plan.hints.known_words[..], &column_names].concat();
    let hints = Hints { all_sheets: true, column_names, known_words, ..Hints::default() };
    let open =
        |header_row| Cohort::united(input::open_parts(files, &Hints { header_row, ..hints.clone() }, &plan.control)?);
    let table = open(None)?;

    // CSV has no merged cells to show that two rows are one header. A stream can't be read again.
    let can_retry = files.iter().all(|file| file.path.is_file());
    let has_stem = |name: &&String| plan.settings.join.iter().any(|path| after_stem(name, path).is_some());
    let mut wanted = hints.column_names.iter().filter(|name| can_retry && !has_stem(name));
    let with_two_rows = wanted.find_map(|name| {
        let header_row = two_rows_for(name, &table)?;
        open(Some(header_row)).ok().filter(|two_rows| has_column(two_rows, name))
    });
    Ok(with_two_rows.unwrap_or(table))
}

/// The options call a column of `maths.csv` `maths/total` if another file has a `total` too.
fn after_stem<'a>(name: &'a str, path: &Path) -> Option<&'a str> {
    let (start, rest) = name.split_once('/')?;
    let stem = InputFile::new(path).stem();
    (fold_name(start) == fold_name(&stem)).then_some(rest)
}

/// The header that could give a `name` such as `total/raw`, if the `table` has only one half of that.
fn two_rows_for(name: &str, table: &Cohort) -> Option<HeaderRow> {
    let (upper, lower) = name.split_once('/').filter(|_| !has_column(table, name))?;
    let Some(header_row @ HeaderRow::One(line)) = table.parts[0].header().row else { return None };
    if table.parts.iter().any(|part| part.header().row != Some(header_row)) {
        None
    } else if has_column(table, upper) {
        Some(HeaderRow::Two(line))
    } else {
        (has_column(table, lower) && line > 1).then(|| HeaderRow::Two(line - 1))
    }
}

fn has_column(table: &Cohort, name: &str) -> bool {
    table.names.iter().any(|other| fold_name(other) == fold_name(name))
}
