//! When two texts are nearly the same: an ID, a group, a class or the text of a condition.
//!
//! Texts are nearly the same if their [`loose`] forms are equal. A break between digits counts, since `1-12` and `11-2`
//! are two pupils, but a text with no such break at all is nearly the same as either: `2026001` as `2026-001`.

use std::hash::BuildHasher;

use caseless::Caseless;
use foldhash::quality::FixedState;
use hashbrown::HashTable;
use unicode_normalization::UnicodeNormalization;

use super::JOINER;
use super::number::ascii_digit;
use crate::note::NoteCode;

/// What a loose form has in place of spaces or dashes between two digits.
const BREAK: u8 = b'-';

/// The text without what people and spreadsheets vary: letter case, width, the script of digits, invisible marks, spaces,
/// inner dashes and apostrophes, the zeros before its first number, a whole number's `.0`, and `'` or `="…"` around it.
pub(crate) fn loose(text: &str) -> String {
    let mut form = Vec::new();
    write_loose(text.as_bytes(), true, &mut form);
    String::from_utf8_lossy(&form).into_owned()
}

/// Each text may have several parts, with [`JOINER`] between them.
pub(crate) fn is_nearly_same(a: &[u8], b: &[u8]) -> bool {
    let is_same_part = |(a, b): (&[u8], &[u8])| {
        let form = |text, keeps_breaks| {
            let mut form = Vec::new();
            write_loose(text, keeps_breaks, &mut form);
            form
        };
        without_zeros(a) == without_zeros(b) || {
            let (loose_a, loose_b) = (form(a, true), form(b, true));
            loose_a == loose_b || loose_a == form(b, false) || loose_b == form(a, false)
        }
    };
    parts(a).count() == parts(b).count() && parts(a).zip(parts(b)).all(is_same_part)
}

/// The note for matching two IDs that are nearly the same.
pub(crate) fn note_for_match(a: &[u8], b: &[u8]) -> NoteCode {
    let differ_in_zeros = parts(a).map(without_zeros).eq(parts(b).map(without_zeros));
    if differ_in_zeros { NoteCode::LostZeros } else { NoteCode::RespelledId }
}

/// A hash that is equal for texts that are nearly the same. It ignores breaks, so `1-12` and `11-2` share it too.
#[inline(always)]
pub(crate) fn fingerprint(text: &[u8], scratch: &mut Vec<u8>) -> u64 {
    plain_fingerprint(text).unwrap_or_else(|| any_fingerprint(text, scratch))
}

#[inline(never)]
fn any_fingerprint(text: &[u8], form: &mut Vec<u8>) -> u64 {
    let of_part = |part| {
        plain_fingerprint(part).unwrap_or_else(|| {
            write_loose(part, false, form);
            plain_fingerprint(form).unwrap_or_else(|| FixedState::default().hash_one(&form[..]))
        })
    };
    parts(text).map(of_part).reduce(|all, part| FixedState::default().hash_one((all, part))).unwrap_or_default()
}

/// For the usual ID, which is any ASCII letters and then 1 to 16 digits. The digits are packed so that zeros before
/// them add nothing.
#[inline(always)]
fn plain_fingerprint(text: &[u8]) -> Option<u64> {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let (mut letters, mut digits) = (0_u64, text);
    while let [letter @ b'A'..=b'z', rest @ ..] = digits {
        if !letter.is_ascii_alphabetic() {
            return None;
        }
        letters = (letters.rotate_left(29) ^ u64::from(letter | 0x20)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        digits = rest;
    }
    let values = |bytes: &[u8; 8]| u64::from_be_bytes(*bytes) ^ (EACH_BYTE * u64::from(b'0'));
    let (high, low) = match digits.len() {
        len @ 9..=16 => (values(digits.first_chunk()?) >> (8 * (16 - len)), values(digits.last_chunk()?)),
        8 => (0, values(digits.last_chunk()?)),
        1..8 => (0, digits.iter().fold(0, |low, &digit| low << 8 | u64::from(digit ^ b'0'))),
        _ => return None,
    };
    // A value of 10 or more has a bit in its upper half, at the latest once 6 is added.
    let past_nine = |values: u64| (values | values.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xf0);
    (past_nine(high) | past_nine(low) == 0).then(|| FixedState::default().hash_one(letters ^ (high << 4 | low)))
}

fn parts(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == JOINER)
}

