//! Finding which rows are students, before any is counted.

use std::ops::ControlFlow;

use super::Reading;
use crate::error::{Code, Error, ErrorKind, Result};
use crate::input::{Batch, Cohort};
use crate::note::{Example, NoteCode, Notes};
use crate::options::{HeaderRow, LineRange};
use crate::parallel;
use crate::remedy::Remedy;
use crate::rows::{Cells, ColumnRoles};
use crate::table::header::{no_header, two_header_rows};
use crate::table::students::{self, Finding, Findings, Verdict};
use crate::table::{COLUMNS_PROFILED, LAST_ROWS, Profile, RowFacts, SampleRow, Survey, layout, repeats};
use crate::text::{joined, printable, quoted, thousands};

/// How many rows are searched for students who come twice, where there is no ID.
const MAX_SEARCHED: usize = 50_000;

/// Which rows are not students.
#[derive(Default)]
pub(crate) struct Students {
    /// The lines that `--rows` names, in order. If there are any, they alone decide.
    named: Vec<LineRange>,
    /// The odd rows of each part.
    findings: Vec<Findings>,
    /// The columns by which a person would know a student who has no ID.
    pub label_columns: Vec<usize>,
    notes: Notes,
    /// The warnings for doubtful rows whose ID has no digit.
    odd_id_doubts: Notes,
}

/// Rows in doubt stay in, and [`Students::doubt`] tells of them.
pub(super) fn survey(reading: &Reading<'_>) -> Result<Students> {
    let Reading { plan, cohort, roles, .. } = reading;
    let mut students = Students { named: roles.student_lines.clone(), ..Students::default() };
    if roles.is_frequency_table() || (roles.id.is_empty() && roles.numeric.is_empty()) {
        return Ok(students);
    }
    let is_small = cohort.small_parts(plan.limits.read_closely);
    let examine = |part: usize| Examiner { reading, cohort, roles, part }.examine(is_small[part]);
    for (part, examined) in
        parallel::map(plan.threads, (0..cohort.parts.len()).collect(), examine)?.into_iter().enumerate()
    {
        for row in examined.findings.rows.iter().filter(|row| row.verdict == Verdict::Warn && !row.is_bad) {
            let notes = if row.has_odd_id { &mut students.odd_id_doubts } else { &mut students.notes };
            notes.add(NoteCode::DoubtfulRow, || describe(cohort, part, row));
        }
        students.notes = Notes::merged([&students.notes, &examined.notes]);
        students.findings.push(examined.findings);
        if part == 0 && roles.id.is_empty() {
            students.label_columns = examined.label_columns;
        }
    }
    if let Some(part) =
        students.findings.iter().position(|part| part.rows.iter().any(|row| row.verdict == Verdict::Warn))
    {
        let remedies = students.remedies(part);
        students.notes.set_remedies(NoteCode::DoubtfulRow, remedies.clone());
        students.odd_id_doubts.set_remedies(NoteCode::DoubtfulRow, remedies);
    }
    if roles.id.is_empty() && plan.finds_repeats() {
        let (rows, are_all) = students.rows_to_search(reading, &is_small);
        if !are_all {
            let searched = thousands(MAX_SEARCHED as u64);
            students
                .notes
                .add(NoteCode::Unchecked, || format!("only {searched} rows were searched for students who come twice"));
        }
        if let Some((statement, remedies)) = repeats::describe(&rows, roles) {
            students.notes.add(NoteCode::RepeatedValues, || statement);
            students.notes.set_remedies(NoteCode::RepeatedValues, remedies);
        }
    }
    Ok(students)
}

impl Students {
    /// The warnings, but for rows that an `odd_id` among the `counted` notes already warns of.
    pub(super) fn notes(&self, counted: &Notes) -> Notes {
        if counted.has(NoteCode::OddId) {
            return Notes::merged([&self.notes]);
        }
        Notes::merged([&self.notes, &self.odd_id_doubts])
    }

