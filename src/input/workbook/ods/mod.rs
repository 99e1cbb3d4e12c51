//! OpenDocument spreadsheets, streamed. calamine would hold every sheet in memory, with its repeats written out.

mod cell;

use std::collections::HashSet;
use std::io::{BufRead, Read};

use quick_xml::events::{BytesStart, Event};

use super::grid::{Area, Copier, Grid};
use super::package::Package;
use super::xml::{self, attribute, each_tag};
use super::{Decoded, excel, needs_password, past_limit};
use crate::table::MAX_COLUMNS;
use crate::table::header::check_width;
use crate::text::thousands;
use cell::OdsCell;

const MEDIA_TYPE: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";
const MANIFEST: &str = "META-INF/manifest.xml";
/// LibreOffice's own, with very large sheets turned on.
const MAX_ROWS: u32 = 1 << 24;
/// What repeats may add to a workbook. Each cell counts as its text and [`CELL_BYTES`] more.
const MAX_REPEATED_BYTES: u64 = 256 << 20;
const CELL_BYTES: u64 = 32;

pub(super) fn is_ods(package: &mut Package) -> Decoded<bool> {
    if !package.has("mimetype") {
        return Ok(package.has("content.xml") && package.has(MANIFEST));
    }
    let mut media_type = Vec::new();
    package.part("mimetype")?.take(MEDIA_TYPE.len() as u64).read_to_end(&mut media_type)?;
    Ok(media_type == MEDIA_TYPE)
}

pub(super) fn copy(package: &mut Package, copier: &mut Copier<'_, '_>) -> Decoded<()> {
    package.check_size()?;
    let mut is_encrypted = false;
    if package.has(MANIFEST) {
        each_tag(package.part(MANIFEST)?, |name, _| is_encrypted |= name == "encryption-data")?;
    }
    if is_encrypted {
        return Err(needs_password().into());
    }
    Content { xml: xml::reader(package.part("content.xml")?), buffer: Vec::new(), repeated_bytes: 0 }.copy(copier)
}

/// A reader of `content.xml`.
struct Content<R> {
    xml: quick_xml::Reader<R>,
    buffer: Vec<u8>,
    repeated_bytes: u64,
}

/// A cell that is filled or merged, and the columns that it is repeated over.
struct Run {
    cell: OdsCell,
    columns: std::ops::Range<u32>,
}

