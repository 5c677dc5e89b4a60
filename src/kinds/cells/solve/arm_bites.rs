//! Marks the bites in the arm. They keep the square and the leg, so each takes a row of a grid to a row of another.

use std::array::from_fn;

use super::{
    arms::{Arms, ByCells, LANES, MOST_ROWS, Top},
    grid::Grid,
    measure::{Measure, PackedRows},
    queue::Queue,
    store::Solved,
};

/// Adds those of `grid` to its `marks`.
pub(super) fn mark<M: Measure>(grid: Grid, arms: &Arms, solved: &Solved, marks: &mut [M::Mark]) {
    let shorter = Vec::from_iter((0..grid.arm).map(|arm| solved.grid(Grid { arm, ..grid })));
    let mut bites = ArmBites { grid, arms, shorter, top_shares: [[0; _]; _] };
    let mut queue = Queue::new();
    let mut mark = |place: usize, value| marks[place] = M::join(marks[place], M::mark(value));
    arms.for_each_top(grid.side, grid.arm, grid.side - 1, |top| {
        bites.queue_above_last_row::<M>(&top, &mut queue);
        if top.lengths.len() + 2 == grid.side.max(2) {
            bites.queue_last_row::<M>(&top, &mut queue);
            bites.mark_into_last_row::<M>(&top, &mut mark);
        }
        if !queue.has_room() {
            queue.drain::<M>(&mut mark);
        }
    });
    queue.drain::<M>(mark);
}

struct ArmBites<'a> {
    grid: Grid,
    arms: &'a Arms,
    /// The grids with the same square and leg, by the cells of their arms.
    shorter: Vec<&'a [u8]>,
    /// By a number of the present top rows, and by the cells that a bite leaves under them: what they add to an arm's index.
    top_shares: [ByCells; MOST_ROWS],
}

impl<'a> ArmBites<'a> {
    /// Queues the bites whose lowest row is the last of `top`, which lacks the last row of all. They leave the rows under it as they are, so each takes a
    /// run of arms to a run of shorter arms. It must be given every top, in order.
    #[inline(always)]
    fn queue_above_last_row<M: Measure>(&mut self, top: &Top<'_>, queue: &mut Queue<'a>) {
        let Self { grid, arms, .. } = *self;
        let Some(&last) = top.lengths.last() else { return };
        let width = grid.width(arms);
        let rows_under = grid.side - top.lengths.len();
        if rows_under > 1 {
            self.add_top_row(top.lengths.len() - 1, last, top.under);
        }
        for kept in top.under.div_ceil(rows_under)..last {
            let run = arms.below(rows_under, top.under, kept + 1);
            let mut cells = grid.arm;
            // What the bitten rows add to the index of the shorter arm, and the cells in and under them.
            let mut bitten_share = 0;
            let mut bitten_cells = top.under;
            for (row, (&length, top_shares)) in top.lengths.iter().zip(&self.top_shares).enumerate().rev() {
                cells -= length - kept;
                bitten_cells += kept;
                bitten_share += arms.below(grid.side - row, bitten_cells, kept);
                let first = top_shares[bitten_cells % 256] as usize + bitten_share;
                queue.push(M::rows(self.shorter[cells], first..first + run, width, top.arms.start * width));
            }
        }
    }

    /// Queues the bites in the last row alone, under a `top` of all but the last two rows. Its arms go by the upper of those.
    #[inline(always)]
    fn queue_last_row<M: Measure>(&self, top: &Top<'_>, queue: &mut Queue<'a>) {
        let width = self.grid.width(self.arms);
        // An arm of one row is taken to have an empty one above that.
        let least_upper = |cells: usize| if self.grid.side == 1 { 0 } else { cells.div_ceil(2) };
        let upper = least_upper(top.under);
        for left in upper..top.under {
            let first = self.top_shares[top.lengths.len()][left] as usize + upper - least_upper(left);
            let run = top.arms.len().min(left + 1 - upper);
            let shorter = self.shorter[self.grid.arm - top.under + left];
            queue.push(M::rows(shorter, first..first + run, width, top.arms.start * width));
        }
    }

    /// Marks the bites from a higher row down to the last, under such a `top`. Each leaves a rectangle under the rows above
    /// it, and so takes all the arms whose last row is long enough to the same arm.
    #[inline(always)]
    fn mark_into_last_row<M: Measure>(&self, top: &Top<'_>, mut mark: impl FnMut(usize, u8)) {
        let width = self.grid.width(self.arms);
        let longest = top.under / 2;
        let mut above = 0;
        for row in 0..self.grid.side - 1 {
            for kept in 0..longest {
                let rectangle = (self.grid.side - row) * kept;
                let left = self.top_shares[row][rectangle % 256] as usize;
                let rows = M::rows(self.shorter[above + rectangle], left..left + 1, width, top.arms.start * width);
                if rows.bytes.is_empty() {
                    continue;
                }
                for arm in 0..top.arms.len().min(longest - kept) {
                    M::for_each(PackedRows { origin: rows.origin.wrapping_add(arm * width), ..rows }, &mut mark);
                }
            }
            above += top.lengths.get(row).unwrap_or(&0);
        }
    }

    #[inline(always)]
    fn add_top_row(&mut self, row: usize, length: usize, under: usize) {
        let own = self.arms.below_by_cells(self.grid.side - row, length);
        let (above, shares) = self.top_shares.split_at_mut(row + 1);
        for cells in (0..under).step_by(LANES) {
            let from = (cells + length) % 256;
            let sums: [u32; LANES] = from_fn(|lane| above[row][from + lane].wrapping_add(own[from + lane]));
            shares[0][cells..][..LANES].copy_from_slice(&sums);
        }
    }
}
