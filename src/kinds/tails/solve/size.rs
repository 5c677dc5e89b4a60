//! Guesses how large a sweep is. No theorem bounds where a pair settles, so this is a fit to solved boards, and no
//! result rests on it.

use std::fmt::Display;

use super::kernel::STRETCH;
use crate::{
    kinds::tails::terms::{MAX_COLUMNS, Tails},
    run::{Error, Result, Run},
};

/// The buffers for writing and the program itself.
pub(super) const FIXED_BYTES: u64 = 2_500_000;
/// What a pair takes in memory beyond its offsets: its slot, its padding, and its allocations.
const BYTES_A_PAIR: f64 = 450.0;
/// Starting a pair takes as long as so many columns of it, and as so many steps besides.
const STARTING_COLUMNS: f64 = STRETCH as f64;
const STARTING_STEPS: f64 = 20_000.0;
/// The window of offsets widens with the first row of a tail. At this length a step takes twice as long.
const SLOW_ROW: f64 = 2100.0;
/// Two infinite rows over a tail have a value of up to about so many times its cells.
const VALUES_A_CELL: f64 = 1.9;

/// The likely size of a sweep.
#[derive(Clone, Copy)]
pub(crate) struct SweepSize {
    /// The columns that a pair takes, on average, to end or to repeat.
    columns: f64,
    pub pairs: f64,
    /// The offsets that it keeps.
    pub offsets: f64,
    pub memory_bytes: u64,
    /// In steps, each of one child through one column.
    pub work: f64,
}

impl SweepSize {
    /// About the greatest value of two infinite rows over these `tails`.
    pub fn likely_value(tails: &Tails) -> usize {
        tails.value_limit().min((VALUES_A_CELL * tails.cells() as f64) as usize)
    }

    /// That of these `tails` with the values up to `greatest`, and no column past `last_column`.
    pub fn of(tails: &Tails, greatest: usize, last_column: u64) -> Self {
        let greatest = greatest as f64;
        let pairs = tails.count() as f64 * (greatest + 1.0);
        let outline = tails.outline();
        let height = outline.len() as f64;
        let cells = tails.cells() as f64;
        // The rows under the first make periods, and each child's period delays its parents.
        let lower = (cells - outline[0] as f64) / 2.0 * height / (height - 1.0).max(1.0);
        let by_height = [0.4, 0.4, 1.0, 8.0][outline.len().min(4) - 1];
        let of_outcomes = cells / 2.0 * (by_height + 0.006 * lower.powf(1.8));
        // The values do as one more row would.
        let as_row = greatest / VALUES_A_CELL;
        let of_values = greatest / 3.0 + 0.022 * cells.min(as_row).powf(2.25) * cells.max(as_row).powf(0.75);
        let columns = (of_outcomes + of_values).min(last_column as f64);
        let high_bytes = ((0.6 * cells + 0.45 * greatest) / 250.0 - 1.0).clamp(0.0, 1.0);
        let children = (cells + greatest) / 2.0;
        let slowing = 1.0 + ((outline[0] as f64 + greatest) / SLOW_ROW).powf(1.5);
        Self {
            columns,
            pairs,
            offsets: pairs * columns,
            memory_bytes: FIXED_BYTES.saturating_add((pairs * ((1.0 + high_bytes) * columns + BYTES_A_PAIR)) as u64),
            work: pairs * (slowing * children * (columns + STARTING_COLUMNS) + STARTING_STEPS),
        }
    }

    /// Refuses a `job` whose average pair would be far over the limit of columns. No budget would help it.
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
