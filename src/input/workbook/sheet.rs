//! Opening a sheet: its header, its merged cells, and the copy of its rows.

use std::collections::{BTreeMap, HashMap};

use calamine::Dimensions;

use super::book::{Book, Decoded};
use super::rows::{self, SheetReader};
use crate::error::{Location, Result};
use crate::guard;
use crate::input::{Chunk, Hints, Reader, Source, UsedFields};
use crate::io::{Spool, Store};
use crate::note::{NoteCode, Notes};
use crate::options::HeaderRow;
use crate::rows::Cell;
use crate::summary::{Input, InputFormat};
use crate::table::header::{self, Header, ROWS_SAMPLED, SampleRow, check_width, no_rows, nothing_on_line};
use crate::text::trim;

const CHUNK_SIZE: usize = 256 << 10;

/// A format that shows a number as something other than what is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MisleadingFormat {
    Percentage,
    LeadingZeros,
}

pub(crate) struct Sheet {
    pub name: String,
    pub format: InputFormat,
    header: Header,
    pub store: Store,
    pub chunks: Vec<Chunk>,
    /// For a column and a format: how many cells have it, and the first one's row.
    pub misleading_formats: BTreeMap<(usize, MisleadingFormat), (u64, u64)>,
    /// The header's last row.
    pub(super) header_end: u64,
    merges: Vec<(Dimensions, String)>,
    /// For each column whose merged cells reach every row that they cover: their indexes in `merges`, from the top.
    spread: HashMap<usize, Vec<usize>>,
}

impl Sheet {
    pub(crate) fn open(store: &Store, format: InputFormat, hints: &Hints, spool: &mut Spool<'_>) -> Result<Self> {
        guard::decode(&store.name, "workbook", || {
            let mut book = Book::open(store, format)?;
            let name = book.choose_sheet(hints.sheets.first().map(String::as_str))?;
            let mut copier = Copier::new(book.merges(&name)?, hints, spool);
            book.each_cell(&name, &mut |position, cell| copier.add(position, cell).map(|()| true))?;
            copier.flush()?;
            let header = copier.header(hints)?;
            let (chunks, merges) = (copier.chunks, copier.merges);
            let (header_end, misleading_formats) =
                (header.row.map_or(0, |row| row.lines().1), book.misleading_formats(&name)?);
            store.check_unchanged()?;
            Ok(Self {
                header,
                name,
                format,
                store: spool.finish(&store.name)?,
                chunks,
                misleading_formats,
                header_end,
                merges,
                spread: HashMap::new(),
            })
        })
    }

    /// Makes the merged cells of a column give their value to every row that they cover.
    fn spread_merges(&mut self, field: usize) {
        let covers = |area: &Dimensions| {
            (area.start.1..=area.end.1).contains(&(field as u32)) && u64::from(area.start.0) >= self.header_end
        };
        let mut covering: Vec<_> = (0..self.merges.len()).filter(|&merge| covers(&self.merges[merge].0)).collect();
        covering.sort_by_key(|&merge| self.merges[merge].0.start.0);
        self.spread.insert(field, covering);
    }

    pub(super) fn merged_value(&self, line: u32, field: usize) -> Option<&str> {
        let covering = self.spread.get(&field)?;
        let (area, value) =
            &self.merges[*covering[..covering.partition_point(|&merge| self.merges[merge].0.start.0 < line)].last()?];
        (line - 1 <= area.end.0).then_some(value)
    }
}

impl Source for Sheet {
    fn header(&self) -> &Header {
        &self.header
    }

    fn describe(&self) -> Input {
        let header_row = self.header.row.map(|row| row.lines().0);
        Input { header_row, sheet: Some(self.name.clone()), ..Input::new(&self.store.name, self.format) }
    }

    fn size(&self) -> u64 {
        self.store.len
    }

    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(SheetReader::new(self))
    }

    fn fill_merged_cells(&mut self, fields: &UsedFields) {
        fields.groups.iter().for_each(|&field| self.spread_merges(field));
    }

    fn add_notes(&self, fields: &UsedFields, locate: &dyn Fn(u64) -> Location, notes: &mut Notes) {
        let numbers =
            fields.numeric.iter().map(|&field| (field, MisleadingFormat::Percentage, "85% is stored as 0.85"));
        let ids = fields
            .id
            .iter()
            .map(|&field| (field, MisleadingFormat::LeadingZeros, "its leading zeros are only a format"));
        for (field, format, how) in numbers.chain(ids) {
            let Some(&(count, row)) = self.misleading_formats.get(&(field, format)) else { continue };
            notes.add_many(NoteCode::FormattedCell, count, || {
                format!("{} ({how})", locate(row).in_column(&self.header.names[field]))
            });
        }
    }
}

