//! The Grundy values of some positions of two long rows over a tail, with a bit of memory for each position beneath them.
//! docs/grundy-tails.md explains it.

mod sets;
mod state;
mod sweep;
#[cfg(test)]
mod tests;
mod tile;

use std::collections::HashMap;

use self::sweep::Extent;
use super::{
    terms::Tails,
    within::{SolvedWithin, TailsWithin, forms_with_tail},
};
use crate::{
    kinds::common::{Answers, Evaluation},
    run::{Error, Estimate, Result, Run, pace::timed},
    shape::{Move, Position},
};

/// A first row is kept in 32 bits, and a value too.
const MOST_LENGTH: u64 = 1 << 30;
/// About a twentieth of a second.
const SAMPLE_WORK: f64 = 5e7;
/// Less work is not worth an estimate first.
const ANNOUNCED_WORK: f64 = 1e10;

/// The positions to find the values of.
#[derive(Clone)]
pub(crate) struct LongRows {
    extent: Extent,
    /// The p, the q and the rank of the tail of each.
    wanted: Vec<[usize; 3]>,
}

impl LongRows {
    /// `position`, which is finite, or its transpose if that is cheaper. `None` if neither has a tail of few rows.
    pub fn cheapest(position: &Position) -> Option<Result<Self>> {
        let ways = forms_with_tail(position).map(|form| {
            let mut within =
                Self::within(form.p, form.q, &form.tail).map_err(|error| error.context(position.abbreviated()))?;
            within.add(position);
            Ok(within)
        });
        ways.min_by_key(|way| way.as_ref().map_or(u64::MAX, |way| way.work() as u64))
    }

    /// The boards of three rows, from one column to so many `columns`.
    pub fn three_row_boards(columns: u64) -> Result<Self> {
        let within = Self::within(columns, columns, &[columns])?;
        Ok(Self { wanted: (1..=columns as usize).map(|length| [length; 3]).collect(), ..within })
    }

    fn within(p: u64, q: u64, tail: &[u64]) -> Result<Self> {
        let tails = Tails::within(tail)?;
        if p > MOST_LENGTH {
            return Err(Error::limit("a sweep for Grundy values has a limit of 2^30 for the first row"));
        }
        Ok(Self { extent: Extent { tails, longest: p as usize, last_column: q as usize }, wanted: Vec::new() })
    }

    /// Asks for `position` too, if it lies beneath the first.
    pub fn add(&mut self, position: &Position) {
        self.wanted.extend(self.extent.place_of(position));
    }

    pub fn would_cover(&self, position: &Position) -> bool {
        self.extent.place_of(position).is_some()
    }

    /// Roughly in nanoseconds.
    pub fn work(&self) -> f64 {
        self.extent.work()
    }

    /// What finding the values would take, from a sweep of shorter rows.
    pub fn estimate(&self, name: &str, run: &Run) -> Result<Estimate> {
        let mut rows = vec![self.extent.longest as u64, self.extent.last_column as u64];
        rows.extend(self.extent.tails.outline());
        let mut sample = self.clone();
        while sample.work() > SAMPLE_WORK && rows[0] > 1 {
            rows = rows.iter().map(|length| (length * 3 / 4).max(1)).collect();
            sample = Self::within(rows[0], rows[1], &rows[2..])?;
            // One position may have a small value, which would end the sample early.
            let tails = sample.extent.tails.count();
            sample.wanted = (0..tails).map(|rank| [rows[0] as usize, rows[1] as usize, rank]).collect();
        }
        let alone = run.for_sample()?.with_memory(u64::MAX);
        let (seconds, ()) = timed(|| sample.extent.solve(name, &sample.wanted, |_, _| Ok(()), &alone))?;
        let workers = self.extent.workers(run);
        let seconds = seconds * self.work() / sample.work() / run.at_once(workers);
        let least = Estimate::new(seconds, self.extent.memory_bytes(1), 0).within_memory(name, run.memory());
        Ok(Estimate {
            memory_bytes: least.memory_bytes.max(self.extent.memory_bytes(workers).min(run.memory())),
            ..least
        })
    }

    /// Visits the value of each position, in the order that they were asked for, as soon as it can.
    pub fn for_each_value(&self, name: &str, run: &Run, mut visit: impl FnMut(u32) -> Result<()> + Send) -> Result<()> {
        if self.work() >= ANNOUNCED_WORK {
            run.announce_if_long(format_args!("solving {name}"), self.estimate(name, run));
        }
        let mut waiting = HashMap::new();
        let mut next = 0;
        let in_order = |number: usize, value: u32| {
            waiting.insert(number, value);
            while let Some(value) = waiting.remove(&next) {
                visit(value)?;
                next += 1;
            }
            Ok(())
        };
        self.extent.solve(name, &self.wanted, in_order, run)
    }

    /// The values, with the outcomes that give their winning moves.
    pub fn solve(self, name: &str, run: &Run) -> Result<SolvedRows> {
        let mut values = Vec::new();
        let keep = |value| {
            values.push(value);
            Ok(())
        };
        self.for_each_value(name, run, keep)?;
        let Extent { tails, last_column, .. } = &self.extent;
        let outcomes = TailsWithin::for_outcomes(tails.clone(), *last_column as u64).solve(name, run)?;
        Ok(SolvedRows { values: self.wanted.into_iter().zip(values).collect(), extent: self.extent, outcomes })
    }
}

impl Extent {
    /// The p, the q and the rank of the tail of `position` or of its transpose, if either is within it.
    fn place_of(&self, position: &Position) -> Option<[usize; 3]> {
        if position.is_box() {
            return None;
        }
        let form = self.tails.forms_of(position, self.last_column as u64).find(|form| form.p <= self.longest as u64)?;
        Some([form.p as usize, form.q as usize, self.tails.rank(&form.tail)])
    }
}

/// The positions of [`LongRows`], solved.
pub(crate) struct SolvedRows {
    extent: Extent,
    values: HashMap<[usize; 3], u32>,
    outcomes: SolvedWithin,
}

impl SolvedRows {
    fn value(&self, position: &Position) -> Option<u32> {
        self.values.get(&self.extent.place_of(position)?).copied()
    }
}

impl Answers for SolvedRows {
    fn covers(&self, position: &Position) -> bool {
        self.value(position).is_some()
    }

    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        Ok(Evaluation { grundy: self.value(position), ..self.outcomes.evaluate(position)? })
    }

    fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        self.outcomes.winning_moves(position)
    }

    fn bytes(&self) -> u64 {
        self.outcomes.bytes() + (self.values.capacity() * size_of::<([usize; 3], u32)>()) as u64
    }
}
