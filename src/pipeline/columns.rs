//! Finding the columns that the user named, and choosing those that they didn't.

use std::cell::{OnceCell, RefCell};

use super::{Plan, score_column};
use crate::engine::Weights;
use crate::error::{Code, Error, ErrorKind, Result};
use crate::input::Cohort;
use crate::note::{NoteCode, Notes};
use crate::options::SummaryRows;
use crate::rows::{AbsentMarkers, Cell, ColumnRoles, Groups, Notations, NumericColumn, Role, number, words};
use crate::summary::{Key, ScorePart};
use crate::table::{Columns, SampleRow};
use crate::text::{fold_name, quoted, shell_word};

/// The columns as the parser needs them, and as the summary names them.
pub(crate) struct Chosen {
    pub roles: ColumnRoles,
    pub key: Key,
    pub notes: Notes,
}

impl Chosen {
    /// The key, with what each score column's marks say that they are out of.
    pub(crate) fn key_with_scales(&self, notations: &Notations) -> Result<Key> {
        let mut key = self.key.clone();
        for (part, column) in key.score.iter_mut().zip(self.roles.score_columns()) {
            part.out_of = notations.out_of(column, part.out_of)?;
        }
        Ok(key)
    }
}

pub(crate) fn choose(plan: &Plan<'_>, cohort: &Cohort) -> Result<Chosen> {
    let chooser = Chooser { plan, cohort, names: &cohort.names, sample: OnceCell::new(), faults: RefCell::default() };
    chooser.choose().map_err(|error| match cohort.parts[0].file() {
        Some(file) if error.kind() == ErrorKind::Usage => error.in_file(file).in_sheet(cohort.parts[0].sheet.clone()),
        _ => error,
    })
}

struct Chooser<'a> {
    plan: &'a Plan<'a>,
    cohort: &'a Cohort,
    names: &'a [String],
    /// The first rows, read only to guess or to complain.
    sample: OnceCell<Vec<SampleRow>>,
    /// They are gathered, so that one error tells of them all.
    faults: RefCell<Vec<Error>>,
}

