//! Choosing the writer of the annotated table.

use std::path::Path;

use super::csv::{CsvTable, Dialect, RowFormat};
use super::{AnySink, Layout};
use crate::error::{Code, Error, Result};
use crate::input::Part;
use crate::io::{Target, descriptor, extension};
use crate::options::{Formulas, OutputFormat};
use crate::remedy::Remedy;
use crate::summary::InputFormat;

impl OutputFormat {
    /// The format that the path's extension names. Streams and devices have none, and take CSV.
    pub(crate) fn of_path(path: &Path) -> Result<Self> {
        let is_stream =
            || descriptor(path).is_some() || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        match extension(path).parse() {
            Ok(format) => Ok(format),
            Err(_) if is_stream() => Ok(Self::Csv),
            Err(_) => Err(Error::new(Code::BadOutput, "its extension is not .csv, .tsv, .parquet or .xlsx")
                .in_file(path)
                .with_remedy(Remedy::new("use one of those, or name the format").ask("output_format", "FORMAT"))),
        }
    }

    pub(crate) fn like(input: &Part) -> Self {
        match input.format {
            InputFormat::Csv => Self::Csv,
            InputFormat::Parquet | InputFormat::Frame => Self::Parquet,
            _ => Self::Xlsx,
        }
    }

    #[cfg(not(all(feature = "parquet", feature = "workbook")))]
    pub(super) fn not_built(self) -> Error {
        Error::new(Code::BadOutput, format!("this build can't write {self}"))
            .with_remedy("build with the default features")
    }

    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv)
    }
}

/// Where the annotated table goes, and as what.
pub(crate) struct Table {
    pub target: Target,
    pub format: OutputFormat,
}

impl Table {
    /// `rows` is how many the table will have.
    #[cfg_attr(not(feature = "workbook"), allow(unused_variables))]
    pub(crate) fn sink<'a>(
        &'a self,
        layout: &'a Layout<'a>,
        mut dialect: Dialect,
        formulas: Option<Formulas>,
        rows: u64,
    ) -> Result<Box<dyn AnySink + 'a>> {
        match self.format {
            #[cfg(feature = "parquet")]
            OutputFormat::Parquet => return Ok(Box::new(super::parquet::ParquetTable::new(layout, &self.target)?)),
            #[cfg(feature = "workbook")]
            OutputFormat::Xlsx => return Ok(Box::new(super::xlsx::XlsxTable::new(layout, &self.target, rows)?)),
            OutputFormat::Csv => {}
            OutputFormat::Tsv => dialect.delimiter = b'\t',
            #[cfg(not(all(feature = "parquet", feature = "workbook")))]
            format => return Err(format.not_built()),
        }
        // What was text in a workbook would turn into a formula on the way back. From CSV or Parquet, the table is data.
        let is_from_workbook = layout.cohort.has_workbook();
        let escapes = formulas.map_or(is_from_workbook, |formulas| formulas == Formulas::Escape);
        Ok(Box::new(CsvTable::new(RowFormat::new(layout, dialect, layout.fields(), escapes)?, &self.target)?))
    }
}
