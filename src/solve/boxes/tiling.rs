//! Joins pieces into tiles of about equal size. A tile fixes some first columns and takes a range of heights in the next.

use std::ops::Range;

use crate::position::boxes::BoxRanker;

pub(super) struct BoxTiling<'a> {
    /// Its ranks number the pieces.
    top: &'a BoxRanker,
    /// The first piece and the first rank of each tile, and then the end of all.
    pieces: Vec<u64>,
    ranks: Vec<u64>,
}

impl<'a> BoxTiling<'a> {
    pub const TILE_BYTES: f64 = 32.0;

    /// A tile has at most `size` positions, unless it is one piece. It fixes at least the `fixed_columns`.
    pub fn new(ranker: &BoxRanker, top: &'a BoxRanker, size: u64, fixed_columns: usize) -> Self {
        let mut tiling = Self { top, pieces: Vec::new(), ranks: Vec::new() };
        tiling.cut(ranker, size, fixed_columns, &mut Vec::new());
        tiling.pieces.push(top.positions());
        tiling.ranks.push(ranker.positions());
        tiling
    }

    /// Cuts the positions that start with `heights`.
    fn cut(&mut self, ranker: &BoxRanker, size: u64, fixed_columns: usize, heights: &mut Vec<u16>) {
        let (column, all) = (heights.len(), ranker.starting_with(heights));
        if column == self.top.columns().len() {
            return self.start(heights, all.start);
        }
        // The first rank of the tile that may take more children.
        let mut open = None;
        for height in 0..=u16::MAX {
            heights.push(height);
            let child = ranker.starting_with(heights);
            if child.end - child.start > size || column < fixed_columns {
                open = None;
                self.cut(ranker, size, fixed_columns, heights);
            } else if open.is_none_or(|start| child.end - start > size) {
                open = Some(child.start);
                self.start(heights, child.start);
            }
            heights.pop();
            if child.end == all.end {
                break;
            }
        }
    }

    fn start(&mut self, heights: &[u16], rank: u64) {
        self.pieces.push(self.top.rank(heights));
        self.ranks.push(rank);
    }

    pub fn len(&self) -> usize {
        self.ranks.len() - 1
    }

    pub fn pieces(&self, tile: usize) -> Range<u64> {
        self.pieces[tile]..self.pieces[tile + 1]
    }

    pub fn ranks(&self, tile: usize) -> Range<u64> {
        self.ranks[tile]..self.ranks[tile + 1]
    }

    pub fn tile_of(&self, piece: u64) -> usize {
        self.pieces.partition_point(|&first| first <= piece) - 1
    }

    /// The tile's last piece contains its others. What else lies within that piece is lower than the tile's first piece in
    /// some column, and so lies within the last piece cut to just below that height.
    pub fn waits_on(&self, tile: usize, mut visit: impl FnMut(usize)) {
        let (columns, pieces, [mut first, mut last]) = (self.top.columns().len(), self.pieces(tile), [[0; 64]; 2]);
        self.top.unrank(pieces.start, &mut first[..columns]);
        self.top.unrank(pieces.end - 1, &mut last[..columns]);
        for column in (0..columns).filter(|&column| first[column] > 0) {
            let mut bitten = last;
            self.top.base().bite(column, first[column] - 1, &mut bitten[..columns]);
            visit(self.tile_of(self.top.rank(&bitten[..columns])));
        }
    }
}