impl Chooser<'_> {
    fn choose(&self) -> Result<Chosen> {
        let mut notes = Notes::default();
        let (settings, mut key) = (self.plan.settings, self.plan.key.clone());
        let mut scores = self.find_all(key.score.iter().map(|part| &part.column), "--score");
        let mut id = self.find_all(&key.id, "--id");
        let student_name = self.find_all(&settings.name, "--name");
        let by = self.find_all(&key.by, "--by");
        let folders = self.find_all(&settings.roster_by, "--roster-by");
        let count = self.find_all(&settings.count, "--count").pop();
        let tie_breaks = self.find_all(key.tie_break.iter().map(|tie_break| &tie_break.column), "--tie-break");
        if key.id.is_empty() && settings.count.is_none() {
            id.extend(
                self.keep(self.usual(words::ID_NAMES, &[&scores[..], &by].concat(), "student ID", "--id")).flatten(),
            );
        }
        if key.score.is_empty() {
            let taken: Vec<_> = [&id[..], &student_name, &by, &folders, &tie_breaks, count.as_slice()].concat();
            if let Some(score) = self.keep(self.score(&taken, !id.is_empty(), &mut notes)) {
                scores.push(score);
                key.score.push(ScorePart {
                    column: format!("@{}", score + 1),
                    weight: self.plan.lone_weight,
                    out_of: None,
                });
            }
        }
        self.faults.take().into_iter().reduce(|all, fault| all.and(&fault)).map_or(Ok(()), Err)?;
        for (part, &column) in key.score.iter().zip(&scores) {
            self.check_is_a_name(column, &part.column)?;
        }
        [&id[..], &scores, &tie_breaks, &by, &folders, count.as_slice()]
            .concat()
            .into_iter()
            .try_for_each(|column| self.check_unmerged(column))?;
        let summed = [&scores[..], count.as_slice()].concat();
        if let Some(twice) = (1..summed.len()).find(|&index| summed[..index].contains(&summed[index])) {
            return Err(Error::new(
                Code::BadRule,
                format!("the column {} is named twice among --score and --count", quoted(&self.name(summed[twice]))),
            )
            .with_hint("name it once; to make it count double, use --weights"));
        }
        if id.is_empty() && !key.exclude.is_empty() {
            return Err(Error::new(Code::MissingColumn, "--exclude needs an ID column, and none has a usual name")
                .with_hint("name it with --id"));
        }

        key.id = id.iter().map(|&column| self.name(column)).collect();
        key.by = by.iter().map(|&column| self.name(column)).collect();
        key.score.iter_mut().zip(&scores).for_each(|(part, &column)| part.column = self.name(column));
        key.tie_break.iter_mut().zip(&tie_breaks).for_each(|(part, &column)| part.column = self.name(column));
        let ranges = settings.range.iter().copied().cycle().map(Some).chain(std::iter::repeat(None));
        let scores =
            scores.into_iter().zip(ranges).map(|(column, range)| NumericColumn { column, role: Role::Score, range });
        let tie_breaks = tie_breaks.into_iter().zip(key.orders().into_iter().map(Role::TieBreak));
        let others = tie_breaks.chain(count.map(|column| (column, Role::Count)));
        let roles = ColumnRoles {
            names: self.names.to_vec(),
            id,
            student_name,
            numeric: scores.chain(others.map(|(column, role)| NumericColumn { column, role, range: None })).collect(),
            weights: Weights::new(&key.score.iter().map(|part| part.weight).collect::<Vec<_>>()),
            partial_totals: key.partial_totals,
            groups: Groups::new(by, self.plan.rule.classes.len()),
            folders: Groups::new(folders, 1),
            absent: AbsentMarkers::new(&key.absent),
            excluded: key.exclude.iter().map(|id| id.clone().into_bytes()).collect(),
            finds_summary_rows: settings.summary_rows.unwrap_or_default() == SummaryRows::Auto
                && settings.rows.is_empty(),
            decimal: settings.decimal,
        };
        Ok(Chosen { roles, key, notes })
    }

    /// The value, unless it is an error, which is kept for later.
    fn keep<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.faults.borrow_mut().push(error)).ok()
    }

    fn without_values(&self) -> Columns<'_> {
        Columns { names: self.names, sample: &[] }
    }

    fn with_values(&self) -> Columns<'_> {
        let sample = self.sample.get_or_init(|| self.cohort.sample(0, &Vec::from_iter(0..self.names.len())));
        Columns { names: self.names, sample }
    }

    fn find_all<'n>(&self, wanted: impl IntoIterator<Item = &'n String>, option: &str) -> Vec<usize> {
        // A saved name must fit whole: this year's "total possible" is not last year's "total".
        let find = |columns: Columns<'_>, name: &str| match &self.plan.saved {
            Some(saved) if saved.has_column(name) => columns.find_whole(name, option),
            _ => columns.find(name, option),
        };
        let found = wanted
            .into_iter()
            .map(|name| find(self.without_values(), name).or_else(|_| find(self.with_values(), name)));
        found.filter_map(|outcome| self.keep(outcome)).collect()
    }

    /// A name by which this column will be found again.
    fn name(&self, column: usize) -> String {
        let name = &self.names[column];
        if !name.is_empty() && self.without_values().find_whole(name, "").is_ok() {
            name.clone()
        } else {
            format!("@{}", column + 1)
        }
    }

    /// The one column that has a usual name and no other role.
    fn usual(&self, usual_names: &[&str], taken: &[usize], role: &str, option: &str) -> Result<Option<usize>> {
        let found: Vec<_> = (0..self.names.len())
            .filter(|column| !taken.contains(column) && words::is_named(&self.names[*column], usual_names))
            .collect();
        if found.len() < 2 {
            return Ok(found.first().copied());
        }
        let cause = format!("several columns could be the {role}: {}", self.with_values().list(&found));
        Err(Error::new(Code::AmbiguousColumn, cause).with_hint(format!("choose one with {option} COL")))
    }

    fn score(&self, taken: &[usize], has_id: bool, notes: &mut Notes) -> Result<usize> {
        if let Some(column) = self.usual(words::SCORE_NAMES, taken, "score", "--score")? {
            return Ok(column);
        }
        let is_free = |column: &usize| !taken.contains(column) && !self.cohort.origin_columns.contains(column);
        let free: Vec<_> = (0..self.names.len()).filter(is_free).collect();
        let found = score_column::guess(self.plan, self.cohort, self.with_values(), &free, has_id)?;
        notes.add_many(NoteCode::GuessedScore, found.is_guessed.into(), || quoted(&self.names[found.column]));
        Ok(found.column)
    }

    fn looks_like_a_score(&self, column: usize) -> bool {
        let name = self.names[column].as_bytes();
        !name.is_empty()
            && (number::is_number(Cell::Text(name)) || AbsentMarkers::new(&self.plan.key.absent).has_word(name))
    }

    /// If the first student were taken for the header, they would vanish.
    fn check_is_a_name(&self, column: usize, asked_as: &str) -> Result<()> {
        let name = &self.names[column];
        if self.cohort.parts[0].header().row.is_some()
            && self.looks_like_a_score(column)
            && fold_name(asked_as) != fold_name(name)
        {
            return Err(Error::new(
                Code::BadHeader,
                format!("the score column's name is {}, which looks like a student's score", quoted(name)),
            )
            .with_hint(format!(
                "if the file has no header, add --header-row 0; if that is its name, use --score {}",
                shell_word(name)
            )));
        }
        Ok(())
    }

    fn check_unmerged(&self, column: usize) -> Result<()> {
        for part in &self.cohort.parts {
            if let (Some(field), Some(row)) = (part.field(column), part.header().row)
                && part.header().merged.contains(&field)
            {
                let line = row.lines().0;
                return Err(Error::new(
                    Code::BadHeader,
                    format!("the header {} is merged across several columns", quoted(&self.name(column))),
                )
                .with_hint(format!("if the row below tells them apart, add --header-row {line}-{}", line + 1)));
            }
        }
        Ok(())
    }
}
