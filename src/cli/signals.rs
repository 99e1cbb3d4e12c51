//! Leaving no temporary file behind when the process is told to stop.

use crate::io::staging;

/// A thread of its own waits for the signal, so the answer comes at once even if the run is blocked on a pipe.
#[cfg(unix)]
pub(super) fn clean_up_on_signal() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // With a handler for SIGXFSZ, a file that grows past its limit is a write error and not a sudden
    // death. SIGHUP is taken on a terminal only, so that `nohup` keeps its meaning.
    let stoppers = [SIGINT, SIGTERM, SIGXFSZ]
        .into_iter()
        .chain(std::io::IsTerminal::is_terminal(&std::io::stdout()).then_some(SIGHUP));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(stoppers) else { return };
    let _ = std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _nothing_more_is_staged = staging::abandon_all();
            // Dying of the signal itself tells a calling shell to stop too.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
    });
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
            let _nothing_more_is_staged = staging::abandon_all();
            std::process::exit(130);
        });
    }
}
