//! Reading each joined file into memory.

use std::path::Path;

use super::{id_column, open, with_usable_remedies};
use crate::control::Stage;
use crate::error::{Code, Error, Result};
use crate::input::{Batch, Cohort, JoinedFile, Matches, NONE, StoredRows, UsedFields, discover};
use crate::native::reserve_in_huge_pages;
use crate::note::Notes;
use crate::pipeline::{Plan, pivot, read};
use crate::rows::{ColumnRoles, Interner, each_id, id_hashes};

/// For all the joined files together: their own size, and what they take in memory.
pub(in crate::pipeline) const MAX_BYTES: usize = 512 << 20;
/// About what the indexes take for each row, beside the text of its ID.
const INDEX_BYTES: usize = 24;

/// The joined files, and then any kept table. `cohort_id` are the cohort's ID columns.
pub(super) fn all(plan: &Plan<'_>, cohort: &Cohort, cohort_id: &[usize]) -> Result<Vec<JoinedFile>> {
    let id_names = Vec::from_iter(cohort_id.iter().map(|&column| cohort.names[column].clone()));
    // All are opened before any is read, so that what is too large is refused at once.
    let (mut opened, mut total) = (Vec::new(), 0);
    for (index, path) in plan.settings.join.iter().chain(&plan.settings.keep).enumerate() {
        let (files, notes) = discover(std::slice::from_ref(path))?;
        let table = open::table(plan, path, &files, &id_names).map_err(with_usable_remedies)?;
        total += table.parts.iter().map(|part| part.source.size()).sum::<u64>();
        if total > MAX_BYTES as u64 {
            return Err(too_large(path));
        }
        let id = id_column::find(plan, &table, cohort, cohort_id)?;
        table.require(id.iter().copied()).map_err(with_usable_remedies)?;
        let is_joined = index < plan.settings.join.len();
        let (table, id) =
            if is_joined { pivot::joined(plan, table, id).map_err(with_usable_remedies)? } else { (table, id) };
        opened.push(Opened { path, table, id, notes });
    }
    let mut room = MAX_BYTES;
    opened.into_iter().map(|file| file.load(plan, &mut room).map_err(with_usable_remedies)).collect()
}

struct Opened<'a> {
    path: &'a Path,
    table: Cohort,
    id: Vec<usize>,
    notes: Notes,
}

#[derive(Default)]
struct Loaded {
    rows: StoredRows,
    ids: Interner,
    id_of_row: Vec<u32>,
    row_of_id: Vec<u32>,
    index_size: usize,
}

impl Opened<'_> {
    /// Takes what it needs from the `room` that is left, in bytes.
    fn load(mut self, plan: &Plan<'_>, room: &mut usize) -> Result<JoinedFile> {
        self.fill_merged_cells();
        let Self { path, table, id, notes } = self;
        let (reading, loaded) = read(
            plan,
            table,
            |_| Ok(ColumnRoles::default()),
            |reading, _| Loaded::read(plan, &reading.cohort, &id, path, *room),
        )?;
        let Loaded { rows, ids, id_of_row, row_of_id, index_size } = loaded;
        *room -= rows.size() + index_size;
        let (name, table) = (path.display().to_string(), reading.cohort);
        Ok(JoinedFile {
            name,
            table,
            id,
            notes,
            rows,
            ids,
            id_of_row,
            row_of_id,
            ids_in_order: 0,
            matches: Matches::default(),
        })
    }

    /// The roles are not known yet, so a cell that is merged down reaches each student beside it, in any column.
    fn fill_merged_cells(&mut self) {
        for part in &mut self.table.parts {
            let id: Vec<_> = self.id.iter().filter_map(|&column| part.field(column)).collect();
            let others = (0..part.header().names.len()).filter(|field| !id.contains(field)).collect();
            // Of an ID of several columns, one may be a school or a form.
            let groups = if id.len() > 1 { id.clone() } else { Vec::new() };
            part.source.fill_merged_cells(&UsedFields { id, numeric: others, groups });
        }
    }
}

impl Loaded {
    fn read(plan: &Plan<'_>, table: &Cohort, id: &[usize], path: &Path, room: usize) -> Result<Self> {
        let mut loaded = Self::default();
        let bytes: u64 = table.parts.iter().map(|part| part.source.size()).sum();
        table.scan(
            plan.pass(Stage::Checking),
            || (),
            |(), batch, rows: &mut StoredRows| {
                rows.set_to_batch(batch, room);
                if rows.size() > room { Err(too_large(path)) } else { Ok(()) }
            },
            |batch, rows| {
                if batch.index == 0 {
                    let batches = bytes.div_ceil(batch.chunk.bytes.max(1)) as usize;
                    loaded.reserve(batch, rows, id, batches.min(room / (rows.size() + rows.len() * INDEX_BYTES + 1)));
                }
                loaded.add_ids(batch, id)?;
                if loaded.rows.size() + rows.size() + loaded.index_size > room {
                    return Err(too_large(path));
                }
                loaded.rows.append(rows);
                Ok(())
            },
        )?;
        Ok(loaded)
    }

    /// Makes room for so many `batches` like the first. What needn't grow is quicker to fill, and can lie in huge pages.
    fn reserve(&mut self, first: &Batch<'_>, rows: &StoredRows, id: &[usize], batches: usize) {
        let mut id_bytes = 0;
        each_id(first, id, |id| id_bytes += id.len());
        self.ids = Interner::with_capacity(rows.len() * batches);
        // Later rows may be longer, or more.
        let batches = batches + batches / 4;
        self.ids.reserve(rows.len() * batches, id_bytes * batches);
        self.rows.reserve(rows, batches);
        reserve_in_huge_pages(&mut self.id_of_row, rows.len() * batches);
        reserve_in_huge_pages(&mut self.row_of_id, rows.len() * batches);
    }

    fn add_ids(&mut self, batch: &Batch<'_>, id: &[usize]) -> Result<()> {
        let (hashes, first, mut outcome) = (id_hashes(batch, id, &self.ids), self.id_of_row.len(), Ok(()));
        each_id(batch, id, |id| {
            self.ids.look_ahead(&hashes, self.id_of_row.len() - first);
            if let Err(error) = self.add_id(id) {
                outcome = Err(error);
            }
        });
        outcome
    }

    /// Takes the ID of the next row, which is empty if it has none.
    fn add_id(&mut self, id: &[u8]) -> Result<()> {
        let number = if id.is_empty() { NONE } else { self.ids.intern(id)? as u32 };
        if number as usize == self.row_of_id.len() {
            self.row_of_id.push(self.id_of_row.len() as u32);
        }
        self.id_of_row.push(number);
        self.index_size += id.len() + INDEX_BYTES;
        Ok(())
    }
}

pub(in crate::pipeline) fn too_large(path: impl AsRef<Path>) -> Error {
    let cause = format!(
        "joined, kept and pivoted tables are held in memory, and with this one they take more than {} MiB",
        MAX_BYTES >> 20
    );
    Error::new(Code::PastLimit, cause).in_file(path).with_remedy(
        "give the largest file as the cohort, which has no such limit, or export only the columns that are needed",
    )
}
