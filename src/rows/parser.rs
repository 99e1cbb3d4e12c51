//! Parsing a batch of rows, a column at a time.

use super::group_cache::GroupCache;
use super::number::{self, Clue, Form, Number};
use super::{AbsentMarkers, Cell, Cells, ColumnRoles, Evidence, Fault, NumericColumn, ParsedRows, Role, Value, ids};
use crate::engine::key::ABSENT;
use crate::engine::{Reason, Score, Status};
use crate::error::Result;
use crate::options::DecimalMark;

/// What an earlier pass found out about a batch.
#[derive(Clone, Debug)]
pub(crate) struct BatchMemo {
    pub rows: usize,
    pub rejected: usize,
    /// How many of the unnamed columns at the end must be kept to lose nothing.
    pub unnamed_in_use: usize,
    pub ids_matter: bool,
    /// The rows that lost to another with the same ID.
    pub duplicates: Vec<u32>,
}

/// How much a pass needs to know of IDs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IdWork {
    /// Check each, and hash it to find repeats.
    Hash,
    Check,
    /// Skip them, unless the memo says that one changes its row's status.
    Skip,
}

/// One thread's parser.
pub(crate) struct RowParser<'a> {
    roles: &'a ColumnRoles,
    id_work: IdWork,
    groups: GroupCache,
    folders: GroupCache,
    /// The values of each numeric column in billionths, and [`ABSENT`] where there is none.
    values: Vec<Vec<i64>>,
}

impl<'a> RowParser<'a> {
    pub(crate) fn new(roles: &'a ColumnRoles, id_work: IdWork) -> Self {
        let values = vec![Vec::new(); roles.numeric.len()];
        Self { roles, id_work, groups: GroupCache::default(), folders: GroupCache::default(), values }
    }

    /// `mark_of` gives the decimal mark to assume for a column. `not_students` are the rows known to be none.
    pub(crate) fn parse(
        &mut self,
        cells: &impl Cells,
        mark_of: impl Fn(usize) -> DecimalMark,
        not_students: &[usize],
        memo: Option<&BatchMemo>,
        parsed: &mut ParsedRows,
    ) -> Result<()> {
        let roles = self.roles;
        parsed.reset(cells.len(), roles.key_width());
        if self.id_work != IdWork::Skip || memo.is_none_or(|memo| memo.ids_matter) {
            ids::identify(cells, roles, self.id_work == IdWork::Hash, parsed);
        }
        reject_wrong_field_counts(cells, parsed);
        set_aside(not_students, parsed);
        for (&numeric, values) in roles.numeric.iter().zip(&mut self.values) {
            ColumnParser::new(roles, numeric, mark_of(numeric.column), parsed).parse(cells, values);
        }
        if roles.finds_summary_rows {
            let bad_rows = parsed.faults.iter().map(|&(row, _)| row);
            set_aside(&Vec::from_iter(bad_rows.filter(|&row| ids::repeats_header(cells, row, roles))), parsed);
        }
        self.make_keys(parsed);
        for &row in memo.iter().flat_map(|memo| &memo.duplicates) {
            parsed.keys.status[row as usize] = Status::Unplaced(Reason::Duplicate);
        }
        parsed.faults.sort_by_key(|&(row, _)| row);
        parsed.faults.dedup_by_key(|&mut (row, _)| row);
        parsed.evidence.sort_by_key(|&(row, ..)| row);
        parsed.rounded.sort_unstable();
        roles.groups.number_rows(cells, &parsed.keys.status, &mut self.groups, &mut parsed.keys.groups)?;
        roles.folders.number_rows(cells, &parsed.keys.status, &mut self.folders, &mut parsed.folders)
    }

    fn make_keys(&mut self, parsed: &mut ParsedRows) {
        let (roles, width) = (self.roles, parsed.keys.width);
        let mut scores = Vec::new();
        let mut next_part = 1;
        for (numeric, values) in roles.numeric.iter().zip(&mut self.values) {
            match numeric.role {
                Role::Score => scores.push(values),
                Role::Count => take_counts(numeric.column, values, parsed),
                Role::TieBreak(order) => {
                    for (key, &value) in parsed.keys.parts.chunks_exact_mut(width).zip(&*values) {
                        key[next_part] = order.encode(present(value));
                    }
                    next_part += 1;
                }
            }
        }
        if width == 1 && roles.weights.is_identity() {
            std::mem::swap(&mut parsed.keys.parts, scores[0]);
            return mark_absent(parsed);
        }
        for row in 0..parsed.keys.len() {
            parsed.keys.parts[row * width] = ABSENT;
            if parsed.keys.status[row] != Status::Scored {
                continue;
            }
            let parts = scores.iter().map(|values| present(values[row]));
            let missing = parts.clone().filter(Option::is_none).count();
            if missing == scores.len() {
                parsed.keys.status[row] = Status::Unplaced(Reason::Absent);
            } else if missing > 0 && !roles.partial_totals {
                parsed.keys.status[row] = Status::Unplaced(Reason::Incomplete);
            } else if let Some(total) = roles.weights.total(parts.map(Option::unwrap_or_default)) {
                parsed.keys.parts[row * width] = total.billionths();
            } else {
                parsed.reject(row, Fault::TotalOutOfRange);
            }
        }
    }
}

