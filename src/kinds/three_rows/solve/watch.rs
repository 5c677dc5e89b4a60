//! How a caller sees single values, which the sweep does not keep.

use std::ops::Range;

use super::layout::SLOTS;

/// The row lengths `[p, q, r]` of a P-position, so that p = f(q, r).
pub type PPosition = [u32; 3];

/// The values that a caller wants to see. The kernel keeps none, so their rows take the exact step.
pub trait Watch: Sync {
    /// The first row from `from` on with a wanted value in `columns`; `u32::MAX` if there is none.
    fn next_row(&self, _columns: Range<u32>, _from: u32) -> u32 {
        u32::MAX
    }

    /// Whether a P-position of such a row is wanted.
    fn wants(&self, _position: PPosition) -> bool {
        false
    }

    /// Whether [`Self::read_columns`] is to be called. That needs no exact step.
    fn reads_columns(&self) -> bool {
        false
    }

    /// For each column of the band at `start`, which of the 64 values from `base` on some row has there. It is called
    /// once for each such word, on any thread.
    fn read_columns(&self, _start: u32, _base: u32, _taken: &[u64; SLOTS]) {}
}
