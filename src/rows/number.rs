//! Parsing numbers as people write them.

use super::Cell;
use super::short_number::{leading_digits, parse_short};
use crate::engine::{Rounded, Score};
use crate::options::DecimalMark;

/// What a number's text says of its column's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clue {
    None,
    /// It can be read only with this mark.
    Proves(DecimalMark),
    /// Like `1,200`: this sign is either the decimal mark or a thousands separator.
    Ambiguous(DecimalMark),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Plain,
    Percent,
    OutOf(Score),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Number {
    pub value: Rounded,
    pub clue: Clue,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unreadable {
    NotANumber,
    OutOfRange,
}

/// Reads a cell. `assumed` settles ambiguous forms, and no others.
pub(crate) fn parse(cell: Cell<'_>, assumed: DecimalMark) -> Result<Number, Unreadable> {
    if let Some((score, clue)) = parse_fast(cell) {
        return Ok(Number { value: Rounded::exact(score), clue, form: Form::Plain });
    }
    let value = match cell {
        Cell::Text(text) => return parse_text(text, assumed),
        Cell::Integer(whole) => Score::from_whole(whole).map(Rounded::exact),
        Cell::Double(float) if float.is_finite() => Score::from_f64(float),
        Cell::Single(float) if float.is_finite() => Score::from_shortest(float),
        Cell::Decimal(mantissa, places) => Score::from_scaled(mantissa, places),
        _ => return Err(Unreadable::NotANumber),
    };
    Ok(Number { value: value.ok_or(Unreadable::OutOfRange)?, clue: Clue::None, form: Form::Plain })
}

/// Whether the cell holds a number, in range or not.
pub(crate) fn is_number(cell: Cell<'_>) -> bool {
    parse(cell, DecimalMark::Point) != Err(Unreadable::NotANumber)
}

/// [`is_number`], for text.
pub(crate) fn is_number_text(text: &str) -> bool {
    is_number(Cell::Text(text.as_bytes()))
}

/// A number with its points and commas swapped. Anything else stays as it is.
pub(crate) fn with_other_mark<'s>(cell: Cell<'_>, formatted: &'s mut Vec<u8>) -> &'s [u8] {
    formatted.clear();
    cell.write(formatted);
    let is_number = is_number(cell);
    for byte in formatted.iter_mut().filter(|byte| is_number && matches!(byte, b'.' | b',')) {
        *byte = if *byte == b'.' { b',' } else { b'.' };
    }
    formatted
}

/// Nearly every score: a plain number that needs no rounding. The full parser gives the same answer.
#[inline(always)]
pub(crate) fn parse_fast(cell: Cell<'_>) -> Option<(Score, Clue)> {
    let exact = |read: Rounded| (!read.lost_places).then_some((read.score, Clue::None));
    match cell {
        Cell::Text(text) => parse_short(text),
        Cell::Integer(whole) => Some((Score::from_whole(whole)?, Clue::None)),
        Cell::Double(float) if float.is_finite() => exact(Score::from_f64(float)?),
        Cell::Decimal(mantissa, places) => exact(Score::from_scaled(mantissa, places)?),
        _ => None,
    }
}

/// Every form of number: signs, exponents, separators, other scripts' digits, `85%` and `55 / 140`.
#[inline(never)]
pub(crate) fn parse_text(text: &[u8], assumed: DecimalMark) -> Result<Number, Unreadable> {
    let converted;
    let text = if text.is_ascii() {
        text
    } else {
        converted = to_ascii(text).ok_or(Unreadable::NotANumber)?;
        &converted
    };
    // A spreadsheet takes a leading apostrophe to mean text, and some exports keep it.
    let text = text.trim_ascii();
    let text = text.strip_prefix(b"'").unwrap_or(text).trim_ascii();
    if let Some(number) = text.strip_suffix(b"%") {
        return Ok(Number { form: Form::Percent, ..parse_plain(number.trim_ascii(), assumed)? });
    }
    let Some(slash) = text.iter().position(|&byte| byte == b'/') else { return parse_plain(text, assumed) };
    let out_of =
        parse_plain(text[slash + 1..].trim_ascii(), assumed).ok().filter(|most| most.value.score > Score::default());
    let out_of = out_of.ok_or(Unreadable::NotANumber)?.value.score;
    Ok(Number { form: Form::OutOf(out_of), ..parse_plain(text[..slash].trim_ascii(), assumed)? })
}

/// The zero of every other set of decimal digits in Unicode 14. One to nine follow each.
const ZEROS: [u32; 65] = [
    0x660, 0x6f0, 0x7c0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6, 0xe50, 0xed0, 0xf20,
    0x1040, 0x1090, 0x17e0, 0x1810, 0x1946, 0x19d0, 0x1a80, 0x1a90, 0x1b50, 0x1bb0, 0x1c40, 0x1c50, 0xa620, 0xa8d0,
    0xa900, 0xa9d0, 0xa9f0, 0xaa50, 0xabf0, 0xff10, 0x104a0, 0x10d30, 0x11066, 0x110f0, 0x11136, 0x111d0, 0x112f0,
    0x11450, 0x114d0, 0x11650, 0x116c0, 0x11730, 0x118e0, 0x11950, 0x11c50, 0x11d50, 0x11da0, 0x16a60, 0x16ac0,
    0x16b50, 0x1d7ce, 0x1d7d8, 0x1d7e2, 0x1d7ec, 0x1d7f6, 0x1e140, 0x1e2f0, 0x1e950, 0x1fbf0,
];

/// The ASCII form of a digit of another script.
pub(super) fn ascii_digit(c: char) -> Option<char> {
    let zero = ZEROS[..ZEROS.partition_point(|&zero| zero <= c.into())].last()?;
    char::from_digit(u32::from(c) - zero, 10)
}

/// `None` if the text has a character that no number has.
fn to_ascii(text: &[u8]) -> Option<Vec<u8>> {
    let ascii = |c: char| match c {
        '！'..='～' => Some((c as u32 - '！' as u32) as u8 + b'!'),
        '−' => Some(b'-'),
        '‘' | '’' => Some(b'\''),
        // The Arabic decimal separator, thousands separator and percent sign.
        '\u{66b}' => Some(b'.'),
        '\u{66c}' => Some(b' '),
        '\u{66a}' => Some(b'%'),
        _ if c.is_whitespace() => Some(b' '),
        _ if c.is_ascii() => Some(c as u8),
        _ => ascii_digit(c).map(|digit| digit as u8),
    };
    let is_direction_mark = |c: &char| matches!(c, '\u{200e}' | '\u{200f}' | '\u{61c}');
    crate::text::trim(str::from_utf8(text).ok()?).chars().filter(|c| !is_direction_mark(c)).map(ascii).collect()
}

fn parse_plain(text: &[u8], assumed: DecimalMark) -> Result<Number, Unreadable> {
    let (negative, text) = strip_sign(text);
    let (mantissa, exponent) = match text.iter().position(|byte| matches!(byte, b'e' | b'E')) {
        Some(at) => (&text[..at], parse_exponent(&text[at + 1..]).ok_or(Unreadable::NotANumber)?),
        None => (text, 0),
    };
    let last_sign = mantissa.iter().rfind(|byte| matches!(byte, b'.' | b',')).copied().map(DecimalMark::of);
    // The last sign is the decimal mark, or else every sign is a thousands separator.
    let reading = |mark: DecimalMark| {
        split_digits(mantissa, mark).filter(|_| mantissa.len() == text.len() || Some(mark) == last_sign)
    };
    let (digits, clue) = match last_sign {
        None => (split_digits(mantissa, assumed), Clue::None),
        Some(sign) => match (reading(sign), reading(sign.other())) {
            (Some(as_mark), Some(as_separator)) => {
                (Some(if sign == assumed { as_mark } else { as_separator }), Clue::Ambiguous(sign))
            }
            (Some(as_mark), None) => (Some(as_mark), Clue::Proves(sign)),
            (None, as_separator) => (as_separator, Clue::Proves(sign.other())),
        },
    };
    let (whole, fraction) = digits.ok_or(Unreadable::NotANumber)?;
    let value = if whole.iter().all(u8::is_ascii_digit) {
        Score::from_digits(negative, whole, fraction, exponent)
    } else {
        let ungrouped = Vec::from_iter(whole.iter().copied().filter(u8::is_ascii_digit));
        Score::from_digits(negative, &ungrouped, fraction, exponent)
    };
    Ok(Number { value: value.ok_or(Unreadable::OutOfRange)?, clue, form: Form::Plain })
}

fn strip_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

fn parse_exponent(text: &[u8]) -> Option<i32> {
    let (negative, digits) = strip_sign(text);
    let (size, _) = leading_digits(digits).filter(|&(_, length)| length == digits.len())?;
    Some(if negative { -size } else { size } as i32)
}

/// The whole part, with any separators, and the fraction, if `mantissa` can be read with this mark.
fn split_digits(mantissa: &[u8], mark: DecimalMark) -> Option<(&[u8], &[u8])> {
    let (whole, fraction) = match mantissa.iter().position(|&byte| byte == mark.byte()) {
        Some(at) => (&mantissa[..at], &mantissa[at + 1..]),
        None => (mantissa, &[][..]),
    };
    let all_digits = |text: &[u8]| text.iter().all(u8::is_ascii_digit);
    let is_grouped_by = |separator: u8| {
        let mut groups = whole.split(|&byte| byte == separator);
        groups.next().is_some_and(|first| matches!(first, [b'1'..=b'9', ..]) && first.len() <= 3 && all_digits(first))
            && groups.all(|group| group.len() == 3 && all_digits(group))
    };
    let is_whole = all_digits(whole) || is_grouped_by(mark.other().byte()) || is_grouped_by(b' ');
    (is_whole && all_digits(fraction) && whole.len() + fraction.len() > 0).then_some((whole, fraction))
}

/// Panics if the fast parser and the full one differ on `text`. Returns whether the fast one took it.
#[cfg(any(test, fuzzing))]
pub(crate) fn check_parsers(text: &[u8]) -> bool {
    let [with_point, with_comma] = [DecimalMark::Point, DecimalMark::Comma].map(|mark| parse_text(text, mark));
    let Some((score, clue)) = parse_short(text) else { return false };
    let quick = Ok(Number { value: Rounded::exact(score), clue, form: Form::Plain });
    assert_eq!((quick, quick), (with_point, with_comma), "{}", text.escape_ascii());
    true
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};
    use super::*;

    fn shown(text: &str, assumed: DecimalMark) -> (String, Clue) {
        let number = parse(Cell::Text(text.as_bytes()), assumed).unwrap();
        (number.value.score.to_string(), number.clue)
    }

    #[test]
    fn unambiguous_forms_ignore_the_assumed_mark() {
        for (text, value, clue) in [
            (" +13 ", "13", Clue::None),
            ("1E+02", "100", Clue::None),
            ("８９", "89", Clue::None),
            ("๔๑", "41", Clue::None),
            ("१२", "12", Clue::None),
            ("\u{200f}٨٥\u{66b}٥", "85.5", Clue::Proves(Point)),
            ("'85", "85", Clue::None),
            ("1 234", "1234", Clue::None),
            ("55 / 140", "55", Clue::None),
            ("−12,5 %", "-12.5", Clue::Proves(Comma)),
            ("0,125", "0.125", Clue::Proves(Comma)),
            ("1.234,5", "1234.5", Clue::Proves(Comma)),
            ("1\u{a0}234,567", "1234.567", Clue::Proves(Comma)),
            ("1.234.567", "1234567", Clue::Proves(Comma)),
            ("1,234.5", "1234.5", Clue::Proves(Point)),
            (".5", "0.5", Clue::Proves(Point)),
            ("1.200e2", "120", Clue::Proves(Point)),
        ] {
            assert_eq!(shown(text, Point), (value.into(), clue), "{text}");
            assert_eq!(shown(text, Comma), (value.into(), clue), "{text}");
        }
    }

    #[test]
    fn ambiguous_forms_follow_it() {
        assert_eq!(shown("1,200", Point), ("1200".into(), Clue::Ambiguous(Comma)));
        assert_eq!(shown("1,200", Comma), ("1.2".into(), Clue::Ambiguous(Comma)));
        assert_eq!(shown("-1.200", Comma), ("-1200".into(), Clue::Ambiguous(Point)));
    }

    #[test]
    fn near_misses_are_not_numbers() {
        for text in [
            "",
            "8O",
            "inf",
            "#DIV/0!",
            "1,23,4",
            "12 5",
            "1.2.3",
            "3/4/2026",
            "2026-03-02",
            "5/0",
            "1e",
            "- 5",
            "%",
            ".",
            "'",
            "5²",
            "①",
        ] {
            assert!(!is_number_text(text), "{text}");
        }
    }

    #[test]
    fn the_fast_parser_agrees_with_the_full_one() {
        let compared = std::cell::Cell::new(0);
        let text = proptest::collection::vec(proptest::sample::select(&b"00112345678999.,-:/"[..]), 1..14);
        proptest::proptest!(crate::seeded(30_000), |(text in text)| compared.update(|count| count + u32::from(check_parsers(&text))));
        assert!(compared.get() > 3000);
    }
}
