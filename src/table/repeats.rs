//! Finding students who come more than once in a table that has no known ID.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::header::SampleRow;
use super::profile::COLUMNS_PROFILED;
use super::shape::{ColumnShape, Shape};
use crate::remedy::Remedy;
use crate::rows::{Cell, ColumnRoles, dates, words};
use crate::text::quoted;

/// Up to this many values, a column may name the subject on weaker evidence.
const FEW_SUBJECTS: usize = 60;
const ROWS_FOR_SHAPE: usize = 1000;

/// Describes the repeats among `rows`, if a column looks like an ID and has any, and gives the remedies.
pub(crate) fn describe(rows: &[SampleRow], roles: &ColumnRoles) -> Option<(String, Vec<Remedy>)> {
    let table = Table::new(rows, roles);
    table.rows_for_subjects().or_else(|| table.repeated_id()).or_else(|| table.entered_twice())
}

/// The remedies for a table with a row for each student and `subject`. `example` is one value of that column, and
/// `score` is the name of the score's column.
pub(crate) fn for_subjects(subject: &str, example: &str, score: &str) -> Vec<Remedy> {
    vec![
        Remedy::new("if the rows are one student's results, total them").set("pivot", format!("{subject}={score}")),
        Remedy::new("or split each on its own").add("by", [subject]),
        Remedy::new("or keep one").add("where", [format!("{subject}={example}")]),
    ]
}

/// A column without a role that most rows have filled. The same text in two groups counts as two values.
struct Column {
    index: usize,
    shape: ColumnShape,
    /// The header is that of a student's name. The values are then whole names, with any parts from other columns.
    is_name: bool,
    /// The number of each row's value. `None` for a blank.
    values: Vec<Option<u32>>,
    /// How many rows have each value.
    counts: Vec<usize>,
    filled: usize,
}

impl Column {
    fn distinct(&self) -> usize {
        self.counts.len()
    }

    /// How many different pairs of values this column and the `other` have, where this one is filled.
    fn distinct_with(&self, other: &Self) -> usize {
        self.values.iter().zip(&other.values).filter(|pair| pair.0.is_some()).collect::<HashSet<_>>().len()
    }

    fn is_text(&self) -> bool {
        !self.shape.commonest.is_numeric()
    }

    /// How many pairs of rows have the same value.
    fn equal_pairs(&self) -> f64 {
        self.counts.iter().map(|&count| pairs(count)).sum()
    }

    /// Whether nine in ten values have the same number of rows.
    fn is_even(&self) -> bool {
        let usual = (self.filled + self.distinct() / 2) / self.distinct();
        10 * self.counts.iter().filter(|&&count| count == usual).count() >= 9 * self.distinct()
    }

    /// The index of each row whose value came before, after that of the last row that had it.
    fn repeats(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut last_rows = vec![None; self.distinct()];
        let values = self.values.iter().enumerate();
        values.filter_map(move |(row, value)| Some((last_rows[(*value)? as usize].replace(row)?, row)))
    }
}

struct Table<'a> {
    rows: &'a [SampleRow],
    roles: &'a ColumnRoles,
    columns: Vec<Column>,
}

