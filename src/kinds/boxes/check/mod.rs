//! Checks of a box's table by the rules.
//!
//! A table is right when the parents of its P-positions are exactly its N-positions. With those all known, nothing
//! depends on order. So the full check takes each *block* of positions that share their first columns on its own, looks up
//! every move of every position in it, a mask at a time, and compares.

mod block;
mod moves;
mod rules;
#[cfg(test)]
mod tests;
mod unpacked;

use fastrand::Rng;

use self::{block::BlockCheck, moves::Moves, rules::Rules, unpacked::Unpacked};
use super::query::BoxTable;
use crate::{
    kinds::common::{
        checks::{self, stage},
        ranked::sample,
    },
    run::{
        Error, Estimate, Result, Run,
        pace::{seconds_for, timed},
        temporary_folder,
        vector::dispatch,
    },
    shape::{Outcome, Turn},
    sweep::in_one_layer,
};

/// Neighbouring blocks are checked together, in about so many tasks.
const TASKS: u64 = 1 << 16;

/// Returns how many positions were checked.
pub(super) fn check(table: &BoxTable, is_full: bool, run: &Run) -> Result<u64> {
    if !is_full {
        let ranks = draw(table)?;
        let moves = &Moves::new(table.shape().rising());
        return stage(run, "checking a sample", ranks.len(), |index| {
            check_rank(table, moves, ranks[index]).map(|()| 1)
        });
    }
    check_blocks(table, &Rules::new(table.ranked().ranker())?, run)
}

fn check_blocks(table: &BoxTable, rules: &Rules, run: &Run) -> Result<u64> {
    let Fit { workers, list_memory, .. } = Fit::of(table, rules, run)?;
    let blocks = rules.first.positions();
    let lists = &Unpacked::read(table.ranked(), rules, list_memory, run)?;
    let step = blocks.div_ceil(TASKS);
    run.observer().begin("checking every position", table.ranked().ranker().positions());
    let check_some = |task: usize, check: &mut BlockCheck<'_>| {
        let blocks = task as u64 * step..blocks.min((task as u64 + 1) * step);
        let positions = dispatch(
            run.cpu(),
            #[inline(always)]
            || check.check(blocks),
        );
        let positions = positions.map_err(|(heights, stored)| breaks_the_rules(table, &heights, stored))?;
        run.observer().advance(positions);
        Ok(positions)
    };
    let checked =
        in_one_layer(run, workers, blocks.div_ceil(step) as usize, || BlockCheck::new(rules, lists), check_some)?;
    Ok(checked.iter().sum::<u64>() - 1)
}

/// How a full check fits its budget.
struct Fit {
    workers: usize,
    /// All but the lists.
    memory_bytes: u64,
    /// The lists go to disk if they need more than this.
    list_memory: u64,
}

impl Fit {
    fn of(table: &BoxTable, rules: &Rules, run: &Run) -> Result<Self> {
        let fixed = rules.bytes() + Unpacked::index_bytes(table.ranked(), rules);
        let each = BlockCheck::bytes(rules);
        run.require_memory(format_args!("a full check of {}", table.shape()), fixed + each)?;
        let workers = ((run.memory() - fixed) / each / 2).clamp(1, run.threads() as u64).min(rules.first.positions());
        let memory_bytes = fixed + workers * each;
        Ok(Self { workers: workers as usize, memory_bytes, list_memory: run.memory() - memory_bytes })
    }
}

/// The full check is timed on a `sample`, which is the table of a smaller box.
pub(super) fn estimate(
    table: &BoxTable,
    is_full: bool,
    sample: impl FnOnce(&Run) -> Result<BoxTable>,
    run: &Run,
) -> Result<Estimate> {
    if !is_full {
        let ranks = draw(table)?;
        let moves = &Moves::new(table.shape().rising());
        let seconds = seconds_for(ranks.len(), |index| check_rank(table, moves, ranks[index]))?;
        return Ok(Estimate::new(seconds / run.at_once(ranks.len()), 0, 0));
    }
    let rules = &Rules::new(table.ranked().ranker())?;
    let fit = Fit::of(table, rules, run);
    let refusal = fit.as_ref().err().cloned();
    let Fit { workers, memory_bytes, list_memory } =
        fit.or_else(|_| Fit::of(table, rules, &run.with_memory(u64::MAX).at_most(1)))?;
    let alone = &run.for_sample()?.with_memory(u64::MAX);
    let count = |table: &BoxTable| table.ranked().container().totals().p_positions;
    let sample = &sample(alone)?;
    let p_positions = count(table);
    let pace = timed(|| check(sample, true, alone))?.0 / count(sample) as f64;
    // Each P-position is read once for each move that may lead to it.
    let more_moves = table.shape().cells() as f64 / sample.shape().cells() as f64;
    let seconds = pace * more_moves * p_positions as f64 / run.at_once(workers);
    let list_bytes = Unpacked::bytes(p_positions);
    let job = format!("a full check of {}", table.shape());
    let disk_bytes = if list_bytes <= list_memory && refusal.is_none() { 0 } else { list_bytes };
    let estimate = Estimate::new(seconds, memory_bytes + list_bytes - disk_bytes, disk_bytes);
    Ok(estimate.refused_by(refusal).within_folder(job, &temporary_folder(), run))
}

fn draw(table: &BoxTable) -> Result<Vec<u64>> {
    sample::draw(table.ranked(), table.shape().cells(), &mut Rng::new()).map(Vec::from_iter)
}

/// Tries every move. It goes by rank, since a probe may read a turned twin of the position in its place.
fn check_rank(table: &BoxTable, moves: &Moves, rank: u64) -> Result<()> {
    let ranker = table.ranked().ranker();
    let mut cursor = table.ranked().cursor();
    let mut heights = vec![0; ranker.columns().len()];
    let mut children = Vec::new();
    let mut wins = false;
    ranker.unrank(rank, &mut heights);
    moves.for_each(ranker, &heights, |_, _, child| children.push(child));
    // The first move eats the poison.
    for child in children.into_iter().skip(1) {
        wins = wins || cursor.is_p(child)?;
    }
    let is_p = cursor.is_p(rank)?;
    if is_p == wins { Err(breaks_the_rules(table, &heights, Outcome::from_is_p(is_p))) } else { Ok(()) }
}

fn breaks_the_rules(table: &BoxTable, heights: &[u16], stored: Outcome) -> Error {
    let heights = Vec::from_iter(heights.iter().copied().map(u64::from));
    let position = Turn::new(table.shape().rising(), table.shape()).position(&heights);
    checks::breaks_the_rules(table.ranked().container(), position.abbreviated(), stored)
}
