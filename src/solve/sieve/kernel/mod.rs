//! Finds the P-positions of a *block*: all diagrams within `rows` × `width`, under fixed upper rows.
//!
//! `won` marks the diagrams that a move in the upper rows wins. The block splits by its first row
//! v into children of `rows − 1` × v. A move in that row takes `(v, rest)` to `(u, rest cut to u)`,
//! so a `carry` over `rest` says whether one of those is P:
//!
//! ```text
//! child's won = this block's won, sliced for v  |  carry
//! solve the child, add its P-positions to the carry, and widen the carry to v + 1
//! ```
//!
//! The children grow with v, and are solved in three ways:
//!
//! ```text
//! | all together in one vector | each in one vector, the carry too | in memory, recursively |
//! 0                       leaf width                     lower leaf's width               width
//! ```

mod two_rows;

use super::{
    bits::{Sizes, first_open, set_all, vectors, vectors_mut, widen, window, words_for},
    masks::Leaf,
    simd::{BITS, Simd, WORDS},
};
use crate::run::{Result, mapping::map_memory};

/// The most P-positions that the children held in vectors can have: two-row leaves are 30 wide.
const VECTOR_FINDS: usize = 32 * BITS;

/// The diagrams of a block that are still to be solved.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub rows: usize,
    pub width: usize,
    /// It need not be filled in before [`Kernel::first_read`].
    pub won: &'a [u64],
    /// Every diagram below this rank is won.
    pub first_open: usize,
    /// Added to each rank that is found.
    pub base: usize,
    /// A set that the next tile will read, for a slow loop to prefetch. It is never followed.
    pub upcoming: *const u64,
}

/// A list of ranks whose length can stay in a register while it grows.
#[derive(Default)]
pub(super) struct Found {
    ranks: Vec<u32>,
    len: usize,
}

impl Found {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn ranks(&self) -> &[u32] {
        &self.ranks[..self.len]
    }

    pub fn push(&mut self, rank: usize) {
        self.room(1)[0] = rank as u32;
        self.len += 1;
    }

    #[inline(always)]
    fn room(&mut self, more: usize) -> &mut [u32] {
        if self.ranks.len() < self.len + more {
            self.ranks.resize(self.len + 2 * more, 0);
        }
        &mut self.ranks[self.len..][..more]
    }
}

pub(super) struct Kernel<'a, S> {
    simd: S,
    sizes: &'a Sizes,
    /// From two rows on.
    leaves: Vec<&'static Leaf>,
}

impl<'a, S: Simd> Kernel<'a, S> {
    pub fn new(simd: S, sizes: &'a Sizes, rows: usize) -> Self {
        Self { simd, sizes, leaves: (2..=rows).map(Leaf::of).collect() }
    }

    /// Zeroed space for a carry and a child at each level below `rows` × `width`.
    pub fn scratch(&self, rows: usize, width: usize) -> Result<memmap2::MmapMut> {
        map_memory((0..rows).map(|lower| 2 * 8 * words_for(self.sizes.within(lower, width))).sum())
    }

    /// The first row of the diagram at `first_open`, or 0 if that lies in the block's leaf.
    #[inline(always)]
    fn first_child(&self, rows: usize, first_open: usize) -> usize {
        let (starts, leaf) = (self.sizes.starts(rows), self.leaves[rows - 2]);
        if starts.get(leaf.width + 1).is_none_or(|&leaf_size| first_open < leaf_size) {
            return 0;
        }
        starts.partition_point(|&start| start <= first_open) - 1
    }

    /// The first bit of `won` that is read, in a block of `rows` that is won below `first_open`.
    #[inline(always)]
    pub fn first_read(&self, rows: usize, first_open: usize) -> usize {
        if rows == 1 { first_open } else { self.sizes.starts(rows)[self.first_child(rows, first_open)] }
    }

    /// Appends the P-positions of `block` to `found`, in order.
    pub fn solve(&self, block: Block<'_>, scratch: &mut [u64], found: &mut Found) {
        self.simd.enter(
            #[inline(always)]
            || match block.rows {
                1 => {
                    let first = first_open(self.simd, block.won, block.first_open, block.width + 1);
                    if first <= block.width {
                        found.push(block.base + first);
                    }
                }
                2 => self.solve_two_rows(block, scratch, found),
                _ => self.solve_children(block, scratch, found),
            },
        );
    }

