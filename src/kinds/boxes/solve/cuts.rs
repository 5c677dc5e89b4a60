//! What a move does to the columns after its own. Its *cut* is the set of those that it reaches.

use std::ops::Range;

use crate::shape::boxes::{Base, members};

/// The different cuts that the moves in some columns make in one part of the box.
pub(super) struct Cuts {
    /// In the order of their first use.
    pub sets: Vec<u64>,
    /// For each of those columns, the index of its set.
    pub of_column: Vec<usize>,
}

impl Cuts {
    /// Those of the columns before `end`, in the columns of `part`.
    pub fn new(base: &Base, end: usize, part: Range<usize>) -> Self {
        let part = part.fold(0, |set, column| set | 1 << column);
        let mut sets = Vec::new();
        let mut of_column = Vec::new();
        for column in 0..end {
            let set = base.cuts(column) & part;
            let index = sets.iter().position(|&other| other == set).unwrap_or(sets.len());
            if index == sets.len() {
                sets.push(set);
            }
            of_column.push(index);
        }
        Self { sets, of_column }
    }
}

/// Takes a `set` of columns down to `left` cells. `heights` are those of the columns from `first` on.
#[inline]
pub(super) fn cut_down(set: u64, left: u16, first: usize, heights: &mut [u16]) {
    for (column, height) in (first..).zip(heights) {
        *height = (*height).min(if set >> column & 1 == 1 { left } else { u16::MAX });
    }
}

/// The greatest height in a `set` of columns, or 0. `heights` are those of the columns from `first` on; no others count.
#[inline]
pub(super) fn level(set: u64, first: usize, heights: &[u16]) -> u16 {
    members(set >> first).map(|index| heights[index]).max().unwrap_or(0)
}

/// Makes the `next` columns as high as these `heights` let them be, which are those of the columns from `first` on.
#[inline]
pub(super) fn fill_under(base: &Base, first: usize, heights: &[u16], next: &mut [u16]) {
    let first_next = first + heights.len();
    next.copy_from_slice(&base.caps()[first_next..][..next.len()]);
    for (column, &left) in (first..).zip(heights) {
        cut_down(base.cuts(column), left, first_next, next);
    }
}
