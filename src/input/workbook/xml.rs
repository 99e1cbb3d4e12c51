//! Reading the XML parts of a workbook in bounded memory. Names are matched without their prefixes.

use std::io::{BufRead, BufReader, Read, Take};

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use super::Decoded;
use super::package::Part;
use crate::io::{MAX_ROW_BYTES, row_too_long};

const BUFFER_BYTES: usize = 64 << 10;
/// The parser remembers each open element.
const MAX_DEPTH: usize = 1_000;

/// Gives `<a/>` as a start and an end.
pub(super) struct Xml<'a> {
    reader: quick_xml::Reader<Take<BufReader<Part<'a>>>>,
    /// How many elements are open.
    depth: usize,
    /// For the events that callers don't see.
    scratch: Vec<u8>,
}

impl<'a> Xml<'a> {
    pub(super) fn new(part: Part<'a>) -> Self {
        let mut reader = quick_xml::Reader::from_reader(BufReader::with_capacity(BUFFER_BYTES, part).take(0));
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().check_end_names = false;
        Self { reader, depth: 0, scratch: Vec::new() }
    }

    #[inline]
    pub(super) fn next<'b>(&mut self, buffer: &'b mut Vec<u8>) -> Decoded<Event<'b>> {
        buffer.clear();
        // The parser holds a whole tag or text, so it is cut off at the limit for a row.
        self.reader.get_mut().set_limit(MAX_ROW_BYTES as u64 + 1);
        let event = self.reader.read_event_into(buffer);
        if self.reader.get_ref().limit() == 0 {
            return Err(row_too_long().into());
        }
        match event {
            Ok(Event::Start(_)) if self.depth == MAX_DEPTH => return Err("its elements are nested too deep".into()),
            Ok(Event::Start(_)) => self.depth += 1,
            Ok(Event::End(_)) => self.depth = self.depth.saturating_sub(1),
            Ok(Event::Eof) if self.depth > 0 => return Err("its content breaks off".into()),
            _ => {}
        }
        Ok(event?)
    }

    /// The bytes after the last tag, as far as they are at hand. They may stop anywhere.
    pub(super) fn unread(&self) -> &[u8] {
        self.reader.get_ref().get_ref().buffer()
    }

    /// Moves past whole elements that the caller has taken from the [`unread`](Self::unread) bytes.
    pub(super) fn consume(&mut self, bytes: usize) {
        self.reader.get_mut().get_mut().consume(bytes);
    }

    /// Visits every start tag to the end of the part, which tests its checksum. `visit` may read the tag's element.
    pub(super) fn each_tag(
        mut self,
        mut visit: impl FnMut(&mut Self, &str, &BytesStart<'_>) -> Decoded<()>,
    ) -> Decoded<()> {
        let mut buffer = Vec::new();
        loop {
            match self.next(&mut buffer)? {
                Event::Start(tag) => visit(&mut self, tag.local_name().into_inner(), &tag)?,
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    /// Visits the start tags at any depth in the element that has just started. `visit` may read the tag's element.
    #[inline]
    pub(super) fn each_tag_inside(
        &mut self,
        buffer: &mut Vec<u8>,
        mut visit: impl FnMut(&mut Self, &str, &BytesStart<'_>) -> Decoded<()>,
    ) -> Decoded<()> {
        let depth = self.depth;
        while self.depth >= depth {
            if let Event::Start(tag) = &self.next(buffer)? {
                visit(self, tag.local_name().into_inner(), tag)?;
            }
        }
        Ok(())
    }

    /// Moves past the end of the element that has just started.
    pub(super) fn skip(&mut self) -> Decoded<()> {
        let mut buffer = std::mem::take(&mut self.scratch);
        self.each_tag_inside(&mut buffer, |_, _, _| Ok(()))?;
        self.scratch = buffer;
        Ok(())
    }

    /// Appends the text of the element that has just started. `on_tag` may add to it, or skip the tag's element.
    #[inline]
    pub(super) fn read_text_with(
        &mut self,
        text: &mut String,
        mut on_tag: impl FnMut(&mut Self, &BytesStart<'_>, &mut String) -> Decoded<()>,
    ) -> Decoded<()> {
        let mut buffer = std::mem::take(&mut self.scratch);
        let depth = self.depth;
        while self.depth >= depth {
            match &self.next(&mut buffer)? {
                Event::Text(piece) => text.push_str(&piece.xml10_content()),
                Event::CData(piece) => text.push_str(&piece.xml10_content()),
                Event::GeneralRef(entity) => match entity.resolve_char_ref()? {
                    Some(character) => text.push(character),
                    None => text.push_str(resolve_xml_entity(entity).ok_or("it has an unknown entity")?),
                },
                Event::Start(tag) => on_tag(self, tag, text)?,
                _ => {}
            }
            if text.len() > MAX_ROW_BYTES {
                return Err(row_too_long().into());
            }
        }
        self.scratch = buffer;
        Ok(())
    }

    /// Appends the text of the element that has just started.
    pub(super) fn read_text(&mut self, text: &mut String) -> Decoded<()> {
        self.read_text_with(text, |_, _, _| Ok(()))
    }
}

pub(super) fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let mut attributes = attributes.with_checks(false).map_while(Result::ok);
    let found = attributes.find(|attribute| attribute.key.local_name().into_inner() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).unwrap_or_else(|_| found.value.clone()).into_owned())
}

pub(super) fn number<T: std::str::FromStr>(tag: &BytesStart<'_>, name: &str) -> Option<T> {
    attribute(tag, name)?.trim().parse().ok()
}

pub(super) fn is_set(tag: &BytesStart<'_>, name: &str) -> bool {
    matches!(attribute(tag, name).as_deref(), Some("1" | "true"))
}
