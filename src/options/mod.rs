//! How to read results and draw the lines.

mod as_text;
mod choices;
mod condition;
mod config;
mod grade;
mod header_row;
pub(crate) mod language;
mod pivot;
mod ranges;
mod sections;
mod settings;
mod text_file;
mod traits;

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[cfg(feature = "cli")]
pub(crate) use as_text::split_names;
pub use choices::{DecimalMark, Duplicates, Formulas, OutputEncoding, OutputFormat, RosterOrder, SummaryRows};
pub(crate) use condition::Bound;
pub use condition::{Condition, Operator};
pub(crate) use config::Config;
pub use config::options_in_rule_file;
pub use grade::Grade;
pub(crate) use header_row::HeaderRow;
pub(crate) use pivot::Pivot;
pub(crate) use ranges::{LineRange, MarkRange};
pub(crate) use sections::ClassSections;
use serde::{Deserialize, Serialize};
pub(crate) use settings::{Settings, names_files, traits_of};
pub(crate) use traits::Trait;

use crate::control::{Control, Progress};
use crate::engine::{Fraction, Rounding, Score, Size, Ties};
use crate::limits::Limits;
use crate::note::NoteCode;

/// How to read results, draw the lines and shape the table. The default is the founding rule, with
/// columns and dialect detected.
///
/// Each method is the command's flag of the same name, and one whose flag repeats may be called
/// again. A column is given by its name, or as `@3` for the third. Options are checked when a job
/// runs, before any data is read.
///
/// ```
/// use cutline::{Options, Size};
///
/// // The best 40 in each school by 2 × maths + language, with at least 60, ties settled by maths.
/// let options = Options::new()
///     .by("school")
///     .score("maths")
///     .score("language")
///     .weights([2, 1])
///     .sizes([Size::Seats(40)])
///     .cutoffs([60])
///     .tie_break("maths");
/// # cutline::Split::new(["data/cohort.csv"]).options(options).run()?;
/// # Ok::<(), cutline::Error>(())
/// ```
///
/// With serde, the fields have the methods' names and the flags' spellings:
///
/// ```
/// let options: cutline::Options = serde_json::from_str(r#"{"by": "school", "sizes": ["25%"]}"#)?;
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
#[must_use]
pub struct Options {
    pub(crate) settings: Settings,
    #[serde(skip)]
    pub(crate) control: Control,
    #[serde(skip)]
    pub(crate) limits: Limits,
    /// The JSON of a summary that was given in memory. The path in `cutoffs_from` is then only a name.
    #[serde(skip)]
    pub(crate) saved_json: Option<Arc<str>>,
}

