//! What a column holds, however its writer chose to store and label it.

use polars_arrow::datatypes::{ArrowDataType as Arrow, TimeUnit};
use polars_arrow_format::ipc;
use polars_parquet::parquet::schema::Repetition;
use polars_parquet::parquet::schema::types::{
    GroupConvertedType, GroupLogicalType, ParquetType, PhysicalType, PrimitiveConvertedType, PrimitiveLogicalType,
    PrimitiveType,
};
use polars_parquet::read::schema::parquet_to_arrow_schema;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ColumnType {
    pub nullable: bool,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Scalar(Scalar),
    List(Box<ColumnType>),
    /// Its entries, which are structs of a `key` and a `value`.
    Map(Box<ColumnType>),
    Struct(Vec<(String, ColumnType)>),
}

/// The type of a leaf: a column chunk's values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scalar {
    Arrow(Arrow),
    Uuid,
    Json,
    /// The timestamp of Spark, Hive and Impala.
    Int96 {
        is_utc: bool,
    },
}

pub(crate) const NULL: Scalar = Scalar::Arrow(Arrow::Null);

impl ColumnType {
    /// `arrow` is the column in the file's Arrow schema, which knows some types that Parquet lacks.
    pub(super) fn new(stored: &ParquetType, arrow: Option<&ipc::Field>) -> Self {
        let mut column = Self::of(stored);
        let (scalars, hints) = (column.scalars_mut(), arrow.map(arrow_leaves).unwrap_or_default());
        if scalars.len() == hints.len() {
            scalars.into_iter().zip(hints).for_each(|(scalar, hint)| scalar.refine(hint));
        }
        column
    }

    fn of(stored: &ParquetType) -> Self {
        match stored.get_field_info().repetition {
            Repetition::Repeated => Self::required(Shape::List(Box::new(Self::required(Shape::of(stored))))),
            repetition => Self { nullable: repetition == Repetition::Optional, shape: Shape::of(stored) },
        }
    }

    fn required(shape: Shape) -> Self {
        Self { nullable: false, shape }
    }

    /// In the order of the file's column chunks.
    pub(super) fn scalars_mut(&mut self) -> Vec<&mut Scalar> {
        match &mut self.shape {
            Shape::Scalar(scalar) => vec![scalar],
            Shape::List(inner) | Shape::Map(inner) => inner.scalars_mut(),
            Shape::Struct(fields) => fields.iter_mut().flat_map(|(_, field)| field.scalars_mut()).collect(),
        }
    }

    pub(crate) fn leaf_count(&self) -> usize {
        match &self.shape {
            Shape::Scalar(_) => 1,
            Shape::List(inner) | Shape::Map(inner) => inner.leaf_count(),
            Shape::Struct(fields) => fields.iter().map(|(_, field)| field.leaf_count()).sum(),
        }
    }
}

impl Shape {
    fn of(stored: &ParquetType) -> Self {
        let (fields, logical_type, converted_type) = match stored {
            ParquetType::PrimitiveType(primitive) => return Self::Scalar(Scalar::of(primitive)),
            ParquetType::GroupType { fields, logical_type, converted_type, .. } => {
                (fields, logical_type, converted_type)
            }
        };
        let is_list =
            *logical_type == Some(GroupLogicalType::List) || *converted_type == Some(GroupConvertedType::List);
        let is_map = !is_list && (logical_type.is_some() || converted_type.is_some());
        let is_repeated = |field: &ParquetType| field.get_field_info().repetition == Repetition::Repeated;
        let repeated = match &fields[..] {
            [only] if (is_list || is_map) && is_repeated(only) => only,
            _ => {
                return Self::Struct(fields.iter().map(|field| (field.name().into(), ColumnType::of(field))).collect());
            }
        };
        // Early writers made the repeated group the list's item itself, and named it so.
        let is_item = repeated.name() == "array" || repeated.name().strip_suffix("_tuple") == Some(stored.name());
        let children = if let ParquetType::GroupType { fields, .. } = repeated { &fields[..] } else { &[] };
        match children {
            [key, value] if is_map => {
                let entry = vec![("key".into(), ColumnType::of(key)), ("value".into(), ColumnType::of(value))];
                Self::Map(Box::new(ColumnType::required(Self::Struct(entry))))
            }
            [item] if !is_item && !is_repeated(item) => Self::List(Box::new(ColumnType::of(item))),
            _ => Self::List(Box::new(ColumnType::required(Self::of(repeated)))),
        }
    }
}

