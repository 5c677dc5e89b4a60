//! Checks a piece, which is a block that fits the cache, one row at a time down to its leaves.

use super::{
    bits::{self, CHUNK_BITS, Chunk, EMPTY, and, chunk_at, first_bits, or, without},
    leaves::LeafParents,
};
use crate::run::{CpuPath, vector::dispatch};

/// `Err` has the place in the piece of the first position that breaks the rule.
pub(super) type Verdict = Result<(), usize>;

/// A block, and what the rows above it hand down.
#[derive(Clone, Copy)]
pub(super) struct Branch<'a> {
    pub height: usize,
    pub width: usize,
    /// Its place in the piece.
    pub start: usize,
    /// The diagrams with a winning move above that leaves these rows whole.
    pub won: &'a [u64],
    /// The lower rows of P-positions whose notch starts above and takes in this block's first row.
    pub open: &'a [u64],
}

impl Branch<'_> {
    /// From a place in the block on, the P-positions that have a notch in its first row, were that row longer.
    #[inline(always)]
    pub fn notched(&self, p_bits: &[u64], at: usize) -> Chunk {
        or(chunk_at(self.open, at), chunk_at(p_bits, self.start + at))
    }
}

/// The P-positions of a piece, by their places in it. They are taken in order.
pub(super) struct PieceCheck<'a> {
    pub cpu: CpuPath,
    pub leaves: &'a [LeafParents],
    pub p_bits: &'a [u64],
    /// Those not yet taken, and then `usize::MAX`.
    pub p_list: &'a [usize],
}

impl PieceCheck<'_> {
    /// Checks a block of two rows or more.
    pub fn check(&mut self, block: Branch<'_>, scratch: &mut [u64]) -> Verdict {
        let leaves = &self.leaves[block.height];
        // A notch as long as the leaf is wide has no filling within it.
        let narrower = block.width.min(leaves.width).checked_sub(1).map_or(0, |width| leaves.sizes[width]);
        let filled = leaves.fillings(&chunk_at(block.open, 0), 0, narrower);
        if block.width <= leaves.width {
            return self.leaf(leaves, block.width, block.start, or(chunk_at(block.won, 0), filled));
        }
        self.branch(&block, &filled, scratch)
    }

    /// Checks a block that is no leaf. `filled` is the fillings of its open notches in its first leaf.
    fn branch(&mut self, block: &Branch<'_>, filled: &Chunk, scratch: &mut [u64]) -> Verdict {
        match block.height {
            2 => dispatch(
                self.cpu,
                #[inline(always)]
                || self.two_rows(block, scratch),
            ),
            _ => dispatch(
                self.cpu,
                #[inline(always)]
                || self.by_first_row(block, filled, scratch),
            ),
        }
    }

    #[inline(always)]
    fn by_first_row(&mut self, block: &Branch<'_>, filled: &Chunk, scratch: &mut [u64]) -> Verdict {
        let own = &self.leaves[block.height];
        let lower = &self.leaves[block.height - 1];
        let p_bits = self.p_bits;
        self.leaf(own, own.width, block.start, or(chunk_at(block.won, 0), *filled))?;

        let sizes = &lower.sizes[..=block.width];
        let words = bits::words_for(sizes[block.width]);
        let (closed, scratch) = scratch.split_at_mut(words);
        let (open, scratch) = scratch.split_at_mut(words);
        let (won, scratch) = scratch.split_at_mut(words);
        let closed = closed.as_chunks_mut().0;
        let open = open.as_chunks_mut().0;
        let won = won.as_chunks_mut().0;

        // `at` is where the first row has `length`, and `shorter` the size of the block below one less.
        let mut length = 0;
        let mut at = 0;
        let mut shorter = 0;
        let mut closed_word = 0;
        let mut open_word = 0;
        while length <= own.width && sizes[length] < 64 {
            let word = bits::word_at(block.open, at) | bits::word_at(p_bits, block.start + at);
            let word = word & !(!0 << sizes[length]);
            closed_word |= word;
            open_word |= word & !0 << shorter;
            at += sizes[length];
            shorter = sizes[length];
            length += 1;
        }
        closed[0] = and([closed_word; _], first_bits(shorter));
        open[0] = and([open_word; _], first_bits(shorter));
        let mut filled = EMPTY;
        let mut filled_to = 0;
        while length <= block.width {
            if length > own.width && length <= lower.width.max(own.width + 1) {
                let end = shorter.min(lower.sizes[lower.width - 1]);
                filled = or(filled, lower.fillings(&open[0], filled_to, end));
                filled_to = end;
            }
            if length > lower.width {
                break;
            }
            if length > own.width {
                self.leaf(lower, length, block.start + at, or(chunk_at(block.won, at), or(closed[0], filled)))?;
            }
            if length == block.width {
                return Ok(());
            }
            let chunk = and(block.notched(p_bits, at), first_bits(sizes[length]));
            closed[0] = or(closed[0], chunk);
            open[0] = or(open[0], without(chunk, first_bits(shorter)));
            at += sizes[length];
            shorter = sizes[length];
            length += 1;
        }

        for (length, &size) in sizes.iter().enumerate().skip(length) {
            let kept = shorter.div_ceil(CHUNK_BITS);
            let chunks = size.div_ceil(CHUNK_BITS);
            for (index, (won, closed)) in won[..kept].iter_mut().zip(&*closed).enumerate() {
                *won = or(chunk_at(block.won, at + index * CHUNK_BITS), *closed);
            }
            for (index, won) in won[..chunks].iter_mut().enumerate().skip(kept) {
                *won = chunk_at(block.won, at + index * CHUNK_BITS);
            }
            let height = block.height - 1;
            let start = block.start + at;
            let below = Branch { height, width: length, start, won: won.as_flattened(), open: open.as_flattened() };
            self.branch(&below, &filled, scratch)?;
            if length == block.width {
                break;
            }
            // Past `shorter`, the next row is as long as this one, so the notch goes on.
            let edge = shorter / CHUNK_BITS;
            let before = first_bits(shorter % CHUNK_BITS);
            let closed_before = and(closed[edge], before);
            let open_before = and(open[edge], before);
            for (index, closed) in closed[..edge].iter_mut().enumerate() {
                *closed = or(*closed, block.notched(p_bits, at + index * CHUNK_BITS));
            }
            for (index, (closed, open)) in (edge..chunks).zip(closed[edge..].iter_mut().zip(&mut open[edge..])) {
                *closed = block.notched(p_bits, at + index * CHUNK_BITS);
                *open = *closed;
            }
            closed[edge] = or(closed[edge], closed_before);
            open[edge] = or(without(open[edge], before), open_before);
            closed[chunks - 1] = and(closed[chunks - 1], first_bits(size - (chunks - 1) * CHUNK_BITS));
            at += size;
            shorter = size;
        }
        Ok(())
    }

    /// Adds the parents of a leaf's own P-positions to `won`, which must then be all but those.
    #[inline(always)]
    fn leaf(&mut self, leaves: &LeafParents, width: usize, start: usize, mut won: Chunk) -> Verdict {
        let size = leaves.sizes[width];
        let mut list = self.p_list;
        while let [place, rest @ ..] = list
            && *place < start + size
        {
            won = or(won, leaves.parents.0[(place - start) % CHUNK_BITS]);
            list = rest;
        }
        self.p_list = list;
        let wrong = without(first_bits(size), bits::xor(won, chunk_at(self.p_bits, start)));
        if bits::is_empty(wrong) { Ok(()) } else { Err(start + bits::lowest(wrong)) }
    }
}
