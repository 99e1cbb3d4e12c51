//! One sheet of an xls workbook.

use super::records::{FORMULA, Record, each_record, write_record};
use super::{Workbook, formulas};
use crate::input::workbook::Decoded;
use crate::input::workbook::budget::CELL_BYTES;
use crate::input::workbook::copier::{Copier, StoredCell};
use crate::input::workbook::dummies::Dummies;
use crate::input::workbook::grid::{Grid, Position};
use crate::rows::Cell;

const COLUMNS: u16 = 0x007d;
const PACKED_NUMBERS: u16 = 0x00bd;
const RICH_TEXT: u16 = 0x00d6;
const MERGES: u16 = 0x00e5;
const SHARED_TEXT: u16 = 0x00fd;
const NUMBER: u16 = 0x0203;
const TEXT: u16 = 0x0204;
const BOOL_OR_ERROR: u16 = 0x0205;
const TEXT_RESULT: u16 = 0x0207;
const ROW: u16 = 0x0208;
const ARRAY_FORMULA: u16 = 0x0221;
const PACKED_NUMBER: u16 = 0x027e;
const SHARED_FORMULA: u16 = 0x04bc;
/// Some programs give a formula the number that its record had in Excel 3 or 4.
const OLDER_FORMULAS: [u16; 2] = [0x0206, 0x0406];
const ROW_IS_HIDDEN: u8 = 0x20;
const COLUMNS_ARE_HIDDEN: u16 = 1;
/// Stands for a formula whose text is not known.
const SOME_FORMULA: &str = "…";

pub(super) fn copy(book: &Workbook, bytes: &[u8], grid: &mut Grid, copier: &mut Copier<'_, '_>) -> Decoded<()> {
    let mut sheet = Sheet { book, cells: Vec::new(), formula_records: Vec::new(), longest_shared_formula: 0 };
    let length = each_record(bytes, |record| {
        read_layout(record, grid, copier)?;
        sheet.read(record)
    })?;
    // Sheets may share their records, and cells a formula.
    let formula_cells = sheet.cells.iter().filter(|cell| cell.is_formula).count();
    copier.budget.spend(length as u64 + formula_cells as u64 * sheet.longest_shared_formula as u64)?;

    let formulas = formulas::texts(book, &sheet.formula_records, sheet.cells.len());
    let (rows, columns) = formulas.as_ref().map_or((0, 0), calamine::Range::get_size);
    copier.budget.spend((rows * columns) as u64 * CELL_BYTES)?;
    // Of two records for one cell, the later counts.
    sheet.cells.sort_by_key(|cell| cell.at);
    let latest = sheet.cells.chunk_by(|one, other| one.at == other.at).filter_map(<[_]>::last);
    let cells = latest.map(|cell| {
        let text = || formulas.as_ref()?.get_value(cell.at).filter(|text| !text.is_empty());
        StoredCell {
            at: cell.at,
            value: match &cell.value {
                Value::Borrowed(value) => *value,
                Value::Text(text) => Cell::Text(text.as_bytes()),
            },
            format: book.formats.get(usize::from(cell.style)).copied().unwrap_or_default(),
            formula: cell.is_formula.then(|| text().map_or(SOME_FORMULA, String::as_str)),
        }
    });
    let mut dummies = book.dummy_number.map(Dummies::new);
    if let Some(dummies) = &mut dummies {
        cells.clone().for_each(|cell| dummies.learn(&cell));
    }
    for mut cell in cells {
        if let Some(dummies) = &dummies {
            dummies.clear(&mut cell);
        }
        copier.add(grid, cell)?;
    }
    Ok(())
}

fn read_layout(mut record: Record<'_>, grid: &mut Grid, copier: &mut Copier<'_, '_>) -> Decoded<()> {
    match record.kind {
        ROW if record.data.get(12).is_some_and(|flags| flags & ROW_IS_HIDDEN != 0) => {
            let row = u32::from(record.word()?);
            grid.hidden_rows.push(row..row + 1);
        }
        COLUMNS if record.data.len() >= 10 => {
            let columns = usize::from(record.word()?)..usize::from(record.word()?) + 1;
            let width = record.word()?;
            let _style = record.word()?;
            if width == 0 || record.word()? & COLUMNS_ARE_HIDDEN != 0 {
                grid.hidden_columns.push(columns);
            }
        }
        MERGES => {
            for _ in 0..record.word()? {
                let [top, bottom, left, right] = [record.word()?, record.word()?, record.word()?, record.word()?];
                copier.merge(grid, (top.into(), left.into()), (bottom.into(), right.into()))?;
            }
        }
        _ => {}
    }
    Ok(())
}

