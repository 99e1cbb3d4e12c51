//! Which rows of a joined file are students, and how its numbers are written. It is judged as a cohort would be.

use std::borrow::Cow;

use super::with_own_hint;
use crate::control::Stage;
use crate::engine::{Status, Weights};
use crate::error::{Code, Error, Result};
use crate::input::{Batch, Cohort, JoinedFile, NONE, StoredAs};
use crate::io::changed;
use crate::note::{NoteCode, Notes};
use crate::options::{Settings, SummaryRows};
use crate::pipeline::columns::Chosen;
use crate::pipeline::{Plan, Reading, duplicates, students};
use crate::rows::{
    Cell, Cells, ColumnRoles, Evidence, Fault, Formats, Groups, Holds, IdWork, Notations, NumericColumn, ParsedRows,
    Role, is_unreliable,
};
use crate::summary::Key;
use crate::text::quoted;

const IF_NO_STUDENT: &str = "if it is no student, delete it or write Total in its ID cell";

pub(super) struct Found {
    /// Those of the file's own table.
    pub roles: ColumnRoles,
    pub formats: Formats,
    /// As in [`JoinedFile`], but only with the students' rows.
    pub row_of_id: Vec<u32>,
    pub notes: Notes,
}

/// For the joined file at `index`. A bad number is left for the cohort's pass, where it makes its student's row bad.
pub(super) fn find(plan: &Plan<'_>, cohort: &Cohort, index: usize, roles: &ColumnRoles) -> Result<Found> {
    let file = &cohort.joined.files[index];
    let settings = Settings { rows: Vec::new(), ..Settings::clone(&plan.settings) };
    let plan = Plan { settings: Cow::Owned(settings), ..plan.clone() };
    let chosen =
        Chosen { roles: own_roles(&plan, cohort, index, roles)?, key: Key::default(), notes: Notes::default() };
    let roles = &chosen.roles;
    check_unmerged(file, roles)?;
    let students = students::survey(&plan, &file.table, roles)?;
    if let Some(error) = students.doubt(&file.table, roles).filter(|error| !error.is(Code::DoubtfulRow)) {
        return Err(with_own_hint(error));
    }
    // A doubtful row is placed only if the cohort has its ID, and has a warning of its own if not.
    let mut doubts = students.notes(&Notes::default());
    doubts.remove(NoteCode::DoubtfulRow);

    let reading = Reading::new(&plan, &file.table, &chosen, &students);
    let mut log = Log {
        reading: &reading,
        file,
        next_row: 0,
        row_of_id: vec![NONE; file.row_of_id.len()],
        notations: Notations::default(),
        notes: Notes::merged([&file.table.notes(roles), &doubts]),
    };
    reading.scan(
        (Stage::Checking, IdWork::Check),
        || (),
        |(), _, _, ()| Ok(()),
        |batch, parsed, ()| log.add(batch, parsed),
    )?;
    let Log { row_of_id, notations, notes, .. } = log;
    let formats = if roles.decimal.is_some() { reading.formats } else { notations.settle(&reading.formats)?.0 };
    Ok(Found { roles: chosen.roles, formats, row_of_id, notes })
}

/// Every column from which the cohort's `roles` read numbers counts as a score here, the true scores first.
fn own_roles(plan: &Plan<'_>, cohort: &Cohort, index: usize, roles: &ColumnRoles) -> Result<ColumnRoles> {
    let (file, mut numeric) = (&cohort.joined.files[index], Vec::<NumericColumn>::new());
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
        student_name: Vec::new(),
        weights: Weights::new(&vec![1.into(); scores])?,
        numeric,
        score_order: roles.score_order,
        tests: Vec::new(),
        filters: 0,
        strata: Groups::new(Vec::new(), 1),
        partial_totals: true,
        groups: Groups::new(Vec::new(), 1),
        folders: Groups::new(Vec::new(), 1),
        absent: roles.absent.clone(),
        excluded: roles.excluded.clone(),
        finds_summary_rows: plan.settings.summary_rows.unwrap_or_default() == SummaryRows::Auto,
        decimal: roles.decimal,
    })
}

