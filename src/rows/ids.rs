//! What a row's ID says of it: whether it is a student at all, and which.

use super::groups::JOINER;
use super::words::is_summary_label;
use super::{Cell, Cells, ColumnRoles, Fault, IdWork, Interner, ParsedRows, Value, fingerprint};
use crate::engine::{Reason, Status};
use crate::options::DecimalMark;
use crate::text::{fold_name, trim_bytes};

/// Sets the status of the rows that are not students, are excluded or lack an ID.
pub(super) fn identify(cells: &impl Cells, roles: &ColumnRoles, id_work: IdWork, parsed: &mut ParsedRows) {
    let Some((&first, others)) = roles.id.split_first() else {
        return find_labels_in_first_cells(cells, roles, parsed);
    };
    let hash_ids = id_work == IdWork::Hash;
    if hash_ids {
        parsed.id_hashes.resize(cells.len(), 0);
    } else if roles.excluded.is_empty() && roles.id.iter().all(|&column| cells.all_have_digits(column)) {
        return;
    }
    let unusual_rows = match others.is_empty() && roles.excluded.is_empty() {
        true => hash_usual_ids(cells, first, &mut parsed.id_hashes),
        false => Vec::from_iter(0..cells.len()),
    };
    let (mut joined, mut scratch) = (Vec::new(), Vec::new());
    for row in unusual_rows {
        joined.clear();
        write_id(cells, row, &roles.id, &mut joined);
        let is_ordinary = roles.excluded.is_empty() && joined.split(|&byte| byte == JOINER).all(has_digit);
        if (is_ordinary || check_unusual(cells, row, &joined, roles, parsed)) && hash_ids {
            parsed.id_hashes[row] = hash_id(&joined, &mut scratch);
        }
    }
}

/// Returns the rows whose IDs need a closer look. The others get their hash, unless `hashes` is empty.
#[inline(never)]
fn hash_usual_ids(cells: &impl Cells, column: usize, hashes: &mut [u64]) -> Vec<usize> {
    let (mut unusual_rows, mut scratch) = (Vec::new(), Vec::new());
    cells.each_cell(
        column,
        #[inline(always)]
        |row, cell| match cell {
            Cell::Text(id @ [first, .., last]) if last.is_ascii_digit() && first.is_ascii_graphic() => {
                if let Some(hash) = hashes.get_mut(row) {
                    *hash = hash_id(id, &mut scratch);
                }
            }
            Cell::Integer(id) => {
                if let Some(hash) = hashes.get_mut(row) {
                    *hash = hash_id(itoa::Buffer::new().format(id).as_bytes(), &mut scratch);
                }
            }
            _ => {
                std::hint::cold_path();
                unusual_rows.push(row);
            }
        },
    );
    unusual_rows
}

/// No label or usual marker has a digit, so an ID that has one needs no further look.
#[inline(always)]
fn has_digit(id: &[u8]) -> bool {
    id.iter().rev().any(u8::is_ascii_digit)
}

