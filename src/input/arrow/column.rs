//! One decoded column.

use polars_arrow::array::{
    Array, ArrayCollectIterExt, BinaryArray, BinaryViewArray, BooleanArray, DictionaryArray, DictionaryKey,
    FixedSizeBinaryArray, PrimitiveArray, StaticArray, Utf8Array, Utf8ViewArray,
};
use polars_arrow::compute::concatenate::concatenate_unchecked;
use polars_arrow::datatypes::ArrowDataType as Type;
use polars_arrow::match_integer_type;
use polars_arrow::types::{NativeType, i256};
use polars_utils::float16::pf16;

use super::{Decoded, Nested, TextColumn, text};
use crate::input::ColumnView;
use crate::rows::Cell;

pub(crate) enum Column {
    Null,
    Integer(PrimitiveArray<i64>),
    Double(PrimitiveArray<f64>),
    Single(PrimitiveArray<f32>),
    Decimal(PrimitiveArray<i128>, u8),
    /// Decimals that each have their own number of places.
    Exact(Vec<Option<Exact>>),
    Bool(BooleanArray),
    Text(Utf8ViewArray),
    /// An index for each row, and the values that they point to.
    Dictionary(PrimitiveArray<u64>, Box<Column>),
    /// Each row is in the first, or else in the second.
    Either(Box<[Column; 2]>),
    /// Runs of rows, each with the number of its first row.
    Runs(Vec<(usize, Column)>),
}

pub(crate) enum Exact {
    Decimal(i128, u8),
    /// One with more digits than an `i128` holds.
    Text(String),
}

impl Column {
    pub(crate) fn new(array: &dyn Array) -> Decoded<Self> {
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
            Type::Decimal32(_, places) => {
                Self::Decimal(mapped(array, <i128 as From<i32>>::from)?, u8::try_from(*places)?)
            }
            Type::Decimal64(_, places) => {
                Self::Decimal(mapped(array, <i128 as From<i64>>::from)?, u8::try_from(*places)?)
            }
            Type::Float64 => Self::Double(downcast(array)?),
            Type::Float32 => Self::Single(downcast(array)?),
            Type::Float16 => Self::Single(mapped(array, shortest_half)?),
            Type::Boolean => Self::Bool(downcast(array)?),
            Type::Utf8View => Self::Text(downcast(array)?),
            Type::Utf8 => Self::Text(downcast::<Utf8Array<i32>>(array)?.iter().collect_arr()),
            Type::LargeUtf8 => Self::Text(downcast::<Utf8Array<i64>>(array)?.iter().collect_arr()),
            Type::Dictionary(key, ..) => match_integer_type!(key, |$K| Self::dictionary::<$K>(array)?),
            Type::Binary | Type::LargeBinary | Type::BinaryView | Type::FixedSizeBinary(_) => {
                Self::of_bytes(array, text::text_or_hex)?
            }
            Type::List(_) | Type::LargeList(_) | Type::FixedSizeList(..) | Type::Map(..) | Type::Struct(_) => {
                Nested::new(array, &Self::new)?.into_column()?
            }
            _ => Self::Text(text::displayed(array)?),
        })
    }

    /// The rows of all the `arrays`, which have one type.
    pub(crate) fn joined(arrays: &[Box<dyn Array>]) -> Decoded<Self> {
        match arrays {
            [] => Ok(Self::Null),
            [array] => Self::new(&**array),
            // polars can't concatenate dictionaries or maps, which count as nested.
            [array, ..] if array.dtype().is_nested() => {
                let mut runs = Vec::new();
                let mut first = 0;
                for array in arrays {
                    runs.push((first, Self::new(&**array)?));
                    first += array.len();
                }
                Ok(Self::Runs(runs))
            }
            _ => Self::new(&*concatenate_unchecked(arrays)?),
        }
    }

    /// The text that `format` makes of each value of a binary array.
    pub(crate) fn of_bytes(array: &dyn Array, format: impl Fn(&[u8]) -> Decoded<String>) -> Decoded<Self> {
        Ok(Self::Text(Utf8ViewArray::from_slice(each_bytes(array, format)?)))
    }

    /// Decimals of up to 256 bits, from their big-endian bytes.
    pub(crate) fn of_wide_decimals(array: &dyn Array, places: u8) -> Decoded<Self> {
        each_bytes(array, |bytes| Exact::from_bytes(bytes, places)).map(Self::Exact)
    }

    /// With no zeros at the end of a decimal, so that `7.00` is the same ID or group as `7`.
    pub(crate) fn without_padding(self) -> Self {
        match self {
            Self::Decimal(array, places) => {
                Self::Exact(array.iter().map(|value| Some(Exact::shortest(*value?, places))).collect())
            }
            other => other,
        }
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
            Self::Either(columns) => {
                columns.iter().map(|column| column.looked_up(row as u64)).find(|cell| *cell != Cell::Empty)
            }
            Self::Runs(runs) => {
                let (first, run) = &runs[runs.partition_point(|(first, _)| *first <= row) - 1];
                Some(run.looked_up((row - first) as u64))
            }
            Self::Integer(array) => array.get(row).map(Cell::Integer),
            Self::Double(array) => array.get(row).map(Cell::Double),
            Self::Single(array) => array.get(row).map(Cell::Single),
            Self::Decimal(array, places) => array.get(row).map(|mantissa| Cell::Decimal(mantissa, *places)),
            Self::Exact(values) => values[row].as_ref().map(Exact::cell),
            Self::Bool(array) => array.get(row).map(Cell::Bool),
            Self::Text(array) => array.get(row).map(|text| Cell::Text(text.as_bytes())),
        };
        cell.unwrap_or(Cell::Empty)
    }

    pub(super) fn view(&self) -> Option<ColumnView<'_>> {
        match self {
            Self::Integer(array) if array.null_count() == 0 => Some(ColumnView::Integers(array.values())),
            Self::Text(array) if array.null_count() == 0 => Some(ColumnView::Texts(TextColumn::new(array))),
            _ => None,
        }
    }
}