impl Scalar {
    fn of(stored: &PrimitiveType) -> Self {
        use {PrimitiveConvertedType as Converted, PrimitiveLogicalType as Logical};
        match (stored.physical_type, stored.logical_type, stored.converted_type) {
            (_, Some(Logical::Unknown), _) => NULL,
            (_, Some(Logical::Uuid), _) => Self::Uuid,
            (_, Some(Logical::Float16), _) => Self::Arrow(Arrow::Float16),
            (_, Some(Logical::Json), _) | (_, _, Some(Converted::Json)) => Self::Json,
            (_, Some(Logical::Enum), _) | (_, _, Some(Converted::Enum)) => Self::Arrow(Arrow::Utf8View),
            (PhysicalType::Int96, ..) => Self::Int96 { is_utc: false },
            _ => {
                let mut single = stored.clone();
                single.field_info.repetition = Repetition::Optional;
                let schema = parquet_to_arrow_schema(&[ParquetType::PrimitiveType(single)]);
                Self::Arrow(schema.into_iter_values().next().map_or(Arrow::BinaryView, |field| field.dtype))
            }
        }
    }

    fn refine(&mut self, hint: Option<&ipc::Type>) {
        let utc =
            |hint: &ipc::Timestamp| hint.timezone.as_ref().filter(|zone| !zone.is_empty()).map(|_| "+00:00".into());
        match (self, hint) {
            (Self::Int96 { is_utc }, Some(ipc::Type::Timestamp(hint))) => *is_utc = utc(hint).is_some(),
            (Self::Arrow(stored), Some(hint)) => {
                *stored = match (&*stored, hint) {
                    (Arrow::FixedSizeBinary(16), ipc::Type::Int(int)) if int.is_signed => Arrow::Int128,
                    (Arrow::FixedSizeBinary(16), ipc::Type::Int(_)) => Arrow::UInt128,
                    (Arrow::FixedSizeBinary(2), ipc::Type::FloatingPoint(_)) => Arrow::Float16,
                    (Arrow::Int32, ipc::Type::Time(time)) => Arrow::Time32(time_unit(time.unit)),
                    (Arrow::Int64, ipc::Type::Time(time)) => Arrow::Time64(time_unit(time.unit)),
                    (Arrow::Int64, ipc::Type::Date(_)) => Arrow::Date64,
                    (Arrow::Int64, ipc::Type::Duration(duration)) => Arrow::Duration(time_unit(duration.unit)),
                    (Arrow::Int64, ipc::Type::Timestamp(hint)) => Arrow::Timestamp(time_unit(hint.unit), utc(hint)),
                    (Arrow::Timestamp(unit, None), ipc::Type::Timestamp(hint)) => Arrow::Timestamp(*unit, utc(hint)),
                    _ => return,
                }
            }
            _ => {}
        }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Scalar(Scalar::Arrow(Arrow::Utf8View)) => f.write_str("Text"),
            Self::Scalar(Scalar::Arrow(Arrow::BinaryView)) => f.write_str("Binary"),
            Self::Scalar(Scalar::Arrow(Arrow::Timestamp(_, Some(_)))) => f.write_str("Timestamp with a zone"),
            Self::Scalar(Scalar::Arrow(Arrow::Timestamp(..)) | Scalar::Int96 { .. }) => f.write_str("Timestamp"),
            Self::Scalar(Scalar::Arrow(arrow)) => write!(f, "{arrow:?}"),
            Self::Scalar(other) => write!(f, "{other:?}"),
            Self::List(item) => write!(f, "List({})", item.shape),
            Self::Map(entry) => write!(f, "Map({})", entry.shape),
            Self::Struct(fields) => {
                let fields = Vec::from_iter(fields.iter().map(|(name, field)| format!("{name}: {}", field.shape)));
                write!(f, "{{{}}}", fields.join(", "))
            }
        }
    }
}

fn arrow_leaves(field: &ipc::Field) -> Vec<Option<&ipc::Type>> {
    match field.children.as_deref() {
        None | Some([]) => vec![field.type_.as_ref()],
        Some(children) => children.iter().flat_map(arrow_leaves).collect(),
    }
}

fn time_unit(unit: ipc::TimeUnit) -> TimeUnit {
    match unit {
        ipc::TimeUnit::Second => TimeUnit::Second,
        ipc::TimeUnit::Millisecond => TimeUnit::Millisecond,
        ipc::TimeUnit::Microsecond => TimeUnit::Microsecond,
        ipc::TimeUnit::Nanosecond => TimeUnit::Nanosecond,
    }
}
