//! A sheet as any format gives it, before its header is known.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::columns::Columns;
use super::copier::Pending;
use super::record::Record;
use crate::error::Result;
use crate::input::Chunk;
use crate::io::Store;
use crate::table::header::{ROWS_SAMPLED, SampleRow};
use crate::text::trim;

/// A row and a column, from 0.
pub(super) type Position = (u32, u32);

/// Merged cells. Lines count from 1 and columns from 0, and both ends are included.
#[derive(Clone, Copy, Debug, Default)]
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

/// Some cells of a sheet: for each column, the runs of their lines, with both ends included.
#[derive(Default)]
pub(super) struct CellSet(BTreeMap<usize, Vec<(u32, u32)>>);

impl CellSet {
    pub(super) fn add(&mut self, column: usize, line: u32) {
        let runs = self.0.entry(column).or_default();
        match runs.last_mut() {
            Some((_, last)) if *last == line - 1 => *last = line,
            _ => runs.push((line, line)),
        }
    }

    pub(super) fn contains(&self, column: usize, line: u32) -> bool {
        let Some(runs) = self.0.get(&column) else { return false };
        runs[..runs.partition_point(|&(first, _)| first <= line)].last().is_some_and(|&(_, last)| line <= last)
    }

    /// How many a column has, and the line of the first.
    pub(super) fn in_column(&self, column: usize) -> Option<(u64, u32)> {
        let runs = self.0.get(&column)?;
        Some((runs.iter().map(|&(first, last)| u64::from(last - first) + 1).sum(), runs[0].0))
    }

    fn renumber(&mut self, columns: &Columns) {
        for (column, mut runs) in std::mem::take(&mut self.0) {
            runs.sort_unstable();
            self.0.insert(columns.field(column), runs);
        }
    }
}

/// Until the sheet is finished its columns are numbered as in the file, and afterwards as fields.
#[derive(Default)]
pub(super) struct Grid {
    pub name: String,
    pub is_hidden: bool,
    /// Where its cells lie in the workbook's copy.
    pub chunks: Vec<Chunk>,
    pub width: usize,
    pub merges: Vec<Area>,
    /// From 0.
    pub hidden_rows: Vec<Range<u32>>,
    pub hidden_columns: Vec<Range<usize>>,
    /// The numbers that are shown as percentages.
    pub percentages: CellSet,
    /// The numbers that are shown with zeros before them.
    pub padded: CellSet,
    /// Whether any formula sums up other rows.
    pub has_summaries: bool,
    pub pending: Pending,
    columns: Columns,
    /// The line and field of each value that a merged cell hides.
    covered: HashSet<(u32, u16)>,
}

impl Grid {
    pub(super) fn new(name: String, is_hidden: bool) -> Self {
        Self { name, is_hidden, ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.width == 0
    }

    pub(super) fn set_columns(&mut self, columns: Columns) {
        for area in &mut self.merges {
            area.left = columns.field(area.left);
            area.right = columns.field(area.right);
        }
        for hidden in &mut self.hidden_columns {
            *hidden = columns.field(hidden.start)..columns.field(hidden.end);
        }
        self.percentages.renumber(&columns);
        self.padded.renumber(&columns);
        self.width = columns.width();
        self.columns = columns;
    }

    /// A cell may keep what it held before it was merged, which no one can see. One that repeats the value above it
    /// stays, since that is what its row shows.
    pub(super) fn find_covered_cells(&mut self, copy: &Store) -> Result<()> {
        let Some(last_line) = self.merges.iter().map(|area| area.bottom).max() else { return Ok(()) };
        self.merges.sort_by_key(|area| area.top);
        let mut areas = self.merges.iter().peekable();
        // For each field, the latest area over it, and the line and text of the latest cell that starts an area.
        let mut area_over = vec![None; self.width];
        let mut first_cells = vec![(0, Vec::new()); self.width];
        let mut covered = HashSet::new();
        let mut scratch = Vec::new();
        self.each_record(copy, |record| {
            while let Some(area) = areas.next_if(|area| area.top <= record.line) {
                if let Some(fields) = area_over.get_mut(area.left..=area.right.min(self.width - 1)) {
                    fields.fill(Some(area));
                }
            }
            let field = usize::from(record.column);
            if let Some(area) = area_over[field].filter(|area| area.covers_line(record.line.into())) {
                let text = record.cell.text(&mut scratch);
                if (record.line, field) == (area.top, area.left) {
                    first_cells[field] = (area.top, text.to_vec());
                } else if first_cells[field].0 != area.top || first_cells[field].1 != text {
                    covered.insert((record.line, record.column));
                }
            }
            record.line <= last_line
        })?;
        self.covered = covered;
        Ok(())
    }

    /// The cells that a person sees in the `bytes` of a chunk, each with its offset.
    pub(super) fn records<'a>(&self, bytes: &'a [u8]) -> impl Iterator<Item = (usize, Record<'a>)> {
        let as_field =
            |record: Record<'a>| Record { column: self.columns.field(record.column.into()) as u16, ..record };
        Record::all(bytes)
            .map(move |(offset, record)| (offset, as_field(record)))
            .filter(|(_, record)| self.covered.is_empty() || !self.covered.contains(&(record.line, record.column)))
    }

    /// Visits the cells in `copy` for as long as `visit` returns true.
    pub(super) fn each_record(&self, copy: &Store, mut visit: impl FnMut(Record<'_>) -> bool) -> Result<()> {
        for chunk in &self.chunks {
            if !self.records(&copy.slice(chunk.start, chunk.len)?).all(|(_, record)| visit(record)) {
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
