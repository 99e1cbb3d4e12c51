//! Opening files, working out what they are, and reading them in batches of rows.

#[cfg(feature = "polars")]
pub(crate) mod arrow;
mod batch;
mod cohort;
pub(crate) mod csv;
mod discover;
mod header;
mod part;
mod store;
#[cfg(feature = "workbook")]
pub(crate) mod workbook;

pub(crate) use batch::{Batch, Chunk, FullColumn};
pub(crate) use cohort::{Cohort, Pass};
pub(crate) use discover::{FileId, Location, STANDARD_STREAM, discover};
pub(crate) use header::{Header, HeaderRow};
pub(crate) use part::{Hints, Origin, Part, Source};
pub(crate) use store::{Reader, Spool, Store, changed};

/// The most bytes that one row may have.
const LONGEST_ROW: usize = 8 << 20;
const MOST_COLUMNS: usize = 16_384;
