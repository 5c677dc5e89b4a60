//! The work and the memory of a sweep, and how many workers it can use.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use super::{
    columns::Columns,
    layout::{BAND, Page},
    plan::Plan,
};
use crate::run::Run;

/// Strips pass the edge one at a time, and that takes about as long as so many rows. Further workers would wait.
const ROWS_PER_WORKER: u32 = 4096;

/// About how many cells (q, r) before `column` precede their rows' endings: the unit of progress.
pub fn cells_before(column: u32, last_row: u32) -> u64 {
    let last_row = f64::from(last_row);
    let rising = f64::from(column).min(last_row);
    let all = f64::from(column).min(SQRT_2 * last_row);
    (rising * rising / 2.0 + (all - rising) * last_row - FRAC_1_SQRT_2 * all * all / 2.0) as u64
}

/// The most rows that are unfinished at once.
fn most_rows(last_row: u32) -> u32 {
    (f64::from(last_row) * (1.0 - FRAC_1_SQRT_2)) as u32
}

fn most_workers(last_row: u32) -> usize {
    (most_rows(last_row) / ROWS_PER_WORKER).max(1) as usize
}

/// The workers for a sweep to `last_row`: as many of the run's threads as it can feed within the memory budget.
pub fn workers(last_row: u32, run: &Run) -> usize {
    let affordable = |&workers: &usize| memory_bytes(last_row, workers) <= run.memory();
    (2..=run.threads().min(most_workers(last_row))).rfind(affordable).unwrap_or(1)
}

/// About the most that a sweep to `last_row` allocates, with its reports, if it may have so many `workers`.
pub fn memory_bytes(last_row: u32, workers: usize) -> u64 {
    let rows = u64::from(last_row);
    let workers = workers.clamp(1, most_workers(last_row));
    let band = (Columns::most_pages(last_row) * size_of::<Page>()) as u64;
    let bands = workers as u64 * u64::from(Plan::new(workers).strip_columns / BAND);
    // While a long period is being proved, some thousands of rows wait at the edge with their latest values.
    let waiting = (24 * rows).min(6 << 20);
    // For each row: the diagonal, the words and their copy for a checkpoint, and what the retired rows take.
    (2 << 20) + 20 * rows + waiting + bands * band + workers as u64 * (256 << 10)
}
