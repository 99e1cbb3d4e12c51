//! The entry points. Each opens its input, says where results go, and runs the pipeline.

mod batch;
mod compare;
mod files;
#[cfg(feature = "polars")]
mod frame;
mod outputs;
#[cfg(test)]
mod properties;
mod slice;
#[cfg(feature = "polars")]
pub mod spark;
mod split;
mod tally;

pub use batch::{Batch, BatchEntry, FinishedBatch};
pub use compare::{Change, ChangeKind, Compare, ComparedTable, Comparison};
#[cfg(feature = "polars")]
pub use frame::{assign, assign_with_report};
pub use slice::{cutoff, runner_up};
pub use split::Split;
pub use tally::{Lines, Tally};