/// A number as a spreadsheet would keep it. Any other text stays as it is.
fn without_zeros(text: &[u8]) -> &[u8] {
    if text.iter().all(u8::is_ascii_digit) { &text[spare_zeros(text)..] } else { text }
}

/// How many zeros at the start of `text` have another digit after them.
fn spare_zeros(text: &[u8]) -> usize {
    text.windows(2).take_while(|pair| pair[0] == b'0' && pair[1].is_ascii_digit()).count()
}

/// Replaces `form` with the loose form of one part.
fn write_loose(text: &[u8], keeps_breaks: bool, form: &mut Vec<u8>) {
    let folded = (!text.is_ascii()).then(|| fold_unicode(&String::from_utf8_lossy(text)));
    let text = unwrapped(folded.as_ref().map_or(text, String::as_bytes));
    let is_separator = |byte: &u8| matches!(byte, b'-' | b'\'') || byte.is_ascii_whitespace();
    // At either end a dash has a meaning, as in `-1` and `A-`.
    let inner_start = text.iter().position(|byte| !is_separator(byte)).unwrap_or(0);
    let inner_end = text.iter().rposition(|byte| !is_separator(byte)).unwrap_or(0);
    form.clear();
    let mut follows_separator = false;
    for (index, &byte) in text.iter().enumerate() {
        if is_separator(&byte) && (byte.is_ascii_whitespace() || (inner_start..inner_end).contains(&index)) {
            follows_separator = true;
            continue;
        }
        if follows_separator && keeps_breaks && byte.is_ascii_digit() && form.last().is_some_and(u8::is_ascii_digit) {
            form.push(BREAK);
        }
        follows_separator = false;
        form.push(byte.to_ascii_lowercase());
    }
    let first_digit = form.iter().position(u8::is_ascii_digit).unwrap_or(0);
    // Only the first number loses its zeros, so that codes of one length stay apart. In `.05` they are decimals.
    if !matches!(form[..first_digit], [b'.' | b',']) {
        form.drain(first_digit..first_digit + spare_zeros(&form[first_digit..]));
    }
}

