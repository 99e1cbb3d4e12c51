//! The tables of a web page, which school systems export under the name `.xls`. Each is a sheet.

mod cell;
mod style;
mod table;

use encoding_rs::Encoding;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::copier::Copier;
use super::grid::Grid;
use super::{Decoded, past_limit};
use crate::error::{Code, Error, Result};
use crate::input::Hints;
use crate::io::encoding::TextEncoding;
use crate::io::{Spool, Store};
use style::{Look, StyleSheet};
use table::Table;

/// The whole page is held in memory.
const MAX_BYTES: u64 = 128 << 20;
const MAX_NESTING: usize = 32;
const MAX_TABLES: usize = 100_000;
/// How far into the page a declared charset is looked for.
const HEAD_SIZE: usize = 64 << 10;

pub(super) struct Page {
    text: String,
    pub encoding: TextEncoding,
}

impl Page {
    pub(super) fn decode(store: &Store, hints: &Hints, spool: &mut Spool<'_>) -> Result<Self> {
        if store.len > MAX_BYTES {
            let error = past_limit(format!("this web page is larger than the limit of {} MiB", MAX_BYTES >> 20));
            return Err(error.with_remedy("open it in a spreadsheet, and save it as xlsx or CSV"));
        }
        let head = store.head(HEAD_SIZE)?;
        let declared = if Encoding::for_bom(&head).is_some() { None } else { declared_charset(&head) };
        let (mut encoding, store, start) =
            TextEncoding::detect(store.clone(), hints.encoding.or(declared), &hints.known_words, spool)?;
        encoding.guess_again(&store)?;
        let bytes = store.slice(start, store.len as usize)?;
        let text = encoding.decode(&bytes).ok_or_else(|| encoding.malformed())?.into_owned();
        Ok(Self { text, encoding })
    }
}

/// From `<meta charset="…">` or `<meta content="text/html; charset=…">`.
fn declared_charset(head: &[u8]) -> Option<&'static Encoding> {
    let declared = tokens(head).find_map(|token| {
        let Token::StartTag(tag) = token else { return None };
        if tag.name != b"meta" {
            return None;
        }
        let in_content = || Some(attribute(&tag, "content")?.to_ascii_lowercase().split_once("charset=")?.1.to_owned());
        let label = attribute(&tag, "charset").map(str::to_owned).or_else(in_content)?;
        Encoding::for_label_no_replacement(label.trim_matches(['"', '\'', ';', ' ']).as_bytes())
    });
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    declared.filter(|encoding| encoding.is_ascii_compatible())
}

/// Returns the name and the last line of the table in which the page stops, if it stops in one.
pub(super) fn copy(page: &Page, copier: &mut Copier<'_, '_>) -> Decoded<Option<(String, u32)>> {
    let mut tables = Tables { open: Vec::new(), started: 0, has_text: false };
    let mut styles = StyleSheet::default();
    let mut last_start = Vec::new();
    let mut is_complete = false;
    for token in tokens(page.text.as_bytes()) {
        match token {
            Token::StartTag(tag) => {
                is_complete = false;
                if tag.name == b"table" {
                    tables.start(styles.look_of(&tag), copier)?;
                } else if let Some(table) = tables.open.last_mut() {
                    table.start_tag(&tag, styles.look_of(&tag), copier)?;
                }
                last_start = tag.name.0;
            }
            Token::EndTag(tag) => {
                last_start.clear();
                // A page that reaches its end has only lost a table's end tag.
                is_complete |= tag.name == b"body" || tag.name == b"html";
                if tag.name == b"table" {
                    tables.end(copier)?;
                } else if let Some(table) = tables.open.last_mut() {
                    table.end_tag(&tag.name, copier)?;
                }
            }
            Token::String(text) if last_start == b"style" => styles.add(&String::from_utf8_lossy(&text)),
            Token::String(text) if last_start != b"script" => {
                if let Some(cell) = tables.open.last_mut().and_then(Table::open_cell) {
                    cell.push_text(&String::from_utf8_lossy(&text));
                }
            }
            _ => {}
        }
    }
    let cut_in = tables.open.last().filter(|_| !is_complete);
    let cut_at = cut_in.map(|table| (table.grid.name.clone(), table.rows_started.max(1)));
    while !tables.open.is_empty() {
        tables.end(copier)?;
    }
    if !tables.has_text {
        let error = Error::new(Code::UnsupportedFormat, "this is an HTML page with no table in it");
        return Err(error.with_remedy("open it in a spreadsheet, and save it as xlsx or CSV").into());
    }
    Ok(cut_at)
}

struct Tables {
    /// The outermost first.
    open: Vec<Table>,
    started: usize,
    /// Whether any cell so far holds something.
    has_text: bool,
}

impl Tables {
    fn start(&mut self, look: Look, copier: &mut Copier<'_, '_>) -> Result<()> {
        // Only a cell can hold a table. Anywhere else, the one before has lost its end tag.
        if self.open.last_mut().is_some_and(|table| table.open_cell().is_none()) {
            self.end(copier)?;
        }
        if self.open.len() == MAX_NESTING {
            return Err(past_limit(format!("its tables are nested more than {MAX_NESTING} deep")));
        }
        if self.started == MAX_TABLES {
            return Err(past_limit("it has more than 100,000 tables"));
        }
        self.started += 1;
        let hides = |outer: &mut Table| outer.grid.is_hidden || outer.open_cell().is_some_and(|cell| cell.is_hiding());
        let is_hidden = look.is_hidden() || self.open.last_mut().is_some_and(hides);
        let grid = Grid::new(format!("Table {}", self.started), is_hidden);
        self.open.push(Table::new(copier.wants(&grid), grid));
        Ok(())
    }

    fn end(&mut self, copier: &mut Copier<'_, '_>) -> Result<()> {
        let Some(mut table) = self.open.pop() else { return Ok(()) };
        table.end_section(copier)?;
        self.has_text |= table.filled_cells > 0;
        let shows_in_outer = !table.grid.is_hidden || self.open.last().is_some_and(|outer| outer.grid.is_hidden);
        match (self.open.last_mut().and_then(Table::open_cell), table.only_text()) {
            // A table around one value only lays it out.
            (Some(outer), Some(text)) => {
                if shows_in_outer {
                    outer.push_block(text);
                }
                Ok(())
            }
            _ => copier.finish(table.grid),
        }
    }
}

fn tokens(bytes: &[u8]) -> impl Iterator<Item = Token> {
    let mut emitter = DefaultEmitter::default();
    // So that what looks like a tag inside a script is not one.
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(bytes, emitter).flatten()
}

fn attribute<'a>(tag: &'a StartTag<()>, name: &str) -> Option<&'a str> {
    str::from_utf8(tag.attributes.get(name.as_bytes())?).ok()
}
