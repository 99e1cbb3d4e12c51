//! Reading the footer. Its flat list of schema elements is checked before a library builds a tree of them.

use std::cell::Cell;
use std::io::{self, Read};

use polars_parquet::parquet::read::deserialize_metadata;
use polars_parquet::read::FileMetadata;
use polars_parquet_format::RowGroup;
use polars_parquet_format::thrift::protocol::{TCompactInputProtocol, TInputProtocol, TType};

use crate::error::{Code, Error};
use crate::input::arrow::Decoded;
use crate::io::Store;

/// How far below the top a value may lie. A struct takes one level, and a list or a map two.
pub(super) const MAX_NESTING: usize = 64;

// Field numbers in the format's Thrift definition.
const FILE_SCHEMA: i16 = 2;
const FILE_ROW_GROUPS: i16 = 4;
const ELEMENT_NUM_CHILDREN: i16 = 5;
const ELEMENT_LOGICAL_TYPE: i16 = 10;
/// FLOAT16. polars refuses a whole footer that has a later one, such as VARIANT.
const LAST_KNOWN_LOGICAL_TYPE: i16 = 15;
const THRIFT_STOP: u8 = 0;

pub(super) struct Footer {
    /// Without the logical types that polars doesn't know.
    pub metadata: FileMetadata,
    pub encrypted_leaves: Vec<usize>,
}

pub(super) fn read(store: &Store) -> Decoded<Footer> {
    let end = store.len.checked_sub(8).ok_or("it is too short")?;
    let [a, b, c, d, b'P', b'A', b'R', b'1'] = store.slice(end, 8)?[..] else {
        return Err("it doesn't end with PAR1".into());
    };
    let length = u32::from_le_bytes([a, b, c, d]);
    let bytes = store.slice(end.checked_sub(length.into()).ok_or("its footer is too long")?, length as usize)?;

    let cursor = Cursor { bytes: &bytes, position: Cell::new(0) };
    // The limit is on what the parser allocates, which is a few times what it reads.
    let mut thrift = TCompactInputProtocol::new(&cursor, bytes.len().saturating_mul(16).saturating_add(1 << 20));
    let (mut readable, mut copied, mut encrypted_leaves) = (Vec::new(), 0, Vec::new());
    thrift.read_struct_begin()?;
    while let Some((field, kind)) = next_field(&mut thrift)? {
        match field {
            FILE_SCHEMA => {
                let mut depth = Depth::default();
                for _ in 0..thrift.read_list_begin()?.size {
                    let element = read_element(&mut thrift, &cursor)?;
                    depth.add(element.children)?;
                    if let Some(start) = element.unknown_type {
                        readable.extend_from_slice(&bytes[copied..start]);
                        readable.push(THRIFT_STOP);
                        copied = cursor.position.get();
                    }
                }
            }
            FILE_ROW_GROUPS => {
                encrypted_leaves = find_encrypted(&mut thrift).unwrap_or_default();
                break;
            }
            _ => thrift.skip(kind)?,
        }
    }
    readable.extend_from_slice(&bytes[copied..]);
    Ok(Footer { metadata: deserialize_metadata(readable.into())?, encrypted_leaves })
}

/// A column is encrypted in every row group or in none. `None` if the first can't be parsed: polars is more lenient,
/// and has the last word.
fn find_encrypted(thrift: &mut impl TInputProtocol) -> Option<Vec<usize>> {
    thrift.read_list_begin().ok().filter(|groups| groups.size > 0)?;
    let columns = RowGroup::read_from_in_protocol(thrift).ok()?.columns;
    Some((0..columns.len()).filter(|&leaf| columns[leaf].crypto_metadata.is_some()).collect())
}

#[derive(Default)]
struct Element {
    children: i32,
    /// Where its last field starts, if that is a logical type that polars doesn't know.
    unknown_type: Option<usize>,
}

fn read_element(thrift: &mut impl TInputProtocol, cursor: &Cursor<'_>) -> Decoded<Element> {
    let mut element = Element::default();
    thrift.read_struct_begin()?;
    let mut start = cursor.position.get();
    while let Some((field, kind)) = next_field(thrift)? {
        match field {
            ELEMENT_NUM_CHILDREN => element.children = thrift.read_i32()?,
            ELEMENT_LOGICAL_TYPE => {
                thrift.read_struct_begin()?;
                while let Some((logical_type, kind)) = next_field(thrift)? {
                    element.unknown_type = (logical_type > LAST_KNOWN_LOGICAL_TYPE).then_some(start);
                    thrift.skip(kind)?;
                }
            }
            _ => thrift.skip(kind)?,
        }
        start = cursor.position.get();
    }
    Ok(element)
}

/// The number and type of a struct's next field, or `None` once the struct has ended.
fn next_field(thrift: &mut impl TInputProtocol) -> Decoded<Option<(i16, TType)>> {
    let field = thrift.read_field_begin()?;
    if field.field_type == TType::Stop {
        thrift.read_struct_end()?;
    }
    Ok(field.id.map(|id| (id, field.field_type)))
}

/// How many children each open group still awaits. Elements come depth first.
#[derive(Default)]
struct Depth(Vec<i32>);

impl Depth {
    fn add(&mut self, children: i32) -> Decoded<()> {
        while self.0.pop_if(|awaited| *awaited == 0).is_some() {}
        if let Some(awaited) = self.0.last_mut() {
            *awaited -= 1;
        }
        if children > 0 {
            self.0.push(children);
        }
        // The first is the schema's root.
        if self.0.len() > MAX_NESTING + 1 {
            let cause = format!("a column is nested more deeply than the limit of {MAX_NESTING} levels");
            return Err(Error::new(Code::PastLimit, cause).with_remedy("export the file without that column").into());
        }
        Ok(())
    }
}

/// Tells its position while the parser holds it.
struct Cursor<'a> {
    bytes: &'a [u8],
    position: Cell<usize>,
}

impl Read for &Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = (&self.bytes[self.position.get()..]).read(buffer)?;
        self.position.update(|position| position + read);
        Ok(read)
    }
}
