//! Exact decimal scores.

use std::fmt;
use std::io::Write;
use std::str::FromStr;

use serde_json::value::RawValue;

use crate::error::{Code, Error};
use crate::text::quoted;

/// An exact decimal with 9 places, from -9,000,000,000 to 9,000,000,000.
///
/// With `serde_json` it is a number in its shortest exact form, and never passes through a float.
/// In a binary format it is a string. Other text formats, and `#[serde(flatten)]`, can't carry it.
///
/// ```
/// use cutline::Score;
///
/// assert_eq!("7.0".parse::<Score>()?, Score::from(7));
/// assert_eq!(Score::try_from(15.549999999999999)?.to_string(), "15.55");
/// # Ok::<(), cutline::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i64);

/// A score, and whether places were lost in reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rounded {
    pub score: Score,
    pub lost_places: bool,
}

impl Rounded {
    pub(crate) fn exact(score: Score) -> Self {
        Self { score, lost_places: false }
    }
}

impl Score {
    /// Billionths in 1.
    pub(crate) const UNIT: i64 = 1_000_000_000;
    const PLACES: i64 = 9;
    const LIMIT: i64 = 9_000_000_000 * Self::UNIT;

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        // One division of two exact floats rounds once, and so correctly.
        if self.0.unsigned_abs() < 1 << f64::MANTISSA_DIGITS {
            return self.0 as f64 / Self::UNIT as f64;
        }
        self.to_string().parse().unwrap_or(f64::NAN)
    }

    pub(crate) const fn from_billionths(billionths: i64) -> Self {
        Self(billionths)
    }

    pub(crate) fn billionths(self) -> i64 {
        self.0
    }

    pub(crate) fn to_whole(self) -> Option<i64> {
        (self.0 % Self::UNIT == 0).then_some(self.0 / Self::UNIT)
    }

    fn in_range(billionths: i128) -> Option<Self> {
        (billionths.unsigned_abs() <= Self::LIMIT as u128).then_some(Self(billionths as i64))
    }

    /// `billionths / divisor`, rounded half away from zero. `None` if out of range.
    #[inline(always)]
    pub(crate) fn from_quotient(billionths: i128, divisor: i128) -> Option<Self> {
        if divisor == 1 {
            return Self::in_range(billionths);
        }
        let rounded = billionths.checked_add(billionths.signum() * (divisor / 2))?;
        // Dividing 64 bits is several times faster.
        match (i64::try_from(rounded), i64::try_from(divisor)) {
            (Ok(rounded), Ok(divisor)) => Self::in_range((rounded / divisor).into()),
            _ => Self::in_range(rounded / divisor),
        }
    }

    #[inline]
    pub(crate) fn from_whole(whole: i64) -> Option<Self> {
        (whole.unsigned_abs() <= (Self::LIMIT / Self::UNIT) as u64).then(|| Self(whole * Self::UNIT))
    }

    /// `whole.fraction × 10^exponent`, from ASCII digits, rounded half away from zero. `None` if out of range.
    pub(crate) fn from_digits(negative: bool, whole: &[u8], fraction: &[u8], exponent: i32) -> Option<Rounded> {
        let kept = whole.len() as i64 + i64::from(exponent) + Self::PLACES;
        let (mut billionths, mut rounds_up, mut lost_places) = (0_i64, false, false);
        for (index, digit) in (0..).zip(whole.iter().chain(fraction)) {
            let digit = i64::from(digit - b'0');
            if index < kept {
                billionths = billionths.checked_mul(10)?.checked_add(digit)?;
            } else {
                rounds_up |= index == kept && digit >= 5;
                lost_places |= digit != 0;
            }
        }
        let missing = kept - (whole.len() + fraction.len()) as i64;
        if missing > 0 && billionths != 0 {
            billionths = billionths.checked_mul(10_i64.checked_pow(u32::try_from(missing).ok()?)?)?;
        }
        let size = i128::from(billionths) + i128::from(rounds_up);
        Some(Rounded { score: Self::in_range(if negative { -size } else { size })?, lost_places })
    }

    /// `mantissa / 10^scale`, as databases store decimals.
    pub(crate) fn from_scaled(mantissa: i128, scale: u8) -> Option<Rounded> {
        if let Some(factor) = (Self::PLACES as u32).checked_sub(scale.into()) {
            return Self::in_range(mantissa.checked_mul(10_i128.pow(factor))?).map(Rounded::exact);
        }
        let mut digits = itoa::Buffer::new();
        Self::from_digits(mantissa < 0, digits.format(mantissa.unsigned_abs()).as_bytes(), &[], -i32::from(scale))
    }

    /// A finite float as its shortest decimal spelling.
    #[inline]
    pub(crate) fn from_f64(value: f64) -> Option<Rounded> {
        // A decimal of at most 15 digits that gives this float is its shortest spelling.
        let scaled = (value * 1e5 + 0.5_f64.copysign(value)) as i64;
        if value.abs() <= 9e9 && scaled as f64 / 1e5 == value {
            return Some(Rounded::exact(Self(scaled * 10_000)));
        }
        Self::from_shortest(value)
    }

    /// A finite float as its shortest decimal spelling at its own width.
    pub(crate) fn from_shortest(value: impl fmt::LowerExp) -> Option<Rounded> {
        let mut buffer = std::io::Cursor::new([0; 32]);
        write!(buffer, "{value:e}").ok()?;
        Self::from_plain(str::from_utf8(&buffer.get_ref()[..buffer.position() as usize]).ok()?)
    }

    /// A number as programs write it: `-12.5`, `1e3`.
    fn from_plain(text: &str) -> Option<Rounded> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        if whole.len() + fraction.len() == 0 || !whole.bytes().chain(fraction.bytes()).all(|b| b.is_ascii_digit()) {
            return None;
        }
        Self::from_digits(mantissa.starts_with('-'), whole.as_bytes(), fraction.as_bytes(), exponent.parse().ok()?)
    }

    /// Appends the shortest exact decimal form.
    pub(crate) fn write(self, decimal_mark: u8, out: &mut Vec<u8>) {
        let (whole, fraction) = (self.0.unsigned_abs() / Self::UNIT as u64, self.0.unsigned_abs() % Self::UNIT as u64);
        let mut digits = itoa::Buffer::new();
        if self.0 < 0 {
            out.push(b'-');
        }
        out.extend_from_slice(digits.format(whole).as_bytes());
        if fraction != 0 {
            out.push(decimal_mark);
            // The leading 1 keeps the zeros that follow the mark.
            out.extend_from_slice(&digits.format(Self::UNIT as u64 + fraction).trim_end_matches('0').as_bytes()[1..]);
        }
    }
}

