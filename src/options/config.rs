//! The rule file of `--config`: options and outputs as TOML.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use toml::Spanned;

use super::Settings;
use crate::error::{Code, Error, Location, Position, Result};
use crate::text::{printable, quoted, shell_word};

const MAX_SIZE: u64 = 1 << 20;
/// The keys that are no [`Settings`]. All but `output_format` are paths.
const OUTPUTS: &[&str] =
    &["output", "output_format", "rosters", "lists", "frequencies", "report", "rejects", "summary", "output_dir"];
const INPUT_PATHS: &[&str] = &["cutoffs_from", "sizes_from", "join"];
/// A flag also overrides the keys that it can't go with.
const OVERRIDES: &[(&str, &[&str])] = &[
    ("cutoffs_from", &["classes", "sizes", "sizes_from", "ties", "cutoffs", "weights", "require", "lottery"]),
    ("lottery", &["ties"]),
    ("ties", &["lottery"]),
    ("sheet", &["all_sheets"]),
    ("all_sheets", &["sheet"]),
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Config {
    pub path: Option<PathBuf>,
    /// As they are written, so that some can be replaced.
    entries: Map<String, Value>,
    pub settings: Settings,
    outputs: BTreeMap<String, String>,
}

impl Config {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(MAX_SIZE + 1).read_to_end(&mut bytes));
        if read.map_err(|error| Error::reading(path, &error))? as u64 > MAX_SIZE {
            let error = Error::new(Code::BadOption, "a rule file is at most 1 MiB");
            return Err(error.in_file(path).with_hint("give --config a TOML file of options"));
        }
        let text = crate::io::encoding::decode_by_bom(&bytes);
        let failed = |offset: usize, cause: &str| {
            let line = Position::Line(1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u64);
            let location = Location { position: Some(line), ..Location::default() };
            Error::new(Code::BadOption, printable(cause)).at(location).in_file(path)
        };
        if let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
            return Err(failed(offset, "this is not UTF-8").with_hint("save the rule file as UTF-8"));
        }
        let entries: BTreeMap<Spanned<String>, Value> = toml::from_str(&text).map_err(|error| {
            failed(error.span().map_or(0, |span| span.start), &format!("this is not TOML: {}", error.message()))
                .with_hint(r#"write each option once, as name = "text" or name = [1, 2], and paths with /"#)
        })?;
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|(key, _)| key.span().start);

        let mut config = Self { path: Some(path.to_owned()), ..Self::default() };
        for (key, value) in entries {
            config.add(key.get_ref(), value, path.parent().unwrap_or(path)).map_err(|cause| {
                failed(key.span().start, &cause)
                    .with_hint("the keys are the flags of `cutline split --help`, with _ for -")
            })?;
        }
        Ok(Self { settings: config.under(&Settings::default())?, ..config })
    }

    fn add(&mut self, key: &str, mut value: Value, folder: &Path) -> Result<(), String> {
        if INPUT_PATHS.contains(&key) || (OUTPUTS.contains(&key) && key != "output_format") {
            make_relative_to(folder, &mut value)
                .ok_or_else(|| format!("{} must name a file, in quotes", quoted(key)))?;
        }
        if OUTPUTS.contains(&key) {
            let text = value.as_str().ok_or_else(|| format!("{} must be one text, in quotes", quoted(key)))?;
            self.outputs.insert(key.into(), text.into());
            return Ok(());
        }
        match serde_json::from_value::<Settings>(Value::from_iter([(key, value.clone())])) {
            Ok(own) if own.config.is_some() => Err("a rule file can't name another".into()),
            Ok(_) => {
                self.entries.insert(key.into(), value);
                Ok(())
            }
            Err(error) if error.to_string().starts_with("unknown field") => {
                Err(format!("there is no option {}", quoted(key)))
            }
            Err(error) => Err(format!("{key}: {error}")),
        }
    }

    /// The file's settings, with those that are `given` in their place.
    pub(crate) fn under(&self, given: &Settings) -> Result<Settings> {
        let failed = |error: serde_json::Error| Error::new(Code::BadOption, error.to_string());
        let (mut merged, given) =
            (self.entries.clone(), Settings { config: None, ..given.clone() }.given().map_err(failed)?);
        for (_, overridden) in OVERRIDES.iter().filter(|(flag, _)| given.contains_key(*flag)) {
            merged.retain(|key, _| !overridden.contains(&key.as_str()));
        }
        merged.extend(given);
        serde_json::from_value(merged.into()).map_err(failed)
    }

    /// The file's conditions and excluded IDs that those `given` replace, as flags, and its scores if fewer are given.
    pub(crate) fn dropped_by(&self, given: &Settings) -> Vec<String> {
        fn dropped<T: PartialEq + Display>(flag: &str, own: &[T], given: &[T]) -> Vec<String> {
            let lost = own.iter().filter(|value| !given.is_empty() && !given.contains(value));
            lost.map(|value| format!("{flag} {}", shell_word(&value.to_string()))).collect()
        }
        let own = &self.settings;
        [
            if given.score.len() < own.score.len() { dropped("--score", &own.score, &given.score) } else { Vec::new() },
            dropped("--where", &own.filter, &given.filter),
            dropped("--require", &own.require, &given.require),
            dropped("--exclude", &own.exclude, &given.exclude),
        ]
        .concat()
    }

    /// Drops the outputs, so that an appeal doesn't replace what was published, unless the file is itself for an appeal.
    /// The rejects stay, since the result depends on them.
    pub(crate) fn for_appeal(mut self) -> Self {
        self.outputs.retain(|key, _| key == "rejects" || self.entries.contains_key("explain"));
        self
    }

    /// The value of one of the [`OUTPUTS`].
    pub(crate) fn output(&self, key: &str) -> Option<&str> {
        self.outputs.get(key).map(String::as_str)
    }
}

/// `None` unless `value` is a path or a list of them.
fn make_relative_to(folder: &Path, value: &mut Value) -> Option<()> {
    match value {
        Value::String(path) if !["", "-"].contains(&path.as_str()) => *path = folder.join(&*path).to_str()?.to_owned(),
        Value::Array(paths) => paths.iter_mut().try_for_each(|path| make_relative_to(folder, path))?,
        _ => return None,
    }
    Some(())
}
