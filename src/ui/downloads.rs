//! What a person can take away. Each download is a run of the job's rule file that asks for it.

use std::path::Path;

use super::job::Job;
use super::run::Run;
use super::{archive, rule};
use crate::error::Result;
use crate::options::Options;
use crate::output::MAX_STUDENTS_IN_LISTS;

const ARCHIVE: &str = "placement.zip";
const ROSTERS: &str = "rosters.zip";
const LISTS_WORKBOOK: &str = "lists.xlsx";
/// The workbook, where the build can write one.
const TABLE: &str = if cfg!(feature = "workbook") { "placement.xlsx" } else { "placement.csv" };

/// The key in a rule file that writes each download, and its name.
const OUTPUTS: [(&str, &str); 7] = [
    ("lists", "lists.html"),
    ("lists", LISTS_WORKBOOK),
    ("letters", "letters.html"),
    ("report", "report.html"),
    ("rosters", ROSTERS),
    ("output", TABLE),
    ("summary", "summary.json"),
];

/// The outputs that the `run` can give.
fn outputs(run: &Run) -> impl Iterator<Item = (&'static str, &'static str)> {
    let summary = run.result.as_ref().map(|(_, summary)| summary);
    let can_list = summary.is_some_and(|summary| {
        let knows_students = !summary.key.id.is_empty() || summary.options.contains_key("name");
        knows_students && summary.rows.placed + summary.rows.unplaced <= MAX_STUDENTS_IN_LISTS
    });
    OUTPUTS.into_iter().filter(move |&(key, name)| {
        let is_built = cfg!(feature = "workbook") || name != LISTS_WORKBOOK;
        summary.is_some() && is_built && (can_list || !["lists", "letters"].contains(&key))
    })
}

/// The archive needs no result, so that an error never costs the work.
pub(super) fn offered(job: &Job, run: &Run) -> Vec<&'static str> {
    let has_rejects = run.result.as_ref().is_some_and(|(_, summary)| summary.rows.rejected > 0);
    let rejects = rule::REJECTS.rsplit('/').next().filter(|_| has_rejects);
    let draft = run.amended.is_some().then_some(rule::DRAFT_REPORT);
    outputs(run).map(|(_, name)| name).chain(draft).chain(rejects).chain(job.is_ready().then_some(ARCHIVE)).collect()
}

/// Where a rule file writes a download. That of the rosters is a folder.
fn path_of(name: &str) -> String {
    format!("{}/{}", rule::RESULTS, name.trim_end_matches(".zip"))
}

/// `None` for a name that is not offered.
pub(super) fn make(name: &str, job: &Job, run: &Run, options: &Options) -> Result<Option<Vec<u8>>> {
    if !offered(job, run).contains(&name) {
        return Ok(None);
    }
    if name == rule::DRAFT_REPORT {
        return super::read(name).map(Some);
    }
    let is_wanted = |output: &str| output == name || (name == ARCHIVE && output != LISTS_WORKBOOK);
    let wanted = outputs(run).filter(|(_, output)| is_wanted(output));
    if run.result.is_some() {
        run.again(wanted.map(|(key, output)| (key, path_of(output))), options)?;
    }
    match name {
        ARCHIVE => archive::of_job(job, run),
        ROSTERS => archive::pack(Path::new(&path_of(name)), &[""]),
        _ => super::read(path_of(name)),
    }
    .map(Some)
}

/// The letter of the student whom `--explain` knows by this `id`.
pub(super) fn letter(id: &str, run: &Run, options: &Options) -> Result<Vec<u8>> {
    let path = path_of("letter.html");
    run.again([("explain", id.to_owned()), ("report", path.clone())], options)?;
    super::read(path)
}
