//! The column chunks of Parquet input, for the output. Each is copied, unless its type was widened.

use std::io::{BufReader, Read};

use bytes::Bytes;
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::{KeyValue, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use parquet::schema::types::ColumnDescPtr;

use super::chunk::ColumnChunk;
use super::convert::LeafType;
use super::input_column::{InputColumn, PartColumn, stored_differently};
use super::recode::recode;
use super::widen::LeafSource;
use crate::error::Result;
use crate::guard;
use crate::input::parquet::{Decoded, FORMAT, ParquetFile};
use crate::input::{Batch, Cohort};
use crate::io::{Store, StoreReader};

pub(super) struct Originals<'a> {
    parts: Vec<Original<'a>>,
    /// The first part's own columns, which are the cohort's first.
    pub columns: Vec<InputColumn>,
}

struct Original<'a> {
    file: &'a ParquetFile,
    metadata: ParquetMetaData,
}

pub(super) enum InputChunk {
    Copied(ColumnChunk<File>),
    Recoded(ColumnChunk<Bytes>),
}

impl<'a> Originals<'a> {
    /// `None` unless every part is Parquet.
    pub(super) fn open(cohort: &'a Cohort) -> Result<Option<Self>> {
        let files = cohort.parts.iter().map(|part| part.source_as::<ParquetFile>());
        let Some(files) = files.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let parts = files.into_iter().map(Original::open).collect::<Result<Vec<_>>>()?;
        let input_column = |column: usize| {
            let in_parts = cohort.parts.iter().zip(&parts).map(|(part, Original { file, metadata })| {
                let lacks = || stored_differently(&cohort.names[column], &part.name, &cohort.parts[0].name);
                let field = part.field(column).ok_or_else(lacks)?;
                Ok(PartColumn { file, schema: metadata.file_metadata().schema_descr(), field })
            });
            InputColumn::new(&in_parts.collect::<Result<Vec<_>>>()?)
        };
        let columns = (0..parts[0].file.columns.len()).map(input_column).collect::<Result<_>>()?;
        Ok(Some(Self { parts, columns }))
    }

    pub(super) fn metadata(&self) -> Option<&[KeyValue]> {
        self.parts[0].metadata.file_metadata().key_value_metadata().map(Vec::as_slice)
    }

    /// The chunks of the batch's row group, as the first of the output's `leaves`.
    pub(super) fn row_group(&self, batch: &Batch<'_>, leaves: &[ColumnDescPtr]) -> Result<Vec<InputChunk>> {
        let part = &self.parts[batch.part_index];
        let (store, file) = (&part.file.store, File::open(&part.file.store)?);
        let sources = self.columns.iter().flat_map(|column| &column.sources[batch.part_index]);
        let chunk = |(source, leaf): (&LeafSource, &ColumnDescPtr)| {
            guard::decode(&store.name, FORMAT, || part.chunk(&file, batch.chunk.row_group, source, leaf))
                .map_err(|error| error.or_in_file(&store.name).in_column(&leaf.path().parts()[0]))
        };
        sources.zip(leaves).map(chunk).collect()
    }
}

impl<'a> Original<'a> {
    fn open(file: &'a ParquetFile) -> Result<Self> {
        guard::decode(&file.store.name, FORMAT, || {
            Ok(Self { file, metadata: ParquetMetaDataReader::new().parse_and_finish(&File::open(&file.store)?)? })
        })
    }

    fn chunk(&self, file: &File, row_group: usize, source: &LeafSource, leaf: &ColumnDescPtr) -> Decoded<InputChunk> {
        let found = self.metadata.row_group(row_group).column(source.leaf);
        let (scalar, stored) = (self.file.scalar(source.leaf), &found.column_descr_ptr());
        let has_same_levels = source.levels.iter().copied().eq(0..=leaf.max_def_level());
        let wide = LeafType { scalar: &source.scalar, stored: leaf };
        if !has_same_levels || !(LeafType { scalar, stored }).is_stored_like(wide) {
            let rows = self.metadata.row_group(row_group).num_rows().try_into()?;
            let pages =
                ColumnChunk::new(File { buffer_size: 512, ..file.clone() }, found, stored, None)?.into_pages(rows)?;
            return recode(pages, (scalar, stored), source, leaf).map(InputChunk::Recoded);
        }
        self.file.verify_checksums(&file.reader, row_group, source.leaf)?;
        let file = File { buffer_size: found.compressed_size().clamp(0, 64 << 10) as usize, ..file.clone() };
        Ok(InputChunk::Copied(ColumnChunk::new(file, found, leaf, found.statistics().cloned())?))
    }
}

/// An input as the `parquet` crate reads it.
#[derive(Clone)]
pub(super) struct File {
    reader: StoreReader,
    len: u64,
    buffer_size: usize,
}

impl File {
    fn open(store: &Store) -> Result<Self> {
        Ok(Self { reader: store.reader()?, len: store.len, buffer_size: 0 })
    }
}

impl Length for File {
    fn len(&self) -> u64 {
        self.len
    }
}

impl ChunkReader for File {
    type T = BufReader<StoreReader>;

    fn get_read(&self, start: u64) -> ParquetResult<Self::T> {
        Ok(BufReader::with_capacity(self.buffer_size, self.reader.clone().at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> ParquetResult<Bytes> {
        let mut bytes = vec![0; length];
        self.reader.clone().at(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
