//! Splits an array into the parts that the tiles of a layer change, and the rest, which they all may read.

use std::ops::Range;

/// An array without the parts that are being changed. A tile reads in it what earlier tiles have written.
pub(super) struct Earlier<'a, T> {
    /// The index at which each of `parts` starts.
    starts: Vec<usize>,
    parts: Vec<&'a [T]>,
}

/// Takes `ranges`, which rise and do not overlap, out of `items`.
pub(super) fn split<T>(
    mut items: &mut [T],
    ranges: impl IntoIterator<Item = Range<usize>>,
) -> (Vec<&mut [T]>, Earlier<'_, T>) {
    let mut taken = Vec::new();
    let mut shared = Earlier { starts: Vec::new(), parts: Vec::new() };
    let mut start = 0;
    for range in ranges {
        let (before, rest) = items.split_at_mut(range.start - start);
        let (own, after) = rest.split_at_mut(range.len());
        shared.starts.push(start);
        shared.parts.push(before);
        taken.push(own);
        items = after;
        start = range.end;
    }
    shared.starts.push(start);
    shared.parts.push(items);
    (taken, shared)
}

impl<'a, T> Earlier<'a, T> {
    /// The items in `range`, of which none was taken out.
    #[inline(always)]
    pub fn get(&self, range: Range<usize>) -> &'a [T] {
        let part = self.starts.partition_point(|&start| start <= range.start) - 1;
        &self.parts[part][range.start - self.starts[part]..][..range.len()]
    }
}
