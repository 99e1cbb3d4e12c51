//! Everything about text encodings: naming one, guessing one, decoding and encoding.

use std::borrow::Cow;
use std::io::BufReader;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_874, WINDOWS_1252,
    WINDOWS_1258,
};

use encoding_rs_rw::DecodingReader;

use super::{Spool, Store};
use crate::error::{Code, Error, Result};
use crate::remedy::Remedy;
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
        Error::is_not(name, "a known encoding")
            .with_remedy("give --encoding a name such as utf-8, utf-16le, gbk, shift_jis or windows-1252")
    })
}

/// Text that is UTF-8 unless a BOM says otherwise.
pub(crate) fn decode_by_bom(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// The encoding of an input.
#[derive(Clone, Debug)]
pub(crate) struct TextEncoding {
    original: &'static Encoding,
    has_bom: bool,
    /// Whether `original` is a legacy encoding that nobody named.
    is_guessed: bool,
    /// While UTF-8 is assumed from the start of the file alone: the words to look for if that proves wrong.
    words_for_guess: Option<Vec<String>>,
}

impl TextEncoding {
    /// Returns the store to scan, which is a UTF-8 copy if the original can't be scanned as ASCII, and where its text starts.
    ///
    /// `known_words` are those that a file of results is likely to hold.
    pub(crate) fn detect(
        store: Store,
        named: Option<&'static Encoding>,
        known_words: &[String],
        spool: &mut Spool<'_>,
    ) -> Result<(Self, Store, u64)> {
        let head = store.head(64 << 10)?;
        let bom = Encoding::for_bom(&head);
        let mut stated = bom.map(|(encoding, _)| encoding).or(named).or_else(|| bare_utf_16(&head));
        if stated == Some(UTF_8) {
            // An editor may have put a UTF-8 BOM before text in another encoding.
            stated = named.filter(|named| named.is_ascii_compatible()).or(stated);
        }
        let original = stated.unwrap_or(UTF_8);
        let mut encoding = Self {
            original,
            has_bom: bom.is_some_and(|bom| bom.0 == original),
            is_guessed: false,
            words_for_guess: stated.is_none().then(|| known_words.to_vec()),
        };
        let start = bom.map_or(0, |(_, length)| length as u64);
        if !original.is_ascii_compatible() {
            let bytes = BufReader::with_capacity(READ_SIZE, store.reader()?.at(start));
            let text = DecodingReader::new(bytes, original.new_decoder_without_bom_handling());
            let copy = spool.copy(&store.name, text, |_| encoding.malformed())?;
            return Ok((encoding, copy, 0));
        }
        if str::from_utf8(&head).is_err_and(|error| error.error_len().is_some() || head.len() as u64 == store.len) {
            encoding.guess_again(&store)?;
        }
        Ok((encoding, store, start))
    }

    /// Guesses a legacy encoding, if UTF-8 was only assumed and the file isn't. Returns whether it did.
    pub(crate) fn guess_again(&mut self, store: &Store) -> Result<bool> {
        let Some(known_words) = self.words_for_guess.take() else { return Ok(false) };
        if let Some(sample) = legacy_lines(store)? {
            self.original = guess(&sample, &known_words);
            self.is_guessed = true;
        }
        Ok(self.is_guessed)
    }

    pub(crate) fn name(&self) -> &'static str {
        self.original.name()
    }

    pub(crate) fn is_guessed(&self) -> bool {
        self.is_guessed
    }

    /// Whether the bytes in the store are UTF-8.
    #[inline]
    pub(crate) fn is_utf_8(&self) -> bool {
        working(self.original) == UTF_8
    }

    /// Bytes of the store as text. `None` if they are not valid.
    pub(crate) fn decode<'a>(&self, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
        working(self.original).decode_without_bom_handling_and_without_replacement(bytes)
    }

    pub(crate) fn decode_lossy<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        working(self.original).decode_without_bom_handling(bytes).0
    }

    /// Where UTF-8 in the store stops being valid. Legacy encodings are checked only in the cells that are read.
    pub(crate) fn first_invalid(&self, bytes: &[u8]) -> Option<usize> {
        if !self.is_utf_8() || simdutf8::basic::from_utf8(bytes).is_ok() {
            return None;
        }
        str::from_utf8(bytes).err().map(|error| error.valid_up_to())
    }

    pub(crate) fn malformed(&self) -> Error {
        Error::new(Code::BadEncoding, format!("the text is not valid {}", self.name()))
            .with_remedy(Remedy::new("save it again as UTF-8, or name its encoding").ask("encoding", "NAME"))
    }

    /// A test for the first byte of a two-byte character, if the second byte of one could equal `delimiter`.
    pub(crate) fn lead_byte_test(&self, delimiter: u8) -> Option<fn(u8) -> bool> {
        match self.original {
            // Second bytes are never below 0x40, digits aside.
            _ if delimiter < 0x40 => None,
            legacy if legacy == SHIFT_JIS => Some(|byte| matches!(byte, 0x81..=0x9f | 0xe0..=0xfc)),
            legacy if [GBK, GB18030, BIG5, EUC_KR].contains(&legacy) => Some(|byte| byte >= 0x81),
            _ => None,
        }
    }

    /// Writes text as this input has it.
    pub(crate) fn encoder(&self) -> Encoder {
        Encoder { encoding: self.original, has_bom: self.has_bom }
    }
}

