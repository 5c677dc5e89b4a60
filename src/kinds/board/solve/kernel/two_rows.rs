//! Blocks of two rows that are too wide for a leaf.
//!
//! Each child is one row, whose only P-position is its first that is not won. The carry is over the
//! second row's length, so it never moves: a P-position with equal rows wins for all longer second
//! rows, and any other for its own.

use std::ops::Range;

use super::{Found, Kernel, LEAF_FINDS, Unsolved, first_child, padded, solve_leaf};
use crate::{
    kinds::board::solve::leaf::Leaf,
    run::vector::{
        Lanes,
        sets::{LINE_BITS, LINE_WORDS, Line},
    },
};

/// The wide rows that are searched together. They are equally many words long.
const WIDE_ROWS: usize = 32;

/// Solves `children` of so many words each, with no branch: whether one has a P-position is a coin toss.
/// It takes and returns the carry, whose top bit stands for every longer row too.
macro_rules! solve_narrow {
    ($name:ident, $word:ty, $words:literal) => {
        #[inline(always)]
        fn $name(&self, carry: $word, children: Range<usize>, block: Unsolved<'_>, found: &mut Found) -> $word {
            let mut open = !carry;
            let mut longest = 1 << children.start;
            let start = self.places.words(2, children.start - 1);
            let out = found.room(LEAF_FINDS);
            let mut count = 0;
            let mut place = (block.base + 64 * start) as u32;
            for row in &block.won[start..].as_chunks::<$words>().0[..children.len()] {
                self.fetch_ahead(place as usize / 64);
                let free = open & !(0..$words).fold(0, |won, word| won | <$word>::from(row[word]) << (64 * word));
                let first = free & free.wrapping_neg();
                out[count % LEAF_FINDS] = place + free.trailing_zeros();
                count += usize::from(free != 0);
                open = (open ^ first) & (first & longest).wrapping_sub(1);
                longest <<= 1;
                place += <$word>::BITS;
            }
            found.len += count;
            !open
        }
    };
}

