//! The students whom a person has moved, and the file in which a run takes them.

use serde::{Deserialize, Serialize};

use crate::error::{Code, Error, Result};
use crate::text::fold_name;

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

/// `header` has the ID columns, and then the [`column`] of moves.
pub(super) fn to_csv(header: &[String], moves: &[Move]) -> Result<Vec<u8>> {
    // The mark lets a spreadsheet know that it is UTF-8.
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    let rows = moves.iter().map(|one| [&one.id[..], std::slice::from_ref(&one.to)].concat());
    for row in [header.to_vec()].into_iter().chain(rows) {
        writer.write_record(row).map_err(|_| {
            Error::new(Code::BadOption, "the moves were made with other ID columns than those chosen now")
                .with_remedy("choose those columns again, or undo the moves")
        })?;
    }
    writer.into_inner().map_err(|error| Error::writing(FILE, &error))
}

pub(super) fn from_csv(bytes: &[u8]) -> Result<Vec<Move>> {
    let to_move = |record: csv::Result<csv::StringRecord>| {
        let record = record.map_err(|error| Error::damaged(FILE, "list of moves", error))?;
        let mut id = Vec::from_iter(record.iter().map(str::to_owned));
        Ok(Move { to: id.pop().unwrap_or_default(), id })
    };
    csv::Reader::from_reader(bytes).records().map(to_move).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_come_back_from_their_file() {
        let moves = [Move { id: vec!["North, \"A\"".into(), "007".into()], to: "ม.4/4".into() }];
        let header = ["school".into(), "id".into(), column(&["Moved To".into()])];
        let file = to_csv(&header, &moves).unwrap();
        assert!(file.starts_with("\u{feff}school,id,newly_moved_to\n".as_bytes()));
        assert_eq!(from_csv(&file).unwrap(), moves);
        assert!(to_csv(&header[1..], &moves).is_err());
    }
}
