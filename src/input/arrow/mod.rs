//! Columnar input, decoded by polars: Parquet files and data frames.

mod column;
mod frame;
mod pages;
mod parquet;

pub(super) use column::{Column, Columns};
pub(crate) use frame::Frame;
pub(crate) use parquet::ParquetFile;
pub(super) use parquet::check_same_types;

/// Rows in a batch: enough that starting a decoder is cheap, few enough that a wide batch stays small.
const BATCH_ROWS: usize = 1 << 17;
