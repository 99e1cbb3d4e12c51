//! Finding the columns that the user named, and choosing those that they didn't.

use std::cell::{OnceCell, RefCell};

use super::{Plan, score_column};
use crate::engine::Weights;
use crate::error::{Code, Error, ErrorKind, Result};
use crate::input::Cohort;
use crate::note::{NoteCode, Notes};
use crate::options::{Bound, Operator, SummaryRows};
use crate::rows::{
    AbsentMarkers, Cell, ColumnRoles, Formats, Groups, Holds, Notations, NumericColumn, Role, Test, TextTest, dates,
    number, words,
};
use crate::summary::{DateFormat, Key, ScorePart, TieBreak};
use crate::table::{Columns, SampleRow};
use crate::text::{fold_name, quoted, shell_word};

/// The columns as the parser needs them, and as the summary names them.
pub(crate) struct Chosen {
    pub roles: ColumnRoles,
    pub key: Key,
    pub notes: Notes,
}

impl Chosen {
    /// The key, with what each score column's marks say that they are out of, and how columns write dates.
    pub(crate) fn key_as_read(&self, notations: &Notations, settled: &Formats) -> Result<Key> {
        let mut key = self.key.clone();
        for (part, column) in key.score.iter_mut().zip(self.roles.score_columns()) {
            part.out_of = notations.out_of(column, part.out_of)?;
        }
        let formats = date_formats(&self.roles, &mut key);
        formats.into_iter().for_each(|(column, format)| *format = settled.dates_of(column));
        Ok(key)
    }

    /// The formats of dates that saved lines were drawn with, by column.
    pub(crate) fn saved_dates(&self) -> Vec<(usize, DateFormat)> {
        let mut key = self.key.clone();
        date_formats(&self.roles, &mut key)
            .into_iter()
            .filter_map(|(column, format)| Some((column, (*format)?)))
            .collect()
    }
}

/// Each column that could hold dates, and where the `key` has its format.
fn date_formats<'k>(roles: &ColumnRoles, key: &'k mut Key) -> Vec<(usize, &'k mut Option<DateFormat>)> {
    let tie_breaks = roles.numeric.iter().filter(|numeric| matches!(numeric.role, Role::TieBreak(_)));
    let tie_breaks = tie_breaks.zip(&mut key.tie_break).map(|(numeric, own)| (numeric.column, &mut own.dates));
    let conditions = roles.tests.iter().zip(key.filter.iter_mut().chain(&mut key.require));
    let conditions = conditions.filter_map(|(test, own)| match *test {
        Test::Between(numeric, ..) => Some((roles.numeric[numeric].column, &mut own.dates)),
        Test::Text(_) => None,
    });
    tie_breaks.chain(conditions).collect()
}

pub(crate) fn choose(plan: &Plan<'_>, cohort: &Cohort) -> Result<Chosen> {
    let chooser = Chooser { plan, cohort, names: &cohort.names, sample: OnceCell::new(), faults: RefCell::default() };
    chooser.choose().map_err(|error| match cohort.parts[0].file() {
        Some(file) if error.kind() == ErrorKind::Usage => error.in_file(file).in_sheet(cohort.parts[0].sheet.clone()),
        _ => error,
    })
}