/// Without what a spreadsheet puts around text to keep it text, or after a whole number.
fn unwrapped(text: &[u8]) -> &[u8] {
    let text = match text.trim_ascii() {
        [b'=', b'"', inner @ .., b'"'] | [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner,
        [b'\'', inner @ ..] => inner,
        text => text,
    };
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match text[digits..] {
        // Three zeros may be thousands.
        [b'.' | b',', b'0'] | [b'.' | b',', b'0', b'0'] if digits > 0 => &text[..digits],
        _ => text,
    }
}

/// Folds case and width, drops invisible marks, and gives spaces, dashes, quotes and digits their ASCII forms.
fn fold_unicode(text: &str) -> String {
    // Normalization would take an acute accent that stands for an apostrophe apart.
    let characters = text.chars().map(|c| if c == '´' { '\'' } else { c });
    let mut folded = String::with_capacity(text.len());
    for c in characters.nfkd().default_case_fold().nfkc() {
        match c {
            '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => {}
            '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => {}
            '\u{2010}'..='\u{2015}' | '\u{2212}' => folded.push('-'),
            // A Japanese keyboard gives this sign of a long vowel for a dash.
            'ー' if folded.ends_with(|c: char| c.is_ascii_alphanumeric()) => folded.push('-'),
            '‘' | '’' | 'ʼ' | '′' => folded.push('\''),
            '“' | '”' => folded.push('"'),
            _ if c.is_whitespace() => folded.push(' '),
            _ => folded.push(ascii_digit(c).unwrap_or(c)),
        }
    }
    folded
}

/// Finds, among numbered texts, those that are nearly the same as another text.
#[derive(Default)]
pub(crate) struct LooseIndex {
    /// Each entry is half of a text's fingerprint, and the text's number.
    entries: HashTable<(u32, u32)>,
}

impl LooseIndex {
    /// A search looks no further than so many texts of one fingerprint, which only a made-up file has.
    const MAX_ALIKE: usize = 64;

    pub(crate) fn with_capacity(texts: usize) -> Self {
        Self { entries: HashTable::with_capacity(texts) }
    }

    pub(crate) fn insert(&mut self, fingerprint: u64, number: usize) {
        if self.candidates(fingerprint).count() < Self::MAX_ALIKE {
            let half = fingerprint as u32;
            self.entries.insert_unique(Self::hash(half), (half, number as u32), |&(half, _)| Self::hash(half));
        }
    }

    /// The numbers of the texts that may have this fingerprint, for [`is_nearly_same`] to decide.
    pub(crate) fn candidates(&self, fingerprint: u64) -> impl Iterator<Item = usize> {
        let wanted = fingerprint as u32;
        let entries = self.entries.iter_hash(Self::hash(wanted));
        entries.filter(move |&&(half, _)| half == wanted).map(|&(_, number)| number as usize)
    }

    /// The table takes bits from both ends of a hash.
    fn hash(half: u32) -> u64 {
        u64::from(half) << 32 | u64::from(half)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn fingerprint_of(text: &str) -> u64 {
        fingerprint(text.as_bytes(), &mut Vec::new())
    }

    #[test]
    fn spellings_of_one_text() {
        for spellings in [
            &["S1006", "s1006", "Ｓ１００６", "S١٠٠٦", "\u{202a}S1006\u{202c}", "'S1006", "=\"S1006\"", "S–1006"][..],
            &["S1006", "S\u{a0}1006", "S001006", "S10 06", "Sー1006", "S00000000000000001006"],
            &["1006", "01006", "1006.0", "1006,00", "๑๐๐๖", "'01006"],
            &["2026-001", "2026 001", "2026—001", "2026001"],
            &["St Mary's", "ST MARY’S", "St  Marys", "St Mary´s"],
            &["Straße", "STRASSE"],
            &["Café", "CAFE\u{301}"],
        ] {
            for other in &spellings[1..] {
                assert!(is_nearly_same(spellings[0].as_bytes(), other.as_bytes()), "{other}");
                assert_eq!(fingerprint_of(spellings[0]), fingerprint_of(other), "{other}");
            }
        }
    }

    #[test]
    fn texts_that_schools_keep_apart() {
        let pairs = "1-12,11-2 1/12,11/2 1.10,1.1 1.01,1.1 .05,.5 1.000,1 A-,A A+,A -1,1 -, 0, 0A12,A012 10,1 ユーキ,ユキ má,ma";
        for (a, b) in pairs.split(' ').filter_map(|pair| pair.split_once(',')) {
            assert!(!is_nearly_same(a.as_bytes(), b.as_bytes()) && loose(a) != loose(b), "{a} {b}");
        }
        assert!(!is_nearly_same(b"1\xff12", b"11\xff2") && is_nearly_same(b"n\xff012", b"N\xff12"));
    }

    proptest! {
        #![proptest_config(crate::seeded(5000))]

        #[test]
        fn fingerprints_are_equal_just_where_the_forms_without_breaks_are(
            a in "[aA]{0,2}0{0,18}[01a:/ .'٠-]{0,3}",
            b in "[aA]{0,2}0{0,18}[01a:/ .'٠-]{0,3}",
        ) {
            let [form_a, form_b] = [&a, &b].map(|text| {
                let mut form = Vec::new();
                write_loose(text.as_bytes(), false, &mut form);
                form
            });
            assert_eq!(fingerprint_of(&a) == fingerprint_of(&b), form_a == form_b);
            assert!(form_a == form_b || !is_nearly_same(a.as_bytes(), b.as_bytes()));
        }

        #[test]
        fn every_digit_reaches_the_fingerprint(id in "S[1-8]{1,20}", place in 0..20_usize) {
            let mut other = id.clone().into_bytes();
            other[1 + place % (id.len() - 1)] = b'9';
            assert_ne!(fingerprint_of(&id), fingerprint(&other, &mut Vec::new()));
        }
    }
}
