//! Working out a file's encoding.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    BIG5, DecoderResult, EUC_JP, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_874,
    WINDOWS_1252, WINDOWS_1258,
};

use crate::error::{Code, Error, Result};
use crate::input::{Hints, Spool, Store};
use crate::rows::words;
use crate::text::{fold_name, quoted};

const READ_SIZE: usize = 256 << 10;
/// Plenty for the statistical guess, which is slow.
const SAMPLE_SIZE: usize = 16 << 10;
/// The encodings in which one of the known words can be written.
const CANDIDATES: [&Encoding; 8] = [GBK, SHIFT_JIS, EUC_KR, WINDOWS_874, WINDOWS_1252, WINDOWS_1258, BIG5, EUC_JP];

/// Takes the WHATWG labels, and the names by which Windows and Python know the same encodings.
pub(crate) fn encoding_named(name: &str) -> Result<&'static Encoding> {
    let lower = name.to_ascii_lowercase();
    let label = match lower.as_str() {
        "cp874" => "windows-874",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "latin-1" => "latin1",
        "utf-8-sig" | "utf-8-bom" => "utf-8",
        label => label,
    };
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Error::new(Code::BadOption, format!("{} is not a known encoding", quoted(name)))
            .with_hint("give --encoding a name such as utf-8, utf-16le, gbk, shift_jis or windows-1252")
    })
}

#[derive(Clone, Debug)]
pub(crate) struct TextEncoding {
    pub original: &'static Encoding,
    /// What the store holds: the original, or UTF-8 where the original's bytes can't be scanned as ASCII.
    pub stored: &'static Encoding,
    pub has_bom: bool,
    /// Whether `original` is a legacy encoding that nobody named.
    pub is_guessed: bool,
    /// While UTF-8 is assumed from the start alone: the user's own words, to look for if it proves wrong.
    pub(super) words_for_later: Option<Vec<String>>,
}

impl TextEncoding {
    /// Returns the store to scan, and where its text starts.
    pub(super) fn detect(store: Store, hints: &Hints, spool: &mut Spool<'_>) -> Result<(Self, Store, u64)> {
        let head = store.head(64 << 10)?;
        let bom = Encoding::for_bom(&head);
        let stated = bom.map(|(encoding, _)| encoding).or(hints.encoding).or_else(|| bare_utf_16(&head));
        // A file of another encoding can start with a UTF-8 BOM, if an editor has been at it.
        let stated = if stated == Some(UTF_8) {
            hints.encoding.filter(|named| named.is_ascii_compatible()).or(stated)
        } else {
            stated
        };
        let original = stated.unwrap_or(UTF_8);
        let own_words = || [&hints.column_names[..], &hints.absent_markers].concat();
        let mut encoding = Self {
            original,
            stored: original,
            has_bom: bom.is_some_and(|bom| bom.0 == original),
            is_guessed: false,
            words_for_later: stated.is_none().then(own_words),
        };
        let start = bom.map_or(0, |(_, length)| length as u64);
        if !original.is_ascii_compatible() {
            let copy = encoding.copy_as_utf_8(&store, start, spool)?;
            return Ok((Self { stored: UTF_8, ..encoding }, copy, 0));
        }
        if str::from_utf8(&head).is_err_and(|error| error.error_len().is_some() || head.len() as u64 == store.len) {
            encoding.reconsider(&store)?;
        }
        Ok((encoding, store, start))
    }

    /// Guesses a legacy encoding, if UTF-8 was only assumed and the file isn't. Returns whether it did.
    pub(super) fn reconsider(&mut self, store: &Store) -> Result<bool> {
        let Some(own_words) = self.words_for_later.take() else { return Ok(false) };
        if let Some(sample) = legacy_lines(store)? {
            let guess = guess(&sample, &own_words);
            (self.original, self.stored, self.is_guessed) = (guess, guess, true);
        }
        Ok(self.is_guessed)
    }

    pub(crate) fn malformed(&self) -> Error {
        Error::new(Code::BadEncoding, format!("the text is not valid {}", self.original.name()))
            .with_hint("name the file's encoding with --encoding, or save it again as UTF-8")
    }