struct Sheet<'a> {
    book: &'a Workbook,
    /// In the order of their records.
    cells: Vec<XlsCell<'a>>,
    formula_records: Vec<u8>,
    longest_shared_formula: usize,
}

struct XlsCell<'a> {
    at: Position,
    style: u16,
    value: Value<'a>,
    is_formula: bool,
}

enum Value<'a> {
    Borrowed(Cell<'a>),
    Text(String),
}

impl<'a> Sheet<'a> {
    fn read(&mut self, mut record: Record<'_>) -> Decoded<()> {
        if OLDER_FORMULAS.contains(&record.kind) {
            record.kind = FORMULA;
        }
        if matches!(record.kind, FORMULA | SHARED_FORMULA | ARRAY_FORMULA) {
            write_record(record.kind, record.data, &mut self.formula_records);
        }
        match record.kind {
            SHARED_FORMULA | ARRAY_FORMULA => {
                self.longest_shared_formula = self.longest_shared_formula.max(record.data.len());
            }
            TEXT_RESULT => {
                let text = self.read_text(&mut record)?;
                if let Some(cell) = self.cells.last_mut().filter(|cell| cell.is_formula) {
                    cell.value = text;
                }
            }
            PACKED_NUMBERS => {
                let mut at = read_position(&mut record)?;
                // The last two bytes repeat the last column.
                while record.data.len() > 2 {
                    self.read_cell(at, &mut record)?;
                    at.1 += 1;
                }
            }
            NUMBER | PACKED_NUMBER | TEXT | RICH_TEXT | SHARED_TEXT | BOOL_OR_ERROR | FORMULA => {
                let at = read_position(&mut record)?;
                self.read_cell(at, &mut record)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn read_cell(&mut self, at: Position, record: &mut Record<'_>) -> Decoded<()> {
        let style = record.word()?;
        let value = match record.kind {
            TEXT | RICH_TEXT => self.read_text(record)?,
            _ => Value::Borrowed(self.read_value(record)?),
        };
        self.cells.push(XlsCell { at, style, value, is_formula: record.kind == FORMULA });
        Ok(())
    }

    fn read_text(&self, record: &mut Record<'_>) -> Decoded<Value<'a>> {
        let length = record.word()?;
        Ok(Value::Text(record.text(length.into(), self.book.texts)?))
    }

    fn read_value(&self, record: &mut Record<'_>) -> Decoded<Cell<'a>> {
        Ok(match record.kind {
            NUMBER => Cell::Double(f64::from_le_bytes(record.bytes()?)),
            SHARED_TEXT => {
                let text = self.book.strings.get(u32::from_le_bytes(record.bytes()?) as usize);
                Cell::Text(text.ok_or("the text of a cell is missing")?.as_bytes())
            }
            BOOL_OR_ERROR => match record.bytes()? {
                [flag, 0] => Cell::Bool(flag != 0),
                [code, _] => error(code),
            },
            FORMULA => match record.bytes::<8>()? {
                // The text is in the next record.
                [0, .., 0xff, 0xff] => Cell::Empty,
                [1, _, flag, .., 0xff, 0xff] => Cell::Bool(flag != 0),
                [3, .., 0xff, 0xff] => Cell::Text(b""),
                [_, _, code, .., 0xff, 0xff] => error(code),
                number => Cell::Double(f64::from_le_bytes(number)),
            },
            _ => Cell::Double(unpack_number(i32::from_le_bytes(record.bytes()?))),
        })
    }
}

fn read_position(record: &mut Record<'_>) -> Decoded<Position> {
    Ok((record.word()?.into(), record.word()?.into()))
}

/// The two lowest bits say whether it is in hundredths, and whether it is an integer or the top of a float.
fn unpack_number(packed: i32) -> f64 {
    let number = if packed & 2 != 0 { f64::from(packed >> 2) } else { f64::from_bits(((packed & !3) as u64) << 32) };
    if packed & 1 != 0 { number / 100.0 } else { number }
}

fn error(code: u8) -> Cell<'static> {
    Cell::Text(match code {
        0x00 => b"#NULL!",
        0x07 => b"#DIV/0!",
        0x17 => b"#REF!",
        0x1d => b"#NAME?",
        0x24 => b"#NUM!",
        0x2a => b"#N/A",
        _ => b"#VALUE!",
    })
}
