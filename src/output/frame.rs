//! The added columns of a data frame.

use std::sync::Mutex;

use polars::prelude::{Column, IntoColumn, NewChunkedArray, PolarsError, StringChunked};

use super::{Added, AddedValue, PlacedRows, Sink};
use crate::engine::{Assigned, Classes, RowKeys};
use crate::error::{Code, Error, Result};
use crate::parallel::lock;

/// Builds the added columns a batch at a time.
pub(crate) struct AddedColumns<'a> {
    classes: &'a Classes,
    columns: Vec<(Added, Column)>,
}

impl<'a> AddedColumns<'a> {
    pub(crate) fn new(added: &[Added], prefix: &str, classes: &'a Classes) -> Self {
        let empty = |&added: &Added| {
            (
                added,
                column(added, &RowKeys::default(), &Assigned::default(), classes).with_name(added.name(prefix).into()),
            )
        };
        Self { classes, columns: added.iter().map(empty).collect() }
    }

    pub(crate) fn add(&mut self, keys: &RowKeys, assigned: &Assigned) -> Result<()> {
        for (added, so_far) in &mut self.columns {
            so_far.append(&column(*added, keys, assigned, self.classes)).map_err(frame_error)?;
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Vec<Column> {
        self.columns.into_iter().map(|(_, column)| column).collect()
    }
}

fn column(added: Added, keys: &RowKeys, assigned: &Assigned, classes: &Classes) -> Column {
    let values = (0..keys.len()).map(|row| added.value(keys, assigned, row, classes.len()));
    let labels = added.labels(classes);
    match added {
        Added::Score => Column::new("".into(), values.map(AddedValue::to_f64).collect::<Vec<_>>()),
        Added::Rank | Added::Section | Added::Choice => {
            Column::new("".into(), values.map(AddedValue::to_i64).collect::<Vec<_>>())
        }
        Added::Class | Added::NamedSection | Added::Reason => {
            StringChunked::from_iter_options("".into(), values.map(|value| Some(labels[value.to_label()?])))
                .into_column()
        }
    }
}

pub(crate) struct FrameSink<'a>(pub Mutex<AddedColumns<'a>>);

impl Sink for FrameSink<'_> {
    type Prepared = ();

    fn commit(&self, rows: &PlacedRows<'_>, (): &mut ()) -> Result<()> {
        lock(&self.0).add(&rows.parsed.keys, rows.assigned)
    }
}

/// Columns of matching names, types and lengths leave polars only its own size limit to fail on.
pub(crate) fn frame_error(error: PolarsError) -> Error {
    Error::new(Code::PastLimit, format!("polars can't hold the result: {error}"))
}
