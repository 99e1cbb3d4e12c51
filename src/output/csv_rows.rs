//! Placed rows as CSV: their own bytes where the dialect allows, and otherwise cell by cell.

use super::formulas::is_formula;
use super::short_rows::{PaddedEnding, ShortRows};
use super::{Added, Dialect, Field, Layout, Outcome, Placed, Value};
use crate::error::Result;
use crate::input::csv::{Block, CsvFile};
use crate::input::{Batch, Origin, Part};
use crate::rows::{Cell, Cells, DecimalMark, number};

pub(super) struct CsvRows<'a> {
    layout: &'a Layout<'a>,
    pub dialect: Dialect,
    escapes: bool,
    fields: Vec<Field>,
    /// The labels of each field, quoted and encoded. Input fields have none.
    labels: Vec<Vec<Vec<u8>>>,
    /// How many fields at the start are input columns.
    leading: usize,
    /// If only a class and perhaps a reason follow those: the rest of the row for each outcome, by its index.
    endings: Option<Vec<Vec<u8>>>,
}

/// Writes the rows of one batch.
pub(super) struct BatchRows<'a> {
    rows: &'a CsvRows<'a>,
    batch: &'a Batch<'a>,
    placed: &'a Placed,
    /// The input, if the leading fields of a row can be copied from it.
    verbatim: Option<(&'a CsvFile, &'a Block)>,
    /// The columns whose numbers may have another decimal mark than the output's: each with its text's mark, and the output's.
    remarked: Vec<(usize, DecimalMark, DecimalMark)>,
    spare: Vec<u8>,
    spelled: Vec<u8>,
}

impl<'a> CsvRows<'a> {
    pub(super) fn new(layout: &'a Layout<'a>, dialect: Dialect, fields: Vec<Field>, escapes: bool) -> Result<Self> {
        let encode = |label: &str| {
            let mut bytes = Vec::new();
            dialect.push_field(label.as_bytes(), escapes, &mut bytes).map(|()| bytes)
        };
        let labels = fields.iter().map(|field| match field {
            Field::Added(added) => added.labels(layout.classes).into_iter().map(encode).collect(),
            Field::Input(_) => Ok(Vec::new()),
        });
        let labels = labels.collect::<Result<_>>()?;
        let leading = fields.iter().take_while(|field| matches!(field, Field::Input(_))).count();
        let mut rows = Self { layout, dialect, escapes, fields, labels, leading, endings: None };
        rows.endings = Outcome::all(layout.classes.len()).map(|outcome| rows.ending(outcome)).collect();
        Ok(rows)
    }

    fn ending(&self, outcome: Outcome) -> Option<Vec<u8>> {
        let mut ending = Vec::new();
        for (field, labels) in self.fields.iter().zip(&self.labels).skip(self.leading) {
            let Field::Added(added @ (Added::Class | Added::Reason)) = field else { return None };
            ending.push(self.dialect.delimiter);
            ending.extend(added.label(outcome, self.layout.classes.len()).into_iter().flat_map(|label| &labels[label]));
        }
        Some(ending)
    }

    /// The start of the file: its BOM and its header, where the input has them.
    pub(super) fn header(&self) -> Result<Vec<u8>> {
        let first = &self.layout.cohort.parts[0];
        let own_header = first
            .csv()
            .filter(|file| self.shares_dialect(file) && file.encoding.stored == self.dialect.working_encoding());
        let mut out = Vec::new();
        self.dialect.push_bom(&mut out);
        for (index, &field) in self.fields.iter().enumerate().filter(|_| self.layout.has_header()) {
            out.extend((index > 0).then_some(self.dialect.delimiter));
            let name = self.layout.name(field);
            let raw = match field {
                Field::Input(column)
                    if column < first.header.named && !(self.escapes && is_formula(name.as_bytes())) =>
                {
                    own_header.and_then(|file| file.raw_header.as_ref()?.get(column))
                }
                _ => None,
            };
            match raw {
                Some(raw) => out.extend_from_slice(raw),
                None => self.dialect.push_field(name.as_bytes(), self.escapes, &mut out)?,
            }
        }
        if self.layout.has_header() {
            out.extend_from_slice(self.dialect.line_end);
        }
        self.dialect.finish(&mut out, 0)?;
        Ok(out)
    }

