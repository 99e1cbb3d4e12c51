//! What a run made of each row, recorded as it goes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use serde::Serialize;

use super::job::{FileRole, Job};
use crate::engine::{Classes, Outcome, Place, Reason, Score, Status};
use crate::error::{Code, Error, Location, Result};
use crate::input::{Batch, Cohort, Part};
use crate::output::PlacedRows;
use crate::parallel::{into_inner, lock};
use crate::pipeline::{Observer, Reading};
use crate::rows::{Cells, IdWork, ParsedRows};
use crate::summary::Input;
use crate::table::Columns;
use crate::text::thousands;

/// The page holds something for each row, which the command doesn't.
const MAX_ROWS: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Findings {
    /// By file and sheet.
    pub tables: HashMap<(String, Option<String>), Table>,
    /// The cohort's columns with the joined ones, as an option would name them.
    pub columns: Vec<String>,
    /// The heading of each column that has one, but must be named by its position.
    pub headings: BTreeMap<String, String>,
    pub chosen: Chosen,
    pub classes: Option<Classes>,
    pub students: Vec<Student>,
}

/// The columns that the run took, whether they were named or guessed.
#[derive(Default, Serialize)]
pub(super) struct Chosen {
    id: Vec<String>,
    name: Vec<String>,
    score: Vec<String>,
}

/// How one file or sheet was read.
pub(super) struct Table {
    pub input: Input,
    /// The header's first and last line, or zeros if there is none.
    pub header: (u64, u64),
    /// Each field's column, as an option would name it.
    pub columns: Vec<String>,
    /// No row after this line has been judged.
    pub last_judged: u64,
    /// By line. A judged row that isn't here is a student's, with nothing to remark.
    pub remarks: BTreeMap<u64, Remark>,
}

#[derive(Clone, Serialize)]
pub(super) struct Remark {
    pub judgement: Judgement,
    #[serde(skip)]
    pub reason: Option<Reason>,
    /// The cause, in English.
    pub why: Option<String>,
    pub column: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Judgement {
    Header,
    Student,
    Unplaced,
    Filtered,
    SetAside,
    Doubtful,
    Bad,
}

impl From<Judgement> for Remark {
    fn from(judgement: Judgement) -> Self {
        Self { judgement, reason: None, why: None, column: None }
    }
}

pub(super) struct Student {
    /// Their cell in each ID column, and in each grouping column.
    pub id: Vec<String>,
    pub group: Vec<String>,
    /// Their ID, or else how to find their row.
    pub label: String,
    pub name: String,
    pub score: Option<Score>,
    pub place: Result<Place, Reason>,
    pub reason_given: Option<Reason>,
}

pub(super) struct Recorder {
    /// The cohort's first file.
    cohort: String,
    findings: Mutex<Findings>,
}

impl Recorder {
    pub(super) fn new(job: &Job) -> Self {
        let cohort = job.files_for(FileRole::Input).first().copied().unwrap_or_default().to_owned();
        Self { cohort, findings: Mutex::default() }
    }

    pub(super) fn into_findings(self) -> Findings {
        into_inner(self.findings)
    }
}

impl Observer for Recorder {
    fn read(&self, reading: &Reading<'_>) -> Result<()> {
        let Reading { plan, cohort, roles, .. } = reading;
        let findings = &mut *lock(&self.findings);
        let columns = option_names(cohort);
        // The long table of a pivot has been read already.
        for part in cohort.parts.iter().filter(|_| cohort.pivoted().is_none()) {
            findings.tables.insert((part.name.clone(), part.sheet.clone()), Table::new(part, &columns));
        }
        if cohort.pivoted().map_or(cohort, |pivoted| &pivoted.long).parts[0].name == self.cohort {
            let names = |chosen: &[usize]| Vec::from_iter(chosen.iter().map(|&column| columns[column].clone()));
            let score = names(&Vec::from_iter(roles.score_columns()));
            findings.chosen = Chosen { id: names(&roles.id), name: names(&roles.student_name), score };
            findings.rename_joined_columns(cohort, &columns);
            let headings = columns.iter().cloned().zip(cohort.names.iter().cloned());
            findings.headings = headings.filter(|(name, heading)| name != heading && !heading.is_empty()).collect();
            findings.columns = columns;
            findings.classes = Some(plan.classes.clone());
        }
        if roles.id.is_empty() && roles.numeric.is_empty() {
            return Ok(());
        }
        let mut rows = 0;
        let judged = reading.each_batch(IdWork::Check, |batch, parsed| {
            rows += batch.len();
            check_limit(rows).map(|()| findings.judge(reading, batch, parsed))
        });
        // The run itself reports whatever can't be read.
        if rows > MAX_ROWS { judged } else { Ok(()) }
    }

