//! Reading each student's ID, class and section from an annotated table.

use std::path::Path;

use super::matching::{Matcher, Place, Row, SEPARATOR};
use crate::control::Stage;
use crate::engine::UNPLACED;
use crate::error::{Code, Error, Location, Result};
use crate::input::{self, Batch, Cohort, InputFile};
use crate::note::Notes;
use crate::output::Added;
use crate::pipeline::{AddedColumns, Plan, read};
use crate::remedy::Remedy;
use crate::rows::{Cells, ColumnRoles, Fault, fingerprint};
use crate::table::{Columns, find_column, find_id_columns};
use crate::text::trim_bytes;

/// A table that has been read.
pub(super) struct AnnotatedTable {
    cohort: Cohort,
    columns: PlacementColumns,
    /// How many unplaced rows have no ID.
    pub without_id: u64,
}

pub(super) struct PlacementColumns {
    id: Vec<usize>,
    /// The parts of a student's name, or why the table has none of that name.
    name: Result<Vec<usize>>,
    added: AddedColumns,
}

/// The students of one batch.
#[derive(Default)]
struct Students {
    /// Their encoded [`Row`]s, end to end.
    bytes: Vec<u8>,
    /// The fingerprint of each one's ID, and where they end in `bytes`.
    ends: Vec<(u64, usize)>,
    without_id: u64,
}

pub(super) fn open(plan: &Plan<'_>, path: &Path, files: &[InputFile]) -> Result<(Cohort, PlacementColumns)> {
    let mut hints = plan.hints.clone();
    hints.column_names.push(Added::Class.name(plan.prefix()));
    let cohort = input::open(files, &hints, &plan.control)?;
    let names = &cohort.names;
    let added = AddedColumns::find(plan, names).map_err(|error| error.in_file(path))?;
    let id = find_id_columns(names, &plan.settings.id).map_err(|error| error.in_file(path))?;
    let name =
        plan.settings.name.iter().map(|name| find_column(names, name, "name").map_err(|error| error.in_file(path)));
    let name = name.filter(|found| !found.as_ref().is_ok_and(|column| id.contains(column))).collect();
    let columns = PlacementColumns { id, name, added };
    Ok((cohort, columns))
}

/// Gives every student's row of the old table and the new one to a matcher.
pub(super) fn read_both(
    plan: &Plan<'_>,
    [old, new]: [(Cohort, PlacementColumns); 2],
) -> Result<([AnnotatedTable; 2], Matcher)> {
    // One table with names is enough.
    if let (Err(_), Err(error)) = (&old.1.name, &new.1.name) {
        return Err(error.clone());
    }
    let (old, matcher) = AnnotatedTable::read(plan, old, 0, || Ok(Matcher::new()))?;
    // A matcher can't give rows back, so a second try at the new table needs the old one's again.
    let mut unused = Some(matcher);
    let with_old_rows = || match unused.take() {
        Some(matcher) => Ok(matcher),
        None => old.columns.scan(plan, &old.cohort, 0, Matcher::new()).map(|(matcher, _)| matcher),
    };
    let (new, matcher) = AnnotatedTable::read(plan, new, 1, with_old_rows)?;
    Ok(([old, new], matcher))
}

impl AnnotatedTable {
    fn read(
        plan: &Plan<'_>,
        (cohort, columns): (Cohort, PlacementColumns),
        side: usize,
        mut new_matcher: impl FnMut() -> Result<Matcher>,
    ) -> Result<(Self, Matcher)> {
        let (reading, (matcher, without_id)) = read(
            plan,
            cohort,
            |_| Ok(ColumnRoles::default()),
            |reading, _| columns.scan(plan, &reading.cohort, side, new_matcher()?),
        )?;
        Ok((Self { cohort: reading.cohort, columns, without_id }, matcher))
    }

    pub(super) fn id_names(&self) -> Vec<String> {
        let name = |&column: &usize| match &self.cohort.names[column] {
            name if name.is_empty() => format!("@{}", column + 1),
            name => name.clone(),
        };
        self.columns.id.iter().map(name).collect()
    }

    /// The heading for the students' names, if the table has them.
    pub(super) fn name_heading(&self) -> Option<String> {
        match *self.columns.name() {
            [] => None,
            [only] => Some(Columns { names: &self.cohort.names, sample: &[] }.name(only)),
            _ => Some("name".into()),
        }
    }

