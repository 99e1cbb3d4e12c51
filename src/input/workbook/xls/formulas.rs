//! The texts of an xls sheet's formulas. calamine writes them out, from a workbook that holds nothing else.

use calamine::{Range, Reader as _, Xls, XlsOptions};

use super::records::{CODE_PAGE, END_OF_PART, SHEET, START_OF_PART, write_record};
use super::{Workbook, container};

const EXCEL_95: u16 = 0x0500;
const EXCEL_97: u16 = 0x0600;
/// calamine fills the rectangle around the formulas, which may be this much larger than the sheet's cells.
const MAX_SPARSENESS: usize = 16;
const SMALL_RECTANGLE: usize = 1 << 16;

/// `records` are the formulas of a sheet that has so many `cells`. `None` if they can't be written out, or lie too
/// far apart. Their results are read all the same.
pub(super) fn texts(book: &Workbook, records: &[u8], cells: usize) -> Option<Range<String>> {
    if records.is_empty() {
        return None;
    }
    let version = if book.is_from_excel_95() { EXCEL_95 } else { EXCEL_97 }.to_le_bytes();
    let mut stream = Vec::new();
    write_record(START_OF_PART, &version, &mut stream);
    write_record(CODE_PAGE, &book.code_page.to_le_bytes(), &mut stream);
    // One sheet, visible and with an empty name. Its offset is known only afterwards.
    let sheet = stream.len() + 4;
    write_record(SHEET, &[0; 8], &mut stream);
    write_record(END_OF_PART, &[], &mut stream);
    let offset = stream.len() as u32;
    stream[sheet..sheet + 4].copy_from_slice(&offset.to_le_bytes());
    write_record(START_OF_PART, &version, &mut stream);
    stream.extend_from_slice(records);
    write_record(END_OF_PART, &[], &mut stream);

    let mut options = XlsOptions::default();
    options.max_cells = 2 * (SMALL_RECTANGLE + MAX_SPARSENESS * cells);
    Xls::new_with_options(container::pack(&stream).ok()?, options).ok()?.worksheet_formula("").ok()
}
