//! Every option, once: its flag and help, its name in serde and Python, and what it needs.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde_json::{Map, Value};

use super::as_text::{comma_list, is_off, join_names, list, names, one, one_or_comma_list, one_or_list, paths};
use super::traits::Trait::{self, *};
use super::traits::settings;
use super::{
    ClassSections, Condition, DecimalMark, Duplicates, Formulas, Grade, HeaderRow, LineRange, MarkRange,
    OutputEncoding, Pivot, RosterOrder, SummaryRows,
};
use crate::engine::{Fraction, Rounding, Score, Size, Ties};
#[cfg(feature = "cli")]
use crate::named::choice;
use crate::note::NoteCode;
use crate::remedy::{flag, flags};

settings! {
    "Columns" {
        /// The score. Repeat it to add columns up [default: the one with a usual name]
        score: Vec<String>, [NumberCounts], arg(value_name = "COL"), serde(with = "list");
        /// One weight for each --score: a number, a percentage, or a fraction such as 300/65
        weights: Vec<Fraction>, [Rule, Commas],
            arg(value_name = "2,1", value_delimiter = ',', allow_hyphen_values = true), serde(with = "comma_list");
        /// What grades are worth, in scores, tie-breaks and conditions
        points: Vec<Grade>, [Rule, NeedsRows, Commas], arg(value_name = "A=12,A-=11", value_delimiter = ',', allow_hyphen_values = true),
            serde(with = "comma_list", skip_serializing_if = "Vec::is_empty");
        /// The full marks, once or for each --score. Each part then counts as a percentage
        out_of: Vec<Score>, [Rule, NeedsRows, Commas], arg(value_name = "50,60,80", value_delimiter = ','),
            serde(with = "comma_list", skip_serializing_if = "Vec::is_empty");
        /// Count only each student's K best parts
        best: Option<usize>, [Rule, NeedsRows], arg(value_name = "K"), serde(with = "one", skip_serializing_if = "Option::is_none");
        /// A part that always counts among the K best. Repeatable
        core: Vec<String>, [Rule, NeedsRows, EachCounts], arg(value_name = "COL"),
            serde(with = "list", skip_serializing_if = "Vec::is_empty");
        /// Divide by the weights of the parts that count
        mean: bool, [Rule, NeedsRows], arg(), serde(skip_serializing_if = "is_off");
        /// Round the score to N places before any comparison: half away from zero, or as said
        round: Option<Rounding>, [Rule, NeedsRows], arg(value_name = "N[:down|even]"),
            serde(with = "one", skip_serializing_if = "Option::is_none");
        /// The lowest score is the best. Cutoffs then rise
        lower_is_better: bool, [], arg(), serde(skip_serializing_if = "is_off");
        /// Score the parts that are present, rather than leave the student unplaced
        partial_totals: bool, [], arg(), serde();
        /// The student ID. Repeat it for an ID of several columns [default: the one with a usual name]
        id: Vec<String>, [NeedsStudents, NumberCounts], arg(value_name = "COL"), serde(with = "list");
        /// Add this file's other columns by student ID. It is held in memory. Repeatable
        join: Vec<PathBuf>, [NeedsStudents, NeedsFiles, Path, NumberCounts],
            arg(value_name = "FILE"), serde(with = "paths", skip_serializing_if = "Vec::is_empty");
        /// Turn a row for each student and subject into a row for each student. It is held in memory
        pivot: Option<Pivot>, [NeedsId, NeedsStudents, NeedsFiles], arg(value_name = "SUBJECT=MARK"),
            serde(with = "one", skip_serializing_if = "Option::is_none");
        /// The student's name, shown beside the ID. Repeat it for a name of several columns
        name: Vec<String>, [NeedsStudents],
            arg(value_name = "COL"), serde(with = "list", skip_serializing_if = "Vec::is_empty");
        /// Numbers or dates that order equal scores: higher wins, or lower with :asc. Repeatable
        tie_break: Vec<String>, [NeedsRows, EachCounts], arg(value_name = "COL[:asc]"), serde(with = "list");
        /// Split each group, such as a school, on its own. Repeatable
        by: Vec<String>, [NeedsRows, EachCounts], arg(value_name = "COL"), serde(with = "list");
        /// Read a frequency table: each row stands for this many students
        count: Option<String>, [NeedsOrder], arg(value_name = "COL"), serde(with = "one");
    }
    "Rule" {
        /// A TOML file of options and outputs. Flags override it, and its paths are relative to it
        config: Option<PathBuf>, [], arg(value_name = "FILE"), serde(skip_serializing_if = "Option::is_none");
        /// The classes, best first [default: special,regular]
        classes: Vec<String>, [Rule, Commas], arg(value_name = "A,B,C", value_delimiter = ','), serde(with = "names");
        /// Seats, percentages or fractions for each class but the last [default: equal shares]
        sizes: Vec<Size>, [Rule, Commas],
            arg(value_name = "40,40|10%,25%", value_delimiter = ','), serde(with = "comma_list");
        /// A table of each group's own sizes: the --by columns, and one for each class but the last
        sizes_from: Option<PathBuf>, [Rule, Path],
            arg(value_name = "FILE"), serde(skip_serializing_if = "Option::is_none");
        /// What to do when a tie straddles a wanted size: once, or for each line [default: nearest]
        ties: Vec<Ties>, [Rule, Commas, Replaces("lottery")],
            arg(value_name = "HOW", value_delimiter = ',', value_parser = choice::<Ties>()),
            serde(with = "one_or_comma_list");
        /// Settle a tie on a line by lot, in place of --ties: the lowest SHA-256 of SEED:ID wins
        lottery: Option<String>, [Rule, NeedsId, NeedsStudents, NeedsRows, NeedsOrder, Replaces("ties")],
            arg(value_name = "SEED"), serde(with = "one", skip_serializing_if = "Option::is_none");
        /// A fixed line for each class but the last. With --sizes, the stricter holds
        cutoffs: Vec<Score>, [Rule, Commas],
            arg(value_name = "80,60", value_delimiter = ',', allow_hyphen_values = true), serde(with = "comma_list");
        /// What a seat needs, as in "maths>=50", or in one class, as in "science:maths>=60". Repeatable
        require: Vec<Condition>, [NeedsRows, EachCounts],
            arg(value_name = "COND"), serde(with = "list", skip_serializing_if = "Vec::is_empty");
        /// Deal a class into parallel sections of even strength: so many, or with these names. Repeatable
        sections: Vec<ClassSections>, [NeedsStudents, NeedsRows, NeedsOrder],
            arg(value_name = "CLASS=N|CLASS=A,B"), serde(with = "list", skip_serializing_if = "Vec::is_empty");
        /// Spread each value of this column evenly over the sections too. Repeatable
        balance: Vec<String>, [NumberCounts], arg(value_name = "COL"),
            serde(with = "one_or_list", skip_serializing_if = "Vec::is_empty");
        /// A column in which students name a class. Repeat it, first choice first
        choice: Vec<String>, [NeedsStudents, NeedsRows, NeedsOrder, NumberCounts], arg(value_name = "COL"),
            serde(with = "list", skip_serializing_if = "Vec::is_empty");
        /// Settle everybody's first choice before any second one
        choices_first: bool, [Rule], arg(), serde(skip_serializing_if = "is_off");
        /// A column of the school's own decisions. A cell that names a class or a section puts its student there. Repeatable: the later wins
        fixed: Vec<String>, [NeedsStudents, NeedsRows, NeedsOrder, EachCounts], arg(value_name = "COL"),
            serde(with = "list", skip_serializing_if = "Vec::is_empty");
        /// An earlier annotated table. Everyone placed there stays in their class and section
        keep: Option<PathBuf>, [NeedsId, NeedsStudents, NeedsRows, NeedsOrder, NeedsFiles, Path], arg(value_name = "TABLE"),
            serde(skip_serializing_if = "Option::is_none");
        /// With --keep, draw the lines afresh. A student stays if their score, give or take N, is in their old class
        margin: Option<Score>, [], arg(value_name = "N"), serde(with = "one", skip_serializing_if = "Option::is_none");
        /// --keep and --cutoffs-from name this rule's own draft, made with --reason. Students keep the reasons that it gave
        draft: bool, [], arg(), serde(skip_serializing_if = "is_off");
        /// Apply the lines of an earlier JSON summary
        cutoffs_from: Option<PathBuf>, [Path, Replaces("require")], arg(value_name = "SUMMARY"), serde();
    }
    "Rows" {
        /// Take only the rows that meet this: COL=TEXT or !=, or < <= > >= with a number or date. Repeatable
        filter as "where": Vec<Condition>, [NeedsRows, EachCounts],
            arg(value_name = "COND"), serde(with = "list", skip_serializing_if = "Vec::is_empty");
        /// Another marker of an absence. Repeatable
        absent: Vec<String>, [EachCounts],
            arg(value_name = "TEXT", allow_negative_numbers = true), serde(with = "list");
        /// Leave this student unplaced. Repeatable
        exclude: Vec<String>, [NeedsId, NeedsStudents, EachCounts], arg(value_name = "ID"), serde(with = "list");
        /// What to do when an ID repeats within a group [default: error]
        duplicates: Option<Duplicates>, [],
            arg(value_name = "HOW", value_parser = choice::<Duplicates>()), serde(with = "one");
        /// The lines or sheet rows that hold the students. No other row is one
        rows: Vec<LineRange>, [Layout, NeedsOrder, Commas],
            arg(value_name = "5-75,80-90", value_delimiter = ','),
            serde(with = "comma_list", skip_serializing_if = "Vec::is_empty");
        /// The possible marks; any other is a bad row. Once, or for each --score
        range: Vec<MarkRange>, [NumberCounts],
            arg(value_name = "0..100", allow_hyphen_values = true),
            serde(with = "list", skip_serializing_if = "Vec::is_empty");
        /// Whether to find rows such as totals and means, and set them aside [default: auto]
        summary_rows: Option<SummaryRows>, [],
            arg(value_name = "HOW", value_parser = choice::<SummaryRows>()), serde(with = "one");
        /// Stop, and write nothing, if the note with this code arises. Repeatable
        fail_on: Vec<NoteCode>, [],
            arg(value_name = "CODE", hide_possible_values = true, value_parser = choice::<NoteCode>()),
            serde(with = "list");
        /// Stop, and write nothing, on any warning
        strict: bool, [], arg(), serde(skip_serializing_if = "is_off");
    }
    "Input (detected unless given)" {
        /// The character between fields, `tab`, or `space` for runs of spaces
        delimiter: Option<String>, [Layout], arg(value_name = "C"), serde(with = "one");
        /// The encoding, such as utf-8, gbk, shift_jis or windows-1252
        encoding: Option<String>, [Layout], arg(value_name = "NAME"), serde(with = "one");
        /// The header's line; 2-3 for a header of two rows; 0 for none
        header_row: Option<HeaderRow>, [Layout], arg(value_name = "N"), serde(with = "one");
        /// The sheet of a workbook. Repeat it to take several as parts of one cohort
        sheet: Vec<String>, [Layout, NumberCounts, Replaces("all_sheets")],
            arg(value_name = "NAME"), serde(with = "one_or_list");
        /// Take every visible sheet that has a table, as parts of one cohort
        all_sheets: bool, [Layout, Replaces("sheet")],
            arg(conflicts_with = "sheet"), serde(skip_serializing_if = "is_off");
        /// The decimal mark
        decimal: Option<DecimalMark>, [],
            arg(value_name = "MARK", value_parser = choice::<DecimalMark>()), serde(with = "one");
    }
    "Table and rosters" {
        /// Add each student's rank in their group: 1, 2, 2, 4
        rank: bool, [], arg(), serde();
        /// Add the reason why a student is unplaced
        reason: bool, [], arg(), serde();
        /// The start of the added columns' names [default: placement_]
        prefix: Option<String>, [], arg(value_name = "TEXT"), serde(with = "one");
        /// The heading of the report, the lists and the letters
        title: Option<String>, [],
            arg(value_name = "TEXT"), serde(with = "one", skip_serializing_if = "Option::is_none");
        /// The language of the report, the lists and the letters: en, es, th, zh, or a file of messages. Repeatable
        lang: Vec<PathBuf>, [NeedsOrder, PathOrCode],
            arg(value_name = "CODE|FILE"), serde(with = "paths", skip_serializing_if = "Vec::is_empty");
        /// Make roster folders and lists by this column, leaving the lines alone
        roster_by: Option<String>, [], arg(value_name = "COL"), serde(with = "one");
        /// Show only this column in rosters, and add it to lists. Repeatable
        roster_column: Vec<String>, [], arg(value_name = "COL"), serde(with = "list");
        /// Show only this column in lists, in place of the ID, the name and any --roster-column. Repeatable
        list_column: Vec<String>, [NeedsOrder, NeedsFiles],
            arg(value_name = "COL"), serde(with = "list", skip_serializing_if = "Vec::is_empty");
        /// The order of rosters, lists and letters [default: input]
        roster_order: Option<RosterOrder>, [],
            arg(value_name = "HOW", value_parser = choice::<RosterOrder>()), serde(with = "one");
        /// The encoding of CSV output [default: the input's]
        output_encoding: Option<OutputEncoding>, [],
            arg(value_name = "HOW", value_parser = choice::<OutputEncoding>()), serde(with = "one");
        /// What to do in CSV output with text that looks like a formula [default: escape it in files meant for people]
        formulas: Option<Formulas>, [],
            arg(value_name = "HOW", value_parser = choice::<Formulas>()), serde(with = "one");
    }
    "Output" {
        /// Tell one student's result in place of the summary. --report is then a letter for a parent
        explain: Option<String>, [NeedsId, NeedsStudents, NeedsOrder],
            arg(value_name = "ID"), serde(with = "one", skip_serializing_if = "Option::is_none");
    }
    "Running" {
        /// How many threads to use [default: all cores]
        threads: Option<NonZeroUsize>, [NeedsOrder], arg(value_name = "N"), serde(with = "one");
    }
}

