//! A table of text as a workbook.

use std::borrow::Cow;
use std::io::{BufWriter, Write};

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use super::{TextColumns, TextWriter};
use crate::error::{Code, Error, Result};
use crate::guard;
use crate::io::Target;
use crate::output::xlsx::new_workbook;
use crate::text::thousands;

const MAX_ROWS: u64 = 1_048_576;
/// In characters. It fits an ID or a class.
const COLUMN_WIDTH: u8 = 20;

pub(super) struct XlsxText<'a> {
    target: &'a Target,
    workbook: Workbook,
    next_row: u32,
}

impl<'a> XlsxText<'a> {
    pub(super) fn new(target: &'a Target, columns: &TextColumns<'_>) -> Result<Self> {
        if columns.rows >= MAX_ROWS {
            let (limit, rows) = (thousands(MAX_ROWS), thousands(columns.rows + 1));
            let cause = format!("a sheet holds {limit} rows, header included; this table has {rows}");
            return Err(Error::new(Code::PastLimit, cause)
                .in_file(&target.shown)
                .with_remedy("write CSV or Parquet instead"));
        }
        let mut table = Self { target, workbook: new_workbook().map_err(|error| target.failed(error))?, next_row: 1 };
        table.with_workbook(|workbook| {
            let sheet = workbook.add_worksheet_with_constant_memory()?.set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?;
            for (column, &name) in (0..).zip(&columns.names) {
                sheet.set_column_width(column, COLUMN_WIDTH)?;
                sheet.write_string_with_format(0, column, name, &Format::new().set_bold())?;
            }
            Ok(())
        })?;
        Ok(table)
    }

    /// The writer panics if it can't write its temporary file.
    fn with_workbook(&mut self, work: impl FnOnce(&mut Workbook) -> Result<(), XlsxError>) -> Result<()> {
        let outcome = guard::catch(|| work(&mut self.workbook)).map_err(|panic| self.target.failed(panic))?;
        outcome.map_err(|error| self.target.failed(error))
    }
}

impl TextWriter for XlsxText<'_> {
    fn push(&mut self, cells: &[Cow<'_, str>]) -> Result<()> {
        let row = self.next_row;
        self.next_row += 1;
        self.with_workbook(|workbook| {
            let sheet = workbook.worksheet_from_index(0)?;
            let mut filled = (0..).zip(cells).filter(|(_, cell)| !cell.is_empty());
            filled.try_for_each(|(column, cell)| sheet.write_string(row, column, &**cell).map(drop))
        })
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        let mut output = BufWriter::new(self.target.open()?);
        self.with_workbook(|workbook| workbook.save_to_writer(&mut output))?;
        output.flush().map_err(|error| self.target.failed(error))
    }
}
