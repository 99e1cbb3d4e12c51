//! Telling a file's format from its content, and opening it.

use encoding_rs::Encoding;

use super::csv::{CsvFile, Delimiter, is_html};
use super::{Cohort, InputFile, Part, Source};
use crate::control::Control;
use crate::error::{Code, Error, Result};
use crate::io::{Spool, Store};
use crate::options::HeaderRow;
use crate::summary::InputFormat;

/// Enough to reach the first table of a web page.
const HEAD_SIZE: usize = 64 << 10;

/// What the user said about the input, which detection obeys or uses as evidence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    pub delimiter: Option<Delimiter>,
    pub encoding: Option<&'static Encoding>,
    pub header_row: Option<HeaderRow>,
    #[cfg_attr(not(feature = "workbook"), expect(dead_code))]
    pub sheets: Vec<String>,
    #[cfg_attr(not(feature = "workbook"), expect(dead_code))]
    pub all_sheets: bool,
    /// Take the sheets that are hidden or hold no table too.
    #[cfg_attr(not(feature = "workbook"), expect(dead_code))]
    pub every_sheet: bool,
    pub column_names: Vec<String>,
    /// Which of `@file` and `@sheet` the options name.
    pub origin_columns: Vec<String>,
    /// The usual words, and the user's column names and absent markers.
    pub known_words: Vec<String>,
}

/// The `files` as one cohort.
pub(crate) fn open(files: &[InputFile], hints: &Hints, control: &Control) -> Result<Cohort> {
    let mut cohort = Cohort::new(open_parts(files, hints, control)?)?;
    cohort.add_origin_columns(&hints.origin_columns);
    Ok(cohort)
}

/// Each file, or each chosen sheet of it.
pub(crate) fn open_parts(files: &[InputFile], hints: &Hints, control: &Control) -> Result<Vec<Part>> {
    let mut spool = Spool::new(control);
    let mut parts = Vec::new();
    for file in files {
        control.check()?;
        let store = match &file.content {
            Some(content) => spool.unpack(content.clone())?,
            None => Store::open(&file.path, &mut spool)?,
        };
        let sources = open_sources(store, hints, &mut spool).map_err(|error| error.or_in_file(&file.path))?;
        parts.extend(sources.into_iter().map(|source| Part::new(source, file.partitions.clone())));
    }
    Ok(parts)
}

fn open_sources(store: Store, hints: &Hints, spool: &mut Spool<'_>) -> Result<Vec<Box<dyn Source>>> {
    Ok(match format_of(&store.head(HEAD_SIZE)?) {
        InputFormat::Csv => vec![Box::new(CsvFile::open(store, hints, spool)?)],
        #[cfg(feature = "parquet")]
        InputFormat::Parquet => vec![Box::new(super::parquet::ParquetFile::open(store)?)],
        #[cfg(feature = "workbook")]
        format @ (InputFormat::Xlsx | InputFormat::Xls | InputFormat::Html) => {
            super::workbook::open(&store, format, hints, spool)?
        }
        format => {
            let feature = if format == InputFormat::Parquet { "parquet" } else { "workbook" };
            let error = Error::new(Code::UnsupportedFormat, "this build can't read this format");
            return Err(error.with_remedy(format!("build with the `{feature}` feature")));
        }
    })
}

pub(super) fn format_of(head: &[u8]) -> InputFormat {
    match head {
        // A CSV file may start with the same letters, but never with a control character after them.
        [b'P', b'A', b'R', b'1', next, ..] if next.is_ascii_control() && !next.is_ascii_whitespace() => {
            InputFormat::Parquet
        }
        // Any zip archive. The workbook reader tells ods from xlsx.
        [b'P', b'K', 3, 4, ..] => InputFormat::Xlsx,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => InputFormat::Xls,
        _ if is_html(head) => InputFormat::Html,
        _ => InputFormat::Csv,
    }
}
