//! What a run found: the JSON summary as types.
//!
//! Later releases may add fields, and read every earlier version.

mod json;
pub(crate) mod wording;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use crate::engine::Rule;
pub use crate::engine::date::DateFormat;
pub use crate::engine::key::Order;
use crate::engine::key::Orders;
use crate::engine::{Fraction, Score};
use crate::named::named_enum;
pub use crate::note::{Level, Note};
use crate::options::DecimalMark;
pub use crate::options::{Condition, Operator};

/// Everything that a run found and decided. With `serde_json` it is the command's JSON summary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The version of this format: 1, or 2 if release 0.1 could not apply its lines.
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
    /// The summary that the lines were taken from, if they were not drawn in this run.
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

/// The columns and markers from which students and their keys were read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Key {
    /// The ID's columns; none if students are known by number.
    pub id: Vec<String>,
    /// The columns that add up to the score.
    pub score: Vec<ScorePart>,
    /// Whether a total was taken of the parts present.
    pub partial_totals: bool,
    /// The columns that order equal scores.
    pub tie_break: Vec<TieBreak>,
    /// The columns that form the groups.
    pub by: Vec<String>,
    /// The absent markers, beyond the usual ones.
    pub absent: Vec<String>,
    /// The IDs left out.
    pub exclude: Vec<String>,
    /// Whether the lowest score is the best.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lower_is_better: bool,
    /// What a row had to meet to be in the cohort. Saved lines don't apply these.
    #[serde(rename = "where", default, skip_serializing_if = "is_default")]
    pub filter: Vec<Condition>,
    /// What a student must meet to be in any class but the last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub require: Vec<Condition>,
}

impl Key {
    pub(crate) fn columns(&self) -> impl Iterator<Item = &String> {
        let scores = self.score.iter().map(|part| &part.column);
        let tie_breaks = self.tie_break.iter().map(|tie_break| &tie_break.column);
        self.id.iter().chain(scores).chain(tie_breaks).chain(&self.by).chain(self.conditions().map(|own| &own.column))
    }

    /// The filters, then the requirements.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.filter.iter().chain(&self.require)
    }

    pub(crate) fn conditions_mut(&mut self) -> impl Iterator<Item = &mut Condition> {
        self.filter.iter_mut().chain(&mut self.require)
    }

    pub(crate) fn score_order(&self) -> Order {
        if self.lower_is_better { Order::Ascending } else { Order::Descending }
    }

    pub(crate) fn orders(&self) -> Orders {
        Orders {
            score: self.score_order(),
            tie_breaks: self.tie_break.iter().map(|tie_break| tie_break.order).collect(),
        }
    }

    /// Whether the score is anything but one column as it stands.
    pub(crate) fn is_total(&self) -> bool {
        !matches!(&self.score[..], [only] if only.exact_weight() == Fraction::from(1))
    }
}

/// One column of the score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScorePart {
    /// The column's name.
    pub column: String,
    /// What it is multiplied by.
    pub weight: Score,
    /// What its marks were out of, if they said so: 140 for `55 / 140`, and 100 for `85%`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub out_of: Option<Score>,
    /// The exact weight, if `weight` had to be rounded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fraction: Option<Fraction>,
}

impl ScorePart {
    pub(crate) fn new(column: String, weight: Fraction) -> Self {
        let (nearest, is_exact) = weight.to_score().unwrap_or_default();
        Self { column, weight: nearest, out_of: None, fraction: (!is_exact).then_some(weight) }
    }

    pub(crate) fn exact_weight(&self) -> Fraction {
        self.fraction.unwrap_or(self.weight.into())
    }
}

/// A column that orders equal scores.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TieBreak {
    /// The column's name.
    pub column: String,
    /// Which end wins.
    pub order: Order,
    /// How it writes dates, if it holds those. Its values are then numbers of the form `YYYYMMDD.hhmmssfff`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dates: Option<DateFormat>,
}

impl TieBreak {
    /// One of its values, as a number or a date.
    pub(crate) fn show(&self, value: Score) -> String {
        if self.dates.is_some() { crate::engine::date::show(value) } else { value.to_string() }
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
    /// The classes, best first; none if there is no split.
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
}

/// One of the parallel parts of a class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Section {
    /// Its number, from 1.
    pub number: u64,
    /// Its number of students.
    pub size: u64,
    /// Their mean score.
    pub mean: Option<Score>,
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
