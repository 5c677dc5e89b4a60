//! The sweep of every engine that finds P-positions by rank, whatever its geometry.
//!
//! A [`Solver`] cuts its ranks into tiles, each a run of *pieces*. A piece leaves a list of its P-positions, which is
//! kept until the last layer that reads it. The worker that solves a tile also packs it for the table. A tile whose
//! ranks an earlier run has stored is read, and not solved. Several processes divide each layer among them.

mod exchange;
mod lists;
mod packing;
mod shares;
#[cfg(test)]
pub(crate) mod testing;
mod tiling;

use std::{
    path::Path,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use self::{exchange::Exchange, lists::LiveLists, tiling::TileBatch};
pub(crate) use self::{
    exchange::Peers,
    lists::{List, TileLists},
    packing::Packing,
    shares::{Footprint, Shares},
    tiling::Tiling,
};
use super::{Workers, in_layers, in_one_layer};
use crate::{
    file::{StoredRanks, Tally, compressed::Block},
    run::{Result, Run},
};

pub(crate) trait Solver: Sync {
    /// One thread's scratch space.
    type Workspace: Send;

    fn tiling(&self) -> &Tiling;

    /// Whether any tile reads a list.
    fn has_lists(&self) -> bool;

    /// Visits the pieces whose lists `tile` reads. Each is its own, or of a lower layer.
    fn for_each_read(&self, tile: usize, visit: impl FnMut(usize));

    fn workspace(&self) -> Result<Self::Workspace>;

    /// Is called once for each tile, after all of the lower layers. If the solver has lists, it adds that of each piece.
    /// If the ranks are known, it reads none.
    fn solve(&self, tile: usize, lists: &mut TileLists<'_>, ranks: TileRanks<'_>, space: &mut Self::Workspace);
}

/// The P ranks of a tile, in order.
pub(crate) enum TileRanks<'a> {
    Known(&'a [u64]),
    Wanted(&'a mut Vec<u64>),
}

pub(crate) struct OutcomeSweep<'a, 'b> {
    pub shares: Shares,
    /// What earlier runs have found.
    pub stored: &'a [&'a StoredRanks<'a>],
    pub packing: Packing<'b>,
    /// Takes the blocks, in an order that depends on the tiling alone.
    pub write: &'a mut (dyn FnMut(Vec<Block>) -> Result<()> + Send),
    /// LiveLists that pass the memory budget go to nameless files here.
    pub scratch_folder: &'a Path,
    pub run: &'a Run,
}

struct Workspace<W> {
    solver: W,
    ranks: Vec<u64>,
}

impl OutcomeSweep<'_, '_> {
    /// Returns the tally of the P ranks that are packed. With `peers`, only the first gets any.
    pub fn solve<S: Solver>(self, solver: &S, peers: Option<Peers<'_>>) -> Result<Tally> {
        let Self { shares, stored, mut packing, write, scratch_folder, run } = self;
        let tiling = solver.tiling();
        let stored_of = |tile: usize| stored.iter().find(|stored| stored.covers(&tiling.ranks(tile)));
        run.observer().begin("solving", tiling.positions());
        let mut lists = LiveLists::new(last_readers(solver, shares.workers, run)?, shares.list_memory, scratch_folder);
        let exchange = peers.map(|peers| Exchange::start(peers, tiling, |tile| stored_of(tile).is_some()));
        let mut exchange = exchange.transpose()?;
        let mut batches = tiling.batches(shares.batch_tiles);
        let mut tally = Tally::default();

        let next_batch = |workers: &Workers<'_, Workspace<S::Workspace>>| {
            let Some(TileBatch { mut tiles, layer_ended }) = batches.next() else { return Ok(None) };
            let order = tiles.clone();
            tiles.sort_unstable();
            if let Some(exchange) = &mut exchange {
                exchange.borrow_lists(
                    &mut tiles,
                    |tile, visit| for_each_earlier_read(solver, tile, visit),
                    &mut lists,
                )?;
            }

            let packers = packing.packers(tiling, &tiles);
            let solved = workers.solve(packers, |packer, Workspace { solver: space, ranks }| {
                ranks.clear();
                let mut tile_lists = TileLists::new(&lists, tiling.pieces(packer.tile).start);
                let tile_ranks = match stored_of(packer.tile) {
                    Some(stored) => stored.read(packer.span.clone(), ranks).map(|()| TileRanks::Known(ranks))?,
                    None => TileRanks::Wanted(ranks),
                };
                solver.solve(packer.tile, &mut tile_lists, tile_ranks, space);
                Ok((packer.pack(ranks, run)?, tile_lists.into_read()))
            })?;
            let (mut packed, new_lists): (Vec<_>, Vec<_>) = solved.into_iter().unzip();
            let mut new_lists = Vec::from_iter(new_lists.into_iter().flatten());

            if let Some(exchange) = &mut exchange {
                let from_others = exchange.deliver(&mut packed, &mut new_lists)?;
                packed.extend(packing.adopt(tiling, from_others, workers, run)?);
                packed.sort_unstable_by_key(|packed| packed.tile);
            }
            if let Some(layer) = layer_ended {
                lists.drop_after(layer);
            }
            lists.keep(new_lists)?;
            packing.merge(tiling, &packed, workers)?;
            tally = packed.iter().fold(tally, |tally, packed| tally.merge(packed.tally));
            run.observer()
                .advance(order.iter().map(|&tile| tiling.ranks(tile)).map(|span| span.end - span.start).sum());

            let mut blocks = Vec::new();
            for tile in order {
                if let Ok(index) = packed.binary_search_by_key(&tile, |packed| packed.tile) {
                    blocks.append(&mut packed[index].blocks);
                }
            }
            Ok(Some(blocks))
        };
        let new_workspace = || Ok(Workspace { solver: solver.workspace()?, ranks: Vec::new() });
        in_layers(run, shares.workers, new_workspace, next_batch, write)?;
        Ok(tally)
    }
}

/// For each piece, the last layer that reads its list, or 0 if none does.
fn last_readers(solver: &impl Solver, workers: usize, run: &Run) -> Result<Vec<u32>> {
    const TILES_AT_A_TIME: usize = 256;
    if !solver.has_lists() {
        return Ok(Vec::new());
    }
    let tiling = solver.tiling();
    let last = Vec::from_iter((0..tiling.piece_count()).map(|_| AtomicU32::new(0)));
    let note_reads = |part: usize, (): &mut ()| {
        // From the last tile down, so that most notes are only read.
        for tile in (0..tiling.len()).rev().skip(part * TILES_AT_A_TIME).take(TILES_AT_A_TIME) {
            let layer = tiling.layer(tile) as u32;
            for_each_earlier_read(solver, tile, |piece| {
                if last[piece].load(Relaxed) < layer {
                    last[piece].fetch_max(layer, Relaxed);
                }
            });
        }
        Ok(())
    };
    in_one_layer(run, workers, tiling.len().div_ceil(TILES_AT_A_TIME), || Ok(()), note_reads)?;
    Ok(last.into_iter().map(AtomicU32::into_inner).collect())
}

/// Visits the pieces of other tiles whose lists `tile` reads.
fn for_each_earlier_read(solver: &impl Solver, tile: usize, mut visit: impl FnMut(usize)) {
    let first_own = solver.tiling().pieces(tile).start;
    solver.for_each_read(tile, |piece| {
        if piece < first_own {
            visit(piece);
        }
    });
}
