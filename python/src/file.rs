//! A binary file object of Python's, as a reader or a writer.

use std::io::{self, Read, Write};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

pub struct PythonFile {
    object: Py<PyAny>,
    /// What it raised. The library keeps only an error's text, and the caller should get the exception itself.
    pub raised: Option<PyErr>,
}

impl PythonFile {
    pub fn new(object: Py<PyAny>) -> Self {
        Self { object, raised: None }
    }

    fn call<T>(&mut self, method: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> io::Result<T> {
        Python::attach(|py| py.check_signals().and_then(|()| method(self.object.bind(py)))).map_err(|raised| {
            self.raised = Some(raised);
            io::Error::other("the file object raised an exception")
        })
    }
}

impl Read for PythonFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes: PyBackedBytes = self.call(|file| Ok(file.call_method1("read", (buffer.len(),))?.extract()?))?;
        let place = buffer.get_mut(..bytes.len()).ok_or_else(|| io::Error::other("it gave more than was asked for"))?;
        place.copy_from_slice(&bytes);
        Ok(bytes.len())
    }
}

impl Write for PythonFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.call(|file| {
            let count: Option<usize> = file.call_method1("write", (PyBytes::new(file.py(), bytes),))?.extract()?;
            // From a raw stream, no count means that it would block. Other objects just don't count.
            let is_raw = || file.is_instance(&file.py().import("io")?.getattr("RawIOBase")?);
            Ok(if count.is_none() && !is_raw()? { Some(bytes.len()) } else { count })
        })?;
        Ok(count.ok_or(io::ErrorKind::WouldBlock)?.min(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.call(|file| file.getattr_opt("flush")?.map_or(Ok(()), |flush| flush.call0().map(drop)))
    }
}
