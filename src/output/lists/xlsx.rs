//! The lists as a workbook, with a sheet for each.

use std::collections::HashSet;

use rust_xlsxwriter::{Format, FormatAlign, FormatBorder, IgnoreError, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

use super::List;
use crate::error::Result;
use crate::io::Target;
use crate::options::language::Language;
use crate::output::xlsx::{new_workbook, print_on_a4, save};

/// In UTF-16 units.
const MAX_SHEET_NAME: usize = 31;
/// A list of up to this many students is shrunk to one sheet of paper.
const MAX_ON_ONE_PAGE: usize = 60;
const ROWS_AT_FULL_SIZE: f64 = 42.0;
/// Widths are in characters of the workbook's default font, which is of 11 points.
const PAGE_WIDTH: f64 = 88.0;
const NUMBER_WIDTH: f64 = 7.0;
const MAX_COLUMN_WIDTH: f64 = 100.0;
const FONT_SIZE: f64 = 13.0;

pub(super) fn write(target: &Target, language: &Language, title: &str, pages: &[List]) -> Result<()> {
    let build = || -> Result<_, XlsxError> {
        let mut workbook = new_workbook()?;
        for (page, name) in pages.iter().zip(sheet_names(pages)) {
            let sheet = workbook.add_worksheet().set_name(name)?.set_right_to_left(language.direction() == "rtl");
            fill(sheet, title, page)?;
        }
        Ok(workbook)
    };
    save(target, &mut build().map_err(|error| target.failed(error))?)
}

fn fill(sheet: &mut Worksheet, title: &str, page: &List) -> Result<(), XlsxError> {
    let (widths, last_column) = (column_widths(page), page.headings.len() as u16);
    for (column, &width) in (0..).zip(&widths) {
        sheet.set_column_width(column, width)?;
    }
    let class = if page.group.is_empty() { page.class.clone() } else { format!("{} · {}", page.group, page.class) };
    let mut row = 0;
    for (text, size, format) in [(title, 14.0, Format::new()), (&class, 22.0, Format::new().set_bold())] {
        if !text.is_empty() {
            let format =
                format.set_font_size(size).set_align(FormatAlign::Center).set_align(FormatAlign::VerticalCenter);
            if last_column > 0 {
                sheet.merge_range(row, 0, row, last_column, "", &format)?;
            }
            // A spreadsheet doesn't fit a row's height to a merged cell.
            let lines = (text.width() as f64 * size / 11.0 / widths.iter().sum::<f64>()).ceil().max(1.0);
            sheet
                .write_string_with_format(row, 0, text, &format.set_text_wrap())?
                .set_row_height(row, lines * size * 1.5)?;
            row += 1;
        }
    }

    let aligned = |format: Format, is_numeric| {
        format
            .set_align(if is_numeric { FormatAlign::Right } else { FormatAlign::Left })
            .set_indent(1)
            .set_align(FormatAlign::VerticalCenter)
    };
    let heading = Format::new().set_bold().set_border_bottom(FormatBorder::Medium);
    let cell =
        Format::new().set_font_size(FONT_SIZE).set_border_bottom(FormatBorder::Thin).set_border_bottom_color("BBBBBB");
    let is_numeric: Vec<_> = (0..page.headings.len()).map(|column| page.is_numeric(column)).collect();
    let formats: Vec<_> = is_numeric.iter().map(|&is_numeric| aligned(cell.clone(), is_numeric)).collect();
    let running = aligned(cell, true).set_font_color("555555");
    sheet.write_blank(row, 0, &heading)?.set_row_height(row, 20)?;
    for ((column, text), &is_numeric) in (1..).zip(&page.headings).zip(&is_numeric) {
        sheet.write_string_with_format(row, column, text, &aligned(heading.clone(), is_numeric))?;
    }
    sheet.set_repeat_rows(0, row)?.set_freeze_panes(row + 1, 0)?;

    let height = if page.rows.len() > 35 { 17 } else { 20 };
    for (number, entries) in (1_u32..).zip(&page.rows) {
        sheet.write_number_with_format(row + number, 0, number, &running)?.set_row_height(row + number, height)?;
        for ((column, entry), format) in (1..).zip(entries).zip(&formats) {
            match entry.number {
                Some(value) => sheet.write_number_with_format(row + number, column, value, format)?,
                None => sheet.write_string_with_format(row + number, column, &entry.text, format)?,
            };
        }
    }
    sheet.ignore_error_range(row, 0, row + page.rows.len() as u32, last_column, IgnoreError::NumberStoredAsText)?;
    print_on_a4(sheet).set_screen_gridlines(false).set_print_center_horizontally(true);
    sheet.set_print_fit_to_pages(1, u16::from(page.rows.len() <= MAX_ON_ONE_PAGE));
    Ok(())
}

/// With the running number's first. The widest column takes what is left of the page.
fn column_widths(page: &List) -> Vec<f64> {
    let fitted = page.widths().into_iter().map(|width| (width as f64 * FONT_SIZE / 11.0 + 4.0).min(MAX_COLUMN_WIDTH));
    let mut widths: Vec<_> = std::iter::once(NUMBER_WIDTH).chain(fitted).collect();
    // A page that is shrunk to fit has that much more room across.
    let rows = page.rows.len();
    let shrinking = if rows <= MAX_ON_ONE_PAGE { (rows as f64 / ROWS_AT_FULL_SIZE).max(1.0) } else { 1.0 };
    let spare = (PAGE_WIDTH * shrinking - widths.iter().sum::<f64>()).max(0.0);
    // That is the name's column, as a rule, and not the ID's unless it stands alone.
    let first = widths.len().min(3) - 1;
    if let Some(widest) = widths[first..].iter_mut().max_by(|a, b| a.total_cmp(b)) {
        *widest += spare;
    }
    widths
}

/// Names that Excel allows, no two alike even where case is ignored. A long group gives way to its class.
fn sheet_names(pages: &[List]) -> Vec<String> {
    let mut taken = HashSet::from(["history".to_owned()]);
    let name = |page: &List, copy: usize| {
        let suffix = if copy > 1 { format!("~{copy}") } else { String::new() };
        let room = MAX_SHEET_NAME - suffix.len();
        let class = cut(&page.class, if page.group.is_empty() { room } else { room * 2 / 3 });
        let group = cut(&page.group, room.saturating_sub(class.encode_utf16().count() + 1));
        let name = format!("{group} {class}{suffix}").replace(['[', ']', ':', '*', '?', '/', '\\', '\''], "_");
        name.trim().to_owned()
    };
    let unique = |page| {
        let mut names = (1..).map(|copy| name(page, copy));
        names.find(|name| !name.is_empty() && taken.insert(name.to_uppercase().to_lowercase())).unwrap_or_default()
    };
    pages.iter().map(unique).collect()
}

/// At most `limit` UTF-16 units of `text`.
fn cut(text: &str, limit: usize) -> String {
    let mut units = 0;
    text.chars()
        .take_while(|c| {
            units += c.len_utf16();
            units <= limit
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sheet_names_are_allowed_and_apart() {
        let long = "The Royal Grammar School of the North";
        let pages =
            [("", "History"), ("ม.4/1", "'a'"), ("ม.4:1", "'A'"), (long, "regular-1"), (long, "regular-1"), ("", " ")]
                .map(|(group, class)| List {
                    group: group.into(),
                    class: class.into(),
                    headings: Vec::new(),
                    rows: Vec::new(),
                });
        let expected = [
            "History~2",
            "ม.4_1 _a_",
            "ม.4_1 _A_~2",
            "The Royal Grammar Sch regular-1",
            "The Royal Grammar S regular-1~2",
            "~2",
        ];
        assert_eq!(sheet_names(&pages), expected);
    }
}
