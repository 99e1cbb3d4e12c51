//! The files whose columns a cohort gets by student ID.

use std::cell::OnceCell;

use super::{Batch, Chunk, Cohort, Origin, StoredColumn, StoredRows};
use crate::engine::Given;
use crate::error::Location;
use crate::note::Notes;
use crate::options::DecimalMark;
use crate::rows::{Cell, Cells, Interner, each_id, id_hashes, number};

/// Stands for no row, or no ID's number.
pub(crate) const NONE: u32 = u32::MAX;
/// The bytes of joined rows that one batch may copy. One long row may belong to every row of the batch.
const MAX_GATHERED: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Joined {
    /// The cohort's ID columns. Empty if nothing is joined.
    pub id: Vec<usize>,
    pub files: Vec<JoinedFile>,
    /// The joined columns, which are the cohort's last.
    pub columns: Vec<JoinedColumn>,
    pub kept: Option<Box<KeptTable>>,
}

/// The earlier annotated table of `--keep`, which gives no columns.
pub(crate) struct KeptTable {
    pub file: JoinedFile,
    /// The place of each of its rows that is placed.
    pub places: Vec<Option<Given>>,
}

/// One file or folder that `--join` names.
pub(crate) struct JoinedFile {
    /// The path, as it was given.
    pub name: String,
    pub table: Cohort,
    pub id: Vec<usize>,
    /// All of the table's rows, students or not.
    pub rows: StoredRows,
    /// The notes that arose in finding its parts.
    pub notes: Notes,
    pub ids: Interner,
    /// Each row's number in `ids`.
    pub id_of_row: Vec<u32>,
    /// Each ID's row, by its number in `ids`.
    pub row_of_id: Vec<u32>,
    /// So many of the first IDs are known to be in the row of their own number, which saves reading `row_of_id` at random.
    pub ids_in_order: u32,
    pub matches: Matches,
}

/// Which of a joined file's IDs the cohort has.
#[derive(Default)]
pub(crate) struct Matches {
    /// Whether the cohort has each ID, by its number.
    pub is_matched: Vec<bool>,
    /// The cohort's IDs that are only nearly the same as one of the file's.
    pub aliases: Interner,
    /// The number of the ID that each alias stands for. An alias that proved ambiguous has none.
    pub id_of_alias: Vec<u32>,
    /// For each of the cohort's first batches: its part, its chunk, and the number of the ID that each row has exactly.
    /// Later passes then needn't look those up.
    pub exact_in_batch: Vec<(usize, Chunk, Vec<u32>)>,
}

/// The rows of one joined file that belong to the rows of one batch.
pub(crate) struct JoinedRows {
    /// [`NONE`] where there is no such row.
    pub numbers: Vec<u32>,
    /// A copy of the rows, made when a whole column is first read.
    gathered: OnceCell<StoredRows>,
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
    /// The row that belongs to each row of a `batch` of the cohort, whose ID is in the `id` columns.
    pub(crate) fn look_up(&self, id: &[usize], batch: &Batch<'_>) -> Vec<u32> {
        let Matches { aliases, id_of_alias, exact_in_batch, .. } = &self.matches;
        // A sample is cut into other batches, and a workbook's merged IDs are filled in after they are matched.
        let known = exact_in_batch.get(batch.index).filter(|(part, chunk, numbers)| {
            (*part, chunk, numbers.len()) == (batch.part_index, batch.chunk, batch.len()) && !batch.part.is_workbook()
        });
        let mut numbers = known.map_or_else(|| self.exact_numbers(batch, id), |(_, _, numbers)| numbers.clone());
        if aliases.len() > 0 {
            let mut row = 0;
            each_id(batch, id, |id| {
                if numbers[row] == NONE {
                    numbers[row] = aliases.get(id).map_or(NONE, |alias| id_of_alias[alias]);
                }
                row += 1;
            });
        }
        for number in numbers.iter_mut().filter(|number| **number >= self.ids_in_order) {
            *number = self.row_of_id.get(*number as usize).copied().unwrap_or(NONE);
        }
        numbers
    }

    /// For each row of a `batch` of the cohort, the number of the ID that is just the same as the one in its `id` columns.
    pub(crate) fn exact_numbers(&self, batch: &Batch<'_>, id: &[usize]) -> Vec<u32> {
        let (hashes, mut numbers) = (id_hashes(batch, id, &self.ids), Vec::with_capacity(batch.len()));
        each_id(batch, id, |id| {
            self.ids.look_ahead(&hashes, numbers.len());
            numbers.push(self.ids.get(id).map_or(NONE, |number| number as u32));
        });
        numbers
    }

    pub(crate) fn location(&self, row: usize) -> Location {
        self.rows.location(&self.table, row)
    }

    pub(crate) fn strings(&self, row: usize, columns: impl IntoIterator<Item = usize>) -> impl Iterator<Item = String> {
        columns.into_iter().map(move |column| self.rows.cell(row, column).to_trimmed_string())
    }
}

impl Joined {
    /// The place that each row of the `batch` has in the kept table. Empty if there is no such table.
    pub(crate) fn earlier_places(&self, batch: &Batch<'_>) -> Vec<Option<Given>> {
        let Some(KeptTable { file, places }) = self.kept.as_deref() else { return Vec::new() };
        file.look_up(&self.id, batch).into_iter().map(|row| *places.get(row as usize)?).collect()
    }

    pub(super) fn look_up(&self, batch: &Batch<'_>) -> Vec<JoinedRows> {
        let in_file =
            |file: &JoinedFile| JoinedRows { numbers: file.look_up(&self.id, batch), gathered: OnceCell::new() };
        self.files.iter().map(in_file).collect()
    }

    /// The cells of a `column` in these `rows` of its file, unless they are too large or some need another decimal mark.
    pub(super) fn view<'a>(&self, column: &JoinedColumn, rows: &'a JoinedRows) -> Option<StoredColumn<'a>> {
        if column.marks.iter().any(|&mark| mark != column.marks[0]) {
            return None;
        }
        let table = rows.gathered.get_or_init(|| self.files[column.file].rows.gather(&rows.numbers, MAX_GATHERED));
        (table.len() == rows.numbers.len()).then_some(StoredColumn {
            table,
            column: column.column,
            start: 0,
            rows: None,
        })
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

    /// How many cells of a column a workbook shows as percentages.
    pub(crate) fn percentages_in(&self, column: usize) -> u64 {
        if let Some(joined) = self.joined_column(column) {
            return self.joined.files[joined.file].table.percentages_in(joined.column);
        }
        self.parts.iter().filter_map(|part| Some(part.source.percentages_in(part.field(column)?))).sum()
    }

    /// Whether any of its cells come from a workbook.
    pub(crate) fn has_workbook(&self) -> bool {
        self.parts.iter().any(|part| part.is_workbook())
            || self.joined.files.iter().any(|file| file.table.has_workbook())
    }
}