fn set_aside(not_students: &[usize], parsed: &mut ParsedRows) {
    if !not_students.is_empty() {
        not_students.iter().for_each(|&row| parsed.keys.status[row] = Status::NotStudent);
        parsed.forgive_outsiders();
    }
}

#[inline(always)]
fn present(value: i64) -> Option<Score> {
    (value != ABSENT).then_some(Score::from_billionths(value))
}

/// For keys of one part.
fn mark_absent(parsed: &mut ParsedRows) {
    if parsed.keys.parts.contains(&ABSENT) {
        for (status, &score) in parsed.keys.status.iter_mut().zip(&parsed.keys.parts) {
            if score == ABSENT && *status == Status::Scored {
                *status = Status::Unplaced(Reason::Absent);
            }
        }
    }
}

fn take_counts(column: usize, values: &[i64], parsed: &mut ParsedRows) {
    for (row, &value) in values.iter().enumerate() {
        let count = Score::from_billionths(value).to_whole().and_then(|whole| u64::try_from(whole).ok());
        parsed.keys.counts.push(count.unwrap_or(1));
        if count.is_none() && parsed.keys.status[row] == Status::Scored {
            parsed.reject(row, Fault::Count { column });
        }
    }
}

/// A summary row may be short; any other row must fit the header.
fn reject_wrong_field_counts(cells: &impl Cells, parsed: &mut ParsedRows) {
    // Shifted fields explain a missing ID better than the other way round, so these faults go first.
    let earlier = std::mem::take(&mut parsed.faults);
    for &count in cells.wrong_field_counts() {
        if parsed.keys.status[count.row] != Status::NotStudent || count.fields > count.expected {
            parsed.reject(count.row, Fault::FieldCount(count));
        }
    }
    parsed.faults.extend(earlier);
}

/// Parses one numeric column of a batch.
struct ColumnParser<'a> {
    roles: &'a ColumnRoles,
    numeric: NumericColumn,
    mark: DecimalMark,
    parsed: &'a mut ParsedRows,
    /// The clues seen so far, a [`bit`] each.
    clues: u8,
    last_form: Option<Form>,
}

impl<'a> ColumnParser<'a> {
    fn new(roles: &'a ColumnRoles, numeric: NumericColumn, mark: DecimalMark, parsed: &'a mut ParsedRows) -> Self {
        Self { roles, numeric, mark, parsed, clues: bit(Clue::None), last_form: None }
    }

    fn parse(mut self, cells: &impl Cells, values: &mut Vec<i64>) {
        values.resize(cells.len(), 0);
        let values = &mut values[..];
        // The clues that are on record already. A plain number with one of them can take the fast path.
        let mut recorded = 0;
        cells.each_cell(
            self.numeric.column,
            #[inline(always)]
            |row, cell| match number::parse_fast(cell) {
                Some((score, clue)) if recorded & bit(clue) != 0 => values[row] = score.billionths(),
                _ => {
                    values[row] = self.slow_path(row, cell);
                    recorded = if self.last_form == Some(Form::Plain) { self.clues } else { 0 };
                }
            },
        );
        // The fast path looked neither for numbers that mark an absence nor at the row's status.
        let absent = &self.roles.absent;
        if absent.has_values() && self.numeric.role != Role::Count {
            for value in values.iter_mut().filter(|value| absent.has_value(Score::from_billionths(**value))) {
                *value = ABSENT;
            }
        }
        if self.parsed.ids_matter || self.parsed.has_outsiders || !self.parsed.faults.is_empty() {
            for (value, status) in values.iter_mut().zip(&self.parsed.keys.status) {
                *value = if matches!(status, Status::Scored) { *value } else { ABSENT };
            }
        }
        if let Some(range) = self.numeric.range {
            for (row, value) in values.iter_mut().enumerate() {
                if present(*value).is_some_and(|mark| mark < range.lowest || mark > range.highest) {
                    self.parsed.reject(row, Fault::OutsideRange { column: self.numeric.column, range });
                    *value = ABSENT;
                }
            }
        }
    }

    #[inline(never)]
    fn slow_path(&mut self, row: usize, cell: Cell<'_>) -> i64 {
        if self.parsed.keys.status[row] != Status::Scored {
            return ABSENT;
        }
        let (column, is_count) = (self.numeric.column, self.numeric.role == Role::Count);
        let no_markers = AbsentMarkers::default();
        let value = Value::of(cell, self.mark, if is_count { &no_markers } else { &self.roles.absent });
        let fault = match (value, self.roles.decimal) {
            (Value::Absent, _) => return ABSENT,
            (Value::Number(number), Some(expected)) if number.clue == Clue::Proves(expected.other()) => {
                Fault::WrongMark { column, expected }
            }
            (Value::Number(number), _) => return self.record(row, number),
            (Value::Invalid(_), _) if is_count => Fault::Count { column },
            (Value::Invalid(why), _) => Fault::Number { column, why },
        };
        self.parsed.reject(row, fault);
        ABSENT
    }

    fn record(&mut self, row: usize, number: Number) -> i64 {
        let column = self.numeric.column;
        if self.clues & bit(number.clue) == 0 {
            self.clues |= bit(number.clue);
            self.parsed.evidence.push((row, column, Evidence::Clue(number.clue)));
        }
        if self.last_form.replace(number.form) != Some(number.form) {
            self.parsed.evidence.push((row, column, Evidence::Form(number.form)));
        }
        if number.value.lost_places {
            self.parsed.rounded.push((row, column));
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
