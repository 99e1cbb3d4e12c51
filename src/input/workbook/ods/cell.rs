//! One cell of an OpenDocument sheet.

use quick_xml::events::BytesStart;

use super::count;
use crate::input::workbook::Decoded;
use crate::input::workbook::budget::Budget;
use crate::input::workbook::copier::StoredCell;
use crate::input::workbook::format::Format;
use crate::input::workbook::grid::Position;
use crate::input::workbook::xml::{Xml, attribute};
use crate::io::{MAX_ROW_BYTES, row_too_long};
use crate::rows::Cell;
use crate::text::trim;

enum Value {
    /// The result of a formula that was never calculated.
    None,
    Number(f64, Format),
    Bool(bool),
    Text(String),
}

pub(super) struct OdsCell {
    value: Value,
    /// In Excel's notation, as far as references to the same sheet go.
    formula: Option<String>,
    pub rows_spanned: u32,
    pub columns_spanned: u32,
}

impl OdsCell {
    /// Reads the cell that `tag` has started, to its end.
    pub(super) fn read(xml: &mut Xml<'_>, tag: &BytesStart<'_>, budget: &Budget) -> Decoded<Self> {
        let shown = read_paragraphs(xml, budget)?;
        let kind = attribute(tag, "value-type");
        let formula = attribute(tag, "formula").map(|formula| in_excel_notation(&formula));
        let value = match (stored_value(tag, kind.as_deref(), shown.as_deref().unwrap_or_default()), shown) {
            (Some(value), _) => value,
            (None, None) if formula.is_some() && kind.as_deref() != Some("string") => Value::None,
            (None, shown) => Value::Text(shown.unwrap_or_default()),
        };
        Ok(Self {
            value,
            formula,
            rows_spanned: count(tag, "number-rows-spanned")?,
            columns_spanned: count(tag, "number-columns-spanned")?,
        })
    }

    pub(super) fn at(&self, at: Position) -> StoredCell<'_> {
        let (value, format) = match &self.value {
            Value::None => (Cell::Empty, Format::Plain),
            Value::Number(number, format) => (Cell::Double(*number), *format),
            Value::Bool(flag) => (Cell::Bool(*flag), Format::Plain),
            Value::Text(text) => (Cell::Text(text.as_bytes()), Format::Plain),
        };
        StoredCell { at, value, format, formula: self.formula.as_deref() }
    }

    pub(super) fn is_blank(&self) -> bool {
        matches!(&self.value, Value::Text(text) if trim(text).is_empty())
    }

    pub(super) fn is_merged(&self) -> bool {
        self.rows_spanned > 1 || self.columns_spanned > 1
    }

    pub(super) fn text_bytes(&self) -> u64 {
        if let Value::Text(text) = &self.value { text.len() as u64 } else { 0 }
    }

    pub(super) fn formula_bytes(&self) -> u64 {
        self.formula.as_ref().map_or(0, String::len) as u64
    }
}

/// The text that a cell shows, without its comments and drawings. `None` if it has no paragraph.
fn read_paragraphs(xml: &mut Xml<'_>, budget: &Budget) -> Decoded<Option<String>> {
    let mut shown: Option<String> = None;
    xml.each_tag_inside(&mut Vec::new(), |xml, name, _| {
        if !matches!(name, "p" | "h") {
            return xml.skip();
        }
        if let Some(earlier) = &mut shown {
            earlier.push('\n');
        }
        xml.read_text_with(shown.get_or_insert_default(), |xml, tag, text| {
            match tag.local_name().into_inner() {
                "annotation" | "note" | "ruby-text" => xml.skip()?,
                "s" => {
                    let spaces = count(tag, "c")? as usize;
                    if spaces > MAX_ROW_BYTES {
                        return Err(row_too_long().into());
                    }
                    budget.spend(spaces as u64)?;
                    text.push_str(&" ".repeat(spaces));
                }
                "tab" => text.push('\t'),
                "line-break" => text.push('\n'),
                _ => {}
            }
            Ok(())
        })
    })?;
    Ok(shown)
}

/// `None` if the text that is `shown` is all that there is.
fn stored_value(tag: &BytesStart<'_>, kind: Option<&str>, shown: &str) -> Option<Value> {
    // An error such as #DIV/0! is stored as 0. LibreOffice says so in an attribute, and Excel only shows the error.
    if tag.try_get_attribute("calcext:value-type").ok().flatten().is_some_and(|kind| kind.value == "error") {
        return None;
    }
    Some(match kind? {
        kind @ ("float" | "percentage" | "currency") => {
            let text = attribute(tag, "value")?;
            let format = match shown.as_bytes() {
                _ if kind == "percentage" => Format::Percentage,
                [b'0', b'0'..=b'9', ..] => Format::Padded(shown.bytes().take_while(u8::is_ascii_digit).count()),
                _ => Format::Plain,
            };
            match text.trim().parse() {
                Ok(0.0) if is_error(shown) => return None,
                Ok(number) => Value::Number(number, format),
                Err(_) => Value::Text(text),
            }
        }
        "boolean" => Value::Bool(matches!(attribute(tag, "boolean-value")?.as_str(), "true" | "1")),
        "date" | "time" if is_error(shown) => return None,
        "date" => {
            let text = attribute(tag, "date-value")?;
            let parsed = rust_xlsxwriter::ExcelDateTime::parse_from_str(&text).ok().filter(|_| !text.starts_with('-'));
            parsed.map_or(Value::Text(text), |day| Value::Number(day.to_excel(), Format::Date))
        }
        "time" => {
            let text = attribute(tag, "time-value")?;
            days_in(&text).map_or(Value::Text(text), |days| Value::Number(days, Format::Duration))
        }
        _ => Value::Text(attribute(tag, "string-value").filter(|text| !text.is_empty())?),
    })
}

/// Errors have other names in other languages, such as `#NV` and `#¡DIV/0!`. `###` is only a narrow column.
fn is_error(shown: &str) -> bool {
    shown.starts_with("Err:") || (shown.starts_with('#') && shown.contains(char::is_alphabetic))
}

/// A duration such as `PT12H30M00S`.
fn days_in(duration: &str) -> Option<f64> {
    let (hours, rest) = duration.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    let [hours, minutes, seconds] = [hours, minutes, seconds].map(|part| part.parse::<f64>().ok());
    Some((hours? * 3600.0 + minutes? * 60.0 + seconds?) / 86_400.0)
}

/// `of:=SUM([.C2:.C40])` as `SUM(C2:C40)`.
fn in_excel_notation(formula: &str) -> String {
    let code = formula.split_once('=').map_or(formula, |(_, code)| code);
    code.replace("[.", "").replace(":.", ":").replace(['[', ']'], "")
}
