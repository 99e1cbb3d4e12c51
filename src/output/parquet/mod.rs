//! The annotated table as Parquet.
//!
//! From Parquet, the input's column chunks are copied untouched, which keeps every type and is
//! several times faster than decoding them. All other columns are encoded here, a page to a batch.

mod copy;
mod metadata;
mod pages;

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::sync::{Arc, Mutex};

use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use self::copy::Originals;
use self::pages::{ChunkBuilder, Kind, PageBuilder};
use super::{Added, Field, Layout, PlacedRows, Sink};
use crate::error::Result;
use crate::guard;
use crate::input::Batch;
use crate::input::parquet::ParquetFile;
use crate::io::{Output, Target};
use crate::parallel::lock;
use crate::rows::Cells;

/// A row group that isn't copied ends at this many rows, or bytes.
const ROW_GROUP: (usize, usize) = (1 << 18, 32 << 20);

pub(super) struct ParquetTable<'a> {
    layout: &'a Layout<'a>,
    target: &'a Target,
    /// Present if every input is Parquet.
    originals: Option<Originals<'a>>,
    encoded: Vec<(Field, Kind)>,
    state: Mutex<State>,
}

struct State {
    writer: SerializedFileWriter<BufWriter<Output>>,
    chunks: Vec<ChunkBuilder>,
    rows: usize,
}

impl<'a> ParquetTable<'a> {
    pub(super) fn new(layout: &'a Layout<'a>, target: &'a Target) -> Result<Self> {
        let originals = Originals::open(layout.cohort)?;
        let copied = originals.as_ref().map_or(&[][..], Originals::fields);
        let kind = |field| match field {
            Field::Input(column) if !layout.roles.is_in_key(column) => Kind::Text,
            Field::Input(_) | Field::Added(Added::Score) => Kind::Double,
            Field::Added(Added::Rank) => Kind::Integer,
            Field::Added(added) => Kind::Labels(added.labels(layout.classes).into_iter().map(str::to_owned).collect()),
        };
        let encoded: Vec<_> =
            layout.fields().into_iter().skip(copied.len()).map(|field| (field, kind(field))).collect();
        let named: Vec<_> =
            distinct_names(layout).into_iter().skip(copied.len()).zip(encoded.iter().map(|(_, kind)| kind)).collect();

        let output = BufWriter::with_capacity(256 << 10, target.open()?);
        let state = writing(target, || {
            let new_fields = named.iter().map(|(name, kind)| kind.field(name).map(Arc::new));
            let fields = copied.iter().cloned().map(Ok).chain(new_fields).collect::<ParquetResult<_>>()?;
            // The writer can't close a file that mixes copied chunks with page indexes.
            let properties = WriterProperties::builder()
                .set_statistics_enabled(EnabledStatistics::Chunk)
                .set_offset_index_disabled(true)
                .set_key_value_metadata(
                    originals.as_ref().and_then(Originals::metadata).map(|entries| metadata::extended(entries, &named)),
                );
            let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
            let writer = SerializedFileWriter::new(output, Arc::new(schema), Arc::new(properties.build()))?;
            let columns = writer.schema_descr().columns();
            let new_columns = columns[columns.len() - encoded.len()..].iter().zip(&encoded);
            let chunks = new_columns
                .map(|(column, (_, kind))| ChunkBuilder::new(Arc::clone(column), kind))
                .collect::<ParquetResult<_>>()?;
            Ok(State { writer, chunks, rows: 0 })
        })?;
        Ok(Self { layout, target, originals, encoded, state: Mutex::new(state) })
    }

    /// Copied chunks hold every row, so then a rejected one stays, with a null class.
    fn rows(&self, placed: &PlacedRows<'_>) -> Vec<usize> {
        if self.originals.is_some() { (0..placed.assigned.outcomes.len()).collect() } else { placed.kept().collect() }
    }

