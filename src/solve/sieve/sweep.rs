//! One run of the sieve: its workers, and what each does with a task.

use std::{ops::Range, path::Path};

use bytemuck::cast_slice_mut;
use memmap2::MmapMut;

use super::{
    Plan, Profile, Sink,
    bits::{Sizes, set},
    keep::Kept,
    kernel::{Block, Found, Kernel},
    rebuild::{Rebuilt, paged_words},
    schedule::Schedule,
    simd::Simd,
    slots::Slots,
    stream::TaskRanks,
    tiling::{Task, Tiling},
};
use crate::run::{
    Result, Run,
    mapping::{map_memory, touch_pages},
    vector::with_lanes,
};

/// P-positions that an earlier run found. The sweep passes them on without solving them again.
pub trait Known: Sync {
    /// The first rank whose outcome is not known.
    fn end(&self) -> u64;

    /// Appends the P ranks within `span`, in order.
    fn p_ranks(&self, span: Range<u64>, ranks: &mut Vec<u64>) -> Result<()>;
}

/// Gives every P rank of the planned board to `sink`. What passes the memory budget goes to
/// nameless files in `scratch_folder`.
pub fn sweep(
    plan: &Plan,
    known: Option<&dyn Known>,
    sink: &impl Sink,
    scratch_folder: &Path,
    run: &Run,
) -> Result<Profile> {
    run.observer().begin("solving", plan.ranker.positions());
    if plan.ranker.rows() == 1 {
        // One row needs no tiles: its first position is P, and every longer one has a move to that.
        sink.commit(sink.prepare(0, &[1])?)?;
        run.observer().advance(plan.ranker.positions());
        return Ok(Profile::default());
    }
    let tiling = Tiling::new(plan);
    let sizes = Sizes::new(&plan.ranker, tiling.tile_rows());
    let sweep = Sweep { plan, tiling: &tiling, sizes: &sizes, known, sink, scratch_folder, run };
    with_lanes!(run.cpu(), |simd| sweep.run(simd))
}

/// A way to come by the carries of each tile. A worker takes the tiles of a task in order.
pub(super) trait CarrySource<S: Simd>: Sync {
    /// A worker's own state.
    type Local;

    fn local(&self) -> Result<Self::Local>;

    /// `solving` is false for a task that is known, whose tiles are only recorded.
    fn begin_task(&self, _local: &mut Self::Local, _task: &Task, _solving: bool) {}

    /// Fills in `won` for the tile under `top`, and returns a rank below which all is won.
    fn gather(&self, local: &mut Self::Local, top: &[u64], kernel: &Kernel<'_, S>, won: &mut [u64]) -> usize;

    /// The set that the tile after the one under `top` will read from memory, if that is known.
    fn upcoming(&self, _top: &[u64]) -> Option<*const u64> {
        None
    }

    /// Takes the P-positions of the tile under `top`, for the tiles that wait on it.
    fn record(&self, local: &mut Self::Local, top: &[u64], found: &[u32]);

    fn end_task(&self, _local: &mut Self::Local, _task: &Task) -> Result<()> {
        Ok(())
    }
}

struct Sweep<'a, K> {
    plan: &'a Plan,
    tiling: &'a Tiling<'a>,
    sizes: &'a Sizes,
    known: Option<&'a dyn Known>,
    sink: &'a K,
    scratch_folder: &'a Path,
    run: &'a Run,
}

struct Worker<L> {
    local: L,
    won: MmapMut,
    scratch: MmapMut,
    found: Found,
}

impl<K: Sink> Sweep<'_, K> {
    fn run<S: Simd>(self, simd: S) -> Result<Profile> {
        let Self { plan, tiling, sizes, scratch_folder, .. } = self;
        let Some(window) = plan.window else {
            return self.run_workers(simd, &Rebuilt::new(simd, plan, tiling, sizes, scratch_folder));
        };
        let mut space = window.space(&plan.ranker, (plan.scratch_bytes > 0).then_some(scratch_folder))?;
        if plan.workers > 1 && plan.scratch_bytes == 0 {
            // A slot is first written on the longest chain of tiles, where every worker would wait for its pages.
            touch_pages(&mut space, self.run)?;
        }
        let (slots, known_end) = (Slots::new(tiling, sizes, window, &mut space), self.known.map_or(0, Known::end));
        self.run_workers(simd, &Kept { simd, tiling, sizes, slots, known_end })
    }

    fn run_workers<S: Simd, C: CarrySource<S, Local: Send>>(&self, simd: S, carries: &C) -> Result<Profile> {
        let (rows, width) = (self.tiling.tile_rows(), self.plan.ranker.cols() as usize);
        let (kernel, schedule) =
            (Kernel::new(simd, self.sizes, rows), Schedule::new(self.plan, self.tiling, self.sink));
        let worker = |_| {
            let won = map_memory(8 * paged_words(self.sizes.within(rows, width)))?;
            Ok(Worker { local: carries.local()?, won, scratch: kernel.scratch(rows, width)?, found: Found::default() })
        };
        let workers: Vec<_> = (0..self.run.threads().min(self.plan.workers)).map(worker).collect::<Result<_>>()?;
        self.run.install(|| {
            let (kernel, schedule) = (&kernel, &schedule);
            rayon::scope(|scope| {
                for mut worker in workers {
                    scope.spawn(move |_| {
                        schedule.work(self.run, |task| self.run_task(task, kernel, carries, &mut worker))
                    });
                }
            });
            Ok(())
        })?;
        schedule.finish()
    }

    fn run_task<S: Simd, C: CarrySource<S>>(
        &self,
        task: &Task,
        kernel: &Kernel<'_, S>,
        carries: &C,
        worker: &mut Worker<C::Local>,
    ) -> Result<TaskRanks> {
        let Worker { local, won, scratch, found } = worker;
        let (ranker, rows, last) = (&self.plan.ranker, self.tiling.tile_rows(), task.top.len() - 1);
        let above = ranker.rank(&task.top[..last]);
        let tile_start = |width| above + ranker.below(rows + 1, width);
        let span = tile_start(task.widths.start)..tile_start(task.widths.end);
        let known = self.known.filter(|known| span.end <= known.end());
        let (mut top, mut known_ranks, mut tiles) = (task.top.clone(), Vec::new(), Vec::new());
        known.map(|known| known.p_ranks(span.clone(), &mut known_ranks)).transpose()?;
        carries.begin_task(local, task, known.is_none());
        found.clear();
        for width in task.widths.clone() {
            let (start, end, before) = (tile_start(width), tile_start(width + 1), found.ranks().len());
            top[last] = width;
            if known.is_some() {
                let in_tile = known_ranks[before..].iter().take_while(|&&rank| rank < end);
                in_tile.for_each(|rank| found.push((rank - start) as usize));
            } else {
                let won = cast_slice_mut(won);
                let first_open = carries.gather(local, &top, kernel, won);
                if start == 0 {
                    // The empty board is won: the opponent ate the poison.
                    set(won, 0);
                }
                if (first_open as u64) < end - start {
                    let upcoming = carries.upcoming(&top).unwrap_or(won.as_ptr());
                    let block = Block { rows, width: width as usize, won, first_open, base: 0, upcoming };
                    kernel.solve(block, cast_slice_mut(scratch), found);
                }
            }
            carries.record(local, &top, &found.ranks()[before..]);
            tiles.extend((found.ranks().len() > before).then_some((start, found.ranks().len())));
        }
        carries.end_task(local, task)?;
        self.run.observer().advance(span.end - span.start);
        Ok(TaskRanks { in_tiles: found.ranks().to_vec(), tiles })
    }
}
