//! The sinks, which write placed rows: the annotated table in each format, rosters and lists.

pub(crate) mod csv;
mod file_buffers;
#[cfg(feature = "parquet")]
pub(crate) mod frame;
mod frequencies;
mod layout;
mod lists;
mod merit_order;
#[cfg(feature = "parquet")]
mod parquet;
mod rosters;
mod sink;
mod table;
mod text_table;
#[cfg(feature = "workbook")]
mod xlsx;

pub(crate) use frequencies::write_frequencies;
pub(crate) use layout::{Added, AddedValue, Field, Layout};
#[cfg(feature = "cli")]
pub(crate) use lists::MAX_STUDENTS_IN_LISTS;
pub(crate) use lists::{ListFile, ListFormat, ListOrder, ListPlace, ListStyle, Lists, check_listed};
pub(crate) use merit_order::MeritOrder;
pub(crate) use rosters::{RosterFiles, RosterSort, Rosters};
pub(crate) use sink::{AnyPrepared, AnySink, PlacedRows, Sink};
pub(crate) use table::Table;