    /// See [`Syntax`](super::scan::Syntax). Second bytes are never below 0x40, digits aside.
    pub(super) fn lead_byte_test(&self, delimiter: u8) -> Option<fn(u8) -> bool> {
        match self.stored {
            _ if delimiter < 0x40 => None,
            stored if stored == SHIFT_JIS => Some(|byte| matches!(byte, 0x81..=0x9f | 0xe0..=0xfc)),
            stored if [GBK, GB18030, BIG5, EUC_KR].contains(&stored) => Some(|byte| byte >= 0x81),
            _ => None,
        }
    }

    fn copy_as_utf_8(&self, store: &Store, mut offset: u64, spool: &mut Spool<'_>) -> Result<Store> {
        let mut decoder = self.original.new_decoder_without_bom_handling();
        let mut text = String::new();
        while offset < store.len {
            let bytes = store.slice(offset, READ_SIZE)?;
            offset += bytes.len() as u64;
            text.clear();
            text.reserve(3 * bytes.len() + 16);
            if decoder.decode_to_string_without_replacement(&bytes, &mut text, offset == store.len).0
                != DecoderResult::InputEmpty
            {
                return Err(self.malformed());
            }
            spool.write(text.as_bytes())?;
        }
        spool.finish(&store.name)
    }
}

/// UTF-16 without a BOM shows in the zero bytes of its digits and separators, which all fall on one side.
fn bare_utf_16(head: &[u8]) -> Option<&'static Encoding> {
    let zeros = |side: usize| head.iter().skip(side).step_by(2).filter(|&&byte| byte == 0).count();
    memchr::memchr(0, head)?;
    [(1, UTF_16LE), (0, UTF_16BE)]
        .into_iter()
        .find(|&(side, _)| zeros(side) > head.len() / 8 + 8 * zeros(1 - side))
        .map(|(_, encoding)| encoding)
}

/// The first lines that aren't UTF-8. `None` if more lines are good UTF-8 beyond ASCII: the file is then UTF-8 with a flaw.
fn legacy_lines(store: &Store) -> Result<Option<Vec<u8>>> {
    let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let (mut sample, mut offset, mut good, mut bad) = (Vec::new(), 0, 0, 0);
    while offset < store.len && sample.len() < SAMPLE_SIZE {
        let mut bytes = store.slice(offset, READ_SIZE)?;
        if bytes.len() == READ_SIZE {
            bytes.truncate(bytes.iter().rposition(is_line_end).map_or(READ_SIZE, |end| end + 1));
        }
        offset += bytes.len() as u64;
        if bytes.is_ascii() {
            continue;
        }
        for line in bytes.split(is_line_end).filter(|line| !line.is_ascii()) {
            if str::from_utf8(line).is_ok() {
                good += 1;
                continue;
            }
            bad += 1;
            if sample.len() < SAMPLE_SIZE {
                sample.extend_from_slice(line);
                sample.push(b'\n');
            }
        }
    }
    Ok((bad > 0 && bad >= good).then_some(sample))
}

/// The statistical guess, unless more known words appear in another encoding: a lone marker misleads the statistics.
fn guess(sample: &[u8], own_words: &[String]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, true);
    let statistical = detector.guess(None, Utf8Detection::Deny);

    let usual = [words::SCORE_NAMES, words::ID_NAMES, words::ABSENT_MARKERS, words::SUMMARY_LABELS].concat();
    let known: Vec<_> = usual
        .into_iter()
        .chain(own_words.iter().map(String::as_str))
        .filter(|word| !word.is_ascii())
        .map(fold_name)
        .collect();
    let known_words_in = |encoding: &&'static Encoding| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(sample)?;
        let cells: foldhash::HashSet<_> =
            text.split([',', ';', '\t', '|', '"', '\n']).filter(|cell| !cell.is_ascii()).collect();
        Some(cells.into_iter().filter(|cell| known.contains(&fold_name(cell))).count())
    };
    // Of equals, the last wins.
    CANDIDATES.into_iter().rev().chain([statistical]).max_by_key(known_words_in).unwrap_or(statistical)
}
