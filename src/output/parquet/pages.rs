//! Encoding new columns. Pages are made side by side on all cores, which the `parquet` crate's own column writer can't do.

use std::io::Write;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type};

/// The type of a new column. All may hold nulls.
pub(super) enum Kind {
    Text,
    Double,
    Integer,
    /// Text from a short list, stored as indexes of a few bits each.
    Labels(Vec<String>),
}

impl Kind {
    pub(super) fn field(&self, name: &str) -> Result<Type> {
        let (physical, logical) = match self {
            Self::Text | Self::Labels(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            Self::Double => (Physical::DOUBLE, None),
            Self::Integer => (Physical::INT64, None),
        };
        Type::primitive_type_builder(name, physical)
            .with_repetition(Repetition::OPTIONAL)
            .with_logical_type(logical)
            .build()
    }

    fn encoding(&self) -> Encoding {
        if let Self::Labels(_) = self { Encoding::RLE_DICTIONARY } else { Encoding::PLAIN }
    }
}

pub(super) struct PageBuilder<'a> {
    kind: &'a Kind,
    /// 1 for each row that has a value, 0 for a null.
    present: Vec<u8>,
    values: Vec<u8>,
}

impl<'a> PageBuilder<'a> {
    pub(super) fn new(kind: &'a Kind, rows: usize) -> Self {
        Self { kind, present: Vec::with_capacity(rows), values: Vec::new() }
    }

    #[inline]
    pub(super) fn push(&mut self, value: Option<[u8; 8]>) {
        self.present.push(value.is_some().into());
        self.values.extend(value.into_iter().flatten());
    }

    /// Empty text is stored as null.
    #[inline]
    pub(super) fn push_text(&mut self, text: &[u8]) {
        self.present.push((!text.is_empty()).into());
        if !text.is_empty() {
            push_plain(text, &mut self.values);
        }
    }

    /// Takes the whole page at once.
    #[inline]
    pub(super) fn push_labels(&mut self, labels: impl Iterator<Item = Option<usize>>) {
        const NULL: u8 = u8::MAX;
        let mut indexes: Vec<_> = labels.map(|label| label.map_or(NULL, |label| label as u8)).collect();
        self.present.extend(indexes.iter().map(|&index| u8::from(index != NULL)));
        if indexes.contains(&NULL) {
            indexes.retain(|&index| index != NULL);
        }
        let width = indexes.iter().fold(1, |all, index| all | index).ilog2() + 1;
        self.values.push(width as u8);
        push_bit_packed(&indexes, width, &mut self.values);
    }

    /// Appends the page with its header. Returns the size that it would have unpacked.
    pub(super) fn finish(self, out: &mut Vec<u8>) -> Result<usize> {
        let mut body = vec![0; 4];
        if self.present.contains(&0) {
            push_bit_packed(&self.present, 1, &mut body);
        } else {
            // One run of ones.
            push_varint(self.present.len() << 1, &mut body);
            body.push(1);
        }
        let levels_size = (body.len() - 4) as u32;
        body[..4].copy_from_slice(&levels_size.to_le_bytes());
        body.extend_from_slice(&self.values);
        let (num_values, encoding) = (self.present.len() as u32, self.kind.encoding());
        let levels = Encoding::RLE;
        push_page(&body, out, |buf| Page::DataPage {
            buf,
            num_values,
            encoding,
            def_level_encoding: levels,
            rep_level_encoding: levels,
            statistics: None,
        })
    }
}

/// Gathers the pages of one column of a row group.
pub(super) struct ChunkBuilder {
    column: ColumnDescPtr,
    encoding: Encoding,
    /// The dictionary page that starts every chunk, if any, and its unpacked size.
    dictionary: (Vec<u8>, usize),
    pages: Vec<u8>,
    unpacked_size: usize,
}

impl ChunkBuilder {
    pub(super) fn new(column: ColumnDescPtr, kind: &Kind) -> Result<Self> {
        let mut dictionary = (Vec::new(), 0);
        if let Kind::Labels(labels) = kind {
            let mut body = Vec::new();
            labels.iter().for_each(|label| push_plain(label.as_bytes(), &mut body));
            let page = |buf| Page::DictionaryPage {
                buf,
                num_values: labels.len() as u32,
                encoding: Encoding::PLAIN,
                is_sorted: false,
            };
            dictionary.1 = push_page(&body, &mut dictionary.0, page)?;
        }
        Ok(Self { column, encoding: kind.encoding(), dictionary, pages: Vec::new(), unpacked_size: 0 })
    }

    pub(super) fn len(&self) -> usize {
        self.pages.len()
    }

    pub(super) fn add(&mut self, page: &[u8], unpacked_size: usize) {
        self.pages.extend_from_slice(page);
        self.unpacked_size += unpacked_size;
    }

    /// The finished chunk. The builder is then ready for the next.
    pub(super) fn take(&mut self, rows: usize) -> Result<(Bytes, ColumnCloseResult)> {
        let (dictionary, dictionary_size) = &self.dictionary;
        let bytes = [&dictionary[..], &self.pages].concat();
        let metadata = ColumnChunkMetaData::builder(self.column.clone())
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, self.encoding])
            .set_num_values(rows as i64)
            .set_total_compressed_size(bytes.len() as i64)
            .set_total_uncompressed_size((dictionary_size + std::mem::take(&mut self.unpacked_size)) as i64)
            .set_dictionary_page_offset((!dictionary.is_empty()).then_some(0))
            .set_data_page_offset(dictionary.len() as i64)
            .build()?;
        self.pages.clear();
        Ok((bytes.into(), closed(metadata, rows as u64)))
    }
}

pub(super) fn closed(metadata: ColumnChunkMetaData, rows_written: u64) -> ColumnCloseResult {
    let bytes_written = metadata.compressed_size() as u64;
    ColumnCloseResult {
        bytes_written,
        rows_written,
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    }
}

fn push_page(body: &[u8], out: &mut Vec<u8>, page: impl FnOnce(Bytes) -> Page) -> Result<usize> {
    let page = CompressedPage::new(page(zstd::bulk::compress(body, 1)?.into()), body.len());
    let mut out = TrackedWrite::new(out);
    let written = SerializedPageWriter::new(&mut out).write_page(page)?;
    out.flush()?;
    Ok(written.uncompressed_size)
}

fn push_plain(text: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(&(text.len() as u32).to_le_bytes());
    out.extend_from_slice(text);
}

/// One bit-packed run of Parquet's hybrid encoding: groups of eight values, each `width` bytes long.
fn push_bit_packed(values: &[u8], width: u32, out: &mut Vec<u8>) {
    if values.is_empty() {
        return;
    }
    push_varint(values.len().div_ceil(8) << 1 | 1, out);
    let mut push_group = |group: &[u8]| {
        let packed = group.iter().rev().fold(0_u64, |packed, &value| packed << width | u64::from(value));
        out.extend_from_slice(&packed.to_le_bytes());
        out.truncate(out.len() - 8 + width as usize);
    };
    let (groups, rest) = values.as_chunks::<8>();
    groups.iter().for_each(|group| push_group(group));
    if !rest.is_empty() {
        push_group(rest);
    }
}

fn push_varint(mut value: usize, out: &mut Vec<u8>) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}
