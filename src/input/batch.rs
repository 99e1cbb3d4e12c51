//! A run of rows from any source, seen through the cohort's columns.

use std::cell::OnceCell;
use std::rc::Rc;

use super::csv::CsvReader;
use super::{Chunk, Cohort, ColumnView, JoinedFile, JoinedRows, NONE, Origin, Part, Reader};
use crate::error::{Error, Location, Position, Result};
use crate::parallel::Turn;
use crate::rows::{Cell, Cells, Fault, FieldCount};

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
    cohort: &'a Cohort,
    /// Those of each joined file. They are looked up together, when first asked for.
    joined_rows: Rc<OnceCell<Vec<JoinedRows>>>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(
        cohort: &'a Cohort,
        part_index: usize,
        index: usize,
        chunk: &'a Chunk,
        reader: &'a dyn Reader,
    ) -> Self {
        Self {
            index,
            chunk,
            part: &cohort.parts[part_index],
            part_index,
            reader,
            turn: None,
            failure: OnceCell::new(),
            cohort,
            joined_rows: Rc::default(),
        }
    }

    /// Runs `work` after that of all earlier batches, unless a cell could not be decoded.
    pub(crate) fn in_turn(&self, work: impl FnOnce()) -> Result<()> {
        self.check()?;
        debug_assert!(self.turn.is_some(), "only the work of a pass has turns");
        match self.turn {
            Some(turn) => turn.take(work)?,
            None => work(),
        }
        Ok(())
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

    /// The joined file, and the row of it, from which a cell comes.
    pub(crate) fn joined_row(&self, row: usize, column: usize) -> Option<(&'a JoinedFile, usize)> {
        let file = self.cohort.joined_column(column)?.file;
        Some((&self.cohort.joined.files[file], self.row_in(file, row)?))
    }

    /// The part, the line and the column in which a cell is written. That is in the joined row, if it comes from one.
    fn origin(&self, row: usize, column: usize) -> (&'a Part, u64, usize) {
        match self.cohort.joined_column(column).zip(self.joined_row(row, column)) {
            Some((joined, (file, row))) => (&file.table.parts[file.rows.part(row)], file.rows.line(row), joined.column),
            None => (self.part, self.line(row), column),
        }
    }

    /// Whether a workbook shows the cell as a percentage.
    pub(crate) fn shows_percentage(&self, row: usize, column: usize) -> bool {
        let (part, line, column) = self.origin(row, column);
        part.field(column).is_some_and(|field| part.source.shows_percentage(line, field))
    }

    /// The row's location, or that of the joined row if the cell comes from one.
    pub(crate) fn cell_location(&self, row: usize, column: usize) -> Location {
        let (part, line, column) = self.origin(row, column);
        part.cell_location(line, Some(column))
    }

    pub(crate) fn fault_location(&self, row: usize, fault: Fault) -> Location {
        fault.column().map_or_else(|| self.location(row), |column| self.cell_location(row, column))
    }

    /// The file, the line and the text of the row that has the `fault`, for the rejects file.
    pub(crate) fn faulty_row(&self, row: usize, fault: Fault) -> (String, u64, String) {
        let (table, text) = match fault.column().and_then(|column| self.joined_row(row, column)) {
            Some((file, row)) => (&file.table, csv_record(file.strings(row, 0..file.table.names.len()))),
            None => (self.cohort, self.row_text(row)),
        };
        let Location { file, sheet, position, .. } = self.fault_location(row, fault);
        let (file, parts) = (file.unwrap_or_default(), &table.pivoted().map_or(table, |pivoted| &pivoted.long).parts);
        let has_several_sheets = parts.windows(2).any(|pair| pair[0].name == pair[1].name);
        let name = sheet.filter(|_| has_several_sheets).map_or(file.clone(), |sheet| format!("{file}[{sheet}]"));
        (name, position.map_or(0, Position::number), text)
    }

    #[inline]
    pub(crate) fn rows_in(&self, file: usize) -> &JoinedRows {
        &self.joined_rows.get_or_init(|| self.cohort.joined.look_up(self))[file]
    }

    #[inline]
    fn row_in(&self, file: usize, row: usize) -> Option<usize> {
        let found = self.rows_in(file).numbers[row];
        (found != NONE).then_some(found as usize)
    }

    #[inline(never)]
    fn joined_cell<'s>(&'s self, row: usize, index: usize, scratch: &'s mut Vec<u8>) -> Cell<'s> {
        let joined = &self.cohort.joined;
        let column = &joined.columns[index];
        self.row_in(column.file, row).map_or(Cell::Empty, |row| joined.cell(column, row, scratch))
    }

    /// The bytes behind the rows, if they are CSV.
    pub(crate) fn csv(&self) -> Option<&CsvReader<'_>> {
        self.reader.as_csv()
    }

    /// A faster way to a column's cells, if it has one.
    pub(crate) fn view(&self, column: usize) -> Option<ColumnView<'_>> {
        if let Some(joined) = self.cohort.joined_column(column) {
            return self.cohort.joined.view(joined, self.rows_in(joined.file)).map(ColumnView::Stored);
        }
        self.reader.column(self.part.field(column)?).unwrap_or_else(|error| self.fail(error, None))
    }

    /// A row as it is in a CSV file, or as it would be.
    fn row_text(&self, row: usize) -> String {
        match self.csv() {
            Some(csv) => csv.row_text(row),
            None => csv_record((0..self.width()).map(|column| self.string(row, column))),
        }
    }

    /// The same rows, for a message to quote from: a cell that can't be decoded doesn't fail the run.
    pub(crate) fn for_quoting(&self) -> Self {
        Self { failure: OnceCell::new(), joined_rows: Rc::clone(&self.joined_rows), ..*self }
    }

    /// Fails if any cell asked for so far could not be decoded.
    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    #[cold]
    fn fail<T>(&self, error: Error, instead: T) -> T {
        self.failure.get_or_init(|| error);
        instead
    }
}

fn csv_record(cells: impl Iterator<Item = String>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to a vector can't fail.
    let _ = writer.write_record(cells);
    String::from_utf8_lossy(writer.into_inner().unwrap_or_default().trim_ascii_end()).into_owned()
}

impl Cells for Batch<'_> {
    #[inline]
    fn len(&self) -> usize {
        self.reader.len()
    }

    fn width(&self) -> usize {
        self.cohort.own_width()
    }

    #[inline]
    fn cell<'s>(&'s self, row: usize, column: usize, scratch: &'s mut Vec<u8>) -> Cell<'s> {
        match &self.part.origins[column] {
            Origin::Field(field) => {
                self.reader.cell(row, *field, scratch).unwrap_or_else(|error| self.fail(error, Cell::Empty))
            }
            Origin::Constant(value) if value.is_empty() => Cell::Empty,
            Origin::Constant(value) => Cell::Text(value.as_bytes()),
            Origin::Joined(index) => self.joined_cell(row, *index, scratch),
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
            Some(ColumnView::Stored(stored)) => {
                for row in 0..self.len() {
                    visit(row, stored.cell(row));
                }
            }
            #[cfg(feature = "parquet")]
            Some(ColumnView::Integers(values)) => {
                for (row, &value) in values.iter().enumerate() {
                    visit(row, Cell::Integer(value));
                }
            }
            #[cfg(feature = "parquet")]
            Some(ColumnView::Texts(texts)) => texts.each(
                #[inline(always)]
                |row, text| visit(row, Cell::Text(text)),
            ),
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
