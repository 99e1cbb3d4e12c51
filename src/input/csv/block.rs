//! A block of whole records, and the rows and cells in it.

use super::CsvFile;
use super::chunker::text_after_quote;
use super::scan::{self, Index, Rest, Scan, count_lines, line_end_length};
use crate::error::{Error, Result};
use crate::io::{StoreReader, changed};
use crate::rows::FieldCount;
use crate::table::Header;
use crate::text::trim_bytes;

#[derive(Clone, Copy, Default)]
struct Row {
    start: u32,
    /// Its first entry in the index's `ends`.
    first_field: u32,
    fields: u32,
    lines_before: u32,
}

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
    pub wrong_field_counts: Vec<FieldCount>,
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
        if self.buffer.len() < length + 2 {
            self.buffer = vec![0; length + length / 8 + 2];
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
        let bytes = &self.buffer[..self.len];
        self.is_literal = !self.index.has_escapes && file.encoding.is_utf_8();

        let (ends, delimiter) = (&self.index.ends[..], file.syntax.delimiter);
        let mut rows = std::mem::take(&mut self.rows);
        rows.resize(self.index.record_count, Row::default());
        let (mut start, mut first_field, mut may_have_blanks) = (0, 0, false);
        let (mut min_fields, mut max_fields) = (u32::MAX, 0);
        for (index, (row, &fields_through)) in rows.iter_mut().zip(self.index.records()).enumerate() {
            *row = Row { start, first_field, fields: fields_through - first_field, lines_before: index as u32 };
            (min_fields, max_fields) = (min_fields.min(row.fields), max_fields.max(row.fields));
            may_have_blanks |=
                !bytes[start as usize].is_ascii_digit() && !starts_with_text(&bytes[start as usize..], delimiter);
            let end = ends[fields_through as usize - 1] as usize;
            (start, first_field) = ((end + line_end_length(bytes, end)) as u32, fields_through);
        }
        self.uniform_width = (min_fields == max_fields).then_some(max_fields as usize);

        let has_multiline = found.lines != rows.len() as u64;
        let breaks = |row: &Row| count_lines(self.record(row)) as u32;
        if has_multiline {
            rows.iter_mut().fold(0, |earlier, row| {
                row.lines_before += earlier;
                earlier + breaks(row)
            });
        }
        if may_have_blanks {
            rows.retain(|row| starts_with_text(&bytes[row.start as usize..], delimiter) || !self.is_blank(file, row));
        }
        self.multiline =
            if has_multiline { (0..rows.len()).filter(|&row| breaks(&rows[row]) > 0).collect() } else { Vec::new() };
        self.rows = rows;
        Ok(())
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
        self.rows[row].lines_before.into()
    }

    pub(crate) fn fields(&self, row: usize) -> usize {
        self.rows[row].fields as usize
    }

    /// Just past a row's line end.
    pub(super) fn end_of(&self, row: usize) -> usize {
        let end = self.rows[row].start as usize + self.record(&self.rows[row]).len();
        end + line_end_length(self.bytes(), end)
    }

    /// A row's bytes, without its line end.
    pub(super) fn record_of(&self, row: usize) -> &[u8] {
        self.record(&self.rows[row])
    }

    fn record(&self, row: &Row) -> &[u8] {
        &self.buffer[row.start as usize..self.index.ends[(row.first_field + row.fields) as usize - 1] as usize]
    }

    /// The bytes of each row's first `width` fields.
    pub(crate) fn raw_rows(&self, width: usize) -> RawRows<'_> {
        RawRows { bytes: self.bytes(), rows: &self.rows, ends: &self.index.ends, width }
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

    /// One field of every row, if all have it and none needs unescaping or decoding.
    pub(super) fn raw_column(&self, field: usize) -> Option<RawColumn<'_>> {
        let has_field = self.uniform_width.is_some_and(|width| field < width);
        let is_literal =
            || self.is_literal || self.rows.iter().all(|row| is_plain_ascii(unquoted(self.field(row, field))));
        (has_field && is_literal()).then_some(RawColumn { block: self, field })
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

#[derive(Clone, Copy)]
pub(crate) struct RawRows<'a> {
    bytes: &'a [u8],
    rows: &'a [Row],
    ends: &'a [u32],
    width: usize,
}

/// The leading fields of one row.
pub(crate) struct RawRow<'a> {
    /// The first `len` bytes are the fields, and the rest of the block follows.
    pub from_start: &'a [u8],
    pub len: usize,
    /// How many of the fields asked for the row lacks.
    pub missing: usize,
    pub line_end: &'a [u8],
}

impl<'a> RawRows<'a> {
    #[inline(always)]
    pub(crate) fn get(self, row: usize) -> RawRow<'a> {
        let Row { start, first_field, fields, .. } = self.rows[row];
        let kept = self.width.min(fields as usize);
        let end_of = |fields: usize| self.ends[first_field as usize + fields - 1] as usize;
        let end = end_of(fields as usize);
        RawRow {
            from_start: &self.bytes[start as usize..],
            len: end_of(kept) - start as usize,
            missing: self.width - kept,
            line_end: &self.bytes[end..][..line_end_length(self.bytes, end)],
        }
    }

    /// How many bytes lie from the start of the first of some rising `rows` to the end of the last.
    pub(crate) fn span(self, rows: &[usize]) -> usize {
        let Some((&first, &last)) = rows.first().zip(rows.last()) else { return 0 };
        (self.rows[last].start - self.rows[first].start) as usize + self.get(last).len
    }
}

/// A column whose cells' text is just what lies between their delimiters or quotes.
#[derive(Clone, Copy)]
pub(crate) struct RawColumn<'a> {
    block: &'a Block,
    field: usize,
}

impl RawColumn<'_> {
    #[inline(always)]
    pub(crate) fn each(self, mut visit: impl FnMut(usize, &[u8])) {
        let (bytes, ends) = (self.block.bytes(), &self.block.index.ends[self.field.saturating_sub(1)..]);
        let rows = self.block.rows.iter().enumerate();
        if self.field == 0 {
            for (index, row) in rows {
                visit(index, unquoted(&bytes[row.start as usize..ends[row.first_field as usize] as usize]));
            }
        } else {
            for (index, row) in rows {
                let around = &ends[row.first_field as usize..row.first_field as usize + 2];
                visit(index, unquoted(&bytes[around[0] as usize + 1..around[1] as usize]));
            }
        }
    }
}

/// Whether text is the same in every encoding, and has no doubled quote.
#[inline(always)]
fn is_plain_ascii(text: &[u8]) -> bool {
    text.iter().fold(true, |plain, &byte| plain & byte.is_ascii() & (byte != b'"'))
}

#[inline(always)]
fn unquoted(field: &[u8]) -> &[u8] {
    match field {
        [b'"', inner @ .., _] => inner,
        _ => field,
    }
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
