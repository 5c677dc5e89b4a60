//! Ranks and moves of a position that the ranker's box [holds](crate::Shape::holds), whichever way it is turned.

use super::rank::BoxRanker;
use crate::{
    run::Result,
    shape::{Move, Position, Shape, Turn},
};

impl BoxRanker {
    /// The heights of `position`, when the box `bounds` around it is turned to fit this one.
    pub fn turned(&self, position: &Position, bounds: Shape) -> Vec<u16> {
        let mut heights = position.within(bounds);
        if bounds != self.base().shape() {
            heights = Turn::new(bounds, self.base().shape()).lengths(&heights);
        }
        self.base().own_heights(&heights)
    }

    /// The move that leaves `left` cells in `column`, in a position whose box `bounds` was so turned.
    pub fn turned_back(&self, bounds: Shape, column: usize, left: u16) -> Move {
        let cell = self.base().cell(column, left);
        if bounds == self.base().shape() { cell } else { Turn::new(self.base().shape(), bounds).cell(cell) }
    }

    /// Whether `position`, so turned, is within the cap of every column, and has no cell in any other.
    pub fn has_turned(&self, position: &Position, bounds: Shape) -> bool {
        let heights = self.turned(position, bounds);
        heights.iter().zip(self.base().caps()).all(|(height, cap)| height <= cap)
            && heights.into_iter().map(u64::from).sum::<u64>() == position.rows().iter().sum()
    }

    /// The moves that lead to a rank which `passes`, as `position` stands and in its order. Ranks are tried as they rise.
    pub fn moves_to(
        &self,
        position: &Position,
        bounds: Shape,
        mut passes: impl FnMut(u64) -> Result<bool>,
    ) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        self.for_each_move(&self.turned(position, bounds), |column, left, rank| moves.push((column, left, rank)));
        let mut passing = Vec::new();
        for (column, left, rank) in moves {
            if passes(rank)? {
                passing.push(self.turned_back(bounds, column, left));
            }
        }
        passing.sort_unstable();
        Ok(passing)
    }
}