    /// The rows of a batch that are not students, beside those that the parser finds.
    pub(super) fn others(&self, batch: &Batch<'_>) -> Vec<usize> {
        let rows = 0..batch.len();
        if !self.named.is_empty() {
            let is_named = |line| {
                let next = self.named.get(self.named.partition_point(|range| range.last < line));
                next.is_some_and(|range| range.first <= line)
            };
            return rows.filter(|&row| !is_named(batch.line(row))).collect();
        }
        let found = self.findings.get(batch.part_index).map_or(&[][..], |findings| &findings.rows);
        if found.is_empty() || rows.is_empty() {
            return Vec::new();
        }
        let found = &found[found.partition_point(|row| row.line < batch.line(0))..];
        let in_batch = found.iter().take_while(|row| row.line <= batch.line(rows.end - 1));
        let mut next = rows.clone().peekable();
        let row_on = |found: &Finding| {
            while next.next_if(|&row| batch.line(row) < found.line).is_some() {}
            next.next()
        };
        in_batch.filter(|row| row.verdict == Verdict::SetAside).filter_map(row_on).collect()
    }

    /// Why the row on `line` was set aside, unless the parser did that.
    pub(crate) fn why(&self, part: usize, line: u64) -> Option<&str> {
        Some(&self.finding(part, line, Verdict::SetAside)?.why)
    }

    /// Why the row on `line` may be no student's, if it stays in all the same.
    #[cfg(feature = "cli")]
    pub(crate) fn why_doubted(&self, part: usize, line: u64) -> Option<&str> {
        let finding = self.finding(part, line, Verdict::Warn).or(self.finding(part, line, Verdict::Stop))?;
        Some(&finding.why)
    }

    /// The row on `line` and what speaks against it, if it is in real doubt.
    pub(super) fn doubt_at(&self, cohort: &Cohort, part: usize, line: u64) -> Option<Example> {
        Some(describe(cohort, part, self.finding(part, line, Verdict::Stop)?))
    }

    fn finding(&self, part: usize, line: u64, verdict: Verdict) -> Option<&Finding> {
        let rows = &self.findings.get(part)?.rows;
        Some(&rows[rows.binary_search_by_key(&line, |row| row.line).ok()?]).filter(|row| row.verdict == verdict)
    }

    /// The error for the first table that has a row in real doubt.
    pub(super) fn doubt(&self, cohort: &Cohort, roles: &ColumnRoles) -> Option<Error> {
        self.findings.iter().enumerate().find_map(|(part, findings)| {
            if let Some(error) = second_header_row(cohort, part, roles, findings) {
                return Some(error);
            }
            let row = findings.rows.iter().find(|row| row.verdict == Verdict::Stop && !row.is_bad)?;
            let cause = format!("this row ({}) may be no student's: {}", quoted(&row.text), row.why);
            let error = Error::new(Code::DoubtfulRow, cause).at(cohort.parts[part].location(row.line));
            Some(error.with_remedies(self.remedies(part)))
        })
    }

    /// Gives the error for a bad row the `--rows` that leaves it out, if it doesn't look like a student's.
    pub(super) fn remedies_for(&self, cohort: &Cohort, error: &Error) -> Option<Vec<Remedy>> {
        let mut parts = self.findings.iter().zip(&cohort.parts);
        parts
            .position(|(findings, part)| findings.rows.iter().any(|row| error.is_at(&part.location(row.line))))
            .map(|part| self.remedies(part))
    }

    fn remedies(&self, part: usize) -> Vec<Remedy> {
        let findings = &self.findings[part];
        let unsure: Vec<_> = findings.rows.iter().filter(|row| row.verdict < Verdict::SetAside).collect();
        let listed = joined(unsure.iter().take(6).map(|row| format!("{} ({})", row.line, quoted(&row.text))), ", ");
        let more = if unsure.len() > 6 { format!(" and {} more", unsure.len() - 6) } else { String::new() };
        let condition =
            if unsure.len() > 1 { format!("rows {listed}{more} are not students") } else { "it is no student".into() };
        let otherwise = Remedy::new("otherwise fill in the ID and name, as for the other students");
        if self.findings.len() > 1 {
            // One range would cut the other tables at the same rows.
            return vec![
                format!("if {condition}, delete each such row or write Total in its first cell").into(),
                otherwise,
            ];
        }
        let without = Remedy::new(format!("if {condition}, name the students' rows"));
        let all_are_students = findings.rows.iter().all(|row| row.verdict < Verdict::SetAside && !row.is_bad);
        let with = Remedy::new("if all are students, say so").set("rows", findings.all_lines().to_string());
        vec![
            without.set("rows", joined(findings.student_lines(), ",")),
            if all_are_students { with } else { otherwise },
        ]
    }

