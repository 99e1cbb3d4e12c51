//! Parsing one column of numbers or dates.

use super::dates::{self, DateClue};
use super::number::{self, Clue, Form, Number, Unreadable};
use super::{Cell, Cells, ColumnRoles, Evidence, Flaw, Holds, NumericColumn, ParsedRows, Role, Value, Vocabulary};
use crate::engine::date::{DateFormat, Zones};
use crate::engine::key::ABSENT;
use crate::engine::{Score, Status};
use crate::options::DecimalMark;

/// Parses one numeric column of a batch.
pub(super) struct ColumnParser<'a> {
    roles: &'a ColumnRoles,
    numeric: NumericColumn,
    mark: DecimalMark,
    dates: Option<DateFormat>,
    parsed: &'a mut ParsedRows,
    /// The clues seen so far, a [`bit`] each.
    clues: u8,
    last_form: Option<Form>,
    date_clues: Vec<DateClue>,
    has_grades: bool,
}

impl<'a> ColumnParser<'a> {
    pub(super) fn new(
        roles: &'a ColumnRoles,
        numeric: NumericColumn,
        (mark, dates): (DecimalMark, Option<DateFormat>),
        parsed: &'a mut ParsedRows,
    ) -> Self {
        Self {
            roles,
            numeric,
            mark,
            dates,
            parsed,
            clues: bit(Clue::None),
            last_form: None,
            date_clues: Vec::new(),
            has_grades: false,
        }
    }

    /// Fills `values` with billionths, and [`ABSENT`] where there is no value or the row is no scored student's.
    pub(super) fn parse(mut self, cells: &impl Cells, values: &mut Vec<i64>) {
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
                    std::hint::cold_path();
                    // Without this copy, every cell would be stored in case the slow path needs its address.
                    values[row] = self.slow_path(row, std::hint::black_box(cell));
                    let is_plain = self.last_form == Some(Form::Plain) && !self.roles.vocabulary.has_numeric_grade;
                    recorded = if is_plain { self.clues } else { 0 };
                }
            },
        );
        // The fast path looked neither for numbers that mark an absence nor at the row's status.
        let absent = &self.roles.vocabulary;
        if absent.has_values() && self.numeric.role != Role::Count {
            for (row, value) in values.iter_mut().enumerate() {
                // A grade that is worth 0 is no absence.
                let is_grade = || absent.points_of(cells.cell(row, self.numeric.column, &mut Vec::new())).is_some();
                if absent.has_value(Score::from_billionths(*value)) && !is_grade() {
                    *value = ABSENT;
                }
            }
        }
        if self.parsed.ids_matter || self.parsed.has_rows_set_aside || !self.parsed.faults.is_empty() {
            for (value, status) in values.iter_mut().zip(&self.parsed.keys.status) {
                *value = if matches!(status, Status::Scored) { *value } else { ABSENT };
            }
        }
        if let Some(range) = self.numeric.range {
            for (row, value) in values.iter_mut().enumerate() {
                if *value != ABSENT && !(range.lowest..=range.highest).contains(&Score::from_billionths(*value)) {
                    self.parsed.reject_cell(row, self.numeric.column, Flaw::OutsideRange(range));
                    *value = ABSENT;
                }
            }
        }
        if let Some(maximum) =
            self.numeric.maximum.map(Score::billionths).filter(|maximum| values.iter().max() > Some(maximum))
        {
            let rows = (0..values.len()).filter(|&row| values[row] > maximum);
            self.parsed.above_maximum.extend(rows.map(|row| (row, self.numeric.column)));
        }
    }

    #[inline(never)]
    fn slow_path(&mut self, row: usize, cell: Cell<'_>) -> i64 {
        if self.parsed.keys.status[row] != Status::Scored {
            return ABSENT;
        }
        let (column, is_count) = (self.numeric.column, self.numeric.role == Role::Count);
        let no_markers = Vocabulary::default();
        let words = if is_count { &no_markers } else { &self.roles.vocabulary };
        let wants_date = matches!(self.numeric.holds, Holds::Dates | Holds::Days);
        if let Some(points) = words.points_of(cell).filter(|_| !wants_date) {
            if !std::mem::replace(&mut self.has_grades, true) {
                self.parsed.evidence.push((row, column, Evidence::Grade));
            }
            return points.billionths();
        }
        let value = Value::of(cell, self.mark, words);
        let zones = if self.numeric.holds == Holds::Days { Zones::Ignored } else { Zones::Applied };
        let flaw = match (value, self.roles.decimal) {
            (Value::Absent, _) => return ABSENT,
            (Value::Number(_), _) if wants_date => Flaw::Date,
            (Value::Number(number), Some(expected)) if number.clue == Clue::Proves(expected.other()) => {
                Flaw::WrongMark(expected)
            }
            (Value::Number(number), _) => return self.record(row, number),
            (Value::Invalid(_), _) if is_count => Flaw::Count,
            (Value::Invalid(why), _) if self.numeric.holds != Holds::Numbers => {
                match dates::parse_with(cell, self.dates, zones) {
                    // A time of day can't be compared with a condition's date.
                    Some((_, DateClue::Proves(DateFormat::Time | DateFormat::Minutes)))
                        if self.numeric.role.is_condition() =>
                    {
                        Flaw::Date
                    }
                    Some((date, clue)) => return self.record_date(row, date, clue),
                    None if wants_date || (self.last_form.is_none() && dates::is_like_date(cell)) => Flaw::Date,
                    None => Flaw::Number(why),
                }
            }
            (Value::Invalid(why), _) => Flaw::Number(why),
        };
        let is_unknown_grade = words.has_grades() && flaw == Flaw::Number(Unreadable::NotANumber);
        self.parsed.reject_cell(row, column, if is_unknown_grade { Flaw::Grade } else { flaw });
        ABSENT
    }

    fn record_date(&mut self, row: usize, date: Score, clue: DateClue) -> i64 {
        if !self.date_clues.contains(&clue) {
            self.date_clues.push(clue);
            self.parsed.evidence.push((row, self.numeric.column, Evidence::Date(clue)));
        }
        date.billionths()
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
