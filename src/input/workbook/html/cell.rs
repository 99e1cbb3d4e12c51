//! What a person sees in one cell of a web page. Any end tag may be missing.

use html5gum::StartTag;

use super::attribute;
use super::style::Look;
use crate::options::DecimalMark;
use crate::rows::Cell;
use crate::rows::number::{self, Form};
use crate::text::trim;

/// These elements have no content and no end tag.
const VOID: [&[u8]; 9] = [b"br", b"hr", b"img", b"input", b"wbr", b"link", b"meta", b"area", b"embed"];
/// Each of these ends where the next of them starts.
const ENDED_BY_SIBLING: [&[u8]; 8] = [b"p", b"li", b"dt", b"dd", b"option", b"rb", b"rt", b"rp"];
/// An end tag is looked for among this many of the innermost elements.
const MAX_SEARCHED: usize = 64;

pub(super) struct HtmlCell {
    text: String,
    /// The places in `text` where an element starts or ends.
    seams: Vec<Seam>,
    /// The elements that are open in it, the outermost first. One inside a hidden element is hidden too.
    open: Vec<(Vec<u8>, Look)>,
    is_invisible: bool,
    /// The unrounded number, which Excel and LibreOffice save beside the text.
    stored: Option<f64>,
}

struct Seam {
    offset: usize,
    /// Whether the text on each side is set off from the other.
    is_visible: bool,
}

impl HtmlCell {
    pub(super) fn new(tag: &StartTag<()>, look: Look) -> Self {
        let stored = attribute(tag, "x:num").or(attribute(tag, "sdval")).and_then(|text| text.trim().parse().ok());
        let is_invisible = look == Look::Invisible;
        Self { text: String::new(), seams: Vec::new(), open: Vec::new(), is_invisible, stored }
    }

    /// Whether text that came now would be hidden.
    pub(super) fn is_hiding(&self) -> bool {
        self.is_invisible || self.open.last().is_some_and(|(_, look)| look.is_hidden())
    }

    pub(super) fn push_text(&mut self, text: &str) {
        if !self.is_hiding() {
            self.text.push_str(text);
        }
    }

    pub(super) fn push_block(&mut self, text: &str) {
        self.part(Look::Block);
        self.push_text(text);
        self.part(Look::Block);
    }

    pub(super) fn start_tag(&mut self, tag: &StartTag<()>, look: Look) {
        let name = &tag.name[..];
        if ENDED_BY_SIBLING.contains(&name) {
            self.open.pop_if(|(open, _)| ENDED_BY_SIBLING.contains(&&open[..]) && (name != b"p" || open == name));
        }
        let look = if self.is_hiding() { Look::Removed } else { look };
        self.part(look);
        self.open.push((name.to_vec(), look));
        match name {
            // 85 with the footnote 1 must not read as 851.
            b"sup" => self.push_text("^"),
            b"input" if shows_value(tag) => self.push_text(attribute(tag, "value").unwrap_or_default()),
            _ => {}
        }
        if tag.self_closing || VOID.contains(&name) {
            self.end_tag(name);
        }
    }

    pub(super) fn end_tag(&mut self, name: &[u8]) {
        match self.open.iter().rev().take(MAX_SEARCHED).position(|(open, _)| open == name) {
            Some(inner) => {
                let index = self.open.len() - 1 - inner;
                let look = self.open[index].1;
                self.open.truncate(index);
                self.part(look);
            }
            // Browsers break the line at these even so.
            None if matches!(name, b"br" | b"p") => self.part(Look::Block),
            None => {}
        }
    }

    /// The cell's text, and its number if the text only shows that roughly.
    pub(super) fn finish(self) -> (String, Option<f64>) {
        let text = collapsed(&self.text);
        let form = || number::parse(Cell::Text(text.as_bytes()), DecimalMark::Point).map(|number| number.form);
        match self.stored.filter(|&stored| text.parse() != Ok(stored)) {
            // A percentage stays text, as it is in a page that stores no numbers.
            Some(stored) if form() == Ok(Form::Percent) => (format!("{}%", (stored * 1e11).round() / 1e9), None),
            Some(stored) if form() == Ok(Form::Plain) || text.starts_with("##") => (text, Some(stored)),
            _ if !self.seams.is_empty() && number::is_number_text(&text) => {
                (self.numbers_apart().unwrap_or(text), None)
            }
            _ => (text, None),
        }
    }

    /// Marks the start or the end of an element.
    fn part(&mut self, look: Look) {
        if look.is_hidden() || self.is_hiding() || self.text.is_empty() {
            return;
        }
        if look == Look::Block {
            self.text.push(' ');
        }
        self.seams.push(Seam { offset: self.text.len(), is_visible: look != Look::Inline });
    }

    /// 85 and 100 must not read as 85100, or as 85 100 with a space for the thousands. `None` if there is one number.
    fn numbers_apart(&self) -> Option<String> {
        let first_digit = self.text.find(char::is_numeric)?;
        let last_digit = self.text.rfind(char::is_numeric)?;
        let mut between_digits =
            self.seams.iter().filter(|seam| first_digit < seam.offset && seam.offset <= last_digit);
        between_digits.find_map(|seam| {
            let (before, after) = self.text.split_at(seam.offset);
            let has_space = before.ends_with(char::is_whitespace) || after.starts_with(char::is_whitespace);
            // `85<small>/100</small>` and `85<small>.5</small>` are one mark each.
            let goes_on = trim(after).starts_with(['/', '.', ',']) || trim(before).ends_with(['/', '.', ',']);
            ((seam.is_visible || has_space) && !goes_on).then(|| format!("{}; {}", collapsed(before), collapsed(after)))
        })
    }
}

/// Browsers take an unknown type for text.
fn shows_value(input: &StartTag<()>) -> bool {
    const OTHERS: [&str; 9] = ["hidden", "checkbox", "radio", "button", "submit", "reset", "image", "file", "password"];
    attribute(input, "type").is_none_or(|kind| !OTHERS.iter().any(|other| kind.eq_ignore_ascii_case(other)))
}

fn collapsed(text: &str) -> String {
    trim(text).split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