impl<L: Lanes> Kernel<'_, L> {
    solve_narrow!(solve_in_one_word, u64, 1);
    solve_narrow!(solve_in_two_words, u128, 2);

    #[inline(always)]
    pub(super) fn solve_two_rows(&self, block: Unsolved<'_>, scratch: &mut [u64], found: &mut Found) {
        let mut v = first_child(self.places, 2, block.first_open);
        let end = block.width + 1;
        let mut carry = 0;
        if v == 0 {
            carry = self.solve_first_children(block, found);
            v = self.places.leaf_width(2) + 1;
        }
        if v < end.min(64) {
            carry = self.solve_in_one_word(carry, v..end.min(64), block, found);
            v = 64;
        }
        let mut carry = carry as i64 as u128;
        if v < end.min(128) && carry != !0 {
            carry = self.solve_in_two_words(carry, v..end.min(128), block, found);
            v = 128;
        }
        if v < end && carry != !0 {
            let whole = &mut scratch[..padded(block.width / 64 + 1)];
            whole.fill(((carry as i128) >> 127) as u64);
            whole[0] = carry as u64;
            whole[1] = (carry >> 64) as u64;
            self.solve_wide(block, v, whole, found);
        }
    }

    /// Solves the children in the leaf, and returns the carry for every length below 64.
    #[inline(always)]
    fn solve_first_children(&self, block: Unsolved<'_>, found: &mut Found) -> u64 {
        self.fetch_ahead(block.base / 64);
        let leaf = Leaf::of(2);
        let out = found.room(LEAF_FINDS);
        let mut count = 0;
        let mut carry = 0u64;
        solve_leaf(
            leaf,
            block.width.min(leaf.width),
            Line::load(self.lanes, block.won),
            #[inline(always)]
            |rank| {
                out[count % LEAF_FINDS] = (block.base + rank) as u32;
                count += 1;
                let reach = usize::from(leaf.lower_reach[rank]);
                carry |= (1 | (reach as u64 / LINE_BITS as u64).wrapping_neg()) << (reach % 64);
            },
        );
        found.len += count;
        carry
    }

    /// Solves the children from `first_child` on, a few at a time.
    ///
    /// Each row waits on the carry of the last, and a vector is slow to find a bit. But the carry
    /// only grows. So vectors first find the words that an older carry leaves open, with no waiting, and
    /// then single words decide. Half of the rows have no such word.
    #[inline(always)]
    fn solve_wide(&self, block: Unsolved<'_>, first_child: usize, carry: &mut [u64], found: &mut Found) {
        let Unsolved { width, won, base, .. } = block;
        let out = found.room(width + 1);
        let mut count = 0;
        let mut start = self.places.words(2, first_child - 1);
        let mut v = first_child;
        let fetch_line = |word: &mut usize| {
            self.lanes.prefetch(self.upcoming[0].wrapping_add(base / 64 + *word));
            *word += LINE_WORDS;
        };
        while v <= width {
            let words = v / 64 + 1;
            let rows = (width + 1).min((v + 1).next_multiple_of(WIDE_ROWS)) - v;
            let Some(last_open) = carry[..words].iter().rposition(|&word| word != !0) else { break };
            // Asking for all these rows of the next piece at once would stall. The search below waits anyway.
            let mut fetched = start;
            let filled = self.filled_words(&won[start..], words, rows, carry, last_open);
            let mut open_rows = (0..WIDE_ROWS).fold(0u32, |bits, row| bits | u32::from(filled[row] != !0) << row);
            let won = &won[start..];
            let first_place = (base + 64 * start) as u32;
            while open_rows != 0 {
                let row = open_rows.trailing_zeros() as usize;
                open_rows &= open_rows - 1;
                fetch_line(&mut fetched);
                fetch_line(&mut fetched);
                let row_start = row * words;
                let mut filled = filled[row];
                let mut word = filled.trailing_ones() as usize;
                let mut taken = won[row_start + word] | carry[word];
                while taken == !0 {
                    filled |= filled.wrapping_add(1);
                    word = (word + 1).max(filled.trailing_ones().min(63) as usize);
                    if word > last_open {
                        break;
                    }
                    taken = won[row_start + word] | carry[word];
                }
                if taken != !0 {
                    let bit = taken.trailing_ones();
                    out[count] = first_place + 64 * (row_start + word) as u32 + bit;
                    count += 1;
                    carry[word] |= 1 << bit;
                    if 64 * word + bit as usize == v + row {
                        carry[word] |= !0 << bit;
                        carry[word + 1..].fill(!0);
                    }
                }
            }
            v += rows;
            start += rows * words;
            while fetched < start {
                fetch_line(&mut fetched);
            }
        }
        found.len += count;
    }

    /// For each of so many `rows` of `words`, a bit for each word that it fills together with `carry`.
    /// The top bit stands for all the words from there on, and is set only if the carry fills those.
    #[inline(always)]
    fn filled_words(
        &self,
        won: &[u64],
        words: usize,
        rows: usize,
        carry: &[u64],
        last_open: usize,
    ) -> [u64; WIDE_ROWS] {
        let mut filled = [!0; WIDE_ROWS];
        filled[..rows].fill(!0 >> u32::from(last_open >= 63));
        for word in (0..last_open.min(63) + 1).step_by(LINE_WORDS) {
            let carried = Line::load(self.lanes, &carry[word..]);
            let in_row = u8::MAX >> LINE_WORDS.saturating_sub(words - word);
            if carried.filled() != u8::MAX {
                for (filled, line) in filled[..rows].iter_mut().zip(won[word..].windows(LINE_WORDS).step_by(words)) {
                    *filled &= !(u64::from(!carried.or(line).filled() & in_row) << word);
                }
            }
        }
        filled
    }
}
