//! The job on a data frame.

use std::sync::Mutex;

use polars::frame::DataFrame;
use polars::prelude::Column;

use crate::error::Result;
use crate::input::{self, Cohort};
use crate::note::Notes;
use crate::options::Options;
use crate::output::frame::{AddedColumns, FrameSink, frame_error};
use crate::parallel::into_inner;
use crate::pipeline::{self, Destination, Plan, Reading, Results, Wants};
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
    let plan = Plan::new(options)?;
    let mut added = NewColumns { plan: &plan, columns: Vec::new() };
    let finished = pipeline::run(&plan, input::frame::open(frame)?, &mut added)?;
    Ok((frame.hstack(&added.columns).map_err(frame_error)?, finished.summary))
}

struct NewColumns<'a> {
    plan: &'a Plan<'a>,
    columns: Vec<Column>,
}

impl Destination for NewColumns<'_> {
    fn wants(&self) -> Wants {
        Wants { ranks: self.plan.settings.rank, ..Wants::default() }
    }

    fn check(&self, cohort: &Cohort, key: &Key) -> Result<()> {
        self.plan.check_clashes(self.plan.added(key), cohort)
    }

    fn write(&mut self, reading: &Reading<'_>, results: Option<Results<'_>>) -> Result<Notes> {
        let (plan, Some(results)) = (self.plan, results) else { return Ok(Notes::default()) };
        let sink =
            FrameSink(Mutex::new(AddedColumns::new(&plan.added(results.key), plan.prefix(), &plan.rule.classes)));
        let notes = pipeline::assign(reading, &results.placement.assigner, &[], &[&sink])?;
        self.columns = into_inner(sink.0).finish();
        Ok(notes)
    }
}
