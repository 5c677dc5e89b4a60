//! One run of the sieve: sets out its carries, and hands its tiles to the scheduler.

use std::{ops::Range, path::Path};

use bytemuck::cast_slice_mut;

use super::{
    keep::{Kept, space_words},
    keys::KeyedTiles,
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
        ranked::{
            self, Borrowed, Flow, TileRanks, Tiles,
            shared::{Role, Route},
        },
        sink::Sink,
        tiling::Tiling,
    },
};

/// Gives every P rank of the planned board to `sink`, with those that are solved already. What
/// passes the memory budget goes to nameless files in `scratch_folder`.
pub(crate) fn sweep(
    plan: &SievePlan,
    role: Role<'_>,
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
    plan.check_limits()?;
    let tiling = &Tiling::new(ranker, &cuts);
    let rebuilt = (shares.rebuilt_rows > 0).then(|| Rebuilt::new(plan, scratch_folder, run)).transpose()?;
    let (solved, keyed) = (role.solved(), rebuilt.as_ref().map(|rebuilt| KeyedTiles { plan, tiling, rebuilt }));
    let shared = role.into_part().map(|part| {
        let keyed = keyed.as_ref().expect("a plan for several processes rebuilds some rows");
        Route::new(keyed, shares.keys.terms, &part, run).map(|route| (route, &keyed.rebuilt.shelf, part))
    });
    let shared = shared.transpose()?;
    let task_of = |tile: usize| shared.as_ref().map_or(Some(tile), |(route, ..)| route.task_of(tile));
    let Rings { offsets, words, window } = Rings::within(plan, tiling, task_of);
    let bytes = 8 * space_words(words);
    let mut space = if shares.keeps_on_disk { map_scratch_file(scratch_folder, bytes)? } else { map_memory(bytes)? };
    if shares.workers > 1 && !shares.keeps_on_disk {
        // A stretch is first written on the longest chain of tiles, where every worker would wait for its pages.
        touch_pages(vec![&mut space], run)?;
    }
    let place_ranks = PlaceRanks::new(ranker, places, |rows| cuts.widest_piece(rows));
    let flow = Flow { workers: shares.workers, window, group_tiles: shares.group_tiles };
    with_lanes!(run.cpu(), |lanes| {
        let kept = Kept::new(lanes, ranker, places, cast_slice_mut(&mut space), words);
        let rebuilt = rebuilt.as_ref();
        let solver = TileSolver { plan, tiling, lanes, kept, carries: offsets, rebuilt, place_ranks, solved };
        match shared {
            Some((route, shelf, part)) => route.perform(&solver, shelf, part, sink, flow, run),
            None => ranked::perform(&solver, sink, flow, run),
        }
    })
}

impl<L: Lanes> Tiles for TileSolver<'_, L> {
    type Workspace = Workspace;

    fn len(&self) -> usize {
        self.tiling.len()
    }

    fn ranks(&self, tile: usize) -> Range<u64> {
        self.tiling.ranks(tile)
    }

    fn waits_on(&self, tile: usize, visit: impl FnMut(usize)) {
        self.tiling.waits_on(tile, visit);
    }

    fn workspace(&self) -> Result<Workspace> {
        Workspace::new(self.plan)
    }

    fn solve(&self, tile: usize, borrowed: &Borrowed, workspace: &mut Workspace) -> Result<TileRanks> {
        // SAFETY: only `sweep` makes a solver, and gives it to the scheduler. That runs a tile once, after those it
        // waits on, and within the rings' window.
        #[allow(unsafe_code)]
        unsafe {
            TileSolver::solve(self, tile, borrowed, workspace)
        }
    }
}
