//! xlsx, streamed. calamine would need further readings for a sheet's layout and formats, and tests no checksum.

mod plain_cell;
mod sheet;
mod strings;

use std::collections::HashMap;

use super::Decoded;
use super::copier::Copier;
use super::dummies::{Dummies, could_be_dummy};
use super::format::{Format, Styles};
use super::grid::Grid;
use super::package::Package;
use super::xml::{attribute, is_set, number};
use crate::error::{Code, Error};
use sheet::Item;
use strings::SharedStrings;

pub(super) fn copy(package: &mut Package<'_>, copier: &mut Copier<'_, '_>) -> Decoded<()> {
    let book = Workbook::read(package)?;
    let mut second_package = package.clone();
    for sheet in &book.sheets {
        let mut grid = Grid::new(sheet.name.clone(), sheet.is_hidden);
        if copier.wants(&grid) {
            book.copy_sheet(&sheet.part, [package, &mut second_package], &mut grid, copier)?;
        }
        copier.finish(grid)?;
    }
    Ok(())
}

/// What the sheets share.
struct Workbook {
    sheets: Vec<Worksheet>,
    /// Libraries set `fullCalcOnLoad`, and a spreadsheet drops it when it saves.
    asks_for_calculation: bool,
    strings: SharedStrings,
    /// The format of each cell style. `None` if the workbook names a part for them that it lacks.
    formats: Option<Vec<Format>>,
}

struct Worksheet {
    name: String,
    is_hidden: bool,
    part: String,
}

/// A part that the main part refers to.
struct Relationship {
    /// Such as `worksheet` or `styles`.
    kind: String,
    part: String,
}

impl Workbook {
    fn read(package: &mut Package<'_>) -> Decoded<Self> {
        let path = find_main_part(package)?;
        let mut is_workbook = false;
        let mut asks_for_calculation = false;
        let mut styles = Styles::default();
        let mut listed = Vec::new();
        package.xml(&path)?.each_tag(|_, name, tag| {
            match name {
                "workbook" => is_workbook = true,
                "workbookPr" => styles.is_from_1904 |= is_set(tag, "date1904"),
                "calcPr" => asks_for_calculation = is_set(tag, "fullCalcOnLoad"),
                // A module of Excel 95 lives on as a sheet with no part.
                "sheet" if let Some(id) = attribute(tag, "id").filter(|id| !id.is_empty()) => {
                    let is_hidden = attribute(tag, "state").is_some_and(|state| state != "visible");
                    listed.push((id, attribute(tag, "name").unwrap_or_default(), is_hidden));
                }
                _ => {}
            }
            Ok(())
        })?;
        if !is_workbook {
            return Err(not_a_workbook().into());
        }

        let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let relationships = read_relationships(package, folder, file)?;
        let mut sheets = Vec::new();
        for (id, name, is_hidden) in listed {
            let found = relationships.get(&id).ok_or_else(|| format!("its sheet {name} is missing"))?;
            if found.kind == "worksheet" {
                package.budget.spend(found.part.len() as u64)?;
                sheets.push(Worksheet { name, is_hidden, part: found.part.clone() });
            }
        }

        let named =
            |kind: &str| relationships.values().filter(|found| found.kind == kind).map(|found| &found.part).min();
        let find = |kind: &str| {
            let usual = format!("{folder}{kind}.xml");
            named(kind).cloned().into_iter().chain([usual]).find(|part| package.has(part))
        };
        let strings_part = find("sharedStrings");
        let formats = match find("styles") {
            Some(part) => Some(read_formats(package, &part, styles)?),
            None => named("styles").is_none().then(Vec::new),
        };
        let strings = match strings_part {
            Some(part) => SharedStrings::read(package.xml(&part)?)?,
            None => SharedStrings::default(),
        };
        Ok(Self { sheets, asks_for_calculation, strings, formats })
    }

