//! Turns exam results into classes: the exact cutoff, the runner-up, an annotated table and rosters.
//!
//! | To | Use |
//! |---|---|
//! | split a slice of scores | [`cutoff`], [`runner_up`] |
//! | split CSV, Parquet or workbook files | [`Split`] |
//! | split many files, each on its own | [`Batch`] |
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
//! - `polars`: Parquet files and data frames.
//! - `workbook`: xlsx and xls files.
//! - `cli`: the `cutline` command.

// Without some features, what only they use is left over. With all of them nothing may be.
#![cfg_attr(
    not(all(feature = "cli", feature = "polars", feature = "workbook")),
    allow(dead_code, unused_imports, irrefutable_let_patterns)
)]

mod control;
mod error;
mod guard;
mod input;
mod job;
mod named;
mod note;
mod options;
mod output;
mod parallel;
mod placement;
mod rows;
pub mod summary;
mod text;

pub use control::{Progress, Stage};
pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "polars")]
pub use job::assign;
pub use job::{Batch, BatchEntry, Lines, Split, Tally};
pub use note::NoteCode;
pub use options::{Options, SummaryRows};
pub use output::{Formulas, OutputEncoding, OutputFormat, RosterOrder};
pub use placement::{Score, Size, Ties, cutoff, runner_up};
/// The version of polars that [`assign`] takes.
#[cfg(feature = "polars")]
pub use polars;
pub use rows::{DecimalMark, Duplicates, Reason};
pub use summary::Summary;

// For the binary, the Python package and the fuzz targets, which are released together with this
// crate. They are no part of its interface, and change without notice.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "polars")]
#[doc(hidden)]
pub use job::cluster;
