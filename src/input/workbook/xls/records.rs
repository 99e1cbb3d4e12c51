//! The records of an xls workbook (MS-XLS), and the numbers and texts in them.

use encoding_rs::Encoding;

use crate::input::workbook::Decoded;

pub(super) const START_OF_PART: u16 = 0x0809;
pub(super) const END_OF_PART: u16 = 0x000a;
pub(super) const SHEET: u16 = 0x0085;
pub(super) const CODE_PAGE: u16 = 0x0042;
pub(super) const FORMULA: u16 = 0x0006;
const CONTINUATION: u16 = 0x003c;
const BREAKS_OFF: &str = "a record breaks off";

/// The flags of a text.
const IS_WIDE: u8 = 1;
const HAS_READINGS: u8 = 4;
const HAS_FONTS: u8 = 8;

/// How a workbook writes its texts.
#[derive(Clone, Copy)]
pub(super) enum Texts {
    /// From Excel 97 on.
    Unicode,
    /// In Excel 95.
    Bytes(&'static Encoding),
}

impl Texts {
    pub(super) fn in_code_page(page: u16) -> Decoded<Self> {
        let label = match page {
            367 | 1200 | 32769 => "windows-1252".to_owned(),
            866 => "ibm866".to_owned(),
            932 => "shift_jis".to_owned(),
            936 => "gbk".to_owned(),
            949 => "euc-kr".to_owned(),
            950 | 951 => "big5".to_owned(),
            10000 | 32768 => "macintosh".to_owned(),
            10007 | 10017 => "x-mac-cyrillic".to_owned(),
            20866 => "koi8-r".to_owned(),
            28591..=28606 => format!("iso-8859-{}", page - 28590),
            65001 => "utf-8".to_owned(),
            _ => format!("windows-{page}"),
        };
        Ok(Self::Bytes(Encoding::for_label(label.as_bytes()).ok_or_else(|| format!("its code page is {page}"))?))
    }
}

/// A record, which is read from its start on. A long one goes on in the records that follow.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub kind: u16,
    /// What is still unread, without any continuation.
    pub data: &'a [u8],
    following: &'a [u8],
}

impl<'a> Record<'a> {
    fn at_start_of(bytes: &'a [u8]) -> Option<Self> {
        let (kind, rest) = bytes.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (data, following) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
        Some(Self { kind: u16::from_le_bytes(*kind), data, following })
    }

    /// Moves on to the continuation if all before it has been read. Returns whether anything is left.
    pub(super) fn has_more(&mut self) -> bool {
        while self.data.is_empty() {
            let Some(next) = Self::at_start_of(self.following).filter(|next| next.kind == CONTINUATION) else { break };
            *self = Self { kind: self.kind, ..next };
        }
        !self.data.is_empty()
    }

    pub(super) fn bytes<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        self.has_more();
        let (bytes, rest) = self.data.split_first_chunk().ok_or(BREAKS_OFF)?;
        self.data = rest;
        Ok(*bytes)
    }

    pub(super) fn byte(&mut self) -> Decoded<u8> {
        Ok(self.bytes::<1>()?[0])
    }

    pub(super) fn word(&mut self) -> Decoded<u16> {
        Ok(u16::from_le_bytes(self.bytes()?))
    }

    /// A text whose length has been read. A record may end before it, as some libraries miscount.
    pub(super) fn text(&mut self, length: usize, texts: Texts) -> Decoded<String> {
        if let Texts::Bytes(encoding) = texts {
            return Ok(encoding.decode_without_bom_handling(self.up_to(length)).0.into_owned());
        }
        if length == 0 && self.data.is_empty() {
            return Ok(String::new());
        }
        let mut flags = self.byte()?;
        let font_bytes = if flags & HAS_FONTS != 0 { 4 * usize::from(self.word()?) } else { 0 };
        let reading_bytes = if flags & HAS_READINGS != 0 { u32::from_le_bytes(self.bytes()?) as usize } else { 0 };
        let mut units = Vec::new();
        loop {
            let missing = length - units.len();
            if flags & IS_WIDE != 0 {
                units.extend(self.up_to(2 * missing).as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit)));
            } else {
                units.extend(self.up_to(missing).iter().map(|&unit| u16::from(unit)));
            }
            if units.len() == length || !self.has_more() {
                break;
            }
            // Each continuation says anew how wide its characters are.
            flags = self.byte()?;
        }
        let mut unwanted = font_bytes.saturating_add(reading_bytes);
        while unwanted > 0 && self.has_more() {
            unwanted -= self.up_to(unwanted).len();
        }
        Ok(String::from_utf16_lossy(&units))
    }

    fn up_to(&mut self, count: usize) -> &'a [u8] {
        let (taken, rest) = self.data.split_at(count.min(self.data.len()));
        self.data = rest;
        taken
    }
}

/// Visits the records of the part that `bytes` start with, but not those of a chart in it. Returns the bytes read.
pub(super) fn each_record<'a>(bytes: &'a [u8], mut visit: impl FnMut(Record<'a>) -> Decoded<()>) -> Decoded<usize> {
    let mut rest = bytes;
    let mut depth = 0_usize;
    while !rest.is_empty() {
        let record = Record::at_start_of(rest).ok_or(BREAKS_OFF)?;
        rest = record.following;
        depth += usize::from(record.kind == START_OF_PART);
        match record.kind {
            END_OF_PART if depth <= 1 => break,
            END_OF_PART => depth -= 1,
            _ if depth <= 1 => visit(record)?,
            _ => {}
        }
    }
    Ok(bytes.len() - rest.len())
}

pub(super) fn write_record(kind: u16, data: &[u8], out: &mut Vec<u8>) {
    out.extend(kind.to_le_bytes());
    out.extend((data.len() as u16).to_le_bytes());
    out.extend_from_slice(data);
}
