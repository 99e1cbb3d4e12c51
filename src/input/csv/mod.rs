//! Delimited text.

mod block;
mod chunker;
mod detect;
mod file;
mod reader;
mod scalar;
mod scan;
mod simd;
#[cfg(any(test, fuzzing))]
pub(crate) mod tests;
mod window;

use block::Block;
pub(crate) use block::RawColumn;
pub(crate) use detect::Delimiter;
pub(crate) use file::CsvFile;
pub(crate) use reader::CsvReader;
