//! Bytes and files, for both ends of the pipeline. Nothing here knows about students.

pub(crate) mod encoding;
mod file_names;
mod locks;
mod paths;
mod protected;
mod publish;
mod retry;
mod sort;
mod spool;
mod staging;
mod store;
mod target;
mod temp;
mod temp_paths;
#[cfg(windows)]
mod windows;

pub(crate) use file_names::file_names;
#[cfg(feature = "cli")]
pub(crate) use paths::is_standard_output;
pub(crate) use paths::{FileId, STANDARD_STREAM, descriptor, entries, extension, real_path};
pub(crate) use protected::Protected;
pub(crate) use sort::{SortBucket, SortedRecords, Sorter};
pub(crate) use spool::Spool;
pub(crate) use staging::Staging;
pub(crate) use store::{MAX_ROW_BYTES, Store, StoreReader, changed, row_too_long};
#[cfg(feature = "cli")]
pub(crate) use target::is_closed_pipe;
pub(crate) use target::{Output, Target};
pub(crate) use temp::{Extent, TempFile};
#[cfg(feature = "cli")]
pub(crate) use temp_paths::abandon_all;
