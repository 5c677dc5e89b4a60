//! How the sieve's tiles are shared among processes.
//!
//! The tiles under the same rebuilt rows share their kept carries, so they have one owner. Their key is the length of
//! the last rebuilt row, or of the last few. Most moves leave those whole, and need nothing from another process.
//! The rest end with several rows of one length, so few lists are borrowed at a time.

use std::ops::Range;

use super::{plan::SievePlan, rebuild::Rebuilt};
use crate::{
    position::Ranker,
    solve::{
        ranked::shared::{Geometry, HEAVIEST_KEY, Standing, Terms},
        tiling::Tiling,
    },
};

/// What it takes to start a tile, counted in positions.
const TILE_WORK: u64 = 40_000;
/// The most skew, as a share of the ranks, over the number of key rows: for each level, and for all.
/// More keeps the processes busier, and leaves the table further behind them.
const MOST_SKEW: [f64; 2] = [0.02, 0.4];

/// How to share a board with so many rebuilt rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Keys {
    pub terms: Terms,
    /// The last so many of the rebuilt rows make the key.
    pub rows: usize,
    /// The time with waiting, over that without. A fit to simulations, for comparing plans.
    pub slowdown: f64,
}

impl Keys {
    pub fn new(ranker: &Ranker, rebuilt_rows: usize, processes: usize, p_positions: f64) -> Self {
        let (height, cols, positions) = (ranker.rows(), ranker.cols(), ranker.positions() as f64);
        let (count, rebuilt) = (processes as f64, rebuilt_rows as f64);
        let share = |rows: usize, width: u64| ranker.within(rows, width) as f64 / positions;
        // Equal rows are the likeliest.
        let weight = |rows: usize, length: u64| {
            ranker.within(rebuilt_rows - rows, cols - length) as f64 * share(height - rebuilt_rows, length)
        };
        let is_light = |rows: usize| (0..=cols).all(|length| count * weight(rows, length) <= HEAVIEST_KEY);
        let rows = (1..rebuilt_rows).find(|&rows| is_light(rows)).unwrap_or(rebuilt_rows);
        let (largest_block, step) = (share(height - rebuilt_rows, cols), cols as f64 / (height + 1) as f64);
        let skew = (2.0 * count * largest_block).min(MOST_SKEW[0]).min(MOST_SKEW[1] / cols as f64);
        // For each row down to the first of the key: the lists in which it has been cut level with that one.
        let borrowed = (rebuilt_rows - rows + 1) as f64 * share(height - (rebuilt_rows - rows), cols - 1);
        let terms = Terms {
            processes,
            skew: (skew * positions / rows as f64) as u64,
            sparseness: positions / p_positions,
            borrowed_bytes: (2.0 * p_positions * (0.75 * borrowed).min(0.5)) as u64,
            reads: step * rebuilt * rows as f64,
            lag: (skew * (step * rebuilt + 2.0)).min(1.0),
        };
        Self { terms, rows, slowdown: 1.0 + 4.0 * count * largest_block }
    }
}

pub(super) struct KeyedTiles<'a> {
    pub plan: &'a SievePlan,
    pub tiling: &'a Tiling<'a>,
    pub rebuilt: &'a Rebuilt<'a>,
}

impl KeyedTiles<'_> {
    /// The rows that all of the tile's first piece has, unless that is a leaf.
    fn first_top(&self, tile: usize) -> Vec<u64> {
        let mut top = Vec::with_capacity(self.plan.ranker.rows());
        let first_width = self.tiling.describe(tile, &mut top).start;
        top.extend((first_width > 0).then_some(first_width));
        top
    }
}

impl Geometry for KeyedTiles<'_> {
    fn len(&self) -> usize {
        self.tiling.len()
    }

    fn ranks(&self, tile: usize) -> Range<u64> {
        self.tiling.ranks(tile)
    }

    fn standing(&self, tile: usize) -> Standing {
        let (SievePlan { ranker, shares, .. }, top, ranks) = (self.plan, self.first_top(tile), self.ranks(tile));
        let upper = &top[..shares.rebuilt_rows];
        let key = &upper[upper.len() - shares.keys.rows..];
        Standing {
            key: ranker.rank_among(key.len(), key),
            level: key.iter().sum(),
            anchor: ranker.rank(upper),
            work: ranks.end - ranks.start + TILE_WORK,
        }
    }

    /// All the blocks under the rebuilt rows are cut alike, so a move leads to the tile that starts with the same lower rows.
    fn reads(&self, tile: usize, mut visit: impl FnMut(usize)) {
        let (SievePlan { ranker, shares, .. }, top) = (self.plan, self.first_top(tile));
        let (upper, kept) = (&top[..shares.rebuilt_rows], top.get(shares.rebuilt_rows).copied().unwrap_or(0));
        let first_key_row = upper.len() - shares.keys.rows;
        for left in kept..upper[first_key_row] {
            let mut rank = self.ranks(tile).start;
            for (row, &length) in upper.iter().enumerate().rev().skip_while(|row| *row.1 <= left) {
                rank -= ranker.below(ranker.rows() - row, length) - ranker.below(ranker.rows() - row, left);
                visit(self.tiling.tile_of(rank));
            }
        }
    }

    fn lists(&self, tile: usize) -> Range<usize> {
        let first = |tile: usize| self.rebuilt.number(&self.first_top(tile));
        first(tile)..if tile + 1 < self.len() { first(tile + 1) } else { self.rebuilt.shelf.len() }
    }
}
