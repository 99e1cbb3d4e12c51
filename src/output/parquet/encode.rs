//! Having polars encode pages, on any core, and gathering them into column chunks.

use std::error::Error;

use bytes::Bytes;
use parquet::file::metadata::ParquetMetaDataReader;
use parquet::schema::types::ColumnDescPtr;
use polars_arrow::array::{Array, BinaryArray, DictionaryArray, PrimitiveArray};
use polars_arrow::bitmap::Bitmap;
use polars_parquet::parquet::CowBuffer;
use polars_parquet::parquet::encoding::hybrid_rle::Encoder;
use polars_parquet::parquet::error::ParquetError;
use polars_parquet::parquet::page::{DataPage, DataPageHeader, DataPageHeaderV1};
use polars_parquet::parquet::schema::types::{PhysicalType, PrimitiveLogicalType, PrimitiveType};
use polars_parquet::parquet::statistics::BinaryStatistics;
use polars_parquet::parquet::write as file;
use polars_parquet::write::{
    CompressedPage, CompressionOptions, Descriptor, DynIter, DynStreamingIterator, Encoding, Nested, Page, ParquetType,
    SchemaDescriptor, StatisticsOptions, Version, WriteOptions, ZstdLevel, array_to_pages, compress,
    fallible_streaming_iterator, write_def_levels,
};

use super::chunk::ColumnChunk;
use super::new_column::Kind;

pub(super) type Encoded<T> = Result<T, Box<dyn Error>>;

/// Compression comes afterwards.
const OPTIONS: WriteOptions = WriteOptions {
    statistics: StatisticsOptions {
        min_value: true,
        max_value: true,
        distinct_count: false,
        null_count: true,
        // Long bounds would bloat the footer, which every reader loads whole.
        binary_statistics_truncate_length: Some(256),
    },
    version: Version::V1,
    compression: CompressionOptions::Uncompressed,
    data_page_size: None,
};
const WITHOUT_STATISTICS: WriteOptions = WriteOptions {
    statistics: StatisticsOptions { min_value: false, max_value: false, null_count: false, ..OPTIONS.statistics },
    ..OPTIONS
};

/// Some rows of one column, encoded and compressed.
#[derive(Default)]
pub(crate) struct Pages {
    pages: Vec<CompressedPage>,
    /// Readers disagree on where NaN sorts, so any bounds would make some of their filters lose rows.
    has_nan: bool,
}

impl Pages {
    pub(super) fn plain(values: &dyn Array, kind: Kind) -> Encoded<Self> {
        // Without a bitmap, the definition levels are written as one run.
        let validity = values.validity().filter(|validity| validity.unset_bits() > 0).cloned();
        let nesting = [Nested::primitive(validity.clone(), true, values.len())];
        let values = values.with_validity(validity);
        let doubles = values.as_any().downcast_ref::<PrimitiveArray<f64>>();
        let has_nan = doubles.is_some_and(|doubles| doubles.values_iter().any(|double| double.is_nan()));
        let options = if has_nan { WITHOUT_STATISTICS } else { OPTIONS };
        let pages = array_to_pages(&*values, page_type(kind), &nesting, options, Encoding::Plain)?;
        Ok(Self { pages: pages.map(|page| compressed(page?)).collect::<Encoded<_>>()?, has_nan })
    }

