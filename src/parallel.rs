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
/// 3. `commit` takes each task once for each of one or more `lanes`, from 0 up. A lane has one task at a time, in the
///    order in which they were fetched, and the lanes run side by side.
///
/// The error returned is that of the earliest task, so neither results nor errors depend on timing.
/// Tasks are reused. Each thread has two, and its share of the `spare_tasks`, with which it goes on while another is held up.
pub(crate) fn in_order<T: Default + Send, S: Send>(
    (threads, spare_tasks): (usize, usize),
    fetch: impl FnMut(&mut T) -> Result<bool> + Send,
    new_state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &mut T) -> Result<()> + Sync,
    lanes: usize,
    commit: impl Fn(usize, &mut T) -> Result<()> + Sync,
) -> Result<Vec<S>> {
    let new_tasks = || std::iter::repeat_with(T::default).take(2 + spare_tasks / threads.max(1)).collect();
    let scheduler = Scheduler {
        fetcher: Mutex::new(Fetcher { fetch, fetched: 0, is_exhausted: false }),
        commit,
        queue: Mutex::new(Queue {
            idle: (0..threads.max(1)).map(|_| new_tasks()).collect(),
            waiting: Vec::new(),
            next: vec![0; lanes],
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

/// Waits until `attempt` finds something in the `state`. Whoever changes that must tell `changed`.
fn wait_for<S, T>(state: &Mutex<S>, changed: &Condvar, attempt: impl Fn(&mut S) -> Option<T>) -> T {
    poll(|| attempt(&mut *state.try_lock().ok()?)).unwrap_or_else(|| {
        let mut state = lock(state);
        loop {
            if let Some(found) = attempt(&mut state) {
                return found;
            }
            state = changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    })
}

/// Lets the tasks of [`in_order`] do one step of their `work` in order.
#[derive(Default)]
pub(crate) struct Turns {
    state: Mutex<TurnState>,
    changed: Condvar,
}

#[derive(Default)]
struct TurnState {
    /// The task whose turn it is.
    next: usize,
    first_failure: Option<usize>,
}

/// One task's turn. Dropped before [`succeed`](Self::succeed), it counts as failed, so that no later task waits for it.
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
    /// Runs `work` once every earlier task has had its turn, or not at all if one of those has failed.
    /// Either every task takes its turn, once, or none does.
    pub(crate) fn take(&self, work: impl FnOnce()) -> Result<()> {
        let Turns { state, changed } = self.turns;
        wait_for(state, changed, |state| match state.first_failure {
            // The earlier task's error is the one that is reported.
            Some(failed) if failed < self.task => Some(Err(Error::new(Code::Cancelled, "an earlier batch failed"))),
            _ => (state.next == self.task).then_some(Ok(())),
        })?;
        work();
        lock(state).next += 1;
        changed.notify_all();
        Ok(())
    }

    pub(crate) fn succeed(self) {
        std::mem::forget(self);
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let first_failure = &mut lock(&self.turns.state).first_failure;
        *first_failure = Some(first_failure.map_or(self.task, |first| first.min(self.task)));
        self.turns.changed.notify_all();
    }
}

struct Scheduler<T, F, C> {
    fetcher: Mutex<Fetcher<F>>,
    commit: C,
    queue: Mutex<Queue<T>>,
    changed: Condvar,
}

struct Fetcher<F> {
    fetch: F,
    fetched: usize,
    is_exhausted: bool,
}

struct Queue<T> {
    /// The unused tasks of each thread. A task returns to its thread, so its buffers stay in that core's cache.
    idle: Vec<Vec<T>>,
    waiting: Vec<Waiting<T>>,
    /// For each lane, the task to commit next. It leaves `waiting` before this moves on, so a lane has one at a time.
    next: Vec<usize>,
    outcome: Result<()>,
    is_stopped: bool,
}

/// A task that waits for a lane. No thread waits with it: whichever is free when its time comes commits it.
struct Waiting<T> {
    index: usize,
    lane: usize,
    thread: usize,
    task: Result<T>,
}

/// What a thread does next.
enum Step<T> {
    Work(T),
    Commit(Waiting<T>),
    Stop,
}

impl<T> Queue<T> {
    /// `None` if the thread must wait. A commit comes before new work, so a thread that finds no more work leaves none undone.
    fn next_step(&mut self, thread: usize) -> Option<Step<T>> {
        if self.is_stopped {
            return Some(Step::Stop);
        }
        match self.waiting.iter().position(|waiting| waiting.index == self.next[waiting.lane]) {
            Some(due) => Some(Step::Commit(self.waiting.remove(due))),
            None => self.idle[thread].pop().map(Step::Work),
        }
    }

    /// Sends a task on from its lane. One that has failed keeps later tasks out of that lane, and stops the run once
    /// the earlier tasks have left the last.
    fn send_on(&mut self, Waiting { index, lane, thread, task }: Waiting<T>) {
        self.next[lane] += usize::from(task.is_ok());
        match task {
            task if lane + 1 < self.next.len() => self.waiting.push(Waiting { index, lane: lane + 1, thread, task }),
            Ok(task) => self.idle[thread].push(task),
            Err(error) => (self.outcome, self.is_stopped) = (Err(error), true),
        }
    }
}

impl<T, F: FnMut(&mut T) -> Result<bool>, C: Fn(usize, &mut T) -> Result<()>> Scheduler<T, F, C> {
    fn run(&self, thread: usize, mut work: impl FnMut(&mut T) -> Result<()>) {
        let _stop = StopOnPanic(&self.queue, &self.changed);
        loop {
            match wait_for(&self.queue, &self.changed, |queue| queue.next_step(thread)) {
                Step::Work(mut task) => {
                    let Some((index, fetched)) = self.fetch(&mut task) else { return };
                    let task = fetched.and_then(|()| work(&mut task)).map(|()| task);
                    lock(&self.queue).waiting.push(Waiting { index, lane: 0, thread, task });
                }
                Step::Commit(waiting) => {
                    let task = waiting.task.and_then(|mut task| (self.commit)(waiting.lane, &mut task).map(|()| task));
                    lock(&self.queue).send_on(Waiting { task, ..waiting });
                    self.changed.notify_all();
                }
                Step::Stop => return,
            }
        }
    }

    fn fetch(&self, task: &mut T) -> Option<(usize, Result<()>)> {
        let mut fetcher = poll(|| self.fetcher.try_lock().ok()).unwrap_or_else(|| lock(&self.fetcher));
        let fetched = if fetcher.is_exhausted { Ok(false) } else { (fetcher.fetch)(task) };
        fetcher.is_exhausted = !matches!(fetched, Ok(true));
        fetcher.fetched += 1;
        (!matches!(fetched, Ok(false))).then(|| (fetcher.fetched - 1, fetched.map(drop)))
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

    const LANES: usize = 3;

    fn fetch_numbers() -> impl FnMut(&mut usize) -> Result<bool> {
        let mut numbers = 0..500;
        move |task| Ok(numbers.next().map(|number| *task = number).is_some())
    }

    /// Takes a time that differs from task to task, and fails if it `is_bad`.
    fn step(number: usize, is_bad: bool) -> Result<()> {
        (0..number % 7).for_each(|_| std::thread::yield_now());
        if is_bad { Err(Error::new(Code::NotANumber, number.to_string())) } else { Ok(()) }
    }

    /// What each lane took. `is_bad` is asked with a number and its lane, which is `None` for the work.
    fn run(threads: usize, is_bad: impl Fn(usize, Option<usize>) -> bool + Sync) -> ([Vec<usize>; LANES], Result<()>) {
        let lanes: [Mutex<Vec<usize>>; LANES] = Default::default();
        let work = |(): &mut (), &mut number: &mut usize| step(number, is_bad(number, None));
        let commit = |lane: usize, &mut number: &mut usize| {
            let mut taken = lanes[lane].try_lock().expect("a lane has one task at a time");
            step(number, is_bad(number, Some(lane))).map(|()| taken.push(number))
        };
        let outcome = in_order((threads, 4), fetch_numbers(), || (), work, LANES, commit);
        (lanes.map(into_inner), outcome.map(drop))
    }

    #[test]
    fn each_lane_commits_in_order_up_to_the_first_error() {
        for threads in [1, 2, 9] {
            assert_eq!(run(threads, |_, _| false).0, [500; LANES].map(|end| Vec::from_iter(0..end)));
            let (lanes, outcome) = run(threads, |number, lane| lane.is_none() && number >= 300);
            assert_eq!(lanes, [300; LANES].map(|end| Vec::from_iter(0..end)));
            assert_eq!(outcome.unwrap_err().to_string(), "300");
        }
    }

    #[test]
    fn the_earliest_task_gives_the_error_even_from_a_later_lane() {
        for threads in [1, 2, 9] {
            let (lanes, outcome) =
                run(threads, |number, lane| matches!((number, lane), (300, Some(1)) | (301, Some(0))));
            assert_eq!(lanes, [301, 300, 300].map(|end| Vec::from_iter(0..end)));
            assert_eq!(outcome.unwrap_err().to_string(), "300");
        }
    }

    #[test]
    fn turns_keep_order_and_end_at_a_failure() {
        for threads in [1, 2, 9] {
            let (turns, taken) = (Turns::default(), Mutex::new(Vec::new()));
            let work = |(): &mut (), &mut number: &mut usize| {
                let turn = turns.of(number);
                step(number, number == 300)?;
                turn.take(|| lock(&taken).push(number))?;
                turn.succeed();
                Ok(())
            };
            let outcome = in_order((threads, 0), fetch_numbers(), || (), work, 1, |_, _| Ok(()));
            assert_eq!(outcome.unwrap_err().to_string(), "300");
            assert_eq!(into_inner(taken), Vec::from_iter(0..300));
        }
    }

    #[test]
    #[should_panic]
    fn a_panic_does_not_hang() {
        let _ = run(3, |number, _| if number == 9 { panic!("in a worker") } else { false });
    }
}
