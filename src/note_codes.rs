//! Each kind of note, with its level, its words and its usual remedy.

use crate::named::named_enum;
use crate::remedy::Remedy;
use crate::text::counted;

named_enum! {
    /// How much a [`Note`](crate::note::Note) matters.
    #[derive(Default)]
    pub enum Level {
        /// It tells what was done.
        #[default]
        Info = "info",
        /// The result may be wrong.
        Warning = "warning",
    }
}

/// Declares each code with the noun that its count goes with, if any, and what is said of that. A code with a remedy
/// is a warning.
macro_rules! note_codes {
    ($($variant:ident = $name:literal, $noun:literal, $statement:literal $(, $remedy:expr)?;)+) => {
        named_enum! {
            /// The stable name of a [`Note`](crate::note::Note). Each is shown with the words of its message.
            pub enum NoteCode {
                $(#[doc = concat!("`", $noun, " ", $statement, "`")] $variant = $name,)+
            }
        }

        impl NoteCode {
            fn words(self) -> (&'static str, &'static str) {
                match self {
                    $(Self::$variant => ($noun, $statement),)+
                }
            }

            /// The remedy of a warning that was given no better one.
            pub(crate) fn usual_remedy(self) -> Option<Remedy> {
                match self {
                    $(Self::$variant => None$(.or(Some(Remedy::from($remedy))))?,)+
                }
            }
        }
    };
}

// Programs can see the order of these, so a new code goes last.
note_codes! {
    Absent = "absent", "student", "left unplaced for want of a score";
    CaseVariants = "case_variants", "group", "kept apart from another that is written nearly the same",
        "if they are one group, write it one way";
    DoubtfulRow = "doubtful_row", "row", "unlike the students', placed all the same",
        Remedy::new("name the students' rows").ask("rows", "FIRST-LAST");
    Duplicates = "duplicates", "row", "left unplaced because another row with the same ID counts";
    EmptyClass = "empty_class", "class", "left empty";
    ExcludeMismatch = "exclude_mismatch", "excluded ID", "not matching exactly one row",
        "exclude each ID on its own, written as in the file";
    FormattedCell = "formatted_cell", "cell", "read as stored, which is not as the workbook shows it";
    Formula = "formula", "row", "with text that a spreadsheet could run as a formula (see --formulas)";
    GuessedEncoding = "guessed_encoding", "file", "read in a guessed encoding (set it with --encoding)";
    GuessedScore = "guessed_score", "", "the score is taken from the only column that holds numbers",
        Remedy::new("name it").ask("score", "COL");
    HeaderLikeStudent = "header_like_student", "header", "that looks like a student",
        "if it is one, give the file a header";
    HiddenRows = "hidden_rows", "hidden row", "read like any other",
        "show them if they count, and delete them if they don't";
    LostZeros = "lost_zeros", "ID", "matched with one that differs only in leading zeros";
    ManyZeros = "many_zeros", "", "there are suspiciously many scores of 0",
        Remedy::new("if 0 means absent, say so").add("absent", ["0"]);
    MisleadingName = "misleading_name", "output", "named as if it had another format",
        "give it the extension of its own format";
    MixedPercentages = "mixed_percentages", "column",
        "in which only some marks are percentages, and 85% counts as 0.85",
        "write the whole column one way";
    MultilineRow = "multiline_row", "row", "spanning several lines";
    NearMatch = "near_match", "cell", "taken to differ from a condition's text, though nearly the same",
        "if they mean the same, write them one way";
    NoId = "no_id", "", "there is no ID column, so students are known by their number and repeats go unchecked";
    NoSeats = "no_seats", "group", "left unplaced for want of sizes",
        Remedy::new("add it to the table of sizes, or give all such groups the same").ask("sizes", "N");
    NoSplit = "no_split", "group", "left unplaced because no line can be drawn";
    NoneEligible = "none_eligible", "requirement", "that no student meets",
        "check its value, and the scale of its column";
    NotJoined = "not_joined", "joined file", "lacking many students, who count as absent",
        "if each file has only some forms, put them in one folder and join that";
    NotStudent = "not_student", "row", "set aside as not a student";
    OddId = "odd_id", "ID", "with no digit, placed all the same",
        Remedy::new("leave out an answer key or a label").ask("exclude", "ID");
    Outlier = "outlier", "score", "far from all others, placed all the same",
        Remedy::new("correct it, or set the possible marks").ask("range", "0..100");
    OverSeats = "over_seats", "class", "with more students than seats, because of a tie";
    Overridden = "overridden", "option", "of the rule file dropped for a flag",
        "to keep it, give it as a flag too";
    PassedOver = "passed_over", "item", "not read",
        "if it holds students, name it as an input too";
    Rejected = "rejected", "bad row", "left out and written to the rejects file";
    RepeatedValues = "repeated_values", "column", "that looks like an ID but repeats, so a student may count twice",
        Remedy::new("name the ID").ask("id", "COL");
    Rounded = "rounded", "number", "rounded to 9 decimal places";
    SecondBlock = "second_block", "table", "with what looks like a second block of students, which was not read",
        "move it below the first";
    SharedId = "shared_id", "student", "given the joined or kept row of another student",
        Remedy::new("if they are two, add a second column to the ID").ask("id", "COL");
    SimilarId = "similar_id", "ID", "taken for another student than one that is written nearly the same",
        "if they are one student, write the ID one way";
    SkippedSheet = "skipped_sheet", "sheet", "not read";
    StaleFiles = "stale_files", "CSV file", "in the roster folder but not from this run, so perhaps stale";
    UnfilledSeats = "unfilled_seats", "class", "with seats left empty by a tie";
    UnknownGroup = "unknown_group", "group", "left unplaced for want of a saved line",
        "write the group as the saved summary does";
    UnusedSizes = "unused_sizes", "row", "of --sizes-from matching no group",
        "write the group there as the cohort does, or delete the row";
    UnmatchedId = "unmatched_id", "ID", "in a joined file but not in the cohort, and so left out",
        "correct the ID, add the student to the cohort, or delete the row";
    CutShort = "cut_short", "file", "that stops inside its table, so a mark or a student may be missing",
        "save or copy it again";
    HiddenColumn = "hidden_column", "hidden column", "used all the same",
        "show it if it is the right one, and otherwise name another";
    ScaleClash = "scale_clash", "column", "of percentages beside another scale, where 85% counts as 0.85",
        "write the percentages as plain numbers";
    OddDate = "odd_date", "date", "in doubt, used all the same",
        "correct it, and write it as 2012-02-14";
    WrongName = "wrong_name", "row", "with the name of another student, so marks or places may have slipped",
        "correct the IDs or the names in that file";
    RespelledId = "respelled_id", "ID", "matched with one that is written a little differently";
    Unchecked = "unchecked", "check", "not made in full, because of the input's size";
    AboveMaximum = "above_maximum", "mark", "above the full marks, counted all the same",
        "correct it or the full marks, unless it has bonus marks";
    PartialTotal = "partial_total", "student", "with a total in which a missed paper counts as 0 (--mean leaves it out)";
    TooManyFixed = "too_many_fixed", "class", "with more fixed students than seats",
        Remedy::new("fix fewer there, or give it more seats").ask("sizes", "N");
    KeptOverSeats = "kept_over_seats", "class", "with more students than seats, because earlier places were kept";
    UnevenSections = "uneven_sections", "value", "that could not be spread evenly over the sections",
        "balance its column before the others, or fix fewer students to a section";
    Newcomers = "newcomers", "student", "with no place in the kept table, left to the rule";
    Gone = "gone", "student", "of the kept table no longer in the cohort";
    SeatLost = "seat_lost", "kept student", "set aside as a bad row, so that another may have taken their seat",
        "correct the row";
    KeptLines = "kept_lines", "", "the saved lines were drawn only for the seats that a kept table left",
        Remedy::new("give the summary of the run that drew the published lines").ask("cutoffs_from", "SUMMARY");
    GuessedParts = "guessed_parts", "", "every subject is a part of the score, in the order in which they first appear",
        Remedy::new("name the parts").ask("score", "COL");
    DroppedColumn = "dropped_column", "column", "left out of the pivoted table, since it varies within a student";
    UnusedJoin = "unused_join", "joined column", "not used, since the rule takes the cohort's own of that name",
        "to use it, name it in full; otherwise rename it in its file";
    LaterClass = "later_class", "column", "of classes after the one that was used",
        Remedy::new("if it is the newer placement, say so").ask("prefix", "TEXT");
    KeptUnderSeats = "kept_under_seats", "class", "with seats left empty, while the margin kept students in a lower one";
    UnclearPlace = "unclear_place", "row", "of the kept table with two cells that disagree on the place",
        "make them agree, or empty the one that is out of date";
}

impl NoteCode {
    pub(crate) fn level(self) -> Level {
        if self.usual_remedy().is_some() { Level::Warning } else { Level::Info }
    }

    pub(crate) fn headline(self, count: u64) -> String {
        match self.words() {
            ("", statement) => statement.into(),
            (noun, statement) => format!("{} {statement}", counted(count, noun)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::named::Named;

    #[test]
    fn every_code_is_documented_at_its_level() {
        let (warnings, information) = include_str!("../docs/errors.md").split_once("| Information |").unwrap();
        let warnings = warnings.split_once("| Warning |").unwrap().1;
        for code in NoteCode::ALL {
            let table = if code.level() == Level::Warning { warnings } else { information };
            assert!(table.contains(&format!("| `{code}` |")), "{code}");
        }
    }
}
