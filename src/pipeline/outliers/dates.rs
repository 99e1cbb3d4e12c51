//! Warning of dates and times that were read, but may not mean what they were read as.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{each_batch, each_cheap_batch};
use crate::engine::date::{self, DateFormat};
use crate::engine::key::ABSENT;
use crate::engine::{GroupCounts, Score, Status};
use crate::error::Result;
use crate::input::Batch;
use crate::note::{NoteCode, Notes};
use crate::pipeline::Reading;
use crate::remedy::Remedy;
use crate::rows::{Cell, Cells, NumericColumn, ParsedRows, Role, dates};
use crate::text::quoted;

/// What programs write for a date that they lack. Unlike 1900-01-01, it is near enough to be a real birthday.
const EPOCH: i64 = 19_700_101;

/// What is in doubt in one column.
enum Doubt {
    /// The dates outside these years, and perhaps the [`EPOCH`].
    Far { usual_years: RangeInclusive<i64>, is_epoch_odd: bool },
    /// The column holds numbers such as 14022012, which don't sort as their dates do.
    YearLast,
    /// `19:10` was read as hours and minutes, beside a time such as `1:02:05`.
    ShortTimes,
}

pub(super) fn notes(reading: &Reading<'_>, counts: &GroupCounts) -> Result<Notes> {
    let mut notes = Notes::default();
    let mut doubts = BTreeMap::new();
    let mut key_part = 0;
    for numeric in &reading.roles.numeric {
        let column = numeric.column;
        key_part += usize::from(matches!(numeric.role, Role::TieBreak(_)));
        let doubt = match (numeric.role, reading.formats.dates_of(column)) {
            (Role::TieBreak(_), None) => has_year_last(reading, column).then_some(Doubt::YearLast),
            (Role::Score | Role::Count, _) | (_, None | Some(DateFormat::Minutes)) => None,
            (_, Some(DateFormat::Time)) => may_be_minutes(reading, numeric)?.then_some(Doubt::ShortTimes),
            (Role::TieBreak(order), _) => {
                let mut years = Years::default();
                counts.each_key(|key, count| years.add(order.flip(key[key_part]), count));
                years.doubt()
            }
            _ => years_in_condition(reading, numeric, &mut notes)?.doubt(),
        };
        if let Some(doubt) = doubt {
            doubts.entry(column).or_insert((numeric, doubt));
        }
    }
    if doubts.is_empty() {
        return Ok(notes);
    }
    each_batch(reading, |batch, parsed| {
        for (&column, (numeric, doubt)) in &doubts {
            each_text(batch, parsed, numeric, |row, text| {
                let Some(why) = doubt.about(text, reading.formats.dates_of(column)) else { return };
                notes.add(NoteCode::OddDate, || {
                    let place = reading.example_at(batch, row, batch.cell_location(row, column));
                    place.then(format!(" has {} in {}, {why}", quoted(text), quoted(&reading.roles.names[column])))
                });
            });
        }
    })?;
    let remedy = |(_, doubt): &(_, Doubt)| match doubt {
        Doubt::Far { .. } => "correct the date, or leave it blank if it isn't known",
        Doubt::YearLast => "write the dates year first, as in 2012-02-14",
        Doubt::ShortTimes => "write every time with hours, minutes and seconds, as in 0:19:10",
    };
    let mut remedies = Vec::from_iter(doubts.values().map(remedy).map(Remedy::new));
    remedies.dedup();
    notes.set_remedies(NoteCode::OddDate, remedies);
    Ok(notes)
}

impl Doubt {
    /// Why a cell is in doubt, if it is.
    fn about(&self, text: &str, format: Option<DateFormat>) -> Option<&'static str> {
        match self {
            Self::Far { usual_years, is_epoch_odd } => {
                let day = read(text, format)?.billionths() / Score::UNIT;
                let is_far = !usual_years.contains(&(day / 10_000)) || (*is_epoch_odd && day == EPOCH);
                is_far.then_some("far from the other dates")
            }
            Self::YearLast => dates::is_year_last_number(text).then_some("which was ordered as a number"),
            Self::ShortTimes => is_short_time(text).then_some("which was read as hours and minutes"),
        }
    }
}

/// How many students have a date in each year.
struct Years {
    students: Vec<u64>,
    on_epoch: u64,
}

impl Default for Years {
    fn default() -> Self {
        Self { students: vec![0; 10_000], on_epoch: 0 }
    }
}

impl Years {
    fn add(&mut self, billionths: i64, count: u64) {
        let day = billionths / Score::UNIT;
        if billionths != ABSENT
            && let Some(students) = self.students.get_mut((day / 10_000) as usize)
        {
            *students += count;
            self.on_epoch += count * u64::from(day == EPOCH);
        }
    }

