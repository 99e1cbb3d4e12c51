//! Finding the rows of the student whom `--explain` names.

use std::sync::Mutex;

use super::found::{Found, identify, read};
use crate::engine::{Outcome, Reason};
use crate::error::{Code, Error, Result};
use crate::note::Notes;
use crate::output::PlacedRows;
use crate::parallel::{into_inner, lock};
use crate::pipeline::Reading;
use crate::remedy::Remedy;
use crate::rows::{Cells, JOINER, fingerprint, is_nearly_same, note_for_match};
use crate::text::{normalize, quoted, trim, trim_bytes};

/// An ID may be used again in every group.
const MAX_ROWS: usize = 10_000;
const MAX_RESULTS: usize = 100;

pub(crate) struct Search {
    /// An ID, or a group's values and an ID, with `/` between them.
    wanted: String,
    /// The fingerprint of each ending of `wanted` that could be the last part of an ID.
    endings: Vec<u64>,
    found: Mutex<Vec<Found>>,
    /// The rows whose ID is only nearly the wanted one.
    similar: Mutex<Vec<Found>>,
}

impl Search {
    pub(crate) fn new(wanted: &str) -> Self {
        let wanted = trim(wanted);
        let starts = wanted.match_indices('/').map(|(slash, _)| slash + 1).chain([0]);
        let endings = starts.map(|start| fingerprint(&wanted.as_bytes()[start..], &mut Vec::new())).collect();
        Self { wanted: wanted.to_owned(), endings, found: Mutex::default(), similar: Mutex::default() }
    }

    /// The rows whose ID ends much as the wanted one does. This is the quick test that every row gets.
    pub(crate) fn candidates(&self, reading: &Reading<'_>, rows: &PlacedRows<'_>) -> Vec<usize> {
        let (mut candidates, mut formatted, mut scratch) = (Vec::new(), Vec::new(), Vec::new());
        let Some(&last_part) = reading.roles.id.last() else { return candidates };
        rows.batch.each_cell(last_part, |row, cell| {
            let ending = trim_bytes(cell.text(&mut formatted));
            if !ending.is_empty() && self.endings.contains(&fingerprint(ending, &mut scratch)) {
                candidates.push(row);
            }
        });
        candidates
    }

    pub(crate) fn add(&self, reading: &Reading<'_>, rows: &PlacedRows<'_>, candidates: &[usize]) -> Result<()> {
        let found = &mut *lock(&self.found);
        let similar = &mut *lock(&self.similar);
        for &row in candidates {
            let (id, group) = identify(reading, rows, row);
            if self.wanted == id || normalize(&self.wanted) == normalize(&with_group(&group, &id)) {
                found.push(read(reading, rows, row));
            } else if self.near_spelling(&group, &id).is_some() && similar.len() <= MAX_ROWS {
                similar.push(read(reading, rows, row));
            }
            if found.len() > MAX_ROWS {
                return Err(ambiguous(&self.wanted, found));
            }
        }
        Ok(())
    }

    /// The `id`, with or without its `group`, if that is nearly the wanted text.
    fn near_spelling(&self, group: &[String], id: &str) -> Option<String> {
        let is_near = |text: &String| is_nearly_same(&in_parts(text), &in_parts(&self.wanted));
        [id.to_owned(), with_group(group, id)].into_iter().find(is_near)
    }

    /// The spelling that stands in for the wanted one, if no row has that and just one spelling is nearly the same.
    fn only_near_spelling(&self) -> Option<String> {
        let is_missing = lock(&self.found).is_empty();
        let similar = lock(&self.similar);
        let mut spellings = similar.iter().filter_map(|row| self.near_spelling(&row.group, &row.id));
        let first = spellings.next()?;
        (is_missing && similar.len() <= MAX_ROWS && spellings.all(|other| other == first)).then_some(first)
    }

    /// Says so if the student was found under another spelling.
    pub(crate) fn notes(&self) -> Notes {
        let mut notes = Notes::default();
        if let Some(spelling) = self.only_near_spelling() {
            let code = note_for_match(&in_parts(&self.wanted), &in_parts(&spelling));
            notes.add(code, || format!("{} is {}", quoted(&self.wanted), quoted(&spelling)));
        }
        notes
    }

    /// The rows to tell of. A letter takes just one, since others with the same ID may be other children's.
    pub(super) fn finish(self, is_for_letter: bool) -> Result<Vec<Found>> {
        let is_respelled = self.only_near_spelling().is_some();
        let mut similar = into_inner(self.similar);
        let mut found = if is_respelled { std::mem::take(&mut similar) } else { into_inner(self.found) };
        if found.iter().any(|row| row.id == self.wanted) {
            found.retain(|row| row.id == self.wanted);
        }
        let is_superseded = |row: &Found| row.outcome == Outcome::Unplaced(Reason::Duplicate);
        let (superseded, mut found): (Vec<_>, Vec<_>) = found.into_iter().partition(is_superseded);
        found.iter_mut().for_each(|row| row.supersedes = superseded.iter().any(|other| other.group == row.group));
        let rejected =
            Vec::from_iter(found.iter().filter(|row| row.outcome == Outcome::Rejected).map(|row| row.group.clone()));
        found
            .iter_mut()
            .for_each(|row| row.has_rejected_row = row.outcome != Outcome::Rejected && rejected.contains(&row.group));
        // A row that is not in the cohort matters only if the ID has no better one.
        let standing = |row: &Found| match row.outcome {
            Outcome::Placed(_) | Outcome::Unplaced(_) => 0,
            Outcome::Rejected => 1,
            Outcome::Filtered => 2,
            Outcome::NotStudent => 3,
        };
        let Some(best) = found.iter().map(standing).min() else {
            let error = Error::new(Code::BadOption, format!("no student has the ID {}", quoted(&self.wanted)));
            let choose = |row: &Found| {
                Remedy::new("choose an ID that is nearly the same").set("explain", with_group(&row.group, &row.id))
            };
            return Err(match similar.is_empty() {
                true => error
                    .with_remedy("give the ID as the input has it, with / between the parts of one in several columns"),
                false => error.with_remedies(similar.iter().take(MAX_RESULTS).map(choose)),
            });
        };
        let mut groups = std::collections::HashSet::new();
        found.retain(|row| standing(row) == best && (best == 0 || groups.insert(row.group.clone())));
        if found.len() > if is_for_letter { 1 } else { MAX_RESULTS } {
            return Err(ambiguous(&self.wanted, &found));
        }
        Ok(found)
    }
}

/// An ID as it is shown, in the form in which IDs are compared.
fn in_parts(id: &str) -> Vec<u8> {
    id.bytes().map(|byte| if byte == b'/' { JOINER } else { byte }).collect()
}

fn with_group(group: &[String], id: &str) -> String {
    group.iter().map(|value| format!("{value}/")).collect::<String>() + id
}

fn ambiguous(wanted: &str, found: &[Found]) -> Error {
    let cause = format!("several rows have the ID {}, and may be different students", quoted(wanted));
    let error = Error::new(Code::BadOption, cause);
    if found.iter().any(|row| row.group != found[0].group) {
        let in_group =
            |row: &Found| Remedy::new("put the group before the ID").set("explain", with_group(&row.group, &row.id));
        return error.with_remedies(found.iter().take(MAX_RESULTS).map(in_group));
    }
    error
        .with_remedy(Remedy::new("add a column that tells them apart").ask("id", "COL"))
        .or_remedy(Remedy::new("or let one row count").set("duplicates", "last"))
}
