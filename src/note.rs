//! Notes: what a run went on past.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Code, Error, Location, Result};
pub use crate::note_codes::{Level, NoteCode};
use crate::remedy::{Remedy, hint};
use crate::text::thousands;

const MAX_EXAMPLES: usize = 3;

/// Something that the run went on past, and that a person should know of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    /// The name of a [`NoteCode`]. It is text so that a summary with a later release's codes still opens.
    pub code: String,
    /// Whether the result may be wrong. A summary of release 0.1 has no levels, and its notes read as information.
    #[serde(default)]
    pub level: Level,
    /// How many times it happened.
    pub count: u64,
    /// What happened, the first few places, and then any `hint` in brackets.
    pub message: String,
    /// A warning's remedies in one sentence, with options as the command spells them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The ways to mend a warning.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remedies: Vec<Remedy>,
}

/// One case of a note in words, and the rows or cells that it is about.
#[derive(Clone, Debug)]
pub(crate) struct Example {
    text: String,
    locations: Vec<Location>,
}

impl Example {
    /// With more words or another example after it.
    pub(crate) fn then(mut self, more: impl Into<Self>) -> Self {
        let more = more.into();
        self.text += &more.text;
        self.locations.extend(more.locations);
        self
    }

    /// With a `remark` in brackets after it.
    pub(crate) fn noting(self, remark: impl Display) -> Self {
        self.then(format!(" ({remark})"))
    }
}

impl From<String> for Example {
    fn from(text: String) -> Self {
        Self { text, locations: Vec::new() }
    }
}

impl From<&str> for Example {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Location> for Example {
    fn from(location: Location) -> Self {
        Self { text: location.to_string(), locations: vec![location] }
    }
}

/// How often something happened, and the first few examples.
#[derive(Clone, Debug, Default)]
pub(crate) struct Occurrences {
    pub count: u64,
    examples: Vec<Example>,
    has_more: bool,
    /// These replace the code's usual remedy.
    remedies: Vec<Remedy>,
}

impl Occurrences {
    pub(crate) fn add<P: Into<Example>>(&mut self, count: u64, example: impl FnOnce() -> P) {
        self.count += count;
        if self.examples.len() < MAX_EXAMPLES {
            self.examples.push(example().into());
        } else {
            self.has_more = true;
        }
    }

    fn statement(&self, code: NoteCode) -> String {
        let mut statement = code.headline(self.count);
        let examples: Vec<_> =
            self.examples.iter().map(|example| &*example.text).filter(|text| !text.is_empty()).collect();
        if !examples.is_empty() {
            statement += &format!(": {}", examples.join("; "));
            if self.has_more {
                statement += &format!("; … ({} in all)", thousands(self.count));
            }
        }
        statement
    }

    fn remedies(&self, code: NoteCode) -> Vec<Remedy> {
        if self.remedies.is_empty() { Vec::from_iter(code.usual_remedy()) } else { self.remedies.clone() }
    }
}

/// The notes of a run in the making.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes(BTreeMap<NoteCode, Occurrences>);

impl Notes {
    pub(crate) fn add<P: Into<Example>>(&mut self, code: NoteCode, example: impl FnOnce() -> P) {
        self.add_many(code, 1, example);
    }

    pub(crate) fn add_many<P: Into<Example>>(&mut self, code: NoteCode, count: u64, example: impl FnOnce() -> P) {
        if count > 0 {
            self.0.entry(code).or_default().add(count, example);
        }
    }

    /// Gives a warning that has been added these remedies, in place of its usual one.
    pub(crate) fn set_remedies(&mut self, code: NoteCode, remedies: impl IntoIterator<Item = Remedy>) {
        if let Some(occurrences) = self.0.get_mut(&code) {
            occurrences.remedies = Vec::from_iter(remedies);
        }
    }

    pub(crate) fn set(&mut self, code: NoteCode, occurrences: Occurrences) {
        if occurrences.count > 0 {
            self.0.insert(code, occurrences);
        }
    }

    pub(crate) fn has(&self, code: NoteCode) -> bool {
        self.0.contains_key(&code)
    }

    /// Adds `remark` to each example of one code.
    pub(crate) fn remark_on(&mut self, code: NoteCode, remark: &str) {
        for example in self.0.get_mut(&code).into_iter().flat_map(|occurrences| &mut occurrences.examples) {
            example.text += remark;
        }
    }

    pub(crate) fn remove(&mut self, code: NoteCode) {
        self.0.remove(&code);
    }

    /// The notes of several steps together, the earlier steps' examples and remedies first.
    pub(crate) fn merged<'a>(steps: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for (&code, later) in steps.into_iter().flat_map(|step| &step.0) {
            let merged = all.0.entry(code).or_default();
            merged.count += later.count;
            merged.examples.extend_from_slice(&later.examples);
            merged.has_more |= later.has_more || merged.examples.len() > MAX_EXAMPLES;
            merged.examples.truncate(MAX_EXAMPLES);
            if merged.remedies.is_empty() {
                merged.remedies.clone_from(&later.remedies);
            }
        }
        all
    }

    /// With only their counts, so that they show nothing of any student.
    pub(crate) fn without_examples(&self) -> Self {
        let bare = |count| Occurrences { count, ..Occurrences::default() };
        Self(self.0.iter().map(|(&code, occurrences)| (code, bare(occurrences.count))).collect())
    }

    /// Fails if any of the `codes` has been noted or, if `is_strict`, any warning.
    pub(crate) fn check(&self, codes: &[NoteCode], is_strict: bool) -> Result<()> {
        let named = self.0.iter().find(|(code, _)| codes.contains(code));
        let warning = self.0.iter().find(|(code, _)| is_strict && code.level() == Level::Warning);
        let Some((&code, occurrences)) = named.or(warning) else { return Ok(()) };
        let accept = match named {
            Some(_) => Remedy::new(format!("to go on past it, take {code} out of --fail-on")),
            None => Remedy::new(format!("go on past the warning {code}")).set("strict", false),
        };
        let error = Error::new(Code::FailedOnNote, occurrences.statement(code));
        Err(error.with_remedies(occurrences.remedies(code)).or_remedy(accept))
    }

    /// A note's words without its hint, and the places that they name.
    #[cfg(feature = "cli")]
    pub(crate) fn statement(&self, code: NoteCode) -> Option<(String, Vec<Location>)> {
        let occurrences = self.0.get(&code)?;
        let locations = occurrences.examples.iter().flat_map(|example| example.locations.clone());
        Some((occurrences.statement(code), locations.collect()))
    }

    /// `given` are the options of the run, which remedies add to.
    pub(crate) fn to_vec(&self, given: &Map<String, Value>) -> Vec<Note> {
        let note = |(&code, occurrences): (&NoteCode, &Occurrences)| {
            let remedies = Vec::from_iter(occurrences.remedies(code).into_iter().map(|remedy| remedy.complete(given)));
            let hint = hint(&remedies);
            let advice = hint.as_ref().map_or_else(String::new, |hint| format!(" ({hint})"));
            let message = occurrences.statement(code) + &advice;
            Note { code: code.to_string(), level: code.level(), count: occurrences.count, message, hint, remedies }
        };
        self.0.iter().map(note).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_appears_once_with_its_first_places() {
        let mut notes = Notes::default();
        (1..=5).for_each(|line| notes.add(NoteCode::MultilineRow, || format!("line {line}")));
        let [note] = &notes.to_vec(&Map::new())[..] else { panic!("one note expected") };
        assert_eq!(note.message, "5 rows spanning several lines: line 1; line 2; line 3; … (5 in all)");
    }
}
