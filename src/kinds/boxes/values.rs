//! The depth and the Grundy value of the positions of a box, in memory, by looking up every move of each.

use super::outline::BoxOutline;
use crate::{
    kinds::common::{Answers, Evaluation},
    run::{Error, Estimate, Result, Run},
    shape::{Move, Outcome, Position, Shape, boxes::BoxRanker},
    sweep::look_ups::{self, MOST_CELLS_FOR_BOTH, Positions},
};

pub(crate) struct BoxValues {
    pub(super) outline: BoxOutline,
    /// For each rank, its plies and its Grundy value in one word.
    values: Vec<u32>,
}

impl BoxValues {
    pub fn new(outline: BoxOutline, run: &Run) -> Result<Self> {
        Self::room(&outline, run).refusal.map_or(Ok(()), Err)?;
        let values = look_ups::solve::<true, true>(&outline.ranker, run)?;
        Ok(Self { outline, values })
    }

    /// What [`Self::new`] would take.
    pub fn estimate(outline: &BoxOutline, run: &Run) -> Result<Estimate> {
        Ok(Estimate { seconds: look_ups::seconds(&outline.ranker, run)?, ..Self::room(outline, run) })
    }

    /// The memory alone.
    fn room(outline: &BoxOutline, run: &Run) -> Estimate {
        let bytes = outline.positions().saturating_mul(4).saturating_add(outline.ranker.bytes());
        let too_many_cells = (outline.cells() > MOST_CELLS_FOR_BOTH).then(|| {
            Error::limit(format!(
                "{outline} is over the limit of {MOST_CELLS_FOR_BOTH} cells for depth and Grundy values"
            ))
        });
        Estimate::new(0.0, bytes, 0).refused_by(too_many_cells).within_memory(outline, run.memory())
    }

    /// Visits the cells and the Grundy value of each position.
    pub fn for_each_grundy_value(&self, mut visit: impl FnMut(u64, u32)) {
        let mut heights = vec![0; self.outline.ranker.columns().len()];
        for &both in &self.values[1..] {
            self.outline.ranker.advance(&mut heights);
            visit(heights.iter().copied().map(u64::from).sum(), look_ups::plies_and_grundy(both).1);
        }
    }

    /// The values of a position. Rank 0 is none.
    #[inline]
    pub fn at(&self, rank: u64) -> Evaluation {
        let (plies, grundy) = look_ups::plies_and_grundy(self.values[rank as usize]);
        Evaluation { plies: Some(plies), grundy: Some(grundy), ..Outcome::from_is_p(grundy == 0).into() }
    }
}

impl Answers for BoxValues {
    fn has_boxes(&self) -> bool {
        true
    }

    fn covers(&self, position: &Position) -> bool {
        self.outline.covers(position)
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        Ok(self.at(self.outline.rank(position)?))
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        self.outline.moves_to(position, |rank| Ok(self.at(rank).outcome == Outcome::P))
    }

    fn bytes(&self) -> u64 {
        self.outline.ranker.bytes() + size_of_val(&self.values[..]) as u64
    }

    fn layers(&self, shape: Shape, _run: &Run) -> Option<Result<Vec<u64>>> {
        self.outline.is_whole(shape).then(|| {
            let mut counts = Vec::new();
            for plies in self.values[1..].iter().map(|&both| look_ups::plies_and_grundy(both).0 as usize) {
                counts.resize(counts.len().max(plies + 1), 0);
                counts[plies] += 1;
            }
            Ok(counts)
        })
    }
}

impl Positions for BoxRanker {
    type Length = u16;

    fn count(&self) -> usize {
        self.positions() as usize
    }

    fn cells(&self) -> usize {
        self.base().cells() as usize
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
