//! A run of rows from any source, seen through the cohort's columns.

use std::sync::OnceLock;

#[cfg(feature = "polars")]
use super::arrow::Columns;
use super::csv::{Block, CsvFile};
#[cfg(feature = "workbook")]
use super::workbook::SheetRows;
use super::{Origin, Part, Source};
use crate::error::{Error, Place, Result};
use crate::rows::{Cell, Cells, Misshapen};

/// Where a batch lies. Every pass reads the same chunks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Chunk {
    pub part: usize,
    pub row_group: usize,
    /// In bytes for CSV and sheets; in rows for a row group or a frame.
    pub start: u64,
    pub len: usize,
    pub first_line: u64,
    /// Its share of the input, for progress.
    pub bytes: u64,
}

/// The memory behind a batch, reused for the next.
#[derive(Default)]
pub(super) struct Buffers {
    pub block: Block,
    #[cfg(feature = "polars")]
    columns: Columns,
    #[cfg(feature = "workbook")]
    sheet: SheetRows,
}

impl Buffers {
    /// Lets go of decoded columns. One that is needed again is decoded again.
    pub(super) fn release(&mut self) {
        #[cfg(feature = "polars")]
        self.columns.release();
    }

    /// Fails if the rows broke off before the chunk's end.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.release();
        self.block.broken_off.take().map_or(Ok(()), Err)
    }

    /// `is_read` says that the chunk's bytes are here already, from finding its end.
    pub(super) fn load(&mut self, part: &Part, chunk: &Chunk, is_read: bool) -> Result<()> {
        match &part.source {
            Source::Csv(file) => self.block.load(file, &part.header, chunk, is_read),
            #[cfg(feature = "polars")]
            Source::Parquet(_) | Source::Frame(_) => {
                self.columns.reset(part.header.names.len());
                Ok(())
            }
            #[cfg(feature = "workbook")]
            Source::Sheet(sheet) => self.sheet.load(sheet, chunk),
        }
    }
}

pub(crate) struct Batch<'a> {
    /// Its place among the cohort's chunks.
    pub index: usize,
    pub chunk: &'a Chunk,
    pub part: &'a Part,
    pub(super) buffers: &'a Buffers,
    /// Cells are decoded when first asked for. One that can't be reads as empty, and leaves its error here.
    pub(super) failure: OnceLock<Error>,
}

impl Batch<'_> {
    /// The line or row of the file on which `row` starts.
    pub(crate) fn line(&self, row: usize) -> u64 {
        match &self.part.source {
            Source::Csv(_) => self.chunk.first_line + self.buffers.block.lines_before(row),
            #[cfg(feature = "polars")]
            Source::Parquet(_) | Source::Frame(_) => self.chunk.first_line + row as u64,
            #[cfg(feature = "workbook")]
            Source::Sheet(_) => self.buffers.sheet.line(row),
        }
    }

    pub(crate) fn place(&self, row: usize) -> Place {
        self.part.place(self.line(row))
    }

    /// The bytes behind the rows, if they are CSV.
    pub(crate) fn csv(&self) -> Option<(&CsvFile, &Block)> {
        self.part.csv().map(|file| (file, &self.buffers.block))
    }

    /// A column's values, if they lie ready in memory with no nulls among them.
    #[cfg_attr(not(feature = "polars"), allow(unused_variables))]
    pub(crate) fn full_column(&self, column: usize) -> Option<FullColumn<'_>> {
        #[cfg(feature = "polars")]
        if let (&Origin::Field(field), Source::Parquet(_) | Source::Frame(_)) =
            (&self.part.origins[column], &self.part.source)
        {
            return self.column(field).full();
        }
        None
    }

    /// A row as it is in a CSV file, or as it would be.
    pub(crate) fn row_text(&self, row: usize) -> String {
        if let Some((file, block)) = self.csv() {
            return file
                .encoding
                .stored
                .decode_without_bom_handling(block.raw_row(row, block.fields(row)).0)
                .0
                .into_owned();
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        // Writing to a vector can't fail.
        let _ = writer.write_record((0..self.width()).map(|column| self.string(row, column)));
        String::from_utf8_lossy(writer.into_inner().unwrap_or_default().trim_ascii_end()).into_owned()
    }

    /// The same rows, for a message to quote from: a cell that can't be decoded doesn't fail the run.
    pub(crate) fn for_quoting(&self) -> Self {
        Self { failure: OnceLock::new(), ..*self }
    }

    /// Fails if any cell asked for so far could not be decoded.
    pub(super) fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn undecodable(&self, file: &CsvFile, row: usize) {
        self.failure.get_or_init(|| file.encoding.malformed().at(self.place(row)));
    }

    #[cfg(feature = "polars")]
    fn column(&self, field: usize) -> &super::arrow::Column {
        let decode = || match &self.part.source {
            Source::Parquet(file) => file.decode(self.chunk, field),
            Source::Frame(frame) => frame.decode(self.chunk, field),
            _ => Ok(super::arrow::Column::Null),
        };
        self.buffers.columns.get(field, decode).unwrap_or_else(|error| {
            let place =
                || Place { file: self.part.file(), ..Place::default() }.in_column(&self.part.header.names[field]);
            self.failure.get_or_init(|| error.clone().at(place()));
            &super::arrow::Column::Null
        })
    }
}

