//! Rows that are formatted as CSV.

use super::{Buffer, RowFormat};
use crate::native::vectorized;

/// Some rows of a batch, and their CSV. It is reused from batch to batch.
#[derive(Default)]
pub(crate) struct Lines {
    pub rows: Vec<usize>,
    pub buffer: Buffer,
    /// Where each of the `rows` ends in the `buffer`.
    pub ends: Vec<usize>,
}

/// Every row of a batch, as the annotated table has it.
#[derive(Clone, Copy)]
pub(crate) struct TableLines<'a> {
    pub(super) format: &'a RowFormat<'a>,
    pub(super) lines: &'a Lines,
}

impl Lines {
    pub(crate) fn clear(&mut self) {
        self.rows.clear();
        self.buffer.set_len(0);
        self.ends.clear();
    }

    /// Appends the `wanted` lines to `out`, and to `out_ends` where each ends.
    pub(super) fn copy(&self, wanted: &[usize], out: &mut Buffer, out_ends: &mut Vec<usize>) {
        let (bytes, ends, first) = (&self.buffer[..], &self.ends[..], out_ends.len());
        out_ends.resize(first + wanted.len(), 0);
        let new_ends = &mut out_ends[first..];
        vectorized(
            #[inline(always)]
            move || {
                for (&line, end) in wanted.iter().zip(new_ends) {
                    let start = if line == 0 { 0 } else { ends[line - 1] };
                    out.push_start_of(&bytes[start..], ends[line] - start);
                    *end = out.len();
                }
            },
        );
    }
}
