//! What a cell's format makes of its number.

use std::collections::HashMap;

use calamine::{ExcelDateTime, ExcelDateTimeType};

const MILLISECONDS_IN_A_DAY: f64 = 86_400_000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Format {
    #[default]
    Plain,
    Percentage,
    /// The whole part is padded with zeros to this many digits.
    Padded(usize),
    /// Days from 1900.
    Date,
    /// Days from 1904, as in old workbooks of the Macintosh.
    Date1904,
    Duration,
}

/// The formats of an xlsx or xls workbook, as its records come.
#[derive(Default)]
pub(super) struct Styles {
    pub is_from_1904: bool,
    /// The ID of each cell style's format.
    pub format_ids: Vec<u32>,
    defined: HashMap<u32, Format>,
}

impl Styles {
    pub(super) fn define(&mut self, id: u32, code: &str) {
        self.defined.insert(id, Format::of_code(code));
    }

    /// The format of each cell style.
    pub(super) fn formats(&self) -> Vec<Format> {
        let format = |id: &u32| match self.defined.get(id).copied().unwrap_or_else(|| Format::built_in(*id)) {
            Format::Date if self.is_from_1904 => Format::Date1904,
            format => format,
        };
        self.format_ids.iter().map(format).collect()
    }
}

impl Format {
    /// The IDs above 22 are mostly those of East Asian and Thai versions of Excel.
    fn built_in(id: u32) -> Self {
        match id {
            9 | 10 | 67 | 68 => Self::Percentage,
            14..=22 | 27..=36 | 45 | 47 | 50..=58 | 71..=78 | 80 | 81 => Self::Date,
            46 | 79 => Self::Duration,
            _ => Self::Plain,
        }
    }

    /// From a code such as `0.0%` or `d-mmm`. Only its section for positive numbers counts.
    fn of_code(code: &str) -> Self {
        let mut signs = String::new();
        let mut characters = code.chars().map(|c| c.to_ascii_lowercase());
        while let Some(character) = characters.next() {
            match character {
                ';' => break,
                '"' => _ = characters.find(|&c| c == '"'),
                '\\' | '_' | '*' => _ = characters.next(),
                '[' => {
                    let inside: String = characters.by_ref().take_while(|&c| c != ']').collect();
                    if !inside.is_empty() && inside.chars().all(|c| "hms".contains(c)) {
                        return Self::Duration;
                    }
                }
                _ => signs.push(character),
            }
        }
        // General is `Standard` in several languages, and starts with `G/` in Chinese and Japanese.
        let is_general = signs.contains("general") || signs.contains("standard") || signs.starts_with("g/");
        let before_digits = signs.split(['0', '#', '?']).next().unwrap_or_default();
        let is_date = before_digits.contains(['d', 'm', 'y', 'h', 's', 'b', 'e', 'g']) || before_digits.contains("aaa");
        match signs.split('.').next().map_or(0, |whole| whole.matches('0').count()) {
            _ if is_date && !is_general => Self::Date,
            _ if signs.contains('%') => Self::Percentage,
            zeros @ 2.. => Self::Padded(zeros),
            _ => Self::Plain,
        }
    }

    /// Whether `number` is shown with zeros before it.
    pub(super) fn pads(self, number: f64) -> bool {
        matches!(self, Self::Padded(digits) if number.abs() < 10_f64.powi(digits as i32 - 1))
    }

    /// If it shows `serial` as a date or a time: the serial number from 1900, and the ISO text.
    pub(super) fn date(self, serial: f64) -> Option<(f64, String)> {
        if !matches!(self, Self::Date | Self::Date1904 | Self::Duration) {
            return None;
        }
        if self == Self::Duration || serial < 1.0 {
            let sign = if serial < 0.0 { "-" } else { "" };
            return Some((serial, format!("{sign}{}", clock((serial.abs() * MILLISECONDS_IN_A_DAY).round() as u64))));
        }
        let date = ExcelDateTime::new(serial, ExcelDateTimeType::DateTime, self == Self::Date1904);
        let (year, month, day, hour, minute, second, millisecond) = date.to_ymd_hms_milli();
        let serial = rust_xlsxwriter::ExcelDateTime::from_ymd(year, month, day)
            .map_or(serial, |day| day.to_excel() + serial.fract());
        let seconds = u64::from(hour) * 3600 + u64::from(minute) * 60 + u64::from(second);
        let day = format!("{year:04}-{month:02}-{day:02}");
        match seconds * 1000 + u64::from(millisecond) {
            0 => Some((serial, day)),
            time => Some((serial, format!("{day} {}", clock(time)))),
        }
    }
}

/// `08:30:00`, or `00:00:12.410`.
fn clock(milliseconds: u64) -> String {
    let seconds = milliseconds / 1000;
    let whole = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    match milliseconds % 1000 {
        0 => whole,
        fraction => format!("{whole}.{fraction:03}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_as_spreadsheets_write_them() {
        for (format, codes) in [
            (Format::Plain, &["General", "G/標準", "0.00E+00", "0\\%", "0\" days\"", "[Red]0.0", "0.0 pts", "@"][..]),
            (Format::Percentage, &["0%", "[Blue]0.0%;-0.0%", "00.0%"]),
            (Format::Padded(4), &["0000", "\"S\"0000"]),
            (Format::Date, &["d-mmm", "mm:ss.00", "[$-409]h:mm AM/PM", "yyyy\"年\"m\"月\"", "[$-411]ge.m.d"]),
            (Format::Duration, &["[h]:mm", "[ss].00"]),
        ] {
            for code in codes {
                assert_eq!(Format::of_code(code), format, "{code}");
            }
        }
    }

    #[test]
    fn dates_keep_their_milliseconds() {
        for (format, serial, text) in [
            (Format::Date, 12.41 / 86_400.0, "00:00:12.410"),
            (Format::Date, 45_000.5 + 0.25 / 86_400.0, "2023-03-15 12:00:00.250"),
            (Format::Date, 45_000.354_166_666_6, "2023-03-15 08:30:00"),
            (Format::Date1904, 43_538.0, "2023-03-15"),
            (Format::Duration, 1.5, "36:00:00"),
        ] {
            assert_eq!(format.date(serial).unwrap().1, text);
        }
    }
}
