//! Every option, once: the command's flags, their help, and the names that serde and Python use.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::as_text::{comma_list, is_off, list, one, one_or_comma_list, one_or_list, paths};
use super::{
    Condition, DecimalMark, Duplicates, Formulas, HeaderRow, LineRange, MarkRange, OutputEncoding, RosterOrder,
    SectionCount, SummaryRows,
};
use crate::engine::{Fraction, Score, Size, Ties};
#[cfg(feature = "cli")]
use crate::named::choice;
use crate::note::NoteCode;
use crate::text::shell_word;

/// The options whose values are parted by commas. The other lists repeat their flag.
const COMMA_LISTS: &[&str] = &["weights", "classes", "sizes", "ties", "cutoffs", "rows"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The score. Repeat it to add columns up [default: the one with a usual name]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Columns", value_name = "COL"))]
    #[serde(with = "list")]
    pub score: Vec<String>,
    /// One weight for each --score: a number, or a fraction such as 300/65
    #[cfg_attr(
        feature = "cli",
        arg(long, help_heading = "Columns", value_name = "2,1", value_delimiter = ',', allow_hyphen_values = true)
    )]
    #[serde(with = "list")]
    pub weights: Vec<Fraction>,
    /// The lowest score is the best. Cutoffs then rise
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Columns"))]
    #[serde(skip_serializing_if = "is_off")]
    pub lower_is_better: bool,
    /// Add up the parts that are present, rather than leave the student unplaced
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Columns"))]
    pub partial_totals: bool,
    /// The student ID. Repeat it for an ID of several columns [default: the one with a usual name]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Columns", value_name = "COL"))]
    #[serde(with = "list")]
    pub id: Vec<String>,
    /// Add this file's other columns by student ID. It is held in memory. Repeatable
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Columns", value_name = "FILE"))]
    #[serde(with = "paths", skip_serializing_if = "Vec::is_empty")]
    pub join: Vec<PathBuf>,
    /// The student's name, shown beside the ID. Repeat it for a name of several columns
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Columns", value_name = "COL"))]
    #[serde(with = "list", skip_serializing_if = "Vec::is_empty")]
    pub name: Vec<String>,
    /// Numbers or dates that order equal scores: higher wins, or lower with :asc. Repeatable
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Columns", value_name = "COL[:asc]"))]
    #[serde(with = "list")]
    pub tie_break: Vec<String>,
    /// Split each group, such as a school, on its own. Repeatable
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Columns", value_name = "COL"))]
    #[serde(with = "list")]
    pub by: Vec<String>,
    /// Read a frequency table: each row stands for this many students
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Columns", value_name = "COL"))]
    #[serde(with = "one")]
    pub count: Option<String>,
    /// A TOML file of options and outputs. Flags override it, and its paths are relative to it
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rule", value_name = "FILE"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<PathBuf>,
    /// The classes, best first [default: special,regular]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rule", value_name = "A,B,C", value_delimiter = ','))]
    #[serde(with = "list")]
    pub classes: Vec<String>,
    /// Seats, percentages or fractions for each class but the last [default: equal shares]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rule", value_name = "40,40|10%,25%", value_delimiter = ','))]
    #[serde(with = "comma_list")]
    pub sizes: Vec<Size>,
    /// A table of each group's own sizes: the --by columns, and one for each class but the last
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rule", value_name = "FILE"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sizes_from: Option<PathBuf>,
    /// What to do when a tie straddles a wanted size: once, or for each line [default: nearest]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rule", value_name = "HOW", value_delimiter = ',', value_parser = choice::<Ties>()))]
    #[serde(with = "one_or_comma_list")]
    pub ties: Vec<Ties>,
    /// Settle a tie on a line by lot, in place of --ties: the lowest SHA-256 of SEED:ID wins
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rule", value_name = "SEED"))]
    #[serde(with = "one", skip_serializing_if = "Option::is_none")]
    pub lottery: Option<String>,
    /// A fixed line for each class but the last. With --sizes, the stricter holds
    #[cfg_attr(
        feature = "cli",
        arg(long, help_heading = "Rule", value_name = "80,60", value_delimiter = ',', allow_hyphen_values = true)
    )]
    #[serde(with = "list")]
    pub cutoffs: Vec<Score>,
    /// A student who fails this, as in "maths>=50", takes no seat and goes to the last class. Repeatable
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rule", value_name = "COND"))]
    #[serde(with = "list", skip_serializing_if = "Vec::is_empty")]
    pub require: Vec<Condition>,
    /// Deal a class into parallel sections of even strength. Repeatable
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rule", value_name = "CLASS=N"))]
    #[serde(with = "list", skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<SectionCount>,
    /// Spread each value of this column evenly over the sections too
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rule", value_name = "COL"))]
    #[serde(with = "one", skip_serializing_if = "Option::is_none")]
    pub balance: Option<String>,
    /// Apply the lines of an earlier JSON summary
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rule", value_name = "SUMMARY"))]
    pub cutoffs_from: Option<PathBuf>,
    /// Take only the rows that meet this: COL=TEXT or !=, or < <= > >= with a number or date. Repeatable
    #[cfg_attr(feature = "cli", arg(long = "where", help_heading = "Rows", value_name = "COND"))]
    #[serde(rename = "where", with = "list", skip_serializing_if = "Vec::is_empty")]
    pub filter: Vec<Condition>,
    /// Another marker of an absence. Repeatable
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rows", value_name = "TEXT", allow_negative_numbers = true))]
    #[serde(with = "list")]
    pub absent: Vec<String>,
    /// Leave this student unplaced. Repeatable
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rows", value_name = "ID"))]
    #[serde(with = "list")]
    pub exclude: Vec<String>,
    /// What to do when an ID repeats within a group [default: error]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rows", value_name = "HOW", value_parser = choice::<Duplicates>()))]
    #[serde(with = "one")]
    pub duplicates: Option<Duplicates>,
    /// The lines or sheet rows that hold the students. No other row is one
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rows", value_name = "5-75,80-90", value_delimiter = ','))]
    #[serde(with = "comma_list", skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<LineRange>,
    /// The possible marks; any other is a bad row. Once, or for each --score
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rows", value_name = "0..100", allow_hyphen_values = true))]
    #[serde(with = "list", skip_serializing_if = "Vec::is_empty")]
    pub range: Vec<MarkRange>,
    /// Whether to find rows such as totals and means, and set them aside [default: auto]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rows", value_name = "HOW", value_parser = choice::<SummaryRows>()))]
    #[serde(with = "one")]
    pub summary_rows: Option<SummaryRows>,
    /// Stop, and write nothing, if the note with this code arises. Repeatable
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rows", value_name = "CODE", hide_possible_values = true, value_parser = choice::<NoteCode>()))]
    #[serde(with = "list")]
    pub fail_on: Vec<NoteCode>,
    /// Stop, and write nothing, on any warning
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Rows"))]
    #[serde(skip_serializing_if = "is_off")]
    pub strict: bool,
    /// The character between fields, `tab`, or `space` for runs of spaces
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Input (detected unless given)", value_name = "C"))]
    #[serde(with = "one")]
    pub delimiter: Option<String>,
    /// The encoding, such as utf-8, gbk, shift_jis or windows-1252
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Input (detected unless given)", value_name = "NAME"))]
    #[serde(with = "one")]
    pub encoding: Option<String>,
    /// The header's line; 2-3 for a header of two rows; 0 for none
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Input (detected unless given)", value_name = "N"))]
    #[serde(with = "one")]
    pub header_row: Option<HeaderRow>,
    /// The sheet of a workbook. Repeat it to take several as parts of one cohort
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Input (detected unless given)", value_name = "NAME"))]
    #[serde(with = "one_or_list")]
    pub sheet: Vec<String>,
    /// Take every visible sheet that has a table, as parts of one cohort
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Input (detected unless given)", conflicts_with = "sheet"))]
    #[serde(skip_serializing_if = "is_off")]
    pub all_sheets: bool,
    /// The decimal mark
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Input (detected unless given)", value_name = "MARK", value_parser = choice::<DecimalMark>()))]
    #[serde(with = "one")]
    pub decimal: Option<DecimalMark>,
    /// Add each student's rank in their group: 1, 2, 2, 4
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Table and rosters"))]
    pub rank: bool,
    /// Add the reason why a student is unplaced
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Table and rosters"))]
    pub reason: bool,
    /// The start of the added columns' names [default: placement_]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Table and rosters", value_name = "TEXT"))]
    #[serde(with = "one")]
    pub prefix: Option<String>,
    /// The heading of the report, the lists and the letter
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Table and rosters", value_name = "TEXT"))]
    #[serde(with = "one", skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Make roster folders and lists by this column, leaving the lines alone
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Table and rosters", value_name = "COL"))]
    #[serde(with = "one")]
    pub roster_by: Option<String>,
    /// Show only this column in rosters, and add it to lists. Repeatable
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Table and rosters", value_name = "COL"))]
    #[serde(with = "list")]
    pub roster_column: Vec<String>,
    /// The order of rosters and lists [default: input]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Table and rosters", value_name = "HOW", value_parser = choice::<RosterOrder>()))]
    #[serde(with = "one")]
    pub roster_order: Option<RosterOrder>,
    /// The encoding of CSV output [default: the input's]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Table and rosters", value_name = "HOW", value_parser = choice::<OutputEncoding>()))]
    #[serde(with = "one")]
    pub output_encoding: Option<OutputEncoding>,
    /// What to do in CSV output with text that looks like a formula [default: escape it in files meant for people]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Table and rosters", value_name = "HOW", value_parser = choice::<Formulas>()))]
    #[serde(with = "one")]
    pub formulas: Option<Formulas>,
    /// Tell one student's result in place of the summary. --report is then a letter for a parent
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Output", value_name = "ID"))]
    #[serde(with = "one", skip_serializing_if = "Option::is_none")]
    pub explain: Option<String>,
    /// How many threads to use [default: all cores]
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Running", value_name = "N"))]
    #[serde(with = "one")]
    pub threads: Option<NonZeroUsize>,
}

