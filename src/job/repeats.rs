//! Confirming suspected repeats against the real IDs, and choosing the row that counts.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};

use super::census::Counter;
use crate::control::Stage;
use crate::error::{Code, Error, Place, Result};
use crate::input::Batch;
use crate::parallel;
use crate::placement::key;
use crate::rows::{Cells, Duplicates, Fingerprints, Judge, Known, Purpose, Verdicts, is_ruined};
use crate::text::quoted;

/// Below this many IDs, starting threads takes longer than the search.
const WORTH_THREADS: usize = 1 << 16;

/// The row that counts for an ID, so far.
struct Holder {
    batch: usize,
    row: u32,
    part: usize,
    line: u64,
    key: Vec<i64>,
}

impl Counter<'_> {
    /// Adds the rows that lose to `known`. Returns whether there are any.
    pub(super) fn settle_repeats(&self, fingerprints: Fingerprints, known: &mut [Known]) -> Result<bool> {
        let suspects = self.suspects(fingerprints)?;
        if suspects.is_empty() {
            return Ok(false);
        }
        let policy = self.plan.settings.duplicates.unwrap_or_default();
        let mut holders: HashMap<(usize, Vec<String>), Holder> = HashMap::default();
        let new_worker = || {
            let (mut judge, suspects) = (Judge::new(self.criteria, Purpose::FindRepeats), &suspects);
            move |batch: &Batch<'_>, (verdicts, rows): &mut (Verdicts, Vec<usize>)| {
                judge.judge(batch, &batch.part.marks, None, verdicts)?;
                *rows = Fingerprints::of(verdicts)
                    .filter(|(_, fingerprint)| suspects.contains(fingerprint))
                    .map(|(row, _)| row)
                    .collect();
                Ok(())
            }
        };
        self.cohort.scan(self.plan.pass(Stage::Checking), new_worker, |batch, (verdicts, rows)| {
            for &row in rows.iter() {
                let id = self.criteria.id.iter().map(|&column| batch.string(row, column)).collect();
                let key = Some(verdicts.key(row)).filter(|key| key[0] != key::ABSENT).unwrap_or_default().to_vec();
                let newcomer =
                    Holder { batch: batch.index, row: row as u32, part: batch.chunk.part, line: batch.line(row), key };
                let mut held = match holders.entry((verdicts.group(row), id)) {
                    Entry::Occupied(held) => held,
                    Entry::Vacant(vacant) => {
                        vacant.insert(newcomer);
                        continue;
                    }
                };
                let (id, holder) = (&held.key().1, held.get());
                let is_ruined = is_ruined(batch, row, self.criteria);
                if policy == Duplicates::Error || is_ruined {
                    let place = batch.place(row).in_column(&self.cohort.names[self.criteria.id[0]]);
                    return Err(
                        repeated(id, is_ruined, Some(self.cohort.parts[holder.part].place(holder.line))).at(place)
                    );
                }
                let takes_over =
                    policy == Duplicates::Last || (policy == Duplicates::Best && newcomer.key > holder.key);
                let loser = if takes_over { held.insert(newcomer) } else { newcomer };
                known[loser.batch].duplicates.push(loser.row);
            }
            Ok(())
        })?;
        Ok(known.iter().any(|known| !known.duplicates.is_empty()))
    }

    fn suspects(&self, fingerprints: Fingerprints) -> Result<HashSet<u64>> {
        let buckets = fingerprints.into_buckets();
        let threads = if buckets.iter().map(|bucket| bucket.len()).sum::<usize>() < WORTH_THREADS {
            1
        } else {
            self.plan.threads
        };
        let found = parallel::map(threads, buckets.chunks(8).collect(), |buckets| {
            let (mut seen, mut repeats) = (Vec::new(), Vec::new());
            buckets.iter().for_each(|bucket| bucket.find_repeats(&mut seen, &mut repeats));
            self.plan.control.check().map(|()| repeats)
        })?;
        Ok(found.into_iter().flatten().collect())
    }
}

/// The error for an ID, given in its parts, that came before at `first`.
pub(super) fn repeated(id: &[String], is_ruined: bool, first: Option<Place>) -> Error {
    let shown = id.join("/");
    let first = first.map_or_else(String::new, |first| format!("; it first came at {first}"));
    let error = Error::new(Code::DuplicateId, format!("the ID {} repeats{first}", quoted(&shown))).with_value(&shown);
    error.with_hint(if is_ruined {
        "this ID is rounded or missing, so these may be different students: give each their true ID, as text"
    } else {
        "keep one row with --duplicates first, last or best; if IDs are unique only within a school, add --by or a second --id"
    })
}
