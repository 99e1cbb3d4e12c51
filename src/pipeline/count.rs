//! The first pass: counting keys on the workers, and gathering all else that must be known before a cutoff is drawn.

use std::collections::{BTreeMap, HashSet};

use super::census::{self, Census};
use super::fingerprints::{FingerprintWriter, Fingerprints};
use super::join::coverage::{self, Coverage};
use super::read::Observed;
use super::top_students::TopStudent;
use super::{Reading, ticket};
use crate::control::Stage;
use crate::engine::{Applicants, Counter, GroupCounts, Reason, Record, RowKeys, Status, TopTwo};
use crate::error::Result;
use crate::input::Batch;
use crate::io::TempFile;
use crate::note::{Example, NoteCode, Notes, Occurrences};
use crate::parallel;
use crate::rows::{BatchMemo, Cells, Failures, GroupNumbers, ParsedRows, choices_of};
use crate::table::Columns;
use crate::text::{quoted, quoted_list};

pub(crate) struct Counts {
    pub keys: GroupCounts,
    /// Those who compete for seats, where they try different classes.
    pub applicants: Option<Applicants>,
    /// The best students that each worker saw.
    pub top_students: Vec<TopTwo<TopStudent>>,
    /// For each batch, the student rows before it.
    pub students_before: Vec<u64>,
    pub totals: Totals,
}

/// The rows that have no key to count, and the notes on all rows.
#[derive(Default)]
pub(crate) struct Totals {
    /// How many students are unplaced, by group and reason.
    pub unplaced: BTreeMap<(usize, Reason), u64>,
    /// The students who are fixed or kept whatever the cutoffs are.
    pub census: Census,
    /// How many students of each group have a place that they may keep within the margin.
    pub within_margin: BTreeMap<usize, u64>,
    pub not_students: u64,
    pub rejected: u64,
    pub filtered: u64,
    /// How many failed each condition.
    pub caught: Vec<u64>,
    /// How many rows each excluded ID matched.
    pub exclusions: BTreeMap<String, u64>,
    pub notes: Notes,
}

impl Totals {
    fn add_given(&mut self, reading: &Reading<'_>, batch: &Batch<'_>, rows: &RowKeys) {
        if rows.given.is_empty() {
            return;
        }
        self.census.add(reading, batch, rows, |row| rows.given_class(row).map(|(class, reason)| (class, Some(reason))));
        for (row, _) in rows.given_rows().filter(|(_, given)| given.reason().is_none()) {
            *self.within_margin.entry(rows.group(row)).or_default() += 1;
        }
    }

    /// Counts a row that has no score, and stands for `count` rows or students.
    pub(crate) fn add_unscored(&mut self, rows: &RowKeys, row: usize, count: u64, example: impl FnOnce() -> Example) {
        let (total, code) = match rows.status[row] {
            Status::Scored | Status::GivenWithoutScore => return,
            Status::NotStudent => (&mut self.not_students, Some(NoteCode::NotStudent)),
            Status::Rejected => (&mut self.rejected, Some(NoteCode::Rejected)),
            Status::Filtered => (&mut self.filtered, None),
            Status::Unplaced(reason) => (self.unplaced.entry((rows.group(row), reason)).or_default(), note_for(reason)),
        };
        *total += count;
        if let Some(code) = code {
            self.notes.add_many(code, count, example);
        }
    }

    pub(crate) fn add_caught(&mut self, caught: &[u64]) {
        self.caught.resize(caught.len(), 0);
        self.caught.iter_mut().zip(caught).for_each(|(total, more)| *total += more);
    }

    /// IDs without a digit are odd only where nine in ten have one.
    pub(crate) fn note_odd_ids(&mut self, odd_ids: Occurrences, student_rows: u64) {
        if odd_ids.count * 10 <= student_rows {
            self.notes.set(NoteCode::OddId, odd_ids);
        }
    }
}

/// For each of so many `conditions`, how many filtered rows, or students with a score, fail it.
pub(crate) fn caught(rows: &RowKeys, conditions: usize) -> Vec<u64> {
    let count = |condition: usize| {
        let weight = |(row, (&failed, status)): (usize, (&u32, &Status))| {
            let counts = matches!(status, Status::Scored | Status::Filtered);
            u64::from(failed >> condition & u32::from(counts)) * rows.count(row)
        };
        rows.failed.iter().zip(&rows.status).enumerate().map(weight).sum()
    };
    (0..conditions).map(count).collect()
}

fn note_for(reason: Reason) -> Option<NoteCode> {
    match reason {
        Reason::Absent | Reason::Incomplete => Some(NoteCode::Absent),
        Reason::Duplicate => Some(NoteCode::Duplicates),
        _ => None,
    }
}

