//! The Grundy values of two infinite rows over each tail.
//!
//! From (∞, ∞, T), the first row reaches just the values whose pair with T is not periodic, and the second row only
//! infinite ones. So its value is the least whose pair is periodic, and that no move within T leaves.

use super::terms::{Pair, Tails};
use crate::run::Result;

/// Two infinite rows over one tail. [`Source::infinite_rows`](crate::Source::infinite_rows) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InfiniteRows {
    /// The rows from the third down, with zeros to the height of the source.
    pub tail: Vec<u64>,
    /// `None` if it is above every value that was solved.
    pub grundy: Option<u32>,
}

/// Those that are below some bound.
#[derive(Clone, Debug)]
pub struct InfiniteValues {
    /// By the rank of the tail. `None` if it is not below the bound.
    found: Vec<Option<u32>>,
    bound: usize,
}

impl InfiniteValues {
    pub fn new(tails: &Tails) -> Self {
        Self { found: vec![None; tails.count()], bound: 0 }
    }

    pub fn get(&self, rank: usize) -> Option<u32> {
        self.found[rank]
    }

    pub fn listed(&self, tails: &Tails) -> Vec<InfiniteRows> {
        self.found.iter().enumerate().map(|(rank, &grundy)| InfiniteRows { tail: tails.rows(rank), grundy }).collect()
    }

    /// Finds those that are below a higher `bound`.
    pub fn extend(&mut self, tails: &Tails, bound: usize, is_periodic: impl Fn(Pair) -> Result<bool>) -> Result<()> {
        for value in self.bound..bound {
            for rank in 0..tails.count() {
                if self.found[rank].is_some() || !is_periodic(Pair { value, rank })? {
                    continue;
                }
                let own = Some(value as u32);
                let mut is_reached = false;
                tails.for_each_child(&tails.rows(rank), rank, |_, _, child| is_reached |= self.found[child] == own);
                self.found[rank] = own.filter(|_| !is_reached);
            }
        }
        self.bound = bound;
        Ok(())
    }

    /// How far the bound must still rise, at least, until every tail has its value.
    pub fn least_rise(&self, tails: &Tails) -> usize {
        // One move leads from each cut of the outline to every shorter one, so no two have the same value.
        let cut = |length: u64| Vec::from_iter(tails.outline().iter().map(|&row| row.min(length)));
        let open_cuts = (0..=tails.outline()[0]).filter(|&length| self.found[tails.rank(&cut(length))].is_none());
        open_cuts.count().max(self.found.contains(&None).into())
    }
}
