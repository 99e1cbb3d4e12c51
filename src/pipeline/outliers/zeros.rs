//! Warning of scores of 0 that look like absences, by their number or by the rest of their rows.

use super::{each_batch, each_cheap_batch, example};
use crate::error::Result;
use crate::input::Batch;
use crate::note::{Example, NoteCode, Notes};
use crate::pipeline::Reading;
use crate::remedy::Remedy;
use crate::rows::{Cells, ParsedRows};
use crate::table::zeros::{Clue, Others};
use crate::table::{Columns, SampleRow};
use crate::text::{counted, quoted, thousands};

/// The rows of more students with 0 than this are not kept.
const MAX_KEPT: usize = 20_000;
/// A remedy excludes no more students than this by their IDs.
const MAX_EXCLUDED: usize = 20;

/// `zeros` is how many students scored 0, and `is_heap` says that they are too many.
pub(super) fn notes(reading: &Reading<'_>, zeros: u64, is_heap: bool) -> Result<Notes> {
    let mut notes = Notes::default();
    let mut found = Found::new(reading);
    let has_other_columns = !found.others.columns.is_empty() && !reading.roles.is_frequency_table();
    if zeros == 0 || !(is_heap || has_other_columns) {
        return Ok(notes);
    }
    let are_all_seen = each_cheap_batch(reading, |batch, parsed| found.add(batch, parsed))?;
    let mut clues = found.others.clues(&found.rows);
    // A doubt is worth a pass, to count the students and to see who else has their status.
    if !are_all_seen && (is_heap || clues.iter().any(Option::is_some)) {
        found = Found::new(reading);
        each_batch(reading, |batch, parsed| found.add(batch, parsed))?;
        clues = found.others.clues(&found.rows);
    }
    let clues = clues.into_iter().enumerate().filter_map(|(index, clue)| Some((index, clue?)));
    let suspects = Vec::from_iter(clues.filter(|_| has_other_columns));
    if let Some(&(first, clue)) = suspects.first() {
        let count = counted(suspects.len() as u64, "student");
        let why = describe(reading, &found.rows[first], clue);
        let start = Example::from(format!("{count} may not have sat, as "));
        notes.add(NoteCode::ManyZeros, || start.then(found.places[first].clone()).then(format!(" {why}")));
        if !is_heap && (suspects.len() as u64) < zeros {
            notes.set_remedies(NoteCode::ManyZeros, found.remedies_for_some(&suspects));
        }
    } else if let Some(first) = found.places.first().filter(|_| is_heap) {
        let count = thousands(zeros);
        notes.add(NoteCode::ManyZeros, || {
            Example::from(format!("{count} are far more than the scores above them, the first at ")).then(first.clone())
        });
    } else if (found.rows.len() as u64) < zeros && found.others.could_tell() {
        let (seen, all) = (thousands(found.rows.len() as u64), thousands(zeros));
        notes.add(NoteCode::Unchecked, || format!("only {seen} of {all} scores of 0 were checked for an absence"));
    }
    Ok(notes)
}

fn describe(reading: &Reading<'_>, row: &SampleRow, clue: Clue) -> String {
    let name = |column| quoted(&Columns { names: &reading.roles.names, sample: &[] }.name(column));
    match clue {
        Clue::NoMark { column } => format!("has no mark in {}", name(column)),
        Clue::Status { column } => {
            format!("has {} in {}, like nobody who scored", quoted(row.cell(column)), name(column))
        }
    }
}

/// The students with 0, each with a row, a place for a message and perhaps an ID, and what the others are like.
struct Found<'a> {
    reading: &'a Reading<'a>,
    rows: Vec<SampleRow>,
    places: Vec<Example>,
    ids: Vec<Option<String>>,
    others: Others,
}

impl<'a> Found<'a> {
    fn new(reading: &'a Reading<'a>) -> Self {
        Self { reading, rows: Vec::new(), places: Vec::new(), ids: Vec::new(), others: Others::new(&reading.roles) }
    }

    fn add(&mut self, batch: &Batch<'_>, parsed: &ParsedRows) {
        parsed.keys.each_scored(|row, _, key| {
            if key[0] != 0 {
                self.others.add(batch, row, parsed.keys.score_order.score(key));
            } else if self.rows.len() < MAX_KEPT && parsed.keys.count(row) > 0 {
                self.rows.push(batch.sample_row(row, &self.others.columns));
                self.places.push(example(self.reading, batch, row));
                self.ids.push(batch.id(row, &self.reading.roles.id));
            }
        });
    }

    /// The remedies where other students earned their 0. Each of the `suspects` is an index in `rows`, with its clue.
    fn remedies_for_some(&self, suspects: &[(usize, Clue)]) -> Vec<Remedy> {
        let if_absent = Remedy::new("if they were absent, leave them out");
        let ids: Option<Vec<_>> = suspects.iter().map(|&(index, _)| self.ids[index].as_deref()).collect();
        let (first, clue) = suspects[0];
        let (Clue::NoMark { column } | Clue::Status { column }) = clue;
        let text = self.rows[first].cell(column);
        let tells_them_apart = suspects.iter().all(|&(index, _)| self.rows[index].cell(column) == text)
            && self.rows.iter().filter(|row| row.cell(column) == text).count() == suspects.len();
        let name = Columns { names: &self.reading.roles.names, sample: &[] }.name(column);
        let for_suspects = match (ids, clue) {
            (Some(ids), _) if ids.len() <= MAX_EXCLUDED => if_absent.add("exclude", ids),
            (_, Clue::Status { .. }) if tells_them_apart => if_absent.add("where", [format!("{name}!={text}")]),
            _ => "if they were absent, leave their scores blank".into(),
        };
        vec![for_suspects, Remedy::new("if every 0 means absent, say so").add("absent", ["0"])]
    }
}
