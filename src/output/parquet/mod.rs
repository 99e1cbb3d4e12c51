//! The annotated table as Parquet.
//!
//! From Parquet, the input's column chunks are copied untouched, which keeps every type and is
//! several times faster than decoding them. All other columns are encoded a batch at a time, on the workers.

mod chunk;
mod convert;
mod copy;
mod encode;
mod input_column;
mod metadata;
mod new_column;
mod recode;
mod schema;
mod widen;

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::sync::{Arc, Mutex};

use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{ColumnDescPtr, Type};

use self::copy::{InputChunk, Originals};
use self::encode::{Encoded, Pages};
pub(super) use self::new_column::Kind;
use self::new_column::NewColumn;
use super::{Field, Layout, PlacedRows, Sink};
use crate::error::Result;
use crate::guard;
use crate::input::parquet::ParquetFile;
use crate::io::{Output, Target};
use crate::parallel::lock;
use crate::rows::Cells;

/// A row group that isn't copied ends at this many rows, or bytes.
const ROW_GROUP_ROWS: usize = 1 << 18;
const ROW_GROUP_BYTES: usize = 32 << 20;

pub(super) struct ParquetTable<'a> {
    layout: &'a Layout<'a>,
    target: &'a Target,
    /// The files to copy column chunks from, if every input is Parquet.
    originals: Option<Originals<'a>>,
    new_columns: Vec<NewColumn>,
    /// The output's leaves: first the input columns', and then one for each new column.
    leaves: Vec<ColumnDescPtr>,
    state: Mutex<State>,
}

struct State {
    writer: SerializedFileWriter<BufWriter<Output>>,
    /// The unfinished row group: its pages for each new column, and its length.
    pages: Vec<Pages>,
    rows: usize,
}

impl<'a> ParquetTable<'a> {
    pub(super) fn new(layout: &'a Layout<'a>, target: &'a Target) -> Result<Self> {
        let originals = Originals::open(layout.cohort)?;
        let copied = originals.as_ref().map_or(&[][..], |originals| &originals.columns);
        let named = distinct_names(layout).into_iter().zip(layout.fields()).skip(copied.len());
        let new_columns: Vec<_> = named.map(|(name, field)| NewColumn::new(name, field, layout)).collect();

        let output = BufWriter::with_capacity(256 << 10, target.open()?);
        let state = writing(target, || {
            let new_fields = new_columns.iter().map(|column| column.parquet_type().map(Arc::new));
            let fields = copied
                .iter()
                .map(|column| Ok(column.parquet_type.clone()))
                .chain(new_fields)
                .collect::<ParquetResult<_>>()?;
            // The writer can't close a file that mixes copied chunks with page indexes.
            let properties = WriterProperties::builder()
                .set_statistics_enabled(EnabledStatistics::Chunk)
                .set_offset_index_disabled(true)
                .set_key_value_metadata(
                    originals
                        .as_ref()
                        .and_then(Originals::metadata)
                        .map(|entries| metadata::updated(entries, copied, &new_columns)),
                );
            let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
            let writer = SerializedFileWriter::new(output, Arc::new(schema), Arc::new(properties.build()))?;
            Ok(State { writer, pages: new_columns.iter().map(|_| Pages::default()).collect(), rows: 0 })
        })?;
        let leaves = state.writer.schema_descr().columns().to_vec();
        Ok(Self { layout, target, originals, new_columns, leaves, state: Mutex::new(state) })
    }

    /// Copied chunks hold every row, so then a rejected one stays, with a null class.
    fn rows(&self, placed: &PlacedRows<'_>) -> Vec<usize> {
        if self.originals.is_some() { (0..placed.assigned.outcomes.len()).collect() } else { placed.kept().collect() }
    }

    fn end_row_group(&self, state: &mut State, copies: Vec<InputChunk>) -> Result<()> {
        let encoded = &self.leaves[self.leaves.len() - self.new_columns.len()..];
        let rows = std::mem::take(&mut state.rows);
        writing(self.target, || {
            let mut group = state.writer.next_row_group()?;
            for chunk in copies {
                match chunk {
                    InputChunk::Copied(chunk) => chunk.append_to(&mut group, rows)?,
                    InputChunk::Recoded(chunk) => chunk.append_to(&mut group, rows)?,
                }
            }
            for ((pages, column), leaf) in state.pages.iter_mut().zip(&self.new_columns).zip(encoded) {
                std::mem::take(pages).into_chunk(column.kind, leaf, rows)?.append_to(&mut group, rows)?;
            }
            group.close()?;
            Ok(())
        })
    }
}

#[derive(Default)]
pub(super) struct Prepared {
    /// The pages of each new column, or none if the batch keeps no rows.
    pages: Vec<Pages>,
    /// The input's chunks, if the batch ends a row group that is copied.
    copies: Option<Vec<InputChunk>>,
}

impl Sink for ParquetTable<'_> {
    type Prepared = Prepared;

    fn prepare(&self, placed: &PlacedRows<'_>, prepared: &mut Prepared) -> Result<()> {
        *prepared = Prepared::default();
        let (batch, rows) = (placed.batch, self.rows(placed));
        if rows.is_empty() {
            return Ok(());
        }
        for column in &self.new_columns {
            prepared.pages.push(writing(self.target, || column.encode(self.layout, placed, &rows))?);
        }
        if let Some(originals) = &self.originals
            && batch.part.source_as::<ParquetFile>().is_some_and(|file| file.ends_row_group(batch.chunk))
        {
            prepared.copies = Some(originals.row_group(batch, &self.leaves)?);
        }
        Ok(())
    }

    fn commit(&self, placed: &PlacedRows<'_>, prepared: &mut Prepared) -> Result<()> {
        let Prepared { pages, copies } = std::mem::take(prepared);
        let state = &mut *lock(&self.state);
        state.rows += if self.originals.is_some() { placed.batch.len() } else { placed.kept().count() };
        for (so_far, next) in state.pages.iter_mut().zip(pages) {
            so_far.append(next);
        }
        let is_complete = match self.originals {
            Some(_) => copies.is_some(),
            None => {
                state.rows >= ROW_GROUP_ROWS || state.pages.iter().map(Pages::size).sum::<usize>() >= ROW_GROUP_BYTES
            }
        };
        if is_complete { self.end_row_group(state, copies.unwrap_or_default()) } else { Ok(()) }
    }

    fn finish(&self) -> Result<()> {
        let state = &mut *lock(&self.state);
        if state.rows > 0 {
            self.end_row_group(state, Vec::new())?;
        }
        writing(self.target, || {
            state.writer.finish()?;
            Ok(state.writer.inner_mut().flush()?)
        })
    }
}

fn writing<T>(target: &Target, work: impl FnOnce() -> Encoded<T>) -> Result<T> {
    guard::catch(work).map_err(|panic| target.failed(panic))?.map_err(|error| match error.downcast_ref() {
        Some(ParquetError::External(cause)) => target.failed(cause),
        _ => target.failed(error),
    })
}

/// Parquet needs every column named, and no two alike.
fn distinct_names(layout: &Layout<'_>) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |(position, field): (usize, Field)| {
        let mut name = layout.name(field);
        if name.is_empty() || (matches!(field, Field::Input(_)) && !layout.has_header()) {
            name = format!("column_{position}");
        }
        while !taken.insert(name.clone()) {
            name = format!("{name}_{position}");
        }
        name
    };
    (1..).zip(layout.fields()).map(name).collect()
}