/// The traits of the option that a rule file calls `name`. An unknown one has none.
pub(crate) fn traits_of(name: &str) -> &'static [Trait] {
    OPTIONS.iter().find(|option| option.0 == name).map_or(&[], |option| option.1)
}

/// Whether the values of the option that a rule file calls `name` may be files to read.
pub(crate) fn names_files(name: &str) -> bool {
    traits_of(name).iter().any(|kind| matches!(kind, Path | PathOrCode))
}

impl Settings {
    /// The flag of the first option that is given and has this trait.
    pub(crate) fn first_with(&self, wanted: Trait) -> Option<String> {
        let found = OPTIONS.iter().find(|(_, traits, is_given)| traits.contains(&wanted) && is_given(self));
        found.map(|(name, ..)| flag(name))
    }

    /// The heading of the pages, unless it is blank.
    pub(crate) fn title(&self) -> Option<&str> {
        self.title.as_deref().filter(|title| !title.trim().is_empty())
    }

    /// The files and folders that options name for reading.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        // Naming the fields keeps paths that are not Unicode, which serde would refuse or alter.
        let messages = self.lang.iter().filter(|choice| super::language::is_file(choice));
        self.join
            .iter()
            .chain(&self.cutoffs_from)
            .chain(&self.sizes_from)
            .chain(&self.keep)
            .chain(messages)
            .cloned()
            .collect()
    }

    /// The options that are given, under their names in serde. It fails only on a path that is not Unicode.
    pub(super) fn given(&self) -> serde_json::Result<Map<String, Value>> {
        let mut fields: Map<_, _> = serde_json::from_value(serde_json::to_value(self)?)?;
        fields.retain(|field, _| OPTIONS.iter().any(|(name, _, is_given)| name == field && is_given(self)));
        Ok(fields)
    }

    /// The options that are given, as text, less the number of threads, which can't change a result.
    pub(crate) fn used(&self) -> Map<String, Value> {
        let mut shown = Self { threads: None, ..self.clone() };
        for path in [&mut shown.config, &mut shown.sizes_from, &mut shown.keep, &mut shown.cutoffs_from] {
            *path = path.take().map(|path| path.to_string_lossy().into_owned().into());
        }
        shown.given().unwrap_or_default()
    }

    /// The flags that give the settings [`used`](Self::used).
    pub(crate) fn to_flags(&self) -> Vec<String> {
        let spell = |(name, value): (String, Value)| match value {
            Value::Array(items) if traits_of(&name).contains(&Commas) => {
                flags(&name, &join_names(items.iter().filter_map(Value::as_str)).into())
            }
            _ => flags(&name, &value),
        };
        self.used().into_iter().flat_map(spell).collect()
    }
}
