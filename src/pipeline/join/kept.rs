//! `--keep`: an earlier annotated table, matched by ID as a joined file is, of which only the places are taken.

use super::matching;
use super::place_reader::PlaceReader;
use crate::engine::{Given, Place, Reason, Status};
use crate::error::{Code, Error, Result};
use crate::input::{Batch, JoinedFile, KeptTable, NONE};
use crate::note::{NoteCode, Notes};
use crate::pipeline::{Plan, Reading, placed_twice};
use crate::remedy::Remedy;
use crate::rows::{ColumnRoles, IdWork, ParsedRows};

/// Reads the place of each row of the `file`, and makes each ID's placed row the one that counts.
pub(super) fn places(plan: &Plan<'_>, mut file: JoinedFile) -> Result<KeptTable> {
    let reader = PlaceReader::new(plan, &file)?;
    let mut notes = reader.notes(&file);
    let mut places = Vec::with_capacity(file.rows.len());
    for row in 0..file.rows.len() {
        places.push(reader.place(&file, row, &mut notes)?);

        if places[row].is_none() {
            continue;
        }
        let Some(counted) = file.row_of_id.get_mut(file.id_of_row[row] as usize) else {
            return Err(Error::new(Code::MissingId, "the row has a class but no ID")
                .at(file.location(row))
                .with_remedy("fill it in"));
        };
        let earlier = std::mem::replace(counted, row as u32) as usize;
        if earlier != row && places[earlier].is_some() {
            let id = file.ids.text(file.id_of_row[row] as usize);
            let remedy = Remedy::new("delete one row, or name each column that tells students apart").ask("id", "COL");
            return Err(placed_twice(id, file.location(earlier), file.location(row)).with_remedy(remedy));
        }
    }
    reader.check_sections(&file, &places)?;
    file.notes = Notes::merged([&file.notes, &notes]);
    let given = |(row, place): (usize, Option<Place>)| Some(Given { place: place?, by: reader.by(&file, row) });
    Ok(KeptTable { places: places.into_iter().enumerate().map(given).collect(), file })
}

/// Fails if the table places nobody of the cohort, who would otherwise all be placed afresh.
pub(super) fn require_a_match(kept: &KeptTable) -> Result<()> {
    let KeptTable { file, places, .. } = kept;
    if matching::students(file).any(|(number, row)| file.matches.is_matched[number] && places[row].is_some()) {
        return Ok(());
    }
    Err(Error::new(Code::NoMatch, "no student of the cohort is placed in this table, so there is nothing to keep")
        .in_file(&file.name)
        .with_remedy("check that it is the right table, and that both write their IDs alike"))
}

/// On who is new and who is gone. It takes a pass.
pub(in crate::pipeline) fn notes(reading: &Reading<'_>) -> Result<Notes> {
    let Some(KeptTable { file, places, .. }) = reading.cohort.joined.kept.as_deref() else {
        return Ok(Notes::default());
    };
    let roles = ColumnRoles { id: file.id.clone(), ..ColumnRoles::default() };
    let mut notes = Notes::merged([&file.notes, &file.table.notes(&roles), &matching::respelled(file)]);
    let mut is_taken = vec![false; places.len()];
    let look_up = |batch: &Batch<'_>, _: &ParsedRows| file.look_up(&reading.roles.id, batch);
    reading.map_batches(IdWork::Skip, look_up, |batch, parsed, rows| {
        for (row, (&status, old)) in parsed.keys.status.iter().zip(rows).enumerate() {
            let is_placed = old != NONE && places[old as usize].is_some();
            match status {
                Status::Rejected if is_placed => {
                    is_taken[old as usize] = true;
                    notes.add(NoteCode::SeatLost, || reading.example(batch, row));
                }
                Status::Unplaced(Reason::Duplicate) => {}
                _ if !status.is_student() => {}
                _ if is_placed && std::mem::replace(&mut is_taken[old as usize], true) => {
                    notes.add(NoteCode::SharedId, || reading.example(batch, row));
                }
                // One who was unplaced and still has no score is nothing new.
                Status::Unplaced(_) if old != NONE => {}
                _ if !is_placed => notes.add(NoteCode::Newcomers, || reading.example(batch, row)),
                _ => {}
            }
        }
        Ok(())
    })?;
    for row in (0..places.len()).filter(|&row| places[row].is_some() && !is_taken[row]) {
        notes.add(NoteCode::Gone, || matching::describe(file, file.id_of_row[row] as usize, row));
    }
    Ok(notes)
}
