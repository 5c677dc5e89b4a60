//! Solves just the diagrams beneath one position, for thin shapes whose bounding board is huge.
//!
//! `40,2,1^38` has 3,121 such diagrams, and 40×40 has 10^23. They are ranked as on a board, by a
//! sum of one term a row, but with each row capped. Every position looks up all of its moves.

use super::solve::Measure;
use crate::{
    file::Values,
    kinds::common::{Answers, Evaluation},
    run::{Error, Estimate, Result, Run},
    shape::{Move, Outcome, Position, Ranker},
    sweep::look_ups::{self, Positions},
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

    /// Whether `position` is among them.
    pub(crate) fn covers(&self, position: &Position) -> bool {
        let rows = position.rows();
        rows.len() <= self.caps.len() && rows.iter().zip(&self.caps).all(|(length, cap)| length <= cap)
    }

    /// About how many moves all the diagrams have.
    pub(crate) fn look_ups(&self) -> u64 {
        self.ranker.positions().saturating_mul(self.cells().div_ceil(2) as u64)
    }

    /// What [`Self::solve`] would take.
    pub(crate) fn estimate(&self, run: &Run) -> Result<Estimate> {
        Ok(Estimate { seconds: look_ups::seconds(self, run)?, ..self.room(run) })
    }

    /// The memory alone.
    fn room(&self, run: &Run) -> Estimate {
        let count = self.ranker.positions();
        let estimate = Estimate::new(0.0, 4 * count + 64 * self.cells() as u64, 0);
        estimate.within_memory(format_args!("solving {count} diagrams"), run.memory())
    }

    /// Finds these `values` for every diagram.
    pub(crate) fn solve(self, values: Values, run: &Run) -> Result<Beneath> {
        self.room(run).refusal.map_or(Ok(()), Err)?;
        let by_rank = match Measure::of(values) {
            Measure::Depth => look_ups::solve::<true, false>(&self, run)?,
            Measure::Grundy => look_ups::solve::<false, true>(&self, run)?,
        };
        Ok(Beneath { outline: self, values, by_rank })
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
            rows.push(1);
            return;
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
    /// Those that were asked for. For outcomes it holds depths.
    values: Values,
    pub(super) by_rank: Vec<u32>,
}

impl Beneath {
    /// The value of `position`, if it is among them.
    pub(super) fn value(&self, position: &Position) -> Option<u32> {
        self.outline.covers(position).then(|| self.by_rank[self.outline.ranker.rank(position.rows()) as usize])
    }
}

impl Answers for Beneath {
    fn covers(&self, position: &Position) -> bool {
        self.value(position).is_some()
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        let outside = || Error::not_covered(format!("{} is not among the solved diagrams", position.abbreviated()));
        let value = self.value(position).ok_or_else(outside)?;
        let is_p = if self.values == Values::Grundy { value == 0 } else { value.is_multiple_of(2) };
        Ok(Evaluation {
            past_omega: None,
            outcome: Outcome::from_is_p(is_p),
            plies: (self.values == Values::Depth).then_some(value),
            grundy: (self.values == Values::Grundy).then_some(value),
        })
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        let mut winning = Vec::new();
        for bite in position.moves() {
            if self.evaluate(&position.after(bite)?)?.outcome == Outcome::P {
                winning.push(bite);
            }
        }
        Ok(winning)
    }

    fn bytes(&self) -> u64 {
        size_of_val(&self.by_rank[..]) as u64
    }
}
