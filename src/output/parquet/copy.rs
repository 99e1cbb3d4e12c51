//! Copying the column chunks of Parquet input.

use std::io::{BufReader, Read, Write};

use bytes::Bytes;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::{KeyValue, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::writer::SerializedRowGroupWriter;
use parquet::schema::types::TypePtr;

use super::pages::closed;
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

/// One row group, ready to copy.
pub(super) struct Copies {
    file: File,
    chunks: Vec<ColumnCloseResult>,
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

    pub(super) fn row_group(&self, batch: &Batch<'_>) -> Result<Copies> {
        let Original { store, metadata, leaves } = &self.0[batch.part_index];
        guard::decode(&store.name, "Parquet file", || {
            let group = metadata.row_group(batch.chunk.row_group);
            let chunks = leaves.iter().map(|&leaf| {
                let column = group.column(leaf).clone();
                // Some writers put 0 here when there is no dictionary.
                let dictionary = column.dictionary_page_offset().filter(|&offset| offset > 0);
                Ok(closed(
                    column.into_builder().set_dictionary_page_offset(dictionary).build()?,
                    group.num_rows() as u64,
                ))
            });
            Ok(Copies { file: File::open(store)?, chunks: chunks.collect::<ParquetResult<_>>()? })
        })
    }
}

impl Copies {
    pub(super) fn append_to<W: Write + Send>(self, group: &mut SerializedRowGroupWriter<'_, W>) -> ParquetResult<()> {
        self.chunks.into_iter().try_for_each(|chunk| {
            let buffer_size = chunk.bytes_written.min(256 << 10) as usize;
            group.append_column(&File { buffer_size, reader: self.file.reader.clone(), ..self.file }, chunk)
        })
    }
}

/// An input as the `parquet` crate reads it.
struct File {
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
