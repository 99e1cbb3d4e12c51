//! One sheet of an xlsx workbook, in a single reading.

use std::collections::HashMap;
use std::ops::Range;

use quick_xml::events::BytesStart;

use super::Workbook;
use super::plain_cell::PlainCell;
use super::strings::{StringReader, unescaped};
use crate::input::workbook::Decoded;
use crate::input::workbook::budget::Budget;
use crate::input::workbook::copier::StoredCell;
use crate::input::workbook::format::Format;
use crate::input::workbook::formula::{corners, position};
use crate::input::workbook::grid::{Area, Position};
use crate::input::workbook::package::Package;
use crate::input::workbook::xml::{Xml, attribute, is_set, number};
use crate::rows::Cell;

pub(super) enum Item<'a> {
    Cell(StoredCell<'a>),
    /// The first and last cell of an area.
    Merge(Position, Position),
    HiddenRow(u32),
    HiddenColumns(Range<usize>),
}

pub(super) fn read(
    book: &Workbook,
    package: &mut Package<'_>,
    part: &str,
    visit: &mut dyn FnMut(Item<'_>) -> Decoded<()>,
) -> Decoded<()> {
    let budget = package.budget;
    let mut cells = CellReader::default();
    let mut next_row = 0;
    package.xml(part)?.each_tag(|xml, name, tag| match name {
        "c" => {
            visit(Item::Cell(cells.read(book, budget, xml, tag)?))?;
            cells.read_plain_cells(book, xml, visit)
        }
        "row" => {
            let row = number::<u32>(tag, "r").map_or(next_row, |line| line.saturating_sub(1));
            next_row = row.saturating_add(1);
            cells.next = (row, 0);
            cells.formulas.arrays.retain(|(area, _)| area.bottom > row);
            if is_hidden(tag, "customHeight", "ht") {
                visit(Item::HiddenRow(row))?;
            }
            cells.read_plain_cells(book, xml, visit)
        }
        "col" if is_hidden(tag, "customWidth", "width") => {
            let first: usize = number(tag, "min").unwrap_or(0);
            visit(Item::HiddenColumns(first.saturating_sub(1)..number(tag, "max").unwrap_or(first)))
        }
        "mergeCell" if let Some((first, last)) = attribute(tag, "ref").and_then(|range| corners(&range)) => {
            visit(Item::Merge(first, last))
        }
        // Other vocabularies have rows too, such as the corner of a button.
        "AlternateContent" | "controls" | "oleObjects" | "extLst" => xml.skip(),
        _ => Ok(()),
    })
}

/// A row or a column can be hidden outright, or by a size of 0.
fn is_hidden(tag: &BytesStart<'_>, has_size: &str, size: &str) -> bool {
    is_set(tag, "hidden") || (is_set(tag, has_size) && number(tag, size) == Some(0.0))
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// No type is given, and the value is nearly always a number.
    Unstated,
    Number,
    Bool,
    SharedText,
    InlineText,
    /// A formula's text, an error such as `#N/A`, or an ISO date.
    OtherText,
}

impl Kind {
    fn named(name: &str) -> Self {
        match name {
            "n" => Self::Number,
            "b" => Self::Bool,
            "s" => Self::SharedText,
            "inlineStr" | "is" => Self::InlineText,
            _ => Self::OtherText,
        }
    }
}

#[derive(Default)]
struct CellReader {
    /// The position of a cell that gives none.
    next: Position,
    formulas: Formulas,
    strings: StringReader,
    buffer: Vec<u8>,
    value: String,
    formula: Option<String>,
}

impl CellReader {
    /// Reads the cell that `tag` has started, to its end.
    fn read<'a>(
        &'a mut self,
        book: &'a Workbook,
        budget: &Budget,
        xml: &mut Xml<'_>,
        tag: &BytesStart<'_>,
    ) -> Decoded<StoredCell<'a>> {
        let (mut at, mut style, mut kind) = (self.next, 0, Kind::Unstated);
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            match attribute.key.into_inner() {
                "r" => at = parse_position(&attribute.value)?,
                "s" => style = attribute.value.parse().unwrap_or(0),
                "t" => kind = Kind::named(&attribute.value),
                _ => {}
            }
        }
        self.next = (at.0, at.1.saturating_add(1));

        self.value.clear();
        self.formula = None;
        let mut has_value = false;
        xml.each_tag_inside(&mut self.buffer, |xml, name, tag| match name {
            "v" if kind != Kind::InlineText => {
                has_value = true;
                xml.read_text(&mut self.value)
            }
            "is" => {
                has_value = true;
                kind = Kind::InlineText;
                self.value.clear();
                self.strings.read(xml, &mut self.value)
            }
            "f" => {
                self.formula = self.formulas.read(xml, tag, at)?;
                Ok(())
            }
            _ => xml.skip(),
        })?;
        if self.formula.is_none() && !self.formulas.arrays.is_empty() {
            budget.spend(self.formulas.arrays.len() as u64)?;
            self.formula = self.formulas.of_array(at);
        }
        if let Some(formula) = &self.formula {
            budget.spend(formula.len() as u64)?;
        }
        if kind == Kind::OtherText {
            self.value = unescaped(&self.value).into_owned();
        }

        let value = if has_value { parse_value(book, kind, &self.value)? } else { Cell::Empty };
        Ok(StoredCell { at, value, format: format_of(book, style)?, formula: self.formula.as_deref() })
    }

    /// Reads the cells that come next, for as long as they are plain. They come out as from [`read`](Self::read).
    fn read_plain_cells(
        &mut self,
        book: &Workbook,
        xml: &mut Xml<'_>,
        visit: &mut dyn FnMut(Item<'_>) -> Decoded<()>,
    ) -> Decoded<()> {
        while self.formulas.arrays.is_empty()
            && let Some(PlainCell { attributes: [name, style, kind], value, len }) = PlainCell::parse(xml.unread())
            && let kind = kind.map_or(Kind::Unstated, Kind::named)
            && kind != Kind::InlineText
        {
            let at = name.map_or(Ok(self.next), parse_position)?;
            self.next = (at.0, at.1.saturating_add(1));
            let value = parse_value(book, kind, value)?;
            let format = format_of(book, style.and_then(|style| style.parse().ok()).unwrap_or(0))?;
            visit(Item::Cell(StoredCell { at, value, format, formula: None }))?;
            xml.consume(len);
        }
        Ok(())
    }
}