/// Checks an ID that may be no student's. Returns whether it is one that can repeat.
#[inline(never)]
fn check_unusual(cells: &impl Cells, row: usize, id: &[u8], roles: &ColumnRoles, parsed: &mut ParsedRows) -> bool {
    let parts = || id.split(|&byte| byte == JOINER);
    let is_summary = roles.finds_summary_rows
        && (is_labelled(cells, row, id, roles)
            // With only joined scores, no bad number gives a repeated header away.
            || (roles.score_columns().all(|column| column >= cells.width()) && repeats_header(cells, row, roles)));
    let empty_part = parts().position(<[u8]>::is_empty);
    let is_excluded = || {
        let shown: Vec<_> = id.iter().map(|&byte| if byte == JOINER { b'/' } else { byte }).collect();
        roles.excluded.contains(&shown)
    };

    if is_summary {
        parsed.keys.status[row] = Status::NotStudent;
    } else if parsed.keys.status[row] == Status::Filtered {
        return false;
    } else if !roles.excluded.is_empty() && is_excluded() {
        parsed.keys.status[row] = Status::Unplaced(Reason::Excluded);
    } else if let Some(empty_part) = empty_part {
        let is_absent = |column| {
            Value::of(cells.cell(row, column, &mut Vec::new()), DecimalMark::Point, &roles.vocabulary) == Value::Absent
        };
        let is_blank = |column| cells.cell(row, column, &mut Vec::new()).is_blank();
        if !roles.score_columns().all(is_absent) {
            parsed.reject(row, Fault::NoId { column: roles.id[empty_part] });
        } else if parts().all(<[u8]>::is_empty)
            && roles.score_columns().all(is_blank)
            && !cells.has_wrong_field_count(row)
        {
            parsed.keys.status[row] = Status::NotStudent;
        }
    } else {
        if !has_digit(id) && !String::from_utf8_lossy(id).chars().any(char::is_numeric) {
            parsed.odd_ids.push(row);
        }
        return true;
    }
    parsed.ids_matter = true;
    false
}

/// Whether [`identify`] finds a known label such as `Total` in this row.
pub(crate) fn has_summary_label(cells: &impl Cells, row: usize, roles: &ColumnRoles) -> bool {
    if roles.id.is_empty() {
        return starts_with_label(cells, row);
    }
    let mut id = Vec::new();
    write_id(cells, row, &roles.id, &mut id);
    is_labelled(cells, row, &id, roles)
}

/// The label is the row's `id`, or any cell if that is missing.
fn is_labelled(cells: &impl Cells, row: usize, id: &[u8], roles: &ColumnRoles) -> bool {
    let parts_without_digits = || id.split(|&byte| byte == JOINER).filter(|part| !has_digit(part));
    parts_without_digits().any(is_summary_label)
        || (parts_without_digits().any(|part| roles.vocabulary.has_word(part))
            && (0..cells.width()).any(|column| is_summary_label(cells.string(row, column).as_bytes())))
}

fn starts_with_label(cells: &impl Cells, row: usize) -> bool {
    let mut scratch = Vec::new();
    let label_if_filled =
        |column| Some(cells.cell(row, column, &mut scratch)).filter(|cell| !cell.is_blank()).map(is_label);
    (0..cells.width()).find_map(label_if_filled) == Some(true)
}

#[inline(always)]
fn is_label(cell: Cell<'_>) -> bool {
    matches!(cell, Cell::Text(text) if !has_digit(text) && is_summary_label(trim_bytes(text)))
}

/// With no ID column, only the first cell that holds anything can mark a summary row.
fn find_labels_in_first_cells(cells: &impl Cells, roles: &ColumnRoles, parsed: &mut ParsedRows) {
    if !roles.finds_summary_rows {
        return;
    }
    cells.each_cell(0, |row, cell| {
        if is_label(cell) || (cell.is_blank() && starts_with_label(cells, row)) {
            parsed.keys.status[row] = Status::NotStudent;
            parsed.ids_matter = true;
        }
    });
}

/// Whether a row is the header again, as on each page of a printout or in files that were joined end to end.
pub(crate) fn repeats_header(cells: &impl Cells, row: usize, roles: &ColumnRoles) -> bool {
    // After a BOM, a quote doesn't open a field.
    let has_column_name = |column: usize| {
        let name = fold_name(&roles.names[column]);
        !name.is_empty() && fold_name(cells.string(row, column).trim_matches('"')) == name
    };
    let is_filled = |&column: &usize| !cells.cell(row, column, &mut Vec::new()).is_blank();
    let unjoined_scores = roles.score_columns().filter(|&column| column < cells.width());
    unjoined_scores.chain(roles.id.iter().copied()).all(has_column_name) && {
        let filled: Vec<_> = (0..cells.width()).filter(is_filled).collect();
        2 * filled.iter().filter(|&&column| has_column_name(column)).count() >= filled.len()
    }
}

