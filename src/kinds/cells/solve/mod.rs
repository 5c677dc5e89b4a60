//! Solves layer by layer. Each layer is cut into [grids](Grid), and a grid with its transpose is a tile.

mod arm_bites;
mod arms;
mod grid;
mod grundy;
mod measure;
mod outcomes;
mod pair;
mod plan;
mod queue;
mod square_bites;
mod store;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(super) use self::{
    grid::Grid,
    grundy::GrundyValues,
    measure::{Measure, PackedRows},
    outcomes::Outcomes,
    pair::PairSolver,
    plan::CellPlan,
    store::Solved,
};
use crate::{
    run::{Result, Run},
    sweep::Workers,
};

/// Solves the layer of so many `cells` and keeps it. It returns its histogram, as the measure has it.
pub(super) fn solve_layer<M: Measure>(
    cells: usize,
    plan: &CellPlan,
    solved: &Solved,
    workers: &Workers<'_, PairSolver<M::Mark>>,
    run: &Run,
) -> Result<Vec<u64>> {
    let pairs = Vec::from_iter(Grid::of_layer(cells).filter(|grid| grid.arm >= grid.leg));
    // Whichever tile a worker is given, it takes the next pair. Neighbours read much the same grids, and the last
    // pairs are small, so that all workers end together.
    let taken = AtomicUsize::new(0);
    let new_histogram = || vec![0; cells.max(3)];
    let solved_pairs = workers.solve(0..pairs.len(), |_, solver| {
        let mut histogram = new_histogram();
        let packed = solver.solve::<M>(pairs[taken.fetch_add(1, Relaxed)], &plan.arms, solved, &mut histogram);
        run.observer().advance(histogram.iter().sum());
        Ok((packed, histogram))
    })?;

    let mut grids = Vec::new();
    let mut histogram = new_histogram();
    for (packed, counts) in solved_pairs {
        grids.extend(packed);
        for (count, more) in histogram.iter_mut().zip(counts) {
            *count += more;
        }
    }
    solved.keep(cells, grids)?;
    Ok(histogram)
}
