//! The Arrow C stream interface. This is the binding's only `unsafe` code. The tests check that it gives
//! the same results as the exchange of plain lists in `columns`.
#![allow(unsafe_code)]

use std::ffi::CStr;

use polars_arrow::array::Array;
use polars_arrow::datatypes::Field;
use polars_arrow::ffi::{ArrowArrayStream, ArrowArrayStreamReader, export_iterator};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::run::usage_error;

const CAPSULE_NAME: &CStr = c"arrow_array_stream";

/// Takes the arrays of an object that has `__arrow_c_stream__`, without copying them.
pub fn import(name: &str, column: &Bound<'_, PyAny>) -> PyResult<Vec<Box<dyn Array>>> {
    // Older releases of Polars have no default for the schema to ask for.
    let capsule = column.call_method1("__arrow_c_stream__", (column.py().None(),))?.cast_into::<PyCapsule>()?;
    let pointer = capsule.pointer_checked(Some(CAPSULE_NAME))?.cast::<ArrowArrayStream>();
    // SAFETY: by the Arrow PyCapsule protocol, a capsule of this name points to a valid stream, and
    // `capsule` keeps it alive. Leaving a released stream in its place is how a consumer takes it over.
    let stream = Box::new(unsafe { pointer.replace(ArrowArrayStream::empty()) });
    // SAFETY: the stream is valid, as above, and this is its only owner.
    let reader = unsafe { ArrowArrayStreamReader::try_new(stream) };
    // SAFETY: likewise; and the protocol promises arrays that match the stream's schema.
    let arrays = reader.and_then(|mut reader| std::iter::from_fn(|| unsafe { reader.next() }).collect());
    arrays.map_err(|error| usage_error(format!("the column {name:?} can't be read: {error}")))
}

/// There must be at least one array, which gives the type.
pub fn export<'py>(py: Python<'py>, name: &str, arrays: Vec<Box<dyn Array>>) -> PyResult<Bound<'py, PyCapsule>> {
    let field = Field::new(name.into(), arrays[0].dtype().clone(), true);
    PyCapsule::new_with_value(py, export_iterator(Box::new(arrays.into_iter().map(Ok)), field), CAPSULE_NAME)
}
