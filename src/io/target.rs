//! Somewhere to write: a staged file, a device or pipe, a standard stream, or a temporary file.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Target {
    /// The path as the user knows it.
    pub shown: PathBuf,
    pub(super) stream: Stream,
}

#[derive(Clone, Debug)]
pub(super) enum Stream {
    Path(PathBuf),
    Stdout,
    Stderr,
    Temporary(Arc<File>),
}

impl Target {
    /// One that writes to an unnamed file, and that file.
    pub(crate) fn temporary() -> Result<(Self, Arc<File>)> {
        let file = Arc::new(tempfile::tempfile().map_err(Error::in_temporary_file)?);
        Ok((Self { shown: "a temporary file".into(), stream: Stream::Temporary(Arc::clone(&file)) }, file))
    }

    /// Opens it to append, so that thousands of files can be written with few of them open.
    pub(crate) fn open(&self) -> Result<Output> {
        let stream: Box<dyn Write + Send> = match &self.stream {
            Stream::Path(path) => {
                Box::new(OpenOptions::new().append(true).open(path).map_err(|error| self.failed(error))?)
            }
            Stream::Stdout => Box::new(io::stdout()),
            Stream::Stderr => Box::new(io::stderr()),
            Stream::Temporary(file) => Box::new(Arc::clone(file)),
        };
        Ok(Output(stream))
    }

    pub(crate) fn append(&self, bytes: &[u8]) -> Result<()> {
        self.write(&mut self.open()?, bytes)
    }

    /// [`append`](Self::append), through an `output` that is open already.
    pub(crate) fn write(&self, output: &mut Output, bytes: &[u8]) -> Result<()> {
        output.write_all(bytes).and_then(|()| output.flush()).map_err(|error| self.failed(error))
    }

    pub(crate) fn failed(&self, error: impl std::fmt::Display) -> Error {
        Error::writing(&self.shown, &error)
    }
}

pub(crate) fn is_closed_pipe(error: &io::Error) -> bool {
    const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
    error.kind() == io::ErrorKind::BrokenPipe
        || (cfg!(windows) && error.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED))
}

/// A stream that goes quiet when its reader goes away, so that `| head` doesn't stop the other outputs.
pub(crate) struct Output(Box<dyn Write + Send>);

impl Output {
    fn unless_closed<T>(&mut self, outcome: io::Result<T>, instead: T) -> io::Result<T> {
        match outcome {
            Err(error) if is_closed_pipe(&error) => {
                self.0 = Box::new(io::sink());
                Ok(instead)
            }
            outcome => outcome,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outcome = self.0.write(bytes);
        self.unless_closed(outcome, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let outcome = self.0.flush();
        self.unless_closed(outcome, ())
    }
}
