//! What a row's ID says of it: whether it is a student at all, and which.

use super::groups::JOINER;
use super::words::is_summary_label;
use super::{Cell, Cells, Criteria, Fault, Reason, Status, Verdicts, repeats};
use crate::text::trim_bytes;

/// Sets the status of the rows that are not students, are excluded or lack an ID.
pub(super) fn identify(cells: &impl Cells, criteria: &Criteria, hash_ids: bool, verdicts: &mut Verdicts) {
    let Some((&first, others)) = criteria.id.split_first() else {
        return find_labels_in_first_cells(cells, criteria, verdicts);
    };
    if hash_ids {
        verdicts.id_hashes.resize(cells.len(), 0);
    } else if criteria.excluded.is_empty() && criteria.id.iter().all(|&column| cells.all_have_digits(column)) {
        return;
    }
    let (mut joined, mut spare, mut spelled) = (Vec::new(), Vec::new(), Vec::new());
    let mut identify_carefully = |row: usize, verdicts: &mut Verdicts| {
        joined.clear();
        let mut is_ordinary = criteria.excluded.is_empty();
        for &column in &criteria.id {
            let part = trim_bytes(cells.cell(row, column, &mut spare).text(&mut spelled));
            is_ordinary &= has_digit(part);
            joined.extend_from_slice(part);
            joined.push(JOINER);
        }
        joined.pop();
        if (is_ordinary || examine(cells, row, &joined, criteria, verdicts)) && hash_ids {
            verdicts.id_hashes[row] = repeats::hash_id(&joined);
        }
    };
    // Behind a pointer, it stays out of the loop below.
    let identify_carefully: &mut dyn FnMut(usize, &mut Verdicts) = std::hint::black_box(&mut identify_carefully);
    let is_simple = others.is_empty() && criteria.excluded.is_empty();
    cells.each_cell(
        first,
        #[inline(always)]
        |row, cell| match cell {
            Cell::Text(id @ [first, .., last]) if is_simple && last.is_ascii_digit() && first.is_ascii_graphic() => {
                if hash_ids {
                    verdicts.id_hashes[row] = repeats::hash_id(id);
                }
            }
            Cell::Integer(id) if is_simple => {
                if hash_ids {
                    verdicts.id_hashes[row] = repeats::hash_id(itoa::Buffer::new().format(id).as_bytes());
                }
            }
            _ => identify_carefully(row, verdicts),
        },
    );
}

/// No label or usual marker has a digit, so an ID that has one needs no further look.
#[inline(always)]
fn has_digit(id: &[u8]) -> bool {
    id.iter().rev().any(u8::is_ascii_digit)
}

/// Judges an ID that may be no student's. Returns whether it is one that can repeat.
#[inline(never)]
fn examine(cells: &impl Cells, row: usize, id: &[u8], criteria: &Criteria, verdicts: &mut Verdicts) -> bool {
    let parts = || id.split(|&byte| byte == JOINER);
    let wordy_parts = || parts().filter(|part| !has_digit(part));
    let is_summary = criteria.summary_labels
        && (wordy_parts().any(is_summary_label)
            || (wordy_parts().any(|part| criteria.absent.has_word(part))
                && (0..cells.width()).any(|column| is_summary_label(cells.string(row, column).as_bytes()))));
    let empty_part = parts().position(<[u8]>::is_empty);
    let is_excluded = || {
        let shown: Vec<_> = id.iter().map(|&byte| if byte == JOINER { b'/' } else { byte }).collect();
        criteria.excluded.contains(&shown)
    };

    if is_summary {
        verdicts.status[row] = Status::NotStudent;
    } else if !criteria.excluded.is_empty() && is_excluded() {
        verdicts.status[row] = Status::Unplaced(Reason::Excluded);
    } else if let Some(empty_part) = empty_part {
        let scores = || criteria.scores.iter().map(|&column| cells.string(row, column));
        let is_absent = |score: String| {
            criteria.absent.has_word(score.as_bytes())
                || score.parse().is_ok_and(|value| criteria.absent.has_value(value))
        };
        if !scores().all(is_absent) {
            verdicts.reject(row, Fault::NoId { column: criteria.id[empty_part] });
        } else if parts().all(<[u8]>::is_empty) && scores().all(|score| score.is_empty()) && !cells.is_misshapen(row) {
            verdicts.status[row] = Status::NotStudent;
        }
    } else {
        if !has_digit(id) && !String::from_utf8_lossy(id).chars().any(char::is_numeric) {
            verdicts.odd_ids.push(row);
        }
        return true;
    }
    verdicts.ids_matter = true;
    false
}

/// With no ID column, only the first cell that holds anything can mark a summary row.
fn find_labels_in_first_cells(cells: &impl Cells, criteria: &Criteria, verdicts: &mut Verdicts) {
    if !criteria.summary_labels {
        return;
    }
    let is_label =
        |cell: Cell<'_>| matches!(cell, Cell::Text(text) if !has_digit(text) && is_summary_label(trim_bytes(text)));
    let mut spare = Vec::new();
    cells.each_cell(0, |row, cell| {
        let mut label_if_filled =
            |column| Some(cells.cell(row, column, &mut spare)).filter(|cell| !cell.is_blank()).map(is_label);
        let is_summary = if cell.is_blank() {
            (1..cells.width()).find_map(&mut label_if_filled) == Some(true)
        } else {
            is_label(cell)
        };
        if is_summary {
            verdicts.status[row] = Status::NotStudent;
            verdicts.ids_matter = true;
        }
    });
}
