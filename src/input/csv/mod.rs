//! Delimited text.

mod block;
mod cutter;
mod detect;
mod encoding;
mod file;
mod plain;
mod scan;
mod simd;
#[cfg(any(test, fuzzing))]
pub(crate) mod twins;
mod wide;

pub(crate) use block::Block;
pub(super) use cutter::{Cutter, row_too_long};
pub(crate) use detect::Delimiter;
pub(crate) use encoding::encoding_named;
pub(crate) use file::CsvFile;
