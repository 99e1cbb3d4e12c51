//! Writing CSV.

mod buffer;
mod dialect;
mod formulas;
mod joiner;
mod lines;
mod records;
mod row_format;
mod row_writer;
mod slot;
mod table;

use buffer::Buffer;
pub(crate) use dialect::{Dialect, utf_8_encoder};
pub(crate) use formulas::{find_formulas, formula_location};
pub(super) use lines::{Lines, TableLines};
pub(crate) use records::RecordWriter;
pub(super) use row_format::RowFormat;
pub(super) use table::CsvTable;
