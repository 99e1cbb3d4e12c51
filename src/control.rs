//! Watching a run, and stopping it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Code, Error, Result};

/// What a run is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the scores.
    Counting,
    /// An extra pass that some inputs need, such as to confirm repeated IDs.
    Checking,
    /// Placing the students and writing the outputs.
    Writing,
    /// Working through the files of a batch.
    Files,
}

/// How far one pass has come. A stage may have several passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What the pass is for.
    pub stage: Stage,
    /// Bytes of input done, or files in [`Stage::Files`]. Each pass starts with a report of 0.
    pub done: u64,
    /// What `done` will be at the end of the pass.
    pub total: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Control {
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Control {
    pub(crate) fn check(&self) -> Result<()> {
        match &self.cancel {
            Some(flag) if flag.load(Ordering::Relaxed) => Err(Error::new(Code::Cancelled, "the run was cancelled")),
            _ => Ok(()),
        }
    }

    pub(crate) fn report(&self, stage: Stage, done: u64, total: u64) -> Result<()> {
        if let Some(on_progress) = &self.on_progress {
            on_progress(Progress { stage, done, total });
        }
        self.check()
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("cancel", &self.cancel).finish_non_exhaustive()
    }
}
