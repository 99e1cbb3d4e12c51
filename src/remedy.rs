//! Remedies as data, and their wording for the command. Other front ends word them in their own way.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::text::{joined, shell_word};

/// How many remedies with the same text a hint lists.
const MAX_ALTERNATIVES: usize = 3;

/// One way to mend an error or a warning. Options have their names in a rule file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Remedy {
    /// What to do. Remedies that differ only in their options, such as one for each column, have the same text.
    pub text: String,
    /// The options that do it, to be set in place of the given ones.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub options: Map<String, Value>,
    /// The options that do it but need a person to choose their value, each with the kind of value, such as `COL`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub asks: BTreeMap<String, String>,
    /// The `options` that still lack the values which the user gave.
    #[serde(skip)]
    incomplete: Vec<String>,
}

impl Remedy {
    /// The `text` must read well before "with --option value".
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), options: Map::new(), asks: BTreeMap::new(), incomplete: Vec::new() }
    }

    /// A list that its flag takes with commas is given as one text.
    pub(crate) fn set(mut self, option: &str, value: impl Into<Value>) -> Self {
        self.options.insert(option.into(), value.into());
        self
    }

    /// Adds `values` to those that the user gave a repeatable option, once [`complete`](Self::complete) knows them.
    pub(crate) fn add(mut self, option: &str, values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.incomplete.push(option.into());
        self.set(option, Vec::from_iter(values.into_iter().map(Into::into)))
    }

    pub(crate) fn ask(mut self, option: &str, kind: &str) -> Self {
        self.asks.insert(option.into(), kind.into());
        self
    }

    pub(crate) fn complete(mut self, given: &Map<String, Value>) -> Self {
        for option in std::mem::take(&mut self.incomplete) {
            if let (Some(Value::Array(given)), Value::Array(added)) = (given.get(&option), &mut self.options[&option]) {
                added.retain(|value| !given.contains(value));
                added.splice(..0, given.iter().cloned());
            }
        }
        self
    }

    /// The names of the options that it sets or asks for.
    pub(crate) fn option_names(&self) -> impl Iterator<Item = &str> {
        self.options.keys().chain(self.asks.keys()).map(String::as_str)
    }

    fn flags(&self) -> String {
        let set = self.options.iter().flat_map(|(name, value)| flags(name, value));
        joined(set.chain(self.asks.iter().map(|(name, kind)| format!("{} {kind}", flag(name)))), " ")
    }
}

impl<T: Into<String>> From<T> for Remedy {
    fn from(text: T) -> Self {
        Self::new(text)
    }
}

/// The `remedies` in one sentence, with options as the command spells them.
pub(crate) fn hint(remedies: &[Remedy]) -> Option<String> {
    let describe = |alternatives: &[Remedy]| {
        let first = &alternatives[0];
        if first.option_names().next().is_none() {
            return first.text.clone();
        }
        let link = if first.options.values().any(|value| *value == false) { "without" } else { "with" };
        let listed = joined(alternatives.iter().take(MAX_ALTERNATIVES).map(Remedy::flags), " or ");
        let more = if alternatives.len() > MAX_ALTERNATIVES { " or the like" } else { "" };
        format!("{} {link} {listed}{more}", first.text)
    };
    (!remedies.is_empty()).then(|| joined(remedies.chunk_by(|a, b| a.text == b.text).map(describe), "; "))
}

/// `--tie-break` for `tie_break`.
pub(crate) fn flag(option: &str) -> String {
    format!("--{}", option.replace('_', "-"))
}

/// An option with its value, as it would be typed. The flag repeats for each item of a list.
pub(crate) fn flags(option: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Bool(_) => vec![flag(option)],
        Value::Array(values) => values.iter().flat_map(|value| flags(option, value)).collect(),
        Value::String(text) if text.starts_with('-') => vec![format!("{}={}", flag(option), shell_word(text))],
        Value::String(text) => vec![format!("{} {}", flag(option), shell_word(text))],
        number => vec![format!("{} {number}", flag(option))],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_remedy_keeps_the_values_that_were_given() {
        let given = serde_json::from_value(json!({"absent": ["-1", "x"]})).unwrap();
        let remedy = Remedy::new("say so").add("absent", ["x", "not in"]).complete(&given);
        assert_eq!(json!(remedy), json!({"text": "say so", "options": {"absent": ["-1", "x", "not in"]}}));
        assert_eq!(hint(&[remedy]).unwrap(), "say so with --absent=-1 --absent x --absent 'not in'");
    }

    #[test]
    fn alternatives_share_their_text() {
        let mut remedies = Vec::from(["a", "b", "c", "d"].map(|name| Remedy::new("choose").set("score", name)));
        remedies.extend([Remedy::new("name it").ask("tie_break", "COL"), Remedy::new("go on").set("strict", false)]);
        assert_eq!(
            hint(&remedies).unwrap(),
            "choose with --score a or --score b or --score c or the like; name it with --tie-break COL; go on without --strict"
        );
    }
}
