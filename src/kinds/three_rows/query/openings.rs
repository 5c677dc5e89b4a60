//! The winning opening of each 3×n. It leaves (n, a, a), where f(a, a) = n, or (n, n, r), where
//! row r ends at n. Both a and r are below n, so the rows before n settle it.

use std::collections::VecDeque;

use super::table::ThreeRowTable;
use crate::{
    kinds::common::{
        fallible::until_error,
        periods::{Ending, Row},
    },
    run::{Cause, Error, ErrorKind, Result},
    shape::{Move, Shape},
};

/// A board and its one winning opening.
type BoardOpening = Result<(Shape, Vec<Move>)>;

impl ThreeRowTable {
    pub(super) fn find_openings(&self) -> Result<impl Iterator<Item = BoardOpening> + Send + use<>> {
        let mut rows = self.rows().fuse();
        let mut finder = OpeningFinder::new(self.board());
        let horizon = self.horizon()?;
        let run = self.run.clone();
        run.observer().begin("finding openings", horizon - 1);
        Ok(until_error(std::iter::from_fn(move || {
            let opening = match rows.next() {
                Some(row) => row.and_then(|row| finder.add(&row)),
                None => finder.next_before(horizon)?,
            };
            run.observer().advance(1);
            Some(opening)
        })))
    }
}

/// Takes the rows in order. Each settles one more board.
pub(crate) struct OpeningFinder {
    is_tall: bool,
    next_length: u64,
    /// For each length from `next_length` on, the column of the opening in the second row and of
    /// that in the third, or 0. A value stands once on the diagonal, and once in a column.
    found: VecDeque<[u32; 2]>,
}

impl OpeningFinder {
    /// The boards are turned as `board` is.
    pub fn new(board: Shape) -> Self {
        Self { is_tall: board.rows() != 3, next_length: 1, found: VecDeque::new() }
    }

    pub fn add(&mut self, row: &Row) -> BoardOpening {
        self.note(row.first, 0, row.r)?;
        if let Ending::Ends { q } = row.ending {
            self.note(q, 1, row.r)?;
        }
        self.next()
    }

    /// After the last row: the next board, if it is shorter than `horizon`.
    pub fn next_before(&mut self, horizon: u64) -> Option<BoardOpening> {
        (self.next_length < horizon).then(|| self.next())
    }

    /// Notes that 3×`length` is won by leaving `left` cells in the second row (`place` 0) or the third (1).
    fn note(&mut self, length: u64, place: usize, left: u64) -> Result<()> {
        let index = length.checked_sub(self.next_length).ok_or_else(|| not_one(length, "a second"))? as usize;
        self.found.resize(self.found.len().max(index + 1), [0; 2]);
        if self.found[index][place] != 0 {
            return Err(not_one(length, "a second"));
        }
        self.found[index][place] = left as u32 + 1;
        Ok(())
    }

    fn next(&mut self) -> BoardOpening {
        let length = self.next_length;
        self.next_length += 1;
        let opening = match self.found.pop_front().unwrap_or_default() {
            [0, 0] => return Err(not_one(length, "no")),
            [col, 0] => Move::new(2, col.into()),
            [0, col] => Move::new(3, col.into()),
            _ => return Err(not_one(length, "a second")),
        };
        let board = Shape::board(3, length)?;
        Ok(if self.is_tall { (board.transposed(), vec![opening.transposed()]) } else { (board, vec![opening]) })
    }
}

fn not_one(length: u64, which: &str) -> Error {
    Error::new(ErrorKind::Damaged, format!("a check failed: 3x{length} has {which} winning opening"))
        .because(Cause::Contradiction)
}
