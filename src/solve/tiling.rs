//! Cuts a board into *tiles*: runs of ranks of about equal work.
//!
//! A *block* is all the positions under some fixed top rows. The length of the next row splits it
//! into *children*, which are blocks of one row less, and grow with that length. Small children
//! are joined into tiles, and those too large for a tile are cut in the same way:
//!
//! ```text
//! next row   0 1 2 3 4 5 │ 6 7 │   8   │    9    │     10      │
//!              a tile    │ tile│ tile  │   cut   │     cut     │
//! ```

use std::ops::Range;

use crate::position::Ranker;

/// Where to cut. A shape is the `rows` × `width` that a block's lower rows must fit.
pub(super) trait Cuts {
    /// Whether a child of this shape is cut. If it is, so is every wider one. One of no rows never is.
    fn splits(&self, rows: usize, width: u64) -> bool;

    /// Whether a tile that has the `widths` of a block of `rows` also takes the next child.
    fn joins(&self, rows: usize, widths: Range<u64>) -> bool;
}

/// A block that is cut. It is small, since every process that shares a board holds them all.
pub(super) struct Block {
    /// The block that this is a child of. The whole board is block 0, and its own parent.
    pub parent: u32,
    pub top_rows: u32,
    pub width: u64,
    /// With those of its children.
    pub tiles: Range<u32>,
}

pub(super) struct Tiling<'a> {
    pub ranker: &'a Ranker,
    /// In rank order.
    pub blocks: Vec<Block>,
    /// The first rank of each tile, and then the end of the last.
    firsts: Vec<u64>,
    blocks_of_tiles: Vec<u32>,
}

impl<'a> Tiling<'a> {
    /// What a tile adds to the memory, at most.
    pub const TILE_BYTES: f64 = (12 + size_of::<Block>()) as f64;
    /// With room for an estimate of them to be low.
    pub const MOST_TILES: f64 = 0.8 * u32::MAX as f64;

    pub fn new(ranker: &'a Ranker, cuts: &impl Cuts) -> Self {
        let starts: Vec<_> = (1..=ranker.rows()).rev().map(|rows| tile_starts(rows, ranker.cols(), cuts)).collect();
        let (blocks, tiles) = count(&starts, ranker.cols());
        assert!(u32::try_from(tiles).is_ok(), "a plan keeps to the most tiles");
        let (blocks, firsts) = (Vec::with_capacity(blocks), Vec::with_capacity(tiles + 1));
        let mut tiling = Self { ranker, blocks, firsts, blocks_of_tiles: Vec::with_capacity(tiles) };
        tiling.cut(&starts, 0, 0, ranker.cols());
        tiling.firsts.push(ranker.positions());
        tiling
    }

    /// Adds the block that starts at the rank `first`. It has a row for each of `starts`.
    fn cut(&mut self, starts: &[Vec<u64>], parent: usize, first: u64, width: u64) {
        let (rows, block, tiles) = (starts.len(), self.blocks.len(), self.len() as u32..0);
        self.blocks.push(Block { parent: parent as u32, top_rows: (self.ranker.rows() - rows) as u32, width, tiles });
        let (&first_cut, joined) = starts[0].split_last().expect("the first child that is cut is listed");
        for &start in joined.iter().take_while(|&&start| start <= width) {
            self.firsts.push(first + self.ranker.below(rows, start));
            self.blocks_of_tiles.push(block as u32);
        }
        for length in first_cut..=width {
            self.cut(&starts[1..], block, first + self.ranker.below(rows, length), length);
        }
        self.blocks[block].tiles.end = self.len() as u32;
    }

    pub fn len(&self) -> usize {
        self.blocks_of_tiles.len()
    }

    pub fn ranks(&self, tile: usize) -> Range<u64> {
        self.firsts[tile]..self.firsts[tile + 1]
    }

    pub fn block_of(&self, tile: usize) -> usize {
        self.blocks_of_tiles[tile] as usize
    }

    pub fn tile_of(&self, rank: u64) -> usize {
        self.firsts.partition_point(|&first| first <= rank) - 1
    }

