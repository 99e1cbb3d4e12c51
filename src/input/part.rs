//! One file of a cohort, known by its content.

use encoding_rs::Encoding;

#[cfg(feature = "polars")]
use super::arrow::{Frame, ParquetFile};
use super::csv::{CsvFile, Delimiter};
#[cfg(feature = "workbook")]
use super::workbook::{Disguise, Sheet};
use super::{Header, HeaderRow, Location, Spool, Store};
use crate::error::{Code, Error, Place, Position, Result};
use crate::rows::DecimalMark;
use crate::summary::{Input, InputFormat};

/// What the user said about the input, for detection to obey or to lean on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    pub delimiter: Option<Delimiter>,
    pub encoding: Option<&'static Encoding>,
    pub header_row: Option<HeaderRow>,
    pub sheet: Option<String>,
    pub column_names: Vec<String>,
    pub absent_markers: Vec<String>,
}

pub(crate) enum Source {
    Csv(CsvFile),
    #[cfg(feature = "polars")]
    Parquet(ParquetFile),
    #[cfg(feature = "polars")]
    Frame(Frame),
    #[cfg(feature = "workbook")]
    Sheet(Sheet),
}

/// Where a part finds one of the cohort's columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Field(usize),
    /// The value of a `key=value` folder.
    Constant(String),
}

pub(crate) struct Part {
    pub name: String,
    pub source: Source,
    pub header: Header,
    pub partitions: Vec<(String, String)>,
    /// One for each of the cohort's columns.
    pub origins: Vec<Origin>,
    /// The decimal mark of each numeric column.
    pub marks: Vec<DecimalMark>,
}

impl Part {
    pub(super) fn open(location: &Location, hints: &Hints, spool: &mut Spool<'_>) -> Result<Self> {
        let store = Store::open(location, spool)?;
        let name = store.name.clone();
        let (source, header) = open_source(store, hints, spool)
            .map_err(|error| if error.file().is_some() { error } else { error.in_file(&name) })?;
        Ok(Self { partitions: location.partitions.clone(), ..Self::new(name, source, header) })
    }

    pub(super) fn new(name: String, source: Source, header: Header) -> Self {
        Self { name, source, header, partitions: Vec::new(), origins: Vec::new(), marks: Vec::new() }
    }

    pub(crate) fn csv(&self) -> Option<&CsvFile> {
        if let Source::Csv(file) = &self.source { Some(file) } else { None }
    }

    pub(crate) fn format(&self) -> InputFormat {
        match &self.source {
            Source::Csv(_) => InputFormat::Csv,
            #[cfg(feature = "polars")]
            Source::Parquet(_) => InputFormat::Parquet,
            #[cfg(feature = "polars")]
            Source::Frame(_) => InputFormat::Frame,
            #[cfg(feature = "workbook")]
            Source::Sheet(sheet) => sheet.format,
        }
    }

    pub(crate) fn is_workbook(&self) -> bool {
        matches!(self.format(), InputFormat::Xlsx | InputFormat::Xls)
    }

    /// The decimal mark that goes with the file's delimiter.
    pub(crate) fn usual_mark(&self) -> DecimalMark {
        if self.csv().is_some_and(|file| file.syntax.delimiter == b';') {
            DecimalMark::Comma
        } else {
            DecimalMark::Point
        }
    }

    pub(crate) fn place(&self, line: u64) -> Place {
        let position = if self.csv().is_some() { Position::Line(line) } else { Position::Row(line) };
        Place { file: self.file(), position: Some(position), column: None }
    }

    /// The part's name, unless it is a data frame.
    pub(crate) fn file(&self) -> Option<String> {
        (self.format() != InputFormat::Frame).then(|| self.name.clone())
    }

    /// In a sheet, makes the merged cells of a column give their value to every row that they cover.
    #[cfg_attr(not(feature = "workbook"), allow(unused_variables))]
    pub(crate) fn spread_merges(&mut self, column: usize) {
        #[cfg(feature = "workbook")]
        if let (Source::Sheet(sheet), &Origin::Field(field)) = (&mut self.source, &self.origins[column]) {
            sheet.spread_merges(field);
        }
    }

    /// The scores and IDs that a sheet shows as something else: their column, how many, the first one's place, and how.
    #[cfg_attr(not(feature = "workbook"), allow(unused_variables))]
    pub(crate) fn disguised_cells(&self, scores: &[usize], ids: &[usize]) -> Vec<(usize, u64, Place, &'static str)> {
        #[cfg(feature = "workbook")]
        if let Source::Sheet(sheet) = &self.source {
            let scores = scores.iter().map(|&column| (column, Disguise::Percentage, "85% is stored as 0.85"));
            let ids = ids.iter().map(|&column| (column, Disguise::LeadingZeros, "its leading zeros are only a format"));
            let find = |(column, disguise, how)| {
                let Origin::Field(field) = self.origins[column] else { return None };
                sheet.disguises.get(&(field, disguise)).map(|&(count, row)| (column, count, self.place(row), how))
            };
            return scores.chain(ids).filter_map(find).collect();
        }
        Vec::new()
    }

    /// `None` for a data frame.
    pub(super) fn store(&self) -> Option<&Store> {
        match &self.source {
            Source::Csv(file) => Some(&file.store),
            #[cfg(feature = "polars")]
            Source::Parquet(file) => Some(&file.store),
            #[cfg(feature = "polars")]
            Source::Frame(_) => None,
            #[cfg(feature = "workbook")]
            Source::Sheet(sheet) => Some(&sheet.store),
        }
    }

    pub(crate) fn describe(&self) -> Input {
        let csv = self.csv();
        Input {
            path: self.name.clone(),
            format: self.format(),
            encoding: csv.map(|file| file.encoding.original.name().to_owned()),
            delimiter: csv.map(|file| file.syntax.delimiter.into()),
            header_row: self.header.row.map(|row| row.lines().0),
            sheet: match &self.source {
                #[cfg(feature = "workbook")]
                Source::Sheet(sheet) => Some(sheet.name.clone()),
                _ => None,
            },
            decimal: csv.and(self.marks.first().copied()),
        }
    }
}

fn open_source(store: Store, hints: &Hints, spool: &mut Spool<'_>) -> Result<(Source, Header)> {
    let head = store.head(8)?;
    // A CSV file may start with the same letters, but never with a control character after them.
    let is_parquet = head.starts_with(b"PAR1")
        && head.get(4).is_some_and(|next| next.is_ascii_control() && !next.is_ascii_whitespace());
    let workbook = match head[..] {
        [b'P', b'K', 3, 4, ..] => Some(InputFormat::Xlsx),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some(InputFormat::Xls),
        _ => None,
    };
    #[cfg(feature = "polars")]
    if is_parquet {
        return ParquetFile::open(store).map(|(file, header)| (Source::Parquet(file), header));
    }
    #[cfg(feature = "workbook")]
    if let Some(format) = workbook {
        return Sheet::open(&store, format, hints, spool).map(|(sheet, header)| (Source::Sheet(sheet), header));
    }
    if is_parquet || workbook.is_some() {
        let feature = if is_parquet { "polars" } else { "workbook" };
        return Err(Error::new(Code::UnsupportedFormat, "this build can't read this format")
            .with_hint(format!("build with the `{feature}` feature")));
    }
    CsvFile::open(store, hints, spool).map(|(file, header)| (Source::Csv(file), header))
}
