//! Reading the rows of a sheet from its private copy.

use std::ops::Range;

use super::record::Record;
use super::sheet::Sheet;
use crate::error::Result;
use crate::input::{Chunk, Reader};
use crate::rows::Cell;

/// One chunk of the copy.
pub(super) struct SheetReader<'a> {
    sheet: &'a Sheet,
    bytes: Vec<u8>,
    /// The column and offset of each cell.
    cells: Vec<(u16, usize)>,
    /// The line of each row, and its range in `cells`.
    rows: Vec<(u32, Range<usize>)>,
}

impl<'a> SheetReader<'a> {
    pub(super) fn new(sheet: &'a Sheet) -> Self {
        Self { sheet, bytes: Vec::new(), cells: Vec::new(), rows: Vec::new() }
    }

    fn record(&self, row: usize, field: usize) -> Option<Record<'_>> {
        let cells = &self.cells[self.rows[row].1.clone()];
        let found = cells.binary_search_by_key(&field, |&(column, _)| column.into()).ok()?;
        Record::decode(&self.bytes[cells[found].1..])
    }
}

impl Reader for SheetReader<'_> {
    fn next_chunk(&mut self, previous: Option<&Chunk>, _: usize) -> Result<Option<Chunk>> {
        Ok(Chunk::after(previous, &self.sheet.grid.chunks))
    }

    fn edge_chunks(&mut self) -> Result<Vec<Chunk>> {
        let chunks = &self.sheet.grid.chunks;
        Ok([chunks.first(), chunks.last()].into_iter().flatten().copied().collect())
    }

    fn load(&mut self, chunk: &Chunk) -> Result<()> {
        self.bytes = self.sheet.book.copy.slice(chunk.start, chunk.len)?;
        self.cells.clear();
        self.rows.clear();
        for (offset, Record { line, column, .. }) in self.sheet.grid.records(&self.bytes) {
            if u64::from(line) <= self.sheet.header_end {
                continue;
            }
            match self.rows.last_mut() {
                Some((last, cells)) if *last == line => cells.end += 1,
                _ => self.rows.push((line, self.cells.len()..self.cells.len() + 1)),
            }
            self.cells.push((column, offset));
        }
        for (_, cells) in &self.rows {
            self.cells[cells.clone()].sort_unstable();
        }
        Ok(())
    }

    fn len(&self) -> usize {
        self.rows.len()
    }

    fn line(&self, row: usize) -> u64 {
        self.rows[row].0.into()
    }

    fn cell<'s>(&'s self, row: usize, field: usize, _: &'s mut Vec<u8>) -> Result<Cell<'s>> {
        if let Some(record) = self.record(row, field) {
            return Ok(record.cell);
        }
        let is_filled = |field| self.record(row, field).is_some();
        Ok(self.sheet.merges.value(self.rows[row].0, field, is_filled).unwrap_or(Cell::Empty))
    }

    fn summarizes_rows(&self, row: usize, field: usize) -> bool {
        self.sheet.summarized_fields.contains(&field)
            && self.record(row, field).is_some_and(|record| record.summarizes_rows)
    }
}
