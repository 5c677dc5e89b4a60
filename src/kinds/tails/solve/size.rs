//! Guesses how large a sweep is. No theorem bounds where a tail settles, so this is a fit to solved boards, and no
//! result rests on it.

use std::fmt::Display;

use super::kernel::STRETCH;
use crate::{
    kinds::tails::terms::{MAX_COLUMNS, Tails},
    run::{Error, Result, Run},
};

/// The buffers for writing and the program itself.
pub(super) const FIXED_BYTES: u64 = 2_500_000;
/// What a tail takes in memory beyond its offsets: its slot, its padding, and its three allocations.
const BYTES_A_TAIL: f64 = 600.0;
/// Starting a tail takes as long as so many columns of it, and as so many steps besides.
const STARTING_COLUMNS: f64 = STRETCH as f64;
const STARTING_STEPS: f64 = 20_000.0;
/// The window of offsets widens with the first row of a tail. At this length a step takes twice as long.
const SLOW_ROW: f64 = 2100.0;

/// The likely size of a sweep.
#[derive(Clone, Copy)]
pub(crate) struct SweepSize {
    /// The columns that a tail takes, on average, to end or to repeat.
    columns: f64,
    /// The offsets that it keeps.
    pub offsets: f64,
    pub memory_bytes: u64,
    /// In steps, each of one child through one column.
    pub work: f64,
}

impl SweepSize {
    /// That of these `tails`, with no column past `last_column`.
    pub fn of(tails: &Tails, last_column: u64) -> Self {
        let count = tails.count() as f64;
        let outline = tails.outline();
        let height = outline.len() as f64;
        let cells = outline.iter().sum::<u64>() as f64 / 2.0;
        // The rows under the first make periods, and each child's period delays its parents.
        let lower = outline[1..].iter().sum::<u64>() as f64 / 2.0 * height / (height - 1.0).max(1.0);
        let by_height = [0.4, 0.4, 1.0, 8.0][outline.len().min(4) - 1];
        let columns = (cells * (by_height + 0.006 * lower.powf(1.8))).min(last_column as f64);
        let slowing = 1.0 + (outline[0] as f64 / SLOW_ROW).powf(1.5);
        Self {
            columns,
            offsets: count * columns,
            memory_bytes: FIXED_BYTES.saturating_add((count * (2.0 * columns + BYTES_A_TAIL)) as u64),
            work: count * (slowing * cells * (columns + STARTING_COLUMNS) + STARTING_STEPS),
        }
    }

    /// Refuses a `job` whose average tail would be far over the limit of columns. No budget would help it.
    pub fn require_columns(self, job: impl Display) -> Result<()> {
        if self.columns > 2.0 * MAX_COLUMNS as f64 {
            let limit = format!("the limit of {MAX_COLUMNS} columns");
            return Err(Error::limit(format!("the tails of {job} are unlikely to end or repeat within {limit}")));
        }
        Ok(())
    }

    /// Refuses a `job` that is far over that limit or the budget. One that is near it is tried, since this is only a guess.
    pub fn refuse_if_hopeless(self, job: impl Display, run: &Run) -> Result<()> {
        self.require_columns(&job)?;
        if self.memory_bytes / 2 > run.memory() { run.require_memory(job, self.memory_bytes) } else { Ok(()) }
    }
}
