//! Arrow arrays as cells, for Parquet files and data frames.

mod column;
mod nested;
mod text;
mod text_column;

use std::cell::OnceCell;

pub(crate) use self::column::Column;
pub(super) use self::nested::Nested;
pub(crate) use self::text::uuid;
pub(crate) use self::text_column::TextColumn;
use super::{Chunk, ColumnView, Reader, Source};
use crate::rows::Cell;

/// Rows in a batch: enough that starting a decoder is cheap, few enough that a wide batch stays small.
pub(super) const BATCH_ROWS: usize = 1 << 17;

/// The result of a library's work. [`guard::decode`](crate::guard::decode) turns its error into one of ours.
pub(crate) type Decoded<T> = Result<T, Box<dyn std::error::Error>>;

/// A source that is decoded a column at a time.
pub(super) trait ArrowSource: Source {
    fn chunks(&self) -> &[Chunk];

    fn decode(&self, chunk: &Chunk, field: usize) -> crate::error::Result<Column>;

    /// See [`Reader::all_have_digits`].
    fn all_have_digits(&self, _chunk: &Chunk, _field: usize) -> bool {
        false
    }
}

/// The columns of one batch. Each is decoded when it is first needed, so most never are.
pub(super) struct ArrowReader<'a, S> {
    source: &'a S,
    chunk: Chunk,
    columns: Vec<OnceCell<crate::error::Result<Column>>>,
}

impl<'a, S: ArrowSource> ArrowReader<'a, S> {
    pub(super) fn new(source: &'a S) -> Self {
        let columns = source.header().names.iter().map(|_| OnceCell::new()).collect();
        Self { source, chunk: Chunk::default(), columns }
    }

    #[inline]
    fn decoded(&self, field: usize) -> crate::error::Result<&Column> {
        let in_column = |error: crate::error::Error| error.in_column(&self.source.header().names[field]);
        let decode = || self.source.decode(&self.chunk, field).map_err(in_column);
        self.columns[field].get_or_init(decode).as_ref().map_err(Clone::clone)
    }
}

impl<S: ArrowSource> Reader for ArrowReader<'_, S> {
    fn next_chunk(&mut self, previous: Option<&Chunk>, _: usize) -> crate::error::Result<Option<Chunk>> {
        Ok(Chunk::after(previous, self.source.chunks()))
    }

    fn edge_chunks(&mut self) -> crate::error::Result<Vec<Chunk>> {
        const ROWS: usize = 256;
        let chunks = self.source.chunks();
        let Some((first, last)) = chunks.first().zip(chunks.last()) else { return Ok(Vec::new()) };
        let skipped = last.len.saturating_sub(ROWS) as u64;
        let end = Chunk {
            start: last.start + skipped,
            len: last.len.min(ROWS),
            first_line: last.first_line + skipped,
            ..*last
        };
        Ok(vec![Chunk { len: first.len.min(ROWS), ..*first }, end])
    }

    fn load(&mut self, chunk: &Chunk) -> crate::error::Result<()> {
        self.release();
        self.chunk = *chunk;
        Ok(())
    }

    fn len(&self) -> usize {
        self.chunk.len
    }

    fn line(&self, row: usize) -> u64 {
        self.chunk.first_line + row as u64
    }

    fn cell<'s>(&'s self, row: usize, field: usize, _: &'s mut Vec<u8>) -> crate::error::Result<Cell<'s>> {
        self.decoded(field).map(|column| column.cell(row))
    }

    fn column(&self, field: usize) -> crate::error::Result<Option<ColumnView<'_>>> {
        self.decoded(field).map(Column::view)
    }

    fn all_have_digits(&self, field: usize) -> bool {
        self.source.all_have_digits(&self.chunk, field)
    }

    fn release(&mut self) {
        self.columns.fill_with(OnceCell::new);
    }
}
