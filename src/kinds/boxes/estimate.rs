//! Times the sieve on a small box, and scales that by the work of a large one.

use super::solve::{BoxPlan, BoxSolver, usual_p_positions};
use crate::{
    run::{Result, Run, pace::timed, temporary_folder},
    shape::{Shape, boxes::BoxRanker},
    sweep::outcomes::{OutcomeSweep, Packing},
};

/// The most P-positions of a sample, which take about a tenth of a second.
const SAMPLE_P_POSITIONS: f64 = 1.2e6;
/// A job takes about so many times its sample's pace: it also writes, misses the caches more, and waits between layers.
const BEYOND_THE_SAMPLE: f64 = 1.25;
/// A job of fewer takes seconds at most.
const ANNOUNCED_P_POSITIONS: f64 = 1e7;

/// A box within `shape` that is quickly solved. Its short sides are the same if they can be.
pub(super) fn sample_of(shape: Shape) -> Shape {
    let is_quick =
        |sample: &Shape| BoxRanker::new(*sample).is_ok_and(|it| usual_p_positions(&it) <= SAMPLE_P_POSITIONS);
    shape.growing().take_while(is_quick).last().unwrap_or(shape)
}

pub(super) fn is_worth_announcing(plan: &BoxPlan) -> bool {
    usual_p_positions(&plan.ranker) >= ANNOUNCED_P_POSITIONS
}

/// What one thread would take.
pub(super) fn seconds_for_plan(plan: &BoxPlan, run: &Run) -> Result<f64> {
    seconds_for_work(plan.ranker.base().shape(), plan.work(), run)
}

/// The same for so much `work` within `shape`.
pub(super) fn seconds_for_work(shape: Shape, work: f64, run: &Run) -> Result<f64> {
    let run = &run.for_sample()?.with_memory(u64::MAX);
    let sample = BoxPlan::new(sample_of(shape), u64::MAX)?;
    let sweep = OutcomeSweep {
        shares: sample.footprint().shares(&run.members(), 0),
        stored: &[],
        packing: Packing::Blocks { written: None },
        write: &mut |_| Ok(()),
        scratch_folder: &temporary_folder(),
        run,
    };
    let (seconds, _) = timed(|| sweep.solve(&BoxSolver::new(&sample, run.cpu())?, None))?;
    Ok(BEYOND_THE_SAMPLE * seconds * work / sample.work())
}
