//! The values that calamine gives, as cells.

use std::collections::HashSet;

use calamine::{Data, ExcelDateTime};

use super::formula::summarizes_rows;
use super::grid::{Copier, Grid, Position};
use crate::error::Result;
use crate::rows::Cell;

/// Libraries that can't calculate save 0 or empty text as a formula's result.
///
/// Some let their caller supply results, so a column in which any student's formula has another result is believed.
#[derive(Default)]
pub(super) struct DummyResults {
    /// Whether the file shows that no spreadsheet has calculated it.
    are_possible: bool,
    calculated_columns: HashSet<u32>,
}

impl DummyResults {
    pub(super) fn new(are_possible: bool) -> Self {
        Self { are_possible, ..Self::default() }
    }

    /// Every formula of a sheet must be shown here before any is copied.
    pub(super) fn learn(&mut self, at: Position, formula: &str, result: &Data) {
        if !could_be_dummy(result) && !summarizes_rows(formula, at) {
            self.calculated_columns.insert(at.1);
        }
    }

    /// A formula that was never calculated reads as its own text, so that it passes for neither a mark nor an absence.
    pub(super) fn replace(&self, at: Position, formula: Option<&str>, result: Data) -> Data {
        let is_dummy = || self.are_possible && could_be_dummy(&result) && !self.calculated_columns.contains(&at.1);
        match formula {
            Some(formula) if result == Data::Empty || is_dummy() => Data::String(format!("={formula}")),
            _ => result,
        }
    }
}

fn could_be_dummy(result: &Data) -> bool {
    match result {
        Data::Empty | Data::Int(0) => true,
        Data::Float(number) => *number == 0.0,
        Data::DateTime(date) => date.as_f64() == 0.0,
        Data::String(text) => text.is_empty(),
        _ => false,
    }
}

pub(super) fn add(
    copier: &mut Copier<'_, '_>,
    grid: &mut Grid,
    at: Position,
    value: &Data,
    formula: Option<&str>,
) -> Result<()> {
    let formatted;
    let cell = match value {
        Data::Empty => Cell::Empty,
        Data::Int(integer) => Cell::Double(*integer as f64),
        Data::Float(float) => Cell::Double(*float),
        Data::Bool(flag) => Cell::Bool(*flag),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => Cell::Text(text.as_bytes()),
        Data::DateTime(date) => {
            let serial;
            (serial, formatted) = iso(date);
            Cell::Date(serial, formatted.as_bytes())
        }
        Data::Error(error) => {
            formatted = error.to_string();
            Cell::Text(formatted.as_bytes())
        }
    };
    copier.add(grid, at, cell, formula)
}

/// The serial number from 1900, whichever epoch the workbook has, and the ISO text.
fn iso(date: &ExcelDateTime) -> (f64, String) {
    let serial = date.as_f64();
    if date.is_duration() || serial < 1.0 {
        let seconds = (serial.abs() * 86_400.0).round() as u64;
        let sign = if serial < 0.0 { "-" } else { "" };
        return (serial, format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60));
    }
    let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
    let serial = rust_xlsxwriter::ExcelDateTime::from_ymd(year, month, day)
        .map_or(serial, |day| day.to_excel() + serial.fract());
    match (hour, minute, second) {
        (0, 0, 0) => (serial, format!("{year:04}-{month:02}-{day:02}")),
        _ => (serial, format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")),
    }
}
