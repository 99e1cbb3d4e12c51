//! Running a job as Python expects: without the GIL, open to Ctrl-C, and with exceptions for errors.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use cutline::{ErrorKind, Options};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const SIGNAL_CHECK: Duration = Duration::from_millis(50);

/// Runs `job` on another thread, while this one looks for signals. On one, the job is cancelled and has cleaned up before this returns.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    options: Options,
    job: impl FnOnce(Options) -> cutline::Result<T> + Send,
) -> PyResult<T> {
    let cancel = Arc::new(AtomicBool::new(false));
    let options = options.cancel_on(Arc::clone(&cancel));
    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    std::thread::scope(|scope| {
        scope.spawn(move || sender.send(job(options)).is_ok());
        let mut interruption = Ok(());
        loop {
            match py.detach(|| receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(SIGNAL_CHECK)) {
                Ok(outcome) => return interruption.and_then(|()| outcome.map_err(raise)),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the job ended without a result"));
                }
                Err(RecvTimeoutError::Timeout) => {
                    interruption = interruption.and_then(|()| py.check_signals());
                    cancel.store(interruption.is_err(), Ordering::Relaxed);
                }
            }
        }
    })
}

/// The exception for an error.
pub fn raise(error: cutline::Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Io => "FileError",
        ErrorKind::Usage => "UsageError",
        ErrorKind::Data => "DataError",
        ErrorKind::NoSplit => "NoSplitError",
        _ => "Error",
    };
    Python::attach(|py| {
        match to_json(&error.remedies()).and_then(|json| py.import("json")?.call_method1("loads", (json,))) {
            Ok(remedies) => exception(
                py,
                class,
                (
                    error.to_string(),
                    error.code(),
                    error.file(),
                    error.line(),
                    error.column(),
                    error.value(),
                    error.hint(),
                    remedies,
                ),
            ),
            Err(failure) => failure,
        }
    })
}

pub fn usage_error(message: String) -> PyErr {
    Python::attach(|py| exception(py, "UsageError", (message, "bad_option")))
}

fn exception<'py>(py: Python<'py>, class: &str, arguments: impl pyo3::call::PyCallArgs<'py>) -> PyErr {
    let raised = py.import("cutline._errors").and_then(|errors| errors.getattr(class)?.call1(arguments));
    raised.map_or_else(|error| error, PyErr::from_value)
}

pub fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|error| {
        let message = error.to_string();
        // The position is in JSON that the user never saw.
        usage_error(
            message
                .rsplit_once(" at line ")
                .map_or(&*message, |(cause, _)| cause)
                .replace("unknown field", "unknown option"),
        )
    })
}

pub fn to_json(value: &impl serde::Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|error| PyRuntimeError::new_err(error.to_string()))
}
