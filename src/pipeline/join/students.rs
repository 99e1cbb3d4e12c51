//! Which rows of a joined file are students, and how its numbers are written. It is judged as a cohort would be.

use super::with_usable_remedies;
use crate::engine::{Recipe, Status};
use crate::error::{Code, Error, Result};
use crate::input::{Batch, Cohort, JoinedFile, NONE, StoredAs, StoredRows};
use crate::io::changed;
use crate::native::zeros_in_huge_pages;
use crate::note::{NoteCode, Notes};
use crate::options::SummaryRows;
use crate::pipeline::columns::check_unmerged;
use crate::pipeline::read::Observed;
use crate::pipeline::{Plan, Reading, duplicates, read};
use crate::remedy::Remedy;
use crate::rows::{
    Cell, Cells, ColumnRoles, Evidence, Fault, Formats, Holds, IdWork, NumericColumn, ParsedRows, Role,
    which_are_unreliable,
};
use crate::text::quoted;

const IF_NO_STUDENT: &str = "if it is no student, delete it or write Total in its ID cell";

/// Returns the `file` with only its students' rows, the decimal marks of its columns, and the notes on it.
///
/// A bad number is left for the cohort's pass, where it makes its student's row bad.
pub(super) fn find(plan: &Plan<'_>, file: JoinedFile, roles: ColumnRoles) -> Result<(JoinedFile, Formats, Notes)> {
    check_unmerged(&file.table, &roles).map_err(with_usable_remedies)?;
    let (reading, (row_of_id, notes)) = read(
        plan,
        file.table,
        |_| Ok(roles.clone()),
        |reading, observed| {
            let doubt = reading.students.doubt(&reading.cohort, &roles).filter(|error| !error.is(Code::DoubtfulRow));
            doubt.map(with_usable_remedies).map_or(Ok(()), Err)?;
            let mut row_of_id = zeros_in_huge_pages(file.row_of_id.len());
            row_of_id.fill(NONE);
            let mut log = Log {
                reading,
                rows: &file.rows,
                id_of_row: &file.id_of_row,
                next_row: 0,
                row_of_id,
                notes: Notes::default(),
            };
            reading.map_batches(
                IdWork::Check,
                |batch, _| which_are_unreliable(batch, &roles),
                |batch, parsed, unreliable| log.add(batch, parsed, &unreliable, observed),
            )?;
            Ok((log.row_of_id, log.notes))
        },
    )?;
    // A doubtful row is placed only if the cohort has its ID, and has a warning of its own if not.
    let mut doubts = reading.students.notes(&Notes::default());
    doubts.remove(NoteCode::DoubtfulRow);
    let mut notes = Notes::merged([&reading.cohort.notes(&roles), &doubts, &notes]);
    // The options about layout are the cohort's.
    for code in [NoteCode::HeaderLikeStudent, NoteCode::PassedOver] {
        notes.set_remedies(code, []);
    }
    let ids_in_order = (0..).zip(&row_of_id).take_while(|(number, row)| number == *row).count() as u32;
    Ok((JoinedFile { table: reading.cohort, row_of_id, ids_in_order, ..file }, reading.formats, notes))
}

/// The roles in the joined file at `index`. Every column from which the cohort's `roles` read numbers counts as a
/// score there, the true scores first.
pub(super) fn roles_in(
    plan: &Plan<'_>,
    cohort: &Cohort,
    (index, file): (usize, &JoinedFile),
    roles: &ColumnRoles,
) -> Result<ColumnRoles> {
    let mut numeric = Vec::<NumericColumn>::new();
    for &NumericColumn { column, holds, .. } in &roles.numeric {
        let Some(joined) = cohort.joined_column(column).filter(|joined| joined.file == index) else { continue };
        // A column that may hold dates is no score, and is parsed only to find its decimal mark.
        let role = if holds == Holds::Numbers { Role::Score } else { Role::Requirement };
        if numeric.iter().all(|earlier| earlier.column != joined.column) {
            numeric.push(NumericColumn::new(joined.column, role, holds));
        }
    }
    numeric.sort_by_key(|numeric| numeric.role != Role::Score);
    let scores = numeric.iter().filter(|numeric| numeric.role == Role::Score).count();
    Ok(ColumnRoles {
        names: file.table.names.clone(),
        id: file.id.clone(),
        recipe: Recipe::sum(scores),
        numeric,
        score_order: roles.score_order,
        vocabulary: roles.vocabulary.clone(),
        excluded: roles.excluded.clone(),
        finds_summary_rows: plan.settings.summary_rows.unwrap_or_default() == SummaryRows::Auto,
        decimal: roles.decimal,
        ..ColumnRoles::default()
    })
}

