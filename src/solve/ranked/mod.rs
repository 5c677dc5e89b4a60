//! What the solvers of outcomes by rank share, whatever their geometry. Each cuts its ranks into [`Tiles`]. Those
//! become tasks for the scheduler: each group of tiles, and then the way of its P ranks to a sink.

mod borrowed;
pub(super) mod cell;
pub(crate) mod shared;
mod shelf;
mod stream;

use std::ops::Range;

use self::stream::Stream;
pub(crate) use self::stream::{BATCH_RANKS, TileRanks};
pub(crate) use self::{borrowed::Borrowed, shelf::Shelf};
use super::sink::Sink;
use crate::run::{Result, Run, Tasks, vector::dispatch};

/// P-positions that an earlier run found. The sweep passes them on without solving them again.
pub(crate) trait SolvedPrefix: Sync {
    /// The first rank whose outcome is not known.
    fn end(&self) -> u64;

    /// Appends the P ranks within `span`, in order.
    fn p_ranks(&self, span: Range<u64>, ranks: &mut Vec<u64>) -> Result<()>;
}

/// A solver whose ranks are cut into runs, numbered in order.
pub(crate) trait Tiles: Sync {
    /// One thread's scratch space.
    type Workspace;

    fn len(&self) -> usize;

    fn ranks(&self, tile: usize) -> Range<u64>;

    /// Visits earlier tiles that must be done before `tile`.
    fn waits_on(&self, tile: usize, visit: impl FnMut(usize));

    fn workspace(&self) -> Result<Self::Workspace>;

    /// Is called once for each tile, after those that it waits on. The lists that it reads are on the solver's
    /// own [`Shelf`], or else `borrowed`.
    fn solve(&self, tile: usize, borrowed: &Borrowed, workspace: &mut Self::Workspace) -> Result<TileRanks>;
}

/// How tiles pass through the scheduler.
#[derive(Clone, Copy)]
pub(crate) struct Flow {
    pub workers: usize,
    /// How many tasks may be under way.
    pub window: usize,
    /// The tiles that go to the sink together.
    pub group_tiles: usize,
}

/// Solves every tile, and gives their P ranks to `sink` in order.
pub(crate) fn perform(solver: &impl Tiles, sink: &impl Sink<u64>, flow: Flow, run: &Run) -> Result<()> {
    let Flow { workers, window, group_tiles } = flow;
    let stream = Stream::new(sink, window + group_tiles, window / group_tiles + 2);
    run.perform(&TileTasks { solver, stream, group_tiles, window, run }, workers)
}

struct TileTasks<'a, T, K: Sink<u64>> {
    solver: &'a T,
    stream: Stream<'a, K>,
    group_tiles: usize,
    window: usize,
    run: &'a Run,
}

/// The tasks of a group are those of its tiles, and then these three.
#[derive(Clone, Copy)]
enum Step {
    Solve(usize),
    Order,
    Prepare,
    Commit,
}

const LAST_STEPS: [Step; 3] = [Step::Order, Step::Prepare, Step::Commit];

impl<T: Tiles, K: Sink<u64>> TileTasks<'_, T, K> {
    fn tiles(&self, group: usize) -> Range<usize> {
        group * self.group_tiles..((group + 1) * self.group_tiles).min(self.solver.len())
    }

    fn task_of(&self, tile: usize) -> usize {
        tile + tile / self.group_tiles * LAST_STEPS.len()
    }

    fn step(&self, task: usize) -> (usize, Step) {
        let stride = self.group_tiles + LAST_STEPS.len();
        let (tiles, index) = (self.tiles(task / stride), task % stride);
        (
            task / stride,
            index.checked_sub(tiles.len()).map_or(Step::Solve(tiles.start + index), |last| LAST_STEPS[last]),
        )
    }
}

impl<T: Tiles, K: Sink<u64>> Tasks for TileTasks<'_, T, K> {
    /// With room for a batch.
    type Worker = (T::Workspace, Vec<u64>);

    fn count(&self) -> usize {
        self.task_of(self.solver.len() - 1) + 1 + LAST_STEPS.len()
    }

    fn window(&self) -> usize {
        self.window
    }

    fn waits_on(&self, task: usize, earlier: &mut Vec<usize>) {
        let (group, step) = self.step(task);
        // The steps of the group before, from its first on.
        let before = |step: usize| (group > 0).then(|| self.task_of(self.tiles(group).start) - LAST_STEPS.len() + step);
        match step {
            Step::Solve(tile) => self.solver.waits_on(tile, |other| earlier.push(self.task_of(other))),
            Step::Order => earlier.extend((task - self.tiles(group).len()..task).chain(before(0))),
            Step::Prepare => earlier.push(task - 1),
            Step::Commit => earlier.extend(before(2).into_iter().chain([task - 1])),
        }
    }

    fn worker(&self) -> Result<Self::Worker> {
        self.solver.workspace().map(|workspace| (workspace, Vec::new()))
    }

    fn perform(&self, task: usize, (workspace, batch): &mut Self::Worker) -> Result<()> {
        let ((group, step), solver) = (self.step(task), self.solver);
        let tiles = self.tiles(group);
        match step {
            Step::Solve(tile) => self.stream.add(tile, solver.solve(tile, &Borrowed::default(), workspace)?),
            Step::Order => {
                self.run.observer().advance(solver.ranks(tiles.end - 1).end - solver.ranks(tiles.start).start);
                self.stream.order(group, tiles.clone(), tiles.end == solver.len());
            }
            Step::Prepare => dispatch(
                self.run.cpu(),
                #[inline(always)]
                || self.stream.prepare(group, batch),
            )?,
            Step::Commit => self.stream.commit(group)?,
        }
        Ok(())
    }
}
