//! Comparing text as people mean it, and showing it in messages.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use askama::filters::{Escaper, Html};
use unicode_normalization::UnicodeNormalization;

/// Drops white space, the no-break and ideographic kinds too, and invisible marks from both ends.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
}

/// [`trim`] for the bytes of a cell, which seldom need it.
#[inline(always)]
pub(crate) fn trim_bytes(bytes: &[u8]) -> &[u8] {
    match (bytes.first(), bytes.last()) {
        (Some(first), Some(last)) if first.is_ascii_graphic() && last.is_ascii_graphic() => bytes,
        _ => trim_any_bytes(bytes),
    }
}

fn trim_any_bytes(bytes: &[u8]) -> &[u8] {
    str::from_utf8(bytes).map_or(bytes.trim_ascii(), |text| trim(text).as_bytes())
}

/// Trimmed and in Unicode NFC: the form in which group values are compared.
pub(crate) fn normalize(text: &str) -> String {
    if text.is_ascii() { trim(text).to_owned() } else { trim(text).nfc().collect() }
}

/// [`normalize`]d and in lower case.
pub(crate) fn fold(text: &str) -> String {
    normalize(text).to_lowercase()
}

/// [`fold`]ed and without `_`, `-` or spaces: the form in which column names are compared.
pub(crate) fn fold_name(name: &str) -> String {
    let mut folded = fold(name);
    folded.retain(|c| !c.is_whitespace() && c != '_' && c != '-');
    folded
}

/// Without letter case, spaces or width: the form in which grades and classes are compared. A dash stays, since `A-` is not `A`.
pub(crate) fn fold_spacing(text: &str) -> String {
    let plain = text.nfkc().filter(|&c| !c.is_whitespace() && c != '\u{200b}').flat_map(char::to_lowercase);
    plain.map(|c| if matches!(c, '\u{2010}'..='\u{2015}' | '−') { '-' } else { c }).collect()
}

/// Orders groups by their values as people expect: `2` before `10`, and `a` beside `A`. Only equal values are equal.
pub(crate) fn natural_order(a: &[String], b: &[String]) -> Ordering {
    let mut orders = a.iter().zip(b).map(|(a, b)| natural_key(a).cmp(natural_key(b)).then_with(|| a.cmp(b)));
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// A run of digits sorts as the character `0`, then by its length without leading zeros, and then by those digits.
fn natural_key(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| {
        let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
        if run[0].is_ascii_digit() { (b'0', digits.len(), digits) } else { (run[0].to_ascii_lowercase(), 0, &[][..]) }
    })
}

/// Whether `c` can reorder the text that follows it. The embeddings and isolates can too.
pub(crate) fn is_direction_override(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes HTML, and drops direction overrides. `askama.toml` applies it to every value in a template.
#[derive(Clone, Copy)]
pub(crate) struct PageEscaper;

impl Escaper for PageEscaper {
    fn write_escaped_str<W: fmt::Write>(&self, mut page: W, text: &str) -> fmt::Result {
        text.split(is_direction_override).try_for_each(|piece| Html.write_escaped_str(&mut page, piece))
    }
}

/// Escapes the characters that could move a terminal's cursor or reorder its text.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || is_direction_override(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// At most `limit` characters, with an ellipsis if there were more.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A value as a message shows it.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(&shortened(text, 60)))
}

/// The first few `names`, [`quoted`].
pub(crate) fn quoted_list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 20;
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| quoted(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A value as it would be typed after an option.
pub(crate) fn shell_word(text: &str) -> String {
    let is_bare = |c: char| c.is_alphanumeric() || "_-.,/@%:+".contains(c);
    if !text.is_empty() && text.chars().all(is_bare) {
        text.to_owned()
    } else {
        format!("'{}'", printable(text).replace('\'', r"'\''"))
    }
}

pub(crate) fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// `1,234,567`
pub(crate) fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `1 student`, `2 students`
pub(crate) fn counted(count: u64, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", thousands(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_across_case_spacing_and_accent_forms() {
        assert_eq!(fold_name(" Student-ID\u{a0}"), fold_name("student_id"));
        assert_eq!(fold_name("Cafe\u{301}"), "café");
    }

    #[test]
    fn shown_values_cannot_drive_a_terminal() {
        assert_eq!(quoted("\x1b[2J\n\u{202e}"), r#""\u{1b}[2J\n\u{202e}""#);
        assert_eq!(shell_word("it's"), r"'it'\''s'");
    }

    #[test]
    fn groups_sort_as_people_count() {
        let mut groups = ["ม.4/10", "b", "10", "7B", "ม.4/2", "C", "", "007a", "2"].map(|value| vec![value.to_owned()]);
        groups.sort_by(|a, b| natural_order(a, b));
        assert_eq!(groups.concat(), ["", "2", "007a", "7B", "10", "b", "C", "ม.4/2", "ม.4/10"]);
    }

    #[test]
    fn counts_read_well() {
        assert_eq!(counted(1_002_003, "class"), "1,002,003 classes");
        assert_eq!(counted(1, "row"), "1 row");
    }
}