/// The encoding in which text is scanned and put together: one in which ASCII is itself.
fn working(encoding: &'static Encoding) -> &'static Encoding {
    if encoding.is_ascii_compatible() { encoding } else { UTF_8 }
}

/// The encoding of an output. Text is put together in a working encoding, which [`finish`](Self::finish) turns into the real one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Encoder {
    encoding: &'static Encoding,
    has_bom: bool,
}

impl Encoder {
    pub(crate) fn utf_8(has_bom: bool) -> Self {
        Self { encoding: UTF_8, has_bom }
    }

    /// The encoder for a UTF-8 file that goes to the same readers. It has a BOM if their spreadsheet doesn't assume UTF-8.
    pub(crate) fn to_utf_8(self) -> Self {
        Self::utf_8(self.has_bom || self.encoding != UTF_8)
    }

    /// What a file starts with, in the working encoding.
    pub(crate) fn bom(self) -> &'static [u8] {
        if self.has_bom { "\u{feff}".as_bytes() } else { b"" }
    }

    /// Whether the working encoding is UTF-8.
    pub(crate) fn takes_utf_8(self) -> bool {
        working(self.encoding) == UTF_8
    }

    /// Whether an input's stored bytes are in the working encoding already.
    pub(crate) fn takes_bytes_of(self, input: &TextEncoding) -> bool {
        working(self.encoding) == working(input.original)
    }

    /// UTF-8 `text` in the working encoding.
    pub(crate) fn encode(self, text: &[u8]) -> Result<Cow<'_, [u8]>> {
        if text.is_ascii() || self.takes_utf_8() {
            return Ok(text.into());
        }
        self.encode_str(&String::from_utf8_lossy(text)).map(Cow::Owned)
    }

    /// The real encoding of text that is in the working one. `None` if the two are the same.
    pub(crate) fn finish(self, text: &[u8]) -> Result<Option<Vec<u8>>> {
        self.needs_finishing().then(|| self.encode_str(&String::from_utf8_lossy(text))).transpose()
    }

    pub(crate) fn needs_finishing(self) -> bool {
        self.encoding != working(self.encoding)
    }

    fn encode_str(self, text: &str) -> Result<Vec<u8>> {
        // encoding_rs has no UTF-16 encoder, so that is the standard library's.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let to_bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Ok(text.encode_utf16().flat_map(to_bytes).collect());
        }
        // What is read as GBK is gb18030, and only that encoder can write all of it back.
        let (bytes, _, is_lossy) = if self.encoding == GBK { GB18030 } else { self.encoding }.encode(text);
        if is_lossy {
            let cause = format!("{} can't be written in {}, the input's encoding", quoted(text), self.encoding.name());
            return Err(Error::new(Code::Unencodable, cause)
                .with_remedy(Remedy::new("write UTF-8").set("output_encoding", "utf-8-bom")));
        }
        Ok(bytes.into_owned())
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
fn guess(sample: &[u8], known_words: &[String]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, true);
    let statistical = detector.guess(None, Utf8Detection::Deny);

    let known: Vec<_> = known_words.iter().filter(|word| !word.is_ascii()).map(|word| fold_name(word)).collect();
    let known_words_in = |encoding: &&'static Encoding| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(sample)?;
        let cells: foldhash::HashSet<_> =
            text.split([',', ';', '\t', '|', '"', '<', '>', '\n']).filter(|cell| !cell.is_ascii()).collect();
        Some(cells.into_iter().filter(|cell| known.contains(&fold_name(cell))).count())
    };
    // Of equals, the last wins.
    CANDIDATES.into_iter().rev().chain([statistical]).max_by_key(known_words_in).unwrap_or(statistical)
}