impl<'a> Table<'a> {
    fn new(rows: &'a [SampleRow], roles: &'a ColumnRoles) -> Self {
        let is_free =
            |column: &usize| !roles.by.contains(column) && roles.numeric_columns().all(|used| used != *column);
        let shapes: Vec<_> = (0..roles.names.len().min(COLUMNS_PROFILED))
            .filter(is_free)
            .filter_map(|index| Some((index, ColumnShape::of(&rows[..rows.len().min(ROWS_FOR_SHAPE)], index)?)))
            .collect();
        let is_name = |(index, shape): &&(usize, ColumnShape)| {
            !shape.commonest.is_numeric() && words::may_be_name_heading(&roles.names[*index])
        };
        let name_parts = Vec::from_iter(shapes.iter().filter(is_name).map(|(index, _)| *index));
        let column = |(index, shape): (usize, ColumnShape)| {
            let is_name = name_parts.contains(&index);
            let key_columns =
                [&roles.by[..], if is_name { &name_parts } else { std::slice::from_ref(&index) }].concat();
            let mut numbers = HashMap::default();
            let mut counts = Vec::new();
            let mut number_of = |row: &'a SampleRow| {
                let key = Vec::from_iter(key_columns.iter().map(|&column| row.cell(column)));
                let number = *numbers.entry(key).or_insert(counts.len());
                counts.resize(numbers.len(), 0);
                counts[number] += 1;
                number as u32
            };
            let values = rows.iter().map(|row| (!row.cell(index).is_empty()).then(|| number_of(row))).collect();
            Column { index, shape, is_name, values, filled: counts.iter().sum(), counts }
        };
        let columns = shapes.into_iter().map(column).filter(|column| 5 * column.filled >= 4 * rows.len()).collect();
        Self { rows, roles, columns }
    }

    /// The most values that any column which could tell students apart has. The rows that share a value of a column
    /// with fewer are different students.
    fn most_distinct(&self, counts_remarks: bool) -> usize {
        let may_identify = |column: &&Column| {
            (column.shape.holds_codes() || column.is_text()) && (counts_remarks || !self.holds_remarks(column))
        };
        self.columns.iter().filter(may_identify).map(Column::distinct).max().unwrap_or(0)
    }

    /// Whether a column holds free text or the time of each entry, which tell rows apart but not students.
    fn holds_remarks(&self, column: &Column) -> bool {
        let is_after_scores = self.roles.score_columns().all(|score| (1..column.index).contains(&score));
        let is_remark = |text: &&str| {
            let words = text.split_whitespace();
            let in_lower_case = words.clone().filter(|word| word.starts_with(char::is_lowercase)).count();
            let is_sentence = words.clone().count() >= 3 && 2 * in_lower_case > words.count();
            is_sentence
                || (is_after_scores && matches!(Shape::of(text), Shape::Words | Shape::Phrase))
                || dates::parse(Cell::Text(text.as_bytes()), None).is_some()
        };
        let texts = self.rows.iter().take(100).map(|row| row.cell(column.index));
        !column.is_name && 2 * texts.clone().filter(is_remark).count() > texts.count()
    }

    fn rows_for_subjects(&self) -> Option<(String, Vec<Remedy>)> {
        let most_distinct = self.most_distinct(false);
        let has_several_rows = |column: &&Column| {
            column.distinct() >= if column.is_name { 2 } else { 5 } && 2 * column.filled >= 3 * column.distinct()
        };
        let mut students = Vec::from_iter(self.columns.iter().filter(has_several_rows));
        // Tickets come before names, and are told from the codes of subjects by going with one name each.
        let name = self.columns.iter().find(|column| column.is_name);
        let is_ticket = |column: &Column| {
            column.shape.holds_codes() && name.is_some_and(|name| column.distinct_with(name) == column.distinct())
        };
        students.sort_by_cached_key(|column| {
            (!is_ticket(column), !column.is_name, column.shape.holds_marks(), Reverse(column.distinct()))
        });
        let (student, subject) = students.into_iter().find_map(|student| {
            let others = self.columns.iter().filter(|subject| subject.index != student.index && !subject.is_name);
            let mut subjects = others.filter(|subject| student.distinct().max(subject.distinct()) >= most_distinct);
            Some((student, subjects.find(|subject| has_row_for_each(student, subject))?))
        })?;
        let (first, second) = student.repeats().next()?;
        let names = &self.roles.names;
        let statement = format!(
            "each {} has a row for each {}, as {} does in rows {} and {}",
            quoted(&names[student.index]),
            quoted(&names[subject.index]),
            quoted(self.rows[first].cell(student.index)),
            self.rows[first].line,
            self.rows[second].line
        );
        let example = self.rows.iter().map(|row| row.cell(subject.index)).find(|text| !text.is_empty())?;
        let score = self.roles.score_columns().next().map_or("", |column| &names[column]);
        let mut remedies = for_subjects(&names[subject.index], example, score);
        // A pivot needs the ID, which this table has no usual name for.
        remedies[0].options.extend(self.as_id(student).remove(0).options);
        Some((statement, remedies))
    }

    /// A ticket that comes twice, or names that repeat far more often than namesakes do.
    fn repeated_id(&self) -> Option<(String, Vec<Remedy>)> {
        let most_distinct = self.most_distinct(true);
        let are_rows_told_apart = 10 * self.most_distinct(false) >= 7 * self.rows.len();
        self.columns.iter().filter(|column| column.distinct() >= 5).find_map(|id| {
            let text = |row: usize| self.rows[row].cell(id.index);
            let are_names = id.is_name && !are_rows_told_apart && 2 * id.distinct() <= id.filled;
            let are_tickets = id.shape.holds_codes()
                && id.distinct() >= most_distinct
                && 2 * id.distinct() >= id.filled
                && !is_date(text(0));
            let is_id = |row| are_names || (are_tickets && text(row).contains(|c: char| c.is_numeric() || c == '@'));
            let (first, second) = id.repeats().find(|&(_, row)| is_id(row))?;
            let statement = format!(
                "{} has {} in rows {} and {}",
                quoted(&self.roles.names[id.index]),
                quoted(text(first)),
                self.rows[first].line,
                self.rows[second].line
            );
            Some((statement, self.as_id(id)))
        })
    }

    /// Two rows that are the same throughout, if a column of names or running numbers repeats mostly in such rows.
    /// Namesakes seldom have the same marks too.
    fn entered_twice(&self) -> Option<(String, Vec<Remedy>)> {
        let may_identify = |column: &&Column| {
            !column.shape.holds_marks() && column.distinct() >= 5 && 5 * column.distinct() >= 4 * column.filled
        };
        self.columns.iter().filter(may_identify).find_map(|id| {
            let repeats = id.repeats().map(|(first, second)| (&self.rows[first], &self.rows[second]));
            let same = Vec::from_iter(repeats.filter(|(first, second)| first.cells == second.cells));
            let (first, second) = same.first().filter(|_| 2 * same.len() >= id.filled - id.distinct())?;
            let statement = format!(
                "rows {} and {} are the same, with {} in {}",
                first.line,
                second.line,
                quoted(second.cell(id.index)),
                quoted(&self.roles.names[id.index])
            );
            Some((statement, self.as_id(id)))
        })
    }

    fn as_id(&self, id: &Column) -> Vec<Remedy> {
        let parts = self.columns.iter().filter(|column| column.index == id.index || (column.is_name && id.is_name));
        let remedy = Remedy::new("if it is the ID, say so");
        vec![match Vec::from_iter(parts.map(|column| self.roles.names[column.index].as_str()))[..] {
            [name] => remedy.set("id", name),
            ref names => remedy.set("id", names),
        }]
    }
}