/// The key's conditions on their `columns`. Those that must be parsed are added to `numeric`.
fn tests(key: &Key, columns: &[usize], numeric: &mut Vec<NumericColumn>) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for (condition, &column) in key.conditions().zip(columns) {
        let (holds, bound) = match condition.bound()? {
            Bound::Text => {
                tests.push(Test::Text(TextTest::new(column, condition.operator == Operator::Equal, &condition.value)));
                continue;
            }
            Bound::Number(number) => (Holds::Numbers, number),
            Bound::Date(moment) if condition.value.contains(':') => (Holds::Dates, moment),
            Bound::Date(day) => (Holds::Days, day),
        };
        let role = if tests.len() < key.filter.len() { Role::Filter } else { Role::Requirement };
        tests.push(Test::between(numeric.len(), condition.operator, bound, holds == Holds::Days));
        numeric.push(NumericColumn::new(column, role, holds));
    }
    Ok(tests)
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
        let (settings, mut key) = (&*self.plan.settings, self.plan.key.clone());
        let mut scores = self.find_all(key.score.iter().map(|part| &part.column), "--score");
        let is_joined = !self.cohort.joined.id.is_empty();
        let mut id = if is_joined { self.cohort.joined.id.clone() } else { self.find_all(&key.id, "--id") };
        let student_name = self.find_all(&settings.name, "--name");
        let by = self.find_all(&key.by, "--by");
        let folders = self.find_all(&settings.roster_by, "--roster-by");
        let count = self.find_all(&settings.count, "--count").pop();
        let tie_breaks = self.find_all(key.tie_break.iter().map(|tie_break| &tie_break.column), "--tie-break");
        let balance = self.find_all(&settings.balance, "--balance");
        let mut tested = self.find_all(key.filter.iter().map(|condition| &condition.column), "--where");
        let filtered = tested.clone();
        tested.extend(self.find_all(key.require.iter().map(|condition| &condition.column), "--require"));
        if key.id.is_empty() && settings.count.is_none() && !is_joined {
            id.extend(
                self.keep(self.usual(words::ID_NAMES, &[&scores[..], &by].concat(), "student ID", "--id")).flatten(),
            );
        }
        if key.score.is_empty() {
            let taken: Vec<_> =
                [&id[..], &student_name, &by, &folders, &tie_breaks, &balance, count.as_slice()].concat();
            if let Some(score) = self.keep(self.score(&taken, &filtered, !id.is_empty(), &mut notes)) {
                scores.push(score);
                key.score.push(ScorePart::new(format!("@{}", score + 1), self.plan.lone_weight));
            }
        }
        self.check_faults()?;
        for (part, &column) in key.score.iter().zip(&scores) {
            self.check_is_a_name(column, &part.column)?;
        }
        [&id[..], &scores, &tie_breaks, &by, &folders, &balance, &tested, count.as_slice()]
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
        let needs_id = [
            ("--exclude", !key.exclude.is_empty()),
            ("--lottery", self.plan.rule.lottery.is_some()),
            ("--explain", self.plan.settings.explain.is_some()),
        ];
        if let Some((option, _)) = needs_id.into_iter().find(|&(_, is_given)| is_given && id.is_empty()) {
            return Err(Error::new(
                Code::MissingColumn,
                format!("{option} needs an ID column, and none has a usual name"),
            )
            .with_hint("name it with --id"));
        }

        key.id = id.iter().map(|&column| self.name(column)).collect();
        key.by = by.iter().map(|&column| self.name(column)).collect();
        key.score.iter_mut().zip(&scores).for_each(|(part, &column)| part.column = self.name(column));
        key.tie_break.iter_mut().zip(&tie_breaks).for_each(|(part, &column)| part.column = self.name(column));
        key.conditions_mut().zip(&tested).for_each(|(condition, &column)| condition.column = self.name(column));
        let ranges = settings.range.iter().copied().cycle().map(Some).chain(std::iter::repeat(None));
        let score = |(column, range)| NumericColumn { column, role: Role::Score, holds: Holds::Numbers, range };
        let mut numeric: Vec<_> = scores.into_iter().zip(ranges).map(score).collect();
        numeric.extend(tie_breaks.into_iter().zip(&key.tie_break).map(|(column, own)| self.tie_break(column, own)));
        numeric.extend(count.map(|column| NumericColumn::new(column, Role::Count, Holds::Numbers)));
        let tests = tests(&key, &tested, &mut numeric)?;
        let strata = if balance.is_empty() { Vec::new() } else { [by.clone(), balance].concat() };
        let roles = ColumnRoles {
            names: self.names.to_vec(),
            id,
            student_name,
            numeric,
            weights: Weights::new(&Vec::from_iter(key.score.iter().map(ScorePart::exact_weight)))?,
            score_order: key.score_order(),
            tests,
            filters: key.filter.len(),
            strata: Groups::new(
                strata,
                self.plan.sections.iter().map(|&count| usize::from(count)).sum::<usize>().max(1),
            ),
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

    fn check_faults(&self) -> Result<()> {
        let Some(error) = self.faults.take().into_iter().reduce(|all, fault| all.and(&fault)) else { return Ok(()) };
        if error.is(Code::MissingColumn) && self.plan.config.settings.join.len() > self.plan.settings.join.len() {
            return Err(error.with_hint("--join replaces the rule file's whole list, so give it for each file"));
        }
        Err(error)
    }

    /// A stray date among numbers is a bad row. If the first rows don't show numbers, the whole column decides.
    fn tie_break(&self, column: usize, tie_break: &TieBreak) -> NumericColumn {
        let has_numbers = || {
            let sample = self.cohort.sample(0, &[column]);
            let cells = || sample.iter().map(|row| Cell::Text(row.cell(column).as_bytes()));
            let dates = cells().filter(|&cell| dates::parse(cell, None).is_some()).count();
            cells().filter(|&cell| number::is_number(cell)).count() >= dates.max(1)
        };
        let holds = match tie_break.dates {
            Some(_) => Holds::Dates,
            None if self.plan.saved.is_some() || has_numbers() => Holds::Numbers,
            None => Holds::NumbersOrDates,
        };
        NumericColumn::new(column, Role::TieBreak(tie_break.order), holds)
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

    /// A column that `filters` test is the score only if it has a usual name.
    fn score(&self, taken: &[usize], filters: &[usize], has_id: bool, notes: &mut Notes) -> Result<usize> {
        if let Some(column) = self.usual(words::SCORE_NAMES, taken, "score", "--score")? {
            return Ok(column);
        }
        let is_free = |column: &usize| {
            !taken.contains(column) && !filters.contains(column) && !self.cohort.origin_columns.contains(column)
        };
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
