//! Finding the columns that the user named, and choosing those that they didn't.

use std::collections::BTreeSet;

use super::Plan;
use crate::control::Stage;
use crate::engine::Weights;
use crate::error::{Code, Error, ErrorKind, Result};
use crate::input::{Batch, Cohort};
use crate::note::{NoteCode, Notes};
use crate::options::SummaryRows;
use crate::rows::{AbsentMarkers, Cell, Cells, ColumnRoles, Groups, Notations, NumericColumn, Role, number, words};
use crate::summary::{Key, ScorePart};
use crate::table::find_column;
use crate::text::{fold_name, quoted, quoted_list, shell_word};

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
    let chooser = Chooser { plan, cohort, names: &cohort.names };
    chooser.choose().map_err(|error| match cohort.parts[0].file() {
        Some(file) if error.kind() == ErrorKind::Usage => error.in_file(file),
        _ => error,
    })
}

struct Chooser<'a> {
    plan: &'a Plan<'a>,
    cohort: &'a Cohort,
    names: &'a [String],
}

impl Chooser<'_> {
    fn choose(&self) -> Result<Chosen> {
        let mut notes = Notes::default();
        let (settings, mut key) = (self.plan.settings, self.plan.key.clone());
        let by = self.find_all(&key.by, "--by")?;
        let folders = self.find_all(&settings.roster_by, "--roster-by")?;
        let count = self.find_all(&settings.count, "--count")?.pop();
        let tie_breaks = self.find_all(key.tie_break.iter().map(|tie_break| &tie_break.column), "--tie-break")?;
        let mut scores = self.find_all(key.score.iter().map(|part| &part.column), "--score")?;
        let mut id = self.find_all(&key.id, "--id")?;
        if id.is_empty() && count.is_none() {
            id.extend(self.usual(words::ID_NAMES, &[&scores[..], &by].concat(), "student ID", "--id")?);
        }
        if scores.is_empty() {
            let taken: Vec<_> = [&id[..], &by, &folders, &tie_breaks, count.as_slice()].concat();
            let score = match self.usual(words::SCORE_NAMES, &taken, "score", "--score")? {
                Some(score) => score,
                None => {
                    let score = self.only_numeric(&taken, !id.is_empty() || self.cohort.unnamed.start == 1)?;
                    notes.add(NoteCode::GuessedScore, || quoted(&self.names[score]));
                    score
                }
            };
            scores.push(score);
            key.score.push(ScorePart {
                column: format!("@{}", score + 1),
                weight: self.plan.lone_weight,
                out_of: None,
            });
        }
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
        let scores = scores.into_iter().map(|column| (column, Role::Score));
        let tie_breaks = tie_breaks.into_iter().zip(key.orders().into_iter().map(Role::TieBreak));
        let numeric = scores.chain(tie_breaks).chain(count.map(|column| (column, Role::Count)));
        let roles = ColumnRoles {
            id,
            numeric: numeric.map(|(column, role)| NumericColumn { column, role }).collect(),
            weights: Weights::new(&key.score.iter().map(|part| part.weight).collect::<Vec<_>>()),
            partial_totals: key.partial_totals,
            groups: Groups::new(by),
            folders: Groups::new(folders),
            absent: AbsentMarkers::new(&key.absent),
            excluded: key.exclude.iter().map(|id| id.clone().into_bytes()).collect(),
            summary_labels: settings.summary_rows.unwrap_or_default() == SummaryRows::Auto,
            decimal: settings.decimal,
        };
        Ok(Chosen { roles, key, notes })
    }

    fn find_all<'n>(&self, wanted: impl IntoIterator<Item = &'n String>, option: &str) -> Result<Vec<usize>> {
        wanted.into_iter().map(|name| find_column(self.names, name, option)).collect()
    }

    /// A name by which [`find_column`] will find this column again.
    fn name(&self, column: usize) -> String {
        let name = &self.names[column];
        if !name.is_empty() && find_column(self.names, name, "").is_ok() {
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
        match found[..] {
            [] | [_] => Ok(found.first().copied()),
            _ => {
                Err(self.which(Code::AmbiguousColumn, &format!("several columns could be the {role}"), &found, option))
            }
        }
    }

    /// The only free column that holds a number anywhere in the input. Without a known ID, it could be the ID.
    fn only_numeric(&self, taken: &[usize], may_guess: bool) -> Result<usize> {
        let free: Vec<_> = (0..self.names.len()).filter(|column| !taken.contains(column)).collect();
        let mut numeric = BTreeSet::new();
        let unsure = |numeric: &BTreeSet<usize>| {
            self.which(
                Code::AmbiguousColumn,
                "no column has a usual name for a score; these hold numbers",
                &Vec::from_iter(numeric.iter().copied()),
                "--score",
            )
        };
        let find_numeric = |(): &mut (), batch: &Batch<'_>, found: &mut Vec<usize>| {
            *found = free.iter().copied().filter(|&column| holds_number(batch, column)).collect();
            Ok(())
        };
        self.cohort.scan(
            self.plan.pass(Stage::Checking),
            || (),
            find_numeric,
            |_, found| {
                numeric.extend(found.drain(..));
                if numeric.len() > usize::from(may_guess) { Err(unsure(&numeric)) } else { Ok(()) }
            },
        )?;
        numeric.pop_first().ok_or_else(|| {
            self.which(
                Code::MissingColumn,
                "no column has a usual name for a score, or holds numbers",
                &free,
                "--score",
            )
        })
    }

    fn which(&self, code: Code, cause: &str, candidates: &[usize], option: &str) -> Error {
        let error =
            Error::new(code, format!("{cause}: {}", quoted_list(candidates.iter().map(|&column| self.name(column)))));
        if candidates.iter().any(|&column| self.looks_like_a_score(column))
            && self.cohort.parts[0].header().row.is_some()
        {
            return error
                .with_hint(format!("choose one with {option} COL; if the file has no header, add --header-row 0"));
        }
        error.with_hint(format!("choose one with {option} COL"))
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

fn holds_number(batch: &Batch<'_>, column: usize) -> bool {
    let mut found = false;

    batch
        .each_cell(column, |row, cell| found = found || (number::is_number(cell) && !batch.has_wrong_field_count(row)));
    found
}
