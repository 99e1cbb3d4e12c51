//! The entry points. Each opens its input, says where results go, and runs the pipeline.

mod batch;
mod compare;
#[cfg(feature = "polars")]
mod data_frame;
mod files;
#[cfg(feature = "parquet")]
pub mod frame;
mod outputs;
#[cfg(test)]
mod properties;
mod slice;
#[cfg(feature = "parquet")]
pub mod spark;
mod split;
mod tally;

pub use batch::{Batch, BatchEntry, FinishedBatch};
pub use compare::{Change, ChangeKind, Compare, ComparedTable, Comparison};
#[cfg(feature = "polars")]
pub use data_frame::{assign, assign_with_report};
pub use slice::{cutoff, runner_up};
pub use split::Split;
pub use tally::{Lines, Tally};
