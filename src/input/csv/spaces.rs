//! Columns that are parted by runs of spaces. The text is rewritten with commas, line for line, and then read as any CSV.
//!
//! A row whose cells can't be told apart keeps too few or too many fields, which makes it a bad row.

use std::ops::Range;

use super::detect;
use crate::error::Result;
use crate::input::Hints;
use crate::io::{MAX_ROW_BYTES, Spool, Store, row_too_long};
use crate::rows::number::is_number_text;
use crate::table::header::ROWS_SAMPLED;

const READ_SIZE: usize = 256 << 10;

/// A range of bytes or characters in a line.
type Span = Range<usize>;

/// How to cut a file's lines.
#[derive(Default)]
pub(super) struct Spacing {
    /// Whether it takes two spaces, or a tab, to part cells. One space may then lie inside a name.
    needs_wide_gap: bool,
    /// Where the header's names stand, in characters, if the rows line up below them.
    columns: Vec<Span>,
}

impl Spacing {
    /// The spacing in which most rows of `head` fit the header.
    pub(super) fn learn(head: &str, hints: &Hints) -> Self {
        let text = head.replace("\r\n", "\n");
        let lines: Vec<_> = text.split(['\r', '\n']).map(str::as_bytes).collect();
        // Of equals, the last wins.
        let tried = [false, true].into_iter().filter_map(|needs_wide_gap| Self::tried(needs_wide_gap, &lines, hints));
        tried.max_by_key(|&(_, fitting_rows)| fitting_rows).map(|(spacing, _)| spacing).unwrap_or_default()
    }

    /// A spacing with this kind of gap, and how many rows fit it. `None` if it finds no columns.
    fn tried(needs_wide_gap: bool, lines: &[&[u8]], hints: &Hints) -> Option<(Self, usize)> {
        let plain = Self { needs_wide_gap, columns: Vec::new() };
        let mut rewritten = Vec::new();
        for line in lines {
            plain.write_line(line, &mut rewritten);
            rewritten.push(b'\n');
        }
        let guess = detect::best_guess(&String::from_utf8_lossy(&rewritten), Some(b','), hints)?;
        let (header, body) = lines.get(guess.header_line as usize - 1..)?.split_first()?;
        let names = plain.split(header);
        if names.len() < 2 {
            return None;
        }
        let body: Vec<_> = body.iter().filter(|line| !line.trim_ascii().is_empty()).take(ROWS_SAMPLED).collect();
        let aligned = Self { needs_wide_gap, columns: in_characters(header, &names).unwrap_or_default() };
        let rows_in_line = body.iter().filter(|line| aligned.align(line).is_some()).count();
        let full_rows = || body.iter().filter(|line| plain.split(line).len() == names.len());
        let full_rows_in_line = full_rows().filter(|line| aligned.align(line) == Some(plain.split(line))).count();
        let is_aligned = rows_in_line * 2 > body.len() && full_rows_in_line * 4 >= full_rows().count() * 3;
        let spacing = if is_aligned && full_rows_in_line > 0 { aligned } else { plain };
        let fitting_rows = body.iter().filter(|line| spacing.cells(line).len() == names.len()).count();
        Some((spacing, fitting_rows))
    }

    /// A copy of `store` from `start` on, with commas between the cells.
    pub(super) fn rewrite(&self, store: &Store, start: u64, spool: &mut Spool<'_>) -> Result<Store> {
        let is_line_end = |byte: &u8| matches!(byte, b'\r' | b'\n');
        let mut unwritten = Vec::new();
        let mut offset = start;
        while offset < store.len {
            unwritten.extend(store.slice(offset, READ_SIZE)?);
            offset += READ_SIZE as u64;
            let whole_lines = match offset < store.len {
                true => unwritten.iter().rposition(is_line_end).map_or(0, |end| end + 1),
                false => unwritten.len(),
            };
            let mut rewritten = Vec::new();
            for line in unwritten[..whole_lines].split_inclusive(is_line_end) {
                let (text, end) = line.split_at(line.len() - usize::from(line.last().is_some_and(is_line_end)));
                self.write_line(text, &mut rewritten);
                // An emptied line after a CR would make its LF part of that line end.
                if rewritten.is_empty() || rewritten.last().is_some_and(is_line_end) {
                    rewritten.extend_from_slice(text);
                }
                rewritten.extend_from_slice(end);
            }
            spool.write(&rewritten)?;
            unwritten.drain(..whole_lines);
            if unwritten.len() > MAX_ROW_BYTES {
                return Err(row_too_long());
            }
        }
        store.check_unchanged()?;
        spool.finish(&store.name)
    }

    fn write_line(&self, line: &[u8], out: &mut Vec<u8>) {
        if is_rule(line) {
            // A row of bare separators is passed over.
            out.push(b',');
            return;
        }
        for (index, span) in self.cells(line).into_iter().enumerate() {
            if index > 0 {
                out.push(b',');
            }
            let cell = &line[span];
            if memchr::memchr2(b'"', b',', cell).is_none() || quoted_length(cell) == Some(cell.len()) {
                out.extend_from_slice(cell);
            } else {
                out.push(b'"');
                out.extend(cell.split(|&byte| byte == b'"').collect::<Vec<_>>().join(&b"\"\""[..]));
                out.push(b'"');
            }
        }
    }

