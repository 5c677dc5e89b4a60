//! Solves tails side by side, each after those that it loses one cell to, and hands them to a sink in batches.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{child::Kept, proof, size::FIXED_BYTES};
use crate::{
    position::tails::{MAX_COLUMNS, Offsets, Tails},
    run::{Error, Result, Run, Tasks, vector::dispatch},
    solve::sink::{Handover, Sink},
};

/// Several layers of tails, which is what lets many be solved at once.
const WINDOW_BATCHES: usize = 512;
/// Tails that feed one more worker.
const TAILS_A_WORKER: usize = 256;
/// A worker's own memory for each column of its tail: the offsets as they grow, their copy, and the states seen.
const WORKER_BYTES_A_COLUMN: u64 = 8;

/// Gives the tail of a rank, if it was solved before.
pub(crate) type Earlier<'a> = &'a (dyn Fn(usize) -> Result<Option<Offsets>> + Sync);

/// What to solve.
#[derive(Clone, Copy)]
pub(crate) struct TailSweep<'a> {
    pub tails: &'a Tails,
    /// No later column is needed.
    pub last_column: u64,
    /// The most columns that one tail may take.
    pub most_columns: u64,
    /// The tails in a batch.
    pub batch: usize,
    pub earlier: Earlier<'a>,
}

impl<'a> TailSweep<'a> {
    /// Every column of these `tails`, from nothing.
    pub fn new(tails: &'a Tails, batch: usize) -> Self {
        Self { tails, last_column: u64::MAX, most_columns: MAX_COLUMNS, batch, earlier: &|_| Ok(None) }
    }

    /// As many of the run's threads as it can use.
    pub fn workers(tails: &Tails, run: &Run) -> usize {
        tails.count().div_ceil(TAILS_A_WORKER).min(run.threads())
    }

    /// Solves the tails, as one stage of progress with this `name`. It stops when they pass the memory budget.
    pub fn solve(self, name: &str, sink: &impl Sink<Arc<Offsets>>, run: &Run) -> Result<Vec<Arc<Offsets>>> {
        let count = self.tails.count();
        let bytes = FIXED_BYTES + (count * size_of::<OnceLock<Kept>>()) as u64;
        run.require_memory(name, bytes)?;
        run.observer().begin(name, (0..count.div_ceil(self.batch)).map(|batch| self.weight(batch)).sum());
        let solved = (0..count).map(|_| OnceLock::new()).collect();
        let parts = Handover::new(WINDOW_BATCHES + 2);
        let tasks = TailTasks { sweep: self, solved, bytes: bytes.into(), parts, sink, run };
        run.perform(&tasks, Self::workers(self.tails, run))?;
        Ok(tasks.solved.into_iter().filter_map(|kept| Some(kept.into_inner()?.offsets)).collect())
    }

    /// A batch's share of the progress bar. Longer tails have more children, and settle later.
    fn weight(&self, batch: usize) -> u64 {
        let length = self.tails.rows(batch * self.batch)[0] as f64 / self.tails.outline()[0].max(1) as f64;
        1 + (1000.0 * length.powi(4)) as u64
    }
}

/// For each batch: a task for each of its tails, one that prepares it, and one that commits it.
struct TailTasks<'a, S: Sink<Arc<Offsets>>> {
    sweep: TailSweep<'a>,
    solved: Vec<OnceLock<Kept>>,
    /// The memory of what is solved.
    bytes: AtomicU64,
    parts: Handover<S::Part>,
    sink: &'a S,
    run: &'a Run,
}

enum Task {
    Solve(usize),
    Prepare(usize),
    Commit(usize),
    /// In the place of a tail that the last batch lacks.
    Nothing,
}

