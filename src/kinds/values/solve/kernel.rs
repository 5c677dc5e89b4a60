//! The kernel: decides a block of diagrams under fixed top rows.
//!
//! The block is split by its first row `v` into *slabs*, each a block of one row less. A move in that
//! row leads from `(v, rest)` to `(u, min(rest, u))` for some `u < v`, and the *carry* has
//! the summary of those children for every `rest`:
//!
//! ```text
//! for each v:   widen the carry to v  →  join it into the slab's summaries
//!               →  solve the slab  →  add the slab's values to the carry
//! ```
//!
//! So a position costs a few streaming vector operations a row, and not a look-up a move.

use super::{
    algebra::Algebra,
    leaf::{self, LeafMoves},
    rectangle::Rectangle,
};
use crate::{
    run::{CpuPath, vector::dispatch},
    shape::Ranker,
};

/// What every worker shares.
pub(super) struct Kernel {
    pub(super) ranker: Ranker,
    pub(super) cpu: CpuPath,
    /// The leaf of blocks of `index + 2` rows.
    leaves: Vec<LeafMoves>,
}

/// One worker's scratch space for the kernel.
#[derive(Clone)]
pub(super) struct BlockSolver<'a, A: Algebra> {
    pub(super) kernel: &'a Kernel,
    pub(super) algebra: A,
    /// The carry of blocks of `index + 1` rows.
    carries: Vec<Vec<A::Word>>,
    leaf_values: Box<[A::Value; leaf::CAPACITY]>,
}

impl Kernel {
    pub(super) fn new(ranker: Ranker, cpu: CpuPath) -> Self {
        let leaves = (2..=ranker.rows()).map(|rows| LeafMoves::new(&ranker, rows)).collect();
        Self { ranker, cpu, leaves }
    }
}

/// The first `len` items of a scratch buffer, which grows to exactly the most that is asked of it.
pub(super) fn scratch<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.reserve_exact(len - buffer.len());
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}

impl<'a, A: Algebra> BlockSolver<'a, A> {
    pub(super) fn new(kernel: &'a Kernel, algebra: A) -> Self {
        let carries = vec![Vec::new(); kernel.ranker.rows()];
        let leaf_values = Box::new([A::Value::default(); leaf::CAPACITY]);
        Self { kernel, algebra, carries, leaf_values }
    }

    /// Fills `values` from `summaries` of the moves in the top rows, which it uses up.
    pub(super) fn solve(&mut self, rectangle: Rectangle, summaries: &mut [A::Word], values: &mut [A::Value]) {
        dispatch(
            self.kernel.cpu,
            #[inline(always)]
            || match rectangle.rows {
                0 => values[0] = self.algebra.decide(summaries),
                1 => self.solve_row(summaries, values),
                _ => self.solve_slabs(rectangle, summaries, values),
            },
        );
    }

    #[inline(always)]
    fn solve_row(&mut self, summaries: &mut [A::Word], values: &mut [A::Value]) {
        let algebra = self.algebra;
        let words = algebra.words();
        let carry = scratch(&mut self.carries[0], words);
        carry.fill(A::Word::default());
        for (summary, value) in summaries.chunks_exact_mut(words).zip(values) {
            algebra.join(summary, carry);
            *value = algebra.decide(summary);
            algebra.absorb(carry, std::iter::once(*value));
        }
    }

    #[inline(always)]
    fn solve_slabs(&mut self, rectangle: Rectangle, summaries: &mut [A::Word], values: &mut [A::Value]) {
        let algebra = self.algebra;
        let words = algebra.words();
        let ranker = &self.kernel.ranker;
        let leaf = &self.kernel.leaves[rectangle.rows - 2];
        let leaf_width = rectangle.width.min(leaf.width);
        let leaf_size = Rectangle { width: leaf_width, ..rectangle }.size(ranker);
        leaf.solve(algebra, leaf_width, summaries, &mut self.leaf_values);
        values[..leaf_size].copy_from_slice(&self.leaf_values[..leaf_size]);
        if rectangle.width == leaf_width {
            return;
        }

        let rows = rectangle.rows - 1;
        let mut buffer = std::mem::take(&mut self.carries[rows]);
        let carry = scratch(&mut buffer, Rectangle { rows, ..rectangle }.size(ranker) * words);
        leaf.start_carry(algebra, &self.leaf_values, carry);
        for width in leaf_width + 1..=rectangle.width {
            Rectangle { rows, width: width - 1 }.widen(ranker, carry, words);
            let start = ranker.below(rectangle.rows, width) as usize;
            let len = Rectangle { rows, width }.size(ranker);
            let summaries = &mut summaries[start * words..][..len * words];
            let values = &mut values[start..][..len];
            algebra.join(summaries, carry);
            self.solve(Rectangle { rows, width }, summaries, values);
            if width < rectangle.width {
                algebra.absorb_runs(carry, [values]);
            }
        }
        self.carries[rows] = buffer;
    }
}
