//! The CSV files that have columns of their own: rejects, frequencies, changes and the batch index.

use std::io::Write;

use super::formulas::is_formula;
use crate::error::Result;
use crate::io::encoding::Encoder;
use crate::io::{Output, Target};
use crate::options::Formulas;

/// Always UTF-8, with decimal points, so that a program can read it back.
pub(crate) struct RecordWriter<'a> {
    target: &'a Target,
    writer: csv::Writer<Output>,
    escapes: bool,
    /// How many rows have text that looks like a formula.
    formula_rows: u64,
}

impl<'a> RecordWriter<'a> {
    pub(crate) fn new(target: &'a Target, encoder: Encoder, formulas: Option<Formulas>, delimiter: u8) -> Result<Self> {
        let mut output = target.open()?;
        output.write_all(encoder.to_utf_8().bom()).map_err(|error| target.failed(error))?;
        Ok(Self {
            target,
            writer: csv::WriterBuilder::new().delimiter(delimiter).from_writer(output),
            escapes: formulas != Some(Formulas::Keep),
            formula_rows: 0,
        })
    }

    pub(crate) fn push(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let mut has_formula = false;
        for cell in cells {
            let cell = cell.as_ref();
            let is_formula = is_formula(cell.as_bytes());
            has_formula |= is_formula;
            let escaped = (is_formula && self.escapes).then(|| format!("'{cell}"));
            self.writer.write_field(escaped.as_deref().unwrap_or(cell)).map_err(|error| self.target.failed(error))?;
        }
        self.writer.write_record(None::<&str>).map_err(|error| self.target.failed(error))?;
        self.formula_rows += u64::from(has_formula);
        Ok(())
    }

    /// Returns how many rows had text that looks like a formula.
    pub(crate) fn finish(mut self) -> Result<u64> {
        self.writer.flush().map_err(|error| self.target.failed(error))?;
        Ok(self.formula_rows)
    }
}
