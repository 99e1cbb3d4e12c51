//! Paths as they are typed on Windows, whose shells expand no wildcards and take either separator.

use std::any::TypeId;
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf};

use clap::Arg;
use clap::builder::{PathBufValueParser, TypedValueParser};
use glob::MatchOptions;

use crate::error::{Code, Error, Result};
use crate::input::is_hidden;
use crate::io::descriptor;

/// Makes an argument that is a path use `\`, so that the paths which are built on it print with one separator.
pub(super) fn with_native_separators(arg: Arg) -> Arg {
    if !cfg!(windows) || arg.get_value_parser().type_id() != TypeId::of::<PathBuf>() {
        return arg;
    }
    arg.value_parser(PathBufValueParser::new().map(|path| match path.to_str() {
        Some(text) if descriptor(&path).is_none() => text.replace('/', MAIN_SEPARATOR_STR).into(),
        _ => path,
    }))
}

/// Replaces each input that has `*` or `?` with the paths that fit it, in name order. No name on Windows has either.
pub(super) fn expand(inputs: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let mut expanded = Vec::new();
    for input in inputs {
        if cfg!(windows) && has_wildcard(&input) {
            expanded.extend(matches(&input)?);
        } else {
            expanded.push(input);
        }
    }
    Ok(expanded)
}

/// The `?` of the prefix `\\?\` is none.
fn has_wildcard(path: &Path) -> bool {
    path.components().any(|part| matches!(part, Component::Normal(name) if name.to_string_lossy().contains(['*', '?'])))
}

fn matches(pattern: &Path) -> Result<Vec<PathBuf>> {
    // Brackets are common in names, and no wildcards on Windows.
    let escaped = pattern.to_string_lossy().replace('[', "[[]");
    let found = glob::glob_with(&escaped, MatchOptions { case_sensitive: false, ..MatchOptions::new() })
        .map_err(|error| Error::new(Code::BadInputs, error.msg).in_file(pattern).with_remedy("use a single *"))?;
    let mut paths = Vec::new();
    for path in found {
        let path = path.map_err(|error| Error::reading(error.path(), error.error()))?;
        let mut matched_names = path.iter().filter(|name| pattern.iter().all(|typed| typed != *name));
        if !matched_names.any(|name| is_hidden(&name.to_string_lossy())) {
            paths.push(path);
        }
    }
    if paths.is_empty() {
        return Err(Error::new(Code::ReadFailed, "no file fits this pattern")
            .in_file(pattern)
            .with_remedy("check the folder and the extension"));
    }
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_ignore_case_and_brackets_and_skip_hidden_files() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("term [2]");
        std::fs::create_dir(&folder).unwrap();
        for name in ["9b.XLSX", "9a.xlsx", "10a.xlsx", "~$9a.xlsx", "._9a.xlsx", "9a.csv"] {
            std::fs::write(folder.join(name), "").unwrap();
        }
        let found = |pattern| matches(&folder.join(pattern));
        assert_eq!(found("*.xlsx").unwrap(), ["10a.xlsx", "9a.xlsx", "9b.XLSX"].map(|name| folder.join(name)));
        assert_eq!(found("?a.xlsx").unwrap(), [folder.join("9a.xlsx")]);
        assert_eq!(found("*.ods").unwrap_err().code(), "read_failed");
        assert_eq!(found("9**.csv").unwrap_err().code(), "bad_inputs");
    }
}
