//! A block of whole records, and the rows and cells in it.

use encoding_rs::UTF_8;

use super::CsvFile;
use super::cutter::text_after_quote;
use super::scan::{self, Index, Rest, Scan, count_lines, line_end_length};
use crate::error::{Error, Result};
use crate::input::{Chunk, Header, Reader, changed};
use crate::rows::Misshapen;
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
    /// The part that was last read, kept open for its next chunk.
    reader: Option<(usize, Reader)>,
    /// Whether a cell's text is just what lies between its separators or quotes.
    is_literal: bool,
    /// The fields in each record, if all have the same number.
    uniform_width: Option<usize>,
    /// The records that aren't blank.
    rows: Vec<Row>,
    pub misshapen: Vec<Misshapen>,
    pub multiline: Vec<usize>,
    /// A broken quote that cuts the rows short. It waits until those before it have had their turn to be bad.
    pub broken_off: Option<Error>,
}

impl Block {
    /// Reads `length` bytes, and supplies the file's last line end if it has none.
    pub(super) fn read(&mut self, file: &CsvFile, reader: &mut Reader, offset: u64, length: usize) -> Result<&[u8]> {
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

    pub(crate) fn load(&mut self, file: &CsvFile, header: &Header, chunk: &Chunk, is_read: bool) -> Result<()> {
        if is_read {
            self.check_encoding(file, chunk.first_line)?;
        } else {
            let held = self.reader.take().filter(|(part, _)| *part == chunk.part);
            let mut reader = held.map_or_else(|| file.store.reader(), |(_, reader)| Ok(reader))?;
            self.read(file, &mut reader, chunk.start, chunk.len)?;
            self.reader = Some((chunk.part, reader));
        }
        self.find_rows(file, chunk.first_line)?;
        self.find_misshapen(header);
        Ok(())
    }

    pub(super) fn check_encoding(&self, file: &CsvFile, first_line: u64) -> Result<()> {
        let bytes = self.bytes();
        if file.encoding.stored != UTF_8 || simdutf8::basic::from_utf8(bytes).is_ok() {
            return Ok(());
        }
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        Err(file.encoding.malformed().at(file.place(first_line + count_lines(valid.as_bytes()))))
    }

    pub(super) fn scan(&mut self, file: &CsvFile) -> Scan {
        scan::scan(&self.buffer[..self.len], file.syntax, &mut self.index)
    }

    pub(super) fn find_rows(&mut self, file: &CsvFile, first_line: u64) -> Result<()> {
        let found = self.scan(file);
        self.broken_off =
            (found.rest == Rest::TextAfterQuote).then(|| text_after_quote().at(file.place(first_line + found.lines)));
        if found.end != self.len && self.broken_off.is_none() {
            return Err(changed(&file.store.name));
        }
        let bytes = &self.buffer[..self.len];
        self.is_literal = !self.index.has_escapes && file.encoding.stored == UTF_8;

        let (ends, delimiter) = (&self.index.ends[..], file.syntax.delimiter);
        let mut rows = std::mem::take(&mut self.rows);
        rows.resize(self.index.record_count, Row::default());
        let (mut start, mut first_field, mut may_have_blanks) = (0, 0, false);
        let (mut fewest_fields, mut most_fields) = (u32::MAX, 0);
        for (index, (row, &fields_through)) in rows.iter_mut().zip(self.index.records()).enumerate() {
            *row = Row { start, first_field, fields: fields_through - first_field, lines_before: index as u32 };
            (fewest_fields, most_fields) = (fewest_fields.min(row.fields), most_fields.max(row.fields));
            may_have_blanks |=
                !bytes[start as usize].is_ascii_digit() && !starts_with_text(&bytes[start as usize..], delimiter);
            let end = ends[fields_through as usize - 1] as usize;
            (start, first_field) = ((end + line_end_length(bytes, end)) as u32, fields_through);
        }
        self.uniform_width = (fewest_fields == most_fields).then_some(most_fields as usize);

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
        let mut spare = Vec::new();
        (0..row.fields as usize).all(|field| {
            self.decode(file, self.field(row, field), &mut spare).is_some_and(|text| trim_bytes(text).is_empty())
        })
    }

    fn find_misshapen(&mut self, header: &Header) {
        let width = header.names.len();
        self.misshapen.clear();
        if self.uniform_width == Some(width) {
            return;
        }
        let mut misshapen = Vec::new();
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| row.fields as usize != width) {
            let fields = row.fields as usize;
            if fields < header.named
                || (width..fields).any(|field| !matches!(self.field(row, field).trim_ascii(), b"" | b"\"\""))
            {
                misshapen.push(Misshapen {
                    row: index,
                    fields,
                    expected: if fields < width { header.named } else { width },
                });
            }
        }
        self.misshapen = misshapen;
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

    fn record(&self, row: &Row) -> &[u8] {
        &self.buffer[row.start as usize..self.index.ends[(row.first_field + row.fields) as usize - 1] as usize]
    }

    /// The bytes of a row's first `width` fields, how many of those it lacks, and its line end.
    #[inline(always)]
    pub(crate) fn raw_row(&self, row: usize, width: usize) -> (&[u8], usize, &[u8]) {
        let row = &self.rows[row];
        let ends = &self.index.ends[row.first_field as usize..][..row.fields as usize];
        let (kept, end) = (width.min(ends.len()), ends[ends.len() - 1] as usize);
        let bytes = self.bytes();
        (
            &bytes[row.start as usize..ends[kept - 1] as usize],
            width - kept,
            &bytes[end..][..line_end_length(bytes, end)],
        )
    }

    /// Each row's bytes and its line end, if every row has just `width` fields.
    #[inline(always)]
    pub(crate) fn whole_rows(&self, width: usize) -> Option<impl Iterator<Item = (&[u8], &[u8])>> {
        let (bytes, ends) = (self.bytes(), self.index.ends.get(width.checked_sub(1)?..)?);
        let split = move |row: &Row| {
            let end = ends[row.first_field as usize] as usize;
            (&bytes[row.start as usize..end], &bytes[end..end + line_end_length(bytes, end)])
        };
        (self.uniform_width == Some(width)).then(|| self.rows.iter().map(split))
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
        spare: &'s mut Vec<u8>,
    ) -> Option<&'s [u8]> {
        self.decode(file, self.raw_field(row, field), spare)
    }

