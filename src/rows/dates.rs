//! Reading dates and times from cells, and finding out from a whole column whether the day or the month comes first.

use super::Cell;
use crate::engine::Score;
use crate::engine::date::{self, DateFormat, Zones};
use crate::error::{Code, Error, Location, Result};
use crate::text::{quoted, trim_bytes};

const UNAMBIGUOUS: &[&str] =
    &["%Y-%m-%d", "%Y/%m/%d", "%Y. %m. %d", "%Y年%m月%d日", "%Y년 %m월 %d일", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y"];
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

/// Reads a cell. The `assumed` format settles an ambiguous date, and no other.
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
        (None, None) => (date::parse_time_of_day(text)?, DateClue::Proves(DateFormat::Time)),
    })
}

/// Whether a cell has three or more runs of digits, as a date has even if it can't be read.
pub(crate) fn is_like_date(cell: Cell<'_>) -> bool {
    cell.text(&mut Vec::new()).split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty()).count() >= 3
}

/// The first value of one column to give each clue.
#[derive(Clone, Debug, Default)]
pub(super) struct DateNotation(Vec<(DateClue, Location, String)>);

impl DateNotation {
    pub(super) fn observe(&mut self, clue: DateClue, source: impl FnOnce() -> (Location, String)) {
        if self.0.iter().all(|seen| seen.0 != clue) {
            let (location, text) = source();
            self.0.push((clue, location, text));
        }
    }

    pub(super) fn first(&self) -> Option<(&Location, &str)> {
        self.0.first().map(|(_, location, text)| (location, text.as_str()))
    }

    /// The column's format, and whether any value was misread with the `assumed` one, which stands where nothing is proven.
    pub(super) fn settle(&self, assumed: Option<DateFormat>) -> Result<(Option<DateFormat>, bool)> {
        use DateFormat::*;
        let find = |clue| self.0.iter().find(|seen| seen.0 == clue);
        let [sure, day, month, time] =
            [Unambiguous, DayFirst, MonthFirst, Time].map(|format| find(DateClue::Proves(format)));
        let error = |code, (_, location, text): &(_, Location, String), statement: &str| {
            Error::new(code, format!("{} {statement}", quoted(text))).at(location.clone()).with_value(text)
        };
        let beside = |(_, location, text): &(_, Location, String)| {
            format!("{} ({})", quoted(text), Location { column: None, ..location.clone() })
        };
        if let Some(first) = self.0.first()
            && assumed.is_some_and(|saved| (saved == Time) != time.is_some())
        {
            let statement = format!("is not like the saved lines' {}", if time.is_some() { "dates" } else { "times" });
            return Err(error(Code::MixedForms, time.unwrap_or(first), &statement)
                .with_remedy("write the column as it was written when the lines were drawn"));
        }
        if let Some(time) = time {
            return match self.0.iter().find(|seen| seen.0 != time.0) {
                Some(date) => Err(error(Code::MixedForms, time, &format!("has no date, unlike {}", beside(date)))
                    .with_remedy("give every time its date")),
                None => Ok((Some(Time), false)),
            };
        }
        if let Some((day, month)) = day.zip(month) {
            let statement = format!("has the month first, but {} has the day first", beside(day));
            return Err(error(Code::AmbiguousDate, month, &statement).with_remedy(WRITE_AS_ISO));
        }
        // A spreadsheet that expects the other order turns what it can into dates, swapped, and leaves the rest as text.
        if let (Some(cell), Some(text), None) = (find(DateClue::SwappableCell), day.or(month), sure) {
            let statement =
                format!("may have its day and month swapped, since the spreadsheet left {} as text", beside(text));
            return Err(
                error(Code::AmbiguousDate, cell, &statement).with_remedy(format!("check them, and {WRITE_AS_ISO}"))
            );
        }
        let proven = day.map(|_| DayFirst).or(month.map(|_| MonthFirst));
        let format = proven.or(assumed.filter(|format| matches!(format, DayFirst | MonthFirst)));
        match (find(DateClue::EitherWay), format) {
            (Some(unsure), None) => {
                let statement = "could have the day or the month first, and nothing else in the column says which";
                Err(error(Code::AmbiguousDate, unsure, statement).with_remedy(WRITE_AS_ISO))
            }
            (Some(_), _) => Ok((format, (format == Some(MonthFirst)) != (assumed == Some(MonthFirst)))),
            (None, _) => Ok((format.or(self.0.first().map(|_| Unambiguous)).or(assumed), false)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        parse(Cell::Text(text.as_bytes()), None).map(|(own, _)| date::show(own))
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
            "2012-02-14 00:00:00",
        ] {
            assert_eq!(read(text).as_deref(), Some("2012-02-14"), "{text}");
        }
        for text in ["2012-02-14T20:30", "2/14/2012 8:30 PM", "2012-02-14T20:30:00Z", "2012-02-15 03:30:00 +07:00"] {
            assert_eq!(read(text).as_deref(), Some("2012-02-14 20:30"), "{text}");
        }
        assert_eq!(read("0:12:45.25").as_deref(), Some("00:12:45.250"));
        for text in ["14/02/12", "2012-02-30", "13/13/2012", "2012-02-14 late", "2012-02-145", "20120214", "25:00"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
