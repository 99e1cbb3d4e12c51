//! A finished column chunk, on its way into the output.

use std::io::Write;
use std::sync::Arc;

use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::ChunkReader;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::file::statistics::Statistics;
use parquet::file::writer::SerializedRowGroupWriter;
use parquet::schema::types::ColumnDescPtr;

pub(super) struct ColumnChunk<F> {
    file: F,
    metadata: ColumnChunkMetaData,
}

impl<F: ChunkReader> ColumnChunk<F> {
    /// The chunk that `file` has at `found`, as a chunk of the output's `column`.
    pub(super) fn new(
        file: F,
        found: &ColumnChunkMetaData,
        column: &ColumnDescPtr,
        statistics: Option<Statistics>,
    ) -> Result<Self> {
        let mut metadata = ColumnChunkMetaData::builder(column.clone())
            .set_compression_codec(found.compression_codec())
            .set_encodings_mask(*found.encodings_mask())
            .set_num_values(found.num_values())
            .set_total_compressed_size(found.compressed_size())
            .set_total_uncompressed_size(found.uncompressed_size())
            .set_data_page_offset(found.data_page_offset())
            // Some writers put 0 here when there is no dictionary.
            .set_dictionary_page_offset(found.dictionary_page_offset().filter(|&offset| offset > 0))
            .set_unencoded_byte_array_data_bytes(found.unencoded_byte_array_data_bytes())
            .set_repetition_level_histogram(found.repetition_level_histogram().cloned())
            .set_definition_level_histogram(found.definition_level_histogram().cloned());
        if let Some(statistics) = statistics {
            metadata = metadata.set_statistics(statistics);
        }
        if let Some(statistics) = found.geo_statistics() {
            metadata = metadata.set_geo_statistics(Box::new(statistics.clone()));
        }
        Ok(Self { file, metadata: metadata.build()? })
    }

    pub(super) fn into_pages(self, rows: usize) -> Result<SerializedPageReader<F>> {
        SerializedPageReader::new(Arc::new(self.file), &self.metadata, rows, None)
    }

    pub(super) fn append_to<W: Write + Send>(
        self,
        group: &mut SerializedRowGroupWriter<'_, W>,
        rows: usize,
    ) -> Result<()> {
        let closed = ColumnCloseResult {
            bytes_written: self.metadata.compressed_size() as u64,
            rows_written: rows as u64,
            metadata: self.metadata,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        group.append_column(&self.file, closed)
    }
}