    /// Visits the text of one field of every row. Returns the first row in which it isn't valid in the file's encoding.
    #[inline(always)]
    pub(crate) fn each_text(&self, file: &CsvFile, field: usize, mut visit: impl FnMut(usize, &[u8])) -> Option<usize> {
        let (mut spare, mut first_malformed) = (Vec::new(), None);
        if self.is_literal && self.uniform_width.is_some_and(|width| field < width) {
            // The usual block gets loops with nothing else in them.
            let (bytes, ends, rows) =
                (self.bytes(), &self.index.ends[field.saturating_sub(1)..], self.rows.iter().enumerate());
            if field == 0 {
                for (index, row) in rows {
                    visit(index, unquoted(&bytes[row.start as usize..ends[row.first_field as usize] as usize]));
                }
            } else {
                for (index, row) in rows {
                    let around = &ends[row.first_field as usize..row.first_field as usize + 2];
                    visit(index, unquoted(&bytes[around[0] as usize + 1..around[1] as usize]));
                }
            }
            return None;
        }
        for (index, row) in self.rows.iter().enumerate() {
            let text = self.decode(file, self.field(row, field), &mut spare).unwrap_or_else(|| {
                first_malformed.get_or_insert(index);
                &[]
            });
            visit(index, text);
        }
        first_malformed
    }

    #[inline(always)]
    fn decode<'s>(&self, file: &CsvFile, field: &'s [u8], spare: &'s mut Vec<u8>) -> Option<&'s [u8]> {
        let inner = unquoted(field);
        let is_literal =
            self.is_literal || inner.iter().fold(true, |plain, &byte| plain & byte.is_ascii() & (byte != b'"'));
        if is_literal { Some(inner) } else { unescape_and_decode(file, field, spare) }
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
fn unescape_and_decode<'s>(file: &CsvFile, field: &'s [u8], spare: &'s mut Vec<u8>) -> Option<&'s [u8]> {
    spare.clear();
    match field.trim_ascii_end() {
        [b'"', inner @ .., b'"'] => {
            let mut bytes = inner.iter();
            while let Some(&byte) = bytes.next() {
                spare.push(byte);
                if byte == b'"' {
                    bytes.next();
                }
            }
        }
        _ => spare.extend_from_slice(field),
    }
    if file.encoding.stored != UTF_8 {
        *spare =
            file.encoding.stored.decode_without_bom_handling_and_without_replacement(spare)?.into_owned().into_bytes();
    }
    Some(spare)
}
