//! Notes: what a run went on past.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::error::{Code, Error, Result};
use crate::named::named_enum;
use crate::text::{counted, thousands};

const MAX_EXAMPLES: usize = 3;

named_enum! {
    /// The stable name of a [`Note`].
    pub enum NoteCode {
        /// Students have no score, or lack a part of their total.
        Absent = "absent",
        /// Groups differ only in letter case.
        CaseVariants = "case_variants",
        /// A row looks unlike a student's, and was placed all the same.
        DoubtfulRow = "doubtful_row",
        /// Rows were set aside because their ID repeats.
        Duplicates = "duplicates",
        /// A class has no students.
        EmptyClass = "empty_class",
        /// An excluded ID matches no row, or several.
        ExcludeMismatch = "exclude_mismatch",
        /// A workbook shows a score or an ID differently from how it stores it.
        FormattedCell = "formatted_cell",
        /// A spreadsheet could run a cell as a formula.
        Formula = "formula",
        /// A legacy encoding was guessed.
        GuessedEncoding = "guessed_encoding",
        /// The score column was chosen by its content.
        GuessedScore = "guessed_score",
        /// The header looks like a student's row.
        HeaderLikeStudent = "header_like_student",
        /// A workbook hides rows, which were read all the same.
        HiddenRows = "hidden_rows",
        /// An ID was matched with one that differs only in leading zeros.
        LostZeros = "lost_zeros",
        /// Most scores in a group are 0, or a heap of zeros lies apart from the rest.
        ManyZeros = "many_zeros",
        /// An output's name promises another format than it has.
        MisleadingName = "misleading_name",
        /// Some scores of a column are formatted as percentages, and some are not.
        MixedPercentages = "mixed_percentages",
        /// A row spans several lines.
        MultilineRow = "multiline_row",
        /// A cell differs from the text of a condition only in letter case, or in how a number or a date is written.
        NearMatch = "near_match",
        /// There is no ID column.
        NoId = "no_id",
        /// No sizes were given for a group.
        NoSeats = "no_seats",
        /// A group can't be split.
        NoSplit = "no_split",
        /// No student meets a requirement.
        NoneEligible = "none_eligible",
        /// A joined file that gives a score lacks many of the students.
        NotJoined = "not_joined",
        /// A row is not a student.
        NotStudent = "not_student",
        /// An ID has no digit, where nearly all have one.
        OddId = "odd_id",
        /// A score lies far from all others.
        Outlier = "outlier",
        /// A class has more students than seats.
        OverSeats = "over_seats",
        /// A flag replaced a condition or an excluded ID of the rule file, or left out one of its scores.
        Overridden = "overridden",
        /// A folder holds files, or a workbook sheets, that were not read.
        PassedOver = "passed_over",
        /// Bad rows went to the rejects file.
        Rejected = "rejected",
        /// Values repeat in a column that looks like an ID, but was not taken for one.
        RepeatedValues = "repeated_values",
        /// A number had more than 9 decimal places.
        Rounded = "rounded",
        /// A second block of students seems to stand beside the first.
        SecondBlock = "second_block",
        /// One row of a joined file served students of different groups.
        SharedId = "shared_id",
        /// Two parts of a cohort have IDs that differ only in leading zeros.
        SimilarId = "similar_id",
        /// A sheet is hidden or holds no table, and was not read.
        SkippedSheet = "skipped_sheet",
        /// An output folder holds files that this run didn't write.
        StaleFiles = "stale_files",
        /// A tie left seats empty.
        UnfilledSeats = "unfilled_seats",
        /// The saved lines don't cover a group.
        UnknownGroup = "unknown_group",
        /// A row of the table of sizes matches no group.
        UnusedSizes = "unused_sizes",
        /// A joined file has an ID that the cohort lacks.
        UnmatchedId = "unmatched_id",
    }
}

named_enum! {
    /// How much a [`Note`] matters.
    #[derive(Default)]
    pub enum Level {
        /// It tells what was done.
        #[default]
        Info = "info",
        /// The result may be wrong.
        Warning = "warning",
    }
}

impl NoteCode {
    fn level(self) -> Level {
        use NoteCode::*;
        match self {
            CaseVariants | DoubtfulRow | ExcludeMismatch | GuessedScore | HeaderLikeStudent | HiddenRows
            | ManyZeros | MisleadingName | OddId | Outlier | PassedOver | RepeatedValues | SecondBlock | NearMatch
            | NoSeats | UnusedSizes | UnknownGroup | UnmatchedId | MixedPercentages | NoneEligible | NotJoined
            | Overridden | SharedId | SimilarId => Level::Warning,
            Absent | Duplicates | EmptyClass | FormattedCell | Formula | GuessedEncoding | LostZeros | MultilineRow
            | NoId | NoSplit | NotStudent | OverSeats | Rejected | Rounded | SkippedSheet | StaleFiles
            | UnfilledSeats => Level::Info,
        }
    }

