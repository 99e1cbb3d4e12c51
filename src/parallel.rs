//! Work on all cores, with results taken in input order.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Code, Error, Result};

/// Most waits are for one batch of another thread. Waking from a sleep can take longer than that, most of all in a virtual machine.
const SPIN_TIME: Duration = Duration::from_millis(2);

/// A panic on another thread reaches the caller when the threads are joined, so a poisoned lock adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn into_inner<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// Sends tasks through three stages, and returns each thread's state:
///
/// 1. `fetch` fills a task, on one thread at a time, and returns `false` when none is left.
/// 2. `work` runs on all threads at once. Each thread has its own state, from `new_state`.
/// 3. `commit` takes the tasks on one thread at a time, in the order in which they were fetched.
///
/// The error returned is that of the earliest task, so neither results nor errors depend on timing.
/// Tasks are reused, and each thread has two.
pub(crate) fn in_order<T: Default + Send, S: Send>(
    threads: usize,
    fetch: impl FnMut(&mut T) -> Result<bool> + Send,
    new_state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &mut T) -> Result<()> + Sync,
    commit: impl FnMut(&mut T) -> Result<()> + Send,
) -> Result<Vec<S>> {
    let scheduler = Scheduler {
        fetcher: Mutex::new(Fetcher { fetch, fetched: 0, is_exhausted: false }),
        commit: Mutex::new(commit),
        queue: Mutex::new(Queue {
            idle: (0..threads.max(1)).map(|_| vec![T::default(), T::default()]).collect(),
            finished: Vec::new(),
            next: 0,
            outcome: Ok(()),
            is_stopped: false,
        }),
        changed: Condvar::new(),
    };
    let states = Mutex::new(Vec::new());
    on_threads(threads, &|thread| {
        let mut state = new_state();
        scheduler.run(thread, |task| work(&mut state, task));
        lock(&states).push(state);
    });
    into_inner(scheduler.queue).outcome.map(|()| into_inner(states))
}

/// Runs `work` on this thread and `threads - 1` others, each with its number.
fn on_threads(threads: usize, work: &(dyn Fn(usize) + Sync)) {
    std::thread::scope(|scope| {
        for thread in 1..threads {
            // If the system has no thread to give, the others do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || work(thread));
        }
        work(0);
    });
}

/// Does `work` on each item, in any order.
pub(crate) fn each<T: Send>(threads: usize, items: Vec<T>, work: impl Fn(T) + Sync) {
    let (threads, items) = (threads.min(items.len()), Mutex::new(items.into_iter()));
    on_threads(threads, &|_| {
        while let Some(item) = { lock(&items).next() } {
            work(item);
        }
    });
}

/// `work` applied to each item, in order.
pub(crate) fn map<T: Send, R: Send>(
    threads: usize,
    items: Vec<T>,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (results, first_failure) = (Mutex::new(Vec::new()), AtomicUsize::new(usize::MAX));
    each(threads, items.into_iter().enumerate().collect(), |(index, item)| {
        if index < first_failure.load(Ordering::Relaxed) {
            let result = work(item).inspect_err(|_| _ = first_failure.fetch_min(index, Ordering::Relaxed));
            lock(&results).push((index, result));
        }
    });
    let mut results = into_inner(results);
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Spins on `attempt` for up to `SPIN_TIME`, yielding between tries.
fn poll<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return Some(found);
        }
        if start.elapsed() > SPIN_TIME {
            return None;
        }
        std::thread::yield_now();
    }
}

/// Lets the tasks of [`in_order`] do steps of their `work` in order. Each step has a numbered lane, and the lanes
/// run side by side.
#[derive(Default)]
pub(crate) struct Turns {
    lanes: Mutex<Lanes>,
    changed: Condvar,
}

#[derive(Default)]
struct Lanes {
    /// For each lane, the task whose turn it is.
    next: Vec<usize>,
    first_failure: Option<usize>,
}

/// One task's turns. Dropped before [`succeed`](Self::succeed), it counts as failed, so that no later task waits for it.
pub(crate) struct Turn<'a> {
    turns: &'a Turns,
    task: usize,
}

impl Turns {
    pub(crate) fn of(&self, task: usize) -> Turn<'_> {
        Turn { turns: self, task }
    }
}

impl Turn<'_> {
    /// Runs `work` once every earlier task has had its turn in `lane`, or not at all if one of those has failed.
    /// A lane is for every task, once, or for none.
    pub(crate) fn take(&self, lane: usize, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let Turns { lanes, changed } = self.turns;
        let is_too_late = |lanes: &Lanes| lanes.first_failure.is_some_and(|failed| failed < self.task);
        let must_wait = |lanes: &mut Lanes| lanes.next.get(lane).unwrap_or(&0) != &self.task && !is_too_late(lanes);
        if poll(|| (!must_wait(&mut lock(lanes))).then_some(())).is_none() {
            drop(changed.wait_while(lock(lanes), must_wait));
        }
        if is_too_late(&lock(lanes)) {
            // The earlier task's error is the one that is reported.
            return Err(Error::new(Code::Cancelled, "an earlier batch failed"));
        }
        work()?;
        let next = &mut lock(lanes).next;
        next.resize(next.len().max(lane + 1), 0);
        next[lane] += 1;
        changed.notify_all();
        Ok(())
    }

    pub(crate) fn succeed(self) {
        std::mem::forget(self);
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let first_failure = &mut lock(&self.turns.lanes).first_failure;
        *first_failure = Some(first_failure.map_or(self.task, |first| first.min(self.task)));
        self.turns.changed.notify_all();
    }
}

