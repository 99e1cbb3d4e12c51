//! Finding joined or kept rows that have the ID of one student and the name of another, as when marks slip by a row.
//!
//! One pass finds the rows whose name differs from their student's. Only if there are any does a second look for whose
//! names those are, so that the cohort's names are never held.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

use super::{coverage, matching};
use crate::control::Stage;
use crate::error::Result;
use crate::input::{Batch, Cohort, JoinedFile, NONE};
use crate::note::{NoteCode, Notes};
use crate::pipeline::Reading;
use crate::rows::words::is_name_heading;
use crate::rows::{Cells, IdWork, loose};
use crate::text::{fold_name, joined, quoted, trim_bytes};

pub(in crate::pipeline) fn notes(reading: &Reading<'_>) -> Result<Notes> {
    let mut notes = Notes::default();
    let joined = &reading.cohort.joined;
    for file in joined.files.iter().chain(joined.kept.as_deref().map(|kept| &kept.file)) {
        if let Some(columns) = NameColumns::find(reading, file) {
            columns.note_wrong_names(reading, &mut notes)?;
        }
    }
    Ok(notes)
}

/// Where the cohort and one joined file have the students' names.
struct NameColumns<'a> {
    file: &'a JoinedFile,
    in_cohort: Vec<usize>,
    in_file: Vec<usize>,
}

impl<'a> NameColumns<'a> {
    /// The columns given to `--name` or with a usual heading, or else one that both have and that holds names.
    fn find(reading: &Reading<'_>, file: &'a JoinedFile) -> Option<Self> {
        let Reading { cohort, roles, .. } = reading;

        let of_cohort = || (0..cohort.own_width()).filter(|column| !roles.id.contains(column));
        let of_file = || (0..file.table.names.len()).filter(|column| !file.id.contains(column));
        let counterpart = |column: usize| {
            let heading = Some(fold_name(&cohort.names[column])).filter(|heading| !heading.is_empty())?;
            of_file().find(|&other| fold_name(&file.table.names[other]) == heading)
        };

        let mut in_cohort = Vec::from_iter(of_cohort().filter(|column| roles.student_name.contains(column)));
        if in_cohort.is_empty() {
            in_cohort.extend(of_cohort().filter(|&column| is_name_heading(&cohort.names[column])));
        }
        let counterparts: Option<Vec<_>> = in_cohort.iter().map(|&column| counterpart(column)).collect();
        let mut in_file = counterparts
            .unwrap_or_else(|| of_file().filter(|&column| is_name_heading(&file.table.names[column])).collect());
        if in_file.is_empty() {
            let mut shared = of_cohort().filter_map(|column| Some((column, counterpart(column)?)));
            let (column, other) =
                shared.find(|&(column, other)| holds_names(cohort, column) && holds_names(&file.table, other))?;
            (in_cohort, in_file) = (vec![column], vec![other]);
        }
        Some(Self { file, in_cohort, in_file })
    }

    fn note_wrong_names(&self, reading: &Reading<'_>, notes: &mut Notes) -> Result<()> {
        let differing = self.differing_rows(reading)?;
        if differing.is_empty() {
            return Ok(());
        }
        let owners = self.owners(reading, &differing.iter().flat_map(|&(_, keys)| keys).collect())?;
        for (row, keys) in differing {
            let Some(owner) = keys.iter().find_map(|key| owners.get(key)) else { continue };
            notes.add(NoteCode::WrongName, || {
                let place = matching::describe(self.file, self.file.id_of_row[row] as usize, row);
                place.then(format!(" has {}, the name of {}", quoted(&self.name_in_file(row)), quoted(owner)))
            });
        }
        Ok(())
    }

