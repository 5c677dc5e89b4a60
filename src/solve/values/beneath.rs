//! Solves just the diagrams beneath one position, for thin shapes whose bounding board is huge.
//!
//! `40,2,1^38` has 3,121 such diagrams, and 40×40 has 10^23. They are ranked as on a board, by a
//! sum of one term a row, but with each row capped. Every position looks up all of its moves.

use super::ValueKind;
use crate::{
    position::{Position, Ranker},
    run::{Result, Run},
    solve::look_ups::{self, Positions},
};

/// About half an hour of look-ups.
const MAX_LOOK_UPS: u64 = 1_000_000_000_000;

/// The ranks of the diagrams beneath a position.
pub(crate) struct Outline {
    caps: Vec<u64>,
    ranker: Ranker,
}

impl Outline {
    /// `None` if solving the diagrams beneath `position` would take too long.
    pub(crate) fn new(position: &Position) -> Option<Self> {
        let cells = position.rows().iter().fold(0u64, |cells, &length| cells.saturating_add(length));
        // There is a diagram of each area.
        if cells.saturating_mul(cells) / 2 > MAX_LOOK_UPS {
            return None;
        }
        let outline = Self { caps: position.rows().to_vec(), ranker: Ranker::beneath(position.rows()) };
        (outline.look_ups() <= MAX_LOOK_UPS).then_some(outline)
    }

    /// About how many moves all the diagrams have.
    pub(crate) fn look_ups(&self) -> u64 {
        self.ranker.positions().saturating_mul(self.cells().div_ceil(2) as u64)
    }

    /// The plies or the Grundy value of every diagram.
    pub(crate) fn solve(self, kind: ValueKind, run: &Run) -> Result<Beneath> {
        let count = self.ranker.positions();
        run.require_memory(format_args!("solving {count} diagrams"), 4 * count + 64 * self.cells() as u64)?;
        let values = match kind {
            ValueKind::Depth => look_ups::solve::<true, false>(&self, run)?,
            ValueKind::Grundy => look_ups::solve::<false, true>(&self, run)?,
        };
        Ok(Beneath { outline: self, values })
    }
}

/// A diagram is its rows, with no zeros.
impl Positions for Outline {
    type Length = u64;

    fn count(&self) -> usize {
        self.ranker.positions() as usize
    }

    fn cells(&self) -> usize {
        self.caps.iter().sum::<u64>() as usize
    }

    fn rank(&self, rows: &[u64]) -> usize {
        self.ranker.rank(rows) as usize
    }

    fn unrank(&self, rank: usize) -> Vec<u64> {
        let mut rows = Vec::new();
        let mut rest = rank as u64;
        while rest > 0 {
            let height = self.caps.len() - rows.len();
            let longest = self.caps[rows.len()].min(rows.last().copied().unwrap_or(u64::MAX));
            let length = self.ranker.first_row(height, rest, longest);
            rest -= self.ranker.below(height, length);
            rows.push(length);
        }
        rows
    }

    #[inline]
    fn advance(&self, rows: &mut Vec<u64>) {
        if rows.len() < self.caps.len() {
            return rows.push(1);
        }
        let can_grow = |&row: &usize| rows[row] < self.caps[row].min(rows[row - 1]);
        let row = (1..rows.len()).rev().find(can_grow).unwrap_or(0);
        rows[row] += 1;
        rows.truncate(row + 1);
    }

    #[inline(always)]
    fn for_each_child(&self, rows: &[u64], rank: usize, mut visit: impl FnMut(usize)) {
        self.ranker.for_each_child(rows, rank as u64, |_, child| {
            if child > 0 {
                visit(child as usize);
            }
        });
    }
}

/// The values of the diagrams beneath a position.
pub(crate) struct Beneath {
    outline: Outline,
    pub(super) values: Vec<u32>,
}

impl Beneath {
    /// The memory that the values take.
    pub(crate) fn bytes(&self) -> u64 {
        size_of_val(&self.values[..]) as u64
    }

    /// The value of `position`, if it is among them.
    pub(crate) fn value(&self, position: &Position) -> Option<u32> {
        let Outline { caps, ranker } = &self.outline;
        let rows = position.rows();
        let fits = rows.len() <= caps.len() && rows.iter().zip(caps).all(|(length, cap)| length <= cap);
        fits.then(|| self.values[ranker.rank(rows) as usize])
    }
}
