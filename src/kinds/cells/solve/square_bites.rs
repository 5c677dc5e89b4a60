//! Marks the bites within the square, above the diagonal or on it.
//!
//! Such a bite leaves a smaller square. What it leaves depends only on the rows above it and on the columns left of it.
//! So its marks are the same for each arm with those rows, and a P-position that it leaves marks a run of legs.

use std::ops::Range;

use super::{arms::Arms, grid::Grid, measure::Measure, queue::Queue, store::Solved};

/// A thread's scratch space.
#[derive(Default)]
pub(super) struct SquareBites<Mark> {
    /// By a number of top rows, a row of marks: those of the bites in those rows. A spare mark follows the last.
    rows: Vec<Mark>,
    /// By the side of the smaller square.
    cut_legs: Vec<CutLegs>,
}

/// What is left of a grid's legs when a bite leaves only their first columns.
#[derive(Default)]
struct CutLegs {
    /// The cells that such a leg may have.
    cells: Range<usize>,
    /// For each of those numbers, and each leg of so many cells: the grid's legs that are cut to it. Where there are
    /// none, the range starts just past the row, where a mark does no harm. That saves a branch.
    sources: Vec<Range<u32>>,
    /// Where those of each number are.
    parts: Vec<Range<usize>>,
}

impl<Mark: Copy + Default> SquareBites<Mark> {
    /// Replaces `marks` by those of `grid`. The moves on the diagonal are left out, unless it `takes_diagonal`.
    pub fn mark<M: Measure<Mark = Mark>>(
        &mut self,
        grid: Grid,
        takes_diagonal: bool,
        arms: &Arms,
        solved: &Solved,
        marks: &mut Vec<Mark>,
    ) {
        let width = grid.width(arms);
        let mut queue = Queue::new();
        self.rows.clear();
        self.rows.resize((grid.side + 1) * width + 1, Mark::default());
        self.cut_legs(grid, arms);
        marks.clear();
        marks.reserve_exact(grid.positions(arms));
        // The lowest row of the square with such a bite in it.
        let last_row = grid.side.saturating_sub(if takes_diagonal { 1 } else { 2 });
        arms.for_each_top(grid.side, grid.arm, last_row, |top| {
            let row = top.lengths.len();
            let above = row * width..(row + 1) * width;
            self.rows.copy_within(above.clone(), above.end);
            let least_side = if takes_diagonal { row.max(1) } else { row + 1 };
            for side in least_side..grid.side {
                let left = top.lengths.iter().map(|length| length + grid.side - side);
                let arm = left.clone().sum();
                let index = arms.first_with(side, arm, left);
                let legs = &self.cut_legs[side];
                for (leg, part) in legs.cells.clone().zip(&legs.parts) {
                    queue.push(M::rows(solved.grid(Grid { side, arm, leg }), index..index + 1, part.len(), part.start));
                }
                let marks = &mut self.rows[above.end..];
                queue.drain::<M>(|place, value| mark_run::<M>(marks, &legs.sources[place], M::mark(value)));
            }
            if row == last_row {
                top.arms.for_each(|_| marks.extend_from_slice(&self.rows[above.end..][..width]));
            }
        });
    }

    fn cut_legs(&mut self, grid: Grid, arms: &Arms) {
        let spare = grid.width(arms) as u32;
        self.cut_legs.resize_with(grid.side, CutLegs::default);
        for (side, legs) in self.cut_legs.iter_mut().enumerate().skip(1) {
            let from_square = side * (grid.side - side);
            legs.cells = from_square + (grid.leg * side).div_ceil(grid.side)..from_square + grid.leg + 1;
            legs.parts.clear();
            legs.sources.clear();
            for cells in legs.cells.clone() {
                let start = legs.sources.len();
                legs.sources.resize(start + arms.count(side, cells), spare..spare);
                legs.parts.push(start..legs.sources.len());
            }
        }
        arms.for_each_top(grid.side, grid.leg, grid.side - 1, |top| {
            let side = top.lengths.len();
            if side > 0 {
                let legs = &mut self.cut_legs[side];
                let cells = legs.cells.end - 1 - top.under;
                let start = legs.parts[cells - legs.cells.start].start;
                let index = arms.first_with(side, cells, top.lengths.iter().map(|length| length + grid.side - side));
                legs.sources[start + index] = top.arms.start as u32..top.arms.end as u32;
            }
        });
    }
}

/// Marks the start of `run`, even if that is empty, and the rest of it.
#[inline(always)]
fn mark_run<M: Measure>(marks: &mut [M::Mark], run: &Range<u32>, more: M::Mark) {
    let first = run.start as usize;
    marks[first] = M::join(marks[first], more);
    if run.start + 1 < run.end {
        for mark in &mut marks[first + 1..run.end as usize] {
            *mark = M::join(*mark, more);
        }
    }
}
