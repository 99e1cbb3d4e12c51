//! How CSV output is spelled: as the first input was, unless the user says otherwise.

use encoding_rs::{Encoding, GB18030, GBK, UTF_8, UTF_16BE, UTF_16LE};

use super::formulas::is_formula;
use crate::error::{Code, Error, Result};
use crate::input::Part;
use crate::named::named_enum;
use crate::rows::DecimalMark;
use crate::text::quoted;

named_enum! {
    /// An encoding for CSV output, in place of the input's.
    pub enum OutputEncoding {
        /// UTF-8.
        Utf8 = "utf-8",
        /// UTF-8 with the byte-order mark by which Excel knows it.
        Utf8Bom = "utf-8-bom",
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Dialect {
    pub(super) delimiter: u8,
    pub(super) line_end: &'static [u8],
    pub(super) decimal: DecimalMark,
    encoding: &'static Encoding,
    has_bom: bool,
}

impl Dialect {
    pub(crate) fn of(first: &Part, chosen: Option<OutputEncoding>) -> Self {
        let csv = first.csv();
        let (encoding, has_bom) = match (chosen, csv) {
            (Some(chosen), _) => (UTF_8, chosen == OutputEncoding::Utf8Bom),
            (None, Some(file)) => (file.encoding.original, file.encoding.has_bom),
            (None, None) => (UTF_8, first.is_workbook()),
        };
        Self {
            delimiter: csv.map_or(b',', |file| file.syntax.delimiter),
            line_end: csv.map_or(b"\n", |file| file.line_end),
            decimal: csv.and(first.marks.first().copied()).unwrap_or(DecimalMark::Point),
            encoding,
            has_bom,
        }
    }

    /// Whether a UTF-8 file for the same readers needs a BOM: their spreadsheet doesn't assume UTF-8.
    pub(crate) fn lists_need_bom(&self) -> bool {
        self.has_bom || self.encoding != UTF_8
    }

    /// The encoding in which rows are put together. [`finish`](Self::finish) turns it into the real one.
    pub(super) fn working_encoding(&self) -> &'static Encoding {
        if self.encoding.is_ascii_compatible() { self.encoding } else { UTF_8 }
    }

    pub(super) fn push_bom(&self, out: &mut Vec<u8>) {
        if self.has_bom {
            out.extend_from_slice("\u{feff}".as_bytes());
        }
    }

    /// Appends UTF-8 text as one field, with an apostrophe before it if it is a formula to `escape`.
    #[inline(always)]
    pub(super) fn push_field(&self, text: &[u8], escape: bool, out: &mut Vec<u8>) -> Result<()> {
        let needs_quotes = text.iter().any(|&byte| self.is_special(byte));
        if needs_quotes {
            out.push(b'"');
        }
        if escape && is_formula(text) {
            out.push(b'\'');
        }
        if !needs_quotes {
            return self.push_text(text, out);
        }
        for stretch in text.split_inclusive(|&byte| byte == b'"') {
            self.push_text(stretch, out)?;
            out.extend(stretch.last().filter(|&&byte| byte == b'"'));
        }
        out.push(b'"');
        Ok(())
    }

    #[inline(always)]
    pub(super) fn is_special(&self, byte: u8) -> bool {
        (byte == self.delimiter) | (byte == b'"') | (byte == b'\n') | (byte == b'\r')
    }

    /// Appends UTF-8 text in the working encoding.
    #[inline(always)]
    pub(super) fn push_text(&self, text: &[u8], out: &mut Vec<u8>) -> Result<()> {
        if self.encoding == UTF_8 || !self.encoding.is_ascii_compatible() || text.is_ascii() {
            out.extend_from_slice(text);
            return Ok(());
        }
        self.push_encoded(&String::from_utf8_lossy(text), out)
    }

    fn push_encoded(&self, text: &str, out: &mut Vec<u8>) -> Result<()> {
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let to_bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            out.extend(text.encode_utf16().flat_map(to_bytes));
            return Ok(());
        }
        // What is read as GBK is gb18030, and only that encoder can write all of it back.
        let (bytes, _, is_lossy) = if self.encoding == GBK { GB18030 } else { self.encoding }.encode(text);
        if is_lossy {
            return Err(Error::new(
                Code::Unencodable,
                format!("{} can't be written in {}, the input's encoding", quoted(text), self.encoding.name()),
            )
            .with_hint("add --output-encoding utf-8-bom"));
        }
        out.extend_from_slice(&bytes);
        Ok(())
    }

    /// Turns what was put together from `start` on into the real encoding.
    #[inline]
    pub(super) fn finish(&self, out: &mut Vec<u8>, start: usize) -> Result<()> {
        if self.encoding == self.working_encoding() {
            return Ok(());
        }
        let working = out.split_off(start);
        self.push_encoded(&String::from_utf8_lossy(&working), out)
    }
}
