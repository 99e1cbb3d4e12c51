//! Copying the column chunks of Parquet input.

use std::io::{BufReader, Read};

use bytes::Bytes;
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::{KeyValue, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use parquet::schema::types::{ColumnDescPtr, TypePtr};

use super::chunk::ColumnChunk;
use crate::error::{Code, Error, Result};
use crate::guard;
use crate::input::parquet::ParquetFile;
use crate::input::{Batch, Cohort};
use crate::io::{Store, StoreReader};
use crate::text::quoted;

pub(super) struct Originals<'a>(Vec<Original<'a>>);

struct Original<'a> {
    store: &'a Store,
    metadata: ParquetMetaData,
    /// Where it has each leaf column of the first part.
    leaves: Vec<usize>,
}

impl<'a> Originals<'a> {
    /// `None` unless every part is Parquet.
    pub(super) fn open(cohort: &'a Cohort) -> Result<Option<Self>> {
        let stores = cohort.parts.iter().map(|part| part.source_as::<ParquetFile>().map(|file| &file.store));
        let Some(stores) = stores.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let mut originals: Vec<Original<'_>> = Vec::new();
        for store in stores {
            let metadata = guard::decode(&store.name, "Parquet file", || {
                Ok(ParquetMetaDataReader::new().parse_and_finish(&File::open(store)?)?)
            })?;
            let first = originals.first().map_or((store, &metadata), |first| (first.store, &first.metadata));
            let own = metadata.file_metadata().schema_descr().columns();
            let leaves = first.1.file_metadata().schema_descr().columns().iter().map(|wanted| {
                own.iter().position(|column| column == wanted).ok_or_else(|| {
                    Error::new(
                        Code::PartsDiffer,
                        format!(
                            "it doesn't store the column {} just as {} does",
                            quoted(&wanted.path().string()),
                            first.0.name
                        ),
                    )
                    .in_file(&store.name)
                    .with_hint("write all the parts with one schema, or choose another output format")
                })
            });
            let leaves = leaves.collect::<Result<_>>()?;
            originals.push(Original { store, metadata, leaves });
        }
        Ok(Some(Self(originals)))
    }

    pub(super) fn fields(&self) -> &[TypePtr] {
        self.0[0].metadata.file_metadata().schema().get_fields()
    }

    pub(super) fn metadata(&self) -> Option<&[KeyValue]> {
        self.0[0].metadata.file_metadata().key_value_metadata().map(Vec::as_slice)
    }

    /// The chunks of the batch's row group, as the output's `columns`.
    pub(super) fn row_group(&self, batch: &Batch<'_>, columns: &[ColumnDescPtr]) -> Result<Vec<ColumnChunk<File>>> {
        let Original { store, metadata, leaves } = &self.0[batch.part_index];
        guard::decode(&store.name, "Parquet file", || {
            let group = metadata.row_group(batch.chunk.row_group);
            let file = File::open(store)?;
            let chunks = leaves.iter().zip(columns).map(|(&leaf, column)| {
                let found = group.column(leaf);
                let buffer_size = found.compressed_size().clamp(0, 256 << 10) as usize;
                ColumnChunk::new(File { buffer_size, ..file.clone() }, found, column, found.statistics().cloned())
            });
            Ok(chunks.collect::<ParquetResult<_>>()?)
        })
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
