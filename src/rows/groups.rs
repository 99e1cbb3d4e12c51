//! Numbering the groups that rows belong to.

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use hashbrown::HashTable;

use super::{Cells, Status};
use crate::error::{Code, Error, Result};
use crate::text::{normalize, thousands};

const MOST_GROUPS: usize = 1_000_000;
/// Never part of UTF-8, so it can join values without confusing them.
pub(super) const JOINER: u8 = 0xff;

/// The groups met so far by all threads. Their numbers depend on timing, so nothing may be ordered by them.
#[derive(Debug)]
pub(crate) struct Groups {
    columns: Vec<usize>,
    numbers: Mutex<HashMap<Vec<String>, u32>>,
}

/// One thread's memory of the spellings that it has met, which spares it the lock and the normalizing.
#[derive(Default)]
pub(crate) struct GroupCache {
    hasher: foldhash::fast::RandomState,
    /// Where a spelling lies in `spellings`, and its group.
    entries: HashTable<(usize, u32, u32)>,
    spellings: Vec<u8>,
}

impl Groups {
    pub(crate) fn new(columns: Vec<usize>) -> Self {
        Self { columns, numbers: Mutex::default() }
    }

    pub(crate) fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// Each group's values and number, in order of the values. Without columns there is one group.
    pub(crate) fn sorted(&self) -> Vec<(Vec<String>, usize)> {
        if self.columns.is_empty() {
            return vec![(Vec::new(), 0)];
        }
        let numbers = self.numbers.lock().unwrap_or_else(PoisonError::into_inner);
        let mut groups: Vec<_> = numbers.iter().map(|(values, &number)| (values.clone(), number as usize)).collect();
        groups.sort_unstable();
        groups
    }

    /// Fills `numbers` with each student's group, or empties it if there are no groups.
    pub(super) fn assign(
        &self,
        cells: &impl Cells,
        status: &[Status],
        cache: &mut GroupCache,
        numbers: &mut Vec<u32>,
    ) -> Result<()> {
        numbers.clear();
        let Some((&first, others)) = self.columns.split_first() else { return Ok(()) };
        numbers.resize(cells.len(), 0);
        let (mut spelling, mut spare) = (Vec::new(), Vec::new());
        let mut outcome = Ok(());
        cells.each_cell(
            first,
            #[inline(always)]
            |row, cell| {
                if !status[row].is_student() {
                    return;
                }
                let spelling = if others.is_empty() {
                    cell.text(&mut spelling)
                } else {
                    spelling.clear();
                    cell.write(&mut spelling);
                    for &column in others {
                        spelling.push(JOINER);
                        cells.cell(row, column, &mut spare).write(&mut spelling);
                    }
                    &spelling
                };
                match cache.find(spelling).map_or_else(|| self.learn(spelling, cache), Ok) {
                    Ok(number) => numbers[row] = number,
                    Err(error) => outcome = Err(error),
                }
            },
        );
        outcome
    }

    #[cold]
    fn learn(&self, spelling: &[u8], cache: &mut GroupCache) -> Result<u32> {
        let values = spelling.split(|&byte| byte == JOINER).map(|value| normalize(&String::from_utf8_lossy(value)));
        let number = self.number(values.collect())?;
        cache.insert(spelling, number);
        Ok(number)
    }

    /// The number of the group with these normalized values.
    pub(crate) fn number(&self, values: Vec<String>) -> Result<u32> {
        let mut numbers = self.numbers.lock().unwrap_or_else(PoisonError::into_inner);
        let next = numbers.len();
        if next == MOST_GROUPS && !numbers.contains_key(&values) {
            return Err(Error::new(
                Code::PastLimit,
                format!("there are more than {} groups", thousands(MOST_GROUPS as u64)),
            )
            .with_hint("check that --by names the right column"));
        }
        Ok(*numbers.entry(values).or_insert(next as u32))
    }
}

impl GroupCache {
    #[inline(always)]
    fn find(&self, spelling: &[u8]) -> Option<u32> {
        let is_it = |&(start, length, _): &(usize, u32, u32)| &self.spellings[start..][..length as usize] == spelling;
        self.entries.find(self.hasher.hash_one(spelling), is_it).map(|entry| entry.2)
    }

    fn insert(&mut self, spelling: &[u8], number: u32) {
        let entry = (self.spellings.len(), spelling.len() as u32, number);
        self.spellings.extend_from_slice(spelling);
        let hash =
            |&(start, length, _): &(usize, u32, u32)| self.hasher.hash_one(&self.spellings[start..][..length as usize]);
        self.entries.insert_unique(hash(&entry), entry, hash);
    }
}
