//! The value of `--lang`: the messages of the letters, the lists and the report, from `languages/` and a school's files.

mod file;

use std::path::{Path, PathBuf, is_separator};
use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use icu_collator::{Collator, CollatorBorrowed};
use icu_locale_core::Locale;
use unic_langid::{CharacterDirection, LanguageIdentifier};

use crate::engine::Score;
use crate::error::{Code, Error, Result};
use crate::text::{joined, quoted, thousands};

/// English is first. It also says whatever a school's file leaves out.
const BUILT_IN: [(&str, &str); 4] = [
    ("en", include_str!("../../../languages/en.ftl")),
    ("es", include_str!("../../../languages/es.ftl")),
    ("th", include_str!("../../../languages/th.ftl")),
    ("zh", include_str!("../../../languages/zh.ftl")),
];
/// The languages that write `1,234`. In many others that would be a fraction, so they get bare digits.
const COMMA_IN_THOUSANDS: [&str; 3] = ["en", "th", "zh"];

/// Words a message, as in `say!(language, "letter-placed", class = name)`.
macro_rules! say {
    ($language:expr, $id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $language.say($id, [$((stringify!($name), fluent_bundle::FluentValue::from($value))),*])
    };
}
pub(crate) use say;

pub(crate) struct Language {
    messages: FluentBundle<FluentResource>,
    tag: LanguageIdentifier,
}

impl Language {
    /// From the codes and files of `--lang`. A later one's messages replace an earlier one's.
    pub(crate) fn new(choices: &[PathBuf]) -> Result<Self> {
        let mut resources = vec![built_in(BUILT_IN[0].1)];
        for choice in choices {
            let resource = if is_file(choice) { file::read(choice, &resources[0])? } else { with_code(choice)? };
            resources.push(resource);
        }
        Ok(Self::of(resources))
    }

    /// The language of the terminal.
    pub(crate) fn english() -> &'static Self {
        static ENGLISH: LazyLock<Language> = LazyLock::new(|| Language::of(vec![built_in(BUILT_IN[0].1)]));
        &ENGLISH
    }

    fn of(resources: Vec<FluentResource>) -> Self {
        let tag = resources.iter().rev().find_map(file::tag).unwrap_or_default();
        let mut messages = FluentBundle::new_concurrent(vec![tag.clone()]);
        // Isolation marks would show in a terminal and in a sheet's name.
        messages.set_use_isolating(false);
        if COMMA_IN_THOUSANDS.contains(&tag.language.as_str()) {
            messages.set_formatter(Some(|value, _| match value {
                FluentValue::Number(count) if count.value >= 1000.0 => Some(thousands(count.value as u64)),
                _ => None,
            }));
        }
        for resource in resources {
            messages.add_resource_overriding(resource);
        }
        Self { messages, tag }
    }

    /// The message with this `id`. One that only a school's file gives is otherwise empty. See [`say!`].
    pub(crate) fn say<const N: usize>(&self, id: &str, values: [(&'static str, FluentValue<'_>); N]) -> String {
        let Some(pattern) = self.messages.get_message(id).and_then(|message| message.value()) else {
            debug_assert!(file::OPTIONAL.iter().any(|(optional, _)| *optional == id), "no message {id}");
            return String::new();
        };
        let mut errors = Vec::new();
        let text = self.messages.format_pattern(pattern, Some(&FluentArgs::from_iter(values)), &mut errors);
        debug_assert!(errors.is_empty(), "{id}: {errors:?}");
        text.into_owned()
    }

    /// A message that has no placeholders.
    pub(crate) fn text(&self, id: &str) -> String {
        self.say(id, [])
    }

    /// The messages of `cutline ui`, with each placeholder left in as `{name}` for the page to fill.
    #[cfg(feature = "cli")]
    pub(crate) fn for_page(&self) -> std::collections::BTreeMap<String, String> {
        let english = built_in(BUILT_IN[0].1);
        let word = |(id, names): (&str, Vec<&str>)| {
            let pattern = self.messages.get_message(id)?.value()?;
            let values = FluentArgs::from_iter(names.into_iter().map(|name| (name, format!("{{{name}}}"))));
            Some((id.to_owned(), self.messages.format_pattern(pattern, Some(&values), &mut Vec::new()).into_owned()))
        };
        file::placeholders(&english)
            .filter(|(id, _)| id.starts_with("page-") || id.starts_with("label-"))
            .filter_map(word)
            .collect()
    }

    pub(crate) fn count(&self, count: u64) -> String {
        if COMMA_IN_THOUSANDS.contains(&self.tag.language.as_str()) { thousands(count) } else { count.to_string() }
    }

    /// A number, written with a point, in the language's decimal mark.
    pub(crate) fn decimal(&self, number: impl std::fmt::Display) -> String {
        number.to_string().replace('.', &self.text("decimal-mark"))
    }

    /// A score to at most so many `places`.
    pub(crate) fn score(&self, score: Score, places: u32) -> String {
        self.decimal(rounded(score, places))
    }

    /// `a, b, c`
    pub(crate) fn commas(&self, items: impl IntoIterator<Item = impl Into<String>>) -> String {
        let join = |first, second| say!(self, "list-comma", first = first, second = second);
        items.into_iter().map(Into::<String>::into).reduce(join).unwrap_or_default()
    }

    /// `a, b and c`
    pub(crate) fn list(&self, items: impl IntoIterator<Item = impl Into<String>>) -> String {
        let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
        match items.pop() {
            Some(last) if !items.is_empty() => say!(self, "list-and", first = self.commas(items), second = last),
            only => only.unwrap_or_default(),
        }
    }

    /// The value of a page's `lang` attribute.
    pub(crate) fn tag(&self) -> String {
        self.tag.to_string()
    }

    /// The value of a page's `dir` attribute.
    pub(crate) fn direction(&self) -> &'static str {
        if self.tag.character_direction() == CharacterDirection::RTL { "rtl" } else { "ltr" }
    }

    /// The language's alphabetical order, or Unicode's common one if it has none of its own.
    pub(crate) fn collator(&self) -> Result<CollatorBorrowed<'static>> {
        let locale = Locale::try_from_str(&self.tag()).unwrap_or(Locale::UNKNOWN);
        Collator::try_new(locale.into(), Default::default())
            .map_err(|error| Error::new(Code::BadOption, format!("names in {} can't be sorted: {error}", self.tag)))
    }
}