    fn cells(&self, line: &[u8]) -> Vec<Span> {
        self.align(line).unwrap_or_else(|| self.split(line))
    }

    fn split(&self, line: &[u8]) -> Vec<Span> {
        let words = words(line);
        if self.needs_wide_gap { phrases(line, &words).map(whole).collect() } else { words }
    }

    /// Gives each word to the name above it, which finds the empty cells. `None` unless that is clear for every word.
    fn align(&self, line: &[u8]) -> Option<Vec<Span>> {
        if self.columns.is_empty() {
            return None;
        }
        let words = words(line);
        let mut cells = vec![0..0; self.columns.len()];
        let mut has_cut_phrase = false;
        for phrase in phrases(line, &words) {
            let mut pieces = vec![whole(phrase)];
            if self.columns_over(&in_characters(line, &pieces)?[0]).len() > 1 {
                has_cut_phrase = true;
                pieces = phrase.to_vec();
            }
            for (extent, piece) in in_characters(line, &pieces)?.iter().zip(pieces) {
                let columns = self.columns_over(extent);
                let cell = cells.get_mut(columns.start).filter(|cell| columns.len() == 1 && cell.end == 0)?;
                *cell = piece;
            }
        }
        // A long name may have pushed its row to the right, and only a full row rules that out.
        let is_full = cells.iter().all(|cell| !cell.is_empty());
        (!words.is_empty() && (is_full || !has_cut_phrase)).then_some(cells)
    }

    fn columns_over(&self, place: &Span) -> Range<usize> {
        let first = self.columns.partition_point(|column| column.end <= place.start);
        first..self.columns.partition_point(|column| column.start < place.end)
    }
}

/// Whether the `guess` has found no true delimiter, and spaces part the marks from other cells.
pub(super) fn seem_to_part_columns(head: &str, guess: &detect::Guess) -> bool {
    let has_mark = |line: &str| line.contains(' ') && line.split(' ').any(is_number_text);
    // Decimal commas, or those in names, can make the first student look like the header of a CSV file.
    let has_false_commas = || {
        let header = head.lines().nth(guess.header_line as usize - 1).unwrap_or_default();
        let is_decimal = |at: &[u8]| at[1] != b',' || (at[0].is_ascii_digit() && at[2].is_ascii_digit());
        guess.delimiter == b','
            && guess.header_line > 1
            && guess.fit.known_names == 0
            && has_mark(header)
            && (header.trim().contains("  ") || head.as_bytes().windows(3).all(is_decimal))
    };
    let lines = head.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.take(ROWS_SAMPLED).collect();
    let rows = lines.iter().filter(|line| has_mark(line)).count();
    // `score` above `85 points` is one column.
    let has_spaced_header = lines.iter().any(|line| line.contains(' ') && !line.split(' ').take(1).all(is_number_text));
    (guess.fit.width == 1 || has_false_commas())
        && rows * 2 >= lines.len().max(3)
        && (has_spaced_header || rows == lines.len())
        && !lines.iter().any(|line| is_number_text(line))
}

/// Whether a line only underlines the header or the rows.
fn is_rule(line: &[u8]) -> bool {
    line.iter().all(|byte| b"-=+ ".contains(byte)) && line.windows(3).any(|signs| signs == b"---" || signs == b"===")
}

/// What lies between spaces and tabs. Text in double quotes is one word.
fn words(line: &[u8]) -> Vec<Span> {
    let is_gap = |byte: &u8| matches!(byte, b' ' | b'\t');
    let mut words = Vec::new();
    let mut end = 0;
    while let Some(gap) = line[end..].iter().position(|byte| !is_gap(byte)) {
        let start = end + gap;
        end = start + quoted_length(&line[start..]).unwrap_or(0);
        end += line[end..].iter().take_while(|byte| !is_gap(byte)).count();
        words.push(start..end);
    }
    words
}

/// The length of the text in quotes that `bytes` start with.
fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut length = 0;
    // A doubled quote reads as two quoted pieces in a row.
    while let Some(rest) = bytes[length..].strip_prefix(b"\"") {
        length += memchr::memchr(b'"', rest)? + 2;
    }
    (length > 0).then_some(length)
}

/// The runs of words that are one space apart.
fn phrases<'a>(line: &'a [u8], words: &'a [Span]) -> impl Iterator<Item = &'a [Span]> {
    words.chunk_by(|left, right| &line[left.end..right.start] == b" ")
}

fn whole(phrase: &[Span]) -> Span {
    phrase[0].start..phrase[phrase.len() - 1].end
}

/// Where `spans` stand on the screen. `None` if a character of the line may be wider or narrower than one column.
fn in_characters(line: &[u8], spans: &[Span]) -> Option<Vec<Span>> {
    const MAX_LINE_BYTES: usize = 4096;
    let is_one_column = |c| matches!(c, ' '..='\u{2ff}' | '\u{370}'..='\u{52f}' | '\u{1e00}'..='\u{1fff}');
    let text =
        str::from_utf8(line).ok().filter(|text| text.len() <= MAX_LINE_BYTES && text.chars().all(is_one_column))?;
    let place = |offset| text[..offset].chars().count();
    Some(spans.iter().map(|span| place(span.start)..place(span.end)).collect())
}
