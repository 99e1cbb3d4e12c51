//! Writing the rows of one batch as CSV.
//!
//! A few rows at a time, each column is formatted into slots by a loop of its own. A row is then its raw bytes and
//! its slots, end to end. One with a field that fits no slot is written with care instead.

use super::joiner::Joiner;
use super::row_format::{RowFormat, Step};
use super::slot::Slot;
use super::{Buffer, Dialect, Lines, TableLines};
use crate::error::{Location, Result};
use crate::input::ColumnView;
use crate::input::csv::{CsvReader, LineEnd};
use crate::native::vectorized;
use crate::options::DecimalMark;
use crate::output::{Added, AddedValue, PlacedRows};
use crate::rows::{Cell, Cells, number};

/// This many slots fit a core's first cache.
const SLOTS_AT_ONCE: usize = 512;
/// Few rows are longer.
const USUAL_ROW_BYTES: usize = 96;

pub(crate) struct RowWriter<'a> {
    format: &'a RowFormat<'a>,
    rows: PlacedRows<'a>,
    /// The input, if the leading fields of a row can be copied from it.
    raw: Option<&'a CsvReader<'a>>,
    /// Every row of the batch, if it is formatted already just as it would be here.
    same_lines: Option<&'a Lines>,
    /// How to write each field.
    steps: Vec<Step<'a>>,
    /// The fields that aren't copied, row after row, for the few rows now being written.
    slots: Vec<Slot>,
    decoded: Vec<u8>,
    formatted: Vec<u8>,
}

impl<'a> RowWriter<'a> {
    pub(super) fn new(
        format: &'a RowFormat<'a>,
        rows: PlacedRows<'a>,
        raw: Option<&'a CsvReader<'a>>,
        steps: Vec<Step<'a>>,
    ) -> Self {
        let is_same = |table: &TableLines<'_>| rows.formula_rows.is_empty() && table.format.is_like(format);
        let same_lines = rows.table.filter(is_same).map(|table| table.lines);
        Self { format, rows, raw, same_lines, steps, slots: Vec::new(), decoded: Vec::new(), formatted: Vec::new() }
    }

    /// How many fields are copied from the input.
    fn copied(&self) -> usize {
        self.raw.map_or(0, |_| self.format.leading)
    }

