//! Copying a workbook's cells into a private file, as any format gives them.

use super::budget::{Budget, CELL_BYTES};
use super::columns::Columns;
use super::format::Format;
use super::grid::{Area, Grid, Position};
use super::record::Record;
use super::{formula, past_limit};
use crate::error::Result;
use crate::input::Chunk;
use crate::io::{MAX_ROW_BYTES, Spool, Store, row_too_long};
use crate::rows::Cell;
use crate::table::MAX_COLUMNS;
use crate::table::header::check_width;
use crate::text::{fold_name, thousands};

const CHUNK_SIZE: usize = 256 << 10;
const MAX_FILLED_SHEETS: usize = 1_000;

/// A cell as its file has it.
#[derive(Clone, Copy)]
pub(super) struct StoredCell<'a> {
    pub at: Position,
    /// For a formula, [`Cell::Empty`] means that it was never calculated.
    pub value: Cell<'a>,
    pub format: Format,
    /// In Excel's notation, without the `=`.
    pub formula: Option<&'a str>,
}

/// The part of a sheet that is not yet in the copy.
#[derive(Default)]
pub(super) struct Pending {
    bytes: Vec<u8>,
    last_line: u32,
    /// Where the last row starts in `bytes`.
    row_start: usize,
    /// Whether each column holds something.
    is_filled: Vec<bool>,
}

pub(super) struct Copier<'a, 'b> {
    pub budget: &'a Budget,
    /// The sheets that the user named, if any.
    named: &'a [String],
    spool: &'a mut Spool<'b>,
    written: u64,
    grids: Vec<Grid>,
    filled_sheets: usize,
}

impl<'a, 'b> Copier<'a, 'b> {
    pub(super) fn new(named: &'a [String], spool: &'a mut Spool<'b>, budget: &'a Budget) -> Self {
        Self { budget, named, spool, written: 0, grids: Vec::new(), filled_sheets: 0 }
    }

    /// Whether a sheet's cells are needed. Its name always is.
    pub(super) fn wants(&self, grid: &Grid) -> bool {
        self.named.is_empty() || self.named.iter().any(|name| fold_name(name) == fold_name(&grid.name))
    }

    /// Cells must come row by row.
    pub(super) fn add(&mut self, grid: &mut Grid, stored: StoredCell<'_>) -> Result<()> {
        let StoredCell { at, value, format, formula } = stored;
        let text;
        let cell = match (value, formula) {
            // As its own text, it passes for neither a mark nor an absence.
            (Cell::Empty, Some(formula)) => {
                text = format!("={formula}");
                Cell::Text(text.as_bytes())
            }
            (Cell::Double(number), _) if let Some((serial, iso)) = format.date(number) => {
                text = iso;
                Cell::Date(serial, text.as_bytes())
            }
            _ => value,
        };
        // Blank text counts too, since it takes as long to look through.
        if let Cell::Text(text) | Cell::Date(_, text) = cell {
            self.budget.spend(text.len() as u64)?;
        }
        if cell.is_blank() {
            return Ok(());
        }
        self.budget.spend(CELL_BYTES)?;
        let line = at.0.saturating_add(1);
        let column = at.1 as usize;
        if column >= grid.pending.is_filled.len() {
            check_width(column + 1)?;
            grid.pending.is_filled.resize(column + 1, false);
        }
        grid.pending.is_filled[column] = true;
        if line != grid.pending.last_line {
            if grid.pending.bytes.len() >= CHUNK_SIZE {
                self.flush(grid)?;
            }
            grid.pending.last_line = line;
            grid.pending.row_start = grid.pending.bytes.len();
        }
        if let Cell::Double(number) = cell {
            if format == Format::Percentage {
                grid.percentages.add(column, line);
            } else if format.pads(number) {
                grid.padded.add(column, line);
            }
        }
        let summarizes_rows = formula.is_some_and(|formula| formula::summarizes_rows(formula, at));
        grid.has_summaries |= summarizes_rows;
        Record { line, column: column as u16, cell, summarizes_rows }.encode(&mut grid.pending.bytes);
        if grid.pending.bytes.len() - grid.pending.row_start > MAX_ROW_BYTES {
            return Err(row_too_long());
        }
        Ok(())
    }

    pub(super) fn merge(&mut self, grid: &mut Grid, first: Position, last: Position) -> Result<()> {
        let area = Area::between(first, last);
        // Later steps go through each column of an area.
        self.budget.spend(CELL_BYTES + area.right.saturating_sub(area.left).min(MAX_COLUMNS) as u64)?;
        grid.merges.push(area);
        Ok(())
    }

    pub(super) fn finish(&mut self, mut grid: Grid) -> Result<()> {
        if !grid.pending.is_filled.is_empty() {
            self.flush(&mut grid)?;
            self.filled_sheets += 1;
            let columns = Columns::new(&std::mem::take(&mut grid.pending).is_filled);
            grid.set_columns(columns);
        }
        if self.filled_sheets > MAX_FILLED_SHEETS {
            return Err(past_limit(format!("more than {} sheets hold something", thousands(MAX_FILLED_SHEETS as u64))));
        }
        self.budget.spend(size_of::<Grid>() as u64)?;
        self.grids.push(grid);
        Ok(())
    }

    pub(super) fn into_copy(self, name: &str) -> Result<(Store, Vec<Grid>)> {
        let copy = self.spool.finish(name)?;
        let mut grids = self.grids;
        for grid in &mut grids {
            grid.find_covered_cells(&copy)?;
        }
        Ok((copy, grids))
    }

    fn flush(&mut self, grid: &mut Grid) -> Result<()> {
        let len = grid.pending.bytes.len();
        self.spool.write(&grid.pending.bytes)?;
        grid.pending.bytes.clear();
        grid.chunks.push(Chunk { start: self.written, len, bytes: len as u64, ..Chunk::default() });
        self.written += len as u64;
        Ok(())
    }
}