    fn shares_dialect(&self, file: &CsvFile) -> bool {
        file.syntax.delimiter == self.dialect.delimiter
    }

    fn has_leading_fields_in_order(&self, part: &Part) -> bool {
        let is_in_place = |(index, field): (usize, &Field)| matches!(field, Field::Input(column) if part.origins[*column] == Origin::Field(index));
        self.leading > 0 && self.fields[..self.leading].iter().enumerate().all(is_in_place)
    }

    pub(super) fn of(&'a self, batch: &'a Batch<'a>, placed: &'a Placed) -> BatchRows<'a> {
        let first = &self.layout.cohort.parts[0];
        let output_mark = |index: usize| if first.csv().is_some() { first.marks[index] } else { DecimalMark::Point };
        let numeric = self.layout.criteria.numeric_columns().into_iter().enumerate();
        let marks = numeric.map(|(index, column)| (column, batch.part.marks[index], output_mark(index)));
        // A stored number is spelled with a point, whatever the mark of the text beside it.
        let needs_respelling = |&(_, own, wanted): &(_, _, _)| {
            batch.chunk.part > 0 && (own != wanted || (batch.csv().is_none() && wanted != DecimalMark::Point))
        };
        let remarked: Vec<_> = marks.filter(needs_respelling).collect();
        let verbatim = batch.csv().filter(|(file, _)| {
            self.shares_dialect(file) && remarked.is_empty() && self.has_leading_fields_in_order(batch.part)
        });
        BatchRows { rows: self, batch, placed, verbatim, remarked, spare: Vec::new(), spelled: Vec::new() }
    }
}

