//! A table of text as Parquet.

use std::borrow::Cow;
use std::io::{BufWriter, Write};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::errors::Result as ParquetResult;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::{TextColumns, TextWriter};
use crate::error::Result;
use crate::io::{Output, Target};

/// A row group ends when its cells take this much memory.
const ROW_GROUP_BYTES: usize = 16 << 20;

pub(super) struct ParquetText<'a> {
    target: &'a Target,
    writer: SerializedFileWriter<BufWriter<Output>>,
    columns: Vec<Column>,
    bytes: usize,
}

#[derive(Clone, Default)]
struct Column {
    values: Vec<ByteArray>,
    /// 1 for each row that has a value, 0 for a null.
    levels: Vec<i16>,
}

impl<'a> ParquetText<'a> {
    pub(super) fn new(target: &'a Target, columns: &TextColumns<'_>) -> Result<Self> {
        let output = BufWriter::new(target.open()?);
        let field = |name: &&str| {
            let field = Type::primitive_type_builder(name, Physical::BYTE_ARRAY).with_repetition(Repetition::OPTIONAL);
            field.with_logical_type(Some(LogicalType::String)).build().map(Arc::new)
        };
        let start = || {
            let fields = columns.names.iter().map(field).collect::<ParquetResult<_>>()?;
            let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
            let properties = WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::default()));
            SerializedFileWriter::new(output, Arc::new(schema), Arc::new(properties.build()))
        };
        let writer = start().map_err(|error| target.failed(error))?;
        Ok(Self { target, writer, columns: vec![Column::default(); columns.names.len()], bytes: 0 })
    }

    fn end_row_group(&mut self) -> ParquetResult<()> {
        if std::mem::take(&mut self.bytes) == 0 {
            return Ok(());
        }
        let mut group = self.writer.next_row_group()?;
        for Column { values, levels } in self.columns.iter_mut().map(std::mem::take) {
            if let Some(mut writer) = group.next_column()? {
                writer.typed::<ByteArrayType>().write_batch(&values, Some(&levels), None)?;
                writer.close()?;
            }
        }
        group.close().map(drop)
    }
}

impl TextWriter for ParquetText<'_> {
    fn push(&mut self, cells: &[Cow<'_, str>]) -> Result<()> {
        for (column, cell) in self.columns.iter_mut().zip(cells) {
            column.levels.push((!cell.is_empty()).into());
            if !cell.is_empty() {
                column.values.push(ByteArray::from(&**cell));
            }
            self.bytes += size_of::<ByteArray>() + cell.len();
        }
        if self.bytes >= ROW_GROUP_BYTES {
            self.end_row_group().map_err(|error| self.target.failed(error))?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.end_row_group().and_then(|()| self.writer.finish()).map_err(|error| self.target.failed(error))?;
        self.writer.inner_mut().flush().map_err(|error| self.target.failed(error))
    }
}
