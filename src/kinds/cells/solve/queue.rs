use std::mem::take;

use super::{
    arms::MOST_CELLS,
    measure::{Measure, PackedRows},
};

/// Twice the moves of a position.
const CAPACITY: usize = 2 * MOST_CELLS;

/// Rows of solved grids that are still to be read. Finding many first lets their cache misses overlap, and drops the empty
/// ones with no branch.
pub(super) struct Queue<'a> {
    rows: [PackedRows<'a>; CAPACITY],
    len: usize,
}

impl<'a> Queue<'a> {
    pub fn new() -> Self {
        Self { rows: [PackedRows::default(); CAPACITY], len: 0 }
    }

    /// Whether it can take the moves of one more position.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.len < CAPACITY / 2
    }

    #[inline(always)]
    pub fn push(&mut self, rows: PackedRows<'a>) {
        self.rows[self.len] = rows;
        self.len += usize::from(!rows.bytes.is_empty());
    }

    /// Visits the place and the value of what the rows hold, and forgets them.
    #[inline(always)]
    pub fn drain<M: Measure>(&mut self, mut visit: impl FnMut(usize, u8)) {
        for &rows in &self.rows[..take(&mut self.len)] {
            M::for_each(rows, &mut visit);
        }
    }
}
