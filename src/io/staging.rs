//! No half-written results: files are written under temporary names, and renamed once all are complete.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::file_names::caseless;
use super::protected::bad_output;
use super::publish::{StagedFile, publish};
use super::target::Stream;
use super::temp_paths::{TempPaths, is_marker};
use super::{Protected, STANDARD_STREAM, Target, descriptor, real_path};
use crate::error::{Code, Error, Result};

const TWO_OUTPUTS: &str = "two outputs would be written here";

/// The outputs of one run. Dropped unpublished, it leaves everything as it was.
pub(crate) struct Staging<'a> {
    protected: &'a Protected,
    /// The real paths of the outputs, and `-` for standard output.
    claimed: HashSet<PathBuf>,
    /// The path as shown and the real path of each output that is a folder.
    folders: Vec<(PathBuf, PathBuf)>,
    files: Vec<StagedFile>,
    /// The temporary name of each staged file, by its real path without letter case.
    temporary_names: HashMap<String, Vec<String>>,
    temp_paths: TempPaths,
}

impl<'a> Staging<'a> {
    pub(crate) fn new(protected: &'a Protected) -> Self {
        Self {
            protected,
            claimed: HashSet::new(),
            folders: Vec::new(),
            files: Vec::new(),
            temporary_names: HashMap::new(),
            temp_paths: TempPaths::default(),
        }
    }

    /// Checks that `path` may be written, and makes an empty temporary file for it. Files are published in this order.
    pub(crate) fn file(&mut self, path: &Path) -> Result<Target> {
        let shown = path.to_owned();
        // Without a trailing separator, which would hide a file of this name.
        let bare = path.components().as_path();
        if let Some(number) = descriptor(bare) {
            return self.open_descriptor(bare, number);
        }
        #[cfg(windows)]
        if super::windows::is_null_device(bare) {
            return Ok(Target { shown, stream: Stream::Path(bare.to_owned()) });
        }
        let replaced = fs::metadata(bare).ok();
        match &replaced {
            Some(metadata) if metadata.is_dir() => {
                return Err(bad_output(path, "this output is a folder").with_remedy("add a file's name to the path"));
            }
            Some(metadata) if !metadata.is_file() => {
                return Ok(Target { shown, stream: Stream::Path(bare.to_owned()) });
            }
            _ => {}
        }
        let failed = |error: io::Error| Error::writing(path, &error);
        let real = real_path(bare).map_err(failed)?;
        self.claim(path, &real)?;
        let folder = real.parent().unwrap_or(&real);
        if folder.ancestors().take_while(|above| !above.is_dir()).any(|above| self.is_staged(above)) {
            return Err(failed(io::Error::other("its folder is another output")));
        }
        // All the files of an output folder share its marker and its lock, however many subfolders they are in.
        let within = self.folders.iter().find(|(shown, _)| path.ancestors().take(3).any(|above| above == shown));
        let root = within.map_or(folder, |(_, real)| real);
        // The file that it replaces may be private, so this one is until it gets that file's permissions.
        let temporary = self.temp_paths.new_file(root, folder, replaced.is_some()).map_err(failed)?;
        let name = temporary.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.temporary_names.entry(caseless(&real.to_string_lossy())).or_default().push(name);
        self.files.push(StagedFile { shown: shown.clone(), temporary: temporary.clone(), real, replaced });
        Ok(Target { shown, stream: Stream::Path(temporary) })
    }

    /// A descriptor is written directly, and a file behind it is appended to.
    fn open_descriptor(&mut self, path: &Path, number: u32) -> Result<Target> {
        if number == 1 {
            if !self.claimed.insert(STANDARD_STREAM.into()) {
                return Err(bad_output(path, TWO_OUTPUTS));
            }
            return Ok(Target { shown: "standard output".into(), stream: Stream::Stdout });
        }
        let failed = |error: io::Error| Error::writing(path, &error);
        if fs::metadata(path).map_err(failed)?.is_file() {
            let real = real_path(path).map_err(failed)?;
            if is_marker(&real) {
                return Err(failed(io::Error::other("this descriptor was not open when the run began")));
            }
            self.claim(path, &real)?;
        }
        let stream = if number == 2 { Stream::Stderr } else { Stream::Path(path.to_owned()) };
        Ok(Target { shown: path.to_owned(), stream })
    }

    /// Checks that files may be written into `path` and its direct subfolders.
    pub(crate) fn folder(&mut self, path: &Path) -> Result<()> {
        let real = real_path(path).map_err(|error| Error::writing(path, &error))?;
        if real.exists() && !real.is_dir() {
            return Err(bad_output(path, "this is a file, and a folder is needed"));
        }
        self.claim(path, &real)?;
        self.folders.push((path.to_owned(), real));
        Ok(())
    }

    /// Keeps other batches out of `folder`, in which a file is staged, until this is published or dropped.
    pub(crate) fn lock_for_batch(&mut self, folder: &Path) -> Result<()> {
        let real = real_path(folder).map_err(|error| Error::writing(folder, &error))?;
        self.temp_paths.lock_for_batch(&real).map_err(|_| {
            Error::new(Code::WriteFailed, "another batch is writing into this folder")
                .in_file(folder)
                .with_remedy("run again when it has ended, or choose another --output-dir")
        })
    }

    pub(crate) fn is_claimed(&self, path: &Path) -> bool {
        real_path(path).is_ok_and(|real| self.claimed.contains(&real) || self.is_staged(&real))
    }

    /// Whether a staged file will have this path, by the file system's own rule for letter case.
    fn is_staged(&self, real: &Path) -> bool {
        let Some(names) = self.temporary_names.get(&caseless(&real.to_string_lossy())) else { return false };
        let is_exact = self.claimed.contains(real) && self.folders.iter().all(|(_, folder)| folder != real);
        // Only a folder that ignores case finds the temporary file by its name in capitals.
        is_exact || names.iter().any(|name| real.with_file_name(name.to_ascii_uppercase()).exists())
    }

    fn claim(&mut self, shown: &Path, real: &Path) -> Result<()> {
        #[cfg(windows)]
        super::windows::check_name(shown)?;
        self.protected.check(shown, real)?;
        if self.claimed.contains(real) {
            return Err(bad_output(shown, TWO_OUTPUTS));
        }
        if self.is_staged(real) {
            return Err(bad_output(shown, format!("{TWO_OUTPUTS}, since this drive ignores letter case")));
        }
        self.claimed.insert(real.to_owned());
        Ok(())
    }

    /// Keeps only the output at `path`.
    pub(crate) fn retain(&mut self, path: Option<&Path>) {
        self.files.retain(|file| Some(file.shown.as_path()) == path);
    }

    /// Removes now the files that publishing would replace.
    pub(crate) fn remove_replaced(&self) -> Result<()> {
        self.files.iter().try_for_each(|file| file.remove_replaced().map(drop))
    }

    /// Puts every file in place, the `summary` last.
    pub(crate) fn publish(mut self, summary: Option<&Path>) -> Result<()> {
        let is_summary = |file: &StagedFile| Some(file.shown.as_path()) == summary;
        self.files.sort_by_key(is_summary);
        // A lone file is replaced in one step.
        let summary = self.files.last().filter(|file| is_summary(file) && self.files.len() > 1);
        publish(&self.files, summary, &self.temp_paths)
    }
}
