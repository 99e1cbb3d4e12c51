//! The options, checked and completed before any data is read.

mod requested;
mod saved;
pub(super) mod scoring;

use std::borrow::Cow;
use std::path::PathBuf;

use self::saved::SavedCutoffs;
use super::Observer;
use crate::control::{Control, Stage};
use crate::engine::{Classes, Rule};
use crate::error::{Code, Error, Result};
use crate::input::{Cohort, Hints, InputFile, ORIGIN_COLUMNS, Pass, discover};
use crate::io::Protected;
use crate::io::encoding::encoding_named;
use crate::limits::Limits;
use crate::note::{NoteCode, Notes};
use crate::options::{Config, Duplicates, Options, Settings, Trait};
use crate::output::Added;
use crate::remedy::{Remedy, flags};
use crate::rows::words;
use crate::summary::Key;
use crate::text::{fold, fold_name, quoted};

pub(crate) const DEFAULT_PREFIX: &str = "placement_";
/// What a remedy puts before a prefix that the input has already.
pub(super) const NEW_PREFIX: &str = "new_";
/// More threads than this only wait for each other, and each holds a batch in memory.
const MAX_THREADS: usize = 64;

#[derive(Clone)]
pub(crate) struct Plan<'a> {
    /// The options that were given, over those of the rule file.
    pub settings: Cow<'a, Settings>,
    pub config: Config,
    pub control: Control,
    pub threads: usize,
    pub limits: Limits,
    pub rule: Rule,
    pub classes: Classes,
    /// The key as it was asked for. An empty ID or score is still to be detected.
    pub key: Key,
    pub saved: Option<std::sync::Arc<SavedCutoffs>>,
    pub hints: Hints,
    /// The notes on the options themselves.
    pub notes: Notes,
    pub observer: Option<&'a dyn Observer>,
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
        // The marks of a pivoted cohort are its subjects. With a join, the name may be that of another file's column.
        if let ([score], Some(pivot)) = (&key.score[..], &settings.pivot)
            && fold_name(&score.column) == fold_name(&pivot.mark)
            && settings.join.is_empty()
        {
            key.score.clear();
        }
        let (rule, saved) = match &settings.cutoffs_from {
            None => (requested::rule(settings, key.score_order())?, None),
            Some(path) => {
                let json = options.saved_json.as_deref();
                SavedCutoffs::load(path, json, settings, &mut key).map(|(rule, saved)| (rule, Some(saved.into())))?
            }
        };
        // A score that is still to be detected has one column, unless a pivot makes one of each subject.
        let columns = Vec::from_iter(key.score.iter().map(|part| part.column.clone()));
        if !columns.is_empty() || settings.pivot.is_none() {
            let unnamed = [String::new()];
            let parts = scoring::parts(settings, if columns.is_empty() { &unnamed } else { &columns })?;
            if saved.is_none() {
                scoring::check(&Key { score: parts.clone(), ..key.clone() })?;
                key.score = parts[..columns.len()].to_vec();
            }
        }
        requested::check_ranges(settings)?;
        requested::check_conditions(&key)?;
        requested::check_margin(settings)?;
        requested::check_draft(settings)?;
        let classes = requested::classes(settings, &rule.classes)?;
        if rule.lottery.is_some() && settings.duplicates == Some(Duplicates::Allow) {
            return Err(Error::bad_rule("a lottery can't part students who share an ID")
                .with_remedy(Remedy::new("check the IDs").set("duplicates", "error")));
        }
        if settings.count.is_some() {
            if let Some(flag) = settings.first_with(Trait::NeedsStudents) {
                return Err(no_students(&flag));
            }
            if rule.lottery.is_some() || rule.choices.is_some() {
                return Err(no_students("saved lines that have a lottery or choices"));
            }
            (key.id, key.exclude) = Default::default();
        }
        let pivoted = settings.pivot.iter().flat_map(|pivot| [&pivot.subject, &pivot.mark]);
        let column_names: Vec<_> = key
            .columns()
            .chain(pivoted)
            .chain(&settings.count)
            .chain(&settings.balance)
            .chain(&settings.fixed)
            .cloned()
            .collect();
        let own_words = column_names.iter().chain(&key.absent).cloned();
        let all_columns = column_names
            .iter()
            .chain(&settings.name)
            .chain(&settings.roster_by)
            .chain(&settings.roster_column)
            .chain(&settings.list_column);
        let origin_columns = all_columns.filter(|name| ORIGIN_COLUMNS.contains(&name.as_str())).cloned().collect();
        let hints = Hints {
            delimiter: settings.delimiter.as_deref().map(str::parse).transpose()?,
            encoding: settings.encoding.as_deref().map(encoding_named).transpose()?,
            header_row: settings.header_row,
            sheets: settings.sheet.clone(),
            all_sheets: settings.all_sheets,
            every_sheet: false,
            known_words: words::all().into_iter().map(String::from).chain(own_words).collect(),
            column_names,
            origin_columns,
        };
        let threads = settings
            .threads
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, |threads| threads.get().min(MAX_THREADS));

        let mut plan = Self {
            notes: Notes::default(),
            settings: merged,
            config,
            classes,
            control: options.control.clone(),
            threads,
            limits: options.limits,
            rule,
            key,
            saved,
            observer: None,
            hints,
        };
        for (option, value) in plan.config.dropped_from(&plan.in_effect().used()) {
            flags(option, value).into_iter().for_each(|flag| plan.notes.add(NoteCode::Overridden, || flag));
            if plan.saved.is_some() && option == "require" {
                let remedy =
                    "saved lines have their own conditions: take it out of the rule file, or draw the lines afresh";
                plan.notes.set_remedies(NoteCode::Overridden, [remedy.into()]);
            }
        }
        if plan.saved.as_ref().is_some_and(|saved| saved.are_for_seats_left) && !plan.settings.draft {
            plan.notes.add(NoteCode::KeptLines, String::new);
        }
        Ok(plan)
    }

    /// The settings, with what saved lines bring to those options that need something of the input.
    pub(crate) fn in_effect(&self) -> Settings {
        let Key { by, choice, require, exclude, tie_break, .. } = self.key.clone();
        let mut settings =
            Settings { by, choice, require, lottery: self.rule.lottery.clone(), ..Settings::clone(&self.settings) };
        settings.exclude.extend(exclude);
        settings.tie_break.extend(tie_break.into_iter().map(|tie_break| tie_break.column));
        settings
    }

    pub(crate) fn pass(&self, stage: Stage) -> Pass<'_> {
        Pass { stage, threads: self.threads, block_size: self.limits.block, control: &self.control }
    }

    /// The paths that were given, or else the rule file's.
    pub(crate) fn inputs<'p>(&'p self, given: &'p [PathBuf]) -> &'p [PathBuf] {
        if given.is_empty() { &self.config.inputs } else { given }
    }

    /// What no output may replace: the inputs as `given`, the `files` that they stand for, and the files that options name.
    pub(crate) fn protected(&self, given: &[PathBuf], files: &[InputFile]) -> Protected {
        let named = self.settings.paths();
        // What is wrong with a path is reported when it is opened.
        let named_files: Vec<_> = named.chunks(1).flat_map(discover).flat_map(|(files, _)| files).collect();
        let files = files.iter().chain(&named_files).map(|file| &file.path).chain(&self.config.path);
        Protected::new(&[given, &named].concat(), files.map(PathBuf::as_path))
    }

    /// For the jobs on data frames.
    #[cfg(feature = "parquet")]
    pub(crate) fn refuse_files(&self) -> Result<()> {
        let Some(flag) = self.settings.first_with(Trait::NeedsFiles) else { return Ok(()) };
        Err(Error::new(Code::BadOption, format!("{flag} is about files, and doesn't apply to a data frame"))
            .with_remedy("shape the frame beforehand, or save it and split the file"))
    }

    /// Fails on a note that the user won't have.
    pub(crate) fn check_notes(&self, notes: &Notes) -> Result<()> {
        // An appeal shows nothing of another child.
        let notes = if self.settings.explain.is_some() { &notes.without_examples() } else { notes };
        notes.check(&self.settings.fail_on, self.settings.strict)
    }

    /// Whether some students may have a class that the rule doesn't give them.
    pub(crate) fn gives_places(&self) -> bool {
        !self.settings.fixed.is_empty() || self.settings.keep.is_some()
    }

    /// Whether sections are dealt in memory, and not as the rows come.
    pub(super) fn holds_sections(&self) -> bool {
        self.gives_places() || self.settings.balance.len() > 1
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
            (Added::Section, !self.settings.sections.is_empty() && !self.classes.has_named_sections()),
            (Added::NamedSection, self.classes.has_named_sections()),
            (Added::Choice, !key.choice.is_empty()),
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
                    .with_remedy(
                        Remedy::new("name the new columns differently")
                            .set("prefix", format!("{NEW_PREFIX}{}", self.prefix())),
                    ))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn prefix(&self) -> &str {
        self.settings.prefix.as_deref().unwrap_or(DEFAULT_PREFIX)
    }
}

/// The error for an option that needs a row for each student.
pub(crate) fn no_students(option: &str) -> Error {
    Error::new(Code::BadOption, format!("a frequency table has no single students, so --count can't go with {option}"))
        .with_remedy(
            Remedy::new("save the summary, and apply its lines to the students' rows").ask("cutoffs_from", "SUMMARY"),
        )
}
