//! Turns exam results into classes: the exact cutoff, the runner-up, an annotated table and rosters.
//!
//! | To | Use |
//! |---|---|
//! | split a slice of scores | [`cutoff`], [`runner_up`] |
//! | split CSV, Parquet or workbook files | [`Split`] |
//! | split many files, each on its own | [`Batch`] |
//! | tell who moved between two annotated tables | [`Compare`] |
//! | annotate a polars data frame | `assign` |
//! | count shards anywhere, and draw the lines once | [`Tally`] |
//!
//! They share one set of [`Options`], and report a [`Summary`].
//!
//! ```
//! use cutline::{Options, Size, Split};
//!
//! let options = Options::new().classes(["honours", "standard"]).sizes([Size::Seats(40)]).tie_break("maths");
//! let summary = Split::new(["data/cohort.csv"]).options(options).run()?;
//!
//! let honours = &summary.groups[0].classes[0];
//! assert_eq!(honours.size, 40);
//! # Ok::<(), cutline::Error>(())
//! ```
//!
//! The library never prints, exits or handles signals; see [`Options::on_progress`] and [`Options::cancel_on`].
//!
//! # Features
//!
//! All are on by default. With none, the crate reads and writes CSV only.
//!
//! - `parquet`: Parquet files.
//! - `polars`: data frames. It includes `parquet`, and only `assign` needs it.
//! - `workbook`: xlsx, xls and ods files, and the tables of web pages.
//! - `cli`: the `cutline` command.

mod api;
mod control;
mod engine;
mod error;
#[cfg(any(feature = "parquet", feature = "workbook"))]
mod guard;
mod input;
mod io;
mod limits;
mod named;
mod native;
mod note;
mod note_codes;
mod options;
mod output;
mod parallel;
mod pipeline;
mod remedy;
mod report;
mod rows;
pub mod summary;
mod table;
mod text;
#[cfg(feature = "cli")]
mod ui;

pub use api::{Batch, BatchEntry, FinishedBatch, Lines, Split, Tally, cutoff, runner_up};
pub use api::{Change, ChangeKind, Compare, ComparedTable, Comparison};
#[cfg(feature = "polars")]
pub use api::{assign, assign_with_report};
pub use control::{Progress, Stage};
pub use engine::{Fraction, Reason, Rounding, Score, Size, Ties};
pub use error::{Error, ErrorKind, Result};
pub use note::NoteCode;
pub use options::{
    Condition, DecimalMark, Duplicates, Formulas, Options, OutputEncoding, OutputFormat, RosterOrder, SummaryRows,
};
/// The version of polars that [`assign`] takes.
#[cfg(feature = "polars")]
pub use polars;
pub use remedy::Remedy;
pub use summary::Summary;

// For the binary, the Python package and the fuzz targets, which are released together with this
// crate. They are no part of its interface, and change without notice.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "parquet")]
#[doc(hidden)]
pub use api::{frame, spark};
#[doc(hidden)]
pub use options::options_in_rule_file;

/// The settings of a property test: the same `cases` on every run, unless `CUTLINE_TEST_SEED` is another number.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let seed = std::env::var("CUTLINE_TEST_SEED").map_or(1, |seed| seed.parse().expect("a whole number"));
    let rng_seed = proptest::test_runner::RngSeed::Fixed(seed);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
