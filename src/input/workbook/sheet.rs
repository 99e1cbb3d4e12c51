//! A sheet that is to be read, as a source.

use std::collections::{BTreeSet, HashSet};

use super::choose::UnreadSheet;
use super::grid::Grid;
use super::heading;
use super::merges::Merges;
use super::rows::SheetReader;
use crate::error::{Location, Result};
use crate::input::{Hints, Reader, Source, UsedFields};
use crate::io::Store;
use crate::io::encoding::TextEncoding;
use crate::note::{Example, NoteCode, Notes};
use crate::remedy::Remedy;
use crate::summary::{Input, InputFormat};
use crate::table::Header;
use crate::text::{printable, quoted};

/// What a workbook's sheets share.
#[derive(Clone)]
pub(super) struct Book {
    pub format: InputFormat,
    /// The cells of every sheet, under the workbook's name.
    pub copy: Store,
    /// The encoding of a web page.
    pub encoding: Option<TextEncoding>,
}

/// What a workbook has, or should have, beside the sheets that are read.
#[derive(Default)]
pub(super) struct Unread {
    pub sheets: Vec<UnreadSheet>,
    /// The name and the last line of the table in which a web page stops.
    pub cut_at: Option<(String, u32)>,
}

pub(super) struct Sheet {
    pub book: Book,
    pub grid: Grid,
    header: Header,
    /// The header's last line.
    pub header_end: u64,
    pub merges: Merges,
    /// The hidden rows below the header that hold something.
    hidden_lines: Vec<u32>,
    /// The columns in which a formula over other rows is an exception, and so tells of a footer.
    pub summarized_fields: HashSet<usize>,
    unread: Unread,
}

impl Sheet {
    pub(super) fn new(book: Book, mut grid: Grid, unread: Unread, hints: &Hints) -> Result<Self> {
        let sample = grid.sample(&book.copy, hints.header_row.map_or(0, |row| row.lines().0))?;
        let header = heading::find(&grid, &sample, hints)?;
        let header_end = header.row.map_or(0, |row| row.lines().1);
        let merges = Merges::read(&grid, &book.copy, header_end)?;
        grid.hidden_rows.sort_by_key(|rows| rows.start);
        let hidden_lines = hidden_lines(&grid, &book.copy, header_end)?;
        let summarized_fields = summarized_fields(&grid, &book.copy, header_end)?;
        Ok(Self { book, grid, header, header_end, merges, hidden_lines, summarized_fields, unread })
    }
}

/// A formula that most rows have belongs to the students, as the row number `MAX(A$1:A4)+1` is.
fn summarized_fields(grid: &Grid, copy: &Store, header_end: u64) -> Result<HashSet<usize>> {
    if !grid.has_summaries {
        return Ok(HashSet::new());
    }
    let mut summaries = vec![0_u64; grid.width];
    let mut others = summaries.clone();
    grid.each_record(copy, |record| {
        let counts = if record.summarizes_rows { &mut summaries } else { &mut others };
        counts[usize::from(record.column)] += u64::from(u64::from(record.line) > header_end);
        true
    })?;
    Ok((0..grid.width).filter(|&field| (1..=others[field]).contains(&summaries[field])).collect())
}

fn hidden_lines(grid: &Grid, copy: &Store, header_end: u64) -> Result<Vec<u32>> {
    let mut lines = Vec::new();
    if grid.hidden_rows.is_empty() {
        return Ok(lines);
    }
    grid.each_record(copy, |record| {
        let line = record.line;
        let started = &grid.hidden_rows[..grid.hidden_rows.partition_point(|rows| rows.start < line)];
        let is_hidden = started.last().is_some_and(|rows| line <= rows.end);
        if is_hidden && u64::from(line) > header_end && lines.last() != Some(&line) {
            lines.push(line);
        }
        true
    })?;
    Ok(lines)
}

impl Source for Sheet {
    fn header(&self) -> &Header {
        &self.header
    }

    fn describe(&self) -> Input {
        Input {
            header_row: self.header.row.map(|row| row.lines().0),
            sheet: Some(self.grid.name.clone()),
            encoding: self.book.encoding.as_ref().map(|encoding| encoding.name().to_owned()),
            ..Input::new(&self.book.copy.name, self.book.format)
        }
    }

    fn size(&self) -> u64 {
        self.grid.chunks.iter().map(|chunk| chunk.bytes).sum()
    }

    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(SheetReader::new(self))
    }

    fn fill_merged_cells(&mut self, fields: &UsedFields) {
        self.merges.spread(fields);
    }

    fn percentages_in(&self, field: usize) -> u64 {
        self.grid.percentages.in_column(field).map_or(0, |(count, _)| count)
    }

    fn shows_percentage(&self, line: u64, field: usize) -> bool {
        let line = line as u32;
        self.grid.percentages.contains(field, self.merges.top_line(line, field).unwrap_or(line))
    }

    fn add_notes(&self, fields: &UsedFields, locate: &dyn Fn(u64) -> Location, notes: &mut Notes) {
        let file = printable(&self.book.copy.name);
        for sheet in &self.unread.sheets {
            let (code, why) = match (sheet.may_hold_students, sheet.is_hidden) {
                (true, _) => (NoteCode::PassedOver, "perhaps students"),
                (false, true) => (NoteCode::SkippedSheet, "hidden"),
                (false, false) => (NoteCode::SkippedSheet, "no table"),
            };
            notes.add(code, || format!("{file}, sheet {} ({why})", quoted(&sheet.name)));
        }
        let name_sheets = Remedy::new("if a sheet holds students, name every sheet to read").ask("sheet", "NAME");
        notes.set_remedies(NoteCode::PassedOver, [name_sheets]);
        for &line in &self.hidden_lines {
            notes.add(NoteCode::HiddenRows, || locate(line.into()));
        }
        if let Some(encoding) = self.book.encoding.as_ref().filter(|encoding| encoding.is_guessed()) {
            notes.add(NoteCode::GuessedEncoding, || format!("{file} as {}", encoding.name()));
        }
        if let Some((table, line)) = &self.unread.cut_at {
            notes.add(NoteCode::CutShort, || Location { sheet: Some(table.clone()), ..locate((*line).into()) });
        }
        self.note_columns(fields, locate, notes);
    }
}

impl Sheet {
    /// Notes the used columns that a person sees otherwise than they are stored, or not at all.
    fn note_columns(&self, fields: &UsedFields, locate: &dyn Fn(u64) -> Location, notes: &mut Notes) {
        let in_field = |line: u64, field: usize| match &self.header.names[field][..] {
            "" => locate(line).in_column(&format!("@{}", field + 1)),
            name => locate(line).in_column(name),
        };
        let used: BTreeSet<_> = fields.id.iter().chain(&fields.numeric).chain(&fields.groups).collect();
        for &field in used {
            if self.grid.hidden_columns.iter().any(|hidden| hidden.contains(&field)) {
                notes.add(NoteCode::HiddenColumn, || in_field(self.header_end.max(1), field));
            }
        }
        for (fields, cells, how) in [
            (&fields.numeric, &self.grid.percentages, "85% is stored as 0.85"),
            (&fields.id, &self.grid.padded, "its leading zeros are only a format"),
        ] {
            for &field in fields {
                let Some((count, line)) = cells.in_column(field) else { continue };
                notes.add_many(NoteCode::FormattedCell, count, || {
                    Example::from(in_field(line.into(), field)).noting(how)
                });
            }
        }
    }
}
