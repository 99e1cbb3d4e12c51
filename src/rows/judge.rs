//! Reaching a verdict on each row of a batch, a column at a time.

use foldhash::HashSet;

use super::number::{self, Clue, Form, Number};
use super::words::AbsentMarkers;
use super::{Cell, Cells, DecimalMark, Fault, GroupCache, Groups, Reason, Status, Trait, Verdicts, identity};
use crate::error::Result;
use crate::placement::key::{self, Order};
use crate::placement::{Score, Weights};
use crate::text::trim_bytes;

/// Which columns mean what, and which words.
#[derive(Debug)]
pub(crate) struct Criteria {
    pub id: Vec<usize>,
    pub scores: Vec<usize>,
    pub weights: Weights,
    pub partial_totals: bool,
    pub tie_breaks: Vec<(usize, Order)>,
    pub count: Option<usize>,
    pub groups: Groups,
    pub folders: Groups,
    pub absent: AbsentMarkers,
    pub excluded: HashSet<Vec<u8>>,
    pub summary_labels: bool,
    /// The mark that the user set. A number with the other is then a bad one.
    pub decimal: Option<DecimalMark>,
}

impl Criteria {
    pub(crate) fn key_width(&self) -> usize {
        1 + self.tie_breaks.len()
    }

    /// The score columns, the tie-breaks and the count, in that order.
    pub(crate) fn numeric_columns(&self) -> Vec<usize> {
        self.scores.iter().copied().chain(self.tie_breaks.iter().map(|&(column, _)| column)).chain(self.count).collect()
    }
}

/// What an earlier pass found out about a batch.
#[derive(Clone, Debug)]
pub(crate) struct Known {
    pub rows: usize,
    pub ids_matter: bool,
    /// The rows that lost to another with the same ID.
    pub duplicates: Vec<u32>,
}

/// How much a pass needs to know of IDs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Everything, with their hashes.
    FindRepeats,
    /// Everything but their hashes.
    Count,
    /// Only what changes a row's status.
    Place,
}

/// One thread's judge.
pub(crate) struct Judge<'a> {
    criteria: &'a Criteria,
    purpose: Purpose,
    groups: GroupCache,
    folders: GroupCache,
    /// The values of each numeric column, [`key::ABSENT`] where there is none.
    values: Vec<Vec<i64>>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(criteria: &'a Criteria, purpose: Purpose) -> Self {
        let values = vec![Vec::new(); criteria.numeric_columns().len()];
        Self { criteria, purpose, groups: GroupCache::default(), folders: GroupCache::default(), values }
    }

    /// `marks` has the decimal mark to assume for each numeric column.
    pub(crate) fn judge(
        &mut self,
        cells: &impl Cells,
        marks: &[DecimalMark],
        known: Option<&Known>,
        verdicts: &mut Verdicts,
    ) -> Result<()> {
        let criteria = self.criteria;
        verdicts.reset(cells.len(), criteria.key_width());
        if self.purpose != Purpose::Place || known.is_none_or(|known| known.ids_matter) {
            identity::identify(cells, criteria, self.purpose == Purpose::FindRepeats, verdicts);
        }
        reject_misshapen(cells, verdicts);
        for (index, column) in criteria.numeric_columns().into_iter().enumerate() {
            ColumnReader::new(criteria, index, column, marks[index], verdicts).read(cells, &mut self.values[index]);
        }
        self.take_counts(verdicts);
        self.make_keys(verdicts);
        for &row in known.iter().flat_map(|known| &known.duplicates) {
            verdicts.status[row as usize] = Status::Unplaced(Reason::Duplicate);
        }
        verdicts.faults.sort_by_key(|&(row, _)| row);
        verdicts.faults.dedup_by_key(|&mut (row, _)| row);
        verdicts.rounded.sort_unstable();
        criteria.groups.assign(cells, &verdicts.status, &mut self.groups, &mut verdicts.groups)?;
        criteria.folders.assign(cells, &verdicts.status, &mut self.folders, &mut verdicts.folders)
    }

    fn take_counts(&self, verdicts: &mut Verdicts) {
        let (Some(column), Some(values)) = (self.criteria.count, self.values.last()) else { return };
        for (row, &value) in values.iter().enumerate() {
            let count = Score::from_billionths(value).to_whole().and_then(|whole| u64::try_from(whole).ok());
            verdicts.counts.push(count.unwrap_or(1));
            if count.is_none() && verdicts.status[row] == Status::Scored {
                verdicts.reject(row, Fault::Count { column });
            }
        }
    }

    fn make_keys(&mut self, verdicts: &mut Verdicts) {
        let criteria = self.criteria;
        let width = criteria.key_width();
        if width == 1 && criteria.weights.is_identity() {
            std::mem::swap(&mut verdicts.keys, &mut self.values[0]);
            if !verdicts.keys.contains(&key::ABSENT) {
                return;
            }
            for (status, &score) in verdicts.status.iter_mut().zip(&verdicts.keys) {
                if score == key::ABSENT && *status == Status::Scored {
                    *status = Status::Unplaced(Reason::Absent);
                }
            }
            return;
        }
        let (scores, tie_breaks) = self.values.split_at(criteria.scores.len());
        for row in 0..verdicts.status.len() {
            verdicts.keys[row * width] = key::ABSENT;
            if verdicts.status[row] != Status::Scored {
                continue;
            }
            let value = |column: &Vec<i64>| (column[row] != key::ABSENT).then(|| Score::from_billionths(column[row]));
            let present = scores.iter().filter_map(value).count();
            if present == 0 {
                verdicts.status[row] = Status::Unplaced(Reason::Absent);
            } else if present < scores.len() && !criteria.partial_totals {
                verdicts.status[row] = Status::Unplaced(Reason::Incomplete);
            } else if let Some(total) =
                criteria.weights.total(scores.iter().map(|column| value(column).unwrap_or_default()))
            {
                let key = &mut verdicts.keys[row * width..][..width];
                key[0] = total.billionths();
                for ((part, column), (_, order)) in key[1..].iter_mut().zip(tie_breaks).zip(&criteria.tie_breaks) {
                    *part = order.encode(value(column));
                }
            } else {
                verdicts.reject(row, Fault::TotalOutOfRange);
            }
        }
    }
}

