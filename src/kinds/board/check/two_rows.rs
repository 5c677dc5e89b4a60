//! The last two rows, where the parents of a P-position by a move in the lowest are one run of ranks.

use super::{
    bits::{self, CHUNK_BITS, Chunk, and, chunk_at, first_bits, or, without, word_at},
    piece::{Branch, PieceCheck, Verdict},
};
use crate::{
    kinds::common::ranked::RankedTable,
    run::{Result, Run},
};

impl PieceCheck<'_> {
    /// Checks a block of two rows, one *line* at a time: the diagrams with the same upper row.
    #[inline(always)]
    pub fn two_rows(&mut self, block: &Branch<'_>, scratch: &mut [u64]) -> Verdict {
        let mut at = 0;
        let mut first_closed = 0;
        for upper in 0..=block.width.min(63) {
            let line = !0 >> (63 - upper);
            let p = word_at(self.p_bits, block.start + at) & line;
            let later = p ^ p.wrapping_neg();
            let wrong = line & !((word_at(block.won, at) | first_closed | later) ^ p);
            if wrong != 0 {
                return Err(block.start + at + wrong.trailing_zeros() as usize);
            }
            let notched = p | word_at(block.open, at) & line;
            // A notch that takes in the lowest row too is filled by every longer one.
            first_closed |= notched | (notched & 1 << upper).wrapping_neg();
            at += upper + 1;
        }
        while self.p_list[0] < block.start + at {
            self.p_list = &self.p_list[1..];
        }
        if block.width < 64 {
            return Ok(());
        }

        let closed: &mut [Chunk] = scratch[..bits::words_for(block.width + 1)].as_chunks_mut().0;
        closed.fill(bits::EMPTY);
        closed[0][0] = first_closed;
        let ends_line = |place: usize| bits::get(block.open, place) || bits::get(self.p_bits, block.start + place);
        // From here on, every length of the lowest row fills a notch.
        let mut filled = (0..64).find(|upper| ends_line(upper * (upper + 3) / 2)).map_or(usize::MAX, |upper| upper + 1);
        for upper in 64..=block.width {
            let start = block.start + at;
            let unfilled = filled.min(upper + 1);
            let p = self.p_list[0] - start;
            // The rest of the line are the parents of its first P-position.
            let needed = p.saturating_add(1).min(unfilled);
            for (index, closed) in closed[..unfilled.div_ceil(CHUNK_BITS)].iter_mut().enumerate() {
                let from = index * CHUNK_BITS;
                let won = or(chunk_at(block.won, at + from), *closed);
                let p_bits = chunk_at(self.p_bits, start + from);
                let wrong = without(first_bits(needed.saturating_sub(from)), bits::xor(won, p_bits));
                if !bits::is_empty(wrong) {
                    return Err(start + from + bits::lowest(wrong));
                }
                if upper < block.width {
                    let notched = or(chunk_at(block.open, at + from), p_bits);
                    *closed = or(*closed, and(notched, first_bits(unfilled - from)));
                }
            }
            self.p_list = &self.p_list[usize::from(p < unfilled)..];
            if self.p_list[0] <= start + upper {
                return Err(self.p_list[0]);
            }
            if upper < block.width && (p == upper || bits::get(block.open, at + upper)) {
                filled = unfilled;
            }
            at += upper + 1;
        }
        Ok(())
    }
}

/// The first wrong rank in a table of one or two rows, in time that follows its P-positions.
///
/// While the table is right, the P-positions so far have taken each length of the lower row below
/// some `least`. Their parents cover those lengths in every later line, and no others unless one
/// has equal rows. So the first position that they leave is P, and its parents end the line.
pub(super) fn first_wrong(table: &RankedTable, run: &Run) -> Result<Option<u64>> {
    let ranker = table.ranker();
    let mut ranks = Vec::new();
    let mut upper = 1;
    let mut least = 0;
    let mut uncovered = 1;
    for block in 0..table.container().blocks() {
        table.p_ranks(block, &mut ranks)?;
        for &rank in &ranks {
            if rank != uncovered {
                return Ok(Some(rank.min(uncovered)));
            }
            let covers_the_rest = ranker.rows() == 1 || least == upper || upper == ranker.cols();
            upper += 1;
            least += 1;
            uncovered = if covers_the_rest { ranker.positions() } else { ranker.rank(&[upper, least]) };
        }
        run.observer().advance(1);
        run.check_cancelled()?;
    }
    Ok((uncovered < ranker.positions()).then_some(uncovered))
}
