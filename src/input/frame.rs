//! A data frame as input.

use polars::frame::DataFrame;
use polars::prelude::{CompatLevel, IntoColumn, NamedFrom, PolarsResult, Series, StructChunked};
use polars_arrow::array::StructArray;

use super::arrow::{ArrowReader, ArrowSource, BATCH_ROWS, Column};
use super::{Chunk, Cohort, Part, Reader, Source};
use crate::error::{Location, Result};
use crate::guard;
use crate::summary::{Input, InputFormat};
use crate::table::Header;

/// The fields of the struct that [`mixed_column`] makes.
const MIXED_FIELDS: [&str; 2] = ["cutline:text", "cutline:float"];

/// A column that has a text or a float in each row, as a pandas column may.
pub fn mixed_column(
    name: &str,
    texts: Vec<Option<String>>,
    floats: Vec<Option<f64>>,
) -> PolarsResult<polars::prelude::Column> {
    if floats.iter().all(Option::is_none) {
        return Ok(Series::new(name.into(), texts).into_column());
    }
    let fields = [Series::new(MIXED_FIELDS[0].into(), texts), Series::new(MIXED_FIELDS[1].into(), floats)];
    StructChunked::from_series(name.into(), fields[0].len(), fields.iter()).map(IntoColumn::into_column)
}

struct Frame {
    /// Shares its memory with the caller's.
    frame: DataFrame,
    header: Header,
    chunks: Vec<Chunk>,
}

/// The frame as a cohort of one part.
pub(crate) fn open(frame: &DataFrame) -> Result<Cohort> {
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
    let chunks = (0..frame.height()).step_by(BATCH_ROWS).map(chunk).collect();
    Cohort::new(vec![Part::new(Box::new(Frame { frame: frame.clone(), header, chunks }), Vec::new())])
}

impl Source for Frame {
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

impl ArrowSource for Frame {
    fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    fn decode(&self, chunk: &Chunk, field: usize) -> Result<Column> {
        let column = &self.frame.columns()[field];
        let decoded = guard::decode(column.name(), "column", || {
            let series = column.slice(chunk.start as i64, chunk.len).take_materialized_series().rechunk();
            let array = series.to_arrow(0, CompatLevel::newest());
            match array.as_any().downcast_ref::<StructArray>() {
                Some(mixed) if mixed.fields().iter().map(|field| field.name.as_str()).eq(MIXED_FIELDS) => {
                    let field = |index: usize| Column::new(&*mixed.values()[index]);
                    Ok(Column::Either(Box::new([field(0)?, field(1)?])))
                }
                _ => Column::new(&*array),
            }
        });
        decoded.map_err(|error| error.at(Location::default()))
    }
}
