//! Reading the table that gives each group its own sizes.

use std::collections::{HashMap, HashSet};

use crate::control::{Control, Stage};
use crate::engine::{Score, Size};
use crate::error::{Code, Error, Location, Result};
use crate::input::{self, Batch, Hints, discover};
use crate::note::{Example, NoteCode, Notes};
use crate::options::DecimalMark;
use crate::pipeline::{Plan, lacks_column, read};
use crate::rows::number::{self, Clue, Form};
use crate::rows::{Cell, Cells, ColumnRoles, Fault, words};
use crate::summary::Key;
use crate::summary::wording::group_name;
use crate::table::Columns;
use crate::text::{fold_name, normalize, quoted, quoted_list, thousands};

/// As many as there may be groups.
const MAX_ROWS: usize = 1_000_000;

#[derive(Default)]
pub(crate) struct GroupSizes {
    /// Each group's sizes and their row, by the group's values.
    rows: HashMap<Vec<String>, (Vec<Size>, Location)>,
    /// The notes that arose in finding the table.
    notes: Notes,
}

impl GroupSizes {
    /// `None` if the options name no table.
    pub(crate) fn read(plan: &Plan<'_>, key: &Key) -> Result<Option<Self>> {
        let Some(path) = &plan.settings.sizes_from else { return Ok(None) };
        let (classes, last) = plan.rule.classes.split_at(plan.rule.classes.len() - 1);
        let column_names: Vec<_> = key.by.iter().chain(classes).cloned().collect();
        let hints = Hints { known_words: column_names.clone(), column_names, ..Hints::default() };
        let (files, notes) = discover(&[path.to_owned()])?;
        let table = input::open(&files, &hints, &plan.control)?;

        let (by, sizes) = find_columns(&table.names, &key.by, classes).map_err(|error| error.in_file(path))?;
        let refused = |column: usize, statement: &str, hint: &str| {
            let cause = format!("the column {} {statement}", quoted(&table.names[column]));
            Err(Error::new(Code::BadSizes, cause).in_file(path).with_remedy(hint))
        };
        for &column in &sizes {
            if fold_name(&table.names[column]) == fold_name(&last[0]) {
                let hint = format!("give the sizes of {} instead", quoted(&classes[0]));
                return refused(column, "is named after the last class, which takes the rest", &hint);
            }
            if table.percentages_in(column) > 0 {
                let hint = "give its cells the format Text, and type the shares again, as in 12.5%";
                return refused(column, "has percentages that the workbook stores as plain numbers", hint);
            }
        }

        let quiet = Plan { control: Control { on_progress: None, ..plan.control.clone() }, ..plan.clone() };
        let (_, found) = read(
            &quiet,
            table,
            |_| Ok(ColumnRoles::default()),
            |reading, _| {
                let (mut found, table) = (Self::default(), &reading.cohort);
                let add_rows = |batch: &Batch<'_>, (): &mut ()| {
                    (0..batch.len()).try_for_each(|row| found.add(plan, batch, row, (&by, &sizes), &table.names))
                };
                table.scan(quiet.pass(Stage::Checking), || (), |(), _, ()| Ok(()), add_rows)?;
                Ok(found)
            },
        )?;
        Ok(Some(Self { notes, ..found }))
    }

    fn add(
        &mut self,
        plan: &Plan<'_>,
        batch: &Batch<'_>,
        row: usize,
        (by, sizes): (&[usize], &[usize]),
        names: &[String],
    ) -> Result<()> {
        let location = batch.location(row);
        let failed = |cause: String| Error::new(Code::BadSizes, cause).at(location.clone());
        // A footer, or a group whose sizes are left to `--sizes`.
        if sizes.iter().all(|&column| batch.string(row, column).is_empty()) {
            return Ok(());
        }
        if let Some(&count) = batch.wrong_field_counts().iter().find(|count| count.row == row) {
            return Err(Fault::FieldCount(count).to_error(batch, row, location, names).with_remedy("correct it"));
        }
        let size = |&column: &usize| {
            parse_size(batch.cell(row, column, &mut Vec::new()), batch.part.usual_mark()).ok_or_else(|| {
                let text = batch.string(row, column);
                failed(format!("{} is not a number of seats, a percentage or a fraction", quoted(&text)))
                    .at(location.clone().in_column(&names[column]))
                    .with_value(&text)
                    .with_remedy("write it as 1200, 12.5% or 1/12; in a workbook, give a share's cell the format Text")
            })
        };
        let own: Vec<_> = sizes.iter().map(size).collect::<Result<_>>()?;
        let checked = plan.rule.with_sizes(&own).check_sizes("this row");
        checked.map_err(|error| failed(error.cause().into()).with_remedies(error.remedies().to_vec()))?;
        if self.rows.len() == MAX_ROWS {
            let cause = format!("a table of sizes has at most {} rows", thousands(MAX_ROWS as u64));
            return Err(Error::new(Code::PastLimit, cause)
                .at(location)
                .with_remedy("check that --sizes-from names the right file"));
        }
        let values: Vec<_> = by.iter().map(|&column| normalize(&batch.string(row, column))).collect();
        match self.rows.insert(values.clone(), (own, location.clone())) {
            Some((_, first)) => {
                Err(failed(format!("the group {} repeats; it first came at {first}", quoted(&group_name(&values))))
                    .with_remedy("give each group one row"))
            }
            None => Ok(()),
        }
    }

    pub(super) fn of(&self, values: &[String]) -> Option<&[Size]> {
        self.rows.get(values).map(|(sizes, _)| &sizes[..])
    }

    /// Warns of the rows that are for none of the `groups`, other than a total.
    pub(super) fn add_notes<'a>(&self, groups: impl Iterator<Item = &'a Vec<String>>, notes: &mut Notes) {
        *notes = Notes::merged([notes, &self.notes]);
        let groups: HashSet<_> = groups.collect();
        let is_total = |values: &[String]| values.iter().any(|value| words::is_summary_label(value.as_bytes()));
        let mut unused: Vec<_> =
            self.rows.iter().filter(|(values, _)| !groups.contains(values) && !is_total(values)).collect();
        unused.sort_unstable_by_key(|&(values, (_, location))| (location.position.map(|at| at.number()), values));
        for (values, (_, location)) in unused {
            notes.add(NoteCode::UnusedSizes, || Example::from(location.clone()).noting(quoted(&group_name(values))));
        }
    }
}

