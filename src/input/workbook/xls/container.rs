//! The compound file around an xls workbook (MS-CFB).

use std::io::{Cursor, Read, Write};

use cfb::CompoundFile;

use crate::input::workbook::{Decoded, needs_password};

const ENTRY_BYTES: usize = 128;
/// The size of the name at the start of a directory entry.
const NAME_BYTES: usize = 64;
/// Where an entry has the indexes of its left sibling, its right sibling and its first child.
const LINKS: std::ops::Range<usize> = 68..80;
const STREAM: u8 = 2;
/// Excel 95 has the second.
const WORKBOOK_NAMES: [&str; 2] = ["Workbook", "Book"];

pub(super) struct Contents {
    /// The workbook's records.
    pub stream: Vec<u8>,
    /// Spreadsheets save the document's properties, and libraries such as xlwt don't.
    pub has_properties: bool,
}

pub(super) fn unpack(mut bytes: Vec<u8>) -> Decoded<Contents> {
    let has_properties = find_entry(&bytes, "\u{5}SummaryInformation").is_some();
    let stream = match read_stream(&bytes) {
        Err(error) if error.is::<std::io::Error>() && list_only_workbook(&mut bytes).is_some() => read_stream(&bytes)?,
        outcome => outcome?,
    };
    Ok(Contents { stream, has_properties })
}

/// A compound file that holds only the workbook's `stream`.
pub(super) fn pack(stream: &[u8]) -> Decoded<Cursor<Vec<u8>>> {
    let mut file = CompoundFile::create(Cursor::new(Vec::new()))?;
    file.create_stream(WORKBOOK_NAMES[0])?.write_all(stream)?;
    Ok(file.into_inner())
}

fn read_stream(bytes: &[u8]) -> Decoded<Vec<u8>> {
    let mut file = CompoundFile::open(Cursor::new(bytes))?;
    // An encrypted xlsx comes in the same container.
    if file.exists("EncryptedPackage") {
        return Err(needs_password().into());
    }
    let name = WORKBOOK_NAMES.into_iter().find(|name| file.exists(name)).ok_or("it holds no workbook")?;
    let mut stream = Vec::new();
    file.open_stream(name)?.take(bytes.len() as u64).read_to_end(&mut stream)?;
    Ok(stream)
}

/// cfb refuses a directory whose names are out of order, which some libraries write and spreadsheets accept. This
/// makes the workbook the root's only child.
fn list_only_workbook(bytes: &mut [u8]) -> Option<()> {
    let root = directory_start(bytes)?;
    let workbook = WORKBOOK_NAMES.iter().find_map(|name| find_entry(bytes, name))?;
    let second = root + ENTRY_BYTES;
    bytes.get(second..second + ENTRY_BYTES)?;
    bytes.copy_within(workbook..workbook + ENTRY_BYTES, second);
    bytes[second..][LINKS].fill(0xff);
    bytes[root..][LINKS].fill(0xff);
    bytes[root..][LINKS.end - 4..LINKS.end].copy_from_slice(&1_u32.to_le_bytes());
    Some(())
}

/// The header gives the size of a sector as a power of two, and the directory's first sector.
fn directory_start(bytes: &[u8]) -> Option<usize> {
    let sector_bytes = 1_usize << bytes.get(30).filter(|power| matches!(power, 9 | 12))?;
    (u32::from_le_bytes(*bytes.get(48..)?.first_chunk()?) as usize).checked_add(1)?.checked_mul(sector_bytes)
}

/// The offset of a stream's entry. The directory's sectors may lie anywhere, so all are searched, from its first.
fn find_entry(bytes: &[u8], name: &str) -> Option<usize> {
    let name: Vec<_> = name.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect();
    let start = directory_start(bytes)?.min(bytes.len());
    let is_wanted = |entry: &[u8]| entry[..name.len()].eq_ignore_ascii_case(&name) && entry[NAME_BYTES + 2] == STREAM;
    let mut offsets = (start..bytes.len()).step_by(ENTRY_BYTES).chain((0..start).step_by(ENTRY_BYTES));
    offsets.find(|&offset| bytes.get(offset..offset + ENTRY_BYTES).is_some_and(is_wanted))
}