impl<R: BufRead> Content<R> {
    fn copy(mut self, copier: &mut Copier<'_, '_>) -> Decoded<()> {
        let mut hidden_styles = HashSet::new();
        let mut style = None;
        while let Some(tag) = self.next_tag_in("document-content")? {
            match tag.local_name().into_inner() {
                "style" => style = attribute(&tag, "name"),
                "table-properties" if attribute(&tag, "display").as_deref() == Some("false") => {
                    hidden_styles.insert(style.take().unwrap_or_default());
                }
                // These hold tables that are no sheets.
                "dde-links" | "tracked-changes" => self.skip()?,
                "table" => {
                    let is_hidden = attribute(&tag, "style-name").is_some_and(|style| hidden_styles.contains(&style));
                    let mut grid = Grid::new(attribute(&tag, "name").unwrap_or_default(), is_hidden);
                    if copier.wants(&grid) {
                        self.copy_table(&mut grid, copier)?;
                    } else {
                        self.skip()?;
                    }
                    copier.finish(grid)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn copy_table(&mut self, grid: &mut Grid, copier: &mut Copier<'_, '_>) -> Decoded<()> {
        let mut next_row = 0_u32;
        while let Some(tag) = self.next_tag_in("table")? {
            match tag.local_name().into_inner() {
                "table-row" => {}
                "shapes" => {
                    self.skip()?;
                    continue;
                }
                _ => continue,
            }
            let rows = next_row..next_row.saturating_add(count(&tag, "number-rows-repeated")?);
            next_row = rows.end;
            let runs = self.read_row()?;
            if runs.is_empty() {
                continue;
            }
            if rows.end > MAX_ROWS {
                return Err(past_limit(format!("a sheet has more than {} rows", thousands(MAX_ROWS.into()))).into());
            }
            for run in &runs {
                let repeats = (rows.len() as u64 * run.columns.len() as u64).saturating_sub(1);
                self.count_repeated(repeats.saturating_mul(CELL_BYTES + run.cell.text_bytes()))?;
            }
            if matches!(attribute(&tag, "visibility").as_deref(), Some("collapse" | "filter")) {
                grid.hidden_rows.push(rows.clone());
            }
            for row in rows {
                runs.iter().try_for_each(|run| run.copy(row, grid, copier))?;
            }
        }
        Ok(())
    }

    fn read_row(&mut self) -> Decoded<Vec<Run>> {
        let mut runs = Vec::new();
        let mut next_column = 0_u32;
        while let Some(tag) = self.next_tag_in("table-row")? {
            let columns = next_column..next_column.saturating_add(count(&tag, "number-columns-repeated")?);
            match tag.local_name().into_inner() {
                "table-cell" => {
                    next_column = columns.end;
                    let cell = self.read_cell(&tag)?;
                    if !cell.is_blank() {
                        check_width(columns.end as usize)?;
                        runs.push(Run { cell, columns });
                    } else if cell.is_merged() && columns.end as usize <= MAX_COLUMNS {
                        runs.push(Run { cell, columns });
                    }
                }
                // It may keep what it held before it was merged, which no one can see.
                "covered-table-cell" => {
                    next_column = columns.end;
                    self.skip()?;
                }
                _ => self.skip()?,
            }
        }
        Ok(runs)
    }

    fn count_repeated(&mut self, bytes: u64) -> Decoded<()> {
        self.repeated_bytes = self.repeated_bytes.saturating_add(bytes);
        if self.repeated_bytes > MAX_REPEATED_BYTES {
            let cause = format!("its repeated rows and cells unpack to more than {} MiB", MAX_REPEATED_BYTES >> 20);
            return Err(past_limit(cause).with_remedy("clear the cells beyond the table, or save it as CSV").into());
        }
        Ok(())
    }

    fn next_event(&mut self) -> Decoded<Event<'_>> {
        self.buffer.clear();
        match self.xml.read_event_into(&mut self.buffer)? {
            Event::Eof => Err("its content breaks off".into()),
            event => Ok(event),
        }
    }

    /// The next start tag at any depth, or `None` at the end of `parent`.
    fn next_tag_in(&mut self, parent: &str) -> Decoded<Option<BytesStart<'static>>> {
        loop {
            match self.next_event()? {
                Event::Start(tag) => return Ok(Some(tag.into_owned())),
                Event::End(tag) if tag.local_name().into_inner() == parent => return Ok(None),
                _ => {}
            }
        }
    }

    /// Moves past the end of the element that has just started.
    fn skip(&mut self) -> Decoded<()> {
        let mut depth = 1_u64;
        while depth > 0 {
            match self.next_event()? {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }
}

impl Run {
    fn copy(&self, row: u32, grid: &mut Grid, copier: &mut Copier<'_, '_>) -> Decoded<()> {
        let cell = &self.cell;
        for column in self.columns.clone() {
            let at = (row, column);
            excel::add(copier, grid, at, &cell.value, cell.formula.as_deref())?;
            if let Some(format) = cell.misleading_format {
                grid.note_format(at, format);
            }
            if cell.is_merged() {
                let last = (row.saturating_add(cell.rows_spanned - 1), column.saturating_add(cell.columns_spanned - 1));
                grid.merges.push(Area::between(at, last));
            }
        }
        Ok(())
    }
}

/// An attribute that is 1 unless it is given.
fn count(tag: &BytesStart<'_>, name: &str) -> Decoded<u32> {
    let Some(text) = attribute(tag, name) else { return Ok(1) };
    let count: u64 = text.trim().parse().map_err(|_| format!("a {name} is not a count"))?;
    Ok(u32::try_from(count).unwrap_or(u32::MAX).max(1))
}
