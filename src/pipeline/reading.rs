//! A table with all that is known of how to read it, and passes over its parsed rows.

use std::mem::take;
use std::sync::Mutex;

use super::duplicates::Repeats;
use super::{Plan, Students};
use crate::control::Stage;
use crate::engine::Access;
use crate::engine::date::DateFormat;
use crate::error::{Location, Result};
use crate::input::{Batch, Cohort};
use crate::io::changed;
use crate::note::Example;
use crate::options::DecimalMark;
use crate::parallel::lock;
use crate::rows::{
    BatchMemo, Cells, ColumnRoles, Formats, Groupings, IdWork, Known, Notations, ParsedRows, RowParser, Value,
};
use crate::summary::wording;
use crate::text::{quoted, shortened};

/// What [`read`](super::read()) returns. Every pass with the same reading gives the same rows, or fails.
pub(crate) struct Reading<'a> {
    pub plan: &'a Plan<'a>,
    pub cohort: Cohort,
    pub roles: ColumnRoles,
    pub students: Students,
    pub formats: Formats,
    /// The evidence for the `formats`.
    pub notations: Notations,
    pub groupings: Groupings,
    pub(super) repeats: Repeats,
    /// What the first pass found out about each batch.
    pub(super) memos: Vec<BatchMemo>,
}

impl<'a> Reading<'a> {
    /// A first guess, in which every row is a student's and has the usual notation.
    pub(crate) fn new(plan: &'a Plan<'a>, cohort: Cohort, roles: ColumnRoles) -> Self {
        let mut reading = Self {
            plan,
            cohort,
            roles,
            students: Students::default(),
            formats: Formats::default(),
            notations: Notations::default(),
            groupings: Groupings::default(),
            repeats: Repeats::default(),
            memos: Vec::new(),
        };
        reading.formats = reading.usual_formats();
        reading.forget_rows();
        reading
    }

    /// Drops what earlier passes have found out.
    pub(super) fn forget_rows(&mut self) {
        let sections = if self.plan.holds_sections() { 0 } else { self.plan.classes.section_labels().count() };
        self.groupings = Groupings::new(&self.roles, self.plan.rule.classes.len(), sections);
        self.repeats = Repeats::default();
        self.memos.clear();
    }

    /// The decimal mark that the user set, or else the one usual for each file.
    pub(super) fn usual_formats(&self) -> Formats {
        let marks = self.cohort.parts.iter().map(|part| self.roles.decimal.unwrap_or(part.usual_mark()));
        Formats::assumed(&self.roles.numeric, marks, self.cohort.joined_marks())
    }

    /// The formats that the `notations` prove, and whether any value was misread with those of this reading.
    pub(crate) fn true_formats(&self, notations: &Notations) -> Result<(Formats, bool)> {
        let (formats, were_dates_misread) = notations.true_dates(self.usual_formats(), &self.formats)?;
        if self.roles.decimal.is_some() {
            return Ok((formats, were_dates_misread));
        }
        let (formats, were_numbers_misread) = notations.true_marks(formats, &self.formats)?;
        Ok((formats, were_dates_misread || were_numbers_misread))
    }

    /// Which classes each student may enter, if that differs between students who compete for seats.
    pub(super) fn access(&self) -> Option<Access> {
        (!self.roles.choices.is_empty() || self.roles.class_conditions() != 0)
            .then(|| Access::new(&self.plan.rule, self.roles.score_order, &self.roles.class_of_condition))
    }

    fn notation_of(&self, batch: &Batch<'_>, column: usize) -> (DecimalMark, Option<DateFormat>) {
        (self.formats.of(batch.part_index, column), self.formats.dates_of(column))
    }

    /// A cell, read as the numbers of its column are.
    pub(crate) fn value(&self, batch: &Batch<'_>, row: usize, column: usize) -> Value {
        let mark = self.formats.of(batch.part_index, column);
        Value::of(batch.cell(row, column, &mut Vec::new()), mark, &self.roles.vocabulary)
    }

    /// Whether each row fails a filter, for the checks that come before any pass.
    pub(super) fn filtered(&self, batch: &Batch<'_>) -> Vec<bool> {
        RowParser::filtered(&self.roles, batch, |column| self.notation_of(batch, column))
    }

    /// What counting must do with IDs.
    pub(super) fn id_work(&self) -> IdWork {
        let looks_for_repeats = self.plan.finds_repeats() && self.repeats.superseded.is_empty();
        if looks_for_repeats && !self.roles.id.is_empty() { IdWork::Hash } else { IdWork::Check }
    }

