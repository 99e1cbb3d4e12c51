//! Bringing together each student's rows from both tables.

use super::ChangeKind;
use super::changes::Changes;
use super::reading::AnnotatedTable;
use crate::control::Control;
use crate::engine::UNPLACED;
use crate::error::Result;
use crate::io::Sorter;
use crate::note::{NoteCode, Notes};
use crate::pipeline::placed_twice;
use crate::remedy::Remedy;
use crate::rows::{JOINER, fingerprint, is_nearly_same, note_for_match, shown_id};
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
    /// Empty if names are not wanted.
    pub name: &'a [u8],
    /// Its parts have [`SEPARATOR`] between them.
    pub id: &'a [u8],
}

impl<'a> Row<'a> {
    pub(super) fn encode(self, out: &mut Vec<u8>) {
        out.push(self.side as u8);
        out.extend_from_slice(&self.place.part.to_le_bytes());
        out.extend_from_slice(&self.place.line.to_le_bytes());
        for text in [self.class, self.section, self.name] {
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
            let mut texts = bytes.splitn(4, |&byte| byte == SEPARATOR);
            Some(Self {
                side: side.into(),
                place,
                class: texts.next()?,
                section: texts.next()?,
                name: texts.next()?,
                id: texts.next()?,
            })
        };
        // Only what `encode` wrote comes here.
        decode().unwrap_or_default()
    }

    fn is_placed(self) -> bool {
        self.class != UNPLACED.as_bytes()
    }

    fn quoted_id(self) -> String {
        quoted(&shown_id(self.id))
    }
}

/// Takes the rows of both tables, in any order.
pub(super) struct Matcher {
    /// It sorts by the fingerprint of the ID, so that IDs which are nearly the same meet too.
    sorter: Sorter,
    scratch: Vec<u8>,
}

pub(super) struct Matched {
    pub unchanged: u64,
    pub changes: Changes,
    pub notes: Notes,
    shows_names: bool,
}

impl Matcher {
    pub(super) fn new() -> Self {
        Self { sorter: Sorter::new(1), scratch: Vec::new() }
    }

    pub(super) fn add(&mut self, encoded_row: &[u8]) -> Result<()> {
        self.sorter.add(0, &[fingerprint(Row::decode(encoded_row).id, &mut self.scratch) as i64], encoded_row)
    }

    pub(super) fn finish(mut self, tables: &[AnnotatedTable; 2], control: &Control) -> Result<Matched> {
        let shows_names = tables.iter().any(|table| table.name_heading().is_some());
        let mut matched = Matched { unchanged: 0, changes: Changes::new(), notes: Notes::default(), shows_names };
        let (mut bucket, mut bucket_hash) = (Bucket::default(), 0);
        self.sorter.finish(|_, encoded_row| {
            let row = Row::decode(encoded_row);
            let hash = fingerprint(row.id, &mut self.scratch);
            if std::mem::replace(&mut bucket_hash, hash) != hash {
                control.check()?;
                bucket.flush(&mut matched)?;
            }
            let table = &tables[row.side];
            let placed_before = |first| {
                placed_twice(row.id, table.location(first), table.location(row.place))
                    .with_remedy(Remedy::new("name each column that tells students apart").ask("id", "COL"))
            };
            if let Some(place) = bucket.add(row, encoded_row).map_err(placed_before)? {
                matched.notes.add(NoteCode::Duplicates, || format!("{} ({})", table.location(place), row.quoted_id()));
            }
            Ok(())
        })?;
        bucket.flush(&mut matched)?;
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
        let earlier = self.rows().enumerate().find(|(_, other)| other.side == row.side && other.id == row.id);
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

    /// The other table's row for the same student. Another spelling serves only if one ID on each side fits.
    fn partner(&self, row: Row<'_>) -> Option<Row<'_>> {
        let exact = self.rows().find(|other| other.side != row.side && other.id == row.id);
        exact.or_else(|| self.only_alike(row).filter(|&other| self.only_alike(other).is_some()))
    }

    fn only_alike(&self, row: Row<'_>) -> Option<Row<'_>> {
        let mut alike = self.rows().filter(|other| other.side != row.side && is_nearly_same(other.id, row.id));
        alike.next().filter(|_| alike.next().is_none())
    }

    /// Adds its students to `matched`, and is then empty.
    fn flush(&mut self, matched: &mut Matched) -> Result<()> {
        for row in self.rows() {
            match (row.side, self.partner(row)) {
                (0, None) => matched.add_change(ChangeKind::Gone, row, Some(row), None)?,
                (0, Some(_)) => {}
                (_, None) => matched.add_change(ChangeKind::New, row, None, Some(row))?,
                (_, Some(old)) => matched.add_pair(old, row)?,
            }
        }
        self.bytes.clear();
        self.rows.clear();
        Ok(())
    }
}

impl Matched {
    /// A name is written as one more part of the ID.
    fn add_change(
        &mut self,
        kind: ChangeKind,
        student: Row<'_>,
        before: Option<Row<'_>>,
        after: Option<Row<'_>>,
    ) -> Result<()> {
        let with_name = self.shows_names.then(|| [student.id, student.name].join(&SEPARATOR));
        self.changes.add(kind, Row { id: with_name.as_deref().unwrap_or(student.id), ..student }, before, after)
    }

    fn add_pair(&mut self, old: Row<'_>, new: Row<'_>) -> Result<()> {
        let mut shown = Row { name: if new.name.is_empty() { old.name } else { new.name }, ..new };
        if old.id != new.id {
            let code = note_for_match(old.id, new.id);
            self.notes.add(code, || format!("{} is {}", old.quoted_id(), new.quoted_id()));
            if code == NoteCode::LostZeros && old.id.len() > new.id.len() {
                shown.id = old.id;
            }
        }
        if old.class != new.class {
            self.add_change(ChangeKind::ChangedClass, shown, Some(old), Some(new))
        } else if old.section != new.section {
            self.add_change(ChangeKind::ChangedSection, shown, Some(old), Some(new))
        } else {
            self.unchanged += 1;
            Ok(())
        }
    }
}
