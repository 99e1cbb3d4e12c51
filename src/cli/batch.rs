//! The `batch` command.

use std::collections::BTreeMap;
use std::path::Path;

use super::args::BatchArgs;
use super::bars::Bars;
use super::table::aligned;
use super::{eprint, exit_code, options, print, print_error};
use crate::error::Result;
use crate::text::{counted, joined, printable, thousands};
use crate::{Batch, BatchEntry};

const MAX_ROWS: usize = 12;

pub(super) fn run(args: BatchArgs) -> Result<u8> {
    let bars = Bars::new(args.quiet);
    let outcome =
        Batch::new(&args.files, &args.output_dir).options(options(args.settings, &bars)).rejects(args.rejects).run();
    bars.clear();
    let entries = outcome?;
    if !args.quiet {
        print(&readable(&entries, &args.output_dir))?;
    }
    let mut code = 0;
    for entry in &entries {
        let Err(error) = &entry.result else { continue };
        print_error(&error.clone().or_in_file(&entry.file));
        entry.stale_warning().into_iter().for_each(|warning| eprint(&format!("  warning: {}\n", printable(&warning))));
        code = if code == 0 { exit_code(error) } else { code };
    }
    Ok(code)
}

fn readable(entries: &[BatchEntry], output_dir: &Path) -> String {
    let mut rows = vec![["File", "Placed", "Unplaced", "Cutoff"].map(String::from).to_vec()];
    for entry in entries.iter().take(MAX_ROWS) {
        rows.push(match &entry.result {
            Ok(summary) => vec![
                entry.file.display().to_string(),
                thousands(summary.rows.placed),
                thousands(summary.rows.unplaced),
                joined(entry.cutoff(), ""),
            ],
            Err(_) => vec![entry.file.display().to_string(), "-".into(), "-".into(), "failed".into()],
        });
    }
    if entries.len() > MAX_ROWS {
        rows.push(vec![format!("… {} more", thousands((entries.len() - MAX_ROWS) as u64))]);
    }
    let summaries = || entries.iter().filter_map(|entry| entry.result.as_ref().ok());
    let mut noted = BTreeMap::<_, u64>::new();
    summaries().flat_map(|summary| &summary.notes).for_each(|note| *noted.entry(&note.code).or_default() += 1);
    let mut text = aligned("<>", &rows);
    let index = printable(&output_dir.join("index.csv").to_string_lossy());
    text += &format!(
        "\nSplit {} of {}; see {index}\n",
        thousands(summaries().count() as u64),
        counted(entries.len() as u64, "file")
    );
    if !noted.is_empty() {
        let noted = noted.into_iter().map(|(code, files)| format!("{code} ({})", counted(files, "file")));
        text += &format!("Notes, each in its file's report: {}\n", joined(noted, ", "));
    }
    text
}
