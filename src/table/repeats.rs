//! Finding students who come more than once in a table that has no known ID.

use foldhash::{HashMap, HashSet};

use super::header::SampleRow;
use super::profile::COLUMNS_PROFILED;
use super::shape::ColumnShape;
use crate::remedy::Remedy;
use crate::rows::ColumnRoles;
use crate::text::quoted;

/// A column with more values than this names no subject or paper.
const MAX_SUBJECTS: usize = 60;

struct Column {
    column: usize,
    shape: ColumnShape,
    /// How many rows have a value, and how many different ones they have within their groups.
    filled: usize,
    distinct: usize,
}

/// Describes the repeats among `rows`, if a column looks like an ID and has any, and gives the remedies.
pub(crate) fn describe(rows: &[SampleRow], roles: &ColumnRoles) -> Option<(String, Vec<Remedy>)> {
    let groups = &roles.by;
    let count = |columns: &[usize]| {
        let filled = rows.iter().filter(|row| !row.cell(columns[0]).is_empty());
        filled.map(|row| key(row, groups, columns)).collect::<HashSet<_>>().len()
    };
    let is_free = |column: &usize| !groups.contains(column) && roles.numeric_columns().all(|it| it != *column);
    let columns: Vec<_> = (0..roles.names.len().min(COLUMNS_PROFILED))
        .filter(is_free)
        .filter_map(|column| {
            let shape = ColumnShape::of(&rows[..rows.len().min(1000)], column)?;
            let filled = rows.iter().filter(|row| !row.cell(column).is_empty()).count();
            (5 * filled >= 4 * rows.len()).then(|| Column { column, shape, filled, distinct: count(&[column]) })
        })
        .collect();
    let is_telling = |it: &&Column| it.shape.holds_codes() || !it.shape.commonest.is_numeric();
    let most_distinct = columns.iter().filter(is_telling).map(|it| it.distinct).max().unwrap_or(0);
    let name_of = |it: &Column| quoted(&roles.names[it.column]);

    let as_id = |it: &Column| vec![Remedy::new("if it is the ID, say so").set("id", roles.names[it.column].as_str())];

    // If another column tells more rows apart, the rows that share a value are different students.
    for id in columns.iter().filter(|it| it.distinct >= most_distinct.max(5) && it.distinct < it.filled) {
        let is_subject = |subject: &&Column| {
            let is_complete = 5 * id.filled >= 3 * id.distinct * subject.distinct;
            (2..=MAX_SUBJECTS.min(id.distinct - 1)).contains(&subject.distinct)
                && (is_complete || (id.shape.holds_codes() && !subject.shape.commonest.is_numeric()))
                && 20 * count(&[id.column, subject.column]) >= 19 * id.filled
        };
        if 2 * id.filled >= 3 * id.distinct
            && let Some(subject) = columns.iter().find(is_subject)
        {
            let (subject, example) = (&roles.names[subject.column], rows[0].cell(subject.column));
            let statement = format!("each {} has a row for each {}", name_of(id), quoted(subject));
            return Some((statement, for_subjects(subject, example)));
        }
        if id.shape.holds_codes() && 2 * id.distinct >= id.filled && !is_date(rows[0].cell(id.column)) {
            let mut first_lines = HashMap::default();
            let mut filled =
                rows.iter().filter(|row| row.cell(id.column).contains(|c: char| c.is_numeric() || c == '@'));
            let (row, first) =
                filled.find_map(|row| Some((row, first_lines.insert(key(row, groups, &[id.column]), row.line)?)))?;
            let value = quoted(row.cell(id.column));
            return Some((format!("{} has {value} in rows {first} and {}", name_of(id), row.line), as_id(id)));
        }
    }
    columns.iter().find_map(|it| {
        let (first, row) = entered_twice(rows, groups, it)?;
        let value = quoted(row.cell(it.column));
        Some((format!("rows {} and {} are the same, with {value} in {}", first.line, row.line, name_of(it)), as_id(it)))
    })
}

/// The remedies for a table with a row for each student and `subject`. `example` is one value of that column.
pub(crate) fn for_subjects(subject: &str, example: &str) -> Vec<Remedy> {
    vec![
        Remedy::new("if the rows are one student's results, split each on its own").add("by", [subject]),
        Remedy::new("or keep one").add("where", [format!("{subject}={example}")]),
    ]
}

/// Two rows that are the same throughout, if a column of names or running numbers repeats mostly in such rows.
/// Namesakes seldom have the same marks too.
fn entered_twice<'a>(rows: &'a [SampleRow], groups: &[usize], it: &Column) -> Option<(&'a SampleRow, &'a SampleRow)> {
    if it.shape.holds_marks() || it.distinct < 5 || 5 * it.distinct < 4 * it.filled {
        return None;
    }
    let mut earlier = HashMap::default();
    let filled = rows.iter().filter(|row| !row.cell(it.column).is_empty());
    let pairs = filled.filter_map(|row| Some((earlier.insert(key(row, groups, &[it.column]), row)?, row)));
    let same = Vec::from_iter(pairs.filter(|(first, row)| first.cells == row.cells));
    same.first().copied().filter(|_| 2 * same.len() >= it.filled - it.distinct)
}

fn key<'a>(row: &'a SampleRow, groups: &[usize], columns: &[usize]) -> Vec<&'a str> {
    groups.iter().chain(columns).map(|&column| row.cell(column)).collect()
}

/// Birthdays repeat by chance.
fn is_date(text: &str) -> bool {
    let parts: Vec<_> = text.split(['-', '/', '.']).collect();
    parts.len() == 3 && parts.iter().all(|part| part.len() <= 4 && part.parse::<u16>().is_ok())
}
