//! Having polars decode one leaf. The leaves of a struct are decoded apart, since their pages start at different rows.

use std::io::Cursor;
use std::ops::Range;

use chrono::DateTime;
use polars_arrow::array::Array;
use polars_arrow::compute::concatenate::concatenate;
use polars_arrow::datatypes::{ArrowDataType as Arrow, Field};
use polars_parquet::parquet::compression::Compression;
use polars_parquet::parquet::metadata::Descriptor;
use polars_parquet::parquet::read::PageMetaData;
use polars_parquet::parquet::schema::types::PhysicalType;
use polars_parquet::read::{BasicDecompressor, Filter, PageReader, column_iter_to_arrays};

use super::pages::Pages;
use super::plain;
use super::types::{ColumnType, Scalar, Shape};
use crate::input::arrow::{Column, Decoded, Nested, uuid};

const INT96_BYTES: usize = 12;

pub(super) struct Leaf {
    pub scalar: Scalar,
    /// The column, with no other leaf than this.
    field: Field,
    descriptor: Descriptor,
}

impl Leaf {
    /// The leaves of a column. They take their descriptors from the front of `stored`.
    pub(super) fn all_of(column: &ColumnType, stored: &mut dyn Iterator<Item = &Descriptor>) -> Vec<Self> {
        let within = |mut leaves: Vec<Self>, name: &str, outer: fn(Field) -> Arrow| {
            for leaf in &mut leaves {
                let inner = Field { name: name.into(), ..std::mem::take(&mut leaf.field) };
                leaf.field = Field::new("".into(), outer(inner), column.nullable);
            }
            leaves
        };
        let list = |item| Arrow::LargeList(Box::new(item));
        match &column.shape {
            Shape::Scalar(scalar) => Vec::from_iter(stored.next().map(|next| Self::new(scalar, column.nullable, next))),
            Shape::List(item) => within(Self::all_of(item, stored), "item", list),
            Shape::Map(entry) => within(Self::all_of(entry, stored), Nested::MAP_ENTRY, list),
            Shape::Struct(fields) => fields
                .iter()
                .flat_map(|(name, field)| within(Self::all_of(field, stored), name, |field| Arrow::Struct(vec![field])))
                .collect(),
        }
    }

    fn new(scalar: &Scalar, nullable: bool, stored: &Descriptor) -> Self {
        let mut descriptor = stored.clone();
        let physical = &mut descriptor.primitive_type.physical_type;
        if *physical == PhysicalType::Int96 {
            // As a timestamp, polars would give up either the nanoseconds or the years past 2262.
            *physical = PhysicalType::FixedLenByteArray(INT96_BYTES);
        }
        let dtype = match (scalar, *physical) {
            (Scalar::Arrow(arrow), _) if !is_read_as_bytes(arrow, *physical) => arrow.clone(),
            (_, PhysicalType::FixedLenByteArray(size)) => Arrow::FixedSizeBinary(size),
            _ => Arrow::BinaryView,
        };
        Self { scalar: scalar.clone(), field: Field::new("".into(), dtype, nullable), descriptor }
    }

    /// `bytes` are whole pages, which hold so many `values`. `rows` counts from the first row that starts in them.
    pub(super) fn decode(
        &self,
        bytes: Vec<u8>,
        compression: Compression,
        values: usize,
        rows: Range<usize>,
    ) -> Decoded<Nested> {
        let pages = || Pages::new(Cursor::new(&bytes), 0..bytes.len() as u64, values, compression);
        let mut has_rare_encoding = false;
        let mut checked = pages()?;
        while let Some(page) = checked.next()? {
            checked.verify(&page)?;
            has_rare_encoding |= plain::is_needed(&page, &self.descriptor);
        }
        let (bytes, compression) = if has_rare_encoding {
            (plain::rewrite(pages()?, &self.descriptor)?, Compression::Uncompressed)
        } else {
            (bytes, compression)
        };

        let layout = PageMetaData::new(0, values as i64, compression, self.descriptor.clone());
        let pages = PageReader::new_with_page_meta(Cursor::new(bytes.into()), layout, Vec::new(), i32::MAX as usize);
        let (readers, types) = (vec![BasicDecompressor::new(pages, Vec::new())], vec![&self.descriptor.primitive_type]);
        let filter = Filter::new_ranged(rows.start, rows.end);
        let array = match <[_; 1]>::try_from(column_iter_to_arrays(readers, types, self.field.clone(), Some(filter))?.0)
        {
            Ok([array]) => array,
            Err(arrays) => concatenate(&Vec::from_iter(arrays.iter().map(|array| &**array)))?,
        };
        if array.len() != rows.len() {
            return Err("a column has the wrong number of rows".into());
        }
        Nested::new(&*array, &|values| self.column(values))
    }

    fn column(&self, values: &dyn Array) -> Decoded<Column> {
        match self.scalar {
            Scalar::Uuid => Column::of_bytes(values, uuid),
            Scalar::Int96 { is_utc } => Column::of_bytes(values, |bytes| int96_text(bytes, is_utc)),
            Scalar::Arrow(ref arrow @ Arrow::Decimal(_, places)) if values.dtype() != arrow => {
                Column::of_wide_decimals(values, places.try_into()?)
            }
            Scalar::Arrow(Arrow::Interval(_)) => Column::of_bytes(values, interval_text),
            _ => Column::new(values),
        }
    }
}

/// Wide decimals and intervals, which polars can't decode everywhere.
fn is_read_as_bytes(arrow: &Arrow, physical: PhysicalType) -> bool {
    let is_long = matches!(physical, PhysicalType::FixedLenByteArray(17..));
    matches!(arrow, Arrow::Decimal(precision, _) if *precision > 38 || is_long) || matches!(arrow, Arrow::Interval(_))
}

/// The nanoseconds since 1970 of an INT96, which holds those of its day, and then the Julian day.
pub(crate) fn int96_nanoseconds(bytes: &[u8]) -> Decoded<i128> {
    const JULIAN_DAY_OF_1970: i128 = 2_440_588;
    const NANOSECONDS_PER_DAY: i128 = 86_400_000_000_000;
    let (time, day) = bytes.split_first_chunk().ok_or("a timestamp is too short")?;
    let days = i128::from(i32::from_le_bytes(day.try_into()?)) - JULIAN_DAY_OF_1970;
    Ok(days * NANOSECONDS_PER_DAY + i128::from(i64::from_le_bytes(*time)))
}

fn int96_text(bytes: &[u8], is_utc: bool) -> Decoded<String> {
    const SECOND: i128 = 1_000_000_000;
    let nanoseconds = int96_nanoseconds(bytes)?;
    let time = DateTime::from_timestamp(nanoseconds.div_euclid(SECOND) as i64, nanoseconds.rem_euclid(SECOND) as u32);
    let time = time.ok_or("a timestamp is out of range")?.naive_utc();
    Ok(format!("{time}{}", if is_utc { " +00:00" } else { "" }))
}

/// As an ISO 8601 duration.
fn interval_text(bytes: &[u8]) -> Decoded<String> {
    let [months, days, milliseconds] = <[[u8; 4]; 3]>::try_from(bytes.as_chunks().0)?.map(u32::from_le_bytes);
    Ok(format!("P{months}M{days}DT{}S", f64::from(milliseconds) / 1000.0))
}