    /// Appends some `rows`, none of them twice, in the output's encoding, and to `ends` where each ends.
    pub(crate) fn write(&mut self, rows: &[usize], out: &mut Buffer, ends: &mut Vec<usize>) -> Result<()> {
        // Growing by small steps would leave the smaller copies as holes in the heap.
        out.reserve(rows.len() * USUAL_ROW_BYTES);
        if let Some(lines) = self.same_lines {
            lines.copy(rows, out, ends);
            return Ok(());
        }
        let (width, encoder) = (self.steps.len() - self.copied(), self.format.dialect.encoder);
        let to_escape = if self.format.escapes { self.rows.formula_rows } else { &[] };
        let must_escape = |row: &usize| to_escape.binary_search(row).is_ok();
        let can_be_quick =
            !encoder.needs_finishing() && self.raw.is_none_or(|csv| encoder.takes_bytes_of(&csv.file.encoding));
        for rows in rows.chunks((SLOTS_AT_ONCE / width.max(4)).max(16)) {
            self.slots.resize(self.slots.len().max(rows.len() * width), Slot::EMPTY);
            for position in 0..width {
                vectorized(
                    #[inline(always)]
                    || self.fill_column(rows, position, width),
                );
            }
            let mut done = 0;
            while done < rows.len() {
                if can_be_quick {
                    let plain = if to_escape.is_empty() { None } else { rows[done..].iter().position(must_escape) };
                    let plain = &rows[done..plain.map_or(rows.len(), |count| done + count)];
                    done += self.push_quickly(plain, &self.slots[done * width..], out, ends);
                }
                if let Some(row) = rows.get(done) {
                    self.push_with_care(*row, done * width, must_escape(row), out)?;
                    ends.push(out.len());
                    done += 1;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn fill_column(&mut self, rows: &[usize], position: usize, width: usize) {
        let (PlacedRows { batch, parsed, assigned, .. }, dialect) = (self.rows, &self.format.dialect);
        let (step, classes) = (self.steps[self.copied() + position], self.format.layout.classes.len());
        let slots = self.slots.chunks_exact_mut(width).map(move |of_row| &mut of_row[position]).zip(rows);
        let (outcomes, delimiter) = (&assigned.outcomes[..], dialect.delimiter);
        match step {
            Step::Added(Added::Class, labels) => {
                for (slot, &row) in slots {
                    *slot = labels[outcomes[row].index(classes)].slot;
                }
            }
            Step::Added(Added::Section, _) => {
                for (slot, &row) in slots {
                    slot.set_integer(assigned.sections[row].into());
                    slot.clear_if(assigned.sections[row] == 0);
                }
            }
            Step::Added(added, labels) => {
                for (slot, &row) in slots {
                    match added.value(&parsed.keys, assigned, row, classes) {
                        AddedValue::None => *slot = Slot::EMPTY,
                        AddedValue::Integer(integer) => slot.set_integer(integer as i64),
                        AddedValue::Label(index) => *slot = labels[index].slot,
                        AddedValue::Score(score) => match score.to_whole() {
                            Some(whole) => slot.set_integer(whole),
                            None => {
                                self.formatted.clear();
                                score.write(dialect.decimal.byte(), &mut self.formatted);
                                slot.set_text(&self.formatted, self.formatted.len(), delimiter);
                            }
                        },
                    }
                }
            }
            Step::Cell(column) | Step::Converted(column, DecimalMark::Point, DecimalMark::Point)
                if dialect.encoder.takes_utf_8() =>
            {
                let is_csv = batch.csv().is_some() && batch.part.field(column).is_some();
                match (!is_csv).then(|| batch.view(column)).flatten() {
                    #[cfg(feature = "parquet")]
                    Some(ColumnView::Integers(values)) => {
                        for (slot, &row) in slots {
                            slot.set_integer(values[row]);
                        }
                    }
                    #[cfg(feature = "parquet")]
                    Some(ColumnView::Texts(texts)) => {
                        let padded = texts.padded();
                        for (slot, &row) in slots {
                            let (from_start, len) = padded(row);
                            slot.set_text(from_start, len, delimiter);
                        }
                    }
                    Some(ColumnView::Stored(stored)) => {
                        for (slot, &row) in slots {
                            let (from_start, len) = stored.padded(row).unwrap_or_else(|| {
                                let text = stored.cell(row).text(&mut self.formatted);
                                (text, text.len())
                            });
                            slot.set_text(from_start, len, delimiter);
                        }
                    }
                    Some(ColumnView::Raw(_)) | None => {
                        for (slot, &row) in slots {
                            let text = batch.cell(row, column, &mut self.decoded).text(&mut self.formatted);
                            slot.set_text(text, text.len(), delimiter);
                        }
                    }
                }
            }
            Step::Cell(_) | Step::Converted(..) => slots.for_each(|(slot, _)| *slot = Slot::UNFIT),
        }
    }

    /// Appends `rows` up to the first that needs care, and returns how many. Their `slots` come first in those given.
    fn push_quickly(&self, rows: &[usize], slots: &[Slot], out: &mut Buffer, ends: &mut Vec<usize>) -> usize {
        let Dialect { delimiter, line_end, .. } = self.format.dialect;
        let joiner = Joiner {
            raw: self.raw.map(|csv| csv.block.raw_rows(self.format.leading)),
            width: self.steps.len() - self.copied(),
            delimiter,
            line_end: LineEnd::new(line_end),
            keeps_line_ends: self.rows.batch.part_index == 0,
        };
        joiner.push(rows, slots, out, ends)
    }

    /// `first_slot` is where the row starts in `slots`.
    fn push_with_care(&mut self, row: usize, first_slot: usize, must_escape: bool, out: &mut Buffer) -> Result<()> {
        let (dialect, start) = (self.format.dialect, out.len());
        let (mut line_end, mut copied) = (LineEnd::new(dialect.line_end), 0);
        if let Some(csv) = self.raw.filter(|_| !must_escape) {
            let raw = csv.block.raw_rows(self.format.leading).get(row);
            self.push_raw(csv, &raw.from_start[..raw.len], out)
                .map_err(|error| error.at(self.rows.batch.location(row)))?;
            (0..raw.missing + 1).for_each(|_| out.push_byte(dialect.delimiter));
            copied = self.format.leading;
            if self.rows.batch.part_index == 0 {
                line_end = raw.line_end;
            }
        }
        for field in copied..self.steps.len() {
            let (step, slot) = (self.steps[field], (!must_escape).then(|| &self.slots[first_slot + field - copied]));
            match slot.and_then(|slot| slot.bytes().get(..slot.len()?)) {
                Some(bytes) => out.push(bytes),
                None => self.push_field(step, row, out).map_err(|error| error.at(self.location(step, row)))?,
            }
            out.push_byte(dialect.delimiter);
        }
        out.set_len(out.len() - 1);
        if out.len() == start {
            // A row of one empty field would be a blank line, and its student would vanish.
            out.push(b"\"\"");
        }
        out.push(&line_end.0[..line_end.len()]);
        dialect.finish(out, start)
    }

    fn location(&self, step: Step<'_>, row: usize) -> Location {
        match step {
            Step::Converted(column, ..) => self.rows.batch.cell_location(row, column),
            _ => self.rows.batch.location(row),
        }
    }

    fn push_raw(&self, csv: &CsvReader<'_>, bytes: &[u8], out: &mut Buffer) -> Result<()> {
        let (encoding, encoder) = (&csv.file.encoding, self.format.dialect.encoder);
        if encoder.takes_bytes_of(encoding) {
            out.push(bytes);
        } else {
            out.push(&encoder.encode(encoding.decode(bytes).ok_or_else(|| encoding.malformed())?.as_bytes())?);
        }
        Ok(())
    }

    fn push_field(&mut self, step: Step<'_>, row: usize, out: &mut Buffer) -> Result<()> {
        let Self { format, rows: PlacedRows { batch, parsed, assigned, .. }, decoded, formatted, .. } = self;
        let text = match step {
            Step::Added(added, labels) => {
                formatted.clear();
                match added.value(&parsed.keys, assigned, row, format.layout.classes.len()) {
                    AddedValue::None => {}
                    AddedValue::Label(index) => out.push(&labels[index].field),
                    AddedValue::Integer(integer) => Cell::Integer(integer as i64).write(formatted),
                    AddedValue::Score(score) => score.write(format.dialect.decimal.byte(), formatted),
                }
                formatted
            }
            Step::Cell(column) => batch.cell(row, column, decoded).text(formatted),
            Step::Converted(column, found, wanted) => match batch.cell(row, column, decoded) {
                cell @ Cell::Text(_) if found == wanted => cell.text(formatted),
                cell if wanted == DecimalMark::Point && !matches!(cell, Cell::Text(_)) => cell.text(formatted),
                cell => number::with_other_mark(cell, formatted),
            },
        };
        format.dialect.push_field(text, format.escapes, out)
    }
}
