//! Arrow arrays as cells, for Parquet files and data frames.

use std::cell::OnceCell;
use std::error::Error;
use std::fmt::Write;

use polars_arrow::array::{
    Array, BinaryViewArray, BooleanArray, DictionaryArray, DictionaryKey, PrimitiveArray, StaticArray, Utf8Array,
    Utf8ViewArray, get_value_display,
};
use polars_arrow::datatypes::{ArrowDataType as Type, IntegerType};
use polars_arrow::types::NativeType;
use polars_utils::float16::pf16;

use super::{Chunk, ColumnView, Reader, Source};
use crate::rows::Cell;

/// Rows in a batch: enough that starting a decoder is cheap, few enough that a wide batch stays small.
pub(super) const BATCH_ROWS: usize = 1 << 17;

/// A source that is decoded a column at a time.
pub(super) trait ArrowSource: Source {
    fn chunks(&self) -> &[Chunk];

    fn decode(&self, chunk: &Chunk, field: usize) -> crate::error::Result<Column>;

    /// See [`Reader::all_have_digits`].
    fn all_have_digits(&self, _chunk: &Chunk, _field: usize) -> bool {
        false
    }
}

/// The columns of one batch. Each is decoded when it is first needed, so most never are.
pub(super) struct ArrowReader<'a, S> {
    source: &'a S,
    chunk: Chunk,
    columns: Vec<OnceCell<crate::error::Result<Column>>>,
}

impl<'a, S: ArrowSource> ArrowReader<'a, S> {
    pub(super) fn new(source: &'a S) -> Self {
        let columns = source.header().names.iter().map(|_| OnceCell::new()).collect();
        Self { source, chunk: Chunk::default(), columns }
    }

    #[inline]
    fn decoded(&self, field: usize) -> crate::error::Result<&Column> {
        let in_column = |error: crate::error::Error| error.in_column(&self.source.header().names[field]);
        let decode = || self.source.decode(&self.chunk, field).map_err(in_column);
        self.columns[field].get_or_init(decode).as_ref().map_err(Clone::clone)
    }
}

impl<S: ArrowSource> Reader for ArrowReader<'_, S> {
    fn next_chunk(&mut self, previous: Option<&Chunk>, _: usize) -> crate::error::Result<Option<Chunk>> {
        Ok(Chunk::after(previous, self.source.chunks()))
    }

    fn edge_chunks(&mut self) -> crate::error::Result<Vec<Chunk>> {
        const ROWS: usize = 256;
        let chunks = self.source.chunks();
        let Some((first, last)) = chunks.first().zip(chunks.last()) else { return Ok(Vec::new()) };
        let skipped = last.len.saturating_sub(ROWS) as u64;
        let end = Chunk {
            start: last.start + skipped,
            len: last.len.min(ROWS),
            first_line: last.first_line + skipped,
            ..*last
        };
        Ok(vec![Chunk { len: first.len.min(ROWS), ..*first }, end])
    }

    fn load(&mut self, chunk: &Chunk) -> crate::error::Result<()> {
        self.release();
        self.chunk = *chunk;
        Ok(())
    }

    fn len(&self) -> usize {
        self.chunk.len
    }

    fn line(&self, row: usize) -> u64 {
        self.chunk.first_line + row as u64
    }

    fn cell<'s>(&'s self, row: usize, field: usize, _: &'s mut Vec<u8>) -> crate::error::Result<Cell<'s>> {
        self.decoded(field).map(|column| column.cell(row))
    }

    fn column(&self, field: usize) -> crate::error::Result<Option<ColumnView<'_>>> {
        self.decoded(field).map(Column::view)
    }

    fn all_have_digits(&self, field: usize) -> bool {
        self.source.all_have_digits(&self.chunk, field)
    }

    fn release(&mut self) {
        self.columns.fill_with(OnceCell::new);
    }
}

pub(crate) enum Column {
    Null,
    Integer(PrimitiveArray<i64>),
    Double(PrimitiveArray<f64>),
    Single(PrimitiveArray<f32>),
    Decimal(PrimitiveArray<i128>, u8),
    Bool(BooleanArray),
    Text(Utf8ViewArray),
    /// An index for each row, and the values that they point to.
    Dictionary(PrimitiveArray<u64>, Box<Column>),
}

type Decoded<T> = Result<T, Box<dyn Error>>;