struct Scheduler<T, F, C> {
    fetcher: Mutex<Fetcher<F>>,
    commit: Mutex<C>,
    queue: Mutex<Queue<T>>,
    changed: Condvar,
}

struct Fetcher<F> {
    fetch: F,
    fetched: usize,
    is_exhausted: bool,
}

struct Queue<T> {
    /// The unused tasks of each thread. A task stays with one thread, so its buffers stay in that core's cache.
    idle: Vec<Vec<T>>,
    /// The tasks that wait to be committed, each after its index and with its thread.
    finished: Vec<(usize, Result<(usize, T)>)>,
    /// The task to commit next. It leaves `finished` before this moves on, so only one thread commits at a time.
    next: usize,
    outcome: Result<()>,
    is_stopped: bool,
}

impl<T, F: FnMut(&mut T) -> Result<bool>, C: FnMut(&mut T) -> Result<()>> Scheduler<T, F, C> {
    fn run(&self, thread: usize, mut worker: impl FnMut(&mut T) -> Result<()>) {
        let _stop = StopOnPanic(&self.queue, &self.changed);
        while let Some(mut task) = self.take_idle(thread) {
            let Some((index, fetched)) = self.fetch(&mut task) else { return };
            let done = fetched.and_then(|()| worker(&mut task));
            self.submit(index, done.map(|()| (thread, task)));
        }
    }

    fn take_idle(&self, thread: usize) -> Option<T> {
        let must_wait = |queue: &mut Queue<T>| queue.idle[thread].is_empty() && !queue.is_stopped;
        let ready = poll(|| self.queue.try_lock().ok().and_then(|mut queue| (!must_wait(&mut queue)).then_some(queue)));
        let mut queue = ready.unwrap_or_else(|| {
            self.changed.wait_while(lock(&self.queue), must_wait).unwrap_or_else(PoisonError::into_inner)
        });
        if queue.is_stopped { None } else { queue.idle[thread].pop() }
    }

    fn fetch(&self, task: &mut T) -> Option<(usize, Result<()>)> {
        let mut fetcher = poll(|| self.fetcher.try_lock().ok()).unwrap_or_else(|| lock(&self.fetcher));
        let fetched = if fetcher.is_exhausted { Ok(false) } else { (fetcher.fetch)(task) };
        fetcher.is_exhausted = !matches!(fetched, Ok(true));
        fetcher.fetched += 1;
        (!matches!(fetched, Ok(false))).then(|| (fetcher.fetched - 1, fetched.map(drop)))
    }

    /// Leaves the task in the queue, and commits whatever is due unless another thread is doing so.
    fn submit(&self, index: usize, task: Result<(usize, T)>) {
        let mut queue = lock(&self.queue);
        queue.finished.push((index, task));
        loop {
            let Some(due) = queue.finished.iter().position(|&(index, _)| index == queue.next) else { return };
            let (_, task) = queue.finished.swap_remove(due);
            drop(queue);
            let committed = task.and_then(|mut task| lock(&self.commit)(&mut task.1).map(|()| task));
            queue = lock(&self.queue);
            match committed {
                Ok((thread, task)) => {
                    queue.idle[thread].push(task);
                    queue.next += 1;
                }
                Err(error) => (queue.outcome, queue.is_stopped) = (Err(error), true),
            }
            self.changed.notify_all();
        }
    }
}

/// Keeps the other threads from waiting for ever on one that has panicked, perhaps in a caller's callback.
struct StopOnPanic<'a, T>(&'a Mutex<Queue<T>>, &'a Condvar);

impl<T> Drop for StopOnPanic<'_, T> {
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

    fn run(threads: usize, is_bad: impl Fn(u32) -> bool + Sync) -> (Vec<u32>, Result<()>) {
        let (mut numbers, mut committed) = (0..500, Vec::new());
        let work = |(): &mut (), number: &mut u32| {
            (0..*number % 7).for_each(|_| std::thread::yield_now());
            if is_bad(*number) { Err(Error::new(Code::NotANumber, number.to_string())) } else { Ok(()) }
        };
        let fetch = |task: &mut u32| Ok(numbers.next().map(|number| *task = number).is_some());
        let outcome = in_order(
            threads,
            fetch,
            || (),
            work,
            |&mut number| {
                committed.push(number);
                Ok(())
            },
        );
        (committed, outcome.map(drop))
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
    fn each_lane_keeps_order_and_ends_at_a_failure() {
        for threads in [1, 2, 9] {
            let (turns, lanes) = (Turns::default(), [(); 2].map(|()| Mutex::new(Vec::new())));
            let mut numbers = 0..500;
            let fetch = |task: &mut usize| Ok(numbers.next().map(|number| *task = number).is_some());
            let work = |(): &mut (), &mut number: &mut usize| {
                let turn = turns.of(number);
                for (lane, taken) in lanes.iter().enumerate() {
                    (0..number % 5).for_each(|_| std::thread::yield_now());
                    turn.take(lane, || match number {
                        300 => Err(Error::new(Code::NotANumber, "300")),
                        _ => {
                            lock(taken).push(number);
                            Ok(())
                        }
                    })?;
                }
                turn.succeed();
                Ok(())
            };
            assert_eq!(in_order(threads, fetch, || (), work, |_| Ok(())).unwrap_err().to_string(), "300");
            assert_eq!(lanes.map(into_inner), [Vec::from_iter(0..300), Vec::from_iter(0..300)]);
        }
    }

    #[test]
    #[should_panic]
    fn a_panic_does_not_hang() {
        let _ = run(3, |number| if number == 9 { panic!("in a worker") } else { false });
    }
}
