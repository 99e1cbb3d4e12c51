//! One cell of an OpenDocument sheet.

use std::io::BufRead;

use calamine::{Data, ExcelDateTime, ExcelDateTimeType};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use super::{Content, count};
use crate::input::workbook::Decoded;
use crate::input::workbook::grid::MisleadingFormat;
use crate::input::workbook::xml::attribute;
use crate::io::{MAX_ROW_BYTES, row_too_long};
use crate::text::trim;

pub(super) struct OdsCell {
    pub value: Data,
    /// In Excel's notation, as far as references to the same sheet go.
    pub formula: Option<String>,
    pub misleading_format: Option<MisleadingFormat>,
    pub rows_spanned: u32,
    pub columns_spanned: u32,
}

impl OdsCell {
    pub(super) fn is_blank(&self) -> bool {
        matches!(&self.value, Data::String(text) if trim(text).is_empty())
    }

    pub(super) fn is_merged(&self) -> bool {
        self.rows_spanned > 1 || self.columns_spanned > 1
    }

    pub(super) fn text_bytes(&self) -> u64 {
        let text = if let Data::String(text) = &self.value { text.len() } else { 0 };
        (text + self.formula.as_ref().map_or(0, String::len)) as u64
    }
}

impl<R: BufRead> Content<R> {
    /// Reads the cell that `tag` has started, to its end.
    pub(super) fn read_cell(&mut self, tag: &BytesStart<'_>) -> Decoded<OdsCell> {
        let shown = self.read_paragraphs()?;
        let kind = attribute(tag, "value-type");
        let formula = attribute(tag, "formula").map(|formula| in_excel_notation(&formula));
        let is_padded = |text: &str| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let misleading_format = match kind.as_deref() {
            Some("percentage") => Some(MisleadingFormat::Percentage),
            Some("float") if shown.as_deref().is_some_and(is_padded) => Some(MisleadingFormat::LeadingZeros),
            _ => None,
        };
        let value = match (stored_value(tag, kind.as_deref()), shown, &formula) {
            (Some(value), _, _) => value,
            // A formula that was never calculated must not pass for an absence.
            (None, None, Some(formula)) if kind.as_deref() != Some("string") => Data::String(format!("={formula}")),
            (None, shown, _) => Data::String(shown.unwrap_or_default()),
        };
        Ok(OdsCell {
            value,
            formula,
            misleading_format,
            rows_spanned: count(tag, "number-rows-spanned")?,
            columns_spanned: count(tag, "number-columns-spanned")?,
        })
    }

    /// The text that the cell shows, without its comments and drawings. `None` if it has no paragraph.
    fn read_paragraphs(&mut self) -> Decoded<Option<String>> {
        let mut shown: Option<String> = None;
        while let Some(tag) = self.next_tag_in("table-cell")? {
            if !matches!(tag.local_name().into_inner(), "p" | "h") {
                self.skip()?;
                continue;
            }
            if let Some(earlier) = &mut shown {
                earlier.push('\n');
            }
            self.read_paragraph(shown.get_or_insert_default())?;
        }
        Ok(shown)
    }

    fn read_paragraph(&mut self, text: &mut String) -> Decoded<()> {
        let mut depth = 1_u64;
        while depth > 0 {
            match self.next_event()?.into_owned() {
                Event::Text(piece) => text.push_str(&piece.xml10_content()),
                Event::CData(piece) => text.push_str(&piece.xml10_content()),
                Event::GeneralRef(entity) => match entity.resolve_char_ref()? {
                    Some(character) => text.push(character),
                    None => text.push_str(resolve_xml_entity(&entity).ok_or("it has an unknown entity")?),
                },
                Event::Start(tag) if matches!(tag.local_name().into_inner(), "annotation" | "note" | "ruby-text") => {
                    self.skip()?;
                }
                Event::Start(tag) => {
                    depth += 1;
                    match tag.local_name().into_inner() {
                        "s" => {
                            let spaces = count(&tag, "c")?;
                            self.count_repeated(spaces.into())?;
                            text.push_str(&" ".repeat(spaces as usize));
                        }
                        "tab" => text.push('\t'),
                        "line-break" => text.push('\n'),
                        _ => {}
                    }
                }
                Event::End(_) => depth -= 1,
                _ => {}
            }
            if text.len() > MAX_ROW_BYTES {
                return Err(row_too_long().into());
            }
        }
        Ok(())
    }
}

/// `None` if the text that the cell shows is all that there is.
fn stored_value(tag: &BytesStart<'_>, kind: Option<&str>) -> Option<Data> {
    // LibreOffice stores 0 for an error such as #DIV/0!, and tells them apart in an attribute of its own.
    if tag.try_get_attribute("calcext:value-type").ok().flatten().is_some_and(|own| own.value == "error") {
        return None;
    }
    let date = |serial, kind| Data::DateTime(ExcelDateTime::new(serial, kind, false));
    Some(match kind? {
        "float" | "percentage" | "currency" => {
            let text = attribute(tag, "value")?;
            text.trim().parse().map_or(Data::String(text), Data::Float)
        }
        "boolean" => Data::Bool(matches!(attribute(tag, "boolean-value")?.as_str(), "true" | "1")),
        "date" => {
            let text = attribute(tag, "date-value")?;
            let parsed = rust_xlsxwriter::ExcelDateTime::parse_from_str(&text).ok().filter(|_| !text.starts_with('-'));
            parsed.map_or(Data::String(text), |day| date(day.to_excel(), ExcelDateTimeType::DateTime))
        }
        "time" => {
            let text = attribute(tag, "time-value")?;
            days_in(&text).map_or(Data::String(text), |days| date(days, ExcelDateTimeType::TimeDelta))
        }
        _ => Data::String(attribute(tag, "string-value").filter(|text| !text.is_empty())?),
    })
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
