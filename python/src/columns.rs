//! Columns on their way from Python and back.

use cutline::polars::prelude::{AnyValue, Column, DataFrame, DataType, IntoColumn, Series};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyList};

use crate::arrow;
use crate::run::usage_error;

/// Each column's name and data: an Arrow stream, a list of texts, or `None` for one that isn't needed.
pub type Columns<'py> = Vec<(String, Option<Bound<'py, PyAny>>)>;

pub fn to_frame(columns: Columns<'_>, rows: usize) -> PyResult<DataFrame> {
    let to_column = |(name, data): (String, Option<Bound<'_, PyAny>>)| match data {
        None => Ok(Column::full_null(name.into(), rows, &DataType::Null)),
        Some(texts) if texts.is_instance_of::<PyList>() => {
            Ok(Column::new(name.into(), texts.extract::<Vec<Option<String>>>()?))
        }
        Some(stream) => arrow::import(&name, &stream)?
            .map(Series::into_column)
            .map_err(|error| usage_error(format!("the column {name:?} can't be read: {error}"))),
    };
    let columns = columns.into_iter().map(to_column).collect::<PyResult<_>>()?;
    DataFrame::new(rows, columns).map_err(|error| usage_error(format!("this frame can't be read: {error}")))
}

pub fn to_natives(columns: &[Column]) -> Vec<NativeColumn> {
    columns.iter().map(|column| NativeColumn(column.as_materialized_series().clone())).collect()
}

/// A column that cutline made.
#[pyclass(frozen)]
pub struct NativeColumn(Series);

#[pymethods]
impl NativeColumn {
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The pandas type that holds it, nulls and all.
    #[getter]
    fn pandas_type(&self) -> &'static str {
        match self.0.dtype() {
            DataType::Int64 => "Int64",
            DataType::Float64 => "Float64",
            _ => "string",
        }
    }

    /// The protocol lets a producer ignore the schema asked for.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        drop(requested_schema);
        arrow::export(py, &self.0)
    }

    /// For pandas without PyArrow.
    fn to_list(&self, py: Python<'_>) -> PyResult<Vec<Py<PyAny>>> {
        let to_python = |value| match value {
            AnyValue::Int64(integer) => integer.into_py_any(py),
            AnyValue::Float64(float) => float.into_py_any(py),
            other => other.get_str().into_py_any(py),
        };
        self.0.rechunk().iter().map(to_python).collect()
    }
}
