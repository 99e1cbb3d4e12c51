//! Bringing together each student's rows from both tables.

use std::sync::{Arc, Mutex};

use super::ChangeKind;
use super::changes::{Changes, Move};
use super::reading::AnnotatedTable;
use crate::engine::UNPLACED;
use crate::error::Result;
use crate::io::{SortBucket, SortedRecords};
use crate::note::{NoteCode, Notes};
use crate::parallel::{self, into_inner, lock};
use crate::pipeline::{Plan, placed_twice};
use crate::remedy::Remedy;
use crate::rows::{JOINER, is_nearly_same, note_for_match, shown_id};
use crate::text::quoted;

pub(super) const SEPARATOR: u8 = JOINER;
/// The rows are dealt into 1,024 partitions, so that one fits in a core's cache at ten million students.
const PARTITION_BITS: u32 = 10;
/// The bytes that a partition keeps in memory.
const MAX_WAITING: usize = 15 << 10;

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

/// Takes the rows of both tables, each table's in order.
pub(super) struct Matcher {
    /// The fingerprint of a row's ID chooses among them, so that IDs which are nearly the same meet too.
    partitions: Vec<SortBucket>,
}

pub(super) struct Matched {
    pub unchanged: u64,
    pub changes: Changes,
    pub notes: Notes,
}

impl Matcher {
    pub(super) fn new() -> Self {
        let file = Arc::default();
        Self { partitions: (0..1 << PARTITION_BITS).map(|_| SortBucket::new(&file)).collect() }
    }

    pub(super) fn add(&mut self, fingerprint: u64, encoded_row: &[u8]) -> Result<()> {
        // The highest as a signed number comes first, which decides the examples that a note gives.
        let order = i64::MAX.abs_diff(fingerprint as i64);
        let (partition, next_bits) = (order >> (u64::BITS - PARTITION_BITS), (order << PARTITION_BITS) >> u32::BITS);
        self.partitions[partition as usize].add(next_bits as usize, &[], encoded_row, MAX_WAITING)
    }

    pub(super) fn finish(self, plan: &Plan<'_>, tables: &[AnnotatedTable; 2]) -> Result<Matched> {
        let shows_names = tables.iter().any(|table| table.name_heading().is_some());
        let changes = Mutex::new(Changes::new());
        let outcomes = parallel::map(plan.threads, self.partitions, |partition| {
            plan.control.check()?;
            let mut records = SortedRecords::default();
            partition.sort(0, &mut records)?;
            let Pairs { unchanged, moves, notes } = Pairs::find(&records, tables)?;
            let changes = &mut lock(&changes);
            for moved @ Move { student, .. } in moves {
                // A name is written as one more part of the ID.
                let with_name = shows_names.then(|| [student.id, student.name].join(&SEPARATOR));
                changes.add(Move {
                    student: Row { id: with_name.as_deref().unwrap_or(student.id), ..student },
                    ..moved
                })?;
            }
            Ok((unchanged, notes))
        })?;
        Ok(Matched {
            unchanged: outcomes.iter().map(|(unchanged, _)| unchanged).sum(),
            changes: into_inner(changes),
            notes: Notes::merged(outcomes.iter().map(|(_, notes)| notes)),
        })
    }
}

/// The rows whose IDs have one hash: for each ID and table, the row that counts.
#[derive(Default)]
struct Bucket<'a>(Vec<Row<'a>>);

impl<'a> Bucket<'a> {
    /// A placed row counts before an unplaced one, whose place is returned. Fails with the earlier one's if both are placed.
    fn add(&mut self, row: Row<'a>) -> Result<Option<Place>, Place> {
        match self.0.iter_mut().find(|other| other.side == row.side && other.id == row.id) {
            None => self.0.push(row),
            Some(_) if !row.is_placed() => return Ok(Some(row.place)),
            Some(earlier) if earlier.is_placed() => return Err(earlier.place),
            Some(earlier) => return Ok(Some(std::mem::replace(earlier, row).place)),
        }
        Ok(None)
    }

    /// The other table's row for the same student. Another spelling serves only if one ID on each side fits.
    fn partner(&self, row: &Row<'_>) -> Option<&Row<'a>> {
        let exact = self.0.iter().find(|other| other.side != row.side && other.id == row.id);
        exact.or_else(|| self.only_alike(row).filter(|other| self.only_alike(other).is_some()))
    }

    fn only_alike(&self, row: &Row<'_>) -> Option<&Row<'a>> {
        let mut alike = self.0.iter().filter(|other| other.side != row.side && is_nearly_same(other.id, row.id));
        alike.next().filter(|_| alike.next().is_none())
    }
}

/// What became of the students of one partition.
#[derive(Default)]
struct Pairs<'a> {
    unchanged: u64,
    moves: Vec<Move<'a>>,
    notes: Notes,
}

impl<'a> Pairs<'a> {
    fn find(records: &'a SortedRecords, tables: &[AnnotatedTable; 2]) -> Result<Self> {
        let (mut pairs, mut bucket) = (Self::default(), Bucket::default());
        for of_one_hash in records.rows.chunk_by(|one, next| one.0 == next.0) {
            bucket.0.clear();
            for (_, range) in of_one_hash {
                let row = Row::decode(&records.bytes[range.clone()]);
                let table = &tables[row.side];
                let placed_before = |first| {
                    placed_twice(row.id, table.location(first), table.location(row.place))
                        .with_remedy(Remedy::new("name each column that tells students apart").ask("id", "COL"))
                };
                if let Some(place) = bucket.add(row).map_err(placed_before)? {
                    pairs
                        .notes
                        .add(NoteCode::Duplicates, || format!("{} ({})", table.location(place), row.quoted_id()));
                }
            }
            for row in &bucket.0 {
                match (row.side, bucket.partner(row)) {
                    (0, None) => pairs.add_move(ChangeKind::Gone, *row, Some(*row), None),
                    (0, Some(_)) => {}
                    (_, None) => pairs.add_move(ChangeKind::New, *row, None, Some(*row)),
                    (_, Some(old)) => pairs.add_pair(*old, *row),
                }
            }
        }
        Ok(pairs)
    }

    fn add_move(&mut self, kind: ChangeKind, student: Row<'a>, before: Option<Row<'a>>, after: Option<Row<'a>>) {
        self.moves.push(Move { kind, student, before, after });
    }

    fn add_pair(&mut self, old: Row<'a>, new: Row<'a>) {
        let mut shown = Row { name: if new.name.is_empty() { old.name } else { new.name }, ..new };
        if old.id != new.id {
            let code = note_for_match(old.id, new.id);
            self.notes.add(code, || format!("{} is {}", old.quoted_id(), new.quoted_id()));
            if code == NoteCode::LostZeros && old.id.len() > new.id.len() {
                shown.id = old.id;
            }
        }
        if old.class != new.class {
            self.add_move(ChangeKind::ChangedClass, shown, Some(old), Some(new));
        } else if old.section != new.section {
            self.add_move(ChangeKind::ChangedSection, shown, Some(old), Some(new));
        } else {
            self.unchanged += 1;
        }
    }
}