/// `sets_aside` says whether bad rows are set aside, rather than stopping the run.
pub(super) fn run(reading: &Reading<'_>, observed: &mut Observed, sets_aside: bool) -> Result<Counts> {
    let (width, overflow) = (reading.roles.key_width(), TempFile::default());
    // A small input needs no room for millions of IDs.
    let size: u64 = reading.cohort.parts.iter().map(|part| part.source.size()).sum();
    let fingerprint_bytes = reading.plan.limits.fingerprints.min((size as usize).saturating_mul(64));
    let has_lottery = reading.plan.rule.lottery.is_some();
    let record = reading.access().map(|access| Record::new(access, width, reading.roles.choices.len(), has_lottery));
    let mut applicants = record.clone().map(Applicants::new);
    let counts_records = !census::needs_pass(reading);
    let classes_given = if reading.plan.gives_places() { reading.plan.classes.len() } else { 0 };
    let (mut log, mut coverage) = (Log::default(), Coverage::new(reading));
    let workers = reading.scan(
        (Stage::Counting, reading.id_work()),
        || Worker {
            counter: Counter::for_rule(width, reading.roles.has_requirements(), classes_given),
            records: Counter::new(record.as_ref().map_or(width, Record::len)),
            top_two: TopTwo::new(width),
            fingerprints: FingerprintWriter::new(fingerprint_bytes / reading.plan.threads),
        },
        |worker, batch, parsed, found| {
            *found = worker.add(reading, batch, parsed);
            if let Some(record) = &record {
                let records = || record.of_rows(&parsed.keys, |row| ticket(reading, batch, row));
                if counts_records {
                    worker.records.add(&records());
                } else if reading.plan.saved.is_none() {
                    found.choosers = records();
                }
            }
            worker.fingerprints.add(parsed, &overflow)
        },
        |batch, parsed, found| {
            check(reading, batch, parsed, observed, sets_aside)?;
            if let Some(applicants) = &mut applicants {
                applicants.hold(&found.choosers);
            }
            log.take_notes(reading, batch, parsed);
            coverage.add(batch, parsed, &found.reached, &mut log.totals.notes);
            observed.memos.push(log.add(reading, batch, parsed, found));
            Ok(())
        },
    )?;

    let (counters, records, top_students, writers) = workers
        .into_iter()
        .map(|worker| (worker.counter, worker.records, worker.top_two, worker.fingerprints))
        .collect();
    log.totals.note_odd_ids(log.odd_ids, log.student_rows);
    coverage.finish(&mut log.totals.notes);
    let keys = GroupCounts::new(width, counters);
    observed.fingerprints = Some(Fingerprints::new(writers, overflow));
    if let Some(applicants) = &mut applicants {
        applicants.finish(records, |buckets| parallel::each(reading.plan.threads, buckets, |bucket| bucket.sort()));
    }
    Ok(Counts { keys, applicants, top_students, students_before: log.students_before, totals: log.totals })
}

/// Fails on the first row that is bad, or that contradicts the notation of its column.
fn check(
    reading: &Reading<'_>,
    batch: &Batch<'_>,
    parsed: &ParsedRows,
    observed: &mut Observed,
    sets_aside: bool,
) -> Result<()> {
    let first_fault = parsed.faults.first().filter(|_| !sets_aside);
    observed.add(reading, batch, parsed, |row, _, _| first_fault.is_none_or(|&(bad_row, _)| row < bad_row))?;
    let Some(&(row, fault)) = first_fault else { return Ok(()) };
    Err(fault.to_error(batch, row, batch.fault_location(row, fault), &reading.cohort.names))
}

/// The part of the pass that touches every row, and so runs on all threads.
struct Worker {
    counter: Counter,
    /// Counts the applicants who make no choices.
    records: Counter,
    top_two: TopTwo<TopStudent>,
    fingerprints: FingerprintWriter,
}

/// What a worker hands on to the [`Log`].
#[derive(Default)]
struct Found {
    /// The rows that have no score. Filtered rows may be most of the batch, so they are only counted.
    unscored: Vec<usize>,
    filtered: u64,
    caught: Vec<u64>,
    unnamed_in_use: usize,
    failures: Option<Failures>,
    digest: u64,
    /// The records of the applicants who make choices, unless saved lines place them.
    choosers: RowKeys,
    reached: coverage::Reached,
}

impl Worker {
    fn add(&mut self, reading: &Reading<'_>, batch: &Batch<'_>, parsed: &ParsedRows) -> Found {
        let (keys, unnamed) = (&parsed.keys, &reading.cohort.unnamed);
        self.counter.add(keys);
        let mut unscored = keys.unscored_rows();
        if !reading.roles.is_frequency_table() {
            let others: Vec<_> = unscored
                .iter()
                .copied()
                .filter(|&row| matches!(keys.status[row], Status::NotStudent | Status::Filtered))
                .collect();
            let number = |row: usize| row + 1 - others.partition_point(|&other| other < row);
            self.top_two.add(keys, |row| TopStudent::new(reading, batch, row, number(row)));
        }
        let last_in_use = unnamed.clone().rfind(|&column| batch.any_cell(column, |_, cell| !cell.is_blank()));
        let all_unscored = unscored.len();
        unscored.retain(|&row| !matches!(keys.status[row], Status::Filtered));
        Found {
            filtered: (all_unscored - unscored.len()) as u64,
            unscored,
            caught: caught(keys, reading.roles.tests.len()),
            unnamed_in_use: last_in_use.map_or(0, |last| last + 1 - unnamed.start),
            digest: keys.digest(),
            choosers: RowKeys::default(),
            reached: coverage::reached(reading, batch, parsed),
            failures: Failures::of(keys, reading.roles.tests.len()),
        }
    }
}

