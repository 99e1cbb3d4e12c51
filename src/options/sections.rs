//! The value of `--sections`.

use std::fmt;
use std::str::FromStr;

use crate::error::{Code, Error, Result};
use crate::text::{quoted, trim};

const MAX_SECTIONS: usize = 100;

/// A class, and how many sections it is dealt into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SectionCount {
    pub class: String,
    pub count: usize,
}

impl FromStr for SectionCount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.rsplit_once('=').map(|(class, count)| (class, count.trim().parse())) {
            Some((class, Ok(count @ 1..=MAX_SECTIONS))) => Ok(Self { class: trim(class).into(), count }),
            _ => Err(Error::new(
                Code::BadOption,
                format!("{} is not a class and from 1 to {MAX_SECTIONS} sections, as in regular=6", quoted(text)),
            )),
        }
    }
}

impl fmt::Display for SectionCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.class, self.count)
    }
}
