//! The product as its users meet it: through the binary, and through the library's public surface.
//!
//! These are one test program, since each program links polars anew.
#![cfg(all(unix, feature = "cli", feature = "polars", feature = "workbook"))]

mod amending;
mod compare;
mod damage;
mod doubts;
mod drives;
mod embedding;
mod explain;
mod folders;
mod forms;
mod help;
mod join;
mod layers;
mod letters;
mod lists;
mod memory;
mod mistakes;
mod other_formats;
mod outputs;
mod parquet_files;
mod parquet_parts;
mod parquet_types;
mod readable;
mod reading;
mod rules;
mod safety;
mod scratch;
mod sheets;
mod shown;
mod spellings;
mod streams;
mod students;
mod transcripts;
mod workbooks;
