//! Solves the tails within a position's own, and no further along than its second row.

use std::sync::Arc;

use super::{
    codec::BLOCK_TAILS,
    query::SolvedTails,
    solve::{SweepSize, TailSweep},
    terms::{Offsets, Tails},
};
use crate::{
    file::TAIL_ROWS,
    kinds::common::{Answers, Evaluation, periods::TailForm},
    run::{Error, Estimate, Result, Run, pace::timed},
    shape::{Move, Position},
};

/// The tails that answer for one position.
pub(crate) struct TailsWithin {
    tails: Tails,
    last_column: u64,
    /// Empty until they are solved.
    offsets: Vec<Arc<Offsets>>,
}

impl TailsWithin {
    /// The cheaper of those of `position` and of its transpose. `None` if neither has a finite tail of few rows.
    pub fn cheapest(position: &Position) -> Option<Result<Self>> {
        let has_tail = |form: &TailForm| form.tail.first().is_some_and(|&third| third != Position::INFINITE);
        let ways = TailForm::ways(position, *TAIL_ROWS.end()).filter(has_tail).map(|form| {
            let tails = Tails::within(&form.tail).map_err(|error| error.context(position.abbreviated()))?;
            Ok(Self { tails, last_column: form.q, offsets: Vec::new() })
        });
        ways.min_by_key(|way| way.as_ref().map_or(u64::MAX, Self::work))
    }

    /// As [`SweepSize::work`].
    pub fn work(&self) -> u64 {
        SweepSize::of(&self.tails, self.last_column).work as u64
    }

    /// What [`Self::solve`] would take, from solving shorter tails.
    pub fn estimate(&self, name: &str, run: &Run) -> Result<Estimate> {
        /// A few hundredths of a second.
        const SAMPLE_WORK: u64 = 100_000_000;
        let mut outline = self.tails.outline().to_vec();
        let sample = loop {
            let sample = Self { tails: Tails::within(&outline)?, last_column: self.last_column, offsets: Vec::new() };
            if sample.work() <= SAMPLE_WORK || outline[0] == 1 {
                break sample;
            }
            outline = outline.iter().map(|length| (length * 3 / 4).max(1)).collect();
        };
        let times = self.work() as f64 / sample.work().max(1) as f64;
        let (seconds, _) = timed(|| sample.solve(name, &run.for_sample()?.with_memory(u64::MAX)))?;
        let seconds = seconds * times / run.at_once(TailSweep::workers(&self.tails, run));
        let memory_bytes = SweepSize::of(&self.tails, self.last_column).memory_bytes;
        Ok(Estimate::new(seconds, memory_bytes, 0).within_memory(name, run.memory()))
    }

    pub fn solve(mut self, name: &str, run: &Run) -> Result<Self> {
        SweepSize::of(&self.tails, self.last_column).refuse_if_hopeless(name, run)?;
        let sweep = TailSweep { last_column: self.last_column, ..TailSweep::new(&self.tails, BLOCK_TAILS) };
        self.offsets = sweep.solve_in_memory(&format!("solving the tails of {name}"), run)?;
        if self.offsets.iter().all(|offsets| offsets.lead().is_empty() || offsets.ending().is_some()) {
            // None was cut short.
            self.last_column = u64::MAX;
        }
        Ok(self)
    }

    fn covered(&self, position: &Position) -> Result<TailForm> {
        self.form_of(position)
            .ok_or_else(|| Error::not_covered(format!("{} is not among the solved tails", position.abbreviated())))
    }
}

impl Answers for TailsWithin {
    fn covers(&self, position: &Position) -> bool {
        self.form_of(position).is_some()
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        self.outcome(&self.covered(position)?).map(Evaluation::from)
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        self.moves(&self.covered(position)?)
    }

    fn bytes(&self) -> u64 {
        self.offsets.iter().map(|offsets| offsets.bytes()).sum()
    }
}

impl SolvedTails for TailsWithin {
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
