//! The first pass: counting keys, and everything else that must be known before a line is drawn.

use std::collections::{BTreeMap, HashSet};

use super::group_tallies::GroupTallies;
use super::plan::Plan;
use crate::control::Stage;
use crate::error::Result;
use crate::input::{Batch, Cohort};
use crate::note::{NoteCode, Notes, Sightings};
use crate::rows::{Cells, ColumnSpelling, Criteria, Fingerprints, Judge, Known, Purpose, Reason, Status, Verdicts};
use crate::summary::Student;
use crate::text::{quoted, quoted_list};

/// What one pass over the cohort found.
#[derive(Default)]
pub(super) struct Census {
    pub groups: GroupTallies,
    pub not_students: u64,
    pub rejected: u64,
    /// For each batch.
    pub known: Vec<Known>,
    /// For each numeric column.
    pub spellings: Vec<ColumnSpelling>,
    pub fingerprints: Option<Fingerprints>,
    /// How many of the unnamed columns must be kept to lose nothing.
    pub unnamed_in_use: usize,
    /// How many rows each excluded ID matched.
    pub exclusions: BTreeMap<String, u64>,
    pub notes: Notes,
    student_rows: u64,
    odd_ids: Sightings,
}

pub(super) struct Counter<'a> {
    pub plan: &'a Plan<'a>,
    pub cohort: &'a Cohort,
    pub criteria: &'a Criteria,
    /// Whether bad rows are set aside, rather than stopping the run.
    pub sets_aside: bool,
}