    pub(crate) fn headline(self, count: u64) -> String {
        let (noun, statement) = match self {
            Self::Absent => ("student", "left unplaced for want of a score"),
            Self::CaseVariants => ("group", "kept apart from another that differs only in letter case"),
            Self::DoubtfulRow => ("row", "unlike the students', placed all the same (name theirs with --rows)"),
            Self::Duplicates => ("row", "left unplaced because another row with the same ID counts"),
            Self::EmptyClass => ("class", "left empty"),
            Self::ExcludeMismatch => ("excluded ID", "not matching exactly one row"),
            Self::FormattedCell => ("cell", "read as stored, which is not as the workbook shows it"),
            Self::Formula => ("row", "with text that a spreadsheet could run as a formula (see --formulas)"),
            Self::GuessedEncoding => ("file", "read in a guessed encoding (set it with --encoding)"),
            Self::GuessedScore => return "the score is taken from the only column that holds numbers".into(),
            Self::HeaderLikeStudent => ("header", "that looks like a student (if it is one, add --header-row 0)"),
            Self::HiddenRows => ("hidden row", "read like any other"),
            Self::LostZeros => ("ID", "matched with one that differs only in leading zeros"),
            Self::ManyZeros => {
                return "there are suspiciously many scores of 0 (if 0 means absent, add --absent 0)".into();
            }
            Self::MisleadingName => ("output", "named as if it had another format"),
            Self::Outlier => {
                ("score", "far from all others, placed all the same (set the possible marks with --range)")
            }
            Self::PassedOver => ("item", "not read"),
            Self::RepeatedValues => ("column", "that looks like an ID but repeats, so a student may count twice"),
            Self::SecondBlock => ("file", "with what looks like a second block of students, which was not read"),
            Self::MixedPercentages => ("column", "in which only some marks are percentages, and 85% counts as 0.85"),
            Self::NoneEligible => ("requirement", "that no student meets, so all are in the last class"),
            Self::NotJoined => (
                "joined file",
                "lacking many students, who count as absent (files that each have some forms can be joined as one folder)",
            ),
            Self::Overridden => ("option", "of the rule file dropped for a flag (to keep it, give it as a flag too)"),
            Self::SharedId => {
                ("student", "given the joined row of a student in another group (if they are two, add a second --id)")
            }
            Self::SimilarId => ("ID", "taken for another student than one that differs only in leading zeros"),
            Self::MultilineRow => ("row", "spanning several lines"),
            Self::NoId => {
                return "there is no ID column, so students are known by their number and repeats go unchecked".into();
            }
            Self::NearMatch => ("cell", "taken to differ from a condition's text, though nearly the same"),
            Self::NoSeats => ("group", "left unplaced for want of sizes (add it to --sizes-from, or give --sizes)"),
            Self::UnusedSizes => ("row", "of --sizes-from matching no group"),
            Self::NoSplit => ("group", "left unplaced because no line can be drawn"),
            Self::NotStudent => ("row", "set aside as not a student"),
            Self::OddId => {
                ("ID", "with no digit, placed all the same (leave out an answer key or a label with --exclude)")
            }
            Self::OverSeats => ("class", "with more students than seats, because of a tie"),
            Self::Rejected => ("bad row", "left out and written to the rejects file"),
            Self::Rounded => ("number", "rounded to 9 decimal places"),
            Self::SkippedSheet => ("sheet", "not read"),
            Self::StaleFiles => ("CSV file", "in the roster folder but not from this run, so perhaps stale"),
            Self::UnfilledSeats => ("class", "with seats left empty by a tie"),
            Self::UnknownGroup => ("group", "left unplaced for want of a saved line"),
            Self::UnmatchedId => ("ID", "in a joined file but not in the cohort, and so left out"),
        };
        format!("{} {statement}", counted(count, noun))
    }
}

/// Something that the run went on past, and that a person should know of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    /// The name of a [`NoteCode`]. It is text so that a summary with a later release's codes still opens.
    pub code: String,
    /// Whether the result may be wrong. A summary of release 0.1 has no levels, and its notes read as information.
    #[serde(default)]
    pub level: Level,
    /// How many times it happened.
    pub count: u64,
    /// What happened, and the first few places.
    pub message: String,
}

