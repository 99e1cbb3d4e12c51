//! Finding a column by what the user calls it, and listing columns in a message.

use super::header::SampleRow;
use crate::error::{Code, Error, Result};
use crate::remedy::{Remedy, flag};
use crate::rows::words;
use crate::text::{fold, fold_name, joined, printable, quoted, quoted_list, shortened};

/// A wide table's totals are at its end, so a list shows this many columns from each end.
const LISTED_AT_EACH_END: usize = 15;

/// [`Columns::find`], without sample values.
pub(crate) fn find_column(names: &[String], wanted: &str, option: &str) -> Result<usize> {
    Columns { names, sample: &[] }.find(wanted, option)
}

/// The `wanted` columns, or else the one with a usual name, for a job that can't do without an ID.
pub(crate) fn find_id_columns(names: &[String], wanted: &[String]) -> Result<Vec<usize>> {
    if !wanted.is_empty() {
        return wanted.iter().map(|name| find_column(names, name, "id")).collect();
    }
    let columns = Columns { names, sample: &[] };
    let mut usual = columns.matching(words::may_name_id);
    if usual.is_empty() {
        usual = columns.matching(words::is_rarer_id_name);
    }
    let error = match usual.len() {
        1 => return Ok(usual),
        0 => Error::new(
            Code::MissingColumn,
            format!("no column has a usual name for a student ID; the columns are {}", quoted_list(names)),
        ),
        _ => Error::new(
            Code::AmbiguousColumn,
            format!("several columns could be the student ID: {}", quoted_list(usual.iter().map(|&at| &names[at]))),
        ),
    };
    Err(error.with_remedies(columns.choices(&usual, "id")))
}

#[derive(Clone, Copy)]
pub(crate) struct Columns<'a> {
    pub names: &'a [String],
    pub sample: &'a [SampleRow],
}

impl Columns<'_> {
    /// The column that `wanted` means: its exact name, else `@3`, else its name in another case or spacing, else its first words.
    pub(crate) fn find(&self, wanted: &str, option: &str) -> Result<usize> {
        let mut found = self.called(wanted);
        if found.is_empty() {
            found = self.matching(|name| starts_with_words(name, wanted));
        }
        self.only(&found, wanted, option)
    }

    /// [`find`](Self::find), but not by the first words.
    pub(crate) fn find_whole(&self, wanted: &str, option: &str) -> Result<usize> {
        self.only(&self.called(wanted), wanted, option)
    }

    fn called(&self, wanted: &str) -> Vec<usize> {
        let exact = self.matching(|name| name == wanted);
        match wanted.strip_prefix('@').and_then(|position| position.parse::<usize>().ok()) {
            _ if !exact.is_empty() => exact,
            Some(position) => Vec::from_iter((1..=self.names.len()).contains(&position).then(|| position - 1)),
            None => {
                let folded = fold_name(wanted);
                self.matching(|name| fold_name(name) == folded)
            }
        }
    }

    fn matching(&self, is_match: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.names.len()).filter(|&column| is_match(&self.names[column])).collect()
    }

    fn only(&self, found: &[usize], wanted: &str, option: &str) -> Result<usize> {
        match *found {
            [column] => Ok(column),
            [] => {
                let all = self.list(&Vec::from_iter(0..self.names.len()));
                let cause = format!("there is no column {}; the columns are {all}", quoted(wanted));
                let is_list = wanted.split([',', '+']).all(|name| !self.called(name.trim()).is_empty());
                let error = Error::new(Code::MissingColumn, cause);
                if is_list {
                    return Err(error.with_remedy(format!("give {} each column on its own", flag(option))));
                }
                Err(error
                    .with_remedy(Remedy::new("name one of those").ask(option, "COL"))
                    .or_remedy(Remedy::new("if those aren't the names, give the header's line").ask("header_row", "N")))
            }
            [first, ..] => Err(Error::new(
                Code::AmbiguousColumn,
                format!("{} fits the columns {}", quoted(wanted), self.list(found)),
            )
            .with_remedy(Remedy::new("choose one by its position").ask(option, &format!("@{}", first + 1)))),
        }
    }

    /// A name by which this column will be found again.
    pub(crate) fn name(&self, column: usize) -> String {
        let name = &self.names[column];
        if !name.is_empty() && self.called(name) == [column] { name.clone() } else { format!("@{}", column + 1) }
    }

    /// A remedy for each of the `candidates` that gives it to `option`, or one that asks for a column if there are none.
    pub(crate) fn choices(&self, candidates: &[usize], option: &str) -> Vec<Remedy> {
        let choose = Remedy::new("choose one");
        if candidates.is_empty() {
            return vec![choose.ask(option, "COL")];
        }
        listed(candidates).map(|column| choose.clone().set(option, self.name(column))).collect()
    }

    /// `@2 "name" (Ada), @3 "maths" (63)`
    pub(crate) fn list(&self, columns: &[usize]) -> String {
        let list = |columns: &[usize]| joined(columns.iter().map(|&column| self.describe(column)), ", ");
        match columns.len().saturating_sub(2 * LISTED_AT_EACH_END) {
            0 => list(columns),
            left_out => {
                let (start, end) = (&columns[..LISTED_AT_EACH_END], &columns[LISTED_AT_EACH_END + left_out..]);
                format!("{}, {left_out} more, {}", list(start), list(end))
            }
        }
    }

    fn describe(&self, column: usize) -> String {
        let name = self.names.get(column).filter(|name| !name.is_empty() && **name != format!("@{}", column + 1));
        // The first rows may hold full marks or the rest of a header, so the value is from further down.
        let (top, rest) = self.sample.split_at(self.sample.len().min(7) / 2);
        let value = rest.iter().chain(top).map(|row| row.cell(column)).find(|text| !text.is_empty());
        let parts = [
            Some(format!("@{}", column + 1)),
            name.map(|name| quoted(name)),
            value.map(|value| format!("({})", printable(&shortened(value, 16)))),
        ];
        joined(parts.into_iter().flatten(), " ")
    }
}

/// `Exam 1` starts `Exam 1 [20 pts]`, but not `Exam 10` or `Exam 1.5`.
fn starts_with_words(name: &str, start: &str) -> bool {
    let words = |text: &str| {
        joined(fold(text).split(|c: char| c.is_whitespace() || c == '_').filter(|word| !word.is_empty()), " ")
    };
    let (name, start) = (words(name), words(start));
    !start.is_empty() && name.strip_prefix(&start).is_some_and(|rest| rest.starts_with([' ', '(', '[', ':', '（', '|']))
}

/// The `columns` that [`Columns::list`] shows.
pub(crate) fn listed(columns: &[usize]) -> impl Iterator<Item = usize> {
    let (start, rest) = columns.split_at(columns.len().min(LISTED_AT_EACH_END));
    start.iter().chain(&rest[rest.len().saturating_sub(LISTED_AT_EACH_END)..]).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_words_serve_only_if_whole_and_unique() {
        let names = ["Exam 10", "Exam 1.5", "Final_total [100]", "Quiz (a)", "Quiz (b)"].map(String::from);
        let find = |wanted| find_column(&names, wanted, "score").map_err(|error| error.code());
        assert_eq!((find("final total"), find("Final")), (Ok(2), Ok(2)));
        assert_eq!(
            [find("Exam 1"), find("Fin"), find("Quiz")],
            ["missing_column", "missing_column", "ambiguous_column"].map(Err)
        );
    }
}
