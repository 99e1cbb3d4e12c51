//! How the private copy of a sheet holds one cell.

use crate::rows::Cell;

const TEXT: u8 = 0;
const NUMBER: u8 = 1;
const BOOL: u8 = 2;
const DATE: u8 = 3;
/// A flag beside the kind.
const SUMMARIZES_ROWS: u8 = 0x80;
/// The line, the column, the kind, the number and the length of the text that follows.
const FIXED_SIZE: usize = 4 + 2 + 1 + 8 + 4;

/// A cell that holds something.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    /// The row's number, from 1.
    pub line: u32,
    pub column: u16,
    pub cell: Cell<'a>,
    pub summarizes_rows: bool,
}

impl<'a> Record<'a> {
    pub(super) fn encode(self, out: &mut Vec<u8>) {
        let (kind, number, text) = match self.cell {
            Cell::Double(number) => (NUMBER, number, &[][..]),
            Cell::Bool(flag) => (BOOL, flag.into(), &[][..]),
            Cell::Date(serial, text) => (DATE, serial, text),
            Cell::Text(text) => (TEXT, 0.0, text),
            _ => return,
        };
        out.extend(self.line.to_le_bytes());
        out.extend(self.column.to_le_bytes());
        out.push(if self.summarizes_rows { kind | SUMMARIZES_ROWS } else { kind });
        out.extend(number.to_le_bytes());
        out.extend((text.len() as u32).to_le_bytes());
        out.extend_from_slice(text);
    }

    /// The record that `bytes` start with.
    pub(super) fn decode(bytes: &'a [u8]) -> Option<Self> {
        let (line, bytes) = bytes.split_first_chunk()?;
        let (column, bytes) = bytes.split_first_chunk()?;
        let (&kind, bytes) = bytes.split_first()?;
        let (number, bytes) = bytes.split_first_chunk()?;
        let (length, bytes) = bytes.split_first_chunk()?;
        let number = f64::from_le_bytes(*number);
        let text = bytes.get(..u32::from_le_bytes(*length) as usize)?;
        let cell = match kind & !SUMMARIZES_ROWS {
            NUMBER => Cell::Double(number),
            BOOL => Cell::Bool(number != 0.0),
            DATE => Cell::Date(number, text),
            _ => Cell::Text(text),
        };
        Some(Self {
            line: u32::from_le_bytes(*line),
            column: u16::from_le_bytes(*column),
            cell,
            summarizes_rows: kind & SUMMARIZES_ROWS != 0,
        })
    }

    /// The records in `bytes`, each with its offset.
    pub(super) fn all(bytes: &'a [u8]) -> impl Iterator<Item = (usize, Self)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let offset = next;
            let record = Self::decode(&bytes[offset..])?;
            next += match record.cell {
                Cell::Text(text) | Cell::Date(_, text) => FIXED_SIZE + text.len(),
                _ => FIXED_SIZE,
            };
            Some((offset, record))
        })
    }
}
