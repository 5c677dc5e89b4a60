//! What each engine needs for a board, by its own plan.

use super::{three_rows, values::kind_for};
use crate::{
    run::{Result, Run},
    solve::{sieve, values},
    table::{Engine, Layout, Spec, Values},
};

#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub memory_bytes: u64,
    pub table_bytes: u64,
    pub scratch_bytes: u64,
    /// As many of the run's threads as it can use.
    pub workers: usize,
    /// In a unit of the engine's own, which takes about as long on any board.
    pub work: f64,
}

impl Needs {
    /// Allocates and writes nothing, but is refused as the job would be.
    pub fn of(spec: Spec, run: &Run) -> Result<Self> {
        match (spec.engine, spec.values) {
            (Engine::ThreeRows, _) => three_rows::needs(spec.board, run),
            (Engine::Sieve, Values::Outcome) => of_outcomes(spec, run),
            (Engine::Sieve, _) => of_values(spec, run),
        }
    }
}

fn of_outcomes(spec: Spec, run: &Run) -> Result<Needs> {
    let plan = sieve::Plan::new(spec.board, run.threads(), run.memory())?;
    let (work, dense_bytes) = (plan.expected_p_positions() as f64, plan.ranker().positions() / 8);
    let table_bytes = if spec.layout == Layout::Dense { dense_bytes } else { (1.15 * work) as u64 };
    let sieve::Plan { memory_bytes, scratch_bytes, workers, .. } = plan;
    Ok(Needs { memory_bytes, table_bytes, scratch_bytes, workers, work })
}

fn of_values(spec: Spec, run: &Run) -> Result<Needs> {
    let plan = values::Plan::new(spec.board, kind_for(spec.values), run, run.memory())?;
    let (working, array, positions) = (plan.working_memory(), plan.array_bytes() as u64, plan.positions() as u64);
    run.require_memory(spec, working)?;
    let scratch_bytes = if array <= run.memory() - working { 0 } else { array };
    let work = positions as f64 * spec.board.rows() as f64 * spec.board.cols() as f64;
    let (memory_bytes, table_bytes) =
        (working + array - scratch_bytes, positions / 25 * if spec.values == Values::Depth { 4 } else { 19 });
    Ok(Needs { memory_bytes, table_bytes, scratch_bytes, workers: run.threads(), work })
}