impl Exact {
    fn shortest(mut mantissa: i128, mut places: u8) -> Self {
        while places > 0 && mantissa % 10 == 0 {
            (mantissa, places) = (mantissa / 10, places - 1);
        }
        Self::Decimal(mantissa, places)
    }

    /// Zeros at the end are dropped: BigQuery gives every such number 38 places.
    fn from_bytes(bytes: &[u8], mut places: u8) -> Decoded<Self> {
        let sign = if bytes.first().is_some_and(|&first| first >= 0x80) { 0xff } else { 0 };
        let mut extended = [[sign; 16]; 2];
        let start = 32_usize.checked_sub(bytes.len()).ok_or("a decimal has more than 256 bits")?;
        extended.as_flattened_mut()[start..].copy_from_slice(bytes);
        let [high, low] = extended.map(i128::from_be_bytes);
        let mut mantissa = i256::from_words(high, low).0;
        while places > 0 && mantissa % 10 == 0 {
            (mantissa, places) = (mantissa / 10, places - 1);
        }
        Ok(match i128::try_from(mantissa) {
            Ok(mantissa) => Self::Decimal(mantissa, places),
            Err(_) => {
                let sign = if mantissa < 0 { "-" } else { "" };
                let digits = format!("{:0>1$}", mantissa.unsigned_abs().to_string(), usize::from(places) + 1);
                let (whole, fraction) = digits.split_at(digits.len() - usize::from(places));
                Self::Text(format!("{sign}{whole}{}{fraction}", if places > 0 { "." } else { "" }))
            }
        })
    }

    #[inline(never)]
    fn cell(&self) -> Cell<'_> {
        match self {
            Self::Decimal(mantissa, places) => Cell::Decimal(*mantissa, *places),
            Self::Text(text) => Cell::Text(text.as_bytes()),
        }
    }
}

fn each_bytes<T>(array: &dyn Array, convert: impl Fn(&[u8]) -> Decoded<T>) -> Decoded<Vec<Option<T>>> {
    let convert = |value: Option<&[u8]>| value.map(&convert).transpose();
    match array.dtype().to_storage() {
        Type::Binary => downcast::<BinaryArray<i32>>(array)?.iter().map(convert).collect(),
        Type::LargeBinary => downcast::<BinaryArray<i64>>(array)?.iter().map(convert).collect(),
        Type::FixedSizeBinary(_) => downcast::<FixedSizeBinaryArray>(array)?.iter().map(convert).collect(),
        _ => downcast::<BinaryViewArray>(array)?.iter().map(convert).collect(),
    }
}

pub(super) fn downcast<T: Clone + 'static>(array: &dyn Array) -> Decoded<T> {
    Ok(array.as_any().downcast_ref::<T>().ok_or_else(|| format!("unexpected layout of {:?}", array.dtype()))?.clone())
}

fn mapped<A: NativeType, B: NativeType>(array: &dyn Array, map: impl Fn(A) -> B) -> Decoded<PrimitiveArray<B>> {
    let array = downcast::<PrimitiveArray<A>>(array)?;
    let values = array.values().as_slice().iter().map(|&value| map(value)).collect();
    Ok(PrimitiveArray::from_vec(values).with_validity(array.validity().cloned()))
}

/// The float whose shortest decimal form is that of a 16-bit one.
fn shortest_half(half: pf16) -> f32 {
    let exact = f32::from(half);
    let mut rounded = (0..5).filter_map(|places| format!("{exact:.places$e}").parse::<f32>().ok());
    rounded.find(|&short| pf16::from(short) == half).unwrap_or(exact)
}
