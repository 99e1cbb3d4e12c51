//! Dates and times as scores of the form `YYYYMMDD.hhmmssfff`, which sort as they should and can be read in a summary.

use chrono::{Datelike, FixedOffset, NaiveDate, NaiveTime, Timelike};

use super::Score;
use crate::named::named_enum;

const TIMES: &[&str] = &["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

named_enum! {
    /// How a column writes dates.
    pub enum DateFormat {
        /// In a way that leaves no doubt: as typed cells, year first, or with the month's name.
        Unambiguous = "unambiguous",
        /// `14/02/2012`
        DayFirst = "day_first",
        /// `02/14/2012`
        MonthFirst = "month_first",
        /// It holds times of day alone.
        Time = "time",
    }
}

/// What to do with a time's zone.
#[derive(Clone, Copy)]
pub(crate) enum Zones {
    /// Take the time in UTC.
    Applied,
    Ignored,
}

pub(crate) fn parse_iso(text: &str) -> Option<Score> {
    parse(text, &["%Y-%m-%d"], Zones::Applied)
}

/// A date in one of the `formats`, perhaps with a time.
pub(crate) fn parse(text: &str, formats: &[&str], zones: Zones) -> Option<Score> {
    // With two digits, nothing tells the year from the day.
    let has_whole_year = |date: NaiveDate| (1000..=9999).contains(&date.year());
    let read = |format| NaiveDate::parse_and_remainder(text, format).ok().filter(|&(date, _)| has_whole_year(date));
    let (date, rest) = formats.iter().copied().find_map(read)?;
    let moment = match rest.trim_start_matches(['.', ',', ' ', 'T']) {
        "" => date.and_time(NaiveTime::MIN),
        rest => match parse_time(rest)? {
            (time, "" | "Z" | "UTC") => date.and_time(time),
            (time, zone) => match (zone.parse::<FixedOffset>().ok()?, zones) {
                (offset, Zones::Applied) => date.and_time(time).checked_sub_offset(offset)?,
                (_, Zones::Ignored) => date.and_time(time),
            },
        },
    };
    let day = i64::from(moment.year()) * 10_000 + i64::from(moment.month() * 100 + moment.day());
    has_whole_year(moment.date()).then(|| encode(day, moment.time()))
}

pub(crate) fn parse_time_of_day(text: &str) -> Option<Score> {
    parse_time(text).filter(|(_, rest)| rest.is_empty()).map(|(time, _)| encode(0, time))
}

fn parse_time(text: &str) -> Option<(NaiveTime, &str)> {
    let (time, rest) = TIMES.iter().find_map(|format| NaiveTime::parse_and_remainder(text, format).ok())?;
    Some((time, rest.trim()))
}

fn encode(date: i64, time: NaiveTime) -> Score {
    let seconds = time.hour() * 10_000 + time.minute() * 100 + time.second();
    Score::from_billionths(date * Score::UNIT + i64::from(seconds * 1000 + time.nanosecond() / 1_000_000))
}

/// `2012-02-14`, `2012-02-14 08:30` or `08:30:15.250`
pub(crate) fn show(value: Score) -> String {
    let (date, time) = (value.billionths() / Score::UNIT, value.billionths() % Score::UNIT);
    let day = format!("{:04}-{:02}-{:02}", date / 10_000, date / 100 % 100, date % 100);
    let clock =
        format!("{:02}:{:02}:{:02}.{:03}", time / 10_000_000, time / 100_000 % 100, time / 1000 % 100, time % 1000);
    let clock = clock.strip_suffix(":00.000").or(clock.strip_suffix(".000")).unwrap_or(&clock);
    match (date, time) {
        (0, _) => clock.to_owned(),
        (_, 0) => day,
        _ => format!("{day} {clock}"),
    }
}