    fn doubt(&self) -> Option<Doubt> {
        let years = Vec::from_iter((0..).zip(self.students.iter().copied()).filter(|&(_, students)| students > 0));
        let all: u64 = self.students.iter().sum();
        let mut so_far = 0;
        let median = years.iter().position(|&(_, students)| {
            so_far += students;
            2 * so_far > all
        })?;
        // The last usual year on one side. A gap of a lifetime is always odd, and a smaller one if few lie beyond it.
        let last_usual = |outwards: Vec<(i64, u64)>, least_gap: i64| {
            let mut beyond: u64 = outwards.iter().map(|&(_, students)| students).sum();
            let before_gap = outwards.windows(2).find(|pair| {
                beyond -= pair[0].1;
                let gap = (pair[1].0 - pair[0].0).abs();
                gap >= 70 || (5 * beyond <= all && gap >= least_gap + 4 * (pair[0].0 - years[median].0).abs())
            });
            before_gap.map(|pair| pair[0].0)
        };
        // A mature student is commoner than a prodigy.
        let first = last_usual(years[..=median].iter().rev().copied().collect(), 30);
        let last = last_usual(years[median..].to_vec(), 10);
        let is_epoch_odd =
            (1..all).contains(&self.on_epoch) && self.students[1965..=1975].iter().sum::<u64>() == self.on_epoch;
        let usual_years = first.unwrap_or(0)..=last.unwrap_or(i64::MAX);
        (first.or(last).is_some() || is_epoch_odd).then_some(Doubt::Far { usual_years, is_epoch_odd })
    }
}

/// A condition's dates are in no key, so they are read again.
fn years_in_condition(reading: &Reading<'_>, numeric: &NumericColumn, notes: &mut Notes) -> Result<Years> {
    let format = reading.formats.dates_of(numeric.column);
    let mut years = Years::default();
    let are_all = each_cheap_batch(reading, |batch, parsed| {
        each_text(batch, parsed, numeric, |_, text| years.add(read(text, format).map_or(ABSENT, Score::billionths), 1));
    })?;
    notes.add_many(NoteCode::Unchecked, (!are_all).into(), || {
        format!("only some rows were searched for odd dates in {}", quoted(&reading.roles.names[numeric.column]))
    });
    Ok(years)
}

fn has_year_last(reading: &Reading<'_>, column: usize) -> bool {
    let sample = reading.cohort.sample(0, &[column]);
    let numbers =
        sample.iter().map(|row| row.cell(column)).filter(|text| text.starts_with(|c: char| c.is_ascii_digit()));
    let like_dates = Vec::from_iter(numbers.clone().filter(|text| dates::is_year_last_number(text)));
    let day_and_month = |text: &str| text[..text.len() - 4].to_owned();
    // Tickets that start alike, and dates with the year first, are in the right order as numbers.
    10 * like_dates.len() >= 9 * numbers.count()
        && like_dates.iter().any(|text| day_and_month(text) != day_and_month(like_dates[0]))
        && !like_dates.iter().all(|text| is_year_first_number(text))
}

fn is_year_first_number(text: &str) -> bool {
    text.len() == 8 && date::parse_iso(&format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..])).is_some()
}

/// Whether a column has times of two parts beside times of three that are short enough to be durations.
fn may_be_minutes(reading: &Reading<'_>, numeric: &NumericColumn) -> Result<bool> {
    const LONGEST_DURATION: i64 = 50_000_000; // 05:00:00.000
    let mut has_short = false;
    let mut longest = None;
    each_cheap_batch(reading, |batch, parsed| {
        each_text(batch, parsed, numeric, |_, text| match is_short_time(text) {
            true => has_short = true,
            false => longest = longest.max(read(text, None)),
        });
    })?;
    Ok(has_short && longest.is_some_and(|time| time.billionths() < LONGEST_DURATION))
}

fn is_short_time(text: &str) -> bool {
    text.matches(':').count() == 1 && text.ends_with(|c: char| c.is_ascii_digit())
}

fn read(text: &str, format: Option<DateFormat>) -> Option<Score> {
    dates::parse(Cell::Text(text.as_bytes()), format).map(|(date, _)| date)
}

/// Visits the cells of one column that bear on the result. For a filter, those of the filtered rows do too.
fn each_text(batch: &Batch<'_>, parsed: &ParsedRows, numeric: &NumericColumn, mut visit: impl FnMut(usize, &str)) {
    for (row, &status) in parsed.keys.status.iter().enumerate() {
        if status == Status::Scored || (status == Status::Filtered && numeric.role == Role::Filter) {
            visit(row, &batch.string(row, numeric.column));
        }
    }
}
