//! Reading each joined file into memory.

use std::path::Path;

use super::{id_column, open, with_usable_remedies};
use crate::control::Stage;
use crate::error::{Code, Error, Result};
use crate::input::{Cohort, JoinedFile, Matches, NONE, StoredRows, UsedFields, discover};
use crate::note::Notes;
use crate::pipeline::{Plan, pivot, read};
use crate::rows::{ColumnRoles, Interner, each_id};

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
        Ok(JoinedFile { name, table, id, notes, rows, ids, id_of_row, row_of_id, matches: Matches::default() })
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
        let (mut loaded, mut scratch) = (Self::default(), Vec::new());
        table.scan(
            plan.pass(Stage::Checking),
            || (),
            |(), _, ()| Ok(()),
            |batch, ()| {
                let (mut row, mut outcome) = (0, Ok(()));
                each_id(batch, id, |id| {
                    if outcome.is_ok() {
                        loaded.rows.push(batch, row, &mut scratch);
                        let is_within_limit = loaded.rows.size() + loaded.index_size + id.len() + INDEX_BYTES <= room;
                        outcome = if is_within_limit { loaded.add_id(id) } else { Err(too_large(path)) };
                    }
                    row += 1;
                });
                outcome
            },
        )?;
        Ok(loaded)
    }

    /// Takes the ID of the row just stored, which is empty if it has none.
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
