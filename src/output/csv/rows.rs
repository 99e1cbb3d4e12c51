//! Placed rows as CSV, for the table and the rosters alike: their own bytes where the dialect allows, and otherwise cell by cell.

use super::buffer::SLOT;
use super::formulas::is_formula;
use super::{Buffer, Dialect};
use crate::error::{Location, Result};
#[cfg(feature = "parquet")]
use crate::input::ColumnView;
use crate::input::Part;
use crate::input::csv::CsvReader;
use crate::options::DecimalMark;
use crate::output::{Added, AddedValue, Field, Layout, PlacedRows};
use crate::rows::{Cell, Cells, number};

/// Rows of up to this many bytes are copied without a call.
const SHORT_ROW: usize = 96;

/// How the rows of one output are written.
pub(crate) struct RowFormat<'a> {
    layout: &'a Layout<'a>,
    dialect: Dialect,
    escapes: bool,
    fields: Vec<Field>,
    /// For each added field, the texts that it can hold, and then an empty one.
    labels: Vec<Vec<Label>>,
    /// How many fields at the start are the cohort's own columns.
    leading: usize,
}

/// A field that is quoted and encoded already, and padded to at least a [`SLOT`].
struct Label {
    padded: Vec<u8>,
    len: usize,
}

/// How to write one field of each row of a batch.
#[derive(Clone, Copy)]
enum Step<'a> {
    Class(&'a [Label]),
    Added(Added, &'a [Label]),
    #[cfg(feature = "parquet")]
    Integers(&'a [i64]),
    #[cfg(feature = "parquet")]
    Texts(&'a polars_arrow::array::Utf8ViewArray),
    Cell(usize),
    /// A cell whose numbers, if they are text, have the first decimal mark, and must get the second.
    Converted(usize, DecimalMark, DecimalMark),
}

impl<'a> RowFormat<'a> {
    pub(crate) fn new(layout: &'a Layout<'a>, dialect: Dialect, fields: Vec<Field>, escapes: bool) -> Result<Self> {
        let classes = layout.classes;
        let label = |text: &str| {
            let mut field = Buffer::default();
            dialect.push_field(text.as_bytes(), escapes, &mut field)?;
            Ok(Label { padded: [&field[..], &[0; SLOT]].concat(), len: field.len() })
        };
        let labels = fields.iter().map(|field| match *field {
            Field::Added(added) => added.labels(classes).into_iter().chain([""]).map(label).collect(),
            _ => Ok(Vec::new()),
        });
        let labels = labels.collect::<Result<_>>()?;
        let is_own = |field: &&Field| field.input().is_some_and(|column| column < layout.cohort.own_width());
        let leading = fields.iter().take_while(is_own).count();
        Ok(Self { layout, dialect, escapes, fields, labels, leading })
    }

    /// The start of the file: its BOM and its header, where the input has them.
    pub(crate) fn header(&self) -> Result<Vec<u8>> {
        let (first, dialect) = (&self.layout.cohort.parts[0], &self.dialect);
        let raw_names = first
            .csv()
            .filter(|file| file.syntax.delimiter == dialect.delimiter && dialect.encoder.takes_bytes_of(&file.encoding))
            .and_then(|file| file.raw_header.as_ref()?.get(..first.header().named));
        let mut out = Buffer::default();
        out.push(dialect.encoder.bom());
        if self.layout.has_header() {
            for &field in &self.fields {
                let name = self.layout.name(field);
                let raw = field.input().and_then(|column| raw_names?.get(column));
                match raw.filter(|_| !(self.escapes && is_formula(name.as_bytes()))) {
                    Some(raw) => out.push(raw),
                    None => dialect.push_field(name.as_bytes(), self.escapes, &mut out)?,
                }
                out.push_byte(dialect.delimiter);
            }
            out.truncate(out.len() - 1);
            out.push(dialect.line_end);
        }
        dialect.finish(&mut out, 0)?;
        Ok(out.to_vec())
    }

    /// The writer for one batch.
    pub(crate) fn writer(&'a self, rows: &PlacedRows<'a>) -> RowWriter<'a> {
        let batch = rows.batch;
        let careful: Vec<_> = (0..self.fields.len()).map(|index| self.step(index, rows)).collect();
        let raw = batch.csv().filter(|csv| {
            csv.file.syntax.delimiter == self.dialect.delimiter
                && self.has_leading_fields_in_order(batch.part)
                && !careful[..self.leading].iter().any(|step| matches!(step, Step::Converted(..)))
        });
        let quicken = |&step: &Step<'a>| match step {
            Step::Cell(column) if batch.csv().is_none() && self.dialect.encoder.takes_utf_8() => {
                match batch.view(column) {
                    #[cfg(feature = "parquet")]
                    Some(ColumnView::Integers(values)) if self.dialect.delimiter != b'-' => Step::Integers(values),
                    #[cfg(feature = "parquet")]
                    Some(ColumnView::Texts(texts)) => Step::Texts(texts),
                    _ => step,
                }
            }
            _ => step,
        };
        let usual = careful[raw.map_or(0, |_| self.leading)..].iter().map(quicken).collect();
        RowWriter { format: self, rows: *rows, raw, usual, careful }
    }

    fn step(&self, index: usize, rows: &PlacedRows<'_>) -> Step<'_> {
        let column = match self.fields[index] {
            Field::Added(Added::Class) => return Step::Class(&self.labels[index]),
            Field::Added(added) => return Step::Added(added, &self.labels[index]),
            Field::Input(column) => column,
        };
        let Layout { cohort, marks, .. } = self.layout;
        let own = marks.of(rows.batch.part_index, column);
        if let Some(joined) = cohort.joined_column(column) {
            // Text is known to be a number only where the rule reads one.
            let wanted = self.dialect.decimal;
            return Step::Converted(column, if joined.marks.is_empty() { wanted } else { own }, wanted);
        }
        let wanted = cohort.parts[0].csv().map_or(DecimalMark::Point, |_| marks.of(0, column));
        // A stored number is formatted with a point, whatever the mark of the text beside it.
        let differs = own != wanted || (rows.batch.csv().is_none() && wanted != DecimalMark::Point);
        if rows.batch.part_index > 0 && differs { Step::Converted(column, own, wanted) } else { Step::Cell(column) }
    }

    fn has_leading_fields_in_order(&self, part: &Part) -> bool {
        let mut leading = self.fields[..self.leading].iter().enumerate();
        self.leading > 0
            && leading.all(|(index, field)| field.input().and_then(|column| part.field(column)) == Some(index))
    }
}

/// Writes the rows of one batch.
pub(crate) struct RowWriter<'a> {
    format: &'a RowFormat<'a>,
    rows: PlacedRows<'a>,
    /// The input, if the leading fields of a row can be copied from it.
    raw: Option<&'a CsvReader<'a>>,
    /// The steps that follow any copied fields.
    usual: Vec<Step<'a>>,
    /// The steps for a row that has a formula to escape.
    careful: Vec<Step<'a>>,
}

impl RowWriter<'_> {
    /// Appends some rows, in the output's encoding.
    #[inline(never)]
    pub(crate) fn write(&self, rows: impl Iterator<Item = usize>, out: &mut Buffer) -> Result<()> {
        let (dialect, start) = (&self.format.dialect, out.len());
        let to_escape = if self.format.escapes { self.rows.formula_rows } else { &[] };
        let is_same_encoding = self.raw.is_some_and(|csv| dialect.encoder.takes_bytes_of(&csv.file.encoding));
        let mut scratch = Scratch::default();
        for row in rows {
            let must_escape = !to_escape.is_empty() && to_escape.binary_search(&row).is_ok();
            let row_start = out.len();
            let mut line_end = dialect.line_end;
            // Every field is followed by a delimiter, and the last of those is taken back.
            if let Some(csv) = self.raw.filter(|_| !must_escape) {
                let (bytes, raw) = (csv.block.bytes(), csv.block.raw_row(row, self.format.leading));
                if is_same_encoding {
                    out.push_start_of::<SHORT_ROW>(&bytes[raw.fields.start..], raw.fields.len());
                } else {
                    out.lend(|out| self.push_recoded(csv, &bytes[raw.fields], out))
                        .map_err(|error| error.at(self.rows.batch.location(row)))?;
                }
                (0..raw.missing + 1).for_each(|_| out.push_byte(dialect.delimiter));
                if self.rows.batch.part_index == 0 {
                    line_end = &bytes[raw.line_end];
                }
            }
            for &step in if must_escape { &self.careful } else { &self.usual } {
                self.push_field(step, row, &mut scratch, out).map_err(|error| error.at(self.location(step, row)))?;
                out.push_byte(dialect.delimiter);
            }
            out.truncate(out.len() - 1);
            if out.len() == row_start {
                // A row of one empty field would be a blank line, and its student would vanish.
                out.push_start_of::<2>(b"\"\"", 2);
            }
            out.push_start_of::<2>(&[line_end[0], b'\n'], line_end.len());
        }
        out.lend(|out| dialect.finish(out, start))
    }

    #[cold]
    fn location(&self, step: Step<'_>, row: usize) -> Location {
        match step {
            Step::Converted(column, ..) => self.rows.batch.cell_location(row, column),
            _ => self.rows.batch.location(row),
        }
    }

    #[inline(never)]
    fn push_recoded(&self, csv: &CsvReader<'_>, bytes: &[u8], out: &mut Buffer) -> Result<()> {
        let text = csv.file.encoding.decode(bytes).ok_or_else(|| csv.file.encoding.malformed())?;
        out.push(&self.format.dialect.encoder.encode(text.as_bytes())?);
        Ok(())
    }

    #[inline(always)]
    fn push_field(&self, step: Step<'_>, row: usize, scratch: &mut Scratch, out: &mut Buffer) -> Result<()> {
        let (PlacedRows { parsed, assigned, .. }, classes) = (self.rows, self.format.layout.classes.len());
        match step {
            Step::Class(labels) => {
                let label = &labels[assigned.outcomes[row].index(classes)];
                out.push_start_of::<SLOT>(&label.padded, label.len);
            }
            Step::Added(added, labels) => match added.value(&parsed.keys, assigned, row, classes) {
                AddedValue::Integer(integer) => out.push_integer(integer as i64),
                AddedValue::Label(index) => out.push_start_of::<SLOT>(&labels[index].padded, labels[index].len),
                AddedValue::Score(score) => match score.to_whole() {
                    Some(whole @ 0..) => out.push_integer(whole),
                    _ => {
                        scratch.formatted.clear();
                        score.write(self.format.dialect.decimal.byte(), &mut scratch.formatted);
                        out.lend(|out| self.push_text(&scratch.formatted, out))?;
                    }
                },
                AddedValue::None => {}
            },
            #[cfg(feature = "parquet")]
            Step::Integers(values) => out.push_integer(values[row]),
            #[cfg(feature = "parquet")]
            Step::Texts(texts) => {
                let text = texts.value(row).as_bytes();
                if !out.push_unquoted(text, self.format.dialect.delimiter) {
                    out.lend(|out| self.push_text(text, out))?;
                }
            }
            Step::Cell(column) => out.lend(|out| self.push_cell(row, column, None, scratch, out))?,
            Step::Converted(column, own, wanted) => {
                out.lend(|out| self.push_cell(row, column, Some((own, wanted)), scratch, out))?
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn push_cell(
        &self,
        row: usize,
        column: usize,
        marks: Option<(DecimalMark, DecimalMark)>,
        Scratch { decoded, formatted }: &mut Scratch,
        out: &mut Buffer,
    ) -> Result<()> {
        let cell = self.rows.batch.cell(row, column, decoded);
        let swaps_marks = marks
            .is_some_and(|(own, wanted)| wanted != if let Cell::Text(_) = cell { own } else { DecimalMark::Point });
        self.push_text(if swaps_marks { number::with_other_mark(cell, formatted) } else { cell.text(formatted) }, out)
    }

    #[inline(never)]
    fn push_text(&self, text: &[u8], out: &mut Buffer) -> Result<()> {
        let RowFormat { dialect, escapes, .. } = self.format;
        let is_plain = (dialect.encoder.takes_utf_8() || text.is_ascii()) && !(*escapes && is_formula(text));
        if is_plain && out.push_unquoted(text, dialect.delimiter) {
            Ok(())
        } else {
            dialect.push_field(text, *escapes, out)
        }
    }
}

#[derive(Default)]
struct Scratch {
    decoded: Vec<u8>,
    formatted: Vec<u8>,
}
