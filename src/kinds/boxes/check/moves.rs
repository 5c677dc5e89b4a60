//! The moves of a box, stated afresh from the coordinates of its cells, so that the check trusts nothing of the solver's.

use std::ops::Range;

use crate::shape::{Shape, boxes::BoxRanker};

pub(super) struct Moves {
    /// For each column and each other: whether a move in the first reaches the second, which is so if the second is at
    /// least as far along each axis.
    reaches: Vec<Vec<bool>>,
    height: u16,
}

impl Moves {
    /// The sides of `shape` rise.
    pub fn new(shape: Shape) -> Self {
        let mut sides = shape.sides();
        let height = sides.pop().expect("a box has sides") as u16;
        let mut columns = vec![Vec::new()];
        for side in sides {
            columns = columns.iter().flat_map(|before| (0..side).map(|at| [&before[..], &[at]].concat())).collect();
        }
        let is_beyond = |near: &[u64], far: &[u64]| near.iter().zip(far).all(|(near, far)| near <= far);
        let reaches = columns.iter().map(|near| columns.iter().map(|far| is_beyond(near, far)).collect()).collect();
        Self { reaches, height }
    }

    /// For each column of `part`, whether a move in `column` reaches it.
    #[inline(always)]
    pub fn reach(&self, column: usize, part: Range<usize>) -> &[bool] {
        &self.reaches[column][part]
    }

    /// Makes the columns after `part` as high as they can be while `part` has these `heights`.
    #[inline(always)]
    pub fn highest_after(&self, part: Range<usize>, heights: &[u16], after: &mut [u16]) {
        let later = part.end..part.end + after.len();
        after.fill(self.height);
        for (column, &height) in part.zip(heights) {
            bite(self.reach(column, later.clone()), height, after);
        }
    }

    /// Visits each cell under these `heights` of `part`: its column, the cells that eating it leaves there, and the rank
    /// within `part` that it leads to. Those ranks rise.
    #[inline(always)]
    pub fn for_each(&self, part: &BoxRanker, heights: &[u16], mut visit: impl FnMut(usize, u16, u64)) {
        let mut bitten = heights.to_vec();
        for (column, &height) in part.columns().zip(heights) {
            for left in 0..height {
                bitten.copy_from_slice(heights);
                bite(self.reach(column, part.columns()), left, &mut bitten);
                visit(column, left, part.rank(&bitten));
            }
        }
    }
}

/// Leaves at most `left` cells in each column that is in `reach`.
#[inline(always)]
pub(super) fn bite(reach: &[bool], left: u16, heights: &mut [u16]) {
    for (height, &is_reached) in heights.iter_mut().zip(reach) {
        *height = if is_reached { left.min(*height) } else { *height };
    }
}
