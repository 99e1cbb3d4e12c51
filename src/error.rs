//! Errors as data: a stable code, a place, a cause and its remedies.

use std::fmt;
use std::io;
use std::path::Path;

use serde::ser::SerializeStruct;

use crate::remedy::{self, Remedy};
use crate::text::{printable, quoted};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad kinds of failure. Each has an exit code of its own in the command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written, or changed during the run.
    Io,
    /// The options make no sense, or don't fit the input.
    Usage,
    /// The data is bad, or past a limit.
    Data,
    /// No group can be split.
    NoSplit,
    /// The caller asked the run to stop.
    Cancelled,
}

/// Declares each code with its stable name and its kind.
macro_rules! codes {
    ($($variant:ident = $name:literal, $kind:ident;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code {
            $($variant,)+
        }

        const CODES: &[(&str, ErrorKind)] = &[$(($name, ErrorKind::$kind),)+];
    };
}

codes! {
    ReadFailed = "read_failed", Io;
    WriteFailed = "write_failed", Io;
    InputChanged = "input_changed", Io;
    BadOption = "bad_option", Usage;
    BadRule = "bad_rule", Usage;
    BadInputs = "bad_inputs", Usage;
    BadOutput = "bad_output", Usage;
    MissingColumn = "missing_column", Usage;
    AmbiguousColumn = "ambiguous_column", Usage;
    BadHeader = "bad_header", Usage;
    BadSheet = "bad_sheet", Usage;
    ColumnClash = "column_clash", Usage;
    Unencodable = "unencodable", Usage;
    NotANumber = "not_a_number", Data;
    OutOfRange = "out_of_range", Data;
    BadCount = "bad_count", Data;
    DoubtfulRow = "doubtful_row", Data;
    UnknownClass = "unknown_class", Data;
    MissingId = "missing_id", Data;
    FieldCount = "field_count", Data;
    BadQuote = "bad_quote", Data;
    DuplicateId = "duplicate_id", Data;
    NoMatch = "no_match", Data;
    AmbiguousDecimal = "ambiguous_decimal", Data;
    NotADate = "not_a_date", Data;
    AmbiguousDate = "ambiguous_date", Data;
    BadSizes = "bad_sizes", Data;
    MixedForms = "mixed_forms", Data;
    BadEncoding = "bad_encoding", Data;
    EmptyInput = "empty_input", Data;
    DamagedFile = "damaged_file", Data;
    UnsupportedFormat = "unsupported_format", Data;
    PartsDiffer = "parts_differ", Data;
    BadSummary = "bad_summary", Data;
    PastLimit = "past_limit", Data;
    FailedOnNote = "failed_on_note", Data;
    NoSplit = "no_split", NoSplit;
    Cancelled = "cancelled", Cancelled;
}

/// Where in a file a row starts, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Line(u64),
    Row(u64),
}

impl Position {
    pub(crate) fn number(self) -> u64 {
        let (Self::Line(number) | Self::Row(number)) = self;
        number
    }
}

/// As much as is known of where something was found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Location {
    pub file: Option<String>,
    pub sheet: Option<String>,
    pub position: Option<Position>,
    pub column: Option<String>,
}

impl Location {
    pub(crate) fn in_column(self, column: &str) -> Self {
        Self { column: Some(column.to_owned()), ..self }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = self.position.map(|position| match position {
            Position::Line(line) => format!("line {line}"),
            Position::Row(row) => format!("row {row}"),
        });
        let column = self.column.as_deref().map(|name| format!("column {}", quoted(name)));
        let file = self.file.as_deref().map(|file| if file == "-" { "standard input".into() } else { printable(file) });
        let sheet = self.sheet.as_deref().map(|name| format!("sheet {}", quoted(name)));
        let parts = [file, sheet, position, column];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// Why a run failed.
///
/// It displays as the place and the cause; [`hint`](Self::hint) says what to do. It serializes as
/// the object that the command prints with `--json`.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    code: Code,
    cause: String,
    location: Location,
    value: Option<String>,
    remedies: Vec<Remedy>,
    /// The remedies in words.
    hint: Option<String>,
}

impl Error {
    /// The broad kind of failure.
    pub fn kind(&self) -> ErrorKind {
        CODES[self.0.code as usize].1
    }

    /// A stable name for the fault, such as `not_a_number`.
    pub fn code(&self) -> &'static str {
        CODES[self.0.code as usize].0
    }

    /// The file at fault, as it was given.
    pub fn file(&self) -> Option<&str> {
        self.0.location.file.as_deref()
    }

    /// The line on which the bad row starts, or its row in a workbook, Parquet file or data frame. From 1.
    pub fn line(&self) -> Option<u64> {
        self.0.location.position.map(Position::number)
    }

    /// The name of the column at fault.
    pub fn column(&self) -> Option<&str> {
        self.0.location.column.as_deref()
    }

    /// The text of the cell at fault.
    pub fn value(&self) -> Option<&str> {
        self.0.value.as_deref()
    }

    /// The ways to mend it.
    pub fn remedies(&self) -> &[Remedy] {
        &self.0.remedies
    }

