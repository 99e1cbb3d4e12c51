//! The result of comparing two annotated tables.

use serde::{Deserialize, Serialize};

use crate::summary::Note;

/// Who moved between two annotated tables. It serializes as the object that `cutline compare --json` prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The old table.
    pub before: ComparedTable,
    /// The new table.
    pub after: ComparedTable,
    /// How many students have the same class and section in both.
    pub unchanged: u64,
    /// How many have another class, or were placed or unplaced.
    pub changed_class: u64,
    /// How many have another section of the same class.
    pub changed_section: u64,
    /// How many are only in the new table.
    pub new: u64,
    /// How many are only in the old table.
    pub gone: u64,
    /// The first 10,000 changes, by kind and then in the order of the table. The output file has them all.
    pub changes: Vec<Change>,
    /// What a person should know of how the tables were read and matched.
    pub notes: Vec<Note>,
}

/// One of the two tables of a [`Comparison`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ComparedTable {
    /// The path, as it was given.
    pub path: String,
    /// The names of the ID columns.
    pub id: Vec<String>,
    /// How many different IDs it has, placed or not.
    pub students: u64,
    /// How many unplaced rows have no ID, and so were left out.
    pub without_id: u64,
}

/// One student who moved, came or went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// What happened.
    pub kind: ChangeKind,
    /// A value for each ID column.
    pub id: Vec<String>,
    /// The student's name, if [`Options::name`](crate::Options::name) was set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The class in the old table, as `special`, `regular-1` or `unplaced`. `None` for a new student.
    pub before: Option<String>,
    /// The class in the new table. `None` for a student who is gone.
    pub after: Option<String>,
}

/// The kinds of [`Change`], in the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// The student has another class, or was placed or unplaced.
    ChangedClass,
    /// The student has another section of the same class.
    ChangedSection,
    /// The student is only in the new table.
    New,
    /// The student is only in the old table.
    Gone,
}

impl ChangeKind {
    pub(super) const ALL: [Self; 4] = [Self::ChangedClass, Self::ChangedSection, Self::New, Self::Gone];
}
