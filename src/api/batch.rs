//! Many files, each a cohort of its own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::files::FileJob;
use super::outputs::Outputs;
use crate::control::{Control, Stage};
use crate::engine::Score;
use crate::error::{Code, Error, ErrorKind, Result};
use crate::input::{InputFile, discover};
use crate::io::{FileId, STANDARD_STREAM, Staging, Target, entries, file_names};
use crate::note::Notes;
use crate::options::Options;
use crate::options::language::Language;
use crate::output::csv::{RecordWriter, utf_8_encoder};
use crate::parallel::{self, lock};
use crate::pipeline::{Plan, no_students};
use crate::summary::{Group, Level, Note, Summary};
use crate::text::joined;

const INDEX: &str = "index.csv";
const INDEX_COLUMNS: [&str; 9] =
    ["file", "folder", "status", "placed", "unplaced", "cutoff", "runner_up", "error", "warnings"];
const TABLE: &str = "annotated";
const REJECTS: &str = "rejects.csv";
const SUMMARY: &str = "summary.json";

/// Splits each of many files on its own, side by side.
///
/// Each gets a folder with its annotated table, `rosters/`, `summary.json` and `report.html`, and a
/// row in `index.csv`. A bad file doesn't stop the others.
///
/// ```
/// # let out = tempfile::tempdir()?;
/// let entries = cutline::Batch::new(["data/term/hillside.csv", "data/term/lakeview.csv"], out.path()).run()?;
///
/// assert!(entries.iter().all(|entry| entry.result.is_ok()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch {
    inputs: Vec<PathBuf>,
    output_dir: PathBuf,
    options: Options,
    rejects: bool,
}

/// What became of one file of a [`Batch`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BatchEntry {
    /// The input.
    pub file: PathBuf,
    /// The folder of its outputs.
    pub folder: PathBuf,
    /// Its summary, or why it failed.
    pub result: Result<Summary>,
}

/// The entries of a batch, and what belongs to none of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FinishedBatch {
    /// One for each file.
    pub entries: Vec<BatchEntry>,
    /// What was passed over in the input folders.
    pub notes: Vec<Note>,
    /// What an earlier batch wrote, and this one didn't replace.
    pub stale: Vec<PathBuf>,
}

impl Batch {
    /// A job on files, or folders of them, that writes into `output_dir`.
    pub fn new(inputs: impl IntoIterator<Item = impl Into<PathBuf>>, output_dir: impl Into<PathBuf>) -> Self {
        Self {
            inputs: inputs.into_iter().map(Into::into).collect(),
            output_dir: output_dir.into(),
            options: Options::default(),
            rejects: false,
        }
    }

    /// Sets the columns, the rule and the rest, for every file. Progress is reported in files.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Sets each file's bad rows aside in its `rejects.csv`, and goes on without them.
    pub fn rejects(self, rejects: bool) -> Self {
        Self { rejects, ..self }
    }

    /// Runs the job, and returns an entry for each file. Fails only if it can't start, is cancelled, or can't write the index.
    pub fn run(&self) -> Result<Vec<BatchEntry>> {
        self.run_with_notes().map(|finished| finished.entries)
    }

    /// [`run`](Self::run), which also tells what it passed over in the input folders and what is stale among the outputs.
    pub fn run_with_notes(&self) -> Result<FinishedBatch> {
        let plan = Plan::new(&self.options)?;
        if plan.settings.count.is_some() {
            return Err(no_students("a batch"));
        }
        if plan.settings.explain.is_some() {
            return Err(Error::new(Code::BadOption, "--explain is about one student, and a batch about many files")
                .with_remedy("give it to `cutline split`, with the student's own file"));
        }
        if plan.settings.keep.is_some() {
            return Err(Error::new(Code::BadOption, "--keep is one cohort's table, and a batch has many cohorts")
                .with_remedy("give each file to `cutline split`, with its own table"));
        }
        Language::new(&plan.settings.lang)?;
        let is_stream = |path: &&PathBuf| {
            *path == Path::new(STANDARD_STREAM) || (path.exists() && !path.is_file() && !path.is_dir())
        };
        if let Some(stream) = plan.settings.join.iter().find(is_stream) {
            let error = Error::new(
                Code::BadInputs,
                "a batch reads a joined file once for each cohort, so it can't be a stream",
            );
            return Err(error.in_file(stream).with_remedy("save it as a file"));
        }
        let inputs = plan.inputs(&self.inputs);
        let (files, notes) = discover(inputs)?;
        plan.check_notes(&notes)?;
        let protected = plan.protected(inputs, &files);
        let mut staging = Staging::new(&protected);
        staging.folder(&self.output_dir)?;
        let index = staging.file(&self.output_dir.join(INDEX))?;
        staging.lock_for_batch(&self.output_dir)?;

        let folders = file_names(&files.iter().map(InputFile::stem).collect::<Vec<_>>(), &[INDEX]);
        let each_plan = Plan {
            threads: (plan.threads / files.len()).max(1),
            control: Control { on_progress: None, ..plan.control.clone() },
            ..plan.clone()
        };
        let (done, total) = (Mutex::new(0), files.len() as u64);
        plan.control.report(Stage::Files, 0, total)?;
        // The old index is wrong once any folder is replaced, and the run may be stopped before it writes the new one.
        staging.remove_replaced()?;
        let entries = parallel::map(plan.threads, files.iter().zip(&folders).collect(), |(file, folder)| {
            let folder = self.output_dir.join(folder);
            let (given, files) = (std::slice::from_ref(&file.path), std::slice::from_ref(file));
            let result = FileJob {
                plan: &each_plan,
                given,
                files,
                protected: &protected,
                notes: Notes::default(),
                outputs: self.outputs(&folder, &plan),
            }
            .run(|| Ok(()));
            let result = match result {
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                result => result.map(|finished| finished.summary),
            };
            let mut done = lock(&done);
            *done += 1;
            plan.control.report(Stage::Files, *done, total)?;
            Ok(BatchEntry { file: file.path.clone(), folder, result })
        })?;

        write_index(&index, &entries, folders, &plan)?;
        let stale = self.stale(&entries);
        staging.publish(None)?;
        Ok(FinishedBatch { entries, notes: notes.to_vec(&plan.settings.used()), stale })
    }

