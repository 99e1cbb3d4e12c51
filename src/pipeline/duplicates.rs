//! Confirming suspected repeats against the real IDs, choosing the row that counts, and warning of IDs that are only
//! nearly the same.

use super::Reading;
use super::fingerprints::{self, Fingerprints};
use crate::engine::key::ABSENT;
use crate::error::{Code, Error, Location, Result};
use crate::input::Batch;
use crate::note::{NoteCode, Notes};
use crate::options::Duplicates;
use crate::remedy::Remedy;
use crate::rows::{Cells, Interner, LooseIndex, ParsedRows, is_nearly_same, is_unreliable, shown_id, write_id};
use crate::text::quoted;

#[derive(Default)]
pub(super) struct Repeats {
    /// For each batch, the rows that lose to another with the same ID. Empty if no ID repeats.
    pub superseded: Vec<Vec<u32>>,
    pub notes: Notes,
}

pub(super) fn find(reading: &Reading<'_>, fingerprints: Fingerprints) -> Result<Repeats> {
    let suspects = fingerprints.repeated(reading.plan.threads, &reading.plan.control)?;
    if suspects.is_empty() {
        return Ok(Repeats::default());
    }
    if suspects.len() > reading.plan.limits.suspects_held
        && reading.plan.settings.duplicates.unwrap_or_default() == Duplicates::Error
    {
        // This fails, unless two different IDs have that fingerprint.
        confirm(reading, first_to_repeat(reading, &suspects)?.as_slice())?;
    }
    confirm(reading, &suspects)
}

/// The suspect whose second row comes first.
fn first_to_repeat(reading: &Reading<'_>, suspects: &[u64]) -> Result<Option<u64>> {
    let (mut is_seen, mut first) = (vec![false; suspects.len()], None);
    let find = |_: &Batch<'_>, parsed: &ParsedRows| {
        Vec::from_iter(fingerprints::of_rows(parsed).flat_map(|(_, fingerprint)| suspects.binary_search(&fingerprint)))
    };
    reading.map_batches(reading.id_work(), find, |_, _, found| {
        first = first.or_else(|| found.into_iter().find(|&index| std::mem::replace(&mut is_seen[index], true)));
        Ok(())
    })?;
    Ok(first.map(|index| suspects[index]))
}

fn confirm(reading: &Reading<'_>, suspects: &[u64]) -> Result<Repeats> {
    let mut winners = Winners {
        reading,
        policy: reading.plan.settings.duplicates.unwrap_or_default(),
        ids: Interner::with_capacity(suspects.len()),
        rows: Vec::new(),
        keys: Vec::new(),
        batches: Vec::new(),
        superseded: vec![Vec::new(); reading.memos.len()],
        spellings: LooseIndex::with_capacity(suspects.len()),
        notes: Notes::default(),
    };
    let is_suspect = |(_, fingerprint): &(usize, u64)| suspects.binary_search(fingerprint).is_ok();
    reading.map_batches(
        reading.id_work(),
        |_, parsed| Vec::from_iter(fingerprints::of_rows(parsed).filter(is_suspect)),
        |batch, parsed, rows| winners.add(batch, parsed, &rows),
    )?;
    if winners.superseded.iter().all(Vec::is_empty) {
        winners.superseded.clear();
    }
    Ok(Repeats { superseded: winners.superseded, notes: winners.notes })
}

/// The row that counts, so far, for each suspected ID.
struct Winners<'a> {
    reading: &'a Reading<'a>,
    policy: Duplicates,
    /// Each ID with its group.
    ids: Interner,
    /// The row that counts, by the ID's number.
    rows: Vec<Row>,
    /// The keys of those rows, if the policy compares keys.
    keys: Vec<i64>,
    /// The part and first line of each batch.
    batches: Vec<(usize, u64)>,
    superseded: Vec<Vec<u32>>,
    /// The numbers of the IDs, by their fingerprints.
    spellings: LooseIndex,
    notes: Notes,
}

#[derive(Clone, Copy)]
struct Row {
    batch: u32,
    row: u32,
    /// Counted from the batch's first line.
    line: u32,
}