    /// [`Cohort::scan`], with each batch parsed.
    pub(crate) fn scan<T: Default + Send, S: Send>(
        &self,
        pass: (Stage, IdWork),
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &Batch<'_>, &ParsedRows, &mut T) -> Result<()> + Sync,
        commit: impl FnMut(&Batch<'_>, &ParsedRows, &mut T) -> Result<()> + Send,
    ) -> Result<Vec<S>> {
        let commit = Mutex::new(commit);
        self.scan_in_lanes(pass, new_state, work, 1, |_, batch, parsed, product| lock(&commit)(batch, parsed, product))
    }

    /// [`Cohort::scan_in_lanes`], with each batch parsed.
    pub(super) fn scan_in_lanes<T: Default + Send, S: Send>(
        &self,
        (stage, id_work): (Stage, IdWork),
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &Batch<'_>, &ParsedRows, &mut T) -> Result<()> + Sync,
        lanes: usize,
        commit: impl Fn(usize, &Batch<'_>, &ParsedRows, &mut T) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let known_groups = self.groupings.sizes();
        let states = self.cohort.scan_in_lanes(
            self.plan.pass(stage),
            || (RowParser::new(&self.roles, &self.groupings, id_work), new_state()),
            |(parser, state), batch, (parsed, product): &mut (ParsedRows, T)| {
                self.parse(parser, batch, parsed)?;
                // Later steps index by group.
                if self.memos.len() > batch.index && known_groups != self.groupings.sizes() {
                    return Err(changed(&batch.part.name));
                }
                work(state, batch, parsed, product)
            },
            lanes,
            |lane, batch, (parsed, product)| commit(lane, batch, parsed, product),
        )?;
        Ok(states.into_iter().map(|(_, state)| state).collect())
    }

    /// A checking pass in which the workers `find` something in each batch, and `visit` takes that in input order.
    pub(super) fn map_batches<T: Default + Send>(
        &self,
        id_work: IdWork,
        find: impl Fn(&Batch<'_>, &ParsedRows) -> T + Sync,
        mut visit: impl FnMut(&Batch<'_>, &ParsedRows, T) -> Result<()> + Send,
    ) -> Result<()> {
        let work = |(): &mut (), batch: &Batch<'_>, parsed: &ParsedRows, found: &mut T| {
            *found = find(batch, parsed);
            Ok(())
        };
        self.scan((Stage::Checking, id_work), || (), work, |batch, parsed, found| visit(batch, parsed, take(found)))?;
        Ok(())
    }

    /// A checking pass that visits the batches in input order.
    pub(crate) fn each_batch(
        &self,
        id_work: IdWork,
        mut visit: impl FnMut(&Batch<'_>, &ParsedRows) -> Result<()> + Send,
    ) -> Result<()> {
        self.map_batches(id_work, |_, _| (), |batch, parsed, ()| visit(batch, parsed))
    }

    /// Parses a batch with all that is known of its rows.
    pub(super) fn parse(&self, parser: &mut RowParser<'_>, batch: &Batch<'_>, parsed: &mut ParsedRows) -> Result<()> {
        let memo = self.memos.get(batch.index);
        if memo.is_some_and(|memo| memo.rows != batch.len()) {
            return Err(changed(&batch.part.name));
        }
        let known = Known {
            not_students: &self.students.others(batch),
            superseded: self.repeats.superseded.get(batch.index).map_or(&[], Vec::as_slice),
            earlier: &self.cohort.joined.earlier_places(batch),
            memo,
        };
        parser.parse(batch, |column| self.notation_of(batch, column), known, parsed)?;
        // A file can change and keep its size and time, and later steps rely on the counts.
        if memo.is_some_and(|memo| memo.digest != parsed.keys.digest()) {
            return Err(changed(&batch.part.name));
        }
        Ok(())
    }

    /// A row's location, with its ID or else its first words.
    pub(super) fn example(&self, batch: &Batch<'_>, row: usize) -> Example {
        self.example_at(batch, row, batch.location(row))
    }

    /// [`example`](Self::example), with the `location` of one of the row's cells.
    pub(super) fn example_at(&self, batch: &Batch<'_>, row: usize, location: Location) -> Example {
        let batch = &batch.for_quoting();
        let first_words = || (0..batch.width()).map(|column| batch.string(row, column)).find(|text| !text.is_empty());
        let id = batch.id(row, &self.roles.id).filter(|id| id.chars().any(|c| c != '/'));
        let why = self.students.why(batch.part_index, batch.line(row));
        let is_named = why.is_some() || !self.roles.id.is_empty();
        let name = id.or_else(|| self.label_text(batch, row)).or_else(|| first_words().filter(|_| is_named));
        let name = name.map_or_else(String::new, |name| format!(" ({})", quoted(&name)));
        Example::from(location).then(name).then(why.map_or_else(String::new, |why| format!(": {why}")))
    }

    /// The cells by which a person would know a student who has no ID.
    fn label_text(&self, batch: &Batch<'_>, row: usize) -> Option<String> {
        let texts = self.students.label_columns.iter().map(|&column| batch.for_quoting().string(row, column));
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
        self.label_text(batch, row)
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
