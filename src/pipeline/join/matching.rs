//! A pass over the cohort's IDs, to find which of a joined file's it has, perhaps with other leading zeros.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::control::Stage;
use crate::error::{Code, Error, Result};
use crate::input::{Cohort, JoinedFile, Matches, NONE};
use crate::note::{NoteCode, Notes};
use crate::pipeline::Plan;
use crate::rows::{Interner, each_id, shown_id, write_without_leading_zeros};
use crate::text::quoted;

/// Stands for more than one ID.
const SEVERAL: u32 = NONE - 1;

/// For each joined file.
pub(super) fn find(plan: &Plan<'_>, cohort: &Cohort) -> Result<Vec<Matches>> {
    let indexes = cohort.joined.files.iter().map(Index::new).collect::<Result<Vec<_>>>()?;
    let mut aliases: Vec<_> = indexes.iter().map(|index| Aliases::new(index.has_exact.len())).collect();
    cohort.scan(
        plan.pass(Stage::Checking),
        Vec::new,
        |bare, batch, near_matches: &mut Vec<(usize, usize, Vec<u8>)>| {
            near_matches.clear();
            each_id(batch, &cohort.joined.id, |id| {
                for (file, index) in indexes.iter().enumerate() {
                    if let Some(exact) = index.file.ids.get(id) {
                        index.has_exact[exact].store(true, Ordering::Relaxed);
                    } else if let Some(near) = index.only_near_match(id, bare) {
                        near_matches.push((file, near, id.to_vec()));
                    }
                }
            });
            Ok(())
        },
        |_, near_matches| near_matches.iter().try_for_each(|(file, number, id)| aliases[*file].add(*number, id)),
    )?;
    Ok(indexes.into_iter().zip(aliases).map(|(index, aliases)| aliases.into_matches(index.has_exact)).collect())
}

/// A joined file's IDs, also without their leading zeros.
struct Index<'a> {
    file: &'a JoinedFile,
    /// By the ID's number: whether the cohort has it just so.
    has_exact: Vec<AtomicBool>,
    /// What is left of the IDs that have leading zeros, and the number of the ID that leaves each.
    stripped: Interner,
    id_of_stripped: Vec<u32>,
}

impl<'a> Index<'a> {
    fn new(file: &'a JoinedFile) -> Result<Self> {
        let (mut stripped, mut id_of_stripped, mut bare) = (Interner::default(), Vec::new(), Vec::new());
        let ids = 0..file.row_of_id.len();
        for number in ids.clone() {
            let id = file.ids.text(number);
            write_without_leading_zeros(id, &mut bare);
            if bare != id {
                match id_of_stripped.get_mut(stripped.intern(&bare)?) {
                    Some(earlier) => *earlier = SEVERAL,
                    None => id_of_stripped.push(number as u32),
                }
            }
        }
        Ok(Self { file, has_exact: ids.map(|_| AtomicBool::new(false)).collect(), stripped, id_of_stripped })
    }

    /// The number of the file's ID that differs from `id` only in leading zeros, if just one does.
    fn only_near_match(&self, id: &[u8], bare: &mut Vec<u8>) -> Option<usize> {
        write_without_leading_zeros(id, bare);
        match (self.file.ids.get(bare), self.stripped.get(bare).map(|index| self.id_of_stripped[index])) {
            (Some(number), None) => Some(number),
            (None, Some(number)) if number != SEVERAL => Some(number as usize),
            _ => None,
        }
    }
}

/// The first of the cohort's IDs that nearly matches each of a joined file's.
struct Aliases {
    texts: Interner,
    /// By the joined ID's number.
    alias_of_id: Vec<u32>,
    count: usize,
}

impl Aliases {
    fn new(ids: usize) -> Self {
        Self { texts: Interner::default(), alias_of_id: vec![NONE; ids], count: 0 }
    }

    fn add(&mut self, number: usize, cohort_id: &[u8]) -> Result<()> {
        let alias = &mut self.alias_of_id[number];
        if *alias == NONE {
            *alias = self.texts.intern(cohort_id)? as u32;
            self.count += 1;
        } else if self.texts.get(cohort_id) != Some(*alias as usize) {
            *alias = SEVERAL;
        }
        Ok(())
    }

    fn into_matches(self, has_exact: Vec<AtomicBool>) -> Matches {
        let mut is_matched: Vec<_> = has_exact.into_iter().map(AtomicBool::into_inner).collect();
        let mut id_of_alias = vec![NONE; self.count];
        for (number, &alias) in self.alias_of_id.iter().enumerate() {
            if alias < SEVERAL && !is_matched[number] {
                is_matched[number] = true;
                id_of_alias[alias as usize] = number as u32;
            }
        }
        Matches { is_matched, aliases: self.texts, id_of_alias }
    }
}

/// The number and the row of each ID that is a student's.
fn students(file: &JoinedFile) -> impl Iterator<Item = (usize, usize)> {
    file.row_of_id.iter().enumerate().filter(|&(_, &row)| row != NONE).map(|(number, &row)| (number, row as usize))
}

fn describe(file: &JoinedFile, number: usize, row: usize) -> String {
    format!("{} ({})", file.location(row), quoted(&shown_id(file.ids.text(number))))
}

/// On the IDs that matched only without their zeros, and those that the cohort lacks.
pub(super) fn notes(file: &JoinedFile) -> Notes {
    let (matches, mut notes) = (&file.matches, Notes::default());
    for (alias, &number) in matches.id_of_alias.iter().enumerate() {
        if let Some(&row) = file.row_of_id.get(number as usize).filter(|&&row| row != NONE) {
            notes.add(NoteCode::LostZeros, || {
                let in_cohort = quoted(&shown_id(matches.aliases.text(alias)));
                format!("{} is {in_cohort}", describe(file, number as usize, row as usize))
            });
        }
    }
    for (number, row) in students(file).filter(|&(number, _)| !matches.is_matched[number]) {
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
