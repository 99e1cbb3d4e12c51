//! How an element looks, as far as its name, its attributes and the page's simple rules for classes tell.

use std::collections::HashMap;

use html5gum::StartTag;

use super::attribute;

/// Later ones show less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    /// Its text runs on from the text before it.
    Inline,
    /// Its text is set off in the line, such as by being struck out.
    SetOff,
    /// Its text is on a line or in a box of its own.
    Block,
    /// It takes up its room, and shows nothing.
    Invisible,
    /// It takes up no room.
    Removed,
}

impl Look {
    pub(super) fn is_hidden(self) -> bool {
        self >= Self::Invisible
    }

    fn of_element(tag: &StartTag<()>) -> Self {
        match &tag.name[..] {
            _ if attribute(tag, "hidden").is_some() => Self::Removed,
            // A reading above Japanese or Chinese text, and its brackets.
            b"rt" | b"rp" | b"rtc" => Self::Removed,
            b"template" | b"title" | b"datalist" => Self::Removed,
            b"option" if attribute(tag, "selected").is_none() => Self::Removed,
            b"del" | b"s" | b"strike" | b"ins" | b"sub" | b"small" => Self::SetOff,
            b"input" | b"select" | b"textarea" | b"button" | b"img" => Self::SetOff,
            b"br" | b"hr" | b"p" | b"div" | b"li" | b"dt" | b"dd" | b"pre" | b"center" | b"blockquote" => Self::Block,
            b"section" | b"summary" | b"details" | [b'h', b'1'..=b'6'] => Self::Block,
            _ => Self::Inline,
        }
    }

    /// From declarations such as `color: red; display: none`. `None` if they say nothing of the look.
    fn of_declarations(declarations: &str) -> Option<Self> {
        let look = |declaration: &str| {
            let (property, value) = declaration.split_once(':')?;
            match (property.trim(), value.split('!').next()?.trim()) {
                ("display", "none") => Some(Self::Removed),
                ("display", "block" | "flex" | "grid") | ("float", "left" | "right") => Some(Self::Block),
                ("display", "inline-block") | ("vertical-align", "super" | "sub") => Some(Self::SetOff),
                ("display", _) => Some(Self::Inline),
                ("visibility", "hidden" | "collapse") => Some(Self::Invisible),
                ("text-decoration", lines) if lines.contains("line-through") => Some(Self::SetOff),
                _ => None,
            }
        };
        declarations.to_ascii_lowercase().split(';').filter_map(look).max()
    }
}

/// The look that each selector such as `.note` or `td.note` gives.
#[derive(Default)]
pub(super) struct StyleSheet(HashMap<String, Look>);

impl StyleSheet {
    pub(super) fn add(&mut self, css: &str) {
        let mut pieces = css.split("/*");
        let mut code = pieces.next().unwrap_or_default().replace("<!--", "");
        code.extend(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1)));
        let mut depth = 0_usize;
        for rule in code.split_inclusive('}') {
            // A rule inside another, such as `@media print`, doesn't always hold.
            depth += rule.matches('{').count();
            if depth == 1
                && let Some((selectors, declarations)) = rule.trim_end_matches('}').split_once('{')
                && let Some(look) = Look::of_declarations(declarations)
            {
                let classes = selectors.split(',').filter(|selector| selector.contains('.'));
                self.0.extend(classes.map(|selector| (selector.trim().to_owned(), look)));
            }
            depth = depth.saturating_sub(1);
        }
    }

    pub(super) fn look_of(&self, tag: &StartTag<()>) -> Look {
        let by_class = || {
            let name = String::from_utf8_lossy(&tag.name);
            let classes = attribute(tag, "class").filter(|_| !self.0.is_empty())?.split_ascii_whitespace();
            let selectors = classes.flat_map(|class| [format!(".{class}"), format!("{name}.{class}")]);
            selectors.filter_map(|selector| self.0.get(&selector).copied()).max()
        };
        let styled = attribute(tag, "style").and_then(Look::of_declarations).or_else(by_class);
        Look::of_element(tag).max(styled.unwrap_or(Look::Inline))
    }
}
