//! Which columns of a joined file are its ID, and what the others are called in the cohort.

use std::collections::HashMap;

use crate::error::{Code, Error, Result};
use crate::input::{Cohort, InputFile, JoinedFile};
use crate::rows::words;
use crate::table::Columns;
use crate::table::header::check_width;
use crate::text::{fold_name, quoted, quoted_list};

/// For each of the cohort's ID columns, the one of the same name, or else of the name `given` to `--id`, or else of a usual name.
pub(super) fn find_id(table: &Cohort, id_names: &[String], given: &[String]) -> Result<Vec<usize>> {
    let (names, first) = (&table.names, &table.parts[0]);
    // A position such as `@1` is one in the cohort, and says nothing of this file.
    let is_name = |name: &&String| !name.is_empty() && !name.starts_with('@');
    let named = |name: &String| Columns { names, sample: &[] }.find_whole(name, "id").ok();
    let by_name: Vec<_> = (0..id_names.len())
        .map(|index| [id_names.get(index), given.get(index)].into_iter().flatten().filter(is_name).find_map(named))
        .collect();
    let is_usual = |&column: &usize| !by_name.contains(&Some(column)) && words::may_name_id(&names[column]);
    let usual: Vec<_> = (0..names.len()).filter(is_usual).collect();
    let lacking: Vec<_> =
        id_names.iter().zip(&by_name).filter(|(_, found)| found.is_none()).map(|(name, _)| name).collect();
    let (error, name) = match (&lacking[..], &usual[..]) {
        ([], _) => return Ok(by_name.into_iter().flatten().collect()),
        ([_], &[only]) => return Ok(by_name.into_iter().map(|found| found.unwrap_or(only)).collect()),
        (&[name], [_, _, ..]) => {
            let list = quoted_list(usual.iter().map(|&column| &names[column]));
            (Error::new(Code::AmbiguousColumn, format!("several columns could be the student ID: {list}")), name)
        }
        (&[name, ..], _) => {
            let cause = format!("there is no ID column to join by; the columns are {}", quoted_list(names));
            (Error::new(Code::MissingColumn, cause), name)
        }
    };
    let hint = match is_name(&name) {
        true => format!("name the right one {} in its header, as in the cohort", quoted(name)),
        false => "name the right one \"id\" in its header".into(),
    };
    Err(error.in_file(&first.name).in_sheet(first.sheet.clone()).with_remedy(hint))
}

/// The name, the file and the position there of each column to add to those that the cohort has of its `own`.
pub(super) fn of_columns(own: &[String], files: &[JoinedFile]) -> Result<Vec<(String, usize, usize)>> {
    let mut columns = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let is_filled = |column| (0..file.rows.len()).any(|row| !file.rows.cell(row, column).is_blank());
        for (column, name) in file.table.names.iter().enumerate() {
            if !file.id.contains(&column) && (!name.is_empty() || is_filled(column)) {
                columns.push((name.clone(), index, column));
            }
        }
    }
    check_width(own.len() + columns.len())?;

    // Neither of two joined columns keeps a name that both have, so the order of the files can't choose the score.
    let is_shared = shared_names(own, &columns);
    for ((name, file, column), is_shared) in columns.iter_mut().zip(is_shared) {
        let stem = InputFile { path: files[*file].name.clone().into(), partitions: Vec::new() }.stem();
        if name.is_empty() {
            *name = format!("{stem}/@{}", *column + 1);
        } else if is_shared {
            *name = format!("{stem}/{name}");
        }
    }
    let is_shared = shared_names(own, &columns);
    if let Some(((name, file, _), _)) = columns.iter().zip(is_shared).rfind(|&(_, is_shared)| is_shared) {
        return Err(Error::new(Code::ColumnClash, format!("another input has a column {} too", quoted(name)))
            .in_file(&files[*file].name)
            .with_remedy("join each file once, and give the files different names"));
    }
    Ok(columns)
}

/// For each of the `columns`, whether the cohort or another file has its name too.
fn shared_names(own: &[String], columns: &[(String, usize, usize)]) -> Vec<bool> {
    let mut only_file: HashMap<_, _> = own.iter().map(|name| (fold_name(name), None)).collect();
    for (name, file, _) in columns {
        only_file.entry(fold_name(name)).or_insert(Some(*file)).take_if(|only| only != file);
    }
    columns.iter().map(|(name, ..)| only_file[&fold_name(name)].is_none()).collect()
}
