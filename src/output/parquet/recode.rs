//! Encoding a column chunk again, in a wider type. The `parquet` crate gives and takes its levels and values as they are
//! stored, which serves nested columns too.

use std::io::Write;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, ZstdLevel};
use parquet::column::page::PageReader;
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::column::writer::{ColumnWriter, get_column_writer};
use parquet::errors::Result as ParquetResult;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::chunk::ColumnChunk;
use super::convert::{self, LeafType, Values};
use super::widen::LeafSource;
use crate::input::parquet::{Decoded, Scalar};

/// Rows converted at a time.
const STEP: usize = 1024;

/// `pages` hold values of the type `scalar`, stored as `stored`. They become a chunk of the output's `column`.
pub(super) fn recode(
    pages: impl PageReader + 'static,
    (scalar, stored): (&Scalar, &ColumnDescPtr),
    source: &LeafSource,
    column: &ColumnDescPtr,
) -> Decoded<ColumnChunk<Bytes>> {
    let (from, to) = (LeafType { scalar, stored }, LeafType { scalar: &source.scalar, stored: column });
    let mut reader = get_column_reader(stored.clone(), Box::new(pages));
    let properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::Chunk);
    let mut out = TrackedWrite::new(Vec::new());
    // As in a file, so that the dictionary's offset isn't 0, which stands for none.
    out.write_all(b"PAR1")?;
    let page_writer = Box::new(SerializedPageWriter::new(&mut out));
    let mut writer = get_column_writer(column.clone(), Arc::new(properties.build()), page_writer);
    loop {
        let mut levels = Levels::default();
        let (values, value_count, level_count) = read(&mut reader, &mut levels)?;
        if level_count == 0 {
            break;
        }
        // A column that can't have nulls, or lists, stores no such levels.
        levels.definition.resize(level_count, 0);
        levels.repetition.resize(level_count, 0);
        for level in &mut levels.definition {
            *level = *source.levels.get(*level as usize).ok_or("a column's statistics don't match its values")?;
        }
        let values =
            if value_count == 0 { convert::none(column.physical_type()) } else { convert::convert(values, from, to)? };
        write(&mut writer, values, &levels)?;
    }
    let written = writer.close()?.metadata;
    Ok(ColumnChunk::new(out.into_inner()?.into(), &written, column, written.statistics().cloned())?)
}

#[derive(Default)]
struct Levels {
    definition: Vec<i16>,
    repetition: Vec<i16>,
}

/// The next rows' values, their number, and the number of their levels.
fn read(reader: &mut ColumnReader, levels: &mut Levels) -> ParquetResult<(Values, usize, usize)> {
    macro_rules! read {
        ($reader:ident, $variant:path) => {{
            let mut values = Vec::new();
            let (_, value_count, level_count) =
                $reader.read_records(STEP, Some(&mut levels.definition), Some(&mut levels.repetition), &mut values)?;
            Ok(($variant(values), value_count, level_count))
        }};
    }
    match reader {
        ColumnReader::BoolColumnReader(reader) => read!(reader, Values::Bool),
        ColumnReader::Int32ColumnReader(reader) => read!(reader, Values::Int32),
        ColumnReader::Int64ColumnReader(reader) => read!(reader, Values::Int64),
        ColumnReader::Int96ColumnReader(reader) => read!(reader, Values::Int96),
        ColumnReader::FloatColumnReader(reader) => read!(reader, Values::Float),
        ColumnReader::DoubleColumnReader(reader) => read!(reader, Values::Double),
        ColumnReader::ByteArrayColumnReader(reader) => read!(reader, Values::Bytes),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => read!(reader, Values::Fixed),
    }
}

fn write(writer: &mut ColumnWriter<'_>, values: Values, levels: &Levels) -> Decoded<usize> {
    let (def, rep) = (Some(&levels.definition[..]), Some(&levels.repetition[..]));
    Ok(match (writer, values) {
        (ColumnWriter::BoolColumnWriter(writer), Values::Bool(values)) => writer.write_batch(&values, def, rep)?,
        (ColumnWriter::Int32ColumnWriter(writer), Values::Int32(values)) => writer.write_batch(&values, def, rep)?,
        (ColumnWriter::Int64ColumnWriter(writer), Values::Int64(values)) => writer.write_batch(&values, def, rep)?,
        (ColumnWriter::Int96ColumnWriter(writer), Values::Int96(values)) => writer.write_batch(&values, def, rep)?,
        (ColumnWriter::FloatColumnWriter(writer), Values::Float(values)) => writer.write_batch(&values, def, rep)?,
        (ColumnWriter::DoubleColumnWriter(writer), Values::Double(values)) => writer.write_batch(&values, def, rep)?,
        (ColumnWriter::ByteArrayColumnWriter(writer), Values::Bytes(values)) => {
            writer.write_batch(&values, def, rep)?
        }
        (ColumnWriter::FixedLenByteArrayColumnWriter(writer), Values::Fixed(values)) => {
            writer.write_batch(&values, def, rep)?
        }
        _ => return Err("a column's statistics don't match its values".into()),
    })
}
