//! xls, read from its records. calamine would hold every sheet as a dense grid, and doesn't show formats.

mod container;
mod formulas;
mod records;
mod sheet;

use super::copier::Copier;
use super::format::{Format, Styles};
use super::grid::Grid;
use super::{Decoded, needs_password};
use crate::io::Store;
use records::{CODE_PAGE, Record, SHEET, START_OF_PART, Texts, each_record};

const EPOCH: u16 = 0x0022;
const FILE_PASSWORD: u16 = 0x002f;
const AUTHOR: u16 = 0x005c;
const CELL_STYLE: u16 = 0x00e0;
const SHARED_STRINGS: u16 = 0x00fc;
const NUMBER_FORMAT: u16 = 0x041e;
const WESTERN_CODE_PAGE: u16 = 1252;

pub(super) fn copy(store: &Store, copier: &mut Copier<'_, '_>) -> Decoded<()> {
    let contents = container::unpack(store.slice(0, store.len as usize)?)?;
    let (book, sheets) = Workbook::read(&contents)?;
    for Worksheet { name, is_hidden, offset } in sheets {
        let mut grid = Grid::new(name, is_hidden);
        if copier.wants(&grid) {
            let bytes = contents.stream.get(offset..).ok_or("a sheet is missing")?;
            sheet::copy(&book, bytes, &mut grid, copier)?;
        }
        copier.finish(grid)?;
    }
    Ok(())
}

/// What the sheets share.
struct Workbook {
    texts: Texts,
    code_page: u16,
    strings: Vec<String>,
    /// The format of each cell style.
    formats: Vec<Format>,
    /// If a library wrote it, the number that this saves for a formula's result.
    dummy_number: Option<f64>,
}

struct Worksheet {
    name: String,
    is_hidden: bool,
    /// Where its records start.
    offset: usize,
}

impl Workbook {
    fn read(contents: &container::Contents) -> Decoded<(Self, Vec<Worksheet>)> {
        let mut book = Self {
            texts: Texts::Unicode,
            code_page: WESTERN_CODE_PAGE,
            strings: Vec::new(),
            formats: Vec::new(),
            dummy_number: (!contents.has_properties).then_some(0.0),
        };
        let mut styles = Styles::default();
        let mut sheets = Vec::new();
        each_record(&contents.stream, |mut record| {
            match record.kind {
                // The version is Excel 95 or older.
                START_OF_PART if matches!(record.data, [_, 1..=5, ..] | [0, 0, 0, 0x10, ..]) => {
                    book.texts = Texts::in_code_page(book.code_page)?;
                }
                CODE_PAGE if book.is_from_excel_95() => {
                    book.code_page = record.word()?;
                    book.texts = Texts::in_code_page(book.code_page)?;
                }
                FILE_PASSWORD => return Err(needs_password().into()),
                // The library jxl saves properties too, and 4 for every result.
                AUTHOR if record.data.starts_with(b"Java Excel API") => book.dummy_number = Some(4.0),
                EPOCH => styles.is_from_1904 = record.word()? == 1,
                // Format 0 is General, whose name in another language may look like the code of a date.
                NUMBER_FORMAT if let Ok((id @ 1.., code)) = book.read_format(record) => styles.define(id.into(), &code),
                CELL_STYLE => {
                    let _font = record.word()?;
                    styles.format_ids.push(record.word()?.into());
                }
                SHEET => sheets.extend(book.read_sheet(record)?),
                SHARED_STRINGS => {
                    let _counts = record.bytes::<8>()?;
                    while record.has_more() {
                        let length = record.word()?;
                        book.strings.push(record.text(length.into(), Texts::Unicode)?);
                    }
                }
                _ => {}
            }
            Ok(())
        })?;
        book.formats = styles.formats();
        Ok((book, sheets))
    }

    fn is_from_excel_95(&self) -> bool {
        matches!(self.texts, Texts::Bytes(_))
    }

    fn read_format(&self, mut record: Record<'_>) -> Decoded<(u16, String)> {
        let id = record.word()?;
        let length = if self.is_from_excel_95() { record.byte()?.into() } else { record.word()? };
        Ok((id, record.text(length.into(), self.texts)?))
    }

    /// `None` for a chart or a module.
    fn read_sheet(&self, mut record: Record<'_>) -> Decoded<Option<Worksheet>> {
        let offset = u32::from_le_bytes(record.bytes()?) as usize;
        let [visibility, kind, length] = record.bytes()?;
        let name = record.text(length.into(), self.texts)?.replace('\0', "");
        Ok((kind == 0).then_some(Worksheet { name, is_hidden: visibility & 3 != 0, offset }))
    }
}
