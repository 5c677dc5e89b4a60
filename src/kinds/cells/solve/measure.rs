//! What is solved for: outcomes or Grundy values. Each has its own marks, and its own packing of a grid.

use std::{array::from_fn, ops::Range};

/// The side of the blocks in which marks are transposed.
pub(crate) const BLOCK: usize = 8;
pub(crate) type MarkBlock<Mark> = [[Mark; BLOCK]; BLOCK];

/// A *place* in a grid counts its positions row by row. The *value* of a position is 0 exactly if it is P.
pub(crate) trait Measure: Sized {
    /// What some moves from a position lead to. The default stands for no move.
    type Mark: Copy + Default + Send;

    /// Whether the places that are pushed must rise.
    const PACKS_IN_ORDER: bool;

    /// The mark of one move to a position of this value.
    fn mark(value: u8) -> Self::Mark;

    fn join(first: Self::Mark, second: Self::Mark) -> Self::Mark;

    #[inline(always)]
    fn transposed(block: MarkBlock<Self::Mark>) -> MarkBlock<Self::Mark> {
        from_fn(|row| from_fn(|column| block[column][row]))
    }

    /// A grid with no position yet.
    fn packer(height: usize, width: usize) -> Self;

    /// Adds a position that a move to is worth a mark.
    fn push(&mut self, place: usize, value: u8);

    /// Adds every position, given the marks of all their moves. It counts them in `histogram`.
    fn settle(&mut self, marks: &[Self::Mark], histogram: &mut [u64]);

    fn finish(self) -> Vec<u8>;

    /// Some `rows` of a packed grid, whose first position is to have the place `first`.
    fn rows(grid: &[u8], rows: Range<usize>, width: usize, first: usize) -> PackedRows<'_>;

    /// Visits the place and the value of what was pushed in those rows.
    fn for_each(rows: PackedRows<'_>, visit: impl FnMut(usize, u8));
}

/// Some neighbouring rows of a packed grid.
#[derive(Clone, Copy, Default)]
pub(crate) struct PackedRows<'a> {
    pub bytes: &'a [u8],
    /// The place that the first byte counts from. It may have wrapped below 0.
    pub origin: usize,
}
