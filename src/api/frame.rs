//! The job on a data frame.

use std::path::Path;
use std::sync::Mutex;

use polars::frame::DataFrame;
use polars::prelude::Column;

use super::outputs::Outputs;
use crate::error::Result;
use crate::input::{self, Cohort};
use crate::io::Staging;
use crate::note::Notes;
use crate::options::Options;
use crate::output::AnySink;
use crate::output::frame::{AddedColumns, FrameSink, frame_error};
use crate::parallel::into_inner;
use crate::pipeline::{self, Destination, Plan, Reading, Results, Wants};
use crate::report::Gathered;
use crate::summary::{Key, Summary};

/// Places the students of a data frame. Returns it with the placement columns added, and the summary.
///
/// The frame's own columns are shared, not copied, and nothing touches the disk. The class and the
/// reason are strings, the rank is an `i64`, and a total is an `f64`. A bad row is an error.
///
/// ```
/// use cutline::polars::df;
///
/// let results = df!("id" => ["a", "b", "c", "d"], "score" => [Some(90), None, Some(70), Some(60)])?;
/// let (annotated, summary) = cutline::assign(&results, &cutline::Options::new())?;
///
/// let classes: Vec<_> = annotated.column("placement_class")?.str()?.iter().flatten().collect();
/// assert_eq!(classes, ["special", "unplaced", "regular", "regular"]);
/// assert_eq!(summary.groups[0].classes[0].cutoff, Some(90.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn assign(frame: &DataFrame, options: &Options) -> Result<(DataFrame, Summary)> {
    run(frame, options, None)
}

/// [`assign`], which also writes the HTML page that [`Split::report`](crate::Split::report) does.
pub fn assign_with_report(
    frame: &DataFrame,
    options: &Options,
    report: impl AsRef<Path>,
) -> Result<(DataFrame, Summary)> {
    run(frame, options, Some(report.as_ref()))
}

fn run(frame: &DataFrame, options: &Options, report: Option<&Path>) -> Result<(DataFrame, Summary)> {
    let plan = Plan::new(options)?;
    plan.refuse_files()?;
    let protected = plan.protected(&[], &[]);
    let mut staging = Staging::new(&protected);
    let target = report.map(|path| staging.file(path)).transpose()?;
    let outputs = Outputs { report: report.map(Path::to_owned), ..Outputs::default() };

    let mut added = NewColumns { plan: &plan, outputs, columns: Vec::new(), gathered: Gathered::Nothing };
    let finished = pipeline::run(&plan, input::frame::open(frame)?, &mut added)?;
    let annotated = frame.hstack(&added.columns).map_err(frame_error)?;
    // The command that gives the same result from the frame saved as a file.
    let command = format!("cutline split FILE {}", plan.settings.to_flags().join(" "));
    let finished = added.gathered.finish(finished, &plan.settings, target.as_ref(), command.trim_end())?;
    if target.is_some() {
        staging.publish(None)?;
    }
    Ok((annotated, finished.summary))
}

struct NewColumns<'a> {
    plan: &'a Plan<'a>,
    outputs: Outputs,
    columns: Vec<Column>,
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
        let sink = FrameSink(Mutex::new(AddedColumns::new(&plan.added(results.key), plan.prefix(), &plan.classes)));
        let mut sinks: Vec<&dyn AnySink> = vec![&sink];
        self.gathered = Gathered::new(&plan.settings, results, self.outputs.report.is_some());
        let gathering = self.gathered.sink(reading);
        sinks.extend(gathering.as_ref().map(|sink| sink as &dyn AnySink));
        let notes = pipeline::assign(reading, results, &[], &sinks)?;
        self.columns = into_inner(sink.0).finish();
        Ok(notes)
    }
}
