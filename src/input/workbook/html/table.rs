//! Laying out one HTML table's cells, as a browser does. Any end tag may be missing.

use html5gum::StartTag;

use super::attribute;
use crate::error::Result;
use crate::input::workbook::grid::{Area, Copier, Grid, Position};
use crate::rows::Cell;
use crate::table::header::check_width;
use crate::text::trim;

/// Both are the HTML standard's.
const MAX_COLSPAN: u32 = 1_000;
const MAX_ROWSPAN: u32 = 65_534;

pub(super) struct Table {
    pub grid: Grid,
    is_wanted: bool,
    rows_started: u32,
    is_in_row: bool,
    is_section_hidden: bool,
    next_column: u32,
    /// For each column, the first row that no cell from above reaches into.
    free_from: Vec<u32>,
    /// Where this section's merges start in the grid's.
    section_merges: usize,
    open_cell: Option<(Position, String)>,
    pub filled_cells: usize,
    last_text: String,
}

impl Table {
    pub(super) fn new(is_wanted: bool, grid: Grid) -> Self {
        Self {
            grid,
            is_wanted,
            rows_started: 0,
            is_in_row: false,
            is_section_hidden: false,
            next_column: 0,
            free_from: Vec::new(),
            section_merges: 0,
            open_cell: None,
            filled_cells: 0,
            last_text: String::new(),
        }
    }

    pub(super) fn is_in_cell(&self) -> bool {
        self.open_cell.is_some()
    }

    /// The text of its one filled cell, if it has just one.
    pub(super) fn only_text(&self) -> Option<&str> {
        (self.filled_cells == 1).then_some(&self.last_text)
    }

    pub(super) fn push_text(&mut self, text: &str) {
        if let Some((_, own)) = &mut self.open_cell {
            own.push_str(text);
        }
    }

    pub(super) fn start_tag(&mut self, tag: &StartTag<()>, copier: &mut Copier<'_, '_>) -> Result<()> {
        match &tag.name[..] {
            b"thead" | b"tbody" | b"tfoot" => {
                self.end_section(copier)?;
                self.is_section_hidden = is_hidden(tag);
            }
            b"tr" => {
                self.end_cell(copier)?;
                self.start_row(is_hidden(tag));
            }
            b"td" | b"th" => {
                self.end_cell(copier)?;
                self.start_cell(tag)?;
            }
            b"br" | b"p" | b"div" | b"li" => self.push_text(" "),
            // 85 with the footnote 1 must not read as 851.
            b"sup" => self.push_text("^"),
            b"input" if matches!(attribute(tag, "type"), None | Some("text" | "number")) => {
                self.push_text(attribute(tag, "value").unwrap_or_default());
            }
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
            b"br" | b"p" | b"div" | b"li" => self.push_text(" "),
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

    fn start_cell(&mut self, tag: &StartTag<()>) -> Result<()> {
        if !self.is_in_row {
            self.start_row(false);
        }
        let row = self.rows_started - 1;
        let taken = self.free_from.iter().skip(self.next_column as usize).take_while(|&&free| free > row).count();
        let column = self.next_column + taken as u32;
        let columns = span(tag, "colspan").clamp(1, MAX_COLSPAN);
        let rows = match span(tag, "rowspan") {
            0 => MAX_ROWSPAN,
            rows => rows.min(MAX_ROWSPAN),
        };
        self.next_column = column + columns;
        check_width(self.next_column as usize)?;
        if rows > 1 {
            self.free_from.resize(self.free_from.len().max(self.next_column as usize), 0);
            self.free_from[column as usize..self.next_column as usize].fill(row + rows);
        }
        if rows > 1 || columns > 1 {
            self.grid.merges.push(Area::between((row, column), (row + rows - 1, self.next_column - 1)));
        }
        self.open_cell = Some(((row, column), String::new()));
        Ok(())
    }

    fn end_cell(&mut self, copier: &mut Copier<'_, '_>) -> Result<()> {
        let Some((at, text)) = self.open_cell.take() else { return Ok(()) };
        let text = trim(&text).split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        if text.is_empty() {
            return Ok(());
        }
        if self.is_wanted {
            copier.add(&mut self.grid, at, Cell::Text(text.as_bytes()), None)?;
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

fn is_hidden(tag: &StartTag<()>) -> bool {
    let style = attribute(tag, "style").unwrap_or_default().to_ascii_lowercase().replace(' ', "");
    attribute(tag, "hidden").is_some() || style.contains("display:none")
}