    fn end_row_group(&self, state: &mut State, batch: Option<&Batch<'_>>) -> Result<()> {
        let copies =
            self.originals.as_ref().zip(batch).map(|(originals, batch)| originals.row_group(batch)).transpose()?;
        writing(self.target, || {
            let mut group = state.writer.next_row_group()?;
            if let Some(copies) = copies {
                copies.append_to(&mut group)?;
            }
            for chunk in &mut state.chunks {
                let (bytes, summary) = chunk.take(state.rows)?;
                group.append_column(&bytes, summary)?;
            }
            state.rows = 0;
            group.close().map(drop)
        })
    }
}

impl Sink for ParquetTable<'_> {
    /// A page of each column, with its size unpacked.
    type Prepared = Vec<(usize, Vec<u8>)>;

    fn prepare(&self, placed: &PlacedRows<'_>, pages: &mut Self::Prepared) -> Result<()> {
        let batch = placed.batch;
        pages.clear();
        let (rows, classes) = (self.rows(placed), self.layout.classes.len());
        let (mut scratch, mut formatted) = (Vec::new(), Vec::new());
        for (field, kind) in self.encoded.iter().filter(|_| !rows.is_empty()) {
            let mut page = PageBuilder::new(kind, rows.len());
            match *field {
                Field::Added(added @ Added::Score) => rows.iter().for_each(|&row| {
                    page.push(
                        added.value(&placed.parsed.keys, placed.assigned, row, classes).to_f64().map(f64::to_le_bytes),
                    )
                }),
                Field::Added(added @ Added::Rank) => rows.iter().for_each(|&row| {
                    page.push(
                        added.value(&placed.parsed.keys, placed.assigned, row, classes).to_i64().map(i64::to_le_bytes),
                    )
                }),
                Field::Added(added) => {
                    page.push_labels(rows.iter().map(|&row| added.label(placed.assigned.outcomes[row], classes)))
                }
                Field::Input(column) => {
                    for &row in &rows {
                        let cell = batch.cell(row, column, &mut scratch);
                        match self.layout.value(batch.part_index, column, cell) {
                            Some(value) => page.push(value.score().map(|score| score.to_f64().to_le_bytes())),
                            None => page.push_text(cell.text(&mut formatted)),
                        }
                    }
                }
            }
            let mut bytes = Vec::new();
            let unpacked_size = page.finish(&mut bytes).map_err(|error| self.target.failed(error))?;
            pages.push((unpacked_size, bytes));
        }
        Ok(())
    }

    fn commit(&self, placed: &PlacedRows<'_>, pages: &mut Self::Prepared) -> Result<()> {
        let batch = placed.batch;
        let state = &mut *lock(&self.state);
        state.rows += if self.originals.is_some() { batch.len() } else { placed.kept().count() };
        for (chunk, (unpacked_size, page)) in state.chunks.iter_mut().zip(pages.drain(..)) {
            chunk.add(&page, unpacked_size);
        }
        let is_complete = match batch.part.source_as::<ParquetFile>() {
            Some(file) if self.originals.is_some() => file.ends_row_group(batch.chunk),
            _ => state.rows >= ROW_GROUP.0 || state.chunks.iter().map(ChunkBuilder::len).sum::<usize>() >= ROW_GROUP.1,
        };
        if is_complete { self.end_row_group(state, Some(batch)) } else { Ok(()) }
    }

    fn finish(&self) -> Result<()> {
        let state = &mut *lock(&self.state);
        if state.rows > 0 {
            self.end_row_group(state, None)?;
        }
        writing(self.target, || state.writer.finish().and_then(|_| Ok(state.writer.inner_mut().flush()?)))
    }
}

fn writing<T>(target: &Target, work: impl FnOnce() -> ParquetResult<T>) -> Result<T> {
    guard::catch(work).map_err(|panic| target.failed(panic))?.map_err(|error| match error {
        ParquetError::External(cause) => target.failed(cause),
        error => target.failed(error),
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
