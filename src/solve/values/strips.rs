//! The schedule for thin boards, where a position has too many moves to gather them all.
//!
//! A *strip* is the tile under the top rows `(p, q)`. It takes the carry of each of those rows from
//! the strip that is one shorter there, adds its own values, and hands the carry on:
//!
//! ```text
//! (p−1, q) ── first row's carry, one for each q ──▶ (p, q) ──▶ (p+1, q)
//! (p, q−1) ── last row's carry, one for each p ───▶ (p, q) ──▶ (p, q+1), widened
//! ```
//!
//! A carry that is missing, at the start of its line or after resuming, is gathered. With one or
//! two rows only `p` is on top, so each layer is a single strip.
#![allow(unsafe_code)]

use std::{
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::{
    algebra::{Algebra, Code},
    block::{BlockSolver, Kernel, scratch},
    boxes::{Boxes, Shape},
    gather::gather,
    store::Store,
    sweep::{Schedule, Stage},
};
use crate::run::vector::dispatch;

/// The most first rows in a stage. It bounds the list of tasks, and still feeds that many threads.
const STAGE_ROWS: usize = 256;

pub(super) struct Strips<'a, A: Algebra> {
    kernel: &'a Kernel,
    algebra: A,
    /// For each top row, its carries by the length of the other top row. Empty means missing.
    carries: Vec<Vec<Mutex<Vec<A::Word>>>>,
}

fn top_rows(boxes: &Boxes) -> usize {
    if boxes.board.rows > 2 { 2 } else { 1 }
}

/// The most memory that strips take, with summaries of `summary_bytes`.
pub(super) fn memory(boxes: &Boxes, summary_bytes: usize, threads: usize) -> u128 {
    let (rows, width) = (boxes.board.rows - top_rows(boxes), boxes.board.width);
    let size = |rows, width| boxes.size(rows, width) as u128;
    let worker: u128 = (0..=rows).map(|rows| size(rows, width)).sum();
    if top_rows(boxes) == 1 {
        return (size(rows, width) + worker) * summary_bytes as u128;
    }
    // A layer's strips differ in `q`, so the last row's carries are no more than the first row's.
    let kept = size(rows + 1, width) + size(rows + 1, width).min(STAGE_ROWS as u128 * size(rows, width));
    let tasks = 2 * size_of::<[usize; 2]>() * STAGE_ROWS.min(width) * width;
    (kept + threads as u128 * worker) * summary_bytes as u128 + tasks as u128
}

impl<'a, A: Algebra> Strips<'a, A> {
    pub(super) fn new(kernel: &'a Kernel, algebra: A) -> Self {
        let line = || (0..=kernel.boxes.board.width).map(|_| Mutex::default()).collect();
        Self { kernel, algebra, carries: (0..top_rows(&kernel.boxes)).map(|_| line()).collect() }
    }

    /// The box beneath `top`, and its ranks.
    fn strip(&self, top: &[usize]) -> (Shape, Range<usize>) {
        let boxes = &self.kernel.boxes;
        let shape = Shape { rows: boxes.board.rows - top.len(), width: top[top.len() - 1] };
        let first = boxes.rank(boxes.board.rows, top);
        (shape, first..first + boxes.size(shape.rows, shape.width))
    }

    fn carry(&self, top: &[usize], row: usize) -> MutexGuard<'_, Vec<A::Word>> {
        let other_row = top.get(1 - row).copied().unwrap_or(0);
        self.carries[row][other_row].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

// SAFETY: strips differ in their top rows, and a bite in those lowers their area.
unsafe impl<'a, A: Algebra<Value: Code>> Schedule for Strips<'a, A> {
    type Code = A::Value;
    /// `p` and `q`.
    type Task = [usize; 2];
    type Worker = (BlockSolver<'a, A>, Vec<A::Word>);

    fn stage(&self, ranks: Range<usize>) -> Stage<[usize; 2]> {
        let (boxes, mut first, mut last) = (&self.kernel.boxes, [0], [0]);
        boxes.unrank(boxes.board.rows, ranks.start, &mut first);
        boxes.unrank(boxes.board.rows, ranks.end - 1, &mut last);
        // A layer has a strip for each `p`, so fewer of those would leave threads idle.
        let enough = last[0].max(first[0] + 2 * rayon::current_num_threads() - 1);
        let (first, last) = (first[0], enough.min(first[0] + STAGE_ROWS - 1).min(boxes.board.width));
        let mut layers = vec![Vec::new(); 2 * last - first + 1];
        for p in first..=last {
            let longest_q = if self.carries.len() == 2 { p } else { 0 };
            (0..=longest_q).for_each(|q| layers[p + q - first].push([p, q]));
        }
        Stage { layers, end: boxes.size(boxes.board.rows, last) }
    }

    fn worker(&self) -> Self::Worker {
        (BlockSolver::new(self.kernel, self.algebra), Vec::new())
    }

    unsafe fn solve(&self, top: &[usize; 2], (block, summaries): &mut Self::Worker, store: &Store<A::Value>) -> usize {
        let top = &top[..self.carries.len()];
        let (kernel, algebra, words) = (self.kernel, self.algebra, self.algebra.words());
        let (shape, ranks) = self.strip(top);
        let len = ranks.len() * words;
        let summaries = scratch(summaries, len);
        for row in 0..top.len() {
            let mut carry = self.carry(top, row);
            let missing = carry.is_empty();
            let carry = scratch(&mut carry, len);
            if missing {
                // SAFETY: the children are in earlier layers, which nobody writes.
                unsafe { gather(kernel, algebra, store, (top, shape.width), row..row + 1, carry) };
            } else if row + 1 == top.len() {
                kernel.boxes.widen(carry, words, Shape { width: shape.width - 1, ..shape });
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

        // SAFETY: these ranks are this task's own.
        let values = unsafe { store.claim(ranks) };
        block.solve(shape, summaries, values);

        for row in 0..top.len() {
            let mut carry = self.carry(top, row);
            let longest = if row == 0 { kernel.boxes.board.width } else { top[0] };
            if top[row] == longest {
                *carry = Vec::new();
            } else {
                dispatch(
                    kernel.cpu,
                    #[inline(always)]
                    || algebra.absorb_runs(&mut carry, [values]),
                );
            }
        }
        values.len()
    }
}
