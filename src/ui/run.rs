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

        let id = &draft.summary.key.id;
        if id.is_empty() {
            return Err(Error::new(Code::MissingColumn, "moves need an ID column")
                .with_remedy(Remedy::new("name it").ask("id", "COL")));
        }
        let column = moves::column(&self.draft.columns);
        super::write(moves::FILE, moves::to_csv(&[&id[..], std::slice::from_ref(&column)].concat(), &job.moves)?)?;
        let rule = rule.amended(id, &column, job.others_may_move);
        let recorder = Recorder::new(job);
        // Only a run that writes rows hands them to the recorder.
        let with_table = rule.clone().with("output", "results/preview.csv").with("output_encoding", "utf-8");
        let amended = split(&with_table, rule::FILE, options, Some(&recorder))?;
        self.amended = Some(recorder.into_findings());
        // Its lesser notes are about the draft's table, which is no file of the user's.
        for warning in Problem::of_notes(&amended).filter(|problem| problem.is_at(Level::Warning)) {
            self.problems.retain(|earlier| earlier.code != warning.code);
            self.problems.push(warning);
        }
        self.result = Some((rule, amended.summary));
        Ok(())
    }

    /// Runs the rule that gives the result again, with more keys such as outputs.
    pub(super) fn again(
        &self,
        keys: impl IntoIterator<Item = (&'static str, String)>,
        options: &Options,
    ) -> Result<()> {
        let Some((rule, _)) = &self.result else {
            return Err(Error::new(Code::NoSplit, "there is no placement yet").with_remedy("mend the error first"));
        };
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