/// The part of the pass that needs input order. It does little for a usual row.
#[derive(Default)]
struct Log {
    totals: Totals,
    students_before: Vec<u64>,
    rows: u64,
    student_rows: u64,
    odd_ids: Occurrences,
}

impl Log {
    fn take_notes(&mut self, reading: &Reading<'_>, batch: &Batch<'_>, parsed: &ParsedRows) {
        let (notes, status, roles) = (&mut self.totals.notes, &parsed.keys.status, &reading.roles);
        let cell = |row, column: usize| Example::from(batch.cell_location(row, column).in_column(&roles.names[column]));
        for &row in batch.csv().map_or(&[][..], |csv| &csv.block.multiline) {
            notes.add(NoteCode::MultilineRow, || batch.location(row));
        }
        for &(row, column) in &parsed.rounded {
            notes.add(NoteCode::Rounded, || cell(row, column).noting(batch.string(row, column)));
        }
        for &(row, column) in parsed.near_matches.iter().filter(|&&(row, _)| status[row] != Status::NotStudent) {
            notes.add(NoteCode::NearMatch, || cell(row, column).noting(quoted(&batch.string(row, column))));
        }
        for &(row, column) in parsed.above_maximum.iter().filter(|&&(row, _)| status[row] == Status::Scored) {
            notes.add(NoteCode::AboveMaximum, || {
                let location = batch.cell_location(row, column).in_column(&roles.names[column]);
                reading.example_at(batch, row, location).then(format!(" has {}", batch.string(row, column)))
            });
        }
        for &row in parsed.partial_totals.iter().filter(|&&row| status[row] == Status::Scored) {
            notes.add_many(NoteCode::PartialTotal, parsed.keys.count(row), || reading.example(batch, row));
        }
        for &row in parsed.odd_ids.iter().filter(|&&row| status[row].is_student()) {
            self.odd_ids.add(1, || reading.example(batch, row));
        }
        let has_first_student = self.student_rows == 0
            && status.iter().any(|status| !matches!(status, Status::NotStudent | Status::Filtered));
        if has_first_student && roles.id.is_empty() && !roles.is_frequency_table() {
            notes.add(NoteCode::NoId, || suggest_ids(reading, &batch.for_quoting(), parsed));
        }
    }

    fn add(&mut self, reading: &Reading<'_>, batch: &Batch<'_>, parsed: &ParsedRows, found: &mut Found) -> BatchMemo {
        let (keys, not_students_before) = (&parsed.keys, self.totals.not_students);
        for &row in &found.unscored {
            let count = if keys.status[row].is_student() { keys.count(row) } else { 1 };
            self.totals.add_unscored(keys, row, count, || match parsed.faults.iter().find(|fault| fault.0 == row) {
                Some(&(_, fault)) => reading.example_at(batch, row, batch.fault_location(row, fault)),
                None => reading.example(batch, row),
            });
            if keys.status[row] == Status::Unplaced(Reason::Excluded) {
                *self.totals.exclusions.entry(batch.id(row, &reading.roles.id).unwrap_or_default()).or_default() += 1;
            }
        }
        self.totals.add_given(reading, batch, keys);
        self.students_before.push(self.student_rows);
        self.totals.filtered += found.filtered;
        self.totals.add_caught(&found.caught);
        self.student_rows += batch.len() as u64 - found.filtered - (self.totals.not_students - not_students_before);
        self.rows += batch.len() as u64;
        BatchMemo {
            rows: batch.len(),
            rejected: parsed.faults.len(),
            unnamed_in_use: found.unnamed_in_use,
            ids_matter: parsed.ids_matter,
            digest: found.digest,
            failures: found.failures.take(),
            choices: choices_of(keys),
            groups: (self.rows <= reading.plan.limits.rows_with_groups).then(|| GroupNumbers::of(keys)).flatten(),
        }
    }
}

/// Names the columns that have a different value, with a digit in it, in each of the first rows.
fn suggest_ids(reading: &Reading<'_>, batch: &Batch<'_>, parsed: &ParsedRows) -> String {
    let rows: Vec<_> = (0..batch.len()).filter(|&row| parsed.keys.status[row].is_student()).take(100).collect();
    let looks_like_ids = |&column: &usize| {
        let values = rows.iter().map(|&row| batch.string(row, column));
        let is_id = |value: &String| value.contains(char::is_numeric) && !value.contains(['.', ',']);
        let is_free = reading.roles.numeric_columns().all(|numeric| numeric != column);
        rows.len() > 1 && is_free && values.filter(is_id).collect::<HashSet<_>>().len() == rows.len()
    };
    let columns = Columns { names: &reading.cohort.names, sample: &[] };
    match quoted_list((0..batch.width().min(50)).filter(looks_like_ids).map(|column| columns.name(column))) {
        candidates if candidates.is_empty() => "name one with --id".into(),
        candidates => format!("name one with --id, perhaps {candidates}"),
    }
}