/// The two usual kinds of column, which can be read row after row without a test of their type.
#[derive(Clone, Copy)]
pub(crate) enum FullColumn<'a> {
    Integers(&'a [i64]),
    #[cfg(feature = "polars")]
    Texts(&'a polars_arrow::array::Utf8ViewArray),
}

impl Cells for Batch<'_> {
    #[inline]
    fn len(&self) -> usize {
        match &self.part.source {
            Source::Csv(_) => self.buffers.block.len(),
            #[cfg(feature = "polars")]
            Source::Parquet(_) | Source::Frame(_) => self.chunk.len,
            #[cfg(feature = "workbook")]
            Source::Sheet(_) => self.buffers.sheet.len(),
        }
    }

    fn width(&self) -> usize {
        self.part.origins.len()
    }

    #[inline]
    fn cell<'s>(&'s self, row: usize, column: usize, spare: &'s mut Vec<u8>) -> Cell<'s> {
        let field = match &self.part.origins[column] {
            Origin::Constant(value) if value.is_empty() => return Cell::Empty,
            Origin::Constant(value) => return Cell::Text(value.as_bytes()),
            Origin::Field(field) => *field,
        };
        match &self.part.source {
            Source::Csv(file) => Cell::Text(self.buffers.block.text(file, row, field, spare).unwrap_or_else(|| {
                self.undecodable(file, row);
                &[]
            })),
            #[cfg(feature = "polars")]
            Source::Parquet(_) | Source::Frame(_) => self.column(field).cell(row),
            #[cfg(feature = "workbook")]
            Source::Sheet(sheet) => self.buffers.sheet.cell(sheet, row, field),
        }
    }

    #[inline(always)]
    fn each_cell(&self, column: usize, mut visit: impl FnMut(usize, Cell<'_>)) {
        match (&self.part.origins[column], &self.part.source) {
            (&Origin::Field(field), Source::Csv(file)) => {
                if let Some(row) = self.buffers.block.each_text(
                    file,
                    field,
                    #[inline(always)]
                    |row, text| visit(row, Cell::Text(text)),
                ) {
                    self.undecodable(file, row);
                }
            }
            #[cfg(feature = "polars")]
            (&Origin::Field(field), Source::Parquet(_) | Source::Frame(_)) => {
                self.column(field).each_cell(self.len(), visit)
            }
            _ => {
                let mut spare = Vec::new();
                (0..self.len()).for_each(|row| visit(row, self.cell(row, column, &mut spare)));
            }
        }
    }

    fn all_have_digits(&self, column: usize) -> bool {
        match (&self.part.origins[column], &self.part.source) {
            #[cfg(feature = "polars")]
            (&Origin::Field(field), Source::Parquet(file)) => file.all_have_digits(self.chunk, field).unwrap_or(false),
            _ => false,
        }
    }

    fn misshapen(&self) -> &[Misshapen] {
        self.csv().map_or(&[], |(_, block)| &block.misshapen)
    }
}
