//! How CSV output is written: as the first input was, unless the user says otherwise.

use super::Buffer;
use super::formulas::is_formula;
use crate::error::Result;
use crate::input::Cohort;
use crate::io::encoding::Encoder;
use crate::options::{DecimalMark, OutputEncoding};
use crate::rows::Formats;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Dialect {
    pub delimiter: u8,
    pub line_end: &'static [u8],
    pub decimal: DecimalMark,
    pub encoder: Encoder,
}

#[inline(always)]
pub(super) fn must_be_quoted(byte: u8, delimiter: u8) -> bool {
    (byte == delimiter) | (byte == b'"') | (byte == b'\n') | (byte == b'\r')
}

/// The encoder of a file that follows no input. Without a BOM, a spreadsheet misreads text beyond ASCII.
pub(crate) fn utf_8_encoder(chosen: Option<OutputEncoding>, is_ascii: bool) -> Encoder {
    Encoder::utf_8(chosen.map_or(!is_ascii, |chosen| chosen == OutputEncoding::Utf8Bom))
}

impl Dialect {
    pub(crate) fn of(cohort: &Cohort, formats: &Formats, chosen: Option<OutputEncoding>) -> Self {
        let first = &cohort.parts[0];
        let csv = first.dialect();
        Self {
            delimiter: csv.map_or(b',', |file| file.syntax.delimiter),
            line_end: csv.map_or(b"\n", |file| file.line_end),
            decimal: csv.map_or(DecimalMark::Point, |_| formats.of_score(0)),
            encoder: match (chosen, csv) {
                (Some(chosen), _) => Encoder::utf_8(chosen == OutputEncoding::Utf8Bom),
                (None, Some(file)) => file.encoding.encoder(),
                (None, None) => Encoder::utf_8(first.is_workbook()),
            },
        }
    }

    /// Appends UTF-8 text as one field, with an apostrophe before it if it is a formula to `escape`.
    pub(super) fn push_field(&self, text: &[u8], escape: bool, out: &mut Buffer) -> Result<()> {
        let needs_quotes = text.iter().any(|&byte| must_be_quoted(byte, self.delimiter));
        if needs_quotes {
            out.push_byte(b'"');
        }
        if escape && is_formula(text) {
            out.push_byte(b'\'');
        }
        for piece in text.split_inclusive(|&byte| byte == b'"') {
            out.push(&self.encoder.encode(piece)?);
            if piece.ends_with(b"\"") {
                out.push_byte(b'"');
            }
        }
        if needs_quotes {
            out.push_byte(b'"');
        }
        Ok(())
    }

    /// Turns what was put together from `start` on into the real encoding.
    #[inline]
    pub(crate) fn finish(&self, out: &mut Buffer, start: usize) -> Result<()> {
        if let Some(encoded) = self.encoder.finish(&out[start..])? {
            out.set_len(start);
            out.push(&encoded);
        }
        Ok(())
    }
}
