//! Which columns of a joined table are its ID: by their names, or else by their values.

use foldhash::{HashMap, HashSet};

use crate::error::{Code, Error, Result};
use crate::input::Cohort;
use crate::pipeline::Plan;
use crate::rows::{each_id, fingerprint, words};
use crate::table::Columns;
use crate::text::{quoted, quoted_list};

/// A whole number up to this, or up to the number of students, may as well be a mark, a rank or a row's number.
const MAX_MARK: usize = 100;

/// For each of the cohort's ID columns, the `table`'s column of the same name, or of the name given to `--id`. One column
/// may instead have a usual name, or hold the cohort's IDs.
pub(super) fn find(plan: &Plan<'_>, table: &Cohort, cohort: &Cohort, cohort_id: &[usize]) -> Result<Vec<usize>> {
    let names = &table.names;
    // A position such as `@1` is one in the cohort, and says nothing of this file.
    let is_name = |name: &&String| !name.is_empty() && !name.starts_with('@');
    let named = |name: &String| Columns { names, sample: &[] }.find_whole(name, "id").ok();
    let by_name = Vec::from_iter(cohort_id.iter().enumerate().map(|(index, &column)| {
        [&cohort.names[column]].into_iter().chain(plan.key.id.get(index)).filter(is_name).find_map(named)
    }));
    let mut lacking = cohort_id.iter().zip(&by_name).filter(|(_, found)| found.is_none()).map(|(&column, _)| column);
    let Some(first_lacking) = lacking.next() else { return Ok(by_name.into_iter().flatten().collect()) };

    let mut candidates = Vec::new();
    if lacking.next().is_none() {
        let is_score = |column| plan.key.score.iter().any(|part| named(&part.column) == Some(column));
        let free = Vec::from_iter((0..names.len()).filter(|&column| !by_name.contains(&Some(column))));
        let samples = Sample::of_columns(table, &free);
        let usual = Vec::from_iter(samples.iter().filter(|sample| words::may_name_id(&names[sample.column])));
        // A column called `ID` may only number the rows.
        if !matches!(usual[..], [only] if !only.counts_from_one) {
            let possible = samples.iter().filter(|sample| sample.may_be_ids() && !is_score(sample.column));
            candidates = holding_ids(plan, &Vec::from_iter(possible), cohort, first_lacking)?;
        }
        if candidates.is_empty() {
            candidates = usual.iter().map(|sample| sample.column).collect();
        }
    }
    let error = match candidates[..] {
        [only] => return Ok(by_name.into_iter().map(|found| found.unwrap_or(only)).collect()),
        [] => {
            let cause = format!("there is no ID column to join by; the columns are {}", quoted_list(names));
            Error::new(Code::MissingColumn, cause)
        }
        _ => {
            let list = quoted_list(candidates.iter().map(|&column| &names[column]));
            Error::new(Code::AmbiguousColumn, format!("several columns could be the student ID: {list}"))
        }
    };
    let remedy = match Some(&cohort.names[first_lacking]).filter(is_name) {
        Some(name) => format!("name the right one {} in its header, as in the cohort", quoted(name)),
        None => "name the right one \"id\" in its header".into(),
    };
    let first = &table.parts[0];
    Err(error.in_file(&first.name).in_sheet(first.sheet.clone()).with_remedy(remedy))
}

/// The first values of one column.
struct Sample {
    column: usize,
    filled: usize,
    fingerprints: HashSet<u64>,
    counts_from_one: bool,
}

impl Sample {
    fn of_columns(table: &Cohort, columns: &[usize]) -> Vec<Self> {
        let rows = table.sample(0, columns);
        let of_column = |&column: &usize| {
            let values = || rows.iter().map(|row| row.cell(column)).filter(|value| !value.is_empty());
            Self {
                column,
                filled: values().count(),
                fingerprints: values().map(|value| fingerprint(value.as_bytes(), &mut Vec::new())).collect(),
                counts_from_one: values().any(|value| value == "1"),
            }
        };
        columns.iter().map(of_column).collect()
    }

    fn may_be_ids(&self) -> bool {
        !self.counts_from_one && 10 * self.fingerprints.len() > 9 * self.filled
    }
}

/// The columns most of whose values are in the cohort's `id` column. It takes a pass over that.
fn holding_ids(plan: &Plan<'_>, samples: &[&Sample], cohort: &Cohort, id: usize) -> Result<Vec<usize>> {
    // For each value that the cohort has: the number that it is there, or the greatest if it is no plain number.
    let values = samples.iter().flat_map(|sample| &sample.fingerprints);
    let mut in_cohort: HashMap<u64, Option<usize>> = values.map(|&value| (value, None)).collect();
    let mut students = 0;
    let mut scratch = Vec::new();
    for part in (0..cohort.parts.len()).filter(|_| !samples.is_empty()) {
        // What can't be read is left for a full pass to report.
        let _ = cohort.visit_part(part, &plan.control, |batch| {
            each_id(batch, &[id], |id| {
                students += 1;
                if let Some(found) = in_cohort.get_mut(&fingerprint(id, &mut scratch)) {
                    *found = Some(String::from_utf8_lossy(id).parse().unwrap_or(usize::MAX));
                }
            });
        });
        plan.control.check()?;
    }
    let holds_ids = |sample: &&&Sample| {
        let found = Vec::from_iter(sample.fingerprints.iter().filter_map(|value| in_cohort[value]));
        2 * found.len() > sample.fingerprints.len().min(students)
            && found.iter().any(|&number| number > students.max(MAX_MARK))
    };
    Ok(samples.iter().filter(holds_ids).map(|sample| sample.column).collect())
}
