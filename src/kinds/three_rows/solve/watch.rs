//! How a caller sees single values, which the sweep does not keep.

use std::{ops::Range, sync::atomic::AtomicU32};

/// The row lengths `[p, q, r]` of a P-position, so that p = f(q, r).
pub type PPosition = [u32; 3];

/// The values that a caller wants to see. The kernel keeps none, so their rows take the exact step.
pub trait Watch: Sync {
    /// The first row from `from` on with a wanted value in `columns`; `u32::MAX` if there is none.
    fn next_row(&self, columns: Range<u32>, from: u32) -> u32;

    /// Whether a P-position of such a row is wanted.
    fn wants(&self, position: PPosition) -> bool;

    /// Where to count, for each value, the P-positions with that first row. This needs no exact step.
    fn counts(&self) -> &[AtomicU32] {
        &[]
    }
}
