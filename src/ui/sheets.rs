//! A file's sheets as they stand, a window of rows at a time, beside what the run made of each row.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::findings::{Judgement, Remark, Table};
use crate::control::Control;
use crate::error::Result;
use crate::input::{self, Batch, Cohort, Hints, InputFile};
use crate::io::encoding::encoding_named;
use crate::options::language::{Language, say};
use crate::options::{HeaderRow, LineRange};
use crate::rows::Cells;
use crate::summary::{Input, InputFormat};
use crate::text::{joined, shortened};

const WINDOW_ROWS: usize = 100;
const MAX_COLUMNS: usize = 200;
const MAX_CHARACTERS: usize = 200;

/// Every sheet of a file, or the file itself, with no row taken for a header.
pub(super) struct Sheets {
    /// The encoding and the delimiter that it was opened with.
    dialect: (Option<String>, Option<char>),
    sheets: Vec<Cohort>,
}

/// Which rows to show.
#[derive(Deserialize)]
pub(super) struct Request {
    pub file: String,
    pub sheet: Option<String>,
    /// The first row's position among those that could be shown.
    #[serde(default)]
    from: usize,
    /// A line to show, in place of `from`.
    around: Option<u64>,
    /// Whether to leave out the students about whom there is nothing to remark.
    #[serde(default)]
    only_remarks: bool,
}

#[derive(Default, Serialize)]
pub(super) struct Window {
    sheet: Option<String>,
    /// Each field's column, as an option would name it. Empty if the sheet was not read.
    columns: Vec<String>,
    /// The last line of its header, and whether its format has a header among the rows.
    header_end: u64,
    has_header_row: bool,
    counts: BTreeMap<Judgement, u64>,
    from: usize,
    /// How many rows could be shown, and how many a full window has.
    total: usize,
    size: usize,
    has_more_columns: bool,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    line: u64,
    cells: Vec<String>,
    remark: Option<Remark>,
    /// Why a student is unplaced, in the page's language.
    reason: Option<String>,
}

fn dialect_of(read_as: Option<&Input>) -> (Option<String>, Option<char>) {
    let csv = read_as.filter(|input| input.format == InputFormat::Csv);
    csv.map_or((None, None), |input| (input.encoding.clone(), input.delimiter))
}

impl Sheets {
    /// `read_as` is how the run read the file, if it did.
    pub(super) fn open(name: &str, read_as: Option<&Input>) -> Result<Self> {
        let dialect = dialect_of(read_as);
        let delimiter = dialect.1.map(|sign| if sign == ' ' { "space".into() } else { sign.to_string() });
        let hints = Hints {
            header_row: Some(HeaderRow::None),
            every_sheet: true,
            encoding: dialect.0.as_deref().map(encoding_named).transpose()?,
            delimiter: delimiter.as_deref().map(str::parse).transpose()?,
            ..Hints::default()
        };
        let file = InputFile::new(name);
        let parts = input::open_parts(&[file], &hints, &Control::default())?;
        let sheets = parts.into_iter().map(|part| Cohort::new(vec![part])).collect::<Result<_>>()?;
        Ok(Self { dialect, sheets })
    }

    pub(super) fn is_opened_as(&self, read_as: Option<&Input>) -> bool {
        self.dialect == dialect_of(read_as)
    }

    pub(super) fn names(&self) -> Vec<Option<String>> {
        self.sheets.iter().map(|sheet| sheet.parts[0].sheet.clone()).collect()
    }

