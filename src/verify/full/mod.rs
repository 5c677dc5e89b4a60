//! Checks every position of an outcome table by the rules.
//!
//! The rule is that a position is P exactly when none of its moves leads to a P-position. So this
//! takes each stored P-position, undoes every possible last move, and marks the positions that it
//! reaches. The table is right exactly when the unmarked positions are its P-positions.
//!
//! A position has at most one winning move in each row, so the marks are a small multiple of the
//! positions, however long the rows. They take a bit each; if that is too much memory, the ranks
//! are checked one window at a time.

mod marks;
mod parents;

use std::ops::Range;

use rayon::prelude::*;

use self::{marks::Marks, parents::for_each_parent};
use super::{breaks_the_rules, position_at, step};
use crate::{
    position::Outcome,
    run::{Result, Run},
    table::RankedTable,
};

/// Every window reads all the P-positions before its end. With more, that is most of the work.
const MOST_WINDOWS: u64 = 256;
/// The marks take half of the budget, and leave the rest to the workers and the file's pages.
const RANKS_PER_BUDGET_BYTE: u64 = 4;

pub(super) struct Plan {
    window_ranks: u64,
}

impl Plan {
    /// Fits the check to the memory budget, or refuses it.
    pub fn new(table: &RankedTable, run: &Run) -> Result<Self> {
        let least = table.ranker().positions().div_ceil(MOST_WINDOWS * RANKS_PER_BUDGET_BYTE);
        run.require_memory(format_args!("a full check of {}", table.container().spec().board), least)?;
        Ok(Self { window_ranks: run.memory().saturating_mul(RANKS_PER_BUDGET_BYTE) })
    }

    /// Returns how many positions were checked. A failure names the wrong position of least rank.
    pub fn check(&self, table: &RankedTable, run: &Run) -> Result<u64> {
        let positions = table.ranker().positions();
        let starts = (1..positions).step_by(usize::try_from(self.window_ranks).unwrap_or(usize::MAX));
        let windows = starts.map(|start| start..positions.min(start.saturating_add(self.window_ranks)));
        let blocks = windows.clone().map(|window| table.block_of(window.end - 1) as u64 + 1);
        run.observer().begin("checking every position", blocks.sum());
        for window in windows {
            if let Some(rank) = run.install(|| first_wrong(table, window, run))? {
                let stored = Outcome::from_is_p(table.cursor().is_p(rank)?);
                return Err(breaks_the_rules(table, &position_at(table, rank)?, stored));
            }
        }
        Ok(positions - 1)
    }
}

/// The first rank of `window` that is P and has a move to a P-position, or is N and has none.
fn first_wrong(table: &RankedTable, window: Range<u64>, run: &Run) -> Result<Option<u64>> {
    let (ranker, marks) = (table.ranker(), Marks::new(window.clone())?);
    let (first_block, last_block) = (table.block_of(window.start), table.block_of(window.end - 1));
    // One block a task, since the first blocks have far more parents than the last.
    (0..last_block + 1).into_par_iter().with_max_len(1).try_for_each_init(Vec::new, |p_ranks, block| {
        table.p_ranks(block, p_ranks)?;
        let mut rows = vec![0; ranker.rows()];
        for &rank in p_ranks.iter() {
            run.check_cancelled()?;
            ranker.unrank(rank, &mut rows);
            for_each_parent(ranker, &rows, &window, |parents| marks.set(parents));
        }
        step(run)
    })?;
    (first_block..=last_block).into_par_iter().try_for_each_init(Vec::new, |p_ranks, block| {
        table.p_ranks(block, p_ranks)?;
        p_ranks.iter().filter(|rank| window.contains(rank)).for_each(|&rank| marks.flip(rank));
        run.check_cancelled()
    })?;
    Ok(marks.first_clear())
}
