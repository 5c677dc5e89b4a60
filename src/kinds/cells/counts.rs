//! A *histogram* for each number of cells from 1. Its first entry counts the P-positions. With Grundy values, the others
//! count each further value.

use std::sync::Mutex;

use super::{
    query::CellTable,
    solve::{CellPlan, GrundyValues, Measure, Outcomes, PairSolver, Solved, solve_layer},
};
use crate::{
    file::{Spec, TableWriter, Values},
    kinds::common::checks::stage,
    run::{Result, Run, lock, temporary_folder},
    sweep::{Workers, in_layers},
};

type VisitHistogram<'a> = dyn FnMut(Vec<u64>) -> Result<()> + Send + 'a;

/// Solves with no table. For outcomes, the other entries count the positions with one winning move, and with more.
pub(crate) fn solve_histograms(spec: Spec, run: &Run, visit: &mut VisitHistogram<'_>) -> Result<()> {
    let plan = CellPlan::new(spec, run)?;
    TableWriter::temporary(spec)?.require_disk(plan.needs().scratch_bytes)?;
    match spec.values {
        Values::Grundy => sweep::<GrundyValues>(&plan, run, visit),
        _ => sweep::<Outcomes>(&plan, run, visit),
    }
}

fn sweep<M: Measure>(plan: &CellPlan, run: &Run, visit: &mut VisitHistogram<'_>) -> Result<()> {
    let solved = Solved::new(plan, temporary_folder());
    let mut layers = 1..=plan.ranker.most();
    let next_layer = |workers: &Workers<'_, PairSolver<M::Mark>>| {
        layers.next().map(|cells| solve_layer::<M>(cells, plan, &solved, workers, run)).transpose()
    };
    run.observer().begin("solving", plan.ranker.positions() - 1);
    in_layers(run, plan.workers, || Ok(PairSolver::default()), next_layer, visit)
}

/// Those of the `values`, which the table has.
pub(crate) fn histograms_of_table(table: &CellTable, values: Values, run: &Run) -> Result<Vec<Vec<u64>>> {
    let table = table.ranked();
    let ranker = table.ranker();
    let histograms = Mutex::new(vec![vec![0]; ranker.most()]);
    stage(run, "counting", table.container().blocks(), |block| {
        let span = table.span(block);
        let mut p_ranks = Vec::new();
        let mut held = Vec::new();
        match values {
            Values::Grundy => table.values(block, &mut held)?,
            _ => table.p_ranks(block, &mut p_ranks)?,
        }
        for cells in ranker.cells_of(span.start).max(1)..=ranker.cells_of(span.end - 1) {
            let layer = ranker.layer(cells);
            let mut own = vec![p_ranks.iter().filter(|rank| layer.contains(rank)).count() as u64];
            for (_, &value) in span.clone().zip(&held).filter(|(rank, _)| layer.contains(rank)) {
                own.resize(own.len().max(usize::from(value) + 1), 0);
                own[usize::from(value)] += 1;
            }
            let histogram = &mut lock(&histograms)[cells - 1];
            histogram.resize(histogram.len().max(own.len()), 0);
            for (count, more) in histogram.iter_mut().zip(own) {
                *count += more;
            }
        }
        Ok(0)
    })?;
    Ok(lock(&histograms).clone())
}
