//! `--pivot`: reading a table with a row for each student and subject into one with a row for each student.

mod gather;

use self::gather::{Gathered, LongColumns};
use super::{Plan, Reading, columns, read};
use crate::engine::Recipe;
use crate::engine::key::Order;
use crate::error::{Code, Error, Result};
use crate::input::{Cohort, Part, Pivoted, UsedFields};
use crate::note::{NoteCode, Notes};
use crate::options::{LineRange, Pivot, SummaryRows};
use crate::rows::words::is_name_heading;
use crate::rows::{ColumnRoles, Holds, NumericColumn, Role, Vocabulary};
use crate::table::{Header, find_column, find_id_columns};
use crate::text::{fold_name, quoted};

/// The columns of `--pivot` in a table, if it has both.
fn find_columns(plan: &Plan<'_>, table: &Cohort) -> Option<Result<[usize; 2]>> {
    let Pivot { subject, mark } = plan.settings.pivot.as_ref()?;
    let find = |name| find_column(&table.names, name, "pivot").map_err(|error| error.in_file(&table.parts[0].name));
    Some(find(subject).and_then(|subject| Ok([subject, find(mark)?])))
}

/// Pivots the cohort if it has the columns. Without a joined file that might have them, it must.
pub(super) fn cohort(plan: &Plan<'_>, cohort: Cohort) -> Result<Cohort> {
    match find_columns(plan, &cohort) {
        Some(Ok(columns)) => {
            let id =
                find_id_columns(&cohort.names, &plan.key.id).map_err(|error| error.in_file(&cohort.parts[0].name))?;
            Ok(pivot(plan, cohort, id, columns, LineRange::merged(&plan.settings.rows))?.0)
        }
        Some(Err(error)) if plan.settings.join.is_empty() => Err(error),
        _ => Ok(cohort),
    }
}

/// Pivots a joined table if it has the columns, and returns it with its `id` columns.
pub(super) fn joined(plan: &Plan<'_>, table: Cohort, id: Vec<usize>) -> Result<(Cohort, Vec<usize>)> {
    let Some(Ok(columns)) = find_columns(plan, &table) else { return Ok((table, id)) };
    table.require(columns)?;
    pivot(plan, table, id, columns, Vec::new())
}

/// Fails unless the cohort or a joined file had the columns.
pub(super) fn require_one(plan: &Plan<'_>, cohort: &Cohort) -> Result<()> {
    let is_pivoted =
        cohort.pivoted().is_some() || cohort.joined.files.iter().any(|file| file.table.pivoted().is_some());
    let Some(Pivot { subject, mark }) = plan.settings.pivot.as_ref().filter(|_| !is_pivoted) else { return Ok(()) };
    let cause = format!("neither the cohort nor a joined file has both {} and {}", quoted(subject), quoted(mark));
    Err(Error::new(Code::MissingColumn, cause).with_remedy("give --pivot the columns of the subject and the mark"))
}

fn pivot(
    plan: &Plan<'_>,
    mut long: Cohort,
    id: Vec<usize>,
    [subject, mark]: [usize; 2],
    student_lines: Vec<LineRange>,
) -> Result<(Cohort, Vec<usize>)> {
    if subject == mark || id.contains(&subject) || id.contains(&mark) {
        return Err(Error::bad_rule("the subject, the mark and the ID of --pivot must be different columns")
            .with_remedy("name the subject's column first, and then the mark's"));
    }
    // A student's ID and name are often merged down over their subjects.
    for part in &mut long.parts {
        part.source.fill_merged_cells(&UsedFields {
            groups: (0..part.header().names.len()).collect(),
            ..UsedFields::default()
        });
    }
    let roles = ColumnRoles {
        names: long.names.clone(),
        id: id.clone(),
        numeric: vec![NumericColumn::new(mark, Role::Score, Holds::Numbers)],
        recipe: Recipe::sum(1),
        score_order: if plan.key.lower_is_better { Order::Ascending } else { Order::Descending },
        vocabulary: Vocabulary::new(&plan.key.absent).with_grades(&plan.key.points),
        finds_summary_rows: plan.settings.summary_rows != Some(SummaryRows::None) && student_lines.is_empty(),
        student_lines,
        decimal: plan.settings.decimal,
        ..ColumnRoles::default()
    };
    columns::check_unmerged(&long, &roles)?;
    let others = Vec::from_iter((0..long.names.len()).filter(|column| ![subject, mark].contains(column)));
    let find_all = |wanted: &[String]| {
        Vec::from_iter(wanted.iter().filter_map(|name| find_column(&long.names, name, "pivot").ok()))
    };
    let mut names = find_all(&plan.settings.name);
    names.extend(others.iter().filter(|&&column| is_name_heading(&long.names[column])));
    let of_student = [names.clone(), find_all(&plan.hints.column_names)].concat();
    let columns = LongColumns { subject, mark, others, names, of_student };
    let (reading, gathered) = read(
        plan,
        long,
        |_| Ok(roles.clone()),
        |reading, observed| {
            reading.students.doubt(&reading.cohort, &roles).map_or(Ok(()), Err)?;
            gather::run(reading, &columns, observed)
        },
    )?;
    into_cohort(reading, &columns, gathered)
}

fn into_cohort(reading: Reading<'_>, columns: &LongColumns, gathered: Gathered) -> Result<(Cohort, Vec<usize>)> {
    let Reading { cohort: long, roles, formats, students, .. } = reading;
    let mut notes = Notes::merged([&long.notes(&roles), &students.notes(&Notes::default()), &gathered.notes]);
    let (dropped, kept): (Vec<_>, Vec<_>) = (0..columns.others.len()).partition(|&index| gathered.varies[index]);
    for index in dropped {
        notes.add(NoteCode::DroppedColumn, || quoted(&long.names[columns.others[index]]));
    }
    let mut names = Vec::from_iter(kept.iter().map(|&index| long.names[columns.others[index]].clone()));
    if let Some(taken) =
        gathered.subjects.iter().find(|subject| names.iter().any(|name| fold_name(name) == fold_name(subject)))
    {
        return Err(Error::new(
            Code::ColumnClash,
            format!("the subject {} is also the name of a column", quoted(taken)),
        )
        .in_file(&long.parts[0].name)
        .with_remedy("rename the column"));
    }
    names.extend(gathered.subjects);
    let position = |column: &usize| kept.iter().position(|&index| columns.others[index] == *column);
    let id = roles.id.iter().filter_map(position).collect();
    let origin_columns = long.origin_columns.iter().filter_map(position).collect();
    let pivoted = Pivoted {
        inputs: long.describe(&formats),
        notes,
        header: Header::new(names, None)?,
        students: gathered.students,
        kept,
        marks: gathered.marks,
        mark_column: columns.mark,
        decimal_marks: (0..long.parts.len()).map(|part| formats.of(part, columns.mark)).collect(),
        rows_by_subject: gathered.rows_by_subject,
        long,
    };
    let mut cohort = Cohort::new(vec![Part::new(Box::new(pivoted), Vec::new())])?;
    cohort.origin_columns = origin_columns;
    Ok((cohort, id))
}
