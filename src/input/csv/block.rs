//! A block of whole records, and the rows and cells in it.

use super::CsvFile;
use super::chunker::text_after_quote;
use super::raw::{PADDING, RawColumn, RawRows, Row, unquoted};
use super::scan::{self, Index, Rest, Scan, count_lines, is_line_end, line_end_length};
use crate::error::{Error, Result};
use crate::io::{StoreReader, changed};
use crate::rows::FieldCount;
use crate::table::Header;
use crate::text::trim_bytes;

#[derive(Default)]
pub(crate) struct Block {
    /// The first `len` bytes are the block. The rest stays, so that it needn't be zeroed again.
    buffer: Vec<u8>,
    len: usize,
    index: Index,
    /// Whether a cell's text is just what lies between its separators or quotes.
    is_literal: bool,
    /// The fields in each record, if all have the same number.
    uniform_width: Option<usize>,
    /// The records that aren't blank.
    rows: Vec<Row>,
    /// How many of the block's lines come before each row. Empty if each line is one row.
    lines_before: Vec<u32>,
    pub wrong_field_counts: Vec<FieldCount>,
    /// The rows that have a line break in a field.
    pub multiline: Vec<usize>,
    /// A broken quote that cuts the rows short. It is reported after any error in the rows before it.
    pub quote_error: Option<Error>,
}

impl Block {
    /// Reads `length` bytes, and supplies the file's last line end if it has none.
    pub(super) fn read(
        &mut self,
        file: &CsvFile,
        reader: &mut StoreReader,
        offset: u64,
        length: usize,
    ) -> Result<&[u8]> {
        if self.buffer.len() < length + 2 + PADDING {
            self.buffer = vec![0; length + length / 8 + 2 + PADDING];
        }
        file.store.read_with(reader, offset, &mut self.buffer[..length])?;
        self.len = length;
        if offset + length as u64 == file.store.len && !matches!(self.bytes().last(), Some(b'\n' | b'\r')) {
            self.len += file.line_end.len();
            self.buffer[length..self.len].copy_from_slice(file.line_end);
        }
        Ok(self.bytes())
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[..self.len]
    }

    pub(super) fn check_encoding(&self, file: &CsvFile, first_line: u64) -> Result<()> {
        let Some(position) = file.encoding.first_invalid(self.bytes()) else { return Ok(()) };
        Err(file.encoding.malformed().at(file.location(first_line + count_lines(&self.bytes()[..position]))))
    }

    pub(super) fn scan(&mut self, file: &CsvFile) -> Scan {
        scan::scan(&self.buffer[..self.len], file.syntax, &mut self.index)
    }

    pub(super) fn find_rows(&mut self, file: &CsvFile, first_line: u64) -> Result<()> {
        let found = self.scan(file);
        self.quote_error = (found.rest == Rest::TextAfterQuote)
            .then(|| text_after_quote().at(file.location(first_line + found.lines)));
        if found.end != self.len && self.quote_error.is_none() {
            return Err(changed(&file.store.name));
        }
        self.is_literal = !self.index.has_escapes && file.encoding.is_utf_8();
        // An LF that is left from another block must not follow a CR at the end of this one.
        self.buffer[self.len] = 0;

        let (bytes, delimiter) = (&self.buffer[..self.len], file.syntax.delimiter);
        let ends = self.index.of_whole_records(bytes);
        let ends_record = |&end: &u32| is_line_end(bytes[end as usize]);
        self.rows.resize(self.index.records, Row::default());
        // Nearly always the records are equally wide, which saves looking at the end of every field. There is one line
        // end for each record, so if every run of `width` fields stops at one, there is none inside a run.
        let width = (ends.len() / self.index.records.max(1)).max(1);
        let mut listed = list_rows(bytes, delimiter, ends.chunks_exact(width), &mut self.rows);
        self.uniform_width = (listed != Listed::Wrongly).then_some(width);
        if listed == Listed::Wrongly {
            listed = list_rows(bytes, delimiter, ends.split_inclusive(ends_record), &mut self.rows);
        }

        self.lines_before.clear();
        self.multiline.clear();
        let has_multiline = found.lines != self.rows.len() as u64;
        if has_multiline || listed == Listed::PerhapsWithBlanks {
            self.number_lines(file, has_multiline);
        }
        Ok(())
    }

