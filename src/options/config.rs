//! The rule file of `--config`: inputs, options and outputs as TOML.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::text_file::TextFile;
use super::{Settings, Trait, language, traits_of};
use crate::error::{Code, Error, Result};
use crate::text::{printable, quoted};

const INPUT: &str = "input";
const OUTPUT_FORMAT: &str = "output_format";
const OUTPUT_PATHS: &[&str] =
    &["output", "rosters", "lists", "letters", "frequencies", "report", "rejects", "summary", "output_dir"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Config {
    pub path: Option<PathBuf>,
    pub inputs: Vec<PathBuf>,
    /// The options that it sets, in the form in which [`Settings`] writes them.
    pub options: Map<String, Value>,
    outputs: BTreeMap<String, String>,
}

impl Config {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let file = TextFile::read(path, "a rule file")?;
        let text = &*file.text;
        let table = DeTable::parse(text).map_err(|error| {
            file.at(
                error.span().map_or(0, |span| span.start),
                bad_option(&format!("this is not TOML: {}", error.message())),
            )
            .with_remedy(r#"write each option once, as name = "text" or name = [1, 2], and paths with /"#)
        })?;
        let mut entries = Vec::from_iter(table.get_ref());
        entries.sort_by_key(|(key, _)| key.span().start);

        let mut config = Self { path: Some(path.to_owned()), ..Self::default() };
        for (key, value) in entries {
            let folder = path.parent().unwrap_or(path);
            // `lottery = 2024.10` keeps its zero. An option that takes only numbers may need `1_000` as 1000.
            let source = (!is_path(key.get_ref())).then_some(text);
            let added = config.add(key.get_ref(), to_json(value, source), folder);
            added
                .or_else(|error| config.add(key.get_ref(), to_json(value, None), folder).or(Err(error)))
                .map_err(|error| file.at(key.span().start, error))?;
        }
        Ok(config)
    }

    fn add(&mut self, key: &str, value: Value, folder: &Path) -> Result<()> {
        let value = if is_path(key) { relative_to(folder, key, value)? } else { value };
        let invalid = |cause: &str| {
            bad_option(cause).with_remedy("the keys are input and the flags of `cutline split --help`, with _ for -")
        };
        if key == INPUT {
            self.inputs = super::as_text::list::deserialize(value).map_err(|error| invalid(&error.to_string()))?;
        } else if key == OUTPUT_FORMAT || OUTPUT_PATHS.contains(&key) {
            let text =
                value.as_str().ok_or_else(|| invalid(&format!("{} must be one text, in quotes", quoted(key))))?;
            self.outputs.insert(key.into(), text.into());
        } else if key == "config" {
            return Err(invalid("a rule file can't name another"));
        } else if super::settings::OPTIONS.iter().any(|option| option.0 == key) {
            let given = serde_json::from_value(Value::from_iter([(key, value)])).and_then(|one: Settings| one.given());
            self.options.extend(given.map_err(|error| invalid(&format!("{key}: {error}")))?);
        } else {
            return Err(invalid(&format!("there is no option {}", quoted(key))));
        }
        Ok(())
    }

    /// The file's settings, with those that are `given` in their place.
    pub(crate) fn under(&self, given: &Settings) -> Result<Settings> {
        let failed = |error: serde_json::Error| bad_option(&error.to_string());
        let flags = Settings { config: None, ..given.clone() }.given().map_err(failed)?;
        let is_replaced = |key: &String| {
            let replaces = |flag: &Trait| matches!(flag, Trait::Replaces(other) if other == key);
            given.off.contains(key)
                || (given.cutoffs_from.is_some() && traits_of(key).contains(&Trait::Rule))
                || flags.keys().flat_map(|flag| traits_of(flag)).any(replaces)
        };
        let mut merged = self.options.clone();
        merged.retain(|key, _| !is_replaced(key));
        merged.extend(flags);
        serde_json::from_value(merged.into()).map_err(failed)
    }

    /// The file's values that can change a class and are not among the options that are `used`, each after its option.
    pub(crate) fn dropped_from(&self, used: &Map<String, Value>) -> Vec<(&str, &Value)> {
        let mut dropped = Vec::new();
        // Saved lines replace the whole rule, as they are meant to.
        let is_wanted = |key: &String| !(used.contains_key("cutoffs_from") && traits_of(key).contains(&Trait::Rule));
        for (key, values) in self.options.iter().filter(|(key, _)| is_wanted(key)) {
            let (values, kept) = (items(values), used.get(key).map_or(&[][..], items));
            let has_fewer = traits_of(key).contains(&Trait::NumberCounts) && (1..values.len()).contains(&kept.len());
            if has_fewer || traits_of(key).contains(&Trait::EachCounts) {
                dropped.extend(values.iter().filter(|value| !kept.contains(value)).map(|value| (key.as_str(), value)));
            }
        }
        dropped
    }

    /// Drops the outputs, so that an appeal doesn't replace what was published, unless the file is itself for an appeal.
    pub(crate) fn for_appeal(mut self) -> Self {
        self.outputs.retain(|_, _| self.options.contains_key("explain"));
        self
    }

    /// The value of `output_format`, or of one of the [`OUTPUT_PATHS`].
    pub(crate) fn output(&self, key: &str) -> Option<&str> {
        self.outputs.get(key).map(String::as_str)
    }
}

/// The options that a rule file sets, for a front end that checks its own beside them.
pub fn options_in_rule_file(path: &Path) -> Result<Map<String, Value>> {
    Ok(Config::read(path)?.options)
}

fn bad_option(cause: &str) -> Error {
    Error::new(Code::BadOption, printable(cause))
}

fn is_path(key: &str) -> bool {
    key == INPUT || OUTPUT_PATHS.contains(&key) || super::names_files(key)
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// Numbers and dates become text: as the `source` spells them, or without that in their plain form.
fn to_json(value: &Spanned<DeValue<'_>>, source: Option<&str>) -> Value {
    match (value.get_ref(), source) {
        (DeValue::String(text), _) => text.as_ref().into(),
        (DeValue::Boolean(flag), _) => (*flag).into(),
        (DeValue::Array(values), _) => values.iter().map(|value| to_json(value, source)).collect(),
        (DeValue::Table(_), _) => Map::new().into(),
        (_, Some(source)) => source[value.span()].into(),
        (DeValue::Integer(integer), None) => i64::from_str_radix(integer.as_str(), integer.radix()).ok().into(),
        (DeValue::Float(float), None) => float.as_str().into(),
        (DeValue::Datetime(date), None) => date.to_string().into(),
    }
}

/// The path or list of paths that `key` has, as they are from the rule file's `folder`.
fn relative_to(folder: &Path, key: &str, value: Value) -> Result<Value> {
    let not_a_path =
        || bad_option(&format!("{} must name a file", quoted(key))).with_remedy("give its path, in quotes");
    match value {
        // TOML reads the `\n` of "out\new.csv" as a line break.
        Value::String(path) if path.contains(char::is_control) => {
            Err(bad_option(&format!("the path {} has a control character", quoted(&path)))
                .with_remedy(r"write / in place of \, or put the path in single quotes"))
        }
        Value::String(code) if traits_of(key).contains(&Trait::PathOrCode) && !language::is_file(Path::new(&code)) => {
            Ok(code.into())
        }
        Value::String(path) if !["", "-"].contains(&path.as_str()) => {
            folder.join(path).to_str().map(Value::from).ok_or_else(not_a_path)
        }
        Value::Array(paths) => paths.into_iter().map(|path| relative_to(folder, key, path)).collect(),
        _ => Err(not_a_path()),
    }
}
