//! Random cohorts and rules through the whole pipeline, at any block size and thread count, against plain references.

mod amending;
mod applicants;
mod choices;
mod csv;
mod join;
mod letters;
mod notations;
mod reference;
mod rules;
mod scores;
mod sections;
mod sheets;

use std::path::Path;

use proptest::prelude::*;

use crate::Options;
use crate::limits::Limits;

/// What must not change a result.
#[derive(Clone, Copy, Debug)]
struct Schedule {
    block_size: usize,
    threads: usize,
}

fn schedule() -> impl Strategy<Value = Schedule> {
    (0..12, 1..=4_usize).prop_map(|(power, threads)| Schedule { block_size: 1_usize << power, threads })
}

impl Schedule {
    fn apply(self, options: Options) -> Options {
        // The smaller blocks go with the methods for large inputs.
        let least =
            Limits { fingerprints: 0, suspects_held: 0, rows_with_groups: 8, keys_for_threads: 1, ..Limits::default() };
        let limits = if self.block_size < 64 { least } else { Limits::default() };
        Options { limits: Limits { block: self.block_size, ..limits }, ..options.threads(self.threads) }
    }
}

/// The rows below the header.
fn records(path: &Path) -> Vec<Vec<String>> {
    ::csv::Reader::from_path(path).unwrap().into_deserialize().map(Result::unwrap).collect()
}
