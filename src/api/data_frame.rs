//! The job on a polars `DataFrame`, whose columns cross to [`frame::assign`] and back as Arrow arrays.

use std::path::Path;

use polars::prelude::{Column, CompatLevel, DataFrame, IntoColumn, PolarsResult, Series};

use super::frame::{self, Frame, FrameColumn};
use crate::error::{Code, Error, Location, Result};
use crate::guard;
use crate::options::Options;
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
    let columns = frame.columns().iter().map(to_arrow).collect::<Result<_>>()?;
    let (added, summary) = frame::assign(&Frame { rows: frame.height(), columns }, options, report)?;
    let added: PolarsResult<Vec<_>> = added.into_iter().map(from_arrow).collect();
    // Columns of matching names, types and lengths leave polars only its size limit to fail on.
    let annotated = added
        .and_then(|added| frame.hstack(&added))
        .map_err(|error| Error::new(Code::PastLimit, format!("polars can't hold the result: {error}")))?;
    Ok((annotated, summary))
}

fn to_arrow(column: &Column) -> Result<FrameColumn> {
    let name = column.name();
    let series = column.as_materialized_series();
    let arrays = (0..series.n_chunks()).map(|chunk| series.to_arrow(chunk, CompatLevel::newest()));
    let arrays = guard::decode(name, "column", || Ok(Vec::from_iter(arrays)));
    Ok(FrameColumn::new(name.as_str(), arrays.map_err(|error| error.at(Location::default()))?))
}

fn from_arrow(column: FrameColumn) -> PolarsResult<Column> {
    Series::from_arrow_chunks(column.name.into(), column.arrays).map(Series::into_column)
}