    /// The first students' rows, from the small parts first, and whether they are all.
    fn rows_to_search(&self, reading: &Reading<'_>, is_small: &[bool]) -> (Vec<SampleRow>, bool) {
        let Reading { plan, cohort, roles, .. } = reading;
        let columns = profiled_columns(cohort, roles);
        let mut rows = Vec::new();
        if columns.iter().all(|column| roles.numeric_columns().any(|used| used == *column)) {
            return (rows, true);
        }
        let mut parts = Vec::from_iter(0..cohort.parts.len());
        parts.sort_by_key(|&part| !is_small[part]);
        // Filtered rows of large parts count too, or a narrow filter would make this a whole pass.
        let mut searched = 0;
        for part in parts {
            let outcome = cohort.visit_part_until(part, &plan.control, |batch| {
                let others = self.others(batch);
                let filtered = reading.filtered(batch);
                for row in (0..batch.len()).filter(|row| others.binary_search(row).is_err()) {
                    searched += usize::from(!filtered[row] || !is_small[part]);
                    if searched > MAX_SEARCHED {
                        return ControlFlow::Break(());
                    }
                    rows.extend((!filtered[row]).then(|| batch.sample_row(row, &columns)));
                }
                ControlFlow::Continue(())
            });
            // The first pass reports what can't be read.
            if outcome.is_err() || searched > MAX_SEARCHED {
                break;
            }
        }
        (rows, searched <= MAX_SEARCHED)
    }
}

/// The line on which the next row starts if no blank one comes between. It isn't known after a row of several lines.
fn line_after(batch: &Batch<'_>, row: usize) -> Option<u64> {
    let multiline = batch.csv().map_or(&[][..], |csv| &csv.block.multiline);
    multiline.binary_search(&row).is_err().then(|| batch.line(row) + 1)
}

fn describe(cohort: &Cohort, part: usize, row: &Finding) -> Example {
    Example::from(cohort.parts[part].location(row.line)).noting(quoted(&row.text)).then(format!(": {}", row.why))
}

/// A name that stands over several columns, with their own names below it, would pass for that of the first.
fn second_header_row(cohort: &Cohort, part: usize, roles: &ColumnRoles, findings: &Findings) -> Option<Error> {
    let row = findings.rows.first().filter(|row| row.may_be_header && row.verdict != Verdict::LeftToParser)?;
    let Some(HeaderRow::One(line)) = cohort.parts[part].header().row else { return None };
    let column = roles.score_columns().find(|column| cohort.names.get(column + 1).is_some_and(String::is_empty))?;
    let has_neighbour = cohort.sample(part, &[column + 1]).first().is_some_and(|row| !row.cell(column + 1).is_empty());
    let cause = format!("{} stands over several columns, which this row names", quoted(&cohort.names[column]));
    let error = Error::new(Code::BadHeader, cause).at(cohort.parts[part].location(row.line));
    (has_neighbour && row.line == line + 1).then(|| error.with_remedy(roles.by_position(two_header_rows(line))))
}

/// The columns that describe a row. No joined one does: a student whom a joined file lacks is no odd row.
fn profiled_columns(cohort: &Cohort, roles: &ColumnRoles) -> Vec<usize> {
    let used = roles.id.iter().chain(&roles.by).copied().chain(roles.score_columns());
    let columns = (0..COLUMNS_PROFILED).chain(used.filter(|&column| column >= COLUMNS_PROFILED));
    columns.filter(|&column| column < cohort.own_width()).collect()
}

#[derive(Default)]
struct Examined {
    findings: Findings,
    label_columns: Vec<usize>,
    notes: Notes,
}

/// Examines one part.
struct Examiner<'a> {
    reading: &'a Reading<'a>,
    cohort: &'a Cohort,
    roles: &'a ColumnRoles,
    part: usize,
}

