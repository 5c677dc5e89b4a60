//! What the solver, the tables and the check of tails all speak of: the ranks of tails, their pairs, and their limits.
//!
//! docs/tails.md gives the recurrence.

use crate::{
    kinds::common::periods::TailForm,
    run::{Error, Result},
    shape::{Position, Ranker, Shape},
};

/// No offset is more than one past its tail's cells and its value together. So each fits 16 bits, with room for a window.
pub const MAX_CELLS: u64 = 60_000;
/// The most columns that a tail may take to end, or to repeat its state.
pub const MAX_COLUMNS: u64 = 1 << 26;
/// The pairs in a block of a table. The last block of each value may have fewer.
pub const BLOCK_TAILS: usize = 32;
const MAX_TAILS: u64 = u32::MAX as u64;

/// A tail with one Grundy value. Its positions are those over the tail that have that value: for 0, the P-positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    pub value: usize,
    /// The tail's.
    pub rank: usize,
}

impl Pair {
    /// The P-positions over the tail of this `rank`.
    pub fn outcomes(rank: usize) -> Self {
        Self { value: 0, rank }
    }
}

/// All the tails that fit within one, in rank order. So each comes after all that a move leaves of it.
#[derive(Clone, Debug)]
pub struct Tails {
    outline: Vec<u64>,
    ranker: Ranker,
}

impl Tails {
    /// Those of a board of three rows or more, which is not turned.
    pub fn of_board(board: Shape) -> Result<Self> {
        Self::within(&vec![board.cols(); board.rows() as usize - 2]).map_err(|error| error.context(board))
    }

    /// Those within `outline`, which has a row.
    pub fn within(outline: &[u64]) -> Result<Self> {
        if outline.iter().fold(0u64, |cells, &length| cells.saturating_add(length)) > MAX_CELLS {
            return Err(Error::limit(format!("the rows below the second are over the limit of {MAX_CELLS} cells")));
        }
        let ranker = Ranker::beneath(outline);
        if ranker.positions() > MAX_TAILS {
            return Err(Error::limit("the choices of the rows below the second are over the limit of 2^32"));
        }
        Ok(Self { outline: outline.to_vec(), ranker })
    }

    /// The largest of them.
    pub fn outline(&self) -> &[u64] {
        &self.outline
    }

    /// The greatest value that their pairs can have.
    pub fn value_limit(&self) -> usize {
        (MAX_CELLS - self.cells()) as usize
    }

    /// Those of the outline.
    pub fn cells(&self) -> u64 {
        self.outline.iter().sum()
    }

    /// Where `pair` stands in a table: by value and then by rank, with a new block for each value.
    pub fn place_of(&self, pair: Pair) -> usize {
        pair.value * self.count().next_multiple_of(BLOCK_TAILS) + pair.rank
    }

    /// Undoes [`Self::place_of`].
    pub fn pair_at(&self, place: usize) -> Pair {
        let places = self.count().next_multiple_of(BLOCK_TAILS);
        Pair { value: place / places, rank: place % places }
    }

    /// The pairs of the block that starts with `first`.
    pub fn block_from(&self, first: Pair) -> impl ExactSizeIterator<Item = Pair> + use<> {
        (first.rank..self.count().min(first.rank + BLOCK_TAILS)).map(move |rank| Pair { rank, ..first })
    }

    /// How an error calls `pair`.
    pub fn name(&self, pair: Pair) -> String {
        let rows = Vec::from_iter(self.rows(pair.rank).iter().map(u64::to_string)).join(",");
        match pair.value {
            0 => format!("the tail {rows}"),
            value => format!("the value {value} of the tail {rows}"),
        }
    }

    pub fn count(&self) -> usize {
        self.ranker.positions() as usize
    }

    /// Whether these `rows`, which may lack their zeros, are one of them.
    pub fn contains(&self, rows: &[u64]) -> bool {
        rows.iter().enumerate().all(|(row, &length)| length <= self.outline.get(row).copied().unwrap_or(0))
    }

    /// Each way to see `position` with one of them as its tail, and a second row of at most `last_column`.
    pub fn forms_of(&self, position: &Position, last_column: u64) -> impl Iterator<Item = TailForm> {
        let ways = TailForm::ways(position, self.outline.len() as u64 + 2);
        ways.filter(move |form| form.q <= last_column && self.contains(&form.tail))
    }

    #[inline]
    pub fn rank(&self, rows: &[u64]) -> usize {
        self.ranker.rank(rows) as usize
    }

    /// The rows of the tail of this `rank`, with their zeros.
    pub fn rows(&self, rank: usize) -> Vec<u64> {
        let mut rest = rank as u64;
        let mut above = u64::MAX;
        let mut rows = Vec::with_capacity(self.outline.len());
        for (&longest, height) in self.outline.iter().zip((1..=self.outline.len()).rev()) {
            above = self.ranker.first_row(height, rest, longest.min(above));
            rest -= self.ranker.below(height, above);
            rows.push(above);
        }
        rows
    }

    /// Visits each move within the tail of these `rows` and this `rank`: its row from 0, the length that it leaves
    /// that row, and the rank that it leaves.
    #[inline]
    pub fn for_each_child(&self, rows: &[u64], rank: usize, mut visit: impl FnMut(usize, u64, usize)) {
        let mut left = 0;
        // The ranker goes up each column in turn.
        self.ranker.for_each_child(rows, rank as u64, |row, child| {
            visit(row, left, child as usize);
            left += u64::from(row == 0);
        });
    }
}
