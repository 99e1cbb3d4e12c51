//! The value of `--sections`.

use std::fmt;
use std::str::FromStr;

use super::as_text::{join_names, split_names};
use crate::error::{Error, Result};
use crate::text::trim;

pub(crate) const MAX_SECTIONS: usize = 100;

/// A class, and the sections that it is dealt into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ClassSections {
    pub class: String,
    pub count: usize,
    /// Empty if they are numbered.
    pub names: Vec<String>,
}

impl ClassSections {
    pub(crate) fn named(class: String, names: Vec<String>) -> Self {
        Self { class, count: names.len(), names }
    }

    pub(crate) fn check(&self) -> Result<()> {
        // As text, it would be that many sections.
        if let [only] = &self.names[..]
            && is_number(only)
        {
            return Err(Error::is_not(only, "a name that a class's only section can have"));
        }
        if (1..=MAX_SECTIONS).contains(&self.count) && self.names.iter().all(|name| !trim(name).is_empty()) {
            return Ok(());
        }
        Err(invalid(&self.to_string()))
    }
}

fn is_number(text: &str) -> bool {
    trim(text).parse::<f64>().is_ok_and(f64::is_finite)
}

fn invalid(text: &str) -> Error {
    Error::is_not(text, &format!("a class and from 1 to {MAX_SECTIONS} sections, as in regular=6 or regular=7C,7D"))
}

impl FromStr for ClassSections {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (class, sections) = text.rsplit_once('=').ok_or_else(|| invalid(text))?;
        let (count, names) = if is_number(sections) {
            (trim(sections).parse().map_err(|_| invalid(text))?, Vec::new())
        } else {
            let names = Vec::from_iter(split_names(sections).iter().map(|name| trim(name).to_owned()));
            (names.len(), names)
        };
        let sections = Self { class: trim(class).into(), count, names };
        sections.check().map(|()| sections)
    }
}

impl fmt::Display for ClassSections {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.names[..] {
            [] => write!(f, "{}={}", self.class, self.count),
            names => write!(f, "{}={}", self.class, join_names(names.iter().map(String::as_str))),
        }
    }
}
