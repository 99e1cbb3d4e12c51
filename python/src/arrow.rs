//! The Arrow C stream interface. This is the binding's only `unsafe` code. The tests check that it gives
//! the same results as the exchange of plain lists in `columns`.
#![allow(unsafe_code)]

use std::ffi::CStr;

use cutline::polars::prelude::{CompatLevel, PolarsResult, Series};
use polars_arrow::array::new_empty_array;
use polars_arrow::datatypes::Field;
use polars_arrow::ffi::{ArrowArrayStream, ArrowArrayStreamReader, export_iterator};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

const CAPSULE_NAME: &CStr = c"arrow_array_stream";

/// Takes the data of an object that has `__arrow_c_stream__`, without copying it where polars has the same layout.
pub fn import(name: &str, column: &Bound<'_, PyAny>) -> PyResult<PolarsResult<Series>> {
    let capsule = column.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?;
    let pointer = capsule.pointer_checked(Some(CAPSULE_NAME))?.cast::<ArrowArrayStream>();
    // SAFETY: by the Arrow PyCapsule protocol, a capsule of this name points to a valid stream, and
    // `capsule` keeps it alive. Leaving a released stream in its place is how a consumer takes it over.
    let stream = Box::new(unsafe { pointer.replace(ArrowArrayStream::empty()) });
    let read = || {
        // SAFETY: the stream is valid, as above, and this is its only owner.
        let mut reader = unsafe { ArrowArrayStreamReader::try_new(stream) }?;
        let mut arrays = vec![new_empty_array(reader.field().dtype().clone())];
        // SAFETY: likewise; and the protocol promises arrays that match the stream's schema.
        while let Some(array) = unsafe { reader.next() } {
            arrays.push(array?);
        }
        Series::try_from((reader.field(), arrays)).map(|series| series.with_name(name.into()))
    };
    Ok(read())
}

pub fn export<'py>(py: Python<'py>, series: &Series) -> PyResult<Bound<'py, PyCapsule>> {
    // The oldest layout is the one that every consumer knows.
    let array = series.rechunk().to_arrow(0, CompatLevel::oldest());
    let field = Field::new(series.name().clone(), array.dtype().clone(), true);
    PyCapsule::new_with_value(py, export_iterator(Box::new(std::iter::once(Ok(array))), field), CAPSULE_NAME)
}