    /// The folders of files that are no longer in the batch, and the rejects and tables that this run's folders shouldn't have.
    fn stale(&self, current: &[BatchEntry]) -> Vec<PathBuf> {
        let current_folders: HashSet<_> = current.iter().map(|entry| FileId::of(&entry.folder)).collect();
        let mut stale: Vec<_> = entries(&self.output_dir)
            .filter(|folder| folder.join(SUMMARY).exists() || folder.join(REJECTS).exists())
            .filter(|folder| !current_folders.contains(&FileId::of(folder)))
            .collect();
        for entry in current {
            let Ok(summary) = &entry.result else { continue };
            let tables = ["csv", "tsv", "parquet", "xlsx"].map(|extension| format!("{TABLE}.{extension}"));
            let paths = tables.iter().map(String::as_str).chain([REJECTS]).map(|name| entry.folder.join(name));
            stale.extend(paths.filter(|path| path.exists() && !summary.outputs.contains(&path.display().to_string())));
        }
        stale.sort();
        stale
    }

    fn outputs(&self, folder: &Path, plan: &Plan<'_>) -> Outputs {
        Outputs {
            table: Some(folder.join(TABLE)),
            is_like_input: true,
            rosters: Some(folder.join("rosters")),
            report: Some(folder.join("report.html")),
            rejects: (self.rejects || plan.config.output("rejects").is_some()).then(|| folder.join(REJECTS)),
            summary: Some(folder.join(SUMMARY)),
            ..Outputs::default()
        }
    }
}

impl BatchEntry {
    /// The whole cohort, unless it failed or was split by groups.
    fn only_group(&self) -> Option<&Group> {
        self.result.as_ref().ok().filter(|summary| summary.key.by.is_empty())?.groups.first()
    }

    /// The cutoff of the best class.
    pub(crate) fn cutoff(&self) -> Option<Score> {
        self.only_group()?.classes.first()?.cutoff
    }

    /// The IDs or numbers of those with the second-best key.
    fn runners_up(&self) -> Vec<String> {
        let Some(standing) = self.only_group().and_then(|group| group.runner_up.as_ref()) else { return Vec::new() };
        standing
            .students
            .iter()
            .map(|student| student.id.clone().unwrap_or_else(|| joined(student.number, "")))
            .collect()
    }

    /// The notes which say that its result may be wrong.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = &Note> {
        let notes = self.result.as_ref().map_or(&[][..], |summary| &summary.notes);
        notes.iter().filter(|note| note.level == Level::Warning)
    }

    /// A warning, if the file failed and its folder holds results that could be taken for this run's.
    pub(crate) fn stale_warning(&self) -> Option<String> {
        (self.result.is_err() && self.folder.join(SUMMARY).exists())
            .then(|| format!("{} still holds an earlier run's results", self.folder.display()))
    }
}

fn write_index(index: &Target, entries: &[BatchEntry], folders: Vec<String>, plan: &Plan<'_>) -> Result<()> {
    let rows: Vec<_> = entries.iter().zip(folders).map(|(entry, folder)| index_row(entry, folder)).collect();
    let encoder = utf_8_encoder(plan.settings.output_encoding, rows.iter().flatten().all(|cell| cell.is_ascii()));
    let mut writer = RecordWriter::new(index, encoder, plan.settings.formulas, b',')?;
    writer.push(INDEX_COLUMNS)?;
    rows.into_iter().try_for_each(|row| writer.push(row))?;
    writer.finish().map(drop)
}

fn index_row(entry: &BatchEntry, folder: String) -> [String; INDEX_COLUMNS.len()] {
    let (status, placed, unplaced, error) = match &entry.result {
        Ok(Summary { rows, .. }) => ("ok", rows.placed.to_string(), rows.unplaced.to_string(), String::new()),
        Err(error) => {
            let texts = [Some(error.to_string()), error.hint().map(str::to_owned), entry.stale_warning()];
            ("failed", String::new(), String::new(), joined(texts.into_iter().flatten(), "; "))
        }
    };
    [
        entry.file.display().to_string(),
        folder,
        status.into(),
        placed,
        unplaced,
        joined(entry.cutoff(), ""),
        entry.runners_up().join(" "),
        error,
        joined(entry.warnings().map(|note| &note.code), " "),
    ]
}
