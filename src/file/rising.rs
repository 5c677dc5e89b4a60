//! Lists of ranks that rise.

use std::ops::Range;

/// Where those of `ranks` that are within `span` lie in it.
#[inline]
pub(super) fn indices_within(ranks: &[u64], span: &Range<u64>) -> Range<usize> {
    let start = ranks.partition_point(|&rank| rank < span.start);
    let end = ranks.partition_point(|&rank| rank < span.end);
    start..end
}

/// Those of `ranks` that are within `span`.
#[inline]
pub(super) fn ranks_within<'a>(ranks: &'a [u64], span: &Range<u64>) -> &'a [u64] {
    &ranks[indices_within(ranks, span)]
}
