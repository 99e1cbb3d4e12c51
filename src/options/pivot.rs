//! The value of `--pivot`.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::text::trim;

/// The columns of a table with a row for each student and subject.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pivot {
    pub subject: String,
    pub mark: String,
}

impl FromStr for Pivot {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('=').map(|(subject, mark)| (trim(subject), trim(mark))) {
            Some((subject, mark)) if !subject.is_empty() && !mark.is_empty() => {
                Ok(Self { subject: subject.into(), mark: mark.into() })
            }
            _ => Err(Error::is_not(text, "two columns, as in subject=mark")),
        }
    }
}

impl fmt::Display for Pivot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.subject, self.mark)
    }
}
