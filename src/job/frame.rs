//! The job on a data frame.

use std::sync::{Mutex, PoisonError};

use polars::frame::DataFrame;

use super::decision::Decision;
use super::place::place;
use super::plan::Plan;
use super::survey::Survey;
use crate::error::Result;
use crate::input::Cohort;
use crate::options::Options;
use crate::output::{AddedColumns, FormulaFinder, FrameSink, frame_error};
use crate::summary::Summary;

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
    let mut cohort = Cohort::of_frame(frame)?;
    let mut survey =
        Survey::take(&plan, &mut cohort, false, |cohort, key| plan.check_clashes(plan.added(key), cohort))?;
    let mut decision = Decision::reach(
        &plan,
        &survey.key,
        &survey.criteria.groups,
        &mut survey.census,
        cohort.describe(),
        plan.settings.rank,
    )?;
    decision.require_a_split()?;
    decision.close_notes(&plan)?;

    let sink = FrameSink(Mutex::new(AddedColumns::new(&plan.added(&survey.key), plan.prefix(), &plan.rule.classes)));
    place(&plan, &cohort, &survey, &decision, &FormulaFinder::new(Vec::new()), &[&sink])?;
    let columns = sink.0.into_inner().unwrap_or_else(PoisonError::into_inner).finish();
    Ok((frame.hstack(&columns).map_err(frame_error)?, decision.summary))
}
