//! What every input format looks like to the rest of the crate.

use std::io::Write;

use crate::text::{joined, trim_bytes};

/// One value of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(all(feature = "parquet", feature = "workbook")), allow(dead_code))]
pub(crate) enum Cell<'a> {
    Empty,
    /// UTF-8.
    Text(&'a [u8]),
    Integer(i64),
    Double(f64),
    Single(f32),
    /// A mantissa and its number of decimal places.
    Decimal(i128, u8),
    Bool(bool),
    /// A workbook's date or time: its serial number, and its ISO form.
    Date(f64, &'a [u8]),
}

impl<'a> Cell<'a> {
    /// The cell as UTF-8, formatted into `scratch` unless it is text already.
    #[inline(always)]
    pub(crate) fn text<'s>(self, scratch: &'s mut Vec<u8>) -> &'s [u8]
    where
        'a: 's,
    {
        match self {
            Self::Text(text) => text,
            _ => {
                scratch.clear();
                self.write(scratch);
                scratch
            }
        }
    }

    /// Appends the cell as UTF-8. A whole number has no `.0`.
    #[inline(always)]
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        match self {
            Self::Empty => {}
            Self::Text(text) | Self::Date(_, text) => out.extend_from_slice(text),
            Self::Integer(integer) => out.extend_from_slice(itoa::Buffer::new().format(integer).as_bytes()),
            Self::Double(float) => write_double(float, out),
            Self::Single(float) => write_float(float, float.into(), out),
            Self::Decimal(mantissa, places) => write_decimal(mantissa, places.into(), out),
            Self::Bool(flag) => out.extend_from_slice(if flag { b"true" } else { b"false" }),
        }
    }

    pub(crate) fn to_trimmed_string(self) -> String {
        String::from_utf8_lossy(trim_bytes(self.text(&mut Vec::new()))).into_owned()
    }

    #[inline]
    pub(crate) fn is_blank(self) -> bool {
        match self {
            Self::Empty => true,
            Self::Text(text) => trim_bytes(text).is_empty(),
            _ => false,
        }
    }
}

/// A workbook holds whole marks as doubles too, and an integer is formatted several times as fast.
fn write_double(float: f64, out: &mut Vec<u8>) {
    let whole = float as i64;
    if (1..10_i64.pow(15)).contains(&whole) && whole as f64 == float {
        out.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
    } else {
        write_float(float, float, out);
    }
}

fn write_float(float: impl std::fmt::Display + std::fmt::LowerExp, value: f64, out: &mut Vec<u8>) {
    // Writing to a vector can't fail.
    let _ = if value == 0.0 || (1e-9..1e21).contains(&value.abs()) {
        write!(out, "{float}")
    } else {
        write!(out, "{float:e}")
    };
}

fn write_decimal(mantissa: i128, places: usize, out: &mut Vec<u8>) {
    let sign = if mantissa < 0 { "-" } else { "" };
    let _ = write!(out, "{sign}{:0width$}", mantissa.unsigned_abs(), width = places + 1);
    if places > 0 {
        out.insert(out.len() - places, b'.');
    }
}

/// A run of rows. Columns are numbered as in the cohort, whatever their order in the file.
pub(crate) trait Cells {
    fn len(&self) -> usize;

    /// How many columns the rows have of their own. Joined ones come after those, and say nothing of what a row is.
    fn width(&self) -> usize;

    /// `scratch` holds the text of a cell that has to be unquoted or decoded.
    fn cell<'s>(&'s self, row: usize, column: usize, scratch: &'s mut Vec<u8>) -> Cell<'s>;

    /// Visits one column from top to bottom: the same cells as [`cell`](Self::cell), but faster.
    fn each_cell(&self, column: usize, visit: impl FnMut(usize, Cell<'_>));

    fn any_cell(&self, column: usize, is_wanted: impl Fn(usize, Cell<'_>) -> bool) -> bool {
        let mut found = false;
        self.each_cell(column, |row, cell| found = found || is_wanted(row, cell));
        found
    }

    /// Whether every cell of a column is known, without reading it, to have a digit in it.
    fn all_have_digits(&self, column: usize) -> bool;

    /// The rows that have more or fewer fields than the header.
    fn wrong_field_counts(&self) -> &[FieldCount];

    fn has_wrong_field_count(&self, row: usize) -> bool {
        self.wrong_field_counts().binary_search_by_key(&row, |shape| shape.row).is_ok()
    }

    /// A cell's text, trimmed.
    fn string(&self, row: usize, column: usize) -> String {
        self.cell(row, column, &mut Vec::new()).to_trimmed_string()
    }

    /// A student's ID as it is shown. `None` if there are no ID columns.
    fn id(&self, row: usize, columns: &[usize]) -> Option<String> {
        columns.iter().map(|&column| self.string(row, column)).reduce(|id, part| format!("{id}/{part}"))
    }

    /// A student's name: the parts that are filled, with spaces between them. `None` if there are no name columns.
    fn name(&self, row: usize, columns: &[usize]) -> Option<String> {
        let parts = columns.iter().map(|&column| self.string(row, column)).filter(|part| !part.is_empty());
        (!columns.is_empty()).then(|| joined(parts, " "))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FieldCount {
    pub row: usize,
    pub fields: usize,
    pub expected: usize,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_formatted_as_people_write_them() {
        for (cell, text) in [
            (Cell::Double(552493.0), "552493"),
            (Cell::Double(999_999_999_999_999.0), "999999999999999"),
            (Cell::Double(1.5), "1.5"),
            (Cell::Single(7.6), "7.6"),
            (Cell::Double(1e300), "1e300"),
            (Cell::Decimal(-5, 2), "-0.05"),
            (Cell::Decimal(1200, 0), "1200"),
        ] {
            assert_eq!(cell.text(&mut Vec::new()), text.as_bytes());
        }
    }
}
