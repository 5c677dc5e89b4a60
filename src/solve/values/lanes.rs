//! Depth for many tiles at once, one in each vector lane.
//!
//! Within a small block each position waits on the one before, which leaves a vector idle. But the
//! tiles of a batch are independent, and take exactly the same steps. So they
//! are transposed, solved as one block of vectors, and transposed back.
#![allow(unsafe_code)]

use super::{
    algebra::Code,
    batches::{TileSolver, gather_tile, ranks},
    block::{BlockSolver, Kernel, scratch},
    depth::{Depth, Preference},
    shape::Shape,
    sweep::Method,
};
use crate::run::vector::dispatch;
use crate::solve::{store::Store, tiling::Tiling};

/// Tiles solved at once. Few batches could have 64, so more lanes would be idle.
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

impl<P: Preference + Code> Method for LaneSolver<'_, P> {
    type Code = P;

    unsafe fn solve(&mut self, tiling: &Tiling<'_>, tiles: &[usize], store: &Store<P>) {
        if tiles.len() < FEWEST_LANES {
            // SAFETY: as for this function.
            return unsafe { self.single.solve(tiling, tiles, store) };
        }
        let kernel = self.lanes.kernel;
        let (len, mut shape) = (ranks(tiling, tiles[0]).len(), Shape { rows: 0, width: 0 });
        let [one, other] = self.buffers.each_mut().map(|buffer| scratch(buffer, len));
        for (&tile, summaries) in tiles.iter().zip(one.as_flattened_mut().chunks_mut(len)) {
            // SAFETY: the caller vouches for the children.
            shape = unsafe { gather_tile(kernel, Depth::default(), store, (tiling, tile), summaries) };
        }
        dispatch(
            kernel.cpu,
            #[inline(always)]
            || interleave(one.as_flattened_mut(), other.as_flattened_mut()),
        );
        self.lanes.solve(shape, other, one);
        dispatch(
            kernel.cpu,
            #[inline(always)]
            || separate(one.as_flattened_mut(), other.as_flattened_mut()),
        );
        for (&tile, codes) in tiles.iter().zip(other.as_flattened().chunks(len)) {
            // SAFETY: the caller vouches for the tile.
            unsafe { store.claim(ranks(tiling, tile)) }.copy_from_slice(codes);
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
