//! Reading a school's file of messages, and checking it against the English ones.

use std::collections::BTreeSet;
use std::path::Path;

use fluent_bundle::FluentResource;
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Message, Pattern, PatternElement};
use unic_langid::LanguageIdentifier;

use crate::error::{Code, Error, Result};
use crate::options::text_file::TextFile;
use crate::text::{joined, printable, quoted};

/// The messages that no built-in language has, and their placeholders.
pub(super) const OPTIONAL: [(&str, &[&str]); 2] = [("greeting", &["student"]), ("signature", &[])];
/// Fluent's parser recurses into braces, and it cuts a message short after so many of them.
const MAX_BRACES: usize = 100;

pub(super) fn read(path: &Path, english: &FluentResource) -> Result<FluentResource> {
    let file = TextFile::read(path, "a file of messages")?;
    let mut depth = 0_usize;
    for (offset, brace) in file.text.match_indices(['{', '}']) {
        depth = if brace == "{" { depth + 1 } else { depth.saturating_sub(1) };
        if depth > MAX_BRACES {
            return Err(file.at(offset, bad("too many braces are open here").with_remedy("close each { with }")));
        }
    }
    let resource = FluentResource::try_new(file.text.clone()).map_err(|(_, errors)| {
        let error = &errors[0];
        // An open brace is noticed only on a later line, so this is where its message starts.
        let start = error.slice.as_ref().map_or(error.pos.start, |entry| entry.start);
        let remedy = "write each message as name = text, with further lines indented, and placeholders as { $class }";
        file.at(start, bad(&format!("this is not a Fluent message: {error}")).with_remedy(remedy))
    })?;
    let at = |name: &str, error| file.at(name.as_ptr().addr() - resource.source().as_ptr().addr(), error);
    for entry in resource.entries() {
        match entry {
            Entry::Message(message) => check(message, english).map_err(|error| at(message.id.name, error))?,
            Entry::Term(term) => return Err(at(term.id.name, unsupported())),
            _ => {}
        }
    }
    Ok(resource)
}

/// The language that a file says it is in.
pub(super) fn tag(resource: &FluentResource) -> Option<LanguageIdentifier> {
    messages(resource).filter(|message| message.id.name == "language").last().and_then(as_tag)
}

/// Each message's name and placeholders.
#[cfg(feature = "cli")]
pub(super) fn placeholders(resource: &FluentResource) -> impl Iterator<Item = (&str, Vec<&str>)> {
    messages(resource)
        .filter_map(|message| Some((message.id.name, Vec::from_iter(Uses::of(message).ok()?.placeholders))))
}

fn as_tag(message: &Message<&str>) -> Option<LanguageIdentifier> {
    let [PatternElement::TextElement { value }] = &message.value.as_ref()?.elements[..] else { return None };
    // The name of a language, such as `French`, would pass for a long code.
    value.parse().ok().filter(|tag: &LanguageIdentifier| tag.language.as_str().len() <= 3)
}

fn messages(resource: &FluentResource) -> impl Iterator<Item = &Message<&str>> {
    resource.entries().filter_map(|entry| if let Entry::Message(message) = entry { Some(message) } else { None })
}

fn check(message: &Message<&str>, english: &FluentResource) -> Result<()> {
    let id = message.id.name;
    let allowed = match messages(english).find(|known| known.id.name == id) {
        Some(known) => Uses::of(known)?.placeholders,
        None => match OPTIONAL.iter().find(|(optional, _)| *optional == id) {
            Some((_, placeholders)) => placeholders.iter().copied().collect(),
            None => return Err(unknown(id, english)),
        },
    };
    if id == "language" && as_tag(message).is_none() {
        return Err(bad("this is not a language's code").with_remedy("write one such as fr or pt-BR"));
    }
    let Some(stranger) = Uses::of(message)?.placeholders.difference(&allowed).next().copied() else { return Ok(()) };
    let remedy = match allowed.is_empty() {
        true => "take it out, since this message has none".into(),
        false => format!("use {}", joined(allowed.iter().map(|name| format!("${name}")), " or ")),
    };
    Err(bad(&format!("the message {} has no placeholder ${stranger}", quoted(id))).with_remedy(remedy))
}

