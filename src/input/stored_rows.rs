//! A table in memory, with each cell's type and each row's line.

use std::ops::Range;

use super::{Batch, Cohort, ColumnView, NONE};
use crate::error::Location;
use crate::native::{prefetch_ends, reserve_in_huge_pages};
use crate::rows::{Cell, Cells};

const TEXT: u8 = 0;
const INTEGER: u8 = 1;
const DOUBLE: u8 = 2;
const SINGLE: u8 = 3;
const DECIMAL: u8 = 4;
const BOOL: u8 = 5;
const DATE: u8 = 6;

/// Its owner must keep [`size`](Self::size) well under 4 GiB.
#[derive(Default)]
pub(crate) struct StoredRows {
    width: usize,
    /// The cells, row after row: a type and a value, or nothing for an empty one.
    bytes: Vec<u8>,
    ends: Vec<u32>,
    len: usize,
    /// Each row that is not on the line after the previous row's, with its line.
    line_jumps: Vec<(usize, u64)>,
    /// The first row of each part, up to the last that has any.
    part_starts: Vec<usize>,
}

impl StoredRows {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// In bytes.
    pub(crate) fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.ends[..]) + size_of_val(&self.line_jumps[..])
    }

    /// Takes the rows of one cohort in order, with the same `columns` each time.
    pub(crate) fn push(
        &mut self,
        batch: &Batch<'_>,
        row: usize,
        columns: impl ExactSizeIterator<Item = usize>,
        scratch: &mut Vec<u8>,
    ) {
        self.width = columns.len();
        self.part_starts.resize(batch.part_index + 1, self.len());
        self.push_line(batch.line(row));
        columns.for_each(|column| self.push_cell(batch.cell(row, column, scratch)));
    }

    /// Holds one column of a batch, in place of what it held.
    pub(crate) fn set_to_column(&mut self, batch: &Batch<'_>, column: usize) {
        self.clear_for(batch, 1);
        (0..batch.len()).for_each(|row| self.push_line(batch.line(row)));
        batch.each_cell(column, |_, cell| self.push_cell(cell));
    }

    /// Holds a batch, in place of what it held. It stops after the row that takes it past `max_size`.
    pub(crate) fn set_to_batch(&mut self, batch: &Batch<'_>, max_size: usize) {
        self.clear_for(batch, batch.width());
        let (views, mut scratch) = (Vec::from_iter((0..self.width).map(|column| batch.view(column))), Vec::new());
        while self.len < batch.len() && self.size() <= max_size {
            let row = self.len;
            self.push_line(batch.line(row));
            for (column, view) in views.iter().enumerate() {
                match view {
                    Some(ColumnView::Raw(raw)) => self.push_padded(raw.padded(row)),
                    _ => self.push_cell(batch.cell(row, column, &mut scratch)),
                }
            }
        }
    }

    fn clear_for(&mut self, batch: &Batch<'_>, width: usize) {
        (self.width, self.part_starts) = (width, vec![0; batch.part_index + 1]);
        self.bytes.clear();
        self.ends.clear();
        self.line_jumps.clear();
        self.len = 0;
    }

    /// Makes room for so many `times` the rows of a `sample`.
    pub(crate) fn reserve(&mut self, sample: &Self, times: usize) {
        reserve_in_huge_pages(&mut self.bytes, sample.bytes.len() * times);
        reserve_in_huge_pages(&mut self.ends, sample.ends.len() * times);
    }

    /// Takes the rows of a later batch.
    pub(crate) fn append(&mut self, later: &Self) {
        self.width = later.width;
        self.part_starts.resize(later.part_starts.len(), self.len());
        self.ends.extend(later.ends.iter().map(|end| end + self.bytes.len() as u32));
        self.bytes.extend_from_slice(&later.bytes);
        self.line_jumps.extend(later.line_jumps.iter().map(|&(row, line)| (self.len + row, line)));
        self.len += later.len;
    }

    /// A copy of the cells of these `rows`, without their lines. [`NONE`] gives empty cells. It stops after the row that
    /// takes it past `max_size`.
    ///
    /// The rows may lie anywhere, and reading them a column at a time would miss the cache for every cell.
    pub(super) fn gather(&self, rows: &[u32], max_size: usize) -> Self {
        const ROWS_AHEAD: usize = 16;
        let (width, mut copy) = (self.width, Self { width: self.width, ..Self::default() });
        let first_cell = |index: usize| rows.get(index).filter(|&&row| row != NONE).map(|&row| row as usize * width);
        let bytes_from = |first: usize| self.start(first)..self.ends[first + width - 1] as usize;
        copy.bytes.reserve((rows.len() * (self.bytes.len() / self.len.max(1) + 2)).min(max_size));
        copy.ends.reserve((rows.len() * width).min(max_size / size_of::<u32>()));
        while copy.len < rows.len() && copy.size() <= max_size {
            if let Some(far) = first_cell(copy.len + 2 * ROWS_AHEAD) {
                prefetch_ends(&self.ends[far.saturating_sub(1)..far + width]);
            }
            if let Some(near) = first_cell(copy.len + ROWS_AHEAD) {
                prefetch_ends(&self.bytes[bytes_from(near)]);
            }
            let start = copy.bytes.len() as u32;
            match first_cell(copy.len) {
                Some(first) => {
                    let bytes = bytes_from(first);
                    copy.ends.extend(self.ends[first..][..width].iter().map(|end| end - bytes.start as u32 + start));
                    copy.bytes.extend_from_slice(&self.bytes[bytes]);
                }
                None => copy.ends.resize(copy.ends.len() + width, start),
            }
            copy.len += 1;
        }
        copy
    }

    #[inline(always)]
    fn push_cell(&mut self, cell: Cell<'_>) {
        encode(cell, &mut self.bytes);
        self.ends.push(self.bytes.len() as u32);
    }

    /// Takes the first `len` bytes as a cell of text. Those that follow let a short one be copied in a fixed size.
    #[inline(always)]
    fn push_padded(&mut self, (from_start, len): (&[u8], usize)) {
        const SHORT: usize = 16;
        let (Some(chunk), 1..=SHORT) = (from_start.first_chunk::<SHORT>(), len) else {
            return self.push_cell(Cell::Text(&from_start[..len]));
        };
        let end = self.bytes.len() + 1 + len;
        self.bytes.push(TEXT);
        self.bytes.extend_from_slice(chunk);
        self.bytes.truncate(end);
        self.ends.push(end as u32);
    }

    #[inline(always)]
    fn push_line(&mut self, line: u64) {
        if self.line_jumps.last().is_none_or(|&(row, jump)| jump + (self.len - row) as u64 != line) {
            self.line_jumps.push((self.len, line));
        }
        self.len += 1;
    }

    #[inline(always)]
    pub(crate) fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        match &self.bytes[self.span(row, column)] {
            [TEXT, text @ ..] => Cell::Text(text),
            bytes => decode(bytes).unwrap_or(Cell::Empty),
        }
    }

    #[inline(always)]
    fn span(&self, row: usize, column: usize) -> Range<usize> {
        let index = row * self.width + column;
        self.start(index)..self.ends[index] as usize
    }

    /// Where the cell with this index in `ends` starts.
    #[inline(always)]
    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize)
    }

    pub(crate) fn line(&self, row: usize) -> u64 {
        let (first, line) = self.line_jumps[self.line_jumps.partition_point(|&(first, _)| first <= row) - 1];
        line + (row - first) as u64
    }

    /// Where a row is in the `table` that it was taken from.
    pub(crate) fn location(&self, table: &Cohort, row: usize) -> Location {
        table.parts[self.part(row)].location(self.line(row))
    }

    pub(crate) fn part(&self, row: usize) -> usize {
        self.part_starts.partition_point(|&start| start <= row) - 1
    }
}

