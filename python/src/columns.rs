//! Columns on their way from Python and back.

use cutline::frame::{Frame, FrameColumn};
use polars_arrow::array::{Float64Array, Int64Array, Utf8Array, Utf8ViewArray};
use polars_arrow::datatypes::ArrowDataType;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyFloat, PyList};

use crate::arrow;
use crate::run::usage_error;

/// Each column's name and data: an Arrow stream, a list of texts and floats, or `None` for one that isn't needed.
pub type Columns<'py> = Vec<(String, Option<Bound<'py, PyAny>>)>;

pub fn to_frame(columns: Columns<'_>, rows: usize) -> PyResult<Frame> {
    let to_column = |(name, data): (String, Option<Bound<'_, PyAny>>)| {
        let column = match data {
            None => return Ok(FrameColumn::new(name, [])),
            Some(values) if values.is_instance_of::<PyList>() => from_list(&name, values.cast()?)?,
            Some(stream) => FrameColumn::new(&name, arrow::import(&name, &stream)?),
        };
        if column.arrays.iter().map(|array| array.len()).sum::<usize>() != rows {
            return Err(usage_error(format!("the column {:?} doesn't have the frame's {rows} rows", column.name)));
        }
        Ok(column)
    };
    Ok(Frame { rows, columns: columns.into_iter().map(to_column).collect::<PyResult<_>>()? })
}

fn from_list(name: &str, values: &Bound<'_, PyList>) -> PyResult<FrameColumn> {
    let (mut texts, mut floats) = (Vec::new(), Vec::new());
    for value in values {
        let float = value.cast::<PyFloat>().ok().map(|float| float.value());
        texts.push(if float.is_some() { None } else { value.extract::<Option<String>>()? });
        floats.push(float);
    }
    let floats = floats.iter().any(Option::is_some).then(|| Float64Array::from(floats));
    Ok(FrameColumn { floats, ..FrameColumn::new(name, [Utf8ViewArray::from_slice(texts).boxed()]) })
}

pub fn to_natives(columns: Vec<FrameColumn>) -> Vec<NativeColumn> {
    columns.into_iter().map(|column| NativeColumn { column, exports_views: false }).collect()
}

/// A column that cutline made.
#[pyclass(frozen)]
pub struct NativeColumn {
    column: FrameColumn,
    /// Whether text is exported as views. Otherwise it is copied into the older layout, which every consumer knows.
    exports_views: bool,
}

#[pymethods]
impl NativeColumn {
    #[getter]
    fn name(&self) -> &str {
        &self.column.name
    }

    /// The pandas type that holds it, nulls and all.
    #[getter]
    fn pandas_type(&self) -> &'static str {
        match self.column.arrays[0].dtype() {
            ArrowDataType::Int64 => "Int64",
            ArrowDataType::Float64 => "Float64",
            _ => "string",
        }
    }

    /// For Polars, which holds text as views.
    fn with_views(&self) -> Self {
        Self { column: self.column.clone(), exports_views: true }
    }

    /// The protocol lets a producer ignore the schema asked for.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        drop(requested_schema);
        let arrays = self.column.arrays.iter().map(|array| match array.as_any().downcast_ref::<Utf8ViewArray>() {
            Some(texts) if !self.exports_views => Utf8Array::<i64>::from_trusted_len_iter(texts.iter()).boxed(),
            _ => array.clone(),
        });
        arrow::export(py, &self.column.name, arrays.collect())
    }

    /// For pandas without PyArrow.
    fn to_list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        for array in self.column.arrays.iter().map(|array| array.as_any()) {
            if let Some(texts) = array.downcast_ref::<Utf8ViewArray>() {
                texts.iter().try_for_each(|text| list.append(text))?;
            } else if let Some(integers) = array.downcast_ref::<Int64Array>() {
                integers.iter().try_for_each(|integer| list.append(integer))?;
            } else if let Some(floats) = array.downcast_ref::<Float64Array>() {
                floats.iter().try_for_each(|float| list.append(float))?;
            }
        }
        Ok(list)
    }
}
