//! What the solver, the tables and the check of three rows all speak of: the last row, and the states of rows.
//!
//! A position is (p, q, r), with p ≥ q ≥ r. [`periods`](crate::kinds::common::periods) defines columns, rows and values.
//! The *diagonal* is the values f(r, r). docs/three-rows.md gives the recurrence.

use std::ops::Range;

use crate::{
    run::{Error, Result},
    shape::Shape,
};

/// The longest third row. Up to it, every value before a row's ending fits 32 bits.
pub const MAX_R: u64 = 100_000_000;

/// The longest third row that a board with a side of 3 stands for.
pub fn last_row(board: Shape) -> Result<u32> {
    let long_side = match (board.rows(), board.cols()) {
        (3, side) | (side, 3) => side,
        _ => return Err(Error::input(format!("{board} is not a three-row board; name one like 3x1000"))),
    };
    if long_side > MAX_R {
        return Err(Error::limit(format!("{board} is over the limit of the three-rows engine, 3x{MAX_R}")));
    }
    Ok(long_side as u32)
}

/// The values that a row may still take: those off the diagonal below `low`, the `holes`, and all
/// from `high` on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FreeValues {
    /// Where the listed part starts.
    pub low: u32,
    /// Where it ends.
    pub high: u32,
    /// The free values in it, rising. Those that the columns have passed are left out.
    pub holes: Vec<u32>,
}

/// The state of a row, written out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedRow {
    /// Which row.
    pub r: u32,
    /// What it may still take.
    pub free: FreeValues,
    /// The column where it ended, if it has.
    pub ended: Option<u32>,
}

/// The states of consecutive rows before some column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowStates {
    /// The row of the first word.
    pub first_row: u32,
    /// For each row, two windows on its values as docs/format-three-rows.md lays them out, or
    /// [`Self::LISTED`].
    pub words: Vec<u64>,
    /// The rows that no word holds, rising.
    pub listed: Vec<ListedRow>,
}

impl RowStates {
    /// The word of a row that is in `listed`.
    pub const LISTED: u64 = u64::MAX;

    /// The rows.
    pub fn rows(&self) -> Range<u32> {
        self.first_row..self.first_row + self.words.len() as u32
    }

    /// A copy of those of `rows` that are here.
    pub fn slice(&self, rows: Range<u32>) -> Self {
        let first_row = rows.start.clamp(self.first_row, self.rows().end);
        let end = rows.end.clamp(first_row, self.rows().end);
        let from = self.listed.partition_point(|row| row.r < first_row);
        let to = self.listed.partition_point(|row| row.r < end);
        let words = self.words[(first_row - self.first_row) as usize..(end - self.first_row) as usize].to_vec();
        Self { first_row, words, listed: self.listed[from..to].to_vec() }
    }

    /// Adds the next row.
    pub fn push_listed(&mut self, row: ListedRow) {
        self.first_row = row.r - self.words.len() as u32;
        self.words.push(Self::LISTED);
        self.listed.push(row);
    }

    /// Adds the next rows.
    pub fn extend(&mut self, next: &Self) {
        if self.words.is_empty() {
            self.first_row = next.first_row;
        }
        self.words.extend_from_slice(&next.words);
        self.listed.extend_from_slice(&next.listed);
    }
}

/// ⌊n / √2⌋, exactly.
#[inline]
pub fn over_root_two(n: u32) -> u32 {
    // ⌊2^64/√2⌋ is 0.35 short. That takes under n/2^65.5 from n/√2, whose fraction is at least 1/(2√2·n).
    const SCALED: u128 = (1u128 << 127).isqrt();
    ((u128::from(n) * SCALED) >> 64) as u32
}
