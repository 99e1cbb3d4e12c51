//! Bringing together each student's rows from both tables.

use std::hash::{BuildHasher, Hasher};

use super::ChangeKind;
use super::changes::Changes;
use super::reading::AnnotatedTable;
use crate::control::Control;
use crate::engine::UNPLACED;
use crate::error::{Code, Error, Result};
use crate::io::Sorter;
use crate::note::{NoteCode, Notes};
use crate::remedy::Remedy;
use crate::rows::{JOINER, without_leading_zeros};
use crate::text::quoted;

pub(super) const SEPARATOR: u8 = JOINER;

/// Where a row is in its table.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub part: u32,
    pub line: u64,
}

/// What matters of a student's row.
#[derive(Clone, Copy, Default)]
pub(super) struct Row<'a> {
    /// 0 for the old table, 1 for the new.
    pub side: usize,
    pub place: Place,
    pub class: &'a [u8],
    pub section: &'a [u8],
    /// Its parts have [`SEPARATOR`] between them.
    pub id: &'a [u8],
}

impl<'a> Row<'a> {
    pub(super) fn encode(self, out: &mut Vec<u8>) {
        out.push(self.side as u8);
        out.extend_from_slice(&self.place.part.to_le_bytes());
        out.extend_from_slice(&self.place.line.to_le_bytes());
        for text in [self.class, self.section] {
            out.extend_from_slice(text);
            out.push(SEPARATOR);
        }
        out.extend_from_slice(self.id);
    }

    fn decode(bytes: &'a [u8]) -> Self {
        let decode = || {
            let (&side, bytes) = bytes.split_first()?;
            let (part, bytes) = bytes.split_first_chunk()?;
            let (line, bytes) = bytes.split_first_chunk()?;
            let place = Place { part: u32::from_le_bytes(*part), line: u64::from_le_bytes(*line) };
            let mut texts = bytes.splitn(3, |&byte| byte == SEPARATOR);
            Some(Self { side: side.into(), place, class: texts.next()?, section: texts.next()?, id: texts.next()? })
        };
        // Only what `encode` wrote comes here.
        decode().unwrap_or_default()
    }

    fn is_placed(self) -> bool {
        self.class != UNPLACED.as_bytes()
    }

    fn quoted_id(self) -> String {
        let id: Vec<_> = self.id.iter().map(|&byte| if byte == SEPARATOR { b'/' } else { byte }).collect();
        quoted(&String::from_utf8_lossy(&id))
    }
}

/// The same for IDs that differ only in leading zeros, so that those meet too.
fn hash(id: &[u8]) -> i64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    without_leading_zeros(id).for_each(|part| hasher.write(part));
    hasher.finish() as i64
}

/// Takes the rows of both tables, in any order.
pub(super) struct Matcher(Sorter);

pub(super) struct Matched {
    pub unchanged: u64,
    pub changes: Changes,
    pub notes: Notes,
}

impl Matcher {
    pub(super) fn new() -> Self {
        Self(Sorter::new(1))
    }

    pub(super) fn add(&mut self, encoded_row: &[u8]) -> Result<()> {
        self.0.add(0, &[hash(Row::decode(encoded_row).id)], encoded_row)
    }

    pub(super) fn finish(self, tables: &[AnnotatedTable; 2], control: &Control) -> Result<Matched> {
        let mut matched = Matched { unchanged: 0, changes: Changes::new(), notes: Notes::default() };
        let (mut bucket, mut bucket_hash) = (Bucket::default(), 0);
        self.0.finish(|_, encoded_row| {
            let row = Row::decode(encoded_row);
            let hash = hash(row.id);
            if std::mem::replace(&mut bucket_hash, hash) != hash {
                control.check()?;
                bucket.settle(&mut matched)?;
            }
            let table = &tables[row.side];
            if let Some(place) = bucket.add(row, encoded_row).map_err(|first| placed_twice(table, first, row))? {
                matched.notes.add(NoteCode::Duplicates, || format!("{} ({})", table.location(place), row.quoted_id()));
            }
            Ok(())
        })?;
        bucket.settle(&mut matched)?;
        Ok(matched)
    }
}

/// The rows whose IDs have one hash: for each ID and table, the row that counts.
#[derive(Default)]
struct Bucket {
    bytes: Vec<u8>,
    rows: Vec<std::ops::Range<usize>>,
}

impl Bucket {
    fn rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.rows.iter().map(|range| Row::decode(&self.bytes[range.clone()]))
    }

    /// A placed row counts before an unplaced one, whose place is returned. Fails with the earlier one's if both are placed.
    fn add(&mut self, row: Row<'_>, encoded_row: &[u8]) -> Result<Option<Place>, Place> {
        let earlier = self.rows().enumerate().find(|(_, own)| own.side == row.side && own.id == row.id);
        let range = self.bytes.len()..self.bytes.len() + encoded_row.len();
        let superseded = earlier.map(|(_, earlier)| earlier.place);
        match earlier {
            None => self.rows.push(range),
            Some(_) if !row.is_placed() => return Ok(Some(row.place)),
            Some((_, earlier)) if earlier.is_placed() => return Err(earlier.place),
            Some((index, _)) => self.rows[index] = range,
        }
        self.bytes.extend_from_slice(encoded_row);
        Ok(superseded)
    }

    /// The other table's row for the same student. Leading zeros are ignored only if one ID on each side fits so.
    fn partner(&self, row: Row<'_>) -> Option<Row<'_>> {
        self.rows().find(|other| other.side != row.side && other.id == row.id).or_else(|| {
            let mut alike =
                self.rows().filter(|other| without_leading_zeros(other.id).eq(without_leading_zeros(row.id)));
            (alike.clone().count() == 2).then(|| alike.find(|other| other.side != row.side))?
        })
    }

    /// Adds its students to `matched`, and is then empty.
    fn settle(&mut self, matched: &mut Matched) -> Result<()> {
        for row in self.rows() {
            match (row.side, self.partner(row)) {
                (0, None) => matched.changes.add(ChangeKind::Gone, row, Some(row), None)?,
                (0, Some(_)) => {}
                (_, None) => matched.changes.add(ChangeKind::New, row, None, Some(row))?,
                (_, Some(old)) => matched.add_pair(old, row)?,
            }
        }
        self.bytes.clear();
        self.rows.clear();
        Ok(())
    }
}

impl Matched {
    fn add_pair(&mut self, old: Row<'_>, new: Row<'_>) -> Result<()> {
        if old.id != new.id {
            self.notes.add(NoteCode::LostZeros, || format!("{} is {}", old.quoted_id(), new.quoted_id()));
        }
        let shown = if old.id.len() > new.id.len() { Row { id: old.id, ..new } } else { new };
        if old.class != new.class {
            self.changes.add(ChangeKind::ChangedClass, shown, Some(old), Some(new))
        } else if old.section != new.section {
            self.changes.add(ChangeKind::ChangedSection, shown, Some(old), Some(new))
        } else {
            self.unchanged += 1;
            Ok(())
        }
    }
}

fn placed_twice(table: &AnnotatedTable, first: Place, row: Row<'_>) -> Error {
    let cause = format!("the ID {} is placed both here and at {}", row.quoted_id(), table.location(first));
    Error::new(Code::DuplicateId, cause)
        .at(table.location(row.place))
        .with_remedy(Remedy::new("name each column that tells students apart").ask("id", "COL"))
}
