//! How placed rows become CSV, for the table and the rosters alike: their own bytes where the dialect allows, and
//! otherwise cell by cell.

use super::formulas::is_formula;
use super::row_writer::RowWriter;
use super::slot::Slot;
use super::{Buffer, Dialect};
use crate::error::Result;
use crate::input::Part;
use crate::options::DecimalMark;
use crate::output::{Added, Field, Layout, PlacedRows};

/// How the rows of one output are written.
pub(crate) struct RowFormat<'a> {
    pub(super) layout: &'a Layout<'a>,
    pub(super) dialect: Dialect,
    pub(super) escapes: bool,
    fields: Vec<Field>,
    /// For each added field, the texts that it can hold, and then an empty one.
    labels: Vec<Vec<Label>>,
    /// How many fields at the start are columns of the cohort's files, and not joined or added.
    pub(super) leading: usize,
}

/// A field that is quoted and encoded already.
#[derive(PartialEq)]
pub(super) struct Label {
    pub field: Vec<u8>,
    pub slot: Slot,
}

/// How to write one field of each row of a batch.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Added(Added, &'a [Label]),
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
            Ok(Label { field: field.to_vec(), slot: Slot::of_field(&field) })
        };
        let labels = fields.iter().map(|field| match *field {
            Field::Added(added) => added.labels(classes).into_iter().chain([""]).map(label).collect(),
            _ => Ok(Vec::new()),
        });
        let labels = labels.collect::<Result<_>>()?;
        let is_unjoined = |field: &&Field| field.input().is_some_and(|column| column < layout.cohort.own_width());
        let leading = fields.iter().take_while(is_unjoined).count();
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
            out.set_len(out.len() - 1);
            out.push(dialect.line_end);
        }
        dialect.finish(&mut out, 0)?;
        Ok(out.to_vec())
    }

    /// Whether both give the same bytes for a row that has no formula to escape.
    pub(super) fn is_like(&self, other: &RowFormat<'_>) -> bool {
        self.dialect == other.dialect && self.fields == other.fields && self.labels == other.labels
    }

    /// The writer for one batch.
    pub(crate) fn writer(&'a self, rows: &PlacedRows<'a>) -> RowWriter<'a> {
        let batch = rows.batch;
        let steps: Vec<_> = (0..self.fields.len()).map(|index| self.step(index, rows)).collect();
        let raw = batch.csv().filter(|csv| {
            csv.file.syntax.delimiter == self.dialect.delimiter
                && self.has_leading_fields_in_order(batch.part)
                && !steps[..self.leading].iter().any(|step| matches!(step, Step::Converted(..)))
        });
        RowWriter::new(self, *rows, raw, steps)
    }

    fn step(&self, index: usize, rows: &PlacedRows<'_>) -> Step<'_> {
        let column = match self.fields[index] {
            Field::Added(added) => return Step::Added(added, &self.labels[index]),
            Field::Input(column) => column,
        };
        let Layout { cohort, formats, .. } = self.layout;
        let found = formats.of(rows.batch.part_index, column);
        if let Some(joined) = cohort.joined_column(column) {
            // Text is known to be a number only where the rule reads one.
            let wanted = self.dialect.decimal;
            return Step::Converted(column, if joined.marks.is_empty() { wanted } else { found }, wanted);
        }
        let wanted = cohort.parts[0].csv().map_or(DecimalMark::Point, |_| formats.of(0, column));
        // A stored number is formatted with a point, whatever the decimal mark of the text beside it.
        let differs = found != wanted || (rows.batch.csv().is_none() && wanted != DecimalMark::Point);
        if rows.batch.part_index > 0 && differs { Step::Converted(column, found, wanted) } else { Step::Cell(column) }
    }

    fn has_leading_fields_in_order(&self, part: &Part) -> bool {
        let mut leading = self.fields[..self.leading].iter().enumerate();
        self.leading > 0
            && leading.all(|(index, field)| field.input().and_then(|column| part.field(column)) == Some(index))
    }
}
