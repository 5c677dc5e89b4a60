//! Blocks of two rows that are too wide for a leaf.
//!
//! Each child is one row, whose only P-position is its first that is not won. The carry is over the
//! second row's length, so it never moves: a P-position with equal rows wins for all longer second
//! rows, and any other for its own.

use std::ops::Range;

use super::{Block, Found, Kernel, VECTOR_FINDS};
use crate::solve::sieve::{
    bits::{vectors, vectors_mut, window, words_for},
    masks::all_from,
    simd::{BITS, Simd, WORDS},
};

/// A load of whole bytes holds so many bits from any start: one word, and two.
const ONE_WORD: usize = 57;
const TWO_WORDS: usize = 121;

/// The carry of a narrow block.
#[derive(Clone, Copy)]
struct Lengths<W> {
    /// The second rows that are not won, up to the last child's length.
    open: W,
    /// The bit that the next child adds to them, if any.
    next: W,
}

/// Solves a range of children with no branch, since whether each has a P-position is a coin toss.
macro_rules! solve_narrow {
    ($name:ident, $word:ty) => {
        #[inline(always)]
        fn $name(carry: Lengths<$word>, children: Range<usize>, block: Block<'_>, found: &mut Found) -> Lengths<$word> {
            let (Lengths { mut open, mut next }, bytes) = (carry, bytemuck::cast_slice::<_, u8>(block.won));
            let (out, mut count) = (found.room(VECTOR_FINDS), 0);
            let mut start = children.start * (children.start + 1) / 2;
            for v in children {
                let loaded =
                    bytes[start / 8..start / 8 + size_of::<$word>()].try_into().expect("the range is one word");
                open |= next;
                let free = open & !(<$word>::from_le_bytes(loaded) >> (start % 8));
                let first = free & free.wrapping_neg();
                out[count % VECTOR_FINDS] = (block.base + start) as u32 + free.trailing_zeros();
                count += usize::from(free != 0);
                (open, next, start) = (open ^ first, (next & !first) << 1, start + v + 1);
            }
            found.len += count;
            Lengths { open, next }
        }
    };
}

solve_narrow!(solve_in_one_word, u64);
solve_narrow!(solve_in_two_words, u128);

impl<S: Simd> Kernel<'_, S> {
    #[inline(always)]
    pub(super) fn solve_two_rows(&self, block: Block<'_>, scratch: &mut [u64], found: &mut Found) {
        let (mut first_child, end) = (self.first_child(2, block.first_open), block.width + 1);
        if end > TWO_WORDS || cfg!(target_endian = "big") {
            return self.solve_wide(block, first_child, scratch, found);
        }
        let mut carry = Lengths { open: (1 << first_child) - 1, next: 1u128 << first_child };
        if first_child == 0 {
            (carry, first_child) = (self.solve_first_children(block, found), self.leaves[0].width + 1);
        }
        if first_child < ONE_WORD {
            let narrow = Lengths { open: carry.open as u64, next: carry.next as u64 };
            let Lengths { open, next } = solve_in_one_word(narrow, first_child..end.min(ONE_WORD), block, found);
            carry = Lengths { open: open.into(), next: next.into() };
        }
        if end > ONE_WORD && carry.open | carry.next != 0 {
            solve_in_two_words(carry, first_child.max(ONE_WORD)..end, block, found);
        }
    }

    /// Solves the children in the leaf.
    #[inline(always)]
    fn solve_first_children(&self, block: Block<'_>, found: &mut Found) -> Lengths<u128> {
        let (leaf, won) = (self.leaves[0], self.simd.load(&vectors(block.won)[0]));
        let (out, mut count, mut carry) = (found.room(VECTOR_FINDS), 0, 0u64);
        self.solve_leaf(
            leaf,
            block.width.min(leaf.width),
            won,
            #[inline(always)]
            |rank| {
                out[count % VECTOR_FINDS] = (block.base + rank) as u32;
                count += 1;
                let reach = usize::from(leaf.lower_reach[rank]);
                carry |= (1 | (reach as u64 / BITS as u64).wrapping_neg()) << (reach % 64);
            },
        );
        found.len += count;
        let next = 2 << leaf.width;
        Lengths { open: (!carry & (next - 1)).into(), next: (!carry & next).into() }
    }

    #[inline(always)]
    fn solve_wide(&self, block: Block<'_>, first_child: usize, scratch: &mut [u64], found: &mut Found) {
        let (Block { width, won, base, upcoming, .. }, simd) = (block, self.simd);
        let (out, mut count) = (found.room(width + 1), 0);
        let (mut v, mut start) = (first_child, self.sizes.starts(2)[first_child]);
        // Lengths from `end` on are won. Where that is early, one vector holds the carry of every child.
        let (mut end, mut in_one_vector) = (width + 1, BITS.min(width + 1));
        let mut carry = simd.load(&[0; WORDS]);
        while v < in_one_vector {
            simd.prefetch(upcoming.wrapping_add(start / 64));
            let vector = simd.or(carry, window(simd, won, start));
            if let Some(length) = simd.first_zero(vector).filter(|&length| length <= v) {
                out[count] = (base + start + length) as u32;
                count += 1;
                carry = simd.or(carry, simd.first_zero_alone(vector, length));
                if length == v {
                    (carry, end, in_one_vector) = (simd.or(carry, simd.load(all_from(v))), v, width + 1);
                }
                if end <= v && simd.open_words(carry) == 0 {
                    found.len += count;
                    return;
                }
            }
            (v, start) = (v + 1, start + v + 1);
        }
        found.len += count;
        if v <= width {
            let whole_carry = vectors_mut(&mut scratch[..words_for(width)]);
            whole_carry.fill(Default::default());
            whole_carry[0] = simd.store(carry);
            self.solve_widest(block, v, whole_carry, found);
        }
    }

    /// Solves the children from `first_child` on, which are longer than a vector.
    #[inline(always)]
    fn solve_widest(&self, block: Block<'_>, first_child: usize, carry: &mut [[u64; WORDS]], found: &mut Found) {
        let (Block { width, won, base, upcoming, .. }, simd) = (block, self.simd);
        let (out, mut count) = (found.room(width + 1), 0);
        // The carry is full before the vector `lowest`, and lengths from `end` on are won.
        let (mut lowest, mut end, mut start) = (0, width + 1, self.sizes.starts(2)[first_child]);
        for v in first_child..width + 1 {
            let (mut index, stop) = (lowest, end.min(v + 1));
            (0..2).for_each(|line| simd.prefetch(upcoming.wrapping_add(start / 64 + line * WORDS)));
            while index * BITS < stop {
                let (old, beyond) = (simd.load(&carry[index]), simd.load(all_from((stop - index * BITS).min(BITS))));
                let vector = simd.or(simd.or(old, beyond), window(simd, won, start + index * BITS));
                if let Some(bit) = simd.first_zero(vector) {
                    out[count] = (base + start + index * BITS + bit) as u32;
                    count += 1;
                    carry[index] = simd.store(simd.or(old, simd.first_zero_alone(vector, bit)));
                    end = if index * BITS + bit == v { v } else { end };
                    lowest += usize::from(index == lowest && simd.open_words(simd.load(&carry[index])) == 0);
                    break;
                }
                index += 1;
            }
            start += v + 1;
        }
        found.len += count;
    }
}
