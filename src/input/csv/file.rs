//! Opening a CSV file: its dialect, its header, and where its rows start.

use super::scan::{Syntax, count_lines, line_starts};
use super::{Block, CsvReader, Delimiter, chunker, detect, other_formats, spaces};
use crate::error::{Code, Error, Location, Position, Result};
use crate::input::{Hints, Reader, Source, UsedFields};
use crate::io::encoding::TextEncoding;
use crate::io::{MAX_ROW_BYTES, Spool, Store};
use crate::note::{NoteCode, Notes};
use crate::options::HeaderRow;
use crate::remedy::Remedy;
use crate::summary::{Input, InputFormat};
use crate::table::header::{Header, check_width, no_rows, nothing_on_line, unsure_of};
use crate::text::{printable, trim};

const HEAD_SIZE: usize = 64 << 10;

pub(crate) struct CsvFile {
    pub store: Store,
    pub syntax: Syntax,
    pub encoding: TextEncoding,
    /// The header's line end.
    pub line_end: &'static [u8],
    /// The header's fields as they are in the file, if it is one row.
    pub raw_header: Option<Vec<Vec<u8>>>,
    /// Whether the file has runs of spaces where `store` has commas.
    is_spaced: bool,
    pub(super) header: Header,
    pub(super) body_offset: u64,
    pub(super) body_line: u64,
}

/// One record, read strictly.
struct Record {
    line: u64,
    raw: Vec<Vec<u8>>,
    cells: Vec<String>,
}

impl CsvFile {
    pub(crate) fn open(store: Store, hints: &Hints, spool: &mut Spool<'_>) -> Result<Self> {
        other_formats::refuse_dbf(&store.head(64)?)?;
        let (encoding, store, body_offset) = TextEncoding::detect(store, hints.encoding, &hints.known_words, spool)?;
        let syntax = Syntax { delimiter: b',', is_lead_byte: None };
        let mut file = Self {
            store,
            syntax,
            encoding,
            line_end: b"\n",
            raw_header: None,
            is_spaced: false,
            header: Header::numbered(0)?,
            body_offset,
            body_line: 1,
        };

        let mut head = file.head()?;
        other_formats::refuse_text(&head)?;
        let declared = detect::declared(&head);
        let stated_line = hints.header_row.map_or(0, |row| row.lines().0);
        let first_line = stated_line.max(1 + u64::from(declared.is_some()));
        if first_line > 1 {
            file.skip_to_line(first_line)?;
            head = file.head()?;
        }
        let delimiter = match hints.delimiter.or(declared) {
            Some(Delimiter::Byte(byte)) => Some(byte),
            Some(Delimiter::Spaces) => {
                file.store = spaces::Spacing::learn(&head, hints).rewrite(&file.store, file.body_offset, spool)?;
                file.body_offset = 0;
                file.is_spaced = true;
                head = file.head()?;
                Some(b',')
            }
            None => None,
        };
        let nothing = || if stated_line > 0 { nothing_on_line(stated_line) } else { no_rows() };
        let guess = detect::best_guess(&head, delimiter, hints).ok_or_else(nothing)?;
        if delimiter.is_none() && spaces::seem_to_part_columns(&head, &guess) {
            return Err(Error::new(Code::MissingColumn, "no comma, semicolon, tab or pipe parts its columns")
                .with_remedy(Remedy::new("if spaces part the columns, say so").set("delimiter", "space")));
        }
        if let Some(student_line) = guess.student_above {
            return Err(unsure_of(first_line + guess.header_line - 1, first_line + student_line - 1));
        }
        file.syntax =
            Syntax { delimiter: guess.delimiter, is_lead_byte: file.encoding.lead_byte_test(guess.delimiter) };
        file.skip_to_line(first_line + guess.header_line - 1)?;

        let body = (file.body_offset, file.body_line);
        let first =
            file.take_record()?.filter(|record| stated_line == 0 || record.line == stated_line).ok_or_else(nothing)?;
        file.header = match hints.header_row {
            Some(HeaderRow::None) => {
                (file.body_offset, file.body_line) = body;
                Header::numbered(first.cells.len())?
            }
            Some(row @ HeaderRow::Two(_)) => {
                let next_line = file.body_line;
                let second = file
                    .take_record()?
                    .filter(|record| record.line == next_line)
                    .ok_or_else(|| nothing_on_line(next_line))?;
                Header::of_two_rows(&first.cells, &second.cells, row)?
            }
            _ => {
                file.raw_header = Some(first.raw);
                Header::new(first.cells, Some(HeaderRow::One(first.line)))?
            }
        };
        Ok(file)
    }

