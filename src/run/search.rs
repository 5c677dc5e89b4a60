//! Bisection over numbers that are in no slice.

use std::ops::Range;

/// The first of `range` that passes a test which, once passed, stays passed; else the range's end.
#[inline]
pub(crate) fn first_where(mut range: Range<u64>, passes: impl Fn(u64) -> bool) -> u64 {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if passes(middle) { range.start..middle } else { middle + 1..range.end };
    }
    range.start
}
