//! Writing CSV.

mod buffer;
mod dialect;
mod formulas;
mod records;
mod rows;
mod table;
mod text;

pub(super) use buffer::Buffer;
pub(crate) use dialect::Dialect;
pub(crate) use formulas::{find_formulas, formula_location};
pub(crate) use records::RecordWriter;
pub(super) use rows::RowFormat;
pub(super) use table::CsvTable;
pub(super) use text::CsvText;
