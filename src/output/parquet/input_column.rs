//! A column that the Parquet parts have: its type in the output, and where each part has its values.

use parquet::schema::types::{SchemaDescriptor, TypePtr};
use polars_arrow_format::ipc;

use super::schema;
use super::widen::{LeafSource, leaf_sources, widen};
use crate::error::{Code, Error, Result};
use crate::guard;
use crate::input::parquet::{ColumnType, FORMAT, FileColumn, ParquetFile, types_differ};
use crate::text::quoted;

const HINT: &str = "write all the parts with one schema, or choose another output format";

pub(super) struct InputColumn {
    pub parquet_type: TypePtr,
    /// Its field in the output's Arrow schema, if it has one.
    pub arrow: Option<ipc::Field>,
    pub change: Change,
    /// For each part, where it has the values of each of the output's leaves.
    pub sources: Vec<Vec<LeafSource>>,
}

/// How the output's type differs from the first part's, whose metadata it inherits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    None,
    Nullable,
    Type,
}

/// The column in one part.
pub(super) struct PartColumn<'a> {
    pub file: &'a ParquetFile,
    pub schema: &'a SchemaDescriptor,
    pub field: usize,
}

impl PartColumn<'_> {
    fn column(&self) -> &FileColumn {
        &self.file.columns[self.field]
    }

    fn parquet_type(&self) -> &TypePtr {
        &self.schema.root_schema().get_fields()[self.field]
    }
}

impl InputColumn {
    pub(super) fn new(parts: &[PartColumn<'_>]) -> Result<Self> {
        parts.iter().try_for_each(|part| part.file.check_not_encrypted(part.field))?;
        let (first, name) = (parts[0].column(), parts[0].parquet_type().name());
        let differs = |part: &&PartColumn<'_>| part.parquet_type() != parts[0].parquet_type();
        if let Some(part) = parts.iter().find(differs)
            && parts.iter().any(|part| schema::has_special_label(part.parquet_type()))
        {
            return Err(stored_differently(name, &part.file.store.name, &parts[0].file.store.name));
        }

        let all_agree = parts.iter().all(|part| part.column().stored == first.stored);
        let part_type =
            |part: &PartColumn<'_>| if all_agree { first.stored.clone() } else { part.file.held_type(part.field) };
        let part_types = Vec::from_iter(parts.iter().map(part_type));
        let wide = widest(name, parts, &part_types)?;
        let change = if wide == first.stored {
            Change::None
        } else if wide.shape == first.stored.shape {
            Change::Nullable
        } else {
            Change::Type
        };
        // Arrow says more than Parquet does, such as an Enum's categories. That must be true of every part.
        let keeps_arrow = change == Change::None && parts.iter().all(|part| part.column().arrow == first.arrow);
        let arrow = first.arrow.clone().filter(|_| keeps_arrow).or_else(|| schema::arrow_field(name, &wide));
        let sources =
            parts.iter().zip(&part_types).map(|(part, narrow)| leaf_sources(narrow, &wide, part.column().leaves.start));
        Ok(Self { parquet_type: parquet_type(name, parts, &wide)?, arrow, change, sources: sources.collect() })
    }
}

fn widest(name: &str, parts: &[PartColumn<'_>], part_types: &[ColumnType]) -> Result<ColumnType> {
    let mut wide = part_types[0].clone();
    for (index, narrow) in part_types.iter().enumerate().filter(|(_, narrow)| **narrow != part_types[0]) {
        wide = widen(&wide, narrow).ok_or_else(|| {
            let side = |index: usize| (&*parts[index].file.store.name, &part_types[index].shape);
            let earlier = part_types[..index].iter().position(|earlier| widen(earlier, narrow).is_none());
            types_differ(name, side(index), side(earlier.unwrap_or(0))).with_remedy(HINT)
        })?;
    }
    Ok(wide)
}

/// A part's own declaration if one fits, since that has everything its writer put there.
fn parquet_type(name: &str, parts: &[PartColumn<'_>], wide: &ColumnType) -> Result<TypePtr> {
    if let Some(part) = parts.iter().find(|part| part.column().stored == *wide && part.parquet_type().name() == name) {
        return Ok(part.parquet_type().clone());
    }
    guard::decode(&parts[0].file.store.name, FORMAT, || {
        let examples = parts.iter().flat_map(|part| {
            part.column().leaves.clone().map(|leaf| (part.file.scalar(leaf), part.schema.columns()[leaf].self_type()))
        });
        Ok(schema::parquet_type(name, wide, &Vec::from_iter(examples))?)
    })
}

pub(super) fn stored_differently(column: &str, part: &str, first_part: &str) -> Error {
    let cause = format!("it doesn't store the column {} just as {first_part} does", quoted(column));
    Error::new(Code::PartsDiffer, cause).in_file(part).with_remedy(HINT)
}

/// For a value that the widened type would change.
pub(super) fn does_not_fit(value: &str) -> Error {
    let cause = format!("the type that holds this column in all the parts can't hold {value} exactly");
    Error::new(Code::PartsDiffer, cause).with_value(value).with_remedy(HINT)
}
