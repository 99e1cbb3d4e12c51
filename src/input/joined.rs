//! The files whose columns a cohort gets by student ID.

use super::{Batch, Cohort, Origin, StoredRows};
use crate::error::Location;
use crate::note::Notes;
use crate::options::DecimalMark;
use crate::rows::{Cell, Interner, each_id, number};

/// Stands for no row, or no ID's number.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Joined {
    /// The cohort's ID columns. Empty if nothing is joined.
    pub id: Vec<usize>,
    pub files: Vec<JoinedFile>,
    /// They are the cohort's last.
    pub columns: Vec<JoinedColumn>,
}

/// One file or folder that `--join` names.
pub(crate) struct JoinedFile {
    /// As it was given.
    pub name: String,
    pub table: Cohort,
    pub id: Vec<usize>,
    /// All of the table's rows, students or not.
    pub rows: StoredRows,
    /// Those that arose in finding its parts.
    pub notes: Notes,
    pub ids: Interner,
    /// Each row's number in `ids`.
    pub id_of_row: Vec<u32>,
    /// By the number in `ids`.
    pub row_of_id: Vec<u32>,
    pub matches: Matches,
}

/// Which of a joined file's IDs the cohort has.
#[derive(Default)]
pub(crate) struct Matches {
    /// By the ID's number.
    pub is_matched: Vec<bool>,
    /// The cohort's IDs that differ from one of the file's only in leading zeros.
    pub aliases: Interner,
    /// By the number in `aliases`. An alias that proved ambiguous has none.
    pub id_of_alias: Vec<u32>,
}

pub(crate) struct JoinedColumn {
    pub file: usize,
    /// Its position in that file's table.
    pub column: usize,
    /// For each part of the file, if the rule reads numbers from it. Its cells are all given with the first part's mark.
    pub marks: Vec<DecimalMark>,
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    pub stored_as: StoredAs,
}

/// The narrowest type that holds a column's values as they are stored. In CSV all are text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StoredAs {
    Integers,
    Floats,
    Text,
}

impl JoinedFile {
    /// The row for an ID of the cohort.
    #[inline]
    fn row_of(&self, id: &[u8]) -> u32 {
        let Matches { aliases, id_of_alias, .. } = &self.matches;
        let number = self.ids.get(id).or_else(|| aliases.get(id).map(|alias| id_of_alias[alias] as usize));
        number.and_then(|number| self.row_of_id.get(number)).copied().unwrap_or(NONE)
    }

    pub(crate) fn location(&self, row: usize) -> Location {
        self.rows.location(&self.table, row)
    }

    pub(crate) fn strings(&self, row: usize, columns: impl IntoIterator<Item = usize>) -> impl Iterator<Item = String> {
        columns.into_iter().map(move |column| self.rows.cell(row, column).to_trimmed_string())
    }
}

impl Joined {
    /// For each file, the row that belongs to each row of the `batch`.
    pub(super) fn look_up(&self, batch: &Batch<'_>) -> Vec<Vec<u32>> {
        let mut rows = vec![Vec::new(); self.files.len()];
        each_id(batch, &self.id, |id| {
            self.files.iter().zip(&mut rows).for_each(|(file, rows)| rows.push(file.row_of(id)));
        });
        rows
    }

    #[inline]
    pub(super) fn cell<'s>(&'s self, column: &JoinedColumn, row: usize, scratch: &'s mut Vec<u8>) -> Cell<'s> {
        let rows = &self.files[column.file].rows;
        match rows.cell(row, column.column) {
            cell @ Cell::Text(_) if column.marks.len() > 1 && column.marks[rows.part(row)] != column.marks[0] => {
                Cell::Text(number::with_other_mark(cell, scratch))
            }
            cell => cell,
        }
    }
}

impl Cohort {
    /// Adds a column of a joined file after all others.
    pub(crate) fn add_joined_column(&mut self, name: String, file: usize, column: usize) {
        let origin = Origin::Joined(self.joined.columns.len());
        self.parts.iter_mut().for_each(|part| part.origins.push(origin.clone()));
        self.joined.columns.push(JoinedColumn { file, column, marks: Vec::new(), stored_as: StoredAs::Text });
        self.names.push(name);
    }

    /// How many columns it has that are not joined.
    pub(crate) fn own_width(&self) -> usize {
        self.names.len() - self.joined.columns.len()
    }

    pub(crate) fn joined_column(&self, column: usize) -> Option<&JoinedColumn> {
        self.joined.columns.get(column.checked_sub(self.own_width())?)
    }

    /// The decimal mark of each joined column from which the rule reads numbers.
    pub(crate) fn joined_marks(&self) -> Vec<(usize, DecimalMark)> {
        let columns = (self.own_width()..).zip(&self.joined.columns);
        columns.filter_map(|(position, column)| Some((position, *column.marks.first()?))).collect()
    }

    /// Whether any of its cells come from a workbook.
    pub(crate) fn has_workbook(&self) -> bool {
        self.parts.iter().any(|part| part.is_workbook())
            || self.joined.files.iter().any(|file| file.table.has_workbook())
    }
}
