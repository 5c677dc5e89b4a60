//! One run of the sieve, as tasks for the scheduler: each group of tiles, and then its way to the sink.

use std::{ops::Range, path::Path};

use bytemuck::cast_slice_mut;

use super::{
    keep::{Kept, space_words},
    places::PlaceRanks,
    plan::SievePlan,
    rebuild::Rebuilt,
    ring::Rings,
    stream::Stream,
    tile::{SolvedPrefix, TileSolver, Workspace},
};
use crate::{
    run::{
        Result, Run, Tasks,
        mapping::{map_memory, map_scratch_file, touch_pages},
        vector::{Lanes, with_lanes},
    },
    solve::{sink::Sink, tiling::Tiling},
};

/// Gives every P rank of the planned board to `sink`, with those that are `solved` already. What
/// passes the memory budget goes to nameless files in `scratch_folder`.
pub(crate) fn sweep(
    plan: &SievePlan,
    solved: Option<&dyn SolvedPrefix>,
    sink: &impl Sink<u64>,
    scratch_folder: &Path,
    run: &Run,
) -> Result<()> {
    let (SievePlan { ranker, places, shares, .. }, cuts) = (plan, plan.cuts());
    run.observer().begin("solving", ranker.positions());
    if ranker.rows() == 1 {
        // One row needs no tiles: its first position is P, and every longer one has a move to that.
        sink.commit(vec![sink.prepare(0, &[1])?])?;
        run.observer().advance(ranker.positions());
        return Ok(());
    }
    let tiling = &Tiling::new(ranker, &cuts);
    let Rings { offsets, words, window } = Rings::within(plan, tiling);
    let bytes = 8 * space_words(words);
    let mut space = if shares.keeps_on_disk { map_scratch_file(scratch_folder, bytes)? } else { map_memory(bytes)? };
    if shares.workers > 1 && !shares.keeps_on_disk {
        // A stretch is first written on the longest chain of tiles, where every worker would wait for its pages.
        touch_pages(vec![&mut space], run)?;
    }
    let rebuilt = (shares.rebuilt_rows > 0).then(|| Rebuilt::new(plan, scratch_folder, run)).transpose()?;
    let place_ranks = PlaceRanks::new(ranker, places, |rows| cuts.widest_piece(rows));
    let group_tiles = shares.group_tiles;
    let stream = Stream::new(sink, window + group_tiles, window / group_tiles + 2);
    with_lanes!(run.cpu(), |lanes| {
        let kept = Kept::new(lanes, ranker, places, cast_slice_mut(&mut space), words);
        let rebuilt = rebuilt.as_ref();
        let solver = TileSolver { plan, tiling, lanes, kept, carries: offsets, rebuilt, place_ranks, solved };
        run.perform(&SieveTasks { solver, stream, group_tiles, window, run }, shares.workers)
    })
}

struct SieveTasks<'a, L, K: Sink<u64>> {
    solver: TileSolver<'a, L>,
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

impl<L, K: Sink<u64>> SieveTasks<'_, L, K> {
    fn tiles(&self, group: usize) -> Range<usize> {
        group * self.group_tiles..((group + 1) * self.group_tiles).min(self.solver.tiling.len())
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

impl<'a, L: Lanes, K: Sink<u64>> Tasks for SieveTasks<'a, L, K> {
    type Worker = Workspace<'a>;

    fn count(&self) -> usize {
        self.task_of(self.solver.tiling.len() - 1) + 1 + LAST_STEPS.len()
    }

    fn window(&self) -> usize {
        self.window
    }

    fn waits_on(&self, task: usize, earlier: &mut Vec<usize>) {
        let (group, step) = self.step(task);
        // The steps of the group before, from its first on.
        let before = |step: usize| (group > 0).then(|| self.task_of(self.tiles(group).start) - LAST_STEPS.len() + step);
        match step {
            Step::Solve(tile) => self.solver.tiling.waits_on(tile, |other| earlier.push(self.task_of(other))),
            Step::Order => earlier.extend((task - self.tiles(group).len()..task).chain(before(0))),
            Step::Prepare => earlier.push(task - 1),
            Step::Commit => earlier.extend(before(2).into_iter().chain([task - 1])),
        }
    }

    fn worker(&self) -> Result<Workspace<'a>> {
        Workspace::new(self.solver.plan)
    }

    fn perform(&self, task: usize, workspace: &mut Workspace<'a>) -> Result<()> {
        let ((group, step), tiling) = (self.step(task), self.solver.tiling);
        let tiles = self.tiles(group);
        match step {
            Step::Solve(tile) => {
                // SAFETY: the scheduler runs a tile once, after those it waits on, and within the rings' window.
                #[allow(unsafe_code)]
                self.stream.add(tile, unsafe { self.solver.solve(tile, workspace) }?);
            }
            Step::Order => {
                self.run.observer().advance(tiling.ranks(tiles.end - 1).end - tiling.ranks(tiles.start).start);
                self.stream.order(group, tiles.clone(), tiles.end == tiling.len());
            }
            Step::Prepare => self.solver.lanes.enter(
                #[inline(always)]
                || self.stream.prepare(group, &mut workspace.ranks),
            )?,
            Step::Commit => self.stream.commit(group)?,
        }
        Ok(())
    }
}