/// Builder methods that each store their arguments in a field of `self.$part`: the one of the same name, or that after `in`.
macro_rules! setters {
    (@field $part:expr, $field:ident $($method:ident)?) => { &mut $part.$field };
    ($part:ident: $(
        $(#[$doc:meta])+ $name:ident($($argument:ident: $type:ty),*) $(in $field:ident)? |$setting:ident| $store:expr;
    )+) => {
        $($(#[$doc])+
        pub fn $name(mut self, $($argument: $type),*) -> Self {
            let $setting = setters!(@field self.$part, $($field)? $name);
            $store;
            self
        })+
    };
}
pub(crate) use setters;

/// Builder methods that each turn the setting of the same name on or off, whatever a rule file says.
macro_rules! switches {
    ($($(#[$doc:meta])+ $name:ident;)+) => {
        $($(#[$doc])+
        pub fn $name(mut self, yes: bool) -> Self {
            self.settings.$name = yes;
            self.settings.off.retain(|name| name != stringify!($name));
            self.settings.off.extend((!yes).then(|| stringify!($name).to_owned()));
            self
        })+
    };
}

impl Options {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    switches! {
        /// Makes the lowest score the best. Cutoffs then rise.
        lower_is_better;
        /// Adds up the parts of a total that are present, rather than leave the student unplaced.
        partial_totals;
        /// Divides the total by the weights of the parts that count.
        mean;
        /// Settles everybody's first [`choice`](Self::choice) before any second one.
        choices_first;
        /// Takes the [kept table](Self::keep) and the [saved lines](Self::cutoffs_from) for this rule's own draft, so
        /// that students keep the reasons that it gave.
        draft;
        /// Turns every warning into an error, before any output is published.
        strict;
        /// Takes every visible sheet that has a table, as parts of one cohort.
        all_sheets;
        /// Adds the rank column.
        rank;
        /// Adds the column that says why a student is unplaced.
        reason;
    }

    setters! {
        settings:
        /// Adds a column to the score.
        score(column: impl Into<String>) |list| list.push(column.into());
        /// Sets one weight for each score column.
        weights(weights: impl IntoIterator<Item = impl Into<Fraction>>) |list| *list = collect(weights);
        /// Sets the full marks, once or for each score column. Each then counts as a percentage.
        out_of(maxima: impl IntoIterator<Item = impl Into<Score>>) |list| *list = collect(maxima);
        /// Counts only so many of the score columns: each student's best.
        best(count: usize) |value| *value = Some(count);
        /// Adds a score column that always counts among the [`best`](Self::best).
        core(column: impl Into<String>) |list| list.push(column.into());
        /// Rounds the score before any comparison, as in `"1:down".parse()?`.
        round(rounding: Rounding) |value| *value = Some(rounding);
        /// Adds a column to the student ID.
        id(column: impl Into<String>) |list| list.push(column.into());
        /// Adds the other columns of a file, or of a folder of parts, by student ID. Only the jobs on files take it.
        join(path: impl Into<PathBuf>) |list| list.push(path.into());
        /// Adds a column to the student's name, which is shown beside the ID.
        name(column: impl Into<String>) |list| list.push(column.into());
        /// Adds a column of numbers or dates that orders equal scores. Higher wins, or lower if `:asc` follows the name.
        tie_break(column: impl Into<String>) |list| list.push(column.into());
        /// Adds a column whose groups are each split on their own.
        by(column: impl Into<String>) |list| list.push(column.into());
        /// Reads a frequency table, in which each row stands for as many students as this column says.
        count(column: impl Into<String>) |value| *value = Some(column.into());

        /// Names the classes, best first. The default is `special` and `regular`.
        classes(names: impl IntoIterator<Item = impl Into<String>>) |list| *list = collect(names);
        /// Sets the wanted size of each class but the last. The default is equal shares.
        sizes(sizes: impl IntoIterator<Item = Size>) |list| *list = collect(sizes);
        /// Says what to do when a tie straddles a wanted size.
        ties(ties: Ties) |list| *list = vec![ties];
        /// Takes each group's own sizes from a table.
        sizes_from(table: impl Into<PathBuf>) |value| *value = Some(table.into());
        /// Settles a tie on a line by lot: the lowest SHA-256 of `SEED:ID` wins.
        lottery(seed: impl Into<String>) |value| *value = Some(seed.into());
        /// Adds a condition, such as `"maths>=50".parse()?`. A student who fails it goes to the last class.
        /// One that starts with a class, as in `"science:maths>=60"`, holds for that class alone.
        require(condition: Condition) |list| list.push(condition);
        /// Spreads each value of this column evenly over the [`sections`](Self::sections), in place of any set before.
        balance(column: impl Into<String>) |list| *list = vec![column.into()];
        /// Adds a column in which students name a class, first choice first.
        choice(column: impl Into<String>) |list| list.push(column.into());
        /// Adds a column of the school's own decisions, whose cells name a class or a section. A later column wins.
        fixed(column: impl Into<String>) |list| list.push(column.into());
        /// Keeps everyone who is placed in this earlier annotated table where they are. Only the jobs on files take it.
        keep(table: impl Into<PathBuf>) |value| *value = Some(table.into());
        /// Draws the lines afresh, and [keeps](Self::keep) only those whose score is within so much of their old class.
        margin(margin: impl Into<Score>) |value| *value = Some(margin.into());
        /// Takes the options that are not set here, and the outputs likewise, from a TOML file.
        config(file: impl Into<PathBuf>) |value| *value = Some(file.into());
        /// Fixes a line for each class but the last. With sizes too, the stricter line holds.
        cutoffs(cutoffs: impl IntoIterator<Item = impl Into<Score>>) |list| *list = collect(cutoffs);
        /// Applies the classes, lines and key of a saved JSON summary.
        cutoffs_from(summary: impl Into<PathBuf>) |value| *value = Some(summary.into());

        /// Adds a condition that a row must meet to be in the cohort, as `--where` does.
        filter(condition: Condition) |list| list.push(condition);
        /// Adds a marker of absence. A number matches by value.
        absent(marker: impl Into<String>) |list| list.push(marker.into());
        /// Leaves the student with this ID unplaced.
        exclude(id: impl Into<String>) |list| list.push(id.into());
        /// Says what to do when an ID repeats within a group.
        duplicates(policy: Duplicates) |value| *value = Some(policy);
        /// Adds lines of a file, or rows of a sheet, that hold students. All others then don't.
        rows(lines: RangeInclusive<u64>) |list| list.push(LineRange { first: *lines.start(), last: *lines.end() });
        /// Adds the possible marks, for all score columns or for the next one. Any other mark is a bad row.
        range(marks: RangeInclusive<impl Into<Score>>) |list| list.push({
            let (lowest, highest) = marks.into_inner();
            MarkRange { lowest: lowest.into(), highest: highest.into() }
        });
        /// Says whether rows such as totals and means are found, and set aside.
        summary_rows(policy: SummaryRows) |value| *value = Some(policy);
        /// Turns a note into an error, before any output is published.
        fail_on(code: NoteCode) |list| list.push(code);

        /// Sets the character between fields, which must be an ASCII sign.
        delimiter(delimiter: char) |value| *value = Some(delimiter.into());
        /// Sets the encoding of CSV input, by its WHATWG name.
        encoding(name: impl Into<String>) |value| *value = Some(name.into());
        /// Sets the header's line, from 1. With 0 there is no header.
        header_row(line: u64) |value| *value = Some(if line == 0 { HeaderRow::None } else { HeaderRow::One(line) });
        /// Chooses the sheet of a workbook, in place of any chosen before.
        sheet(name: impl Into<String>) |list| *list = vec![name.into()];
        /// Sets the decimal mark.
        decimal(mark: DecimalMark) |value| *value = Some(mark);

        /// Sets the start of the added columns' names. The default is `placement_`.
        prefix(prefix: impl Into<String>) |value| *value = Some(prefix.into());
        /// Sets the heading of the report, the lists and the letters.
        title(text: impl Into<String>) |value| *value = Some(text.into());
        /// Adds a language for the report, the lists and the letters: `en`, `es`, `th`, `zh`, or the path of a file of
        /// Fluent messages. A later one's messages replace an earlier one's.
        lang(code_or_file: impl Into<PathBuf>) |list| list.push(code_or_file.into());
        /// Makes roster folders and lists by this column, and leaves the lines alone.
        roster_by(column: impl Into<String>) |value| *value = Some(column.into());
        /// Adds a column to rosters, which then show only those added, and to lists.
        roster_column(column: impl Into<String>) |list| list.push(column.into());
        /// Adds a column to lists, which then show only those added.
        list_column(column: impl Into<String>) |list| list.push(column.into());
        /// Sets the order of rosters, lists and letters.
        roster_order(order: RosterOrder) |value| *value = Some(order);
        /// Sets the encoding of CSV output. The default is the input's.
        output_encoding(encoding: OutputEncoding) |value| *value = Some(encoding);
        /// Treats text that looks like a formula in one way in all CSV output.
        formulas(policy: Formulas) |value| *value = Some(policy);
        /// Tells this student's result in [`Summary::explanation`](crate::Summary::explanation), and makes the report
        /// a letter that shows nothing of any other. Where groups share IDs, `GROUP/ID` chooses one.
        explain(id: impl Into<String>) |value| *value = Some(id.into());
        /// Sets the number of threads. With 0, the default, there is one for each core.
        threads(threads: usize) |value| *value = NonZeroUsize::new(threads);

        /// Adds what a grade is worth, in scores, tie-breaks and conditions.
        points(grade: impl Into<String>, points: impl Into<Score>)
            |list| list.push(Grade { name: grade.into(), points: points.into() });
        /// Says what to do with a tie at each line, as a list in `--ties` does.
        ties_by_line(ties: impl IntoIterator<Item = Ties>) in ties |list| *list = collect(ties);
        /// Turns a row for each student and subject into a row for each student. Only the jobs on files take it.
        pivot(subject: impl Into<String>, mark: impl Into<String>)
            |value| *value = Some(Pivot { subject: subject.into(), mark: mark.into() });
        /// Deals a class into so many parallel sections of even strength.
        sections(class: impl Into<String>, count: usize)
            |list| list.push(ClassSections { class: class.into(), count, names: Vec::new() });
        /// Deals a class into parallel sections with these names.
        named_sections(class: impl Into<String>, names: impl IntoIterator<Item = impl Into<String>>) in sections
            |list| list.push(ClassSections::named(class.into(), collect(names)));
        /// Spreads the values of all these columns over the sections, as a repeated `--balance` does. Earlier ones come first.
        balance_all(columns: impl IntoIterator<Item = impl Into<String>>) in balance |list| *list = collect(columns);
        /// Takes these sheets of a workbook as parts of one cohort, as a repeated `--sheet` does.
        sheets(names: impl IntoIterator<Item = impl Into<String>>) in sheet |list| *list = collect(names);
        /// Takes runs of spaces as the delimiter, as `--delimiter space` does.
        runs_of_spaces() in delimiter |value| *value = Some("space".into());
        /// Joins this line, from 1, and the next into one header, as `--header-row 2-3` does.
        two_header_rows(first_line: u64) in header_row |value| *value = Some(HeaderRow::Two(first_line.max(1)));
    }

    /// Reports progress after each batch of rows. The calls come one at a time, from any of the run's threads.
    pub fn on_progress(mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.control.on_progress = Some(Arc::new(report));
        self
    }

    /// Stops the run soon after `flag` is set, with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled)
    /// and with earlier outputs as they were.
    ///
    /// ```
    /// use std::sync::{Arc, atomic::AtomicBool};
    /// use cutline::{ErrorKind, Options, Split};
    ///
    /// let options = Options::new().cancel_on(Arc::new(AtomicBool::new(true)));
    /// let error = Split::new(["data/cohort.csv"]).options(options).run().unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Cancelled);
    /// ```
    pub fn cancel_on(mut self, flag: Arc<AtomicBool>) -> Self {
        self.control.cancel = Some(flag);
        self
    }
}

fn collect<T>(items: impl IntoIterator<Item = impl Into<T>>) -> Vec<T> {
    items.into_iter().map(Into::into).collect()
}
