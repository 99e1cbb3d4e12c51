//! Finding a column by what the user calls it.

use crate::error::{Code, Error, Result};
use crate::text::{fold_name, joined, quoted, quoted_list};

/// The column that `wanted` means: its exact name, else `@3`, else its name in another case or spacing.
pub(crate) fn find_column(names: &[String], wanted: &str, option: &str) -> Result<usize> {
    let matching = |is_match: &dyn Fn(&str) -> bool| {
        (0..names.len()).filter(|&column| is_match(&names[column])).collect::<Vec<_>>()
    };
    let mut found = matching(&|name| name == wanted);
    if found.is_empty() {
        let position = wanted.strip_prefix('@').and_then(|position| position.parse::<usize>().ok());
        let folded = fold_name(wanted);
        found = match position {
            Some(position) => (1..=names.len()).contains(&position).then(|| position - 1).into_iter().collect(),
            None => matching(&|name| fold_name(name) == folded),
        };
    }
    match found[..] {
        [column] => Ok(column),
        [] => Err(Error::new(
            Code::MissingColumn,
            format!("there is no column {}; the columns are {}", quoted(wanted), quoted_list(names)),
        )
        .with_hint(format!(
            "give {option} one of those, or the header's line with --header-row if those aren't the names"
        ))),
        [first, ..] => {
            Err(Error::new(Code::AmbiguousColumn, format!("{} fits the columns {}", quoted(wanted), positions(&found)))
                .with_hint(format!("choose one by its position, as in {option} @{}", first + 1)))
        }
    }
}

fn positions(columns: &[usize]) -> String {
    joined(columns.iter().map(|column| format!("@{}", column + 1)), ", ")
}
