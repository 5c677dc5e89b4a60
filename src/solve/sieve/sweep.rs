//! One run of the sieve: sets out its carries, and hands its tiles to the scheduler.

use std::{ops::Range, path::Path};

use bytemuck::cast_slice_mut;

use super::{
    keep::{Kept, space_words},
    places::PlaceRanks,
    plan::SievePlan,
    rebuild::Rebuilt,
    ring::Rings,
    tile::{TileSolver, Workspace},
};
use crate::{
    run::{
        Result, Run,
        mapping::{map_memory, map_scratch_file, touch_pages},
        vector::{Lanes, with_lanes},
    },
    solve::{
        ranked::{self, Flow, SolvedPrefix, TileRanks, Tiles},
        sink::Sink,
        tiling::Tiling,
    },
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
    let flow = Flow { workers: shares.workers, window, group_tiles: shares.group_tiles };
    with_lanes!(run.cpu(), |lanes| {
        let kept = Kept::new(lanes, ranker, places, cast_slice_mut(&mut space), words);
        let rebuilt = rebuilt.as_ref();
        let solver = TileSolver { plan, tiling, lanes, kept, carries: offsets, rebuilt, place_ranks, solved };
        ranked::perform(&solver, sink, flow, run)
    })
}

impl<'a, L: Lanes> Tiles for TileSolver<'a, L> {
    type Workspace = Workspace<'a>;

    fn len(&self) -> usize {
        self.tiling.len()
    }

    fn ranks(&self, tile: usize) -> Range<u64> {
        self.tiling.ranks(tile)
    }

    fn waits_on(&self, tile: usize, visit: impl FnMut(usize)) {
        self.tiling.waits_on(tile, visit);
    }

    fn workspace(&self) -> Result<Workspace<'a>> {
        Workspace::new(self.plan)
    }

    fn solve(&self, tile: usize, workspace: &mut Workspace<'a>) -> Result<TileRanks> {
        // SAFETY: only `sweep` makes a solver, and gives it to the scheduler. That runs a tile once, after those it
        // waits on, and within the rings' window.
        #[allow(unsafe_code)]
        unsafe {
            TileSolver::solve(self, tile, workspace)
        }
    }
}
