//! Turning a dependency's panic into an error. The Parquet and workbook crates panic on some damaged files.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work`, and returns the message of its panic if it has one. Nothing is printed for that
/// panic; all others still reach the hook that was set before.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_GUARDED.get() {
                earlier(info);
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    outcome.map_err(|payload| match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or("unknown fault").to_owned(),
    })
}

/// Runs a decoder, and reports its error or its panic as damage to `file`.
pub(crate) fn decode<T>(
    file: &str,
    format: &str,
    work: impl FnOnce() -> Result<T, Box<dyn std::error::Error>>,
) -> crate::Result<T> {
    match catch(work) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(error)) => {
            Err(error.downcast().map_or_else(|other| crate::Error::damaged(file, format, other), |error| *error))
        }
        Err(message) => Err(crate::Error::damaged(file, format, message)),
    }
}
