//! Rewriting pages in the plain encoding. polars reads values of a fixed length, such as decimals, in no other but
//! the dictionary's.

use std::io::{Read, Seek};

use polars_parquet::parquet::encoding::delta_byte_array;
use polars_parquet::parquet::metadata::Descriptor;
use polars_parquet::parquet::schema::types::PhysicalType;
use polars_parquet_format::Encoding;
use polars_parquet_format::thrift::protocol::TCompactOutputProtocol;

use super::pages::{Page, Pages};
use crate::input::arrow::Decoded;

pub(super) fn is_needed(page: &Page, column: &Descriptor) -> bool {
    value_size(column).is_some()
        && matches!(page.encoding(), Some(Encoding::DELTA_BYTE_ARRAY | Encoding::BYTE_STREAM_SPLIT))
}

/// All the pages, uncompressed.
pub(super) fn rewrite(mut pages: Pages<impl Read + Seek>, column: &Descriptor) -> Decoded<Vec<u8>> {
    let mut out = Vec::new();
    while let Some(mut page) = pages.next()? {
        let mut body = pages.unpack(&page)?;
        if is_needed(&page, column) {
            let encoded = page.split(&body, column)?.values;
            let values = plain_values(encoded, &page, value_size(column).unwrap_or(1))?;
            body.splice(body.len() - encoded.len().., values);
            page.header.data_page_header.iter_mut().for_each(|header| header.encoding = Encoding::PLAIN);
            page.header.data_page_header_v2.iter_mut().for_each(|header| header.encoding = Encoding::PLAIN);
        }
        page.header.compressed_page_size = body.len().try_into()?;
        page.header.uncompressed_page_size = body.len().try_into()?;
        page.header.write_to_out_protocol(&mut TCompactOutputProtocol::new(&mut out))?;
        out.append(&mut body);
    }
    Ok(out)
}

fn plain_values(encoded: &[u8], page: &Page, size: usize) -> Decoded<Vec<u8>> {
    if encoded.is_empty() || page.encoding() == Some(Encoding::BYTE_STREAM_SPLIT) {
        // The first bytes of all values come first, then all their second bytes, and so on.
        let count = encoded.len() / size;
        return Ok((0..count * size).map(|byte| encoded[byte % size * count + byte / size]).collect());
    }
    let mut values = Vec::new();
    for value in delta_byte_array::Decoder::try_new(encoded)?.take(page.values()?) {
        values.extend(Some(value?).filter(|value| value.len() == size).ok_or("a value has the wrong length")?);
    }
    Ok(values)
}

fn value_size(column: &Descriptor) -> Option<usize> {
    if let PhysicalType::FixedLenByteArray(size) = column.primitive_type.physical_type { Some(size) } else { None }
}
