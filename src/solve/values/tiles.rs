//! The schedule for most boards: tiles of about one size, which keep nothing but their codes.
//!
//! A box too large for a tile gives its narrow diagrams as one, and splits the rest by first row:
//!
//! ```text
//! first row   0 … w  │  w+1  │  w+2  │ …        w: the widest box of these rows that is a tile
//!             a tile │ split │ split │ …        each with one row more on top
//! ```
//!
//! So the number of top rows varies. A bite in them leads to a tile with the bitten rows on top, or
//! with only the first few of them; either way its top area is less.
#![allow(unsafe_code)]

use std::{collections::BTreeMap, ops::Range};

use super::{
    algebra::{Algebra, Code},
    block::{BlockSolver, Kernel, scratch},
    boxes::{Boxes, Shape},
    gather::gather,
    store::Store,
    sweep::{Schedule, Stage},
};

/// How a board is cut.
pub(super) struct Tiling {
    /// The widest tile of each number of rows.
    widths: Vec<usize>,
}

/// The first ranks of tiles, by their top area and their shape.
type Groups = BTreeMap<(usize, Shape), Vec<usize>>;

impl Tiling {
    /// Tiles of at most `limit` positions, but never less than a row.
    pub(super) fn new(boxes: &Boxes, limit: usize) -> Self {
        let Shape { rows, width } = boxes.board;
        let mut widths: Vec<usize> = (0..rows).map(|rows| boxes.widest(rows, limit.max(width + 1))).collect();
        // The empty board is a tile of its own, which nobody solves.
        widths.push(0);
        Self { widths }
    }

    /// The fewest positions in a tile, but for the first few.
    pub(super) fn smallest(&self, boxes: &Boxes) -> usize {
        let is_used = |&rows: &usize| self.widths[rows + 1] < boxes.board.width;
        let sizes = (0..boxes.board.rows).filter(is_used).map(|rows| (rows, self.widths[rows + 1] + 1));
        let sizes =
            sizes.filter(|&(_, width)| width > 1).map(|(rows, width)| boxes.size(rows, width.min(self.widths[rows])));
        sizes.min().unwrap_or(1)
    }

    /// The most positions in a tile, and the most in all the carries that solve tiles.
    pub(super) fn largest(&self, boxes: &Boxes) -> (usize, usize) {
        let shapes = || self.widths.iter().enumerate();
        let tile = shapes().map(|(rows, &width)| boxes.size(rows, width)).max().unwrap_or(1);
        (tile, shapes().skip(1).map(|(rows, &width)| boxes.size(rows - 1, width)).sum())
    }

    /// Adds to `groups` those tiles of a box that have any of `ranks`.
    fn cut(
        &self,
        boxes: &Boxes,
        (area, shape, first): (usize, Shape, usize),
        ranks: &Range<usize>,
        groups: &mut Groups,
    ) {
        let widest = self.widths[shape.rows];
        let tile = Shape { width: shape.width.min(widest), ..shape };
        let overlaps = |widths: Range<usize>| {
            first + boxes.narrower(shape.rows, widths.start) < ranks.end
                && first + boxes.narrower(shape.rows, widths.end) > ranks.start
        };
        if overlaps(0..tile.width + 1) {
            groups.entry((area, tile)).or_default().push(first);
        }
        for width in (widest + 1..=shape.width).filter(|&width| overlaps(width..width + 1)) {
            let slab = Shape { rows: shape.rows - 1, width };
            self.cut(boxes, (area + width, slab, first + boxes.narrower(shape.rows, width)), ranks, groups);
        }
    }
}

/// Independent tiles of one shape.
pub(super) struct Batch {
    pub(super) shape: Shape,
    pub(super) first_ranks: Vec<usize>,
}

/// One thread's means of solving batches.
pub(super) trait BatchSolver: Clone + Send + Sync {
    type Code: Code;
    /// The most tiles that it is worth giving at once.
    const BATCH: usize;