/// To so many `places`, with a half away from zero.
pub(crate) fn rounded(score: Score, places: u32) -> Score {
    let unit = 10_i64.pow(9 - places);
    let away = score.billionths().checked_add(score.billionths().signum() * (unit / 2));
    away.map_or(score, |away| Score::from_billionths(away / unit * unit))
}

/// The codes of the built-in languages.
pub(crate) fn codes() -> impl Iterator<Item = &'static str> {
    BUILT_IN.into_iter().map(|(code, _)| code)
}

/// Whether a value of `--lang` is a path, and not a language's code.
pub(crate) fn is_file(choice: &Path) -> bool {
    choice.to_string_lossy().contains(|c| c == '.' || is_separator(c))
}

fn with_code(code: &Path) -> Result<FluentResource> {
    let code = code.to_string_lossy();
    let found = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(&code));
    found.map(|(_, text)| built_in(text)).ok_or_else(|| {
        let known = joined(codes(), ", ");
        Error::new(Code::BadOption, format!("--lang has no language {}; it has {known}", quoted(&code)))
            .with_remedy("choose one of those, or give a file of messages, such as ./school.ftl")
    })
}

/// A test holds these files to have no errors.
fn built_in(text: &str) -> FluentResource {
    FluentResource::try_new(text.to_owned()).unwrap_or_else(|(resource, _)| resource)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_the_language() {
        let spanish = Language::new(&["es".into()]).unwrap();
        assert_eq!(say!(Language::english(), "students", count = 1234), "1,234 students");
        assert_eq!(say!(spanish, "students", count = 1234), "1234 estudiantes");
        for (score, shown) in [("64.488888889", "64.49"), ("-0.004", "0"), ("-1.005", "-1.01"), ("79.999", "80")] {
            assert_eq!(spanish.score(score.parse().unwrap(), 2), shown);
        }
    }
}
