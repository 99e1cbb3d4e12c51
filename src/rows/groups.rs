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
    entries: HashTable<Entry>,
}

struct Entry {
    ends: Ends,
    /// Empty if `ends` has it all.
    spelling: Box<[u8]>,
    number: u32,
}

/// A spelling's length and its first and last bytes. Up to 16 bytes that is all of it, and quicker to compare.
type Ends = (usize, u64, u64);

#[inline(always)]
fn ends(spelling: &[u8]) -> (Ends, &[u8]) {
    let (first, last) = if let (Some(first), Some(last)) = (spelling.first_chunk(), spelling.last_chunk()) {
        (u64::from_le_bytes(*first), u64::from_le_bytes(*last))
    } else if let (Some(first), Some(last)) = (spelling.first_chunk(), spelling.last_chunk()) {
        (u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into())
    } else {
        (spelling.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte)), 0)
    };
    ((spelling.len(), first, last), if spelling.len() > 16 { spelling } else { &[] })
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
                match cache.find(spelling) {
                    Some(number) => numbers[row] = number,
                    None => match self.learn(spelling, cache) {
                        Ok(number) => numbers[row] = number,
                        Err(error) => outcome = Err(error),
                    },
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
        let (ends, long) = ends(spelling);
        let is_it = |entry: &Entry| entry.ends == ends && (long.is_empty() || *entry.spelling == *long);
        self.entries.find(hash(&self.hasher, ends, long), is_it).map(|entry| entry.number)
    }

    fn insert(&mut self, spelling: &[u8], number: u32) {
        let (ends, long) = ends(spelling);
        let rehash = |entry: &Entry| hash(&self.hasher, entry.ends, &entry.spelling);
        self.entries.insert_unique(
            hash(&self.hasher, ends, long),
            Entry { ends, spelling: long.into(), number },
            rehash,
        );
    }
}

#[inline(always)]
fn hash(hasher: &impl BuildHasher, (_, first, last): Ends, long: &[u8]) -> u64 {
    if long.is_empty() { hasher.hash_one((first, last)) } else { hasher.hash_one(long) }
}
