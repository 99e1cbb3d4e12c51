//! Which of a workbook's sheets to read.

use super::grid::Grid;
use crate::error::{Code, Error, Result};
use crate::input::Hints;
use crate::io::Store;
use crate::remedy::Remedy;
use crate::rows::number::is_number_text;
use crate::table::header::{self, ROWS_SAMPLED, SampleRow, filled, no_rows};
use crate::text::{fold_name, quoted, quoted_list};

/// So many numbers in one column make a table, whatever its header says.
const NUMBERS_IN_A_TABLE: usize = 3;
/// So many rows of several cells may be a list of students, even with no number.
const ROWS_IN_A_LIST: usize = 10;
/// A row with a number and so many cells may be a student. With fewer it is a label and its value.
const CELLS_OF_A_STUDENT: usize = 3;

pub(super) struct Choice {
    pub grids: Vec<Grid>,
    pub unread: Vec<UnreadSheet>,
}

/// A sheet that holds something, and was not chosen.
pub(super) struct UnreadSheet {
    pub name: String,
    pub is_hidden: bool,
    pub may_hold_students: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    /// Prose, or a header with nothing below it.
    Notes,
    /// Too few numbers to call a table, or a long list with none.
    Doubtful,
    Table,
}

struct Candidate {
    grid: Grid,
    content: Content,
    /// The folded names of its header, if any row follows that.
    names: Vec<String>,
    /// The most filled cells in a row that has a number.
    widest_entry: usize,
    is_list: bool,
}

pub(super) fn choose(mut grids: Vec<Grid>, copy: &Store, hints: &Hints) -> Result<Choice> {
    if !hints.sheets.is_empty() {
        return Ok(Choice { grids: by_name(grids, &hints.sheets)?, unread: Vec::new() });
    }
    grids.retain(|grid| !grid.is_empty());
    match grids.len() {
        0 => Err(no_rows()),
        count if count == 1 || hints.every_sheet => Ok(Choice { grids, unread: Vec::new() }),
        _ => by_content(grids, copy, hints),
    }
}

fn by_name(grids: Vec<Grid>, wanted: &[String]) -> Result<Vec<Grid>> {
    let names: Vec<_> = grids.iter().map(|grid| grid.name.clone()).collect();
    let mut unused: Vec<_> = grids.into_iter().map(Some).collect();
    let take = |wanted: &String| {
        let alike: Vec<_> = (0..names.len()).filter(|&sheet| fold_name(&names[sheet]) == fold_name(wanted)).collect();
        let sheet = match (names.iter().position(|name| name == wanted), &alike[..]) {
            (Some(sheet), _) | (None, &[sheet]) => sheet,
            _ => {
                let cause = format!("there is no sheet {}; the sheets are {}", quoted(wanted), quoted_list(&names));
                return Err(
                    Error::new(Code::BadSheet, cause).with_remedy(Remedy::new("choose one").ask("sheet", "NAME"))
                );
            }
        };
        unused[sheet].take().ok_or_else(|| {
            let cause =
                format!("the sheet {} is named twice, so its students would count twice", quoted(&names[sheet]));
            Error::new(Code::BadSheet, cause).with_remedy("give it once")
        })
    };
    wanted.iter().map(take).collect()
}

fn by_content(grids: Vec<Grid>, copy: &Store, hints: &Hints) -> Result<Choice> {
    let mut sheets = grids.into_iter().map(|grid| Candidate::new(grid, copy, hints)).collect::<Result<Vec<_>>>()?;
    // A sheet with the header of a table is one too, however few its students.
    let tables = sheets.iter().filter(|sheet| sheet.content == Content::Table && sheet.names.len() > 1);
    let headers: Vec<_> = tables.map(|sheet| sheet.names.clone()).collect();
    for sheet in sheets.iter_mut().filter(|sheet| headers.contains(&sheet.names)) {
        sheet.content = Content::Table;
    }

    let has_visible_table = sheets.iter().any(|sheet| sheet.is_visible(Content::Table));
    let best = if has_visible_table { Content::Table } else { Content::Doubtful };
    let (chosen, others): (Vec<_>, Vec<_>) = sheets.into_iter().partition(|sheet| sheet.is_visible(best));
    let list = |sheets: &[Candidate]| quoted_list(sheets.iter().map(|sheet| &sheet.grid.name));
    if chosen.is_empty() {
        let cause = format!("no visible sheet holds a table; the sheets are {}", list(&others));
        return Err(Error::new(Code::BadSheet, cause).with_remedy(Remedy::new("choose one").ask("sheet", "NAME")));
    }
    if chosen.len() > 1 && !hints.all_sheets {
        return Err(Error::new(Code::BadSheet, format!("several sheets hold a table: {}", list(&chosen)))
            .with_value(&chosen[0].grid.name)
            .with_remedies(chosen.iter().map(|sheet| Remedy::new("choose one").set("sheet", sheet.grid.name.as_str())))
            .or_remedy(Remedy::new("if they are parts of one cohort, read them all").set("all_sheets", true)));
    }
    let student_cells = chosen.iter().map(|sheet| sheet.widest_entry).fold(CELLS_OF_A_STUDENT, usize::min).max(1);
    let unread = |sheet: Candidate| UnreadSheet {
        may_hold_students: match sheet.grid.is_hidden {
            true => sheet.content == Content::Table && !has_visible_table,
            false => sheet.is_list || sheet.widest_entry >= student_cells,
        },
        is_hidden: sheet.grid.is_hidden,
        name: sheet.grid.name,
    };
    Ok(Choice {
        grids: chosen.into_iter().map(|sheet| sheet.grid).collect(),
        unread: others.into_iter().map(unread).collect(),
    })
}

impl Candidate {
    fn new(grid: Grid, copy: &Store, hints: &Hints) -> Result<Self> {
        let rows = grid.sample(copy, 0)?;
        let (found, known_names) = header::find(&rows, &hints.column_names);
        let body = rows.get(found + 1..).unwrap_or_default();
        let mut names = Vec::new();
        if !body.is_empty() {
            names.extend(rows[found].cells.iter().filter(|name| !name.is_empty()).map(|name| fold_name(name)));
        }

        // "Out of:" and the like label a note, never a student.
        let is_note = |row: &SampleRow| {
            row.cells.iter().find(|cell| !cell.is_empty()).is_some_and(|cell| cell.ends_with([':', '：']))
        };
        let entries = || rows.iter().filter(|row| !is_note(row));
        let numbers_in = |field| entries().filter(|row| is_number_text(row.cell(field))).count();
        let numbers = (0..grid.width).map(numbers_in).max().unwrap_or(0);
        let with_numbers = entries().filter(|row| row.cells.iter().any(|cell| is_number_text(cell)));
        let widest_entry = with_numbers.map(filled).max().unwrap_or(0);
        let is_list = entries().filter(|row| filled(row) > 1).count() >= ROWS_IN_A_LIST || rows.len() == ROWS_SAMPLED;

        let content = if numbers >= NUMBERS_IN_A_TABLE || (numbers > 0 && known_names > 0 && !body.is_empty()) {
            Content::Table
        } else if numbers > 0 || is_list {
            Content::Doubtful
        } else {
            Content::Notes
        };
        Ok(Self { grid, content, names, widest_entry, is_list })
    }

    fn is_visible(&self, content: Content) -> bool {
        !self.grid.is_hidden && self.content == content
    }
}
