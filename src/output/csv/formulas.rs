//! Text that a spreadsheet would run as a formula when it opens a CSV file.

use std::collections::BTreeMap;

use crate::error::Location;
use crate::input::{Batch, ColumnView};
use crate::native::vectorized;
use crate::rows::{Cell, Cells, number};

const TRIGGERS: [u8; 6] = *b"=+-@\t\r";

#[inline(always)]
fn is_trigger(first: u8) -> bool {
    TRIGGERS.into_iter().fold(false, |found, trigger| found | (trigger == first))
}

#[inline]
pub(super) fn is_formula(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| is_trigger(first)) && text != b"-" && !number::is_number(Cell::Text(text))
}

#[inline(always)]
fn is_risky(cell: Cell<'_>) -> bool {
    matches!(cell, Cell::Text(text) if is_formula(text))
}

/// Where the first such text among a row's `columns` is written.
pub(crate) fn formula_location(batch: &Batch<'_>, row: usize, columns: &[usize]) -> Location {
    let found = columns.iter().find(|&&column| is_risky(batch.cell(row, column, &mut Vec::new())));
    found.map_or_else(|| batch.location(row), |&column| batch.cell_location(row, column))
}

/// The rows that have such text in one of `columns`, in order.
pub(crate) fn find_formulas(batch: &Batch<'_>, columns: &[usize]) -> Vec<usize> {
    let (mut rows, mut scratch) = (Vec::new(), Vec::new());
    let csv = batch.csv().filter(|_| !columns.is_empty());
    if let Some(csv) = csv {
        rows = csv.block.rows_with_field_starting(csv.file, TRIGGERS);
        rows.retain(|&row| columns.iter().any(|&column| is_risky(batch.cell(row, column, &mut scratch))));
    }
    // The columns of a stored table share its bytes, so each table is searched once.
    let mut searched = BTreeMap::new();
    for &column in columns.iter().filter(|&&column| csv.is_none() || batch.part.field(column).is_none()) {
        let may_have_trigger = vectorized(
            #[inline(always)]
            || match batch.view(column) {
                #[cfg(feature = "parquet")]
                Some(ColumnView::Texts(texts)) => {
                    texts.first_bytes().fold(false, |found, first| found | is_trigger(first))
                }
                Some(ColumnView::Stored(stored)) => *searched
                    .entry(std::ptr::from_ref(stored.table))
                    .or_insert_with(|| stored.may_have(batch.len(), is_trigger)),
                _ => true,
            },
        );
        if !may_have_trigger {
            continue;
        }
        batch.each_cell(
            column,
            #[inline(always)]
            |row, cell| {
                if is_risky(cell) {
                    rows.push(row);
                }
            },
        );
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}
