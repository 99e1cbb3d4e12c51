//! `--keep`: an earlier annotated table, matched by ID as a joined file is, of which only the places are taken.

use std::collections::BTreeSet;

use super::matching;
use crate::engine::{Classes, Given, GivenBy, Place, Reason, Status, UNPLACED};
use crate::error::{Code, Error, Result};
use crate::input::{Batch, JoinedFile, KeptTable, NONE};
use crate::note::{NoteCode, Notes};
use crate::options::ClassSections;
use crate::output::Added;
use crate::pipeline::annotated::{AddedColumns, class_prefix, placed_twice};
use crate::pipeline::{Plan, Reading};
use crate::remedy::Remedy;
use crate::rows::{ColumnRoles, IdWork, Named, ParsedRows, PlaceNames, Vocabulary};
use crate::text::{fold, quoted};

/// Reads the place of each row of the `file`, and makes each ID's placed row the one that counts.
pub(super) fn places(plan: &Plan<'_>, mut file: JoinedFile) -> Result<KeptTable> {
    let columns = AddedColumns::find(plan, &file.table.names).map_err(|error| error.in_file(&file.name))?;
    file.notes = Notes::merged([&file.notes, &columns.notes(&file.table.names, &file.name)]);
    let names = PlaceNames::with_sections(&plan.classes);
    let mut places = Vec::with_capacity(file.rows.len());
    for row in 0..file.rows.len() {
        places.push(columns.place(&file, row, &plan.classes, &names)?);

        if places[row].is_none() {
            continue;
        }
        let Some(counted) = file.row_of_id.get_mut(file.id_of_row[row] as usize) else {
            return Err(Error::new(Code::MissingId, "the row has a class but no ID")
                .at(file.location(row))
                .with_remedy("fill it in"));
        };
        let earlier = std::mem::replace(counted, row as u32) as usize;
        if earlier != row && places[earlier].is_some() {
            let id = file.ids.text(file.id_of_row[row] as usize);
            let remedy = Remedy::new("delete one row, or name each column that tells students apart").ask("id", "COL");
            return Err(placed_twice(id, file.location(earlier), file.location(row)).with_remedy(remedy));
        }
    }
    columns.check_sections(&file, &places, &plan.classes, &names)?;
    let given = |(row, place): (usize, Option<Place>)| Some(Given { place: place?, by: columns.by(plan, &file, row) });
    Ok(KeptTable { places: places.into_iter().enumerate().map(given).collect(), file })
}

impl AddedColumns {
    /// Whether a row's place holds whatever the score. Those whom a draft placed by its lines meet the same lines again.
    fn by(&self, plan: &Plan<'_>, file: &JoinedFile, row: usize) -> GivenBy {
        let is_kept = match plan.settings.draft {
            true => file.strings(row, self.reason).any(|reason| reason == Reason::Kept.to_string()),
            false => plan.settings.margin.is_none(),
        };
        if is_kept { GivenBy::Kept } else { GivenBy::WithinMargin }
    }

    /// `None` for a row that is not placed. A person may have written a section in place of the class.
    fn place(&self, file: &JoinedFile, row: usize, classes: &Classes, names: &PlaceNames) -> Result<Option<Place>> {
        let text = |column| file.rows.cell(row, column).to_trimmed_string();
        let location = |column: usize| file.location(row).in_column(&file.table.names[column]);
        let find = |text: &str| names.find(text, &Vocabulary::default());
        let unknown = |column: usize, what: &str, correction: &str| {
            Error::of_value(Code::UnknownClass, location(column), &text(column), &format!("is no {what}"))
                .with_remedy(format!("{correction}, or empty it to leave it to the rule"))
                .or_remedy("or give the rule the classes and sections that the table has")
        };
        let class = text(self.class);
        let place = match find(&class) {
            Named::Place(place) => place,
            Named::Unknown if fold(&class) != UNPLACED => {
                return Err(unknown(self.class, "class of the rule", &names.correction(&class)));
            }
            _ => {
                return Ok(match self.section.map(|column| find(&text(column))) {
                    Some(Named::Place(place)) if place.section > 0 => Some(place),
                    _ => None,
                });
            }
        };
        // A person who moves a student to a class without sections may leave the old one standing.
        let has_sections = place.section == 0 && classes.section_count(place.class.into()) > 0;
        let Some(column) = self.section.filter(|_| has_sections) else { return Ok(Some(place)) };
        let (class, section) = (&classes[usize::from(place.class)], text(column));
        let is_in_class = |found: Place| found.class == place.class && found.section > 0;
        match [find(&section), find(&format!("{class}-{section}"))] {
            [Named::Place(found), _] | [_, Named::Place(found)] if is_in_class(found) => Ok(Some(found)),
            [Named::Nothing, _] => Ok(Some(place)),
            _ => Err(unknown(column, &format!("section of {}", quoted(class)), "correct it")),
        }
    }

