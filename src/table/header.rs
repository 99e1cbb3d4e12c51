//! Finding the header among the first rows of a CSV file or a sheet.

use super::shape::Shape;
use super::side_table::Blocks;
use crate::error::{Code, Error, Result};
use crate::options::HeaderRow;
use crate::remedy::Remedy;
use crate::rows::number::is_number_text;
use crate::rows::{Vocabulary, words};
use crate::text::{fold_name, thousands};

pub(crate) const MAX_COLUMNS: usize = 16_384;

/// How many rows are looked at. Titles are seldom more than a few.
pub(crate) const ROWS_SAMPLED: usize = 60;

/// The columns of one file.
#[derive(Clone, Debug)]
pub(crate) struct Header {
    /// The trimmed names. Without a header they are `@1`, `@2` and so on.
    pub names: Vec<String>,
    /// How many names there are up to the last that isn't empty. A row may lack the fields after these.
    pub named: usize,
    /// Where the header is. `None` for a format that stores its columns' names apart.
    pub row: Option<HeaderRow>,
    /// The columns whose name is merged across several.
    pub merged: Vec<usize>,
}

impl Header {
    pub(crate) fn new(names: Vec<String>, row: Option<HeaderRow>) -> Result<Self> {
        check_width(names.len())?;
        let named = if row.is_some() { span(&names) } else { names.len() };
        Ok(Self { names, named, row, merged: Vec::new() })
    }

    pub(crate) fn numbered(width: usize) -> Result<Self> {
        check_width(width)?;
        Self::new((1..=width).map(|position| format!("@{position}")).collect(), Some(HeaderRow::None))
    }

    /// Joins two rows into names like `total/raw`. An upper name reaches over the empty cells to its right.
    pub(crate) fn of_two_rows(upper: &[String], lower: &[String], row: HeaderRow) -> Result<Self> {
        let mut above = "";
        let name = |column: usize| {
            let below = lower.get(column).map_or("", String::as_str);
            match upper.get(column).filter(|name| !name.is_empty()) {
                // A name with nothing below it fills both rows of its own column, and no more.
                Some(name) if below.is_empty() => {
                    above = "";
                    return name.clone();
                }
                Some(name) => above = name,
                None => {}
            }
            if above.is_empty() || below.is_empty() || above == below {
                below.to_owned()
            } else {
                format!("{above}/{below}")
            }
        };
        Self::new((0..upper.len().max(lower.len())).map(name).collect(), Some(row))
    }
}

pub(crate) fn check_width(columns: usize) -> Result<()> {
    if columns > MAX_COLUMNS {
        let cause = format!(
            "there are {} columns, and the limit is {}",
            thousands(columns as u64),
            thousands(MAX_COLUMNS as u64)
        );
        return Err(Error::new(Code::PastLimit, cause).with_remedy("export only the columns that are needed"));
    }
    Ok(())
}

pub(crate) fn no_rows() -> Error {
    Error::new(Code::EmptyInput, "there is nothing in it").with_remedy("check that the export finished")
}

pub(crate) fn nothing_on_line(line: u64) -> Error {
    Error::new(Code::BadHeader, format!("there is no header on line {line}"))
        .with_remedy(Remedy::new("give the header's true line").ask("header_row", "N"))
}

/// A row near the top of a file that isn't blank, with its cells trimmed.
#[derive(Clone, Debug)]
pub(crate) struct SampleRow {
    pub line: u64,
    pub cells: Vec<String>,
}

