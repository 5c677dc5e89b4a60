//! Hands out work as soon as what it waits on is done, with no barrier between layers.
//!
//! Of the ready tasks the lowest rank goes first. So the finished part of the board stays close to
//! a prefix of the ranks, and the table can be written while the sweep goes on.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use super::{
    Plan, Sink,
    stream::{BATCH_RANKS, Batch, Stream, TaskRanks},
    tiling::{Task, TaskId, Tiling},
};
use crate::run::{Error, Result, Run};

/// The measured times of a sweep's tasks. Their ratio bounds how many workers it could keep busy.
#[derive(Clone, Copy, Debug, Default)]
pub struct Profile {
    /// The time of all tasks.
    pub work: Duration,
    /// The time of the slowest chain of tasks that wait on each other.
    pub longest_chain: Duration,
}

pub(super) struct Schedule<'a, K: Sink> {
    plan: &'a Plan,
    tiling: &'a Tiling<'a>,
    sink: &'a K,
    state: Mutex<State<K::Part>>,
    changed: Condvar,
}

struct State<P> {
    /// Each with the longest chain that leads to it.
    ready: BTreeMap<TaskId, Duration>,
    /// Each with the number of tasks that it still waits on, and the longest chain so far.
    waiting: HashMap<TaskId, (usize, Duration)>,
    /// The first task that must wait for its slots to be free.
    too_far: Option<TaskId>,
    stream: Stream<P>,
    sleepers: usize,
    profile: Profile,
    failure: Option<Error>,
}

enum Job<P> {
    Solve(TaskId, Duration),
    Prepare(Batch),
    Commit(P),
}

impl<'a, K: Sink> Schedule<'a, K> {
    pub fn new(plan: &'a Plan, tiling: &'a Tiling<'a>, sink: &'a K) -> Self {
        let (ready, stream) = (BTreeMap::from([(0, Duration::ZERO)]), Stream::new(tiling.tiles()));
        let (waiting, profile) = Default::default();
        let state =
            State { ready, waiting, too_far: too_far(plan, tiling, 0), stream, sleepers: 0, profile, failure: None };
        Self { plan, tiling, sink, state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Does jobs until none is left. `solve` gives the P ranks of a task.
    pub fn work(&self, run: &Run, mut solve: impl FnMut(&Task) -> Result<TaskRanks>) {
        let _guard = StopOnPanic(self);
        let (mut state, mut ranks) = (self.lock(), Vec::with_capacity(BATCH_RANKS));
        while let Some(job) = self.next_job(state) {
            let done = run.check_cancelled().and_then(|()| match job {
                Job::Solve(id, chain) => self.solve(id, chain, &mut solve),
                Job::Prepare(batch) => {
                    let number = batch.number;
                    batch.copy_to(&mut ranks);
                    let part = self.sink.prepare(number, &ranks)?;
                    Ok(self.update(|state| state.stream.add_part(number, part)))
                }
                Job::Commit(part) => self.sink.commit(part).map(|()| self.update(|state| state.stream.committed())),
            });
            state = done.unwrap_or_else(|error| self.update(|state| _ = state.failure.get_or_insert(error)));
        }
    }

    pub fn finish(self) -> Result<Profile> {
        let state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        state.failure.map_or(Ok(state.profile), Err)
    }

    fn solve(
        &self,
        id: TaskId,
        chain: Duration,
        solve: impl FnOnce(&Task) -> Result<TaskRanks>,
    ) -> Result<MutexGuard<'_, State<K::Part>>> {
        let started = Instant::now();
        let task = self.tiling.task(id);
        let (ranks, successors) = (solve(&task)?, self.tiling.successors(&task));
        let time = started.elapsed();
        Ok(self.update(|state| {
            state.profile.work += time;
            state.profile.longest_chain = state.profile.longest_chain.max(chain + time);
            for (successor, waits_on) in successors {
                let (left, longest) = state.waiting.remove(&successor).unwrap_or((waits_on, Duration::ZERO));
                match (left - 1, longest.max(chain + time)) {
                    (0, longest) => _ = state.ready.insert(successor, longest),
                    still => _ = state.waiting.insert(successor, still),
                }
            }
            let moves_frontier = id == state.stream.frontier;
            state.stream.add(id, task.next_id(), ranks);
            if moves_frontier {
                state.too_far = too_far(self.plan, self.tiling, state.stream.frontier);
            }
        }))
    }

    /// Whether the lowest ready task may start. One too far ahead would pass the memory plan.
    fn may_start(&self, state: &State<K::Part>) -> bool {
        let Some((&id, _)) = state.ready.first_key_value() else { return false };
        let has_room = state.stream.backlog <= self.plan.backlog_ranks
            || id == state.stream.frontier && state.stream.only_waits_for_tasks();
        has_room && state.too_far.is_none_or(|too_far| id < too_far)
    }

    fn next_job(&self, mut state: MutexGuard<'_, State<K::Part>>) -> Option<Job<K::Part>> {
        while state.failure.is_none() && !state.stream.is_done() {
            let output =
                state.stream.take_part().map(Job::Commit).or_else(|| state.stream.take_batch().map(Job::Prepare));
            let task =
                || self.may_start(&state).then(|| state.ready.pop_first())?.map(|(id, chain)| Job::Solve(id, chain));
            if let Some(job) = output.or_else(task) {
                if state.sleepers > 0 && (state.stream.has_batch() || self.may_start(&state)) {
                    self.changed.notify_one();
                }
                return Some(job);
            }
            state.sleepers += 1;
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.sleepers -= 1;
        }
        self.changed.notify_all();
        None
    }

    fn lock(&self) -> MutexGuard<'_, State<K::Part>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps the lock, which the worker needs next to take a job.
    fn update(&self, change: impl FnOnce(&mut State<K::Part>)) -> MutexGuard<'_, State<K::Part>> {
        let mut state = self.lock();
        change(&mut state);
        state
    }
}

fn too_far(plan: &Plan, tiling: &Tiling<'_>, frontier: TaskId) -> Option<TaskId> {
    tiling.first_task_ahead(frontier, plan.window?.lead)
}

/// Without this, the other workers would wait for ever on the task of one that panicked.
struct StopOnPanic<'a, K: Sink>(&'a Schedule<'a, K>);

impl<K: Sink> Drop for StopOnPanic<'_, K> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().failure = Some(Error::limit("a worker failed"));
            self.0.changed.notify_all();
        }
    }
}
