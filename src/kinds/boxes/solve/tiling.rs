//! Joins pieces into tiles of about equal size. A tile fixes some first columns and takes a range of heights in the next.

use super::cuts::cut_down;
use crate::{shape::boxes::BoxRanker, sweep::outcomes::Tiling};

/// The ranks of `top` number the pieces. A tile has at most `size` positions, unless it is one piece.
pub(super) fn tiling(ranker: &BoxRanker, top: &BoxRanker, size: u64) -> Tiling {
    let mut cutter = Cutter { ranker, top, size, starts: Vec::new() };
    cutter.cut(&mut Vec::new());
    let mut tiling = Tiling::with_capacity(cutter.starts.len());
    cutter.starts.push(Start { piece: top.positions(), rank: ranker.positions() });
    for pair in cutter.starts.windows(2) {
        let layer = layer_after(&tiling, top, pair[0].piece, pair[1].piece - 1);
        tiling.push(pair[1].rank, (pair[1].piece - pair[0].piece) as usize, layer);
    }
    tiling
}

/// The lowest layer for the next tile of `tiling`, which has the pieces `first` to `last`.
///
/// The last piece contains the others. What else lies within it is lower than the first piece in some column, and so lies
/// within the last piece cut to just below that height.
fn layer_after(tiling: &Tiling, top: &BoxRanker, first: u64, last: u64) -> usize {
    let heights_of = |piece| {
        let mut heights = vec![0; top.columns().len()];
        top.unrank(piece, &mut heights);
        heights
    };
    let first = heights_of(first);
    let last = heights_of(last);
    let after_bite = |column: usize| {
        let mut bitten = last.clone();
        let left = first[column].checked_sub(1)?;
        cut_down(top.base().cuts(column), left, 0, &mut bitten);
        Some(tiling.layer(tiling.tile_of_piece(top.rank(&bitten) as usize)) + 1)
    };
    top.columns().filter_map(after_bite).fold(0, usize::max)
}

/// Where a tile starts.
struct Start {
    piece: u64,
    rank: u64,
}

struct Cutter<'a> {
    ranker: &'a BoxRanker,
    top: &'a BoxRanker,
    size: u64,
    starts: Vec<Start>,
}

impl Cutter<'_> {
    /// Cuts the positions that start with `heights`.
    fn cut(&mut self, heights: &mut Vec<u16>) {
        let all = self.ranker.starting_with(heights);
        if heights.len() == self.top.columns().len() {
            return self.start(heights, all.start);
        }
        // The first rank of the tile that may take more children.
        let mut open = None;
        for height in 0..=u16::MAX {
            heights.push(height);
            let child = self.ranker.starting_with(heights);
            if child.end - child.start > self.size {
                open = None;
                self.cut(heights);
            } else if open.is_none_or(|start| child.end - start > self.size) {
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
        self.starts.push(Start { piece: self.top.rank(heights), rank });
    }
}