fn parse_position(name: &str) -> Decoded<Position> {
    Ok(position(name).ok_or_else(|| format!("{name} is not the name of a cell"))?)
}

fn format_of(book: &Workbook, style: usize) -> Decoded<Format> {
    match &book.formats {
        Some(formats) => Ok(formats.get(style).copied().unwrap_or_default()),
        None if style == 0 => Ok(Format::Plain),
        None => Err("its styles are missing".into()),
    }
}

fn parse_value<'a>(book: &'a Workbook, kind: Kind, text: &'a str) -> Decoded<Cell<'a>> {
    Ok(match (kind, text.trim_ascii()) {
        (Kind::InlineText | Kind::OtherText, _) => Cell::Text(text.as_bytes()),
        (_, "") => Cell::Empty,
        (Kind::SharedText, index) => {
            let found = index.parse().ok().and_then(|index| book.strings.get(index));
            Cell::Text(found.ok_or("the text of a cell is missing")?.as_bytes())
        }
        (Kind::Bool, flag) if flag == "1" || flag.eq_ignore_ascii_case("true") => Cell::Bool(true),
        (Kind::Bool, flag) if flag == "0" || flag.eq_ignore_ascii_case("false") => Cell::Bool(false),
        (Kind::Unstated | Kind::Number, digits) if let Ok(number) = digits.parse() => Cell::Double(number),
        _ => Cell::Text(text.as_bytes()),
    })
}

/// The formulas that are written once for many cells.
#[derive(Default)]
struct Formulas {
    /// By their index, each with the cell in which it is written.
    shared: HashMap<u32, (Position, String)>,
    /// Those that fill an area and reach the current row.
    arrays: Vec<(Area, String)>,
}

impl Formulas {
    /// Reads the formula that `tag` has started in the cell `at`.
    fn read(&mut self, xml: &mut Xml<'_>, tag: &BytesStart<'_>, at: Position) -> Decoded<Option<String>> {
        let mut text = String::new();
        xml.read_text(&mut text)?;
        match attribute(tag, "t").as_deref() {
            Some("shared") if let Some(index) = number(tag, "si") => {
                if text.is_empty() {
                    let moved = |(origin, formula): &(Position, String)| {
                        calamine::expand_shared_formula(formula, *origin, at).unwrap_or_else(|_| formula.clone())
                    };
                    return Ok(self.shared.get(&index).map(moved));
                }
                self.shared.insert(index, (at, text.clone()));
            }
            Some("array") => {
                let area =
                    attribute(tag, "ref").and_then(|range| corners(&range)).filter(|(first, last)| first != last);
                self.arrays.extend(area.map(|(first, last)| (Area::between(first, last), text.clone())));
            }
            _ => {}
        }
        Ok(Some(text))
    }

    fn of_array(&self, (row, column): Position) -> Option<String> {
        let covers =
            |area: &Area| area.covers_line(u64::from(row) + 1) && (area.left..=area.right).contains(&(column as usize));
        self.arrays.iter().find(|(area, _)| covers(area)).map(|(_, formula)| formula.clone())
    }
}
