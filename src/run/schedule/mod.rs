//! The one scheduler. A job is a list of numbered tasks, each of which waits on some earlier ones.
//!
//! The lowest ready task goes first, so what is finished stays close to a prefix of the list, and a
//! table can be written while it is solved. A serial step, such as writing, is a chain of tasks.
//! No task's path takes a lock or spins: a worker with nothing to do sleeps.

mod crew;
mod queue;
mod replay;
#[cfg(test)]
mod tests;

pub use self::replay::Replay;
use super::{Result, Run};

/// A job for [`Run::perform`]. A task sees all that was written by those it waited on, and by theirs.
pub(crate) trait Tasks: Sync {
    /// One thread's scratch space.
    type Worker;

    /// The tasks are `0..count`, numbered in the order that one thread should do them.
    fn count(&self) -> usize;

    /// A task starts only when all that are this many before it, or more, are done.
    fn window(&self) -> usize;

    /// Appends earlier tasks that must be done before `task`. It may be asked several times.
    fn waits_on(&self, task: usize, earlier: &mut Vec<usize>);

    /// Is called on each thread, before its first task.
    fn worker(&self) -> Result<Self::Worker>;

    fn perform(&self, task: usize, worker: &mut Self::Worker) -> Result<()>;

    /// Whether the tasks that have not started are no longer needed.
    fn is_over(&self) -> bool {
        false
    }

    /// Is asked once of each task, when it is ready. If so, no worker does it: [`Outside::finish`] must be called.
    fn is_left_outside(&self, _task: usize) -> bool {
        false
    }
}

/// What a thread that is no worker can do with a job. See [`Run::perform_beside`].
pub(crate) trait Outside {
    /// Ends a task that has been left outside. It is not the last.
    fn finish(&self, task: usize);

    fn is_finished(&self) -> bool;

    /// Whether the workers have stopped short.
    fn has_failed(&self) -> bool;
}

impl Run {
    /// Does `tasks` on this thread and on as many more as they can feed, up to `most_workers` in all.
    /// The first error stops the job.
    pub(crate) fn perform(&self, tasks: &impl Tasks, most_workers: usize) -> Result<()> {
        let workers = most_workers.clamp(1, self.threads());
        match self.replay() {
            Some(replay) => replay.time(tasks, workers, self),
            None => crew::perform(tasks, workers, self),
        }
    }

    /// As [`Self::perform`], but the workers have threads of their own while this one runs `beside`. So a task can
    /// wait for an event, and hold up no worker. The workers stop when `beside` returns.
    pub(crate) fn perform_beside(
        &self,
        tasks: &impl Tasks,
        most_workers: usize,
        beside: impl FnOnce(&dyn Outside) -> Result<()>,
    ) -> Result<()> {
        crew::perform_beside(tasks, most_workers.clamp(1, self.threads()), self, beside)
    }

    /// As [`Self::perform`], for `count` pieces of work that do not wait on each other.
    pub(crate) fn for_each<W>(
        &self,
        count: usize,
        most_workers: usize,
        worker: impl Fn() -> Result<W> + Sync,
        piece: impl Fn(&mut W, usize) -> Result<()> + Sync,
    ) -> Result<()> {
        self.perform(&Pieces { count, worker, piece }, most_workers)
    }
}

struct Pieces<Make, Piece> {
    count: usize,
    worker: Make,
    piece: Piece,
}

impl<W, Make, Piece> Tasks for Pieces<Make, Piece>
where
    Make: Fn() -> Result<W> + Sync,
    Piece: Fn(&mut W, usize) -> Result<()> + Sync,
{
    type Worker = W;

    fn count(&self) -> usize {
        self.count
    }

    /// Wide enough that one slow piece does not hold up the rest.
    fn window(&self) -> usize {
        1 << 14
    }

    fn waits_on(&self, _task: usize, _earlier: &mut Vec<usize>) {}

    fn worker(&self) -> Result<W> {
        (self.worker)()
    }

    fn perform(&self, task: usize, worker: &mut W) -> Result<()> {
        (self.piece)(worker, task)
    }
}
