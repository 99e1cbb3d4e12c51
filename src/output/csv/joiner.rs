//! Putting rows together from their raw bytes and their slots.
//!
//! Positions have 32 bits, so the compiler can check a range with one comparison. They stay within one block of input
//! and a few rows of slots, which is some MiB at most.

use super::Buffer;
use super::slot::Slot;
use crate::input::csv::{LineEnd, PADDING, RawRow, RawRows};
use crate::native::{prefetch, vectorized};

/// How far ahead the output is fetched into the cache. A write that misses it holds up all later ones.
const AHEAD: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Joiner<'a> {
    /// The input's bytes, which come before each row's slots.
    pub raw: Option<RawRows<'a>>,
    /// How many slots a row has.
    pub width: usize,
    pub delimiter: u8,
    pub line_end: LineEnd,
    /// Whether a raw row ends as it did in the input.
    pub keeps_line_ends: bool,
}

impl Joiner<'_> {
    /// Appends `rows` up to the first that needs care, and to `ends` where each ends. Returns how many that was.
    pub(super) fn push(self, rows: &[usize], slots: &[Slot], out: &mut Buffer, ends: &mut Vec<usize>) -> usize {
        let (start, first) = (out.len(), ends.len());
        let raw_size = self.raw.map_or(0, |raw| raw.size());
        let room = out.room(raw_size + rows.len() * (self.width * Slot::SIZE + 3) + Slot::SIZE);
        ends.resize(first + rows.len(), 0);
        let new_ends = &mut ends[first..];
        // Each arm is compiled with `raw` known, and the last two for the usual widths.
        let done = vectorized(
            #[inline(always)]
            move || match (self.raw, self.width) {
                (None, _) => Self { raw: None, ..self }.fill(rows, slots, room, new_ends),
                (raw, 0 | 3..) => Self { raw, ..self }.fill(rows, slots, room, new_ends),
                (raw, 1) => Self { raw, width: 1, ..self }.fill(rows, slots, room, new_ends),
                (raw, 2) => Self { raw, width: 2, ..self }.fill(rows, slots, room, new_ends),
            },
        );
        ends.truncate(first + done);
        ends[first..].iter_mut().for_each(|end| *end += start);
        out.set_len(ends[first..].last().copied().unwrap_or(start));
        done
    }

    #[inline(always)]
    fn fill(self, rows: &[usize], mut slots: &[Slot], room: &mut [u8], ends: &mut [usize]) -> usize {
        let mut len = 0_u32;
        for (done, (&row, end)) in rows.iter().zip(ends).enumerate() {
            prefetch(room.as_ptr().wrapping_add(len as usize + AHEAD));
            // Every field is followed by a delimiter, and the line end overwrites the last of those.
            let (mut at, mut line_end) = (len, self.line_end);
            if let Some(raw) = self.raw {
                let raw_row = raw.get(row);
                if raw_row.missing > 0 {
                    return done;
                }
                self.put_raw(&raw_row, room, at as usize);
                at += raw_row.len as u32 + 1;
                if self.keeps_line_ends {
                    line_end = raw_row.line_end;
                }
            }
            let Some(row_slots) = slots.split_off(..self.width) else { return done };
            for slot in row_slots {
                let Some(field_len) = slot.len() else { return done };
                let place = &mut room[at as usize..at as usize + Slot::SIZE];
                place.copy_from_slice(slot.bytes());
                place[field_len] = self.delimiter;
                at += field_len as u32 + 1;
            }
            at -= 1;
            if at == len {
                return done;
            }
            room[at as usize..at as usize + 2].copy_from_slice(&line_end.0);
            len = at + line_end.len() as u32;
            *end = len as usize;
        }
        rows.len()
    }

    #[inline(always)]
    fn put_raw(self, row: &RawRow<'_>, room: &mut [u8], at: usize) {
        match row.from_start.first_chunk::<PADDING>() {
            Some(chunk) if row.len < PADDING => {
                let place = &mut room[at..at + PADDING];
                place.copy_from_slice(chunk);
                place[row.len] = self.delimiter;
            }
            _ => {
                std::hint::cold_path();
                room[at..][..row.len].copy_from_slice(&row.from_start[..row.len]);
                room[at + row.len] = self.delimiter;
            }
        }
    }
}
