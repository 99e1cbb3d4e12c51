//! Telling the students' table from a smaller one beside it, such as a scale of grades.

use super::header::{SampleRow, filled, names};

/// The first rows of a sheet in which empty columns part several blocks.
pub(super) struct Blocks {
    /// The rows with only the block that has the most cells, and with only the other blocks.
    pub main: Vec<SampleRow>,
    side: Vec<SampleRow>,
}

impl Blocks {
    /// `None` if there is only one block.
    pub(super) fn of(rows: &[SampleRow]) -> Option<Self> {
        let width = rows.iter().map(|row| row.cells.len()).max()?;
        let cells_in = |column: usize| rows.iter().filter(|row| !row.cell(column).is_empty()).count();
        let columns = Vec::from_iter((0..width).map(|column| (column, cells_in(column))));
        let blocks = Vec::from_iter(columns.split(|&(_, cells)| cells == 0).filter(|block| !block.is_empty()));
        if blocks.len() < 2 {
            return None;
        }
        let largest = blocks.iter().rev().max_by_key(|block| block.iter().map(|&(_, cells)| cells).sum::<usize>())?;
        let main_columns = largest[0].0..largest[0].0 + largest.len();
        let cut = |wants_main: bool| {
            let cells = |row: &SampleRow| {
                let columns = (0..width).filter(|column| main_columns.contains(column) == wants_main);
                columns.map(|column| row.cell(column).to_owned()).collect()
            };
            rows.iter().map(|row| SampleRow { line: row.line, cells: cells(row) }).collect()
        };
        Some(Self { main: cut(true), side: cut(false) })
    }

    /// Whether the row at `found` heads only a side table, and the row at `header` the students.
    pub(super) fn is_side_heading(&self, found: usize, header: usize) -> bool {
        let (heading, main_header) = (&self.side[found], &self.main[header]);
        let rows_below = |block: &[SampleRow]| block[header + 1..].iter().filter(|row| filled(row) > 0).count();
        let students = rows_below(&self.main);
        // An empty column may be just a spacer. Then the columns beyond it have a cell for each student, and other names.
        let is_another_table = 5 * students.abs_diff(rows_below(&self.side)) >= students
            || heading.cells.iter().any(|name| !name.is_empty() && main_header.cells.contains(name));
        is_another_table && names(heading) >= 2 && names(main_header) > names(&self.main[found]).max(1)
    }
}
