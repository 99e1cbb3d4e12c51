//! The `cutline` command: arguments, progress bars, signals, printing and exit codes.
//!
//! It lives in the library so that the binary and the Python package can both run it.

mod args;
mod bars;
mod batch;
mod compare;
mod judge;
mod paths;
mod readable;
mod signals;
mod table;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser};

use self::args::{Cli, Command, SplitArgs};
use self::bars::Bars;
use crate::Split;
use crate::error::{Code, Error, ErrorKind, Result};
use crate::io::{is_closed_pipe, is_standard_output};
use crate::options::{Options, Settings, split_names};
use crate::summary::{Level, Note};
use crate::text::printable;

/// Runs the command, and returns its exit code. The first argument is the program's name.
pub fn main(arguments: Vec<OsString>) -> u8 {
    let wants_json = arguments.iter().any(|argument| argument == "--json");
    let outcome = match Cli::try_parse_from(arguments) {
        Ok(cli) => run(cli.command).inspect_err(print_error),
        Err(usage) if let Some(error) = args::missing_command(&usage) => Err(error).inspect_err(print_error),
        Err(usage) => {
            let _ = usage.print();
            if !usage.use_stderr() {
                return 0;
            }
            let message = usage.render().to_string();
            Err(Error::new(
                Code::BadOption,
                message.split("\n\n").next().unwrap_or_default().trim_start_matches("error: "),
            ))
        }
    };
    outcome.unwrap_or_else(|error| {
        if wants_json {
            let _ = print(&format!("{:#}\n", serde_json::json!({ "error": error })));
        }
        exit_code(&error)
    })
}

fn run(command: Command) -> Result<u8> {
    match command {
        Command::Split(args) => split(*args)?,
        Command::Batch(args) => return batch::run(*args),
        Command::Compare(args) => compare::run(args)?,
        Command::Ui { files, no_browser } => crate::ui::serve(&paths::expand(files)?, !no_browser, |address| {
            print(&format!(
                "The page is at {address}\nLeave this running while you work. To stop, press Ctrl+C or choose Quit on the page.\n"
            ))
        })?,
        Command::Judge { problem, file } => print(&format!("{}\n", judge::answer(problem, &file)?))?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "cutline", &mut script);
            print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(0)
}

fn split(args: SplitArgs) -> Result<()> {
    let paths =
        [&args.output, &args.lists, &args.letters, &args.frequencies, &args.report, &args.rejects, &args.summary];
    let uses_stdout = paths.into_iter().any(|path| path.as_deref().is_some_and(is_standard_output));
    if uses_stdout && args.json {
        return Err(Error::new(Code::BadOutput, "--json and `-` would both write to standard output")
            .with_remedy("save the summary with --summary FILE"));
    }
    let bars = Bars::new(args.quiet);
    let mut job = Split::new(paths::expand(args.files)?).options(options(args.settings, &bars));
    let outputs = [
        (args.output, Split::output as fn(_, std::path::PathBuf) -> _),
        (args.rosters, Split::rosters),
        (args.lists, Split::lists),
        (args.letters, Split::letters),
        (args.frequencies, Split::frequencies),
        (args.report, Split::report),
        (args.rejects, Split::rejects),
        (args.summary, Split::summary),
    ];
    for (path, set) in outputs {
        if let Some(path) = path {
            job = set(job, path);
        }
    }
    if let Some(format) = args.output_format {
        job = job.output_format(format);
    }

    let finished = job.finish(None);
    bars.clear();
    let finished = finished?;
    let summary = &finished.summary;
    if args.json {
        print(&summary.to_json())?;
    } else if !args.quiet {
        let text = summary.explanation.clone().unwrap_or_else(|| readable::summary(&finished));
        if uses_stdout { eprint(&text) } else { print(&text)? }
    }
    let print_note = if summary.explanation.is_some() { print_bare_warning } else { print_note };
    summary.notes.iter().filter(|_| !args.quiet).for_each(print_note);
    // The process is about to end, and freeing thousands of groups takes as long as printing them.
    std::mem::forget(finished);
    Ok(())
}

fn options(mut settings: Settings, bars: &Bars) -> Options {
    if !settings.classes.is_empty() {
        settings.classes = split_names(&settings.classes.join(","));
    }
    signals::clean_up_on_signal();
    keep_freed_memory();
    let bars = bars.clone();
    Options { settings, ..Options::default() }.on_progress(move |progress| bars.show(progress))
}

/// glibc hands freed memory back to the system, only to fault it in again for the next row group.
/// Once it has seen one large block freed, it keeps up to twice that much.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(10 << 20)));
}

fn exit_code(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::Io | ErrorKind::Cancelled => 1,
        ErrorKind::Usage => 2,
        ErrorKind::Data => 3,
        ErrorKind::NoSplit => 4,
    }
}

fn print_error(error: &Error) {
    let hint = error.hint().map_or_else(String::new, |hint| format!("  hint: {}\n", printable(hint)));
    eprint(&format!("error: {}\n{hint}", printable(&error.to_string())));
}

fn print_note(note: &Note) {
    let label = if note.level == Level::Warning { "warning" } else { "note" };
    eprint(&format!("{label}[{}]: {}\n", note.code, printable(&note.message)));
}

/// Prints a warning without its examples, which are other students, and no lesser note.
fn print_bare_warning(note: &Note) {
    if let (Level::Warning, Ok(code)) = (note.level, note.code.parse::<crate::NoteCode>()) {
        let message = format!("{}; run without --explain to see where", code.headline(note.count));
        print_note(&Note { message, ..note.clone() });
    }
}

/// Writes to standard error, where a failure has nobody left to be told.
fn eprint(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Writes to standard output. A reader that has gone away is no error.
fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if !is_closed_pipe(&error) => Err(Error::writing("standard output", &error)),
        _ => Ok(()),
    }
}
