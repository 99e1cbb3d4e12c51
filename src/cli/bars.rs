//! A progress bar for each pass, on a terminal only.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex};

use indicatif::{ProgressBar, ProgressStyle};

use crate::control::{Progress, Stage};
use crate::parallel::lock;

#[derive(Clone)]
pub(super) struct Bars {
    is_shown: bool,
    current: Arc<Mutex<Option<ProgressBar>>>,
}

impl Bars {
    pub(super) fn new(quiet: bool) -> Self {
        Self { is_shown: !quiet && std::io::stderr().is_terminal(), current: Arc::default() }
    }

    pub(super) fn show(&self, Progress { stage, done, total }: Progress) {
        if !self.is_shown {
            return;
        }
        if done == 0 || done == total {
            self.clear();
        }
        if done < total {
            lock(&self.current).get_or_insert_with(|| bar(stage, total)).set_position(done);
        }
    }

    pub(super) fn clear(&self) {
        if let Some(bar) = lock(&self.current).take() {
            bar.finish_and_clear();
        }
    }
}

fn bar(stage: Stage, total: u64) -> ProgressBar {
    const BYTES: &str = "{bytes}/{total_bytes}, {bytes_per_sec}";
    let (verb, amounts) = match stage {
        Stage::Counting => ("Counting", BYTES),
        Stage::Checking => ("Checking", BYTES),
        Stage::Writing => ("Writing", BYTES),
        Stage::Files => ("Splitting", "{human_pos}/{human_len} files, {per_sec:0}"),
    };
    let style = ProgressStyle::with_template(&format!("{verb:9} {{wide_bar}} {amounts}, {{eta}} left"));
    ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
