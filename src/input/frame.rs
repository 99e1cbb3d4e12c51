//! A data frame as input: named columns of Arrow arrays, whichever library made them.

use polars_arrow::array::{Array, Float64Array};
use polars_arrow::compute::aggregate::estimated_bytes_size;

use super::arrow::{ArrowReader, ArrowSource, BATCH_ROWS, Column, Decoded};
use super::{Chunk, Cohort, Part, Reader, Source};
use crate::error::{Location, Result};
use crate::guard;
use crate::summary::{Input, InputFormat};
use crate::table::Header;

/// A table in memory. A clone shares the arrays' buffers.
#[derive(Clone)]
pub struct Frame {
    /// The length of each column that has arrays.
    pub rows: usize,
    /// Two may have the same name.
    pub columns: Vec<FrameColumn>,
}

/// A column of a [`Frame`].
#[derive(Clone)]
pub struct FrameColumn {
    /// The column's name.
    pub name: String,
    /// Runs of rows in order, all of one type. Without any, every cell is empty.
    pub arrays: Vec<Box<dyn Array>>,
    /// If the column mixes texts and floats, as one of pandas may: the floats, in the rows where `arrays` have nulls.
    pub floats: Option<Float64Array>,
}

impl FrameColumn {
    /// A column of one type.
    pub fn new(name: impl Into<String>, arrays: impl Into<Vec<Box<dyn Array>>>) -> Self {
        Self { name: name.into(), arrays: arrays.into(), floats: None }
    }

    /// The `len` rows from `start`.
    pub(crate) fn decode(&self, mut start: usize, mut len: usize) -> Decoded<Column> {
        let floats = self.floats.as_ref().map(|floats| Column::Double(floats.clone().sliced(start, len)));
        let mut slices = Vec::new();
        for array in &self.arrays {
            let taken = array.len().saturating_sub(start).min(len);
            if taken > 0 {
                slices.push(array.sliced(start, taken));
            }
            start = start.saturating_sub(array.len());
            len -= taken;
        }
        let column = Column::joined(&slices)?;
        Ok(if let Some(floats) = floats { Column::Either(Box::new([column, floats])) } else { column })
    }
}

struct FrameSource {
    frame: Frame,
    header: Header,
    chunks: Vec<Chunk>,
}

/// The frame as a cohort of one part.
pub(crate) fn open(frame: &Frame) -> Result<Cohort> {
    let header = Header::new(frame.columns.iter().map(|column| column.name.clone()).collect(), None)?;
    let arrays = frame.columns.iter().flat_map(|column| &column.arrays);
    let size: usize = arrays.map(|array| estimated_bytes_size(&**array)).sum();
    let row_size = size.div_ceil(frame.rows.max(1)).max(1);
    let chunk = |start: usize| {
        let len = BATCH_ROWS.min(frame.rows - start);
        Chunk {
            start: start as u64,
            len,
            first_line: start as u64 + 1,
            bytes: (len * row_size) as u64,
            ..Chunk::default()
        }
    };
    let chunks = (0..frame.rows).step_by(BATCH_ROWS).map(chunk).collect();
    Cohort::new(vec![Part::new(Box::new(FrameSource { frame: frame.clone(), header, chunks }), Vec::new())])
}

impl Source for FrameSource {
    fn header(&self) -> &Header {
        &self.header
    }

    fn describe(&self) -> Input {
        Input::new("data frame", InputFormat::Frame)
    }

    fn size(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.bytes).sum()
    }

    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(ArrowReader::new(self))
    }
}

impl ArrowSource for FrameSource {
    fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    fn decode(&self, chunk: &Chunk, field: usize) -> Result<Column> {
        let column = &self.frame.columns[field];
        let decoded = guard::decode(&column.name, "column", || column.decode(chunk.start as usize, chunk.len));
        decoded.map_err(|error| error.at(Location::default()))
    }
}
