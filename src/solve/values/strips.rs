//! The method for thin boards, where a position has too many moves to gather them all.
//!
//! A *strip* is the block under the top rows `(p, q)`. It takes the carry of each of those rows from
//! the strip that is one shorter there, adds its own values, and hands the carry on:
//!
//! ```text
//! (p−1, q) ── first row's carry, one for each q ──▶ (p, q) ──▶ (p+1, q)
//! (p, q−1) ── last row's carry, one for each p ───▶ (p, q) ──▶ (p, q+1), widened
//! ```
//!
//! A carry that is missing, at the start of its line or after resuming, is gathered. With one or
//! two rows only `p` is on top. A tile is a few strips that differ in the last top row.
#![allow(unsafe_code)]

use std::{
    ops::Range,
    sync::{Mutex, MutexGuard},
};

use super::{
    algebra::{Algebra, Code},
    block::{BlockSolver, Kernel, scratch},
    gather::gather,
    shape::Shape,
    sweep::Method,
};
use crate::{
    position::Ranker,
    run::vector::dispatch,
    solve::{
        sink::lock,
        store::Store,
        tiling::{Cuts, Tiling},
    },
};

/// Joins strips into tiles of at most `limit` positions.
pub(super) struct StripCuts<'a> {
    pub ranker: &'a Ranker,
    pub limit: usize,
}

impl Cuts for StripCuts<'_> {
    /// The empty board is a tile of its own, which nobody solves.
    fn splits(&self, rows: usize, width: u64) -> bool {
        width > 0 && rows + top_rows(self.ranker) > self.ranker.rows()
    }

    fn joins(&self, rows: usize, widths: Range<u64>) -> bool {
        let size = self.ranker.within(rows, widths.end) - self.ranker.below(rows, widths.start);
        size <= self.limit as u64 && (widths.start > 0 || rows < self.ranker.rows())
    }
}

fn top_rows(ranker: &Ranker) -> usize {
    if ranker.rows() > 2 { 2 } else { 1 }
}

/// The most summaries that strips hold, if so many `lines` of equal `p` are under way.
pub(super) fn summaries(ranker: &Ranker, workers: usize, lines: usize) -> u128 {
    let (rows, size) = (ranker.rows() - top_rows(ranker), |rows| u128::from(ranker.within(rows, ranker.cols())));
    let kept = if top_rows(ranker) == 1 { size(rows) } else { size(rows + 1) + lines as u128 * size(rows) };
    kept + workers as u128 * (0..=rows).map(size).sum::<u128>()
}

/// For each top row, its carries by the length of the other top row. Empty means missing. The order
/// of the tiles keeps each lock free.
pub(super) type Carries<W> = Vec<Vec<Mutex<Vec<W>>>>;

pub(super) fn no_carries<W>(ranker: &Ranker) -> Carries<W> {
    (0..top_rows(ranker)).map(|_| (0..=ranker.cols()).map(|_| Mutex::default()).collect()).collect()
}

#[derive(Clone)]
pub(super) struct StripSolver<'a, A: Algebra> {
    carries: &'a Carries<A::Word>,
    block: BlockSolver<'a, A>,
    summaries: Vec<A::Word>,
}

impl<A: Algebra<Value: Code>> Method for StripSolver<'_, A> {
    type Code = A::Value;

    unsafe fn solve(&mut self, tiling: &Tiling<'_>, tiles: &[usize], store: &Store<A::Value>) {
        let mut top = Vec::new();
        for &tile in tiles {
            for width in tiling.describe(tile, &mut top) {
                top.push(width);
                // SAFETY: the caller vouches for the tile, whose strips go in rank order.
                unsafe { self.solve_strip(&top, store) };
                top.pop();
            }
        }
    }
}

impl<'a, A: Algebra<Value: Code>> StripSolver<'a, A> {
    pub fn new(kernel: &'a Kernel, algebra: A, carries: &'a Carries<A::Word>) -> Self {
        Self { carries, block: BlockSolver::new(kernel, algebra), summaries: Vec::new() }
    }

    fn carry(&self, top: &[u64], row: usize) -> MutexGuard<'a, Vec<A::Word>> {
        lock(&self.carries[row][top.get(1 - row).copied().unwrap_or(0) as usize])
    }

    /// # Safety
    /// The strip's children are solved, and nothing else uses its ranks.
    unsafe fn solve_strip(&mut self, top: &[u64], store: &Store<A::Value>) {
        let (kernel, algebra, words) = (self.block.kernel, self.block.algebra, self.block.algebra.words());
        let (ranker, first) = (&kernel.ranker, kernel.ranker.rank(top) as usize);
        let shape = Shape { rows: ranker.rows() - top.len(), width: top[top.len() - 1] };
        let len = shape.size(ranker) * words;
        for row in 0..top.len() {
            let mut carry = self.carry(top, row);
            let missing = carry.is_empty();
            let (carry, summaries) = (scratch(&mut carry, len), scratch(&mut self.summaries, len));
            if missing {
                // SAFETY: as for this function.
                unsafe { gather(kernel, algebra, store, (top, shape.width), row..row + 1, carry) };
            } else if row + 1 == top.len() {
                Shape { width: shape.width - 1, ..shape }.widen(ranker, carry, words);
            }
            match row {
                0 => summaries.copy_from_slice(carry),
                _ => dispatch(
                    kernel.cpu,
                    #[inline(always)]
                    || algebra.join(summaries, carry),
                ),
            }
        }

        // SAFETY: as for this function.
        let values = unsafe { store.claim(first..first + shape.size(ranker)) };
        self.block.solve(shape, &mut self.summaries[..len], values);

        for row in 0..top.len() {
            let mut carry = self.carry(top, row);
            if top[row] == if row == 0 { ranker.cols() } else { top[0] } {
                *carry = Vec::new();
            } else {
                dispatch(
                    kernel.cpu,
                    #[inline(always)]
                    || algebra.absorb_runs(&mut carry, [values]),
                );
            }
        }
    }
}
