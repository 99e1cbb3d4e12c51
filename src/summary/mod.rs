//! What a run found: the JSON summary as types.
//!
//! Later releases may add fields, and read every earlier version.

mod json;
mod key;
pub(crate) mod wording;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::key::{Key, ScorePart, TieBreak};
use crate::engine::Score;
pub use crate::engine::date::DateFormat;
pub use crate::engine::key::Order;
pub use crate::engine::{ChoiceOrder, Rule};
use crate::named::named_enum;
pub use crate::note::{Level, Note};
use crate::options::DecimalMark;
pub use crate::options::{Condition, Grade, Operator};

/// Everything that a run found and decided. With `serde_json` it is the command's JSON summary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format: the lowest, from 1 to 3, whose readers apply its lines rightly.
    pub version: u32,
    /// The release that wrote it. Release 0.1 left it out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cutline_version: String,
    /// The options that were set, those of a rule file too, as [`Options`](crate::Options) has them in serde.
    #[serde(default)]
    pub options: serde_json::Map<String, serde_json::Value>,
    /// The files read, in order, and how each was read.
    pub inputs: Vec<Input>,
    /// Likewise the files whose columns were joined by ID.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joined: Vec<Input>,
    /// The files written, and the roster folder.
    pub outputs: Vec<String>,
    /// The columns used.
    pub key: Key,
    /// The rule by which the lines were drawn.
    pub rule: Rule,
    /// The summary that the lines were taken from, if they were not drawn in this run or its draft.
    #[serde(default)]
    pub cutoffs_from: Option<String>,
    /// How every row was counted.
    pub rows: Rows,
    /// The groups, in order of their values. Without grouping there is one.
    pub groups: Vec<Group>,
    /// What the run went on past.
    pub notes: Vec<Note>,
    /// One student's result in words, if [`Options::explain`](crate::Options::explain) asked for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
}

impl Summary {
    /// Whether everyone who competed went to the first class whose line they reach, so that the lines follow one another.
    pub(crate) fn has_lines_in_order(&self) -> bool {
        !self.key.differs_by_student() && !self.options.contains_key("margin")
    }

    /// Whether students were moved after the rule had run, so that the classes' sizes no longer tell what it did.
    pub(crate) fn amends_draft(&self) -> bool {
        self.options.contains_key("draft")
    }

    /// Whether it keeps a placement other than its own draft.
    pub(crate) fn has_earlier_placement(&self) -> bool {
        let mut classes = self.groups.iter().flat_map(|group| &group.classes);
        self.options.contains_key("keep") && (!self.amends_draft() || classes.any(|class| class.kept().is_some()))
    }
}

named_enum! {
    /// What kind of table an input is.
    pub enum InputFormat {
        /// Delimited text.
        Csv = "csv",
        /// Apache Parquet.
        Parquet = "parquet",
        /// An Excel workbook.
        Xlsx = "xlsx",
        /// A workbook of Excel 2003 or earlier.
        Xls = "xls",
        /// A data frame in memory.
        Frame = "frame",
        /// An OpenDocument spreadsheet.
        Ods = "ods",
        /// A table in a web page, which some systems save as `.xls`.
        Html = "html",
    }
}

/// One input, and what was detected or set for it. What doesn't apply to its format is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// The path as it was given.
    pub path: String,
    /// The format, known by content.
    pub format: InputFormat,
    /// The WHATWG name of the encoding.
    pub encoding: Option<String>,
    /// The character between fields.
    pub delimiter: Option<char>,
    /// The line or row of the header, from 1; 0 if there is none.
    pub header_row: Option<u64>,
    /// The sheet that was read.
    #[serde(default)]
    pub sheet: Option<String>,
    /// The decimal mark with which the first score column was read.
    #[serde(default)]
    pub decimal: Option<DecimalMark>,
}

impl Input {
    pub(crate) fn new(path: &str, format: InputFormat) -> Self {
        Self {
            path: path.to_owned(),
            format,
            encoding: None,
            delimiter: None,
            header_row: None,
            sheet: None,
            decimal: None,
        }
    }
}

/// Every row is counted once, under one of these. In a frequency table the first two count students.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rows {
    /// Students in a class.
    pub placed: u64,
    /// Students in none.
    pub unplaced: u64,
    /// Summary rows, and rows with neither ID nor score.
    pub not_students: u64,
    /// Bad rows that went to the rejects file.
    pub rejected: u64,
    /// Rows that a filter left out of the cohort.
    #[serde(default, skip_serializing_if = "is_default")]
    pub filtered: u64,
}

named_enum! {
    /// Whether a group has lines.
    pub enum GroupStatus {
        /// It is divided into classes.
        Split = "split",
        /// Its students are unplaced.
        NoSplit = "no_split",
    }
}

