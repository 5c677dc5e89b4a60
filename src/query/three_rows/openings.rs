//! The winning opening of each 3×n. It leaves (n, a, a), where f(a, a) = n, or (n, n, r), where
//! row r ends at n. Both a and r are below n, so the rows before n settle it.

use std::collections::VecDeque;

use crate::{
    position::{
        Board, Move,
        three_rows::{Ending, Row},
    },
    query::openings::VisitOpenings,
    run::{Error, ErrorKind, Result},
};

/// Takes the rows in order, and visits each board as soon as they settle it.
pub(crate) struct OpeningFinder<'a, 'b> {
    is_tall: bool,
    visit: &'a mut VisitOpenings<'b>,
    next_length: u64,
    /// For each length from `next_length` on, the column of the opening in the second row and of
    /// that in the third, or 0. A value stands once on the diagonal, and once in a column.
    found: VecDeque<[u32; 2]>,
}

impl<'a, 'b> OpeningFinder<'a, 'b> {
    /// The boards are turned as `board` is.
    pub fn new(board: Board, visit: &'a mut VisitOpenings<'b>) -> Self {
        Self { is_tall: board.rows() != 3, visit, next_length: 1, found: VecDeque::new() }
    }

    pub fn add(&mut self, row: &Row) -> Result<()> {
        self.note(row.first, 0, row.r)?;
        if let Ending::Ends { q } = row.ending {
            self.note(q, 1, row.r)?;
        }
        self.emit()
    }

    /// Visits the remaining boards that are shorter than `horizon`.
    pub fn finish(mut self, horizon: u64) -> Result<()> {
        (self.next_length..horizon).try_for_each(|_| self.emit())
    }

    fn note(&mut self, length: u64, place: usize, left: u64) -> Result<()> {
        let index = length.checked_sub(self.next_length).ok_or_else(|| not_one(length, "a second"))? as usize;
        self.found.resize(self.found.len().max(index + 1), [0; 2]);
        match std::mem::replace(&mut self.found[index][place], left as u32 + 1) {
            0 => Ok(()),
            _ => Err(not_one(length, "a second")),
        }
    }

    fn emit(&mut self) -> Result<()> {
        let length = self.next_length;
        self.next_length += 1;
        let opening = match self.found.pop_front().unwrap_or_default() {
            [0, 0] => return Err(not_one(length, "no")),
            [col, 0] => Move::new(2, col.into()),
            [0, col] => Move::new(3, col.into()),
            _ => return Err(not_one(length, "a second")),
        };
        let board = Board::new(3, length)?;
        if self.is_tall {
            (self.visit)(board.transposed(), &[opening.transposed()])
        } else {
            (self.visit)(board, &[opening])
        }
    }
}

fn not_one(length: u64, which: &str) -> Error {
    let advice = "check the table with `chomp verify --full`, and see `chomp probe` for the moves";
    Error::new(ErrorKind::Damaged, format!("a check failed: 3x{length} has {which} winning opening; {advice}"))
}
