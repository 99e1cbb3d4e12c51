//! The one type that holds what parts of different types hold.

use polars_arrow::datatypes::{ArrowDataType as Arrow, TimeUnit};

use crate::input::parquet::{ColumnType, NULL, Scalar, Shape};

const MAX_DECIMAL_DIGITS: usize = 38;

/// `None` if there is no such type. Whether each value fits is checked as it is converted.
pub(super) fn widen(a: &ColumnType, b: &ColumnType) -> Option<ColumnType> {
    let shape = match (&a.shape, &b.shape) {
        (Shape::Scalar(NULL), other) | (other, Shape::Scalar(NULL)) => other.clone(),
        (Shape::Scalar(a), Shape::Scalar(b)) if a == b => Shape::Scalar(a.clone()),
        (Shape::Scalar(a), Shape::Scalar(b)) => Shape::Scalar(Scalar::Arrow(scalars(a, b).or_else(|| scalars(b, a))?)),
        (Shape::List(a), Shape::List(b)) => Shape::List(Box::new(widen(a, b)?)),
        (Shape::Map(a), Shape::Map(b)) => Shape::Map(Box::new(widen(a, b)?)),
        (Shape::Struct(a), Shape::Struct(b)) if a.len() == b.len() => {
            let fields = a.iter().map(|(name, a)| Some((name.clone(), widen(a, field(b, name)?.1)?)));
            Shape::Struct(fields.collect::<Option<_>>()?)
        }
        _ => return None,
    };
    Some(ColumnType { nullable: a.nullable || b.nullable, shape })
}

/// Knows each pair in one order only.
fn scalars(a: &Scalar, b: &Scalar) -> Option<Arrow> {
    let (a, b) = match (a, b) {
        (Scalar::Arrow(a), Scalar::Arrow(b)) => (a, b),
        (Scalar::Uuid | Scalar::Json, Scalar::Arrow(Arrow::Utf8View)) => return Some(Arrow::Utf8View),
        (Scalar::Int96 { .. }, Scalar::Arrow(Arrow::Timestamp(unit, zone))) => {
            let unit = if *unit == TimeUnit::Nanosecond { *unit } else { TimeUnit::Microsecond };
            return Some(Arrow::Timestamp(unit, zone.clone()));
        }
        _ => return None,
    };
    let b_is_finer = places(a) < places(b);
    Some(match (a, b) {
        (Arrow::Utf8View, Arrow::BinaryView) => Arrow::BinaryView,
        (Arrow::Timestamp(_, a_zone), Arrow::Timestamp(_, b_zone)) if a_zone == b_zone && b_is_finer => b.clone(),
        (Arrow::Time32(_) | Arrow::Time64(_), Arrow::Time32(_) | Arrow::Time64(_)) if b_is_finer => b.clone(),
        (Arrow::Duration(_), Arrow::Duration(_)) if b_is_finer => b.clone(),
        (Arrow::Float32 | Arrow::Float64, _) if *b == Arrow::Float64 || whole_digits(b).is_some() => Arrow::Float64,
        _ => integers(a, b).or_else(|| decimals(a, b))?,
    })
}

fn integers(a: &Arrow, b: &Arrow) -> Option<Arrow> {
    let (a_range, b_range) = (integer_range(a)?, integer_range(b)?);
    let holds_both = |wider: &Arrow| {
        integer_range(wider)
            .is_some_and(|(low, high)| low <= a_range.0.min(b_range.0) && high >= a_range.1.max(b_range.1))
    };
    [a.clone(), b.clone(), Arrow::Int16, Arrow::Int32, Arrow::Int64].into_iter().find(holds_both)
}

fn decimals(a: &Arrow, b: &Arrow) -> Option<Arrow> {
    let places = places(a).max(places(b)) as usize;
    Some(Arrow::Decimal((whole_digits(a)?.max(whole_digits(b)?) + places).min(MAX_DECIMAL_DIGITS), places))
}

