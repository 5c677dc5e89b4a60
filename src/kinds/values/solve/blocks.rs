//! The method for most boards. A tile is one *block*: all the positions that have some given top rows, and whose lower
//! rows fit a rectangle. It gathers the summaries of the moves in its top rows from the codes of earlier tiles.
//!
//! A tile's layer is the area of its last position. Every move out of the tile leads into a tile whose last position
//! lies within that one, and so into a lower layer.

use std::cmp::Reverse;

use super::{
    algebra::{Algebra, Code},
    gather::gather,
    kernel::{BlockSolver, Kernel, scratch},
    rectangle::Rectangle,
    split::Earlier,
    sweep::{OwnedTile, TileMethod},
};
use crate::{
    shape::{Ranker, advance_diagram},
    sweep::agenda::{Tile, stage_of},
};

/// A stage has the ranks of this many of the largest tiles. That gives a layer enough tiles of each size to fill the
/// vectors of all the `workers`.
pub(super) fn stage_tiles(workers: usize) -> usize {
    8192 * workers.div_ceil(2)
}

/// Cuts a board, but for rank 0, into blocks of at most `limit` positions. The last row is never cut.
pub(super) fn tiles(ranker: &Ranker, limit: usize, workers: usize) -> impl Iterator<Item = Tile<Rectangle>> + Send {
    let widest_of = |rows| if rows > 1 { Rectangle::widest(ranker, rows, limit).width } else { ranker.cols() };
    let widest = Vec::from_iter((0..ranker.rows()).map(widest_of));
    let positions = ranker.positions() as usize;
    // The last position of the tile before.
    let mut diagram = vec![0; ranker.rows()];
    let mut first_rank = 1;
    std::iter::from_fn(move || {
        if first_rank == positions {
            return None;
        }
        advance_diagram(&mut diagram);
        let top_rows = diagram.partition_point(|&length| length > 0);
        let rows = diagram.len() - top_rows;
        let lower_rows = Rectangle { rows, width: diagram[top_rows - 1].min(widest[rows]) };
        diagram[top_rows..].fill(lower_rows.width);
        let ranks = first_rank..first_rank + lower_rows.size(ranker);
        first_rank = ranks.end;
        let stage = stage_of(ranks.start, positions, stage_tiles(workers) * limit);
        Some(Tile { ranks, stage, layer: diagram.iter().sum(), detail: lower_rows })
    })
}

/// The workers then end a layer together, on its smallest tiles. Tiles that are alike become neighbours.
pub(super) fn sort_largest_first<C>(tiles: &mut [OwnedTile<'_, C>]) {
    tiles.sort_by_key(|tile| (Reverse(tile.codes.len()), tile.lower_rows));
}

/// Sets `summaries` to those of the moves in the top rows of `tile`.
pub(super) fn gather_tile<A: Algebra>(
    kernel: &Kernel,
    algebra: A,
    earlier: &Earlier<'_, A::Value>,
    tile: &OwnedTile<'_, A::Value>,
    summaries: &mut [A::Word],
) {
    let mut top = vec![0; kernel.ranker.rows()];
    kernel.ranker.unrank(tile.first_rank as u64, &mut top);
    top.truncate(top.len() - tile.lower_rows.rows);
    gather(kernel, algebra, earlier, &top, tile.lower_rows.width, 0..top.len(), summaries);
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

impl<A: Algebra<Value: Code>> TileMethod for TileSolver<'_, A> {
    type Code = A::Value;
    type Carries = ();
    type Task<'t> = OwnedTile<'t, A::Value>;

    fn no_carries(&self) {}

    fn share_out<'t>(mut tiles: Vec<OwnedTile<'t, A::Value>>, (): &'t mut ()) -> Vec<Self::Task<'t>> {
        sort_largest_first(&mut tiles);
        tiles
    }

    fn solve(&mut self, tile: Self::Task<'_>, earlier: &Earlier<'_, A::Value>) {
        let algebra = self.block.algebra;
        let summaries = scratch(&mut self.summaries, tile.codes.len() * algebra.words());
        gather_tile(self.block.kernel, algebra, earlier, &tile, summaries);
        self.block.solve(tile.lower_rows, summaries, tile.codes);
    }
}
