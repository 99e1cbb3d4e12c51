//! Delimited text.

mod block;
mod chunker;
mod detect;
mod file;
mod other_formats;
mod raw;
mod reader;
mod scalar;
mod scan;
mod simd;
mod spaces;
#[cfg(any(test, fuzzing))]
pub(crate) mod tests;

use block::Block;
pub(crate) use detect::Delimiter;
pub(crate) use file::CsvFile;
pub(crate) use other_formats::is_html;
pub(crate) use raw::{LineEnd, PADDING, RawColumn, RawRow, RawRows};
pub(crate) use reader::CsvReader;