    #[inline(always)]
    fn solve_children(&self, block: Block<'_>, scratch: &mut [u64], found: &mut Found) {
        let Block { rows, width, won, base, .. } = block;
        let (simd, starts, lower_width) = (self.simd, self.sizes.starts(rows), self.leaves[rows - 3].width);
        let first_child = self.first_child(rows, block.first_open);
        let small_carry = self.solve_in_vectors(block, first_child, found);
        if width <= lower_width {
            return;
        }
        let words = words_for(self.sizes.within(rows - 1, width));
        let (carry, scratch) = scratch.split_at_mut(words);
        let (child, scratch) = scratch.split_at_mut(words);
        // The carry is still empty at the first open child, so it need not be widened up to there.
        let first_child = first_child.max(lower_width + 1);
        vectors_mut(carry)[0] = simd.store(small_carry);
        if first_child > lower_width + 1 {
            carry[..words_for(self.sizes.within(rows - 1, first_child - 1))].fill(0);
        }
        for v in first_child..=width {
            widen(simd, self.sizes, carry, rows - 1, v - 1);
            let (start, size) = (starts[v], starts[v + 1] - starts[v]);
            let pairs = vectors_mut(child)[..size.div_ceil(BITS)].iter_mut().zip(vectors(carry));
            let mut slice = &won[start / 64..];
            for (out, carried) in pairs {
                *out = simd.store(simd.or(simd.load(carried), window(simd, slice, start % 64)));
                slice = &slice[WORDS..];
            }
            let first_open = first_open(simd, child, 0, size);
            if first_open == size {
                continue;
            }
            let before = found.len;
            self.solve(
                Block {
                    rows: rows - 1,
                    width: v,
                    won: child,
                    first_open,
                    base: base + start,
                    upcoming: child.as_ptr(),
                },
                scratch,
                found,
            );
            if v < width {
                set_all(carry, &found.ranks()[before..], (base + start) as u32);
            }
        }
    }

    /// Solves the children that are leaves, and returns the carry for the lower leaf's width.
    #[inline(always)]
    fn solve_in_vectors(&self, block: Block<'_>, first_child: usize, found: &mut Found) -> S::Vector {
        let Block { rows, width, won, base, .. } = block;
        let (simd, leaf, lower) = (self.simd, self.leaves[rows - 2], self.leaves[rows - 3]);
        let (starts, lower_starts) = (self.sizes.starts(rows), self.sizes.starts(rows - 1));
        let (out, mut count, mut carry) = (found.room(VECTOR_FINDS), 0, simd.load(&[0; WORDS]));
        let mut report = |rank: usize| {
            out[count % VECTOR_FINDS] = (base + rank) as u32;
            count += 1;
        };
        if first_child == 0 {
            self.solve_leaf(
                leaf,
                width.min(leaf.width),
                simd.load(&vectors(won)[0]),
                #[inline(always)]
                |rank| {
                    report(rank);
                    let lower_rank = usize::from(leaf.lower_reach[rank]);
                    carry = simd.or(carry, simd.load(lower.reach(lower_rank % BITS, lower_rank >= BITS)));
                },
            );
        }
        for v in first_child.max(leaf.width + 1)..width.min(lower.width) + 1 {
            let (start, widest) = (starts[v], lower_starts[v]);
            self.solve_leaf(
                lower,
                v,
                simd.or(carry, window(simd, won, start)),
                #[inline(always)]
                |rank| {
                    report(start + rank);
                    carry = simd.or(carry, simd.load(lower.reach(rank, rank >= widest)));
                },
            );
        }
        found.len += count;
        carry
    }

    /// The first diagram that is not won is P, and wins for all its parents; and so on.
    #[inline(always)]
    fn solve_leaf(&self, leaf: &Leaf, width: usize, won: S::Vector, mut report: impl FnMut(usize)) {
        let simd = self.simd;
        let mut won = simd.or(won, simd.load(&leaf.beyond[width].0));
        while let Some(rank) = simd.first_zero(won) {
            won = simd.or(won, simd.load(&leaf.parents[rank].0));
            report(rank);
        }
    }
}