/// One column of some stored rows, as a batch has it.
#[derive(Clone, Copy)]
pub(crate) struct StoredColumn<'a> {
    pub table: &'a StoredRows,
    pub column: usize,
    /// The position of the batch's first row: in `rows`, or else in the table.
    pub start: usize,
    /// The table's row for each position. One that is [`NONE`], or past the end, has an empty cell.
    pub rows: Option<&'a [u32]>,
}

impl<'a> StoredColumn<'a> {
    #[inline(always)]
    fn stored_row(&self, row: usize) -> Option<usize> {
        let Some(rows) = self.rows else { return Some(self.start + row) };
        rows.get(self.start + row).filter(|&&row| row != NONE).map(|&row| row as usize)
    }

    #[inline(always)]
    pub(crate) fn cell(&self, row: usize) -> Cell<'a> {
        let Some(row) = self.stored_row(row) else { return Cell::Empty };
        self.table.cell(row, self.column)
    }

    /// Whether a cell may have a byte that is `wanted`. It looks only if the table is no longer than the batch.
    #[inline(always)]
    pub(crate) fn may_have(&self, batch_len: usize, wanted: impl Fn(u8) -> bool) -> bool {
        self.table.len > batch_len || self.table.bytes.iter().fold(false, |found, &byte| found | wanted(byte))
    }

    /// For a cell of text, all bytes from its start on, and its length. That lets a writer copy a fixed number of bytes.
    #[inline(always)]
    pub(crate) fn padded(&self, row: usize) -> Option<(&'a [u8], usize)> {
        let span = self.table.span(self.stored_row(row)?, self.column);
        let len = span.len().checked_sub(1)?;
        Some((self.table.bytes[span.start..].strip_prefix(&[TEXT])?, len))
    }
}

