//! Finding the columns that the user named, and choosing those that they didn't.

use std::collections::BTreeSet;

use super::plan::Plan;
use crate::control::Stage;
use crate::error::{Code, Error, Result};
use crate::input::{Batch, Cohort, Origin};
use crate::note::{NoteCode, Notes};
use crate::options::SummaryRows;
use crate::placement::Weights;
use crate::rows::words::{self, AbsentMarkers};
use crate::rows::{Cell, Cells, Criteria, Groups, number};
use crate::summary::{Key, ScorePart};
use crate::text::{fold_name, joined, quoted, quoted_list, shell_word};

/// The column that `wanted` means: its exact name, else `@3`, else its name spelled loosely.
pub(super) fn find(names: &[String], wanted: &str, option: &str) -> Result<usize> {
    let matching = |is_match: &dyn Fn(&str) -> bool| {
        (0..names.len()).filter(|&column| is_match(&names[column])).collect::<Vec<_>>()
    };
    let mut found = matching(&|name| name == wanted);
    if found.is_empty() {
        let position = wanted.strip_prefix('@').and_then(|position| position.parse::<usize>().ok());
        let folded = fold_name(wanted);
        found = match position {
            Some(position) => (1..=names.len()).contains(&position).then(|| position - 1).into_iter().collect(),
            None => matching(&|name| fold_name(name) == folded),
        };
    }
    match found[..] {
        [column] => Ok(column),
        [] => Err(Error::new(
            Code::MissingColumn,
            format!("there is no column {}; the columns are {}", quoted(wanted), quoted_list(names)),
        )
        .with_hint(format!(
            "give {option} one of those, or the header's line with --header-row if those aren't the names"
        ))),
        [first, ..] => {
            Err(Error::new(Code::AmbiguousColumn, format!("{} fits the columns {}", quoted(wanted), positions(&found)))
                .with_hint(format!("choose one by its position, as in {option} @{}", first + 1)))
        }
    }
}

fn positions(columns: &[usize]) -> String {
    joined(columns.iter().map(|column| format!("@{}", column + 1)), ", ")
}

/// Returns the columns as the judge needs them, and as the summary names them.
pub(super) fn choose(plan: &Plan<'_>, cohort: &Cohort, notes: &mut Notes) -> Result<(Criteria, Key)> {
    let chooser = Chooser { plan, cohort, names: &cohort.names };
    chooser.choose(notes).map_err(|error| match cohort.parts[0].file() {
        Some(file) if error.kind() == crate::ErrorKind::Usage => error.in_file(file),
        _ => error,
    })
}

struct Chooser<'a> {
    plan: &'a Plan<'a>,
    cohort: &'a Cohort,
    names: &'a [String],
}

impl Chooser<'_> {
    fn choose(&self, notes: &mut Notes) -> Result<(Criteria, Key)> {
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
        let criteria = Criteria {
            id,
            scores,
            weights: Weights::new(&key.score.iter().map(|part| part.weight).collect::<Vec<_>>()),
            partial_totals: key.partial_totals,
            tie_breaks: tie_breaks.into_iter().zip(key.orders()).collect(),
            count,
            groups: Groups::new(by),
            folders: Groups::new(folders),
            absent: AbsentMarkers::new(&key.absent),
            excluded: key.exclude.iter().map(|id| id.clone().into_bytes()).collect(),
            summary_labels: settings.summary_rows.unwrap_or_default() == SummaryRows::Auto,
            decimal: settings.decimal,
        };
        Ok((criteria, key))
    }

    fn find_all<'n>(&self, wanted: impl IntoIterator<Item = &'n String>, option: &str) -> Result<Vec<usize>> {
        wanted.into_iter().map(|name| find(self.names, name, option)).collect()
    }

    /// A name by which [`find`] will find this column again.
    fn name(&self, column: usize) -> String {
        let name = &self.names[column];
        if !name.is_empty() && find(self.names, name, "").is_ok() { name.clone() } else { format!("@{}", column + 1) }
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
        let find_numeric = |batch: &Batch<'_>, found: &mut Vec<usize>| {
            *found = free.iter().copied().filter(|&column| holds_number(batch, column)).collect();
            Ok(())
        };
        self.cohort.scan(
            self.plan.pass(Stage::Checking),
            || find_numeric,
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
        if candidates.iter().any(|&column| self.looks_like_a_score(column)) && self.cohort.parts[0].header.row.is_some()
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
        if self.cohort.parts[0].header.row.is_some()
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
            if let (Origin::Field(field), Some(row)) = (&part.origins[column], part.header.row)
                && part.header.merged.contains(field)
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

    batch.each_cell(column, |row, cell| found = found || (number::is_number(cell) && !batch.is_misshapen(row)));
    found
}
