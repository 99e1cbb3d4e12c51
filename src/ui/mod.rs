//! `cutline ui`: a page for the exam office, served on this machine alone.
//!
//! The page edits a [`job::Job`]. All that it shows comes from writing that job as a rule file and running it, as the
//! command would. The process works inside a private folder, so every path in a rule file is a bare name.

mod archive;
mod assets;
mod board;
mod downloads;
mod findings;
mod job;
mod moves;
mod problems;
mod rule;
mod run;
mod server;
mod session;
mod sheets;
mod upload;

use std::env::{current_dir, set_current_dir};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};

use self::server::Server;
use self::session::Session;
use crate::error::{Code, Error, Result};
use crate::io::abandon_all;

/// Serves the page, starting from the `files`, until it is told to stop. `announce` is given its address.
pub(crate) fn serve(files: &[PathBuf], opens_browser: bool, announce: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    let uploads = upload::read_all(files)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().map_err(cannot_serve)?;
    let (stop, stopped) = channel();
    runtime.block_on(async { stop_on_signals(&stop) }).map_err(cannot_serve)?;

    let folder = PrivateFolder::new().map_err(Error::in_temporary_file)?;
    let mut session = Session::default();
    folder.enter()?;
    session.add_files(&uploads)?;
    drop(uploads);
    let server = runtime.block_on(Server::bind(session, stop)).map_err(cannot_serve)?;
    announce(&server.address())?;
    if opens_browser {
        // On Windows, a browser that started in the folder would keep it from being removed.
        folder.leave();
        // The address has been announced, so a person can open it where this fails.
        let _ = open::that_detached(server.address());
        folder.enter()?;
    }
    std::thread::spawn(move || runtime.block_on(server.run()));
    let _ = stopped.recv();

    // A run may still be going, and must write nothing once the folder has been left.
    std::mem::forget(abandon_all());
    Ok(())
}

fn cannot_serve(error: io::Error) -> Error {
    Error::new(Code::ReadFailed, format!("the page can't be served on 127.0.0.1: {error}"))
}

/// Ctrl+C, a request to end, and the closing of the terminal or the console.
fn stop_on_signals(stop: &Sender<()>) -> io::Result<()> {
    macro_rules! stop_on {
        ($($signal:expr),+) => {$(
            let (mut signal, sender) = ($signal?, stop.clone());
            tokio::spawn(async move { signal.recv().await.map(|()| sender.send(())) });
        )+};
    }
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        stop_on!(signal(SignalKind::interrupt()), signal(SignalKind::terminate()), signal(SignalKind::hangup()));
    }
    #[cfg(windows)]
    {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
        stop_on!(ctrl_c(), ctrl_break(), ctrl_close(), ctrl_shutdown());
    }
    Ok(())
}

/// A temporary folder that only this user can open, and that is removed with all that it holds.
struct PrivateFolder(tempfile::TempDir);

impl PrivateFolder {
    fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("cutline-").tempdir_in(current_dir()?.join(std::env::temp_dir()))?;
        let _ = tempfile::env::override_temp_dir(folder.path());
        Ok(Self(folder))
    }

    fn enter(&self) -> Result<()> {
        set_current_dir(self.0.path()).map_err(Error::in_temporary_file)
    }

    fn leave(&self) {
        let _ = set_current_dir(self.0.path().parent().unwrap_or(Path::new("/")));
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        // Only Windows can't remove the folder that a process is in. Elsewhere, staying there makes a late write fail.
        if cfg!(windows) {
            self.leave();
        }
    }
}

/// Writes one of the files in the private folder.
fn write(name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(name, bytes).map_err(|error| Error::writing(name, &error))
}

fn read(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    std::fs::read(&path).map_err(|error| Error::reading(path, &error))
}
