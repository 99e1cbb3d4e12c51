//! Work on all cores, with results taken in input order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::Result;

/// Most waits are for one batch of another thread. Waking from a sleep can take longer than that, most of all in a virtual machine.
const WAIT_AWAKE: Duration = Duration::from_millis(2);

/// A panic on another thread reaches the caller when the threads are joined, so a poisoned lock adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sends pieces of work through three stages:
///
/// 1. `fetch` fills a piece, one at a time, and returns `false` when none is left.
/// 2. A worker, made once on each thread by `new_worker`, works on it beside the others.
/// 3. `commit` takes the pieces one at a time, in the order in which they were fetched.
///
/// The error returned is that of the earliest piece, so neither results nor errors depend on timing.
/// Pieces are reused, and few exist at once.
pub(crate) fn in_order<P, W>(
    threads: usize,
    fetch: impl FnMut(&mut P) -> Result<bool> + Send,
    new_worker: impl Fn() -> W + Sync,
    commit: impl FnMut(&mut P) -> Result<()> + Send,
) -> Result<()>
where
    P: Default + Send,
    W: FnMut(&mut P) -> Result<()>,
{
    let line = Line {
        source: Mutex::new(Source { fetch, fetched: 0, is_dry: false }),
        commit: Mutex::new(commit),
        queue: Mutex::new(Queue {
            spare: (0..threads.max(1)).map(|_| vec![P::default(), P::default()]).collect(),
            finished: BTreeMap::new(),
            next: 0,
            outcome: Ok(()),
            is_stopped: false,
        }),
        changed: Condvar::new(),
    };
    std::thread::scope(|scope| {
        let (line, new_worker) = (&line, &new_worker);
        for thread in 1..threads {
            // If the system has no thread to give, the others do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || line.work(thread, new_worker()));
        }
        line.work(0, new_worker());
    });
    line.queue.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

/// `work` applied to each item, in order.
pub(crate) fn map<T: Send, R: Send>(
    threads: usize,
    items: Vec<T>,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let threads = threads.min(items.len());
    let items = Mutex::new(items.into_iter().enumerate());
    let results = Mutex::new(Vec::new());
    let run = || {
        while let Some((index, item)) = { lock(&items).next() } {
            let result = work(item);
            if result.is_err() {
                lock(&items).by_ref().for_each(drop);
            }
            lock(&results).push((index, result));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let _ = std::thread::Builder::new().spawn_scoped(scope, run);
        }
        run();
    });
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Tries for a short while, letting other threads run in between.
fn poll<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return Some(found);
        }
        if start.elapsed() > WAIT_AWAKE {
            return None;
        }
        std::thread::yield_now();
    }
}

struct Line<P, F, C> {
    source: Mutex<Source<F>>,
    commit: Mutex<C>,
    queue: Mutex<Queue<P>>,
    changed: Condvar,
}

struct Source<F> {
    fetch: F,
    fetched: usize,
    is_dry: bool,
}

struct Queue<P> {
    /// Each thread has its own two, which so stay in its core's cache.
    spare: Vec<Vec<P>>,
    /// Each with its thread.
    finished: BTreeMap<usize, Result<(usize, P)>>,
    /// The piece to commit next. It leaves `finished` before this moves on, so only one thread commits at a time.
    next: usize,
    outcome: Result<()>,
    is_stopped: bool,
}

impl<P, F: FnMut(&mut P) -> Result<bool>, C: FnMut(&mut P) -> Result<()>> Line<P, F, C> {
    fn work(&self, thread: usize, mut worker: impl FnMut(&mut P) -> Result<()>) {
        let _stop = StopOnPanic(&self.queue, &self.changed);
        while let Some(mut piece) = self.take_spare(thread) {
            let Some((index, fetched)) = self.fetch(&mut piece) else { return };
            let done = fetched.and_then(|()| worker(&mut piece));
            self.hand_in(index, done.map(|()| (thread, piece)));
        }
    }

    fn take_spare(&self, thread: usize) -> Option<P> {
        let must_wait = |queue: &mut Queue<P>| queue.spare[thread].is_empty() && !queue.is_stopped;
        let ready = poll(|| self.queue.try_lock().ok().and_then(|mut queue| (!must_wait(&mut queue)).then_some(queue)));
        let mut queue = ready.unwrap_or_else(|| {
            self.changed.wait_while(lock(&self.queue), must_wait).unwrap_or_else(PoisonError::into_inner)
        });
        if queue.is_stopped { None } else { queue.spare[thread].pop() }
    }

    fn fetch(&self, piece: &mut P) -> Option<(usize, Result<()>)> {
        let mut source = poll(|| self.source.try_lock().ok()).unwrap_or_else(|| lock(&self.source));
        let fetched = if source.is_dry { Ok(false) } else { (source.fetch)(piece) };
        source.is_dry = !matches!(fetched, Ok(true));
        source.fetched += 1;
        (!matches!(fetched, Ok(false))).then(|| (source.fetched - 1, fetched.map(drop)))
    }

    /// Leaves the piece in the queue, and commits whatever is due unless another thread is doing so.
    fn hand_in(&self, index: usize, piece: Result<(usize, P)>) {
        let mut queue = lock(&self.queue);
        queue.finished.insert(index, piece);
        loop {
            let next = queue.next;
            let Some(piece) = queue.finished.remove(&next) else { return };
            drop(queue);
            let committed = piece.and_then(|mut piece| lock(&self.commit)(&mut piece.1).map(|()| piece));
            queue = lock(&self.queue);
            match committed {
                Ok((thread, piece)) => {
                    queue.spare[thread].push(piece);
                    queue.next += 1;
                }
                Err(error) => (queue.outcome, queue.is_stopped) = (Err(error), true),
            }
            self.changed.notify_all();
        }
    }
}

/// Keeps the other threads from waiting for ever on one that has panicked, perhaps in a caller's callback.
struct StopOnPanic<'a, P>(&'a Mutex<Queue<P>>, &'a Condvar);

impl<P> Drop for StopOnPanic<'_, P> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(self.0).is_stopped = true;
            self.1.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::{Code, Error};

    fn run(threads: usize, is_bad: impl Fn(u32) -> bool + Sync) -> (Vec<u32>, Result<()>) {
        let (mut numbers, mut committed) = (0..500, Vec::new());
        let worker = |number: &mut u32| {
            (0..*number % 7).for_each(|_| std::thread::yield_now());
            if is_bad(*number) { Err(Error::new(Code::NotANumber, number.to_string())) } else { Ok(()) }
        };
        let fetch = |piece: &mut u32| Ok(numbers.next().map(|number| *piece = number).is_some());
        let outcome = in_order(
            threads,
            fetch,
            || worker,
            |&mut number| {
                committed.push(number);
                Ok(())
            },
        );
        (committed, outcome)
    }

    #[test]
    fn commits_in_order_and_reports_the_first_error() {
        for threads in [1, 2, 9] {
            assert_eq!(run(threads, |_| false).0, Vec::from_iter(0..500));
            let (committed, outcome) = run(threads, |number| number >= 300);
            assert_eq!((committed.len(), outcome.unwrap_err().to_string()), (300, "300".into()));
        }
    }

    #[test]
    #[should_panic]
    fn a_panic_does_not_hang() {
        let _ = run(3, |number| if number == 9 { panic!("in a worker") } else { false });
    }
}
