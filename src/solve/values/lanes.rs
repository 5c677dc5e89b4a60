//! Depth for many tiles at once, one in each vector lane.
//!
//! Within a small box each position waits on the one before, which leaves a vector idle. But the
//! tiles of one layer are independent, and those of one shape take exactly the same steps. So they
//! are transposed, solved as one box of vectors, and transposed back.
#![allow(unsafe_code)]

use super::{
    algebra::Code,
    block::{BlockSolver, Kernel, scratch},
    depth::{Depth, Preference},
    store::Store,
    tiles::{Batch, BatchSolver, TileSolver, gather_tile},
};
use crate::run::vector::dispatch;

/// Tiles solved at once. Few layers have 64 tiles of one shape, so more lanes would be idle.
pub(super) const LANES: usize = 32;

/// With fewer tiles than this, transposing costs more than the lanes save.
const FEWEST_LANES: usize = 3;

#[derive(Clone)]
pub(super) struct LaneSolver<'a, P: Preference> {
    lanes: BlockSolver<'a, Depth<[P; LANES]>>,
    single: TileSolver<'a, Depth<P>>,
    buffers: [Vec<[P; LANES]>; 2],
}

impl<'a, P: Preference> LaneSolver<'a, P> {
    pub(super) fn new(kernel: &'a Kernel) -> Self {
        let lanes = BlockSolver::new(kernel, Depth::default());
        Self { lanes, single: TileSolver::new(kernel, Depth::default()), buffers: Default::default() }
    }
}

impl<P: Preference + Code> BatchSolver for LaneSolver<'_, P> {
    type Code = P;
    const BATCH: usize = LANES;

    unsafe fn solve(&mut self, batch: &Batch, store: &Store<P>) {
        if batch.first_ranks.len() < FEWEST_LANES {
            // SAFETY: as for this function.
            return unsafe { self.single.solve(batch, store) };
        }
        let kernel = self.lanes.kernel;
        let len = kernel.boxes.size(batch.shape.rows, batch.shape.width);
        let [one, other] = self.buffers.each_mut().map(|buffer| scratch(buffer, len));
        for (&first, summaries) in batch.first_ranks.iter().zip(one.as_flattened_mut().chunks_mut(len)) {
            // SAFETY: the caller vouches for the children.
            unsafe { gather_tile(kernel, Depth::default(), store, batch.shape, first, summaries) };
        }
        dispatch(
            kernel.cpu,
            #[inline(always)]
            || interleave(one.as_flattened_mut(), other.as_flattened_mut()),
        );
        self.lanes.solve(batch.shape, other, one);
        dispatch(
            kernel.cpu,
            #[inline(always)]
            || separate(one.as_flattened_mut(), other.as_flattened_mut()),
        );
        for (&first, codes) in batch.first_ranks.iter().zip(other.as_flattened().chunks(len)) {
            // SAFETY: the caller vouches for the tile.
            unsafe { store.claim(first..first + len) }.copy_from_slice(codes);
        }
    }
}

impl<P: Preference> Preference for [P; LANES] {
    #[inline(always)]
    fn best(mut self, other: Self) -> Self {
        for lane in 0..LANES {
            self[lane] = self[lane].best(other[lane]);
        }
        self
    }

    #[inline(always)]
    fn parent(mut self) -> Self {
        for code in &mut self {
            *code = code.parent();
        }
        self
    }
}

/// Transposes [`LANES`] runs, laid end to end in `from`, into `to`, and spoils `from`.
///
/// A perfect shuffle doubles every index modulo the last, so five multiply it by 32, which is the
/// transposition. Unlike a strided copy, a shuffle is a loop that compilers vectorise.
#[inline(always)]
fn interleave<'a, T: Copy>(mut from: &'a mut [T], mut to: &'a mut [T]) {
    const { assert!(LANES.ilog2() % 2 == 1, "an odd number of passes ends in `to`") };
    for _ in 0..LANES.ilog2() {
        let (low, high) = from.split_at(from.len() / 2);
        for ((pair, &low), &high) in to.as_chunks_mut().0.iter_mut().zip(low).zip(high) {
            *pair = [low, high];
        }
        std::mem::swap(&mut from, &mut to);
    }
}

/// The inverse of [`interleave`].
#[inline(always)]
fn separate<'a, T: Copy>(mut from: &'a mut [T], mut to: &'a mut [T]) {
    for _ in 0..LANES.ilog2() {
        let (low, high) = to.split_at_mut(from.len() / 2);
        for ((pair, low), high) in from.as_chunks().0.iter().zip(low).zip(high) {
            [*low, *high] = *pair;
        }
        std::mem::swap(&mut from, &mut to);
    }
}
