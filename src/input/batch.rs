//! A run of rows from any source, seen through the cohort's columns.

use std::cell::OnceCell;

use super::csv::CsvReader;
use super::{Chunk, Cohort, ColumnView, Origin, Part, Reader};
use crate::error::{Error, Location, Result};
use crate::parallel::Turn;
use crate::rows::{Cell, Cells, FieldCount};

pub(crate) struct Batch<'a> {
    /// Its position among the cohort's batches.
    pub index: usize,
    pub chunk: &'a Chunk,
    pub part: &'a Part,
    pub part_index: usize,
    reader: &'a dyn Reader,
    pub(super) turn: Option<&'a Turn<'a>>,
    /// Cells are decoded when first asked for. One that can't be reads as empty, and leaves its error here.
    failure: OnceCell<Error>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(
        cohort: &'a Cohort,
        part_index: usize,
        index: usize,
        chunk: &'a Chunk,
        reader: &'a dyn Reader,
    ) -> Self {
        Self { index, chunk, part: &cohort.parts[part_index], part_index, reader, turn: None, failure: OnceCell::new() }
    }

    /// Runs `work` after that of all earlier batches of the pass. It must be called at most once for each.
    pub(crate) fn in_turn(&self, work: impl FnOnce()) {
        match self.turn {
            Some(turn) => turn.take(work),
            None => work(),
        }
    }

    /// See [`Reader::summarizes_rows`].
    pub(crate) fn summarizes_rows(&self, row: usize, column: usize) -> bool {
        self.part.field(column).is_some_and(|field| self.reader.summarizes_rows(row, field))
    }

    /// The line or row of the file on which `row` starts.
    pub(crate) fn line(&self, row: usize) -> u64 {
        self.reader.line(row)
    }

    pub(crate) fn location(&self, row: usize) -> Location {
        self.part.location(self.line(row))
    }

    /// The bytes behind the rows, if they are CSV.
    pub(crate) fn csv(&self) -> Option<&CsvReader<'_>> {
        self.reader.as_csv()
    }

    /// A faster way to a column's cells, if it has one.
    pub(crate) fn view(&self, column: usize) -> Option<ColumnView<'_>> {
        self.reader.column(self.part.field(column)?).unwrap_or_else(|error| self.fail(error, None))
    }

    /// A row as it is in a CSV file, or as it would be.
    pub(crate) fn row_text(&self, row: usize) -> String {
        if let Some(csv) = self.csv() {
            return csv.row_text(row);
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        // Writing to a vector can't fail.
        let _ = writer.write_record((0..self.width()).map(|column| self.string(row, column)));
        String::from_utf8_lossy(writer.into_inner().unwrap_or_default().trim_ascii_end()).into_owned()
    }

    /// The same rows, for a message to quote from: a cell that can't be decoded doesn't fail the run.
    pub(crate) fn for_quoting(&self) -> Self {
        Self { failure: OnceCell::new(), ..*self }
    }

    /// Fails if any cell asked for so far could not be decoded.
    pub(super) fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    #[cold]
    fn fail<T>(&self, error: Error, instead: T) -> T {
        self.failure.get_or_init(|| error);
        instead
    }
}

impl Cells for Batch<'_> {
    #[inline]
    fn len(&self) -> usize {
        self.reader.len()
    }

    fn width(&self) -> usize {
        self.part.origins.len()
    }

    #[inline]
    fn cell<'s>(&'s self, row: usize, column: usize, scratch: &'s mut Vec<u8>) -> Cell<'s> {
        match &self.part.origins[column] {
            Origin::Field(field) => {
                self.reader.cell(row, *field, scratch).unwrap_or_else(|error| self.fail(error, Cell::Empty))
            }
            Origin::Constant(value) if value.is_empty() => Cell::Empty,
            Origin::Constant(value) => Cell::Text(value.as_bytes()),
        }
    }

    /// Each view gets a loop of its own, in which `visit` is compiled for just that type of cell.
    #[inline(always)]
    fn each_cell(&self, column: usize, mut visit: impl FnMut(usize, Cell<'_>)) {
        match self.view(column) {
            Some(ColumnView::Raw(raw)) => raw.each(
                #[inline(always)]
                |row, text| visit(row, Cell::Text(text)),
            ),
            #[cfg(feature = "parquet")]
            Some(ColumnView::Integers(values)) => {
                for (row, &value) in values.iter().enumerate() {
                    visit(row, Cell::Integer(value));
                }
            }
            #[cfg(feature = "parquet")]
            Some(ColumnView::Texts(texts)) => {
                for (row, text) in texts.values_iter().enumerate() {
                    visit(row, Cell::Text(text.as_bytes()));
                }
            }
            None => {
                let mut scratch = Vec::new();
                for row in 0..self.len() {
                    visit(row, self.cell(row, column, &mut scratch));
                }
            }
        }
    }

    fn all_have_digits(&self, column: usize) -> bool {
        self.part.field(column).is_some_and(|field| self.reader.all_have_digits(field))
    }

    fn wrong_field_counts(&self) -> &[FieldCount] {
        self.reader.wrong_field_counts()
    }
}