    pub(super) fn location(&self, line: u64) -> Location {
        Location { file: Some(self.store.name.clone()), position: Some(Position::Line(line)), ..Location::default() }
    }

    /// The next few whole lines, as text.
    fn head(&self) -> Result<String> {
        let mut size = HEAD_SIZE;
        loop {
            let mut bytes = self.store.slice(self.body_offset, size)?;
            if bytes.len() == size {
                if size < MAX_ROW_BYTES && count_lines(bytes.trim_ascii()) < 3 {
                    size *= 8;
                    continue;
                }
                bytes.truncate(line_starts(&bytes).last().unwrap_or(size));
            }
            return Ok(self.encoding.decode_lossy(&bytes).into_owned());
        }
    }

    /// Moves the start of the body over physical lines, whatever quotes they hold.
    fn skip_to_line(&mut self, line: u64) -> Result<()> {
        while self.body_line < line && self.body_offset < self.store.len {
            // The extra byte shows whether a CR at the end has its LF.
            let bytes = self.store.slice(self.body_offset, HEAD_SIZE + 1)?;
            let mut skipped = bytes.len().min(HEAD_SIZE);
            for start in line_starts(&bytes).take_while(|&start| start <= HEAD_SIZE) {
                self.body_line += 1;
                if self.body_line == line {
                    skipped = start;
                    break;
                }
            }
            self.body_offset += skipped as u64;
        }
        Ok(())
    }

    /// Reads the next record that isn't blank, and moves the start of the body past it.
    fn take_record(&mut self) -> Result<Option<Record>> {
        let mut block = Block::default();
        let mut handle = self.store.reader()?;
        let mut previous = None;
        let chunk = loop {
            previous = chunker::next_chunk(self, &mut handle, previous.as_ref(), 1 << 10, &mut block)?;
            let Some(chunk) = previous else { return Ok(None) };
            block.find_rows(self, chunk.first_line)?;
            if block.len() > 0 {
                break chunk;
            }
            block.quote_error.take().map_or(Ok(()), Err)?;
        };
        let (fields, end) = (block.fields(0), block.end_of(0));
        check_width(fields)?;
        block.truncate(end);
        block.check_encoding(self, chunk.first_line)?;
        let text = |field| {
            block.text(self, 0, field, &mut Vec::new()).map(|text| trim(&String::from_utf8_lossy(text)).to_owned())
        };
        let record = Record {
            line: chunk.first_line + block.lines_before(0),
            raw: (0..fields).map(|field| block.raw_field(0, field).to_vec()).collect(),
            cells: (0..fields).map(text).collect::<Option<_>>().ok_or_else(|| self.encoding.malformed())?,
        };
        self.line_end =
            [&b"\r\n"[..], b"\r"].into_iter().find(|&line_end| block.bytes().ends_with(line_end)).unwrap_or(b"\n");
        self.body_offset = chunk.start + end as u64;
        self.body_line = chunk.first_line + count_lines(block.bytes());
        Ok(Some(record))
    }
}

impl Source for CsvFile {
    fn header(&self) -> &Header {
        &self.header
    }

    fn describe(&self) -> Input {
        Input {
            encoding: Some(self.encoding.name().to_owned()),
            delimiter: Some(if self.is_spaced { ' ' } else { self.syntax.delimiter.into() }),
            header_row: self.header.row.map(|row| row.lines().0),
            ..Input::new(&self.store.name, InputFormat::Csv)
        }
    }

    fn size(&self) -> u64 {
        self.store.len
    }

    fn reader(&self) -> Box<dyn Reader + '_> {
        Box::new(CsvReader::new(self))
    }

    fn check_unchanged(&self) -> Result<()> {
        self.store.check_unchanged()
    }

    fn guess_encoding_again(&mut self) -> Result<bool> {
        // A header that was read as UTF-8 can't be in another encoding now.
        let has_ascii_header = self.raw_header.iter().flatten().all(|field| field.is_ascii());
        let changed = has_ascii_header && self.encoding.guess_again(&self.store)?;
        self.syntax.is_lead_byte = self.encoding.lead_byte_test(self.syntax.delimiter);
        Ok(changed)
    }

    fn add_notes(&self, _: &UsedFields, _: &dyn Fn(u64) -> Location, notes: &mut Notes) {
        if self.encoding.is_guessed() {
            notes.add(NoteCode::GuessedEncoding, || {
                format!("{} as {}", printable(&self.store.name), self.encoding.name())
            });
        }
    }
}
