//! Solves a grid together with its transpose. The moves of one under the diagonal are those of the other above it.

use super::{
    arm_bites,
    arms::Arms,
    grid::Grid,
    measure::{BLOCK, MarkBlock, Measure},
    square_bites::SquareBites,
    store::Solved,
};

/// Marks are joined in bands of so many rows, so that the transposed grid is read in whole lines of the cache.
const BAND: usize = 64;

/// A thread's scratch space.
#[derive(Default)]
pub(crate) struct PairSolver<Mark> {
    square_bites: SquareBites<Mark>,
    marks: [Vec<Mark>; 2],
}

impl<Mark: Copy + Default> PairSolver<Mark> {
    /// Packs `grid`, whose arms are no shorter than its legs, and its transpose if that is another. It counts their positions in `histogram`.
    pub fn solve<M: Measure<Mark = Mark>>(
        &mut self,
        grid: Grid,
        arms: &Arms,
        solved: &Solved,
        histogram: &mut [u64],
    ) -> Vec<(Grid, Vec<u8>)> {
        let grids = [grid, grid.transposed()];
        // The moves on the diagonal cost a look-up for each row, so they go with the grid that has fewer.
        for (index, (&grid, marks)) in grids.iter().zip(&mut self.marks).enumerate() {
            self.square_bites.mark::<M>(grid, index == 1, arms, solved, marks);
            arm_bites::mark::<M>(grid, arms, solved, marks);
        }
        let [own, transposed] = &mut self.marks;
        join_transposes::<M>(own, transposed, grid.height(arms), grid.width(arms));

        let mut packed = Vec::new();
        for (&grid, marks) in grids.iter().zip(&self.marks).take(if grid.arm == grid.leg { 1 } else { 2 }) {
            let mut packer = M::packer(grid.height(arms), grid.width(arms));
            packer.settle(marks, histogram);
            packed.push((grid, packer.finish()));
        }
        packed
    }
}

/// Joins each mark with that of the transposed position, in both grids.
fn join_transposes<M: Measure>(own: &mut [M::Mark], other: &mut [M::Mark], height: usize, width: usize) {
    let block_rows = height - height % BLOCK;
    let block_columns = width - width % BLOCK;
    for band in (0..block_rows).step_by(BAND) {
        for left in (0..block_columns).step_by(BLOCK) {
            for top in (band..block_rows.min(band + BAND)).step_by(BLOCK) {
                let own = &mut own[top * width + left..];
                let other = &mut other[left * height + top..];
                let mut block = M::transposed(read_block(other, height));
                for (row, own_row) in block.iter_mut().zip(read_block(own, width)) {
                    for (mark, own_mark) in row.iter_mut().zip(own_row) {
                        *mark = M::join(*mark, own_mark);
                    }
                }
                write_block(block, own, width);
                write_block(M::transposed(block), other, height);
            }
        }
    }
    for row in 0..height {
        for column in if row < block_rows { block_columns } else { 0 }..width {
            let mark = M::join(own[row * width + column], other[column * height + row]);
            own[row * width + column] = mark;
            other[column * height + row] = mark;
        }
    }
}

#[inline(always)]
fn read_block<Mark: Copy + Default>(marks: &[Mark], width: usize) -> MarkBlock<Mark> {
    let mut block = MarkBlock::default();
    for (index, row) in block.iter_mut().enumerate() {
        row.copy_from_slice(&marks[index * width..][..BLOCK]);
    }
    block
}

#[inline(always)]
fn write_block<Mark: Copy>(block: MarkBlock<Mark>, marks: &mut [Mark], width: usize) {
    for (index, row) in block.iter().enumerate() {
        marks[index * width..][..BLOCK].copy_from_slice(row);
    }
}
