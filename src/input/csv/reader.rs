//! Reading a CSV file a block at a time.

use super::{Block, CsvFile, chunker};
use crate::error::Result;
use crate::input::{Chunk, ColumnView, Reader};
use crate::io::StoreReader;
use crate::rows::{Cell, FieldCount};

pub(crate) struct CsvReader<'a> {
    pub file: &'a CsvFile,
    pub block: Block,
    /// Opened on the first read.
    handle: Option<StoreReader>,
    first_line: u64,
    /// The chunk whose bytes are in the block already, from finding its end.
    just_cut: Option<Chunk>,
}

impl<'a> CsvReader<'a> {
    pub(super) fn new(file: &'a CsvFile) -> Self {
        Self { file, block: Block::default(), handle: None, first_line: 0, just_cut: None }
    }

    fn handle(&mut self) -> Result<StoreReader> {
        let handle = self.handle.take().map_or_else(|| self.file.store.reader(), Ok)?;
        Ok(self.handle.insert(handle).clone())
    }

    pub(crate) fn row_text(&self, row: usize) -> String {
        self.file.encoding.decode_lossy(self.block.record_of(row)).into_owned()
    }
}

impl Reader for CsvReader<'_> {
    fn next_chunk(&mut self, previous: Option<&Chunk>, block_size: usize) -> Result<Option<Chunk>> {
        self.just_cut = chunker::next_chunk(self.file, &mut self.handle()?, previous, block_size, &mut self.block)?;
        Ok(self.just_cut)
    }

    fn edge_chunks(&mut self) -> Result<Vec<Chunk>> {
        const SIZE: usize = 32 << 10;
        let first = self.next_chunk(None, SIZE)?;
        let before = self.file.store.len.saturating_sub(2 * SIZE as u64).max(self.file.body_offset);
        let bytes = self.file.store.slice(before, SIZE)?;
        let cut = chunker::quick_cut(&bytes, self.file.syntax.delimiter).filter(|_| bytes.len() == SIZE);
        let skipped = cut.map(|cut| Chunk { start: before, bytes: cut as u64, ..Chunk::default() });
        let last = skipped.map(|skipped| self.next_chunk(Some(&skipped), 2 * SIZE)).transpose()?;
        Ok(first.into_iter().chain(last.flatten()).collect())
    }

    fn load(&mut self, chunk: &Chunk) -> Result<()> {
        self.first_line = chunk.first_line;
        // The encoding is checked on the first pass only.
        if self.just_cut.take() == Some(*chunk) {
            self.block.check_encoding(self.file, chunk.first_line)?;
        } else {
            let mut handle = self.handle()?;
            self.block.read(self.file, &mut handle, chunk.start, chunk.len)?;
        }
        self.block.find_rows(self.file, chunk.first_line)?;
        self.block.find_wrong_field_counts(&self.file.header);
        Ok(())
    }

    fn len(&self) -> usize {
        self.block.len()
    }

    fn line(&self, row: usize) -> u64 {
        self.first_line + self.block.lines_before(row)
    }

    fn cell<'s>(&'s self, row: usize, field: usize, scratch: &'s mut Vec<u8>) -> Result<Cell<'s>> {
        let text = self.block.text(self.file, row, field, scratch);
        text.map(Cell::Text).ok_or_else(|| self.file.encoding.malformed().at(self.file.location(self.line(row))))
    }

    fn column(&self, field: usize) -> Result<Option<ColumnView<'_>>> {
        Ok(self.block.raw_column(field).map(ColumnView::Raw))
    }

    fn wrong_field_counts(&self) -> &[FieldCount] {
        &self.block.wrong_field_counts
    }

    fn as_csv(&self) -> Option<&CsvReader<'_>> {
        Some(self)
    }

    fn check_complete(&mut self) -> Result<()> {
        self.block.quote_error.take().map_or(Ok(()), Err)
    }
}
