//! Leaving no temporary file behind when the process is told to stop.

use crate::io::abandon_all;

/// A thread of its own waits for the signal, so the answer comes at once even if the run is blocked on a pipe.
#[cfg(unix)]
pub(super) fn clean_up_on_signal() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // With a handler for SIGXFSZ, a file that grows past its limit is a write error and not a sudden death.
    let mut handled = vec![SIGINT, SIGTERM, SIGXFSZ];
    if !is_under_nohup() {
        handled.push(SIGHUP);
    }
    let Ok(mut signals) = signal_hook::iterator::Signals::new(handled) else { return };
    let _ = std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _nothing_more_is_staged = abandon_all();
            // Dying of the signal itself tells a calling shell to stop too.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
    });
}

/// Whether SIGHUP is ignored, which a handler would undo. Only Linux tells that without `unsafe`. Elsewhere the sign is
/// that `nohup` never leaves standard output on a terminal.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    match ignored {
        Some(mask) => mask & (1 << (signal_hook::consts::SIGHUP - 1)) != 0,
        None => !std::io::stdout().is_terminal(),
    }
}

#[cfg(not(unix))]
pub(super) fn clean_up_on_signal() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    let is_interrupted = Arc::new(AtomicBool::new(false));
    if signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&is_interrupted)).is_ok() {
        std::thread::spawn(move || {
            while !is_interrupted.load(Ordering::Relaxed) {
                std::thread::sleep(std::time::Duration::from_millis(50));
            }
            let _nothing_more_is_staged = abandon_all();
            std::process::exit(130);
        });
    }
}