impl<S: Sink<Arc<Offsets>>> TailTasks<'_, S> {
    fn task(&self, number: usize) -> Task {
        let size = self.sweep.batch;
        match (number / (size + 2), number % (size + 2)) {
            (batch, step) if step == size => Task::Prepare(batch),
            (batch, step) if step > size => Task::Commit(batch),
            (batch, step) if batch * size + step < self.solved.len() => Task::Solve(batch * size + step),
            _ => Task::Nothing,
        }
    }

    fn kept(&self, rank: usize) -> &Kept {
        self.solved[rank].get().expect("a task waits on the tails that it reads")
    }

    fn solve(&self, rank: usize, scratch: &mut Vec<u16>) -> Result<()> {
        let TailSweep { tails, last_column, most_columns, earlier, .. } = self.sweep;
        let name = || tails.rows(rank).iter().map(u64::to_string).collect::<Vec<_>>().join(",");
        let require_memory = |bytes: u64| match bytes > self.run.memory() {
            true => self.run.require_memory(format_args!("going on to the tail {}", name()), bytes),
            false => Ok(()),
        };
        let check = |columns: usize| {
            if columns as u64 >= most_columns {
                let limit = format!("the limit of {most_columns} columns");
                return Err(Error::limit(format!("the tail {} neither ends nor repeats within {limit}", name())));
            }
            require_memory(self.bytes.load(Relaxed) + WORKER_BYTES_A_COLUMN * columns as u64)?;
            self.run.check_cancelled()
        };
        let earlier = earlier(rank)?;
        let kept = dispatch(
            self.run.cpu(),
            #[inline(always)]
            || match earlier {
                Some(offsets) => Ok(Kept::new(offsets)),
                None => Ok(Kept::new(proof::solve((tails, rank, last_column), |it| self.kept(it), scratch, check)?)),
            },
        )?;
        require_memory(self.bytes.fetch_add(kept.bytes(), Relaxed) + kept.bytes())?;
        self.solved[rank].get_or_init(|| kept);
        Ok(())
    }

    fn ranks(&self, batch: usize) -> std::ops::Range<usize> {
        batch * self.sweep.batch..self.solved.len().min((batch + 1) * self.sweep.batch)
    }
}

impl<S: Sink<Arc<Offsets>>> Tasks for TailTasks<'_, S> {
    type Worker = Vec<u16>;

    fn count(&self) -> usize {
        self.solved.len().div_ceil(self.sweep.batch) * (self.sweep.batch + 2)
    }

    fn window(&self) -> usize {
        WINDOW_BATCHES * (self.sweep.batch + 2)
    }

    fn waits_on(&self, task: usize, earlier: &mut Vec<usize>) {
        let (tails, size) = (self.sweep.tails, self.sweep.batch);
        match self.task(task) {
            Task::Solve(rank) => {
                let mut rows = tails.rows(rank);
                for row in 0..rows.len() {
                    if rows[row] > rows.get(row + 1).copied().unwrap_or(0) {
                        rows[row] -= 1;
                        earlier.push(tails.rank(&rows) + tails.rank(&rows) / size * 2);
                        rows[row] += 1;
                    }
                }
            }
            Task::Prepare(_) => earlier.extend(task - size..task),
            Task::Commit(_) => earlier.extend([task - 1].into_iter().chain(task.checked_sub(size + 2))),
            Task::Nothing => {}
        }
    }

    fn worker(&self) -> Result<Vec<u16>> {
        Ok(Vec::new())
    }

    fn perform(&self, task: usize, scratch: &mut Vec<u16>) -> Result<()> {
        match self.task(task) {
            Task::Solve(rank) => self.solve(rank, scratch)?,
            Task::Prepare(batch) => {
                let offsets = Vec::from_iter(self.ranks(batch).map(|rank| self.kept(rank).offsets.clone()));
                self.parts.put(batch, self.sink.prepare(batch, &offsets)?);
            }
            Task::Commit(batch) => {
                self.sink.commit(vec![self.parts.take(batch)])?;
                self.run.observer().advance(self.sweep.weight(batch));
            }
            Task::Nothing => {}
        }
        Ok(())
    }
}
