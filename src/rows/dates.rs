//! Reading dates and times from cells, and finding out from a whole column whether the day or the month comes first.

use super::notation::Example;
use super::{Cell, Evidence};
use crate::engine::Score;
use crate::engine::date::{self, DateFormat, Zones};
use crate::error::{Code, Result};
use crate::text::trim_bytes;

const UNAMBIGUOUS: &[&str] = &[
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y. %m. %d",
    "%Y年%m月%d日",
    "%Y년 %m월 %d일",
    "%d %B %Y",
    "%d-%B-%Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%d %B, %Y",
    "%d/%B/%Y",
];
const DAY_FIRST: &[&str] = &["%d/%m/%Y", "%d. %m. %Y", "%d-%m-%Y"];
const MONTH_FIRST: &[&str] = &["%m/%d/%Y", "%m. %d. %Y", "%m-%d-%Y"];
const WRITE_AS_ISO: &str = "write the dates year first, as in 2012-02-14";

/// What one value says of its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DateClue {
    Proves(DateFormat),
    /// Text such as `01/02/2012`.
    EitherWay,
    /// A workbook's date whose day could be a month.
    SwappableCell,
}

/// Reads a cell. The `assumed` format decides an ambiguous date or time, and no other.
pub(crate) fn parse(cell: Cell<'_>, assumed: Option<DateFormat>) -> Option<(Score, DateClue)> {
    parse_with(cell, assumed, Zones::Applied)
}

pub(super) fn parse_with(cell: Cell<'_>, assumed: Option<DateFormat>, zones: Zones) -> Option<(Score, DateClue)> {
    let parse_as = |text, formats| date::parse(text, formats, zones);
    let (Cell::Text(text) | Cell::Date(_, text)) = cell else { return None };
    let text = str::from_utf8(trim_bytes(text)).ok()?;
    if let Some(date) = parse_as(text, UNAMBIGUOUS) {
        let (month, day) = (date.billionths() / Score::UNIT / 100 % 100, date.billionths() / Score::UNIT % 100);
        let is_swappable = matches!(cell, Cell::Date(..)) && day <= 12 && day != month;
        return Some((
            date,
            if is_swappable { DateClue::SwappableCell } else { DateClue::Proves(DateFormat::Unambiguous) },
        ));
    }
    Some(match (parse_as(text, DAY_FIRST), parse_as(text, MONTH_FIRST)) {
        (Some(one), Some(other)) if one == other => (one, DateClue::Proves(DateFormat::Unambiguous)),
        (Some(_), Some(date)) if assumed == Some(DateFormat::MonthFirst) => (date, DateClue::EitherWay),
        (Some(date), Some(_)) => (date, DateClue::EitherWay),
        (Some(date), None) => (date, DateClue::Proves(DateFormat::DayFirst)),
        (None, Some(date)) => (date, DateClue::Proves(DateFormat::MonthFirst)),
        (None, None) => parse_time(text, assumed).or_else(|| {
            let date = date::parse(&with_plain_words(text), UNAMBIGUOUS, zones)?;
            Some((date, DateClue::Proves(DateFormat::Unambiguous)))
        })?,
    })
}

/// A time without a date. Only minutes can be 24 or more, or have a fraction after their seconds.
fn parse_time(text: &str, assumed: Option<DateFormat>) -> Option<(Score, DateClue)> {
    let Some(time) = date::parse_time_of_day(text) else {
        return Some((date::parse_minutes(text)?, DateClue::Proves(DateFormat::Minutes)));
    };
    let is_duration = assumed == Some(DateFormat::Minutes);
    // A time with AM or PM is no duration.
    if is_duration && !text.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let as_minutes = if is_duration { date::parse_minutes(text) } else { None };
    Some((as_minutes.unwrap_or(time), DateClue::Proves(DateFormat::Time)))
}

/// `5th of Sept. 2013` as `5 Sep 2013`.
fn with_plain_words(text: &str) -> String {
    let mut plain = String::new();
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic()) {
        // Runs part only at ASCII letters, so each is UTF-8.
        let run = String::from_utf8_lossy(run);
        match &*run.to_ascii_lowercase() {
            "st" | "nd" | "rd" | "th" if plain.ends_with(|c: char| c.is_ascii_digit()) => {}
            "of" => {}
            "sept" => plain += "Sep",
            _ if plain.ends_with(|c: char| c.is_ascii_alphabetic()) => plain += run.trim_start_matches('.'),
            _ => plain += &run,
        }
    }
    plain
}

/// Whether a cell has the makings of a date or a time, even if it can't be read: three runs of digits, or two around
/// a colon, or digits beside a word that could be a month.
pub(crate) fn is_like_date(cell: Cell<'_>) -> bool {
    let text = cell.to_trimmed_string();
    let numbers = Vec::from_iter(text.split(|c: char| !c.is_numeric()).filter(|run| !run.is_empty()));
    let has_word = text.chars().filter(|c| c.is_alphabetic()).count() >= 2;
    let has_year = numbers.iter().any(|run| run.chars().count() == 4);
    match numbers.len() {
        0 => false,
        1 => has_word && (has_year || text.contains(['-', '/'])),
        2 => has_word || has_year || text.contains(':'),
        _ => true,
    }
}

