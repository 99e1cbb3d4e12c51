//! Refusing a header that is not what it seems, in the columns that the rule uses.

use super::Chooser;
use crate::error::{Code, Error, Result};
use crate::input::Cohort;
use crate::remedy::Remedy;
use crate::rows::{Cell, ColumnRoles, Vocabulary, number};
use crate::table::header::{no_header, two_header_rows};
use crate::text::{fold_name, quoted};

impl Chooser<'_> {
    fn looks_like_a_score(&self, column: usize) -> bool {
        let name = self.names[column].as_bytes();
        !name.is_empty()
            && (number::is_number(Cell::Text(name)) || Vocabulary::new(&self.plan.key.absent).has_word(name))
    }

    /// If the first student were taken for the header, they would vanish.
    pub(super) fn check_is_a_name(&self, roles: &ColumnRoles, column: usize, asked_as: &str) -> Result<()> {
        let name = &self.names[column];
        if self.cohort.parts[0].header().row.is_some()
            && self.looks_like_a_score(column)
            && fold_name(asked_as) != fold_name(name)
        {
            return Err(Error::new(
                Code::BadHeader,
                format!("the score column's name is {}, which looks like a student's score", quoted(name)),
            )
            .with_remedy(roles.by_position(no_header()))
            .or_remedy(Remedy::new("if that is its name, give it whole").set("score", name.as_str())));
        }
        Ok(())
    }
}

/// A name that stands over several columns would pass for that of the first.
pub(in crate::pipeline) fn check_unmerged(cohort: &Cohort, roles: &ColumnRoles) -> Result<()> {
    for column in roles.id.iter().copied().chain(roles.numeric_columns()).chain(roles.category_columns()) {
        for part in &cohort.parts {
            if let (Some(field), Some(row)) = (part.field(column), part.header().row)
                && part.header().merged.contains(&field)
            {
                let cause = format!("the header {} is merged across several columns", quoted(&roles.names[column]));
                let error = Error::new(Code::BadHeader, cause).in_file(&part.name).in_sheet(part.sheet.clone());
                return Err(error.with_remedy(roles.by_position(two_header_rows(row.lines().0))));
            }
        }
    }
    Ok(())
}
