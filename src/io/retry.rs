//! Waiting for a file that another program holds for a moment, as virus scanners and indexers do on Windows.

use std::io;
use std::time::Duration;

/// ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION. Other systems rename an open file.
const BUSY_CODES: &[i32] = if cfg!(windows) { &[5, 32, 33] } else { &[] };
/// The pauses double from 10 ms, so they take 2.55 seconds in all.
const PAUSES: u32 = 8;

/// Runs `operation`, and again after a pause for as long as its file seems busy.
pub(super) fn retry_while_busy<T>(operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(BUSY_CODES, std::thread::sleep, operation)
}

fn retry<T>(
    busy_codes: &[i32],
    mut sleep: impl FnMut(Duration),
    mut operation: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for pause in 0..PAUSES {
        match operation() {
            Err(error) if error.raw_os_error().is_some_and(|code| busy_codes.contains(&code)) => {
                sleep(Duration::from_millis(10 << pause));
            }
            outcome => return outcome,
        }
    }
    operation()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The error code that is left when an operation first fails with `codes`, and the milliseconds of pause.
    fn after(codes: &[i32]) -> (Option<i32>, u128) {
        let mut errors = codes.iter().copied().map(io::Error::from_raw_os_error);
        let mut paused = 0;
        let outcome = retry(&[5, 32], |pause| paused += pause.as_millis(), || errors.next().map_or(Ok(()), Err));
        (outcome.err().and_then(|error| error.raw_os_error()), paused)
    }

    #[test]
    fn only_a_busy_file_is_waited_for_and_not_for_ever() {
        assert_eq!(after(&[]), (None, 0));
        assert_eq!(after(&[32, 5]), (None, 30));
        assert_eq!(after(&[32, 2]), (Some(2), 10));
        assert_eq!(after(&[32; 8]), (None, 2550));
        assert_eq!(after(&[32; 9]), (Some(32), 2550));
    }
}