    /// Drops the blank rows, and finds the line of each other.
    fn number_lines(&mut self, file: &CsvFile, has_multiline: bool) {
        let (mut rows, mut lines) = (std::mem::take(&mut self.rows), 0);
        rows.retain(|row| {
            let breaks = if has_multiline { count_lines(self.record(row)) as u32 } else { 0 };
            let is_kept = starts_with_text(&self.buffer[row.start as usize..], file.syntax.delimiter)
                || !self.is_blank(file, row);
            if is_kept {
                self.multiline.extend((breaks > 0).then_some(self.lines_before.len()));
                self.lines_before.push(lines);
            }
            lines += 1 + breaks;
            is_kept
        });
        self.rows = rows;
    }

    fn is_blank(&self, file: &CsvFile, row: &Row) -> bool {
        let mut scratch = Vec::new();
        (0..row.fields as usize).all(|field| {
            self.decode(file, self.field(row, field), &mut scratch).is_some_and(|text| trim_bytes(text).is_empty())
        })
    }

    pub(super) fn find_wrong_field_counts(&mut self, header: &Header) {
        let width = header.names.len();
        self.wrong_field_counts.clear();
        if self.uniform_width == Some(width) {
            return;
        }
        let mut wrong_field_counts = Vec::new();
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| row.fields as usize != width) {
            let fields = row.fields as usize;
            if fields < header.named
                || (width..fields).any(|field| !matches!(self.field(row, field).trim_ascii(), b"" | b"\"\""))
            {
                wrong_field_counts.push(FieldCount {
                    row: index,
                    fields,
                    expected: if fields < width { header.named } else { width },
                });
            }
        }
        self.wrong_field_counts = wrong_field_counts;
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn lines_before(&self, row: usize) -> u64 {
        self.lines_before.get(row).map_or(row as u64, |&lines| lines.into())
    }

    pub(crate) fn fields(&self, row: usize) -> usize {
        self.rows[row].fields as usize
    }

    /// Just past a row's line end.
    pub(super) fn end_of(&self, row: usize) -> usize {
        let end = self.rows[row].end as usize;
        end + line_end_length(self.bytes(), end)
    }

    /// A row's bytes, without its line end.
    pub(super) fn record_of(&self, row: usize) -> &[u8] {
        self.record(&self.rows[row])
    }

    fn record(&self, row: &Row) -> &[u8] {
        &self.buffer[row.start as usize..row.end as usize]
    }

