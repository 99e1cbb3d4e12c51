//! Where a sheet's header and students are, and which column is which. It works on text that the readers give it. No I/O.

mod columns;
pub(crate) mod header;
pub(crate) mod layout;
mod profile;
pub(crate) mod repeats;
mod shape;
mod side_table;
mod signs;
mod statistics;
pub(crate) mod students;
mod survey;
pub(crate) mod zeros;

pub(crate) use columns::{Columns, find_column, find_id_columns, listed};
pub(crate) use header::{Header, MAX_COLUMNS, SampleRow};
pub(crate) use profile::{COLUMNS_PROFILED, Profile};
pub(crate) use shape::{ColumnShape, Shape};
pub(crate) use survey::{LAST_ROWS, RowFacts, Survey};
