//! xlsx. calamine gives the cells, and what it doesn't show is read from the XML.

use std::collections::HashMap;
use std::io::BufReader;

use calamine::{DataRef, Reader as _, SheetType, SheetVisible, Xlsx};

use super::excel::{self, DummyResults};
use super::grid::{Area, Copier, Grid, MisleadingFormat};
use super::package::Package;
use super::xml::{attribute, each_tag, is_set};
use super::{Decoded, formula};
use crate::error::{Code, Error};
use crate::io::{Store, StoreReader};

type Workbook = Xlsx<BufReader<StoreReader>>;

pub(super) fn copy(store: &Store, package: &mut Package, copier: &mut Copier<'_, '_>) -> Decoded<()> {
    let main = MainPart::read(package)?;
    let mut book = Xlsx::new(BufReader::new(store.reader()?))?;
    // Both list the main part's sheets in its order.
    for (sheet, part) in book.sheets_metadata().to_vec().into_iter().zip(&main.sheet_parts) {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut grid = Grid::new(sheet.name, sheet.visible != SheetVisible::Visible);
        if copier.wants(&grid) {
            let has_formulas = read_layout(package, part, &mut grid)?;
            copy_cells(&mut book, has_formulas && main.asks_for_calculation, &mut grid, copier)?;
            find_misleading_formats(&mut book, &mut grid)?;
        }
        copier.finish(grid)?;
    }
    Ok(())
}

/// The part that lists the sheets, which is usually `xl/workbook.xml`.
struct MainPart {
    sheet_parts: Vec<String>,
    /// Libraries set `fullCalcOnLoad`, and a spreadsheet drops it when it saves.
    asks_for_calculation: bool,
}

impl MainPart {
    fn read(package: &mut Package) -> Decoded<Self> {
        let path = Self::find(package)?;
        package.check_size()?;
        let mut is_workbook = false;
        let mut asks_for_calculation = false;
        let mut sheet_ids = Vec::new();
        each_tag(package.part(&path)?, |name, tag| match name {
            "workbook" => is_workbook = true,
            "calcPr" => asks_for_calculation = is_set(tag, "fullCalcOnLoad"),
            "sheet" => sheet_ids.push(attribute(tag, "id").unwrap_or_default()),
            _ => {}
        })?;
        if !is_workbook {
            return Err(not_a_workbook().into());
        }

        let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let mut targets = HashMap::new();
        each_tag(package.part(&format!("{folder}_rels/{file}.rels"))?, |_, tag| {
            if let (Some(id), Some(target)) = (attribute(tag, "Id"), attribute(tag, "Target")) {
                targets.insert(id, if target.starts_with('/') { target } else { format!("{folder}{target}") });
            }
        })?;
        let sheet_parts = sheet_ids.iter().map(|id| targets.get(id).cloned().unwrap_or_default()).collect();
        Ok(Self { sheet_parts, asks_for_calculation })
    }

    fn find(package: &mut Package) -> Decoded<String> {
        let mut path = "xl/workbook.xml".to_owned();
        if package.has("_rels/.rels") {
            each_tag(package.part("_rels/.rels")?, |_, tag| {
                if attribute(tag, "Type").is_some_and(|kind| kind.ends_with("/relationships/officeDocument")) {
                    path = attribute(tag, "Target").unwrap_or_default();
                }
            })?;
        }
        if path.ends_with(".bin") || package.has("xl/workbook.bin") {
            let error = Error::new(Code::UnsupportedFormat, "this is a binary workbook (xlsb), which is not read");
            return Err(error.with_remedy("open it in a spreadsheet, and save it as xlsx or CSV").into());
        }
        if package.has(&path) { Ok(path) } else { Err(not_a_workbook().into()) }
    }
}

fn not_a_workbook() -> Error {
    Error::new(Code::UnsupportedFormat, "this is a zip archive, but not an xlsx or ods workbook")
        .with_remedy("save the table as xlsx or CSV, or unpack the archive")
}

/// Finds the merged cells and the hidden rows. Returns whether the sheet has any formula.
fn read_layout(package: &mut Package, part: &str, grid: &mut Grid) -> Decoded<bool> {
    let mut has_formulas = false;
    let mut line = 0_u32;
    each_tag(package.part(part)?, |name, tag| match name {
        "f" => has_formulas = true,
        "row" => {
            line = attribute(tag, "r").and_then(|line| line.parse().ok()).unwrap_or(line.saturating_add(1));
            let has_no_height = attribute(tag, "ht").is_some_and(|height| height.parse() == Ok(0.0));
            if is_set(tag, "hidden") || (has_no_height && is_set(tag, "customHeight")) {
                grid.hidden_rows.push(line.saturating_sub(1)..line);
            }
        }
        "mergeCell" => {
            if let Some((first, last)) = attribute(tag, "ref").and_then(|range| formula::corners(&range)) {
                grid.merges.push(Area::between(first, last));
            }
        }
        _ => {}
    })?;
    Ok(has_formulas)
}

/// Uses the cell reader, since a range would allocate every empty cell up to the farthest.
fn copy_cells(
    book: &mut Workbook,
    may_have_dummies: bool,
    grid: &mut Grid,
    copier: &mut Copier<'_, '_>,
) -> Decoded<()> {
    let mut dummies = DummyResults::new(may_have_dummies);
    if may_have_dummies {
        let mut cells = book.worksheet_cells_reader(&grid.name)?;
        while let Some(cell) = cells.next_cell_with_formula()? {
            if let Some(formula) = cell.formula {
                dummies.learn(cell.pos, &formula, &cell.value.into());
            }
        }
    }
    let mut cells = book.worksheet_cells_reader(&grid.name)?;
    while let Some(cell) = cells.next_cell_with_formula()? {
        let formula = cell.formula.as_deref();
        let value = dummies.replace(cell.pos, formula, cell.value.into());
        excel::add(copier, grid, cell.pos, &value, formula)?;
    }
    Ok(())
}

fn find_misleading_formats(book: &mut Workbook, grid: &mut Grid) -> Decoded<()> {
    let mut cells = book.worksheet_cells_reader(&grid.name)?;
    let formats: Vec<_> = cells
        .styles()
        .iter()
        .map(|style| style.number_format.as_ref().map_or(String::new(), |format| format.format_code.clone()))
        .collect();
    if formats.iter().all(|format| misleading_format(format, 0.0).is_none()) {
        return Ok(());
    }
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        if let (&DataRef::Float(value), Some(format)) = (cell.get_value(), formats.get(style))
            && let Some(format) = misleading_format(format, value)
        {
            grid.note_format(cell.get_position(), format);
        }
    }
    Ok(())
}

fn misleading_format(format: &str, value: f64) -> Option<MisleadingFormat> {
    let signs: String = format.split('"').step_by(2).collect::<String>().replace("\\%", "");
    let padded_width = signs.split(['.', ';']).next().map_or(0, |whole| whole.matches('0').count());
    match signs.contains('%') {
        true => Some(MisleadingFormat::Percentage),
        false => (padded_width > 1 && value.abs() < 10_f64.powi(padded_width as i32 - 1))
            .then_some(MisleadingFormat::LeadingZeros),
    }
}
