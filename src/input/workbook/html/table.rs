//! Laying out one HTML table's cells, as a browser does. Any end tag may be missing.

use html5gum::StartTag;

use super::attribute;
use super::cell::HtmlCell;
use super::style::Look;
use crate::error::Result;
use crate::input::workbook::copier::{Copier, StoredCell};
use crate::input::workbook::format::Format;
use crate::input::workbook::grid::{Grid, Position};
use crate::rows::Cell;
use crate::table::header::check_width;

/// Both are the HTML standard's.
const MAX_COLSPAN: u32 = 1_000;
const MAX_ROWSPAN: u32 = 65_534;

#[derive(Default)]
pub(super) struct Table {
    pub grid: Grid,
    is_wanted: bool,
    pub rows_started: u32,
    is_in_row: bool,
    is_section_hidden: bool,
    next_column: u32,
    /// For each column, the first row that no cell from above reaches into.
    free_from: Vec<u32>,
    /// Where this section's merges start in the grid's.
    section_merges: usize,
    /// For each column so far, whether the first cell that had it alone was hidden.
    has_hidden_cells: Vec<bool>,
    /// How many columns the `col` elements have described.
    columns_described: usize,
    /// A hidden cell outside a hidden column has no position.
    open_cell: Option<(Option<Position>, HtmlCell)>,
    pub filled_cells: usize,
    last_text: String,
}

impl Table {
    pub(super) fn new(is_wanted: bool, grid: Grid) -> Self {
        Self { grid, is_wanted, ..Self::default() }
    }

    pub(super) fn open_cell(&mut self) -> Option<&mut HtmlCell> {
        self.open_cell.as_mut().map(|(_, cell)| cell)
    }

    /// The text of its one filled cell, if it has just one.
    pub(super) fn only_text(&self) -> Option<&str> {
        (self.filled_cells == 1).then_some(&self.last_text)
    }

    pub(super) fn start_tag(&mut self, tag: &StartTag<()>, look: Look, copier: &mut Copier<'_, '_>) -> Result<()> {
        match &tag.name[..] {
            b"thead" | b"tbody" | b"tfoot" => {
                self.end_section(copier)?;
                self.is_section_hidden = look.is_hidden();
            }
            b"tr" => {
                self.end_cell(copier)?;
                self.start_row(look.is_hidden());
            }
            b"td" | b"th" => {
                self.end_cell(copier)?;
                self.start_cell(tag, look, copier)?;
            }
            b"col" => {
                let first = self.columns_described;
                self.columns_described += span(tag, "span").clamp(1, MAX_COLSPAN) as usize;
                if look.is_hidden() {
                    self.grid.hidden_columns.push(first..self.columns_described);
                }
            }
            _ if let Some(cell) = self.open_cell() => cell.start_tag(tag, look),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn end_tag(&mut self, name: &[u8], copier: &mut Copier<'_, '_>) -> Result<()> {
        match name {
            b"thead" | b"tbody" | b"tfoot" => self.end_section(copier)?,
            b"tr" => {
                self.end_cell(copier)?;
                self.is_in_row = false;
            }
            b"td" | b"th" => self.end_cell(copier)?,
            _ if let Some(cell) = self.open_cell() => cell.end_tag(name),
            _ => {}
        }
        Ok(())
    }

    /// No cell reaches beyond its section.
    pub(super) fn end_section(&mut self, copier: &mut Copier<'_, '_>) -> Result<()> {
        self.end_cell(copier)?;
        for area in &mut self.grid.merges[self.section_merges..] {
            area.bottom = area.bottom.min(self.rows_started);
        }
        self.section_merges = self.grid.merges.len();
        self.free_from.clear();
        self.is_in_row = false;
        self.is_section_hidden = false;
        Ok(())
    }

    fn start_row(&mut self, is_hidden: bool) {
        if is_hidden || self.is_section_hidden {
            self.grid.hidden_rows.push(self.rows_started..self.rows_started + 1);
        }
        self.rows_started += 1;
        self.is_in_row = true;
        self.next_column = 0;
    }

    /// A browser leaves a hidden cell out, and moves the next into its place. Cells that are hidden from the top of the
    /// table on are kept as a hidden column, which the visible cells pass over.
    fn start_cell(&mut self, tag: &StartTag<()>, look: Look, copier: &mut Copier<'_, '_>) -> Result<()> {
        if !self.is_in_row {
            self.start_row(false);
        }
        let row = self.rows_started - 1;
        let is_hidden = look == Look::Removed;
        let is_taken = |&column: &usize| {
            self.free_from.get(column).is_some_and(|&free| free > row)
                || (!is_hidden && self.has_hidden_cells.get(column) == Some(&true))
        };
        let taken = (self.next_column as usize..).take_while(is_taken).count();
        copier.budget.spend(taken as u64)?;
        let column = self.next_column + taken as u32;
        if is_hidden && self.has_hidden_cells.get(column as usize) == Some(&false) {
            self.next_column = column;
            self.open_cell = Some((None, HtmlCell::new(tag, Look::Invisible)));
            return Ok(());
        }
        let columns = span(tag, "colspan").clamp(1, MAX_COLSPAN);
        let rows = match span(tag, "rowspan") {
            0 => MAX_ROWSPAN,
            rows => rows.min(MAX_ROWSPAN),
        };
        self.next_column = column + columns;
        check_width(self.next_column as usize)?;
        if columns == 1 && column as usize >= self.has_hidden_cells.len() {
            self.has_hidden_cells.resize(column as usize, false);
            self.has_hidden_cells.push(is_hidden);
            if is_hidden {
                self.grid.hidden_columns.push(column as usize..column as usize + 1);
            }
        }
        if rows > 1 {
            self.free_from.resize(self.free_from.len().max(self.next_column as usize), 0);
            self.free_from[column as usize..self.next_column as usize].fill(row + rows);
        }
        if rows > 1 || columns > 1 {
            copier.merge(&mut self.grid, (row, column), (row + rows - 1, self.next_column - 1))?;
        }
        self.open_cell = Some((Some((row, column)), HtmlCell::new(tag, look)));
        Ok(())
    }

    fn end_cell(&mut self, copier: &mut Copier<'_, '_>) -> Result<()> {
        let Some((Some(at), cell)) = self.open_cell.take() else { return Ok(()) };
        let (text, number) = cell.finish();
        if text.is_empty() {
            return Ok(());
        }
        if self.is_wanted {
            let value = number.map_or(Cell::Text(text.as_bytes()), Cell::Double);
            copier.add(&mut self.grid, StoredCell { at, value, format: Format::Plain, formula: None })?;
        }
        self.filled_cells += 1;
        self.last_text = text;
        Ok(())
    }
}

/// Browsers read the digits at the start, and take anything else for 1.
fn span(tag: &StartTag<()>, name: &str) -> u32 {
    let digits = attribute(tag, name).and_then(|text| text.trim().split(|c: char| !c.is_ascii_digit()).next());
    digits.and_then(|digits| digits.parse().ok()).unwrap_or(1)
}
