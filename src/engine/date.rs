//! Dates and times as scores of the form `YYYYMMDD.hhmmssfff`, which sort as they should and can be read in a summary.

use std::ops::Range;

use chrono::format::{Parsed, StrftimeItems, parse_and_remainder};
use chrono::{Datelike, FixedOffset, NaiveDate, NaiveTime, Timelike};

use super::Score;
use crate::named::named_enum;

const TIMES: &[&str] = &["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
/// Years that are taken to be of the Buddhist era. They stay as written, but have the leap days of 543 years before.
const BUDDHIST_YEARS: Range<i32> = 2400..2700;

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
        /// It holds durations, in which `19:10` is minutes and seconds.
        Minutes = "minutes",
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
    let is_whole_year = |year: i32| (1000..=9999).contains(&year);
    let read = |format| {
        let mut fields = Parsed::new();
        let rest = parse_and_remainder(&mut fields, text, StrftimeItems::new(format)).ok()?;
        let year = fields.year().filter(|&year| is_whole_year(year))?;
        let in_era = |era| Some((NaiveDate::from_ymd_opt(year - era, fields.month()?, fields.day()?)?, era, rest));
        in_era(if BUDDHIST_YEARS.contains(&year) { 543 } else { 0 }).or_else(|| in_era(0))
    };
    let (date, era, rest) = formats.iter().copied().find_map(read)?;
    let moment = match rest.trim_start_matches(['.', ',', ' ', 'T']) {
        "" => date.and_time(NaiveTime::MIN),
        rest => match parse_time(rest)? {
            (time, "" | "Z" | "UTC" | "GMT") => date.and_time(time),
            (time, zone) => match (parse_zone(zone)?, zones) {
                (offset, Zones::Applied) => date.and_time(time).checked_sub_offset(offset)?,
                (_, Zones::Ignored) => date.and_time(time),
            },
        },
    };
    let year = moment.year() + era;
    let day = i64::from(year) * 10_000 + i64::from(moment.month() * 100 + moment.day());
    is_whole_year(year).then(|| encode(day, moment.time()))
}

/// `+07:00`, `+0700`, `+07` or `+7`, perhaps after `GMT` or `UTC`.
fn parse_zone(zone: &str) -> Option<FixedOffset> {
    let offset = zone.strip_prefix("GMT").or(zone.strip_prefix("UTC")).unwrap_or(zone).trim_start();
    // Chrono wants two digits each for the hours and the minutes.
    offset.parse().ok().or_else(|| {
        let (sign, digits) = offset.split_at_checked(1)?;
        let (hours, minutes) = digits.split_once(':').unwrap_or((digits, "00"));
        (matches!(hours.len(), 1 | 2) && minutes.len() == 2)
            .then(|| format!("{sign}{hours:0>2}:{minutes}").parse().ok())?
    })
}

/// `24:43` or `75:02.5`, as the time so long after midnight.
pub(crate) fn parse_minutes(text: &str) -> Option<Score> {
    let (minutes, seconds) = text.split_once(':').filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))?;
    let minutes: u32 = minutes.parse().ok()?;
    let time = format!("{}:{}:{seconds}", minutes / 60, minutes % 60);
    NaiveTime::parse_from_str(&time, "%H:%M:%S%.f").ok().map(|time| encode(0, time))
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
