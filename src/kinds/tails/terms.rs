//! What the solver, the tables and the check of tails all speak of: the offsets of a tail, and the ranks of tails.
//!
//! [`periods`](crate::kinds::common::periods) defines tails, columns, values and offsets. A tail's *lead* is its offsets
//! before their period starts. docs/tails.md gives the recurrence.

use crate::{
    kinds::common::periods::Ending,
    run::{Error, Result},
    shape::{Position, Ranker, Shape},
};

/// No offset is more than one past the cells of its tail, so each fits 16 bits, with room to spare for a window.
pub const MAX_CELLS: u64 = 60_000;
/// The most columns that a tail may take to end, or to repeat its state.
pub const MAX_COLUMNS: u64 = 1 << 26;
const MAX_TAILS: u64 = u32::MAX as u64;

/// The offsets of one tail, column by column.
#[derive(Clone, Debug, Default)]
pub struct Offsets {
    first: u64,
    lead: usize,
    period: usize,
    /// The lead, one period, and then any padding.
    values: Vec<u16>,
}

impl Offsets {
    /// What the padding holds in a column with no P-position.
    pub const NONE: u16 = u16::MAX;

    /// The `values` from column `first` on, of which the last `period` repeat for ever.
    pub fn new(first: u64, values: Vec<u16>, period: usize) -> Self {
        Self { first, lead: values.len() - period, period, values }
    }

    /// The first column, which is the tail's own first row.
    pub fn first(&self) -> u64 {
        self.first
    }

    /// The offsets before the period starts, or all of them.
    pub fn lead(&self) -> &[u16] {
        &self.values[..self.lead]
    }

    /// One period, if there is one.
    pub fn cycle(&self) -> &[u16] {
        &self.values[self.lead..self.lead + self.period]
    }

    /// The first column from which there is a period, or nothing.
    pub fn settled(&self) -> u64 {
        self.first + self.lead as u64
    }

    /// The offset in column `q`, if that has a P-position.
    #[inline]
    pub fn at(&self, q: u64) -> Option<u64> {
        let index = match q.checked_sub(self.settled()) {
            None => q.checked_sub(self.first)? as usize,
            Some(past) => self.lead + past.checked_rem(self.period as u64)? as usize,
        };
        Some(self.values[index].into())
    }

    /// The p that makes a P-position in column `q`, if one does. None does under an infinite second row.
    #[inline]
    pub fn value(&self, q: u64) -> Option<u64> {
        self.at(q).filter(|_| q != Position::INFINITE).map(|offset| q + offset)
    }

    /// The q that makes (q, q, T) a P-position. No later column has one.
    pub fn end(&self) -> Option<u64> {
        (self.lead().last() == Some(&0)).then(|| self.settled() - 1)
    }

    /// As the API shows it. `None` too for offsets that were cut short.
    pub fn ending(&self) -> Option<Ending> {
        Ending::after(self.first, self.lead, self.cycle()).filter(|_| self.period > 0 || self.end().is_some())
    }

    /// Writes out what follows the lead, to so many `columns` of it.
    pub fn pad(&mut self, columns: usize) {
        let length = self.lead + columns;
        self.values.reserve_exact(length - self.values.len());
        while self.period > 0 && self.values.len() < length {
            let whole_periods = self.values.len() - self.lead;
            self.values.extend_from_within(self.lead..self.lead + whole_periods.min(length - self.values.len()));
        }
        self.values.resize(length, Self::NONE);
    }

    /// The offsets from the first column on, with the padding.
    pub fn padded(&self) -> &[u16] {
        &self.values
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + 2 * self.values.capacity()) as u64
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

    pub fn count(&self) -> usize {
        self.ranker.positions() as usize
    }

    /// Whether these `rows`, which may lack their zeros, are one of them.
    pub fn contains(&self, rows: &[u64]) -> bool {
        rows.iter().enumerate().all(|(row, &length)| length <= self.outline.get(row).copied().unwrap_or(0))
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