impl SampleRow {
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// The index of the header among `rows`, and how many of its names are known ones.
pub(crate) fn find(rows: &[SampleRow], column_names: &[String]) -> (usize, usize) {
    let found = find_across(rows, column_names);
    let beside_side_table = Blocks::of(rows).and_then(|blocks| {
        let of_students = find_across(&blocks.main, column_names);
        blocks.is_side_heading(found.0, of_students.0).then_some(of_students)
    });
    beside_side_table.unwrap_or(found)
}

/// [`find`], with all columns taken for one table.
fn find_across(rows: &[SampleRow], column_names: &[String]) -> (usize, usize) {
    let usual_span = most_common(rows.iter().map(|row| span(&row.cells)));

    let by_shape =
        rows.iter().position(|row| span(&row.cells) >= usual_span && filled(row) >= usual_span.min(2)).unwrap_or(0);

    let wanted: Vec<_> = column_names.iter().map(|name| fold_name(name)).collect();
    let mut best = (by_shape, 0);
    for (index, row) in rows.iter().enumerate() {
        let known = known_names(row, &wanted, index <= by_shape);
        // A lone word above a wider table is a title, even if it is "Marks".
        if known > best.1 && (filled(row) > 1 || usual_span == 1) {
            best = (index, known);
        }
        // Three rows running with numbers in the same columns are students, and no header comes after those.
        if index >= by_shape + 2
            && rows[index - 2..=index].iter().all(|row| has_same_numbers(row, &rows[index], usual_span))
        {
            break;
        }
    }
    if best.1 > 0 {
        return best;
    }
    let header = narrower_header(rows, by_shape, &wanted).or_else(|| below_preamble(rows, by_shape));
    (header.unwrap_or(by_shape), 0)
}

/// The header, if the row at `first` is a student's and an earlier row names most of its columns, though not the last.
fn narrower_header(rows: &[SampleRow], first: usize, wanted: &[String]) -> Option<usize> {
    let (above, [student, next, ..]) = rows.split_at_checked(first)? else { return None };
    let mark_columns = Vec::from_iter((0..next.cells.len()).filter(|&column| is_number_text(next.cell(column))));
    let is_mark = |text: &str| is_number_text(text) || Vocabulary::default().has_word(text.as_bytes());
    let is_student = mark_columns.iter().all(|&column| is_mark(student.cell(column)))
        && mark_columns.iter().any(|&column| is_number_text(student.cell(column)))
        && !student.cells.iter().any(|cell| wanted.contains(&fold_name(cell)));
    let names_marks = |&index: &usize| mark_columns.iter().any(|&column| !is_mark(above[index].cell(column)));
    let best = (0..first).rev().filter(names_marks).max_by_key(|&index| names(&above[index]))?;
    (is_student && names(&above[best]) >= 2 && 2 * names(&above[best]) >= filled(student)).then_some(best)
}

/// The header, if the row at `first` is only the start of a preamble: a later row names more of the columns that the students fill.
fn below_preamble(rows: &[SampleRow], first: usize) -> Option<usize> {
    let body = (first + 1..rows.len()).find(|&index| is_body(&rows[index..]))?;
    let student = &rows[body];
    let names = |row: &SampleRow| {
        let is_name = |&column: &usize| !row.cell(column).is_empty() && !is_number_text(row.cell(column));
        (0..student.cells.len()).filter(|&column| !student.cell(column).is_empty()).filter(is_name).count()
    };
    // A student who was absent has text in place of marks too, but digits where the others have them.
    let is_header = |row: &SampleRow| {
        let is_like_student = |column: usize| match Shape::of(student.cell(column)) {
            Shape::Integer | Shape::Number => {
                is_number_text(row.cell(column))
                    || Vocabulary::default().has_word(row.cell(column).as_bytes()) && !row.cell(column).is_empty()
            }
            Shape::Code => Shape::of(row.cell(column)) == Shape::Code,
            _ => false,
        };
        !(0..student.cells.len()).any(is_like_student)
    };
    let best = (first..body).rev().filter(|&index| is_header(&rows[index])).max_by_key(|&index| names(&rows[index]))?;
    (names(&rows[best]) >= 3
        && names(&rows[best]) > names(&rows[first])
        && 4 * names(&rows[best]) >= 3 * filled(student))
    .then_some(best)
}

/// Whether `rows` start with three that have numbers, and about the same cells filled.
fn is_body(rows: &[SampleRow]) -> bool {
    let Some(three) = rows.first_chunk::<3>() else { return false };
    three.iter().all(|row| row.cells.iter().any(|cell| is_number_text(cell)) && is_alike(row, &three[2]))
}

/// Whether `row` is filled as a `student` is, in four fifths of the columns.
fn is_alike(row: &SampleRow, student: &SampleRow) -> bool {
    let kind = |text: &str| (text.is_empty(), text.contains(char::is_numeric));
    let used = (0..row.cells.len().max(student.cells.len()))
        .filter(|&column| !row.cell(column).is_empty() || !student.cell(column).is_empty());
    5 * used.clone().filter(|&column| kind(row.cell(column)) == kind(student.cell(column))).count() >= 4 * used.count()
}

/// The line of a row above the `header` that looks like a student's. Taking it for a title would lose them.
pub(crate) fn student_above(rows: &[SampleRow], header: usize) -> Option<u64> {
    let (above, [header, below @ ..]) = rows.split_at_checked(header)? else { return None };
    let has_number = |row: &SampleRow, column: usize| row.cells.get(column).is_some_and(|cell| is_number_text(cell));
    // `Teacher:` and `Weight:` are no student's cells, and a student has most of the cells that those below have.
    let is_preamble = |row: &SampleRow| {
        let lacks = |student: &SampleRow| {
            (0..student.cells.len())
                .filter(|&column| row.cell(column).is_empty() && !student.cell(column).is_empty())
                .count()
        };
        let lacks_who =
            |student: &SampleRow| (0..2).all(|column| row.cell(column).is_empty() && !student.cell(column).is_empty());
        row.cells.iter().any(|cell| cell.ends_with([':', '：']))
            || (below.len() >= 3
                && below.iter().take(5).all(|student| lacks_who(student) || 2 * lacks(student) > filled(student)))
    };
    let is_student = |row: &&SampleRow| {
        span(&row.cells) >= span(&header.cells)
            && filled(row) >= filled(header).min(3)
            && !row.cells.iter().any(|cell| words::is_summary_label(cell.as_bytes()))
            && !is_preamble(row)
            && (0..header.cells.len())
                .any(|column| has_number(row, column) && below.iter().any(|row| has_number(row, column)))
    };
    above.iter().find(is_student).map(|row| row.line)
}

pub(crate) fn unsure_of(header_line: u64, student_line: u64) -> Error {
    Error::new(
        Code::BadHeader,
        format!("line {header_line} looks like the header, but line {student_line} above it looks like a student"),
    )
    .with_remedy(Remedy::new("if all above it is a title, say so").set("header_row", header_line))
    .or_remedy(Remedy::new("if not, give the true header's line").ask("header_row", "N"))
}

/// The remedy for a header that looks like a student.
pub(crate) fn no_header() -> Remedy {
    Remedy::new("if it is one, say that there is no header").set("header_row", 0)
}

/// The remedy for a header on `line` whose names stand over several columns.
pub(crate) fn two_header_rows(line: u64) -> Remedy {
    Remedy::new("if the row below tells them apart, join the two").set("header_row", format!("{line}-{}", line + 1))
}

pub(crate) fn filled(row: &SampleRow) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// How many cells hold text that is no number.
pub(super) fn names(row: &SampleRow) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty() && !is_number_text(cell)).count()
}

