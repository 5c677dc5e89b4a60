//! Boards and boxes alike as lines of cells: the rows of a board, or the columns of a box.

use chomp_tablebase::{
    Move, Oriented, Result,
    boxes::{BoxPosition, Cell},
};

use crate::commands::probe::answer::Asked;

pub trait Shape: Asked + Sized {
    /// The first line holds the poison.
    fn lengths(&self) -> Vec<u64>;

    /// The coordinates of a cell, which is `along` its line from 1.
    fn cell(&self, line: usize, along: u64) -> Vec<u64>;

    fn bitten(&self, cell: &[u64]) -> Result<Self>;
}

impl Shape for Oriented {
    fn lengths(&self) -> Vec<u64> {
        self.position.rows().to_vec()
    }

    fn cell(&self, line: usize, along: u64) -> Vec<u64> {
        let bite = self.orient(Move::new(line as u64 + 1, along));
        vec![bite.row, bite.col]
    }

    fn bitten(&self, cell: &[u64]) -> Result<Self> {
        self.after(Move::new(cell[0], cell[1]))
    }
}

impl Shape for BoxPosition {
    fn lengths(&self) -> Vec<u64> {
        self.heights().iter().copied().map(u64::from).collect()
    }

    fn cell(&self, mut line: usize, along: u64) -> Vec<u64> {
        let mut cell = vec![along];
        for side in self.base().iter().copied().map(usize::from).rev() {
            cell.insert(0, (line % side) as u64 + 1);
            line /= side;
        }
        cell
    }

    fn bitten(&self, cell: &[u64]) -> Result<Self> {
        self.after(Cell::new(cell)?)
    }
}