/// Whether a `student` seldom has two rows for one `subject`, and that is no accident.
fn has_row_for_each(student: &Column, subject: &Column) -> bool {
    let combinations = student.distinct() * subject.distinct();
    let is_grid = (2..=FEW_SUBJECTS.min(student.distinct() - 1)).contains(&subject.distinct())
        && (5 * student.filled >= 3 * combinations || (student.shape.holds_codes() && subject.is_text()));
    // A column of plain numbers may as well count the seats of each room.
    let is_surely_student =
        student.is_text() || (student.shape.commonest == Shape::Integer && student.shape.length >= 5);
    let may_name_subjects = (subject.is_text() || (is_surely_student && subject.shape.holds_codes()))
        && (2..=subject.filled / 2).contains(&subject.distinct());
    if !(is_grid || may_name_subjects) || 2 * combinations < student.filled {
        return false;
    }
    let twice = student.filled - student.distinct_with(subject);
    let by_chance = student.equal_pairs() * subject.equal_pairs() / pairs(subject.filled);
    let is_rare = 20 * twice <= student.filled;
    // Resits make some repeats, but far fewer than two unrelated columns would have.
    let is_no_accident = may_name_subjects && 5 * twice <= student.filled && by_chance >= 4.0 * twice.max(1) as f64;
    (is_rare && (is_grid || student.is_even())) || is_no_accident
}

fn pairs(rows: usize) -> f64 {
    (rows * rows.saturating_sub(1) / 2) as f64
}

/// Birthdays repeat by chance.
fn is_date(text: &str) -> bool {
    let parts: Vec<_> = text.split(['-', '/', '.']).collect();
    parts.len() == 3 && parts.iter().all(|part| part.len() <= 4 && part.parse::<u16>().is_ok())
}
