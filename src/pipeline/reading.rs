//! Passes over a cohort's parsed rows.

use super::columns::Chosen;
use super::{Plan, Students};
use crate::control::Stage;
use crate::error::{Location, Result};
use crate::input::{Batch, Cohort};
use crate::io::changed;
use crate::rows::{BatchMemo, Cells, ColumnRoles, Formats, Groups, IdWork, Notations, ParsedRows, RowParser};
use crate::summary::wording;
use crate::text::{quoted, shortened};

/// A cohort, and all that is known of how to read it. Every pass with the same reading gives the same rows.
pub(crate) struct Reading<'a> {
    pub plan: &'a Plan<'a>,
    pub cohort: &'a Cohort,
    pub roles: &'a ColumnRoles,
    pub students: &'a Students,
    pub formats: Formats,
    /// One for each batch, once the cohort has been counted.
    pub memos: Vec<BatchMemo>,
}

impl<'a> Reading<'a> {
    /// With the decimal marks that the user set, or else those usual for each file.
    pub(crate) fn new(plan: &'a Plan<'a>, cohort: &'a Cohort, chosen: &'a Chosen, students: &'a Students) -> Self {
        let roles = &chosen.roles;
        let marks = cohort.parts.iter().map(|part| roles.decimal.unwrap_or(part.usual_mark()));
        Self {
            plan,
            cohort,
            roles,
            students,
            formats: Formats::assumed(roles.numeric_columns(), marks)
                .with_dates(chosen.saved_dates())
                .with_joined(cohort.joined_marks()),
            memos: Vec::new(),
        }
    }

    /// The true decimal marks and formats of dates, and whether any value was misread with those of this reading.
    pub(crate) fn settle(&self, notations: &Notations) -> Result<(Formats, bool)> {
        let (formats, were_dates_misread) = notations.settle_dates(&self.formats)?;
        if self.roles.decimal.is_some() {
            return Ok((formats, were_dates_misread));
        }
        notations.settle(&formats).map(|(formats, was_misread)| (formats, was_misread || were_dates_misread))
    }

    /// What counting must do with IDs. Of several files, one may have lost its IDs' zeros in a spreadsheet.
    pub(super) fn id_work(&self) -> IdWork {
        match self.cohort.parts.len() {
            _ if !self.plan.finds_repeats() || self.roles.id.is_empty() => IdWork::Check,
            1 => IdWork::Hash,
            _ => IdWork::HashWithoutZeros,
        }
    }

    /// [`Cohort::scan`], with each batch parsed.
    pub(crate) fn scan<T: Default + Send, S: Send>(
        &self,
        (stage, id_work): (Stage, IdWork),
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &Batch<'_>, &ParsedRows, &mut T) -> Result<()> + Sync,
        mut commit: impl FnMut(&Batch<'_>, &ParsedRows, &mut T) -> Result<()> + Send,
    ) -> Result<Vec<S>> {
        let groups_met = || [&self.roles.groups, &self.roles.folders, &self.roles.strata].map(Groups::len);
        let known_groups = groups_met();
        let states = self.cohort.scan(
            self.plan.pass(stage),
            || (RowParser::new(self.roles, id_work), new_state()),
            |(parser, state), batch, (parsed, product): &mut (ParsedRows, T)| {
                let memo = self.memos.get(batch.index);
                if memo.is_some_and(|memo| memo.rows != batch.len()) {
                    return Err(changed(&batch.part.name));
                }
                parser.parse(
                    batch,
                    |column| (self.formats.of(batch.part_index, column), self.formats.dates_of(column)),
                    &self.students.others(batch),
                    memo,
                    parsed,
                )?;
                // Later steps index by group and by folder, so they must not meet a new one.
                if memo.is_some() && known_groups != groups_met() {
                    return Err(changed(&batch.part.name));
                }
                work(state, batch, parsed, product)
            },
            |batch, (parsed, product)| commit(batch, parsed, product),
        )?;
        Ok(states.into_iter().map(|(_, state)| state).collect())
    }

    /// A row's location, with its ID or else its first words.
    pub(super) fn example(&self, batch: &Batch<'_>, row: usize) -> String {
        self.example_at(batch, row, batch.location(row))
    }

    /// [`example`](Self::example), with the `location` of one of the row's cells.
    pub(super) fn example_at(&self, batch: &Batch<'_>, row: usize, location: Location) -> String {
        let batch = &batch.for_quoting();
        let first_words = || (0..batch.width()).map(|column| batch.string(row, column)).find(|text| !text.is_empty());
        let id = batch.id(row, &self.roles.id).filter(|id| id.chars().any(|c| c != '/'));
        let why = self.students.why(batch.part_index, batch.line(row));
        let is_named = why.is_some() || !self.roles.id.is_empty();
        let name = id.or_else(|| self.telling_text(batch, row)).or_else(|| first_words().filter(|_| is_named));
        let name = name.map_or_else(String::new, |name| format!(" ({})", quoted(&name)));
        format!("{location}{name}{}", why.map_or_else(String::new, |why| format!(": {why}")))
    }

    /// The cells by which a person would know a student who has no ID.
    fn telling_text(&self, batch: &Batch<'_>, row: usize) -> Option<String> {
        let texts = self.students.telling_columns.iter().map(|&column| batch.for_quoting().string(row, column));
        texts.filter(|text| !text.is_empty()).reduce(|text, more| format!("{text}, {more}"))
    }

    /// A student's ID or, if there is no ID column, how to find them again: `line 10 (T1009, Ivy)`.
    pub(crate) fn label(&self, batch: &Batch<'_>, row: usize) -> String {
        if let Some(id) = batch.id(row, &self.roles.id) {
            return id;
        }
        let mut location = batch.location(row);
        if self.cohort.parts.len() == 1 {
            (location.file, location.sheet) = (None, None);
        }
        self.telling_text(batch, row)
            .filter(|_| self.roles.student_name.is_empty())
            .map_or_else(|| location.to_string(), |text| format!("{location} ({})", shortened(&text, 60)))
    }

    /// The [`label`](Self::label), and the student's name beside it.
    pub(crate) fn label_with_name(&self, batch: &Batch<'_>, row: usize) -> String {
        let name = batch.name(row, &self.roles.student_name);
        wording::with_name(self.label(batch, row), name.as_deref())
    }

    /// How many rows there are, and how many of those are bad.
    pub(crate) fn rows(&self) -> (u64, u64) {
        self.memos.iter().fold((0, 0), |(rows, bad), memo| (rows + memo.rows as u64, bad + memo.rejected as u64))
    }

    /// The columns to write: all but the unnamed ones at the end that hold nothing.
    pub(crate) fn columns_in_use(&self) -> Vec<usize> {
        let unnamed = &self.cohort.unnamed;
        let unused = unnamed.start + self.memos.iter().map(|memo| memo.unnamed_in_use).max().unwrap_or(0)..unnamed.end;
        (0..self.cohort.names.len()).filter(|column| !unused.contains(column)).collect()
    }
}