/// `may_be_first` says that no earlier row has the table's shape.
fn known_names(row: &SampleRow, wanted: &[String], may_be_first: bool) -> usize {
    let has_numbers = row.cells.iter().any(|cell| is_number_text(cell));
    let is_known = |cell: &&String| {
        !is_number_text(cell)
            && (words::is_named(cell, words::ID_NAMES)
                || words::is_named(cell, words::SCORE_NAMES)
                || wanted.contains(&fold_name(cell)))
    };
    let known = row.cells.iter().filter(|cell| !cell.is_empty()).filter(is_known).count();
    // `Total,393` and `Sid,85` are not headers, though `id,2024,2025` is.
    let has_id_name = || row.cells.iter().any(|cell| words::is_named(cell, words::ID_NAMES));
    if has_numbers && known == 1 && !(may_be_first && has_id_name()) { 0 } else { known }
}

fn has_same_numbers(row: &SampleRow, other: &SampleRow, usual_span: usize) -> bool {
    let numbers = |row: &SampleRow| row.cells.iter().map(|cell| is_number_text(cell)).collect::<Vec<_>>();
    span(&row.cells) >= usual_span && numbers(row).contains(&true) && numbers(row) == numbers(other)
}

/// How many cells there are up to the last that isn't empty.
pub(crate) fn span(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

/// The commonest of the `values`, and the larger on a tie.
fn most_common(values: impl Iterator<Item = usize> + Clone) -> usize {
    values.clone().max_by_key(|&value| (values.clone().filter(|&other| other == value).count(), value)).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(row: &str) -> Vec<String> {
        row.split(',').map(str::to_owned).collect()
    }

    #[test]
    fn passes_over_titles_and_never_over_students() {
        for (text, header) in [
            ("id,score a,1 b,2", 0),
            ("Marks id,score a,1 b,2", 1),
            ("Term,two Points,all id,score a,1 b,2", 2),
            ("first,result Sid,85 Ann,90", 0),
            ("Title,, Exported,2026-03-02, who,name,result a,Al,1 b,Bo,2", 2),
            ("who,result a,1 b,2 Total,3", 0),
            ("who,result a,1 b,2 c,3 id,score", 0),
            ("id,score a,1 id,score b,2", 0),
            ("id,2024,2025 a,1,2 b,3,4", 0),
            ("score 1 2", 0),
            ("Teacher:,Est,,0.2 Ticket,Pupil,Form,Result T1,Al,7A,1 T2,Bo,7A,2 T3,Cy,7A,3", 1),
            ("School,North,,Term Ticket,Pupil,Form,Result T1,Al,7A,1 T2,Bo,7A,2 T3,Cy,7A,3", 1),
            ("No,Name,Quiz,Result ,Al,1,2,5 ,Bo,2,3,5 ,Cy,3,4,5", 0),
            ("Term,two No,Name,Quiz,Result ,Al,1,2 ,Bo,2,3,5 ,Cy,3,4,5 ,Di,3,4,5", 1),
            (",,,Marks,Grade Name,Maths,,0,F Al,1,,40,C Bo,2,,70,A Cy,3,,, Di,4,,,", 1),
            ("Marks,Grade,,,, 0,F,,Name,Maths,Art 40,C,,Al,1,2 ,,,Bo,2,3 ,,,Cy,3,4", 1),
            ("Pupil,,,Total,Place Name,Maths,,, Al,1,,4,2 Bo,2,,7,1 Cy,3,,2,3", 0),
            (",Pupil,Form,Result T0,Di,7A,sick T1,Al,7A,1 T2,Bo,7A,2 T3,Cy,7A,3", 0),
        ] {
            let rows: Vec<_> = text.split(' ').map(|row| SampleRow { line: 0, cells: cells(row) }).collect();
            assert_eq!((find(&rows, &[]).0, student_above(&rows, header)), (header, None), "{text}");
        }
    }

    #[test]
    fn joins_two_rows() {
        let header =
            Header::of_two_rows(&cells("id,,total,,"), &cells(",name,raw,scaled,"), HeaderRow::Two(1)).unwrap();
        assert_eq!((header.names, header.named), (cells("id,name,total/raw,total/scaled,"), 4));
    }
}