    /// Fails if the table has the sections of a whole class, and they would not be kept.
    fn check_sections(
        &self,
        file: &JoinedFile,
        places: &[Option<Place>],
        classes: &Classes,
        names: &PlaceNames,
    ) -> Result<()> {
        for class in 0..classes.len() {
            let is_member = |&row: &usize| places[row].is_some_and(|place| usize::from(place.class) == class);
            let members = (0..places.len()).filter(is_member);
            let Some(first) = members.clone().find(|&row| places[row].is_some_and(|place| place.section == 0)) else {
                continue;
            };
            let lost = |column: usize| {
                let cause = format!("the table has sections of {}, which would not be kept", quoted(&classes[class]));
                Error::new(Code::UnknownClass, cause).at(file.location(first).in_column(&file.table.names[column]))
            };
            let names_section = |&column: &usize| {
                let found = names.find(&file.rows.cell(first, column).to_trimmed_string(), &Vocabulary::default());
                matches!(found, Named::Place(place) if usize::from(place.class) == class && place.section > 0)
            };
            match self.section {
                Some(column) if classes.section_count(class) == 0 => {
                    let labels =
                        BTreeSet::from_iter(members.map(|row| file.rows.cell(row, column).to_trimmed_string()));
                    if !labels.contains("") {
                        return Err(lost(column)
                            .with_remedy(give_sections(&classes[class], labels))
                            .or_remedy("or empty those cells"));
                    }
                }
                Some(_) => {}
                None => {
                    if let Some(column) = (0..file.table.names.len()).find(names_section) {
                        let name = Added::Section.name(class_prefix(&file.table.names[self.class]).unwrap_or_default());
                        return Err(lost(column).with_remedy(format!("name that column {}", quoted(&name))));
                    }
                }
            }
        }
        Ok(())
    }
}

/// The remedy that gives a `class` the sections with these `labels`, which are names or else numbers.
fn give_sections(class: &str, labels: BTreeSet<String>) -> Remedy {
    let numbers = labels.iter().map(|label| label.parse().ok()).collect::<Option<Vec<usize>>>();
    let (count, names) = match numbers.and_then(|numbers| numbers.into_iter().max()) {
        Some(highest) => (highest, Vec::new()),
        None => (labels.len(), Vec::from_iter(labels)),
    };
    let sections = ClassSections { class: class.into(), count, names };
    let remedy = Remedy::new("give the rule those sections");
    match sections.check() {
        Ok(()) => remedy.add("sections", [sections.to_string()]),
        Err(_) => remedy.ask("sections", "CLASS=N"),
    }
}

/// Fails if the table places nobody of the cohort, who would otherwise all be placed afresh.
pub(super) fn require_a_match(kept: &KeptTable) -> Result<()> {
    let KeptTable { file, places, .. } = kept;
    if matching::students(file).any(|(number, row)| file.matches.is_matched[number] && places[row].is_some()) {
        return Ok(());
    }
    Err(Error::new(Code::NoMatch, "no student of the cohort is placed in this table, so there is nothing to keep")
        .in_file(&file.name)
        .with_remedy("check that it is the right table, and that both write their IDs alike"))
}

/// On who is new and who is gone. It takes a pass.
pub(in crate::pipeline) fn notes(reading: &Reading<'_>) -> Result<Notes> {
    let Some(KeptTable { file, places, .. }) = reading.cohort.joined.kept.as_deref() else {
        return Ok(Notes::default());
    };
    let roles = ColumnRoles { id: file.id.clone(), ..ColumnRoles::default() };
    let mut notes = Notes::merged([&file.notes, &file.table.notes(&roles), &matching::respelled(file)]);
    let mut is_taken = vec![false; places.len()];
    let look_up = |batch: &Batch<'_>, _: &ParsedRows| file.look_up(&reading.roles.id, batch);
    reading.map_batches(IdWork::Skip, look_up, |batch, parsed, rows| {
        for (row, (&status, old)) in parsed.keys.status.iter().zip(rows).enumerate() {
            let is_placed = old != NONE && places[old as usize].is_some();
            match status {
                Status::Rejected if is_placed => {
                    is_taken[old as usize] = true;
                    notes.add(NoteCode::SeatLost, || reading.example(batch, row));
                }
                Status::Unplaced(Reason::Duplicate) => {}
                _ if !status.is_student() => {}
                _ if is_placed && std::mem::replace(&mut is_taken[old as usize], true) => {
                    notes.add(NoteCode::SharedId, || reading.example(batch, row));
                }
                // One who was unplaced and still has no score is nothing new.
                Status::Unplaced(_) if old != NONE => {}
                _ if !is_placed => notes.add(NoteCode::Newcomers, || reading.example(batch, row)),
                _ => {}
            }
        }
        Ok(())
    })?;
    for row in (0..places.len()).filter(|&row| places[row].is_some() && !is_taken[row]) {
        notes.add(NoteCode::Gone, || matching::describe(file, file.id_of_row[row] as usize, row));
    }
    Ok(notes)
}