/// A name that stands over several columns would pass for that of the first.
fn check_unmerged(file: &JoinedFile, roles: &ColumnRoles) -> Result<()> {
    for part in &file.table.parts {
        let is_merged = |&column: &usize| part.field(column).is_some_and(|field| part.header().merged.contains(&field));
        if let Some(column) = roles.id.iter().copied().chain(roles.numeric_columns()).find(is_merged) {
            let cause = format!("the header {} is merged across several columns", quoted(&roles.names[column]));
            let error = Error::new(Code::BadHeader, cause).in_file(&part.name).in_sheet(part.sheet.clone());
            return Err(error.with_hint("give each column of a joined file its own name, in one row"));
        }
    }
    Ok(())
}

struct Log<'a> {
    reading: &'a Reading<'a>,
    file: &'a JoinedFile,
    /// Among the stored rows.
    next_row: usize,
    row_of_id: Vec<u32>,
    notations: Notations,
    notes: Notes,
}

impl Log<'_> {
    fn add(&mut self, batch: &Batch<'_>, parsed: &ParsedRows) -> Result<()> {
        let names = &self.file.table.names;
        // A row with no ID joins nobody. If it is also unlike a student's, a warning is enough.
        let doubt = |row| self.reading.students.doubt_at(&self.file.table, batch.part_index, batch.line(row));
        let mut first_fault = None;
        for found @ &(row, fault) in &parsed.faults {
            match fault {
                Fault::NoId { .. } if let Some(doubt) = doubt(row) => self.notes.add(NoteCode::UnmatchedId, || doubt),
                Fault::NoId { .. } | Fault::FieldCount(_) => first_fault = first_fault.or(Some(found)),
                _ => {}
            }
        }
        let end = first_fault.map_or(batch.len(), |&(row, _)| row);
        for row in 0..end {
            self.add_row(batch, row, parsed.keys.status[row])?;
        }
        for &(row, column, evidence) in &parsed.evidence {
            if row < end && matches!(evidence, Evidence::Clue(_)) {
                let example = || (batch.location(row).in_column(&names[column]), batch.string(row, column));
                self.notations.observe((batch.part_index, column), evidence, example)?;
            }
        }
        // It is not known whose row this is, so there is no student to set aside.
        let Some(&(row, fault)) = first_fault else { return Ok(()) };
        Err(fault.to_error(batch, row, batch.location(row), names).with_hint(format!("correct it; {IF_NO_STUDENT}")))
    }

    fn add_row(&mut self, batch: &Batch<'_>, row: usize, status: Status) -> Result<()> {
        let (file, stored) = (self.file, self.next_row);
        self.next_row += 1;
        let number = *file.id_of_row.get(stored).ok_or_else(|| changed(&batch.part.name))?;
        let is_unreliable = number != NONE && is_unreliable(batch, row, self.reading.roles);
        let has_no_marks = matches!(status, Status::Unplaced(_));
        if status == Status::NotStudent || number == NONE || (is_unreliable && has_no_marks) {
            self.notes.add(NoteCode::NotStudent, || self.reading.example(batch, row));
            return Ok(());
        }
        let first = std::mem::replace(&mut self.row_of_id[number as usize], stored as u32);
        if first == NONE && !is_unreliable {
            return Ok(());
        }
        let id = batch.id(row, &file.id).unwrap_or_default();
        let error = if is_unreliable {
            Error::new(
                Code::MissingId,
                format!("the ID {} is rounded or missing, so it may be another student's", quoted(&id)),
            )
            .with_value(&id)
            .with_hint(format!("give the row its true ID, as text; {IF_NO_STUDENT}"))
        } else {
            duplicates::repeated(&id, false, Some(file.location(first as usize))).with_hint(
                "keep one row for each student in a joined file; if IDs are unique only within a school, add a second --id",
            )
        };
        Err(error.at(batch.location(row).in_column(&file.table.names[file.id[0]])))
    }
}

/// The type of the students' cells in one column.
pub(super) fn stored_as(file: &JoinedFile, column: usize) -> StoredAs {
    /// A double holds every number of up to 15 digits.
    const EXACT_BELOW: u64 = 10_u64.pow(15);
    let (mut widest, mut has_long_integer) = (None, false);
    for row in file.row_of_id.iter().filter(|&&row| row != NONE).map(|&row| row as usize) {
        let is_in_workbook = || file.table.parts[file.rows.part(row)].is_workbook();
        let own = match file.rows.cell(row, column) {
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
        widest = widest.max(Some(own));
    }
    widest.filter(|&widest| widest == StoredAs::Integers || !has_long_integer).unwrap_or(StoredAs::Text)
}
