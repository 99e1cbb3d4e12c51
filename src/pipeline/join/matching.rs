//! A pass over the cohort's IDs, to find which of a joined file's it has, perhaps in another spelling.

use std::sync::OnceLock;

use crate::control::Stage;
use crate::error::{Code, Error, Result};
use crate::input::{Batch, Cohort, JoinedFile, Matches, NONE};
use crate::note::{Example, NoteCode, Notes};
use crate::pipeline::Plan;
use crate::rows::{LooseIndex, each_id, fingerprint, is_nearly_same, note_for_match, shown_id};
use crate::text::quoted;

/// Stands for more than one ID.
const SEVERAL: u32 = NONE - 1;

/// The exact matches of this many rows are remembered, in all joined files together. Each takes 4 bytes.
const MAX_REMEMBERED: usize = 1 << 24;

/// What one batch of the cohort finds in one joined file.
struct Found {
    /// For each row, the number of the ID that it has exactly.
    exact: Vec<u32>,
    /// The cohort's IDs that only nearly match, each after the number of the file's ID.
    near: Vec<(usize, Vec<u8>)>,
}

/// The matches of each joined file, and then of any kept table.
pub(super) fn find(plan: &Plan<'_>, cohort: &Cohort) -> Result<Vec<Matches>> {
    let files = || cohort.joined.files.iter().chain(cohort.joined.kept.iter().map(|kept| &kept.file));
    let indexes = Vec::from_iter(files().map(|file| Index { file, loose: OnceLock::new() }));
    let mut logs = Vec::from_iter(files().map(|file| Log::new(file.ids.len())));
    let mut looked_up = 0;
    cohort.scan(
        plan.pass(Stage::Checking),
        || (),
        |(), batch, found: &mut Vec<Found>| {
            *found = indexes.iter().map(|index| index.find(batch, &cohort.joined.id)).collect();
            Ok(())
        },
        |batch, found| {
            for (log, found) in logs.iter_mut().zip(found.drain(..)) {
                log.add(&found)?;
                looked_up += found.exact.len();
                if looked_up <= MAX_REMEMBERED {
                    log.matches.exact_in_batch.push((batch.part_index, *batch.chunk, found.exact));
                }
            }
            Ok(())
        },
    )?;
    Ok(logs.into_iter().map(Log::finish).collect())
}

/// A joined file's IDs, to be found in any spelling.
struct Index<'a> {
    file: &'a JoinedFile,
    /// It is built when the first of the cohort's IDs has no exact match.
    loose: OnceLock<LooseIndex>,
}

impl Index<'_> {
    fn find(&self, batch: &Batch<'_>, id: &[usize]) -> Found {
        let mut found = Found { exact: self.file.exact_numbers(batch, id), near: Vec::new() };
        if found.exact.contains(&NONE) {
            let mut exact = found.exact.iter();
            let mut scratch = Vec::new();
            each_id(batch, id, |id| {
                if exact.next() == Some(&NONE) {
                    found.near.extend(self.only_near_match(id, &mut scratch).map(|number| (number, id.to_vec())));
                }
            });
        }
        found
    }

    /// The number of the file's ID that is nearly the same as `id`, if just one is.
    fn only_near_match(&self, id: &[u8], scratch: &mut Vec<u8>) -> Option<usize> {
        if id.is_empty() {
            return None;
        }
        let ids = &self.file.ids;
        let loose = self.loose.get_or_init(|| {
            let mut loose = LooseIndex::with_capacity(ids.len());
            for (number, id) in ids.texts().enumerate() {
                loose.insert(fingerprint(id, scratch), number);
            }
            loose
        });
        let mut alike =
            loose.candidates(fingerprint(id, scratch)).filter(|&number| is_nearly_same(id, ids.text(number)));
        alike.next().filter(|_| alike.next().is_none())
    }
}

/// What the batches so far have found in one joined file.
struct Log {
    /// Until the end it has only the exact matches, and every alias is without an ID.
    matches: Matches,
    /// By the joined ID's number: the number of the one alias that nearly matches it.
    alias_of_id: Vec<u32>,
}

impl Log {
    fn new(ids: usize) -> Self {
        Self { matches: Matches { is_matched: vec![false; ids], ..Matches::default() }, alias_of_id: vec![NONE; ids] }
    }

    fn add(&mut self, found: &Found) -> Result<()> {
        for &number in found.exact.iter().filter(|&&number| number != NONE) {
            self.matches.is_matched[number as usize] = true;
        }
        for (number, cohort_id) in &found.near {
            let alias = &mut self.alias_of_id[*number];
            if *alias == NONE {
                *alias = self.matches.aliases.intern(cohort_id)? as u32;
            } else if self.matches.aliases.get(cohort_id) != Some(*alias as usize) {
                *alias = SEVERAL;
            }
        }
        Ok(())
    }

    fn finish(self) -> Matches {
        let mut matches = self.matches;
        matches.id_of_alias = vec![NONE; matches.aliases.len()];
        for (number, &alias) in self.alias_of_id.iter().enumerate() {
            if alias < SEVERAL && !matches.is_matched[number] {
                matches.is_matched[number] = true;
                matches.id_of_alias[alias as usize] = number as u32;
            }
        }
        matches
    }
}

/// The number and the row of each ID that is a student's.
pub(super) fn students(file: &JoinedFile) -> impl Iterator<Item = (usize, usize)> {
    file.row_of_id.iter().enumerate().filter(|&(_, &row)| row != NONE).map(|(number, &row)| (number, row as usize))
}

pub(super) fn describe(file: &JoinedFile, number: usize, row: usize) -> Example {
    Example::from(file.location(row)).noting(quoted(&shown_id(file.ids.text(number))))
}

/// On the IDs that matched only in another spelling.
pub(super) fn respelled(file: &JoinedFile) -> Notes {
    let (matches, mut notes) = (&file.matches, Notes::default());
    for (alias, &number) in matches.id_of_alias.iter().enumerate() {
        if let Some(&row) = file.row_of_id.get(number as usize).filter(|&&row| row != NONE) {
            let in_cohort = matches.aliases.text(alias);
            notes.add(note_for_match(in_cohort, file.ids.text(number as usize)), || {
                describe(file, number as usize, row as usize).then(format!(" is {}", quoted(&shown_id(in_cohort))))
            });
        }
    }
    notes
}

/// [`respelled`], and the IDs that the cohort lacks.
pub(super) fn notes(file: &JoinedFile) -> Notes {
    let mut notes = respelled(file);
    for (number, row) in students(file).filter(|&(number, _)| !file.matches.is_matched[number]) {
        notes.add(NoteCode::UnmatchedId, || describe(file, number, row));
    }
    notes
}

/// Fails if no ID matches. The error names the file, which the later one that no split exists would not.
pub(super) fn require_a_match(file: &JoinedFile) -> Result<()> {
    if students(file).any(|(number, _)| file.matches.is_matched[number]) {
        return Ok(());
    }
    let cause = match students(file).next() {
        Some((number, _)) => format!("its first is {}", quoted(&shown_id(file.ids.text(number)))),
        None => "it has none".into(),
    };
    Err(Error::new(
        Code::NoMatch,
        format!("no ID of this joined file is in the cohort, so nobody has a score; {cause}"),
    )
    .in_file(&file.name)
    .with_remedy("check that it is the right file, and that both write their IDs alike"))
}