#[inline(always)]
fn encode(cell: Cell<'_>, out: &mut Vec<u8>) {
    let mut push = |kind, first: &[u8], second: &[u8]| {
        out.push(kind);
        out.extend_from_slice(first);
        out.extend_from_slice(second);
    };
    match cell {
        Cell::Empty | Cell::Text(b"") => {}
        Cell::Text(text) => push(TEXT, text, &[]),
        Cell::Integer(integer) => push(INTEGER, &integer.to_le_bytes(), &[]),
        Cell::Double(float) => push(DOUBLE, &float.to_le_bytes(), &[]),
        Cell::Single(float) => push(SINGLE, &float.to_le_bytes(), &[]),
        Cell::Decimal(mantissa, places) => push(DECIMAL, &mantissa.to_le_bytes(), &[places]),
        Cell::Bool(flag) => push(BOOL, &[flag.into()], &[]),
        Cell::Date(serial, text) => push(DATE, &serial.to_le_bytes(), text),
    }
}

fn decode(bytes: &[u8]) -> Option<Cell<'_>> {
    let (&kind, value) = bytes.split_first()?;
    Some(match kind {
        TEXT => Cell::Text(value),
        INTEGER => Cell::Integer(i64::from_le_bytes(*value.first_chunk()?)),
        DOUBLE => Cell::Double(f64::from_le_bytes(*value.first_chunk()?)),
        SINGLE => Cell::Single(f32::from_le_bytes(*value.first_chunk()?)),
        DECIMAL => Cell::Decimal(i128::from_le_bytes(*value.first_chunk()?), *value.last()?),
        BOOL => Cell::Bool(value == [1]),
        _ => {
            let (serial, text) = value.split_first_chunk()?;
            Cell::Date(f64::from_le_bytes(*serial), text)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_come_back_across_jumps_and_batches() {
        let mut all = StoredRows::default();
        let batches = [&[2, 3, 4, 7, 8][..], &[], &[9, 11], &[1]];
        for lines in batches {
            let mut batch = StoredRows::default();
            lines.iter().for_each(|&line| batch.push_line(line));
            all.append(&batch);
        }
        assert_eq!(Vec::from_iter((0..all.len()).map(|row| all.line(row))), batches.concat());
    }

    #[test]
    fn gathered_rows_are_those_asked_for_up_to_the_limit() {
        let (mut rng, mut all) = (fastrand::Rng::with_seed(3), StoredRows { width: 3, ..StoredRows::default() });
        for line in 0..100 {
            all.push_line(line);
            (0..3).for_each(|_| all.push_cell(Cell::Text(&rng.u32(..).to_le_bytes()[rng.usize(..5)..])));
        }
        let rows = Vec::from_iter((0..500).map(|_| if rng.u8(..5) == 0 { NONE } else { rng.u32(..100) }));
        let (copy, start) = (all.gather(&rows, usize::MAX), all.gather(&rows, 1000));
        for column in 0..3 {
            let direct = StoredColumn { table: &all, column, start: 0, rows: Some(&rows) };
            assert!((0..copy.len()).map(|row| copy.cell(row, column)).eq((0..500).map(|row| direct.cell(row))));
        }
        assert!(start.len() < 500 && (1000..1030).contains(&start.size()));
    }

    #[test]
    fn every_type_comes_back() {
        use Cell::*;
        let date = Date(45_000.5, b"2023-03-15 12:00:00");
        for cell in [Text(b"\0a"), Integer(-7), Double(0.1), Single(7.6), Decimal(-105, 2), Bool(true), date] {
            let mut bytes = Vec::new();
            encode(cell, &mut bytes);
            assert_eq!(decode(&bytes), Some(cell));
        }
    }
}
