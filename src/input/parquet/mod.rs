//! A Parquet file as input.
//!
//! polars decodes, but is handed the bytes of one column at a time. Its own reader maps the whole
//! file, which counts against memory, and kills the process if the file shrinks.

mod pages;

use std::error::Error as StdError;
use std::io::Cursor;
use std::ops::Range;

use polars_arrow::compute::concatenate::concatenate;
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_parquet::parquet::read::{PageMetaData, read_metadata};
use polars_parquet::parquet::statistics::Statistics;
use polars_parquet::read::{
    BasicDecompressor, ColumnChunkMetadata, FileMetadata, Filter, PageReader, RowGroupMetadata, column_iter_to_arrays,
    infer_schema,
};

use self::pages::{Pages, Slice};
use super::arrow::{ArrowReader, ArrowSource, BATCH_ROWS, Column};
use super::{Chunk, Cohort, Reader, Source};
use crate::error::{Code, Error, Result};
use crate::guard;
use crate::io::Store;
use crate::summary::{Input, InputFormat};
use crate::table::Header;
use crate::text::quoted;

const FORMAT: &str = "Parquet file";

pub(crate) struct ParquetFile {
    pub store: Store,
    header: Header,
    chunks: Vec<Chunk>,
    metadata: FileMetadata,
    fields: Vec<Field>,
    /// For each row group that is read in slices, the pages of its flat columns.
    pages: Vec<Vec<Option<Pages>>>,
}

type Decoded<T> = Result<T, Box<dyn StdError>>;

impl ParquetFile {
    pub(crate) fn open(store: Store) -> Result<Self> {
        guard::decode(&store.name.clone(), FORMAT, || {
            let metadata = read_metadata(&mut store.reader()?)?;
            let fields: Vec<_> = infer_schema(&metadata)?.into_iter_values().collect();
            let header = Header::new(fields.iter().map(|field| field.name.to_string()).collect(), None)?;
            let mut file = Self { store, header, chunks: Vec::new(), metadata, fields, pages: Vec::new() };
            file.divide()?;
            Ok(file)
        })
    }

    /// Whether a chunk is the last slice of its row group.
    pub(crate) fn ends_row_group(&self, chunk: &Chunk) -> bool {
        chunk.start as usize + chunk.len == self.metadata.row_groups[chunk.row_group].num_rows()
    }

    /// Whether a column's statistics prove that each of its values has a digit. `None` if it has none that could.
    fn statistics_prove_digits(&self, chunk: &Chunk, field: usize) -> Option<bool> {
        let (group, field) = (&self.metadata.row_groups[chunk.row_group], &self.fields[field]);
        let &[leaf] = group.columns_idxs_under_root_iter(&field.name)? else { return None };
        let statistics =
            guard::catch(|| group.parquet_columns()[leaf].statistics(&self.metadata.footer_buf)).ok()??.ok()?;
        let is_full = statistics.null_count()? == 0;
        match (statistics, field.dtype()) {
            (Statistics::Binary(texts), ArrowDataType::Utf8View) => {
                Some(is_full && has_digit_between(&texts.min_value?, &texts.max_value?))
            }
            (_, ArrowDataType::Int32 | ArrowDataType::Int64) => Some(is_full),
            _ => None,
        }
    }

    fn divide(&mut self) -> Decoded<()> {
        if self.fields.len() != self.metadata.schema().fields().len() {
            return Err("two columns have the same name".into());
        }
        let mut rows_before = 0;
        for (index, group) in self.metadata.row_groups.iter().enumerate() {
            self.check(group)?;
            let rows = group.num_rows();
            let find_pages = |column: &ColumnChunkMetadata| match column.descriptor().descriptor.max_rep_level {
                0 => Pages::find(self.store.reader()?, column.byte_range(), rows).map(Some),
                _ => Ok(None),
            };
            let pages: Vec<_> = if rows > 2 * BATCH_ROWS {
                group.parquet_columns().iter().map(find_pages).collect::<Decoded<_>>()?
            } else {
                Vec::new()
            };
            // A page is unpacked whole, so a slice smaller than it would do that work many times over.
            let step = pages.iter().flatten().map(|pages| pages.max_rows().max(BATCH_ROWS)).max().unwrap_or(rows);
            for start in (0..rows).step_by(step.max(1)) {
                let len = step.min(rows - start);
                let bytes = (group.compressed_size() as u128 * len as u128 / rows as u128) as u64;
                self.chunks.push(Chunk {
                    row_group: index,
                    start: start as u64,
                    len,
                    first_line: (rows_before + start + 1) as u64,
                    bytes,
                    ..Chunk::default()
                });
            }
            self.pages.push(pages);
            rows_before += rows;
        }
        // Some early writers left the total at 0.
        if self.metadata.num_rows != rows_before && self.metadata.num_rows != 0 {
            return Err("its row groups don't add up to its rows".into());
        }
        Ok(())
    }