impl Settings {
    /// Those that are set, under their names in serde. It fails only on a path that is not Unicode.
    pub(super) fn given(&self) -> serde_json::Result<Map<String, Value>> {
        let mut fields: Map<_, _> = serde_json::from_value(serde_json::to_value(self)?)?;
        fields.retain(|_, value| !(value.is_null() || *value == false || value.as_array().is_some_and(Vec::is_empty)));
        Ok(fields)
    }

    /// Those that are set, less those that can't change a result.
    pub(crate) fn used(&self) -> Map<String, Value> {
        Self { threads: None, ..self.clone() }.given().unwrap_or_default()
    }

    /// The flags that give the settings [`used`](Self::used).
    pub(crate) fn to_flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        for (name, value) in self.used() {
            let flag = format!("--{}", name.replace('_', "-"));
            let mut values: Vec<_> = match &value {
                Value::Bool(true) => {
                    flags.push(flag);
                    continue;
                }
                Value::Array(values) => values.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
                single => single.as_str().map(str::to_owned).into_iter().collect(),
            };
            if COMMA_LISTS.contains(&name.as_str()) && !values.is_empty() {
                values = vec![values.join(",")];
            }
            flags.extend(
                values.iter().map(|value| {
                    format!("{flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, shell_word(value))
                }),
            );
        }
        flags
    }
}
