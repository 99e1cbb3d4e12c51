//! The annotated table as a workbook.

use std::io::{self, BufWriter, Write};
use std::sync::Mutex;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatBorder, Workbook, Worksheet, XlsxError};

use super::{AddedValue, Field, Layout, PlacedRows, Sink};
use crate::error::{Code, Error, Result};
use crate::guard;
use crate::input::Batch;
use crate::io::{Output, Target};
use crate::parallel::lock;
use crate::rows::{Cell, Cells, Value};
use crate::text::thousands;

const MAX_ROWS: u64 = 1_048_576;
const MAX_COLUMNS: usize = 16_384;
const MAX_TEXT_LENGTH: usize = 32_767;
/// A spreadsheet keeps 15 digits of a number.
const EXACT_BELOW: u128 = 10_u128.pow(15);
/// The narrowest and the widest column, in characters.
const WIDTHS: (usize, usize) = (8, 48);
/// The characters across a sheet of A4: upright at about 65% of their size, and on its side at about 50%.
const MAX_PORTRAIT_WIDTH: usize = 150;
const MAX_LANDSCAPE_WIDTH: usize = 280;

pub(super) struct XlsxTable<'a> {
    layout: &'a Layout<'a>,
    fields: Vec<Field>,
    written: Mutex<Written<'a>>,
}

struct Written<'a> {
    book: OneSheet<'a>,
    next_row: u32,
    /// The widest cell of each column, in characters.
    widths: Vec<usize>,
}

/// What goes into one cell. Text is always stored as text, so nothing can run as a formula.
enum Entry<'a> {
    Text(&'a [u8]),
    Number(f64),
    Bool(bool),
    Date(f64, &'a [u8]),
}

impl<'a> XlsxTable<'a> {
    pub(super) fn new(layout: &'a Layout<'a>, target: &'a Target, rows: u64) -> Result<Self> {
        let fields = layout.fields();
        let names: Vec<_> = fields.iter().map(|&field| layout.name(field)).collect();
        let bold = Format::new().set_bold().set_border_bottom(FormatBorder::Thin);
        let mut book = OneSheet::new(target, rows, &names, &bold)?;
        book.edit(|sheet| sheet.set_name("Placement").map(drop))?;
        // The filter's button covers the end of the cell.
        let widths = names.iter().map(|name| width(name) + 3).collect();
        Ok(Self { layout, fields, written: Mutex::new(Written { book, next_row: 1, widths }) })
    }

    /// Keeps a row on one page. If that would be too small to read, every page repeats the ID and the name.
    fn set_up_printing(&self, sheet: &mut Worksheet, widths: &[usize]) -> Result<(), XlsxError> {
        let (total, roles) = (widths.iter().sum::<usize>(), self.layout.roles);
        print_on_a4(sheet).set_print_gridlines(true).set_footer("&C&P / &N");
        if total > MAX_PORTRAIT_WIDTH {
            sheet.set_landscape();
        }
        sheet.set_print_fit_to_pages(total.div_ceil(MAX_LANDSCAPE_WIDTH) as u16, 0);
        let is_id_or_name = |field: &Field| {
            field.input().is_some_and(|column| roles.id.contains(&column) || roles.student_name.contains(&column))
        };
        let (first, last) = (self.fields.iter().position(is_id_or_name), self.fields.iter().rposition(is_id_or_name));
        if let Some((first, last)) = first.zip(last).filter(|_| total > MAX_LANDSCAPE_WIDTH) {
            let is_narrow = widths[first..=last].iter().sum::<usize>() <= MAX_LANDSCAPE_WIDTH / 3;
            sheet.set_repeat_columns(first as u16, if is_narrow { last } else { first } as u16)?;
        }
        Ok(())
    }

    fn input_entry<'s>(
        &self,
        batch: &Batch<'_>,
        column: usize,
        cell: Cell<'s>,
        formatted: &'s mut Vec<u8>,
    ) -> Entry<'s> {
        let is_from_workbook = batch.part.is_workbook() && column < batch.width();
        match self.layout.value(batch.part_index, column, cell).filter(|_| !is_from_workbook) {
            Some(Value::Number(number)) => return Entry::Number(number.value.score.to_f64()),
            Some(Value::Absent) => return Entry::Text(b""),
            Some(Value::Invalid(_)) => return Entry::Text(cell.text(formatted)),
            None => {}
        }
        match cell {
            Cell::Bool(flag) => Entry::Bool(flag),
            Cell::Date(serial, text) => Entry::Date(serial, text),
            Cell::Double(number) if is_from_workbook => Entry::Number(number),
            _ if self.layout.roles.id.contains(&column) => Entry::Text(cell.text(formatted)),
            Cell::Integer(number) if u128::from(number.unsigned_abs()) < EXACT_BELOW => Entry::Number(number as f64),
            Cell::Decimal(mantissa, places) if mantissa.unsigned_abs() < EXACT_BELOW => {
                Entry::Number(mantissa as f64 / 10_f64.powi(places.into()))
            }
            Cell::Double(number) if number.is_finite() => Entry::Number(number),
            Cell::Single(number) if number.is_finite() => {
                Entry::Number(number.to_string().parse().unwrap_or(number.into()))
            }
            _ => Entry::Text(cell.text(formatted)),
        }
    }
}

