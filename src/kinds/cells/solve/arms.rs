//! Numbers the arms: the partitions of so many cells into at most so many rows, in lexicographic order.

use std::ops::Range;

/// Past this, the indices of a grid's rows and bytes could pass 32 bits.
pub(super) const MOST_CELLS: usize = 200;
/// The largest square within the most cells that are solved.
pub(super) const MOST_ROWS: usize = MOST_CELLS.isqrt();

/// A number for each count of cells. Any byte indexes it with no check, and a whole vector can be read from there.
pub(super) type ByCells = [u32; 256 + LANES];
pub(super) const LANES: usize = 16;

pub(crate) struct Arms {
    /// By rows, length and cells: the arms whose first row is shorter than that.
    below: Box<[[ByCells; 256]; 16]>,
}

impl Arms {
    /// Those of the positions of at `most` so many cells.
    pub fn new(most: usize) -> Self {
        let mut arms = Self { below: vec![[[0; _]; _]; 16].try_into().expect("the length is that of the array") };
        for rows in 0..=most.isqrt() {
            for cells in 0..=most - rows * rows {
                let mut count = usize::from(cells == 0);
                for length in 1..most + 2 {
                    arms.below[rows][length][cells] = count as u32;
                    if rows > 0 && length <= cells {
                        count += arms.below(rows - 1, cells - length, length + 1);
                    }
                }
            }
        }
        arms
    }

    /// How many arms of so many `rows` and `cells` have a first row shorter than `length`.
    #[inline(always)]
    pub fn below(&self, rows: usize, cells: usize, length: usize) -> usize {
        self.below_by_cells(rows, length)[cells % 256] as usize
    }

    #[inline(always)]
    pub fn below_by_cells(&self, rows: usize, length: usize) -> &ByCells {
        &self.below[rows % 16][length % 256]
    }

    #[inline(always)]
    pub fn count(&self, rows: usize, cells: usize) -> usize {
        self.below(rows, cells, cells + 1)
    }

    /// The index of the first arm of so many `rows` and `cells` that starts with the lengths `top`.
    #[inline(always)]
    pub fn first_with(&self, rows: usize, mut cells: usize, top: impl IntoIterator<Item = usize>) -> usize {
        let mut index = 0;
        for (row, length) in top.into_iter().enumerate() {
            index += self.below(rows - row, cells, length);
            cells -= length;
        }
        index
    }

    /// Visits each choice of top rows, from none to `most_top` of them, before those that start with it.
    #[inline(always)]
    pub fn for_each_top(&self, rows: usize, cells: usize, most_top: usize, mut visit: impl FnMut(Top<'_>)) {
        let mut lengths = [0; MOST_ROWS];
        // By the number of top rows: the cells under them, and the first arm that has them.
        let mut under = [cells; MOST_ROWS + 1];
        let mut first = [0; MOST_ROWS + 1];
        let mut depth = 0;
        loop {
            let widest = if depth == 0 { cells } else { lengths[depth - 1] };
            let end = first[depth] + self.below(rows - depth, under[depth], widest + 1);
            visit(Top { lengths: &lengths[..depth], under: under[depth], arms: first[depth]..end });

            let row = if depth < most_top {
                lengths[depth] = under[depth].div_ceil(rows - depth);
                depth
            } else {
                let can_grow =
                    |&row: &usize| lengths[row] < under[row] && (row == 0 || lengths[row] < lengths[row - 1]);
                let Some(row) = (0..most_top).rfind(can_grow) else { return };
                lengths[row] += 1;
                row
            };
            depth = row + 1;
            under[depth] = under[row] - lengths[row];
            first[depth] = first[row] + self.below(rows - row, under[row], lengths[row]);
        }
    }
}

/// The top rows of some arms.
pub(crate) struct Top<'a> {
    pub lengths: &'a [usize],
    /// The cells in the other rows.
    pub under: usize,
    /// The arms that start so.
    pub arms: Range<usize>,
}