/// Takes a sheet's cells as they stream by.
struct Copier<'a, 'b> {
    spool: &'a mut Spool<'b>,
    pending: Vec<u8>,
    chunks: Vec<Chunk>,
    line: u32,
    width: usize,
    /// The rows among which the header is, and the first line that may be one of them.
    sample: Vec<SampleRow>,
    sample_start: u64,
    merges: Vec<(Dimensions, String)>,
    merge_at: HashMap<(u32, u32), usize>,
}

impl<'a, 'b> Copier<'a, 'b> {
    fn new(merges: Vec<Dimensions>, hints: &Hints, spool: &'a mut Spool<'b>) -> Self {
        Self {
            spool,
            pending: Vec::new(),
            chunks: Vec::new(),
            line: 0,
            width: 0,
            sample: Vec::new(),
            sample_start: hints.header_row.map_or(0, |row| row.lines().0),
            merge_at: merges.iter().enumerate().map(|(index, area)| (area.start, index)).collect(),
            merges: merges.into_iter().map(|area| (area, String::new())).collect(),
        }
    }

    fn add(&mut self, (row, column): (u32, u32), cell: Cell<'_>) -> Result<()> {
        let (line, field) = (row.saturating_add(1), column as usize);
        check_width(field + 1)?;
        self.width = self.width.max(field + 1);
        if std::mem::replace(&mut self.line, line) != line {
            if self.pending.len() >= CHUNK_SIZE {
                self.flush()?;
            }
            if self.sample.len() < ROWS_SAMPLED && u64::from(line) >= self.sample_start {
                self.sample.push(SampleRow { line: line.into(), cells: Vec::new() });
            }
        }
        let text = || trim(&String::from_utf8_lossy(cell.text(&mut Vec::new()))).to_owned();
        if let Some(sampled) = self.sample.last_mut().filter(|sampled| sampled.line == u64::from(line)) {
            sampled.cells.resize(sampled.cells.len().max(field + 1), String::new());
            sampled.cells[field] = text();
        }
        if let Some(&merge) = self.merge_at.get(&(row, column)) {
            self.merges[merge].1 = text();
        }
        rows::encode(line, column as u16, cell, &mut self.pending);
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let (start, len) = (self.chunks.last().map_or(0, |last| last.start + last.bytes), self.pending.len());
        self.spool.write(&self.pending)?;
        self.chunks.push(Chunk { start, len, bytes: len as u64, ..Chunk::default() });
        self.pending.clear();
        Ok(())
    }

    fn header(&self, hints: &Hints) -> Decoded<Header> {
        let on_line = |line: u64| self.sample.iter().find(|row| row.line == line).ok_or_else(|| nothing_on_line(line));
        let row = match hints.header_row {
            Some(row) => row,
            None => {
                let found = header::find(&self.sample, &hints.column_names).0;
                let line = self.sample.get(found).ok_or_else(no_rows)?.line;
                if let Some(student_line) = header::student_above(&self.sample, found) {
                    return Err(header::unsure_of(line, student_line).into());
                }
                HeaderRow::One(line)
            }
        };
        let mut header = match row {
            HeaderRow::None => Header::numbered(self.width)?,
            HeaderRow::One(line) => Header::new(on_line(line)?.cells.clone(), Some(row))?,
            HeaderRow::Two(line) => Header::of_two_rows(&on_line(line)?.cells, &on_line(line + 1)?.cells, row)?,
        };
        header.names.resize(self.width, String::new());
        let ends_header =
            |area: &&Dimensions| (u64::from(area.start.0) + 1..=u64::from(area.end.0) + 1).contains(&row.lines().1);
        let across =
            self.merges.iter().map(|(area, _)| area).filter(ends_header).filter(|area| area.start.1 < area.end.1);
        header.merged =
            across.flat_map(|area| area.start.1 as usize..self.width.min(area.end.1 as usize + 1)).collect();
        Ok(header)
    }
}
