//! Opening files, working out what they are, and reading them in batches. Every format is a [`Source`].

#[cfg(feature = "parquet")]
mod arrow;
mod batch;
mod cohort;
pub(crate) mod csv;
mod discover;
#[cfg(feature = "parquet")]
pub(crate) mod frame;
mod joined;
mod managed_tables;
mod open;
mod origin_columns;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
mod part;
mod pivoted;
mod sample;
mod scan;
mod source;
mod stored_rows;
#[cfg(feature = "workbook")]
mod workbook;

pub(crate) use batch::Batch;
pub(crate) use cohort::Cohort;
#[cfg(feature = "cli")]
pub(crate) use discover::is_hidden;
pub(crate) use discover::{InputFile, discover};
pub(crate) use joined::{Joined, JoinedFile, JoinedRows, KeptTable, Matches, NONE, StoredAs};
pub(crate) use open::{Hints, open, open_parts};
pub(crate) use origin_columns::ORIGIN_COLUMNS;
pub(crate) use part::{Origin, Part};
pub(crate) use pivoted::Pivoted;
pub(crate) use scan::Pass;
pub(crate) use source::{Chunk, ColumnView, Reader, Source, UsedFields};
pub(crate) use stored_rows::{StoredColumn, StoredRows};
