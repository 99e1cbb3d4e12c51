//! The `compare` command.

use std::path::Path;

use super::args::CompareArgs;
use super::bars::Bars;
use super::table::aligned;
use super::{eprint, options, print, print_note};
use crate::error::{Code, Error, Result};
use crate::io::is_standard_output;
use crate::options::Settings;
use crate::text::{counted, printable, thousands};
use crate::{Compare, Comparison};

const MAX_ROWS: usize = 60;

pub(super) fn run(args: CompareArgs) -> Result<()> {
    let uses_stdout = args.output.as_deref().is_some_and(is_standard_output);
    if uses_stdout && args.json {
        return Err(Error::new(Code::BadOutput, "--json and `-` would both write to standard output")
            .with_remedy("give -o the name of a file"));
    }
    let bars = Bars::new(args.quiet);
    let settings = Settings { id: args.id, name: args.name, prefix: args.prefix, ..Settings::default() };
    let mut job = Compare::new(args.old, args.new).options(options(settings, &bars));
    if let Some(path) = &args.output {
        job = job.output(path);
    }
    let comparison = job.run();
    bars.clear();
    let comparison = comparison.map_err(with_usable_remedies)?;
    if args.json {
        // Every key is text and every number whole, so this can't fail.
        print(&(serde_json::to_string_pretty(&comparison).unwrap_or_default() + "\n"))?;
    } else if !args.quiet {
        let text = readable(&comparison, args.output.as_deref());
        if uses_stdout { eprint(&text) } else { print(&text)? }
    }
    comparison.notes.iter().filter(|_| !args.quiet).for_each(print_note);
    Ok(())
}

/// The readers' and writers' remedies may name options that only `split` has.
fn with_usable_remedies(error: Error) -> Error {
    let instead = match error.is(Code::BadOutput) {
        true => "give -o a path that ends in one of those",
        false => "save the table alone as UTF-8 CSV, with its header on the first line",
    };
    error.offering(|option| ["id", "name", "prefix"].contains(&option), instead)
}

fn readable(comparison: &Comparison, output: Option<&Path>) -> String {
    let counts = [
        ("Changed class", comparison.changed_class),
        ("Changed section", comparison.changed_section),
        ("New", comparison.new),
        ("Gone", comparison.gone),
    ];
    let total: u64 = counts.iter().map(|(_, count)| count).sum();
    let counts = counts.into_iter().filter(|&(_, count)| count > 0).chain([("Unchanged", comparison.unchanged)]);
    let counts: Vec<_> = counts.map(|(label, count)| vec![label.to_owned(), thousands(count)]).collect();
    let mut text = aligned("<>", &counts);
    for table in [&comparison.before, &comparison.after].into_iter().filter(|table| table.without_id > 0) {
        text += &format!(
            "Left out for want of an ID: {} of {}\n",
            counted(table.without_id, "unplaced row"),
            printable(&table.path)
        );
    }
    if total == 0 {
        return text + "\nNobody moved.\n";
    }

    let name_heading = comparison.changes.iter().any(|change| change.name.is_some()).then(|| "Name".to_owned());
    let mut rows =
        vec![[&comparison.after.id[..], name_heading.as_slice(), &["Before".into(), "After".into()]].concat()];
    for change in comparison.changes.iter().take(MAX_ROWS) {
        let before = change.before.as_deref().unwrap_or("(new)").to_owned();
        let after = change.after.as_deref().unwrap_or("(gone)").to_owned();
        rows.push([&change.id[..], change.name.as_slice(), &[before, after]].concat());
    }
    text += &format!("\n{}", aligned("<", &rows));
    if total > MAX_ROWS as u64 {
        let remedy = if output.is_some() { "the output has them all" } else { "write them all with -o FILE" };
        text += &format!("… {} more; {remedy}\n", thousands(total - MAX_ROWS as u64));
    }
    text
}
