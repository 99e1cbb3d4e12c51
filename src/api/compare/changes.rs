//! Putting the changes in order, and writing them.

use super::matching::{Row, SEPARATOR};
use super::{Change, ChangeKind};
use crate::error::Result;
use crate::io::Sorter;
use crate::output::Table;
use crate::output::csv::utf_8_encoder;
use crate::pipeline::Plan;

/// How many changes a result holds: all those of a school, in a few MiB.
const MAX_LISTED: usize = 10_000;
/// The changes on 131,072 lines of a file are sorted together.
const LINE_BITS: u32 = 17;

pub(super) struct Move<'a> {
    pub kind: ChangeKind,
    /// It gives the ID, and the place by which the change is ordered.
    pub student: Row<'a>,
    pub before: Option<Row<'a>>,
    pub after: Option<Row<'a>>,
}

pub(super) struct Changes {
    /// A record is the class before, the class after and the ID's cells, with [`SEPARATOR`] between them.
    sorter: Sorter,
    record: Vec<u8>,
    counts: [u64; ChangeKind::ALL.len()],
    is_ascii: bool,
}

impl Changes {
    pub(super) fn new() -> Self {
        let sorter = Sorter::new(LINE_BITS);
        Self { sorter, record: Vec::new(), counts: Default::default(), is_ascii: true }
    }

    pub(super) fn add(&mut self, Move { kind, student, before, after }: Move<'_>) -> Result<()> {
        self.record.clear();
        let rows = [before, after].map(Option::unwrap_or_default);
        for row in rows {
            // A section's own name says its class, unless it is all that stayed the same. A number doesn't.
            if row.section.iter().all(u8::is_ascii_digit) || rows[0].section == rows[1].section {
                self.record.extend_from_slice(row.class);
                self.record.extend(row.section.first().map(|_| b'-'));
            }
            self.record.extend_from_slice(row.section);
            self.record.push(SEPARATOR);
        }
        self.record.extend_from_slice(student.id);
        self.counts[kind as usize] += 1;
        self.is_ascii &= self.record.iter().all(|&byte| byte.is_ascii() || byte == SEPARATOR);
        // The sorter puts the highest key first.
        self.sorter.add(kind as usize, [-i64::from(student.place.part), -(student.place.line as i64)], &self.record)
    }

    /// How many there are of each kind, in the kinds' order.
    pub(super) fn counts(&self) -> [u64; ChangeKind::ALL.len()] {
        self.counts
    }

    /// Writes them all to `output`, and returns the first ones.
    pub(super) fn finish(self, plan: &Plan<'_>, output: Option<&Table>, id_names: &[String]) -> Result<Vec<Change>> {
        let names: Vec<_> = id_names.iter().map(String::as_str).chain(["before", "after"]).collect();
        let mut listed = Vec::new();
        let fill = |push: &mut dyn FnMut(&[&str]) -> Result<()>| {
            self.sorter.finish(|kind, record| {
                plan.control.check()?;
                let values = record.splitn(names.len(), |&byte| byte == SEPARATOR);
                let values: Vec<_> = values.map(String::from_utf8_lossy).collect();
                let mut cells: Vec<&str> = values.iter().map(AsRef::as_ref).collect();
                cells.rotate_left(2);
                if listed.len() < MAX_LISTED
                    && let [id @ .., before, after] = &cells[..]
                {
                    let [before, after] = [before, after].map(|class| (!class.is_empty()).then(|| class.to_string()));
                    let id = id.iter().map(ToString::to_string).collect();
                    listed.push(Change { kind: ChangeKind::ALL[kind], id, name: None, before, after });
                }
                push(&cells)
            })
        };
        let is_ascii = self.is_ascii && names.iter().all(|name| name.is_ascii());
        let encoder = utf_8_encoder(plan.settings.output_encoding, is_ascii);
        match output {
            Some(table) => table.write_text(&names, self.counts.iter().sum(), encoder, plan.settings.formulas, fill)?,
            None => fill(&mut |_| Ok(()))?,
        }
        Ok(listed)
    }
}
