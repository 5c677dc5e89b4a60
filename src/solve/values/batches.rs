//! The method for most boards: each tile is one block, and gathers its summaries from earlier codes.
//!
//! A bite in a tile's top rows lowers their area. So tiles of equal top area do not wait on each
//! other, and those of one shape form *batches*, which [`lanes`](super::lanes) solves all at once.
//! Batches are drawn from one *stage* of ranks at a time, so that the table grows as they are solved.
#![allow(unsafe_code)]

use std::ops::Range;

use super::{
    algebra::{Algebra, Code},
    block::{BlockSolver, Kernel, scratch},
    gather::gather,
    shape::Shape,
    sweep::Method,
};
use crate::{
    position::Ranker,
    solve::{
        store::Store,
        tiling::{Cuts, Tiling},
    },
};

/// Cuts a board into blocks of at most `limit` positions, but never less than a row.
pub(super) struct BlockCuts<'a> {
    pub ranker: &'a Ranker,
    pub limit: usize,
}

impl Cuts for BlockCuts<'_> {
    fn splits(&self, rows: usize, width: u64) -> bool {
        rows > 1 && self.ranker.within(rows, width) > self.limit as u64
    }

    /// The empty board is a tile of its own, which nobody solves.
    fn joins(&self, rows: usize, widths: Range<u64>) -> bool {
        widths.start == 0 && rows < self.ranker.rows() && !self.splits(rows, widths.end)
    }
}

/// Puts in `top` the rows above the block that `tile` is, and returns its shape.
fn describe(tiling: &Tiling<'_>, tile: usize, top: &mut Vec<u64>) -> Shape {
    let widths = tiling.describe(tile, top);
    top.extend((widths.start > 0).then_some(widths.start));
    Shape { rows: tiling.ranker.rows() - top.len(), width: widths.end - 1 }
}

/// Sets `summaries` to all the moves that leave `tile`, and returns its shape.
///
/// # Safety
/// The tiles that it waits on are done.
pub(super) unsafe fn gather_tile<A: Algebra>(
    kernel: &Kernel,
    algebra: A,
    store: &Store<A::Value>,
    (tiling, tile): (&Tiling<'_>, usize),
    summaries: &mut [A::Word],
) -> Shape {
    let mut top = Vec::with_capacity(kernel.ranker.rows());
    let shape = describe(tiling, tile, &mut top);
    // SAFETY: as for this function.
    unsafe { gather(kernel, algebra, store, (&top, shape.width), 0..top.len(), summaries) };
    shape
}

pub(super) fn ranks(tiling: &Tiling<'_>, tile: usize) -> Range<usize> {
    tiling.ranks(tile).start as usize..tiling.ranks(tile).end as usize
}

/// The `tiles` as batches of at most `most`, in an order in which they can be solved.
pub(super) fn batches(tiling: &Tiling<'_>, tiles: Range<usize>, most: usize, stage_ranks: u64) -> Vec<Vec<usize>> {
    // A short last stage would have too few tiles a batch.
    let (last_stage, mut top) =
        ((tiling.ranker.positions() - 1).saturating_sub(stage_ranks / 2) / stage_ranks, Vec::new());
    let key = |tile: usize| {
        let (shape, stage) = (describe(tiling, tile, &mut top), tiling.ranks(tile).start / stage_ranks);
        ((stage.min(last_stage), top.iter().sum::<u64>(), shape), tile)
    };
    let mut keyed: Vec<_> = tiles.map(key).collect();
    keyed.sort_unstable();
    let batches = keyed.chunk_by(|one, other| one.0 == other.0).flat_map(|alike| alike.chunks(most));
    batches.map(|batch| batch.iter().map(|&(_, tile)| tile).collect()).collect()
}

/// Solves one tile at a time.
#[derive(Clone)]
pub(super) struct TileSolver<'a, A: Algebra> {
    block: BlockSolver<'a, A>,
    summaries: Vec<A::Word>,
}

impl<'a, A: Algebra> TileSolver<'a, A> {
    pub fn new(kernel: &'a Kernel, algebra: A) -> Self {
        Self { block: BlockSolver::new(kernel, algebra), summaries: Vec::new() }
    }
}

impl<A: Algebra<Value: Code>> Method for TileSolver<'_, A> {
    type Code = A::Value;

    unsafe fn solve(&mut self, tiling: &Tiling<'_>, tiles: &[usize], store: &Store<A::Value>) {
        let (kernel, algebra) = (self.block.kernel, self.block.algebra);
        for &tile in tiles {
            let summaries = scratch(&mut self.summaries, ranks(tiling, tile).len() * algebra.words());
            // SAFETY: the caller vouches for the tile and those that it waits on.
            unsafe {
                let shape = gather_tile(kernel, algebra, store, (tiling, tile), summaries);
                self.block.solve(shape, summaries, store.claim(ranks(tiling, tile)));
            }
        }
    }
}
