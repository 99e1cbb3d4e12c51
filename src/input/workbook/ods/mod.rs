//! OpenDocument spreadsheets, streamed. calamine would hold every sheet in memory, with its repeats written out.

mod cell;

use std::collections::HashSet;
use std::io::Read;
use std::ops::Range;

use quick_xml::events::BytesStart;

use super::budget::{Budget, CELL_BYTES};
use super::copier::Copier;
use super::grid::Grid;
use super::package::Package;
use super::xml::{Xml, attribute};
use super::{Decoded, needs_password, past_limit};
use crate::io::{MAX_ROW_BYTES, row_too_long};
use crate::table::MAX_COLUMNS;
use crate::table::header::check_width;
use crate::text::thousands;
use cell::OdsCell;

const MEDIA_TYPE: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";
/// Longer than any media type, so that the part is read to its end and checked.
const MAX_MEDIA_TYPE_BYTES: u64 = 256;
const MANIFEST: &str = "META-INF/manifest.xml";
/// LibreOffice's limit, with very large sheets turned on.
const MAX_ROWS: u32 = 1 << 24;

pub(super) fn is_ods(package: &mut Package<'_>) -> Decoded<bool> {
    if !package.has("mimetype") {
        return Ok(package.has("content.xml") && package.has(MANIFEST));
    }
    let mut media_type = Vec::new();
    package.part("mimetype")?.take(MAX_MEDIA_TYPE_BYTES).read_to_end(&mut media_type)?;
    Ok(media_type.starts_with(MEDIA_TYPE))
}

pub(super) fn copy(package: &mut Package<'_>, copier: &mut Copier<'_, '_>) -> Decoded<()> {
    if package.has(MANIFEST) {
        let refuse_encryption =
            |name: &str| if name == "encryption-data" { Err(needs_password().into()) } else { Ok(()) };
        package.xml(MANIFEST)?.each_tag(|_, name, _| refuse_encryption(name))?;
    }
    let mut hidden_styles = HashSet::new();
    let mut style = None;
    package.xml("content.xml")?.each_tag(|xml, name, tag| {
        match name {
            "style" => style = attribute(tag, "name"),
            "table-properties" if attribute(tag, "display").as_deref() == Some("false") => {
                hidden_styles.insert(style.take().unwrap_or_default());
            }
            // These hold tables that are no sheets.
            "dde-links" | "tracked-changes" => xml.skip()?,
            "table" => {
                let is_hidden = attribute(tag, "style-name").is_some_and(|style| hidden_styles.contains(&style));
                let mut grid = Grid::new(attribute(tag, "name").unwrap_or_default(), is_hidden);
                if copier.wants(&grid) {
                    copy_table(xml, &mut grid, copier)?;
                } else {
                    xml.skip()?;
                }
                copier.finish(grid)?;
            }
            _ => {}
        }
        Ok(())
    })
}

fn copy_table(xml: &mut Xml<'_>, grid: &mut Grid, copier: &mut Copier<'_, '_>) -> Decoded<()> {
    let mut next_row = 0;
    let mut next_column = 0;
    xml.each_tag_inside(&mut Vec::new(), |xml, name, tag| match name {
        "table-row" => {
            let rows = repeated(tag, "number-rows-repeated", &mut next_row)?;
            let runs = read_row(xml, copier.budget)?;
            if runs.is_empty() {
                return Ok(());
            }
            if is_hidden(tag) {
                grid.hidden_rows.push(rows.clone());
            }
            copy_rows(rows, &runs, grid, copier)
        }
        "table-column" => {
            let columns = repeated(tag, "number-columns-repeated", &mut next_column)?;
            if is_hidden(tag) {
                grid.hidden_columns.push(columns.start as usize..columns.end as usize);
            }
            Ok(())
        }
        "shapes" => xml.skip(),
        _ => Ok(()),
    })
}

/// A cell that is filled or merged, and the columns that it is repeated over.
struct Run {
    cell: OdsCell,
    columns: Range<u32>,
}

fn read_row(xml: &mut Xml<'_>, budget: &Budget) -> Decoded<Vec<Run>> {
    let mut runs = Vec::new();
    let mut next_column = 0;
    let mut row_bytes = 0;
    xml.each_tag_inside(&mut Vec::new(), |xml, name, tag| {
        if !matches!(name, "table-cell" | "covered-table-cell") {
            return xml.skip();
        }
        let columns = repeated(tag, "number-columns-repeated", &mut next_column)?;
        // A covered cell may keep what it held before it was merged, which no one can see.
        if name == "covered-table-cell" {
            return xml.skip();
        }
        let cell = OdsCell::read(xml, tag, budget)?;
        if !cell.is_blank() {
            check_width(columns.end as usize)?;
        } else if !cell.is_merged() || columns.end as usize > MAX_COLUMNS {
            return Ok(());
        }
        row_bytes += cell.text_bytes() + cell.formula_bytes();
        runs.push(Run { cell, columns });
        if row_bytes > MAX_ROW_BYTES as u64 { Err(row_too_long().into()) } else { Ok(()) }
    })?;
    Ok(runs)
}

fn copy_rows(rows: Range<u32>, runs: &[Run], grid: &mut Grid, copier: &mut Copier<'_, '_>) -> Decoded<()> {
    if rows.end > MAX_ROWS {
        return Err(past_limit(format!("a sheet has more than {} rows", thousands(MAX_ROWS.into()))).into());
    }
    let in_all_rows = |bytes: fn(&OdsCell) -> u64| {
        let in_one_row: u64 = runs.iter().map(|run| run.columns.len() as u64 * bytes(&run.cell)).sum();
        in_one_row.saturating_mul(rows.len() as u64)
    };
    copier.budget.spend(in_all_rows(OdsCell::formula_bytes))?;
    // The copier spends this cell by cell, but there is no need to start.
    copier.budget.check(in_all_rows(|cell| CELL_BYTES + cell.text_bytes()))?;
    for row in rows {
        for Run { cell, columns } in runs {
            for column in columns.clone() {
                copier.add(grid, cell.at((row, column)))?;
                if cell.is_merged() {
                    let last =
                        (row.saturating_add(cell.rows_spanned - 1), column.saturating_add(cell.columns_spanned - 1));
                    copier.merge(grid, (row, column), last)?;
                }
            }
        }
    }
    Ok(())
}

fn is_hidden(tag: &BytesStart<'_>) -> bool {
    matches!(attribute(tag, "visibility").as_deref(), Some("collapse" | "filter"))
}

/// The rows or columns that `tag` stands for, from `next` on. It moves `next` past them.
fn repeated(tag: &BytesStart<'_>, name: &str, next: &mut u32) -> Decoded<Range<u32>> {
    let first = *next;
    *next = first.saturating_add(count(tag, name)?);
    Ok(first..*next)
}

/// An attribute that is 1 unless it is given.
fn count(tag: &BytesStart<'_>, name: &str) -> Decoded<u32> {
    let Some(text) = attribute(tag, name) else { return Ok(1) };
    let count: u64 = text.trim().parse().map_err(|_| format!("a {name} is not a count"))?;
    Ok(u32::try_from(count).unwrap_or(u32::MAX).max(1))
}
