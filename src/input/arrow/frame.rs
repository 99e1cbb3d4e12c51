//! A data frame as input.

use polars::frame::DataFrame;
use polars::prelude::CompatLevel;

use super::{BATCH_ROWS, Column};
use crate::error::Result;
use crate::guard;
use crate::input::{Chunk, Header};

pub(crate) struct Frame {
    /// Shares its memory with the caller's.
    frame: DataFrame,
    pub chunks: Vec<Chunk>,
}

impl Frame {
    pub(crate) fn new(frame: &DataFrame) -> Result<(Self, Header)> {
        let header = Header::new(frame.get_column_names().into_iter().map(ToString::to_string).collect(), None)?;
        let row_size = frame.estimated_size().div_ceil(frame.height().max(1)).max(1);
        let chunk = |start: usize| {
            let len = BATCH_ROWS.min(frame.height() - start);
            Chunk {
                start: start as u64,
                len,
                first_line: start as u64 + 1,
                bytes: (len * row_size) as u64,
                ..Chunk::default()
            }
        };
        Ok((
            Self { frame: frame.clone(), chunks: (0..frame.height()).step_by(BATCH_ROWS).map(chunk).collect() },
            header,
        ))
    }

    pub(crate) fn decode(&self, chunk: &Chunk, field: usize) -> Result<Column> {
        let column = &self.frame.columns()[field];
        guard::decode(column.name(), "column", || {
            let series = column.slice(chunk.start as i64, chunk.len).take_materialized_series().rechunk();
            Column::new(&*series.to_arrow(0, CompatLevel::newest()))
        })
    }
}
