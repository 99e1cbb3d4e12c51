//! Working out the delimiter, and with it the header's line.

use std::str::FromStr;

use super::scan::count_lines;
use crate::error::{Code, Error, Result};
use crate::input::Hints;
use crate::table::MAX_COLUMNS;
use crate::table::header::{self, ROWS_SAMPLED, SampleRow};
use crate::text::{quoted, trim};

/// What lies between fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Delimiter {
    Byte(u8),
    /// Runs of spaces.
    Spaces,
}

impl FromStr for Delimiter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.as_bytes() {
            b"tab" | b"\\t" => Ok(Self::Byte(b'\t')),
            b"space" => Ok(Self::Spaces),
            &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n\0".contains(&byte) => Ok(Self::Byte(byte)),
            _ => Err(Error::new(
                Code::BadOption,
                format!(
                    "{} can't be a delimiter: give one ASCII sign other than a quote, `tab` or `space`",
                    quoted(text)
                ),
            )),
        }
    }
}

/// The delimiter that a `sep=;` first line declares.
pub(super) fn declared(head: &str) -> Option<Delimiter> {
    let line = head.split(['\r', '\n']).next()?.trim_matches('"');
    let (name, rest) = line.split_at_checked(4)?;
    let sign = rest.get(..1).filter(|sign| rest.trim_start_matches(sign).trim().is_empty())?;
    name.eq_ignore_ascii_case("sep=").then(|| sign.parse().ok()).flatten()
}

/// One way to read the head of a file.
pub(super) struct Guess {
    pub delimiter: u8,
    /// From 1, within the head.
    pub header_line: u64,
    /// The line of a row above it that looks like a student's.
    pub student_above: Option<u64>,
    pub fit: Fit,
}

/// How well a delimiter fits. Greater is better, and earlier fields count first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    pub known_names: usize,
    is_table: bool,
    fitting_rows: usize,
    pub width: usize,
    is_default: bool,
}

/// The most believable guess. `None` if the head is blank.
pub(super) fn best_guess(head: &str, delimiter: Option<u8>, hints: &Hints) -> Option<Guess> {
    // Of equals, the last wins: where semicolons and commas both fit, the commas are decimal marks.
    let candidates = delimiter.map_or(b",|;\t".to_vec(), |delimiter| vec![delimiter]);
    let guesses: Vec<_> =
        candidates.into_iter().map(|delimiter| read(head, delimiter, hints)).collect::<Option<_>>()?;
    guesses.into_iter().max_by_key(|guess| guess.fit)
}

fn read(head: &str, delimiter: u8, hints: &Hints) -> Option<Guess> {
    let rows = sample(head, delimiter);
    let (found, known_names) = header::find(&rows, &hints.column_names);
    let (header, body) = rows.get(if hints.header_row.is_some() { 0 } else { found }..)?.split_first()?;
    let (width, named) = (header.cells.len(), header::span(&header.cells));
    let fitting = body.iter().filter(|row| row.cells.len() >= named && header::span(&row.cells) <= width).count();
    let is_table = width > 1 && fitting * 2 >= body.len();
    // A lone column has no delimiter to show. It gets a comma, or a semicolon if its numbers have commas.
    let is_default = width == 1 && delimiter == if has_commas(body) { b';' } else { b',' };
    Some(Guess {
        delimiter,
        header_line: header.line,
        student_above: header::student_above(&rows, found).filter(|_| hints.header_row.is_none()),
        fit: Fit { known_names, is_table, fitting_rows: fitting, width, is_default },
    })
}

fn has_commas(body: &[SampleRow]) -> bool {
    body.iter().flat_map(|row| &row.cells).any(|cell| cell.contains(','))
}

/// The first rows that aren't blank. This reader is lenient, as a guess should be; the strict one reads them again.
fn sample(head: &str, delimiter: u8) -> Vec<SampleRow> {
    let bytes = head.as_bytes();
    let reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(bytes);
    let rows =
        reader.into_records().map_while(Result::ok).filter(|record| record.iter().any(|cell| !trim(cell).is_empty()));
    let row = |record: csv::StringRecord| {
        // The crate's own line numbers are off after blank lines, and its offsets lie before them.
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let start = offset + bytes[offset..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        SampleRow {
            line: 1 + count_lines(&bytes[..start]),
            cells: record.iter().take(MAX_COLUMNS + 1).map(|cell| trim(cell).to_owned()).collect(),
        }
    };
    rows.take(ROWS_SAMPLED).map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_delimiter_and_the_header() {
        for (head, delimiter, line) in [
            ("id;score\na;18,5\nb;9,75\n", b';', 1),
            ("who;result\na;18,5\nb;9,75\n", b';', 1),
            ("1;18,5\n2;9,75\n", b';', 1),
            ("Results; final\r\r\rwho,result\ra,1\rb,2\r", b',', 4),
            ("name|result\nReed, Tom|1\nWu, Li|2\n", b'|', 1),
            ("\n\nid\tnote\tscore\na\tx;y,z\t1\n", b'\t', 3),
            ("score\n1\n2.5\n", b',', 1),
            ("score\n12,5\n13\n", b';', 1),
        ] {
            let guess = best_guess(head, None, &Hints::default()).unwrap();
            assert_eq!((char::from(guess.delimiter), guess.header_line), (char::from(delimiter), line), "{head}");
        }
    }

    #[test]
    fn reads_a_sep_line() {
        assert_eq!(declared("sep=;\r\nid;score"), Some(Delimiter::Byte(b';')));
        assert_eq!(declared("\"SEP=\t\"\n"), Some(Delimiter::Byte(b'\t')));
        assert_eq!(declared("sep=,oct\n"), None);
    }
}