    /// Text from a short list, stored as a dictionary and an index of a few bits for each row that isn't null.
    ///
    /// `array_to_pages` would look for runs among the indexes. Classes have few, so polars' bit packer is called directly.
    pub(super) fn labels(labels: &[&str], indexes: &[u16], validity: Option<&Bitmap>) -> Encoded<Self> {
        let rows = validity.map_or(indexes.len(), Bitmap::len);
        let mut body = Vec::new();
        write_def_levels(&mut body, true, validity, rows, OPTIONS.version)?;
        let width = indexes.iter().fold(1, |all, index| all | index).ilog2() as u8 + 1;
        body.push(width);
        if !indexes.is_empty() {
            u32::bitpacked_encode(&mut body, indexes.iter().map(|&index| u32::from(index)), width.into())?;
        }
        let used = (0..).zip(labels).filter(|(index, _)| indexes.contains(index));
        let used: Vec<_> = used.map(|(_, label)| label.as_bytes().to_vec()).collect();
        let statistics = BinaryStatistics {
            primitive_type: page_type(Kind::Text),
            null_count: Some((rows - indexes.len()).try_into()?),
            distinct_count: None,
            min_value: used.iter().min().cloned(),
            max_value: used.iter().max().cloned(),
        };
        let header = DataPageHeader::V1(DataPageHeaderV1 {
            num_values: rows.try_into()?,
            encoding: Encoding::RleDictionary.into(),
            definition_level_encoding: Encoding::Rle.into(),
            repetition_level_encoding: Encoding::Rle.into(),
            statistics: Some(statistics.serialize()),
        });
        let column = Descriptor { primitive_type: page_type(Kind::Text), max_def_level: 1, max_rep_level: 0 };
        let data = Page::Data(DataPage::new(header, CowBuffer::Owned(body), column, rows));
        Ok(Self { pages: vec![compressed(dictionary_page(labels)?)?, compressed(data)?], has_nan: false })
    }

    pub(super) fn size(&self) -> usize {
        let size = |page: &CompressedPage| match page {
            CompressedPage::Data(page) => page.compressed_size(),
            CompressedPage::Dict(_) => 0,
        };
        self.pages.iter().map(size).sum()
    }

    /// Adds the rows that follow. If they have a dictionary, it must be the same.
    pub(super) fn append(&mut self, next: Self) {
        let is_first = self.pages.is_empty();
        self.pages.extend(next.pages.into_iter().filter(|page| is_first || matches!(page, CompressedPage::Data(_))));
        self.has_nan |= next.has_nan;
    }

    /// Writes the pages as a file of one column, in memory, from which they can be copied like an input's.
    pub(super) fn into_chunk(self, kind: Kind, column: &ColumnDescPtr, rows: usize) -> Encoded<ColumnChunk<Bytes>> {
        let schema = SchemaDescriptor::new("".into(), vec![ParquetType::PrimitiveType(page_type(kind))]);
        let options = file::WriteOptions { write_statistics: false, version: OPTIONS.version };
        let mut writer = file::FileWriter::new(Vec::with_capacity(self.size() + 4096), schema, options, None);
        let pages = fallible_streaming_iterator::convert(self.pages.iter().map(Ok::<_, ParquetError>));
        writer.write(rows as u64, DynIter::new(std::iter::once(Ok(DynStreamingIterator::new(pages)))))?;
        writer.end(None)?;

        let bytes = Bytes::from(writer.into_inner());
        let metadata = ParquetMetaDataReader::new().parse_and_finish(&bytes)?;
        let written = metadata.row_group(0).column(0);
        Ok(ColumnChunk::new(bytes, written, column, written.statistics().filter(|_| !self.has_nan).cloned())?)
    }
}

/// All that polars writes for a dictionary array with no rows.
fn dictionary_page(labels: &[&str]) -> Encoded<Page> {
    let labels = BinaryArray::<i64>::from_slice(labels).boxed();
    let array = DictionaryArray::<u8>::try_from_keys(PrimitiveArray::default(), labels, false)?;
    let nesting = [Nested::primitive(None, true, 0)];
    let mut pages =
        array_to_pages(&array, page_type(Kind::Text), &nesting, WITHOUT_STATISTICS, Encoding::RleDictionary)?;
    Ok(pages.next().ok_or("the dictionary page is missing")??)
}

fn compressed(page: Page) -> Encoded<CompressedPage> {
    Ok(compress(page, Vec::new(), CompressionOptions::Zstd(Some(ZstdLevel::try_new(1)?)))?)
}

/// polars needs a type for its statistics. The column's name is only in the output's schema.
fn page_type(kind: Kind) -> PrimitiveType {
    let (physical_type, logical_type) = match kind {
        Kind::Text => (PhysicalType::ByteArray, Some(PrimitiveLogicalType::String)),
        Kind::Double => (PhysicalType::Double, None),
        Kind::Integer => (PhysicalType::Int64, None),
    };
    PrimitiveType { logical_type, ..PrimitiveType::from_physical("values".into(), physical_type) }
}
