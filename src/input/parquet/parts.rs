//! Whether the Parquet parts of a cohort hold the same kind of thing in each column.

use std::any::Any;

use polars_arrow::datatypes::ArrowDataType as Arrow;

use super::ParquetFile;
use super::types::{Scalar, Shape};
use crate::error::{Code, Error, Result};
use crate::input::Part;
use crate::text::{printable, quoted, shortened};

/// The types within one kind differ only in detail.
#[derive(PartialEq)]
enum Kind {
    Number,
    Text,
    Bool,
    Time,
    Nested,
}

impl Kind {
    /// `None` for nothing but nulls, which go with any kind.
    fn of(shape: &Shape) -> Option<Self> {
        let Shape::Scalar(scalar) = shape else { return Some(Self::Nested) };
        Some(match scalar {
            Scalar::Arrow(Arrow::Null) => return None,
            Scalar::Uuid | Scalar::Json => Self::Text,
            Scalar::Arrow(Arrow::Utf8View | Arrow::BinaryView | Arrow::FixedSizeBinary(_)) => Self::Text,
            Scalar::Arrow(Arrow::Boolean) => Self::Bool,
            Scalar::Arrow(arrow) if arrow.is_numeric() => Self::Number,
            Scalar::Arrow(_) | Scalar::Int96 { .. } => Self::Time,
        })
    }
}

/// Fails if a column holds numbers in one part, say, and text in another. Where parts give a number different decimal
/// places, has them all leave out the zeros at its end.
pub(in crate::input) fn reconcile(parts: &mut [Part], names: &[String]) -> Result<()> {
    for (column, name) in names.iter().enumerate() {
        let mut files = Vec::from_iter(parts.iter_mut().filter_map(|part| {
            let field = part.field(column)?;
            Some(((&mut *part.source as &mut dyn Any).downcast_mut::<ParquetFile>()?, field))
        }));
        let mut stored = files.iter().map(|(file, field)| &file.columns[*field].stored.shape);
        if stored.next().is_none_or(|first| stored.all(|other| other == first)) {
            continue;
        }
        let shapes = Vec::from_iter(files.iter().map(|(file, field)| (&file.store.name, file.held_type(*field).shape)));
        let mut filled = shapes.iter().filter(|(_, shape)| Kind::of(shape).is_some());
        let Some((first_name, first)) = filled.next() else { continue };
        if let Some((other_name, other)) = filled.clone().find(|(_, other)| Kind::of(other) != Kind::of(first)) {
            return Err(types_differ(name, (other_name, other), (first_name, first))
                .with_remedy("write all the parts with one schema"));
        }
        if filled.any(|(_, other)| decimal_places(other) != decimal_places(first)) {
            files.iter_mut().for_each(|(file, field)| file.columns[*field].drops_padding = true);
        }
    }
    Ok(())
}

fn decimal_places(shape: &Shape) -> Option<(usize, bool)> {
    // Wide decimals never keep their padding.
    match shape {
        Shape::Scalar(Scalar::Arrow(Arrow::Decimal(precision, places))) => Some((*places, *precision > 38)),
        _ => None,
    }
}

/// Each side is a part's name and the type that it gives the column.
pub(crate) fn types_differ(
    column: &str,
    (part, found): (&str, &Shape),
    (first_part, expected): (&str, &Shape),
) -> Error {
    let [found, expected] = [found, expected].map(|shape| printable(&shortened(&shape.to_string(), 200)));
    let cause = format!("its column {} is of type {found}, but {expected} in {first_part}", quoted(column));
    Error::new(Code::PartsDiffer, cause).in_file(part)
}
