//! The options that take one of a few words.

use crate::named::named_enum;

named_enum! {
    /// Whether rows such as totals and means are found, and set aside.
    #[derive(Default)]
    pub enum SummaryRows {
        /// Such rows are set aside.
        #[default]
        Auto = "auto",
        /// Such rows are students like any other.
        None = "none",
    }
}

named_enum! {
    /// What to do about an ID that repeats within a group.
    #[derive(Default)]
    pub enum Duplicates {
        /// Stop, and name both rows.
        #[default]
        Error = "error",
        /// Keep the first row.
        First = "first",
        /// Keep the last row.
        Last = "last",
        /// Keep the row with the highest key: the first of equals, and a score before none.
        Best = "best",
        /// Count every row, and skip the check.
        Allow = "allow",
    }
}

named_enum! {
    /// The sign between a number's whole part and its fraction.
    pub enum DecimalMark {
        /// `1,234.5`
        Point = "point",
        /// `1.234,5`
        Comma = "comma",
    }
}

named_enum! {
    /// A format for the annotated table.
    pub enum OutputFormat {
        /// Delimited text, in the input's own dialect.
        Csv = "csv",
        /// Tab-separated text.
        Tsv = "tsv",
        /// Apache Parquet.
        Parquet = "parquet",
        /// An Excel workbook.
        Xlsx = "xlsx",
    }
}

named_enum! {
    /// An encoding for CSV output, in place of the input's.
    pub enum OutputEncoding {
        /// UTF-8.
        Utf8 = "utf-8",
        /// UTF-8 with the byte-order mark by which Excel knows it.
        Utf8Bom = "utf-8-bom",
    }
}

named_enum! {
    /// What to do in CSV output with text that a spreadsheet would run as a formula.
    pub enum Formulas {
        /// Put an apostrophe before it.
        Escape = "escape",
        /// Leave it as it is.
        Keep = "keep",
    }
}

named_enum! {
    /// The order of the students in a roster.
    #[derive(Default)]
    pub enum RosterOrder {
        /// As in the input.
        #[default]
        Input = "input",
        /// Best first, and ties as in the input.
        Rank = "rank",
        /// By name, in the alphabetical order of the language.
        Name = "name",
        /// Best first, and ties in the order of the lottery's tickets.
        Draw = "draw",
    }
}

impl DecimalMark {
    pub(crate) fn byte(self) -> u8 {
        if self == Self::Comma { b',' } else { b'.' }
    }

    pub(crate) fn of(byte: u8) -> Self {
        if byte == b',' { Self::Comma } else { Self::Point }
    }

    pub(crate) fn other(self) -> Self {
        if self == Self::Comma { Self::Point } else { Self::Comma }
    }
}