/// Students who are split among themselves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// Its value in each of the grouping columns.
    pub values: Vec<String>,
    /// Whether it has lines.
    pub status: GroupStatus,
    /// The students who have a score that counts.
    pub scored: u64,
    /// The unplaced students, by the name of their [`Reason`](crate::Reason). It is text so that a
    /// summary with a later release's reasons still opens.
    pub unplaced: BTreeMap<String, u64>,
    /// The classes, best first; none if there is no split and nobody is fixed or kept.
    pub classes: Vec<Class>,
    /// Everyone with the best key.
    pub top: Option<Standing>,
    /// Everyone with the next key.
    pub runner_up: Option<Standing>,
    /// The students with a score who fail a requirement.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ineligible: u64,
    /// Its own wanted sizes, if a table gave them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sizes: Vec<String>,
}

impl Group {
    pub(crate) fn all_unplaced(&self) -> u64 {
        self.unplaced.values().sum()
    }
}

named_enum! {
    /// Whom a class admits.
    pub enum Admits {
        /// Those who reach its line.
        FromLine = "from_line",
        /// All whom better classes left.
        Rest = "rest",
        /// Its size puts no student above the line.
        Nobody = "nobody",
    }
}

/// One class of one group.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Class {
    /// Its name.
    pub name: String,
    /// Its number of students.
    pub size: u64,
    /// Whom it admits.
    pub admits: Admits,
    /// The line's score, if it admits from a line.
    pub cutoff: Option<Score>,
    /// The line's tie-breaks, `None` for an absent one. A fixed line has none.
    pub tie_break: Vec<Option<Score>>,
    /// The students tied on the last key above the line, whom the next line up would leave out.
    pub on_line: Option<u64>,
    /// The students tied on the first key below the line, whom the next line down would admit.
    pub first_below: Option<u64>,
    /// Its highest score.
    pub highest: Option<Score>,
    /// Its lowest score.
    pub lowest: Option<Score>,
    /// If lots were drawn among those who hold the line's very key, the highest SHA-256 that it admits.
    #[serde(default, skip_serializing_if = "is_default")]
    pub last_ticket: Option<String>,
    /// The sections that it is dealt into, from the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sections: Vec<Section>,
    /// How it filled, if students chose or some were fixed or kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub intake: Option<Box<Intake>>,
}

/// How a class filled, beyond what its line tells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Intake {
    /// Its students whom the school placed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixed: Option<Listing>,
    /// Its students who stay from an earlier table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kept: Option<Listing>,
    /// Its seats, if students chose and it has a limit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seats: Option<u64>,
    /// How many of those seats nobody took.
    #[serde(default, skip_serializing_if = "is_default")]
    pub empty_seats: Option<u64>,
    /// How many of its students had it as their first choice, their second, and so on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_choice: Vec<u64>,
    /// If first choices came first, the choice at which it filled, from 1. The line holds at that choice alone: earlier
    /// ones all got in, and later ones did not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closing_choice: Option<u64>,
}

impl Class {
    pub(crate) fn closing_choice(&self) -> Option<u64> {
        self.intake.as_ref()?.closing_choice
    }

    pub(crate) fn fixed(&self) -> Option<&Listing> {
        self.intake.as_ref()?.fixed.as_ref()
    }

    pub(crate) fn kept(&self) -> Option<&Listing> {
        self.intake.as_ref()?.kept.as_ref()
    }

    /// How many of its students are fixed or kept.
    pub(crate) fn given(&self) -> u64 {
        Listing::count(self.fixed()) + Listing::count(self.kept())
    }
}

/// Some students of a class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listing {
    /// How many they are.
    pub count: u64,
    /// Who they are, in input order. A summary lists the first 10,000 of each kind.
    pub students: Vec<Student>,
}

impl Listing {
    pub(crate) fn count(listing: Option<&Self>) -> u64 {
        listing.map_or(0, |listing| listing.count)
    }
}

/// One of the parallel parts of a class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Section {
    /// Its number, from 1.
    pub number: u64,
    /// The school's own name for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// Its number of students.
    pub size: u64,
    /// Their mean score.
    pub mean: Option<Score>,
    /// For each balanced column, how many of its students have each value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub balance: BTreeMap<String, BTreeMap<String, u64>>,
}

/// The students who share one key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standing {
    /// Their score.
    pub score: Score,
    /// Their tie-breaks, `None` for an absent one.
    pub tie_break: Vec<Option<Score>>,
    /// How many they are.
    pub count: u64,
    /// The first ten in input order; none for a frequency table.
    pub students: Vec<Student>,
}

/// One student.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Student {
    /// Their ID, if there is an ID column. The parts of one in several columns are joined by `/`.
    pub id: Option<String>,
    /// Their position among the student rows, from 1. `None` where rows have no order, as in Spark.
    pub number: Option<u64>,
    /// Their name, if [`Options::name`](crate::Options::name) chose its columns. The parts are joined by spaces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
