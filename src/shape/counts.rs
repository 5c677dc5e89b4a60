//! How many positions of a board or a box have each number of cells. Nothing is solved or listed for it.

use std::collections::HashMap;

use super::{Shape, boxes::Base};
use crate::run::{Result, Run};

/// For each number of cells from 0, the diagrams within `shape` that have so many. All of them must number below 2^64,
/// so that sums which wrap around on the way end right.
pub(crate) fn count_by_cells(shape: Shape, run: &Run) -> Result<Vec<u64>> {
    if shape.is_flat() { Ok(on_board(shape.face())) } else { in_box(&Base::new(shape)?, run) }
}

/// The coefficients of the Gaussian binomial: the product of (1 − x^(cols + i)) / (1 − x^i), for i up to the rows.
fn on_board(board: Shape) -> Vec<u64> {
    let mut counts = vec![0u64; board.cells() as usize + 1];
    counts[0] = 1;
    for row in 1..=board.rows() as usize {
        let power = board.cols() as usize + row;
        for cells in (power..counts.len()).rev() {
            counts[cells] = counts[cells].wrapping_sub(counts[cells - power]);
        }
        for cells in row..counts.len() {
            counts[cells] = counts[cells].wrapping_add(counts[cells - row]);
        }
    }
    counts
}

/// A position is a stack of *slices*, each a set of columns within the one under it. This counts the stacks by their lowest
/// slice, and puts one more slice under them at a time.
fn in_box(base: &Base, run: &Run) -> Result<Vec<u64>> {
    let can_lose = |slice: u64, column: usize| slice & base.cuts(column) == 1 << column;
    let mut slices = vec![base.cuts(0)];
    for column in (0..base.columns()).rev() {
        let smaller = slices.iter().filter(|&&slice| can_lose(slice, column)).map(|slice| slice ^ 1 << column);
        slices.extend(Vec::from_iter(smaller));
    }
    let numbers: HashMap<u64, usize> = slices.iter().copied().zip(0..).collect();
    let length = base.cells() as usize + 1;
    run.require_memory(format_args!("counting the positions of {}", base.shape()), (8 * length * slices.len()) as u64)?;

    // By slice and cells, the stacks that fit over it.
    let mut stacks = vec![0u64; slices.len() * length];
    stacks.iter_mut().step_by(length).for_each(|count| *count = 1);
    for _ in 0..base.height() {
        run.check_cancelled()?;
        for (counts, slice) in stacks.chunks_mut(length).zip(&slices) {
            counts.rotate_right(slice.count_ones() as usize);
        }
        for column in 0..base.columns() {
            for (number, slice) in slices.iter().enumerate().filter(|&(_, &slice)| can_lose(slice, column)) {
                let smaller = numbers[&(slice ^ 1 << column)];
                for cells in 0..length {
                    stacks[number * length + cells] += stacks[smaller * length + cells];
                }
            }
        }
    }
    stacks.truncate(length);
    Ok(stacks)
}
