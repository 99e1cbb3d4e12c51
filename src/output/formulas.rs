//! Text that a spreadsheet would run as a formula when it opens a CSV file.

use crate::input::Batch;
use crate::named::named_enum;
use crate::rows::{Cell, Cells, number};

const TRIGGERS: [u8; 6] = *b"=+-@\t\r";

named_enum! {
    /// What to do in CSV output with text that a spreadsheet would run as a formula.
    pub enum Formulas {
        /// Put an apostrophe before it.
        Escape = "escape",
        /// Leave it as it is.
        Keep = "keep",
    }
}

#[inline]
pub(super) fn is_formula(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| first <= b'@' && TRIGGERS.into_iter().any(|trigger| trigger == first))
        && text != b"-"
        && !number::is_number(Cell::Text(text))
}

/// Finds the rows that have such text in some columns.
pub(crate) struct FormulaFinder {
    columns: Vec<usize>,
}

impl FormulaFinder {
    pub(crate) fn new(columns: Vec<usize>) -> Self {
        Self { columns }
    }

    pub(crate) fn find(&self, batch: &Batch<'_>, rows: &mut Vec<usize>) {
        let is_risky = |cell: Cell<'_>| matches!(cell, Cell::Text(text) if is_formula(text));
        rows.clear();
        match batch.csv() {
            _ if self.columns.is_empty() => {}
            Some((file, block)) if batch.part.partitions.is_empty() => {
                *rows = block.rows_with_field_starting(file, TRIGGERS);
                let mut spare = Vec::new();
                rows.retain(|&row| self.columns.iter().any(|&column| is_risky(batch.cell(row, column, &mut spare))));
            }
            _ => {
                for &column in &self.columns {
                    batch.each_cell(
                        column,
                        #[inline(always)]
                        |row, cell| {
                            if is_risky(cell) {
                                rows.push(row)
                            }
                        },
                    );
                }
                rows.sort_unstable();
                rows.dedup();
            }
        }
    }
}
