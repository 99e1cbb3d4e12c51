//! Numbering the groups that rows belong to.

use std::sync::Mutex;

use super::text_cache::{TextCache, UNKNOWN};
use super::{Cells, ColumnRoles, Interner};
use crate::engine::Status;
use crate::error::{Code, Error, Result};
use crate::parallel::lock;
use crate::text::{normalize, thousands};

const MAX_GROUPS: usize = 1_000_000;
/// The summary describes each class of each group, in about 200 bytes.
const MAX_GROUPS_TIMES_CLASSES: usize = 5_000_000;
/// Never part of UTF-8, so it can join values without confusing them.
pub(crate) const JOINER: u8 = 0xff;

/// The groups met so far by all threads. Their numbers depend on timing, so nothing may be ordered by them.
#[derive(Debug, Default)]
pub(crate) struct Groups {
    /// The flag that named the columns.
    flag: &'static str,
    columns: Vec<usize>,
    classes: usize,
    /// Each group's values, joined, by the group's number.
    numbers: Mutex<Interner>,
}

/// The ways in which the rows of one reading are grouped.
#[derive(Debug, Default)]
pub(crate) struct Groupings {
    pub groups: Groups,
    /// The roster folders, if they differ from the groups.
    pub folders: Groups,
    /// The groups, each parted by the column that sections are balanced by, if there is one.
    pub strata: Groups,
}

impl Groupings {
    /// For a rule with so many `classes`, and so many `sections` in all that are dealt as the rows come.
    pub(crate) fn new(roles: &ColumnRoles, classes: usize, sections: usize) -> Self {
        let strata = if roles.balance.is_empty() || sections == 0 {
            Vec::new()
        } else {
            [&roles.by[..], &roles.balance].concat()
        };
        Self {
            groups: Groups::new("--by", roles.by.clone(), classes),
            folders: Groups::new("--roster-by", roles.roster_by.clone(), 1),
            strata: Groups::new("--balance", strata, sections.max(1)),
        }
    }

    /// How many of each have been met.
    pub(crate) fn sizes(&self) -> [usize; 3] {
        [&self.groups, &self.folders, &self.strata].map(Groups::len)
    }
}

impl Groups {
    /// Each group will be divided into so many `classes`.
    pub(crate) fn new(flag: &'static str, columns: Vec<usize>, classes: usize) -> Self {
        Self { flag, columns, classes, numbers: Mutex::default() }
    }

    pub(crate) fn columns(&self) -> &[usize] {
        &self.columns
    }

    /// How many groups have been met. Without columns there is one.
    fn len(&self) -> usize {
        if self.columns.is_empty() { 1 } else { lock(&self.numbers).len() }
    }

    /// Each group's values and number, in order of the values. Without columns there is one group.
    pub(crate) fn sorted(&self) -> Vec<(Vec<String>, usize)> {
        if self.columns.is_empty() {
            return vec![(Vec::new(), 0)];
        }
        let numbers = lock(&self.numbers);
        let split = |joined: &[u8]| {
            let mut values = Vec::with_capacity(self.columns.len());
            values
                .extend(joined.split(|&byte| byte == JOINER).map(|value| String::from_utf8_lossy(value).into_owned()));
            values
        };
        let mut groups: Vec<_> =
            numbers.texts().map(split).enumerate().map(|(number, values)| (values, number)).collect();
        groups.sort_unstable();
        groups
    }

    /// Fills `numbers` with each student's group, or empties it if there are no groups.
    pub(super) fn number_rows(
        &self,
        cells: &impl Cells,
        status: &[Status],
        cache: &mut TextCache,
        numbers: &mut Vec<u32>,
    ) -> Result<()> {
        numbers.clear();
        match self.columns[..] {
            [] => return Ok(()),
            [only] => cache.find_short(cells, only, numbers),
            _ => numbers.resize(cells.len(), UNKNOWN),
        }
        let (mut raw, mut scratch) = (Vec::new(), Vec::new());
        for (row, number) in numbers.iter_mut().enumerate().filter(|(_, number)| **number == UNKNOWN) {
            raw.clear();
            for &column in &self.columns {
                cells.cell(row, column, &mut scratch).write(&mut raw);
                raw.push(JOINER);
            }
            raw.pop();
            *number = match cache.find(&raw) {
                Some(known) => known,
                None if status[row].is_student() => self.register(&raw, cache)?,
                None => 0,
            };
        }
        Ok(())
    }

    #[cold]
    fn register(&self, raw: &[u8], cache: &mut TextCache) -> Result<u32> {
        let values = raw.split(|&byte| byte == JOINER).map(|value| normalize(&String::from_utf8_lossy(value)));
        let number = self.number(values.collect())?;
        cache.insert(raw, number);
        Ok(number)
    }

    /// The number of the group with these normalized values.
    pub(crate) fn number(&self, values: Vec<String>) -> Result<u32> {
        let joined = Vec::from_iter(values.iter().map(String::as_bytes)).join(&JOINER);
        let mut numbers = lock(&self.numbers);
        let limit = MAX_GROUPS.min(MAX_GROUPS_TIMES_CLASSES / self.classes);
        if numbers.len() == limit && numbers.get(&joined).is_none() {
            let noun = if self.flag == "--balance" { "sections" } else { "classes" };
            let why =
                if limit < MAX_GROUPS { format!(", the limit for {} {noun}", self.classes) } else { String::new() };
            let cause = format!("{} makes more than {} groups{why}", self.flag, thousands(limit as u64));
            return Err(Error::new(Code::PastLimit, cause).with_remedy("check that it names the right column"));
        }
        Ok(numbers.intern(&joined)? as u32)
    }
}