fn unknown(id: &str, english: &FluentResource) -> Error {
    let known = messages(english).map(|known| known.id.name).chain(OPTIONAL.map(|(optional, _)| optional));
    let nearest = known.min_by_key(|known| strsim::levenshtein(known, id)).unwrap_or_default();
    bad(&format!("there is no message {}", quoted(id)))
        .with_remedy(format!("use a name from languages/en.ftl, of which the nearest is {nearest}"))
}

fn unsupported() -> Error {
    bad("a message can have only text, placeholders and variants, and no terms, attributes, functions or references")
        .with_remedy("write the words out, and a placeholder with its $, as in { $class }")
}

fn bad(cause: &str) -> Error {
    Error::new(Code::BadOption, printable(cause))
}

/// What one message is made of, beside its text.
#[derive(Default)]
struct Uses<'a> {
    placeholders: BTreeSet<&'a str>,
    braces: usize,
}

impl<'a> Uses<'a> {
    fn of(message: &Message<&'a str>) -> Result<Self> {
        let mut uses = Self::default();
        uses.add_pattern(message.value.as_ref().filter(|_| message.attributes.is_empty()).ok_or_else(unsupported)?)?;
        if uses.braces > MAX_BRACES {
            return Err(bad(&format!("a message has at most {MAX_BRACES} placeholders")).with_remedy("shorten it"));
        }
        Ok(uses)
    }

    fn add_pattern(&mut self, pattern: &Pattern<&'a str>) -> Result<()> {
        for element in &pattern.elements {
            let PatternElement::Placeable { expression } = element else { continue };
            self.braces += 1;
            let (inline, variants) = match expression {
                Expression::Inline(inline) => (inline, &[][..]),
                Expression::Select { selector, variants } => (selector, &variants[..]),
            };
            match inline {
                InlineExpression::VariableReference { id } => _ = self.placeholders.insert(id.name),
                InlineExpression::StringLiteral { .. } => {}
                _ => return Err(unsupported()),
            }
            variants.iter().try_for_each(|variant| self.add_pattern(&variant.value))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use fluent_syntax::ast::VariantKey;

    use super::super::BUILT_IN;
    use super::*;

    /// Each message's placeholders, and its variants but for those of number.
    fn outline(text: &str) -> BTreeMap<String, (String, String)> {
        let resource = FluentResource::try_new(text.to_owned()).map_err(|(_, errors)| errors).unwrap();
        let outline = |message: &Message<&str>| {
            let mut variants = BTreeSet::new();
            for element in &message.value.as_ref().unwrap().elements {
                if let PatternElement::Placeable { expression: Expression::Select { variants: all, .. } } = element {
                    variants.extend(all.iter().filter_map(|variant| match variant.key {
                        VariantKey::Identifier { name } if name != "other" => Some(name),
                        _ => None,
                    }));
                }
            }
            let placeholders = Uses::of(message).unwrap().placeholders;
            (message.id.name.to_owned(), (joined(placeholders, " "), joined(variants, " ")))
        };
        let outlines = BTreeMap::from_iter(messages(&resource).map(outline));
        assert_eq!(outlines.len(), messages(&resource).count(), "a message is given twice");
        outlines
    }

    #[test]
    fn every_language_has_the_same_messages_placeholders_and_variants() {
        let english = outline(BUILT_IN[0].1);
        for (code, text) in BUILT_IN {
            let other = outline(text);
            for id in english.keys().chain(other.keys()) {
                assert_eq!(other.get(id), english.get(id), "{id} in {code}");
            }
            assert_eq!(tag(&super::super::built_in(text)).unwrap().to_string(), code);
        }
    }

    fn sources(folder: &Path) -> String {
        let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| if path.is_dir() { sources(&path) } else { std::fs::read_to_string(path).unwrap() }).collect()
    }

    #[test]
    fn every_message_that_the_page_names_exists() {
        let code = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("page/src"));
        let named =
            Vec::from_iter(code.split('"').filter(|text| text.starts_with("page-") || text.starts_with("label-")));
        let known = outline(BUILT_IN[0].1);
        assert!(named.len() > 100);
        assert_eq!(Vec::from_iter(named.into_iter().filter(|id| !known.contains_key(*id))), [""; 0]);
    }

    #[test]
    fn every_message_is_used() {
        let code = ["src", "templates", "page/src"]
            .map(|name| sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(name)))
            .concat();
        let unused =
            Vec::from_iter(outline(BUILT_IN[0].1).into_keys().filter(|id| !code.contains(&format!("\"{id}\""))));
        assert!(unused.is_empty(), "{unused:?}");
    }
}
