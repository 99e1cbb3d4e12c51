//! The texts of an xlsx workbook.

use std::borrow::Cow;

use crate::input::workbook::Decoded;
use crate::input::workbook::xml::{Xml, attribute};
use crate::io::{MAX_ROW_BYTES, row_too_long};

/// The length of an escape such as `_x000D_`.
const ESCAPE_BYTES: usize = 7;

/// The texts that cells refer to by number.
#[derive(Default)]
pub(super) struct SharedStrings {
    /// All of them, end to end.
    text: String,
    ends: Vec<usize>,
}

impl SharedStrings {
    pub(super) fn read(xml: Xml<'_>) -> Decoded<Self> {
        let mut strings = Self::default();
        let mut reader = StringReader::default();
        xml.each_tag(|xml, name, _| {
            if name == "si" {
                reader.read(xml, &mut strings.text)?;
                strings.ends.push(strings.text.len());
            }
            Ok(())
        })?;
        Ok(strings)
    }

    pub(super) fn get(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)?;
        Some(&self.text[index.checked_sub(1).map_or(0, |previous| self.ends[previous])..end])
    }
}

/// Reads a text that may be in several runs, each with its own font.
#[derive(Default)]
pub(super) struct StringReader {
    buffer: Vec<u8>,
    run: String,
}

impl StringReader {
    /// Appends the text of the element that has just started.
    pub(super) fn read(&mut self, xml: &mut Xml<'_>, text: &mut String) -> Decoded<()> {
        let start = text.len();
        xml.each_tag_inside(&mut self.buffer, |xml, name, tag| match name {
            // A reading above Japanese text.
            "rPh" => xml.skip(),
            "t" => {
                self.run.clear();
                xml.read_text(&mut self.run)?;
                let keeps_spaces = attribute(tag, "space").is_some_and(|space| space == "preserve");
                text.push_str(&unescaped(if keeps_spaces { &self.run } else { self.run.trim_ascii() }));
                if text.len() - start > MAX_ROW_BYTES { Err(row_too_long().into()) } else { Ok(()) }
            }
            _ => Ok(()),
        })
    }
}

/// Excel writes a character that XML can't hold by its UTF-16 code, as in `_x000D_`.
pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let escape = |text: &str| {
        let digits = text.get(..ESCAPE_BYTES)?.strip_prefix("_x")?.strip_suffix('_')?;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    };
    let mut units = Vec::new();
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        if let Some(unit) = escape(rest) {
            units.push(unit);
            rest = &rest[ESCAPE_BYTES..];
        } else {
            units.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            rest = &rest[character.len_utf8()..];
        }
    }
    String::from_utf16_lossy(&units).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_read_once() {
        assert_eq!(unescaped("a_x000D_é_x005F_x0041__xD83D__xDE00__x12"), "a\ré_x0041_😀_x12");
    }
}
