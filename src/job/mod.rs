//! The jobs: the only code that knows both input and output.
//!
//! A run makes a [`plan`], chooses its [`columns`], takes a [`census`], reaches a [`decision`] from
//! the counts alone, and then reads the rows again to [`place`] them.

mod batch;
mod census;
#[cfg(feature = "polars")]
pub mod cluster;
mod columns;
mod decision;
mod files;
#[cfg(feature = "polars")]
mod frame;
mod group_tallies;
mod place;
mod placer;
mod plan;
#[cfg(test)]
mod properties;
mod repeats;
mod saved;
mod split;
mod survey;
mod tally;

pub use batch::{Batch, BatchEntry};
#[cfg(feature = "polars")]
pub use frame::assign;
pub use split::Split;
pub use tally::{Lines, Tally};
