//! Reading each row's place from a kept table, which people may have edited.

use std::collections::BTreeSet;

use crate::engine::{GivenBy, Place, Reason, UNPLACED};
use crate::error::{Code, Error, Result};
use crate::input::JoinedFile;
use crate::note::{Example, NoteCode, Notes};
use crate::options::ClassSections;
use crate::output::Added;
use crate::pipeline::{AddedColumns, Plan};
use crate::remedy::Remedy;
use crate::rows::{Named, PlaceNames, Vocabulary};
use crate::text::{fold, quoted};

pub(super) struct PlaceReader<'a> {
    plan: &'a Plan<'a>,
    columns: AddedColumns,
    names: PlaceNames,
}

impl<'a> PlaceReader<'a> {
    pub(super) fn new(plan: &'a Plan<'a>, file: &JoinedFile) -> Result<Self> {
        let columns = AddedColumns::find(plan, &file.table.names).map_err(|error| error.in_file(&file.name))?;
        Ok(Self { plan, columns, names: PlaceNames::with_sections(&plan.classes) })
    }

    /// On the table's columns.
    pub(super) fn notes(&self, file: &JoinedFile) -> Notes {
        self.columns.notes(&file.table.names, &file.name)
    }

    /// Whether a row's place holds whatever the score. Those whom a draft placed by its lines meet the same lines again.
    pub(super) fn by(&self, file: &JoinedFile, row: usize) -> GivenBy {
        let Self { plan, columns, .. } = self;
        let is_kept = match plan.settings.draft {
            true => file.strings(row, columns.reason).any(|reason| reason == Reason::Kept.to_string()),
            false => plan.settings.margin.is_none(),
        };
        if is_kept { GivenBy::Kept } else { GivenBy::WithinMargin }
    }

    /// `None` for a row that is not placed. A person may have written a section in place of the class.
    pub(super) fn place(&self, file: &JoinedFile, row: usize, notes: &mut Notes) -> Result<Option<Place>> {
        let (Self { columns, names, .. }, classes) = (self, &self.plan.classes);
        let text = |column| file.rows.cell(row, column).to_trimmed_string();
        let location = |column: usize| file.location(row).in_column(&file.table.names[column]);
        let find = |text: &str| names.find(text, &Vocabulary::default());
        let unknown = |column: usize, what: &str, correction: &str| {
            Error::of_value(Code::UnknownClass, location(column), &text(column), &format!("is no {what}"))
                .with_remedy(format!("{correction}, or empty it to leave it to the rule"))
                .or_remedy("or give the rule the classes and sections that the table has")
        };
        let class = text(columns.class);
        let place_in = |column: usize| match find(&text(column)) {
            Named::Place(place) => Some((column, place)),
            _ => None,
        };
        let named_section = || columns.section.and_then(place_in).filter(|(_, place)| place.section > 0);
        // There is no telling which of two cells a person changed last.
        let mut note_unclear = |taken: usize, ignored: usize| {
            let cell = |column: usize| format!("{} in {}", quoted(&text(column)), quoted(&file.table.names[column]));
            notes.add(NoteCode::UnclearPlace, || {
                Example::from(file.location(row)).then(format!(", where {} counts, not {}", cell(taken), cell(ignored)))
            });
        };
        let place = match find(&class) {
            Named::Place(place) if place.section > 0 => return Ok(Some(place)),
            Named::Place(place) => place,
            Named::Unknown if fold(&class) != UNPLACED => {
                return Err(unknown(columns.class, "class of the rule", &names.correction(&class)));
            }
            _ if let Some((column, section)) = named_section() => {
                note_unclear(column, columns.class);
                return Ok(Some(section));
            }
            _ => {
                if let Some((column, _)) = columns.earlier_class.filter(|_| class.is_empty()).and_then(place_in) {
                    note_unclear(columns.class, column);
                }
                return Ok(None);
            }
        };
        let has_sections = classes.section_count(place.class.into()) > 0;
        if !has_sections && let Some((column, _)) = named_section() {
            note_unclear(columns.class, column);
        }
        let Some(column) = columns.section.filter(|_| has_sections) else { return Ok(Some(place)) };
        let (class, section) = (&classes[usize::from(place.class)], text(column));
        let is_in_class = |found: Place| found.class == place.class && found.section > 0;
        match [find(&section), find(&format!("{class}-{section}"))] {
            [Named::Place(found), _] | [_, Named::Place(found)] if is_in_class(found) => Ok(Some(found)),
            [Named::Nothing, _] => Ok(Some(place)),
            _ => Err(unknown(column, &format!("section of {}", quoted(class)), "correct it")),
        }
    }

    /// Fails if the table has the sections of a whole class, and they would not be kept.
    pub(super) fn check_sections(&self, file: &JoinedFile, places: &[Option<Place>]) -> Result<()> {
        let (Self { columns, names, .. }, classes) = (self, &self.plan.classes);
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
            match columns.section {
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
                        let name = Added::Section.name(&columns.prefix);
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