/// A summary row may be short; any other row must fit the header.
fn reject_misshapen(cells: &impl Cells, verdicts: &mut Verdicts) {
    // Shifted fields explain a missing ID better than the other way round, so these faults go first.
    let earlier = std::mem::take(&mut verdicts.faults);
    for &shape in cells.misshapen() {
        if verdicts.status[shape.row] != Status::NotStudent || shape.fields > shape.expected {
            verdicts.reject(shape.row, Fault::Shape(shape));
        }
    }
    verdicts.faults.extend(earlier);
}

/// Reads one numeric column of a batch.
struct ColumnReader<'a> {
    criteria: &'a Criteria,
    index: usize,
    column: usize,
    mark: DecimalMark,
    verdicts: &'a mut Verdicts,
    /// The clues seen so far, a bit each, and the last form.
    clues: u8,
    form: Option<Form>,
}

impl<'a> ColumnReader<'a> {
    fn new(criteria: &'a Criteria, index: usize, column: usize, mark: DecimalMark, verdicts: &'a mut Verdicts) -> Self {
        Self { criteria, index, column, mark, verdicts, clues: bit(Clue::None), form: None }
    }

    fn read(mut self, cells: &impl Cells, values: &mut Vec<i64>) {
        values.resize(cells.len(), 0);
        let values = &mut values[..];
        // The clues that a plain number may have and still tell nothing new.
        let mut routine = 0;
        cells.each_cell(
            self.column,
            #[inline(always)]
            |row, cell| match number::read_quickly(cell) {
                Some((score, clue)) if routine & bit(clue) != 0 => values[row] = score.billionths(),
                _ => {
                    values[row] = self.read_carefully(row, cell);
                    routine = if self.form == Some(Form::Plain) { self.clues } else { 0 };
                }
            },
        );
        // The quick way took these for scores.
        let absent = &self.criteria.absent;
        if absent.has_values() && self.criteria.count != Some(self.column) {
            values
                .iter_mut()
                .filter(|value| absent.has_value(Score::from_billionths(**value)))
                .for_each(|value| *value = key::ABSENT);
        }
        if self.verdicts.ids_matter || !self.verdicts.faults.is_empty() {
            values
                .iter_mut()
                .zip(&self.verdicts.status)
                .filter(|(_, status)| **status != Status::Scored)
                .for_each(|(value, _)| *value = key::ABSENT);
        }
    }

    #[inline(never)]
    fn read_carefully(&mut self, row: usize, cell: Cell<'_>) -> i64 {
        if self.verdicts.status[row] != Status::Scored {
            return key::ABSENT;
        }
        let (column, absent) = (self.column, &self.criteria.absent);
        let is_count = self.criteria.count == Some(column);
        let read = number::read(cell, self.mark);
        let is_absent = match (cell, read) {
            (_, Ok(number)) if absent.has_value(number.value.score) => !is_count,
            (Cell::Text(text), Ok(number)) => number.form != Form::Plain && absent.has_own_word(trim_bytes(text)),
            (_, Ok(_)) => false,
            (_, Err(_)) => absent.has_word(trim_bytes(cell.text(&mut Vec::new()))),
        };
        let fault = match (read, self.criteria.decimal) {
            _ if is_absent => return key::ABSENT,
            (Ok(number), Some(expected)) if number.clue == Clue::Proves(expected.other()) => {
                Fault::WrongMark { column, expected }
            }
            (Ok(number), _) => return self.record(row, number),
            (Err(_), _) if is_count => Fault::Count { column },
            (Err(why), _) => Fault::Number { column, why },
        };
        self.verdicts.reject(row, fault);
        key::ABSENT
    }

    fn record(&mut self, row: usize, number: Number) -> i64 {
        if self.clues & bit(number.clue) == 0 {
            self.clues |= bit(number.clue);
            self.verdicts.traits.push((row, self.index, Trait::Clue(number.clue)));
        }
        if self.form.replace(number.form) != Some(number.form) {
            self.verdicts.traits.push((row, self.index, Trait::Form(number.form)));
        }
        if number.value.lost_places {
            self.verdicts.rounded.push((row, self.column));
        }
        number.value.score.billionths()
    }
}

#[inline(always)]
fn bit(clue: Clue) -> u8 {
    match clue {
        Clue::None => 1,
        Clue::Proves(mark) => 2 << mark as u8,
        Clue::Ambiguous(mark) => 8 << mark as u8,
    }
}