/// Appends a row's ID in the form in which IDs are compared: each part trimmed, with [`JOINER`] between them.
pub(crate) fn write_id(cells: &impl Cells, row: usize, columns: &[usize], out: &mut Vec<u8>) {
    let (mut scratch, mut formatted) = (Vec::new(), Vec::new());
    for (index, &column) in columns.iter().enumerate() {
        if index > 0 {
            out.push(JOINER);
        }
        out.extend_from_slice(trim_bytes(cells.cell(row, column, &mut scratch).text(&mut formatted)));
    }
}

/// Visits each row's ID as [`write_id`] gives it, or as empty if any part of it is.
pub(crate) fn each_id(cells: &impl Cells, columns: &[usize], mut visit: impl FnMut(&[u8])) {
    let mut id = Vec::new();
    if let [only] = *columns {
        return cells.each_cell(only, |_, cell| visit(trim_bytes(cell.text(&mut id))));
    }
    for row in 0..cells.len() {
        id.clear();
        write_id(cells, row, columns, &mut id);
        visit(if id.split(|&byte| byte == JOINER).any(<[u8]>::is_empty) { &[] } else { &id });
    }
}

/// The hash that `ids` gives each row's ID, for [`Interner::look_ahead`].
pub(crate) fn id_hashes(cells: &impl Cells, columns: &[usize], ids: &Interner) -> Vec<u64> {
    let mut hashes = Vec::with_capacity(cells.len());
    each_id(cells, columns, |id| hashes.push(ids.hash(id)));
    hashes
}

/// An ID from [`write_id`], as a person sees it.
pub(crate) fn shown_id(id: &[u8]) -> String {
    crate::text::joined(id.split(|&byte| byte == JOINER).map(String::from_utf8_lossy), "/")
}

/// The same for IDs that are nearly the same. Never 0, which stands for no ID.
#[inline(always)]
fn hash_id(id: &[u8], scratch: &mut Vec<u8>) -> u64 {
    fingerprint(id, scratch).max(1)
}

/// Whether different students may share this row's ID: a spreadsheet has rounded it, or it only marks a missing one.
pub(crate) fn is_unreliable(cells: &impl Cells, row: usize, roles: &ColumnRoles) -> bool {
    roles.id.iter().any(|&column| is_unreliable_part(cells.cell(row, column, &mut Vec::new()), roles))
}

/// [`is_unreliable`], for each row.
pub(crate) fn which_are_unreliable(cells: &impl Cells, roles: &ColumnRoles) -> Vec<bool> {
    let mut found = vec![false; cells.len()];
    for &column in &roles.id {
        cells.each_cell(column, |row, cell| found[row] |= is_unreliable_part(cell, roles));
    }
    found
}

#[inline(always)]
fn is_unreliable_part(cell: Cell<'_>, roles: &ColumnRoles) -> bool {
    match cell {
        // A spreadsheet keeps 15 digits, and a 32-bit float 7.
        Cell::Double(id) if id.abs() >= 1e15 => true,
        Cell::Single(id) if id.abs() >= 1e7 => true,
        _ => {
            let mut formatted = Vec::new();
            let id = trim_bytes(cell.text(&mut formatted));
            (id.contains(&b'+') && has_exponent(&String::from_utf8_lossy(id))) || roles.vocabulary.has_word(id)
        }
    }
}

/// As `1.23457E+11` has.
fn has_exponent(id: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let Some((mantissa, exponent)) = id.split_once("E+").or_else(|| id.split_once("e+")) else { return false };
    is_digits(exponent) && mantissa.splitn(2, ['.', ',']).all(is_digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_an_id_that_a_spreadsheet_has_rounded() {
        assert!(["1.23457E+11", "1,2E+15", "2E+11"].into_iter().all(has_exponent));
        assert!(!["12E11", "E+11", "ROOME+1"].into_iter().any(has_exponent));
    }
}
