//! Columns on their way from Python and back.

use std::collections::HashSet;

use cutline::polars::prelude::{AnyValue, Column, DataFrame, DataType, IntoColumn, PolarsError, Series};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyFloat, PyList};

use crate::arrow;
use crate::run::usage_error;

/// Each column's name and data: an Arrow stream, a list of texts and floats, or `None` for one that isn't needed.
pub type Columns<'py> = Vec<(String, Option<Bound<'py, PyAny>>)>;

pub fn to_frame(columns: Columns<'_>, rows: usize) -> PyResult<DataFrame> {
    let to_column = |(name, data): (String, Option<Bound<'_, PyAny>>)| match data {
        None => Ok(Column::full_null(name.into(), rows, &DataType::Null)),
        Some(values) if values.is_instance_of::<PyList>() => from_list(&name, values.cast()?),
        Some(stream) => {
            arrow::import(&name, &stream)?.map(Series::into_column).map_err(|error| unreadable(&name, &error))
        }
    };
    let columns = with_distinct_names(columns).into_iter().map(to_column).collect::<PyResult<_>>()?;
    DataFrame::new(rows, columns).map_err(|error| usage_error(format!("this frame can't be read: {error}")))
}

/// polars wants every name once. Spaces tell equal ones apart, and the engine ignores those, so it still finds the name
/// ambiguous.
fn with_distinct_names(mut columns: Columns<'_>) -> Columns<'_> {
    let mut taken = HashSet::new();
    let names = columns.iter().map(|(name, _)| name.clone());
    let repeated: HashSet<_> = names.filter(|name| !taken.insert(name.clone())).collect();
    for (name, _) in columns.iter_mut().filter(|(name, _)| repeated.contains(name)) {
        while !taken.insert(name.clone()) {
            name.push(' ');
        }
    }
    columns
}

fn from_list(name: &str, values: &Bound<'_, PyList>) -> PyResult<Column> {
    let (mut texts, mut floats) = (Vec::new(), Vec::new());
    for value in values {
        let float = value.cast::<PyFloat>().ok().map(|float| float.value());
        texts.push(if float.is_some() { None } else { value.extract::<Option<String>>()? });
        floats.push(float);
    }
    cutline::mixed_column(name, texts, floats).map_err(|error| unreadable(name, &error))
}

fn unreadable(name: &str, error: &PolarsError) -> PyErr {
    usage_error(format!("the column {name:?} can't be read: {error}"))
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