impl BatchRows<'_> {
    /// Appends every row that isn't rejected, in the working encoding.
    pub(super) fn push_all(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let (rows, placed) = (self.rows, self.placed);
        let is_usual =
            placed.verdicts.faults.is_empty() && (!rows.escapes || placed.formula_rows.is_empty()) && rows.leading > 0;
        let endings = rows
            .endings
            .as_ref()
            .filter(|_| is_usual)
            .and_then(|endings| endings.iter().map(|ending| PaddedEnding::new(ending)).collect::<Option<Vec<_>>>());
        // The two shortcuts write what `push` would.
        match endings {
            Some(endings) if self.copy_all(&endings, out).is_some() => Ok(()),
            Some(endings)
                if self.verbatim.is_none()
                    && self.remarked.is_empty()
                    && rows.dialect.working_encoding() == encoding_rs::UTF_8 =>
            {
                let short_rows = ShortRows::new(self.batch, &rows.fields[..rows.leading], &rows.dialect);
                let row_endings =
                    placed.outcomes.iter().map(|outcome| &endings[outcome.index(rows.layout.classes.len())]);
                short_rows.push_all(row_endings, out, |row, out| self.push(row, out))
            }
            _ => placed.kept_rows().try_for_each(|row| self.push(row, out)),
        }
    }

    /// Appends each row as its own bytes and its ending, if all have just the leading fields.
    fn copy_all(&self, endings: &[PaddedEnding], out: &mut Vec<u8>) -> Option<()> {
        let (rows, (file, block)) = (self.rows, self.verbatim?);
        let whole_rows =
            block.whole_rows(rows.leading).filter(|_| file.encoding.stored == rows.dialect.working_encoding())?;
        let (classes, is_first_part) = (rows.layout.classes.len(), self.batch.chunk.part == 0);
        for ((bytes, own_line_end), outcome) in whole_rows.zip(&self.placed.outcomes) {
            out.extend_from_slice(bytes);
            endings[outcome.index(classes)].push(out);
            push_line_end(if is_first_part { own_line_end } else { rows.dialect.line_end }, out);
        }
        Some(())
    }

    /// Appends a row in the working encoding.
    #[inline(always)]
    pub(super) fn push(&mut self, row: usize, out: &mut Vec<u8>) -> Result<()> {
        let rows = self.rows;
        let must_escape = rows.escapes && self.placed.formula_rows.binary_search(&row).is_ok();
        let (mut written, mut line_end) = (0, rows.dialect.line_end);
        if let Some((file, block)) = self.verbatim.filter(|_| !must_escape) {
            let (bytes, missing, own_line_end) = block.raw_row(row, rows.leading);
            if file.encoding.stored == rows.dialect.working_encoding() || bytes.is_ascii() {
                out.extend_from_slice(bytes);
            } else {
                self.push_recoded(file, row, bytes, out)?;
            }
            if missing > 0 {
                out.resize(out.len() + missing, rows.dialect.delimiter);
            }
            written = rows.leading;
            if self.batch.chunk.part == 0 {
                line_end = own_line_end;
            }
        }
        let (start, ending) = (out.len(), rows.endings.as_ref().filter(|_| rows.leading > 0));
        let end = if ending.is_some() { rows.leading } else { rows.fields.len() };
        if written < end {
            self.push_fields(row, written, end, out)?;
        }
        if let Some(endings) = ending {
            out.extend_from_slice(&endings[self.placed.outcomes[row].index(rows.layout.classes.len())]);
        }
        if written == 0 && out.len() == start {
            // A row of one empty field would be a blank line, and its student would vanish.
            out.extend_from_slice(b"\"\"");
        }
        push_line_end(line_end, out);
        Ok(())
    }

    fn push_recoded(&self, file: &CsvFile, row: usize, bytes: &[u8], out: &mut Vec<u8>) -> Result<()> {
        let text = file
            .encoding
            .stored
            .decode_without_bom_handling_and_without_replacement(bytes)
            .ok_or_else(|| file.encoding.malformed());
        text.and_then(|text| self.rows.dialect.push_text(text.as_bytes(), out))
            .map_err(|error| error.at(self.batch.place(row)))
    }

    /// Appends the fields from `first` up to `end`.
    fn push_fields(&mut self, row: usize, first: usize, end: usize, out: &mut Vec<u8>) -> Result<()> {
        for index in first..end {
            if index > 0 {
                out.push(self.rows.dialect.delimiter);
            }
            self.push_field(row, index, out).map_err(|error| error.at(self.batch.place(row)))?;
        }
        Ok(())
    }

    #[inline]
    fn push_field(&mut self, row: usize, index: usize, out: &mut Vec<u8>) -> Result<()> {
        let Self { rows, batch, placed, remarked, spare, spelled, .. } = self;
        spelled.clear();
        let text = match rows.fields[index] {
            Field::Input(column) => {
                match (batch.cell(row, column, spare), remarked.iter().find(|(other, ..)| *other == column)) {
                    (cell @ Cell::Text(_), Some((_, own, wanted))) if own != wanted => with_other_mark(cell, spelled),
                    (Cell::Text(text), _) => text,
                    (cell, Some((.., DecimalMark::Comma))) => with_other_mark(cell, spelled),
                    (cell, _) => cell.text(spelled),
                }
            }
            Field::Added(added) => {
                match added.value(placed, row, rows.layout.classes.len()) {
                    Value::None => {}
                    Value::Score(score) => score.write(rows.dialect.decimal.byte(), spelled),
                    Value::Rank(rank) => out.extend_from_slice(itoa::Buffer::new().format(rank).as_bytes()),
                    Value::Label(label) => out.extend_from_slice(&rows.labels[index][label]),
                }
                &spelled[..]
            }
        };
        rows.dialect.push_field(text, rows.escapes, out)
    }
}

#[inline(always)]
fn push_line_end(line_end: &[u8], out: &mut Vec<u8>) {
    match line_end {
        &[byte] => out.push(byte),
        _ => out.extend_from_slice(b"\r\n"),
    }
}

fn with_other_mark<'s>(cell: Cell<'_>, spelled: &'s mut Vec<u8>) -> &'s [u8] {
    cell.write(spelled);
    let is_number = number::is_number(cell);
    for byte in spelled.iter_mut().filter(|byte| is_number && matches!(byte, b'.' | b',')) {
        *byte = if *byte == b'.' { b',' } else { b'.' };
    }
    spelled
}
