//! Reading one part on its own, whole or at its edges, to learn what kind of table it is.

use super::{Batch, Cohort, Reader};
use crate::control::Control;
use crate::error::Result;
use crate::input::Chunk;
use crate::rows::Cells;
use crate::table::SampleRow;

const SAMPLE_ROWS: usize = 256;
const BLOCK_SIZE: usize = 256 << 10;

impl Cohort {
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
            let _ = self.visit_chunk(part, &mut *reader, chunk, &mut visit);
        }
    }

    /// Visits every batch of a part, on this thread. A cell that can't be decoded reads as empty.
    pub(crate) fn visit_part(&self, part: usize, control: &Control, mut visit: impl FnMut(&Batch<'_>)) -> Result<()> {
        let mut reader = self.parts[part].source.reader();
        let mut previous = None;
        while let Some(chunk) = reader.next_chunk(previous.as_ref(), BLOCK_SIZE)? {
            control.check()?;
            self.visit_chunk(part, &mut *reader, &chunk, &mut visit)?;
            reader.check_complete()?;
            previous = Some(chunk);
        }
        Ok(())
    }

    fn visit_chunk(
        &self,
        part: usize,
        reader: &mut dyn Reader,
        chunk: &Chunk,
        visit: impl FnOnce(&Batch<'_>),
    ) -> Result<()> {
        reader.load(chunk)?;
        visit(&Batch::new(self, part, chunk.index, chunk, reader));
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