impl Column {
    pub(super) fn new(array: &dyn Array) -> Decoded<Self> {
        Ok(match array.dtype().to_storage() {
            Type::Null => Self::Null,
            Type::Int64 => Self::Integer(downcast(array)?),
            Type::Int8 => Self::Integer(mapped(array, <i64 as From<i8>>::from)?),
            Type::Int16 => Self::Integer(mapped(array, <i64 as From<i16>>::from)?),
            Type::Int32 => Self::Integer(mapped(array, <i64 as From<i32>>::from)?),
            Type::UInt8 => Self::Integer(mapped(array, <i64 as From<u8>>::from)?),
            Type::UInt16 => Self::Integer(mapped(array, <i64 as From<u16>>::from)?),
            Type::UInt32 => Self::Integer(mapped(array, <i64 as From<u32>>::from)?),
            Type::UInt64 => Self::Decimal(mapped(array, |value: u64| value.into())?, 0),
            Type::Int128 => Self::Decimal(downcast(array)?, 0),
            Type::Decimal(_, places) => Self::Decimal(downcast(array)?, u8::try_from(*places)?),
            Type::Float64 => Self::Double(downcast(array)?),
            Type::Float32 => Self::Single(downcast(array)?),
            Type::Float16 => Self::Single(mapped(array, shortest_half)?),
            Type::Boolean => Self::Bool(downcast(array)?),
            Type::Utf8View => Self::Text(downcast(array)?),
            Type::Utf8 => Self::Text(Utf8ViewArray::from_slice(Vec::from_iter(&downcast::<Utf8Array<i32>>(array)?))),
            Type::LargeUtf8 => {
                Self::Text(Utf8ViewArray::from_slice(Vec::from_iter(&downcast::<Utf8Array<i64>>(array)?)))
            }
            Type::Dictionary(key, ..) => match key {
                IntegerType::UInt8 => Self::dictionary::<u8>(array)?,
                IntegerType::UInt16 => Self::dictionary::<u16>(array)?,
                IntegerType::UInt32 => Self::dictionary::<u32>(array)?,
                IntegerType::UInt64 => Self::dictionary::<u64>(array)?,
                IntegerType::UInt128 => Self::dictionary::<u128>(array)?,
                IntegerType::Int8 => Self::dictionary::<i8>(array)?,
                IntegerType::Int16 => Self::dictionary::<i16>(array)?,
                IntegerType::Int32 => Self::dictionary::<i32>(array)?,
                IntegerType::Int64 => Self::dictionary::<i64>(array)?,
                IntegerType::Int128 => Self::dictionary::<i128>(array)?,
            },
            Type::BinaryView => Self::Text(text_or_hex(downcast::<BinaryViewArray>(array)?.iter())),
            Type::FixedSizeBinary(_) => {
                Self::Text(text_or_hex(downcast::<polars_arrow::array::FixedSizeBinaryArray>(array)?.iter()))
            }
            // The instant is what is stored, and showing it in its zone would take a database of zones.
            Type::Timestamp(unit, Some(_)) => Self::Text(displayed(
                &downcast::<PrimitiveArray<i64>>(array)?.to(Type::Timestamp(*unit, Some("+00:00".into()))),
            )?),
            _ => Self::Text(displayed(array)?),
        })
    }

    fn dictionary<K: DictionaryKey>(array: &dyn Array) -> Decoded<Self> {
        let array: DictionaryArray<K> = downcast(array)?;
        let indexes = array.keys_iter().map(|index| index.map(|index| index as u64)).collect();
        Ok(Self::Dictionary(indexes, Box::new(Self::new(&**array.values())?)))
    }

    #[inline(never)]
    fn looked_up(&self, index: u64) -> Cell<'_> {
        self.cell(index as usize)
    }

    #[inline(always)]
    pub(crate) fn cell(&self, row: usize) -> Cell<'_> {
        let cell = match self {
            Self::Null => None,
            Self::Dictionary(indexes, values) => indexes.get(row).map(|index| values.looked_up(index)),
            Self::Integer(array) => array.get(row).map(Cell::Integer),
            Self::Double(array) => array.get(row).map(Cell::Double),
            Self::Single(array) => array.get(row).map(Cell::Single),
            Self::Decimal(array, places) => array.get(row).map(|mantissa| Cell::Decimal(mantissa, *places)),
            Self::Bool(array) => array.get(row).map(Cell::Bool),
            Self::Text(array) => array.get(row).map(|text| Cell::Text(text.as_bytes())),
        };
        cell.unwrap_or(Cell::Empty)
    }

    fn view(&self) -> Option<ColumnView<'_>> {
        match self {
            Self::Integer(array) if array.null_count() == 0 => Some(ColumnView::Integers(array.values())),
            Self::Text(array) if array.null_count() == 0 => Some(ColumnView::Texts(array)),
            _ => None,
        }
    }
}

fn downcast<T: Clone + 'static>(array: &dyn Array) -> Decoded<T> {
    Ok(array.as_any().downcast_ref::<T>().ok_or_else(|| format!("unexpected layout of {:?}", array.dtype()))?.clone())
}

fn mapped<A: NativeType, B: NativeType>(array: &dyn Array, map: impl Fn(A) -> B) -> Decoded<PrimitiveArray<B>> {
    let array = downcast::<PrimitiveArray<A>>(array)?;
    Ok(PrimitiveArray::from_vec(array.values().iter().copied().map(map).collect())
        .with_validity(array.validity().cloned()))
}

/// The float whose shortest spelling is that of a 16-bit one.
fn shortest_half(half: pf16) -> f32 {
    let exact = f32::from(half);
    let mut spellings = (0..5).filter_map(|places| format!("{exact:.places$e}").parse::<f32>().ok());
    spellings.find(|&short| pf16::from(short) == half).unwrap_or(exact)
}

/// Older writers store text as plain bytes.
fn text_or_hex<'a>(values: impl Iterator<Item = Option<&'a [u8]>>) -> Utf8ViewArray {
    let hex = |bytes: &[u8]| {
        bytes.iter().fold(String::new(), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
    };
    let shown = |bytes| {
        str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).map_or_else(|| hex(bytes), str::to_owned)
    };
    Utf8ViewArray::from_slice(values.map(|value| value.map(shown)).collect::<Vec<_>>())
}

/// Dates, times, lists and the like.
fn displayed(array: &dyn Array) -> Decoded<Utf8ViewArray> {
    let display = get_value_display(array, "null");
    let mut texts = Vec::with_capacity(array.len());
    for row in 0..array.len() {
        let mut text = String::new();
        texts.push(if array.is_null(row) { None } else { display(&mut text, row).map(|()| Some(text))? });
    }
    Ok(Utf8ViewArray::from_slice(texts))
}
