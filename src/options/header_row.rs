//! The value of `--header-row`.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// Where the user says that the header is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HeaderRow {
    None,
    One(u64),
    /// This row and the next.
    Two(u64),
}

impl HeaderRow {
    /// The header's first and last line; 0 for none.
    pub(crate) fn lines(self) -> (u64, u64) {
        match self {
            Self::None => (0, 0),
            Self::One(line) => (line, line),
            Self::Two(line) => (line, line.saturating_add(1)),
        }
    }
}

impl FromStr for HeaderRow {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lines: Result<Vec<u64>, _> = text.split('-').map(|line| line.trim().parse()).collect();
        match lines.as_deref() {
            Ok([0]) => Ok(Self::None),
            Ok(&[line]) => Ok(Self::One(line)),
            Ok(&[first, second]) if first > 0 && second.checked_sub(first) == Some(1) => Ok(Self::Two(first)),
            _ => Err(Error::is_not(text, "a line number, two in a row such as 2-3, or 0")),
        }
    }
}

impl fmt::Display for HeaderRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lines() {
            (first, last) if first == last => write!(f, "{first}"),
            (first, last) => write!(f, "{first}-{last}"),
        }
    }
}
