//! Solves the tails within a position's own, and no further along than its second row.

use std::sync::Arc;

use crate::{
    position::{
        Position,
        tails::{BOARD_ROWS, Offsets, Tails},
    },
    query::tails::{Solution, Split},
    run::{Result, Run},
    solve::tails::{Size, TailSweep},
    table::tails::BLOCK_TAILS,
};

/// The tails that answer for one position.
pub(super) struct TailsWithin {
    tails: Tails,
    last_column: u64,
    /// Empty until they are solved.
    offsets: Vec<Arc<Offsets>>,
}

impl TailsWithin {
    /// The cheaper of those of `position` and of its transpose. `None` if neither has a finite tail of few rows.
    pub fn cheapest(position: &Position) -> Option<Result<Self>> {
        let has_tail = |split: &Split| split.tail.first().is_some_and(|&third| third != Position::INFINITE);
        let ways = Split::ways(position, *BOARD_ROWS.end()).filter(has_tail).map(|split| {
            let tails = Tails::within(&split.tail).map_err(|error| error.context(position.abbreviated()))?;
            Ok(Self { tails, last_column: split.q, offsets: Vec::new() })
        });
        ways.min_by_key(|way| way.as_ref().map_or(u64::MAX, Self::work))
    }

    /// As [`Size::work`].
    pub fn work(&self) -> u64 {
        Size::of(&self.tails, self.last_column).work as u64
    }

    pub fn solve(mut self, position: &Position, run: &Run) -> Result<Self> {
        let name = position.abbreviated();
        Size::of(&self.tails, self.last_column).refuse_if_hopeless(&name, run)?;
        let sweep = TailSweep { last_column: self.last_column, ..TailSweep::new(&self.tails, BLOCK_TAILS) };
        self.offsets = sweep.solve_in_memory(&format!("solving the tails of {name}"), run)?;
        if self.offsets.iter().all(|offsets| offsets.lead().is_empty() || offsets.ending().is_some()) {
            // None was cut short.
            self.last_column = u64::MAX;
        }
        Ok(self)
    }

    pub fn bytes(&self) -> u64 {
        self.offsets.iter().map(|offsets| offsets.bytes()).sum()
    }
}

impl Solution for TailsWithin {
    fn tails(&self) -> &Tails {
        &self.tails
    }

    fn offsets(&self, rank: usize) -> Result<Arc<Offsets>> {
        Ok(self.offsets[rank].clone())
    }

    fn last_column(&self) -> u64 {
        self.last_column
    }
}
