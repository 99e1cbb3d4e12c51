//! Telling CSV from the other things that people pick by mistake, or that systems export under a wrong name.

use serde::de::IgnoredAny;

use crate::error::{Code, Error, Result};
use crate::io::encoding::decode_by_bom;

const FROM_A_SPREADSHEET: &str = "open it in a spreadsheet, and save it as xlsx or CSV";
const FROM_THE_SOURCE: &str = "export the table as CSV or xlsx";

/// Whether a file that starts with `head` is a web page.
pub(crate) fn is_html(head: &[u8]) -> bool {
    const ONLY_IN_A_PAGE: &[&str] = &["html", "head", "meta", "style", "body", "table"];
    // Without its zero bytes, UTF-16 that has no BOM reads well enough.
    let text = decode_by_bom(head).replace('\0', "");
    let Some(text) = text.trim_start().strip_prefix('<').map(str::to_ascii_lowercase) else { return false };
    let first_tag = text.split(['>', '/', ' ', '\t', '\r', '\n']).next().unwrap_or_default();
    let has_page =
        text.contains("<html>") || text.contains("<html ") || (text.contains("<table") && text.contains("<tr"));
    // A title above a CSV table may start with any other tag.
    ONLY_IN_A_PAGE.contains(&first_tag) || has_page
}

/// Refuses a dBASE table, by the date in its header and the type of its first field.
pub(super) fn refuse_dbf(head: &[u8]) -> Result<()> {
    let has_header = matches!(head, [0x02..=0x05 | 0x30..=0x32 | 0x83 | 0x8b | 0xf5, _, 1..=12, 1..=31, ..]);
    if has_header && matches!(head.get(42..44), Some([0, b'A'..=b'Z'])) {
        return Err(refusal("a dBASE table (dbf)", FROM_A_SPREADSHEET));
    }
    Ok(())
}

/// Refuses decoded text that is known not to be CSV.
pub(super) fn refuse_text(head: &str) -> Result<()> {
    let text = head.trim_start();
    let start = text.chars().take(4096).collect::<String>().to_ascii_lowercase();
    let is_xml =
        ["<!doctype", "<html", "<table", "<?xml"].iter().any(|tag| start.starts_with(tag)) || is_all_tags(text);
    let has_line = |name: &str| start.lines().take(10).any(|line| line.starts_with(name));
    Err(if is_xml && start.contains("urn:schemas-microsoft-com:office:spreadsheet") {
        refusal("an XML Spreadsheet 2003 (SpreadsheetML)", FROM_A_SPREADSHEET)
    } else if is_xml && start.contains("urn:oasis:names:tc:opendocument") {
        refusal("flat OpenDocument XML (fods)", FROM_A_SPREADSHEET)
    } else if is_xml {
        refusal("XML", FROM_THE_SOURCE)
    } else if has_line("mime-version:") && has_line("content-type: multipart/") {
        refusal("a web archive (MHTML)", FROM_A_SPREADSHEET)
    } else if let Some(kind) = kind_of_json(text) {
        refusal(kind, FROM_THE_SOURCE)
    } else if start.starts_with("%pdf-") {
        refusal("a PDF", FROM_THE_SOURCE)
    } else if head.bytes().take(4096).filter(|&byte| byte < b'\t').count() > 8 {
        refusal("a binary file of another kind", FROM_THE_SOURCE)
    } else {
        return Ok(());
    })
}

fn refusal(kind: &str, hint: &str) -> Error {
    Error::new(Code::UnsupportedFormat, format!("this is not CSV, Parquet or a workbook, but {kind}")).with_remedy(hint)
}

/// XML needs no declaration, and a CSV file may start with `<`, so every line has to be tags.
fn is_all_tags(text: &str) -> bool {
    let mut lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    lines.all(|line| line.starts_with('<') && line.ends_with('>')) && (text.contains("</") || text.contains("/>"))
}

/// A CSV file may start with a bracket, so all of `text` has to be JSON. It may break off.
fn kind_of_json(text: &str) -> Option<&'static str> {
    if !text.starts_with(['{', '[']) {
        return None;
    }
    // Python writes a missing mark as NaN.
    let text = text.replace("NaN", "null");
    let mut values = 0;
    for value in serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>() {
        match value {
            Err(error) if !error.is_eof() => return None,
            _ => values += 1,
        }
    }
    // Below a title such as [2026], a column of bare marks is all JSON too.
    let has_bare_value = text.lines().skip(1).any(|line| line.starts_with(|c: char| c.is_ascii_digit() || c == '"'));
    match values {
        1 => Some("JSON"),
        _ if has_bare_value => None,
        _ => Some("JSON lines"),
    }
}