fn integer_range(arrow: &Arrow) -> Option<(i128, i128)> {
    Some(match arrow {
        Arrow::Int8 => (i8::MIN.into(), i8::MAX.into()),
        Arrow::Int16 => (i16::MIN.into(), i16::MAX.into()),
        Arrow::Int32 => (i32::MIN.into(), i32::MAX.into()),
        Arrow::Int64 => (i64::MIN.into(), i64::MAX.into()),
        Arrow::UInt8 => (0, u8::MAX.into()),
        Arrow::UInt16 => (0, u16::MAX.into()),
        Arrow::UInt32 => (0, u32::MAX.into()),
        Arrow::UInt64 => (0, u64::MAX.into()),
        _ => return None,
    })
}

/// The digits before the point of an integer or a decimal.
fn whole_digits(arrow: &Arrow) -> Option<usize> {
    match arrow {
        Arrow::Decimal(digits @ ..=MAX_DECIMAL_DIGITS, places) => digits.checked_sub(*places),
        _ => Some(integer_range(arrow)?.1.ilog10() as usize + 1),
    }
}

/// How many digits of the stored integer are a fraction: of one, or of a second.
pub(super) fn places(arrow: &Arrow) -> u32 {
    match arrow {
        Arrow::Decimal(_, places) => *places as u32,
        Arrow::Timestamp(unit, _) | Arrow::Time32(unit) | Arrow::Time64(unit) | Arrow::Duration(unit) => match unit {
            TimeUnit::Second => 0,
            TimeUnit::Millisecond => 3,
            TimeUnit::Microsecond => 6,
            TimeUnit::Nanosecond => 9,
        },
        _ => 0,
    }
}

/// A struct's field, and how many leaves come before it.
fn field<'a>(fields: &'a [(String, ColumnType)], name: &str) -> Option<(usize, &'a ColumnType)> {
    let position = fields.iter().position(|(found, _)| found == name)?;
    Some((fields[..position].iter().map(|(_, field)| field.leaf_count()).sum(), &fields[position].1))
}

/// Where a part has the values of one leaf of the output.
#[derive(Clone)]
pub(super) struct LeafSource {
    pub leaf: usize,
    /// The output's definition level for each of the part's. A level says how much of the way to a value isn't null.
    pub levels: Vec<i16>,
    /// The output's type.
    pub scalar: Scalar,
}

/// One for each leaf of `wide`, which was widened from `narrow`, whose leaves start at `first_leaf`.
pub(super) fn leaf_sources(narrow: &ColumnType, wide: &ColumnType, first_leaf: usize) -> Vec<LeafSource> {
    sources_within(narrow, wide, first_leaf, Vec::new(), 0)
}

/// `levels` are those of the nulls and empty lists on the way here, and `level` is the output's for getting here.
fn sources_within(
    narrow: &ColumnType,
    wide: &ColumnType,
    leaf: usize,
    mut levels: Vec<i16>,
    level: i16,
) -> Vec<LeafSource> {
    if narrow.nullable {
        levels.push(level);
    }
    let level = level + i16::from(wide.nullable);
    match (&narrow.shape, &wide.shape) {
        (Shape::List(narrow), Shape::List(wide)) | (Shape::Map(narrow), Shape::Map(wide)) => {
            levels.push(level);
            sources_within(narrow, wide, leaf, levels, level + 1)
        }
        (Shape::Struct(narrow), Shape::Struct(wide)) => {
            let sources = |(name, wide): &(String, ColumnType)| {
                field(narrow, name)
                    .map(|(before, narrow)| sources_within(narrow, wide, leaf + before, levels.clone(), level))
            };
            wide.iter().filter_map(sources).flatten().collect()
        }
        (_, Shape::Scalar(scalar)) => {
            levels.push(level);
            vec![LeafSource { leaf, levels, scalar: scalar.clone() }]
        }
        // Only nulls go with a list or a struct, so no level leads further.
        _ => vec![LeafSource { leaf, levels, scalar: NULL }; wide.leaf_count()],
    }
}
