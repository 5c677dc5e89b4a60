//! A board of one row needs no sieve: its first position is P, and every longer one has a move to that.

use crate::{
    run::Result,
    sweep::outcomes::{Solver, TileLists, TileRanks, Tiling},
};

/// Only a dense table has anything to write past the first tile. It does so in at most so many tiles, of at least so
/// many ranks.
const MOST_TILES: u64 = 1 << 12;
const LEAST_TILE_RANKS: u64 = 1 << 28;

pub(crate) struct OneRow(Tiling);

impl OneRow {
    pub fn new(positions: u64) -> Self {
        let size = positions.div_ceil(MOST_TILES).max(LEAST_TILE_RANKS);
        let mut tiling = Tiling::with_capacity(0);
        for tile in 0..positions.div_ceil(size) {
            tiling.push(positions.min((tile + 1) * size), 1, tile as usize);
        }
        Self(tiling)
    }
}

impl Solver for OneRow {
    type Workspace = ();

    fn tiling(&self) -> &Tiling {
        &self.0
    }

    fn has_lists(&self) -> bool {
        false
    }

    fn for_each_read(&self, _tile: usize, _visit: impl FnMut(usize)) {}

    fn workspace(&self) -> Result<()> {
        Ok(())
    }

    fn solve(&self, tile: usize, _lists: &mut TileLists<'_>, ranks: TileRanks<'_>, (): &mut ()) {
        if let (0, TileRanks::Wanted(ranks)) = (tile, ranks) {
            ranks.push(1);
        }
    }
}
