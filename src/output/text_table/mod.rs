//! A table of plain text that stems from no one input, in any output format.

#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "workbook")]
mod xlsx;

use std::borrow::Cow;

use super::Table;
use super::csv::CsvText;
use crate::error::Result;
use crate::options::{Formulas, OutputFormat};

/// What a writer must know before the first row.
pub(crate) struct TextColumns<'a> {
    pub names: Vec<&'a str>,
    #[cfg_attr(not(feature = "workbook"), expect(dead_code))]
    pub rows: u64,
    /// These two are for CSV.
    pub has_bom: bool,
    pub formulas: Option<Formulas>,
}

pub(crate) trait TextWriter {
    /// Takes a cell for each column. An empty one is null where the format has that.
    fn push(&mut self, cells: &[Cow<'_, str>]) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<()>;
}

impl Table {
    pub(crate) fn text_writer<'a>(&'a self, columns: &TextColumns<'_>) -> Result<Box<dyn TextWriter + 'a>> {
        Ok(match self.format {
            OutputFormat::Csv => Box::new(CsvText::new(&self.target, columns, b',')?),
            OutputFormat::Tsv => Box::new(CsvText::new(&self.target, columns, b'\t')?),
            #[cfg(feature = "parquet")]
            OutputFormat::Parquet => Box::new(parquet::ParquetText::new(&self.target, columns)?),
            #[cfg(feature = "workbook")]
            OutputFormat::Xlsx => Box::new(xlsx::XlsxText::new(&self.target, columns)?),
            #[cfg(not(all(feature = "parquet", feature = "workbook")))]
            format => return Err(format.not_built()),
        })
    }
}
