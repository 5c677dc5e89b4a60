//! The parents of each diagram in the blocks that fit one chunk, found by making every move.

use super::bits::{self, CHUNK_BITS, Chunk, Chunks, EMPTY};
use crate::shape::{Ranker, advance_diagram};

/// The leaves of one height. A narrower leaf is the start of the widest, so one table serves all.
pub(super) struct LeafParents {
    /// The width of the widest.
    pub width: usize,
    /// The size of a block of this height, by its width, as far as a piece may go.
    pub sizes: Vec<usize>,
    /// For each diagram, those that have a move to it.
    pub parents: Box<Chunks<CHUNK_BITS>>,
    /// Of those, the ones whose move is in the first row.
    first_row_parents: Box<Chunks<CHUNK_BITS>>,
}

impl LeafParents {
    pub const BYTES: usize = 2 * CHUNK_BITS * size_of::<Chunk>() + (8 << 10);

    /// The leaves of each height up to the board's, by height.
    pub fn of_every_height(ranker: &Ranker, piece_ranks: u64) -> Vec<Self> {
        (0..=ranker.rows()).map(|height| Self::new(ranker, height, piece_ranks)).collect()
    }

    fn new(ranker: &Ranker, height: usize, piece_ranks: u64) -> Self {
        let sizes = (0..=ranker.cols().min(CHUNK_BITS as u64)).map(|width| ranker.within(height, width));
        let sizes = sizes.take_while(|&size| size <= piece_ranks.max(CHUNK_BITS as u64));
        let sizes: Vec<usize> = sizes.map(|size| size as usize).collect();
        let width = sizes.partition_point(|&size| size <= CHUNK_BITS) - 1;
        let table = || Box::new(Chunks([EMPTY; CHUNK_BITS]));
        let mut leaves = Self { width, sizes, parents: table(), first_row_parents: table() };
        let mut rows = vec![0; height];
        // Blocks of one row are never leaves of their own: see `two_rows`.
        for rank in 1..if height < 2 { 0 } else { leaves.sizes[width] } {
            advance_diagram(&mut rows);
            for left in 0..rows[0] {
                let mut child = rank;
                for (row, &length) in rows.iter().enumerate().rev().filter(|&(_, &length)| length > left) {
                    child -= (ranker.below(height - row, length) - ranker.below(height - row, left)) as usize;
                    bits::set(&mut leaves.parents.0[child], rank);
                }
                bits::set(&mut leaves.first_row_parents.0[child], rank);
            }
        }
        leaves
    }

    /// The diagrams that fill the notches of those in `open` which are within `start..end`.
    #[inline(always)]
    pub fn fillings(&self, open: &Chunk, start: usize, end: usize) -> Chunk {
        let mut filled = EMPTY;
        for from in (start / 64..end.div_ceil(64)).map(|index| 64 * index) {
            let mut word = open[from / 64] & !0 << start.saturating_sub(from) & !0 >> (from + 64).saturating_sub(end);
            while word != 0 {
                let index = (from + word.trailing_zeros() as usize) % CHUNK_BITS;
                filled = bits::or(filled, self.first_row_parents.0[index]);
                word &= word - 1;
            }
        }
        filled
    }
}
