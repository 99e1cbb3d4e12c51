//! The paths of a job's outputs.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::io::{Target, extension};
use crate::note::{NoteCode, Notes};
use crate::options::{Config, OutputFormat};
use crate::pipeline::Plan;
use crate::text::printable;

/// Extensions that tell a person or a program which format to expect.
const FORMATS: &[&str] = &[
    "csv", "tsv", "parquet", "pq", "xlsx", "xlsm", "xls", "ods", "html", "htm", "json", "pdf", "doc", "docx", "xml",
    "zip", "gz", "zst", "png",
];

/// The outputs that were asked for.
#[derive(Clone, Debug, Default)]
pub(super) struct Outputs {
    pub table: Option<PathBuf>,
    /// Where the table is written, if not at its path.
    pub table_target: Option<Target>,
    pub format: Option<OutputFormat>,
    /// Whether the table takes the input's format, and its path that extension.
    pub is_like_input: bool,
    pub rosters: Option<PathBuf>,
    pub lists: Option<PathBuf>,
    pub letters: Option<PathBuf>,
    pub frequencies: Option<PathBuf>,
    pub report: Option<PathBuf>,
    pub rejects: Option<PathBuf>,
    pub summary: Option<PathBuf>,
}

impl Outputs {
    /// With those of a rule file in place of any that are not set.
    pub(super) fn or(mut self, config: &Config) -> Result<Self> {
        if self.table.is_none() && self.format.is_none() {
            self.format = config.output("output_format").map(str::parse).transpose()?;
        }
        for (path, key) in [
            (&mut self.table, "output"),
            (&mut self.rosters, "rosters"),
            (&mut self.lists, "lists"),
            (&mut self.letters, "letters"),
            (&mut self.frequencies, "frequencies"),
            (&mut self.report, "report"),
            (&mut self.rejects, "rejects"),
            (&mut self.summary, "summary"),
        ] {
            *path = path.take().or(config.output(key).map(PathBuf::from));
        }
        Ok(self)
    }

    /// An appeal doesn't write the rule file's rejects, but leaves out the same rows, since the result depends on that.
    pub(super) fn sets_rows_aside(&self, plan: &Plan<'_>) -> bool {
        self.rejects.is_some() || plan.config.output("rejects").is_some()
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        [
            &self.table,
            &self.rosters,
            &self.lists,
            &self.letters,
            &self.frequencies,
            &self.report,
            &self.rejects,
            &self.summary,
        ]
        .into_iter()
        .filter_map(Option::as_deref)
    }

    /// The flag of the first output that has students one by one, in the order of `--roster-order`.
    pub(super) fn first_of_students(&self) -> Option<&'static str> {
        let outputs = [(&self.rosters, "--rosters"), (&self.lists, "--lists"), (&self.letters, "--letters")];
        outputs.into_iter().find(|(path, _)| path.is_some()).map(|(_, flag)| flag)
    }

    /// Notes the outputs whose names promise another format than they will have. `format` is the table's.
    pub(super) fn misleading_names(&self, format: Option<OutputFormat>) -> Notes {
        let (table, csv) = (format.map_or(String::new(), |format| format.to_string()), ["csv"]);
        let fitting = match format {
            Some(OutputFormat::Csv | OutputFormat::Tsv) => vec!["csv", "tsv"],
            Some(OutputFormat::Parquet) => vec!["parquet", "pq"],
            _ => vec![table.as_str()],
        };
        let outputs: [(_, _, &[&str]); 6] = [
            (&self.table, format!("a {table} file"), &fitting),
            (&self.rosters, "a folder of CSV files".into(), &[]),
            (&self.frequencies, "a CSV file".into(), &csv),
            (&self.report, "an HTML page, which a browser can print".into(), &["html", "htm"]),
            (&self.rejects, "a CSV file".into(), &csv),
            (&self.summary, "a JSON file".into(), &["json"]),
        ];
        let mut notes = Notes::default();
        for (path, what, fitting) in outputs {
            let Some(path) = path else { continue };
            let (name, extension) = (path.to_string_lossy(), extension(path));
            let promises_folder = !fitting.is_empty() && name.ends_with(std::path::is_separator);
            if promises_folder || (FORMATS.contains(&extension.as_str()) && !fitting.contains(&extension.as_str())) {
                notes.add(NoteCode::MisleadingName, || format!("{} is {what}", printable(&name)));
            }
        }
        notes
    }
}
