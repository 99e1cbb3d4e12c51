//! The text of bytes, dates and times.

use std::fmt::Write;

use polars_arrow::array::{Array, PrimitiveArray, Utf8ViewArray, get_value_display};
use polars_arrow::datatypes::{ArrowDataType as Type, TimeUnit};

use super::Decoded;
use super::column::downcast;

/// Older writers store text as plain bytes.
pub(super) fn text_or_hex(bytes: &[u8]) -> Decoded<String> {
    Ok(str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).map_or_else(|| hex(bytes), str::to_owned))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

pub(crate) fn uuid(bytes: &[u8]) -> Decoded<String> {
    let bytes = <&[u8; 16]>::try_from(bytes)?;
    Ok([0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hex(&bytes[group])).join("-"))
}

/// Dates, times and the like.
pub(super) fn displayed(array: &dyn Array) -> Decoded<Utf8ViewArray> {
    let array = match array.dtype().to_storage() {
        // The instant is what is stored, and showing it in its zone would take a database of zones.
        Type::Timestamp(unit, Some(_)) => {
            downcast::<PrimitiveArray<i64>>(array)?.to(Type::Timestamp(*unit, Some("+00:00".into()))).boxed()
        }
        _ => array.to_boxed(),
    };
    let display = get_value_display(&*array, "null");
    let mut texts = Vec::with_capacity(array.len());
    for row in 0..array.len() {
        let mut text = String::new();
        texts.push(match infinity(&*array, row) {
            _ if array.is_null(row) => None,
            Some(name) => Some(name.to_owned()),
            None => display(&mut text, row).map(|()| Some(text))?,
        });
    }
    Ok(Utf8ViewArray::from_slice(texts))
}

/// DuckDB and PostgreSQL store an open end as the largest integer, which is no date.
fn infinity(array: &dyn Array, row: usize) -> Option<&'static str> {
    let (value, largest) = match array.dtype().to_storage() {
        Type::Date32 => (array.as_any().downcast_ref::<PrimitiveArray<i32>>()?.value(row).into(), i32::MAX.into()),
        Type::Timestamp(unit, _) if *unit != TimeUnit::Nanosecond => {
            (array.as_any().downcast_ref::<PrimitiveArray<i64>>()?.value(row), i64::MAX)
        }
        _ => return None,
    };
    (value.saturating_abs() >= largest).then_some(if value > 0 { "infinity" } else { "-infinity" })
}