    /// The second package looks ahead through the sheet, if a result may be a dummy.
    fn copy_sheet(
        &self,
        part: &str,
        [package, second_package]: [&mut Package<'_>; 2],
        grid: &mut Grid,
        copier: &mut Copier<'_, '_>,
    ) -> Decoded<()> {
        let mut dummies = None;
        sheet::read(self, package, part, &mut |item| {
            match item {
                Item::Cell(mut cell) => {
                    if self.asks_for_calculation && could_be_dummy(&cell, 0.0) {
                        let dummies = match &dummies {
                            Some(known) => known,
                            None => dummies.insert(self.find_dummies(second_package, part)?),
                        };
                        dummies.clear(&mut cell);
                    }
                    copier.add(grid, cell)?;
                }
                Item::Merge(first, last) => copier.merge(grid, first, last)?,
                Item::HiddenRow(row) => grid.hidden_rows.push(row..row.saturating_add(1)),
                Item::HiddenColumns(columns) => grid.hidden_columns.push(columns),
            }
            Ok(())
        })
    }

    fn find_dummies(&self, package: &mut Package<'_>, part: &str) -> Decoded<Dummies> {
        let mut dummies = Dummies::default();
        sheet::read(self, package, part, &mut |item| {
            if let Item::Cell(cell) = item {
                dummies.learn(&cell);
            }
            Ok(())
        })?;
        Ok(dummies)
    }
}

/// The part that lists the sheets, which is usually `xl/workbook.xml`.
fn find_main_part(package: &mut Package<'_>) -> Decoded<String> {
    let mut path = "xl/workbook.xml".to_owned();
    if package.has("_rels/.rels") {
        let relationships = read_relationships(package, "", "")?;
        if let Some(main) =
            relationships.values().filter(|found| found.kind == "officeDocument").map(|found| &found.part).min()
        {
            path.clone_from(main);
        }
    }
    if path.ends_with(".bin") || package.has("xl/workbook.bin") {
        let error = Error::new(Code::UnsupportedFormat, "this is a binary workbook (xlsb), which is not read");
        return Err(error.with_remedy("open it in a spreadsheet, and save it as xlsx or CSV").into());
    }
    if package.has(&path) { Ok(path) } else { Err(not_a_workbook().into()) }
}

/// By their IDs.
fn read_relationships(package: &mut Package<'_>, folder: &str, file: &str) -> Decoded<HashMap<String, Relationship>> {
    let budget = package.budget;
    let mut relationships = HashMap::new();
    package.xml(&format!("{folder}_rels/{file}.rels"))?.each_tag(|_, _, tag| {
        if let Some((kind, target)) = attribute(tag, "Type").zip(attribute(tag, "Target")) {
            budget.spend(folder.len() as u64)?;
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            let part = if target.starts_with('/') { target } else { format!("{folder}{target}") };
            relationships.insert(attribute(tag, "Id").unwrap_or_else(|| kind.clone()), Relationship { kind, part });
        }
        Ok(())
    })?;
    Ok(relationships)
}

fn read_formats(package: &mut Package<'_>, part: &str, mut styles: Styles) -> Decoded<Vec<Format>> {
    // Named styles and conditional formats have elements of the same names, in other lists.
    package.xml(part)?.each_tag(|xml, list, _| {
        if !matches!(list, "numFmts" | "cellXfs") {
            return Ok(());
        }
        xml.each_tag_inside(&mut Vec::new(), |xml, name, tag| {
            let id = number(tag, "numFmtId").unwrap_or(0);
            match name {
                "numFmt" if let Some(code) = attribute(tag, "formatCode") => styles.define(id, &code),
                "xf" => styles.format_ids.push(id),
                // A style in some program's extension, whose fallback follows.
                "Choice" => xml.skip()?,
                _ => {}
            }
            Ok(())
        })
    })?;
    Ok(styles.formats())
}

fn not_a_workbook() -> Error {
    Error::new(Code::UnsupportedFormat, "this is a zip archive, but not an xlsx or ods workbook")
        .with_remedy("save the table as xlsx or CSV, or unpack the archive")
}
