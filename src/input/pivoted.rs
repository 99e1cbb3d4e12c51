//! A table that had a row for each student and subject, as one with a row for each student. It is held in memory.
//!
//! Its lines are its students, from 1. A place in a message is always one in the long table.

use super::{Chunk, Cohort, ColumnView, NONE, Part, Reader, Source, StoredColumn, StoredRows, UsedFields};
use crate::error::{Location, Result};
use crate::note::Notes;
use crate::options::DecimalMark;
use crate::rows::{Cell, number};
use crate::summary::Input;
use crate::table::Header;

/// About what a cell takes in CSV, so that a chunk has as many rows as one of a file would.
const BYTES_PER_CELL: usize = 8;

pub(crate) struct Pivoted {
    pub long: Cohort,
    /// The summary's entry for each part of the long table, and the notes on reading it.
    pub inputs: Vec<Input>,
    pub notes: Notes,
    /// The kept columns, and then the subjects.
    pub header: Header,
    /// Each student's first row.
    pub students: StoredRows,
    /// The position in `students` of each kept column.
    pub kept: Vec<usize>,
    /// The mark of every row, and its column in the long table.
    pub marks: StoredRows,
    pub mark_column: usize,
    /// The decimal mark of each part of the long table. All marks are given with the first part's.
    pub decimal_marks: Vec<DecimalMark>,
    /// For each subject, each student's row in `marks`. A list may end early.
    pub rows_by_subject: Vec<Vec<u32>>,
}

impl Pivoted {
    /// The row in `marks` that a cell comes from, unless it is no mark or the student has none.
    #[inline]
    fn mark_row(&self, student: usize, field: usize) -> Option<usize> {
        let &row = self.rows_by_subject[field.checked_sub(self.kept.len())?].get(student)?;
        (row != NONE).then_some(row as usize)
    }

    /// The column of the long table that a field comes from.
    fn long_column(&self, field: usize) -> usize {
        let name = self.header.names[..self.kept.len()].get(field);
        self.long.names.iter().position(|own| Some(own) == name).unwrap_or(self.mark_column)
    }

    /// Whether just one of many students has some subject, which may then be a slip of the pen.
    pub(crate) fn has_lone_subject(&self) -> bool {
        let is_lone = |rows: &Vec<u32>| rows.iter().filter(|&&row| row != NONE).nth(1).is_none();
        self.students.len() >= 10 && self.rows_by_subject.iter().any(is_lone)
    }

    /// Where the long table has a student's mark in a `field`, or else their first row.
    pub(super) fn origin(&self, line: u64, field: Option<usize>) -> (&Part, u64) {
        let student = line as usize - 1;
        let mark_row = field.and_then(|field| self.mark_row(student, field));
        let (rows, row) = mark_row.map_or((&self.students, student), |row| (&self.marks, row));
        (&self.long.parts[rows.part(row)], rows.line(row))
    }
}

impl Source for Pivoted {
    fn header(&self) -> &Header {
        &self.header
    }

    fn describe(&self) -> Input {
        self.inputs[0].clone()
    }

    fn size(&self) -> u64 {
        (self.students.len() * self.header.names.len() * BYTES_PER_CELL) as u64
    }

    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(PivotedReader { table: self, chunk: Chunk::default() })
    }

    fn percentages_in(&self, field: usize) -> u64 {
        self.long.percentages_in(self.long_column(field))
    }

    fn shows_percentage(&self, line: u64, field: usize) -> bool {
        let (part, line) = self.origin(line, Some(field));
        part.field(self.long_column(field)).is_some_and(|field| part.source.shows_percentage(line, field))
    }

    fn add_notes(&self, _: &UsedFields, _: &dyn Fn(u64) -> Location, notes: &mut Notes) {
        *notes = Notes::merged([notes, &self.notes]);
    }
}

struct PivotedReader<'a> {
    table: &'a Pivoted,
    chunk: Chunk,
}

impl Reader for PivotedReader<'_> {
    fn next_chunk(&mut self, previous: Option<&Chunk>, block_size: usize) -> Result<Option<Chunk>> {
        let (index, start) =
            previous.map_or((0, 0), |previous| (previous.index + 1, previous.start + previous.len as u64));
        let row_size = self.table.header.names.len() * BYTES_PER_CELL;
        let len = block_size.div_ceil(row_size).min(self.table.students.len() - start as usize);
        let chunk =
            Chunk { index, start, len, first_line: start + 1, bytes: (len * row_size) as u64, ..Chunk::default() };
        Ok((len > 0).then_some(chunk))
    }

    /// The long table's odd rows are set aside already, so its start is all there is to look at.
    fn edge_chunks(&mut self) -> Result<Vec<Chunk>> {
        Ok(Vec::from_iter(self.next_chunk(None, 64 << 10)?))
    }

    fn load(&mut self, chunk: &Chunk) -> Result<()> {
        self.chunk = *chunk;
        Ok(())
    }

    fn len(&self) -> usize {
        self.chunk.len
    }

    fn line(&self, row: usize) -> u64 {
        self.chunk.first_line + row as u64
    }

    fn cell<'s>(&'s self, row: usize, field: usize, scratch: &'s mut Vec<u8>) -> Result<Cell<'s>> {
        let Pivoted { students, kept, marks, decimal_marks, .. } = self.table;
        let student = self.chunk.start as usize + row;
        if let Some(&column) = kept.get(field) {
            return Ok(students.cell(student, column));
        }
        let Some(row) = self.table.mark_row(student, field) else { return Ok(Cell::Empty) };
        Ok(match marks.cell(row, 0) {
            cell @ Cell::Text(_) if decimal_marks.len() > 1 && decimal_marks[marks.part(row)] != decimal_marks[0] => {
                Cell::Text(number::with_other_mark(cell, scratch))
            }
            cell => cell,
        })
    }

    fn column(&self, field: usize) -> Result<Option<ColumnView<'_>>> {
        let Pivoted { students, kept, marks, decimal_marks, rows_by_subject, .. } = self.table;
        let start = self.chunk.start as usize;
        Ok(Some(ColumnView::Stored(match kept.get(field) {
            Some(&column) => StoredColumn { table: students, column, start, rows: None },
            None if decimal_marks.iter().any(|&mark| mark != decimal_marks[0]) => return Ok(None),
            None => StoredColumn { table: marks, column: 0, start, rows: Some(&rows_by_subject[field - kept.len()]) },
        })))
    }
}

impl Cohort {
    /// What the cohort was made of, if it is a pivoted table.
    pub(crate) fn pivoted(&self) -> Option<&Pivoted> {
        self.parts[0].source_as()
    }

    /// The columns that a pivot made of subjects, in the cohort or in a joined file.
    pub(crate) fn subjects(&self) -> Vec<usize> {
        let is_subject = |table: &Self, column| {
            table.pivoted().is_some_and(|pivoted| (pivoted.kept.len()..pivoted.header.names.len()).contains(&column))
        };
        let is_any_subject = |&column: &usize| match self.joined_column(column) {
            Some(joined) => is_subject(&self.joined.files[joined.file].table, joined.column),
            None => is_subject(self, column),
        };
        (0..self.names.len()).filter(is_any_subject).collect()
    }
}
