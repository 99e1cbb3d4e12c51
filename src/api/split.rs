//! The builder of the file job.

use std::path::PathBuf;

use super::files::FileJob;
use super::outputs::Outputs;
use crate::error::Result;
use crate::input::discover;
use crate::options::{Options, OutputFormat};
use crate::pipeline::{Finished, Observer, Plan};
use crate::summary::Summary;

/// Splits one cohort, read from files, and writes the outputs asked for.
///
/// The input is streamed twice and never held in memory. Outputs appear only when all are complete:
/// after an error, earlier ones are as they were.
///
/// ```
/// # let out = tempfile::tempdir()?;
/// # let out = out.path();
/// let summary = cutline::Split::new(["data/cohort.csv"])
///     .output(out.join("annotated.csv"))
///     .rosters(out.join("rosters"))
///     .run()?;
///
/// assert_eq!(summary.rows.placed + summary.rows.unplaced, 300);
/// assert!(out.join("rosters/special.csv").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Split {
    inputs: Vec<PathBuf>,
    options: Options,
    outputs: Outputs,
}

impl Split {
    /// A job on the parts of one cohort: CSV, Parquet or workbook files, folders of them, or `-` for standard input.
    /// With none, it takes the `input` of the rule file.
    pub fn new(inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            inputs: inputs.into_iter().map(Into::into).collect(),
            options: Options::default(),
            outputs: Outputs::default(),
        }
    }

    /// Sets the columns, the rule and the rest.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Writes the annotated table, in the format of the path's extension. `-` is standard output.
    pub fn output(mut self, path: impl Into<PathBuf>) -> Self {
        self.outputs.table = Some(path.into());
        self
    }

    /// Sets the annotated table's format, whatever its extension.
    pub fn output_format(mut self, format: OutputFormat) -> Self {
        self.outputs.format = Some(format);
        self
    }

    /// Writes a CSV file for each class into this folder, in a subfolder for each group.
    pub fn rosters(mut self, folder: impl Into<PathBuf>) -> Self {
        self.outputs.rosters = Some(folder.into());
        self
    }

    /// Writes the class lists for printing, as `.html` or `.xlsx`: a page or a sheet for each class.
    pub fn lists(mut self, path: impl Into<PathBuf>) -> Self {
        self.outputs.lists = Some(path.into());
        self
    }

    /// Writes a letter for each student, as one `.html` file with a page for each, in the order of the lists.
    pub fn letters(mut self, path: impl Into<PathBuf>) -> Self {
        self.outputs.letters = Some(path.into());
        self
    }

    /// Writes how many students have each key, as CSV.
    pub fn frequencies(mut self, path: impl Into<PathBuf>) -> Self {
        self.outputs.frequencies = Some(path.into());
        self
    }

    /// Writes a printable HTML report for staff or, with [`Options::explain`], a letter for a parent.
    pub fn report(mut self, path: impl Into<PathBuf>) -> Self {
        self.outputs.report = Some(path.into());
        self
    }

    /// Sets bad rows aside in this CSV file, and goes on without them.
    pub fn rejects(mut self, path: impl Into<PathBuf>) -> Self {
        self.outputs.rejects = Some(path.into());
        self
    }

    /// Writes the JSON summary, which [`Options::cutoffs_from`] reads.
    pub fn summary(mut self, path: impl Into<PathBuf>) -> Self {
        self.outputs.summary = Some(path.into());
        self
    }

    /// Runs the job.
    pub fn run(&self) -> Result<Summary> {
        self.finish(None).map(|finished| finished.summary)
    }

    /// Runs the job, and keeps the counts too.
    pub(crate) fn finish(&self, observer: Option<&dyn Observer>) -> Result<Finished> {
        let plan = Plan { observer, ..Plan::new(&self.options)? };
        let inputs = plan.inputs(&self.inputs);
        let (files, notes) = discover(inputs)?;
        let protected = plan.protected(inputs, &files);
        let config =
            if plan.settings.explain.is_some() { plan.config.clone().for_appeal() } else { plan.config.clone() };
        FileJob {
            plan: &plan,
            given: inputs,
            files: &files,
            protected: &protected,
            notes,
            outputs: self.outputs.clone().or(&config)?,
        }
        .run()
    }
}
