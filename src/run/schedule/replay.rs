//! Times every task on one thread, and simulates the scheduler on more.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use super::{Tasks, crew::MOST_CALLED, queue::Queue};
use crate::run::{Result, Run};

/// What the simulation charges a task whose worker was asleep.
const WAKING: Duration = Duration::from_micros(20);

/// A simulation of how much faster a job would be on more cores than this machine has.
///
/// A job whose [`Settings`](crate::Settings) have a replay is planned for their threads, but runs on
/// one. Each task is timed, and the scheduler is then run again on those times. All time outside
/// tasks counts as serial. Memory bandwidth and shared caches are left out.
///
/// ```
/// use std::sync::Arc;
/// use chomp_tablebase::{Generator, Replay, Settings};
///
/// let replay = Arc::new(Replay::start());
/// let settings = Settings::new().threads(64).replay(replay.clone());
/// Generator::new("9x12".parse()?).settings(settings).solve()?;
/// println!("{:.1} times as fast on 64 cores", replay.speed_up());
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
#[derive(Debug)]
pub struct Replay {
    started: Instant,
    totals: Mutex<Totals>,
}

#[derive(Debug, Default)]
struct Totals {
    in_tasks: Duration,
    simulated: Duration,
    /// The time that simulating took, which is no part of the job.
    simulating: Duration,
}

impl Replay {
    /// Starts the clock.
    pub fn start() -> Self {
        Self { started: Instant::now(), totals: Mutex::default() }
    }

    /// The time since the start, over what it would have been on the settings' threads.
    pub fn speed_up(&self) -> f64 {
        let Totals { in_tasks, simulated, simulating } = *self.totals();
        let alone = self.started.elapsed().saturating_sub(simulating);
        alone.div_duration_f64(alone.saturating_sub(in_tasks) + simulated)
    }

    fn totals(&self) -> MutexGuard<'_, Totals> {
        self.totals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A task's time includes the scheduler's own work for it.
    pub(super) fn time(&self, tasks: &impl Tasks, workers: usize, run: &Run) -> Result<()> {
        let (queue, mut worker, mut earlier, mut times) = (Queue::new(tasks), tasks.worker()?, Vec::new(), Vec::new());
        let mut clock = Instant::now();
        while let Some(task) = queue.take(&mut earlier).filter(|_| !tasks.is_over()) {
            run.check_cancelled()?;
            tasks.perform(task, &mut worker)?;
            queue.finish(task, &mut earlier);
            let before = std::mem::replace(&mut clock, Instant::now());
            times.push(clock - before);
        }
        let simulated = simulate(tasks, &times, workers);
        let totals = &mut *self.totals();
        totals.in_tasks += times.iter().sum::<Duration>();
        totals.simulated += simulated;
        totals.simulating += clock.elapsed();
        Ok(())
    }
}

/// When the last of the tasks that have `times` would end.
pub(super) fn simulate(tasks: &impl Tasks, times: &[Duration], workers: usize) -> Duration {
    let (queue, mut earlier, mut running) = (Queue::new(tasks), Vec::new(), BinaryHeap::new());
    let (mut now, mut left) = (Duration::ZERO, times.len());
    // When each of the workers that were last called comes. One that has just finished is awake.
    let (mut called, mut is_awake) = ([Duration::ZERO; MOST_CALLED], true);
    while left > 0 {
        while let Some(task) = (running.len() < workers).then(|| queue.take(&mut earlier)).flatten() {
            let mut start = now;
            if !std::mem::take(&mut is_awake) {
                called.rotate_left(1);
                start = called[MOST_CALLED - 1].max(now) + WAKING;
                called[MOST_CALLED - 1] = start;
            }
            running.push(Reverse((start + times.get(task).copied().unwrap_or_default(), task)));
        }
        let Some(Reverse((end, task))) = running.pop() else { break };
        queue.finish(task, &mut earlier);
        (now, left, is_awake) = (end, left - usize::from(task < times.len()), true);
    }
    now
}
