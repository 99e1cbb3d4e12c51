//! The inputs, which no output may replace or lie among.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{FileId, STANDARD_STREAM};
use crate::error::{Code, Error, Result};
use crate::text::printable;

pub(crate) struct Protected {
    files: HashMap<FileId, PathBuf>,
    folders: Vec<FileId>,
}

impl Protected {
    /// `given` are the paths that the user gave, of which the folders count. `files` are all that will be read.
    pub(crate) fn new<'p>(given: &[PathBuf], files: impl Iterator<Item = &'p Path>) -> Self {
        Self {
            files: files.filter_map(|path| Some((FileId::of(path)?, path.to_owned()))).collect(),
            folders: given
                .iter()
                .filter(|path| *path != Path::new(STANDARD_STREAM) && path.is_dir())
                .filter_map(|path| FileId::of(path))
                .collect(),
        }
    }

    pub(super) fn check(&self, shown: &Path, real: &Path) -> Result<()> {
        if let Some(input) = FileId::of(real).and_then(|identity| self.files.get(&identity)) {
            let input = printable(&input.to_string_lossy());
            return Err(bad_output(shown, format!("this output would replace the input {input}")));
        }
        let mut above = real.ancestors().filter_map(FileId::of);
        if !self.folders.is_empty() && above.any(|folder| self.folders.contains(&folder)) {
            return Err(bad_output(shown, "this output lies in an input folder, where the next run would read it"));
        }
        Ok(())
    }
}

pub(super) fn bad_output(path: &Path, cause: impl Into<String>) -> Error {
    Error::new(Code::BadOutput, cause).in_file(path).with_remedy("choose another path for it")
}
