//! Checks random positions of an outcome table against all their moves, as a probe reads them.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{RankedTable, moves};
use crate::{
    kinds::common::checks::{breaks_the_rules, stage},
    run::{Estimate, Result, Run, pace::seconds_for},
    shape::{Outcome, Position},
};

/// Each move may unpack a block, so a board with more cells gets fewer samples. This many moves
/// take a few seconds at most.
const MOVES: u64 = 1 << 19;
const FEWEST_SAMPLES: u64 = 16;
const MOST_SAMPLES: u64 = 1024;

/// Returns how many positions were checked. Each call draws another sample.
pub(crate) fn check(ranked: &RankedTable, run: &Run) -> Result<u64> {
    let ranks = Vec::from_iter(draw(ranked, cells(ranked), &mut Rng::new())?);
    stage(run, "checking a sample", ranks.len(), |index| check_rank(ranked, ranks[index]).map(|()| 1))
}

pub(crate) fn estimate(ranked: &RankedTable, run: &Run) -> Result<Estimate> {
    let ranks = Vec::from_iter(draw(ranked, cells(ranked), &mut Rng::new())?);
    let seconds = seconds_for(ranks.len(), |index| check_rank(ranked, ranks[index]))?;
    Ok(Estimate::new(seconds / run.at_once(ranks.len()), 0, 0))
}

fn check_rank(ranked: &RankedTable, rank: u64) -> Result<()> {
    let position = position_at(ranked, rank)?;
    let mut cursor = ranked.cursor();
    let winning_moves = moves::of_one(&mut cursor, position.rows())?;
    let stored = Outcome::from_is_p(cursor.is_p(rank)?);
    if stored != Outcome::from_is_p(winning_moves.is_empty()) {
        return Err(breaks_the_rules(ranked.container(), &position, stored));
    }
    Ok(())
}

fn cells(table: &RankedTable) -> u64 {
    table.ranker().cols().saturating_mul(table.ranker().rows() as u64)
}

/// P-positions are under one in a hundred, so half of the sample is drawn from them alone.
pub(crate) fn draw<R>(table: &RankedTable<R>, cells: u64, random: &mut Rng) -> Result<BTreeSet<u64>> {
    let samples = (MOVES / cells).clamp(FEWEST_SAMPLES, MOST_SAMPLES);
    if table.positions() <= samples {
        return Ok((1..table.positions()).collect());
    }
    let mut ranks = BTreeSet::new();
    let mut p_ranks = Vec::new();
    for _ in 0..samples / 2 {
        table.p_ranks(random.usize(..table.container().blocks()), &mut p_ranks)?;
        ranks.extend(random.choice(&p_ranks));
        ranks.insert(random.u64(1..table.positions()));
    }
    Ok(ranks)
}

pub(crate) fn position_at(table: &RankedTable, rank: u64) -> Result<Position> {
    let mut rows = vec![0; table.ranker().rows()];
    table.ranker().unrank(rank, &mut rows);
    Position::new(rows)
}
