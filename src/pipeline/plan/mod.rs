//! The options, checked and completed before any data is read.

mod requested;
mod saved;

use std::borrow::Cow;
use std::path::PathBuf;

use self::saved::SavedCutoffs;
use crate::control::{Control, Stage};
use crate::engine::{Fraction, Rule};
use crate::error::{Code, Error, Result};
use crate::input::{Cohort, Hints, InputFile, ORIGIN_COLUMNS, Pass};
use crate::io::Protected;
use crate::io::encoding::encoding_named;
use crate::note::{NoteCode, Notes};
use crate::options::{Config, Duplicates, Options, Settings};
use crate::output::Added;
use crate::rows::words;
use crate::summary::Key;
use crate::text::{fold, quoted};

/// More threads than this only wait for each other, and each holds a batch in memory.
const MAX_THREADS: usize = 64;

#[derive(Clone)]
pub(crate) struct Plan<'a> {
    /// With those of the rule file.
    pub settings: Cow<'a, Settings>,
    pub config: Config,
    pub control: Control,
    pub threads: usize,
    pub block_size: Option<usize>,
    pub rule: Rule,
    /// For each class, how many sections it is dealt into, or 0.
    pub sections: Vec<u8>,
    /// The key as it was asked for. An empty ID or score is still to be detected.
    pub key: Key,
    /// The weight of a score that is still to be detected.
    pub lone_weight: Fraction,
    pub saved: Option<std::sync::Arc<SavedCutoffs>>,
    pub hints: Hints,
    pub notes: Notes,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(options: &'a Options) -> Result<Self> {
        let config = options.settings.config.as_deref().map(Config::read).transpose()?.unwrap_or_default();
        let merged = match config.path {
            Some(_) => Cow::Owned(config.under(&options.settings)?),
            None => Cow::Borrowed(&options.settings),
        };
        let settings = &*merged;
        let mut key = requested::key(settings)?;
        let (rule, saved) = match &settings.cutoffs_from {
            None => (requested::rule(settings, key.score_order())?, None),
            Some(path) => {
                SavedCutoffs::load(path, settings, &mut key).map(|(rule, saved)| (rule, Some(saved.into())))?
            }
        };
        requested::check_ranges(settings, key.score.len().max(1))?;
        requested::check_conditions(&key)?;
        let sections = requested::sections(settings, &rule.classes)?;
        if rule.lottery.is_some() && settings.duplicates == Some(Duplicates::Allow) {
            return Err(Error::new(Code::BadRule, "a lottery can't part students who share an ID")
                .with_hint("leave out --duplicates allow"));
        }
        if settings.count.is_some() {
            if !settings.id.is_empty() || !settings.exclude.is_empty() {
                return Err(no_students("--id or --exclude"));
            }
            if settings.explain.is_some() {
                return Err(no_students("--explain"));
            }
            if !settings.name.is_empty() || rule.lottery.is_some() || !settings.sections.is_empty() {
                return Err(no_students("--name, --lottery or --sections"));
            }
            (key.id, key.exclude) = Default::default();
        }
        let column_names: Vec<_> = key.columns().chain(&settings.count).chain(&settings.balance).cloned().collect();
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
        let mut notes = Notes::default();
        config.dropped_by(&options.settings).into_iter().for_each(|flag| notes.add(NoteCode::Overridden, || flag));
        Ok(Self {
            notes,
            settings: merged,
            config,
            sections,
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

    /// What no output may replace: the inputs as `given`, the `files` that they stand for, and the files that options name.
    pub(crate) fn protected(&self, given: &[PathBuf], files: &[InputFile]) -> Protected {
        let joined = super::join::files(&self.settings.join);
        Protected::new(
            &[given, &self.settings.join].concat(),
            files
                .iter()
                .chain(&joined)
                .map(|file| &file.path)
                .chain(&self.settings.cutoffs_from)
                .chain(&self.settings.sizes_from)
                .chain(&self.config.path)
                .map(PathBuf::as_path),
        )
    }

    /// For the jobs on data frames.
    #[cfg(feature = "polars")]
    pub(crate) fn refuse_join(&self) -> Result<()> {
        if self.settings.join.is_empty() {
            return Ok(());
        }
        Err(Error::new(Code::BadOption, "--join is about files, and doesn't apply to a data frame")
            .with_hint("join the frames beforehand"))
    }

    /// Fails on a note that the user won't have.
    pub(crate) fn check_notes(&self, notes: &Notes) -> Result<()> {
        notes.fail_on(&self.settings.fail_on)?;
        if self.settings.strict { notes.fail_on_warning() } else { Ok(()) }
    }

    pub(super) fn finds_repeats(&self) -> bool {
        self.settings.duplicates != Some(Duplicates::Allow)
    }

    /// The columns that placement adds.
    pub(crate) fn added(&self, key: &Key) -> Vec<Added> {
        let columns = [
            (Added::Score, key.is_total()),
            (Added::Rank, self.settings.rank),
            (Added::Class, true),
            (Added::Section, !self.settings.sections.is_empty()),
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
