//! Finding the columns that the user named, and choosing those that they didn't.

mod conditions;
mod header;
mod score_column;

use std::cell::{OnceCell, RefCell};

pub(super) use self::header::check_unmerged;
use super::Plan;
use super::plan::scoring;
use crate::error::{Code, Error, ErrorKind, Result};
use crate::input::Cohort;
use crate::note::{NoteCode, Notes};
use crate::options::{DecimalMark, LineRange, Settings, SummaryRows, Trait};
use crate::remedy::Remedy;
use crate::rows::{
    Cell, ColumnRoles, Formats, Holds, Notations, NumericColumn, PlaceNames, Role, Test, Value, Vocabulary, dates,
    words,
};
use crate::summary::{Key, ScorePart, TieBreak};
use crate::table::{Columns, SampleRow, find_id_columns};
use crate::text::{quoted, quoted_list};

/// Besides the names of a score, what a long table may list among its subjects that is worked out from them.
const RESULT_NAMES: &[&str] = &["rank", "position", "percentage", "percent", "%", "gpa", "名次", "排名"];

/// The columns as the parser needs them, and as the summary names them.
pub(crate) struct Chosen {
    pub roles: ColumnRoles,
    pub key: Key,
    pub notes: Notes,
}

/// The `key`, with what each score column's marks say that they are out of, and how columns write dates.
pub(crate) fn key_as_read(mut key: Key, roles: &ColumnRoles, notations: &Notations, formats: &Formats) -> Result<Key> {
    for (part, column) in key.score.iter_mut().zip(roles.score_columns()) {
        part.out_of = notations.out_of(column, part.maximum, part.out_of)?;
    }
    let tie_breaks = roles.numeric.iter().filter(|numeric| matches!(numeric.role, Role::TieBreak(_)));
    for (tie_break, numeric) in key.tie_break.iter_mut().zip(tie_breaks) {
        tie_break.dates = formats.dates_of(numeric.column);
    }
    for (condition, test) in key.conditions_mut().zip(&roles.tests) {
        if let Test::Between(numeric, ..) = *test {
            condition.dates = formats.dates_of(roles.numeric[numeric].column);
        }
    }
    Ok(key)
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
    /// The errors so far. They are gathered, so that one error tells of them all.
    faults: RefCell<Vec<Error>>,
}