/// The columns of the groups, and of the `classes`.
fn find_columns(names: &[String], by: &[String], classes: &[String]) -> Result<(Vec<usize>, Vec<usize>)> {
    let remedy =
        format!("name its columns as --by and the classes are named: {}", quoted_list(by.iter().chain(classes)));
    let missing = |name: &str| lacks_column(names, name).with_remedy(remedy.as_str());
    let columns = Columns { names, sample: &[] };
    // A table can't well call a column `@sheet`.
    let find_group = |name: &String| {
        let find = |name| columns.find_whole(name, "by");
        find(name).or_else(|_| find(name.trim_start_matches('@'))).map_err(|_| missing(name))
    };
    let by: Vec<_> = by.iter().map(find_group).collect::<Result<_>>()?;
    let others: Vec<_> = (0..names.len()).filter(|column| !by.contains(column) && !names[*column].is_empty()).collect();
    let find_class = |class: &String| {
        let named: Vec<_> =
            others.iter().copied().filter(|&column| fold_name(&names[column]) == fold_name(class)).collect();
        match (&named[..], &others[..], classes) {
            (&[column], ..) | (_, &[column], [_]) => Ok(column),
            _ => Err(missing(class)),
        }
    };
    Ok((by, classes.iter().map(find_class).collect::<Result<_>>()?))
}

/// `usual` is the decimal mark that goes with the file.
fn parse_size(cell: Cell<'_>, usual: DecimalMark) -> Option<Size> {
    let read = |mark| number::parse(cell, mark).ok();
    let number = read(DecimalMark::Point);
    match number.map(|number| (number.form, number.clue)) {
        // Seats are whole, so the sign in `1,200` or `1.200` parts thousands.
        Some((Form::Plain, Clue::Ambiguous(sign))) if !cell.to_trimmed_string().ends_with("000") => {
            seats(read(sign.other())?.value.score)
        }
        Some((Form::Plain, Clue::Ambiguous(DecimalMark::Comma))) if usual == DecimalMark::Point => {
            seats(number?.value.score)
        }
        Some((Form::Plain, Clue::Ambiguous(_))) => None,
        Some((Form::Plain, _)) => seats(number?.value.score),
        Some((Form::Percent, Clue::Ambiguous(sign))) => Some(Size::Percent(read(sign)?.value.score)),
        Some((Form::Percent, _)) => Some(Size::Percent(number?.value.score)),
        _ => str::from_utf8(cell.text(&mut Vec::new())).ok()?.parse().ok(),
    }
}

fn seats(number: Score) -> Option<Size> {
    Some(Size::Seats(number.to_whole()?.try_into().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_as_people_write_them() {
        let read =
            |text: &str| parse_size(Cell::Text(text.as_bytes()), DecimalMark::Point).map(|size| size.to_string());
        for (text, size) in
            [("40.0", "40"), ("1.200", "1200"), ("2,000", "2000"), ("12,5 %", "12.5%"), (" 1 / 12", "1/12")]
        {
            assert_eq!(read(text).as_deref(), Some(size));
        }
        assert_eq!(["40.000", "2.000 ", "0.25", "-1", "many"].map(read), [const { None }; 5]);
        assert_eq!(parse_size(Cell::Text(b"2,000"), DecimalMark::Comma), None);
    }
}
