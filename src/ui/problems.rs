//! Errors and notes in the one form that the page shows.

use serde::Serialize;

use crate::error::{Error, Location, Position};
use crate::pipeline::Finished;
use crate::remedy::Remedy;
use crate::summary::{Level, Note};

#[derive(Clone, Serialize)]
pub(super) struct Problem {
    /// `None` for an error.
    pub level: Option<Level>,
    pub code: String,
    message: String,
    remedies: Vec<Remedy>,
    cells: Vec<Cell>,
}

/// A row that a problem is about, and perhaps one cell of it.
#[derive(Clone, Serialize)]
struct Cell {
    file: String,
    sheet: Option<String>,
    line: u64,
    column: Option<String>,
}

impl Cell {
    fn at(location: &Location) -> Option<Self> {
        let Location { file, sheet, position, column } = location.clone();
        Some(Self { file: file?, sheet, line: position.map(Position::number)?, column })
    }
}

impl Problem {
    pub(super) fn of_notes(finished: &Finished) -> impl Iterator<Item = Self> {
        let problem = |Note { code, level, remedies, .. }: &Note| {
            let (message, locations) = finished.notes.statement(code.parse().ok()?)?;
            let cells = locations.iter().filter_map(Cell::at).collect();
            Some(Self { level: Some(*level), code: code.clone(), message, remedies: remedies.clone(), cells })
        };
        finished.summary.notes.iter().filter_map(problem)
    }
}

impl From<&Error> for Problem {
    fn from(error: &Error) -> Self {
        Self {
            level: None,
            code: error.code().into(),
            message: error.to_string(),
            remedies: error.remedies().to_vec(),
            cells: Vec::from_iter(Cell::at(error.location())),
        }
    }
}
