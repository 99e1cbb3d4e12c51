//! Reading a large row group a slice at a time: how many rows to take, and which pages hold them.

use std::io::{BufReader, Read, Seek};
use std::ops::Range;
use std::sync::OnceLock;

use polars_parquet::parquet::encoding::hybrid_rle::HybridRleDecoder;
use polars_parquet::parquet::metadata::Descriptor;
use polars_parquet::parquet::read::levels::get_bit_width;
use polars_parquet::parquet::schema::types::PhysicalType;
use polars_parquet::read::{ColumnChunkMetadata, RowGroupMetadata};
use polars_parquet_format::Encoding;

use super::pages::Pages;
use super::{FORMAT, byte_range};
use crate::error::Result;
use crate::guard;
use crate::input::arrow::{BATCH_ROWS, Decoded};
use crate::io::{Store, StoreReader};

/// About how many bytes of values a slice holds. A thread has a few copies of that at once.
const SLICE_BYTES: usize = 8 << 20;
/// No real row group needs more, but the sizes in a damaged file could ask for one for each row.
const MAX_SLICES: usize = 1 << 14;

/// How a row group is read.
pub(super) struct Slices {
    pub rows: usize,
    /// The pages of each leaf, or none if the group is read whole. A leaf whose pages can't be found is read whole
    /// too, which gives the error only if it is used.
    indexes: Vec<Option<PageIndex>>,
}

/// The ranges of a file that hold some rows of a leaf, and maybe more.
pub(super) struct Slice {
    pub bytes: [Range<u64>; 2],
    pub values: usize,
    /// The first row that starts in them.
    pub first_row: usize,
}

impl Slices {
    pub(super) fn new(file: &StoreReader, group: &RowGroupMetadata) -> Self {
        let (rows, columns) = (group.num_rows(), group.parquet_columns());
        let sizes = columns.iter().map(|column| decoded_size(file, column));
        let size = sizes.fold(1, usize::saturating_add);
        if rows <= 2 * BATCH_ROWS && size <= 2 * SLICE_BYTES {
            return Self { rows, indexes: Vec::new() };
        }
        let indexes = Vec::from_iter(columns.iter().map(|column| PageIndex::new(file, column).ok()));
        // A page is unpacked whole, so a slice smaller than its pages would do that work many times over.
        let page_bytes: usize = indexes.iter().flatten().map(|index| index.largest_page).sum();
        let page_rows = indexes.iter().flatten().map(|index| index.max_rows(rows)).max().unwrap_or(rows);
        let by_size = page_bytes.max(SLICE_BYTES) as u128 * rows as u128 / size as u128;
        let wanted = by_size.min(page_rows.max(BATCH_ROWS) as u128) as usize;
        Self { rows: wanted.max(rows.div_ceil(MAX_SLICES)), indexes }
    }

    pub(super) fn find(
        &self,
        store: &Store,
        leaf: usize,
        column: &ColumnChunkMetadata,
        rows: &Range<usize>,
    ) -> Result<Slice> {
        let Some(Some(index)) = self.indexes.get(leaf) else {
            return Ok(Slice { bytes: [0..0, byte_range(column)], values: column.num_values() as usize, first_row: 0 });
        };
        let descriptor = &column.descriptor().descriptor;
        let (first_rows, end_row) = if descriptor.max_rep_level == 0 {
            (&index.first_values, rows.end)
        } else {
            let count =
                || guard::decode(&store.name, FORMAT, || count_rows(pages(&store.reader()?, column)?, descriptor));
            // A list may go on in the page where the next row starts.
            (index.first_rows.get_or_init(count).as_ref().map_err(Clone::clone)?, rows.end + 1)
        };
        let last = index.offsets.len() - 1;
        let first = first_rows.partition_point(|&row| row <= rows.start).clamp(1, last) - 1;
        let end = first_rows.partition_point(|&row| row < end_row).clamp(first + 1, last);
        let dictionary = if first < index.dictionary_pages { byte_range(column).start..index.offsets[0] } else { 0..0 };
        Ok(Slice {
            bytes: [dictionary, index.offsets[first]..index.offsets[end]],
            values: index.first_values[end] - index.first_values[first],
            first_row: first_rows[first],
        })
    }
}

