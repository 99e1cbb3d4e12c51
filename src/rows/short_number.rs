//! The fast parser for plain numbers. The tests in `number.rs` hold it to the full one.

use super::number::Clue;
use crate::engine::Score;
use crate::options::DecimalMark;

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
/// The billionths in the last digit, by the number of decimal places.
const SCALES: [i64; 10] = [1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1000, 100, 10, 1];

/// A few digits, perhaps with a sign and an unambiguous fraction. The shortest are read without a loop, whose
/// length the processor could not predict.
#[inline(always)]
pub(super) fn parse_short(text: &[u8]) -> Option<(Score, Clue)> {
    let quick = match text.len() {
        1..=3 => three_digits(text).map(|score| (score, Clue::None)),
        4..=8 => one_word(text),
        _ => None,
    };
    if quick.is_some() { quick } else { parse_by_digit(text) }
}

/// The value of each byte as a digit. That of any other byte is more than three digits can make.
static DIGITS: [u32; 256] = {
    let (mut table, mut digit) = ([1000; 256], 0);
    while digit < 10 {
        table[(b'0' + digit) as usize] = digit as u32;
        digit += 1;
    }
    table
};

/// A whole number of one to three digits, from its first, middle and last.
#[inline(always)]
fn three_digits(text: &[u8]) -> Option<Score> {
    const WEIGHTS: [[u32; 2]; 4] = [[0, 0], [0, 0], [10, 0], [100, 10]];
    let digit = |index: usize| DIGITS[usize::from(text[index])];
    let [of_first, of_middle] = WEIGHTS[text.len()];
    let whole = digit(0) * of_first + digit(text.len() / 2) * of_middle + digit(text.len() - 1);
    (whole < 1000).then(|| Score::from_billionths(i64::from(whole) * Score::UNIT))
}

/// Four to eight bytes of digits, with at most one mark that is not followed by just three of them (SWAR).
#[inline(always)]
fn one_word(text: &[u8]) -> Option<(Score, Clue)> {
    let ends = [text.first_chunk()?, text.last_chunk()?].map(|&end| u64::from(u32::from_le_bytes(end) ^ 0x3030_3030));
    // The last digit is in the top byte, and zeros come before the first.
    let word = ends[0] << (64 - 8 * text.len()) | ends[1] << 32;
    let others = non_digits(word);
    if others == 0 {
        return Some((Score::from_billionths(value_of(word) * Score::UNIT), Clue::None));
    }
    let bits_before = others.trailing_zeros() / 8 * 8;
    let (mark, places) = ((word >> bits_before) as u8 ^ b'0', 7 - bits_before as usize / 8);
    let digits = (word & !(u64::MAX << bits_before)) << 8 | word & u64::MAX << bits_before << 8;
    let is_plain = matches!(mark, b'.' | b',') && non_digits(digits) == 0 && !matches!(places, 0 | 3);
    (is_plain && places + 1 < text.len())
        .then(|| (Score::from_billionths(value_of(digits) * SCALES[places]), Clue::Proves(DecimalMark::of(mark))))
}

#[inline(always)]
fn parse_by_digit(text: &[u8]) -> Option<(Score, Clue)> {
    let (sign, text) = match text {
        [b'-', rest @ ..] => (-1, rest),
        _ => (1, text),
    };
    let (whole, digits) = leading_digits(text)?;
    let [mark @ (b'.' | b','), rest @ ..] = &text[digits..] else {
        return (digits == text.len()).then(|| (Score::from_billionths(sign * whole * Score::UNIT), Clue::None));
    };
    let (fraction, places) = leading_digits(rest).filter(|&(_, places)| places == rest.len())?;
    let is_ambiguous = places == 3 && digits <= 3 && text[0] != b'0';
    (!is_ambiguous).then(|| {
        (
            Score::from_billionths(sign * (whole * Score::UNIT + fraction * SCALES[places])),
            Clue::Proves(DecimalMark::of(*mark)),
        )
    })
}

/// The value and the length of the one to nine digits that start `text`.
#[inline(always)]
pub(super) fn leading_digits(text: &[u8]) -> Option<(i64, usize)> {
    let (mut value, mut length) = text.first_chunk().and_then(eight_digits).map_or((0, 0), |value| (value, 8));
    while length < text.len().min(9) && text[length].is_ascii_digit() {
        value = value * 10 + i64::from(text[length] - b'0');
        length += 1;
    }
    (length > 0).then_some((value, length))
}

#[inline(always)]
fn eight_digits(text: &[u8; 8]) -> Option<i64> {
    let digits = u64::from_le_bytes(*text) ^ (0x30 * EACH_BYTE);
    (non_digits(digits) == 0).then(|| value_of(digits))
}

/// Not 0 if a byte is above 9. The lowest set bit is in the first such byte.
#[inline(always)]
fn non_digits(digits: u64) -> u64 {
    (digits | digits.wrapping_add(6 * EACH_BYTE)) & (0xf0 * EACH_BYTE)
}

/// Eight digits, a byte each and the first lowest, summed in pairs and then in fours (SWAR).
#[inline(always)]
fn value_of(digits: u64) -> i64 {
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    ((fours & 0xffff) * 10_000 + (fours >> 32)) as i64
}
