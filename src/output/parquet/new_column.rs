//! A column that no Parquet input has: an added one, a joined one, a folder's key, or any column of other input.

use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::errors::Result as ParquetResult;
use parquet::schema::types::Type;
use polars_arrow::array::{BinaryArray, MutableBinaryArray, PrimitiveArray};
use polars_arrow::bitmap::Bitmap;

use super::encode::{Encoded, Pages};
use crate::input::StoredAs;
use crate::output::{Added, Field, Layout, PlacedRows};
use crate::rows::{Cell, Cells};

pub(super) struct NewColumn {
    pub name: String,
    pub kind: Kind,
    field: Field,
}

/// The type of a new column. All may hold nulls.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Text,
    Double,
    Integer,
}

impl Kind {
    /// The type of an added column that has these `labels`, in a Parquet file and in a frame alike.
    pub(crate) fn of_added(added: Added, labels: &[&str]) -> Self {
        match added {
            _ if !labels.is_empty() => Self::Text,
            Added::Score => Self::Double,
            _ => Self::Integer,
        }
    }
}

impl NewColumn {
    pub(super) fn new(name: String, field: Field, layout: &Layout<'_>) -> Self {
        let kind = match field {
            Field::Input(column) if layout.formats.dates_of(column).is_some() => Kind::Text,
            Field::Input(column) if !layout.roles.is_in_key(column) => {
                match layout.cohort.joined_column(column).map(|joined| joined.stored_as) {
                    Some(StoredAs::Integers) => Kind::Integer,
                    Some(StoredAs::Floats) => Kind::Double,
                    Some(StoredAs::Text) | None => Kind::Text,
                }
            }
            Field::Input(_) => Kind::Double,
            Field::Added(added) => Kind::of_added(added, &added.labels(layout.classes)),
        };
        Self { name, kind, field }
    }

    pub(super) fn parquet_type(&self) -> ParquetResult<Type> {
        let (physical, logical) = match self.kind {
            Kind::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            Kind::Double => (Physical::DOUBLE, None),
            Kind::Integer => (Physical::INT64, None),
        };
        Type::primitive_type_builder(&self.name, physical)
            .with_repetition(Repetition::OPTIONAL)
            .with_logical_type(logical)
            .build()
    }

    pub(super) fn encode(&self, layout: &Layout<'_>, placed: &PlacedRows<'_>, rows: &[usize]) -> Encoded<Pages> {
        let batch = placed.batch;
        let classes = layout.classes.len();
        let added_value = |added: Added, row| added.value(&placed.parsed.keys, placed.assigned, row, classes);
        let mut scratch = Vec::new();
        match (self.field, self.kind) {
            (Field::Added(added), Kind::Double) => doubles(rows.iter().map(|&row| added_value(added, row).to_f64())),
            (Field::Added(added), Kind::Integer) => integers(rows.iter().map(|&row| added_value(added, row).to_i64())),
            // The usual column has a loop of its own.
            (Field::Added(Added::Class), _) => {
                let outcomes = &placed.assigned.outcomes[..];
                let indexes =
                    rows.iter().map(|&row| Some(outcomes[row].index(classes)).filter(|&index| index <= classes));
                labels(indexes, &Added::Class.labels(layout.classes))
            }
            (Field::Added(added), Kind::Text) => {
                let indexes = rows.iter().map(|&row| added_value(added, row).to_label());
                labels(indexes, &added.labels(layout.classes))
            }
            (Field::Input(column), Kind::Text) => {
                let mut texts = MutableBinaryArray::<i64>::with_capacity(rows.len());
                let mut formatted = Vec::new();
                for &row in rows {
                    let text = batch.cell(row, column, &mut scratch).text(&mut formatted);
                    texts.push(Some(text).filter(|text| !text.is_empty()));
                }
                let texts: BinaryArray<i64> = texts.into();
                Pages::plain(&texts, Kind::Text)
            }
            (Field::Input(column), Kind::Integer) => {
                integers(rows.iter().map(|&row| stored_number(batch.cell(row, column, &mut scratch))))
            }
            (Field::Input(column), _) if !layout.roles.is_in_key(column) => {
                doubles(rows.iter().map(|&row| stored_number(batch.cell(row, column, &mut scratch))))
            }
            (Field::Input(column), _) => doubles(rows.iter().map(|&row| {
                let value = layout.value(batch.part_index, column, batch.cell(row, column, &mut scratch))?;
                Some(value.score()?.to_f64())
            })),
        }
    }
}

/// By way of its text, so that 7.6 in 32 bits stays 7.6.
fn stored_number<T: std::str::FromStr>(cell: Cell<'_>) -> Option<T> {
    str::from_utf8(cell.text(&mut Vec::new())).ok()?.parse().ok()
}

fn doubles(values: impl Iterator<Item = Option<f64>>) -> Encoded<Pages> {
    Pages::plain(&PrimitiveArray::from_iter(values), Kind::Double)
}

fn integers(values: impl Iterator<Item = Option<i64>>) -> Encoded<Pages> {
    Pages::plain(&PrimitiveArray::from_iter(values), Kind::Integer)
}

#[inline]
fn labels(indexes: impl Iterator<Item = Option<usize>>, labels: &[&str]) -> Encoded<Pages> {
    const NULL: u16 = u16::MAX;
    let mut indexes: Vec<_> = indexes.map(|index| index.map_or(NULL, |index| index as u16)).collect();
    let mut validity = None;
    if indexes.contains(&NULL) {
        validity = Some(Bitmap::from_trusted_len_iter(indexes.iter().map(|&index| index != NULL)));
        indexes.retain(|&index| index != NULL);
    }
    Pages::labels(labels, &indexes, validity.as_ref())
}