    /// The rows of the sheet at `index`, which was read as the `table`, if at all.
    pub(super) fn window(&self, index: usize, request: &Request, table: Option<&Table>, language: &Language) -> Window {
        let sheet = &self.sheets[index];
        let mut window = Window { sheet: sheet.parts[0].sheet.clone(), size: WINDOW_ROWS, ..Window::default() };
        window.has_header_row = sheet.parts[0].header().row.is_some();
        window.header_end = table.map_or(0, |table| table.header.1);
        let columns = table.map_or(&[][..], |table| &table.columns);
        window.columns = columns.iter().take(MAX_COLUMNS).cloned().collect();

        let mut lines = Vec::new();
        each_row(sheet, |batch, row| {
            let judgement = table.and_then(|table| table.remark(batch.line(row))).map(|remark| remark.judgement);
            if let Some(judgement) = judgement {
                *window.counts.entry(judgement).or_default() += 1;
            }
            if !request.only_remarks || judgement != Some(Judgement::Student) {
                lines.push(batch.line(row));
            }
            ControlFlow::Continue(())
        });
        let wanted = request.around.map_or(request.from, |line| lines.partition_point(|&earlier| earlier < line));
        window.total = lines.len();
        window.from = wanted.min(lines.len().saturating_sub(1)) / WINDOW_ROWS * WINDOW_ROWS;

        let mut shown = lines[window.from..].iter().take(WINDOW_ROWS).peekable();
        each_row(sheet, |batch, row| {
            if let Some(&line) = shown.next_if(|&&line| line == batch.line(row)) {
                let remark = table.and_then(|table| table.remark(line));
                let reason = remark.as_ref().and_then(|remark| remark.reason);
                let reason = reason.map(|reason| say!(language, "reason", reason = reason.to_string()));
                window.has_more_columns |= width(batch, row) > MAX_COLUMNS;
                window.rows.push(Row { line, cells: cells(batch, row), remark, reason });
            }
            if shown.peek().is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        window
    }
}

/// Visits the rows as far as they can be read. The run reports where they can't.
fn each_row(sheet: &Cohort, mut visit: impl FnMut(&Batch<'_>, usize) -> ControlFlow<()>) {
    let _ =
        sheet.visit_part_until(0, &Control::default(), |batch| (0..batch.len()).try_for_each(|row| visit(batch, row)));
}

/// A row of CSV may be wider than the first.
fn width(batch: &Batch<'_>, row: usize) -> usize {
    batch.csv().map_or(batch.width(), |csv| csv.block.fields(row))
}

fn cells(batch: &Batch<'_>, row: usize) -> Vec<String> {
    let text = |field| match batch.csv() {
        Some(csv) => String::from_utf8_lossy(csv.block.text(csv.file, row, field, &mut Vec::new()).unwrap_or_default())
            .into_owned(),
        None => batch.string(row, field),
    };
    (0..width(batch, row).min(MAX_COLUMNS)).map(|field| shortened(&text(field), MAX_CHARACTERS)).collect()
}

/// The value of `rows` that has the `table`'s students as they are judged now, but with or without the one on `line`.
pub(super) fn student_lines(table: &Table, line: u64, is_student: bool) -> String {
    let set_aside = table.remarks.iter().filter(|(_, remark)| remark.judgement == Judgement::SetAside);
    let mut others = Vec::from_iter(set_aside.map(|(&other, _)| other).filter(|&other| other != line));
    others.extend((!is_student).then_some(line));
    others.sort_unstable();
    let (mut ranges, mut first) = (Vec::new(), table.header.1 + 1);
    for other in others {
        ranges.extend((first < other).then(|| LineRange { first, last: other - 1 }));
        first = first.max(other + 1);
    }
    ranges.push(LineRange { first, last: u64::MAX });
    joined(ranges, ",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_correction_leaves_the_other_rows_as_they_were_judged() {
        let remarks =
            [(4, Judgement::SetAside), (6, Judgement::Bad), (9, Judgement::SetAside), (10, Judgement::SetAside)];
        let table = Table {
            input: Input::new("a.csv", InputFormat::Csv),
            header: (2, 3),
            columns: Vec::new(),
            last_judged: 10,
            remarks: remarks.into_iter().map(|(line, judgement)| (line, judgement.into())).collect(),
        };
        assert_eq!(student_lines(&table, 6, false), "5,7-8,11-");
        assert_eq!(student_lines(&table, 9, true), "5-9,11-");
    }
}
