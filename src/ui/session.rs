//! One person's work: the job, the steps that led to it, and its latest run.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Value, json};

use super::board::{self, Board};
use super::job::{Edit, Job};
use super::run::Run;
use super::sheets::{self, Sheets, Window};
use super::{downloads, upload};
use crate::control::Progress;
use crate::error::{Code, Error, Result};
use crate::options::Options;
use crate::options::language::{self, Language};
use crate::parallel::lock;

const MAX_UNDO_STEPS: usize = 500;

#[derive(Default)]
pub(super) struct Session {
    job: Job,
    /// The jobs that undoing goes back to, the latest last.
    earlier: Vec<Job>,
    /// `None` until somebody looks, so that a row of edits takes one run.
    run: Option<Run>,
    /// The files that the grid has shown, by name.
    opened: HashMap<String, Sheets>,
    /// How far the pass in hand has come. It can be read while a run holds the session.
    pub progress: Arc<Mutex<Option<Progress>>>,
}

/// A person's word on whether a row of the cohort is a student's.
#[derive(Deserialize)]
pub(super) struct Correction {
    file: String,
    sheet: Option<String>,
    line: u64,
    is_student: bool,
}

impl Session {
    /// The job for the next step to change.
    fn next_job(&self) -> Job {
        Job { has_lost_corrections: false, ..self.job.clone() }
    }

    fn set_job(&mut self, mut job: Job) {
        job.forget_corrections_if_parts_changed(&self.job);
        if job != self.job {
            self.earlier.push(std::mem::replace(&mut self.job, job));
            self.earlier.drain(..self.earlier.len().saturating_sub(MAX_UNDO_STEPS));
            self.run = None;
        }
    }

    /// Makes all of the `edits` as one step, or none of them.
    pub(super) fn edit(&mut self, edits: Vec<Edit>) -> Result<()> {
        let mut job = self.next_job();
        edits.into_iter().try_for_each(|edit| job.apply(edit))?;
        if self.job.moves.is_empty() && !job.moves.is_empty() {
            job.id_of_moves = self.job_and_run().1.id_for_moves()?;
        }
        self.set_job(job);
        Ok(())
    }

    pub(super) fn correct(&mut self, Correction { file, sheet, line, is_student }: Correction) -> Result<()> {
        let table = self.job_and_run().1.draft.tables.get(&(file, sheet));
        let rows = table.map(|table| ("rows".into(), sheets::student_lines(table, line, is_student).into()));
        self.edit(vec![Edit::Options(rows.into_iter().collect())])
    }

    /// The language is no step to undo.
    pub(super) fn set_language(&mut self, code: &str) -> Result<()> {
        if language::codes().any(|known| known == code) {
            self.job.language = Some(code.into());
            self.run = None;
        }
        Ok(())
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        if let Some(job) = self.earlier.pop() {
            self.job = Job { language: self.job.language.take(), ..job };
            self.run = None;
        }
        Ok(())
    }

    /// Adds the `files`, each a name and its bytes, as one step.
    pub(super) fn add_files(&mut self, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Result<()> {
        // On Windows, a file that is open can't be replaced.
        self.opened.clear();
        let mut job = self.next_job();
        let mut has_replaced = false;
        for (name, bytes) in files {
            has_replaced |= upload::add(&mut job, name.as_ref(), bytes.as_ref())?;
        }
        job.language = job.language.or(self.job.language.clone());
        self.set_job(job);
        self.run = None;
        // The earlier steps were taken with a file that is gone.
        if has_replaced {
            self.earlier.clear();
        }
        Ok(())
    }

    fn options(&self) -> Options {
        let latest = Arc::clone(&self.progress);
        Options::new().on_progress(move |progress| *lock(&latest) = Some(progress))
    }

    fn job_and_run(&mut self) -> (&Job, &Run) {
        let options = self.options();
        (&self.job, self.run.get_or_insert_with(|| Run::of(&self.job, &options)))
    }

    /// All that the page shows, but for the rows of a sheet and the students of a class.
    pub(super) fn state(&mut self) -> Result<Value> {
        let can_undo = !self.earlier.is_empty();
        let (job, run) = self.job_and_run();
        let language = job.wording()?;
        let languages =
            language::codes().map(|code| Ok((code, Language::new(&[code.into()])?.text("page-language-name"))));
        let mut read = Vec::from_iter(run.draft.tables.keys());
        read.sort();
        Ok(json!({
            "job": job,
            "can_undo": can_undo,
            "is_ready": job.is_ready(),
            "read": read,
            "columns": run.draft.columns,
            "headings": run.draft.headings,
            "chosen": run.draft.chosen,
            "classes": run.draft.classes.as_deref(),
            "problems": run.problems,
            "report": run.report,
            "rows": run.result.as_ref().map(|(_, summary)| summary.rows),
            "downloads": downloads::offered(job, run),
            "max_file_size": upload::MAX_BYTES,
            "languages": languages.collect::<Result<Vec<_>>>()?,
            "language": { "tag": language.tag(), "direction": language.direction(), "messages": language.for_page() },
        }))
    }

    /// The names of a file's sheets, and some rows of one.
    pub(super) fn sheet(&mut self, request: &sheets::Request) -> Result<(Vec<Option<String>>, Window)> {
        self.job_and_run();
        let (name, tables) = (&request.file, self.run.as_ref().map(|run| &run.draft.tables));
        if self.job.file(name).is_none_or(|file| file.is_awaited) {
            return Err(Error::new(Code::BadInputs, "no such table has been given").in_file(name));
        }
        let table_of = |sheet: &Option<String>| tables?.get(&(name.clone(), sheet.clone()));
        let read_as = table_of(&None).map(|table| &table.input);
        let opened = match self.opened.remove(name).filter(|opened| opened.is_opened_as(read_as)) {
            Some(opened) => opened,
            None => Sheets::open(name, read_as)?,
        };
        let names = opened.names();
        let asked_for = names.iter().position(|sheet| *sheet == request.sheet);
        let index = asked_for.or(names.iter().position(|sheet| table_of(sheet).is_some())).unwrap_or(0);
        let window = opened.window(index, request, table_of(&names[index]), &self.job.wording()?);
        self.opened.insert(name.clone(), opened);
        Ok((names, window))
    }

    pub(super) fn board(&mut self, request: &board::Request) -> Result<Board> {
        let (job, run) = self.job_and_run();
        Ok(Board::new(job, run, request, &job.wording()?))
    }

    pub(super) fn download(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let options = self.options();
        let (job, run) = self.job_and_run();
        downloads::make(name, job, run, &options)
    }

    pub(super) fn letter(&mut self, id: &str) -> Result<Vec<u8>> {
        let options = self.options();
        downloads::letter(id, self.job_and_run().1, &options)
    }
}
