//! Going through the pages of a column chunk, and verifying their checksums.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use polars_parquet::parquet::compression::{Compression, DecompressionContext, decompress};
use polars_parquet::parquet::metadata::Descriptor;
use polars_parquet::parquet::page::{EncodedSplitBuffer, split_buffer_v1, split_buffer_v2};
use polars_parquet_format::thrift::protocol::TCompactInputProtocol;
use polars_parquet_format::{Encoding, PageHeader};

use crate::input::arrow::Decoded;

pub(super) struct Pages<R> {
    source: R,
    /// The pages that are left.
    bytes: Range<u64>,
    values_left: usize,
    compression: Compression,
}

pub(super) struct Page {
    pub header: PageHeader,
    /// Where its header starts.
    pub start: u64,
    pub body: Range<u64>,
}

impl<R: Read + Seek> Pages<R> {
    pub(super) fn new(mut source: R, bytes: Range<u64>, values: usize, compression: Compression) -> Decoded<Self> {
        source.seek(SeekFrom::Start(bytes.start))?;
        Ok(Self { source, bytes, values_left: values, compression })
    }

    /// Reads only the header.
    pub(super) fn next(&mut self) -> Decoded<Option<Page>> {
        if self.values_left == 0 {
            return Ok(None);
        }
        let start = self.bytes.start;
        self.go_to(start)?;
        let header = PageHeader::read_from_in_protocol(&mut TCompactInputProtocol::new(&mut self.source, 1 << 28))?;
        let body_start = self.source.stream_position()?;
        self.bytes.start = body_start + u64::try_from(header.compressed_page_size)?;
        if self.bytes.start > self.bytes.end {
            return Err("a page reaches past its column".into());
        }
        let page = Page { header, start, body: body_start..self.bytes.start };
        self.values_left = self.values_left.saturating_sub(page.values()?);
        Ok(Some(page))
    }

    /// Fails if the page has a checksum that its bytes don't match.
    pub(super) fn verify(&mut self, page: &Page) -> Decoded<()> {
        if page.header.crc.is_some() {
            self.body(page)?;
        }
        Ok(())
    }

    /// Verifies every page, if the first shows that the writer stored checksums.
    pub(super) fn verify_all(mut self) -> Decoded<()> {
        while let Some(page) = self.next()?.filter(|page| page.header.crc.is_some()) {
            self.body(&page)?;
        }
        Ok(())
    }

    /// The page's levels and values, verified and decompressed.
    pub(super) fn unpack(&mut self, page: &Page) -> Decoded<Vec<u8>> {
        let body = self.body(page)?;
        let version_2 = page.header.data_page_header_v2.as_ref();
        if self.compression == Compression::Uncompressed || version_2.is_some_and(|v2| v2.is_compressed == Some(false))
        {
            return Ok(body);
        }
        // A page of version 2 leaves its levels uncompressed.
        let levels = version_2.map_or(0, |v2| v2.repetition_levels_byte_length + v2.definition_levels_byte_length);
        let (levels, packed) = body.split_at_checked(levels.try_into()?).ok_or("a page is shorter than its levels")?;
        let mut unpacked = levels.to_vec();
        unpacked.resize(page.unpacked_size()?.max(levels.len()), 0);
        if !packed.is_empty() {
            decompress(self.compression, packed, &mut unpacked[levels.len()..], &mut DecompressionContext::Unset)?;
        }
        Ok(unpacked)
    }

    fn body(&mut self, page: &Page) -> Decoded<Vec<u8>> {
        let mut body = vec![0; (page.body.end - page.body.start) as usize];
        self.go_to(page.body.start)?;
        self.source.read_exact(&mut body)?;
        match page.header.crc {
            Some(checksum) if checksum != crc32fast::hash(&body).cast_signed() => {
                Err("a page doesn't match its checksum".into())
            }
            _ => Ok(body),
        }
    }

    /// A relative move keeps what is buffered.
    fn go_to(&mut self, offset: u64) -> std::io::Result<()> {
        let distance = offset.cast_signed() - self.source.stream_position()?.cast_signed();
        self.source.seek_relative(distance)
    }
}

impl Page {
    /// How many values a data page has, nulls included. 0 for a dictionary.
    pub(super) fn values(&self) -> Decoded<usize> {
        let version_1 = self.header.data_page_header.as_ref().map(|page| page.num_values);
        let version_2 = self.header.data_page_header_v2.as_ref().map(|page| page.num_values);
        Ok(version_1.or(version_2).unwrap_or(0).try_into()?)
    }

    /// `None` unless it is a data page.
    pub(super) fn encoding(&self) -> Option<Encoding> {
        let version_1 = self.header.data_page_header.as_ref().map(|page| page.encoding);
        version_1.or(self.header.data_page_header_v2.as_ref().map(|page| page.encoding))
    }

    pub(super) fn unpacked_size(&self) -> Decoded<usize> {
        Ok(self.header.uncompressed_page_size.try_into()?)
    }

    /// The levels and the values of a data page.
    pub(super) fn split<'a>(&self, unpacked: &'a [u8], column: &Descriptor) -> Decoded<EncodedSplitBuffer<'a>> {
        Ok(match &self.header.data_page_header_v2 {
            Some(page) => split_buffer_v2(
                unpacked,
                page.repetition_levels_byte_length.try_into()?,
                page.definition_levels_byte_length.try_into()?,
            )?,
            None => split_buffer_v1(unpacked, column.max_rep_level > 0, column.max_def_level > 0)?,
        })
    }
}
