//! A table of text as CSV.

use std::borrow::Cow;
use std::io::{BufWriter, Write};

use super::{Buffer, Dialect};
use crate::error::Result;
use crate::io::encoding::Encoder;
use crate::io::{Output, Target};
use crate::options::{DecimalMark, Formulas};
use crate::output::text_table::{TextColumns, TextWriter};

pub(crate) struct CsvText<'a> {
    target: &'a Target,
    output: BufWriter<Output>,
    dialect: Dialect,
    escapes: bool,
    row: Buffer,
}

impl<'a> CsvText<'a> {
    pub(crate) fn new(target: &'a Target, columns: &TextColumns<'_>, delimiter: u8) -> Result<Self> {
        let encoder = Encoder::utf_8(columns.has_bom);
        let mut table = Self {
            target,
            output: BufWriter::new(target.open()?),
            dialect: Dialect { delimiter, line_end: b"\n", decimal: DecimalMark::Point, encoder },
            escapes: columns.formulas != Some(Formulas::Keep),
            row: Buffer::default(),
        };
        table.output.write_all(encoder.bom()).map_err(|error| target.failed(error))?;
        table.push(&Vec::from_iter(columns.names.iter().copied().map(Cow::from)))?;
        Ok(table)
    }
}

impl TextWriter for CsvText<'_> {
    fn push(&mut self, cells: &[Cow<'_, str>]) -> Result<()> {
        self.row.set_len(0);
        for (index, cell) in cells.iter().enumerate() {
            if index > 0 {
                self.row.push_byte(self.dialect.delimiter);
            }
            self.dialect.push_field(cell.as_bytes(), self.escapes, &mut self.row)?;
        }
        self.row.push(self.dialect.line_end);
        self.output.write_all(&self.row).map_err(|error| self.target.failed(error))
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.output.flush().map_err(|error| self.target.failed(error))
    }
}
