//! The added columns of a data frame, as Arrow arrays.

use std::sync::Mutex;

use polars_arrow::array::{Array, Float64Array, Int64Array, MutablePlString, Utf8ViewArray};

use super::parquet::Kind;
use super::{Added, AddedValue, PlacedRows, Sink};
use crate::engine::{Assigned, Classes, RowKeys};
use crate::error::Result;
use crate::input::frame::FrameColumn;
use crate::parallel::{into_inner, lock};

/// Gives each added column an array for each batch.
pub(crate) struct FrameSink<'a> {
    added: Vec<Added>,
    classes: &'a Classes,
    columns: Mutex<Vec<FrameColumn>>,
}

impl<'a> FrameSink<'a> {
    pub(crate) fn new(added: &[Added], prefix: &str, classes: &'a Classes) -> Self {
        let columns = added.iter().map(|added| FrameColumn::new(added.name(prefix), []));
        Self { added: added.to_vec(), classes, columns: Mutex::new(columns.collect()) }
    }

    /// One array for each added column.
    pub(crate) fn arrays(&self, keys: &RowKeys, assigned: &Assigned) -> Vec<Box<dyn Array>> {
        let array = |&added: &Added| {
            let values = (0..keys.len()).map(|row| added.value(keys, assigned, row, self.classes.len()));
            let labels = added.labels(self.classes);
            match Kind::of_added(added, &labels) {
                Kind::Double => Float64Array::from_iter(values.map(AddedValue::to_f64)).boxed(),
                Kind::Integer => Int64Array::from_iter(values.map(AddedValue::to_i64)).boxed(),
                Kind::Text => texts(&labels, values.map(AddedValue::to_label)).boxed(),
            }
        };
        self.added.iter().map(array).collect()
    }

    pub(crate) fn append(&self, arrays: Vec<Box<dyn Array>>) {
        for (column, array) in lock(&self.columns).iter_mut().zip(arrays) {
            column.arrays.push(array);
        }
    }

    /// Each has at least one array, which gives its type.
    pub(crate) fn into_columns(self) -> Vec<FrameColumn> {
        if lock(&self.columns).iter().all(|column| column.arrays.is_empty()) {
            self.append(self.arrays(&RowKeys::default(), &Assigned::default()));
        }
        into_inner(self.columns)
    }
}

/// Each row gets a copy of its label's view, so no text is copied.
fn texts(labels: &[&str], rows: impl ExactSizeIterator<Item = Option<usize>>) -> Utf8ViewArray {
    let (labels, mut texts) = (Utf8ViewArray::from_slice_values(labels), MutablePlString::with_capacity(rows.len()));
    let (views, buffers) = (&labels.views()[..], &labels.data_buffers()[..]);
    texts.extend_views(rows.map(|label| Some(views[label?])), buffers);
    texts.freeze()
}

impl Sink for FrameSink<'_> {
    type Prepared = Vec<Box<dyn Array>>;

    fn prepare(&self, rows: &PlacedRows<'_>, arrays: &mut Self::Prepared) -> Result<()> {
        *arrays = self.arrays(&rows.parsed.keys, rows.assigned);
        Ok(())
    }

    fn commit(&self, _: &PlacedRows<'_>, arrays: &mut Self::Prepared) -> Result<()> {
        self.append(std::mem::take(arrays));
        Ok(())
    }
}
