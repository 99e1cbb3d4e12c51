//! The job on a frame of Arrow arrays, for Python and for polars.

use std::path::Path;

use super::outputs::Outputs;
use crate::error::Result;
pub use crate::input::frame::{Frame, FrameColumn};
use crate::input::{self, Cohort};
use crate::io::Staging;
use crate::note::Notes;
use crate::options::Options;
use crate::options::language::Language;
use crate::output::AnySink;
use crate::output::frame::FrameSink;
use crate::pipeline::{self, Destination, Plan, Reading, Results, Wants};
use crate::report::Gathered;
use crate::summary::{Key, Summary};

/// Places the students of a frame, and writes any `report`. Returns the placement columns and the summary.
pub fn assign(frame: &Frame, options: &Options, report: Option<&Path>) -> Result<(Vec<FrameColumn>, Summary)> {
    let plan = Plan::new(options)?;
    plan.refuse_files()?;
    let language = Language::new(&plan.settings.lang)?;
    let protected = plan.protected(&[], &[]);
    let mut staging = Staging::new(&protected);
    let target = report.map(|path| staging.file(path)).transpose()?;
    let outputs = Outputs { report: report.map(Path::to_owned), ..Outputs::default() };

    let mut added = NewColumns { plan: &plan, outputs, columns: Vec::new(), gathered: Gathered::Nothing };
    let finished = pipeline::run(&plan, input::frame::open(frame)?, &mut added)?;
    // The command that gives the same result from the frame saved as a file.
    let command = format!("cutline split FILE {}", plan.settings.to_flags().join(" "));
    let finished = added.gathered.finish(finished, &plan.settings, &language, target.as_ref(), command.trim_end())?;
    if target.is_some() {
        staging.publish(None)?;
    }
    Ok((added.columns, finished.summary))
}

struct NewColumns<'a> {
    plan: &'a Plan<'a>,
    outputs: Outputs,
    columns: Vec<FrameColumn>,
    gathered: Gathered,
}

impl Destination for NewColumns<'_> {
    fn wants(&self) -> Wants {
        Wants {
            ranks: self.plan.settings.rank,
            outputs: self.outputs.paths().map(|path| path.display().to_string()).collect(),
            notes: self.outputs.misleading_names(None),
            ..Wants::default()
        }
    }

    fn check(&self, cohort: &Cohort, key: &Key) -> Result<()> {
        self.plan.check_clashes(self.plan.added(key), cohort)
    }

    fn write(&mut self, reading: &Reading<'_>, results: Option<Results<'_>>) -> Result<Notes> {
        let (plan, Some(results)) = (self.plan, results) else { return Ok(Notes::default()) };
        let sink = FrameSink::new(&plan.added(results.key), plan.prefix(), &plan.classes);
        let mut sinks: Vec<&dyn AnySink> = vec![&sink];
        self.gathered = Gathered::new(&plan.settings, results, self.outputs.report.is_some());
        let gathering = self.gathered.sink(reading);
        sinks.extend(gathering.as_ref().map(|sink| sink as &dyn AnySink));
        let notes = pipeline::assign(reading, results, &[], &sinks)?;
        self.columns = sink.into_columns();
        Ok(Notes::merged([&notes, &self.gathered.notes()]))
    }
}
