//! The `batch` command.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args::BatchArgs;
use super::bars::Bars;
use super::table::aligned;
use super::{eprint, exit_code, options, print, print_error, print_note};
use crate::error::{Code, Error, Result};
use crate::options::Config;
use crate::remedy::Remedy;
use crate::summary::{Note, Summary};
use crate::text::{counted, joined, printable, thousands};
use crate::{Batch, BatchEntry, FinishedBatch};

const MAX_ROWS: usize = 100;

/// Returns the exit code, which is that of the first file that failed.
pub(super) fn run(args: BatchArgs) -> Result<u8> {
    let config = args.settings.config.as_deref().map(Config::read).transpose()?.unwrap_or_default();
    let output_dir = args.output_dir.or(config.output("output_dir").map(PathBuf::from)).ok_or_else(|| {
        Error::new(Code::BadOption, "a batch needs a folder for its outputs")
            .with_remedy(Remedy::new("name one").ask("output_dir", "DIR"))
    })?;
    let bars = Bars::new(args.quiet);
    let job = Batch::new(super::paths::expand(args.files)?, &output_dir)
        .options(options(args.settings, &bars))
        .rejects(args.rejects);
    let finished = job.run_with_notes();
    bars.clear();
    let finished = finished?;
    if args.json {
        print(&json(&finished))?;
    } else if !args.quiet {
        print(&readable(&finished.entries, &output_dir))?;
    }
    if !args.quiet {
        print_warnings(&finished.entries);
    }
    // No output records these, so they are shown even with --quiet.
    finished.notes.iter().for_each(print_note);
    for path in &finished.stale {
        eprint(&format!("warning: {} is left from an earlier run\n", printable(&path.to_string_lossy())));
    }
    let mut code = None;
    for entry in &finished.entries {
        let Err(error) = &entry.result else { continue };
        print_error(&error.clone().or_in_file(&entry.file));
        if let Some(warning) = entry.stale_warning() {
            eprint(&format!("  warning: {}\n", printable(&warning)));
        }
        code.get_or_insert(exit_code(error));
    }
    Ok(code.unwrap_or(0))
}

fn print_warnings(entries: &[BatchEntry]) {
    for entry in entries {
        for warning in entry.warnings() {
            print_note(&Note { message: format!("{}: {}", entry.file.display(), warning.message), ..warning.clone() });
        }
    }
}

fn readable(entries: &[BatchEntry], output_dir: &Path) -> String {
    let mut rows = vec![["File", "Placed", "Unplaced", "Cutoff"].map(String::from).to_vec()];
    for entry in entries.iter().take(MAX_ROWS) {
        let file = entry.file.display().to_string();
        rows.push(match &entry.result {
            Ok(Summary { rows, .. }) => {
                vec![file, thousands(rows.placed), thousands(rows.unplaced), joined(entry.cutoff(), "")]
            }
            Err(_) => vec![file, "-".into(), "-".into(), "failed".into()],
        });
    }
    if entries.len() > MAX_ROWS {
        rows.push(vec![format!("… {} more", thousands((entries.len() - MAX_ROWS) as u64))]);
    }
    let summaries: Vec<_> = entries.iter().filter_map(|entry| entry.result.as_ref().ok()).collect();
    let mut text = format!(
        "{}\nSplit {} of {}; see {}\n",
        aligned("<>", &rows),
        thousands(summaries.len() as u64),
        counted(entries.len() as u64, "file"),
        printable(&output_dir.join("index.csv").to_string_lossy())
    );
    let mut files_by_code = BTreeMap::<_, u64>::new();
    for note in summaries.iter().flat_map(|summary| &summary.notes) {
        *files_by_code.entry(&note.code).or_default() += 1;
    }
    if !files_by_code.is_empty() {
        let noted = files_by_code.into_iter().map(|(code, files)| format!("{code} ({})", counted(files, "file")));
        text += &format!("Notes, each in its file's report: {}\n", joined(noted, ", "));
    }
    text
}

fn json(finished: &FinishedBatch) -> String {
    #[derive(Serialize)]
    struct Json<'a> {
        entries: Vec<Entry<'a>>,
        notes: &'a [Note],
        stale: Vec<String>,
    }
    #[derive(Serialize)]
    struct Entry<'a> {
        file: String,
        folder: String,
        summary: Option<&'a Summary>,
        error: Option<&'a Error>,
    }
    let entries = finished.entries.iter().map(|entry| Entry {
        file: entry.file.display().to_string(),
        folder: entry.folder.display().to_string(),
        summary: entry.result.as_ref().ok(),
        error: entry.result.as_ref().err(),
    });
    let stale = finished.stale.iter().map(|path| path.display().to_string()).collect();
    let json = Json { entries: entries.collect(), notes: &finished.notes, stale };
    // Every key is text and every number finite, so this can't fail.
    serde_json::to_string_pretty(&json).unwrap_or_default() + "\n"
}
