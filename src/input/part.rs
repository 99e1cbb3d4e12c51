//! One source as a part of a cohort.

use std::any::Any;

use super::csv::CsvFile;
use super::{Pivoted, Source, UsedFields};
use crate::error::{Location, Position};
use crate::options::DecimalMark;
use crate::rows::ColumnRoles;
use crate::summary::InputFormat;
use crate::table::Header;

/// Where a part finds one of the cohort's columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Field(usize),
    /// The value of a `key=value` folder.
    Constant(String),
    /// An index into the columns of [`Joined`](super::Joined).
    Joined(usize),
}

pub(crate) struct Part {
    pub name: String,
    pub sheet: Option<String>,
    pub format: InputFormat,
    pub source: Box<dyn Source>,
    /// The `key=value` folders that lead to it.
    pub partitions: Vec<(String, String)>,
    /// One for each of the cohort's columns.
    pub origins: Vec<Origin>,
}

impl Part {
    pub(crate) fn new(source: Box<dyn Source>, partitions: Vec<(String, String)>) -> Self {
        let input = source.describe();
        Self { name: input.path, sheet: input.sheet, format: input.format, source, partitions, origins: Vec::new() }
    }

    pub(crate) fn header(&self) -> &Header {
        self.source.header()
    }

    /// The source as its own type, for a writer that copies from it.
    pub(crate) fn source_as<T: Source>(&self) -> Option<&T> {
        (&*self.source as &dyn Any).downcast_ref()
    }

    pub(crate) fn csv(&self) -> Option<&CsvFile> {
        self.source_as()
    }

    /// The CSV file whose dialect suits an output, which for a pivoted table is the long one.
    pub(crate) fn dialect(&self) -> Option<&CsvFile> {
        self.source_as::<Pivoted>().map_or(self, |pivoted| &pivoted.long.parts[0]).csv()
    }

    pub(crate) fn is_workbook(&self) -> bool {
        !matches!(self.format, InputFormat::Csv | InputFormat::Parquet | InputFormat::Frame)
    }

    /// The decimal mark that goes with the file's delimiter.
    pub(crate) fn usual_mark(&self) -> DecimalMark {
        if let Some(pivoted) = self.source_as::<Pivoted>() {
            pivoted.decimal_marks[0]
        } else if self.csv().is_some_and(|file| file.syntax.delimiter == b';') {
            DecimalMark::Comma
        } else {
            DecimalMark::Point
        }
    }

    pub(crate) fn location(&self, line: u64) -> Location {
        self.cell_location(line, None)
    }

    /// Where the cell of one of the cohort's columns is written, which in a pivoted table is not where its row starts.
    pub(crate) fn cell_location(&self, line: u64, column: Option<usize>) -> Location {
        if let Some(pivoted) = self.source_as::<Pivoted>() {
            let (part, line) = pivoted.origin(line, column.and_then(|column| self.field(column)));
            return part.location(line);
        }
        let position = if self.format == InputFormat::Csv { Position::Line(line) } else { Position::Row(line) };
        Location { file: self.file(), sheet: self.sheet.clone(), position: Some(position), column: None }
    }

    /// The part's name, unless it is a data frame.
    pub(crate) fn file(&self) -> Option<String> {
        (self.format != InputFormat::Frame).then(|| self.name.clone())
    }

    /// The source's own number for a column of the cohort, if it has that column itself.
    pub(crate) fn field(&self, column: usize) -> Option<usize> {
        if let Origin::Field(field) = self.origins[column] { Some(field) } else { None }
    }

    pub(super) fn used_fields(&self, roles: &ColumnRoles) -> UsedFields {
        let fields = |columns: &[usize]| columns.iter().filter_map(|&column| self.field(column)).collect();
        UsedFields {
            id: fields(&roles.id),
            numeric: fields(&Vec::from_iter(roles.numeric_columns())),
            groups: fields(&roles.category_columns()),
        }
    }
}