impl Sink for XlsxTable<'_> {
    type Prepared = ();

    fn commit(&self, rows: &PlacedRows<'_>, (): &mut ()) -> Result<()> {
        let batch = rows.batch;
        let classes = self.layout.classes;
        let labels: Vec<_> = self
            .fields
            .iter()
            .map(|field| if let Field::Added(added) = field { added.labels(classes) } else { Vec::new() })
            .collect();
        let (mut scratch, mut formatted) = (Vec::new(), Vec::new());
        let Written { book, next_row, widths } = &mut *lock(&self.written);
        book.edit(|sheet| {
            for row in rows.kept() {
                for (index, &field) in self.fields.iter().enumerate() {
                    let entry = match field {
                        Field::Input(column) => {
                            self.input_entry(batch, column, batch.cell(row, column, &mut scratch), &mut formatted)
                        }
                        Field::Added(added) => {
                            match added.value(&rows.parsed.keys, rows.assigned, row, classes.len()) {
                                AddedValue::None => continue,
                                AddedValue::Score(score) => Entry::Number(score.to_f64()),
                                AddedValue::Integer(integer) => Entry::Number(integer as f64),
                                AddedValue::Label(label) => Entry::Text(labels[index][label].as_bytes()),
                            }
                        }
                    };
                    match write(sheet, *next_row, index as u16, entry) {
                        Err(XlsxError::MaxStringLengthExceeded) => {
                            let cause = format!(
                                "a workbook's cell holds {} characters, and this has more",
                                thousands(MAX_TEXT_LENGTH as u64)
                            );
                            let location = field
                                .input()
                                .map_or_else(|| batch.location(row), |column| batch.cell_location(row, column));
                            let location = location.in_column(&self.layout.name(field));
                            return Ok(Err(Error::new(Code::PastLimit, cause)
                                .at(location)
                                .with_remedy("write CSV or Parquet instead")));
                        }
                        written => widths[index] = widths[index].max(written? + 1),
                    }
                }
                *next_row += 1;
            }
            Ok(Ok(()))
        })?
    }

    fn finish(&self) -> Result<()> {
        let Written { book, next_row, widths } = &mut *lock(&self.written);
        book.edit(|sheet| {
            sheet.autofilter(0, 0, *next_row - 1, (self.fields.len() - 1) as u16)?;
            for (column, width) in (0..).zip(widths.iter_mut()) {
                *width = (*width).clamp(WIDTHS.0, WIDTHS.1);
                sheet.set_column_width(column, *width as f64)?;
            }
            self.set_up_printing(sheet, widths)
        })?;
        book.save()
    }
}

/// A workbook of one table, whose rows wait in a temporary file.
pub(super) struct OneSheet<'a> {
    target: &'a Target,
    workbook: Workbook,
}

