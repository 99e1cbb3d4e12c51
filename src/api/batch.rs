//! Many files, each a cohort of its own.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::files::FileJob;
use super::outputs::Outputs;
use crate::control::{Control, Stage};
use crate::engine::Score;
use crate::error::{ErrorKind, Result};
use crate::input::{InputFile, discover};
use crate::io::encoding::Encoder;
use crate::io::{Staging, file_names};
use crate::options::{Options, OutputEncoding};
use crate::output::csv::RecordWriter;
use crate::parallel::{self, lock};
use crate::pipeline::{Plan, no_students};
use crate::summary::{Group, Summary};
use crate::text::joined;

const INDEX: &str = "index.csv";
const SUMMARY: &str = "summary.json";

/// Splits each of many files on its own, side by side.
///
/// Each gets a folder with its annotated table, `rosters/`, `summary.json` and `report.html`, and a
/// row in `index.csv`. A bad file doesn't stop the others.
///
/// ```
/// # let out = tempfile::tempdir()?;
/// let entries = cutline::Batch::new(["data/term"], out.path()).run()?;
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
        let plan = Plan::new(&self.options)?;
        if plan.settings.count.is_some() {
            return Err(no_students("a batch"));
        }
        let (files, _) = discover(&self.inputs)?;
        let protected = plan.protected(&self.inputs, &files);
        let mut staging = Staging::new(&protected);
        staging.folder(&self.output_dir)?;
        let index = staging.file(&self.output_dir.join(INDEX))?;

        let folders = file_names(&files.iter().map(InputFile::stem).collect::<Vec<_>>(), &[INDEX]);
        let each_plan = Plan {
            threads: (plan.threads / files.len()).max(1),
            control: Control { on_progress: None, ..plan.control.clone() },
            ..plan.clone()
        };
        let (done, total) = (Mutex::new(0), files.len() as u64);
        plan.control.report(Stage::Files, 0, total)?;
        let entries = parallel::map(plan.threads, files.iter().zip(&folders).collect(), |(file, folder)| {
            let folder = self.output_dir.join(folder);
            let (given, files) = (std::slice::from_ref(&file.path), std::slice::from_ref(file));
            let result = FileJob {
                plan: &each_plan,
                given,
                files,
                protected: &protected,
                notes: crate::note::Notes::default(),
                outputs: self.outputs(&folder),
            }
            .run();
            let result = match result {
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                result => result.map(|finished| finished.summary),
            };
            let mut done = lock(&done);
            *done += 1;
            plan.control.report(Stage::Files, *done, total)?;
            Ok(BatchEntry { file: file.path.clone(), folder, result })
        })?;

        let rows: Vec<_> = entries.iter().zip(folders).map(|(entry, folder)| index_row(entry, folder)).collect();
        // The index is for a spreadsheet, which misreads other scripts without a BOM.
        let has_bom = plan
            .settings
            .output_encoding
            .map_or(rows.iter().flatten().any(|cell| !cell.is_ascii()), |chosen| chosen == OutputEncoding::Utf8Bom);
        let mut writer = RecordWriter::new(&index, Encoder::utf_8(has_bom), plan.settings.formulas)?;
        writer.push(["file", "folder", "status", "placed", "unplaced", "cutoff", "runner_up", "error"])?;
        rows.into_iter().try_for_each(|row| writer.push(row))?;
        writer.finish()?;
        staging.publish(None)?;
        Ok(entries)
    }

    fn outputs(&self, folder: &Path) -> Outputs {
        Outputs {
            table: Some(folder.join("annotated")),
            is_like_input: true,
            rosters: Some(folder.join("rosters")),
            report: Some(folder.join("report.html")),
            rejects: self.rejects.then(|| folder.join("rejects.csv")),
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

    /// The first line.
    pub(crate) fn cutoff(&self) -> Option<Score> {
        self.only_group()?.classes.first()?.cutoff
    }

    /// A warning, if the file failed and its folder holds results that could be taken for this run's.
    pub(crate) fn stale_warning(&self) -> Option<String> {
        (self.result.is_err() && self.folder.join(SUMMARY).exists())
            .then(|| format!("{} still holds an earlier run's results", self.folder.display()))
    }
}

fn index_row(entry: &BatchEntry, folder: String) -> [String; 8] {
    let (file, none) = (entry.file.display().to_string(), String::new);
    match &entry.result {
        Ok(summary) => {
            let cutoff = joined(entry.cutoff(), "");
            let runners_up = entry
                .only_group()
                .and_then(|group| group.runner_up.as_ref())
                .into_iter()
                .flat_map(|standing| &standing.students);
            let runner_up =
                joined(runners_up.map(|student| student.id.clone().unwrap_or_else(|| joined(student.number, ""))), " ");
            [
                file,
                folder,
                "ok".into(),
                summary.rows.placed.to_string(),
                summary.rows.unplaced.to_string(),
                cutoff,
                runner_up,
                none(),
            ]
        }
        Err(error) => {
            let parts = [Some(error.to_string()), error.hint().map(str::to_owned), entry.stale_warning()];
            [file, folder, "failed".into(), none(), none(), none(), none(), joined(parts.into_iter().flatten(), "; ")]
        }
    }
}