    /// The [`remedies`](Self::remedies) in one sentence, with options as the command spells them.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub(crate) fn new(code: Code, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self(Box::new(Details {
            code,
            cause,
            location: Location::default(),
            value: None,
            remedies: Vec::new(),
            hint: None,
        }))
    }

    /// An option's `value` is not `what` it should be.
    pub(crate) fn is_not(value: &str, what: &str) -> Self {
        Self::new(Code::BadOption, format!("{} is not {what}", quoted(value)))
    }

    pub(crate) fn bad_rule(cause: impl Into<String>) -> Self {
        Self::new(Code::BadRule, cause)
    }

    /// An error that quotes the `value` at `location`, and then says what is wrong with it.
    pub(crate) fn of_value(code: Code, location: Location, value: &str, statement: &str) -> Self {
        Self::new(code, format!("{} {statement}", quoted(value))).at(location).with_value(value)
    }

    pub(crate) fn reading(file: impl AsRef<Path>, error: &io::Error) -> Self {
        Self::new(Code::ReadFailed, format!("can't read it: {error}")).in_file(file)
    }

    pub(crate) fn writing(file: impl AsRef<Path>, error: &dyn fmt::Display) -> Self {
        Self::new(Code::WriteFailed, format!("can't write it: {error}")).in_file(file)
    }

    /// A failure of the unnamed files that hold unpacked input and sorted rows.
    pub(crate) fn in_temporary_file(error: io::Error) -> Self {
        Self::new(Code::WriteFailed, format!("can't use a temporary file here: {error}"))
            .in_file(std::env::temp_dir())
            .with_remedy("set TMPDIR to a folder that has room")
    }

    pub(crate) fn damaged(file: &str, format: &str, detail: impl fmt::Display) -> Self {
        let detail = printable(&crate::text::shortened(&detail.to_string(), 200));
        Self::new(Code::DamagedFile, format!("this {format} is damaged, or of a kind that can't be read ({detail})"))
            .in_file(file)
            .with_remedy("export or copy it again")
    }

    pub(crate) fn at(mut self, location: Location) -> Self {
        self.0.location = location;
        self
    }

    pub(crate) fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.location.file = Some(file.as_ref().display().to_string());
        self
    }

    #[cfg(feature = "parquet")]
    pub(crate) fn in_column(mut self, column: &str) -> Self {
        self.0.location.column = Some(column.to_owned());
        self
    }

    pub(crate) fn in_sheet(mut self, sheet: Option<String>) -> Self {
        self.0.location.sheet = sheet;
        self
    }

    /// Names the file, unless the error names one already.
    pub(crate) fn or_in_file(self, file: impl AsRef<Path>) -> Self {
        if self.file().is_some() { self } else { self.in_file(file) }
    }

    pub(crate) fn with_value(mut self, value: &str) -> Self {
        self.0.value = Some(crate::text::shortened(value, 1000));
        self
    }

    /// Replaces any remedies that it has.
    pub(crate) fn with_remedy(self, remedy: impl Into<Remedy>) -> Self {
        self.with_remedies([remedy.into()])
    }

    pub(crate) fn with_remedies(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.0.remedies = Vec::from_iter(remedies);
        self.0.hint = remedy::hint(&self.0.remedies);
        self
    }

    /// Adds a remedy after those that it has.
    pub(crate) fn or_remedy(mut self, remedy: impl Into<Remedy>) -> Self {
        let earlier = std::mem::take(&mut self.0.remedies);
        self.with_remedies(earlier.into_iter().chain([remedy.into()]))
    }

    /// Drops the remedies that name an option which isn't offered here. If no other is left, `instead` takes their place.
    pub(crate) fn offering(self, is_offered: impl Fn(&str) -> bool, instead: &str) -> Self {
        let mut kept = self.remedies().to_vec();
        kept.retain(|remedy| remedy.option_names().all(&is_offered));
        if kept.is_empty() && !self.remedies().is_empty() {
            self.with_remedy(instead)
        } else {
            self.with_remedies(kept)
        }
    }

    /// Makes its remedies whole, with the options that were `given`.
    pub(crate) fn complete(mut self, given: &serde_json::Map<String, serde_json::Value>) -> Self {
        let remedies = std::mem::take(&mut self.0.remedies);
        self.with_remedies(remedies.into_iter().map(|remedy| remedy.complete(given)))
    }

    pub(crate) fn is(&self, code: Code) -> bool {
        self.0.code == code
    }

    /// Both faults as one error, with this one's code and location.
    pub(crate) fn and(mut self, other: &Self) -> Self {
        if !self.0.cause.contains(other.cause()) {
            self.0.cause += &format!("; also, {}", other.cause());
        }
        let new = Vec::from_iter(other.remedies().iter().filter(|remedy| !self.remedies().contains(remedy)).cloned());
        new.into_iter().fold(self, Self::or_remedy)
    }

    /// Whether it is about the row at `location`.
    pub(crate) fn is_at(&self, location: &Location) -> bool {
        Location { column: None, ..self.location().clone() } == *location
    }

    pub(crate) fn location(&self) -> &Location {
        &self.0.location
    }

    /// What went wrong, without the place.
    pub(crate) fn cause(&self) -> &str {
        &self.0.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.location != Location::default() {
            write!(f, "{}: ", self.0.location)?;
        }
        f.write_str(&self.0.cause)
    }
}

/// Readable, since this is what `fn main() -> Result` and `unwrap` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} [{}]", self.code())?;
        self.hint().map_or(Ok(()), |hint| write!(f, "\n  hint: {hint}"))
    }
}

impl std::error::Error for Error {}

impl serde::Serialize for Error {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Error", 8)?;
        fields.serialize_field("code", self.code())?;
        fields.serialize_field("message", &self.to_string())?;
        fields.serialize_field("file", &self.file())?;
        fields.serialize_field("line", &self.line())?;
        fields.serialize_field("column", &self.column())?;
        fields.serialize_field("value", &self.value())?;
        fields.serialize_field("hint", &self.hint())?;
        fields.serialize_field("remedies", self.remedies())?;
        fields.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_is_documented() {
        let page = include_str!("../docs/errors.md");
        let missing: Vec<_> = CODES.iter().filter(|(code, _)| !page.contains(&format!("`{code}`"))).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
