//! Where a sheet's header and students are, and which column is which. It works on text that the readers give it. No I/O.

mod columns;
pub(crate) mod header;

pub(crate) use columns::find_column;
pub(crate) use header::{Header, MAX_COLUMNS};