impl From<i32> for Score {
    fn from(whole: i32) -> Self {
        Self(i64::from(whole) * Self::UNIT)
    }
}

impl TryFrom<i64> for Score {
    type Error = Error;

    /// Fails if the number is out of range.
    fn try_from(whole: i64) -> Result<Self, Error> {
        Self::from_whole(whole).ok_or_else(|| not_a_score(&whole.to_string()))
    }
}

impl TryFrom<f64> for Score {
    type Error = Error;

    /// Takes the float's shortest decimal spelling. Fails if it is not finite or is out of range.
    fn try_from(value: f64) -> Result<Self, Error> {
        Self::from_f64(value).map(|read| read.score).ok_or_else(|| not_a_score(&value.to_string()))
    }
}

impl FromStr for Score {
    type Err = Error;

    /// Reads a number with a decimal point and perhaps an exponent, rounding to 9 places.
    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_plain(text.trim()).map(|read| read.score).ok_or_else(|| not_a_score(text))
    }
}

fn not_a_score(text: &str) -> Error {
    Error::new(Code::NotANumber, format!("{} is not a number from -9000000000 to 9000000000", quoted(text)))
        .with_value(text)
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(b'.', &mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Score {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.collect_str(self);
        }
        RawValue::from_string(self.to_string()).map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Score {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom);
        }
        Box::<RawValue>::deserialize(deserializer)?.get().parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(text: &str) -> Score {
        text.parse().unwrap()
    }

    #[test]
    fn rounds_half_away_from_zero() {
        for (text, shown) in [
            ("7e0", "7"),
            ("-0", "0"),
            ("15.549999999999999", "15.55"),
            ("0.0000000005", "0.000000001"),
            ("-0.0000000005", "-0.000000001"),
            ("0.00000000049", "0"),
            ("5e-11", "0"),
            ("0e999999", "0"),
            ("000000000000000000000012.50", "12.5"),
            ("-9e9", "-9000000000"),
        ] {
            assert_eq!(score(text).to_string(), shown, "{text}");
        }
    }

    #[test]
    fn refuses_what_is_no_score() {
        for text in ["", ".", "1,5", "9000000000.000000001", "1e30", "inf", "NaN", "--1", "1e"] {
            assert!(text.parse::<Score>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_float_shortcut_agrees_with_the_shortest_spelling() {
        proptest::proptest!(crate::seeded(30_000), |(digits in -999_999_999_999..999_999_999_999_i64, places in 0..14)| {
            let value = digits as f64 / 10_f64.powi(places);
            assert_eq!(Score::from_f64(value), Score::from_shortest(value), "{value}");
        });
        assert_eq!(Score::from_shortest(7.6_f32).unwrap().score, score("7.6"));
    }

    #[test]
    fn json_keeps_every_place() {
        let json = serde_json::to_string(&score("8388608.000000001")).unwrap();
        assert_eq!(json, "8388608.000000001");
        assert_eq!(serde_json::from_str::<Score>(&json).unwrap(), score(&json));
    }
}