    /// In order, the joined rows whose name is not their student's, each with the name's keys.
    fn differing_rows(&self, reading: &Reading<'_>) -> Result<Vec<(usize, [u64; 2])>> {
        let found = reading.scan(
            (Stage::Checking, IdWork::Skip),
            Vec::new,
            |found, batch, parsed, ()| {
                let mut scratch = Vec::new();
                let joined_rows = self.file.look_up(&reading.cohort.joined.id, batch);
                for row in
                    coverage::students(reading, batch, parsed).into_iter().filter(|&row| joined_rows[row] != NONE)
                {
                    let joined_row = joined_rows[row] as usize;
                    if !self.has_same_cells(batch, row, joined_row, &mut scratch) {
                        let name = Name::new(&self.name_in_file(joined_row));
                        if !name.may_be(&self.name_in_cohort(batch, row)) {
                            found.push((joined_row, name.keys()));
                        }
                    }
                }
                Ok(())
            },
            |_, _, ()| Ok(()),
        )?;
        let mut found = found.concat();
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    /// For each of the `wanted` keys, the ID of the first row of the cohort whose name has it.
    fn owners(&self, reading: &Reading<'_>, wanted: &HashSet<u64>) -> Result<HashMap<u64, String>> {
        let mut owners = HashMap::default();
        reading.cohort.scan(
            reading.plan.pass(Stage::Checking),
            || (),
            |(), batch, found: &mut Vec<(u64, usize)>| {
                let keys = |row| self.name_in_cohort(batch, row).keys().map(|key| (key, row));
                *found = (0..batch.len()).flat_map(keys).filter(|(key, _)| wanted.contains(key)).collect();
                Ok(())
            },
            |batch, found| {
                for &mut (key, row) in found {
                    owners.entry(key).or_insert_with(|| batch.id(row, &reading.roles.id).unwrap_or_default());
                }
                Ok(())
            },
        )?;
        Ok(owners)
    }

    fn has_same_cells(&self, batch: &Batch<'_>, row: usize, joined_row: usize, scratch: &mut Vec<u8>) -> bool {
        self.in_cohort.len() == self.in_file.len()
            && self.in_cohort.iter().zip(&self.in_file).all(|(&column, &other)| {
                trim_bytes(batch.cell(row, column, scratch).text(&mut Vec::new()))
                    == trim_bytes(self.file.rows.cell(joined_row, other).text(&mut Vec::new()))
            })
    }

    fn name_in_cohort(&self, batch: &Batch<'_>, row: usize) -> Name {
        Name::new(&batch.for_quoting().name(row, &self.in_cohort).unwrap_or_default())
    }

    fn name_in_file(&self, row: usize) -> String {
        joined(self.file.strings(row, self.in_file.iter().copied()), " ")
    }
}

/// Whether nearly all of a column's first rows have words with no digit, and nearly no two the same.
fn holds_names(table: &Cohort, column: usize) -> bool {
    let rows = table.sample(0, &[column]);
    let is_name =
        |text: &&str| text.chars().filter(|c| c.is_alphabetic()).count() > 1 && !text.contains(char::is_numeric);
    let names: HashSet<_> = rows.iter().map(|row| row.cell(column)).filter(is_name).collect();
    5 * names.len() > 4 * rows.len()
}

/// Whether two texts could be one person's name.
pub(in crate::pipeline) fn may_be_same_name(one: &str, other: &str) -> bool {
    Name::new(one).may_be(&Name::new(other))
}

/// A person's name as its words, each in its loose form and without accents.
struct Name(Vec<String>);

impl Name {
    fn new(text: &str) -> Self {
        let without_accents: String = text.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).collect();
        let words = without_accents.split(|c: char| c.is_whitespace() || ",.-，、・".contains(c));
        Self(words.map(loose).filter(|word| !word.is_empty()).collect())
    }

    /// One hash that ignores where the spaces are, and one that ignores the order of the words.
    fn keys(&self) -> [u64; 2] {
        let mut sorted = self.0.clone();
        sorted.sort_unstable();
        [&self.0, &sorted].map(|words| FixedState::default().hash_one(words.concat()))
    }

    /// Whether both could be one person's: they are written differently, or one leaves out words of the other.
    fn may_be(&self, other: &Self) -> bool {
        let is_within = |a: &Self, b: &Self| a.0.iter().all(|word| b.0.contains(word));
        is_within(self, other) || is_within(other, self) || self.keys().iter().any(|key| other.keys().contains(key))
    }
}