    fn placed(&self, reading: &Reading<'_>, rows: &PlacedRows<'_>) -> Result<()> {
        let (students, roles, batch) = (&mut lock(&self.findings).students, &reading.roles, rows.batch);
        for (row, &outcome) in rows.assigned.outcomes.iter().enumerate() {
            let section = rows.assigned.sections.get(row).copied().unwrap_or(0);
            let place = match outcome {
                Outcome::Placed(class) => Ok(Place { class, section }),
                Outcome::Unplaced(reason) if reason != Reason::Duplicate => Err(reason),
                _ => continue,
            };
            let cells = |columns: &[usize]| Vec::from_iter(columns.iter().map(|&column| batch.string(row, column)));
            students.push(Student {
                id: cells(&roles.id),
                group: cells(&roles.by),
                label: reading.label(batch, row),
                name: batch.name(row, &roles.student_name).unwrap_or_default(),
                score: rows.parsed.keys.score(row),
                place,
                reason_given: rows.assigned.reason_given(row),
            });
        }
        Ok(())
    }
}

fn check_limit(rows: usize) -> Result<()> {
    if rows <= MAX_ROWS {
        return Ok(());
    }
    Err(Error::new(Code::PastLimit, format!("the page takes tables of up to {} rows", thousands(MAX_ROWS as u64)))
        .with_remedy("use `cutline split`, which has no such limit"))
}

fn option_names(cohort: &Cohort) -> Vec<String> {
    let columns = Columns { names: &cohort.names, sample: &[] };
    (0..cohort.names.len()).map(|column| columns.name(column)).collect()
}

impl Table {
    /// `columns` are those of the cohort that has the `part`.
    fn new(part: &Part, columns: &[String]) -> Self {
        let mut table = Self {
            input: part.source.describe(),
            header: part.header().row.map_or((0, 0), |row| row.lines()),
            columns: vec![String::new(); part.header().names.len()],
            last_judged: 0,
            remarks: BTreeMap::new(),
        };
        for (column, name) in columns.iter().enumerate() {
            table.name_column(part, column, name);
        }
        table
    }

    fn name_column(&mut self, part: &Part, column: usize, name: &str) {
        if let Some(field) = part.field(column) {
            self.columns[field] = name.into();
        }
    }

    /// `None` for a row that has not been judged.
    pub(super) fn remark(&self, line: u64) -> Option<Remark> {
        match self.remarks.get(&line) {
            _ if line < self.header.0 => Some(Judgement::SetAside.into()),
            _ if line <= self.header.1 => Some(Judgement::Header.into()),
            Some(remark) => Some(remark.clone()),
            None => (line <= self.last_judged).then(|| Judgement::Student.into()),
        }
    }
}

impl Findings {
    /// A joined column has another name in the cohort if two files have it.
    fn rename_joined_columns(&mut self, cohort: &Cohort, columns: &[String]) {
        for (joined, name) in cohort.joined.columns.iter().zip(&columns[cohort.own_width()..]) {
            let parts = cohort.joined.files.get(joined.file).map_or(&[][..], |file| &file.table.parts);
            for part in parts.iter().filter(|part| part.header().row.is_some()) {
                if let Some(table) = self.tables.get_mut(&(part.name.clone(), part.sheet.clone())) {
                    table.name_column(part, joined.column, name);
                }
            }
        }
    }

    fn judge(&mut self, reading: &Reading<'_>, batch: &Batch<'_>, parsed: &ParsedRows) {
        let Some(last) = batch.len().checked_sub(1) else { return };
        if let Some((table, line)) = self.table_at(batch.location(last)) {
            table.last_judged = table.last_judged.max(line);
        }
        for row in 0..batch.len() {
            if let Some(remark) = remark_on(reading, batch, parsed, row) {
                self.add(batch.location(row), remark);
            }
        }
        // A bad cell may be in a joined file, and then makes a row of each file bad.
        for &(row, fault) in &parsed.faults {
            let error = fault.to_error(batch, row, batch.fault_location(row, fault), &reading.cohort.names);
            let column = error.column().map(str::to_owned);
            let remark = Remark { why: Some(error.cause().into()), column, ..Judgement::Bad.into() };
            self.add(error.location().clone(), remark.clone());
            self.add(batch.location(row), remark);
        }
    }

    fn add(&mut self, location: Location, remark: Remark) {
        if let Some((table, line)) = self.table_at(location) {
            table.remarks.insert(line, remark);
        }
    }

    fn table_at(&mut self, location: Location) -> Option<(&mut Table, u64)> {
        Some((self.tables.get_mut(&(location.file?, location.sheet))?, location.position?.number()))
    }
}

/// What there is to say of a row that isn't bad.
fn remark_on(reading: &Reading<'_>, batch: &Batch<'_>, parsed: &ParsedRows, row: usize) -> Option<Remark> {
    let (part, line) = (batch.part_index, batch.line(row));
    let because = |judgement: Judgement, why: Option<String>| Remark { why, ..judgement.into() };
    let doubt = reading.students.why_doubted(part, line).map(|why| because(Judgement::Doubtful, Some(why.into())));
    match parsed.keys.status[row] {
        Status::Rejected => None,
        Status::NotStudent => Some(because(Judgement::SetAside, reading.students.why(part, line).map(str::to_owned))),
        Status::Filtered => {
            let filter = reading.plan.key.filter.get(parsed.keys.failed(row).trailing_zeros() as usize);
            Some(because(Judgement::Filtered, filter.map(ToString::to_string)))
        }
        Status::Unplaced(reason) if reading.roles.score_columns().next().is_some() => {
            doubt.or(Some(Remark { reason: Some(reason), ..Judgement::Unplaced.into() }))
        }
        Status::Scored | Status::GivenWithoutScore | Status::Unplaced(_) => doubt,
    }
}