impl Chooser<'_> {
    fn choose(&self) -> Result<Chosen> {
        let mut notes = Notes::default();
        let (settings, mut key) = (&*self.plan.settings, self.plan.key.clone());
        let mut scores = self.find_all(key.score.iter().map(|part| &part.column), "score");
        let is_joined = !self.cohort.joined.id.is_empty();
        let mut id = if is_joined { self.cohort.joined.id.clone() } else { self.find_all(&key.id, "id") };
        let cores = self.find_all(&settings.core, "core");
        let student_name = self.find_all(&settings.name, "name");
        let by = self.find_all(&key.by, "by");
        let folders = self.find_all(&settings.roster_by, "roster_by");
        let count = self.find_all(&settings.count, "count").pop();
        let tie_breaks = self.find_all(key.tie_break.iter().map(|tie_break| &tie_break.column), "tie_break");
        let balance = self.find_all(&settings.balance, "balance");
        let mut tested = self.find_all(key.filter.iter().map(|condition| &condition.column), "where");
        let filtered = tested.clone();
        for condition in &mut key.require {
            self.keep(self.take_class(condition));
        }
        tested.extend(self.find_all(key.require.iter().map(|condition| &condition.column), "require"));
        let choices = self.find_all(&key.choice, "choice");
        let fixed = self.find_all(&settings.fixed, "fixed");
        if key.id.is_empty() && settings.count.is_none() && !is_joined {
            id.extend(
                self.keep(self.usual(words::ID_NAMES, &[&scores[..], &by].concat(), "student ID", "id")).flatten(),
            );
            // A job that can't do without an ID takes the less usual names too.
            if id.is_empty() && self.plan.in_effect().first_with(Trait::NeedsId).is_some() {
                id = find_id_columns(self.names, &[]).unwrap_or_default();
            }
        }
        if key.score.is_empty() && settings.pivot.is_some() {
            scores = self.subjects(&mut notes)?;
            key.score = scoring::parts(settings, &Vec::from_iter(scores.iter().map(|&column| self.name(column))))?;
        } else if key.score.is_empty() {
            let taken: Vec<_> =
                [&id[..], &student_name, &by, &folders, &tie_breaks, &balance, &choices, &fixed, count.as_slice()]
                    .concat();
            if let Some(score) = self.keep(self.score(&taken, &filtered, !id.is_empty(), &mut notes)) {
                scores.push(score);
                key.score = scoring::parts(settings, &[format!("@{}", score + 1)])?;
            }
        }
        self.check_faults()?;
        for core in cores {
            let Some(part) = scores.iter().position(|&score| score == core) else {
                return Err(Error::bad_rule(format!("the core part {} is no score column", quoted(&self.name(core))))
                    .with_remedy(Remedy::new("make it one").add("score", [self.name(core)])));
            };
            key.score[part].core = true;
        }
        scoring::check(&key)?;
        let asked_as = Vec::from_iter(key.score.iter().map(|part| part.column.clone()));
        let summed = [&scores[..], count.as_slice()].concat();
        if let Some(twice) = (1..summed.len()).find(|&index| summed[..index].contains(&summed[index])) {
            return Err(Error::bad_rule(format!(
                "the column {} is named twice among --score and --count",
                quoted(&self.name(summed[twice]))
            ))
            .with_remedy(Remedy::new("name it once, and make it count double").ask("weights", "2,1")));
        }
        if let Some(flag) = self.plan.in_effect().first_with(Trait::NeedsId).filter(|_| id.is_empty()) {
            return Err(Error::new(
                Code::MissingColumn,
                format!("{flag} needs an ID column, and none has a usual name"),
            )
            .with_remedy(Remedy::new("name it").ask("id", "COL")));
        }

        key.id = id.iter().map(|&column| self.name(column)).collect();
        key.choice = choices.iter().map(|&column| self.name(column)).collect();
        key.by = by.iter().map(|&column| self.name(column)).collect();
        key.score.iter_mut().zip(&scores).for_each(|(part, &column)| part.column = self.name(column));
        key.tie_break.iter_mut().zip(&tie_breaks).for_each(|(part, &column)| part.column = self.name(column));
        key.conditions_mut().zip(&tested).for_each(|(condition, &column)| condition.column = self.name(column));
        let ranges = settings.range.iter().copied().cycle().map(Some).chain(std::iter::repeat(None));
        let score = |((column, range), part): (_, &ScorePart)| NumericColumn {
            range,
            maximum: part.maximum,
            ..NumericColumn::new(column, Role::Score, Holds::Numbers)
        };
        let mut numeric: Vec<_> = scores.into_iter().zip(ranges).zip(&key.score).map(score).collect();
        numeric.extend(tie_breaks.into_iter().zip(&key.tie_break).map(|(column, own)| self.tie_break(column, own)));
        numeric.extend(count.map(|column| NumericColumn::new(column, Role::Count, Holds::Numbers)));
        let tests = conditions::tests(&key, &tested, &mut numeric)?;
        // The rows of a pivoted table were judged when it was long.
        let is_pivoted = self.cohort.pivoted().is_some();
        let roles = ColumnRoles {
            names: self.names.to_vec(),
            id,
            student_name,
            numeric,
            recipe: key.recipe()?,
            score_order: key.score_order(),
            tests,
            filters: key.filter.len(),
            class_of_condition: key.conditions().map(|condition| self.only_class(condition)).collect(),
            choices,
            class_names: PlaceNames::of_classes(&self.plan.classes),
            fixed,
            place_names: PlaceNames::with_sections(&self.plan.classes),
            graded: Vec::new(),
            by,
            roster_by: folders,
            balance,
            student_lines: if is_pivoted { Vec::new() } else { LineRange::merged(&settings.rows) },
            vocabulary: Vocabulary::new(&key.absent).with_grades(&key.points),
            excluded: key.exclude.iter().map(|id| id.clone().into_bytes()).collect(),
            finds_summary_rows: settings.summary_rows.unwrap_or_default() == SummaryRows::Auto
                && settings.rows.is_empty()
                && !is_pivoted,
            decimal: settings.decimal,
        };
        for (column, asked_as) in roles.score_columns().zip(&asked_as) {
            self.check_is_a_name(&roles, column, asked_as)?;
        }
        check_unmerged(self.cohort, &roles)?;
        Ok(Chosen { roles, key, notes })
    }

    /// The parts of a pivot's score, where the user named none.
    fn subjects(&self, notes: &mut Notes) -> Result<Vec<usize>> {
        let mut subjects = self.cohort.subjects();
        // A row such as `Total` for each student is no subject.
        subjects.retain(|&column| !words::is_summary_label(self.names[column].as_bytes()));
        if subjects.is_empty() {
            return Err(
                Error::new(Code::NoSplit, "no student has a subject").with_remedy("check the columns of --pivot")
            );
        }
        let Settings { weights, out_of, range, .. } = &*self.plan.settings;
        let order_matters = weights.len().max(out_of.len()).max(range.len()) > 1;
        let is_result = |&column: &usize| {
            let lists = [words::SCORE_NAMES, words::MORE_SCORE_NAMES, words::LAST_SCORE_NAMES, RESULT_NAMES];
            lists.iter().any(|names| words::is_named(&self.names[column], names))
        };
        let tables = self.cohort.joined.files.iter().map(|file| &file.table).chain([self.cohort]);
        let has_lone_subject = tables.filter_map(Cohort::pivoted).any(|pivoted| pivoted.has_lone_subject());
        if subjects.len() > 1 && (order_matters || has_lone_subject || subjects.iter().any(is_result)) {
            let names = Vec::from_iter(subjects.iter().map(|&column| self.name(column)));
            notes.add(NoteCode::GuessedParts, || quoted_list(&names));
            notes.set_remedies(NoteCode::GuessedParts, [Remedy::new("if that is right, say so").set("score", names)]);
        }
        Ok(subjects)
    }

    fn check_faults(&self) -> Result<()> {
        let Some(error) = self.faults.take().into_iter().reduce(|all, fault| all.and(&fault)) else { return Ok(()) };
        let joined_by_file =
            self.plan.config.options.get("join").and_then(|paths| paths.as_array()).map_or(0, Vec::len);
        if error.is(Code::MissingColumn) && joined_by_file > self.plan.settings.join.len() {
            return Err(error.with_remedy("--join replaces the rule file's whole list, so give it for each file"));
        }
        let long_names = self.cohort.pivoted().map_or(&[][..], |pivoted| &pivoted.long.names);
        let is_dropped = |name: &&String| {
            self.plan.settings.pivot.iter().all(|pivot| ![&pivot.subject, &pivot.mark].contains(name))
                && long_names.contains(name)
                && !self.names.contains(name)
        };
        if let Some(name) = self.plan.hints.column_names.iter().find(is_dropped) {
            let remedy =
                format!("the pivot drops {}, which varies within a student: make it alike in their rows", quoted(name));
            return Err(error.with_remedy(remedy));
        }

        Err(error)
    }

    /// A stray date among numbers is a bad row. If the first rows don't show numbers, the whole column decides.
    fn tie_break(&self, column: usize, tie_break: &TieBreak) -> NumericColumn {
        let has_numbers = || {
            let sample = self.cohort.sample(0, &[column]);
            let cells = || sample.iter().map(|row| Cell::Text(row.cell(column).as_bytes()));
            let dates = cells().filter(|&cell| dates::parse(cell, None).is_some()).count();
            let words = Vocabulary::default().with_grades(&self.plan.key.points);
            cells().filter(|&cell| Value::of(cell, DecimalMark::Point, &words).score().is_some()).count()
                >= dates.max(1)
        };
        let holds = match tie_break.dates {
            Some(_) => Holds::Dates,
            None if self.plan.saved.is_some() || has_numbers() => Holds::Numbers,
            None => Holds::NumbersOrDates,
        };
        NumericColumn { dates: tie_break.dates, ..NumericColumn::new(column, Role::TieBreak(tie_break.order), holds) }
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

    fn name(&self, column: usize) -> String {
        self.without_values().name(column)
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
        Err(Error::new(Code::AmbiguousColumn, cause).with_remedies(self.without_values().choices(&found, option)))
    }

    /// A column that `filters` test is the score only if it has a usual name.
    fn score(&self, taken: &[usize], filters: &[usize], has_id: bool, notes: &mut Notes) -> Result<usize> {
        if let Some(column) = self.usual(words::SCORE_NAMES, taken, "score", "score")? {
            return Ok(column);
        }
        let is_free = |column: &usize| {
            !taken.contains(column) && !filters.contains(column) && !self.cohort.origin_columns.contains(column)
        };
        let free: Vec<_> = (0..self.names.len()).filter(is_free).collect();
        score_column::guess(self.plan, self.cohort, self.with_values(), &free, has_id, notes)
    }
}
