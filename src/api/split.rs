//! The builder of the file job.

use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::files::FileJob;
use super::outputs::Outputs;
use crate::control::Control;
use crate::error::{Code, Error, Result};
use crate::input::{InputFile, discover};
use crate::io::{STANDARD_STREAM, Spool, Target};
use crate::note::Notes;
use crate::options::{Options, OutputFormat, setters};
use crate::pipeline::{Finished, Observer, Plan};
use crate::summary::Summary;

/// Splits one cohort, read from files or readers, and writes the outputs asked for.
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
    /// The paths, or the names of the `readers`.
    inputs: Vec<PathBuf>,
    readers: Vec<InputFile>,
    saved_json: Option<Arc<str>>,
    options: Options,
    outputs: Outputs,
}

impl Split {
    /// A job on the parts of one cohort: CSV, Parquet or workbook files, folders of them, or `-` for standard input.
    /// With none, it takes the `input` of the rule file.
    pub fn new(inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            inputs: inputs.into_iter().map(Into::into).collect(),
            readers: Vec::new(),
            saved_json: None,
            options: Options::default(),
            outputs: Outputs::default(),
        }
    }

    /// A job on the parts of one cohort, each a name for messages and a reader of any format that a file may have.
    ///
    /// The readers are copied to a private temporary file at once, so the job can be cloned and run again. If a name
    /// is the path of a file, no output may replace that.
    ///
    /// ```
    /// let csv = "student_id,score\nS1,90\nS2,40\n";
    /// let mut table = Vec::new();
    /// cutline::Split::from_readers([("results.csv", csv.as_bytes())])?.run_to(&mut table)?;
    ///
    /// assert_eq!(table, b"student_id,score,placement_class\nS1,90,special\nS2,40,regular\n");
    /// # Ok::<(), cutline::Error>(())
    /// ```
    pub fn from_readers(parts: impl IntoIterator<Item = (impl Into<String>, impl Read)>) -> Result<Self> {
        let control = Control::default();
        let (mut spool, mut readers) = (Spool::new(&control), Vec::new());
        for (name, reader) in parts {
            let name: String = name.into();
            let content = spool.copy(&name, reader, |error| Error::reading(&name, &error))?;
            readers.push(InputFile { content: Some(content), ..InputFile::new(name) });
        }
        let job = Self::new(readers.iter().map(|reader| &reader.path));
        Ok(Self { readers, ..job })
    }

    /// Sets the columns, the rule and the rest.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Applies the classes, lines and key of an earlier `summary`, in place of any [`Options::cutoffs_from`].
    pub fn cutoffs_from(self, summary: &Summary) -> Self {
        Self { saved_json: Some(summary.to_json().into()), ..self }
    }

    setters! {
        outputs:
        /// Writes the annotated table, in the format of the path's extension. `-` is standard output.
        output(path: impl Into<PathBuf>) in table |value| *value = Some(path.into());
        /// Sets the annotated table's format, whatever its extension.
        output_format(format: OutputFormat) in format |value| *value = Some(format);
        /// Writes a CSV file for each class into this folder, in a subfolder for each group.
        rosters(folder: impl Into<PathBuf>) |value| *value = Some(folder.into());
        /// Writes the class lists for printing, as `.html` or `.xlsx`: a page or a sheet for each class.
        lists(path: impl Into<PathBuf>) |value| *value = Some(path.into());
        /// Writes a letter for each student, as one `.html` file with a page for each, in the order of the lists.
        letters(path: impl Into<PathBuf>) |value| *value = Some(path.into());
        /// Writes how many students have each key, as CSV.
        frequencies(path: impl Into<PathBuf>) |value| *value = Some(path.into());
        /// Writes a printable HTML report for staff or, with [`Options::explain`], a letter for a parent.
        report(path: impl Into<PathBuf>) |value| *value = Some(path.into());
        /// Sets bad rows aside in this CSV file, and goes on without them.
        rejects(path: impl Into<PathBuf>) |value| *value = Some(path.into());
        /// Writes the JSON summary, which [`Options::cutoffs_from`] reads.
        summary(path: impl Into<PathBuf>) |value| *value = Some(path.into());
    }

    /// Runs the job.
    pub fn run(&self) -> Result<Summary> {
        self.finish(None).map(|finished| finished.summary)
    }

    /// Runs the job, and gives the annotated table to `writer`: as CSV, unless [`output_format`](Self::output_format) is set.
    ///
    /// The table waits in a private temporary file until every output is complete, so a job that fails writes nothing.
    /// The summary lists it as `-`.
    pub fn run_to(&self, mut writer: impl Write) -> Result<Summary> {
        if let Some(path) = &self.outputs.table {
            let error = Error::new(Code::BadOutput, "the table can't go both to this path and to a writer");
            return Err(error.in_file(path).with_remedy("leave out the path, or call `run`"));
        }
        let (target, mut table) = Target::temporary()?;
        let outputs =
            Outputs { table: Some(STANDARD_STREAM.into()), table_target: Some(target), ..self.outputs.clone() };
        let deliver = || {
            table.rewind().map_err(Error::in_temporary_file)?;
            let copied = io::copy(&mut io::BufReader::with_capacity(256 << 10, table), &mut writer);
            copied.and_then(|_| writer.flush()).map_err(|error| Error::writing("the table's writer", &error))
        };
        self.finish_with(None, outputs, deliver).map(|finished| finished.summary)
    }

    /// Runs the job, and keeps the counts too.
    pub(crate) fn finish(&self, observer: Option<&dyn Observer>) -> Result<Finished> {
        self.finish_with(observer, self.outputs.clone(), || Ok(()))
    }

    fn finish_with(
        &self,
        observer: Option<&dyn Observer>,
        outputs: Outputs,
        deliver: impl FnOnce() -> Result<()>,
    ) -> Result<Finished> {
        let mut options = Options { saved_json: self.saved_json.clone(), ..self.options.clone() };
        if options.saved_json.is_some() {
            options = options.cutoffs_from("an earlier summary");
        }
        let plan = Plan { observer, ..Plan::new(&options)? };
        let inputs = plan.inputs(&self.inputs);
        let (protected, files, notes) = if self.readers.is_empty() {
            discover(inputs).map(|(files, notes)| (plan.protected(inputs, &files), files, notes))?
        } else {
            (plan.protected(&[], &self.readers), self.readers.clone(), Notes::default())
        };
        let config =
            if plan.settings.explain.is_some() { plan.config.clone().for_appeal() } else { plan.config.clone() };
        FileJob {
            plan: &plan,
            given: inputs,
            files: &files,
            protected: &protected,
            notes,
            outputs: outputs.or(&config)?,
        }
        .run(deliver)
    }
}
