//! What a format must provide to be read.

use std::any::Any;

use super::csv::{CsvReader, RawColumn};
use crate::error::{Location, Result};
use crate::note::Notes;
use crate::rows::{Cell, FieldCount};
use crate::summary::Input;
use crate::table::Header;

/// One table: a file, a sheet or a frame. Its columns are called fields.
pub(crate) trait Source: Any + Send + Sync {
    fn header(&self) -> &Header;

    /// Its entry in the summary, without the decimal mark.
    fn describe(&self) -> Input;

    /// About how many bytes its chunks add up to, for progress.
    fn size(&self) -> u64;

    /// A reader with nothing loaded. There are a few at once, on different threads.
    fn reader(&self) -> Box<dyn Reader + '_>;

    /// Fails if the file has changed since it was opened.
    fn check_unchanged(&self) -> Result<()> {
        Ok(())
    }

    /// Looks through a file that was taken for UTF-8 from its start alone. Returns whether it turned out not to be.
    fn guess_encoding_again(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// Makes merged cells give their value to every row that they cover, in the fields that need that.
    fn fill_merged_cells(&mut self, _fields: &UsedFields) {}

    /// How many cells of a field it shows as percentages.
    fn percentages_in(&self, _field: usize) -> u64 {
        0
    }

    /// Whether it shows the cell on a `line` as a percentage.
    fn shows_percentage(&self, _line: u64, _field: usize) -> bool {
        false
    }

    /// Adds what a user should know about how it was read. `locate` gives the location of a line or row.
    fn add_notes(&self, _fields: &UsedFields, _locate: &dyn Fn(u64) -> Location, _notes: &mut Notes) {}
}

/// The fields of one source that the rule uses.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "workbook"), expect(dead_code))]
pub(crate) struct UsedFields {
    pub id: Vec<usize>,
    /// The scores, the tie-breaks and any other columns of numbers.
    pub numeric: Vec<usize>,
    pub groups: Vec<usize>,
}

/// Holds the rows of one chunk at a time, and reuses its memory for the next.
pub(crate) trait Reader: Send {
    /// The chunk after `previous`, or the first. Text is cut into chunks of about `block_size` bytes.
    fn next_chunk(&mut self, previous: Option<&Chunk>, block_size: usize) -> Result<Option<Chunk>>;

    /// A small chunk at the start and one at the end, which may overlap. The lines of the second may not be the true ones.
    fn edge_chunks(&mut self) -> Result<Vec<Chunk>>;

    fn load(&mut self, chunk: &Chunk) -> Result<()>;

    /// The rows loaded. Blank ones are left out.
    fn len(&self) -> usize;

    /// The line or row of the file on which `row` starts, from 1.
    fn line(&self, row: usize) -> u64;

    /// `scratch` holds the text of a cell that has to be unquoted or decoded.
    fn cell<'s>(&'s self, row: usize, field: usize, scratch: &'s mut Vec<u8>) -> Result<Cell<'s>>;

    /// A faster way to the same cells, if the field has one.
    fn column(&self, _field: usize) -> Result<Option<ColumnView<'_>>> {
        Ok(None)
    }

    /// Whether every cell of a field is known, without reading it, to have a digit in it.
    fn all_have_digits(&self, _field: usize) -> bool {
        false
    }

    /// Whether a cell has a formula that reaches over a range of other rows, as `AVERAGE(C2:C40)` does.
    fn summarizes_rows(&self, _row: usize, _field: usize) -> bool {
        false
    }

    /// The rows that have more or fewer fields than the header.
    fn wrong_field_counts(&self) -> &[FieldCount] {
        &[]
    }

    /// For the writers that copy CSV bytes.
    fn as_csv(&self) -> Option<&CsvReader<'_>> {
        None
    }

    /// Frees decoded columns. One that is needed again is decoded again.
    fn release(&mut self) {}

    /// Fails if the rows broke off before the chunk's end. It is asked after those rows, whose errors come first.
    fn check_complete(&mut self) -> Result<()> {
        Ok(())
    }
}

/// The usual kinds of column, which can be read row after row without a test of each cell's type.
#[derive(Clone, Copy)]
pub(crate) enum ColumnView<'a> {
    Raw(RawColumn<'a>),
    Stored(super::StoredColumn<'a>),
    #[cfg(feature = "parquet")]
    Integers(&'a [i64]),
    #[cfg(feature = "parquet")]
    Texts(super::arrow::TextColumn<'a>),
}

/// Where a batch lies in its source. Every pass reads the same chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Chunk {
    /// Its position among the source's chunks.
    pub index: usize,
    pub row_group: usize,
    /// In bytes for CSV and sheets; in rows for a row group or a frame.
    pub start: u64,
    pub len: usize,
    pub first_line: u64,
    /// In CSV, the first line of the next chunk.
    pub next_line: u64,
    /// Its share of the source's size.
    pub bytes: u64,
}

impl Chunk {
    /// [`Reader::next_chunk`], for a source that knows its `chunks` from the start.
    #[cfg(any(feature = "parquet", feature = "workbook"))]
    pub(super) fn after(previous: Option<&Self>, chunks: &[Self]) -> Option<Self> {
        let index = previous.map_or(0, |previous| previous.index + 1);
        chunks.get(index).map(|chunk| Self { index, ..*chunk })
    }
}