    /// The bytes of each row's first `width` fields.
    pub(crate) fn raw_rows(&self, width: usize) -> RawRows<'_> {
        RawRows { bytes: &self.buffer[..self.len + PADDING], rows: &self.rows, ends: &self.index.ends, width }
    }

    /// A field as it is in the file, quotes and all.
    pub(crate) fn raw_field(&self, row: usize, field: usize) -> &[u8] {
        self.field(&self.rows[row], field)
    }

    #[inline(always)]
    fn field(&self, row: &Row, field: usize) -> &[u8] {
        if field >= row.fields as usize {
            return &[];
        }
        let at = row.first_field as usize + field;
        let start = if field == 0 { row.start } else { self.index.ends[at - 1] + 1 };
        &self.buffer[start as usize..self.index.ends[at] as usize]
    }

    /// A field's text as UTF-8. `None` if it isn't valid in the file's encoding.
    #[inline(always)]
    pub(crate) fn text<'s>(
        &'s self,
        file: &CsvFile,
        row: usize,
        field: usize,
        scratch: &'s mut Vec<u8>,
    ) -> Option<&'s [u8]> {
        self.decode(file, self.raw_field(row, field), scratch)
    }

    /// One field of every row, if all are equally wide, none is blank, and none needs unescaping or decoding.
    pub(super) fn raw_column(&self, field: usize) -> Option<RawColumn<'_>> {
        let width = self.uniform_width.filter(|&width| field < width && self.rows.len() == self.index.records)?;
        let is_literal =
            || self.is_literal || self.rows.iter().all(|row| is_plain_ascii(unquoted(self.field(row, field))));
        is_literal().then_some(RawColumn {
            bytes: &self.buffer,
            rows: &self.rows,
            ends: &self.index.ends,
            field,
            width,
        })
    }

    #[inline(always)]
    fn decode<'s>(&self, file: &CsvFile, field: &'s [u8], scratch: &'s mut Vec<u8>) -> Option<&'s [u8]> {
        let inner = unquoted(field);
        if self.is_literal || is_plain_ascii(inner) { Some(inner) } else { unescape_and_decode(file, field, scratch) }
    }

    /// The rows in which a field's text starts with one of `signs`, and perhaps a few more.
    pub(crate) fn rows_with_field_starting<const N: usize>(&self, file: &CsvFile, signs: [u8; N]) -> Vec<usize> {
        let mut through = 0;
        let row_of = |position: usize| {
            through += self.rows[through..].iter().take_while(|row| row.start as usize <= position).count();
            through.checked_sub(1)
        };
        let mut rows: Vec<_> = scan::fields_starting_with(self.bytes(), file.syntax.delimiter, signs)
            .into_iter()
            .filter_map(row_of)
            .collect();
        rows.dedup();
        rows
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Listed {
    WithoutBlanks,
    PerhapsWithBlanks,
    /// A record stopped short of a line end.
    Wrongly,
}

/// Fills `rows` from the ends of the fields of each of the `records`.
#[inline(never)]
fn list_rows<'a>(bytes: &[u8], delimiter: u8, records: impl Iterator<Item = &'a [u32]>, rows: &mut [Row]) -> Listed {
    let (mut start, mut first_field, mut listed) = (0, 0, Listed::WithoutBlanks);
    for (row, ends) in rows.iter_mut().zip(records) {
        let (end, fields) = (ends[ends.len() - 1], ends.len() as u32);
        if bytes[end as usize] == delimiter {
            return Listed::Wrongly;
        }
        *row = Row { start, end, first_field, fields };
        if !bytes[start as usize].is_ascii_alphanumeric() && !starts_with_text(&bytes[start as usize..], delimiter) {
            listed = Listed::PerhapsWithBlanks;
        }
        (start, first_field) = (end + line_end_length(bytes, end as usize) as u32, first_field + fields);
    }
    listed
}

/// Whether text is the same in every encoding, and has no doubled quote.
#[inline(always)]
fn is_plain_ascii(text: &[u8]) -> bool {
    text.iter().fold(true, |plain, &byte| plain & byte.is_ascii() & (byte != b'"'))
}

/// A quick sign that a record isn't blank.
#[inline(always)]
fn starts_with_text(record: &[u8], delimiter: u8) -> bool {
    let first = record[usize::from(record[0] == b'"')];
    first.is_ascii_graphic() & (first != delimiter) & (first != b'"')
}

#[inline(never)]
fn unescape_and_decode<'s>(file: &CsvFile, field: &'s [u8], scratch: &'s mut Vec<u8>) -> Option<&'s [u8]> {
    scratch.clear();
    match field.trim_ascii_end() {
        [b'"', inner @ .., b'"'] => {
            let mut bytes = inner.iter();
            while let Some(&byte) = bytes.next() {
                scratch.push(byte);
                if byte == b'"' {
                    bytes.next();
                }
            }
        }
        _ => scratch.extend_from_slice(field),
    }
    if !file.encoding.is_utf_8() {
        *scratch = file.encoding.decode(scratch)?.into_owned().into_bytes();
    }
    Some(scratch)
}
