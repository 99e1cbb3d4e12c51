//! A sheet as any format gives it, before its header is known, and the copying of its cells.

use std::collections::BTreeMap;
use std::ops::Range;

use super::record::Record;
use super::{formula, past_limit};
use crate::error::Result;
use crate::input::Chunk;
use crate::io::{Spool, Store};
use crate::rows::Cell;
use crate::table::header::{ROWS_SAMPLED, SampleRow, check_width};
use crate::text::{fold_name, thousands, trim};

const CHUNK_SIZE: usize = 256 << 10;
const MAX_FILLED_SHEETS: usize = 1_000;

/// A row and a column, from 0.
pub(super) type Position = (u32, u32);

/// Merged cells. Lines count from 1 and columns from 0, and both ends are included.
#[derive(Clone, Copy, Debug)]
pub(super) struct Area {
    pub top: u32,
    pub bottom: u32,
    pub left: usize,
    pub right: usize,
}

impl Area {
    pub(super) fn between(first: Position, last: Position) -> Self {
        Self {
            top: first.0.saturating_add(1),
            bottom: last.0.saturating_add(1),
            left: first.1 as usize,
            right: last.1 as usize,
        }
    }

    pub(super) fn covers_line(&self, line: u64) -> bool {
        (u64::from(self.top)..=u64::from(self.bottom)).contains(&line)
    }
}

/// A format that shows a number as something other than what is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MisleadingFormat {
    Percentage,
    LeadingZeros,
}

#[derive(Default)]
pub(super) struct Grid {
    pub name: String,
    pub is_hidden: bool,
    /// Where its cells lie in the workbook's copy.
    pub chunks: Vec<Chunk>,
    pub width: usize,
    pub merges: Vec<Area>,
    /// From 0, and from the top.
    pub hidden_rows: Vec<Range<u32>>,
    /// For a column and a format: how many cells have it, and the first one's line.
    pub misleading_formats: BTreeMap<(usize, MisleadingFormat), (u64, u64)>,
    /// Whether any formula sums up other rows.
    pub has_summaries: bool,
    pending: Vec<u8>,
    last_line: u32,
}

impl Grid {
    pub(super) fn new(name: String, is_hidden: bool) -> Self {
        Self { name, is_hidden, ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.width == 0
    }

    pub(super) fn note_format(&mut self, (row, column): Position, format: MisleadingFormat) {
        self.misleading_formats.entry((column as usize, format)).or_insert((0, u64::from(row) + 1)).0 += 1;
    }

    /// Visits the cells in `copy` for as long as `visit` returns true.
    pub(super) fn each_record(&self, copy: &Store, mut visit: impl FnMut(Record<'_>) -> bool) -> Result<()> {
        for chunk in &self.chunks {
            if !Record::all(&copy.slice(chunk.start, chunk.len)?).all(|(_, record)| visit(record)) {
                break;
            }
        }
        Ok(())
    }

    /// The first rows that hold something, from `first_line` on.
    pub(super) fn sample(&self, copy: &Store, first_line: u64) -> Result<Vec<SampleRow>> {
        let mut rows: Vec<SampleRow> = Vec::new();
        self.each_record(copy, |record| {
            let line = u64::from(record.line);
            if line < first_line {
                return true;
            }
            if rows.last().is_none_or(|row| row.line != line) {
                if rows.len() == ROWS_SAMPLED {
                    return false;
                }
                rows.push(SampleRow { line, cells: Vec::new() });
            }
            if let Some(SampleRow { cells, .. }) = rows.last_mut() {
                let field = usize::from(record.column);
                cells.resize(cells.len().max(field + 1), String::new());
                cells[field] = trim(&String::from_utf8_lossy(record.cell.text(&mut Vec::new()))).to_owned();
            }
            true
        })?;
        Ok(rows)
    }
}

/// Takes a workbook's cells as they stream by.
pub(super) struct Copier<'a, 'b> {
    /// The sheets that the user named, if any.
    named: &'a [String],
    spool: &'a mut Spool<'b>,
    written: u64,
    grids: Vec<Grid>,
    filled_sheets: usize,
}

impl<'a, 'b> Copier<'a, 'b> {
    pub(super) fn new(named: &'a [String], spool: &'a mut Spool<'b>) -> Self {
        Self { named, spool, written: 0, grids: Vec::new(), filled_sheets: 0 }
    }

    /// Whether a sheet's cells are needed. Its name always is.
    pub(super) fn wants(&self, grid: &Grid) -> bool {
        self.named.is_empty() || self.named.iter().any(|name| fold_name(name) == fold_name(&grid.name))
    }

    /// Cells must come row by row. A `formula` is in Excel's notation.
    pub(super) fn add(&mut self, grid: &mut Grid, at: Position, cell: Cell<'_>, formula: Option<&str>) -> Result<()> {
        if cell.is_blank() {
            return Ok(());
        }
        let line = at.0.saturating_add(1);
        grid.width = grid.width.max(at.1 as usize + 1);
        check_width(grid.width)?;
        if line != grid.last_line && grid.pending.len() >= CHUNK_SIZE {
            self.flush(grid)?;
        }
        grid.last_line = line;
        let summarizes_rows = formula.is_some_and(|formula| formula::summarizes_rows(formula, at));
        grid.has_summaries |= summarizes_rows;
        Record { line, column: at.1 as u16, cell, summarizes_rows }.encode(&mut grid.pending);
        Ok(())
    }

    pub(super) fn finish(&mut self, mut grid: Grid) -> Result<()> {
        if !grid.is_empty() {
            self.flush(&mut grid)?;
            self.filled_sheets += 1;
        }
        if self.filled_sheets > MAX_FILLED_SHEETS {
            return Err(past_limit(format!("more than {} sheets hold something", thousands(MAX_FILLED_SHEETS as u64))));
        }
        self.grids.push(grid);
        Ok(())
    }

    pub(super) fn into_copy(self, name: &str) -> Result<(Store, Vec<Grid>)> {
        Ok((self.spool.finish(name)?, self.grids))
    }

    fn flush(&mut self, grid: &mut Grid) -> Result<()> {
        let bytes = std::mem::take(&mut grid.pending);
        self.spool.write(&bytes)?;
        let len = bytes.len();
        grid.chunks.push(Chunk { start: self.written, len, bytes: len as u64, ..Chunk::default() });
        self.written += len as u64;
        Ok(())
    }
}
