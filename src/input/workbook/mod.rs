//! Workbooks. Each format streams its sheets once into a compact private copy, which the passes then read.

mod budget;
mod choose;
mod columns;
mod copier;
mod dummies;
mod format;
mod formula;
mod grid;
mod heading;
mod html;
mod merges;
mod ods;
mod package;
mod record;
mod rows;
mod sheet;
mod xls;
mod xlsx;
mod xml;

use super::{Hints, Source};
use crate::error::{Code, Error, Result};
use crate::guard;
use crate::io::{Spool, Store};
use crate::summary::InputFormat;
use budget::Budget;
use copier::Copier;
use grid::Grid;
use package::Package;
use sheet::{Book, Sheet, Unread};

type Decoded<T> = Result<T, Box<dyn std::error::Error>>;

/// The sheets to read. `format` is what the file's first bytes suggest, so any zip archive comes as xlsx.
pub(super) fn open(
    store: &Store,
    format: InputFormat,
    hints: &Hints,
    spool: &mut Spool<'_>,
) -> Result<Vec<Box<dyn Source>>> {
    let page = if format == InputFormat::Html { Some(html::Page::decode(store, hints, spool)?) } else { None };
    let budget = Budget::for_file(store.len);
    let mut copier = Copier::new(&hints.sheets, spool, &budget);
    let mut cut_at = None;
    let format = guard::decode(&store.name, "workbook", || match &page {
        Some(page) => {
            cut_at = html::copy(page, &mut copier)?;
            Ok(format)
        }
        None if format == InputFormat::Xls => xls::copy(store, &mut copier).map(|()| format),
        None => copy_package(store, &mut copier),
    })?;
    store.check_unchanged()?;
    let (copy, grids) = copier.into_copy(&store.name)?;
    let book = Book { format, copy, encoding: page.map(|page| page.encoding) };

    let choice = choose::choose(grids, &book.copy, hints)?;
    // Only the first sheet reports what was not read.
    let mut unread = Unread { sheets: choice.unread, cut_at };
    let sheet = |grid: Grid| {
        let name = grid.name.clone();
        match Sheet::new(book.clone(), grid, std::mem::take(&mut unread), hints) {
            Ok(sheet) => Ok(Box::new(sheet) as Box<dyn Source>),
            Err(error) => Err(error.in_sheet(Some(name))),
        }
    };
    choice.grids.into_iter().map(sheet).collect()
}

fn copy_package(store: &Store, copier: &mut Copier<'_, '_>) -> Decoded<InputFormat> {
    let mut package = Package::open(store, copier.budget)?;
    if ods::is_ods(&mut package)? {
        ods::copy(&mut package, copier)?;
        return Ok(InputFormat::Ods);
    }
    xlsx::copy(&mut package, copier)?;
    Ok(InputFormat::Xlsx)
}

fn needs_password() -> Error {
    Error::new(Code::UnsupportedFormat, "this workbook is password-protected")
        .with_remedy("open it in a spreadsheet, and save a copy without a password")
}

fn past_limit(cause: impl Into<String>) -> Error {
    Error::new(Code::PastLimit, cause).with_remedy("save the sheet as CSV")
}

#[cfg(test)]
mod tests {
    use rust_xlsxwriter::{Formula, Workbook};

    use super::*;
    use crate::control::Control;

    #[test]
    fn a_footer_summarizes_rows_and_a_formula_that_every_student_has_does_not() {
        let mut book = Workbook::new();
        let sheet = book.add_worksheet().write_row(0, 0, ["id", "score", "rank"]).unwrap();
        let formula = |text: String| Formula::new(text).set_result("1");
        for row in 1..=6 {
            sheet.write(row, 0, formula(format!("MAX(A$1:A{row})+1"))).unwrap().write(row, 1, row).unwrap();
            sheet.write(row, 2, formula(format!("RANK(B{},B$2:B$7)", row + 1))).unwrap();
        }
        sheet.write(7, 1, formula("SUM(B2:B7)".into())).unwrap();

        let control = Control::default();
        let mut spool = Spool::new(&control);
        spool.write(&book.save_to_buffer().unwrap()).unwrap();
        let store = spool.finish("in.xlsx").unwrap();
        let sheets = open(&store, InputFormat::Xlsx, &Hints::default(), &mut spool).unwrap();
        let mut reader = sheets[0].reader();
        let chunk = reader.next_chunk(None, 0).unwrap().unwrap();
        reader.load(&chunk).unwrap();
        let cells = (0..reader.len()).flat_map(|row| (0..3).map(move |field| (row, field)));
        assert_eq!(Vec::from_iter(cells.filter(|&(row, field)| reader.summarizes_rows(row, field))), [(6, 1)]);
    }
}
