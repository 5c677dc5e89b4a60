//! The threads of one job. Whoever takes a task and sees another wakes one sleeper, or starts one
//! thread if none sleeps. So no more start than the job can feed. Only a few are on their way at a
//! time: where they are slow to come, the cores are all busy, and more would only take turns on them.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst},
    },
    thread::{self, Scope, Thread},
};

use super::{Outside, Tasks, queue::Queue};
use crate::run::{Error, Result, Run};

/// The most threads that have been called and have not yet come.
pub(super) const MOST_CALLED: usize = 4;

struct Crew<'a, T> {
    tasks: &'a T,
    run: &'a Run,
    queue: Queue<'a, T>,
    threads: Vec<OnceLock<Thread>>,
    started: AtomicUsize,
    called: AtomicUsize,
    /// A bit for each thread.
    asleep: Vec<AtomicU64>,
    is_over: AtomicBool,
    failure: OnceLock<Error>,
}

pub(super) fn perform<T: Tasks>(tasks: &T, workers: usize, run: &Run) -> Result<()> {
    let crew = Crew::new(tasks, workers, run);
    thread::scope(|scope| crew.work(0, scope));
    crew.failure.into_inner().map_or(Ok(()), Err)
}

pub(super) fn perform_beside<T: Tasks>(
    tasks: &T,
    workers: usize,
    run: &Run,
    beside: impl FnOnce(&dyn Outside) -> Result<()>,
) -> Result<()> {
    let crew = &Crew::new(tasks, workers, run);
    let result = thread::scope(|scope| {
        let _ends_the_job = EndOnDrop(crew);
        let first = thread::Builder::new().spawn_scoped(scope, move || crew.work(0, scope));
        first.map_err(|error| Error::limit(format!("cannot start a thread: {error}")))?;
        beside(crew)
    });
    crew.failure.get().cloned().map_or(result, Err)
}

impl<T: Tasks> Outside for Crew<'_, T> {
    fn finish(&self, task: usize) {
        self.queue.finish(task, &mut Vec::new());
        self.called.fetch_add(1, SeqCst);
        if !self.wake_one() {
            self.called.fetch_sub(1, SeqCst);
        }
    }

    fn is_finished(&self) -> bool {
        self.queue.is_finished()
    }

    fn has_failed(&self) -> bool {
        self.is_over.load(SeqCst) && !self.queue.is_finished()
    }
}

impl<'a, T: Tasks> Crew<'a, T> {
    fn new(tasks: &'a T, workers: usize, run: &'a Run) -> Self {
        Self {
            tasks,
            run,
            queue: Queue::new(tasks),
            threads: vec![OnceLock::new(); workers],
            started: AtomicUsize::new(1),
            called: AtomicUsize::new(1),
            asleep: (0..workers.div_ceil(64)).map(|_| AtomicU64::new(0)).collect(),
            is_over: AtomicBool::new(false),
            failure: OnceLock::new(),
        }
    }

    fn work<'scope>(&'scope self, me: usize, scope: &'scope Scope<'scope, '_>) {
        let _ends_the_job = EndOnDrop(self);
        self.threads[me].get_or_init(thread::current);
        self.called.fetch_sub(1, SeqCst);
        if let Err(error) = self.do_tasks(me, scope) {
            self.failure.get_or_init(|| error);
        }
    }

    fn do_tasks<'scope>(&'scope self, me: usize, scope: &'scope Scope<'scope, '_>) -> Result<()> {
        let (mut worker, mut earlier) = (None, Vec::new());
        while !(self.is_over.load(SeqCst) || self.queue.is_finished() || self.tasks.is_over()) {
            let Some(task) = self.queue.take(&mut earlier).or_else(|| self.take_or_sleep(me, &mut earlier)) else {
                continue;
            };
            if self.tasks.is_left_outside(task) {
                continue;
            }
            if self.may_call() && self.queue.has_work(&mut earlier) {
                self.called.fetch_add(1, SeqCst);
                if !self.wake_one() && !self.start_one(scope) {
                    self.called.fetch_sub(1, SeqCst);
                }
            }
            self.run.check_cancelled()?;
            let worker = match &mut worker {
                Some(worker) => worker,
                none => none.insert(self.tasks.worker()?),
            };
            self.tasks.perform(task, worker)?;
            self.queue.finish(task, &mut earlier);
        }
        Ok(())
    }

    /// The bit is set before the last look for work, so that no waker can miss this thread.
    fn take_or_sleep(&self, me: usize, earlier: &mut Vec<usize>) -> Option<usize> {
        let (word, bit) = (&self.asleep[me / 64], 1 << (me % 64));
        word.fetch_or(bit, SeqCst);
        let task = self.queue.take(earlier);
        while task.is_none() && word.load(SeqCst) & bit != 0 && !self.is_over.load(SeqCst) {
            thread::park();
        }
        if word.fetch_and(!bit, SeqCst) & bit == 0 {
            self.called.fetch_sub(1, SeqCst);
        }
        task
    }

    fn may_call(&self) -> bool {
        let has_sleeper = || self.asleep.iter().any(|word| word.load(SeqCst) != 0);
        self.called.load(SeqCst) < MOST_CALLED && (self.started.load(SeqCst) < self.threads.len() || has_sleeper())
    }

    /// The first sleeper is the one whose scratch space is likeliest to be in a cache.
    fn wake_one(&self) -> bool {
        let sleeper = self.asleep.iter().enumerate().find_map(|(index, word)| {
            let bits = word.fetch_update(SeqCst, SeqCst, |bits| (bits != 0).then(|| bits & (bits - 1))).ok()?;
            self.threads[64 * index + bits.trailing_zeros() as usize].get()
        });
        sleeper.map(Thread::unpark).is_some()
    }

    fn start_one<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) -> bool {
        let next = |started: usize| (started < self.threads.len()).then_some(started + 1);
        let Ok(new) = self.started.fetch_update(SeqCst, SeqCst, next) else { return false };
        let Err(error) = thread::Builder::new().spawn_scoped(scope, move || self.work(new, scope)) else { return true };
        if self.started.swap(self.threads.len(), SeqCst) == new + 1 {
            self.run.observer().notice(&format!("going on with {new} threads, since no more can start: {error}"));
        }
        false
    }
}

/// A thread leaves only when the job is finished, has failed or has panicked. The others must then leave too.
struct EndOnDrop<'a, 'b, T>(&'a Crew<'b, T>);

impl<T> Drop for EndOnDrop<'_, '_, T> {
    fn drop(&mut self) {
        if !self.0.is_over.swap(true, SeqCst) {
            // Each sleeper set its bit before it last read `is_over`, so it is seen here.
            let sleeps = |index: usize| self.0.asleep[index / 64].load(SeqCst) >> (index % 64) & 1 == 1;
            let sleepers = self.0.threads.iter().enumerate().filter(|&(index, _)| sleeps(index));
            sleepers.filter_map(|(_, thread)| thread.get()).for_each(Thread::unpark);
        }
    }
}
