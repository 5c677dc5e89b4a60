//! Grundy values. A mark is the set of values that the moves lead to, and a packed grid is a byte for each position.

use std::ops::Range;

use super::measure::{Measure, PackedRows};

/// Its histogram counts the positions of each value.
pub(crate) struct GrundyValues(Vec<u8>);

/// Looking a set up is faster than shifting 128 bits.
static SINGLETONS: [u128; 256] = {
    let mut sets = [0; 256];
    let mut value = 0;
    while value < u128::BITS as usize {
        sets[value] = 1 << value;
        value += 1;
    }
    sets
};

impl Measure for GrundyValues {
    type Mark = u128;

    const PACKS_IN_ORDER: bool = false;

    #[inline(always)]
    fn mark(value: u8) -> u128 {
        SINGLETONS[usize::from(value)]
    }

    #[inline(always)]
    fn join(first: u128, second: u128) -> u128 {
        first | second
    }

    fn packer(height: usize, width: usize) -> Self {
        Self(vec![0; height * width])
    }

    #[inline(always)]
    fn push(&mut self, place: usize, value: u8) {
        self.0[place] = value;
    }

    #[inline(always)]
    fn settle(&mut self, marks: &[u128], histogram: &mut [u64]) {
        for (value, mark) in self.0.iter_mut().zip(marks) {
            *value = mark.trailing_ones() as u8;
            histogram[usize::from(*value)] += 1;
        }
    }

    fn finish(self) -> Vec<u8> {
        self.0
    }

    #[inline(always)]
    fn rows(grid: &[u8], rows: Range<usize>, width: usize, first: usize) -> PackedRows<'_> {
        PackedRows { bytes: &grid[rows.start * width..rows.end * width], origin: first }
    }

    #[inline(always)]
    fn for_each(rows: PackedRows<'_>, mut visit: impl FnMut(usize, u8)) {
        for (index, &value) in rows.bytes.iter().enumerate() {
            visit(rows.origin + index, value);
        }
    }
}
