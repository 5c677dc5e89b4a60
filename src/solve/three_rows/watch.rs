//! How a caller sees single values, which the sweep does not keep.

use std::{ops::Range, sync::atomic::AtomicU32};

/// `[p, q, r]`, with p = f(q, r).
pub type Cell = [u32; 3];

/// The values that a caller wants to see. The kernel keeps none, so their rows take the exact step.
pub trait Watch: Sync {
    /// The first row from `from` on with a wanted value in `columns`; `u32::MAX` if there is none.
    fn next_row(&self, columns: Range<u32>, from: u32) -> u32;

    /// Whether a cell of such a row is wanted.
    fn wants(&self, cell: Cell) -> bool;

    /// Where to count, for each value, the cells that have it. This needs no exact step.
    fn counts(&self) -> &[AtomicU32] {
        &[]
    }
}
