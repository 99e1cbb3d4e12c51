//! The conditions of a rule, as tests of columns.

use super::Chooser;
use crate::error::{Error, Result};
use crate::options::{Bound, Operator};
use crate::rows::{Holds, NumericColumn, Role, Test, TextTest};
use crate::summary::{Condition, Key};
use crate::text::{fold_spacing, quoted, trim};

/// The key's conditions on their `columns`. The columns that must be parsed are added to `numeric`.
pub(super) fn tests(key: &Key, columns: &[usize], numeric: &mut Vec<NumericColumn>) -> Result<Vec<Test>> {
    let mut tests = Vec::new();
    for (condition, &column) in key.conditions().zip(columns) {
        let (holds, bound) = match condition.bound(&key.points)? {
            Bound::Text => {
                tests.push(Test::Text(TextTest::new(column, condition.operator == Operator::Equal, &condition.value)));
                continue;
            }
            Bound::Number(number) => (Holds::Numbers, number),
            Bound::Date(moment) if condition.value.contains(':') => (Holds::Dates, moment),
            Bound::Date(day) => (Holds::Days, day),
        };
        let role = if tests.len() < key.filter.len() { Role::Filter } else { Role::Requirement };
        tests.push(Test::between(numeric.len(), condition.operator, bound, holds == Holds::Days));
        numeric.push(NumericColumn { dates: condition.dates, ..NumericColumn::new(column, role, holds) });
    }
    Ok(tests)
}

impl Chooser<'_> {
    /// Takes the class off the column of a requirement such as `science:maths>=60`, unless a column has that very name.
    pub(super) fn take_class(&self, condition: &mut Condition) -> Result<()> {
        let classes = &self.plan.classes;
        let is_class = |&(colon, _): &(usize, &str)| {
            let name = &condition.column[..colon];
            let exact = classes.iter().position(|class| class == trim(name));
            Some((exact.or_else(|| classes.iter().position(|class| fold_spacing(class) == fold_spacing(name)))?, colon))
        };
        let is_column = self.without_values().find(&condition.column, "require").is_ok();
        let Some((class, colon)) =
            condition.column.match_indices(':').filter(|_| !is_column).find_map(|colon| is_class(&colon))
        else {
            return Ok(());
        };
        let name = quoted(&classes[class]);
        if class + 1 == classes.len() {
            return Err(Error::bad_rule(format!("{name} takes the rest, so it can have no condition"))
                .with_remedy("name a further class after it, for those who fail"));
        }
        if self.plan.saved.is_some() && condition.class.as_ref() != Some(&classes[class]) {
            return Err(Error::bad_rule(format!("the saved lines have no such condition for {name}"))
                .with_remedy("leave it out"));
        }
        condition.class = Some(classes[class].clone());
        condition.column = trim(&condition.column[colon + 1..]).into();
        Ok(())
    }

    /// The class that a condition holds for. Of two classes, a condition for the first holds for all that have any.
    pub(super) fn only_class(&self, condition: &Condition) -> Option<usize> {
        let classes = &self.plan.classes;
        classes.iter().position(|class| condition.class.as_ref() == Some(class)).filter(|_| classes.len() > 2)
    }
}
