//! How the tiles of a box are shared among processes.
//!
//! Every tile then fixes some first columns, and its key is the heights of the last few of those. No move raises a
//! height, and most leave these alone.

use std::{collections::HashMap, ops::Range};

use super::tiling::BoxTiling;
use crate::{
    position::boxes::BoxRanker,
    run::Result,
    solve::ranked::shared::{Geometry, HEAVIEST_KEY, Standing, Terms},
};

/// The skew of all the levels together, as a share of the ranks. The sink trails the work by about half of it.
const WHOLE_SKEW: f64 = 0.3;
/// What it takes to start a piece, counted in positions.
const PIECE_WORK: u64 = 200;

#[derive(Clone, Copy)]
pub(crate) struct Keys {
    /// The columns that every tile fixes, and how many choices of heights they have.
    pub(super) fixed_columns: usize,
    pub(super) prefixes: u64,
    /// Its skew is for keys of one column.
    pub(super) terms: Terms,
}

impl Keys {
    /// As many columns are fixed as keep to about so many `tiles`. `None` if the `top` has none.
    pub(super) fn new(
        ranker: &BoxRanker,
        top: &BoxRanker,
        tiles: u64,
        processes: usize,
        list_bytes: f64,
    ) -> Result<Option<Self>> {
        let (positions, mut keys) = (ranker.positions() as f64, None);
        let terms = Terms {
            processes,
            skew: (WHOLE_SKEW * positions / f64::from(ranker.base().height())) as u64,
            sparseness: positions / super::expected_p_positions(ranker),
            borrowed_bytes: (list_bytes / (2 * processes) as f64) as u64,
            reads: top.columns().end as f64,
            lag: WHOLE_SKEW / 2.0,
        };
        for fixed_columns in 1..=top.columns().end {
            let prefixes = BoxRanker::part(ranker.base(), 0..fixed_columns)?.positions();
            if prefixes <= tiles || keys.is_none() {
                keys = Some(Self { fixed_columns, prefixes, terms });
            }
        }
        Ok(keys.filter(|_| processes > 1))
    }
}

pub(super) struct KeyedTiles<'a> {
    tiling: &'a BoxTiling<'a>,
    top: &'a BoxRanker,
    key_columns: Range<usize>,
    pub terms: Terms,
}

impl<'a> KeyedTiles<'a> {
    /// Takes as few columns for the key as leave none too heavy to deal out evenly.
    pub fn new(tiling: &'a BoxTiling<'a>, top: &'a BoxRanker, Keys { fixed_columns, terms, .. }: Keys) -> Self {
        let mut keyed = Self { tiling, top, key_columns: fixed_columns - 1..fixed_columns, terms };
        while keyed.key_columns.start > 0 && keyed.heaviest_key() * terms.processes as f64 > HEAVIEST_KEY {
            keyed.key_columns.start -= 1;
        }
        keyed.terms.skew /= keyed.key_columns.len() as u64;
        keyed
    }

    /// Its share of the work.
    fn heaviest_key(&self) -> f64 {
        let mut totals = HashMap::<u64, u64>::new();
        for Standing { key, work, .. } in (0..self.len()).map(|tile| self.standing(tile)) {
            *totals.entry(key).or_default() += work;
        }
        totals.values().max().map_or(0.0, |&most| most as f64 / totals.values().sum::<u64>() as f64)
    }

    fn first_heights(&self, tile: usize) -> Vec<u16> {
        let mut heights = vec![0; self.top.columns().end];
        self.top.unrank(self.tiling.pieces(tile).start, &mut heights);
        heights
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
        let (mut heights, ranks) = (self.first_heights(tile), self.ranks(tile));
        let level = heights[self.key_columns.clone()].iter().map(|&height| u64::from(height)).sum();
        // The tallest columns before the key's name it, and no other.
        heights[..self.key_columns.start].fill(self.top.base().height());
        let work = ranks.end - ranks.start + PIECE_WORK * self.lists(tile).len() as u64;
        Standing { key: self.top.rank(&heights[..self.key_columns.end]), level, anchor: ranks.start, work }
    }

    fn reads(&self, tile: usize, mut visit: impl FnMut(usize)) {
        let mut heights = self.first_heights(tile);
        for _ in self.tiling.pieces(tile) {
            self.top.for_each_bite(&heights, |column, _, piece| {
                if column < self.key_columns.end {
                    visit(self.tiling.tile_of(piece));
                }
            });
            self.top.advance(&mut heights);
        }
    }

    fn lists(&self, tile: usize) -> Range<usize> {
        let pieces = self.tiling.pieces(tile);
        pieces.start as usize..pieces.end as usize
    }
}
