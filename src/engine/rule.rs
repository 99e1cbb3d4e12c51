//! The rule that a school publishes: its classes, their sizes and their minimum marks.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::key::Order;
use super::{Fraction, Score};
use crate::error::{Error, Result};
use crate::named::named_enum;
use crate::remedy::Remedy;
use crate::text::{counted, fold, quoted};

/// The name that stands in for a class where a student has none.
pub(crate) const UNPLACED: &str = "unplaced";
const MAX_CLASSES: usize = 100;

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

named_enum! {
    /// In which order students' choices are granted.
    pub enum ChoiceOrder {
        /// Each student, best first, gets their first choice that has a seat left.
        BestFirst = "best_first",
        /// Everybody's first choice is settled before any second one.
        FirstChoicesFirst = "choices_first",
    }
}

/// The wanted size of a class. It parses from `40`, `12.5%` or `1/12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// A number of students.
    Seats(u64),
    /// A percentage of the students who have a score.
    Percent(Score),
    /// A fraction of the students who have a score.
    Fraction(Fraction),
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let size = match text.trim().strip_suffix('%') {
            Some(percent) => percent.parse().ok().map(Self::Percent),
            None if text.contains('/') => text.parse().ok().map(Self::Fraction),
            None => text.trim().parse().ok().map(Self::Seats),
        };
        size.ok_or_else(|| {
            Error::bad_rule(format!("{} is not a number of seats, a percentage or a fraction", quoted(text)))
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seats(seats) => write!(f, "{seats}"),
            Self::Percent(percent) => write!(f, "{percent}%"),
            Self::Fraction(fraction) => write!(f, "{fraction}"),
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
    /// What was done with a tie that straddled a wanted size: at the first line, if the lines differ.
    pub ties: Ties,
    /// The wanted sizes, if any was given as a fraction.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fractions: Option<Vec<Fraction>>,
    /// What was done with a tie at each line, if they differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ties_by_line: Option<Vec<Ties>>,
    /// The seed, if ties on a line were settled by lot and not by `ties`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lottery: Option<String>,
    /// The file that gave groups their own sizes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sizes_from: Option<String>,
    /// How choices were granted, if students chose. The `cutoffs` are then each class's minimum.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choices: Option<ChoiceOrder>,
}

/// How a rule sizes its classes.
#[derive(PartialEq)]
pub(crate) enum Shares<'a> {
    Equal,
    Seats(&'a [u64]),
    /// Each class's part of a whole.
    Parts(Vec<i128>, i128),
    /// Fixed cutoffs alone.
    Unsized,
}

impl Default for Rule {
    /// The founding rule: two classes, as even as ties allow.
    fn default() -> Self {
        let classes = vec!["special".into(), "regular".into()];
        Self {
            classes,
            seats: None,
            percent: None,
            cutoffs: None,
            ties: Ties::default(),
            fractions: None,
            ties_by_line: None,
            lottery: None,
            sizes_from: None,
            choices: None,
        }
    }
}

impl Rule {
    /// The same rule with other sizes, unchecked. With none, it has none.
    pub(crate) fn with_sizes(&self, sizes: &[Size]) -> Self {
        let mut rule = Self { seats: None, percent: None, fractions: None, ..self.clone() };
        let has_fractions = sizes.iter().any(|size| matches!(size, Size::Fraction(_)));
        for size in sizes {
            match *size {
                Size::Seats(seats) => rule.seats.get_or_insert_default().push(seats),
                Size::Percent(percent) if !has_fractions => rule.percent.get_or_insert_default().push(percent),
                Size::Percent(percent) => rule.fractions.get_or_insert_default().push(Fraction::of_percent(percent)),
                Size::Fraction(fraction) => rule.fractions.get_or_insert_default().push(fraction),
            }
        }
        rule
    }

    /// The wanted sizes. There are none for equal shares or fixed lines alone.
    pub(crate) fn sizes(&self) -> Vec<Size> {
        let seats = self.seats.iter().flatten().copied().map(Size::Seats);
        let percent = self.percent.iter().flatten().copied().map(Size::Percent);
        seats.chain(percent).chain(self.fractions.iter().flatten().copied().map(Size::Fraction)).collect()
    }

    pub(crate) fn shares(&self) -> Shares<'_> {
        match (&self.seats, self.parts(), &self.cutoffs) {
            (Some(seats), _, _) => Shares::Seats(seats),
            (_, Some((parts, whole)), _) if !parts.is_empty() => Shares::Parts(parts, whole),
            (_, _, Some(_)) => Shares::Unsized,
            _ => Shares::Equal,
        }
    }

    /// The percentages or fractions over one denominator. `None` if that is too large.
    fn parts(&self) -> Option<(Vec<i128>, i128)> {
        let percent = self.percent.iter().flatten().copied().map(Fraction::of_percent);
        Fraction::over_common_denominator(&Vec::from_iter(percent.chain(self.fractions.iter().flatten().copied())))
    }

    /// What is done with a tie at the line below `class`.
    pub(crate) fn ties_at(&self, class: usize) -> Ties {
        self.ties_by_line.as_ref().map_or(self.ties, |ties| ties[class])
    }

    pub(crate) fn has_equal_cutoffs(&self) -> bool {
        self.cutoffs.as_ref().is_some_and(|cutoffs| cutoffs.windows(2).any(|pair| pair[0] == pair[1]))
    }

    pub(crate) fn check(&self, score_order: Order) -> Result<()> {
        self.check_classes()?;
        self.check_sizes("--sizes")?;
        self.check_length("--ties", self.ties_by_line.as_deref())?;
        self.check_length("--cutoffs", self.cutoffs.as_deref())?;
        let is_sized = self.sizes_from.is_some() || self.shares() != Shares::Unsized;
        let are_in_order =
            |cutoffs: &Vec<Score>| cutoffs.iter().rev().is_sorted_by_key(|&own| score_order.encode(Some(own)));
        let has_order = self.cutoffs.as_ref().is_none_or(are_in_order) && (is_sized || !self.has_equal_cutoffs());
        if !has_order && self.choices.is_none() {
            let side = if score_order == Order::Ascending { "above" } else { "below" };
            let remedy = match self.has_equal_cutoffs() {
                true => Remedy::new("part classes that share a line").ask("sizes", "N"),
                false => "give the best class's line first".into(),
            };
            return Err(Error::bad_rule(format!("each of --cutoffs must be {side} the one before")).with_remedy(remedy));
        }
        if self.lottery.is_some() && !is_sized {
            return Err(Error::bad_rule("--lottery fills a wanted size, and fixed lines alone have none")
                .with_remedy(Remedy::new("give the sizes").ask("sizes", "N")));
        }
        Ok(())
    }

    /// `source` is what a message calls the place where the sizes were given.
    pub(crate) fn check_sizes(&self, source: &str) -> Result<()> {
        let shares = if self.fractions.is_some() { "fractions" } else { "percentages" };
        if self.seats.is_some() && (self.percent.is_some() || self.fractions.is_some()) {
            return Err(Error::bad_rule(format!("{source} mixes seats and {shares}"))
                .with_remedy("give all as seats, or all with % or /"));
        }
        if self.choices.is_some() && (self.percent.is_some() || self.fractions.is_some()) {
            return Err(Error::bad_rule(format!("--choice fills seats, and {source} has {shares}"))
                .with_remedy("give each size as seats"));
        }
        let sizes = self.sizes();
        self.check_length(source, Some(&sizes[..]).filter(|_| self.seats.is_some() || !sizes.is_empty()))?;
        let Some((parts, whole)) = self.parts() else {
            let cause = format!("the fractions in {source} have too many digits between them to be summed exactly");
            return Err(Error::bad_rule(cause).with_remedy("write them with smaller denominators"));
        };
        if parts.iter().any(|part| !(0..=whole).contains(part)) || parts.iter().sum::<i128>() > whole {
            let most = if self.fractions.is_some() { 1 } else { 100 };
            let cause = format!("the {shares} in {source} must be from 0 and add up to at most {most}");
            return Err(Error::bad_rule(cause).with_remedy("give each class's own share, not the running total"));
        }
        Ok(())
    }

    fn check_classes(&self) -> Result<()> {
        if !(1..=MAX_CLASSES).contains(&self.classes.len()) {
            let cause = format!("--classes needs from 1 to {MAX_CLASSES} names, not {}", self.classes.len());
            return Err(Error::bad_rule(cause).with_remedy(Remedy::new("list them best first").ask("classes", "A,B,C")));
        }
        let folded: Vec<_> = self.classes.iter().map(|name| fold(name)).collect();
        for (index, name) in folded.iter().enumerate() {
            let fault = match name.as_str() {
                "" => "is empty",
                UNPLACED => "is kept for students without a class",
                _ if folded[..index].contains(name) => "repeats another, ignoring case",
                _ => continue,
            };
            return Err(Error::bad_rule(format!("the class name {} {fault}", quoted(&self.classes[index])))
                .with_remedy("choose another name in --classes"));
        }
        Ok(())
    }

    fn check_length<T>(&self, option: &str, values: Option<&[T]>) -> Result<()> {
        let classes = self.classes.len();
        match values {
            Some(values) if values.len() != classes - 1 => {
                let given = counted(values.len() as u64, "value");
                Err(Error::bad_rule(format!(
                    "{option} has {given}, but {classes} classes need {}: the last takes the rest",
                    classes - 1
                ))
                .with_remedy(
                    Remedy::new(format!("give it {}, or name {} classes", classes - 1, values.len() + 1))
                        .ask("classes", "A,B,C"),
                ))
            }
            _ => Ok(()),
        }
    }
}
