//! Converting a leaf's values to a wider type, or failing if one would change.

use parquet::basic::Type as Physical;
use parquet::data_type::{ByteArray, FixedLenByteArray, Int96};
use parquet::schema::types::ColumnDescriptor;
use polars_arrow::datatypes::ArrowDataType as Arrow;

use super::input_column::does_not_fit;
use super::widen;
use crate::input::parquet::{Decoded, Scalar, int96_nanoseconds, uuid};
use crate::rows::Cell;

/// Values as they are stored, without the nulls.
pub(super) enum Values {
    Bool(Vec<bool>),
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Int96(Vec<Int96>),
    Float(Vec<f32>),
    Double(Vec<f64>),
    Bytes(Vec<ByteArray>),
    Fixed(Vec<FixedLenByteArray>),
}

/// A leaf's type, and how it is stored.
#[derive(Clone, Copy)]
pub(super) struct LeafType<'a> {
    pub scalar: &'a Scalar,
    pub stored: &'a ColumnDescriptor,
}

impl LeafType<'_> {
    /// Whether the same bytes mean the same value in a type that was widened from this.
    pub(super) fn is_stored_like(self, wide: Self) -> bool {
        let physical = self.stored.physical_type();
        physical == wide.stored.physical_type()
            && (physical != Physical::FIXED_LEN_BYTE_ARRAY || self.stored.type_length() == wide.stored.type_length())
            && self.places() == wide.places()
    }

    fn places(self) -> u32 {
        match self.scalar {
            Scalar::Arrow(arrow) => widen::places(arrow),
            Scalar::Int96 { .. } => 9,
            Scalar::Uuid | Scalar::Json => 0,
        }
    }
}

pub(super) fn convert(values: Values, from: LeafType<'_>, to: LeafType<'_>) -> Decoded<Values> {
    if from.is_stored_like(to) {
        return Ok(values);
    }
    let is_unsigned = matches!(from.scalar, Scalar::Arrow(Arrow::UInt32 | Arrow::UInt64));
    let integers: Vec<i128> = match values {
        Values::Int32(values) if is_unsigned => each(&values, |value| Ok(value.cast_unsigned().into()))?,
        Values::Int64(values) if is_unsigned => each(&values, |value| Ok(value.cast_unsigned().into()))?,
        Values::Int32(values) => each(&values, |&value| Ok(value.into()))?,
        Values::Int64(values) => each(&values, |&value| Ok(value.into()))?,
        Values::Int96(values) => each(&values, |value| {
            int96_nanoseconds(&Vec::from_iter(value.data().iter().flat_map(|word| word.to_le_bytes())))
        })?,
        Values::Fixed(values) if *from.scalar == Scalar::Uuid => {
            return each(&values, |value| Ok(uuid(value.data())?.into_bytes().into())).map(Values::Bytes);
        }
        Values::Fixed(values) => each(&values, |value| big_endian(value.data()))?,
        Values::Bytes(values) => each(&values, |value| big_endian(value.data()))?,
        // A float counts by its shortest decimal form, so 7.6 stays 7.6.
        Values::Float(values) => return each(&values, |value| Ok(value.to_string().parse()?)).map(Values::Double),
        Values::Bool(_) | Values::Double(_) => return Err("a column's statistics don't match its values".into()),
    };
    from_integers(&integers, from.places(), to)
}

/// No values, in the given type.
pub(super) fn none(physical: Physical) -> Values {
    match physical {
        Physical::BOOLEAN => Values::Bool(Vec::new()),
        Physical::INT32 => Values::Int32(Vec::new()),
        Physical::INT64 => Values::Int64(Vec::new()),
        Physical::INT96 => Values::Int96(Vec::new()),
        Physical::FLOAT => Values::Float(Vec::new()),
        Physical::DOUBLE => Values::Double(Vec::new()),
        Physical::BYTE_ARRAY => Values::Bytes(Vec::new()),
        Physical::FIXED_LEN_BYTE_ARRAY => Values::Fixed(Vec::new()),
    }
}

