//! A Parquet file as input.
//!
//! polars decodes, but is handed the bytes of one column at a time. Its own reader maps the whole
//! file, which counts against memory, and kills the process if the file shrinks.

pub(crate) mod arrow_schema;
mod footer;
mod leaf;
mod pages;
mod parts;
mod plain;
mod slices;
#[cfg(test)]
mod tests;
mod types;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use polars_arrow::datatypes::ArrowDataType as Arrow;
use polars_arrow_format::ipc;
use polars_parquet::parquet::statistics::Statistics;
use polars_parquet::read::{ColumnChunkMetadata, FileMetadata, RowGroupMetadata};

use self::leaf::Leaf;
pub(crate) use self::leaf::int96_nanoseconds;
pub(super) use self::parts::reconcile;
pub(crate) use self::parts::types_differ;
use self::slices::Slices;
pub(crate) use self::types::{ColumnType, NULL, Scalar, Shape};
use super::arrow::{ArrowReader, ArrowSource, Column, Nested};
pub(crate) use super::arrow::{Decoded, uuid};
use super::{Chunk, Reader, Source};
use crate::error::{Code, Error, Result};
use crate::guard;
use crate::io::{Store, StoreReader};
use crate::summary::{Input, InputFormat};
use crate::table::Header;

pub(crate) const FORMAT: &str = "Parquet file";

pub(crate) struct ParquetFile {
    pub store: Store,
    pub columns: Vec<FileColumn>,
    header: Header,
    chunks: Vec<Chunk>,
    metadata: FileMetadata,
    leaves: Vec<Leaf>,
    encrypted_leaves: Vec<usize>,
    /// How each row group is read.
    slices: Vec<Slices>,
}

pub(crate) struct FileColumn {
    pub stored: ColumnType,
    /// Its field in the file's Arrow schema.
    pub arrow: Option<ipc::Field>,
    pub leaves: Range<usize>,
    /// See [`Column::without_padding`].
    drops_padding: bool,
}

impl ParquetFile {
    pub(crate) fn open(store: Store) -> Result<Self> {
        guard::decode(&store.name.clone(), FORMAT, || {
            let footer::Footer { metadata, encrypted_leaves } = footer::read(&store)?;
            let header =
                Header::new(metadata.schema().fields().iter().map(|field| field.name().into()).collect(), None)?;
            if HashSet::<&String>::from_iter(&header.names).len() < header.names.len() {
                return Err("two columns have the same name".into());
            }
            let (columns, leaves) = read_schema(&metadata);
            let (chunks, slices) = (Vec::new(), Vec::new());
            let mut file = Self { store, columns, header, chunks, metadata, leaves, encrypted_leaves, slices };
            file.divide()?;
            Ok(file)
        })
    }

    /// Whether a chunk is the last slice of its row group.
    pub(crate) fn ends_row_group(&self, chunk: &Chunk) -> bool {
        chunk.start as usize + chunk.len == self.metadata.row_groups[chunk.row_group].num_rows()
    }

    /// A column's type, in which a leaf with nothing but nulls has no other. Writers give such a leaf any type.
    pub(crate) fn held_type(&self, field: usize) -> ColumnType {
        let mut held = self.columns[field].stored.clone();
        for (scalar, leaf) in held.scalars_mut().into_iter().zip(self.columns[field].leaves.clone()) {
            let is_empty = |group: &RowGroupMetadata| {
                let values = group.parquet_columns()[leaf].num_values();
                values == 0 || self.statistics(group, leaf).and_then(|found| found.null_count()) == Some(values)
            };
            if self.metadata.row_groups.iter().all(is_empty) {
                *scalar = NULL;
            }
        }
        held
    }

    pub(crate) fn check_not_encrypted(&self, field: usize) -> Result<()> {
        if self.encrypted_leaves.iter().any(|leaf| self.columns[field].leaves.contains(leaf)) {
            return Err(Error::new(Code::UnsupportedFormat, "this column is encrypted")
                .in_file(&self.store.name)
                .in_column(&self.header.names[field])
                .with_remedy("export the file without encryption, or without this column"));
        }
        Ok(())
    }

    pub(crate) fn verify_checksums(&self, file: &StoreReader, row_group: usize, leaf: usize) -> Decoded<()> {
        slices::pages(file, &self.metadata.row_groups[row_group].parquet_columns()[leaf])?.verify_all()
    }

    pub(crate) fn scalar(&self, leaf: usize) -> &Scalar {
        &self.leaves[leaf].scalar
    }

    fn statistics(&self, group: &RowGroupMetadata, leaf: usize) -> Option<Statistics> {
        guard::catch(|| group.parquet_columns()[leaf].statistics(&self.metadata.footer_buf)).ok()??.ok()
    }