impl Counter<'_> {
    /// `earlier` has what is known of each batch, if this is a recount.
    pub(super) fn count(&self, purpose: Purpose, earlier: &[Known]) -> Result<Census> {
        let mut census = Census {
            spellings: vec![ColumnSpelling::default(); self.criteria.numeric_columns().len()],
            fingerprints: (purpose == Purpose::FindRepeats).then(Fingerprints::default),
            ..Census::default()
        };
        let new_worker = || {
            let mut judge = Judge::new(self.criteria, purpose);
            move |batch: &Batch<'_>, (verdicts, unnamed_in_use): &mut (Verdicts, usize)| {
                let unnamed = &self.cohort.unnamed;
                *unnamed_in_use = unnamed
                    .clone()
                    .rfind(|&column| holds_anything(batch, column))
                    .map_or(0, |last| last + 1 - unnamed.start);
                judge.judge(batch, &batch.part.marks, earlier.get(batch.index), verdicts)
            }
        };
        self.cohort.scan(self.plan.pass(Stage::Counting), new_worker, |batch, (verdicts, unnamed_in_use)| {
            census.unnamed_in_use = census.unnamed_in_use.max(*unnamed_in_use);
            let duplicates = earlier.get(batch.index).map_or_else(Vec::new, |known| known.duplicates.clone());
            census.known.push(Known { rows: batch.len(), ids_matter: verdicts.ids_matter, duplicates });
            self.check(batch, verdicts, &mut census.spellings)?;
            self.take_notes(batch, verdicts, &mut census);
            self.add_rows(batch, verdicts, &mut census);
            census.fingerprints.iter_mut().for_each(|fingerprints| fingerprints.add(verdicts));
            Ok(())
        })?;
        if census.odd_ids.count * 10 <= census.student_rows {
            census.notes.set(NoteCode::OddId, std::mem::take(&mut census.odd_ids));
        }
        Ok(census)
    }

    /// Fails on the first row that is bad, or that contradicts the spelling of its column.
    fn check(&self, batch: &Batch<'_>, verdicts: &mut Verdicts, spellings: &mut [ColumnSpelling]) -> Result<()> {
        let (names, columns) = (&self.cohort.names, self.criteria.numeric_columns());
        let first_fault = verdicts.faults.first().filter(|_| !self.sets_aside);
        verdicts.traits.sort_by_key(|&(row, ..)| row);
        for &(row, index, shows) in
            verdicts.traits.iter().take_while(|&&(row, ..)| first_fault.is_none_or(|&(bad, _)| row < bad))
        {
            let column = columns[index];
            spellings[index].observe(shows, batch.chunk.part, || {
                (batch.place(row).in_column(&names[column]), batch.string(row, column))
            })?;
        }
        first_fault.map_or(Ok(()), |&(row, fault)| Err(fault.to_error(batch, row, batch.place(row), names)))
    }

    fn take_notes(&self, batch: &Batch<'_>, verdicts: &Verdicts, census: &mut Census) {
        for &row in batch.csv().iter().flat_map(|(_, block)| &block.multiline) {
            census.notes.add(NoteCode::MultilineRow, || batch.place(row));
        }
        for &(row, column) in &verdicts.rounded {
            census.notes.add(NoteCode::Rounded, || format!("{} ({})", batch.place(row), batch.string(row, column)));
        }
        for &row in verdicts.odd_ids.iter().filter(|&&row| verdicts.status[row].is_student()) {
            census.odd_ids.add(1, || self.sighting(batch, row));
        }
        if self.criteria.id.is_empty()
            && self.criteria.count.is_none()
            && census.student_rows == 0
            && verdicts.status.iter().any(|&status| status != Status::NotStudent)
        {
            census.notes.add(NoteCode::NoId, || self.suggest_ids(&batch.for_quoting()));
        }
    }

    fn add_rows(&self, batch: &Batch<'_>, verdicts: &Verdicts, census: &mut Census) {
        let (contenders, mut others) = census.groups.add(verdicts);
        others.iter().for_each(|&row| self.add_unscored(batch, verdicts, row, census));

        others.retain(|&row| verdicts.status[row] == Status::NotStudent);
        for row in contenders.into_iter().filter(|_| self.criteria.count.is_none()) {
            let number = || census.student_rows + (row + 1 - others.partition_point(|&other| other < row)) as u64;
            let student = || Student { id: batch.id(row, &self.criteria.id), number: Some(number()) };
            census.groups.get(verdicts.group(row)).podium.name(verdicts.key(row), student);
        }
        census.student_rows += (batch.len() - others.len()) as u64;
    }

    fn add_unscored(&self, batch: &Batch<'_>, verdicts: &Verdicts, row: usize, census: &mut Census) {
        let (code, count) = match verdicts.status[row] {
            Status::Unplaced(reason) => {
                let count = verdicts.count(row);
                *census.groups.get(verdicts.group(row)).unplaced.entry(reason).or_default() += count;
                if reason == Reason::Excluded {
                    *census.exclusions.entry(batch.id(row, &self.criteria.id).unwrap_or_default()).or_default() += 1;
                }
                let Some(code) = note_for(reason) else { return };
                (code, count)
            }
            Status::NotStudent => {
                census.not_students += 1;
                (NoteCode::NotStudent, 1)
            }
            Status::Rejected | Status::Scored => {
                census.rejected += 1;
                (NoteCode::Rejected, 1)
            }
        };
        census.notes.add_many(code, count, || self.sighting(batch, row));
    }

    /// A row's place, with its ID or else its first words.
    fn sighting(&self, batch: &Batch<'_>, row: usize) -> String {
        let batch = &batch.for_quoting();
        let first_words = || (0..batch.width()).map(|column| batch.string(row, column)).find(|text| !text.is_empty());
        let has_no_id = |id: &String| id.chars().all(|c| c == '/');
        match batch.id(row, &self.criteria.id).and_then(|id| if has_no_id(&id) { first_words() } else { Some(id) }) {
            Some(name) => format!("{} ({})", batch.place(row), quoted(&name)),
            None => batch.place(row).to_string(),
        }
    }

    /// Names the columns that have a different value, with a digit in it, in each of the first rows.
    fn suggest_ids(&self, batch: &Batch<'_>) -> String {
        let (rows, numeric) = (batch.len().min(100), self.criteria.numeric_columns());
        let looks_like_ids = |&column: &usize| {
            let values = (0..rows).map(|row| batch.string(row, column));
            let is_id = |value: &String| value.contains(char::is_numeric) && !value.contains(['.', ',']);
            rows > 1 && !numeric.contains(&column) && values.filter(is_id).collect::<HashSet<_>>().len() == rows
        };
        match quoted_list((0..batch.width().min(50)).filter(looks_like_ids).map(|column| &self.cohort.names[column])) {
            candidates if candidates.is_empty() => "name one with --id".into(),
            candidates => format!("name one with --id, perhaps {candidates}"),
        }
    }
}

/// The note that counts the students who are unplaced for this reason, if any does.
pub(super) fn note_for(reason: Reason) -> Option<NoteCode> {
    match reason {
        Reason::Absent | Reason::Incomplete => Some(NoteCode::Absent),
        Reason::Duplicate => Some(NoteCode::Duplicates),
        Reason::Excluded | Reason::NoSplit | Reason::UnknownGroup => None,
    }
}

fn holds_anything(batch: &Batch<'_>, column: usize) -> bool {
    let mut found = false;
    batch.each_cell(column, |_, cell| found |= !cell.is_blank());
    found
}
