//! Writing results: the annotated table, rosters, lists and the report.

mod csv_rows;
mod csv_table;
mod dialect;
mod formulas;
#[cfg(feature = "polars")]
mod frame;
mod layout;
mod lists;
mod names;
#[cfg(feature = "polars")]
mod parquet;
mod placed;
pub(crate) mod prose;
pub(crate) mod report;
mod rosters;
mod short_rows;
mod sorter;
pub(crate) mod staging;
mod table;
mod target;
#[cfg(feature = "workbook")]
mod xlsx;

pub(crate) use dialect::Dialect;
pub use dialect::OutputEncoding;
pub(crate) use formulas::FormulaFinder;
pub use formulas::Formulas;
#[cfg(feature = "polars")]
pub(crate) use frame::{AddedColumns, FrameSink, frame_error};
pub(crate) use layout::{Added, Field, Layout, Value};
pub(crate) use lists::{List, write_frequencies};
pub(crate) use names::file_names;
pub(crate) use placed::{GroupLines, Outcome, Piece, Placed, Sink};
pub use rosters::RosterOrder;
pub(crate) use rosters::{RosterFiles, Rosters};
pub(crate) use staging::{Protected, Staging};
pub use table::OutputFormat;
pub(crate) use table::Table;
pub(crate) use target::Target;
