//! The values of `--points`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::engine::Score;
use crate::error::{Error, Result};
use crate::text::{fold_spacing, trim};

/// A grade, and what it is worth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grade {
    /// The grade as it was given. Cells match it in any letter case and spacing.
    pub name: String,
    /// The number that stands for it.
    pub points: Score,
}

impl Grade {
    /// What the grade `name` is worth.
    pub(crate) fn find(grades: &[Self], name: &str) -> Option<Score> {
        grades.iter().find(|grade| fold_spacing(&grade.name) == fold_spacing(name)).map(|grade| grade.points)
    }
}

impl FromStr for Grade {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.rsplit_once('=').map(|(name, points)| (trim(name), points.parse())) {
            Some((name, Ok(points))) if !name.is_empty() => Ok(Self { name: name.into(), points }),
            _ => Err(Error::is_not(text, "a grade and its points, as in A-=11")),
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.points)
    }
}