/// How often something happened, and the first few examples.
#[derive(Clone, Debug, Default)]
pub(crate) struct Occurrences {
    pub count: u64,
    examples: Vec<String>,
    has_more: bool,
}

impl Occurrences {
    pub(crate) fn add<P: Display>(&mut self, count: u64, example: impl FnOnce() -> P) {
        self.count += count;
        if self.examples.len() < MAX_EXAMPLES {
            self.examples.push(example().to_string());
        } else {
            self.has_more = true;
        }
    }
}

/// The notes of a run in the making.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes(BTreeMap<NoteCode, Occurrences>);

impl Notes {
    pub(crate) fn add<P: Display>(&mut self, code: NoteCode, example: impl FnOnce() -> P) {
        self.add_many(code, 1, example);
    }

    pub(crate) fn add_many<P: Display>(&mut self, code: NoteCode, count: u64, example: impl FnOnce() -> P) {
        if count > 0 {
            self.0.entry(code).or_default().add(count, example);
        }
    }

    pub(crate) fn set(&mut self, code: NoteCode, occurrences: Occurrences) {
        if occurrences.count > 0 {
            self.0.insert(code, occurrences);
        }
    }

    pub(crate) fn has(&self, code: NoteCode) -> bool {
        self.0.contains_key(&code)
    }

    /// Adds `remark` to each example of one code.
    pub(crate) fn remark_on(&mut self, code: NoteCode, remark: &str) {
        self.0.get_mut(&code).into_iter().flat_map(|own| &mut own.examples).for_each(|example| *example += remark);
    }

    pub(crate) fn remove(&mut self, code: NoteCode) {
        self.0.remove(&code);
    }

    /// The notes of several steps together, the earlier steps' examples first.
    pub(crate) fn merged<'a>(steps: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for (&code, later) in steps.into_iter().flat_map(|step| &step.0) {
            let own = all.0.entry(code).or_default();
            own.count += later.count;
            own.examples.extend_from_slice(&later.examples);
            own.has_more |= later.has_more || own.examples.len() > MAX_EXAMPLES;
            own.examples.truncate(MAX_EXAMPLES);
        }
        all
    }

    /// Fails if any of the `codes` has been noted.
    pub(crate) fn fail_on(&self, codes: &[NoteCode]) -> Result<()> {
        match self.0.iter().find(|(code, _)| codes.contains(code)) {
            None => Ok(()),
            Some((&code, occurrences)) => Err(Error::new(Code::FailedOnNote, message(code, occurrences))
                .with_hint(format!("this note stops the run because of --fail-on {code}"))),
        }
    }

    /// Fails if any warning has been noted.
    pub(crate) fn fail_on_warning(&self) -> Result<()> {
        match self.0.iter().find(|(code, _)| code.level() == Level::Warning) {
            None => Ok(()),
            Some((&code, occurrences)) => Err(Error::new(Code::FailedOnNote, message(code, occurrences))
                .with_hint(format!("the warning {code} stops the run because of --strict"))),
        }
    }

    pub(crate) fn to_vec(&self) -> Vec<Note> {
        let note = |(&code, occurrences): (&NoteCode, &Occurrences)| Note {
            code: code.to_string(),
            level: code.level(),
            count: occurrences.count,
            message: message(code, occurrences),
        };
        self.0.iter().map(note).collect()
    }
}

fn message(code: NoteCode, occurrences: &Occurrences) -> String {
    let mut message = code.headline(occurrences.count);
    let examples: Vec<_> =
        occurrences.examples.iter().map(String::as_str).filter(|example| !example.is_empty()).collect();
    if !examples.is_empty() {
        message += &format!(": {}", examples.join("; "));
        if occurrences.has_more {
            message += &format!("; … ({} in all)", thousands(occurrences.count));
        }
    }
    message
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::named::Named;

    #[test]
    fn every_code_is_documented() {
        let page = include_str!("../docs/errors.md");
        let missing: Vec<_> = NoteCode::ALL.iter().filter(|code| !page.contains(&format!("| `{code}` |"))).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }

    #[test]
    fn a_note_appears_once_with_its_first_places() {
        let mut notes = Notes::default();
        (1..=5).for_each(|line| notes.add(NoteCode::MultilineRow, || format!("line {line}")));
        let [note] = &notes.to_vec()[..] else { panic!("one note expected") };
        assert_eq!(note.message, "5 rows spanning several lines: line 1; line 2; line 3; … (5 in all)");
    }
}
