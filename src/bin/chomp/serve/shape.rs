//! Boards and boxes alike as lines of cells: the rows of a board, or the columns of a box.

use chomp_tablebase::{
    Move, Oriented, Result,
    boxes::{BoxPosition, Cell},
};

use crate::commands::probe::answer::Asked;

pub trait Shape: Asked<Bite: Ord> + Sized {
    /// The first line holds the poison.
    fn lengths(&self) -> Vec<u64>;

    /// The cell that is `along` its line, from 1.
    fn cell(&self, line: usize, along: u64) -> Result<Self::Bite>;

    fn bitten(&self, bite: Self::Bite) -> Result<Self>;
}

impl Shape for Oriented {
    fn lengths(&self) -> Vec<u64> {
        self.position.rows().to_vec()
    }

    fn cell(&self, line: usize, along: u64) -> Result<Move> {
        Ok(self.orient(Move::new(line as u64 + 1, along)))
    }

    fn bitten(&self, bite: Move) -> Result<Self> {
        self.after(bite)
    }
}

impl Shape for BoxPosition {
    fn lengths(&self) -> Vec<u64> {
        self.heights().iter().copied().map(u64::from).collect()
    }

    fn cell(&self, mut line: usize, along: u64) -> Result<Cell> {
        let mut cell = vec![along];
        for side in self.base().iter().copied().map(usize::from).rev() {
            cell.insert(0, (line % side) as u64 + 1);
            line /= side;
        }
        Cell::new(&cell)
    }

    fn bitten(&self, bite: Cell) -> Result<Self> {
        self.after(bite)
    }
}
