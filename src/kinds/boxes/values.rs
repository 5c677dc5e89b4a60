//! The depth and the Grundy value of every position of a box, in memory, by looking up every move of each.

use crate::{
    kinds::common::{Answers, Evaluation},
    run::{Error, Result, Run},
    shape::{Move, Outcome, Position, Shape, boxes::BoxRanker},
    sweep::look_ups::{self, MOST_CELLS_FOR_BOTH, Positions},
};

pub(crate) struct BoxValues {
    pub ranker: BoxRanker,
    /// For each rank, its plies and its Grundy value in one word.
    values: Vec<u32>,
}

impl BoxValues {
    pub fn new(shape: Shape, run: &Run) -> Result<Self> {
        let ranker = BoxRanker::within(shape, || run.memory())?;
        let positions = ranker.positions();
        let bytes = positions.saturating_mul(4).saturating_add(ranker.bytes());
        run.require_memory(format_args!("{shape}, of {positions:.1e} positions,"), bytes)?;
        if shape.cells() > MOST_CELLS_FOR_BOTH {
            return Err(Error::limit(format!(
                "{shape} is over the limit of {MOST_CELLS_FOR_BOTH} cells for depth and Grundy values"
            )));
        }
        let values = look_ups::solve::<true, true>(&ranker, run)?;
        Ok(Self { ranker, values })
    }

    /// The values of a position. Rank 0 is none.
    #[inline]
    pub fn at(&self, rank: u64) -> Evaluation {
        let (plies, grundy) = look_ups::plies_and_grundy(self.values[rank as usize]);
        Evaluation { outcome: Outcome::from_is_p(grundy == 0), plies: Some(plies), grundy: Some(grundy) }
    }

    /// Those of a position that it holds.
    fn bounds_of(&self, position: &Position) -> Result<Shape> {
        let bounds = position.bounds().filter(|&bounds| self.ranker.base().shape().holds(bounds));
        bounds
            .ok_or_else(|| Error::not_covered(format!("{} is not among the solved positions", position.abbreviated())))
    }
}

impl Answers for BoxValues {
    fn has_boxes(&self) -> bool {
        true
    }

    fn covers(&self, position: &Position) -> bool {
        self.bounds_of(position).is_ok()
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        Ok(self.at(self.ranker.rank(&self.ranker.turned(position, self.bounds_of(position)?))))
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        self.ranker.moves_to(position, self.bounds_of(position)?, |rank| Ok(self.at(rank).outcome == Outcome::P))
    }

    fn bytes(&self) -> u64 {
        self.ranker.bytes() + size_of_val(&self.values[..]) as u64
    }

    fn layers(&self, shape: Shape, _run: &Run) -> Option<Result<Vec<u64>>> {
        let own = self.ranker.base().shape();
        (own.holds(shape) && shape.holds(own)).then(|| {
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
