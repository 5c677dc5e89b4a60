//! Marks the bites in the arm. They keep the square and the leg, so each takes a row of a grid to a row of another.

use std::array::from_fn;

use super::{
    arms::{Arms, ByCells, LANES, MOST_ROWS, Top},
    grid::Grid,
    measure::Measure,
    queue::Queue,
    store::Solved,
};

/// Adds those of `grid` to its `marks`.
pub(super) fn mark<M: Measure>(grid: Grid, arms: &Arms, solved: &Solved, marks: &mut [M::Mark]) {
    let shorter = Vec::from_iter((0..grid.arm).map(|arm| solved.grid(Grid { arm, ..grid })));
    let mut bites = ArmBites { grid, arms, shorter, top_shares: [[0; _]; _] };
    let mut queue = Queue::new();
    let mut mark = |place: usize, value| marks[place] = M::join(marks[place], M::mark(value));
    arms.for_each_top(grid.side, grid.arm, |top| {
        bites.queue::<M>(&top, &mut queue);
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
    /// Queues the bites whose lowest row is the last of `top`. They leave the rows under it as they are, so each takes a
    /// run of arms to a run of shorter arms. It must be given every top, in order.
    #[inline(always)]
    fn queue<M: Measure>(&mut self, top: &Top<'_>, queue: &mut Queue<'a>) {
        let Self { grid, arms, .. } = *self;
        let Some(&last) = top.lengths.last() else { return };
        let width = grid.width(arms);
        let rows_under = grid.side - top.lengths.len();
        if rows_under > 0 {
            self.add_top_row(top.lengths.len() - 1, last, top.under);
        }
        for kept in top.under.div_ceil(rows_under.max(1))..last {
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
