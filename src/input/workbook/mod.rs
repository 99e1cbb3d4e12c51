//! Workbooks. The sheet is streamed once into a compact private copy, which the passes then read.

mod book;
mod rows;
mod sheet;

pub(super) use rows::SheetRows;
pub(crate) use sheet::{Disguise, Sheet};