impl<'a> OneSheet<'a> {
    /// Writes the header, which so many `rows` will follow.
    pub(super) fn new(target: &'a Target, rows: u64, names: &[impl AsRef<str>], format: &Format) -> Result<Self> {
        if rows >= MAX_ROWS || names.len() > MAX_COLUMNS {
            let cause = format!(
                "a sheet holds {} rows, header included, of {} columns; this table has {} of {}",
                thousands(MAX_ROWS),
                thousands(MAX_COLUMNS as u64),
                thousands(rows + 1),
                thousands(names.len() as u64)
            );
            return Err(Error::new(Code::PastLimit, cause)
                .in_file(&target.shown)
                .with_remedy("write CSV or Parquet instead"));
        }
        guarded(target, || {
            let mut workbook = new_workbook()?;
            let sheet = workbook.add_worksheet_with_constant_memory()?.set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?;
            for (column, name) in (0..).zip(names) {
                sheet.write_string_with_format(0, column, name.as_ref(), format)?;
            }
            Ok(Self { target, workbook })
        })
    }

    pub(super) fn edit<T>(&mut self, work: impl FnOnce(&mut Worksheet) -> Result<T, XlsxError>) -> Result<T> {
        guarded(self.target, || work(self.workbook.worksheet_from_index(0)?))
    }

    pub(super) fn save(&mut self) -> Result<()> {
        save(self.target, &mut self.workbook)
    }
}

pub(super) fn save(target: &Target, workbook: &mut Workbook) -> Result<()> {
    let mut output = KeepsError { output: BufWriter::new(target.open()?), outcome: Ok(()) };
    guarded(target, || workbook.save_to_writer(&mut output))?;
    output.outcome.and_then(|()| output.output.flush()).map_err(|error| target.failed(error))
}

/// Keeps the first error to itself, since the zip writer would print it as debug text.
struct KeepsError {
    output: BufWriter<Output>,
    outcome: io::Result<()>,
}

impl Write for KeepsError {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.outcome.is_ok() {
            self.outcome = self.output.write_all(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The writer panics if it can't write its temporary file, and only the panic's text has the system's error code.
fn guarded<T>(target: &Target, work: impl FnOnce() -> Result<T, XlsxError>) -> Result<T> {
    let error_code = |panic: &str| panic.split_once("Os { code: ")?.1.split_once(',')?.0.parse().ok();
    match guard::catch(work) {
        Ok(Err(XlsxError::TempFileError(_, error))) => Err(Error::in_temporary_file(error)),
        Ok(outcome) => outcome.map_err(|error| target.failed(error)),
        Err(panic) => Err(match error_code(&panic) {
            Some(code) => Error::in_temporary_file(io::Error::from_raw_os_error(code)),
            None => target.failed(panic),
        }),
    }
}

/// It has a fixed date, so that the same input gives the same bytes.
pub(super) fn new_workbook() -> Result<Workbook, XlsxError> {
    let mut workbook = Workbook::new();
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    Ok(workbook)
}

pub(super) fn print_on_a4(sheet: &mut Worksheet) -> &mut Worksheet {
    const A4: u8 = 9;
    sheet.set_paper_size(A4).set_margins(0.5, 0.5, 0.5, 0.6, 0.3, 0.3)
}

/// Returns about how many characters wide the cell is.
fn write(sheet: &mut Worksheet, row: u32, column: u16, entry: Entry<'_>) -> Result<usize, XlsxError> {
    match entry {
        Entry::Text(b"") => Ok(0),
        Entry::Text(text) => {
            let text = String::from_utf8_lossy(text);
            sheet.write_string(row, column, &*text).map(|_| width(&text))
        }
        Entry::Number(number) => sheet.write_number(row, column, number).map(|_| number.abs().log10() as usize + 4),
        Entry::Bool(flag) => sheet.write_boolean(row, column, flag).map(|_| 5),
        Entry::Date(serial, text) => {
            let format = match (text.get(4) == Some(&b'-'), text.contains(&b':')) {
                (true, true) => "yyyy-mm-dd hh:mm:ss",
                (true, false) => "yyyy-mm-dd",
                (false, _) => "[hh]:mm:ss",
            };
            sheet
                .write_number_with_format(row, column, serial, &Format::new().set_num_format(format))
                .map(|_| text.len() + 1)
        }
    }
}

/// Other scripts come in a substitute font, which runs wider.
fn width(text: &str) -> usize {
    let width = unicode_width::UnicodeWidthStr::width(text);
    if text.is_ascii() { width } else { width + width.div_ceil(5) }
}