    /// Puts the top rows of `tile` in `top`, and returns the lengths that its next row has.
    pub fn describe(&self, tile: usize, top: &mut Vec<u64>) -> Range<u64> {
        let mut block = &self.blocks[self.block_of(tile)];
        top.resize(block.top_rows as usize, 0);
        let (rows, longest) = (self.ranker.rows() - top.len(), block.width);
        for row in top.iter_mut().rev() {
            (*row, block) = (block.width, &self.blocks[block.parent as usize]);
        }
        let (above, ranks) = (self.ranker.rank(top), self.ranks(tile));
        let length = |rank: u64| self.ranker.first_row(rows, rank - above, longest);
        length(ranks.start)..length(ranks.end - 1) + 1
    }

    /// Visits the tiles that `tile` waits on. Once they are done, so is every tile that a move reaches.
    ///
    /// The tile's last position contains all its others. So whatever a move leaves outside the tile
    /// lies within that position less one column of a top row, or within the last of the tile before.
    pub fn waits_on(&self, tile: usize, mut visit: impl FnMut(usize)) {
        let mut last = Vec::with_capacity(self.ranker.rows());
        let (widths, top_rows) = (self.describe(tile, &mut last), last.len());
        last.resize(self.ranker.rows(), widths.end - 1);
        if widths.start > 0 {
            visit(tile - 1);
        }
        let mut rank = self.ranks(tile).end - 1;
        for row in (0..last.len()).rev() {
            let (height, length) = (last.len() - row, last[row]);
            let is_corner = last.get(row + 1) != Some(&length);
            if is_corner {
                rank = self.ranks(tile).end - 1;
            }
            if length > 0 {
                rank -= self.ranker.below(height, length) - self.ranker.below(height, length - 1);
                if row < top_rows && (is_corner || row + 1 == top_rows) {
                    visit(self.tile_of(rank));
                }
            }
        }
    }
}

/// The blocks and the tiles that [`Tiling::cut`] adds.
fn count(starts: &[Vec<u64>], width: u64) -> (usize, usize) {
    let (&first_cut, joined) = starts[0].split_last().expect("the first child that is cut is listed");
    let own = (1, joined.partition_point(|&start| start <= width));
    (first_cut..=width)
        .map(|length| count(&starts[1..], length))
        .fold(own, |sum, child| (sum.0 + child.0, sum.1 + child.1))
}

/// The first child of each tile in a block of `rows`, and then the first child that is cut.
/// A narrower block has the first few of the same.
fn tile_starts(rows: usize, cols: u64, cuts: &impl Cuts) -> Vec<u64> {
    let (mut starts, mut length) = (Vec::new(), 0);
    while length <= cols && !cuts.splits(rows - 1, length) {
        if starts.last().is_none_or(|&start| !cuts.joins(rows, start..length)) {
            starts.push(length);
        }
        length += 1;
    }
    starts.push(length);
    starts
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::position::{Board, Position};

    struct BySize<'a>(&'a Ranker, u64);

    impl Cuts for BySize<'_> {
        fn splits(&self, rows: usize, width: u64) -> bool {
            self.0.within(rows, width) > self.1
        }

        fn joins(&self, rows: usize, widths: Range<u64>) -> bool {
            self.0.within(rows, widths.end) - self.0.below(rows, widths.start) <= self.1
        }
    }

    #[test]
    fn a_tile_waits_on_every_tile_that_a_move_reaches() {
        for (rows, cols, limit) in [(1, 9, 3), (2, 12, 7), (3, 9, 1), (4, 7, 9), (6, 6, 5), (6, 7, 60)] {
            let ranker = Ranker::new(Board::new(rows, cols).unwrap()).unwrap();
            let (tiling, mut diagram) = (Tiling::new(&ranker, &BySize(&ranker, limit)), vec![0; rows as usize]);
            let mut done_before: Vec<BTreeSet<usize>> = Vec::new();
            for tile in 0..tiling.len() {
                let mut done = BTreeSet::from([tile]);
                tiling.waits_on(tile, |earlier| done.extend(&done_before[earlier]));
                for rank in tiling.ranks(tile).filter(|&rank| rank > 0) {
                    ranker.unrank(rank, &mut diagram);
                    let position = Position::new(diagram.clone()).unwrap();
                    for child in position.moves().map(|bite| position.after(bite).unwrap()) {
                        assert!(done.contains(&tiling.tile_of(ranker.rank(child.rows()))), "{position} {child}");
                    }
                }
                done_before.push(done);
            }
        }
    }
}
