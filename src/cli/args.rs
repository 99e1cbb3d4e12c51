//! The command line. The options that the library shares are in `options::Settings`.

use std::path::{Path, PathBuf, is_separator};

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Args, Parser, Subcommand, ValueEnum};

use super::paths::with_native_separators;
use crate::error::{Code, Error};
use crate::named::choice;
use crate::options::{OutputFormat, Settings};
use crate::text::{quoted, shell_word};

/// The options that most runs need. The others are left out of `split -h` and `batch -h`.
const COMMON_OPTIONS: &[&str] = &[
    "absent",
    "by",
    "classes",
    "config",
    "cutoffs",
    "cutoffs-from",
    "id",
    "join",
    "lang",
    "letters",
    "lists",
    "name",
    "output",
    "output-dir",
    "rank",
    "rejects",
    "report",
    "rosters",
    "score",
    "sections",
    "sheet",
    "sizes",
    "summary",
    "tie-break",
    "weights",
    "where",
];

const ABOUT: &str = "\
Turns exam results into classes: the exact cutoff, the runner-up, an annotated file and rosters.

Examples:
  cutline ui
  cutline split results.csv -o annotated.csv --rosters rosters
  cutline batch exports --output-dir placed
  cutline split -h";

const SPLIT_ABOUT: &str = "\
Split one cohort into classes.

Examples:
  Two even classes, with an annotated copy and a list for each class:
    cutline split results.csv -o annotated.csv --rosters rosters
  The best 40 in each school by 2 × maths + language, at least 60, ties settled by maths:
    cutline split results.xlsx --by school --score maths --score language --weights 2,1 \\
      --sizes 40 --cutoffs 60 --tie-break maths --report report.html
  Late sitters, against the lines saved by an earlier --summary:
    cutline split late.csv --cutoffs-from summary.json -o late-placed.csv

COL is a column's name, or @3 for the third. With no output option, nothing is written.

Cost: O(N) time, in one pass over the input and another to write rows. Rows are never held in
memory. It takes a few tens of MiB, plus 8 bytes a student to check IDs (on disk past 96 MiB), plus
8 if scores seldom repeat, plus 1.3 KB a group. --rank and --frequencies take 18 bytes for each
distinct score; --roster-order rank sorts on disk. Lists, letters, and rosters in the order of name
or draw are held in memory.";

/// clap's own layout, with `before_help` in place of `about`, which the list of commands shows and so has no example.
const EXAMPLE_FIRST: &str = "{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";

const SPLIT_EXAMPLE: &str = "\
Split one cohort into classes. For example:
  cutline split results.xlsx --sizes 40 -o placed.xlsx --report report.html";
const SPLIT_MORE: &str = "COL is a column's name, or @3 for the third. `cutline split --help` has every option.";

const BATCH_EXAMPLE: &str = "\
Split each of many files on its own. For example:
  cutline batch exports --output-dir placed --sizes 25%";
const BATCH_MORE: &str = "COL is a column's name, or @3 for the third. `cutline batch --help` has every option.";

const BATCH_ABOUT: &str = "\
Split each of many files on its own.

Examples:
  cutline batch exports --output-dir placed
  cutline batch 9*.xlsx --output-dir placed --sizes 25% --roster-order rank --rejects

Each file gets a folder with its annotated table, rosters, summary.json and report.html, and a row
in index.csv. A bad file doesn't stop the others.

Cost: that of `cutline split` for each file, with one file on each core at a time.";

const COMPARE_ABOUT: &str = "\
Say who changed class or section between two annotated tables, who is new and who is gone.

Examples:
  cutline compare before.xlsx after.xlsx --name name
  cutline compare june.parquet august.csv --id school --id student_id -o moved.csv

An ID counts by its placed row, so a superseded attempt is no move.

Cost: O(N log N) time, in one pass over each table. IDs and classes are sorted on disk.";

const UI_ABOUT: &str = "\
Do it all on a page in the browser: see the sheet, set the rule, move students, and print.

Examples:
  cutline ui
  cutline ui results.xlsx

The page is served on this machine alone, at a secret address. It works on copies in a private
temporary folder, which is removed when the program stops. It takes files of up to 100 MiB.";

const JUDGE_ABOUT: &str = "\
Find the cutoff or the runner-up in a bare list of scores, and print that one number.

The list is a count and then that many integers, parted by spaces or line breaks, as in a
programming contest. For a table of students, use `cutline split`.

Examples:
  echo 6  100 75 41 75 13 89 | cutline judge cutoff       prints 89
  echo 6  100 75 41 75 13 89 | cutline judge runner-up    prints 6

Ties: equal scores stay in one class, and of two splits that are equally even, the one with the
smaller upper class wins. The runner-up is the first with the highest score below the top score.

Cost: O(N) time and memory.";

const JUDGE_EXIT_CODES: &str = "\
Exit codes: 0 done, 1 the file can't be read, 2 wrong usage, 3 it is no such list or its count is
wrong, 4 there are no two different scores.";

const EXIT_CODES: &str =
    "Exit codes: 0 done, 1 a file can't be read or written, 2 wrong usage, 3 bad data, 4 no split exists.";

