//! A pass over a cohort: batches are cut in turn, worked on by all threads, and committed in input order.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Batch, Chunk, Cohort, Reader};
use crate::control::{Control, Stage};
use crate::error::Result;
use crate::parallel::{self, Turn, Turns, lock};

/// How many more blocks of text may be under way, shared among a few threads. A block is done in less time than
/// another thread may wait for a page of memory. Other batches are too large to have spares.
const SPARE_TASKS: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub stage: Stage,
    pub threads: usize,
    pub block_size: usize,
    pub control: &'a Control,
}

/// A batch on its way through the stages. It is reused, with its reader and its product.
#[derive(Default)]
struct Task<'a, T> {
    index: usize,
    part: usize,
    chunk: Chunk,
    reader: Option<Box<dyn Reader + 'a>>,
    product: T,
}

impl<'a, T> Task<'a, T> {
    fn reader_of(&mut self, cohort: &'a Cohort, part: usize) -> &mut dyn Reader {
        if std::mem::replace(&mut self.part, part) != part {
            self.reader = None;
        }
        &mut **self.reader.get_or_insert_with(|| cohort.parts[part].source.reader())
    }

    fn visit(
        &mut self,
        cohort: &Cohort,
        turn: Option<&Turn<'_>>,
        visit: impl FnOnce(&Batch<'_>, &mut T) -> Result<()>,
    ) -> Result<()> {
        let Some(reader) = self.reader.as_deref_mut() else { return Ok(()) };
        let mut batch = Batch::new(cohort, self.part, self.index, &self.chunk, reader);
        batch.turn = turn;
        let outcome = visit(&batch, &mut self.product);
        batch.check().and(outcome)
    }
}

impl Cohort {
    /// Reads every batch, and returns each thread's state. `work` sees the batches side by side, and leaves a product
    /// of each; `commit` sees them in order.
    pub(crate) fn scan<T: Default + Send, S: Send>(
        &self,
        pass: Pass<'_>,
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &Batch<'_>, &mut T) -> Result<()> + Sync,
        commit: impl FnMut(&Batch<'_>, &mut T) -> Result<()> + Send,
    ) -> Result<Vec<S>> {
        let commit = Mutex::new(commit);
        self.scan_in_lanes(pass, new_state, work, 1, |_, batch, product| lock(&commit)(batch, product))
    }

    /// [`scan`](Self::scan), with the `lanes` of [`parallel::in_order`].
    pub(crate) fn scan_in_lanes<T: Default + Send, S: Send>(
        &self,
        pass: Pass<'_>,
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &Batch<'_>, &mut T) -> Result<()> + Sync,
        lanes: usize,
        commit: impl Fn(usize, &Batch<'_>, &mut T) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let block_size = pass.block_size;
        let total = self.parts.iter().map(|part| part.source.size()).sum();
        let mut chunks = Chunks { cohort: self, block_size, found: Vec::new(), part: 0, fetched: 0 };
        let (bytes_done, turns) = (AtomicU64::new(0), Turns::default());
        let is_text = self.parts.iter().all(|part| part.csv().is_some());
        pass.control.report(pass.stage, 0, total)?;
        let states = parallel::in_order(
            (pass.threads.min(1 + total as usize / block_size), if is_text { SPARE_TASKS } else { 0 }),
            |task| chunks.fetch(task),
            new_state,
            |state, task: &mut Task<'_, T>| {
                let (part, chunk, turn) = (task.part, task.chunk, turns.of(task.index));
                task.reader_of(self, part).load(&chunk)?;
                task.visit(self, Some(&turn), |batch, product| work(state, batch, product))?;
                turn.succeed();
                // A writer may have decoded every column, and seldom looks at one when it commits.
                if pass.stage == Stage::Writing {
                    task.reader_of(self, part).release();
                }
                Ok(())
            },
            lanes,
            |lane, task| {
                task.visit(self, None, |batch, product| commit(lane, batch, product))?;
                if lane + 1 < lanes {
                    return Ok(());
                }
                let reader = task.reader_of(self, task.part);
                reader.release();
                reader.check_complete()?;
                let done = bytes_done.fetch_add(task.chunk.bytes, Ordering::Relaxed) + task.chunk.bytes;
                pass.control.report(pass.stage, done.clamp(1, total.max(1)), total)
            },
        );
        // A change explains whatever else went wrong.
        self.parts.iter().try_for_each(|part| part.source.check_unchanged())?;
        let states = states?;
        self.chunks.get_or_init(|| chunks.found);
        pass.control.report(pass.stage, total, total).map(|()| states)
    }
}

/// Hands out the chunks in order, finding them on the first pass.
struct Chunks<'a> {
    cohort: &'a Cohort,
    block_size: usize,
    found: Vec<(usize, Chunk)>,
    /// The part in which to look for the next.
    part: usize,
    fetched: usize,
}

impl<'a> Chunks<'a> {
    fn fetch<T>(&mut self, task: &mut Task<'a, T>) -> Result<bool> {
        let next = match self.cohort.chunks.get() {
            Some(known) => known.get(self.fetched).copied(),
            None => self.find_next(task)?,
        };
        let Some((part, chunk)) = next else { return Ok(false) };
        task.reader_of(self.cohort, part);
        task.index = self.fetched;
        task.chunk = chunk;
        self.fetched += 1;
        Ok(true)
    }

    fn find_next<T>(&mut self, task: &mut Task<'a, T>) -> Result<Option<(usize, Chunk)>> {
        while self.part < self.cohort.parts.len() {
            let previous = self.found.last().filter(|(part, _)| *part == self.part).map(|(_, chunk)| chunk);
            if let Some(chunk) = task.reader_of(self.cohort, self.part).next_chunk(previous, self.block_size)? {
                self.found.push((self.part, chunk));
                return Ok(Some((self.part, chunk)));
            }
            self.part += 1;
        }
        Ok(None)
    }
}
