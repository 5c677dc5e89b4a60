//! What a sweep of tails has found, and when that is enough.

use std::sync::Arc;

use super::{child::PaddedOffsets, size::SweepSize};
use crate::{
    kinds::tails::{
        infinite::InfiniteValues,
        offsets::Offsets,
        terms::{Pair, Tails},
    },
    run::Result,
};

/// The values that a sweep solves, from 0 up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    UpTo(usize),
    /// Until two infinite rows over each tail have theirs.
    EveryTail,
    /// Until two infinite rows over the outline have theirs.
    Outline,
    /// Until (p, q, outline) has its value, or to the `greatest`.
    Position {
        p: u64,
        q: u64,
        greatest: usize,
    },
}

impl Goal {
    pub const OUTCOMES: Self = Self::UpTo(0);

    /// The greatest value that it is likely to take.
    pub fn likely_value(self, tails: &Tails) -> usize {
        match self {
            Self::UpTo(greatest) | Self::Position { greatest, .. } => greatest,
            Self::EveryTail | Self::Outline => SweepSize::likely_value(tails),
        }
    }

    /// How many more values to solve before asking again, with so many `workers`. Where the goal is a table's, the last
    /// of them is needed.
    pub(super) fn more_values(self, tails: &Tails, solved: &Solution, workers: usize) -> usize {
        match self {
            _ if self.is_reached(tails, solved) => 0,
            Self::UpTo(greatest) => greatest + 1 - solved.values(),
            Self::EveryTail => solved.infinite.least_rise(tails),
            Self::Outline => workers,
            Self::Position { greatest, .. } => workers.min(greatest + 1 - solved.values()),
        }
    }

    pub fn is_reached(self, tails: &Tails, solved: &Solution) -> bool {
        let outline = tails.count() - 1;
        match self {
            Self::UpTo(greatest) => solved.values() > greatest,
            Self::EveryTail => solved.infinite.least_rise(tails) == 0,
            Self::Outline => solved.infinite.get(outline).is_some(),
            Self::Position { p, q, .. } => {
                (0..solved.values()).any(|value| solved.offsets(Pair { value, rank: outline }).first_row(q) == Some(p))
            }
        }
    }
}

/// The pairs of all tails with the values below some bound.
pub(crate) struct Solution {
    /// By value, and then by rank. While a sweep runs, those of later layers are missing.
    pub(super) pairs: Vec<Vec<Option<PaddedOffsets>>>,
    /// They are right only if no pair was cut short.
    pub infinite: InfiniteValues,
}

impl Solution {
    pub(super) fn new(tails: &Tails) -> Self {
        Self { pairs: Vec::new(), infinite: InfiniteValues::new(tails) }
    }

    /// How many values it has.
    pub fn values(&self) -> usize {
        self.pairs.len()
    }

    pub(super) fn padded(&self, pair: Pair) -> &PaddedOffsets {
        self.pairs[pair.value][pair.rank].as_ref().expect("a pair is read only after its layer")
    }

    pub fn offsets(&self, pair: Pair) -> &Arc<Offsets> {
        &self.padded(pair).offsets
    }

    /// Whether no pair was cut short at a column.
    pub fn is_whole(&self) -> bool {
        let is_whole = |it: &Offsets| it.lead() == 0 || it.period() > 0 || it.end().is_some();
        self.pairs.iter().flatten().flatten().all(|padded| is_whole(&padded.offsets))
    }

    pub fn bytes(&self) -> u64 {
        self.pairs.iter().flatten().flatten().map(PaddedOffsets::bytes).sum()
    }

    /// Takes in the values that were added since the last call, all of whose pairs are solved.
    pub(super) fn find_infinite_values(&mut self, tails: &Tails) -> Result<()> {
        let pairs = &self.pairs;
        let is_periodic =
            |pair: Pair| Ok(pairs[pair.value][pair.rank].as_ref().is_some_and(|it| it.offsets.period() > 0));
        self.infinite.extend(tails, pairs.len(), is_periodic)
    }
}