    /// # Safety
    /// Nothing else uses the batch's tiles, or writes their children.
    unsafe fn solve(&mut self, batch: &Batch, store: &Store<Self::Code>);
}

/// Solves one tile at a time.
#[derive(Clone)]
pub(super) struct TileSolver<'a, A: Algebra> {
    block: BlockSolver<'a, A>,
    summaries: Vec<A::Word>,
}

impl<'a, A: Algebra> TileSolver<'a, A> {
    pub(super) fn new(kernel: &'a Kernel, algebra: A) -> Self {
        Self { block: BlockSolver::new(kernel, algebra), summaries: Vec::new() }
    }
}

impl<A: Algebra<Value: Code>> BatchSolver for TileSolver<'_, A> {
    type Code = A::Value;
    const BATCH: usize = 1;

    unsafe fn solve(&mut self, batch: &Batch, store: &Store<A::Value>) {
        let (kernel, algebra) = (self.block.kernel, self.block.algebra);
        let len = kernel.boxes.size(batch.shape.rows, batch.shape.width);
        let summaries = scratch(&mut self.summaries, len * algebra.words());
        for &first in &batch.first_ranks {
            // SAFETY: the caller vouches for the tile and its children.
            unsafe {
                gather_tile(kernel, algebra, store, batch.shape, first, summaries);
                self.block.solve(batch.shape, summaries, store.claim(first..first + len));
            }
        }
    }
}

/// Sets `summaries` to all the moves that leave a tile.
///
/// # Safety
/// Nothing may be writing the tile's children.
pub(super) unsafe fn gather_tile<A: Algebra>(
    kernel: &Kernel,
    algebra: A,
    store: &Store<A::Value>,
    shape: Shape,
    first_rank: usize,
    summaries: &mut [A::Word],
) {
    let board_rows = kernel.boxes.board.rows;
    let mut top = vec![0; board_rows - shape.rows];
    kernel.boxes.unrank(board_rows, first_rank, &mut top);
    // SAFETY: as for this function.
    unsafe { gather(kernel, algebra, store, (&top, shape.width), 0..top.len(), summaries) };
}

pub(super) struct Tiles<'a, B> {
    pub(super) boxes: &'a Boxes,
    pub(super) tiling: &'a Tiling,
    pub(super) solver: B,
}

impl<B> Tiles<'_, B> {
    fn positions(&self, batch: &Batch) -> usize {
        self.boxes.size(batch.shape.rows, batch.shape.width) * batch.first_ranks.len()
    }
}

// SAFETY: `cut` gives each rank to one tile, and children are in earlier layers, as shown above.
unsafe impl<B: BatchSolver> Schedule for Tiles<'_, B> {
    type Code = B::Code;
    type Task = Batch;
    type Worker = B;

    fn stage(&self, ranks: Range<usize>) -> Stage<Batch> {
        let (mut groups, mut layers, mut end) = (Groups::new(), BTreeMap::<_, Vec<_>>::new(), 0);
        self.tiling.cut(self.boxes, (0, self.boxes.board, 0), &ranks, &mut groups);
        for ((area, shape), firsts) in groups {
            end = end.max(firsts[firsts.len() - 1] + self.boxes.size(shape.rows, shape.width));
            let batches = firsts.chunks(B::BATCH).map(|firsts| Batch { shape, first_ranks: firsts.to_vec() });
            layers.entry(area).or_default().extend(batches);
        }
        for layer in layers.values_mut() {
            layer.sort_by_key(|batch| std::cmp::Reverse(self.positions(batch)));
        }
        Stage { layers: layers.into_values().collect(), end }
    }

    fn worker(&self) -> B {
        self.solver.clone()
    }

    unsafe fn solve(&self, batch: &Batch, worker: &mut B, store: &Store<B::Code>) -> usize {
        // SAFETY: other tasks of this layer write only their own tiles, which are not children.
        unsafe { worker.solve(batch, store) };
        self.positions(batch)
    }
}
