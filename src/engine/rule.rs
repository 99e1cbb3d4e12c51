//! The rule that a school publishes: its classes, their sizes and their minimum marks.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Score;
use crate::error::{Code, Error, Result};
use crate::named::named_enum;
use crate::text::{counted, fold, quoted};

/// The name that stands in for a class where a student has none.
pub(crate) const UNPLACED: &str = "unplaced";
const MAX_CLASSES: usize = 100;
const HUNDRED: i64 = 100 * Score::UNIT;

named_enum! {
    /// What to do when a tie straddles a wanted size.
    #[derive(Default)]
    pub enum Ties {
        /// Take the size nearest to the wanted one, and the smaller on a draw.
        #[default]
        Nearest = "nearest",
        /// Admit the whole tie.
        Include = "include",
        /// Admit none of the tie.
        Exclude = "exclude",
    }
}

/// The wanted size of a class. It parses from `40` or `12.5%`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// A number of students.
    Seats(u64),
    /// A percentage of the students who have a score.
    Percent(Score),
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let size = match text.trim().strip_suffix('%') {
            Some(percent) => percent.parse().ok().map(Self::Percent),
            None => text.trim().parse().ok().map(Self::Seats),
        };
        size.ok_or_else(|| bad_rule(format!("{} is neither a number of seats nor a percentage", quoted(text))))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seats(seats) => write!(f, "{seats}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

/// The rule by which the lines were drawn. The lists have an entry for each class but the last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rule {
    /// The classes' names, best first.
    pub classes: Vec<String>,
    /// The wanted sizes, if they were given as seats.
    pub seats: Option<Vec<u64>>,
    /// The wanted sizes, if they were given as percentages.
    pub percent: Option<Vec<Score>>,
    /// The fixed lines, if any.
    pub cutoffs: Option<Vec<Score>>,
    /// What was done with a tie that straddled a wanted size.
    pub ties: Ties,
}

/// How a rule sizes its classes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shares<'a> {
    Equal,
    Seats(&'a [u64]),
    Percent(&'a [Score]),
    /// Fixed cutoffs alone.
    Unsized,
}

impl Default for Rule {
    /// The founding rule: two classes, as even as ties allow.
    fn default() -> Self {
        let classes = vec!["special".into(), "regular".into()];
        Self { classes, seats: None, percent: None, cutoffs: None, ties: Ties::default() }
    }
}

impl Rule {
    /// An empty list means that the option was not given.
    pub(crate) fn new(classes: &[String], sizes: &[Size], cutoffs: &[Score], ties: Option<Ties>) -> Result<Self> {
        let mut rule = Self { ties: ties.unwrap_or_default(), ..Self::default() };
        if !classes.is_empty() {
            rule.classes = classes.iter().map(|name| name.trim().to_owned()).collect();
        }
        for size in sizes {
            match *size {
                Size::Seats(seats) => rule.seats.get_or_insert_default().push(seats),
                Size::Percent(percent) => rule.percent.get_or_insert_default().push(percent),
            }
        }
        rule.cutoffs = (!cutoffs.is_empty()).then(|| cutoffs.to_vec());
        rule.check()?;
        Ok(rule)
    }

    pub(crate) fn shares(&self) -> Shares<'_> {
        match (&self.seats, &self.percent, &self.cutoffs) {
            (Some(seats), _, _) => Shares::Seats(seats),
            (_, Some(percent), _) => Shares::Percent(percent),
            (_, _, Some(_)) => Shares::Unsized,
            _ => Shares::Equal,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.check_classes()?;
        if self.seats.is_some() && self.percent.is_some() {
            return Err(bad_rule("--sizes mixes seats and percentages").with_hint("give all as seats, or all with %"));
        }
        self.check_length("--sizes", self.seats.as_deref())?;
        self.check_length("--sizes", self.percent.as_deref())?;
        self.check_length("--cutoffs", self.cutoffs.as_deref())?;
        let shares = || self.percent.iter().flatten().map(|percent| i128::from(percent.billionths()));
        if shares().any(|share| share < 0) || shares().sum::<i128>() > i128::from(HUNDRED) {
            return Err(bad_rule("the percentages in --sizes must be from 0 and add up to at most 100")
                .with_hint("give each class's own share, not the running total"));
        }
        if self.cutoffs.as_ref().is_some_and(|cutoffs| !cutoffs.is_sorted_by(|higher, lower| higher > lower)) {
            return Err(bad_rule("each of --cutoffs must be below the one before")
                .with_hint("give the best class's line first"));
        }
        Ok(())
    }

    fn check_classes(&self) -> Result<()> {
        if !(2..=MAX_CLASSES).contains(&self.classes.len()) {
            return Err(bad_rule(format!("--classes needs from 2 to {MAX_CLASSES} names, not {}", self.classes.len()))
                .with_hint("list them best first: --classes A,B,C"));
        }
        let folded: Vec<_> = self.classes.iter().map(|name| fold(name)).collect();
        for (index, name) in folded.iter().enumerate() {
            let fault = match name.as_str() {
                "" => "is empty",
                UNPLACED => "is kept for students without a class",
                _ if folded[..index].contains(name) => "repeats another, ignoring case",
                _ => continue,
            };
            return Err(bad_rule(format!("the class name {} {fault}", quoted(&self.classes[index])))
                .with_hint("choose another name in --classes"));
        }
        Ok(())
    }

    fn check_length<T>(&self, option: &str, values: Option<&[T]>) -> Result<()> {
        let classes = self.classes.len();
        match values {
            Some(values) if values.len() != classes - 1 => {
                let given = counted(values.len() as u64, "value");
                Err(bad_rule(format!(
                    "{option} has {given}, but {classes} classes need {}: the last takes the rest",
                    classes - 1
                ))
                .with_hint(format!("name {} classes with --classes", values.len() + 1)))
            }
            _ => Ok(()),
        }
    }
}

fn bad_rule(cause: impl Into<String>) -> Error {
    Error::new(Code::BadRule, cause)
}
