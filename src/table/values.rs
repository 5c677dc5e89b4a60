//! Blocks of depth and Grundy tables.

use std::ops::Range;

use super::Fault;

/// Appends one value for each rank of `span`. Rank 0, the empty board, may hold anything.
pub fn decode(_payload: &[u8], _span: Range<u64>, _values: &mut Vec<u32>) -> Result<(), Fault> {
    Err("is of a kind that is not built yet")
}
