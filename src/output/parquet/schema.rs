//! A widened type as Parquet and Arrow declare it.

use std::sync::Arc;

use parquet::basic::{LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::errors::Result;
use parquet::schema::types::{Type, TypePtr};
use polars_arrow::datatypes::{self as arrow, ArrowDataType as Arrow, ArrowSchema};
use polars_arrow::io::ipc::write::{default_ipc_fields, schema_to_bytes};
use polars_arrow_format::ipc;

use crate::guard;
use crate::input::parquet::{ColumnType, Scalar, Shape, arrow_schema};

/// `examples` show how the parts store each of their scalars.
pub(super) fn parquet_type(name: &str, column: &ColumnType, examples: &[(&Scalar, &Type)]) -> Result<TypePtr> {
    let repetition = if column.nullable { Repetition::OPTIONAL } else { Repetition::REQUIRED };
    let group = |name: &str, repetition, logical_type, fields| {
        let builder = Type::group_type_builder(name).with_repetition(repetition).with_logical_type(logical_type);
        builder.with_fields(fields).build().map(Arc::new)
    };
    match &column.shape {
        Shape::Scalar(scalar) => primitive(name, repetition, scalar, examples).map(Arc::new),
        Shape::List(item) => {
            let items = group("list", Repetition::REPEATED, None, vec![parquet_type("element", item, examples)?])?;
            group(name, repetition, Some(LogicalType::List), vec![items])
        }
        Shape::Map(entry) => {
            let fields = parquet_type("", entry, examples)?.get_fields().to_vec();
            group(
                name,
                repetition,
                Some(LogicalType::Map),
                vec![group("key_value", Repetition::REPEATED, None, fields)?],
            )
        }
        Shape::Struct(fields) => {
            let fields = fields.iter().map(|(name, field)| parquet_type(name, field, examples));
            group(name, repetition, None, fields.collect::<Result<_>>()?)
        }
    }
}

fn primitive(name: &str, repetition: Repetition, scalar: &Scalar, examples: &[(&Scalar, &Type)]) -> Result<Type> {
    let stored_as = |physical| Type::primitive_type_builder(name, physical).with_repetition(repetition);
    let example = examples.iter().find(|(found, _)| *found == scalar).map(|&(_, stored)| stored);
    if let Some(Type::PrimitiveType { basic_info, physical_type, type_length, scale, precision }) = example {
        let builder = stored_as(*physical_type).with_length(*type_length).with_scale(*scale).with_precision(*precision);
        let builder = builder.with_converted_type(basic_info.converted_type());
        return builder.with_logical_type(basic_info.logical_type_ref().cloned()).build();
    }
    // These are the types that widening may arrive at without any part having them.
    match scalar {
        Scalar::Arrow(Arrow::Int16) => {
            stored_as(Physical::INT32).with_logical_type(Some(LogicalType::integer(16, true)))
        }
        Scalar::Arrow(Arrow::Int32) => stored_as(Physical::INT32),
        Scalar::Arrow(Arrow::Int64) => stored_as(Physical::INT64),
        Scalar::Arrow(Arrow::Float64) => stored_as(Physical::DOUBLE),
        &Scalar::Arrow(Arrow::Decimal(digits, places)) => stored_as(Physical::FIXED_LEN_BYTE_ARRAY)
            .with_length(16)
            .with_precision(digits as i32)
            .with_scale(places as i32)
            .with_logical_type(Some(LogicalType::decimal(places as i32, digits as i32))),
        Scalar::Arrow(Arrow::Timestamp(_, zone)) => {
            stored_as(Physical::INT64).with_logical_type(Some(LogicalType::timestamp(zone.is_some(), TimeUnit::MICROS)))
        }
        _ => stored_as(Physical::INT32).with_logical_type(Some(LogicalType::Unknown)),
    }
    .build()
}

/// Whether a type has a label that a [`ColumnType`] doesn't keep, such as VARIANT.
pub(super) fn has_special_label(stored: &Type) -> bool {
    use LogicalType::{_Unknown, Bson, Geography, Geometry, Variant};
    let label = stored.get_basic_info().logical_type_ref();
    matches!(label, Some(Bson | Variant(_) | Geometry(_) | Geography(_) | _Unknown { .. }))
        || (stored.is_group() && stored.get_fields().iter().any(|field| has_special_label(field)))
}

/// `None` if Arrow has no such type.
pub(super) fn arrow_field(name: &str, column: &ColumnType) -> Option<ipc::Field> {
    let schema = ArrowSchema::from_iter([field(name, column)]);
    let message = guard::catch(|| schema_to_bytes(&schema, &default_ipc_fields(schema.iter_values()), None)).ok()?;
    arrow_schema::from_message(&message)?.fields?.pop()
}

/// In the oldest layouts, which every reader knows.
fn field(name: &str, column: &ColumnType) -> arrow::Field {
    let dtype = match &column.shape {
        Shape::Scalar(Scalar::Arrow(Arrow::Utf8View) | Scalar::Json) => Arrow::Utf8,
        Shape::Scalar(Scalar::Arrow(Arrow::BinaryView)) => Arrow::Binary,
        &Shape::Scalar(Scalar::Arrow(Arrow::Decimal(digits @ 39.., places))) => Arrow::Decimal256(digits, places),
        Shape::Scalar(Scalar::Arrow(Arrow::Timestamp(unit, Some(_)))) => Arrow::Timestamp(*unit, Some("UTC".into())),
        Shape::Scalar(Scalar::Arrow(other)) => other.clone(),
        Shape::Scalar(Scalar::Uuid) => Arrow::FixedSizeBinary(16),
        Shape::Scalar(Scalar::Int96 { is_utc }) => {
            Arrow::Timestamp(arrow::TimeUnit::Nanosecond, is_utc.then(|| "UTC".into()))
        }
        Shape::List(item) => Arrow::List(Box::new(field("element", item))),
        Shape::Map(entry) => Arrow::Map(Box::new(field("key_value", entry)), false),
        Shape::Struct(fields) => Arrow::Struct(fields.iter().map(|(name, inner)| field(name, inner)).collect()),
    };
    arrow::Field::new(name.into(), dtype, column.nullable)
}
