//! Running a job: its draft, and then the rule that has its moves.

use super::findings::{Findings, Recorder};
use super::job::Job;
use super::moves;
use super::problems::Problem;
use super::rule::{self, Rule};
use crate::api::Split;
use crate::error::{Code, Error, Result};
use crate::options::Options;
use crate::pipeline::{Finished, Observer};
use crate::remedy::Remedy;
use crate::summary::{Level, Summary};
use crate::text::quoted_list;

/// What a job gives, as far as it got.
#[derive(Default)]
pub(super) struct Run {
    /// What the draft found.
    pub draft: Findings,
    /// What the rule with the moves found, if there are any.
    pub amended: Option<Findings>,
    /// The draft's report.
    pub report: Option<String>,
    /// The rule that gives the result, with no outputs, and its summary. `None` if an error stopped the run.
    pub result: Option<(Rule, Summary)>,
    pub problems: Vec<Problem>,
}

impl Run {
    /// `options` says how to report progress.
    pub(super) fn of(job: &Job, options: &Options) -> Self {
        let mut run = Self::default();
        if !job.is_ready() {
            return run;
        }
        if let Err(error) = run.fill(job, options) {
            run.problems.insert(0, Problem::from(&error));
        }
        run
    }

    fn fill(&mut self, job: &Job, options: &Options) -> Result<()> {
        let rule = Rule::of(job);
        let recorder = Recorder::new(job);
        let draft = split(&rule.as_draft(), rule::DRAFT_FILE, options, Some(&recorder));
        self.draft = recorder.into_findings();
        let draft = draft?;
        self.problems = Problem::of_notes(&draft).collect();
        self.report = Some(String::from_utf8_lossy(&super::read(rule::DRAFT_REPORT)?).into_owned());
        if job.moves.is_empty() {
            self.result = Some((rule, draft.summary));
            return Ok(());
        }

        if draft.summary.key.id != job.id_of_moves {
            let cause = format!("the moves were made with another ID: {}", quoted_list(&job.id_of_moves));
            let remedy = Remedy::new("go back to that ID").set("id", job.id_of_moves.clone());
            return Err(Error::new(Code::BadOption, cause).with_remedy(remedy).or_remedy("or undo the moves"));
        }
        moves::check_ids(&self.draft.students)?;
        let rule = self.amended_rule(job)?;
        let recorder = Recorder::new(job);
        // Only a run that writes rows hands them to the recorder.
        let with_table = rule.clone().with("output", "results/preview.csv").with("output_encoding", "utf-8");
        let amended = split(&with_table, rule::FILE, options, Some(&recorder))?;
        self.amended = Some(recorder.into_findings());
        // Its lesser notes are about the draft's table, which is no file of the user's.
        for warning in Problem::of_notes(&amended).filter(|problem| problem.level == Some(Level::Warning)) {
            self.problems.retain(|earlier| earlier.code != warning.code);
            self.problems.push(warning);
        }
        self.result = Some((rule, amended.summary));
        Ok(())
    }

    /// The ID columns by which a first move can name its student.
    pub(super) fn id_for_moves(&self) -> Result<Vec<String>> {
        let id = &self.require_result()?.1.key.id;
        if id.is_empty() {
            return Err(
                Error::new(Code::MissingColumn, "moves need an ID column").with_remedy("choose one in the sheet")
            );
        }
        moves::check_ids(&self.draft.students).map(|()| id.clone())
    }

    /// Writes the file of moves, and returns the rule that joins it.
    pub(super) fn amended_rule(&self, job: &Job) -> Result<Rule> {
        let column = moves::column(&self.draft.columns);
        super::write(moves::FILE, moves::to_csv(&job.id_of_moves, &column, &job.moves)?)?;
        Ok(Rule::of(job).amended(&job.id_of_moves, &column, job.others_may_move))
    }

    fn require_result(&self) -> Result<&(Rule, Summary)> {
        let none = || Error::new(Code::NoSplit, "there is no placement yet").with_remedy("mend the error first");
        self.result.as_ref().ok_or_else(none)
    }

    /// Runs the rule that gives the result again, with more keys such as outputs.
    pub(super) fn again(
        &self,
        keys: impl IntoIterator<Item = (&'static str, String)>,
        options: &Options,
    ) -> Result<()> {
        let (rule, _) = self.require_result()?;
        let rule = keys.into_iter().fold(rule.clone(), |rule, (key, value)| rule.with(key, value));
        split(&rule, rule::FILE, options, None).map(drop)
    }
}

/// Does what `cutline split --config NAME` does.
fn split(rule: &Rule, name: &str, options: &Options, observer: Option<&dyn Observer>) -> Result<Finished> {
    // The rosters of an earlier rule would be taken for stale files.
    let _ = std::fs::remove_dir_all(rule::RESULTS);
    rule.write(name)?;
    Split::new([""; 0]).options(options.clone().config(name)).finish(observer)
}