    pub(super) fn location(&self, place: Place) -> Location {
        self.cohort.parts[place.part as usize].location(place.line)
    }

    pub(super) fn notes(&self) -> Notes {
        let Self { cohort, columns, .. } = self;
        let roles = ColumnRoles { id: columns.id.clone(), ..ColumnRoles::default() };
        Notes::merged([&cohort.notes(&roles), &columns.added.notes(&cohort.names, &cohort.parts[0].name)])
    }
}

impl PlacementColumns {
    fn name(&self) -> &[usize] {
        self.name.as_deref().unwrap_or_default()
    }

    /// Gives every student's row to the `matcher`. Also returns how many unplaced rows have no ID.
    fn scan(&self, plan: &Plan<'_>, table: &Cohort, side: usize, mut matcher: Matcher) -> Result<(Matcher, u64)> {
        let mut without_id = 0;
        table.scan(
            plan.pass(Stage::Checking),
            || (),
            |(), batch, students| self.read_batch(&table.names, batch, side, students),
            |_, students: &mut Students| {
                without_id += students.without_id;
                let mut start = 0;
                students.ends.iter().try_for_each(|&(fingerprint, end)| {
                    matcher.add(fingerprint, &students.bytes[std::mem::replace(&mut start, end)..end])
                })
            },
        )?;
        Ok((matcher, without_id))
    }

    fn read_batch(&self, names: &[String], batch: &Batch<'_>, side: usize, students: &mut Students) -> Result<()> {
        students.bytes.clear();
        students.ends.clear();
        students.without_id = 0;
        let (mut scratch, mut formatted, mut loose_form) = (Vec::new(), Vec::new(), Vec::new());
        let mut append = |row, column, out: &mut Vec<u8>| {
            let text = unescaped(trim_bytes(batch.cell(row, column, &mut scratch).text(&mut formatted)));
            out.extend_from_slice(text);
            !text.is_empty()
        };
        let (mut id, mut class, mut section) = (Vec::new(), Vec::new(), Vec::new());
        // A row of the wrong length may have its class in another column, or have lost it.
        let first_fault = batch.wrong_field_counts().first().copied();
        for row in 0..first_fault.map_or(batch.len(), |fault| fault.row) {
            [&mut id, &mut class, &mut section].into_iter().for_each(Vec::clear);
            if !append(row, self.added.class, &mut class) {
                continue;
            }
            if let Some(column) = self.added.section {
                append(row, column, &mut section);
            }
            let mut empty_column = None;
            for (index, &column) in self.id.iter().enumerate() {
                if index > 0 {
                    id.push(SEPARATOR);
                }
                if !append(row, column, &mut id) {
                    empty_column.get_or_insert(column);
                }
            }
            match empty_column {
                Some(_) if class == UNPLACED.as_bytes() => students.without_id += 1,
                Some(column) => {
                    return Err(Error::new(Code::MissingId, "the row has a class but no ID")
                        .at(batch.location(row).in_column(&names[column]))
                        .with_remedy(Remedy::new("fill it in, or name another column").ask("id", "COL")));
                }
                None => {
                    let place = Place { part: batch.part_index as u32, line: batch.line(row) };
                    // pandas writes whole numbers so in a column that has gaps.
                    let section = section.strip_suffix(b".0").unwrap_or(&section);
                    let name = batch.name(row, self.name()).unwrap_or_default();
                    Row { side, place, class: &class, section, name: unescaped(name.as_bytes()), id: &id }
                        .encode(&mut students.bytes);
                    students.ends.push((fingerprint(&id, &mut loose_form), students.bytes.len()));
                }
            }
        }
        let Some(fault) = first_fault else { return Ok(()) };
        let error = Fault::FieldCount(fault).to_error(batch, fault.row, batch.location(fault.row), names);
        Err(error.with_remedy("correct it, or write the table again with `cutline split`"))
    }
}

/// Without the apostrophe that CSV output may have before text that looks like a formula.
fn unescaped(text: &[u8]) -> &[u8] {
    if let [b'\'', b'=' | b'+' | b'-' | b'@', ..] = text { &text[1..] } else { text }
}
