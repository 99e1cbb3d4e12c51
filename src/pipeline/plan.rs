//! The options, checked and completed before any data is read.

use std::path::PathBuf;

use super::saved::SavedCutoffs;
use crate::control::{Control, Stage};
use crate::engine::key::Order;
use crate::engine::{Division, KeyCounts, Reason, Rule, Score};
use crate::error::{Code, Error, Result};
use crate::input::{Cohort, Hints, InputFile, ORIGIN_COLUMNS, Pass};
use crate::io::Protected;
use crate::io::encoding::encoding_named;
use crate::note::Notes;
use crate::options::{DecimalMark, Duplicates, LineRange, MarkRange, Options, Settings};
use crate::output::Added;
use crate::rows::number::{self, Form};
use crate::rows::{Cell, ColumnRoles, IdWork, words};
use crate::summary::{Key, ScorePart, TieBreak};
use crate::text::{counted, fold, quoted, trim};

const MAX_TIE_BREAKS: usize = 8;
/// More threads than this only wait for each other, and each holds a batch in memory.
const MAX_THREADS: usize = 64;

#[derive(Clone)]
pub(crate) struct Plan<'a> {
    pub settings: &'a Settings,
    pub control: Control,
    pub threads: usize,
    pub block_size: Option<usize>,
    pub rule: Rule,
    /// The key as it was asked for. An empty ID or score is still to be detected.
    pub key: Key,
    /// The weight of a score that is still to be detected.
    pub lone_weight: Score,
    pub saved: Option<std::sync::Arc<SavedCutoffs>>,
    pub hints: Hints,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(options: &'a Options) -> Result<Self> {
        let settings = &options.settings;
        let mut key = requested_key(settings)?;
        let (rule, saved) = match &settings.cutoffs_from {
            None => (Rule::new(&settings.classes, &settings.sizes, &settings.cutoffs, settings.ties)?, None),
            Some(path) => {
                SavedCutoffs::load(path, settings, &mut key).map(|(rule, saved)| (rule, Some(saved.into())))?
            }
        };
        check_ranges(settings, key.score.len().max(1))?;
        if settings.count.is_some() {
            if !settings.id.is_empty() || !settings.exclude.is_empty() {
                return Err(no_students("--id or --exclude"));
            }
            if !settings.name.is_empty() {
                return Err(no_students("--name"));
            }
            (key.id, key.exclude) = Default::default();
        }
        let column_names: Vec<_> = key.columns().chain(&settings.count).cloned().collect();
        let own_words = column_names.iter().chain(&key.absent).cloned();
        let all_columns =
            column_names.iter().chain(&settings.name).chain(&settings.roster_by).chain(&settings.roster_column);
        let origin_columns = all_columns.filter(|name| ORIGIN_COLUMNS.contains(&name.as_str())).cloned().collect();
        let hints = Hints {
            delimiter: settings.delimiter.as_deref().map(str::parse).transpose()?,
            encoding: settings.encoding.as_deref().map(encoding_named).transpose()?,
            header_row: settings.header_row,
            sheets: settings.sheet.clone(),
            all_sheets: settings.all_sheets,
            known_words: words::all().into_iter().map(String::from).chain(own_words).collect(),
            column_names,
            origin_columns,
        };
        let threads = settings
            .threads
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, |threads| threads.get().min(MAX_THREADS));
        let lone_weight = settings.weights.first().copied().unwrap_or(1.into());
        Ok(Self {
            settings,
            control: options.control.clone(),
            threads,
            block_size: options.block_size,
            rule,
            key,
            lone_weight,
            saved,
            hints,
        })
    }

    pub(crate) fn pass(&self, stage: Stage) -> Pass<'_> {
        Pass { stage, threads: self.threads, block_size: self.block_size, control: &self.control }
    }

    /// A group's cutoffs, saved or newly drawn, or why it has none.
    pub(crate) fn divide(&self, values: &[String], counts: &KeyCounts<'_>) -> Result<Division, Reason> {
        match &self.saved {
            Some(saved) => saved.of(values).map(|cutoffs| Division::apply(counts, cutoffs)),
            None => Division::draw(counts, &self.rule).ok_or(Reason::NoSplit),
        }
    }

    /// What no output may replace: the inputs as `given`, the `files` that they stand for, and the files that options name.
    pub(crate) fn protected(&self, given: &[PathBuf], files: &[InputFile]) -> Protected {
        Protected::new(
            given,
            files.iter().map(|file| &file.path).chain(&self.settings.cutoffs_from).map(PathBuf::as_path),
        )
    }

    /// Fails on a note that the user won't have.
    pub(crate) fn check_notes(&self, notes: &Notes) -> Result<()> {
        notes.fail_on(&self.settings.fail_on)?;
        if self.settings.strict { notes.fail_on_warning() } else { Ok(()) }
    }

    pub(super) fn finds_repeats(&self) -> bool {
        self.settings.duplicates != Some(Duplicates::Allow)
    }

    /// What counting must do with IDs.
    pub(super) fn id_work(&self, roles: &ColumnRoles) -> IdWork {
        if self.finds_repeats() && !roles.id.is_empty() { IdWork::Hash } else { IdWork::Check }
    }

    /// The columns that placement adds.
    pub(crate) fn added(&self, key: &Key) -> Vec<Added> {
        let columns = [
            (Added::Score, key.is_total()),
            (Added::Rank, self.settings.rank),
            (Added::Class, true),
            (Added::Reason, self.settings.reason),
        ];
        columns.into_iter().filter(|&(_, is_wanted)| is_wanted).map(|(column, _)| column).collect()
    }

    /// Fails if the input has a column named as one to be added. Case is ignored, as SQL engines ignore it.
    pub(crate) fn check_clashes(&self, added: Vec<Added>, cohort: &Cohort) -> Result<()> {
        let origins = cohort.origin_columns.iter().filter(|_| !added.is_empty());
        let origins = origins.map(|&column| cohort.output_name(column, self.prefix()));
        let new_names: Vec<_> =
            added.iter().map(|added| added.name(self.prefix())).chain(origins).map(|name| fold(&name)).collect();
        match cohort.names.iter().find(|name| new_names.contains(&fold(name))) {
            Some(taken) => {
                Err(Error::new(Code::ColumnClash, format!("the input already has a column {}", quoted(taken)))
                    .with_hint("name the new columns differently, as in --prefix term2_"))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn prefix(&self) -> &str {
        self.settings.prefix.as_deref().unwrap_or("placement_")
    }
}

/// The error for an option that needs a row for each student.
pub(crate) fn no_students(option: &str) -> Error {
    Error::new(Code::BadOption, format!("a frequency table has no single students, so --count can't go with {option}"))
        .with_hint("save the lines with --summary, and apply them to the students' rows with --cutoffs-from")
}

fn check_ranges(settings: &Settings, scores: usize) -> Result<()> {
    if ![0, 1, scores].contains(&settings.range.len()) {
        let given = counted(settings.range.len() as u64, "time");
        return Err(Error::new(
            Code::BadRule,
            format!("--range is given {given} for {}", counted(scores as u64, "score column")),
        )
        .with_hint("give it once, or once for each --score"));
    }
    // The builder takes any two numbers, so they are checked as their text would be.
    settings.range.iter().try_for_each(|range| range.to_string().parse::<MarkRange>().map(drop))?;
    settings.rows.iter().try_for_each(|rows| rows.to_string().parse::<LineRange>().map(drop))
}

fn requested_key(settings: &Settings) -> Result<Key> {
    let (weights, scores) = (&settings.weights, settings.score.len().max(1));
    if !weights.is_empty() && weights.len() != scores {
        let cause = format!(
            "--weights has {} for {}",
            counted(weights.len() as u64, "value"),
            counted(scores as u64, "score column")
        );
        return Err(Error::new(Code::BadRule, cause).with_hint("give one weight for each --score"));
    }
    if !weights.is_empty() && weights.iter().all(|&weight| weight == Score::default()) {
        return Err(
            Error::new(Code::BadRule, "every weight is 0, so every total would be").with_hint("change --weights")
        );
    }
    if settings.tie_break.len() > MAX_TIE_BREAKS {
        return Err(Error::new(Code::BadRule, format!("there are more than {MAX_TIE_BREAKS} tie-breaks"))
            .with_hint("give --tie-break fewer times"));
    }
    let has_separators = |marker: &&String| {
        let read = number::parse(Cell::Text(marker.as_bytes()), DecimalMark::Point);
        read.is_ok_and(|number| number.form == Form::Plain) && marker.parse::<Score>().is_err()
    };
    if let Some(marker) = settings.absent.iter().find(has_separators) {
        return Err(Error::new(
            Code::BadOption,
            format!("--absent {} is a number, which is matched by its value", quoted(marker)),
        )
        .with_hint("write it with a decimal point and no separators, whatever the file does"));
    }
    let weights = weights.iter().copied().chain(std::iter::repeat(1.into()));
    let tie_break = |text: &String| {
        let (column, order) = parse_tie_break(text);
        TieBreak { column: column.to_owned(), order: order.unwrap_or(Order::Descending) }
    };
    Ok(Key {
        id: settings.id.clone(),
        score: settings
            .score
            .iter()
            .zip(weights)
            .map(|(column, weight)| ScorePart { column: column.clone(), weight, out_of: None })
            .collect(),
        partial_totals: settings.partial_totals,
        tie_break: settings.tie_break.iter().map(tie_break).collect(),
        by: settings.by.clone(),
        absent: settings.absent.clone(),
        exclude: settings.exclude.iter().map(|id| trim(id).to_owned()).collect(),
    })
}

/// The column of `COL[:asc]`, and its order if one is given.
pub(super) fn parse_tie_break(text: &str) -> (&str, Option<Order>) {
    let ordered = text
        .rsplit_once(':')
        .and_then(|(column, order)| Some((column, Some(order.to_ascii_lowercase().parse().ok()?))));
    ordered.unwrap_or((text, None))
}
