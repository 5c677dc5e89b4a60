//! Depth for many tiles at once, one in each vector lane.
//!
//! Within a small block each position waits on the one before, which leaves a vector idle. But the tiles of a layer are
//! independent, and those whose lower rows fit the same rectangle take exactly the same steps. So they are transposed,
//! solved as one block of vectors, and transposed back.

use super::{
    algebra::Code,
    blocks::{TileSolver, gather_tile, sort_largest_first},
    depth::{Depth, Preference},
    kernel::{BlockSolver, Kernel, scratch},
    split::Earlier,
    sweep::{OwnedTile, TileMethod},
};
use crate::run::vector::dispatch;

/// Tiles solved at once. Few layers have 64 that are alike, so more lanes would be idle.
pub(super) const LANES: usize = 32;

/// With fewer tiles than this, transposing costs more than the lanes save.
const FEWEST_LANES: usize = 3;

#[derive(Clone)]
pub(super) struct LaneSolver<'a, P: Preference> {
    lanes: BlockSolver<'a, Depth<[P; LANES]>>,
    single: TileSolver<'a, Depth<P>>,
    /// Transposing moves the codes back and forth between these two.
    one: Vec<[P; LANES]>,
    other: Vec<[P; LANES]>,
}

impl<'a, P: Preference> LaneSolver<'a, P> {
    pub(super) fn new(kernel: &'a Kernel) -> Self {
        let lanes = BlockSolver::new(kernel, Depth::default());
        Self { lanes, single: TileSolver::new(kernel, Depth::default()), one: Vec::new(), other: Vec::new() }
    }
}

impl<P: Preference + Code> TileMethod for LaneSolver<'_, P> {
    type Code = P;
    type Carries = ();
    /// At most [`LANES`] tiles, which are alike.
    type Task<'t> = Vec<OwnedTile<'t, P>>;

    fn no_carries(&self) {}

    fn share_out<'t>(mut tiles: Vec<OwnedTile<'t, P>>, (): &'t mut ()) -> Vec<Self::Task<'t>> {
        sort_largest_first(&mut tiles);
        let mut tasks: Vec<Self::Task<'t>> = Vec::new();
        for tile in tiles {
            match tasks.last_mut() {
                Some(task) if task.len() < LANES && task[0].lower_rows == tile.lower_rows => task.push(tile),
                _ => tasks.push(vec![tile]),
            }
        }
        tasks
    }

    fn solve(&mut self, tiles: Self::Task<'_>, earlier: &Earlier<'_, P>) {
        if tiles.len() < FEWEST_LANES {
            for tile in tiles {
                self.single.solve(tile, earlier);
            }
            return;
        }
        let kernel = self.lanes.kernel;
        let len = tiles[0].codes.len();
        let one = scratch(&mut self.one, len);
        let other = scratch(&mut self.other, len);
        for (tile, summaries) in tiles.iter().zip(one.as_flattened_mut().chunks_mut(len)) {
            gather_tile(kernel, Depth::default(), earlier, tile, summaries);
        }
        dispatch(
            kernel.cpu,
            #[inline(always)]
            || interleave(one.as_flattened_mut(), other.as_flattened_mut()),
        );
        self.lanes.solve(tiles[0].lower_rows, other, one);
        dispatch(
            kernel.cpu,
            #[inline(always)]
            || separate(one.as_flattened_mut(), other.as_flattened_mut()),
        );
        for (tile, codes) in tiles.into_iter().zip(other.as_flattened().chunks(len)) {
            tile.codes.copy_from_slice(codes);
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
        for ((pair, low), high) in from.as_chunks::<2>().0.iter().zip(low).zip(high) {
            *low = pair[0];
            *high = pair[1];
        }
        std::mem::swap(&mut from, &mut to);
    }
}
