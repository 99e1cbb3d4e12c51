//! What the columns of the joined files are called in the cohort.

use std::collections::HashMap;

use crate::error::{Code, Error, Result};
use crate::input::{Cohort, InputFile, JoinedFile};
use crate::rows::ColumnRoles;
use crate::table::header::check_width;
use crate::text::{fold_name, quoted};

/// The name, the file and the position there of each column to add to the cohort's.
pub(super) fn of_columns(cohort_names: &[String], files: &[JoinedFile]) -> Result<Vec<(String, usize, usize)>> {
    let mut columns = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let is_filled = |column| (0..file.rows.len()).any(|row| !file.rows.cell(row, column).is_blank());
        for (column, name) in file.table.names.iter().enumerate() {
            if !file.id.contains(&column) && (!name.is_empty() || is_filled(column)) {
                columns.push((name.clone(), index, column));
            }
        }
    }
    check_width(cohort_names.len() + columns.len())?;

    // Neither of two joined columns keeps a name that both have, so the order of the files can't choose the score.
    let is_shared = shared_names(cohort_names, &columns);
    for ((name, file, column), is_shared) in columns.iter_mut().zip(is_shared) {
        let stem = InputFile::new(&files[*file].name).stem();
        if name.is_empty() {
            *name = format!("{stem}/@{}", *column + 1);
        } else if is_shared {
            *name = format!("{stem}/{name}");
        }
    }
    let is_shared = shared_names(cohort_names, &columns);
    if let Some(((name, file, _), _)) = columns.iter().zip(is_shared).rfind(|&(_, is_shared)| is_shared) {
        return Err(Error::new(Code::ColumnClash, format!("another input has a column {} too", quoted(name)))
            .in_file(&files[*file].name)
            .with_remedy("join each file once, and give the files different names"));
    }
    Ok(columns)
}

/// The columns of the joined file at `index` that the rule may have meant, where it takes the cohort's own of their name.
///
/// `used` are the file's columns that have a role. If it has any, numbers that it shares with the cohort are no surprise.
pub(super) fn passed_over<'a>(
    cohort: &'a Cohort,
    roles: &ColumnRoles,
    (index, file): (usize, &JoinedFile),
    used: &[usize],
) -> Vec<&'a String> {
    let numeric = roles.numeric_columns().filter(|_| used.is_empty());
    let deciding = roles.fixed.iter().chain(&roles.choices).copied().chain(numeric);
    let taken = Vec::from_iter(deciding.map(|column| fold_name(&cohort.names[column])));
    let is_passed_over = |&column: &usize| {
        let joined =
            cohort.joined_column(column).filter(|joined| joined.file == index && !used.contains(&joined.column));
        joined.is_some_and(|joined| taken.contains(&fold_name(&file.table.names[joined.column])))
    };
    (0..cohort.names.len()).filter(is_passed_over).map(|column| &cohort.names[column]).collect()
}

/// For each of the `columns`, whether the cohort or another file has its name too.
fn shared_names(cohort_names: &[String], columns: &[(String, usize, usize)]) -> Vec<bool> {
    let mut only_file: HashMap<_, _> = cohort_names.iter().map(|name| (fold_name(name), None)).collect();
    for (name, file, _) in columns {
        only_file.entry(fold_name(name)).or_insert(Some(*file)).take_if(|only| only != file);
    }
    columns.iter().map(|(name, ..)| only_file[&fold_name(name)].is_none()).collect()
}
