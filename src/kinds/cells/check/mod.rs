//! Checks a table by the rules alone.
//!
//! A position is two [sides](sides): its rows and its columns down to the diagonal. The full check takes each position whose
//! column side is no larger than its row side through [all its moves](strips), and [compares](lists) each of the others with
//! its transpose. By induction on the cells, a table that passes is right.

mod lists;
mod plan;
mod rules;
mod sides;
mod strips;

use fastrand::Rng;

use self::{lists::Lists, plan::CheckPlan, rules::check_rank};
use super::query::CellTable;
use crate::{
    kinds::common::{Check, checks::stage, ranked::sample::draw},
    run::{
        Estimate, Result, Run,
        pace::{seconds_for, timed},
        temporary_folder,
    },
    shape::Shape,
};

/// The cells of the tables that are checked for an estimate: of outcomes, and of Grundy values.
const SAMPLE_CELLS: [usize; 2] = [52, 42];
/// About this share of the positions has a column side that is ever read.
const LISTED_SHARE: f64 = 0.62;

/// Returns how many positions were checked.
pub(super) fn check(table: &CellTable, check: Check, run: &Run) -> Result<u64> {
    if check == Check::Sample {
        let ranks = sample(table)?;
        return stage(run, "checking a sample", ranks.len(), |index| check_rank(table, ranks[index]).map(|()| 1));
    }
    let plan = CheckPlan::new(table, run);
    run.require_memory(plan.job(), plan.working_bytes)?;
    let lists = Lists::read(table, &plan, run)?;
    lists.compare_transposes(table, &plan, run)?;
    strips::check(table, &plan, &lists, run)?;
    Ok(table.ranked().positions() - 1)
}

/// `solve` makes a small table of the same values.
pub(super) fn estimate(
    table: &CellTable,
    check: Check,
    solve: impl Fn(Shape, &Run) -> Result<CellTable>,
    run: &Run,
) -> Result<Estimate> {
    if check == Check::Sample {
        let ranks = sample(table)?;
        let seconds = seconds_for(ranks.len(), |index| check_rank(table, ranks[index]))?;
        return Ok(Estimate::new(seconds / run.at_once(ranks.len()), 0, 0));
    }
    let plan = CheckPlan::new(table, run);
    let alone = &run.for_sample()?;
    let cells = SAMPLE_CELLS[usize::from(plan.is_grundy)].min(table.ranked().ranker().most());
    let small = solve(Shape::by_cells(cells as u64)?, alone)?;
    let (seconds, _) = timed(|| self::check(&small, check, alone))?;
    let seconds = seconds * plan.work / CheckPlan::new(&small, alone).work / run.at_once(plan.workers);

    let totals = table.ranked().container().totals();
    let list_bytes =
        (4.0 * LISTED_SHARE * if plan.is_grundy { totals.positions } else { totals.p_positions } as f64) as u64;
    let scratch_bytes = if plan.has_room_for(list_bytes, run) { 0 } else { list_bytes };
    let estimate = Estimate::new(seconds, plan.working_bytes + list_bytes - scratch_bytes, scratch_bytes);
    Ok(estimate.within_memory(plan.job(), run.memory()).within_folder(plan.job(), &temporary_folder(), run))
}

fn sample(table: &CellTable) -> Result<Vec<u64>> {
    // Each move of a position leads into another block.
    let cells = 4 * table.ranked().ranker().most() as u64;
    draw(table.ranked(), cells, &mut Rng::new()).map(Vec::from_iter)
}
