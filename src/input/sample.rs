//! Reading a part on one thread, whole or at its edges, to learn what kind of table it is.

use std::ops::ControlFlow;

use super::{Batch, Cohort};
use crate::control::Control;
use crate::error::Result;
use crate::rows::Cells;
use crate::table::SampleRow;

const SAMPLE_ROWS: usize = 256;
const BLOCK_SIZE: usize = 256 << 10;

impl Cohort {
    /// Whether each part is small enough to read closely. All are in a cohort of up to `limit` bytes. In a larger one
    /// the smallest are, as far as that costs next to nothing.
    pub(crate) fn small_parts(&self, limit: u64) -> Vec<bool> {
        let mut sizes = Vec::from_iter(self.parts.iter().map(|part| part.source.size()).zip(0..));
        sizes.sort_unstable();
        let is_small_cohort = sizes.iter().map(|(size, _)| size).sum::<u64>() <= limit;
        let mut is_small = vec![false; sizes.len()];
        let mut total = 0;
        for (size, part) in sizes {
            total += size;
            is_small[part] = is_small_cohort || total <= limit / 8;
        }
        is_small
    }

    /// After the first pass, visits its batches of the small parts, and its first and last. Returns whether that was all.
    pub(crate) fn visit_counted(
        &self,
        limit: u64,
        control: &Control,
        visit: impl FnMut(&Batch<'_>) -> Result<()>,
    ) -> Result<bool> {
        let chunks = self.chunks.get().map_or(&[][..], Vec::as_slice);
        let is_small = self.small_parts(limit);
        let is_wanted = |&index: &usize| is_small[chunks[index].0] || index == 0 || index + 1 == chunks.len();
        let wanted = Vec::from_iter((0..chunks.len()).filter(is_wanted));
        self.visit_batches(&wanted, control, visit)?;
        Ok(wanted.len() == chunks.len())
    }

    /// After the first pass, visits the batches with these `indexes`, on this thread.
    pub(crate) fn visit_batches(
        &self,
        indexes: &[usize],
        control: &Control,
        mut visit: impl FnMut(&Batch<'_>) -> Result<()>,
    ) -> Result<()> {
        let chunks = self.chunks.get().map_or(&[][..], Vec::as_slice);
        for of_part in indexes.chunk_by(|&one, &next| chunks[one].0 == chunks[next].0) {
            let part = chunks[of_part[0]].0;
            let mut reader = self.parts[part].source.reader();
            for &index in of_part {
                control.check()?;
                let chunk = &chunks[index].1;
                reader.load(chunk)?;
                visit(&Batch::new(self, part, index, chunk, &*reader))?;
            }
        }
        Ok(())
    }

    /// The first rows of a part, with only the `columns` filled in. What can't be read is left for a full pass to report.
    pub(crate) fn sample(&self, part: usize, columns: &[usize]) -> Vec<SampleRow> {
        let mut rows = Vec::new();
        self.visit_edges(part, 1, |batch| {
            rows.extend((0..batch.len().min(SAMPLE_ROWS)).map(|row| batch.sample_row(row, columns)))
        });
        rows
    }

    /// Visits a few rows at the start of a part and, if `edges` is 2, at its end. The lines of those may not be the true ones.
    pub(crate) fn visit_edges(&self, part: usize, edges: usize, mut visit: impl FnMut(&Batch<'_>)) {
        let mut reader = self.parts[part].source.reader();
        for chunk in reader.edge_chunks().unwrap_or_default().iter().take(edges) {
            if reader.load(chunk).is_ok() {
                visit(&Batch::new(self, part, chunk.index, chunk, &*reader));
            }
        }
    }

    /// Visits every batch of a part, on this thread. A cell that can't be decoded reads as empty.
    pub(crate) fn visit_part(&self, part: usize, control: &Control, mut visit: impl FnMut(&Batch<'_>)) -> Result<()> {
        self.visit_part_until(part, control, |batch| {
            visit(batch);
            ControlFlow::Continue(())
        })
    }

    /// [`visit_part`](Self::visit_part), until `visit` has seen enough.
    pub(crate) fn visit_part_until(
        &self,
        part: usize,
        control: &Control,
        mut visit: impl FnMut(&Batch<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut reader = self.parts[part].source.reader();
        let mut previous = None;
        while let Some(chunk) = reader.next_chunk(previous.as_ref(), BLOCK_SIZE)? {
            control.check()?;
            reader.load(&chunk)?;
            if visit(&Batch::new(self, part, chunk.index, &chunk, &*reader)).is_break() {
                break;
            }
            reader.check_complete()?;
            previous = Some(chunk);
        }
        Ok(())
    }
}

impl Batch<'_> {
    /// A row with only the `columns` filled in.
    pub(crate) fn sample_row(&self, row: usize, columns: &[usize]) -> SampleRow {
        let mut cells = vec![String::new(); columns.iter().max().map_or(0, |last| last + 1)];
        columns.iter().for_each(|&column| cells[column] = self.string(row, column));
        SampleRow { line: self.line(row), cells }
    }
}
