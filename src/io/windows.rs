//! What Windows refuses to write, found before any output is replaced.

use std::fs::OpenOptions;
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Component, Path};

use super::file_names::{is_device, is_forbidden};
use super::protected::bad_output;
use super::publish::{CLOSE_IT, StagedFile};
use super::retry::retry_while_busy;
use crate::error::{Error, Result};
use crate::text::quoted;

/// The access right that renaming over a file needs.
const DELETE: u32 = 0x0001_0000;
const ERROR_SHARING_VIOLATION: i32 = 32;

/// It has no metadata by which to tell that it is no file.
pub(super) fn is_null_device(path: &Path) -> bool {
    path.as_os_str().eq_ignore_ascii_case("NUL")
}

/// A temporary name is always allowed, so a bad final one would show only at the renaming.
pub(super) fn check_name(path: &Path) -> Result<()> {
    for component in path.components() {
        let Component::Normal(name) = component else { continue };
        let name = name.to_string_lossy();
        if let Some(character) = name.matches(is_forbidden).next() {
            return Err(bad_output(path, format!("Windows allows no {} in a name", quoted(character))));
        }
        if is_device(&name) {
            return Err(bad_output(path, format!("Windows takes {} for a device", quoted(&name))));
        }
    }
    Ok(())
}

/// Refuses a file that is read-only, or that a program such as Excel holds open.
pub(super) fn check_replaceable(file: &StagedFile) -> Result<()> {
    let refusal = |cause| Error::writing(&file.shown, &format_args!("{cause}; no output was replaced"));
    if file.replaced.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(
            refusal("it is read-only").with_remedy("untick Read-only in its properties, or choose another path")
        );
    }
    match retry_while_busy(|| OpenOptions::new().access_mode(DELETE).open(&file.real)) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
            Err(refusal("another program has it open").with_remedy(CLOSE_IT))
        }
        _ => Ok(()),
    }
}
