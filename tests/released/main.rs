//! The whole public surface of release 0.1.0, used as a program written against it would.
//!
//! If a change needs an edit here, it breaks such programs. Later releases may only add.

mod jobs;
mod saved;
mod types;
mod v0_2;

use std::path::{Path, PathBuf};

fn score(text: &str) -> cutline::Score {
    text.parse().unwrap()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// Writes a file, and returns its path.
fn put(folder: &Path, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    std::fs::write(folder.join(name), content).unwrap();
    folder.join(name)
}

fn text(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}
