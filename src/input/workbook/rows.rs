//! The private copy of a sheet: its filled cells one after another, each with its row and column.

use super::Sheet;
use crate::error::Result;
use crate::input::{Chunk, Reader};
use crate::rows::Cell;

const TEXT: u8 = 0;
const NUMBER: u8 = 1;
const BOOL: u8 = 2;
const DATE: u8 = 3;
/// The row, the column, the kind, the number and the length of the text that follows.
const FIXED_SIZE: usize = 4 + 2 + 1 + 8 + 4;

pub(super) fn encode(line: u32, column: u16, cell: Cell<'_>, out: &mut Vec<u8>) {
    let (kind, number, text) = match cell {
        Cell::Double(number) => (NUMBER, number, &[][..]),
        Cell::Bool(flag) => (BOOL, flag.into(), &[][..]),
        Cell::Date(serial, text) => (DATE, serial, text),
        Cell::Text(text) => (TEXT, 0.0, text),
        _ => return,
    };
    out.extend(line.to_le_bytes().into_iter().chain(column.to_le_bytes()).chain([kind]).chain(number.to_le_bytes()));
    out.extend((text.len() as u32).to_le_bytes());
    out.extend_from_slice(text);
}

/// The line, the column, the cell, and the bytes that it takes.
fn decode(bytes: &[u8]) -> Option<(u32, u16, Cell<'_>, usize)> {
    let (line, bytes) = bytes.split_first_chunk()?;
    let (column, bytes) = bytes.split_first_chunk()?;
    let (&kind, bytes) = bytes.split_first()?;
    let (number, bytes) = bytes.split_first_chunk()?;
    let (length, bytes) = bytes.split_first_chunk()?;
    let (number, text) = (f64::from_le_bytes(*number), bytes.get(..u32::from_le_bytes(*length) as usize)?);
    let cell = match kind {
        NUMBER => Cell::Double(number),
        BOOL => Cell::Bool(number != 0.0),
        DATE => Cell::Date(number, text),
        _ => Cell::Text(text),
    };
    Some((u32::from_le_bytes(*line), u16::from_le_bytes(*column), cell, FIXED_SIZE + text.len()))
}

/// One chunk of the copy.
pub(super) struct SheetReader<'a> {
    sheet: &'a Sheet,
    bytes: Vec<u8>,
    /// The column and offset of each cell.
    cells: Vec<(u16, usize)>,
    /// The line of each row, and its range in `cells`.
    rows: Vec<(u32, std::ops::Range<usize>)>,
}

impl<'a> SheetReader<'a> {
    pub(super) fn new(sheet: &'a Sheet) -> Self {
        Self { sheet, bytes: Vec::new(), cells: Vec::new(), rows: Vec::new() }
    }
}

impl Reader for SheetReader<'_> {
    fn next_chunk(&mut self, previous: Option<&Chunk>, _: usize) -> Result<Option<Chunk>> {
        Ok(Chunk::after(previous, &self.sheet.chunks))
    }

    fn edge_chunks(&mut self) -> Result<Vec<Chunk>> {
        Ok(self.sheet.chunks.first().into_iter().chain(self.sheet.chunks.last()).copied().collect())
    }

    fn load(&mut self, chunk: &Chunk) -> Result<()> {
        let sheet = self.sheet;
        self.bytes = sheet.store.slice(chunk.start, chunk.len)?;
        self.cells.clear();
        self.rows.clear();
        let mut offset = 0;
        while let Some((line, column, _, size)) = decode(&self.bytes[offset..]) {
            if u64::from(line) > sheet.header_end {
                match self.rows.last_mut() {
                    Some((last, cells)) if *last == line => cells.end += 1,
                    _ => self.rows.push((line, self.cells.len()..self.cells.len() + 1)),
                }
                self.cells.push((column, offset));
            }
            offset += size;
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
        let (line, cells) = &self.rows[row];
        let cells = &self.cells[cells.clone()];
        let own = cells
            .binary_search_by_key(&field, |&(column, _)| column.into())
            .ok()
            .and_then(|at| decode(&self.bytes[cells[at].1..]));
        Ok(own
            .map(|(_, _, cell, _)| cell)
            .or_else(|| self.sheet.merged_value(*line, field).map(|text| Cell::Text(text.as_bytes())))
            .unwrap_or(Cell::Empty))
    }
}