/// Whether `text` is a date written as digits alone with the year last: `14022012`, or `2142012` without its zero.
pub(crate) fn is_year_last_number(text: &str) -> bool {
    if !matches!(text.len(), 7 | 8) || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let (start, year) = text.split_at(text.len() - 4);
    let (first, second) = start.split_at(start.len() - 2);
    let written = format!("{first}/{second}/{year}");
    ["19", "20", "25"].contains(&&year[..2]) && parse(Cell::Text(written.as_bytes()), None).is_some()
}

/// `seen` has the first value of a column to give each clue. Returns the column's format,
/// and whether any value was misread with the `assumed` one, which stands where nothing is proven.
pub(super) fn true_format(seen: &[Example], assumed: Option<DateFormat>) -> Result<(Option<DateFormat>, bool)> {
    use DateFormat::*;
    let find = |clue| seen.iter().find(|example| example.evidence == Evidence::Date(clue));
    let [sure, day, month, clock, minutes] =
        [Unambiguous, DayFirst, MonthFirst, Time, Minutes].map(|format| find(DateClue::Proves(format)));
    let time = clock.or(minutes);
    if let Some(first) = seen.first()
        && assumed.is_some_and(|saved| matches!(saved, Time | Minutes) != time.is_some())
    {
        let statement = format!("is not like the saved lines' {}", if time.is_some() { "dates" } else { "times" });
        return Err(time
            .unwrap_or(first)
            .error(Code::MixedForms, &statement)
            .with_remedy("write the column as it was written when the lines were drawn"));
    }
    if let Some(time) = time {
        return match seen
            .iter()
            .find(|example| !matches!(example.evidence, Evidence::Date(DateClue::Proves(Time | Minutes))))
        {
            Some(date) => Err(time
                .error(Code::MixedForms, &format!("has no date, unlike {}", date.shown()))
                .with_remedy("give every time its date")),
            None => match (minutes, assumed) {
                (Some(minutes), Some(Time)) => Err(minutes
                    .error(Code::MixedForms, "is not like the saved lines' times of day")
                    .with_remedy("write it with hours, minutes and seconds")),
                (_, Some(Minutes)) => Ok((assumed, false)),
                (Some(_), _) => Ok((Some(Minutes), clock.is_some())),
                (None, _) => Ok((Some(Time), false)),
            },
        };
    }
    if let Some((day, month)) = day.zip(month) {
        let statement = format!("has the month first, but {} has the day first", day.shown());
        return Err(month.error(Code::AmbiguousDate, &statement).with_remedy(WRITE_AS_ISO));
    }
    // A spreadsheet that expects the other order turns what it can into dates, swapped, and leaves the rest as text.
    if let (Some(cell), Some(text), None) = (find(DateClue::SwappableCell), day.or(month), sure) {
        let statement =
            format!("may have its day and month swapped, since the spreadsheet left {} as text", text.shown());
        return Err(cell.error(Code::AmbiguousDate, &statement).with_remedy(format!("check them, and {WRITE_AS_ISO}")));
    }
    let proven = day.map(|_| DayFirst).or(month.map(|_| MonthFirst));
    let format = proven.or(assumed.filter(|format| matches!(format, DayFirst | MonthFirst)));
    match (find(DateClue::EitherWay), format) {
        (Some(unsure), None) => {
            let statement = "could have the day or the month first, and nothing else in the column says which";
            Err(unsure.error(Code::AmbiguousDate, statement).with_remedy(WRITE_AS_ISO))
        }
        (Some(_), _) => Ok((format, (format == Some(MonthFirst)) != (assumed == Some(MonthFirst)))),
        (None, _) => Ok((format.or(seen.first().map(|_| Unambiguous)).or(assumed), false)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        parse(Cell::Text(text.as_bytes()), None).map(|(date, _)| date::show(date))
    }

    #[test]
    fn dates_as_people_and_programs_write_them() {
        for text in [
            "2012-02-14",
            "2012/2/14",
            "14/02/2012",
            "2/14/2012",
            "14.02.2012.",
            "2012. 2. 14.",
            "2012年2月14日",
            "14-Feb-2012",
            "February 14, 2012",
            "14th of Feb. 2012",
            "February 14th 2012",
            "2012-02-14 00:00:00",
        ] {
            assert_eq!(read(text).as_deref(), Some("2012-02-14"), "{text}");
        }
        for text in [
            "2012-02-14T20:30",
            "2/14/2012 8:30 PM",
            "2012-02-14T20:30:00Z",
            "2012-02-15 03:30:00 +07:00",
            "2012-02-14 20:30:00+00",
            "2012/02/15 3:30:00 AM GMT+7",
            "2012-02-15 02:00 UTC+5:30",
            "2012-02-14 15:30 -05",
        ] {
            assert_eq!(read(text).as_deref(), Some("2012-02-14 20:30"), "{text}");
        }
        assert_eq!(read("0:12:45.25").as_deref(), Some("00:12:45.250"));
        for (text, shown) in [
            ("1st SEPT 2013", "2013-09-01"),
            ("21-Sept-2013", "2013-09-21"),
            ("29/02/2555", "2555-02-29"),
            ("2555-03-01 00:30+07", "2555-02-29 17:30"),
            ("75:02.5", "01:15:02.500"),
        ] {
            assert_eq!(read(text).as_deref(), Some(shown), "{text}");
        }
        for text in [
            "14/02/12",
            "2012-02-30",
            "13/13/2012",
            "2012-02-14 late",
            "2012-02-145",
            "20120214",
            "25:61",
            "29/02/2554",
            "2012-02-14 08:30 GMT+7x",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