impl Examiner<'_> {
    fn examine(&self, is_small: bool) -> Result<Examined> {
        let (cohort, roles) = (self.cohort, self.roles);
        let is_read_closely = is_small || cohort.parts[self.part].is_workbook();
        // In a large Parquet file each column takes a while to start on, and a known ID is enough to tell.
        if !is_read_closely && !roles.id.is_empty() && cohort.parts[self.part].header().row.is_none() {
            let profile = Profile::learn(&cohort.sample(self.part, &roles.id), roles);
            if !self.has_odd_edges(&profile) {
                return Ok(Examined::default());
            }
        }
        let sample = cohort.sample(self.part, &profiled_columns(cohort, roles));
        let profile = Profile::learn(&sample, roles);
        let mut examined = Examined {
            label_columns: profile.label_columns(),
            notes: self.check_layout(&sample, &profile),
            ..Examined::default()
        };
        if !roles.finds_summary_rows {
            return Ok(examined);
        }
        let name = printable(&cohort.parts[self.part].name);
        if !is_read_closely && !self.has_odd_edges(&profile) {
            // With an ID column, the first pass tells of any row that has no ID like the others.
            examined.notes.add_many(NoteCode::Unchecked, roles.id.is_empty().into(), || {
                format!("only the first and last rows of {name} were searched for rows that are no student's")
            });
            return Ok(examined);
        }
        match self.survey(&profile) {
            Ok(survey) => {
                examined.notes.add_many(NoteCode::Unchecked, survey.is_full().into(), || {
                    format!("{name} has too many odd rows to judge them all")
                });
                examined.findings = students::judge(survey);
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // The first pass reports it, after any bad row that comes before.
            Err(_) => {}
        }
        Ok(examined)
    }

    fn new_survey<'p>(&'p self, profile: &'p Profile) -> Survey<'p> {
        Survey::new(profile, self.roles, self.roles.decimal.unwrap_or(self.cohort.parts[self.part].usual_mark()))
    }

    fn has_odd_edges(&self, profile: &Profile) -> bool {
        const ROWS: usize = 32;
        let mut survey = self.new_survey(profile);
        self.cohort.visit_edges(self.part, 2, |batch| {
            let at_edges = (0..batch.len()).filter(|&row| row < ROWS || row + ROWS >= batch.len());
            let unproven = at_edges.filter(|&row| !profile.identity(batch, row).is_proven);
            for row in unproven {
                let follows_gap = row > 0 && line_after(batch, row - 1).is_some_and(|next| batch.line(row) > next);
                survey.add(batch, row, RowFacts { follows_gap, is_near_end: true, ..RowFacts::default() });
            }
        });
        survey.calls_for_all_rows()
    }

    fn survey<'p>(&'p self, profile: &'p Profile) -> Result<Survey<'p>> {
        let mut survey = self.new_survey(profile);
        let mut next_line = None;
        self.cohort.visit_part(self.part, &self.reading.plan.control, |batch| {
            let filtered = self.reading.filtered(batch);
            for (row, is_filtered) in filtered.into_iter().enumerate() {
                let line = batch.line(row);
                let facts = RowFacts {
                    line,
                    follows_gap: next_line.is_some_and(|next| line > next),
                    has_formula: self.roles.score_columns().any(|column| batch.summarizes_rows(row, column)),
                    is_near_end: row + LAST_ROWS >= batch.len(),
                    is_filtered,
                };
                survey.add(batch, row, facts);
                next_line = line_after(batch, row);
            }
        })?;
        Ok(survey)
    }

    fn check_layout(&self, sample: &[SampleRow], profile: &Profile) -> Notes {
        let (part, names, mut notes) =
            (&self.cohort.parts[self.part], &self.cohort.names[..self.cohort.own_width()], Notes::default());
        let Some(header @ (HeaderRow::One(_) | HeaderRow::Two(_))) = part.header().row else { return notes };
        let location = part.location(header.lines().0);
        if self.reading.plan.settings.header_row.is_none() && layout::header_is_like_student(names, sample) {
            notes.add(NoteCode::HeaderLikeStudent, || {
                Example::from(location.clone()).noting(quoted(&joined(names.iter().take(3), ", ")))
            });
            notes.set_remedies(NoteCode::HeaderLikeStudent, [self.roles.by_position(no_header())]);
        }
        let mut scores = self.roles.score_columns().filter(|&column| column < names.len());
        if let Some(column) = scores.find_map(|score| layout::second_block(names, sample, profile, score)) {
            notes.add(NoteCode::SecondBlock, || Example::from(location).then(format!(", from column @{}", column + 1)));
        }
        notes
    }
}
