//! Checks of a box's table by the rules.
//!
//! A table is right when the parents of its P-positions are exactly its N-positions. With those all known, nothing
//! depends on order. So the full check takes each *block* of positions that share their first columns on its own, looks up
//! every move of every position in it, a mask at a time, and compares.

mod block;
mod lists;
mod rules;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use self::{block::BlockCheck, lists::Lists, rules::Rules};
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
    shape::{Outcome, Turn, boxes::BoxRanker},
    sweep::in_one_layer,
};

/// Neighbouring blocks are checked together, in about so many tasks.
const TASKS: u64 = 1 << 16;

/// Returns how many positions were checked.
pub(super) fn check(table: &BoxTable, is_full: bool, run: &Run) -> Result<u64> {
    if !is_full {
        let ranks = draw(table)?;
        return stage(run, "checking a sample", ranks.len(), |index| check_rank(table, ranks[index]).map(|()| 1));
    }
    check_blocks(table, &Rules::new(table.ranked().ranker())?, run)
}

fn check_blocks(table: &BoxTable, rules: &Rules, run: &Run) -> Result<u64> {
    let Needs { workers, list_memory, .. } = Needs::of(table, rules, run)?;
    let blocks = rules.first.positions();
    let lists = &Lists::read(table.ranked(), rules, list_memory, run)?;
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
struct Needs {
    workers: usize,
    /// All but the lists.
    memory_bytes: u64,
    /// The lists go to disk if they need more than this.
    list_memory: u64,
}

impl Needs {
    fn of(table: &BoxTable, rules: &Rules, run: &Run) -> Result<Self> {
        let fixed = rules.bytes() + Lists::index_bytes(table.ranked(), rules);
        let each = BlockCheck::bytes(rules);
        run.require_memory(format_args!("a full check of {}", table.sides()), fixed + each)?;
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
        let seconds = seconds_for(ranks.len(), |index| check_rank(table, ranks[index]))?;
        return Ok(Estimate::new(seconds / run.at_once(ranks.len()), 0, 0));
    }
    let rules = &Rules::new(table.ranked().ranker())?;
    let (Needs { workers, memory_bytes, list_memory }, refusal) = match Needs::of(table, rules, run) {
        Ok(needs) => (needs, None),
        Err(refusal) => (Needs::of(table, rules, &run.with_memory(u64::MAX).at_most(1))?, Some(refusal)),
    };
    let alone = &run.for_sample()?.with_memory(u64::MAX);
    let count = |table: &BoxTable| table.ranked().container().totals().p_positions;
    let sample = &sample(alone)?;
    let p_positions = count(table);
    let pace = timed(|| check(sample, true, alone))?.0 / count(sample) as f64;
    // Each P-position is read once for each move that may lead to it.
    let more_moves = table.sides().cells() as f64 / sample.sides().cells() as f64;
    let seconds = pace * more_moves * p_positions as f64 / run.at_once(workers);
    let list_bytes = Lists::bytes(p_positions);
    let job = format!("a full check of {}", table.sides());
    let [memory, disk] = if list_bytes <= list_memory && refusal.is_none() { [list_bytes, 0] } else { [0, list_bytes] };
    Ok(Estimate::new(seconds, memory_bytes + memory, disk).refused_by(refusal).within_folder(
        job,
        &temporary_folder(),
        run,
    ))
}

fn draw(table: &BoxTable) -> Result<Vec<u64>> {
    sample::draw(table.ranked(), table.sides().cells(), &mut Rng::new()).map(Vec::from_iter)
}

/// Tries every move. It goes by rank, since a probe may read a turned twin of the position in its place.
fn check_rank(table: &BoxTable, rank: u64) -> Result<()> {
    let (ranker, mut cursor): (&BoxRanker, _) = (table.ranked().ranker(), table.ranked().cursor());
    let mut heights = vec![0; ranker.columns().len()];
    let mut children = Vec::new();
    let mut wins = false;
    ranker.unrank(rank, &mut heights);
    ranker.for_each_move(&heights, |_, _, child| children.push(child));
    for child in children {
        wins = wins || cursor.is_p(child)?;
    }
    let is_p = cursor.is_p(rank)?;
    if is_p == wins { Err(breaks_the_rules(table, &heights, Outcome::from_is_p(is_p))) } else { Ok(()) }
}

fn breaks_the_rules(table: &BoxTable, heights: &[u16], stored: Outcome) -> Error {
    let position = Turn::new(table.sides().rising(), table.sides())
        .position(&Vec::from_iter(heights.iter().map(|&height| height.into())));
    checks::breaks_the_rules(table.ranked().container(), position.abbreviated(), stored)
}
