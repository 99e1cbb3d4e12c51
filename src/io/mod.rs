//! Bytes and files, for both ends of the pipeline. Nothing here knows about students.

pub(crate) mod encoding;
mod file_names;
mod paths;
mod sort;
pub(crate) mod staging;
mod store;
mod target;
mod temp;

pub(crate) use file_names::file_names;
pub(crate) use paths::{FileId, STANDARD_STREAM, is_standard_output};
pub(crate) use sort::Sorter;
pub(crate) use staging::{Protected, Staging};
pub(crate) use store::{MAX_ROW_BYTES, Spool, Store, StoreReader, changed, row_too_long};
pub(crate) use target::{Output, Target};
pub(crate) use temp::{Extent, TempFile};