    /// Whether a column's statistics prove that each of its values has a digit. `None` if it has none that could.
    fn statistics_prove_digits(&self, chunk: &Chunk, field: usize) -> Option<bool> {
        let column = &self.columns[field];
        let Shape::Scalar(Scalar::Arrow(arrow)) = &column.stored.shape else { return None };
        let statistics = self.statistics(&self.metadata.row_groups[chunk.row_group], column.leaves.start)?;
        let is_full = statistics.null_count()? == 0;
        match (statistics, arrow) {
            (Statistics::Binary(texts), Arrow::Utf8View) => {
                Some(is_full && has_digit_between(&texts.min_value?, &texts.max_value?))
            }
            (_, Arrow::Int32 | Arrow::Int64) => Some(is_full),
            _ => None,
        }
    }

    fn divide(&mut self) -> Decoded<()> {
        let file = self.store.reader()?;
        let mut rows_before = 0;
        for (index, group) in self.metadata.row_groups.iter().enumerate() {
            self.check(group)?;
            let (rows, slices) = (group.num_rows(), Slices::new(&file, group));
            let step = slices.rows.max(1);
            for start in (0..rows).step_by(step) {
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
            self.slices.push(slices);
            rows_before += rows;
        }
        // Some early writers left the total at 0.
        if self.metadata.num_rows != rows_before && self.metadata.num_rows != 0 {
            return Err("its row groups don't add up to its rows".into());
        }
        Ok(())
    }

    fn decode_leaf(&self, chunk: &Chunk, leaf: usize) -> Decoded<Nested> {
        let column = &self.metadata.row_groups[chunk.row_group].parquet_columns()[leaf];
        let rows = chunk.start as usize..chunk.start as usize + chunk.len;
        let slice = self.slices[chunk.row_group].find(&self.store, leaf, column, &rows)?;
        let rows = rows.start - slice.first_row..rows.end - slice.first_row;
        self.leaves[leaf].decode(self.read(&slice.bytes)?, column.compression(), slice.values, rows)
    }

    /// The decoder trusts these figures, and would allocate or slice by them.
    fn check(&self, group: &RowGroupMetadata) -> Decoded<()> {
        for column in group.parquet_columns() {
            let is_flat = column.descriptor().descriptor.max_rep_level == 0;
            let (bytes, values) = (byte_range(column), usize::try_from(column.num_values())?);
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
        for range in ranges.iter().filter(|range| !range.is_empty()) {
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
        self.check_not_encrypted(field)?;
        guard::decode(&self.store.name, FORMAT, || {
            let mut leaves = self.columns[field].leaves.clone().map(|leaf| self.decode_leaf(chunk, leaf));
            let mut nested = leaves.next().ok_or("a column has no values")??;
            leaves.try_for_each(|leaf| nested.merge(leaf?))?;
            let column = nested.into_column()?;
            Ok(if self.columns[field].drops_padding { column.without_padding() } else { column })
        })
    }

    fn all_have_digits(&self, chunk: &Chunk, field: usize) -> bool {
        self.statistics_prove_digits(chunk, field).unwrap_or(false)
    }
}

fn read_schema(metadata: &FileMetadata) -> (Vec<FileColumn>, Vec<Leaf>) {
    let entry = metadata.key_value_metadata.iter().flatten().find(|entry| entry.key == arrow_schema::KEY);
    let arrow_fields = entry.and_then(|entry| arrow_schema::decode(entry.value.as_deref()?)?.fields);
    let mut arrow_fields: HashMap<_, _> =
        arrow_fields.into_iter().flatten().map(|field| (field.name.clone(), field)).collect();
    let mut descriptors = metadata.schema().columns().iter().map(|leaf| &leaf.descriptor);
    let (mut columns, mut leaves) = (Vec::new(), Vec::new());
    for field in metadata.schema().fields() {
        let arrow = arrow_fields.remove(&Some(field.name().into()));
        let (stored, first_leaf) = (ColumnType::new(field, arrow.as_ref()), leaves.len());
        leaves.extend(Leaf::all_of(&stored, &mut descriptors));
        columns.push(FileColumn { stored, arrow, leaves: first_leaf..leaves.len(), drops_padding: false });
    }
    (columns, leaves)
}

/// Some writers give the dictionary's offset as 0 when there is none.
fn byte_range(column: &ColumnChunkMetadata) -> Range<u64> {
    let start = column.dictionary_page_offset().filter(|&offset| offset > 0).unwrap_or(column.data_page_offset());
    start.cast_unsigned()..start.cast_unsigned().saturating_add(column.compressed_size().cast_unsigned())
}

/// Whatever sorts between two texts starts as they both do, and then has a byte between theirs.
fn has_digit_between(lowest: &[u8], highest: &[u8]) -> bool {
    let first_digit_or_difference = lowest.iter().zip(highest).find(|(low, high)| low != high || low.is_ascii_digit());
    first_digit_or_difference.is_some_and(|(low, high)| low.is_ascii_digit() && high.is_ascii_digit())
}
