//! The students whom a person has moved, and the file in which a run takes them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::findings::Student;
use crate::engine::Reason;
use crate::error::{Code, Error, Result};
use crate::text::{fold_name, quoted};

pub(super) const FILE: &str = "moves.csv";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Move {
    /// The student's cell in each ID column.
    pub id: Vec<String>,
    /// The name of a class or a section.
    pub to: String,
}

/// A name for the column of moves that none of the cohort's `columns` has.
pub(super) fn column(columns: &[String]) -> String {
    let mut name = "moved_to".to_owned();
    while columns.iter().any(|taken| fold_name(taken).ends_with(&fold_name(&name))) {
        name.insert_str(0, "newly_");
    }
    name
}

/// Fails if an ID is that of several students, as it may be in different groups. A move would take them all.
pub(super) fn check_ids(students: &[Student]) -> Result<()> {
    let mut seen = HashSet::new();
    let mut counted = students.iter().filter(|student| student.place != Err(Reason::Duplicate));
    let has_id = |student: &Student| student.id.iter().all(|part| !part.is_empty());
    let Some(second) = counted.find(|student| has_id(student) && !seen.insert(&student.id)) else { return Ok(()) };
    let cause = format!("moves need an ID for each student, and several have {}", quoted(&second.label));
    Err(Error::new(Code::DuplicateId, cause)
        .with_remedy("in the sheet, make the column that tells them apart an ID too"))
}

/// The header has the `id` columns, and then the [`column`] of moves.
pub(super) fn to_csv(id: &[String], column: &str, moves: &[Move]) -> Result<Vec<u8>> {
    // The mark lets a spreadsheet know that it is UTF-8.
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    let rows = moves.iter().map(|one| (&one.id[..], one.to.as_str()));
    for (id, to) in [(id, column)].into_iter().chain(rows) {
        writer.write_record(id.iter().map(String::as_str).chain([to])).map_err(|error| Error::writing(FILE, &error))?;
    }
    writer.into_inner().map_err(|error| Error::writing(FILE, &error))
}

/// The ID columns, and the moves.
pub(super) fn from_csv(bytes: &[u8]) -> Result<(Vec<String>, Vec<Move>)> {
    let to_move = |record: csv::Result<csv::StringRecord>| {
        let record = record.map_err(|error| Error::damaged(FILE, "list of moves", error))?;
        let mut id = Vec::from_iter(record.iter().map(str::to_owned));
        Ok(Move { to: id.pop().unwrap_or_default(), id })
    };
    let mut reader = csv::Reader::from_reader(bytes);
    let header = to_move(reader.headers().cloned())?;
    Ok((header.id, reader.records().map(to_move).collect::<Result<_>>()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_come_back_from_their_file() {
        let moves = [Move { id: vec!["North, \"A\"".into(), "007".into()], to: "ม.4/4".into() }];
        let id = vec!["school".into(), "id".into()];
        let file = to_csv(&id, &column(&["Moved To".into()]), &moves).unwrap();
        assert!(file.starts_with("\u{feff}school,id,newly_moved_to\n".as_bytes()));
        assert_eq!(from_csv(&file).unwrap(), (id, moves.to_vec()));
    }
}
