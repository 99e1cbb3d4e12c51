//! A pass over the cohort, to find joined scores that reach too few students, or too many.

use std::hash::BuildHasher;

use crate::control::Stage;
use crate::error::Result;
use crate::input::Cohort;
use crate::note::{NoteCode, Notes};
use crate::pipeline::Plan;
use crate::rows::{Cells, ColumnRoles, RowParser, write_id};
use crate::text::{fold, quoted, thousands};

/// A file may lack one student in this many, or two students, without a warning.
const USUAL_ABSENCE: u64 = 10;

/// One student of a batch.
struct Student {
    row: usize,
    /// A hash of their group. Never 0.
    group: u64,
    joined_row: Option<usize>,
}

/// On the joined files that give a score.
pub(super) fn notes(plan: &Plan<'_>, cohort: &Cohort, roles: &ColumnRoles) -> Result<Notes> {
    let mut notes = Notes::default();
    for (index, file) in cohort.joined.files.iter().enumerate() {
        let is_own = |&column: &usize| cohort.joined_column(column).is_some_and(|joined| joined.file == index);
        let Some(column) = roles.score_columns().find(is_own) else { continue };
        let (mut students, mut lacking, mut group_of_row) = (0, 0, vec![0; file.rows.len()]);
        cohort.scan(
            plan.pass(Stage::Checking),
            Vec::new,
            |values, batch, found: &mut Vec<Student>| {
                let filtered = RowParser::filtered(roles, batch, roles.decimal.unwrap_or(batch.part.usual_mark()));
                found.clear();
                for row in (0..batch.len()).filter(|&row| !filtered[row]) {
                    values.clear();
                    write_id(batch, row, roles.groups.columns(), values);
                    let group =
                        foldhash::quality::FixedState::default().hash_one(fold(&String::from_utf8_lossy(values)));
                    let joined_row = batch.joined_row(row, column).map(|(_, row)| row);
                    found.push(Student { row, group: group.max(1), joined_row });
                }
                Ok(())
            },
            |batch, found| {
                students += found.len() as u64;
                for &Student { row, group, joined_row } in &*found {
                    match joined_row.map(|joined| std::mem::replace(&mut group_of_row[joined], group)) {
                        None => lacking += 1,
                        Some(earlier) if earlier != 0 && earlier != group => notes.add(NoteCode::SharedId, || {
                            format!(
                                "{} ({})",
                                batch.location(row),
                                quoted(&batch.id(row, &roles.id).unwrap_or_default())
                            )
                        }),
                        Some(_) => {}
                    }
                }
                Ok(())
            },
        )?;
        // With partial totals, a subject may be for only some.
        if lacking > (students / USUAL_ABSENCE).max(2) && !roles.partial_totals {
            notes.add(NoteCode::NotJoined, || {
                format!("{} lacks {} of {}", file.name, thousands(lacking), thousands(students))
            });
        }
    }
    Ok(notes)
}