    /// The decoder trusts these figures, and would allocate or slice by them.
    fn check(&self, group: &RowGroupMetadata) -> Decoded<()> {
        for column in group.parquet_columns() {
            let is_flat = column.descriptor().descriptor.max_rep_level == 0;
            let (bytes, values) = (column.byte_range(), usize::try_from(column.num_values())?);
            if bytes.start > bytes.end || bytes.end > self.store.len {
                return Err("a column lies outside the file".into());
            }
            if values < group.num_rows() || (is_flat && values != group.num_rows()) {
                return Err("a column has the wrong number of values".into());
            }
        }
        Ok(())
    }

    fn read(&self, ranges: &[Range<u64>]) -> Result<Vec<u8>> {
        let length = |range: &Range<u64>| (range.end - range.start) as usize;
        let mut bytes = vec![0; ranges.iter().map(length).sum()];
        let mut filled = 0;
        for range in ranges {
            self.store.read_at(range.start, &mut bytes[filled..][..length(range)])?;
            filled += length(range);
        }
        Ok(bytes)
    }
}

impl Source for ParquetFile {
    fn header(&self) -> &Header {
        &self.header
    }

    fn describe(&self) -> Input {
        Input::new(&self.store.name, InputFormat::Parquet)
    }

    fn size(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.bytes).sum()
    }

    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(ArrowReader::new(self))
    }

    fn check_unchanged(&self) -> Result<()> {
        self.store.check_unchanged()
    }
}

impl ArrowSource for ParquetFile {
    fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    fn decode(&self, chunk: &Chunk, field: usize) -> Result<Column> {
        guard::decode(&self.store.name, FORMAT, || {
            let (group, field) = (&self.metadata.row_groups[chunk.row_group], &self.fields[field]);
            let wanted = chunk.start as usize..chunk.start as usize + chunk.len;
            let leaves = group.columns_idxs_under_root_iter(&field.name).ok_or("a column is missing")?;
            let (mut readers, mut types, mut skipped) = (Vec::new(), Vec::new(), 0);
            for &leaf in leaves {
                let column = &group.parquet_columns()[leaf];
                let mut layout = PageMetaData::from(column);
                let bytes = match self.pages[chunk.row_group].get(leaf) {
                    // The leaves of a struct would each start at a different row.
                    Some(Some(pages)) if leaves.len() == 1 => {
                        let Slice { bytes, rows } = pages.slice(&wanted);
                        (layout.num_values, skipped) = (rows.len() as i64, rows.start);
                        self.read(&bytes)?
                    }
                    _ => self.read(&[column.byte_range()])?,
                };
                let pages =
                    PageReader::new_with_page_meta(Cursor::new(bytes.into()), layout, Vec::new(), i32::MAX as usize);
                readers.push(BasicDecompressor::new(pages, Vec::new()));
                types.push(&column.descriptor().descriptor.primitive_type);
            }
            let filter = Filter::new_ranged(wanted.start - skipped, wanted.end - skipped);
            let (arrays, _) = column_iter_to_arrays(readers, types, field.clone(), Some(filter))?;
            let array = concatenate(&arrays.iter().map(|array| &**array).collect::<Vec<_>>())?;
            if array.len() != chunk.len {
                return Err("a column has the wrong number of rows".into());
            }
            Column::new(&*array)
        })
    }

    fn all_have_digits(&self, chunk: &Chunk, field: usize) -> bool {
        self.statistics_prove_digits(chunk, field).unwrap_or(false)
    }
}

/// Whatever sorts between two texts starts as they both do, and then has a byte between theirs.
fn has_digit_between(lowest: &[u8], highest: &[u8]) -> bool {
    let first_digit_or_difference = lowest.iter().zip(highest).find(|(low, high)| low != high || low.is_ascii_digit());
    first_digit_or_difference.is_some_and(|(low, high)| low.is_ascii_digit() && high.is_ascii_digit())
}

/// Fails if a column has one type in one Parquet part and another in the next.
pub(super) fn check_same_types(cohort: &Cohort) -> Result<()> {
    for (column, name) in cohort.names.iter().enumerate() {
        let mut types = cohort.parts.iter().filter_map(|part| {
            Some((&part.name, part.source_as::<ParquetFile>()?.fields[part.field(column)?].dtype()))
        });
        let Some((first_part, expected)) = types.next() else { continue };
        if let Some((part, found)) = types.find(|&(_, found)| found != expected) {
            return Err(Error::new(
                Code::PartsDiffer,
                format!("its column {} is of type {found:?}, but {expected:?} in {first_part}", quoted(name)),
            )
            .in_file(part)
            .with_hint("write all the parts with one schema"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_prove_a_digit_only_where_no_label_fits_between() {
        for (lowest, highest, proves) in [
            ("0001", "9", true),
            ("S001", "S500", true),
            ("S001", "Total", false),
            ("", "9", false),
            ("A1", "Z9", false),
        ] {
            assert_eq!(has_digit_between(lowest.as_bytes(), highest.as_bytes()), proves, "{lowest} to {highest}");
        }
    }
}