/// The data pages of a column chunk. Each list ends with an entry for the chunk's end.
#[derive(Default)]
struct PageIndex {
    offsets: Vec<u64>,
    /// How many values come before each page.
    first_values: Vec<usize>,
    /// In a list, how many rows start before each page. That takes unpacking them, so it waits until it is needed.
    first_rows: OnceLock<Result<Vec<usize>>>,
    /// The pages after this many don't need the dictionary.
    dictionary_pages: usize,
    /// The most bytes that must be unpacked to read one page.
    largest_page: usize,
}

impl PageIndex {
    fn new(file: &StoreReader, column: &ColumnChunkMetadata) -> Decoded<Self> {
        let (mut index, mut pages) = (Self::default(), pages(file, column)?);
        let (mut values, mut end, mut dictionary_size) = (0, 0, 0);
        while let Some(page) = pages.next()? {
            let mut size = page.unpacked_size()?;
            let Some(encoding) = page.encoding() else {
                dictionary_size = size;
                continue;
            };
            index.offsets.push(page.start);
            index.first_values.push(values);
            if matches!(encoding, Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY) {
                index.dictionary_pages = index.offsets.len();
                size += dictionary_size;
            }
            index.largest_page = index.largest_page.max(size);
            (values, end) = (values + page.values()?, page.body.end);
        }
        index.offsets.push(end);
        index.first_values.push(values);
        Ok(index)
    }

    /// About how many of the group's `rows` the longest page has.
    fn max_rows(&self, rows: usize) -> usize {
        let max_values = self.first_values.windows(2).map(|page| page[1] - page[0]).max().unwrap_or(0);
        let values = self.first_values[self.first_values.len() - 1].max(1);
        (max_values as u128 * rows as u128 / values as u128) as usize
    }
}

pub(super) fn pages(file: &StoreReader, column: &ColumnChunkMetadata) -> Decoded<Pages<BufReader<StoreReader>>> {
    let source = BufReader::with_capacity(512, file.clone());
    Pages::new(source, byte_range(column), column.num_values().try_into()?, column.compression())
}

/// About how many bytes a chunk's values take. Text from a dictionary takes far more than its pages.
fn decoded_size(file: &StoreReader, column: &ColumnChunkMetadata) -> usize {
    let from_dictionary = || {
        let page = pages(file, column).ok()?.next().ok()??;
        let entries = usize::try_from(page.header.dictionary_page_header.as_ref()?.num_values).ok()?;
        Some(page.unpacked_size().ok()?.checked_div(entries)?.saturating_mul(column.num_values() as usize))
    };
    let is_text = column.physical_type() == PhysicalType::ByteArray;
    let stored = usize::try_from(column.uncompressed_size()).unwrap_or(0);
    is_text.then(from_dictionary).flatten().unwrap_or(0).max(stored)
}

/// For each data page and then for the end, how many rows start before it. A row starts at each repetition level of 0.
fn count_rows(mut pages: Pages<impl Read + Seek>, column: &Descriptor) -> Decoded<Vec<usize>> {
    let (mut first_rows, mut rows) = (vec![0], 0);
    while let Some(page) = pages.next()? {
        if page.encoding().is_some() {
            let unpacked = pages.unpack(&page)?;
            let width = get_bit_width(column.max_rep_level);
            let levels = HybridRleDecoder::new(page.split(&unpacked, column)?.rep, width, page.values()?).collect()?;
            rows += levels.iter().filter(|&&level| level == 0).count();
            first_rows.push(rows);
        }
    }
    Ok(first_rows)
}