/// The last `places` digits of each integer are a fraction.
fn from_integers(integers: &[i128], places: u32, to: LeafType<'_>) -> Decoded<Values> {
    fn fit<T>(integers: &[i128], places: u32, convert: impl Fn(i128) -> Option<T>) -> Decoded<Vec<T>> {
        let text =
            |integer| String::from_utf8_lossy(Cell::Decimal(integer, places as u8).text(&mut Vec::new())).into_owned();
        each(integers, |&integer| convert(integer).ok_or_else(|| does_not_fit(&text(integer)).into()))
    }
    let (unsigned_32, unsigned_64) = (Scalar::Arrow(Arrow::UInt32), Scalar::Arrow(Arrow::UInt64));
    let scaled = |integer| rescale(integer, places, to);
    let length = usize::try_from(to.stored.type_length()).unwrap_or(0);
    Ok(match to.stored.physical_type() {
        Physical::DOUBLE => Values::Double(fit(integers, places, |integer| exact_double(integer, places))?),
        Physical::INT32 if *to.scalar == unsigned_32 => Values::Int32(each(integers, |&integer| Ok(integer as i32))?),
        Physical::INT64 if *to.scalar == unsigned_64 => Values::Int64(each(integers, |&integer| Ok(integer as i64))?),
        Physical::INT32 => Values::Int32(fit(integers, places, |integer| scaled(integer)?.try_into().ok())?),
        Physical::INT64 => Values::Int64(fit(integers, places, |integer| scaled(integer)?.try_into().ok())?),
        Physical::BYTE_ARRAY => {
            Values::Bytes(fit(integers, places, |integer| Some(bytes(scaled(integer)?, 16).into()))?)
        }
        Physical::FIXED_LEN_BYTE_ARRAY => {
            Values::Fixed(fit(integers, places, |integer| Some(bytes(scaled(integer)?, length).into()))?)
        }
        _ => return Err("a column's statistics don't match its values".into()),
    })
}

fn rescale(integer: i128, places: u32, to: LeafType<'_>) -> Option<i128> {
    let factor = 10_i128.checked_pow(places.abs_diff(to.places()))?;
    let scaled = if to.places() >= places {
        integer.checked_mul(factor)?
    } else {
        (integer % factor == 0).then(|| integer / factor)?
    };
    let digits = scaled.unsigned_abs().checked_ilog10().map_or(0, |log| log as usize + 1);
    (!matches!(to.scalar, Scalar::Arrow(Arrow::Decimal(most, _)) if digits > *most)).then_some(scaled)
}

/// The double that is written as the same number, if there is one.
fn exact_double(integer: i128, places: u32) -> Option<f64> {
    if places == 0 && integer.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS {
        return Some(integer as f64);
    }
    let double: f64 = format!("{integer}e-{places}").parse().ok()?;
    let digits = |text: &str| text.replace(['-', '.'], "").trim_matches('0').to_owned();
    (digits(&double.to_string()) == digits(&integer.to_string())).then_some(double)
}

fn big_endian(bytes: &[u8]) -> Decoded<i128> {
    let sign = if bytes.first().is_some_and(|&first| first >= 0x80) { -1 } else { 0 };
    let push = |integer: i128, &byte: &u8| integer.checked_mul(256).map(|shifted| shifted + i128::from(byte));
    Ok(bytes.iter().try_fold(sign, push).ok_or_else(|| does_not_fit("a decimal of more than 38 digits"))?)
}

/// The integer as `length` big-endian bytes.
fn bytes(integer: i128, length: usize) -> Vec<u8> {
    (0..length).rev().map(|byte| (integer >> (8 * byte).min(127)) as u8).collect()
}

fn each<A, B>(values: &[A], convert: impl Fn(&A) -> Decoded<B>) -> Decoded<Vec<B>> {
    values.iter().map(convert).collect()
}