impl Winners<'_> {
    fn add(&mut self, batch: &Batch<'_>, parsed: &ParsedRows, suspected: &[(usize, u64)]) -> Result<()> {
        let (roles, width) = (&self.reading.roles, parsed.keys.width);
        self.batches.push((batch.part_index, batch.chunk.first_line));
        let mut id = Vec::new();
        for &(row, fingerprint) in suspected {
            id.clear();
            id.extend(parsed.keys.groups.get(row).into_iter().flat_map(|group| group.to_le_bytes()));
            write_id(batch, row, &roles.id, &mut id);
            let number = self.ids.intern(&id)?;
            let line = (batch.line(row) - batch.chunk.first_line) as u32;
            let new = Row { batch: batch.index as u32, row: row as u32, line };
            let key = if self.policy == Duplicates::Best { parsed.keys.key(row) } else { &[] };
            if number == self.rows.len() {
                self.rows.push(new);
                self.keys.extend_from_slice(key);
                self.note_if_similar(batch, row, fingerprint, number);
                continue;
            }
            if self.policy == Duplicates::Error || is_unreliable(batch, row, roles) {
                return Err(self.error(batch, row, self.rows[number]));
            }
            let is_better =
                self.policy == Duplicates::Best && key[0] != ABSENT && key > &self.keys[number * width..][..width];
            if is_better {
                self.keys[number * width..][..width].copy_from_slice(key);
            }
            let wins = is_better || self.policy == Duplicates::Last;
            let loser = if wins { std::mem::replace(&mut self.rows[number], new) } else { new };
            self.superseded[loser.batch as usize].push(loser.row);
        }
        Ok(())
    }

    /// Warns if the new ID of this `number` is nearly the same as an earlier one of its group.
    fn note_if_similar(&mut self, batch: &Batch<'_>, row: usize, fingerprint: u64, number: usize) {
        let group_size = if self.reading.roles.by.is_empty() { 0 } else { size_of::<u32>() };
        let (group, id) = self.ids.text(number).split_at(group_size);
        let if_similar = |earlier: usize| {
            let earlier_id = self.ids.text(earlier).strip_prefix(group)?;
            is_nearly_same(id, earlier_id).then_some((earlier, earlier_id))
        };
        let Some((earlier, earlier_id)) = self.spellings.candidates(fingerprint).filter_map(if_similar).min() else {
            return self.spellings.insert(fingerprint, number);
        };
        let location = self.location(self.rows[earlier]);
        self.notes.add(NoteCode::SimilarId, || {
            self.reading.example(batch, row).then(" and ").then(location).noting(quoted(&shown_id(earlier_id)))
        });
    }

    fn location(&self, row: Row) -> Location {
        let (part, first_line) = self.batches[row.batch as usize];
        self.reading.cohort.parts[part].location(first_line + u64::from(row.line))
    }

    fn error(&self, batch: &Batch<'_>, row: usize, first: Row) -> Error {
        let (Reading { cohort, roles, .. }, first) = (self.reading, self.location(first));
        let id = batch.id(row, &roles.id).unwrap_or_default();
        repeated(&id, is_unreliable(batch, row, roles), Some(first))
            .at(batch.location(row).in_column(&cohort.names[roles.id[0]]))
    }
}

/// The error for an ID that came before at `first`.
pub(crate) fn repeated(id: &str, is_unreliable: bool, first: Option<Location>) -> Error {
    let first = first.map_or_else(String::new, |first| format!("; it first came at {first}"));
    let error = Error::new(Code::DuplicateId, format!("the ID {} repeats{first}", quoted(id))).with_value(id);
    if is_unreliable {
        return error.with_remedy(
            "this ID is rounded or missing, so these may be different students: give each their true ID, as text",
        );
    }
    error
        .with_remedies(["best", "first", "last"].map(|policy| Remedy::new("keep one row").set("duplicates", policy)))
        .or_remedy(Remedy::new("if IDs are unique only within a school, give the ID a second column").ask("id", "COL"))
}
