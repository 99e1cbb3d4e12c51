//! A table of plain text that stems from no one input, in any output format.

use super::Table;
use super::csv::RecordWriter;
use crate::error::Result;
use crate::io::encoding::Encoder;
use crate::options::{Formulas, OutputFormat};

/// Takes a cell for each column. An empty one is null where the format has that.
type PushRow<'a> = &'a mut dyn FnMut(&[&str]) -> Result<()>;

impl Table {
    /// Writes the header `names`, and then the rows that `fill` pushes, which are `rows` in number.
    #[cfg_attr(not(feature = "workbook"), expect(unused_variables))]
    pub(crate) fn write_text(
        &self,
        names: &[&str],
        rows: u64,
        encoder: Encoder,
        formulas: Option<Formulas>,
        fill: impl FnOnce(PushRow<'_>) -> Result<()>,
    ) -> Result<()> {
        let delimiter = match self.format {
            OutputFormat::Csv => b',',
            OutputFormat::Tsv => b'\t',
            #[cfg(feature = "parquet")]
            OutputFormat::Parquet => return self.write_parquet(names, fill),
            #[cfg(feature = "workbook")]
            OutputFormat::Xlsx => return self.write_xlsx(names, rows, fill),
            #[cfg(not(all(feature = "parquet", feature = "workbook")))]
            format => return Err(format.not_built()),
        };
        let mut writer = RecordWriter::new(&self.target, encoder, formulas, delimiter)?;
        writer.push(names)?;
        fill(&mut |cells| writer.push(cells))?;
        writer.finish().map(drop)
    }

    #[cfg(feature = "workbook")]
    fn write_xlsx(&self, names: &[&str], rows: u64, fill: impl FnOnce(PushRow<'_>) -> Result<()>) -> Result<()> {
        /// In characters. It fits an ID or a class.
        const COLUMN_WIDTH: u8 = 20;
        let bold = rust_xlsxwriter::Format::new().set_bold();
        let mut book = super::xlsx::OneSheet::new(&self.target, rows, names, &bold)?;
        book.edit(|sheet| {
            (0..names.len() as u16).try_for_each(|at| sheet.set_column_width(at, COLUMN_WIDTH).map(drop))
        })?;
        let mut row = 0;
        fill(&mut |cells| {
            row += 1;
            let mut filled = (0..).zip(cells).filter(|(_, cell)| !cell.is_empty());
            book.edit(|sheet| filled.try_for_each(|(column, &cell)| sheet.write_string(row, column, cell).map(drop)))
        })?;
        book.save()
    }

    #[cfg(feature = "parquet")]
    fn write_parquet(&self, names: &[&str], fill: impl FnOnce(PushRow<'_>) -> Result<()>) -> Result<()> {
        use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel};
        use parquet::data_type::{ByteArray, ByteArrayType};
        use parquet::file::{properties::WriterProperties, writer::SerializedFileWriter};
        use parquet::schema::types::Type;

        /// A row group ends when its cells take this much memory.
        const ROW_GROUP_BYTES: usize = 16 << 20;
        let failed = |error| self.target.failed(error);
        let field = |name: &&str| {
            let field = Type::primitive_type_builder(name, Physical::BYTE_ARRAY).with_repetition(Repetition::OPTIONAL);
            field.with_logical_type(Some(LogicalType::String)).build().map(Into::into).map_err(failed)
        };
        let fields = names.iter().map(field).collect::<Result<_>>()?;
        let schema = Type::group_type_builder("schema").with_fields(fields).build().map_err(failed)?;
        let properties = WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::default())).build();
        let mut writer =
            SerializedFileWriter::new(self.target.open()?, schema.into(), properties.into()).map_err(failed)?;

        // A column is its values, and a level for each row: 1 for a value and 0 for a null.
        let mut write_row_group = |columns: &mut [(Vec<ByteArray>, Vec<i16>)]| {
            let mut group = writer.next_row_group()?;
            for (values, levels) in columns.iter_mut().map(std::mem::take) {
                if let Some(mut column) = group.next_column()? {
                    column.typed::<ByteArrayType>().write_batch(&values, Some(&levels), None)?;
                    column.close()?;
                }
            }
            group.close().map(drop)
        };
        let mut columns = vec![(Vec::new(), Vec::new()); names.len()];
        let mut bytes = 0;
        fill(&mut |cells| {
            for ((values, levels), &cell) in columns.iter_mut().zip(cells) {
                levels.push((!cell.is_empty()).into());
                values.extend((!cell.is_empty()).then(|| ByteArray::from(cell)));
                bytes += size_of::<ByteArray>() + cell.len();
            }
            if bytes >= ROW_GROUP_BYTES {
                bytes = 0;
                write_row_group(&mut columns).map_err(failed)?;
            }
            Ok(())
        })?;
        if bytes > 0 {
            write_row_group(&mut columns).map_err(failed)?;
        }
        writer.close().map(drop).map_err(failed)
    }
}