#[derive(Parser)]
#[command(name = "cutline", bin_name = "cutline", version, about = ABOUT, after_help = EXIT_CODES, max_term_width = 110)]
#[command(mut_subcommands(|command| command.mut_args(with_native_separators)))]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    #[command(about = "Split one cohort into classes", help_template = EXAMPLE_FIRST)]
    #[command(before_help = SPLIT_EXAMPLE, before_long_help = SPLIT_ABOUT)]
    #[command(after_help = SPLIT_MORE, after_long_help = EXIT_CODES, mut_args(shorten_help))]
    Split(Box<SplitArgs>),
    #[command(about = "Split each of many files on its own", help_template = EXAMPLE_FIRST)]
    #[command(before_help = BATCH_EXAMPLE, before_long_help = BATCH_ABOUT)]
    #[command(after_help = BATCH_MORE, after_long_help = EXIT_CODES, mut_args(shorten_help))]
    #[command(mut_arg("count", |count| count.hide(true)), mut_arg("explain", |explain| explain.hide(true)))]
    Batch(Box<BatchArgs>),
    #[command(about = "Say who moved between two annotated tables", long_about = COMPARE_ABOUT, after_help = EXIT_CODES)]
    Compare(CompareArgs),
    #[command(about = "Do it all on a page in the browser", long_about = UI_ABOUT)]
    Ui {
        /// Files to start with: the cohort, teachers' files, an earlier placement, a rule file or a saved archive
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Only print the page's address
        #[arg(long)]
        no_browser: bool,
    },
    #[command(about = "Find the cutoff or the runner-up in a bare list of scores")]
    #[command(long_about = JUDGE_ABOUT, after_help = JUDGE_EXIT_CODES)]
    Judge {
        /// What to find
        #[arg(value_name = "WHAT")]
        problem: Problem,
        /// A count and then that many scores, or - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Print a script that completes commands and options in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Problem {
    /// The lowest score in the upper of two classes that are as even as ties allow
    Cutoff,
    /// The position in the list, from 1, of the second-highest score
    RunnerUp,
}

fn shorten_help(arg: Arg) -> Arg {
    let is_rare = arg.get_long().is_some_and(|name| !COMMON_OPTIONS.contains(&name));
    arg.hide_short_help(is_rare)
}

/// The error for a file given in place of a command. A mistyped command is left to clap, which suggests the right one.
pub(super) fn missing_command(usage: &clap::Error) -> Option<Error> {
    let word = usage.get(ContextKind::InvalidSubcommand)?.to_string();
    let is_path = word.contains(|c| c == '.' || is_separator(c)) || Path::new(&word).exists();
    let before = if word.to_lowercase().ends_with(".toml") { "split --config" } else { "split" };
    (usage.kind() == ErrorKind::InvalidSubcommand && is_path).then(|| {
        Error::new(Code::BadOption, format!("{} is not a command", quoted(&word)))
            .with_remedy(format!("put `{before}` before it: cutline {before} {}", shell_word(&word)))
    })
}

#[derive(Args)]
pub(super) struct SplitArgs {
    /// The parts of the cohort: CSV, Parquet or workbook files, folders of them, or - for standard input
    #[arg(required_unless_present = "config", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The annotated table: .csv, .tsv, .parquet or .xlsx, or - for standard output
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// The table's format, whatever its extension
    #[arg(long, value_name = "FORMAT", requires = "output", value_parser = choice::<OutputFormat>(), help_heading = "Output")]
    pub output_format: Option<OutputFormat>,
    /// A CSV file for each class, in a subfolder for each group
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub rosters: Option<PathBuf>,
    /// Class lists to print and pin up: .html or .xlsx
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub lists: Option<PathBuf>,
    /// A letter for each student's parents, a page each: .html
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub letters: Option<PathBuf>,
    /// A printable HTML page that explains the result to staff
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub report: Option<PathBuf>,
    /// How many students have each score, as CSV
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub frequencies: Option<PathBuf>,
    /// Set bad rows aside in this CSV file, and go on without them
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub rejects: Option<PathBuf>,
    /// The JSON summary, which --cutoffs-from reads
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub summary: Option<PathBuf>,
    /// Print the summary, or the error, as JSON
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    #[command(flatten)]
    pub settings: Settings,
    /// Show no progress, notes, warnings or readable summary. With --strict, a warning still stops the run
    #[arg(short, long, help_heading = "Running")]
    pub quiet: bool,
}

#[derive(Args)]
pub(super) struct BatchArgs {
    /// CSV, Parquet or workbook files, or folders of them
    #[arg(required_unless_present = "config", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Where to put index.csv and a folder for each file
    #[arg(long, value_name = "DIR", help_heading = "Output", required_unless_present = "config")]
    pub output_dir: Option<PathBuf>,
    /// Set each file's bad rows aside in its rejects.csv, and go on without them
    #[arg(long, help_heading = "Output")]
    pub rejects: bool,
    /// Print each file's summary or error as JSON
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    #[command(flatten)]
    pub settings: Settings,
    /// Show no progress or summary
    #[arg(short, long, help_heading = "Running")]
    pub quiet: bool,
}

#[derive(Args)]
pub(super) struct CompareArgs {
    /// The earlier table, as `cutline split -o` wrote it
    pub old: PathBuf,
    /// The later table, in any format
    pub new: PathBuf,
    /// Every change, as the ID, any name, before and after: .csv, .tsv, .parquet or .xlsx, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The student ID. Repeat it for an ID of several columns [default: the one with a usual name]
    #[arg(long, value_name = "COL")]
    pub id: Vec<String>,
    /// The student's name, to show beside the ID. Repeat it for a name in several columns
    #[arg(long, value_name = "COL")]
    pub name: Vec<String>,
    /// The start of the added columns' names [default: placement_]
    #[arg(long, value_name = "TEXT")]
    pub prefix: Option<String>,
    /// Print the result, or the error, as JSON
    #[arg(long)]
    pub json: bool,
    /// Show no progress, notes or readable result
    #[arg(short, long)]
    pub quiet: bool,
}
