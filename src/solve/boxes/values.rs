//! The depth and the Grundy value of every position of a box, in memory, by looking up every move of each.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::tiling::BoxTiling;
use crate::{
    position::boxes::{BoxRanker, Sides},
    run::{Error, Result, Run, Tasks},
    solve::naive::Solution,
};

/// No value is as great as the number of cells, so each fits 16 bits.
const MOST_CELLS: u64 = 1 << 16;
/// The moves that one tile looks up, at most.
const TILE_MOVES: u64 = 1 << 20;

pub(crate) struct BoxValues {
    pub ranker: BoxRanker,
    /// For each rank, its Grundy value above its plies.
    values: Vec<AtomicU32>,
}

impl BoxValues {
    pub fn new(sides: Sides, run: &Run) -> Result<Self> {
        let ranker = BoxRanker::within(sides, || run.memory())?;
        let (positions, job) = (ranker.positions(), format!("{sides}, of {:.1e} positions,", ranker.positions()));
        run.require_memory(&job, positions.saturating_mul(4).saturating_add(ranker.bytes()))?;
        if sides.cells() > MOST_CELLS {
            return Err(Error::limit(format!(
                "{sides} is over the limit of {MOST_CELLS} cells for depth and Grundy values"
            )));
        }
        let mut values = Vec::new();
        values
            .try_reserve_exact(positions as usize)
            .map_err(|error| Error::limit(format!("{job} is too large: {error}")))?;
        values.resize_with(positions as usize, AtomicU32::default);
        let solved = Self { ranker, values };
        let tiling = BoxTiling::new(&solved.ranker, &solved.ranker, TILE_MOVES / sides.cells(), 0);
        run.observer().begin("solving", positions);
        run.perform(&ValueTasks { solved: &solved, tiling, run }, usize::MAX)?;
        Ok(solved)
    }

    pub fn bytes(&self) -> u64 {
        4 * self.ranker.positions()
    }

    /// That of a rank from 1 on.
    #[inline]
    pub fn solution(&self, rank: u64) -> Solution {
        let both = self.values[rank as usize].load(Relaxed);
        Solution { plies: (both & 0xffff).into(), grundy: (both >> 16).into() }
    }
}

struct ValueTasks<'a> {
    solved: &'a BoxValues,
    tiling: BoxTiling<'a>,
    run: &'a Run,
}

impl Tasks for ValueTasks<'_> {
    /// For each Grundy value, the last rank that had a move to it.
    type Worker = Vec<u64>;

    fn count(&self) -> usize {
        self.tiling.len()
    }

    fn window(&self) -> usize {
        256 * self.run.threads()
    }

    fn waits_on(&self, tile: usize, earlier: &mut Vec<usize>) {
        self.tiling.waits_on(tile, |other| earlier.push(other));
    }

    fn worker(&self) -> Result<Vec<u64>> {
        Ok(vec![0; self.solved.ranker.base().sides().cells() as usize + 1])
    }

    fn perform(&self, tile: usize, seen: &mut Vec<u64>) -> Result<()> {
        let (ranker, ranks) = (&self.solved.ranker, self.tiling.ranks(tile));
        let mut heights = vec![0; ranker.columns().len()];
        ranker.unrank(ranks.start.max(1), &mut heights);
        for rank in ranks.start.max(1)..ranks.end {
            let (mut fastest_win, mut longest_defence) = (u64::MAX, 0);
            ranker.for_each_move(&heights, |_, _, child| {
                let child = self.solved.solution(child);
                fastest_win = fastest_win.min(std::hint::select_unpredictable(child.is_p(), child.plies + 1, u64::MAX));
                longest_defence = longest_defence.max(child.plies + 1);
                seen[child.grundy as usize] = rank;
            });
            let grundy = seen.iter().take_while(|&&last| last == rank).count() as u32;
            self.solved.values[rank as usize].store(grundy << 16 | fastest_win.min(longest_defence) as u32, Relaxed);
            ranker.advance(&mut heights);
        }
        self.run.observer().advance(ranks.end - ranks.start);
        Ok(())
    }
}
