//! Workbooks. The sheet is streamed once into a compact private copy, which the passes then read.

mod book;
mod rows;
mod sheet;

use sheet::MisleadingFormat;
pub(super) use sheet::Sheet;
