//! The summary's record of the columns that the rule read, and of how they became a score.

use serde::{Deserialize, Serialize};

use super::{Condition, DateFormat, Grade, Order, is_default};
use crate::engine::key::Orders;
use crate::engine::{Fraction, Recipe, RecipePart, Rounding, Score, Steps};
use crate::error::Result;

/// The columns and markers from which students and their keys were read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Key {
    /// The ID's columns; none if students are known by number.
    pub id: Vec<String>,
    /// The columns that add up to the score.
    pub score: Vec<ScorePart>,
    /// Whether a total was taken of the parts present.
    pub partial_totals: bool,
    /// The columns that order equal scores.
    pub tie_break: Vec<TieBreak>,
    /// The columns that form the groups.
    pub by: Vec<String>,
    /// The absent markers, beyond the usual ones.
    pub absent: Vec<String>,
    /// The IDs left out.
    pub exclude: Vec<String>,
    /// Whether the lowest score is the best.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lower_is_better: bool,
    /// What a row had to meet to be in the cohort. Saved lines don't apply these.
    #[serde(rename = "where", default, skip_serializing_if = "is_default")]
    pub filter: Vec<Condition>,
    /// What a student must meet to be in any class but the last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub require: Vec<Condition>,
    /// What grades are worth.
    #[serde(default, skip_serializing_if = "is_default")]
    pub points: Vec<Grade>,
    /// How many of the score's parts count, if only each student's best do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub best: Option<usize>,
    /// Whether the total is divided by the weights of the parts that count.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mean: bool,
    /// How the score is rounded.
    #[serde(default, skip_serializing_if = "is_default")]
    pub round: Option<Rounding>,
    /// The columns in which students chose classes, first choice first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub choice: Vec<String>,
}

impl Key {
    pub(crate) fn columns(&self) -> impl Iterator<Item = &String> {
        let scores = self.score.iter().map(|part| &part.column);
        let tie_breaks = self.tie_break.iter().map(|tie_break| &tie_break.column);
        self.id
            .iter()
            .chain(scores)
            .chain(tie_breaks)
            .chain(&self.by)
            .chain(&self.choice)
            .chain(self.conditions().map(|own| &own.column))
    }

    /// The filters, then the requirements.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.filter.iter().chain(&self.require)
    }

    pub(crate) fn conditions_mut(&mut self) -> impl Iterator<Item = &mut Condition> {
        self.filter.iter_mut().chain(&mut self.require)
    }

    /// Whether students try different classes: by their choices, or by the conditions of one class.
    pub(crate) fn differs_by_student(&self) -> bool {
        !self.choice.is_empty() || self.require.iter().any(|condition| condition.class.is_some())
    }

    pub(crate) fn score_order(&self) -> Order {
        if self.lower_is_better { Order::Ascending } else { Order::Descending }
    }

    pub(crate) fn orders(&self) -> Orders {
        Orders {
            score: self.score_order(),
            tie_breaks: self.tie_break.iter().map(|tie_break| tie_break.order).collect(),
        }
    }

    /// Whether the score is anything but one column as it stands.
    pub(crate) fn is_total(&self) -> bool {
        self.has_steps() || !matches!(&self.score[..], [only] if only.exact_weight() == Fraction::from(1))
    }

    /// Whether the score is more than a weighted sum of numbers.
    pub(crate) fn has_steps(&self) -> bool {
        let has_maximum = self.score.iter().any(|part| part.maximum.is_some());
        has_maximum || !self.points.is_empty() || self.best.is_some() || self.mean || self.round.is_some()
    }

    pub(crate) fn recipe(&self) -> Result<Recipe> {
        let part =
            |part: &ScorePart| RecipePart { weight: part.exact_weight(), maximum: part.maximum, is_core: part.core };
        let steps = Steps {
            best: self.best,
            order: self.score_order(),
            is_mean: self.mean,
            is_partial: self.partial_totals,
            rounding: self.round,
        };
        Recipe::new(&Vec::from_iter(self.score.iter().map(part)), steps)
    }
}

/// One column of the score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScorePart {
    /// The column's name.
    pub column: String,
    /// What it is multiplied by.
    pub weight: Score,
    /// What its marks were out of, if they said so: 140 for `55 / 140`, and 100 for `85%`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub out_of: Option<Score>,
    /// The exact weight, if `weight` had to be rounded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fraction: Option<Fraction>,
    /// The full marks that [`Options::out_of`](crate::Options::out_of) gave it. It counts as a percentage of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub maximum: Option<Score>,
    /// Whether it always counts among the best few.
    #[serde(default, skip_serializing_if = "is_default")]
    pub core: bool,
}

impl ScorePart {
    pub(crate) fn new(column: String, weight: Fraction) -> Self {
        let (nearest, is_exact) = weight.to_score().unwrap_or_default();
        Self {
            column,
            weight: nearest,
            out_of: None,
            fraction: (!is_exact).then_some(weight),
            maximum: None,
            core: false,
        }
    }

    pub(crate) fn exact_weight(&self) -> Fraction {
        self.fraction.unwrap_or(self.weight.into())
    }
}

/// A column that orders equal scores.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TieBreak {
    /// The column's name.
    pub column: String,
    /// Which end wins.
    pub order: Order,
    /// How it writes dates, if it holds those. Its values are then numbers of the form `YYYYMMDD.hhmmssfff`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dates: Option<DateFormat>,
}

impl TieBreak {
    /// One of its values, as a number or a date.
    pub(crate) fn show(&self, value: Score) -> String {
        if self.dates.is_some() { crate::engine::date::show(value) } else { value.to_string() }
    }
}
