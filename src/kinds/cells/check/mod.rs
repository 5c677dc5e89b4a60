//! Checks a table by the rules alone.
//!
//! A position is two [sides](sides): its rows and its columns down to the diagonal. The full check takes each position whose
//! column side is no larger than its row side through [all its moves](strips), and [compares](lists) each of the others with
//! its transpose. By induction on the cells, a table that passes is right.

mod lists;
mod sides;
mod strips;

use fastrand::Rng;

use self::{lists::Lists, sides::Sides};
use super::query::CellTable;
use crate::{
    file::Values,
    kinds::common::{
        Answers, Check,
        checks::{breaks_the_rules, stage},
        ranked::{probes, sample::draw},
    },
    run::{
        Error, Estimate, Result, Run,
        pace::{seconds_for, timed},
        temporary_folder,
    },
    shape::{Outcome, Position, Shape},
};

/// The cells of the tables that are checked for an estimate: of outcomes, and of Grundy values.
const SAMPLE_CELLS: [usize; 2] = [52, 42];
/// What a move of a side takes, in nanoseconds; and a position, with outcomes and with Grundy values.
const MOVE_WORK: f64 = 15.0;
const POSITION_WORK: [f64; 2] = [1.2, 50.0];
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

/// The sides of a full check, and what it takes besides the lists.
struct CheckPlan {
    shape: Shape,
    is_grundy: bool,
    /// Every side; and those of at most half of what a position has outside its square.
    rows: Sides,
    columns: Sides,
    workers: usize,
    working_bytes: u64,
    work: f64,
}

impl CheckPlan {
    fn new(table: &CellTable, run: &Run) -> Self {
        /// The program and the blocks in its hands; and those of a worker.
        const FIXED_BYTES: u64 = 4 << 20;
        const WORKER_BYTES: u64 = 2 << 20;
        let spec = table.ranked().container().spec();
        let ranker = table.ranked().ranker();
        let most = ranker.most();
        let is_grundy = spec.values == Values::Grundy;
        let rows = Sides::new(ranker, |square| most - square * square);
        let columns = Sides::new(ranker, |square| (most - square * square) / 2);
        // A row has its place in the lists, twice while they are filled. A column has its moves, and two words a worker.
        let shared_bytes = FIXED_BYTES + 16 * rows.count() as u64 + (2 * most + 32) as u64 * columns.count() as u64;
        let worker_bytes = WORKER_BYTES + 32 * columns.count() as u64;
        let affordable = run.memory().saturating_sub(shared_bytes) / 2 / worker_bytes;
        let workers = (affordable as usize).clamp(1, run.threads());
        let moves = (rows.count() * most) as f64;
        let work = MOVE_WORK * moves + POSITION_WORK[usize::from(is_grundy)] * ranker.positions() as f64;
        let working_bytes = shared_bytes + workers as u64 * worker_bytes;
        Self { shape: spec.shape, is_grundy, rows, columns, workers, working_bytes, work }
    }

    fn job(&self) -> String {
        format!("checking {} in full", self.shape)
    }

    fn has_room_for(&self, list_bytes: u64, run: &Run) -> bool {
        self.working_bytes.saturating_add(list_bytes) <= run.memory()
    }
}

fn sample(table: &CellTable) -> Result<Vec<u64>> {
    // Each move of a position leads into another block.
    let cells = 4 * table.ranked().ranker().most() as u64;
    draw(table.ranked(), cells, &mut Rng::new()).map(Vec::from_iter)
}

/// Checks one position against all its moves, as a probe reads them.
fn check_rank(table: &CellTable, rank: u64) -> Result<()> {
    let mut rows = Vec::new();
    table.ranked().ranker().unrank(rank, &mut rows);
    let position = Position::new(rows)?;
    let mut children = Vec::from_iter(table.children(&position));
    children.sort_unstable();
    let mut cursor = table.ranked().cursor();
    let results = children.into_iter().map(|child| probes::evaluate_rank(&mut cursor, child));
    let results = results.collect::<Result<Vec<_>>>()?;
    let stored = table.evaluate(&position)?;
    let container = table.ranked().container();
    if let Some(value) = stored.grundy {
        let least_missing = (0..).find(|&value| results.iter().all(|result| result.grundy != Some(value)));
        if let Some(expected) = least_missing.filter(|&expected| expected != value) {
            return Err(
                container.damaged(format_args!("it gives {position} the value {value}, but its moves give {expected}"))
            );
        }
    }
    if stored.outcome != Outcome::from_is_p(results.iter().all(|result| result.outcome == Outcome::N)) {
        return Err(breaks_the_rules(container, &position, stored.outcome));
    }
    Ok(())
}

/// The error for a position that the full check has found to be wrong.
fn fault_at(table: &CellTable, rank: u64) -> Error {
    let unexplained = || table.ranked().container().damaged(format_args!("its rank {rank} breaks the rules"));
    check_rank(table, rank).err().unwrap_or_else(unexplained)
}
