//! Options in serde are spelled as on the command line, so one parser serves both.
//!
//! A number may stand for its text, a single value for a list of one, and null for an option not given.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};
use serde_json::Value;

fn parse<T: FromStr<Err: Display>, E: Error>(value: Value) -> Result<T, E> {
    match value {
        Value::String(text) => text.parse().map_err(E::custom),
        Value::Number(number) => number.to_string().parse().map_err(E::custom),
        other => Err(E::custom(format_args!("expected text or a number, not {other}"))),
    }
}

/// Release 0.1 refuses fields that it doesn't know, so later options are left out unless they are set.
pub(super) fn is_off(flag: &bool) -> bool {
    !flag
}

pub(super) mod one {
    use super::*;

    pub(crate) fn serialize<T: Display, S: Serializer>(value: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
        match value {
            Some(value) => serializer.collect_str(value),
            None => serializer.serialize_none(),
        }
    }

    pub(crate) fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<T>, D::Error> {
        Option::<Value>::deserialize(from)?.map(parse).transpose()
    }
}

pub(super) mod list {
    use super::*;

    pub(crate) fn serialize<T: Display, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(values.iter().map(T::to_string))
    }

    pub(crate) fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Vec<T>, D::Error> {
        match Option::<Value>::deserialize(from)? {
            Some(Value::Array(values)) => values.into_iter().map(parse).collect(),
            single => single.into_iter().map(parse).collect(),
        }
    }
}

/// A list that was a single value in release 0.1, and is still written as one unless it has several.
pub(super) mod one_or_list {
    pub(crate) use super::list::deserialize;
    use super::*;

    pub(crate) fn serialize<T: Display, S: Serializer>(values: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        if values.len() > 1 { list::serialize(values, serializer) } else { one::serialize(&values.first(), serializer) }
    }
}

/// A list that may also be one text with commas, as its flag takes it.
pub(super) mod comma_list {
    pub(crate) use super::list::serialize;
    use super::*;

    pub(crate) fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Vec<T>, D::Error> {
        let texts: Vec<String> = list::deserialize(from)?;
        texts.iter().flat_map(|text| text.split(',')).map(|item| item.trim().parse().map_err(Error::custom)).collect()
    }
}

/// A [`comma_list`] that is written as [`one_or_list`] is.
pub(super) mod one_or_comma_list {
    pub(crate) use super::comma_list::deserialize;
    pub(crate) use super::one_or_list::serialize;
}

/// A list of paths, which have no `Display`.
pub(super) mod paths {
    pub(crate) use super::list::deserialize;
    use super::*;

    pub(crate) fn serialize<S: Serializer>(paths: &[std::path::PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
    }
}

/// A list of names, or one text that has them as their flag does.
pub(super) mod names {
    pub(crate) use super::list::serialize;
    use super::*;

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
        match Value::deserialize(from)? {
            Value::String(text) => Ok(split_names(&text)),
            other => list::deserialize(other).map_err(Error::custom),
        }
    }
}

/// The names in `A,B,C`. A comma within a name is written `\,`.
pub(crate) fn split_names(text: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for piece in text.split(',') {
        match names.last_mut().filter(|last| last.ends_with('\\')) {
            Some(last) => last.replace_range(last.len() - 1.., &format!(",{piece}")),
            None => names.push(piece.into()),
        }
    }
    names
}

/// The text that [`split_names`] takes apart.
pub(crate) fn join_names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    // Names are trimmed, so a space can keep a final backslash from the comma after it.
    let escape = |name: &str| name.replace(',', r"\,") + if name.ends_with('\\') { " " } else { "" };
    crate::text::joined(names.map(escape), ",")
}