struct Log<'a> {
    reading: &'a Reading<'a>,
    rows: &'a StoredRows,
    id_of_row: &'a [u32],
    /// The index in `rows` of the next row to come.
    next_row: usize,
    row_of_id: Vec<u32>,
    notes: Notes,
}

impl Log<'_> {
    /// `unreliable` tells of each row whether its ID is.
    fn add(
        &mut self,
        batch: &Batch<'_>,
        parsed: &ParsedRows,
        unreliable: &[bool],
        observed: &mut Observed,
    ) -> Result<()> {
        let table = &self.reading.cohort;
        // A row with no ID joins nobody. If it is also unlike a student's, a warning is enough.
        let doubt = |row| self.reading.students.doubt_at(table, batch.part_index, batch.line(row));
        let mut first_fault = None;
        for found @ &(row, fault) in &parsed.faults {
            match fault {
                Fault::NoId { .. } if let Some(doubt) = doubt(row) => self.notes.add(NoteCode::UnmatchedId, || doubt),
                Fault::NoId { .. } | Fault::FieldCount(_) => first_fault = first_fault.or(Some(found)),
                _ => {}
            }
        }
        let end = first_fault.map_or(batch.len(), |&(row, _)| row);
        (0..end).try_for_each(|row| self.add_row(batch, row, parsed.keys.status[row], unreliable[row]))?;
        // The cohort's pass checks the scale and the dates of the cells that it takes.
        observed
            .add(self.reading, batch, parsed, |row, _, evidence| row < end && matches!(evidence, Evidence::Clue(_)))?;
        // It is not known whose row this is, so there is no student to set aside.
        let Some(&(row, fault)) = first_fault else { return Ok(()) };
        Err(fault
            .to_error(batch, row, batch.location(row), &table.names)
            .with_remedy(format!("correct it; {IF_NO_STUDENT}")))
    }

    fn add_row(&mut self, batch: &Batch<'_>, row: usize, status: Status, is_unreliable: bool) -> Result<()> {
        let (Reading { cohort: table, roles, .. }, stored) = (self.reading, self.next_row);
        self.next_row += 1;
        let number = *self.id_of_row.get(stored).ok_or_else(|| changed(&batch.part.name))?;
        let has_no_marks = matches!(status, Status::Unplaced(_));
        if status == Status::NotStudent || number == NONE || (is_unreliable && has_no_marks) {
            self.notes.add(NoteCode::NotStudent, || self.reading.example(batch, row));
            return Ok(());
        }
        let first = std::mem::replace(&mut self.row_of_id[number as usize], stored as u32);
        if first == NONE && !is_unreliable {
            return Ok(());
        }
        let id = batch.id(row, &roles.id).unwrap_or_default();
        let error = if is_unreliable {
            Error::new(
                Code::MissingId,
                format!("the ID {} is rounded or missing, so it may be another student's", quoted(&id)),
            )
            .with_value(&id)
            .with_remedy(format!("give the row its true ID, as text; {IF_NO_STUDENT}"))
        } else {
            duplicates::repeated(&id, false, Some(self.rows.location(table, first as usize)))
                .with_remedy("keep one row for each student in a joined table")
                .or_remedy(
                    Remedy::new("if IDs are unique only within a school, give the ID a second column").ask("id", "COL"),
                )
        };
        Err(error.at(batch.location(row).in_column(&table.names[roles.id[0]])))
    }
}

/// The type of the students' cells in one column.
pub(super) fn stored_as(file: &JoinedFile, column: usize) -> StoredAs {
    /// A double holds every number of up to 15 digits.
    const EXACT_BELOW: u64 = 10_u64.pow(15);
    let (mut widest, mut has_long_integer) = (None, false);
    for row in file.row_of_id.iter().filter(|&&row| row != NONE).map(|&row| row as usize) {
        let is_in_workbook = || file.table.parts[file.rows.part(row)].is_workbook();
        let stored_as = match file.rows.cell(row, column) {
            Cell::Empty => continue,
            Cell::Integer(integer) => {
                has_long_integer |= integer.unsigned_abs() >= EXACT_BELOW;
                StoredAs::Integers
            }
            // A workbook has no type for whole numbers.
            Cell::Double(float) if float.fract() == 0.0 && float.abs() < EXACT_BELOW as f64 && is_in_workbook() => {
                StoredAs::Integers
            }
            Cell::Double(_) | Cell::Single(_) => StoredAs::Floats,
            Cell::Decimal(mantissa, _) if mantissa.unsigned_abs() < u128::from(EXACT_BELOW) => StoredAs::Floats,
            _ => return StoredAs::Text,
        };
        widest = widest.max(Some(stored_as));
    }
    widest.filter(|&widest| widest == StoredAs::Integers || !has_long_integer).unwrap_or(StoredAs::Text)
}
