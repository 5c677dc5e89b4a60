//! The depth and the Grundy value of every position of a box, in memory, by looking up every move of each.

use crate::{
    position::boxes::{BoxRanker, Sides},
    run::{Error, Result, Run},
    solve::{
        look_ups::{self, MOST_CELLS_FOR_BOTH, Positions},
        naive::Solution,
    },
};

pub(crate) struct BoxValues {
    pub ranker: BoxRanker,
    /// For each rank, its plies and its Grundy value in one word.
    values: Vec<u32>,
}

impl BoxValues {
    pub fn new(sides: Sides, run: &Run) -> Result<Self> {
        let ranker = BoxRanker::within(sides, || run.memory())?;
        let positions = ranker.positions();
        let bytes = positions.saturating_mul(4).saturating_add(ranker.bytes());
        run.require_memory(format_args!("{sides}, of {positions:.1e} positions,"), bytes)?;
        if sides.cells() > MOST_CELLS_FOR_BOTH {
            return Err(Error::limit(format!(
                "{sides} is over the limit of {MOST_CELLS_FOR_BOTH} cells for depth and Grundy values"
            )));
        }
        let values = look_ups::solve::<true, true>(&ranker, run)?;
        Ok(Self { ranker, values })
    }

    pub fn bytes(&self) -> u64 {
        4 * self.ranker.positions()
    }

    /// The values of a position. Rank 0 is none.
    #[inline]
    pub fn solution(&self, rank: u64) -> Solution {
        let (plies, grundy) = look_ups::plies_and_grundy(self.values[rank as usize]);
        Solution { plies: plies.into(), grundy: grundy.into() }
    }
}

impl Positions for BoxRanker {
    type Length = u16;

    fn count(&self) -> usize {
        self.positions() as usize
    }

    fn cells(&self) -> usize {
        self.base().sides().cells() as usize
    }

    fn rank(&self, heights: &[u16]) -> usize {
        BoxRanker::rank(self, heights) as usize
    }

    fn unrank(&self, rank: usize) -> Vec<u16> {
        let mut heights = vec![0; self.columns().len()];
        BoxRanker::unrank(self, rank as u64, &mut heights);
        heights
    }

    fn advance(&self, heights: &mut Vec<u16>) {
        BoxRanker::advance(self, heights);
    }

    #[inline(always)]
    fn for_each_child(&self, heights: &[u16], _rank: usize, mut visit: impl FnMut(usize)) {
        self.for_each_move(heights, |_, _, child| visit(child as usize));
    }
}
