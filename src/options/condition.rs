//! The value of `--where` and `--require`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Grade;
use crate::engine::Score;
use crate::engine::date::{self, DateFormat};
use crate::error::{Error, Result};
use crate::named::{Named, named_enum};
use crate::text::{normalize, trim};

named_enum! {
    /// How a [`Condition`] compares a cell with its value.
    pub enum Operator {
        /// The text differs.
        NotEqual = "!=",
        /// The number or date is at most the value.
        AtMost = "<=",
        /// It is at least the value.
        AtLeast = ">=",
        /// The text is the same.
        Equal = "=",
        /// The number or date is below the value.
        Below = "<",
        /// It is above the value.
        Above = ">",
    }
}

/// What a row must meet to be in the cohort, or a student to take a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Condition {
    /// The column's name.
    pub column: String,
    /// How its cells are compared with the value.
    pub operator: Operator,
    /// Text, a number, a grade or an ISO date.
    pub value: String,
    /// How the column writes dates, if it is compared with one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dates: Option<DateFormat>,
    /// How many rows, or students with a score, failed it. One may fail several conditions.
    #[serde(default)]
    pub caught: u64,
    /// The one class that it holds for, if it doesn't hold for all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
}

/// What the cells are compared with.
pub(crate) enum Bound {
    Text,
    Number(Score),
    Date(Score),
}

impl Condition {
    pub(crate) fn bound(&self, grades: &[Grade]) -> Result<Bound> {
        if matches!(self.operator, Operator::Equal | Operator::NotEqual) {
            return Ok(Bound::Text);
        }
        let number = Grade::find(grades, &self.value).or(self.value.parse().ok()).map(Bound::Number);
        number.or_else(|| date::parse_iso(&self.value).map(Bound::Date)).ok_or_else(|| {
            Error::is_not(&self.value, "a number such as 49.5, a date such as 2012-09-01, or a grade of --points")
                .with_remedy("compare text with = or !=, and give each condition its own option")
        })
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let operator_at = |(start, _)| {
            let operator = Operator::ALL.iter().find(|operator| text[start..].starts_with(operator.name()))?;
            Some((&text[..start], *operator, &text[start + operator.name().len()..]))
        };
        match text.char_indices().find_map(operator_at) {
            // `==`, `=>` and `<>` would otherwise pass for a comparison with odd text.
            Some((column, operator, value)) if !trim(column).is_empty() && !value.starts_with(['=', '<', '>']) => {
                let condition = Self {
                    column: trim(column).into(),
                    operator,
                    value: normalize(value),
                    dates: None,
                    caught: 0,
                    class: None,
                };
                // The grades are not known yet.
                if could_be_grade(&condition.value) { Ok(condition) } else { condition.bound(&[]).map(|_| condition) }
            }
            _ => {
                Err(Error::is_not(text, "a column, one of = != < <= > >=, and a value; quote it, as in \"maths>=50\""))
            }
        }
    }
}

/// Whether it is like `B`, `A2` or `1-`, and not a number or a date that is badly written.
fn could_be_grade(value: &str) -> bool {
    !value.contains(['=', '<', '>']) && (value.contains(char::is_alphabetic) || value.ends_with(['+', '-']))
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Without a space, these would be read as part of the operator.
        let before = if self.column.ends_with('!') && self.operator == Operator::Equal { " " } else { "" };
        let after = if self.value.starts_with(['=', '<', '>']) { " " } else { "" };
        let class = self.class.as_ref().map_or_else(String::new, |class| format!("{class}:"));
        write!(f, "{class}{}{before}{}{after}{}", self.column, self.operator, self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_operator_parts_the_column_from_the_value() {
        for (text, shown) in [
            ("status != left school", "status!=left school"),
            ("a=b=c", "a=b=c"),
            ("a= <5", "a= <5"),
            ("note!=", "note!="),
            ("Pass! = yes", "Pass! =yes"),
            ("Pass! <= -1.5", "Pass!<=-1.5"),
        ] {
            assert_eq!(text.parse::<Condition>().unwrap().to_string(), shown);
        }
        for text in ["maths", "=5", "a==5", "a=>5", "a<>5", "a>", "a>=5,5", "born<01/02/2012", "a>5 and b>5"] {
            assert!(text.parse::<Condition>().is_err(), "{text}");
        }
    }
}
