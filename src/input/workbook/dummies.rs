//! Libraries that can't calculate save a fixed number or empty text as a formula's result.

use std::collections::HashSet;

use super::copier::StoredCell;
use super::formula::summarizes_rows;
use crate::rows::Cell;

/// The dummy results of one sheet.
#[derive(Default)]
pub(super) struct Dummies {
    /// It is 0 for most libraries.
    number: f64,
    /// The columns in which some student's formula has another result. Some libraries let their caller supply
    /// results, so these columns are believed.
    calculated_columns: HashSet<u32>,
}

impl Dummies {
    pub(super) fn new(number: f64) -> Self {
        Self { number, ..Self::default() }
    }

    /// Every cell of the sheet must be shown here before any is cleared.
    pub(super) fn learn(&mut self, cell: &StoredCell<'_>) {
        let has_result = cell.value != Cell::Empty && !could_be_dummy(cell, self.number);
        if has_result && cell.formula.is_some_and(|formula| !summarizes_rows(formula, cell.at)) {
            self.calculated_columns.insert(cell.at.1);
        }
    }

    /// Takes a dummy result out of a cell.
    pub(super) fn clear(&self, cell: &mut StoredCell<'_>) {
        if could_be_dummy(cell, self.number) && !self.calculated_columns.contains(&cell.at.1) {
            cell.value = Cell::Empty;
        }
    }
}

pub(super) fn could_be_dummy(cell: &StoredCell<'_>, number: f64) -> bool {
    cell.formula.is_some() && [Cell::Double(number), Cell::Text(b"")].contains(&cell.value)
}
