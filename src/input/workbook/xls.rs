//! xls. calamine gives the cells, and what it doesn't show is read from the records (MS-XLS).

use std::collections::BTreeMap;
use std::io::{BufReader, Read};
use std::ops::Range;

use calamine::{Data, Reader as _, SheetType, SheetVisible, Xls};
use cfb::CompoundFile;

use super::excel::{self, DummyResults};
use super::grid::{Area, Copier, Grid, Position};
use super::{Decoded, needs_password};
use crate::io::Store;

const END_OF_PART: u16 = 0x000a;
const FILE_PASSWORD: u16 = 0x002f;
const SHEET: u16 = 0x0085;
const ROW: u16 = 0x0208;
const ROW_IS_HIDDEN: u8 = 0x20;

pub(super) fn copy(store: &Store, copier: &mut Copier<'_, '_>) -> Decoded<()> {
    let mut extras = Extras::read(store).unwrap_or_default();
    if extras.is_encrypted {
        return Err(needs_password().into());
    }
    let mut book = Xls::new(BufReader::new(store.reader()?))?;
    for (index, sheet) in book.sheets_metadata().to_vec().into_iter().enumerate() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut grid = Grid::new(sheet.name, sheet.visible != SheetVisible::Visible);
        if copier.wants(&grid) {
            let merges = book.merge_cells_by_sheet_name(&grid.name)?;
            grid.merges = merges.iter().map(|area| Area::between(area.start, area.end)).collect();
            grid.hidden_rows = extras.hidden_rows.remove(&index).unwrap_or_default();
            let values = book.worksheet_range(&grid.name)?;
            let formulas = book.worksheet_formula(&grid.name)?;
            let mut dummies = DummyResults::new(extras.is_from_library);
            for (at, formula) in used_cells(&formulas) {
                dummies.learn(at, formula, values.get_value(at).unwrap_or(&Data::Empty));
            }
            for (at, value) in used_cells(&values) {
                let formula = formulas.get_value(at).map(String::as_str).filter(|formula| !formula.is_empty());
                excel::add(copier, &mut grid, at, &dummies.replace(at, formula, value.clone()), formula)?;
            }
        }
        copier.finish(grid)?;
    }
    Ok(())
}

fn used_cells<T: calamine::CellType>(range: &calamine::Range<T>) -> impl Iterator<Item = (Position, &T)> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().map(move |(row, column, value)| ((top + row as u32, left + column as u32), value))
}

/// What calamine doesn't show.
#[derive(Default)]
struct Extras {
    is_encrypted: bool,
    /// Spreadsheets save the document's properties, and libraries such as xlwt don't.
    is_from_library: bool,
    /// By the sheet's index.
    hidden_rows: BTreeMap<usize, Vec<Range<u32>>>,
}

impl Extras {
    /// `None` if the file is damaged, which calamine then reports.
    fn read(store: &Store) -> Option<Self> {
        let mut file = CompoundFile::open(BufReader::new(store.reader().ok()?)).ok()?;
        // An encrypted xlsx comes in the same container.
        if file.exists("EncryptedPackage") {
            return Some(Self { is_encrypted: true, ..Self::default() });
        }
        let name = if file.exists("Workbook") { "Workbook" } else { "Book" };
        let mut stream = Vec::new();
        file.open_stream(name).ok()?.read_to_end(&mut stream).ok()?;
        if records(&stream).any(|(kind, _)| kind == FILE_PASSWORD) {
            return Some(Self { is_encrypted: true, ..Self::default() });
        }
        let mut hidden_rows = BTreeMap::new();
        for (index, (_, sheet)) in records(&stream).filter(|&(kind, _)| kind == SHEET).enumerate() {
            let offset = u32::from_le_bytes(*sheet.first_chunk()?) as usize;
            hidden_rows.insert(index, find_hidden_rows(stream.get(offset..)?));
        }
        Some(Self { is_encrypted: false, is_from_library: !file.exists("\u{5}SummaryInformation"), hidden_rows })
    }
}

fn find_hidden_rows(sheet: &[u8]) -> Vec<Range<u32>> {
    records(sheet)
        .filter(|&(kind, data)| kind == ROW && data.get(12).is_some_and(|flags| flags & ROW_IS_HIDDEN != 0))
        .map(|(_, data)| u32::from(u16::from_le_bytes([data[0], data[1]])))
        .map(|row| row..row + 1)
        .collect()
}

/// The kind and the data of each record, up to the end of the part that `bytes` start with.
fn records(mut bytes: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, rest) = bytes.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (data, rest) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
        bytes = rest;
        Some((u16::from_le_bytes(*kind), data))
    })
    .take_while(|&(kind, _)| kind != END_OF_PART)
}
