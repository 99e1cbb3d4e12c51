//! The cells of an xlsx or xls file, through calamine.

use std::collections::BTreeMap;
use std::error::Error as StdError;
use std::io::BufReader;

use calamine::{Data, DataRef, Dimensions, ExcelDateTime, Reader as _, SheetType, Xls, Xlsx};

use super::MisleadingFormat;
use crate::error::{Code, Error, Result};
use crate::io::{Store, StoreReader};
use crate::rows::Cell;
use crate::summary::InputFormat;
use crate::text::{fold_name, quoted, quoted_list};

const MAX_UNPACKED_BYTES: u128 = 2 << 30;

pub(super) type Decoded<T> = Result<T, Box<dyn StdError>>;
/// Takes a cell with its row and column, from 0. Returns whether to go on.
pub(super) type Visitor<'a> = &'a mut dyn FnMut((u32, u32), Cell<'_>) -> Result<bool>;

pub(super) enum Book {
    Xlsx(Box<Xlsx<BufReader<StoreReader>>>),
    Xls(Box<Xls<BufReader<StoreReader>>>),
}

impl Book {
    pub(super) fn open(store: &Store, format: InputFormat) -> Decoded<Self> {
        let reader = || store.reader().map(BufReader::new);
        if format == InputFormat::Xls {
            return Ok(Self::Xls(Box::new(Xls::new(reader()?)?)));
        }
        let mut archive = zip::ZipArchive::new(reader()?)?;
        if !["xl/workbook.xml", "xl\\workbook.xml"].iter().any(|name| archive.index_for_name(name).is_some()) {
            let error = Error::new(Code::UnsupportedFormat, "this is a zip archive, but not an xlsx workbook");
            return Err(error.with_hint("save the table as xlsx or CSV, or unpack the archive").into());
        }
        let sizes = (0..archive.len()).map(|entry| archive.by_index_raw(entry).map(|entry| u128::from(entry.size())));
        if sizes.sum::<Result<u128, _>>()? >= MAX_UNPACKED_BYTES {
            return Err(Error::new(Code::PastLimit, "this workbook unpacks to 2 GiB or more")
                .with_hint("save the sheet as CSV")
                .into());
        }
        Ok(Self::Xlsx(Box::new(Xlsx::new(reader()?)?)))
    }

    /// The sheet that is `wanted`, or else the only one that holds anything.
    pub(super) fn choose_sheet(&mut self, wanted: Option<&str>) -> Decoded<String> {
        let sheets = match self {
            Self::Xlsx(book) => book.sheets_metadata(),
            Self::Xls(book) => book.sheets_metadata(),
        };
        let names: Vec<_> =
            sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).map(|sheet| sheet.name.clone()).collect();
        let refusal = |cause| Err(Error::new(Code::BadSheet, cause).with_hint("choose one with --sheet NAME").into());
        if let Some(wanted) = wanted {
            let mut alike = names.iter().filter(|name| fold_name(name) == fold_name(wanted));
            return match names
                .iter()
                .find(|name| *name == wanted)
                .or_else(|| alike.next().filter(|_| alike.next().is_none()))
            {
                Some(name) => Ok(name.clone()),
                None => {
                    refusal(format!("there is no sheet {}; the sheets are {}", quoted(wanted), quoted_list(&names)))
                }
            };
        }
        let mut filled = Vec::new();
        for name in names {
            let mut is_empty = true;
            self.each_cell(&name, &mut |_, _| {
                is_empty = false;
                Ok(false)
            })?;
            filled.extend((!is_empty).then_some(name));
        }
        match filled.len() {
            0 => Err(crate::table::header::no_rows().into()),
            1 => Ok(filled.remove(0)),
            _ => refusal(format!("several sheets hold something: {}", quoted_list(&filled))),
        }
    }

    pub(super) fn merges(&mut self, sheet: &str) -> Decoded<Vec<Dimensions>> {
        Ok(match self {
            Self::Xlsx(book) => book.merge_cells_by_sheet_name(sheet)?,
            Self::Xls(book) => book.merge_cells_by_sheet_name(sheet)?,
        })
    }

    /// Visits the cells that hold something, row by row.
    pub(super) fn each_cell(&mut self, sheet: &str, visit: Visitor<'_>) -> Decoded<()> {
        match self {
            Self::Xlsx(book) => {
                // The cell reader, since a range would allocate every empty cell up to the farthest.
                let mut cells = book.worksheet_cells_reader(sheet)?;
                while let Some(cell) = cells.next_cell_with_formula()? {
                    let value = match (cell.value, cell.formula) {
                        // A formula that was never calculated must not pass for an absence.
                        (DataRef::Empty, Some(formula)) => Data::String(format!("={formula}")),
                        (value, _) => value.into(),
                    };
                    if !offer(cell.pos, &value, visit)? {
                        break;
                    }
                }
            }
            Self::Xls(book) => {
                let range = book.worksheet_range(sheet)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, value) in range.used_cells() {
                    if !offer((top + row as u32, left + column as u32), value, visit)? {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// For each column and kind of misleading format: how many numbers have it, and the first one's row.
    /// calamine gives the formats of xlsx only.
    pub(super) fn misleading_formats(
        &mut self,
        sheet: &str,
    ) -> Decoded<BTreeMap<(usize, MisleadingFormat), (u64, u64)>> {
        let mut found = BTreeMap::new();
        let Self::Xlsx(book) = self else { return Ok(found) };
        let mut cells = book.worksheet_cells_reader(sheet)?;
        let formats: Vec<_> = cells
            .styles()
            .iter()
            .map(|style| style.number_format.as_ref().map_or(String::new(), |format| format.format_code.clone()))
            .collect();
        if formats.iter().all(|format| misleading_format(format, 0.0).is_none()) {
            return Ok(found);
        }
        while let Some((cell, style)) = cells.next_cell_with_style_id()? {
            if let (&DataRef::Float(value), Some(format)) = (cell.get_value(), formats.get(style))
                && let Some(misleading_format) = misleading_format(format, value)
            {
                let (row, column) = cell.get_position();
                found.entry((column as usize, misleading_format)).or_insert((0, u64::from(row) + 1)).0 += 1;
            }
        }
        Ok(found)
    }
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

fn offer(position: (u32, u32), value: &Data, visit: Visitor<'_>) -> Result<bool> {
    let formatted;
    let cell = match value {
        Data::Empty => Cell::Empty,
        Data::Int(integer) => Cell::Double(*integer as f64),
        Data::Float(float) => Cell::Double(*float),
        Data::Bool(flag) => Cell::Bool(*flag),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => Cell::Text(text.as_bytes()),
        Data::DateTime(date) => {
            let serial;
            (serial, formatted) = iso(date);
            Cell::Date(serial, formatted.as_bytes())
        }
        Data::Error(error) => {
            formatted = error.to_string();
            Cell::Text(formatted.as_bytes())
        }
    };
    if cell.is_blank() { Ok(true) } else { visit(position, cell) }
}

/// The serial number from 1900, whichever epoch the workbook has, and the ISO spelling.
fn iso(date: &ExcelDateTime) -> (f64, String) {
    let serial = date.as_f64();
    if date.is_duration() || serial < 1.0 {
        let seconds = (serial.abs() * 86_400.0).round() as u64;
        let sign = if serial < 0.0 { "-" } else { "" };
        return (serial, format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60));
    }
    let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
    let serial = rust_xlsxwriter::ExcelDateTime::from_ymd(year, month, day)
        .map_or(serial, |day| day.to_excel() + serial.fract());
    match (hour, minute, second) {
        (0, 0, 0) => (serial, format!("{year:04}-{month:02}-{day:02}")),
        _ => (serial, format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")),
    }
}
